//! What the network cannot see from one letter: whether a whole reading is a word.

use shakkil_text::Mark;
use shakkil_text::convention::{joined, standard};
use shakkil_text::line::Unit;
use shakkil_text::render::Marks;
use shakkil_text::spelling::{has_cluster, is_complete, is_possible, stem};
use shakkil_text::style::Convention;

use crate::Scores;
use crate::lexicon::Known;
use crate::search::Candidate;

// Costs are in the network's own unit, the log of a probability. They were fitted to development text.
/// The network scores each letter alone, so it doubts the passive of a verb once for every letter that shows it. A
/// reading pays in full only for its most doubted letter, and this share for the others.
const FURTHER_LETTERS: f32 = 0.1;
/// The cost of a stem that the lexicon lacks.
const UNKNOWN_STEM: f32 = 4.0;
/// The cost of an ending that the lexicon lacks for a stem that it has.
const UNKNOWN_ENDING: f32 = 2.0;
/// The credit for each level of a known stem.
const PER_LEVEL: f32 = 0.1;
/// The credit for a final sukun on a name or an unknown word.
const PAUSE: f32 = 2.5;
/// The cost of two sukuns in a row, which only a foreign name can have.
const CLUSTER: f32 = 40.0;

// These are logs of the odds that a word's right reading is among those found.
/// For an unknown word.
const TRUST: f32 = 2.2;
const TRUST_PER_LEVEL: f32 = 0.35;
/// How far they fall for a name, on whose vowels writers differ.
const NAME: f32 = 2.3;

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

    /// Adds the known readings that `given` can grow into, if no letter of theirs is more than `reach` from its best.
    pub fn add_known(&self, candidates: &mut Vec<Candidate>, given: &[Mark], scores: &[Scores], reach: f32) {
        let best = best_scores(given, scores);
        for marks in self.known.iter().map(|(known, _)| joined(self.word, &known.marks)) {
            let own = || marks.iter().zip(scores).map(|(mark, scores)| scores[mark.class()]);
            if own().zip(&best).all(|(own, best)| own >= best - reach)
                && given.iter().zip(marks.iter()).all(|(given, &mark)| given.grows_into(mark))
                && candidates.iter().all(|other| other.marks != marks)
                && is_possible(self.word.letters(), &marks)
                && is_complete(self.word, &marks, self.convention)
            {
                candidates.push(Candidate { marks, score: own().sum() });
            }
        }
    }

    /// Turns the sums of letters' scores into scores for whole words, and puts the best first.
    pub fn weigh(&self, candidates: &mut [Candidate], given: &[Mark], scores: &[Scores]) {
        let best = best_scores(given, scores);
        candidates.iter_mut().for_each(|it| it.score += overcharge(&it.marks, &best, scores) - self.cost(&it.marks));
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    }

    /// Weighs the other readings against the first, which stays first.
    pub fn weigh_runners_up(&self, candidates: &mut [Candidate], given: &[Mark], scores: &[Scores]) {
        self.weigh(&mut candidates[..1], given, scores);
        self.weigh(&mut candidates[1..], given, scores);
        let first = candidates[0].score;
        candidates.iter_mut().for_each(|other| other.score = other.score.min(first));
    }

    /// The known readings that differ from `marks` at most in their ending.
    pub fn with_stem(&self, marks: &[Mark]) -> impl Iterator<Item = &Known> + Clone + use<'_> {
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

    /// The chance that the right reading is among those found, if `best` is the likeliest of them.
    pub fn trust(&self, best: &[Mark]) -> f32 {
        let known = self.with_stem(&self.alone(&self.in_standard(best))).max_by_key(|known| known.level()).copied();
        let lead =
            |known: Known| TRUST_PER_LEVEL * f32::from(known.level()) - if known.entry.name { NAME } else { 0.0 };
        let odds = TRUST + known.map_or(0.0, lead);
        1.0 / (1.0 + (-odds).exp())
    }

    fn cost(&self, marks: &[Mark]) -> f32 {
        let marks = self.in_standard(marks);
        let is_foreign = self.known.iter().all(|(known, _)| known.entry.name);
        let cluster = if has_cluster(&marks) && !is_foreign { CLUSTER } else { 0.0 };
        let same_stem = self.with_stem(&self.alone(&marks));
        let lexical = same_stem.clone().map(Known::level).max().map_or(UNKNOWN_STEM, |level| {
            let whole = same_stem.clone().any(|known| known.marks == marks || joined(self.word, &known.marks) == marks);
            (if whole { 0.0 } else { UNKNOWN_ENDING }) - PER_LEVEL * f32::from(level)
        });
        let is_name = same_stem.clone().next().map_or(is_foreign, |known| known.entry.also_name);
        let pause = if is_name && marks.last() == Some(&Mark::SUKUN) { PAUSE } else { 0.0 };
        cluster + lexical - pause
    }

    fn in_standard(&self, marks: &[Mark]) -> Marks {
        match self.convention {
            Convention::Standard => marks.into(),
            Convention::Corpus => {
                let shown = standard(self.word.letters(), marks);
                // A letter that the corpus leaves open may have any mark.
                let fits = |known: &&Known| {
                    shown.iter().zip(known.marks.iter()).all(|(shown, &mark)| shown.is_none_or(|it| it == mark))
                };
                let known = self.known.iter().map(|(known, _)| known).filter(fits).max_by_key(|known| known.level());
                known.map_or_else(|| shown.iter().map(|mark| mark.unwrap_or_default()).collect(), |known| known.marks)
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

/// For each letter, the best score of a mark that `given` allows.
fn best_scores(given: &[Mark], scores: &[Scores]) -> Vec<f32> {
    let best = |(given, scores): (&Mark, &Scores)| {
        Mark::all().filter(|&mark| given.grows_into(mark)).map(|mark| scores[mark.class()]).fold(f32::MIN, f32::max)
    };
    given.iter().zip(scores).map(best).collect()
}

/// What the sum of its letters' scores takes from a reading unduly. See [`FURTHER_LETTERS`].
fn overcharge(marks: &[Mark], best: &[f32], scores: &[Scores]) -> f32 {
    let doubts = marks.iter().zip(best).zip(scores).map(|((mark, best), scores)| best - scores[mark.class()]);
    let (sum, most) = doubts.fold((0.0, 0.0), |(sum, most), doubt| (sum + doubt, doubt.max(most)));
    (1.0 - FURTHER_LETTERS) * (sum - most)
}
