//! Tells foreign names from Arabic words, and gives each one reading for every case.

use rustc_hash::{FxHashMap, FxHashSet};
use shakkil_text::particles::{Front, fronts};
use shakkil_text::render::Marks;
use shakkil_text::symbol::{ALIF, FA, LAM, Letters, Symbol, WAW, is_letter, of};
use shakkil_text::{Line, Mark};

use super::latin::Latin;
use super::pronounce::pronounce;
use super::vocabulary::{Spelling, Vocabulary};
use crate::diacritizer::morphology::{Analysis, Case, Kind, State, Tag};

/// Letters that names from other languages hardly have.
const NATIVE: Letters = Letters::new(&['ح', 'ص', 'ض', 'ظ', 'ع', 'ذ', 'ق', 'ء', 'ؤ', 'ة', 'ى']);
/// A name that vowelled text declines this often is declined as it is there.
const NATURALISED: u32 = 3;
/// So is a country or a month that bare text has this often after في.
const WELL_KNOWN: u32 = 40;

fn could_be_foreign(letters: &[Symbol]) -> bool {
    letters.len() >= 3
        && !letters.starts_with(&[ALIF, LAM])
        && letters.iter().all(|&letter| is_letter(letter) && !NATIVE.has(letter))
}

/// How often names and Arabic words have each run of three letters, which tells a name from a slip in typing.
#[derive(Default)]
struct Looks(FxHashMap<[Symbol; 3], [f32; 2]>, [f32; 2]);

impl Looks {
    fn runs(letters: &[Symbol]) -> Vec<[Symbol; 3]> {
        [&[0], letters, &[0]].concat().windows(3).map(|run| [run[0], run[1], run[2]]).collect()
    }

    fn add(&mut self, letters: &[Symbol], foreign: bool) {
        for run in Self::runs(letters) {
            self.0.entry(run).or_default()[usize::from(foreign)] += 1.0;
            self.1[usize::from(foreign)] += 1.0;
        }
    }

    fn is_foreign(&self, letters: &[Symbol]) -> bool {
        let share = |counts: &[f32; 2], at: usize| counts[at] / self.1[at].max(1.0) + 1e-5;
        let seen = Self::runs(letters).into_iter().filter_map(|run| self.0.get(&run));
        seen.map(|counts| (share(counts, 1) / share(counts, 0)).ln()).sum::<f32>() >= 0.0
    }
}

fn is_name(reading: &Analysis) -> bool {
    reading.tag.kind == Kind::Name && reading.tag.state != State::Article
}

/// The words that are foreign names, some of them with particles.
fn find(vocabulary: &Vocabulary, latin: &Latin, bare: &[String]) -> FxHashSet<Vec<Symbol>> {
    let translated = |letters: &[Symbol], spelling: &Spelling| {
        // خَالِد is Khalid, but he is also "everlasting".
        let said = latin.name(letters).map(|vowels| pronounce(letters, None, Some(vowels)));
        let is_native =
            |said: &Marks, word: &Analysis| !is_name(word) && word.marks[..said.len() - 1] == said[..said.len() - 1];
        said.is_some_and(|said| {
            spelling.in_vowelled < NATURALISED || !spelling.readings.iter().any(|word| is_native(&said, word))
        })
    };
    let strange = |letters: &[Symbol], spelling: &Spelling| {
        let with_article = || vocabulary.uses(&[&[ALIF, LAM], letters].concat());
        // Old books have جَوْن, but far too seldom to account for all the Johns.
        let is_rare = || spelling.in_vowelled < spelling.in_bare / 20 && translated(letters, spelling);
        could_be_foreign(letters)
            && (spelling.in_vowelled < NATURALISED || is_rare())
            && (4 * with_article() <= spelling.in_bare
                || latin.name(letters).is_some() && with_article() <= 2 * spelling.in_bare)
    };
    let mut looks = Looks::default();
    for (letters, spelling) in vocabulary.0.iter().filter(|(letters, _)| could_be_foreign(letters)) {
        let foreign = translated(letters, spelling);
        if foreign || !spelling.readings.iter().all(is_name) {
            looks.add(letters, foreign);
        }
    }
    let is_plain = |letters: &[Symbol], spelling: &Spelling| {
        let unknown =
            || spelling.readings.iter().all(is_name) && (!spelling.readings.is_empty() || looks.is_foreign(letters));
        let is_well_known = spelling.after_in >= WELL_KNOWN
            && spelling.readings.iter().any(|it| it.particles == 0 && it.tag.kind.is_nominal());
        strange(letters, spelling) && !is_well_known && (translated(letters, spelling) || unknown())
    };
    let mut names: FxHashSet<Vec<Symbol>> =
        vocabulary.0.iter().filter(|(letters, spelling)| is_plain(letters, spelling)).map(|it| it.0.clone()).collect();
    // A name that also reads as an Arabic word gives itself away by its company.
    let mut company = FxHashMap::<Vec<Symbol>, u32>::default();
    for line in bare.iter().map(|text| Line::read(text)) {
        for word in line.words() {
            let beside = [word.before(), word.after()].iter().flatten().any(|next| names.contains(next.letters()));
            if beside && strange(word.letters(), vocabulary.get(word)) {
                *company.entry(word.letters().into()).or_default() += 1;
            }
        }
    }
    company.retain(|letters, &mut count| count >= 3 && 5 * count > 2 * vocabulary.0[letters].in_bare);
    names.extend(company.into_keys());
    names
}

/// Gives the foreign names in `bare` their readings.
pub fn add_names(vocabulary: &mut Vocabulary, latin: &Latin, bare: &[String]) {
    let names = find(vocabulary, latin, bare);
    let mut changes = Vec::new();
    for (letters, spelling) in &vocabulary.0 {
        // The front is particles if the rest is the commoner word.
        let uses = |front: &Front| vocabulary.uses(&letters[front.length()..]);
        let particles = |front: &Front| {
            front.length() == 0
                || !front.article
                    && letters[front.length() - 1] != of('س')
                    && letters.len() >= front.length() + 3
                    && latin.name(letters).is_none()
        };
        let front =
            fronts(letters).into_iter().filter(particles).rev().max_by_key(uses).expect("a word can have no front");
        let rest = &letters[front.length()..];
        let is_word = || spelling.in_vowelled >= NATURALISED || spelling.in_bare == 0;
        if names.contains(rest) && (names.contains(letters) || front.length() > 0 && !is_word()) {
            let listed = vocabulary.0[rest].readings.iter().find(|reading| is_name(reading) && reading.particles == 0);
            let marks = pronounce(rest, listed.map(|listed| listed.marks), latin.name(rest));
            changes.push((letters.clone(), readings(letters, &front, &marks)));
        }
    }
    for (letters, readings) in changes {
        let spelling = vocabulary.0.get_mut(&letters).expect("a word of the vocabulary");
        (spelling.readings, spelling.foreign) = (readings, true);
    }
}

/// The same marks in every case.
fn readings(letters: &[Symbol], front: &Front, marks: &[Mark]) -> Vec<Analysis> {
    let conjunction = front.length() > 0 && matches!(letters[0], WAW | FA);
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
