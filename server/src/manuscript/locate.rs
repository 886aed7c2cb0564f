//! Where a place in a passage is, as a reader would look for it.

use super::{Container, Manuscript};

/// Lines and columns count from 1, and columns count characters. In a DOCX a paragraph takes the line's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    /// The file inside an archive.
    pub part: Option<&'a str>,
    pub line: usize,
    pub column: usize,
}

/// Finds places in linear time overall, if asked for them in order.
pub struct Locator<'a> {
    manuscript: &'a Manuscript,
    /// The part and paragraph that were last counted in, and how far.
    within: (usize, Option<usize>),
    offset: usize,
    line: usize,
    column: usize,
}

impl Manuscript {
    pub fn locator(&self) -> Locator<'_> {
        Locator { manuscript: self, within: (0, None), offset: 0, line: 1, column: 1 }
    }
}

impl<'a> Locator<'a> {
    /// Where a span of a passage's text starts and ends.
    pub fn locate(&mut self, passage: usize, span: std::ops::Range<usize>) -> [Location<'a>; 2] {
        let entry = &self.manuscript.entries[passage];
        let part = &self.manuscript.parts[entry.part];
        let (text, span) = match entry.paragraph {
            Some(_) => (&entry.passage.text, span),
            None => (&part.source, entry.passage.to_source(span)),
        };
        if self.within != (entry.part, entry.paragraph) || span.start < self.offset {
            (self.within, self.offset) = ((entry.part, entry.paragraph), 0);
            (self.line, self.column) = (entry.paragraph.unwrap_or(1), 1);
        }
        (self.line, self.column) = advance(text, self.offset..span.start, (self.line, self.column));
        self.offset = span.start;
        let part = (!matches!(self.manuscript.container, Container::Text)).then_some(part.name.as_str());
        let start = (self.line, self.column);
        [start, advance(text, span, start)].map(|(line, column)| Location { part, line, column })
    }
}

fn advance(text: &str, over: std::ops::Range<usize>, from: (usize, usize)) -> (usize, usize) {
    text[over.clone()].char_indices().fold(from, |(line, column), (at, c)| match c {
        '\u{feff}' if over.start + at == 0 => (line, column),
        '\r' if text[over.start + at + 1..].starts_with('\n') => (line, column),
        '\r' | '\n' => (line + 1, 1),
        _ => (line, column + 1),
    })
}
