//! What the network cannot see from one letter: whether a whole reading is a word.

use shakkil_text::Mark;
use shakkil_text::convention::{joined, standard};
use shakkil_text::line::Unit;
use shakkil_text::render::Marks;
use shakkil_text::spelling::{has_cluster, stem};
use shakkil_text::style::Convention;

use crate::lexicon::Known;
use crate::search::Candidate;

// Costs are in the network's own unit, the log of a probability. They were set on development text.
/// The cost of a stem that the lexicon lacks.
const UNKNOWN_STEM: f32 = 5.0;
/// The cost of an ending that the lexicon lacks for a stem that it has.
const UNKNOWN_ENDING: f32 = 3.0;
/// The credit for each level of a known stem.
const PER_LEVEL: f32 = 0.15;
/// The cost of two sukuns in a row, which only a foreign name can have.
const CLUSTER: f32 = 40.0;

/// The known readings of one word in its place.
pub struct Scales<'a> {
    word: Unit<'a>,
    /// Each with its stem.
    known: Vec<(Known, Marks)>,
    convention: Convention,
}

impl<'a> Scales<'a> {
    pub fn new(word: Unit<'a>, known: Vec<Known>, convention: Convention) -> Self {
        Self {
            word,
            known: known.into_iter().map(|known| (known, stem(word.letters(), &known.marks))).collect(),
            convention,
        }
    }

    /// Adjusts the scores, and puts the best first again.
    pub fn weigh(&self, candidates: &mut [Candidate]) {
        candidates.iter_mut().for_each(|candidate| candidate.score -= self.cost(&candidate.marks));
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    }

    /// Weighs the other readings against the first, which stays first.
    pub fn weigh_runners_up(&self, candidates: &mut [Candidate]) {
        let [first, others @ ..] = candidates else { return };
        let own = self.cost(&first.marks);
        others.iter_mut().for_each(|other| other.score -= (self.cost(&other.marks) - own).max(0.0));
        others.sort_by(|a, b| b.score.total_cmp(&a.score));
    }

    /// The known readings that differ from `marks` at most in their ending.
    pub fn with_stem(&self, marks: &[Mark]) -> impl Iterator<Item = &Known> + Clone {
        let own = stem(self.word.letters(), marks);
        self.known.iter().filter(move |(_, stem)| *stem == own).map(|(known, _)| known)
    }

    /// Whether a reader would take the bare word for this reading, its ending aside.
    pub fn is_obvious(&self, marks: &[Mark]) -> bool {
        let own = stem(self.word.letters(), &self.in_standard(marks));
        let level = |same: bool| {
            self.known.iter().filter(|(_, stem)| (*stem == own) == same).map(|(known, _)| known.level()).max()
        };
        level(true).is_some_and(|own| level(false).is_none_or(|other| own >= other + 3))
    }

    /// The chance that the right reading is among those found, if `best` is the likeliest of them. It is
    /// low for an unknown word, and less so for a rare one.
    pub fn trust(&self, best: &[Mark]) -> f32 {
        match self.with_stem(&self.alone(&self.in_standard(best))).map(|known| (!known.entry.name, known.level())).max()
        {
            None => 0.6,
            Some((false, 0..=6)) => 0.88,
            Some((true, 0..=3)) => 0.93,
            Some(_) => 0.995,
        }
    }

    fn cost(&self, marks: &[Mark]) -> f32 {
        let marks = self.in_standard(marks);
        let is_foreign = self.known.iter().all(|(known, _)| known.entry.name);
        let cluster = if has_cluster(&marks) && !is_foreign { CLUSTER } else { 0.0 };
        let alone = self.alone(&marks);
        let lexical = match self.with_stem(&alone).map(Known::level).max() {
            None => UNKNOWN_STEM,
            Some(level) => {
                let whole = self
                    .with_stem(&alone)
                    .any(|known| known.marks == marks || joined(self.word, &known.marks) == marks);
                (if whole { 0.0 } else { UNKNOWN_ENDING }) - PER_LEVEL * f32::from(level)
            }
        };
        cluster + lexical
    }

    fn in_standard(&self, marks: &[Mark]) -> Marks {
        match self.convention {
            Convention::Standard => marks.into(),
            Convention::Corpus => {
                standard(self.word.letters(), marks).into_iter().map(Option::unwrap_or_default).collect()
            }
        }
    }

    /// Undoes the one helping vowel that is not on the last letter: رَأَوُا for رَأَوْا.
    fn alone(&self, marks: &[Mark]) -> Marks {
        let mut alone = Marks::from(marks);
        if let [.., Mark::FATHA, last @ Mark::DAMMA, Mark::NONE] = &mut alone[..] {
            *last = Mark::SUKUN;
        }
        if *joined(self.word, &alone) == *marks { alone } else { marks.into() }
    }
}
