//! The marks of a foreign name.

use shakkil_text::Mark;
use shakkil_text::convention::lengthens;
use shakkil_text::render::Marks;
use shakkil_text::symbol::{ALIF, HAMZA_ABOVE, HAMZA_BELOW, Letters, MADDA, Symbol, WAW, YA};

const VOWELS: Letters = Letters::new(&['ا', 'و', 'ي']);

/// A name as news readers say it, with a final sukun. `listed` is the analyser's reading and `latin` the short vowels
/// of its Latin spelling. A letter that none of them accounts for is left open.
pub fn pronounce(letters: &[Symbol], listed: Option<Marks>, latin: Option<Marks>) -> Marks {
    let last = letters.len() - 1;
    // The analyser's tables leave out many a damma before waw, and such a gap is read as a sukun.
    let is_sound = |marks: &Marks| {
        (1..=last).all(|at| {
            !VOWELS.has(letters[at])
                || marks[at] != Mark::SUKUN
                || marks[at - 1].vowel() == Mark::FATHA
                || letters[at - 1] == ALIF
        })
    };
    let mut marks = listed.filter(is_sound).unwrap_or_else(|| shown_vowels(letters));

    for (mark, &short) in marks.iter_mut().zip(latin.iter().flat_map(|latin| latin.iter())) {
        if short != Mark::NONE {
            *mark = mark.with_vowel(short);
        }
    }
    let long = letters[last] == ALIF || lengthens(marks[last - 1], letters[last]);
    marks[last] = if long { Mark::NONE } else { Mark::SUKUN };
    // A kasra breaks a cluster of consonants.
    for at in 0..last {
        if marks[at] == Mark::SUKUN && (at == 0 || marks[at - 1] == Mark::SUKUN && (at + 1 < last || !long)) {
            marks[at] = Mark::KASRA;
        }
    }
    marks
}

/// A foreign name spells out its vowels: a letter before alif, waw or ya takes the short form of it.
fn shown_vowels(letters: &[Symbol]) -> Marks {
    let is_vowel = |at: usize| letters.get(at).is_some_and(|&letter| VOWELS.has(letter));
    let mut marks: Marks = letters.iter().map(|_| Mark::NONE).collect();
    let mut long = false;
    for (at, &letter) in letters.iter().enumerate() {
        let after_vowel = at > 0 && (is_vowel(at - 1) && marks[at - 1] == Mark::NONE || letters[at - 1] == MADDA);
        if std::mem::take(&mut long) || matches!(letter, ALIF | MADDA) {
            continue;
        }
        // Before another vowel, waw and ya are consonants; but ويو is read as "wyo".
        let glide = is_vowel(at + 2) && !(letters.get(at + 1) == Some(&WAW) && letters[at + 2] == YA);
        marks[at] = match letters.get(at + 1) {
            _ if letter == HAMZA_BELOW => Mark::KASRA,
            Some(&ALIF) => Mark::FATHA,
            Some(&YA) if letter == HAMZA_ABOVE => Mark::FATHA,
            Some(&(WAW | YA)) if glide => Mark::SUKUN,
            Some(&WAW) => Mark::DAMMA,
            Some(&YA) => Mark::KASRA,
            // A consonant between a vowel and a consonant with a vowel closes its syllable.
            Some(_) if after_vowel && is_vowel(at + 2) => Mark::SUKUN,
            _ => Mark::NONE,
        };
        long = letters.get(at + 1).is_some_and(|&next| lengthens(marks[at], next));
    }
    marks
}

#[cfg(test)]
mod tests {
    use shakkil_text::Line;
    use shakkil_text::style::Order;

    use super::*;

    fn check(expected: &str, latin: Option<&str>) {
        let bare = shakkil_text::strip(expected);
        let line = Line::read(&bare);
        let marks = pronounce(line.symbols(), None, latin.map(|vowels| Line::read(vowels).typed().into()));
        assert_eq!(line.unit(0).unwrap().spell(&bare, &marks, Order::ShaddaFirst), expected);
    }

    #[test]
    fn a_name_gets_the_vowels_that_its_spellings_show() {
        ["مَارْتِينْ", "تُورِينُو", "بُولِيفْيَا", "برِيسْتُولْ", "وِيلِينغتُونْ"].into_iter().for_each(|name| check(name, None));
        check("بِرِيسْتُولْ", Some("بْريسْتول"));
        check("وِيلِينْغِتُونْ", Some("ويلينْغْتون"));
    }
}
