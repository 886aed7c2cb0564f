//! `malformed-marks`: what no reading could explain.

use shakkil_text::line::{State, Unit};
use shakkil_text::render::{Marks, meant};
use shakkil_text::spelling::tanwin_fits;
use shakkil_text::{Mark, Style, is_mark};

use super::corrected;
use crate::draft::Draft;
use crate::search::Candidate;
use crate::{Code, Finding};

/// Marks that stand on no letter. One on a tatweel or a dotted circle is shown on purpose.
pub fn strays(draft: &Draft<'_>) -> impl Iterator<Item = Finding> {
    let slips = draft.line.strays().iter().filter(|span| !draft.text[..span.start].ends_with(['ـ', '◌']));
    slips.map(|span| Finding {
        span: span.clone(),
        code: Code::MalformedMarks,
        message: "This mark stands on no letter.".into(),
        suggestions: vec![String::new()],
        safe_fix: false,
    })
}

/// The letters of a word that are at fault.
pub fn faults(word: Unit<'_>) -> impl Iterator<Item = usize> {
    let given = meant(word, word.typed());
    (0..given.len())
        .filter(move |&at| word.places()[at].state == State::Malformed || !tanwin_fits(word.letters(), at, given[at]))
}

/// `readings` agree with the word's other letters, best first.
pub fn finding(passage: &str, word: Unit<'_>, readings: &[Candidate], style: &Style) -> Finding {
    let signs =
        |at: usize| passage[word.places()[at].span.clone()].chars().filter(|&c| is_mark(c)).filter_map(Mark::from_sign);
    // The class that a letter's marks form once each is taken only once.
    let once = |at: usize| {
        let mut signs: Vec<Mark> = signs(at).collect();
        signs.sort_unstable();
        signs.dedup();
        signs.into_iter().try_fold(Mark::NONE, Mark::with).filter(|_| word.places()[at].state == State::Malformed)
    };
    if faults(word).all(|at| once(at).is_some()) {
        let marks: Marks = word.typed().iter().enumerate().map(|(at, &typed)| once(at).unwrap_or(typed)).collect();
        let fix = vec![word.spell(passage, &marks, style.order)];
        return Finding {
            safe_fix: true,
            ..Finding::on(word, Code::MalformedMarks, "A mark is typed twice on one letter.".into(), fix)
        };
    }
    let clashing = faults(word).find(|&at| word.places()[at].state == State::Malformed && once(at).is_none());
    let message = match clashing {
        Some(at) if signs(at).filter(|&sign| sign != Mark::SHADDA).count() == 1 => {
            "A letter has both a shadda and a sukun."
        }
        Some(_) => "A letter has two vowels.",
        None => "Tanwin stands inside the word; it belongs only at the end.",
    };
    let fixes = readings.iter().map(|reading| corrected(passage, word, &reading.marks, style));
    Finding::on(word, Code::MalformedMarks, message.into(), fixes.collect())
}
