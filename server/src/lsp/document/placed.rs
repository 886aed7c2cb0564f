//! One passage of a document.

use std::ops::Range;
use std::sync::Arc;

use shakkil_text::markup::Passage;
use shakkil_text::{Edit, Line};

/// The bytes of the longest passage that the models are run on. Every keystroke in a passage analyses all of it.
const LONGEST_PASSAGE: usize = 128 << 10;

pub fn is_too_long(passage: &Passage) -> bool {
    passage.text.len() > LONGEST_PASSAGE
}

pub fn too_long() -> String {
    let limit = LONGEST_PASSAGE >> 10;
    format!("This passage is over {limit} KiB, too long for the editor. Break it up, or use the shakkil command.")
}

/// A passage and where it stands. Its methods give and take offsets in the document.
#[derive(Clone, Debug, PartialEq)]
pub struct Placed {
    pub(super) start: usize,
    /// Its own span starts at zero.
    pub(super) passage: Arc<Passage>,
}

impl Placed {
    pub fn text(&self) -> &str {
        &self.passage.text
    }

    pub fn is_too_long(&self) -> bool {
        is_too_long(&self.passage)
    }

    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.passage.span.end
    }

    pub fn to_source(&self, span: Range<usize>) -> Range<usize> {
        let span = self.passage.to_source(span);
        self.start + span.start..self.start + span.end
    }

    /// Where a document offset is in the passage's text.
    pub fn locate(&self, offset: usize) -> Option<usize> {
        self.passage.from_source(offset.checked_sub(self.start)?)
    }

    /// As [`Placed::locate`], but an offset in markup or outside the passage means the text before it.
    pub fn near(&self, offset: usize) -> usize {
        let mut back = (self.start..=offset.min(self.span().end)).rev();
        back.find_map(|offset| self.locate(offset)).unwrap_or(0)
    }

    pub fn source_edits(&self, edits: &[Edit]) -> Vec<Edit> {
        moved(self.passage.source_edits(edits), self.start)
    }

    /// The least edits that put `text` in place of `span` of the passage's text.
    pub fn replacement(&self, span: Range<usize>, text: &str) -> Vec<Edit> {
        self.source_edits(&moved(shakkil_text::edit::between(&self.text()[span.clone()], text), span.start))
    }

    /// The word at `offset`, as a span of the passage's text.
    pub fn word_at(&self, offset: usize) -> Option<Range<usize>> {
        let within = self.locate(offset).filter(|_| !self.is_too_long())?;
        Some(Line::read(self.text()).word_at(within)?.span())
    }
}

fn moved(mut edits: Vec<Edit>, by: usize) -> Vec<Edit> {
    edits.iter_mut().for_each(|Edit { span, .. }| *span = span.start + by..span.end + by);
    edits
}
