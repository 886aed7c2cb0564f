//! The diacritizer's inputs. Training and inference both build them here.
//!
//! Letters and units lie end to end, so no work goes to padding letters. Only attention needs rows: every row of a
//! batch has the same number of units.

use std::ops::Range;

use crate::line::{LONGEST_WORD, Line};
use crate::mark::Mark;
use crate::symbol::{self, Symbol};

/// The most units in one piece of a line, not counting the [`symbol::END`] that closes it.
pub const PIECE: usize = 96;
/// Rows of the hashed tables of words and of letter 4-grams.
pub const BUCKETS: usize = 65521;
/// Distances from either end of a word are capped below this.
pub const PLACES: usize = 12;

/// Cuts a line into runs of units, each after the strongest punctuation in the last two thirds of its window.
pub fn pieces(line: &Line) -> Vec<Range<usize>> {
    let strength = |unit: usize| match line.unit(unit).map(|unit| unit.letters()[0]) {
        Some(stop) if symbol::ends_sentence(stop) => 3,
        Some(symbol::SEMICOLON) => 2,
        Some(symbol::COMMA) => 1,
        _ => 0,
    };
    let (mut pieces, mut start, end) = (Vec::new(), 0, line.units().len());
    while end - start > PIECE {
        let cut = (start + PIECE / 3..start + PIECE).max_by_key(|&unit| strength(unit)).expect("a window") + 1;
        pieces.push(start..cut);
        start = cut;
    }
    pieces.extend((start < end).then_some(start..end));
    pieces
}

fn hash(symbols: impl IntoIterator<Item = Symbol>) -> i32 {
    symbols.into_iter().fold(0, |hash, symbol| (hash * 67 + u32::from(symbol)) % BUCKETS as u32) as i32
}

/// Fill it with [`Batch::push`], and close each row with [`Batch::end_row`].
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// For each letter: its symbol.
    pub letter: Vec<i32>,
    /// For each letter: the class of the marks that the model is shown.
    pub hint: Vec<i32>,
    /// For each letter: its distances from both ends of its word.
    pub place: Vec<i32>,
    /// For each letter: the hash of the letter before, itself and the next two.
    pub gram: Vec<i32>,
    /// For each letter: its unit, counted over the whole batch.
    pub unit: Vec<i32>,
    /// For each unit: its hash.
    pub word: Vec<i32>,
    /// For each unit: which piece of its row it is in, from 1. Zero pads.
    pub piece: Vec<i32>,
    /// For each row: where its letters and its real units end.
    rows: Vec<(usize, Range<usize>)>,
    pieces_closed: i32,
}

impl Batch {
    /// Adds a unit to the open row. Letters past the end of `hints` have none.
    pub fn push(&mut self, letters: &[Symbol], hints: &[Mark]) {
        let near = |at: Option<usize>| at.and_then(|at| letters.get(at)).copied().unwrap_or(0);
        for (at, &letter) in letters.iter().enumerate() {
            self.letter.push(letter.into());
            self.hint.push(hints.get(at).map_or(0, |hint| hint.class() as i32));
            self.place.push((at.min(PLACES - 1) * PLACES + (letters.len() - 1 - at).min(PLACES - 1)) as i32);
            self.gram.push(hash([near(at.checked_sub(1)), letter, near(Some(at + 1)), near(Some(at + 2))]));
            self.unit.push(self.word.len() as i32);
        }
        self.word.push(hash(letters.iter().copied()));
        self.piece.push(self.pieces_closed + 1);
        self.pieces_closed += i32::from(letters == [symbol::END]);
    }

    /// Closes the open row, padded to `width` units.
    pub fn end_row(&mut self, width: usize) {
        let start = self.rows.len() * width;
        assert!(self.word.len() <= start + width, "a row is wider than its batch");
        self.rows.push((self.letter.len(), start..self.word.len()));
        self.word.resize(start + width, 0);
        self.piece.resize(start + width, 0);
        self.pieces_closed = 0;
    }

    /// Pads the letters to `count`, for devices that need fixed shapes.
    pub fn pad_letters(&mut self, count: usize) {
        for input in [&mut self.letter, &mut self.hint, &mut self.place, &mut self.gram, &mut self.unit] {
            input.resize(count, 0);
        }
    }

    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    /// Where each row's letters are.
    pub fn letters_by_row(&self) -> impl Iterator<Item = Range<usize>> {
        self.rows.iter().scan(0, |start, &(end, _)| Some(std::mem::replace(start, end)..end))
    }

    /// For each letter: the one `step` before it, itself and the one `step` after, counted from 1; 0 outside its row.
    pub fn letter_windows(&self, step: usize) -> Vec<i32> {
        windows(self.letters_by_row(), step, self.letter.len())
    }

    /// As [`Batch::letter_windows`], for neighbouring units.
    pub fn unit_windows(&self) -> Vec<i32> {
        windows(self.rows.iter().map(|(_, units)| units.clone()), 1, self.word.len())
    }

    /// For each unit: [`LONGEST_WORD`] slots with its letters, counted from 1, and then zeros.
    pub fn members(&self) -> Vec<i32> {
        let mut members = vec![0; self.word.len() * LONGEST_WORD];
        let mut letter = 0;
        for word in self.unit[..self.rows.last().map_or(0, |row| row.0)].chunk_by(|a, b| a == b) {
            for slot in &mut members[word[0] as usize * LONGEST_WORD..][..word.len()] {
                letter += 1;
                *slot = letter;
            }
        }
        members
    }
}

fn windows(rows: impl Iterator<Item = Range<usize>>, step: usize, count: usize) -> Vec<i32> {
    let mut out = vec![0; 3 * count];
    for row in rows {
        for at in row.clone() {
            let window = [at.wrapping_sub(step), at, at + step];
            out[3 * at..][..3].copy_from_slice(&window.map(|at| if row.contains(&at) { at as i32 + 1 } else { 0 }));
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_cut_after_its_strongest_stop() {
        let words = |count| "كلمة ".repeat(count);
        let line = Line::read(&format!("{}. {}، {}", words(40), words(30), words(150)));
        assert_eq!(pieces(&line), [0..41, 41..137, 137..222]);
        assert!(pieces(&Line::read(" ")).is_empty());
    }

    #[test]
    fn windows_and_members_stay_inside_their_row() {
        let mut batch = Batch::default();
        batch.push(&[1, 2], &[]);
        batch.end_row(2);
        batch.push(&[3], &[]);
        batch.push(&[symbol::END], &[]);
        batch.end_row(2);
        assert_eq!(batch.letter_windows(1), [0, 1, 2, 1, 2, 0, 0, 3, 4, 3, 4, 0]);
        assert_eq!(batch.unit_windows(), [0, 1, 0, 0, 0, 0, 0, 3, 4, 3, 4, 0]);
        assert_eq!(batch.piece, [1, 0, 1, 1]);
        assert!(batch.members().chunks(LONGEST_WORD).map(|slots| slots[0]).eq([1, 0, 3, 4]));
    }
}
