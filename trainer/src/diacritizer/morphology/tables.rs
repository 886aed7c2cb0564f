//! The tables of Tim Buckwalter's morphological analyser, version 1.0.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result};
use shakkil_text::Mark;
use shakkil_text::symbol::{self, Symbol};

/// Buckwalter's transliteration of the 36 letters, in their order.
const LETTERS: &str = "'|>&<}AbptvjHxd*rzs$SDTZEgfqklmnhwYy";

/// A prefix, a stem or a suffix.
pub struct Entry {
    /// Its letters and marks, transliterated.
    pub vowelled: String,
    /// Decides what it can join.
    pub category: String,
    /// Its meaning and parts of speech.
    pub notes: String,
}

pub type Entries = HashMap<Vec<Symbol>, Vec<Entry>>;

pub struct Tables {
    pub prefixes: Entries,
    pub stems: Entries,
    pub suffixes: Entries,
    /// For each category, the later ones that it can join.
    joins: HashMap<String, HashSet<String>>,
}

impl Tables {
    pub fn load(folder: &Path) -> Result<Self> {
        let rows = |name: &str| -> Result<Vec<String>> {
            let path = folder.join(name);
            let bytes = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            Ok(String::from_utf8_lossy(&bytes).lines().filter(|row| !row.starts_with(';')).map(Into::into).collect())
        };
        let entries = |name: &str| -> Result<Entries> {
            let mut entries = Entries::new();
            for row in rows(name)? {
                if let [bare, vowelled, category, notes] = row.split('\t').collect::<Vec<_>>()[..] {
                    let entry = Entry { vowelled: vowelled.into(), category: category.into(), notes: notes.into() };
                    entries.entry(read(bare).0).or_default().push(entry);
                }
            }
            Ok(entries)
        };
        let mut joins: HashMap<String, HashSet<String>> = HashMap::new();
        for row in [rows("tableAB")?, rows("tableAC")?, rows("tableBC")?].concat() {
            if let [first, second] = row.split_whitespace().collect::<Vec<_>>()[..] {
                joins.entry(first.into()).or_default().insert(second.into());
            }
        }
        Ok(Self {
            prefixes: entries("dictPrefixes")?,
            stems: entries("dictStems")?,
            suffixes: entries("dictSuffixes")?,
            joins,
        })
    }

    pub fn join(&self, first: &Entry, second: &Entry) -> bool {
        self.joins.get(&first.category).is_some_and(|later| later.contains(&second.category))
    }
}

/// The letters and marks of a transliterated word.
pub fn read(transliterated: &str) -> (Vec<Symbol>, Vec<Mark>) {
    let (mut letters, mut marks) = (Vec::new(), Vec::<Mark>::new());
    for c in transliterated.chars() {
        let sign = "aFuNiKo~".find(if c == '`' { 'a' } else { c }).and_then(|at| Mark::from_class(at + 1));
        match (sign, marks.last_mut()) {
            (Some(sign), Some(last)) => *last = last.with(sign).unwrap_or(last.with_vowel(sign.vowel())),
            (Some(_), None) => {}
            (None, _) => {
                letters.push(LETTERS.find(c).map_or(if c == '{' { symbol::ALIF } else { 0 }, |at| at as Symbol + 1));
                marks.push(Mark::NONE);
            }
        }
    }
    (letters, marks)
}
