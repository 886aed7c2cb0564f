//! One passage, and the map between its text and the source.

use std::ops::Range;

use crate::edit::{self, Edit};

/// Stands in a passage for code, maths or an address that has Arabic in it.
pub const HIDDEN: &str = "\u{fffc}";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Passage {
    /// The prose, on one line.
    pub text: String,
    /// Where it is in the source. The map is relative to this, so moving the span moves the passage.
    pub span: Range<usize>,
    /// Empty if the text is the source itself.
    pub(super) pieces: Vec<Piece>,
}

/// A stretch of the text and the source that it stands for. Markup lies between pieces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Piece {
    pub text: Range<usize>,
    pub source: Range<usize>,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// The same bytes in both.
    Same,
    /// One character, written as `&#1603;`.
    Reference,
    /// Stands for something that no edit may touch.
    Fixed,
}

impl Piece {
    /// The source of the part of `range` that is in this piece.
    pub fn source_of(&self, range: &Range<usize>) -> Range<usize> {
        let at = |offset: usize| self.source.start + offset.clamp(self.text.start, self.text.end) - self.text.start;
        if self.kind == Kind::Same { at(range.start)..at(range.end) } else { self.source.clone() }
    }
}

impl Passage {
    /// Where a range of the text is in the source. An empty range stays with the character before it.
    pub fn to_source(&self, range: Range<usize>) -> Range<usize> {
        let within = match self.pieces_of(&range) {
            [] => range,
            [piece] if range.is_empty() => {
                let source = piece.source_of(&range);
                let at = if range.start == 0 { source.start } else { source.end };
                at..at
            }
            pieces => pieces[0].source_of(&range).start..pieces[pieces.len() - 1].source_of(&range).end,
        };
        self.span.start + within.start..self.span.start + within.end
    }

    /// Where a source offset is in the text. `None` outside the passage and inside markup.
    pub fn from_source(&self, offset: usize) -> Option<usize> {
        let offset = offset.checked_sub(self.span.start).filter(|_| offset <= self.span.end)?;
        if self.pieces.is_empty() {
            return Some(offset);
        }
        let piece = self.pieces.get(self.pieces.partition_point(|piece| piece.source.end < offset))?;
        let within = offset.checked_sub(piece.source.start)?;
        match piece.kind {
            Kind::Same => Some(piece.text.start + within),
            _ if offset == piece.source.end => Some(piece.text.end),
            Kind::Fixed if within > 0 => None,
            _ => Some(piece.text.start),
        }
    }

    /// Edits of the text as edits of the source, which leave all markup in place.
    pub fn source_edits(&self, edits: &[Edit]) -> Vec<Edit> {
        let mut out = Vec::with_capacity(edits.len());
        for edit in edits {
            match self.pieces_of(&edit.span) {
                [] | [Piece { kind: Kind::Same, .. }] => {
                    out.push(Edit { span: self.to_source(edit.span.clone()), text: edit.text.clone() });
                }
                _ if edit.span.is_empty() || edit.text.is_empty() => self.spread(edit, &mut out),
                _ => {
                    for Edit { span, text } in edit::between(&self.text[edit.span.clone()], &edit.text) {
                        let span = edit.span.start + span.start..edit.span.start + span.end;
                        self.spread(&Edit { span, text }, &mut out);
                    }
                }
            }
        }
        out
    }

    /// Puts the new text in the first piece that the edit covers, and clears the others.
    fn spread(&self, edit: &Edit, out: &mut Vec<Edit>) {
        let mut text = edit.text.as_str();
        for piece in self.pieces_of(&edit.span).iter().filter(|piece| piece.kind != Kind::Fixed) {
            let span = self.to_source(edit.span.start.max(piece.text.start)..edit.span.end.min(piece.text.end));
            let text = std::mem::take(&mut text);
            // A file that spells its letters as references may be in an encoding without Arabic.
            let text = match piece.kind {
                Kind::Reference => text.chars().map(|c| format!("&#{};", c as u32)).collect(),
                _ => text.into(),
            };
            out.push(Edit { span, text });
        }
    }

    /// The pieces that `range` covers. An empty range covers the piece that it follows.
    pub(super) fn pieces_of(&self, range: &Range<usize>) -> &[Piece] {
        let first = self.pieces.partition_point(|piece| piece.text.end < range.end.min(range.start + 1));
        let last = self.pieces.partition_point(|piece| piece.text.end < range.end);
        self.pieces.get(first..=last).unwrap_or_default()
    }
}
