//! Decides how each open word is read.

use std::cell::LazyCell;

use shakkil_text::line::Unit;
use shakkil_text::render::{Marks, written};
use shakkil_text::spelling::{has_cluster, is_complete};
use shakkil_text::style::{Convention, Marking};
use shakkil_text::{Mark, Style};

use crate::draft::{Draft, only_sounds_glides};
use crate::lexicon::Lexicon;
use crate::network::Network;
use crate::runtime::Runtime;
use crate::search::{Candidate, search};
use crate::weigh::Scales;
use crate::{Result, Scores, counting};

/// How far below the best score a reading can still win.
pub const REACH: f32 = 9.0;
/// A reading that leads the next by more than this is not weighed.
const CONTEST: f32 = 4.0;
/// The network is surer than it should be on modern text. Scores divided by this give odds that hold there.
const TEMPERATURE: f32 = 1.8;

/// A reading less likely than this is not offered.
const NEGLIGIBLE: f32 = 0.001;

/// One way to write a word.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub marks: Marks,
    pub probability: f32,
}

/// For each word of a passage that was open: its unit, and the ways to write it, best first.
pub type Choices = Vec<(usize, Vec<Choice>)>;

pub struct Reader {
    pub network: Network,
    pub lexicon: Lexicon,
}

impl Reader {
    pub fn load(runtime: &Runtime) -> Result<Self> {
        Ok(Self { network: Network::load(runtime)?, lexicon: Lexicon::load(runtime)? })
    }

    /// Adds the marks that `style` asks for, and returns the `most` best choices for each word.
    ///
    /// A style or convention that leaves words incomplete leaves them open to a second run, so that run happens here,
    /// until nothing changes.
    pub fn complete(&self, drafts: &mut [Draft<'_>], style: &Style, most: usize) -> Result<Vec<Choices>> {
        let mut growing: Vec<&mut Draft<'_>> = drafts.iter_mut().collect();
        let mut first = None;
        while !growing.is_empty() {
            let pieces: Vec<_> =
                growing.iter().map(|draft| draft.pieces(&draft.hints, |word| draft.is_open(word))).collect();
            let choices = self.network.run(&pieces, style.convention, |owner, _, word, scores| {
                let draft = &growing[owner];
                draft.is_open(word).then(|| (word.index(), self.choices(draft, word, scores, style, REACH, most)))
            })?;
            let letters = growing.iter().map(|draft| draft.marks.len()).sum();
            let still = self.network.map(growing.into_iter().zip(&choices).collect(), letters, |(draft, choices)| {
                let grown =
                    choices.iter().filter(|(unit, choices)| draft.adopt(*unit, &choices[0].marks, style)).count();
                (grown > 0 && draft.line.words().any(|word| draft.is_open(word))).then_some(draft)
            });
            growing = still.into_iter().flatten().collect();
            first.get_or_insert(choices);
        }
        Ok(first.unwrap_or_default())
    }

    pub fn scales<'a>(&self, word: Unit<'a>, convention: Convention) -> Scales<'a> {
        Scales::new(word, self.lexicon.readings(word.letters()), convention)
    }

    /// The `most` best ways to write one word. Readings that the style writes alike are one choice.
    pub fn choices(
        &self,
        draft: &Draft<'_>,
        word: Unit<'_>,
        scores: &[Scores],
        style: &Style,
        reach: f32,
        most: usize,
    ) -> Vec<Choice> {
        let counted = counting::agree(&self.lexicon, word, scores);
        let scores = counted.as_deref().unwrap_or(scores);
        let given = &draft.hints[word.range()];
        let mut candidates = search(word, given, scores, style.convention, reach);
        let sparing = style.marking == Marking::Ambiguous;
        let is_steered = given.iter().any(|&mark| mark != Mark::NONE);
        // Most words have no rival reading, and need no lexicon.
        let contested = candidates.get(1).is_some_and(|second| second.score > candidates[0].score - CONTEST)
            || has_cluster(&candidates[0].marks)
            || is_steered;
        let scales = LazyCell::new(|| self.scales(word, style.convention));
        let weighed = contested || most > 1 || style.marking != Marking::All;
        // The lexicon's own readings lack the corpus's habits.
        if weighed && style.convention == Convention::Standard {
            scales.add_known(&mut candidates, given, scores, reach);
        }
        // A word that the writer seems to have finished must not turn into another: سِيدِي is not سَيِّدِي.
        let stays = |candidate: &Candidate| only_sounds_glides(word, given, &candidate.marks);
        if is_steered && draft.is_open(word) && is_complete(word, given, style.convention) {
            candidates.retain(stays);
            candidates.extend(candidates.is_empty().then_some(Candidate { marks: given.into(), score: 0.0 }));
        }
        if contested {
            scales.weigh(&mut candidates, given, scores);
        } else if weighed {
            scales.weigh_runners_up(&mut candidates, given, scores);
        } else {
            candidates.truncate(1);
        }
        let typed = &draft.marks[word.range()];
        let write = |reading: &[Mark]| {
            if sparing && scales.is_obvious(reading) { typed.into() } else { written(word, typed, reading, style) }
        };
        let trust = if most > 1 { scales.trust(&candidates[0].marks) } else { 1.0 };
        let mut choices = merge(&candidates, trust, write);
        // Where nothing is left off, the best reading comes first whether or not the others were asked for.
        let pinned = usize::from(style.marking == Marking::All);
        choices[pinned..].sort_by(|a, b| b.probability.total_cmp(&a.probability));
        choices.truncate(choices.iter().take(most).filter(|choice| choice.probability >= NEGLIGIBLE).count().max(1));
        choices.shrink_to_fit();
        choices
    }
}

/// Turns scores, best first, into the probabilities of what `write` makes of each reading.
fn merge(candidates: &[Candidate], trust: f32, write: impl Fn(&[Mark]) -> Marks) -> Vec<Choice> {
    let weight = |candidate: &Candidate| ((candidate.score - candidates[0].score) / TEMPERATURE).exp();
    let total: f32 = candidates.iter().map(weight).sum();
    let mut choices: Vec<Choice> = Vec::new();
    for candidate in candidates {
        let (marks, probability) = (write(&candidate.marks), trust * weight(candidate) / total);
        match choices.iter_mut().find(|choice| choice.marks == marks) {
            Some(same) => same.probability += probability,
            None => choices.push(Choice { marks, probability }),
        }
    }
    choices
}
