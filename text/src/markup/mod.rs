//! Markup as a mask over the source: the prose of a document, passage by passage, with a map back to its bytes.
//!
//! Masking takes linear time, and adding marks to a passage never changes what is masked.

mod address;
mod builder;
mod html;
mod latex;
mod markdown;
mod mask;
mod passage;
mod subtitles;

use std::ops::Range;
use std::path::Path;

pub use builder::Builder;
pub use mask::{Change, Mask};
pub use passage::{HIDDEN, Passage};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Format {
    #[default]
    Plain,
    Markdown,
    Html,
    Latex,
    /// SubRip, WebVTT, SubViewer and SubStation Alpha.
    Subtitles,
}

impl Format {
    /// The format that a file's extension stands for.
    pub fn from_path(path: &Path) -> Option<Self> {
        Self::from_language_id(&path.extension()?.to_str()?.to_ascii_lowercase())
    }

    /// The format of an editor's language, or of an extension.
    pub fn from_language_id(id: &str) -> Option<Self> {
        Some(match id {
            "txt" | "text" | "plain" | "plaintext" | "shakkil" => Self::Plain,
            "md" | "markdown" | "mdown" | "mkd" | "mdx" | "qmd" | "quarto" | "rmd" | "pandoc" => Self::Markdown,
            "html" | "htm" | "xhtml" => Self::Html,
            "tex" | "latex" | "ltx" | "plaintex" => Self::Latex,
            "srt" | "vtt" | "webvtt" | "sbv" | "ass" | "ssa" | "subtitles" => Self::Subtitles,
            _ => return None,
        })
    }
}

/// The passages of `source`, in order. None is blank, and their spans do not overlap.
pub fn passages(format: Format, source: &str) -> Vec<Passage> {
    scan(format, source, Around::NOTHING).passages
}

/// The lines of `text`, without their ends: LF, CRLF or CR. Nothing follows a final line end.
pub fn lines(text: &str) -> impl Iterator<Item = Range<usize>> + Clone {
    let mut start = 0;
    std::iter::from_fn(move || {
        let line = (start < text.len()).then(|| start..line_end(text, start))?;
        start = next_line(text, line.end);
        Some(line)
    })
}

fn line_end(text: &str, from: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[from..]).map_or(text.len(), |at| from + at)
}

/// Where the line after the one that holds `from` starts.
fn next_line(text: &str, from: usize) -> usize {
    let end = line_end(text, from);
    text.len().min(end + if text[end..].starts_with("\r\n") { 2 } else { 1 })
}

/// Where `text` goes on after the next `closer`, or its end.
fn past(text: &str, from: usize, closer: &str) -> usize {
    text[from..].find(closer).map_or(text.len(), |at| from + at + closer.len())
}

/// Whether `c` belongs to the Arabic script.
pub fn is_arabic(c: char) -> bool {
    matches!(c, '\u{600}'..='\u{6ff}' | '\u{750}'..='\u{77f}' | '\u{870}'..='\u{8ff}' | '\u{fb50}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
}

/// What one pass over a document, or over a part of it that starts at a rest, finds.
#[derive(Default)]
struct Scan {
    passages: Vec<Passage>,
    /// Offsets where a pass can start afresh. Whether an offset is one depends on nothing after the next one.
    rests: Vec<usize>,
    /// Markdown's link labels, by where they are defined.
    labels: Vec<(usize, String)>,
}

/// The document around the part that is scanned.
#[derive(Clone, Copy)]
struct Around<'a> {
    at_start: bool,
    /// Whether it defines a link label.
    defines: &'a dyn Fn(&str) -> bool,
}

impl Around<'_> {
    const NOTHING: Self = Self { at_start: true, defines: &|_| false };
}

fn scan(format: Format, source: &str, around: Around<'_>) -> Scan {
    let mut out = Builder::new(source);
    let start = if around.at_start && source.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    match format {
        Format::Plain => {
            for line in lines(source) {
                out.rest(line.start);
                out.text(line.start.max(start)..line.end);
            }
        }
        Format::Markdown => markdown::read(&mut out, start, around),
        Format::Html => html::read_document(&mut out, start),
        Format::Latex => latex::read(&mut out, start),
        Format::Subtitles => subtitles::read(&mut out, start),
    }
    out.into_scan()
}

#[cfg(test)]
mod properties;
#[cfg(test)]
mod tests;
