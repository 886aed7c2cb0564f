//! The vowelled text that a diacritizer is scored on while it trains.

use std::path::Path;

use anyhow::{Result, ensure};
use shakkil_text::{Line, Mark};
use tch::Tensor;

use crate::data;
use crate::score::MarkScores;

pub struct Validation {
    gold: Vec<String>,
    pub lines: Vec<Line>,
}

impl Validation {
    /// Takes at most `most` lines, evenly spread.
    pub fn read(folder: &Path, name: &str, most: Option<usize>) -> Result<Self> {
        let gold = data::lines(&data::find(folder, name)?)?;
        let stride = most.map_or(1, |most| gold.len().div_ceil(most.max(1)).max(1));
        let gold: Vec<String> = gold.into_iter().step_by(stride).collect();
        let lines: Vec<Line> = gold.iter().map(|line| Line::read(line)).collect();
        ensure!(lines.iter().any(|line| line.words().any(|word| word.is_marked())), "{name} has no vowelled word");
        Ok(Self { gold, lines })
    }

    /// Scores a class for each symbol of each line.
    pub fn score(&self, marks: &[Vec<Mark>]) -> MarkScores {
        let mut scores = MarkScores::default();
        for ((gold, line), marks) in self.gold.iter().zip(&self.lines).zip(marks) {
            scores.add_marks(gold, line, marks);
        }
        scores
    }
}

/// The likeliest class of each row of `[letters, 15]` scores.
pub fn likeliest(scores: &Tensor) -> Result<Vec<Mark>> {
    let classes = Vec::<i64>::try_from(scores.argmax(-1, false))?;
    Ok(classes.into_iter().filter_map(|class| Mark::from_class(class as usize)).collect())
}
