//! Edits gathered passage by passage, and the file that they give.

use std::ops::Range;

use anyhow::Result;
use shakkil_text::Edit;

use super::{Container, Manuscript, encoding};

pub struct Changes<'a> {
    manuscript: &'a Manuscript,
    parts: Vec<Splices>,
}

impl<'a> Changes<'a> {
    pub fn new(manuscript: &'a Manuscript) -> Self {
        Self { manuscript, parts: manuscript.parts.iter().map(|_| Splices::default()).collect() }
    }

    /// Adds the edits of one passage's text.
    pub fn add(&mut self, passage: usize, edits: &[Edit]) {
        let entry = &self.manuscript.entries[passage];
        for passage in std::iter::once(&entry.passage).chain(entry.echo.as_deref()) {
            passage.source_edits(edits).into_iter().for_each(|edit| self.parts[entry.part].push(edit.span, &edit.text));
        }
    }

    /// The file with the edits made.
    pub fn made(self) -> Result<Vec<u8>> {
        let Self { manuscript, mut parts } = self;
        if let Container::Docx(_, layout) = &manuscript.container {
            layout.keep_spaces(&manuscript.parts, &mut parts);
        }
        manuscript.assemble(parts, Vec::new())
    }

    /// The DOCX with each changed word as a tracked change.
    pub fn tracked(self) -> Result<Vec<u8>> {
        self.manuscript.tracked(self.parts)
    }
}

impl Manuscript {
    /// The file with each part spliced. `others` are further files to put in an archive.
    pub(super) fn assemble(&self, splices: Vec<Splices>, mut others: Vec<(String, Vec<u8>)>) -> Result<Vec<u8>> {
        let mut parts = self.parts.iter().zip(splices);
        let (Container::Epub(archive) | Container::Docx(archive, _)) = &self.container else {
            let (part, splices) = parts.next().expect("a text file is one part");
            return encoding::encode(splices.apply(&part.source), part.encoding);
        };
        for (part, splices) in parts.filter(|(_, splices)| !splices.list.is_empty()) {
            others.push((part.name.clone(), encoding::encode(splices.apply(&part.source), part.encoding)?));
        }
        archive.with(others)
    }
}

/// Edits of a source, packed tightly: a book has millions. Those at one offset keep the order in which they came.
#[derive(Default)]
pub(super) struct Splices {
    /// A span of the source, and the span of `texts` that replaces it.
    list: Vec<[u32; 4]>,
    texts: String,
}

impl Splices {
    pub fn push(&mut self, span: Range<usize>, text: &str) {
        let bounds = [span.start, span.end, self.texts.len(), self.texts.len() + text.len()];
        self.list.push(bounds.map(|offset| u32::try_from(offset).expect("files are far smaller than 4 GB")));
        self.texts.push_str(text);
    }

    pub fn sort(&mut self) {
        self.list.sort_by_key(|&[start, end, ..]| (start, end));
    }

    /// The splices in `range`, its ends included. The list must be sorted.
    fn within(&self, range: &Range<usize>) -> impl Iterator<Item = (Range<usize>, &str)> {
        let first = self.list.partition_point(|splice| (splice[0] as usize) < range.start);
        let splices = self.list[first..].iter().map(|splice| splice.map(|offset| offset as usize));
        splices.take_while(|splice| splice[1] <= range.end).map(|[a, b, c, d]| (a..b, &self.texts[c..d]))
    }

    /// A range of `source` as it becomes, unless no splice is in it. The list must be sorted.
    pub fn rewrite(&self, source: &str, range: Range<usize>) -> Option<String> {
        let mut splices = self.within(&range).peekable();
        splices.peek()?;
        let (mut out, mut done) = (String::with_capacity(2 * range.len()), range.start);
        for (span, text) in splices {
            out.extend([&source[done..span.start], text]);
            done = span.end;
        }
        Some(out + &source[done..range.end])
    }

    fn apply(mut self, source: &str) -> String {
        self.sort();
        self.rewrite(source, 0..source.len()).unwrap_or_else(|| source.into())
    }
}
