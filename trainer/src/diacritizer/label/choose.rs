//! Chooses one reading for each word of a line.

use shakkil_engine::Scores;
use shakkil_text::convention::{in_context, joined};
use shakkil_text::line::Unit;
use shakkil_text::render::Marks;
use shakkil_text::spelling::is_left_alone;
use shakkil_text::style::Order;
use shakkil_text::{Line, Mark, edit};

use super::syntax::{History, Syntax, log_sum};
use super::vocabulary::Vocabulary;
use crate::diacritizer::morphology::Tag;

const BEAM: usize = 8;
/// How much the model of syntax counts beside the network.
const SYNTAX: f32 = 1.3;
/// The analyser lacks a word's reading if the network's log-probability of all that it has is below this.
const UNLIKELY: f32 = -10.0;
/// How far below the best path another is still followed.
const REACH: f32 = 9.0;

/// Learns from the readings that agree with each word's marks.
pub fn learn(vocabulary: &Vocabulary, vowelled: &[String]) -> Syntax {
    let mut syntax = Syntax::default();
    for line in vowelled.iter().map(|text| Line::read(text)) {
        let mut history = History::default();
        for unit in line.units() {
            let spelling = vocabulary.get(unit);
            let found = in_context(unit);
            let agrees = |marks: &[Mark]| {
                joined(unit, marks).iter().zip(&found).all(|(&mark, found)| found.is_none_or(|found| found == mark))
            };
            let options: Vec<(Tag, bool)> =
                spelling.readings.iter().map(|reading| (reading.tag, agrees(&reading.marks))).collect();
            let unread = || if options.is_empty() { spelling.tags(unit.letters())[0] } else { Tag::default() };
            history = history.then(syntax.learn(&history, &options, vocabulary.ahead(unit)).unwrap_or_else(unread));
        }
    }
    syntax
}

#[derive(Clone, Copy)]
struct Step {
    history: History,
    score: f32,
    parent: usize,
    marks: Option<Marks>,
}

/// `text` with the marks of the best path through its words' readings. `scores` are the network's logits.
pub fn label(text: &str, line: &Line, scores: &[Scores], vocabulary: &Vocabulary, syntax: &Syntax) -> String {
    let mut steps = vec![vec![Step { history: History::default(), score: 0.0, parent: 0, marks: None }]];
    for unit in line.units() {
        let options = options(unit, &scores[unit.range()], vocabulary);
        let ahead = vocabulary.ahead(unit);
        let mut next = Vec::new();
        for (parent, step) in steps[steps.len() - 1].iter().enumerate() {
            let fits: Vec<f32> = options.iter().map(|&(tag, ..)| syntax.score(&step.history, tag, ahead)).collect();
            let total = log_sum(fits.iter().copied());
            next.extend(options.iter().zip(fits).map(|(&(tag, marks, heard), fit)| Step {
                history: step.history.then(tag),
                score: step.score + heard + SYNTAX * (fit - total),
                parent,
                marks,
            }));
        }
        next.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut kept: Vec<Step> = Vec::new();
        for step in next {
            if kept.len() < BEAM
                && kept.first().is_none_or(|best| step.score > best.score - REACH)
                && kept.iter().all(|other| other.history != step.history)
            {
                kept.push(step);
            }
        }
        steps.push(kept);
    }
    let (mut at, mut edits) = (0, Vec::new());
    for (unit, beam) in line.units().rev().zip(steps.iter().rev()) {
        edits.extend(beam[at].marks.iter().flat_map(|marks| unit.insertions(marks, Order::ShaddaFirst)));
        at = beam[at].parent;
    }
    edits.sort_by_key(|edit| edit.span.start);
    edit::apply(text, &edits)
}

/// Each way to read a unit: its tag, its marks, and the network's log-probability of them.
fn options(unit: Unit<'_>, scores: &[Scores], vocabulary: &Vocabulary) -> Vec<(Tag, Option<Marks>, f32)> {
    let spelling = vocabulary.get(unit);
    let total: f32 = scores.iter().map(|scores| log_sum(scores.iter().copied())).sum();
    let heard =
        |marks: &[Mark]| marks.iter().zip(scores).map(|(mark, scores)| scores[mark.class()]).sum::<f32>() - total;
    let readings = spelling.readings.iter().map(|reading| (reading.tag, joined(unit, &reading.marks)));
    let options: Vec<_> =
        readings.map(|(tag, marks)| (tag, Some(marks), if spelling.foreign { 0.0 } else { heard(&marks) })).collect();
    if options.is_empty() {
        return vec![(spelling.tags(unit.letters())[0], None, 0.0)];
    }
    if is_left_alone(unit) || options.iter().all(|&(.., heard)| heard < UNLIKELY) {
        return vec![(Tag::default(), None, 0.0)];
    }
    options
}
