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
    let letters = word.letters();
    // The corpus leaves some letters open, and marks some alifs.
    let strict = convention == Convention::Standard;
    let open = |at: usize| word.places().get(at).is_none_or(|place| place.state == State::Open);
    let (mut beam, mut next) = (vec![Candidate::default()], Vec::new());
    for (at, scores) in scores.iter().enumerate() {
        let mut ranked: Vec<(Mark, f32)> = Mark::all()
            .filter(|&mark| !(strict && mark == Mark::SHADDA) && given[at].grows_into(mark))
            .map(|mark| (mark, scores[mark.class()]))
            .collect();
        ranked.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        // A bare lam needs a shadda after it, so none is offered before a typed sukun.
        let after = given.get(at + 1).copied().filter(|&after| after == Mark::SUKUN);
        let mut best = f32::NEG_INFINITY;
        for partial in &beam {
            let mark_at = |back: usize| at.checked_sub(back).map(|at| partial.marks[at]);
            let before = mark_at(1).unwrap_or_default();
            for &(mark, score) in &ranked {
                let mut score = partial.score + score;
                if score < best - reach {
                    break;
                }
                let bare_here = mark != Mark::NONE || may_be_bare(letters, at, [Some(before), after]);
                let bare_before = at == 0
                    || before != Mark::NONE
                    || may_be_bare(letters, at - 1, [Some(mark_at(2).unwrap_or_default()), Some(mark)]);
                if strict && !(bare_here && bare_before) {
                    continue;
                }
                let habit = !strict && letters[at] == ALIF && !mark.is_doubled();
                if !can_follow(letters, at, before, mark) && open(at) && !habit {
                    score -= IMPOSSIBLE;
                }
                let mut marks = partial.marks;
                marks.push(mark);
                next.push(Candidate { marks, score });
                best = best.max(score);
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
