//! What is known of each written word.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use shakkil_text::convention::standard;
use shakkil_text::line::Unit;
use shakkil_text::render::Marks;
use shakkil_text::symbol::{FA, Symbol, YA};
use shakkil_text::{Line, Mark};

use crate::diacritizer::morphology::{Analyser, Analysis, Kind, Tag, Uses, hash};

#[derive(Default)]
pub struct Spelling {
    pub readings: Vec<Analysis>,
    /// Whether the readings are guesses at a foreign name, with open letters.
    pub foreign: bool,
    /// Its uses in vowelled text, those with an open ending or a final sukun aside.
    pub in_vowelled: u32,
    pub in_bare: u32,
    /// Its uses in bare text after في, which are many for a place.
    pub after_in: u32,
}

pub struct Vocabulary(pub FxHashMap<Vec<Symbol>, Spelling>);

impl Vocabulary {
    pub fn new(mut analyser: Analyser, vowelled: &[String], bare: &[String]) -> Self {
        let mut uses = Uses::default();
        vowelled.iter().for_each(|text| uses.add(text));
        analyser.learn(&uses);
        let mut words = FxHashMap::<Vec<Symbol>, Spelling>::default();
        let distinct: FxHashSet<&String> = vowelled.iter().collect();
        for line in distinct.into_iter().map(|text| Line::read(text)) {
            for unit in line.units() {
                let marks = standard(unit.letters(), unit.typed());
                let is_pausal = unit.letters().len() > 3 && marks[marks.len() - 1] == Some(Mark::SUKUN);
                let shown = unit.is_marked() && marks[marks.len() - 1].is_some() && !is_pausal;
                words.entry(unit.letters().into()).or_default().in_vowelled += u32::from(shown);
            }
        }
        for line in bare.iter().map(|text| Line::read(text)) {
            for unit in line.units() {
                let spelling = words.entry(unit.letters().into()).or_default();
                spelling.in_bare += 1;
                spelling.after_in += u32::from(unit.before().is_some_and(|before| before.letters() == [FA, YA]));
            }
        }
        words.par_iter_mut().for_each(|(letters, spelling)| {
            spelling.readings = analyser.readings(letters);
            // A bare alif is taken for a hamza only if the word is nothing as it stands.
            if spelling.readings.iter().any(|reading| !reading.respelled) {
                spelling.readings.retain(|reading| !reading.respelled);
            }
            spelling.readings.extend(unlisted(uses.0.get(letters), &spelling.readings));
            spelling.readings.shrink_to_fit();
        });
        Self(words)
    }

    pub fn uses(&self, letters: &[Symbol]) -> u32 {
        self.0.get(letters).map_or(0, |word| word.in_bare + word.in_vowelled)
    }

    pub fn get(&self, unit: Unit<'_>) -> &Spelling {
        &self.0[unit.letters()]
    }
}

/// The common readings of a word that the analyser lacks, such as اللَّهِ. Each is a kind of particle to itself.
fn unlisted(uses: Option<&FxHashMap<Marks, u32>>, listed: &[Analysis]) -> Vec<Analysis> {
    let uses = || uses.into_iter().flatten();
    let fewest = (uses().map(|(_, count)| count).sum::<u32>() / 100).max(8);
    // A helping vowel makes no new reading.
    let covers = |known: &Analysis, marks: &[Mark]| {
        let last = marks.len() - 1;
        known.marks[..last] == marks[..last]
            && (known.marks[last] == marks[last]
                || known.marks[last] == Mark::SUKUN && known.tag.kind != Kind::Particle)
    };
    let lacking = uses().filter(|&(marks, &count)| count >= fewest && !listed.iter().any(|known| covers(known, marks)));
    let analysis = |(&marks, _): (&Marks, _)| {
        let tag = Tag { kind: Kind::Particle, stem: hash(marks) as u32, ..Tag::default() };
        Analysis { marks, tag, particles: 0, stem_end: marks.len(), respelled: false }
    };
    lacking.map(analysis).collect()
}
