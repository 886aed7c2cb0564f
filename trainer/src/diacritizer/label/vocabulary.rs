//! What is known of each written word.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shakkil_text::line::Unit;
use shakkil_text::render::Marks;
use shakkil_text::symbol::Symbol;
use shakkil_text::{Line, Mark};

use super::syntax::Outline;
use crate::diacritizer::morphology::{Analyser, Analysis, Kind, Tag, Uses, hash};

#[derive(Default)]
pub struct Spelling {
    pub readings: Vec<Analysis>,
    /// Whether the readings are guesses at a foreign name, with open letters.
    pub foreign: bool,
    pub outline: Outline,
    pub in_vowelled: u32,
    pub in_bare: u32,
}

pub struct Vocabulary(pub FxHashMap<Vec<Symbol>, Spelling>);

impl Vocabulary {
    pub fn new(mut analyser: Analyser, vowelled: &[String], bare: &[String]) -> Self {
        let mut uses = Uses::default();
        vowelled.iter().for_each(|text| uses.add(text));
        analyser.learn(&uses);
        let mut words = FxHashMap::<Vec<Symbol>, Spelling>::default();
        for (lines, is_bare) in [(vowelled, false), (bare, true)] {
            for line in lines.iter().map(|text| Line::read(text)) {
                for unit in line.units() {
                    let spelling = words.entry(unit.letters().into()).or_default();
                    *(if is_bare { &mut spelling.in_bare } else { &mut spelling.in_vowelled }) += 1;
                }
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
            spelling.outline = Outline::new(hash(letters), spelling.tags(letters).into_iter());
        });
        Self(words)
    }

    pub fn get(&self, unit: Unit<'_>) -> &Spelling {
        &self.0[unit.letters()]
    }

    /// What can be seen of the two units after this one.
    pub fn ahead(&self, unit: Unit<'_>) -> [Outline; 2] {
        let (next, outline) = (unit.after(), |unit| self.get(unit).outline);
        [next, next.and_then(|next| next.after())].map(|unit| unit.map(outline).unwrap_or_default())
    }
}

impl Spelling {
    /// The tag of each reading, or the one tag of a unit that has none.
    pub fn tags(&self, letters: &[Symbol]) -> Vec<Tag> {
        match letters {
            &[symbol] if !shakkil_text::symbol::is_letter(symbol) => {
                vec![Tag { kind: Kind::Symbol, stem: symbol.into(), ..Tag::default() }]
            }
            _ if self.readings.is_empty() => vec![Tag::default()],
            _ => self.readings.iter().map(|reading| reading.tag).collect(),
        }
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
