//! Vowelled text in, with some vowels swapped: how many are caught, and how many right words are accused?

use anyhow::Result;
use rand::Rng;
use rand::rngs::StdRng;
use rand::seq::IteratorRandom;
use shakkil_engine::{Checks, Code, Engine};
use shakkil_text::line::Unit;
use shakkil_text::style::Order;
use shakkil_text::{Edit, Line, Mark, Style, edit};

use super::{Figures, percent};
use crate::diacritizer::borrowed;

/// The share of words that get one vowel swapped.
const SWAPPED: f64 = 0.02;
const VOWELS: [Mark; 3] = [Mark::FATHA, Mark::DAMMA, Mark::KASRA];

/// The word with one fatha, damma or kasra turned into another of the three.
fn swap(text: &str, word: Unit<'_>, rng: &mut StdRng) -> Option<Edit> {
    let mut marks = word.typed().to_vec();
    let mark = marks.iter_mut().filter(|mark| VOWELS.contains(&mark.vowel())).choose(rng)?;
    *mark = mark.with_vowel(VOWELS.into_iter().filter(|&vowel| vowel != mark.vowel()).choose(rng)?);
    Some(Edit { span: word.span(), text: word.spell(text, &marks, Order::ShaddaFirst) })
}

struct Outcome {
    swapped: bool,
    flagged: bool,
    mended: bool,
}

pub fn measure(engine: &Engine, gold: &[String], rng: &mut StdRng) -> Result<Figures> {
    let spoil = |text: &String| {
        let line = Line::read(text);
        let edits: Vec<Edit> =
            line.words().filter_map(|word| rng.random_bool(SWAPPED).then(|| swap(text, word, rng))?).collect();
        edit::apply(text, &edits)
    };
    let spoilt: Vec<String> = gold.iter().map(spoil).collect();
    let analyses = engine.analyze(&borrowed(&spoilt), &Style::default(), &Checks::default())?;
    let mut outcomes = Vec::new();
    for ((gold, spoilt), analysis) in gold.iter().zip(&spoilt).zip(&analyses) {
        for (right, word) in Line::read(gold).words().zip(Line::read(spoilt).words()) {
            let finding = analysis.findings.iter().find(|it| it.span == word.span() && it.code == Code::SuspectMark);
            let first_fix = finding.and_then(|finding| finding.suggestions.first());
            outcomes.push(Outcome {
                swapped: right.typed() != word.typed(),
                flagged: finding.is_some(),
                mended: first_fix.is_some_and(|fix| Line::read(fix).typed() == right.typed()),
            });
        }
    }
    let among = |swapped: bool| outcomes.iter().filter(move |word| word.swapped == swapped);
    Ok(vec![
        ("swapped vowels flagged suspect-mark, %", percent(among(true).map(|word| word.flagged))),
        (
            "  of which the first fix restores the word, %",
            percent(among(true).filter(|word| word.flagged).map(|word| word.mended)),
        ),
        ("untouched words flagged suspect-mark, %", percent(among(false).map(|word| word.flagged))),
    ])
}
