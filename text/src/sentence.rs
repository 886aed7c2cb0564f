//! Where sentences begin and end.

use std::ops::Range;

use crate::line::Line;
use crate::symbol::{self, Symbol};

/// The sentences of `passage`, without the space between them.
///
/// A full stop inside a number or an address, or after an initial, ends nothing.
pub fn sentences(passage: &str) -> Vec<Range<usize>> {
    let line = Line::read(passage);
    let units: Vec<(Symbol, Range<usize>, bool)> =
        line.units().map(|unit| (unit.letters()[0], unit.span(), passage[unit.span()].chars().count() == 1)).collect();
    let mut sentences = Vec::new();
    let (mut start, mut closing) = (None, false);
    for (at, (symbol, span, _)) in units.iter().enumerate() {
        let after_initial =
            at.checked_sub(1).map(|before| &units[before]).is_some_and(|(before, before_span, short)| {
                *short && before_span.end == span.start && (symbol::is_letter(*before) || *before == symbol::FOREIGN)
            });
        closing = match *symbol {
            symbol::FULL_STOP => !after_initial,
            symbol::CLOSING | symbol::QUOTE => closing,
            other => symbol::ends_sentence(other),
        };
        let first = *start.get_or_insert(span.start);
        if units.get(at + 1).is_none_or(|(_, next, _)| closing && next.start > span.end) {
            sentences.push(first..span.end);
            (start, closing) = (None, false);
        }
    }
    sentences
}

/// The sentence that holds `offset`, or else the last one before it.
pub fn sentence_at(passage: &str, offset: usize) -> Option<Range<usize>> {
    sentences(passage).into_iter().take_while(|sentence| sentence.start <= offset).last()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(passage: &str, expected: &[&str]) {
        assert_eq!(sentences(passage).into_iter().map(|span| &passage[span]).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn sentences_end_at_stops_and_keep_their_closing_quotes() {
        check(" جاء زيد. هل ذهب؟! قال: «نعم.» ثم سكت", &["جاء زيد.", "هل ذهب؟!", "قال: «نعم.»", "ثم سكت"]);
    }

    #[test]
    fn decimals_and_initials_end_nothing() {
        check("دفع د. سامي 5.5 دينار.", &["دفع د. سامي 5.5 دينار."]);
        check("  ", &[]);
    }
}
