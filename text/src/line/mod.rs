//! A passage as the models see it: words and symbols, each letter with its typed marks and its place in the text.

mod read;
mod write;

use std::ops::Range;

use crate::mark::Mark;
use crate::symbol::{self, Symbol};

/// A longer run of letters is read as several words.
pub const LONGEST_WORD: usize = 24;

/// Spacing, tatweel and direction marks leave no trace here but in the offsets.
#[derive(Clone, Debug, Default)]
pub struct Line {
    symbols: Vec<Symbol>,
    typed: Vec<Mark>,
    places: Vec<Place>,
    units: Vec<Extent>,
    strays: Vec<Range<usize>>,
}

/// Where one symbol is in the text.
#[derive(Clone, Debug)]
pub struct Place {
    /// The letter with all that is written on it.
    pub span: Range<usize>,
    /// Where its first mark is, or would go.
    marks_at: usize,
    pub state: State,
}

/// Whether a letter can gain marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Open,
    /// Its marks form no class; they count as none.
    Malformed,
    /// Another letter of the same ligature carries the marks.
    Joined,
}

#[derive(Clone, Debug)]
struct Extent {
    symbols: Range<usize>,
    quranic: bool,
    number: u32,
}

impl Line {
    /// Every symbol of every unit.
    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    /// The typed marks of every symbol.
    pub fn typed(&self) -> &[Mark] {
        &self.typed
    }

    /// Runs of marks that stand on no letter.
    pub fn strays(&self) -> &[Range<usize>] {
        &self.strays
    }

    pub fn unit(&self, index: usize) -> Option<Unit<'_>> {
        (index < self.units.len()).then_some(Unit { line: self, index })
    }

    pub fn units(&self) -> impl ExactSizeIterator<Item = Unit<'_>> + DoubleEndedIterator + Clone {
        (0..self.units.len()).map(|index| Unit { line: self, index })
    }

    /// The units that are Arabic words.
    pub fn words(&self) -> impl DoubleEndedIterator<Item = Unit<'_>> + Clone {
        self.units().filter(Unit::is_word)
    }

    /// The word that `offset` is in or just after.
    pub fn word_at(&self, offset: usize) -> Option<Unit<'_>> {
        let after = self.units.partition_point(|unit| self.places[unit.symbols.start].span.start <= offset);
        let near = (after.saturating_sub(2)..after).rev().filter_map(|index| self.unit(index));
        near.filter(Unit::is_word).find(|word| offset <= word.span().end)
    }

    /// The symbols of a run of units, as a range of [`Line::symbols`].
    pub fn symbols_of(&self, units: &Range<usize>) -> Range<usize> {
        let start = |unit: usize| self.units.get(unit).map_or(self.symbols.len(), |unit| unit.symbols.start);
        start(units.start)..start(units.end)
    }
}

/// An Arabic word, a number, a foreign word or one other character.
#[derive(Clone, Copy)]
pub struct Unit<'a> {
    line: &'a Line,
    index: usize,
}

impl<'a> Unit<'a> {
    pub fn index(&self) -> usize {
        self.index
    }

    /// Its range of [`Line::symbols`].
    pub fn range(&self) -> Range<usize> {
        self.line.units[self.index].symbols.clone()
    }

    /// A word's letters, or the one symbol of anything else.
    pub fn letters(&self) -> &'a [Symbol] {
        &self.line.symbols[self.range()]
    }

    pub fn typed(&self) -> &'a [Mark] {
        &self.line.typed[self.range()]
    }

    pub fn places(&self) -> &'a [Place] {
        &self.line.places[self.range()]
    }

    pub fn span(&self) -> Range<usize> {
        let places = self.places();
        places[0].span.start..places[places.len() - 1].span.end
    }

    pub fn is_word(&self) -> bool {
        symbol::is_letter(self.letters()[0])
    }

    pub fn is_marked(&self) -> bool {
        self.typed().iter().any(|&mark| mark != Mark::NONE)
    }

    /// Whether the word is Quranic text in Uthmani script, which has rules of its own.
    pub fn is_quranic(&self) -> bool {
        self.line.units[self.index].quranic
    }

    /// The value of a run of digits.
    pub fn number(&self) -> Option<u32> {
        (self.letters() == [symbol::NUMBER]).then(|| self.line.units[self.index].number)
    }

    pub fn after(&self) -> Option<Self> {
        self.line.unit(self.index + 1)
    }

    pub fn before(&self) -> Option<Self> {
        self.line.unit(self.index.checked_sub(1)?)
    }
}

#[cfg(test)]
mod tests;
