//! A document's characters, and positions in them.

use std::borrow::Cow;
use std::ops::Range;

use ropey::Rope;
use tower_lsp_server::ls_types::{self as lsp, Position, PositionEncodingKind};
use unicode_segmentation::GraphemeCursor;

/// What the columns of positions count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    /// The first that the client offers.
    pub fn agree(offered: &[PositionEncodingKind]) -> Self {
        let known = |kind| [Self::Utf8, Self::Utf16, Self::Utf32].into_iter().find(|known| known.kind() == kind);
        offered.iter().cloned().find_map(known).unwrap_or_default()
    }

    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
            Self::Utf32 => PositionEncodingKind::UTF32,
        }
    }
}

/// Cheap to clone. Offsets are in bytes, and every conversion takes logarithmic time however long the line.
#[derive(Clone, Debug)]
pub struct Text {
    rope: Rope,
    encoding: Encoding,
}

impl Text {
    pub fn new(text: &str, encoding: Encoding) -> Self {
        Self { rope: Rope::from_str(text), encoding }
    }

    pub fn len(&self) -> usize {
        self.rope.len_bytes()
    }

    pub fn slice(&self, span: Range<usize>) -> Cow<'_, str> {
        self.rope.byte_slice(span).into()
    }

    pub fn replace(&mut self, span: Range<usize>, text: &str) {
        let start = self.rope.byte_to_char(span.start);
        self.rope.remove(start..self.rope.byte_to_char(span.end));
        self.rope.insert(start, text);
    }

    /// The line that holds `offset`, without its line end.
    pub fn line_at(&self, offset: usize) -> Range<usize> {
        self.line(self.rope.byte_to_line(offset))
    }

    /// `span` grown to whole letters with their marks. Neovim's selections stop short of the last letter's.
    pub fn widen(&self, span: Range<usize>) -> Range<usize> {
        let boundary = |offset: usize, step: fn(&mut GraphemeCursor, &str, usize) -> Result<Option<usize>, _>| {
            let span = self.line_at(offset);
            let line = self.slice(span.clone());
            let mut cursor = GraphemeCursor::new(offset - span.start, line.len(), true);
            match cursor.is_boundary(&line, 0) {
                Ok(false) => step(&mut cursor, &line, 0).ok().flatten().map_or(offset, |at| span.start + at),
                _ => offset,
            }
        };
        boundary(span.start, GraphemeCursor::prev_boundary)..boundary(span.end, GraphemeCursor::next_boundary)
    }

    fn line(&self, line: usize) -> Range<usize> {
        let (start, mut end) = (self.rope.line_to_byte(line), self.rope.line_to_byte(line + 1));
        while end > start && matches!(self.rope.byte(end - 1), b'\r' | b'\n') {
            end -= 1;
        }
        start..end
    }

    /// `None` below the document. As the protocol has it, a column past the end of its line means that end, and the
    /// start of the line after the last means the document's. A column inside a character means its start.
    pub fn offset(&self, Position { line, character }: Position) -> Option<usize> {
        if line as usize >= self.rope.len_lines() {
            return (line as usize == self.rope.len_lines() && character == 0).then_some(self.len());
        }
        let line = self.line(line as usize);
        let units = (self.units(line.start) + character as usize).min(self.units(line.end));
        Some(self.rope.char_to_byte(match self.encoding {
            Encoding::Utf8 => self.rope.byte_to_char(units),
            Encoding::Utf16 => self.rope.utf16_cu_to_char(units),
            Encoding::Utf32 => units,
        }))
    }

    /// `None` if it leaves the document or ends before it starts. A character that it ends inside is part of it:
    /// Neovim ends a selection one byte into the last.
    pub fn span(&self, range: lsp::Range) -> Option<Range<usize>> {
        let (start, mut end) = (self.offset(range.start)?, self.offset(range.end)?);
        if range.start < range.end && end < self.line_at(end).end && self.position(end) < range.end {
            end = self.rope.char_to_byte(self.rope.byte_to_char(end) + 1);
        }
        (range.start <= range.end).then_some(start..end)
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.rope.byte_to_line(offset);
        Position::new(line as u32, (self.units(offset) - self.units(self.rope.line_to_byte(line))) as u32)
    }

    pub fn range(&self, span: Range<usize>) -> lsp::Range {
        let start = self.position(span.start);
        lsp::Range::new(start, if span.is_empty() { start } else { self.position(span.end) })
    }

    fn units(&self, offset: usize) -> usize {
        match self.encoding {
            Encoding::Utf8 => offset,
            Encoding::Utf16 => self.rope.char_to_utf16_cu(self.rope.byte_to_char(offset)),
            Encoding::Utf32 => self.rope.byte_to_char(offset),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const PIECES: &str = "([aبَ😀\r\n\u{2028}\u{85}\u{c}\u{feff}]|\\PC){0,40}";

    fn encodings() -> impl Strategy<Value = Encoding> {
        prop::sample::select(&[Encoding::Utf8, Encoding::Utf16, Encoding::Utf32][..])
    }

    /// Every offset that has a position, by counting.
    fn counted(text: &str, encoding: Encoding) -> Vec<(usize, Position)> {
        let mut all = vec![(0, Position::new(0, 0))];
        for (at, c) in text.char_indices().filter(|&(at, _)| !text[at..].starts_with("\r\n")) {
            let Position { line, character } = all[all.len() - 1].1;
            let width = [c.len_utf8(), c.len_utf16(), 1][encoding as usize] as u32;
            let (line, character) = if matches!(c, '\r' | '\n') { (line + 1, 0) } else { (line, character + width) };
            all.push((at + c.len_utf8(), Position::new(line, character)));
        }
        all
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

        #[test]
        fn the_rope_follows_a_plain_string(
            encoding in encodings(),
            start in PIECES,
            edits in prop::collection::vec((any::<usize>(), 0..9usize, PIECES), 0..12),
        ) {
            // Repeated, so that the rope has several leaves.
            let mut plain = start.repeat(30);
            let mut text = Text::new(&plain, encoding);
            for (pick, length, new) in edits {
                let all = counted(&plain, encoding);
                let (from, to) = (all[pick % all.len()], all[(pick % all.len() + length).min(all.len() - 1)]);
                text.replace(text.span(lsp::Range::new(from.1, to.1)).unwrap(), &new);
                plain.replace_range(from.0..to.0, &new);
                prop_assert_eq!(text.slice(0..text.len()), plain.as_str());
            }
            for (offset, position) in counted(&plain, encoding) {
                prop_assert_eq!((text.position(offset), text.offset(position)), (position, Some(offset)));
            }
        }

        #[test]
        fn any_position_is_refused_or_falls_back_to_a_real_one(encoding in encodings(), plain in PIECES) {
            let (text, all) = (Text::new(&plain, encoding), counted(&plain, encoding));
            let after = Position::new(all[all.len() - 1].1.line + 1, 0);
            for line in (0..after.line + 2).chain([u32::MAX]) {
                for position in (0..50).chain([u32::MAX]).map(|character| Position::new(line, character)) {
                    let before = all.iter().rfind(|(_, real)| *real <= position).map(|(offset, _)| *offset);
                    prop_assert_eq!(text.offset(position), before.filter(|_| position <= after));
                }
            }
        }
    }
}
