//! Findings on words that the writer has left open: `missing-marks` and `low-confidence`.

use shakkil_text::convention::lengthens;
use shakkil_text::line::Unit;
use shakkil_text::render::meant;
use shakkil_text::spelling::{is_complete, is_left_alone};
use shakkil_text::style::{Convention, Marking};
use shakkil_text::symbol::{ALIF, HA, HAMZA_BELOW, LAM, MAQSURA};
use shakkil_text::{Mark, Style};

use crate::draft::Draft;
use crate::reader::Choice;
use crate::{Checks, Code, Finding};

/// How many words on each side say whether the passage is vowelled here.
const NEIGHBOURS: usize = 4;
/// A missing reading this sure is filled in unread.
const SURE: f32 = 0.98;

pub fn find(draft: &Draft<'_>, word: Unit<'_>, choices: &[Choice], style: &Style, checks: &Checks) -> Option<Finding> {
    let best = choices[0];
    let finding = |code, message| {
        let spellings = choices.iter().map(|choice| word.spell(draft.text, &choice.marks, style.order));
        Finding::on(word, code, message, spellings.collect())
    };
    if style.marking != Marking::Ambiguous && *best.marks != *word.typed() && is_missed(word, &best.marks) {
        let message = "This word has no marks, though the words around it have.".into();
        return Some(Finding { safe_fix: best.probability >= SURE, ..finding(Code::MissingMarks, message) });
    }
    (best.probability < checks.confidence_threshold).then(|| {
        let percent = (100.0 * best.probability).floor();
        finding(
            Code::LowConfidence,
            format!("This word can be read in several ways; the likeliest is {percent}% sure."),
        )
    })
}

fn is_missed<'a>(word: Unit<'a>, reading: &[Mark]) -> bool {
    if word.is_marked() {
        return false;
    }
    let side = |step: fn(&Unit<'a>) -> Option<Unit<'a>>| {
        let units = std::iter::successors(step(&word), step).take(3 * NEIGHBOURS);
        units.filter(|&unit| unit.is_word() && !is_left_alone(unit)).take(NEIGHBOURS)
    };
    let around = || side(Unit::before).chain(side(Unit::after));
    let marked = around().filter(Unit::is_marked).count();
    if marked < 2 || 10 * marked < 7 * around().count() {
        return false;
    }
    let in_full = around().filter(|&unit| is_complete(unit, &meant(unit, unit.typed()), Convention::Corpus)).count();
    in_full == marked || !goes_without_saying(word, reading)
}

/// Whether even a vowelled text may leave the word bare by habit: its letters imply all its marks (في, ما, إلى), or it
/// is الله, which fonts draw with its own.
fn goes_without_saying(word: Unit<'_>, reading: &[Mark]) -> bool {
    let letters = word.letters();
    let implied = |at: usize| match letters.get(at + 1) {
        _ if reading[at] == Mark::NONE || letters[at] == HAMZA_BELOW => true,
        Some(&(ALIF | MAQSURA)) => reading[at] == Mark::FATHA,
        next => next.is_some_and(|&next| lengthens(reading[at], next) && reading[at + 1] == Mark::NONE),
    };
    letters.ends_with(&[LAM, LAM, HA]) || (0..letters.len()).all(implied)
}
