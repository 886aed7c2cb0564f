//! An open document: its text, its passages, and where the writer is.

mod findings;
mod passages;
mod placed;
mod ranges;
#[cfg(test)]
mod tests;
mod text;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use shakkil_engine::{Analysis, Book};
use shakkil_text::markup::{Change, Format, Mask};
use tower_lsp_server::jsonrpc::Error;
use tower_lsp_server::ls_types::{self as lsp, Position, TextDocumentContentChangeEvent, TextDocumentItem, Uri};

pub use findings::{Job, Next};
pub use placed::{Placed, too_long};
pub use text::{Encoding, Text};

use super::houses::Profile;
use super::publish::Shown;
use super::session::{Result, tick};
use passages::Passages;
use ranges::Ranges;

/// A document at one moment. Cheap to clone.
#[derive(Clone)]
pub struct Snapshot {
    pub uri: Uri,
    pub version: i32,
    /// Changes with the text, whatever the client does with its versions.
    pub edition: u64,
    pub text: Text,
    pub profile: Arc<Profile>,
}

impl Snapshot {
    pub fn offset(&self, position: Position) -> Result<usize> {
        self.span(lsp::Range::new(position, position)).map(|span| span.start)
    }

    pub fn span(&self, range: lsp::Range) -> Result<Range<usize>> {
        self.text.span(range).ok_or_else(|| Error::invalid_params("The range is reversed or outside the document."))
    }
}

pub struct Document {
    pub now: Snapshot,
    pub path: Option<PathBuf>,
    pub passages: Passages,
    mask: Mask,
    pub book: Book,
    /// Changes when the book's findings may have.
    book_state: u64,
    /// Still counted in the book until the text that replaced them is, so that typing does not sway its majorities.
    retired: Vec<Analysis>,
    /// Changes whenever the client should get diagnostics at once.
    pub revision: u64,
    published: u64,
    focus: usize,
    /// Where the focus can go without calling for other diagnostics.
    calm: Range<usize>,
    /// When the focus was last set.
    pub touched: u64,
    ranges: Ranges,
    pub shown: Shown,
}

pub fn file_path(uri: &Uri) -> Option<PathBuf> {
    uri.to_file_path().filter(|_| uri.scheme().as_str().eq_ignore_ascii_case("file")).map(PathBuf::from)
}

impl Document {
    pub fn open(TextDocumentItem { uri, language_id, version, text }: TextDocumentItem, encoding: Encoding) -> Self {
        // The extension decides, as on the command line, unless it says less than the editor's language does.
        let format = Format::from_path(Path::new(uri.path().as_str())).filter(|&format| format != Format::Plain);
        let (mask, found) = Mask::new(format.or(Format::from_language_id(&language_id)).unwrap_or_default(), &text);
        let (revision, mut passages) = (tick(), Passages::default());
        passages.apply(Change { old: 0..0, new: 0..text.len(), passages: found }, revision);
        let text = Text::new(&text, encoding);
        Self {
            path: file_path(&uri),
            now: Snapshot { uri, version, edition: revision, text, profile: Arc::default() },
            passages,
            mask,
            book: Book::default(),
            book_state: revision,
            retired: Vec::new(),
            revision,
            published: 0,
            focus: 0,
            calm: 0..usize::MAX,
            touched: revision,
            ranges: Ranges::default(),
            shown: Shown::default(),
        }
    }

    /// False if a range was outside the document. It is cut to fit, as editors do.
    pub fn change(&mut self, version: i32, changes: Vec<TextDocumentContentChangeEvent>) -> bool {
        let text = &mut self.now.text;
        let (length, mut fits) = (text.len(), true);
        // What all the changes leave alone at either end. The rest is read again once, however many they are.
        let (mut head, mut tail) = (length, length);
        for change in changes {
            let span = change.range.map_or(0..text.len(), |range| {
                fits &= text.span(range).is_some();
                let [start, end] = [range.start, range.end].map(|at| text.offset(at).unwrap_or(text.len()));
                self.focus = start.min(end) + change.text.len();
                start.min(end)..start.max(end)
            });
            (head, tail) = (head.min(span.start), tail.min(text.len() - span.end));
            text.replace(span, &change.text);
        }
        self.revision = tick();
        (self.now.version, self.now.edition, self.touched) = (version, self.revision, self.revision);
        if head + tail <= length {
            self.ranges.follow(text, head..text.len() - tail);
            let change = self.mask.edit(head..length - tail, text.len() - head - tail, |span| text.slice(span).into());
            self.retired.extend(self.passages.apply(change, self.revision));
        }
        fits
    }

    /// Analyses everything again. Each passage keeps its findings until then.
    pub fn restyle(&mut self, profile: &Arc<Profile>) {
        if profile.id != self.now.profile.id {
            (self.now.profile, self.revision, self.book_state) = (profile.clone(), tick(), tick());
            for block in &mut self.passages.blocks {
                block.update(|entry| entry.waiting = Some(self.revision).filter(|_| !entry.is_too_long()));
            }
        }
    }

    /// Centres analysis and diagnostics on `offset`.
    pub fn look_at(&mut self, offset: usize) {
        (self.focus, self.touched) = (offset, tick());
        if !self.calm.contains(&offset) {
            self.revision = self.touched;
        }
    }

    /// Moves the focus to `position`, and gives its offset and the passage there.
    pub fn visit(&mut self, position: Position) -> Result<(usize, Option<Placed>)> {
        let offset = self.now.offset(position)?;
        self.look_at(offset);
        Ok((offset, self.passages.within(offset..offset).next().map(|(placed, _)| placed)))
    }

    pub fn has_arabic(&self) -> bool {
        !self.passages.blocks.is_empty()
    }

    pub fn is_urgent(&self) -> bool {
        self.revision != self.published
    }
}
