//! Bare text in: how good are the completions, the confidence, and the use made of a few typed marks?

use anyhow::Result;
use rand::Rng;
use rand::rngs::StdRng;
use shakkil_engine::{Checks, Code, Engine};
use shakkil_text::convention::{in_context, join, standard};
use shakkil_text::line::Unit;
use shakkil_text::render::meant;
use shakkil_text::spelling::{has_cluster, is_possible};
use shakkil_text::style::Order;
use shakkil_text::{Line, Mark, Style, edit, strip};

use super::{Figures, percent};
use crate::diacritizer::borrowed;

/// Completions are asked for about this many words, spread evenly.
const COMPLETIONS: usize = 10_000;
/// The share of marked letters that the hinted run is shown.
const SHOWN: f64 = 0.2;

struct Outcome {
    right: bool,
    confidence: f32,
    flagged: bool,
    impossible: bool,
    cluster: bool,
}

/// Whether `reading` is `gold`, as standard scoring has it.
fn is_right(gold: Unit<'_>, reading: &str) -> bool {
    let mut marks = standard(gold.letters(), Line::read(reading).typed());
    join(gold.letters(), &mut marks, gold.after().map_or(&[], |next| next.letters()));
    in_context(gold).iter().zip(marks).all(|(gold, mark)| gold.is_none_or(|gold| gold == mark.unwrap_or_default()))
}

fn is_scored(gold: Unit<'_>) -> bool {
    in_context(gold).iter().any(Option::is_some)
}

fn read(engine: &Engine, input: &[String], gold: &[Line]) -> Result<Vec<Outcome>> {
    let mut outcomes = Vec::new();
    for (analysis, gold) in engine.analyze(&borrowed(input), &Style::default(), &Checks::default())?.iter().zip(gold) {
        for (word, gold) in analysis.words.iter().zip(gold.words()).filter(|&(_, gold)| is_scored(gold)) {
            let marks = meant(gold, Line::read(&word.reading).typed());
            outcomes.push(Outcome {
                right: is_right(gold, &word.reading),
                confidence: word.confidence,
                flagged: analysis.findings.iter().any(|it| it.span == word.span && it.code == Code::LowConfidence),
                impossible: !is_possible(gold.letters(), &marks),
                cluster: has_cluster(&marks),
            });
        }
    }
    Ok(outcomes)
}

pub fn measure(engine: &Engine, text: &[String], rng: &mut StdRng) -> Result<Figures> {
    let gold: Vec<Line> = text.iter().map(|text| Line::read(text)).collect();
    let bare: Vec<String> = text.iter().map(|text| strip(text)).collect();
    let mut outcomes = read(engine, &bare, &gold)?;
    outcomes.sort_by(|a, b| a.confidence.total_cmp(&b.confidence));

    let (mut hinted, mut offered) = (Vec::new(), Vec::new());
    let mut turn = (0..outcomes.len().div_ceil(COMPLETIONS)).cycle();
    for (bare, gold) in bare.iter().zip(&gold) {
        let (line, mut edits) = (Line::read(bare), Vec::new());
        for (word, gold) in line.words().zip(gold.words()) {
            let shown: Vec<Mark> =
                gold.typed().iter().map(|&mark| if rng.random_bool(SHOWN) { mark } else { Mark::NONE }).collect();
            edits.extend(word.insertions(&shown, Order::ShaddaFirst));
            if is_scored(gold) && turn.next() == Some(0) {
                let found = engine.completions(bare, word.span().start, &Style::default(), 3)?;
                offered
                    .push(found.iter().flat_map(|found| &found.readings).any(|reading| is_right(gold, &reading.text)));
            }
        }
        hinted.push(edit::apply(bare, &edits));
    }

    let wrong = percent(outcomes.iter().map(|word| !word.right));
    let hinted_wrong = percent(read(engine, &hinted, &gold)?.iter().map(|word| !word.right));
    let right_at = |low: f32, high: f32| {
        percent(outcomes.iter().filter(|word| (low..=high).contains(&word.confidence)).map(|word| word.right))
    };
    let ranks_of_wrong = outcomes.iter().enumerate().filter(|(_, word)| !word.right);
    let count = |which: fn(&Outcome) -> bool| outcomes.iter().filter(|word| which(word)).count() as f64;
    Ok(vec![
        ("wrong words, %", wrong),
        ("wrong words with 20% of the letters marked, %", hinted_wrong),
        ("  fall, %", 100.0 * (1.0 - hinted_wrong / wrong)),
        ("right reading among the first three completions, %", percent(offered.into_iter())),
        (
            "wrong words that are among the least confident 10%, %",
            percent(ranks_of_wrong.map(|(rank, _)| 10 * rank < outcomes.len())),
        ),
        ("right at confidence 45 to 55%, %", right_at(0.45, 0.55)),
        ("right at confidence 65 to 75%, %", right_at(0.65, 0.75)),
        ("right at confidence 85 to 95%, %", right_at(0.85, 0.95)),
        ("right at confidence over 99%, %", right_at(0.99, 1.0)),
        ("words flagged low-confidence, %", percent(outcomes.iter().map(|word| word.flagged))),
        ("  of which wrong, %", percent(outcomes.iter().filter(|word| word.flagged).map(|word| !word.right))),
        ("words with an impossible sequence", count(|word| word.impossible)),
        ("names with two sukuns in a row", count(|word| word.cluster)),
    ])
}
