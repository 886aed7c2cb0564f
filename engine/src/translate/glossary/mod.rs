//! The English meaning of one word, as its marks decide it.
//!
//! The file is deflated text, with a sorted line for each sense of each stem: letters, marks, kind, weight and gloss.

mod affixes;
mod stem;

use std::io::{Read, Write};

use shakkil_text::Mark;
pub use stem::{Kind, Letter, spell};

use crate::Result;
use crate::runtime::Runtime;

pub const FILE: &str = "glossary.stems";

/// A rival reading is shown unless it is this many times less likely than the best, and another sense of the best
/// reading likewise.
const RIVAL: f32 = 3.0;
const OTHER_SENSE: f32 = 30.0;
const CHANGED_PARTICLE: f32 = 1000.0;
const MOST_SENSES: usize = 3;
/// A stem of this many letters is still known with one wrong vowel, if nothing fits better.
const LONG_STEM: usize = 5;

pub struct Glossary {
    text: String,
    /// Where each line begins.
    lines: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub stem: Vec<Letter>,
    pub kind: Kind,
    /// Twice the base-2 logarithm of how common this sense is.
    pub weight: u8,
    pub gloss: String,
}

/// One way to read a word.
pub struct Match {
    /// The entry's place in the glossary.
    pub index: usize,
    pub entry: Entry,
    score: f32,
    exact: bool,
}

fn key(stem: &[Letter]) -> String {
    stem.iter().map(|&(letter, _)| char::from(b'@' + letter)).chain(['\t']).collect()
}

impl Entry {
    fn line(&self) -> String {
        let marks: String =
            self.stem.iter().filter_map(|(_, mark)| char::from_digit(mark.class() as u32, 16)).collect();
        format!("{}{marks}\t{}\t{}\t{}\n", key(&self.stem), self.kind as u8, self.weight, self.gloss)
    }

    fn parse(line: &str) -> Option<Self> {
        let [letters, marks, kind, weight, gloss] = line.split('\t').collect::<Vec<_>>()[..] else { return None };
        let letter = |(letter, mark): (u8, char)| {
            Some((letter.checked_sub(b'@')?, Mark::from_class(mark.to_digit(16)? as usize)?))
        };
        let stem = letters.bytes().zip(marks.chars()).map(letter).collect::<Option<_>>()?;
        Some(Self {
            stem,
            kind: *Kind::ALL.get(kind.parse::<usize>().ok()?)?,
            weight: weight.parse().ok()?,
            gloss: gloss.into(),
        })
    }
}

impl Glossary {
    pub fn load(runtime: &Runtime) -> Result<Self> {
        let (file, mut text) = (runtime.file(FILE)?, String::new());
        flate2::read::DeflateDecoder::new(&*file)
            .read_to_string(&mut text)
            .map_err(|error| runtime.refuse(FILE, error))?;
        Ok(Self::of(text))
    }

    /// `entries` must be in the order of their letters.
    pub fn new<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        Self::of(entries.into_iter().map(Entry::line).collect())
    }

    fn of(text: String) -> Self {
        let starts = text
            .split_inclusive('\n')
            .scan(0, |start, line| Some(std::mem::replace(start, *start + line.len() as u32)));
        Self { lines: starts.collect(), text }
    }

    /// The contents of [`FILE`], not yet sealed.
    pub fn to_bytes(&self) -> std::io::Result<Vec<u8>> {
        let mut deflated = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::best());
        deflated.write_all(self.text.as_bytes())?;
        deflated.finish()
    }

    /// The likeliest senses of `word`, which may have clitics, any inflection, and any or none of its marks.
    pub fn gloss(&self, word: &str) -> Option<String> {
        let matches = self.matches(&spell(word)?);
        let best = matches.first()?;
        let is_shown = |other: &&Match| {
            let same = (&other.entry.stem, other.entry.kind) == (&best.entry.stem, best.entry.kind);
            other.score * if same { OTHER_SENSE } else { RIVAL } >= best.score
        };
        let mut senses: Vec<&str> = Vec::new();
        for sense in matches.iter().filter(is_shown).map(|shown| &*shown.entry.gloss) {
            if senses.len() < MOST_SENSES && !senses.contains(&sense) {
                senses.push(sense);
            }
        }
        Some(senses.join("; "))
    }

    /// The readings of `word` that agree with its marks, best first.
    pub fn matches(&self, word: &[Letter]) -> Vec<Match> {
        let mut matches = Vec::new();
        for guess in affixes::guesses(word) {
            for (index, entry) in self.entries(&guess.stem).filter(|(_, entry)| entry.kind == guess.kind) {
                let marks: Vec<Mark> = entry.stem.iter().map(|&(_, mark)| mark).collect();
                let Some(wrong) = stem::contradictions(&guess.stem, &marks) else { continue };
                if wrong <= usize::from(marks.len() >= LONG_STEM) {
                    // A particle's last vowel, if it has one, seldom changes.
                    let changed = guess.stem.last().zip(marks.last()).is_some_and(|(&(_, typed), &known)| {
                        !guess.inflected
                            && ![Mark::NONE, Mark::SUKUN].contains(&known.vowel())
                            && !stem::agrees(typed, known)
                    });
                    let score = guess.odds * (f32::from(entry.weight) / 2.0).exp2()
                        / if changed { CHANGED_PARTICLE } else { 1.0 };
                    matches.push(Match { index, entry, score, exact: wrong == 0 });
                }
            }
        }
        if matches.iter().any(|found| found.exact) {
            matches.retain(|found| found.exact);
        }
        matches.sort_by(|a, b| b.score.total_cmp(&a.score));
        matches
    }

    fn entries(&self, stem: &[Letter]) -> impl Iterator<Item = (usize, Entry)> {
        let (key, from) = (key(stem), |start: &u32| &self.text[*start as usize..]);
        let first = self.lines.partition_point(|start| from(start) < key.as_str());
        let same = self.lines[first..].iter().map(from).take_while(move |rest| rest.starts_with(&key));
        (first..).zip(same).filter_map(|(index, rest)| Some((index, Entry::parse(rest.lines().next()?)?)))
    }
}
