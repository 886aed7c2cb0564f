//! DOCX: the paragraphs of the body, the notes, the headers and the footers.

mod comments;
mod read;
mod track;

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::LazyLock;
use std::time::SystemTime;

use anyhow::{Result, bail, ensure};

pub use comments::Comment;

use super::archive::{Archive, key};
use super::changes::Splices;
use super::{Container, Manuscript, Part, xml};

const CONTENT_TYPES: &str = "[Content_Types].xml";

/// The parts that hold the manuscript, in reading order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Story {
    Body,
    Notes,
    Margin,
}

impl Story {
    fn named(name: &str) -> Option<Self> {
        match name {
            "document" | "main" => Some(Self::Body),
            "footnotes" | "endnotes" => Some(Self::Notes),
            "header" | "footer" => Some(Self::Margin),
            _ => None,
        }
    }
}

/// What is needed to split runs, for each part. The body comes first.
pub struct Layout(Vec<PartLayout>);

#[derive(Default)]
struct PartLayout {
    /// The prefix of WordprocessingML, such as `w:`.
    prefix: String,
    is_strict: bool,
    /// In order.
    texts: Vec<Text>,
    /// Where the first paragraph's closing tag starts.
    first_paragraph_end: Option<usize>,
    /// Where each footnote or endnote starts, and its name.
    notes: Vec<(usize, String)>,
    /// Where the run that refers to each note ends, by the note's name.
    note_marks: HashMap<String, usize>,
    /// The highest number that a revision, bookmark or comment has.
    last_id: u32,
}

/// One `w:t` element.
struct Text {
    tag: Range<usize>,
    content: Range<usize>,
    /// Its run's `w:rPr`.
    properties: Range<usize>,
    /// The opening tag of the tracked insertion that its run is in.
    insertion: Option<Range<usize>>,
    /// Word allows no comment in a header, a footer or a text box, and LibreOffice 7 opens no file with one in a note.
    takes_comments: bool,
}

/// The attributes that say who made a revision or a comment, and when.
fn signature(w: &str, id: u64) -> String {
    static NOW: LazyLock<String> = LazyLock::new(|| humantime::format_rfc3339_seconds(SystemTime::now()).to_string());
    format!(r#"{w}id="{id}" {w}author="Shakkil" {w}date="{}""#, *NOW)
}

pub fn open(mut archive: Archive) -> Result<Manuscript> {
    let mut stories = BTreeMap::new();
    for name in archive.names() {
        let name = key(name);
        let stem = name.strip_prefix("word/").and_then(|name| name.strip_suffix(".xml"));
        let story = stem.and_then(|stem| Story::named(stem.trim_end_matches(|c: char| c.is_ascii_digit())));
        stories.extend(story.map(|story| (name, story)));
    }
    if archive.has(CONTENT_TYPES) {
        for declared in xml::elements(&archive.part(CONTENT_TYPES, None)?, "Override")? {
            let (Some(name), Some(kind)) = (declared.get("PartName"), declared.get("ContentType")) else { continue };
            let name = name.trim_start_matches('/');
            let kind = kind.strip_suffix("+xml").filter(|kind| kind.contains("word") && archive.has(name));
            let story = kind.and_then(|kind| Story::named(kind.rsplit('.').next()?));
            stories.extend(story.map(|story| (key(name), story)));
        }
    }
    let mut stories = Vec::from_iter(stories);
    stories.sort_by_key(|&(_, story)| story);
    ensure!(matches!(stories.first(), Some((_, Story::Body))), "this archive is neither a DOCX nor an EPUB file");

    let (mut parts, mut entries, mut layouts) = (Vec::new(), Vec::new(), Vec::new());
    for (name, story) in stories {
        let part = archive.part(&name, None)?;
        layouts.push(read::read(&part, parts.len(), story, &mut entries)?);
        parts.push(part);
    }
    Ok(Manuscript { container: Container::Docx(archive, Layout(layouts)), parts, entries })
}

impl Manuscript {
    /// The archive and its layout, if runs can be split in it.
    fn for_review(&self) -> Result<(&Archive, &Layout)> {
        let Container::Docx(archive, layout) = &self.container else {
            bail!("only a DOCX file can take comments or tracked changes")
        };
        for (part, layout) in self.parts.iter().zip(&layout.0) {
            let has_cdata = layout.texts.iter().any(|text| part.source[text.content.clone()].contains('<'));
            ensure!(
                !layout.prefix.is_empty() && !has_cdata,
                "{} has unusual XML; save the file again in Word",
                part.name
            );
        }
        Ok((archive, layout))
    }
}

impl Layout {
    /// The numbers that nothing in the document has.
    fn free_ids(&self) -> std::ops::RangeFrom<u64> {
        self.0.iter().map(|part| u64::from(part.last_id) + 1).max().unwrap_or(0)..
    }

    /// Word drops a space at the edge of a run unless told not to, and removing a mark can leave one there.
    pub fn keep_spaces(&self, parts: &[Part], splices: &mut [Splices]) {
        for ((part, layout), splices) in parts.iter().zip(&self.0).zip(splices) {
            splices.sort();
            let edges = |text: &str| (text.starts_with(' '), text.ends_with(' '));
            let bared = |text: &&Text| {
                let old = &part.source[text.content.clone()];
                splices.rewrite(&part.source, text.content.clone()).is_some_and(|new| edges(&new) != edges(old))
            };
            for text in layout.texts.iter().filter(bared).collect::<Vec<_>>() {
                layout.preserve_space(text, splices);
            }
        }
    }
}

impl PartLayout {
    fn preserve_space(&self, text: &Text, splices: &mut Splices) {
        splices.push(text.tag.clone(), &format!(r#"<{}t xml:space="preserve">"#, self.prefix));
    }

    /// Opens a run like that of `text`, and in it the element `name`.
    fn open_run(&self, source: &str, text: &Text, name: &str) -> String {
        let (w, properties) = (&self.prefix, &source[text.properties.clone()]);
        format!(r#"<{w}r>{properties}<{w}{name} xml:space="preserve">"#)
    }

    /// What to put inside `text` so that `between` comes between two halves of its run.
    fn split(&self, source: &str, text: &Text, between: &str) -> String {
        format!("</{w}t></{w}r>{between}{}", self.open_run(source, text, "t"), w = self.prefix)
    }
}
