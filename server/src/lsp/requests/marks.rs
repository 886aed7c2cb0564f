//! Adding and removing the marks of part of a document.

use std::ops::Range;

use shakkil_text::edit::removals;
use shakkil_text::{Edit, is_mark};

use super::edits::by_line;
use crate::lsp::document::{Document, Placed, Snapshot, too_long};
use crate::lsp::models::{Models, Reuse};
use crate::lsp::session::{Result, failure};

/// Up to this many bytes of passages, the results are probably cached, and worth caching.
pub const SMALL: usize = 2 << 10;
/// Past this many, the work shows progress and the edits go line by line.
const LARGE: usize = 32 << 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Marks {
    Add,
    Remove,
}

/// Parts of a document, with the whole passages that they are read in.
pub struct Scope {
    pub snapshot: Snapshot,
    spans: Vec<Range<usize>>,
    pub passages: Vec<Placed>,
    pub bytes: usize,
}

impl Scope {
    /// An empty span means the word there.
    pub fn new(document: &Document, spans: impl IntoIterator<Item = Range<usize>>) -> Self {
        let passages = |span| document.passages.within(span).map(|(placed, _)| placed);
        let whole = |span: Range<usize>| match span.is_empty() {
            true => passages(span.clone()).find_map(|placed| Some(placed.to_source(placed.word_at(span.start)?))),
            false => Some(document.now.text.widen(span)),
        };
        let spans: Vec<_> = spans.into_iter().filter_map(whole).collect();
        let overlapping = |span: &Range<usize>| {
            let Range { start, end } = *span;
            passages(start..end).filter(move |placed| placed.span().start < end && start < placed.span().end)
        };
        let mut passages: Vec<Placed> = spans.iter().flat_map(overlapping).collect();
        passages.sort_by_key(|placed| placed.span().start);
        passages.dedup_by_key(|placed| placed.span().start);
        let bytes = passages.iter().map(|placed| placed.text().len()).sum();
        Self { snapshot: document.now.clone(), spans, passages, bytes }
    }

    pub fn is_large(&self) -> bool {
        self.bytes > LARGE
    }

    pub fn check(&self, marks: Marks) -> Result<()> {
        let refused = self.passages.iter().find(|placed| marks == Marks::Add && placed.is_too_long());
        let line = refused.map(|placed| self.snapshot.text.position(placed.span().start).line + 1);
        line.map_or(Ok(()), |line| Err(failure(format_args!("Line {line}: {}", too_long()))))
    }

    /// False only if it is plain without a model that nothing would change.
    pub fn may_change(&self, marks: Marks) -> bool {
        let has_marks =
            |span: &Range<usize>| span.len() > LARGE || self.snapshot.text.slice(span.clone()).contains(is_mark);
        !self.passages.is_empty() && (marks == Marks::Add || self.spans.iter().any(has_marks))
    }

    /// The document's edits for some of the scope's passages.
    pub fn edits(&self, models: &Models, marks: Marks, passages: Range<usize>) -> Result<Vec<Edit>> {
        let (passages, profile) = (&self.passages[passages], &self.snapshot.profile);
        let texts: Vec<&str> = passages.iter().map(Placed::text).collect();
        let edits: Vec<Vec<Edit>> = match marks {
            Marks::Remove => texts.into_iter().map(removals).collect(),
            Marks::Add if self.bytes > SMALL => models.engine()?.diacritize(&texts, &profile.style).map_err(failure)?,
            Marks::Add => {
                models.analyze(&texts, profile, Reuse::Likely)?.iter().map(|read| read.edits.clone()).collect()
            }
        };
        // A mark belongs to the letter before it.
        let selected =
            |edit: &Edit| self.spans.iter().any(|span| span.start < edit.span.end && edit.span.end <= span.end);
        let in_document = |(placed, edits): (&Placed, Vec<Edit>)| {
            let mut edits = placed.source_edits(&edits);
            edits.retain(selected);
            if self.is_large() { by_line(&self.snapshot.text, edits) } else { edits }
        };
        Ok(passages.iter().zip(edits).flat_map(in_document).collect())
    }
}
