//! The readings that words are known to have.
//!
//! The file is a finite-state map. A key is a word without its particles and article, each letter followed by the
//! class of its marks; its value is an [`Entry`].

use std::borrow::Cow;

use fst::raw::{Fst, Node, Output};
use shakkil_text::Mark;
use shakkil_text::particles::{Front, fronts};
use shakkil_text::render::Marks;
use shakkil_text::symbol::Symbol;

use crate::Result;
use crate::runtime::Runtime;

pub const FILE: &str = "diacritizer.lexicon";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// How common the reading is, whatever its ending: one step for each doubling, and 0 if only a dictionary has it.
    pub level: u8,
    /// Whether it is only ever a name.
    pub name: bool,
    /// Whether it can be a name, like عَمَّان, which is also two uncles.
    pub also_name: bool,
}

impl Entry {
    pub fn pack(self) -> u64 {
        u64::from(self.level) << 2 | u64::from(self.also_name) << 1 | u64::from(self.name)
    }

    fn unpack(value: u64) -> Self {
        Self { level: (value >> 2) as u8, name: value & 1 != 0, also_name: value & 2 != 0 }
    }
}

pub fn key(letters: &[Symbol], marks: &[Mark]) -> Vec<u8> {
    letters.iter().zip(marks).flat_map(|(&letter, mark)| [letter, mark.class() as u8]).collect()
}

/// A whole word's reading, in the standard convention.
#[derive(Clone, Copy, Debug)]
pub struct Known {
    pub marks: Marks,
    pub entry: Entry,
    /// How many of its letters are particles and the article.
    pub front: usize,
}

impl Known {
    /// Its [`Entry::level`], allowing for a word being rarer with particles than without.
    pub fn level(&self) -> u8 {
        self.entry.level.saturating_sub(if self.front > 0 { 2 } else { 0 })
    }
}

/// A model exported without a lexicon knows no word.
pub struct Lexicon(Option<Fst<Cow<'static, [u8]>>>);

impl Lexicon {
    pub fn load(runtime: &Runtime) -> Result<Self> {
        let open = || Fst::new(runtime.file(FILE)?).map_err(|error| runtime.refuse(FILE, error));
        runtime.has_file(FILE).then(open).transpose().map(Self)
    }

    pub fn readings(&self, letters: &[Symbol]) -> Vec<Known> {
        let mut found = Vec::new();
        if let Some(map) = &self.0 {
            for front in fronts(letters) {
                Walk { map, letters, front, found: &mut found }.step(map.root(), Output::zero(), Marks::default());
            }
        }
        found
    }
}

struct Walk<'a> {
    map: &'a Fst<Cow<'static, [u8]>>,
    letters: &'a [Symbol],
    front: Front,
    found: &'a mut Vec<Known>,
}

impl Walk<'_> {
    fn step(&mut self, node: Node<'_>, value: Output, marks: Marks) {
        let Some(&letter) = self.letters.get(self.front.length() + marks.len()) else {
            if node.is_final() && !(self.front.article && marks.iter().any(|mark| mark.is_tanwin())) {
                let entry = Entry::unpack(value.cat(node.final_output()).value());
                self.found.push(Known {
                    marks: self.front.join(self.letters, &marks),
                    entry,
                    front: self.front.length(),
                });
            }
            return;
        };
        let Some(to_letter) = node.find_input(letter).map(|at| node.transition(at)) else { return };
        for to_mark in self.map.node(to_letter.addr).transitions() {
            let mut marks = marks;
            marks.push(Mark::from_class(to_mark.inp.into()).unwrap_or_default());
            self.step(self.map.node(to_mark.addr), value.cat(to_letter.out).cat(to_mark.out), marks);
        }
    }
}
