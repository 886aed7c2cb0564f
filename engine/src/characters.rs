//! The diacritizers of Fadel et al. 2019, which read plain characters. Training builds their inputs here too.

use std::ops::Range;

use ort::value::TensorRef;
use shakkil_text::symbol::{self, Symbol};
use shakkil_text::{Line, Mark};

use crate::runtime::Graph;
use crate::{Error, Result};

/// The metadata key that marks such a graph. Its value is [`WINDOWS`] or [`SEQUENCE`].
pub const READS: &str = "reads";
/// The graph maps `[letters, WINDOW]` characters to scores.
pub const WINDOWS: &str = "windows";
/// The graph maps `[steps, 1]` characters to scores.
pub const SEQUENCE: &str = "sequence";
/// The metadata key of a CRF's [`Transitions`], as JSON.
pub const TRANSITIONS: &str = "transitions";

pub const WINDOW: usize = 100;
/// Characters are the symbols of a [`Line`] and these. Zero pads.
pub const SPACE: Symbol = symbol::DASH + 1;
pub const START: Symbol = SPACE + 1;

/// A score for each class.
pub type Scores = [f32; Mark::CLASSES];
/// The score of each class following each other, by the earlier class.
pub type Transitions = [Scores; Mark::CLASSES];

/// A run of units between [`START`] and [`symbol::END`], with their spaces, and the typed marks of each character.
pub fn spell(line: &Line, units: Range<usize>) -> (Vec<Symbol>, Vec<Mark>) {
    let mut spelled = vec![(START, Mark::NONE)];
    let mut end = usize::MAX;
    for unit in units.filter_map(|unit| line.unit(unit)) {
        spelled.extend((unit.span().start > end).then_some((SPACE, Mark::NONE)));
        spelled.extend(unit.letters().iter().copied().zip(unit.typed().iter().copied()));
        end = unit.span().end;
    }
    spelled.into_iter().chain([(symbol::END, Mark::NONE)]).unzip()
}

/// The 50 characters before `at`, and the 50 from it on.
pub fn window(characters: &[Symbol], at: usize) -> impl Iterator<Item = i32> {
    let inside = move |place: usize| characters.get(place.checked_sub(WINDOW / 2)?);
    (at..at + WINDOW).map(move |place| inside(place).map_or(0, |&character| character.into()))
}

/// How one of these networks is fed and decoded.
pub struct Characters {
    pub windows: bool,
    pub transitions: Option<Box<Transitions>>,
}

impl Characters {
    /// `None` if the graph is of another kind.
    pub fn of(graph: &Graph) -> Result<Option<Self>> {
        let transitions = graph.metadata(TRANSITIONS).map(serde_json::from_str).transpose();
        let transitions = transitions.map_err(|error| Error::model("diacritizer", error))?;
        Ok(graph.metadata(READS).map(|reads| Self { windows: reads == WINDOWS, transitions }))
    }

    /// The log-probabilities of each symbol of a run of units.
    pub fn scores(&self, graph: &Graph, line: &Line, units: Range<usize>) -> Result<Vec<Scores>> {
        self.scores_by(line, units, |ids, shape| {
            graph.run(|session, _| {
                let outputs = session.run(ort::inputs![TensorRef::from_array_view((shape, ids))?])?;
                let logits = outputs[0].try_extract_tensor::<f32>()?.1;
                if logits.len() != shape[0] * Mark::CLASSES {
                    return Err(ort::Error::new("its output is not one set of scores for each character"));
                }
                Ok(logits.to_vec())
            })
        })
    }

    /// As [`Characters::scores`], where `network` maps ids of a shape to logits.
    pub fn scores_by<E>(
        &self,
        line: &Line,
        units: Range<usize>,
        network: impl FnOnce(&[i32], [usize; 2]) -> std::result::Result<Vec<f32>, E>,
    ) -> std::result::Result<Vec<Scores>, E> {
        let characters = spell(line, units).0;
        let symbols = (1..characters.len() - 1).filter(|&at| characters[at] != SPACE);
        if self.windows {
            let ids: Vec<i32> = symbols.flat_map(|at| window(&characters, at)).collect();
            return Ok(network(&ids, [ids.len() / WINDOW, WINDOW])?.as_chunks().0.iter().map(normalise).collect());
        }
        let ids: Vec<i32> = characters.iter().map(|&character| character.into()).collect();
        let mut logits = network(&ids, [ids.len(), 1])?.as_chunks().0.to_vec();
        if let Some(transitions) = &self.transitions {
            logits = best_paths(&logits, transitions);
        }
        Ok(symbols.map(|at| normalise(&logits[at])).collect())
    }
}

fn highest(scores: impl Iterator<Item = f32>) -> f32 {
    scores.fold(f32::NEG_INFINITY, f32::max)
}

fn normalise(logits: &Scores) -> Scores {
    let top = highest(logits.iter().copied());
    let total = top + logits.iter().map(|logit| (logit - top).exp()).sum::<f32>().ln();
    logits.map(|logit| logit - total)
}

/// For each step and class, the score of the best path through it. Each step's best class is on the Viterbi path,
/// and the others' scores say how close they came.
pub fn best_paths(emissions: &[Scores], transitions: &Transitions) -> Vec<Scores> {
    let sweep = |steps: &mut dyn Iterator<Item = &Scores>, link: &dyn Fn(usize, usize) -> f32| {
        let mut reach = [0.0; Mark::CLASSES];
        let next = |emitted: &Scores| {
            let via =
                |class| highest((0..Mark::CLASSES).map(|other| reach[other] + emitted[other] + link(other, class)));
            let onward = std::array::from_fn(via);
            std::mem::replace(&mut reach, onward)
        };
        steps.map(next).collect::<Vec<Scores>>()
    };
    let before = sweep(&mut emissions.iter(), &|from, to| transitions[from][to]);
    let after = sweep(&mut emissions.iter().rev(), &|to, from| transitions[from][to]);
    let steps = emissions.iter().zip(before).zip(after.iter().rev());
    steps.map(|((own, before), after)| std::array::from_fn(|class| before[class] + own[class] + after[class])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use shakkil_text::symbol::{COMMA, END, MIM, NUN};

    #[test]
    fn a_window_has_fifty_characters_before_its_own() {
        let (characters, marks) = spell(&Line::read("مَنْ،  من"), 0..3);
        assert_eq!(characters, [START, MIM, NUN, COMMA, SPACE, MIM, NUN, END]);
        assert_eq!(marks[1..4], [Mark::FATHA, Mark::SUKUN, Mark::NONE]);
        let seen: Vec<i32> = window(&characters, 2).collect();
        assert_eq!((seen.len(), seen[47], seen[48], seen[50], seen[56]), (WINDOW, 0, START.into(), NUN.into(), 0));
    }
}
