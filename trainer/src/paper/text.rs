//! Vowelled lines as characters, and batches of them.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use shakkil_engine::characters::{WINDOW, spell, window};
use shakkil_text::symbol::{self, Symbol};
use shakkil_text::{Line, Mark};

use crate::data;

#[derive(Default)]
pub struct Text {
    characters: Vec<Symbol>,
    marks: Vec<Mark>,
    /// Shortest first, and in no order among equals.
    lines: Vec<Range<usize>>,
    /// How many characters the lines up to and including each have.
    totals: Vec<usize>,
}

pub struct Batch {
    pub ids: Vec<i32>,
    pub shape: [usize; 2],
    /// One for each row of the network's output.
    pub classes: Vec<i32>,
}

impl Text {
    pub fn read(folder: &Path, files: &[String], share: f64) -> Result<Self> {
        let mut text = Self::default();
        for file in files {
            data::for_share(&data::find(folder, file)?, share, |line| text.add(&Line::read(line)))?;
        }
        ensure!(!text.lines.is_empty(), "there is no vowelled line in {}", files.join(", "));
        text.lines.shuffle(&mut StdRng::seed_from_u64(0));
        text.lines.sort_by_key(Range::len);
        let mut total = 0;
        for line in &text.lines {
            total += line.len();
            text.totals.push(total);
        }
        Ok(text)
    }

    fn add(&mut self, line: &Line) {
        if line.words().any(|word| word.is_marked()) {
            let (characters, marks) = spell(line, 0..line.units().len());
            self.lines.push(self.characters.len()..self.characters.len() + characters.len());
            self.characters.extend(characters);
            self.marks.extend(marks);
        }
    }

    /// A character at random: its line, and its place there.
    fn pick(&self, rng: &mut StdRng) -> (usize, usize) {
        let at = rng.random_range(0..self.characters.len());
        let line = self.totals.partition_point(|&total| total <= at);
        (line, self.totals[line] - 1 - at)
    }

    /// The windows around `count` letters.
    pub fn windows(&self, count: usize, rng: &mut StdRng) -> Batch {
        let mut batch = Batch { ids: Vec::new(), shape: [count, WINDOW], classes: Vec::new() };
        while batch.classes.len() < count {
            let (line, at) = self.pick(rng);
            let line = &self.lines[line];
            if symbol::is_letter(self.characters[line.start + at]) {
                batch.ids.extend(window(&self.characters[line.clone()], at));
                batch.classes.push(self.marks[line.start + at].class() as i32);
            }
        }
        batch
    }

    /// Lines of nearly one length, so that little is padding, with as many characters as `count` average lines.
    pub fn sequences(&self, count: usize, rng: &mut StdRng) -> Batch {
        let middle = self.pick(rng).0;
        let characters = count * self.characters.len() / self.lines.len();
        let count = (characters / self.lines[middle].len()).clamp(1, self.lines.len());
        let lines = &self.lines[middle.saturating_sub(count / 2).min(self.lines.len() - count)..][..count];
        let steps = lines[count - 1].len();
        let places = (0..steps).flat_map(|step| lines.iter().map(move |line| line.clone().nth(step)));
        let at = |place: usize| (i32::from(self.characters[place]), self.marks[place].class() as i32);
        let (ids, classes) = places.map(|place| place.map_or((0, 0), at)).unzip();
        Batch { ids, shape: [steps, count], classes }
    }
}
