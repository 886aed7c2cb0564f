//! A house style: how much to mark and how to write the marks.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::line::Line;
use crate::mark::Mark;
use crate::particles::fronts;
use crate::render::{Marks, meant};
use crate::symbol::{ALIF, LAM, Symbol};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Style {
    pub convention: Convention,
    pub marking: Marking,
    pub fathatan: Fathatan,
    pub order: Order,
    pub words: WordList,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Convention {
    /// What a careful publisher prints: إِلَى, مِنَ الْبَيْتِ.
    #[default]
    Standard,
    /// The habits of the Tashkeela corpus: إلَى, مِنْ الْبَيْتِ.
    Corpus,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Marking {
    #[default]
    All,
    /// No vowel on a word's last letter.
    NoCaseEndings,
    /// The word before a stop is marked as it is spoken there.
    Pausal,
    /// Only words that a reader could take for another.
    Ambiguous,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fathatan {
    /// كِتَابًا
    #[default]
    BeforeAlif,
    /// كِتَاباً
    OnAlif,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    #[default]
    ShaddaFirst,
    /// The order that Unicode normalisation gives.
    VowelFirst,
}

/// Names and terms whose reading is fixed. A letter listed bare, such as the last, is left to the model.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct WordList(BTreeMap<Vec<Symbol>, Vec<Mark>>);

impl WordList {
    /// Adds each word of `entry`, replacing an earlier reading of it. False if `entry` has no marked Arabic word.
    pub fn add(&mut self, entry: &str) -> bool {
        let line = Line::read(entry);
        let marked = || line.words().filter(|word| word.is_marked());
        self.0.extend(marked().map(|word| (word.letters().to_vec(), meant(word, word.typed()).to_vec())));
        marked().next().is_some()
    }

    /// The listed marks of a word, which may have particles and the article joined to it.
    pub fn reading(&self, letters: &[Symbol]) -> Option<Marks> {
        if self.0.is_empty() {
            return None;
        }
        fronts(letters).into_iter().find_map(|front| {
            let rest = &letters[front.length()..];
            let with_article = self.0.get(&[&[ALIF, LAM], rest].concat()).filter(|_| front.article);
            let listed = with_article.map(|listed| &listed[2..]).or_else(|| self.0.get(rest).map(Vec::as_slice))?;
            Some(front.join(letters, listed))
        })
    }

    /// Adds the listed marks of a word to its `marks`, unless those contradict them.
    pub fn fill(&self, letters: &[Symbol], marks: &mut [Mark]) {
        if let Some(merged) = self.reading(letters).and_then(|listed| merge(marks, &listed)) {
            marks.copy_from_slice(&merged);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// All that two sets of marks say together, unless they contradict each other.
pub fn merge(one: &[Mark], other: &[Mark]) -> Option<Marks> {
    let fuller =
        |(&a, &b): (&Mark, &Mark)| if a.grows_into(b) { Some(b) } else { b.grows_into(a).then_some(a).or(a.with(b)) };
    one.iter().zip(other).map(fuller).collect()
}
