//! A passage while it gains marks.

use shakkil_text::features::pieces;
use shakkil_text::line::{State, Unit};
use shakkil_text::render::meant;
use shakkil_text::spelling::{is_complete, is_left_alone};
use shakkil_text::style::Convention;
use shakkil_text::symbol::{ALIF, MAQSURA, WAW, YA};
use shakkil_text::{Edit, Line, Mark, Style};

use crate::batch::Piece;
use crate::lexicon::{Known, Lexicon};

/// In levels of the lexicon.
const FAR_RARER: u8 = 5;

pub struct Draft<'a> {
    pub text: &'a str,
    pub line: Line,
    /// For each symbol, its marks so far.
    pub marks: Vec<Mark>,
    /// For each symbol, what those marks and the word list say about its reading.
    pub hints: Vec<Mark>,
    /// For each unit, whether it is a word that can still gain marks.
    open: Vec<bool>,
    lexicon: &'a Lexicon,
}

impl<'a> Draft<'a> {
    pub fn new(text: &'a str, style: &Style, lexicon: &'a Lexicon) -> Self {
        let line = Line::read(text);
        let (marks, open) = (line.typed().to_vec(), vec![false; line.units().len()]);
        let mut draft = Self { text, hints: marks.clone(), marks, open, line, lexicon };
        (0..draft.open.len()).for_each(|unit| draft.review(unit, style));
        draft
    }

    fn review(&mut self, unit: usize, style: &Style) {
        let Some(word) = self.line.unit(unit).filter(Unit::is_word) else { return };
        let mut given = meant(word, &self.marks[word.range()]);
        let is_unfinished = || style.convention == Convention::Standard && self.only_looks_complete(word, &given);
        self.open[unit] = !is_left_alone(word) && (!is_complete(word, &given, style.convention) || is_unfinished());
        if self.open[unit] {
            style.words.fill(word.letters(), &mut given);
        }
        self.hints[word.range()].copy_from_slice(&given);
    }

    /// Whether a bare waw or ya that passes for a long vowel is far more often a consonant in this word: هُو.
    fn only_looks_complete(&self, word: Unit<'_>, marks: &[Mark]) -> bool {
        if !(0..marks.len()).any(|at| may_be_consonant(word, marks, at)) {
            return false;
        }
        let mut known = self.lexicon.readings(word.letters());
        known.retain(|known| only_sounds_glides(word, marks, &known.marks));
        let level = |same: bool| known.iter().filter(|known| (*known.marks == *marks) == same).map(Known::level).max();
        level(false).is_some_and(|longer| level(true).is_none_or(|own| own + FAR_RARER <= longer))
    }

    pub fn is_open(&self, word: Unit<'_>) -> bool {
        self.open[word.index()]
    }

    /// The pieces that have a word which is `wanted`, with `hints` shown.
    pub fn pieces<'d>(&'d self, hints: &'d [Mark], wanted: impl Fn(Unit<'_>) -> bool) -> Vec<Piece<'d>> {
        let all = pieces(&self.line).into_iter().map(|units| Piece::new(&self.line, hints, units));
        all.filter(|piece| piece.units().any(|unit| unit.is_word() && wanted(unit))).collect()
    }

    /// Gives a word `marks`. True if that adds any.
    pub fn adopt(&mut self, unit: usize, marks: &[Mark], style: &Style) -> bool {
        let Some(word) = self.line.unit(unit) else { return false };
        let mut grown = false;
        for ((old, &new), place) in self.marks[word.range()].iter_mut().zip(marks).zip(word.places()) {
            if place.state == State::Open && *old != new {
                (*old, grown) = (new, true);
            }
        }
        self.review(unit, style);
        grown
    }

    /// The insertions that take the passage from its typed marks to its marks so far.
    pub fn edits(&self, style: &Style) -> Vec<Edit> {
        self.line.words().flat_map(|word| word.insertions(&self.marks[word.range()], style.order)).collect()
    }
}

fn may_be_consonant(word: Unit<'_>, marks: &[Mark], at: usize) -> bool {
    matches!(word.letters()[at..], [WAW | YA] | [WAW | YA, ALIF | MAQSURA, ..]) && marks[at] == Mark::NONE
}

/// Whether `reading` adds to the complete `marks` nothing but those of a waw or ya that could be a consonant.
pub fn only_sounds_glides(word: Unit<'_>, marks: &[Mark], reading: &[Mark]) -> bool {
    (0..marks.len()).all(|at| marks[at] == reading[at] || may_be_consonant(word, marks, at))
}
