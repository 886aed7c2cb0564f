//! What the dictionaries give: pairs to train on, and the engine's glossary.

mod evidence;
mod glossary;
mod homographs;
mod stems;

use std::path::Path;

use anyhow::Result;
pub use glossary::{Args, run};
use shakkil_engine::translate::glossary::{Kind, Letter, spell};
use shakkil_text::symbol::{self, ALIF, MAQSURA};
use shakkil_text::{Line, Mark, Style};

use super::corpus;
use crate::data;

const DAGGER_ALIF: char = '\u{670}';
/// Pronouns, particles and irregular forms that the dictionary lacks, in its own format.
const CLOSED_CLASS: &str = include_str!("closed_class.tsv");

/// One sense of a word in Buckwalter's dictionary.
struct Lemma {
    /// With the fathas that the dictionary leaves out: before an alif, and at the end of a verb.
    word: String,
    stem: Vec<Letter>,
    kind: Kind,
    is_name: bool,
    glosses: Vec<String>,
    /// For a plain verb, the vowels that its imperfect can have.
    imperfect: Vec<Mark>,
}

impl Lemma {
    fn read_all(path: &Path) -> Result<Vec<Self>> {
        Ok(data::lines(path)?.iter().map(String::as_str).chain(CLOSED_CLASS.lines()).filter_map(Self::parse).collect())
    }

    fn parse(line: &str) -> Option<Self> {
        let mut columns = line.split('\t');
        let (cited, glosses, part, id) =
            (columns.next()?, columns.next()?, columns.next()?, columns.next().unwrap_or(""));
        let kind = match part {
            "VERB" => Kind::Perfect,
            "NOUN" | "ADJ" | "NOUN_PROP" => Kind::Noun,
            "ABBREV" => return None,
            _ => Kind::Particle,
        };
        // A word that never stands without a pronoun is glossed with one.
        let glosses = if cited.ends_with('-') { glosses.split(" + ").next()? } else { glosses };
        let word = with_fathas(&cited.replace('ٱ', "ا").replace('-', ""), kind == Kind::Perfect)?;
        let vowels = id.split_once('-').and_then(|(_, rest)| rest.split('_').next()).unwrap_or_default();
        let imperfect = [('a', Mark::FATHA), ('i', Mark::KASRA), ('u', Mark::DAMMA)];
        Some(Self {
            stem: spell(&word)?,
            word,
            kind,
            is_name: part == "NOUN_PROP",
            glosses: glosses.split(';').map(|gloss| gloss.trim().into()).collect(),
            imperfect: imperfect.iter().filter(|(name, _)| vowels.contains(*name)).map(|&(_, vowel)| vowel).collect(),
        })
    }

    /// The word after the article.
    fn definite(&self) -> String {
        let first = self.word.chars().next().unwrap_or_default();
        match symbol::letter(first) {
            Some(letter) if symbol::SUN.has(letter) => format!("ال{first}\u{651}{}", &self.word[first.len_utf8()..]),
            Some(ALIF) => format!("الِا{}", self.word[first.len_utf8()..].trim_start_matches(shakkil_text::is_mark)),
            _ => format!("الْ{}", self.word),
        }
    }
}

fn with_fathas(cited: &str, is_verb: bool) -> Option<String> {
    let line = Line::read(cited);
    let word = line.words().next().filter(|_| line.units().len() == 1)?;
    let (letters, mut marks) = (word.letters(), word.typed().to_vec());
    for (at, mark) in marks.iter_mut().enumerate() {
        let needed = letters.get(at + 1).map_or(is_verb, |next| [ALIF, MAQSURA].contains(next))
            || cited[word.places()[at].span.clone()].contains(DAGGER_ALIF);
        let is_long = [ALIF, MAQSURA, symbol::MADDA].contains(&letters[at]);
        if needed && !is_long && mark.vowel() == Mark::NONE && word.typed().get(at + 1) != Some(&Mark::FATHATAN) {
            *mark = mark.with_vowel(Mark::FATHA);
        }
    }
    Some(word.spell(cited, &marks, Style::default().order))
}

/// Each lemma with its first gloss, and each noun and adjective again with the article.
pub fn pairs(path: &Path) -> Result<Vec<corpus::Line>> {
    let mut pairs = Vec::new();
    for lemma in Lemma::read_all(path)? {
        let mut add = |arabic, english| pairs.push(corpus::Line { arabic, english, weight: 1.0 });
        if lemma.kind == Kind::Noun && !lemma.is_name {
            add(lemma.definite(), format!("the {}", lemma.glosses[0]));
        }
        add(lemma.word, lemma.glosses[0].clone());
    }
    Ok(pairs)
}
