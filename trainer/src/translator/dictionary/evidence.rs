//! How common each sense is: how often its gloss stands in the translation of a sentence that may hold it.

use std::collections::HashMap;

use rayon::prelude::*;
use shakkil_engine::translate::glossary::{Entry, Glossary, spell};
use shakkil_text::{Line, strip};

/// Words of a gloss that carry none of its meaning.
const EMPTY: [&str; 8] = ["be", "become", "make", "a", "the", "of", "to", "up"];

/// A rough English stem, the same for "teach", "teaches" and "teaching".
fn stem(word: &str) -> String {
    let word = word.to_lowercase();
    let cut = ["ing", "ies", "ied", "es", "ed", "s", "e", "y"].iter().find_map(|ending| word.strip_suffix(ending));
    cut.filter(|stem| stem.len() >= 3 || word.ends_with("ing")).unwrap_or(&word).into()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// The word that stands for each gloss of an entry.
fn heads(entry: &Entry) -> impl Iterator<Item = String> {
    let head = |gloss| words(gloss).find(|word| !EMPTY.contains(word)).or(words(gloss).next());
    entry.gloss.split([',', '/']).filter_map(head).map(stem)
}

/// For each of `entries`, the sentences that bear it out, beyond those that would by chance.
pub fn count(entries: &[Entry], pairs: &[(String, String)]) -> Vec<f64> {
    let mut by_english: HashMap<String, Vec<u32>> = HashMap::new();
    let mut by_arabic: HashMap<String, Vec<u32>> = HashMap::new();
    let note = |index: &mut HashMap<String, Vec<u32>>, word, at| {
        let sentences = index.entry(word).or_default();
        sentences.extend((sentences.last() != Some(&at)).then_some(at));
    };
    for ((arabic, english), at) in pairs.iter().zip(0..) {
        words(english).for_each(|word| note(&mut by_english, stem(word), at));
        Line::read(arabic).words().for_each(|word| note(&mut by_arabic, strip(&arabic[word.span()]), at));
    }
    let glossary = Glossary::new(entries);
    let of_word = |(word, sentences): (&String, &Vec<u32>)| {
        let mut found = glossary.matches(&spell(word).unwrap_or_default());
        found.sort_by_key(|found| found.index);
        found.dedup_by_key(|found| found.index);
        let tally = found.into_iter().map(|found| {
            let lists: Vec<&Vec<u32>> = heads(&found.entry).filter_map(|head| by_english.get(&head)).collect();
            let hits = sentences.iter().filter(|at| lists.iter().any(|list| list.binary_search(at).is_ok())).count();
            let share = lists.iter().map(|list| list.len()).max().unwrap_or(0) as f64 / pairs.len() as f64;
            (found.index, hits as f64 - (2.0 * share).min((1.0 + share) / 2.0) * sentences.len() as f64)
        });
        tally.collect::<Vec<_>>()
    };
    let mut words: Vec<_> = by_arabic.iter().collect();
    words.sort_unstable();
    let mut counts = vec![0.0; entries.len()];
    for (index, surplus) in words.into_par_iter().flat_map_iter(of_word).collect::<Vec<_>>() {
        counts[index] += surplus;
    }
    counts.into_iter().map(|count: f64| count.max(0.0)).collect()
}
