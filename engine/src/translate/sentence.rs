//! A passage as the translator reads it: plain letters and ASCII digits, with the marks kept beside the text.

use std::ops::Range;

use shakkil_text::line::Unit;
use shakkil_text::{Line, Mark, symbol};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence {
    /// Without marks, tatweel or direction marks, and with single spaces.
    pub text: String,
    /// One for each Arabic letter of `text`.
    pub marks: Vec<Mark>,
}

impl Sentence {
    pub fn read(passage: &str) -> Self {
        let line = Line::read(passage);
        Self::of(passage, &line, 0..line.units().len())
    }

    /// `sentence` in parts of at most `longest` words and symbols, cut at its strongest pauses.
    pub fn split(sentence: &str, longest: usize) -> Vec<Self> {
        let (line, mut parts, mut start) = (Line::read(sentence), Vec::new(), 0);
        while start < line.units().len() {
            let end = cut(sentence, &line, start, longest);
            parts.push(Self::of(sentence, &line, start..end));
            start = end;
        }
        parts
    }

    fn of(passage: &str, line: &Line, units: Range<usize>) -> Self {
        let mut sentence = Self::default();
        for unit in units.filter_map(|index| line.unit(index)) {
            if !sentence.text.is_empty() && follows_space(passage, unit) {
                sentence.text.push(' ');
            }
            if unit.is_word() {
                sentence.text.extend(unit.letters().iter().filter_map(|&letter| symbol::to_char(letter)));
                sentence.marks.extend(unit.typed());
                continue;
            }
            let in_number = is_inside_number(passage, unit);
            for c in passage[unit.span()].chars().filter_map(|c| plain(c, in_number)) {
                sentence.text.push(c);
                sentence.marks.extend(symbol::letter(c).map(|_| Mark::NONE));
            }
        }
        sentence
    }

    pub fn is_arabic(&self) -> bool {
        !self.marks.is_empty()
    }
}

fn follows_space(passage: &str, unit: Unit<'_>) -> bool {
    let gap = unit.before().map(|before| before.span().end..unit.span().start);
    gap.and_then(|gap| passage.get(gap)).is_some_and(|gap| gap.contains(|c: char| c.is_whitespace() || c == '\u{200b}'))
}

/// Whether digits touch `unit` on both sides.
fn is_inside_number(passage: &str, unit: Unit<'_>) -> bool {
    let span = unit.span();
    passage[..span.start].ends_with(char::is_numeric) && passage[span.end..].starts_with(char::is_numeric)
}

/// What the model reads for a character outside an Arabic word.
fn plain(c: char, in_number: bool) -> Option<char> {
    match c {
        '٠'..='٩' | '۰'..='۹' => char::from_digit(c as u32 & 0xf, 10),
        '٫' => Some('.'),
        '٬' => Some(','),
        '،' if in_number => Some(','),
        '٪' => Some('%'),
        'ـ' | '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' => {
            None
        }
        _ => Some(c).filter(|&c| !shakkil_text::is_mark(c)),
    }
}

/// Where the part that begins at unit `start` ends: after a pause or before "and", and else so that parts are even.
fn cut(text: &str, line: &Line, start: usize, longest: usize) -> usize {
    let left = line.units().len() - start;
    if left <= longest {
        return start + left;
    }
    let aim = start + left.div_ceil(left.div_ceil(longest));
    let merit = |next: Unit<'_>| {
        let pause = match next.before().map(|before| before.letters()[0]) {
            Some(symbol::SEMICOLON | symbol::COLON) => 3,
            Some(stop) if symbol::is_stop(stop) => 2,
            _ => 0,
        };
        let opens_clause = matches!(next.letters(), [symbol::WAW | symbol::FA, _, ..]);
        let strength = pause + usize::from(opens_clause);
        (follows_space(text, next), strength, std::cmp::Reverse(next.index().abs_diff(aim)))
    };
    let window = start + longest.div_ceil(4)..=(start + longest).min(start + left - longest / 4);
    window.filter_map(|index| line.unit(index)).max_by_key(|&next| merit(next)).map_or(aim, |next| next.index())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_read_alike_however_it_was_typed() {
        let clean = Sentence::read("سَأَلَ عَنْ 3,500.5%");
        assert_eq!(clean.text, "سأل عن 3,500.5%");
        assert_eq!(clean.marks, [Mark::FATHA, Mark::FATHA, Mark::FATHA, Mark::FATHA, Mark::SUKUN]);
        assert_eq!(Sentence::read("\u{feff} سَـا\u{654}َلَ\u{a0}\t ﻋَﻦْ \u{200f}٣،٥٠٠٫٥٪\r"), clean);
    }

    #[test]
    fn a_long_sentence_is_cut_at_its_strongest_pause_and_loses_nothing() {
        let words = |count| "كلمة ".repeat(count);
        let passage = format!("{}، {}؛ {}", words(5), words(5), words(70));
        let parts = Sentence::split(&passage, 20);
        assert!(parts[0].text.ends_with('؛'));
        assert!(parts.iter().all(|part| part.text.split(' ').count() <= 20));
        assert_eq!(parts.iter().map(|part| &*part.text).collect::<Vec<_>>().join(" "), passage.trim());
    }
}
