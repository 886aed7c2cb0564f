//! Distinct lines of the lengths that are timed.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rand::prelude::*;
use shakkil_text::strip;

const BOOK_WORDS: usize = 100_000;

pub struct Texts {
    /// Shuffled, and distinct even without their marks.
    vowelled: Vec<String>,
    bare: Vec<String>,
}

pub fn characters(lines: &[String]) -> f64 {
    lines.iter().map(|line| line.chars().count()).sum::<usize>() as f64
}

fn distinct(lines: impl Iterator<Item = String>, count: usize) -> Result<Vec<String>> {
    let mut seen = HashSet::new();
    let lines: Vec<String> = lines.filter(|line| seen.insert(line.clone())).take(count).collect();
    ensure!(lines.len() == count, "the data folder has too little text");
    Ok(lines)
}

impl Texts {
    pub fn read(folder: &Path) -> Result<Self> {
        let mut paths = xshell::Shell::new()?.read_dir(folder)?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "txt"));
        let (mut vowelled, mut seen) = (Vec::new(), HashSet::new());
        for path in paths {
            let text = std::fs::read_to_string(&path).with_context(|| path.display().to_string())?;
            let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
            vowelled.extend(lines.filter(|line| !line.is_empty() && seen.insert(strip(line))));
        }
        vowelled.shuffle(&mut StdRng::seed_from_u64(1));
        let words: usize = vowelled.iter().map(|line| line.split(' ').count()).sum();
        ensure!(words >= 2 * BOOK_WORDS, "the .txt files in {} have under {} words", folder.display(), 2 * BOOK_WORDS);
        Ok(Self { bare: vowelled.iter().map(|line| strip(line)).collect(), vowelled })
    }

    /// 100,000 words: bare, and with the data's own marks.
    pub fn book(&self) -> (&[String], &[String]) {
        let mut words = 0;
        let short = self.bare.iter().take_while(|line| {
            words += line.split(' ').count();
            words < BOOK_WORDS
        });
        let lines = short.count() + 1;
        (&self.bare[..lines], &self.vowelled[..lines])
    }

    /// The starts of lines, exactly `length` characters long.
    pub fn cut(&self, length: usize, count: usize) -> Result<Vec<String>> {
        let cut = self.bare.iter().map(|line| line.chars().take(length).collect::<String>());
        distinct(cut.filter(|line| line.chars().count() == length), count)
    }

    /// Sentences of exactly `words` words, with no stop before their end.
    pub fn sentences(&self, words: usize, count: usize) -> Result<Vec<String>> {
        let sentences = self.bare.iter().flat_map(|line| line.split(['.', '؟', '?', '!', '…'])).filter_map(|part| {
            let part: Vec<&str> = part.split(' ').filter(|word| word.contains(char::is_alphabetic)).collect();
            part.get(..words).map(|part| part.join(" ") + ".")
        });
        distinct(sentences, count)
    }

    pub fn paragraphs(&self, count: usize) -> Result<Vec<String>> {
        distinct(self.bare.iter().filter(|line| (500..=1500).contains(&line.chars().count())).cloned(), count)
    }

    /// Bare lines that fill `bytes`. When the data runs out it comes again, each line behind the number of the round.
    pub fn filling(&self, bytes: usize) -> Vec<String> {
        let again = (2..).flat_map(|round| self.bare.iter().map(move |line| format!("{round} {line}")));
        let mut filled = 0;
        let fits = |line: &String| {
            filled += line.len() + 1;
            filled <= bytes
        };
        self.bare.iter().cloned().chain(again).take_while(fits).collect()
    }
}
