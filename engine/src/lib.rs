//! Diacritization, readings, findings and translation. Plain data in and out; every offset is in bytes.

mod analysis;
mod book;
pub mod characters;
mod error;
mod options;
pub mod runtime;
pub mod translate;

use std::ops::Range;

use shakkil_text::{Edit, Style};

pub use analysis::{Analysis, Checks, Code, Finding, Ignore, Reading, Readings, Word};
pub use book::Book;
pub use error::{Error, Result};
pub use options::{Device, Job, Options};

/// The models, on one device. Calls from several threads run side by side.
pub struct Engine {}

#[derive(Clone, Debug, PartialEq)]
pub struct Translation {
    pub text: String,
    /// Whether the model doubts it enough for the reader to be told.
    pub unsure: bool,
}

impl Engine {
    pub fn new(_options: &Options) -> Result<Self> {
        unimplemented!()
    }

    pub fn device(&self) -> Device {
        unimplemented!()
    }

    /// For each passage, the insertions that add its marks.
    pub fn diacritize(&self, _passages: &[&str], _style: &Style) -> Result<Vec<Vec<Edit>>> {
        unimplemented!()
    }

    /// For each passage, its words as read, the same insertions as [`Engine::diacritize`], and its findings.
    pub fn analyze(&self, _passages: &[&str], _style: &Style, _checks: &Checks) -> Result<Vec<Analysis>> {
        unimplemented!()
    }

    /// The likeliest readings of the word at `offset` that agree with its typed marks, best first.
    pub fn readings(&self, _passage: &str, _offset: usize, _style: &Style, _most: usize) -> Result<Option<Readings>> {
        let _: Range<usize>;
        unimplemented!()
    }

    /// The English meaning of one word, as its marks decide it.
    pub fn gloss(&self, _word: &str) -> Result<Option<String>> {
        unimplemented!()
    }

    /// Each passage in English. Bare words are diacritized first.
    pub fn translate(&self, _passages: &[&str]) -> Result<Vec<Translation>> {
        unimplemented!()
    }
}
