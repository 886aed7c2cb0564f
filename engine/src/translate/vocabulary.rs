//! Subwords, and the way that marks reach a translator. Training and inference both encode here.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use shakkil_text::{Mark, symbol};
use tokenizers::Tokenizer;

use super::Sentence;

pub const PAD: i32 = 0;
pub const START: i32 = 1;
pub const STOP: i32 = 2;
pub const UNKNOWN: i32 = 3;
/// How many of a subword's letters show their marks under [`Marking::Slots`].
pub const SLOTS: usize = 10;
/// Stands for the space before a word in the tokenizer's subwords.
const SPACE: char = '▁';

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Marking {
    None,
    /// Beside each subword, the class of each of its first letters.
    Slots,
    /// A subword with its marks is one token. A form unseen in training counts as the bare subword.
    Merged,
    /// Beside each subword, one id for all its marks. A form unseen in training counts as 0.
    Separated,
}

impl Marking {
    /// How many ids stand beside each subword.
    pub fn width(self) -> usize {
        match self {
            Self::None | Self::Merged => 0,
            Self::Separated => 1,
            Self::Slots => SLOTS,
        }
    }
}

/// A translator's input, closed by [`STOP`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Source {
    pub ids: Vec<i32>,
    /// [`Marking::width`] for each id.
    pub marks: Vec<i32>,
}

/// The file `translator.vocabulary` is this in JSON.
#[derive(Clone, Serialize, Deserialize)]
pub struct Vocabulary {
    tokenizer: Tokenizer,
    pub marking: Marking,
    /// The ids of the marked forms that training saw, from 1.
    forms: HashMap<String, i32>,
}

impl Vocabulary {
    /// `seen` are the training sentences.
    pub fn new<'a>(tokenizer: Tokenizer, marking: Marking, seen: impl IntoIterator<Item = &'a Sentence>) -> Self {
        let mut vocabulary = Self { tokenizer, marking, forms: HashMap::new() }.ready();
        if matches!(marking, Marking::Merged | Marking::Separated) {
            for sentence in seen {
                for (id, marks) in vocabulary.subwords(sentence) {
                    let next = vocabulary.forms.len() as i32 + 1;
                    vocabulary.forms.entry(vocabulary.form(id, marks)).or_insert(next);
                }
            }
        }
        vocabulary
    }

    pub fn parse(json: &[u8]) -> serde_json::Result<Self> {
        serde_json::from_slice(json).map(Self::ready)
    }

    /// The same vocabulary always gives the same text.
    pub fn to_json(&self) -> String {
        serde_json::to_value(self).expect("plain data").to_string()
    }

    /// `</s>` in a user's text is text.
    fn ready(mut self) -> Self {
        self.tokenizer.set_encode_special_tokens(true);
        self
    }

    pub fn subword_count(&self) -> usize {
        self.tokenizer.get_vocab_size(false)
    }

    /// One more than the greatest id of a marked form.
    pub fn form_count(&self) -> usize {
        self.forms.len() + 1
    }

    pub fn ids(&self, text: &str) -> Vec<i32> {
        let encoding = self.tokenizer.encode_fast(text, false);
        encoding.map_or_else(|_| vec![UNKNOWN], |encoding| encoding.get_ids().iter().map(|&id| id as i32).collect())
    }

    /// A subword as text, with its space. The four special ones are empty.
    pub fn text(&self, id: i32) -> String {
        self.tokenizer.id_to_token(id as u32).filter(|_| id > UNKNOWN).unwrap_or_default().replace(SPACE, " ")
    }

    /// The subwords that a translation may hold, in order: all that have no Arabic in them.
    pub fn english(&self) -> Vec<i32> {
        let is_arabic = |c: char| matches!(c, '\u{600}'..='\u{6ff}');
        (0..self.subword_count() as i32).filter(|&id| !self.text(id).contains(is_arabic)).collect()
    }

    /// Each subword with the marks of its letters.
    pub fn subwords<'a>(&self, sentence: &'a Sentence) -> Vec<(i32, &'a [Mark])> {
        let mut marks = &sentence.marks[..];
        let with_marks = |id| {
            let letters = self.text(id).chars().filter_map(symbol::letter).count();
            (id, marks.split_off(..letters.min(marks.len())).unwrap_or_default())
        };
        self.ids(&sentence.text).into_iter().map(with_marks).collect()
    }

    pub fn encode(&self, sentence: &Sentence) -> Source {
        let mut source = Source::default();
        for (mut id, marks) in self.subwords(sentence).into_iter().chain([(STOP, &[][..])]) {
            let form = || self.forms.get(&self.form(id, marks)).copied();
            match self.marking {
                Marking::None => {}
                Marking::Slots => {
                    source.marks.extend((0..SLOTS).map(|at| marks.get(at).map_or(0, |m| m.class() as i32)))
                }
                Marking::Merged => id = form().map_or(id, |form| self.subword_count() as i32 + form),
                Marking::Separated => source.marks.push(form().unwrap_or(0)),
            }
            source.ids.push(id);
        }
        source
    }

    fn form(&self, id: i32, marks: &[Mark]) -> String {
        let classes = marks.iter().filter_map(|mark| char::from_digit(mark.class() as u32, 16)).collect();
        if self.marking == Marking::Merged { format!("{id} {classes}") } else { classes }
    }
}
