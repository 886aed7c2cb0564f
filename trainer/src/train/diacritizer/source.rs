//! Vowelled text, held at two bytes a letter so that all of it fits in memory.

use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;
use shakkil_text::symbol::{self, Symbol};
use shakkil_text::{Line, Mark, convention, features};

use crate::data::{self, habits};

/// The class of a letter whose marks are not known.
pub const OPEN: u8 = Mark::CLASSES as u8;

/// One entry of a recipe's `data.sources`.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// A file, or a folder of them.
    pub file: String,
    /// Whether to do without it if it is not there.
    pub optional: bool,
    /// Its share of the rows, relative to the other sources'.
    pub weight: f64,
    /// The part of its lines to read.
    pub share: f64,
    /// Lines are used if their marks for each letter are at least the first and under the second.
    pub density: [f64; 2],
    /// The corpus head learns from lines of at least this density.
    pub corpus: Option<f64>,
    /// Whether those lines must also have [`habits::has_corpus_habits`].
    pub check_habits: bool,
    /// With a teacher: its share of the target on a letter whose marks are known.
    pub teacher: f32,
    /// With a teacher: its weight on a letter left open. Without one, such a letter gives no loss.
    pub teacher_on_open: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            file: String::new(),
            optional: false,
            weight: 1.0,
            share: 1.0,
            density: [0.0, f64::INFINITY],
            corpus: None,
            check_habits: false,
            teacher: 0.7,
            teacher_on_open: 1.0,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Letter {
    /// The high bit ends a unit.
    symbol: u8,
    classes: u8,
}

impl Letter {
    const LAST: u8 = 0x80;

    pub fn symbol(self) -> Symbol {
        self.symbol & !Self::LAST
    }

    /// Its class in the standard convention, or [`OPEN`].
    pub fn standard(self) -> u8 {
        self.classes & 0xf
    }

    /// Its class in the source.
    pub fn found(self) -> u8 {
        self.classes >> 4
    }
}

pub struct Source {
    pub settings: Settings,
    letters: Vec<Letter>,
    /// Where each piece starts, and whether the corpus head learns from it.
    pieces: Vec<(usize, bool)>,
}

impl Source {
    pub fn read(folder: &Path, settings: Settings) -> Result<Self> {
        ensure!(!settings.file.is_empty(), "a source names no file");
        let (path, share) = (data::find(folder, &settings.file)?, settings.share);
        let mut source = Self { settings, letters: Vec::new(), pieces: Vec::new() };
        data::for_share(&path, share, |text| source.add(&Line::read(text)))?;
        ensure!(!source.pieces.is_empty(), "{} has no Arabic line of the density asked for", path.display());
        Ok(source)
    }

    fn add(&mut self, line: &Line) {
        let Settings { density: [least, most], corpus, check_habits, .. } = self.settings;
        let density = habits::density(line);
        if !(least..most).contains(&density) || line.words().next().is_none() {
            return;
        }
        let corpus = corpus.is_some_and(|least| density >= least) && (!check_habits || habits::has_corpus_habits(line));
        for piece in features::pieces(line) {
            self.pieces.push((self.letters.len(), corpus));
            for unit in piece.filter_map(|unit| line.unit(unit)) {
                let standard = if unit.is_word() { convention::in_context(unit) } else { vec![None] };
                self.push(unit.letters(), unit.typed(), &standard);
            }
            self.push(&[symbol::END], &[Mark::NONE], &[None]);
        }
    }

    fn push(&mut self, symbols: &[Symbol], found: &[Mark], standard: &[Option<Mark>]) {
        for (at, &symbol) in symbols.iter().enumerate() {
            let symbol = symbol | if at + 1 == symbols.len() { Letter::LAST } else { 0 };
            let classes = (found[at].class() as u8) << 4 | standard[at].map_or(OPEN, |mark| mark.class() as u8);
            self.letters.push(Letter { symbol, classes });
        }
    }

    pub fn is_taught(&self) -> bool {
        self.settings.teacher + self.settings.teacher_on_open > 0.0
    }

    pub fn pieces(&self) -> usize {
        self.pieces.len()
    }

    /// The units of a piece, with the one that closes it, and whether the corpus head learns from them.
    pub fn piece(&self, index: usize) -> (impl Iterator<Item = &[Letter]>, bool) {
        let (start, corpus) = self.pieces[index];
        let end = self.pieces.get(index + 1).map_or(self.letters.len(), |next| next.0);
        (self.letters[start..end].split_inclusive(|letter| letter.symbol & Letter::LAST != 0), corpus)
    }
}
