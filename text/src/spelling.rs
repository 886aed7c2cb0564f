//! Arabic's rules on which marks a letter can carry after which.

use crate::convention::{is_abbreviation, lengthens};
use crate::line::{State, Unit};
use crate::mark::Mark;
use crate::render::Marks;
use crate::style::Convention;
use crate::symbol::{self, ALIF, BA, HAMZA_BELOW, LAM, MADDA, MAQSURA, MIM, NUN, SUN, Symbol, TA_MARBUTA, WAW, YA, of};

/// عمرو, whose waw is silent.
pub const AMR: [Symbol; 4] = [of('ع'), MIM, of('ر'), WAW];

/// Whether the letter at `at` is rightly bare between the marks `before` and `after`.
///
/// `None` stands for a neighbour that may have any mark.
pub fn may_be_bare(letters: &[Symbol], at: usize, [before, after]: [Option<Mark>; 2]) -> bool {
    let (letter, next) = (letters[at], letters.get(at + 1).copied());
    match letter {
        ALIF | MADDA | MAQSURA => true,

        LAM => at > 0 && next.is_some_and(|next| SUN.has(next)) && after.is_none_or(Mark::is_doubled),
        WAW | YA if at > 0 => {
            // A bare alif stands for a hamza with its vowel in ايطاليا, and the corpus leaves إ bare in إيمَان.
            let after_hamza = (letters[..at] == [ALIF] || letters[at - 1] == HAMZA_BELOW && letter == YA)
                && next.is_some_and(|next| next != ALIF);
            let silent = next.is_none() && letters.ends_with(&AMR);
            after_hamza || silent || before.is_none_or(|before| lengthens(before, letter))
        }
        _ => false,
    }
}

/// False for a tanwin anywhere but on the last sounded letter.
pub fn tanwin_fits(letters: &[Symbol], at: usize, mark: Mark) -> bool {
    match (mark.vowel(), &letters[at + 1..]) {
        (_, []) | (Mark::FATHATAN, [ALIF | MAQSURA]) => true,
        (_, [WAW]) if letters.ends_with(&AMR) => true,
        _ => !mark.is_tanwin(),
    }
}

/// Whether an Arabic word can have `mark` on the letter at `at`, after the mark `before`.
pub fn can_follow(letters: &[Symbol], at: usize, before: Mark, mark: Mark) -> bool {
    // بن between two names is ابن without its joining alif.
    let opens_with_cluster = at == 0 && (mark == Mark::SUKUN && letters != [BA, NUN] || mark.is_doubled());
    let letter_fits = match letters[at] {
        ALIF | MADDA => mark == Mark::NONE,
        HAMZA_BELOW => matches!(mark, Mark::NONE | Mark::KASRA | Mark::KASRATAN),
        TA_MARBUTA => !mark.is_doubled() && before != Mark::SUKUN,
        _ => mark == Mark::NONE || !before.is_tanwin(),
    };
    tanwin_fits(letters, at, mark)
        && letter_fits
        && !opens_with_cluster
        && !(before == Mark::SUKUN && mark.is_doubled())
}

/// Whether every mark [`can_follow`] the one before it.
pub fn is_possible(letters: &[Symbol], marks: &[Mark]) -> bool {
    let before = |at: usize| at.checked_sub(1).map_or(Mark::NONE, |at| marks[at]);
    (0..marks.len()).all(|at| can_follow(letters, at, before(at), marks[at]))
}

/// Whether two sukuns meet inside a word, as they do only in foreign names. At its end they may be a pause.
pub fn has_cluster(marks: &[Mark]) -> bool {
    marks.split_last().is_some_and(|(_, inner)| inner.windows(2).any(|pair| pair == [Mark::SUKUN; 2]))
}

/// Whether the word never takes marks: Quranic text, an abbreviation, or a letter that numbers an item.
pub fn is_left_alone(word: Unit<'_>) -> bool {
    let joins_next = |next: Unit<'_>| matches!(next.letters()[0], 0..=symbol::OTHER | symbol::OPENING | symbol::QUOTE);
    let label = matches!(word.letters(), &[letter] if letter != WAW) && !word.after().is_some_and(joins_next);
    word.is_quranic() || is_abbreviation(word.letters()) || label
}

/// Whether `marks` leave nothing open in the word. Such a word is settled: nothing is added to it, which is why a
/// second run changes nothing.
pub fn is_complete(word: Unit<'_>, marks: &[Mark], convention: Convention) -> bool {
    let open = |at: usize| word.places().get(at).is_some_and(|place| place.state == State::Open);
    let shown = |at: usize| open(at).then(|| marks[at]);
    marks.iter().enumerate().filter(|&(at, _)| open(at)).all(|(at, &mark)| match mark {
        Mark::NONE if word.letters()[at] == HAMZA_BELOW => convention == Convention::Corpus,
        Mark::NONE => may_be_bare(word.letters(), at, [shown(at.wrapping_sub(1)), shown(at + 1)]),
        _ => mark != Mark::SHADDA,
    })
}

/// The letter that carries the word's ending: the last, or the one before the alif of a fathatan or a silent waw.
pub fn ending(letters: &[Symbol], marks: &[Mark]) -> usize {
    let last = letters.len() - 1;
    if letters.ends_with(&AMR) || last > 0 && marks[last - 1].is_tanwin() && !marks[last].is_tanwin() {
        last - 1
    } else {
        last
    }
}

/// The marks without the vowel of the ending.
pub fn stem(letters: &[Symbol], marks: &[Mark]) -> Marks {
    let (mut stem, end) = (Marks::from(marks), ending(letters, marks));
    stem[end] = stem[end].with_vowel(Mark::NONE);
    stem
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::line::Line;

    fn complete(word: &str, convention: Convention) -> bool {
        let line = Line::read(word);
        is_complete(line.unit(0).unwrap(), line.typed(), convention)
    }

    fn possible(word: &str) -> bool {
        let line = Line::read(word);
        is_possible(line.symbols(), line.typed())
    }

    #[test]
    fn long_vowels_and_the_silent_lam_need_no_mark() {
        for word in ["فِي", "قَالُوا", "الشَّمْسُ", "عَمْرٌو", "هُدًى", "ايطَالْيَا", "ﻻَ"]
        {
            assert!(complete(word, Convention::Standard), "{word}");
        }
        for word in ["في", "يَومٌ", "القَمَرُ", "عَلّمَ", "كِتَاب", "او", "إلَى"] {
            assert!(!complete(word, Convention::Standard), "{word}");
        }
        assert!(complete("إلَى", Convention::Corpus));
    }

    #[test]
    fn impossible_sequences_are_known() {
        for word in ["كْتَبَ", "تُحْسِّنُ", "كِتًابُ", "مَدْرَسْةٌ", "إَلَى"] {
            assert!(!possible(word), "{word}");
        }
        for word in ["كِتَابًا", "عَمْرٍو", "دَابَّةٌ", "بْنِ", "شَيْءٌ"] {
            assert!(possible(word), "{word}");
        }
    }

    #[test]
    fn a_stem_is_the_same_in_every_case() {
        let stem = |word| {
            let line = Line::read(word);
            stem(line.symbols(), line.typed())
        };
        for [one, other] in [["كِتَابٌ", "كِتَابِ"], ["عَمْرٌو", "عَمْرِو"], ["هُدًى", "هُدى"]]
        {
            assert_eq!(stem(one), stem(other));
        }
    }

    #[test]
    fn a_lone_letter_is_marked_only_as_a_particle() {
        let line = Line::read("(ب) و ذهب بـ 5 م");
        assert!(line.words().map(is_left_alone).eq([true, false, false, false, true]));
    }
}
