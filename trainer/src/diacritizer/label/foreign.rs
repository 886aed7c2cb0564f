//! Tells foreign names from Arabic words, and gives them what vowels their spelling shows and a final sukun.

use rustc_hash::{FxHashMap, FxHashSet};
use shakkil_text::particles::{Front, fronts};
use shakkil_text::render::Marks;
use shakkil_text::symbol::{ALIF, HAMZA_BELOW, LAM, Letters, MADDA, Symbol, WAW, YA, is_letter};
use shakkil_text::{Line, Mark};

use super::syntax::Outline;
use super::vocabulary::{Spelling, Vocabulary};
use crate::diacritizer::morphology::{Analysis, Case, Kind, Tag};

/// Letters that names from other languages hardly have.
const NATIVE: Letters = Letters::new(&['ح', 'ص', 'ض', 'ظ', 'ع', 'ذ', 'ق', 'ء', 'ؤ', 'ة', 'ى']);
const VOWELS: Letters = Letters::new(&['ا', 'و', 'ي']);
/// A name that vowelled text has this often is declined as it is there.
const NATURALISED: u32 = 3;

fn could_be_foreign(letters: &[Symbol]) -> bool {
    letters.len() >= 3
        && !letters.starts_with(&[ALIF, LAM])
        && letters.iter().all(|&letter| is_letter(letter) && !NATIVE.has(letter))
}

/// Gives the foreign names in `bare` their readings.
pub fn add_names(vocabulary: &mut Vocabulary, bare: &[String]) {
    let is_name = |reading: &Analysis| reading.tag.kind == Kind::Name;
    let strange = |letters: &[Symbol], spelling: &Spelling| {
        let with_article =
            || vocabulary.0.get(&[&[ALIF, LAM], letters].concat()).map_or(0, |word| word.in_bare + word.in_vowelled);
        spelling.in_vowelled < NATURALISED && could_be_foreign(letters) && 4 * with_article() <= spelling.in_bare
    };
    let plain: FxHashSet<Vec<Symbol>> = (vocabulary.0.iter())
        .filter(|(letters, spelling)| strange(letters, spelling) && spelling.readings.iter().all(is_name))
        .map(|(letters, _)| letters.clone())
        .collect();
    // A name that also reads as an Arabic word gives itself away by its company.
    let mut company = FxHashMap::<Vec<Symbol>, u32>::default();
    for line in bare.iter().map(|text| Line::read(text)) {
        for word in line.words().filter(|&word| strange(word.letters(), vocabulary.get(word))) {
            if [word.before(), word.after()].iter().flatten().any(|next| plain.contains(next.letters())) {
                *company.entry(word.letters().into()).or_default() += 1;
            }
        }
    }
    let foreign = |letters: &[Symbol]| {
        let keeps_company = |&count: &u32| count >= 3 && 5 * count > 2 * vocabulary.0[letters].in_bare;
        plain.contains(letters) || company.get(letters).is_some_and(keeps_company)
    };
    let mut changes = Vec::new();
    for (letters, spelling) in &vocabulary.0 {
        // The front is particles if the rest is the commoner word.
        let uses = |front: &Front| {
            vocabulary.0.get(&letters[front.length()..]).map_or(0, |rest| rest.in_bare + rest.in_vowelled)
        };
        let particles = |front: &Front| {
            front.length() == 0
                || !front.article
                    && letters[front.length() - 1] != shakkil_text::symbol::of('س')
                    && letters.len() >= front.length() + 3
        };
        let front =
            fronts(letters).into_iter().filter(particles).rev().max_by_key(uses).expect("a word can have no front");
        let rest = &letters[front.length()..];
        if foreign(rest) && (foreign(letters) || front.length() > 0 && spelling.in_vowelled < NATURALISED) {
            let listed = vocabulary.0[rest].readings.iter().find(|reading| is_name(reading) && reading.particles == 0);
            let mut marks = listed.map_or_else(|| shown_vowels(rest), |listed| listed.marks);
            pause(rest, &mut marks);
            changes.push((letters.clone(), readings(letters, &front, &marks)));
        }
    }
    for (letters, readings) in changes {
        let spelling = vocabulary.0.get_mut(&letters).expect("a word of the vocabulary");
        spelling.outline = Outline::new(spelling.outline.spelling, readings.iter().map(|reading| reading.tag));
        (spelling.readings, spelling.foreign) = (readings, true);
    }
}

/// The same marks in every case.
fn readings(letters: &[Symbol], front: &Front, marks: &[Mark]) -> Vec<Analysis> {
    let conjunction = front.length() > 0 && matches!(letters[0], WAW | shakkil_text::symbol::FA);
    let preposition = front.length() > usize::from(conjunction);
    let cases = Case::ALL.into_iter().filter(|&case| !preposition || case == Case::Genitive);
    let tags = cases.map(|case| Tag { kind: Kind::Name, case: Some(case), conjunction, preposition, ..Tag::default() });
    tags.map(|tag| Analysis {
        marks: front.join(letters, marks),
        tag,
        particles: front.length(),
        stem_end: letters.len(),
        respelled: false,
    })
    .collect()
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
            Some(&(WAW | YA)) if glide => {
                if after_vowel {
                    Mark::SUKUN
                } else {
                    Mark::NONE
                }
            }
            Some(&WAW) => Mark::DAMMA,
            Some(&YA) => Mark::KASRA,
            // A consonant between a vowel and a consonant with a vowel closes its syllable.
            Some(_) if after_vowel && is_vowel(at + 2) => Mark::SUKUN,
            _ => Mark::NONE,
        };
        long = letters.get(at + 1).is_some_and(|&next| shakkil_text::convention::lengthens(marks[at], next));
    }
    marks
}

/// Ends a name in a sukun, unless it ends in a vowel.
fn pause(letters: &[Symbol], marks: &mut [Mark]) {
    let last = letters.len() - 1;
    if letters[last] != ALIF && !shakkil_text::convention::lengthens(marks[last - 1], letters[last]) {
        marks[last] = Mark::SUKUN;
    }
}

#[cfg(test)]
mod tests {
    use shakkil_text::style::Order;

    use super::*;

    #[test]
    fn a_name_gets_the_vowels_that_its_spelling_shows() {
        for expected in ["مَارْتِينْ", "تُورِينُو", "بُولِيفْيَا", "برِيسْتُولْ", "وِيلِينغتُونْ"]
        {
            let bare = shakkil_text::strip(expected);
            let line = Line::read(&bare);
            let mut marks = shown_vowels(line.symbols());
            pause(line.symbols(), &mut marks);
            assert_eq!(line.unit(0).unwrap().spell(&bare, &marks, Order::ShaddaFirst), expected);
        }
    }
}
