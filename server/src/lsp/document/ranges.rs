//! The ranges of the last diagnostics, carried across edits. Finding them in the rope again would cost a third as much
//! as running the model on the edited line.

use std::ops::Range;

use tower_lsp_server::ls_types as lsp;

use super::Text;

#[derive(Default)]
pub struct Ranges {
    /// In order of their starts.
    known: Vec<(Range<usize>, lsp::Range)>,
    /// The bytes and lines of the text that they are in.
    size: (usize, u32),
}

fn size(text: &Text) -> (usize, u32) {
    (text.len(), text.position(text.len()).line)
}

impl Ranges {
    /// The ranges of `spans`, which are in order. They replace those known before.
    pub fn of(&mut self, text: &Text, spans: impl Iterator<Item = Range<usize>>) -> impl Iterator<Item = lsp::Range> {
        let mut old = std::mem::take(&mut self.known).into_iter().peekable();
        let find = |span: Range<usize>| {
            while old.next_if(|(known, _)| known.start < span.start).is_some() {}
            old.next_if(|(known, _)| *known == span).unwrap_or_else(|| (span.clone(), text.range(span)))
        };
        (self.known, self.size) = (spans.map(find).collect(), size(text));
        self.known.iter().map(|(_, range)| *range)
    }

    /// Follows an edit, after which `changed` is the part of `text` that may be new.
    pub fn follow(&mut self, text: &Text, changed: Range<usize>) {
        let ((old_bytes, old_lines), (bytes, lines)) = (std::mem::replace(&mut self.size, size(text)), self.size);
        let line_end = text.line_at(changed.end).end.max(changed.end);
        self.known.retain_mut(|(span, range)| {
            let on_a_later_line = span.start + bytes > line_end + old_bytes;
            if on_a_later_line {
                *span = span.start + bytes - old_bytes..span.end + bytes - old_bytes;
                [&mut range.start, &mut range.end].into_iter().for_each(|at| at.line = at.line + lines - old_lines);
            }
            on_a_later_line || span.end < changed.start
        });
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::lsp::document::Encoding;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn what_is_carried_across_an_edit_is_still_right(parts in prop::array::uniform4("[ب😀\r\n]{0,8}")) {
            let [before, old, new, after] = parts;
            let (plain, mut ranges) = (format!("{before}{old}{after}"), Ranges::default());
            let mut text = Text::new(&plain, Encoding::Utf16);
            ranges.of(&text, plain.match_indices('ب').map(|(at, letter)| at..at + letter.len())).count();
            text.replace(before.len()..before.len() + old.len(), &new);
            ranges.follow(&text, before.len()..before.len() + new.len());
            for (span, range) in ranges.known {
                prop_assert_eq!((text.slice(span.clone()), text.range(span)), ("ب".into(), range));
            }
        }
    }
}
