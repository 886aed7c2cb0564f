//! Chooses one reading for each word of a line.

use shakkil_engine::Scores;
use shakkil_text::convention::{in_context, joined};
use shakkil_text::line::Unit;
use shakkil_text::render::Marks;
use shakkil_text::spelling::is_left_alone;
use shakkil_text::style::Order;
use shakkil_text::{Line, edit};

use super::vocabulary::Vocabulary;

/// How much the network counts beside the encoder.
const NETWORK: f32 = 0.3;
/// The analyser lacks a word's reading if the network's log-probability of all that it has is below this.
const UNLIKELY: f32 = -9.0;
/// A reading this far below the network's best may still be right.
const DOUBT: f32 = 4.5;

/// For each reading of a unit, whether it agrees with the unit's marks.
pub fn as_marked(unit: Unit<'_>, vocabulary: &Vocabulary) -> Vec<bool> {
    let found = in_context(unit);
    let agrees = |marks: Marks| marks.iter().zip(&found).all(|(&mark, found)| found.is_none_or(|found| found == mark));
    vocabulary.get(unit).readings.iter().map(|reading| agrees(joined(unit, &reading.marks))).collect()
}

/// For each reading of a unit, whether the network leaves room for it.
pub fn as_heard(unit: Unit<'_>, scores: &[Scores], vocabulary: &Vocabulary) -> Vec<bool> {
    let heard = heard(unit, scores, vocabulary);
    let best = heard.iter().copied().fold(UNLIKELY, f32::max);
    heard.into_iter().map(|heard| heard > best - DOUBT).collect()
}

/// The network's log-probability of each reading of a unit. `scores` are its logits for the line.
fn heard(unit: Unit<'_>, scores: &[Scores], vocabulary: &Vocabulary) -> Vec<f32> {
    let (scores, spelling) = (&scores[unit.range()], vocabulary.get(unit));
    let total: f32 = scores.iter().map(|scores| scores.iter().map(|score| score.exp()).sum::<f32>().ln()).sum();
    let sum = |marks: Marks| marks.iter().zip(scores).map(|(mark, scores)| scores[mark.class()]).sum::<f32>();
    spelling
        .readings
        .iter()
        .map(|it| if spelling.foreign { 0.0 } else { sum(joined(unit, &it.marks)) - total })
        .collect()
}

/// The bare `text`, marked once for each of `draws`. One draw has the likeliest readings, and several have each in
/// proportion to its chance. `sensed` has the encoder's logits for each unit's readings, or nothing.
pub fn label(text: &str, scores: &[Scores], sensed: &[Vec<f32>], vocabulary: &Vocabulary, draws: usize) -> String {
    let line = Line::read(text);
    let options = |word: Unit<'_>| options(word, scores, sensed.get(word.index()), vocabulary);
    let words: Vec<_> = line.words().map(|word| (word, options(word))).collect();
    let draw = |at: usize| {
        let marked = words.iter().filter_map(|(word, options)| Some((word, pick(options, at, draws)?)));
        let edits = marked.flat_map(|(word, marks)| word.insertions(&marks, Order::ShaddaFirst).collect::<Vec<_>>());
        edit::apply(text, &edits.collect::<Vec<_>>()) + "\n"
    };
    (0..draws).map(draw).collect()
}

/// The ways to mark a word, with their odds. They are in the order of their cases, so that a noun and its adjective
/// agree in every draw.
fn options(word: Unit<'_>, scores: &[Scores], sensed: Option<&Vec<f32>>, vocabulary: &Vocabulary) -> Vec<(Marks, f32)> {
    let heard = heard(word, scores, vocabulary);
    if is_left_alone(word) || heard.iter().all(|&heard| heard < UNLIKELY) {
        return Vec::new();
    }
    let score = |at: usize| sensed.map_or(heard[at], |sensed| sensed[at] + NETWORK * heard[at]);
    let best = (0..heard.len()).map(score).fold(f32::MIN, f32::max);
    let mut readings: Vec<_> = vocabulary.get(word).readings.iter().enumerate().collect();
    readings.sort_by_key(|(_, reading)| reading.tag.case.map(|case| case as u8));
    let mut options: Vec<(Marks, f32)> = Vec::new();
    for (at, reading) in readings {
        let (marks, odds) = (joined(word, &reading.marks), (score(at) - best).exp());
        match options.iter_mut().find(|option| option.0 == marks) {
            // The network scores marks, whatever they mean; the encoder shares its odds among the meanings.
            Some(same) => same.1 += if sensed.is_some() { odds } else { 0.0 },
            None => options.push((marks, odds)),
        }
    }
    options
}

/// The option in the middle of share number `at` of the odds, or the likeliest if there is one share.
fn pick(options: &[(Marks, f32)], at: usize, shares: usize) -> Option<Marks> {
    let mut left = options.iter().map(|option| option.1).sum::<f32>() * (at as f32 + 0.5) / shares as f32;
    let is_reached = |option: &&(Marks, f32)| {
        left -= option.1;
        left <= 0.0
    };
    let likeliest = options.iter().max_by(|a, b| a.1.total_cmp(&b.1));
    options.iter().find(is_reached).filter(|_| shares > 1).or(likeliest).map(|option| option.0)
}

#[cfg(test)]
mod tests {
    use shakkil_text::Mark;

    use super::*;

    #[test]
    fn draws_follow_the_odds_and_one_draw_is_the_likeliest() {
        let options = [(Mark::DAMMA, 0.45), (Mark::FATHA, 0.06), (Mark::KASRA, 0.49)];
        let options = options.map(|(mark, odds)| (Marks::from(&[mark][..]), odds));
        let draws = |shares| (0..shares).map(|at| pick(&options, at, shares).unwrap()[0]).collect::<Vec<_>>();
        assert_eq!(draws(1), [Mark::KASRA]);
        assert_eq!(draws(4), [Mark::DAMMA, Mark::DAMMA, Mark::KASRA, Mark::KASRA]);
        assert_eq!(pick(&[], 0, 1), None);
    }
}
