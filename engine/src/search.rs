//! The likeliest whole readings of one word, from its letters' scores.

use shakkil_text::Mark;
use shakkil_text::line::{State, Unit};
use shakkil_text::render::Marks;
use shakkil_text::spelling::{can_follow, may_be_bare};
use shakkil_text::style::Convention;
use shakkil_text::symbol::ALIF;

use crate::Scores;

/// The most readings kept after each letter.
const BEAM: usize = 24;
/// What a sequence that Arabic does not allow costs. It is finite, since typed marks may force one.
const IMPOSSIBLE: f32 = 40.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Candidate {
    pub marks: Marks,
    /// The log of its probability, give or take a constant for the word.
    pub score: f32,
}

/// The readings that `given` can grow into, best first, within `reach` of the best score. There is always one, and in
/// the standard convention every one is complete.
pub fn search(word: Unit<'_>, given: &[Mark], scores: &[Scores], convention: Convention, reach: f32) -> Vec<Candidate> {
    let rules = Rules { word, given, strict: convention == Convention::Standard };
    let (mut beam, mut next) = (Vec::with_capacity(BEAM), Vec::with_capacity(BEAM));
    beam.push(Candidate::default());
    for (at, scores) in scores.iter().enumerate() {
        let allowed =
            || Mark::all().filter(|&mark| given[at].grows_into(mark) && !(rules.strict && mark == Mark::SHADDA));
        let likeliest = allowed().reduce(|a, b| if scores[b.class()] > scores[a.class()] { b } else { a });
        let mut best = f32::NEG_INFINITY;
        for partial in &beam {
            // With the likeliest mark tried first, one comparison rules out most of the others.
            for mark in likeliest.into_iter().chain(allowed().filter(|&mark| Some(mark) != likeliest)) {
                let score = partial.score + scores[mark.class()];
                if score < best - reach {
                    continue;
                }
                let Some(cost) = rules.cost(&partial.marks, mark) else { continue };
                let mut marks = partial.marks;
                marks.push(mark);
                next.push(Candidate { marks, score: score - cost });
                best = best.max(score - cost);
            }
        }
        next.retain(|candidate| candidate.score >= best - reach);
        next.sort_by(|a, b| b.score.total_cmp(&a.score));
        next.truncate(BEAM);
        std::mem::swap(&mut beam, &mut next);
        next.clear();
    }
    beam
}

struct Rules<'a> {
    word: Unit<'a>,
    given: &'a [Mark],
    /// False for the corpus convention, which leaves some letters open and marks some alifs.
    strict: bool,
}

impl Rules<'_> {
    /// The cost of `mark` on the letter after those of `partial`, or `None` if that leaves a letter open.
    fn cost(&self, partial: &[Mark], mark: Mark) -> Option<f32> {
        let (letters, at) = (self.word.letters(), partial.len());
        let back = |steps: usize| at.checked_sub(steps).map_or(Mark::NONE, |at| partial[at]);
        // A bare lam needs a shadda after it, so none is offered before a typed sukun.
        let after = self.given.get(at + 1).copied().filter(|&after| after == Mark::SUKUN);
        let open_here = mark == Mark::NONE && !may_be_bare(letters, at, [Some(back(1)), after]);
        let open_before = at > 0 && back(1) == Mark::NONE && !may_be_bare(letters, at - 1, [Some(back(2)), Some(mark)]);
        let excused =
            self.word.places()[at].state != State::Open || !self.strict && letters[at] == ALIF && !mark.is_doubled();
        let cost = if excused || can_follow(letters, at, back(1), mark) { 0.0 } else { IMPOSSIBLE };
        (!self.strict || !(open_here || open_before)).then_some(cost)
    }
}
