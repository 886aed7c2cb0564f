//! Measures how well glosses tell apart words that differ only in their marks.

use std::collections::BTreeMap;

use shakkil_engine::translate::glossary::{Glossary, Kind};
use shakkil_text::strip;
use shakkil_text::symbol::{ALIF, HAMZA, MAQSURA, TA_MARBUTA, YA};

use super::Lemma;

/// A sense is common if this many sentences bear it out.
const COMMON: f64 = 20.0;

/// The word with clitics and endings. Neither dictionary lists such forms.
fn inflections(lemma: &Lemma) -> Option<[String; 2]> {
    let &(last, _) = lemma.stem.last().filter(|(last, _)| ![ALIF, MAQSURA, YA, HAMZA].contains(last))?;
    let word = &lemma.word;
    match lemma.kind {
        Kind::Perfect => Some([format!("وَ{word}تْ"), format!("فَ{word}هُمْ")]),
        Kind::Noun if !lemma.is_name => {
            let bound = if last == TA_MARBUTA { word.replace('ة', "ت") } else { word.clone() };
            Some([format!("وَ{}ُ", lemma.definite()), format!("بِ{bound}ِهَا")])
        }
        _ => None,
    }
}

/// Of the pairs of common words that are spelled alike and share no gloss: how many are told apart, and how many there
/// are. A pair is told apart if each inflection of each word gets its own gloss and not the other's.
pub fn measure(glossary: &Glossary, lemmas: &[Lemma], counts: &[f64]) -> (usize, usize) {
    // A word with several senses stands here with its commonest.
    let mut words: BTreeMap<(String, Kind), (&Lemma, f64)> = BTreeMap::new();
    for (lemma, &count) in
        lemmas.iter().zip(counts).filter(|(lemma, count)| **count >= COMMON && inflections(lemma).is_some())
    {
        let commonest = words.entry((lemma.word.clone(), lemma.kind)).or_insert((lemma, count));
        if count > commonest.1 {
            *commonest = (lemma, count);
        }
    }
    let mut alike: BTreeMap<String, Vec<&Lemma>> = BTreeMap::new();
    words.values().for_each(|(lemma, _)| alike.entry(strip(&lemma.word)).or_default().push(lemma));
    let tells = |own: &Lemma, other: &Lemma| {
        inflections(own).into_iter().flatten().all(|form| {
            let gloss = glossary.gloss(&form).unwrap_or_default();
            let gives = |lemma: &Lemma| gloss.split([',', ';']).any(|given| given.trim() == lemma.glosses[0]);
            gives(own) && !gives(other)
        })
    };
    let pairs = alike
        .values()
        .flat_map(|all| all.iter().enumerate().flat_map(move |(at, a)| all[..at].iter().map(move |b| (a, b))));
    let distinct = pairs.filter(|(a, b)| a.glosses.iter().all(|gloss| !b.glosses.contains(gloss)));
    distinct.fold((0, 0), |(told, all), (a, b)| (told + usize::from(tells(a, b) && tells(b, a)), all + 1))
}
