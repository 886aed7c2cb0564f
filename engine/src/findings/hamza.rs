//! `missing-marks` for an alif that has lost its hamza.

use shakkil_text::line::{State, Unit};
use shakkil_text::symbol::{self, ALIF, HAMZA_ABOVE, HAMZA_BELOW, MADDA};

use crate::draft::Draft;
use crate::lexicon::{Known, Lexicon};
use crate::{Code, Finding};

/// By how many levels of the lexicon the spelling with a hamza must be commoner than a known word without one.
const LEAD: u8 = 6;
/// How common it must be, if the word is unknown as it stands. Unknown words are often names.
const LEAST: u8 = 4;

pub fn find(lexicon: &Lexicon, draft: &Draft<'_>, word: Unit<'_>) -> Option<Finding> {
    let letters = word.letters();
    let alifs =
        || (0..letters.len() - 1).filter(|&at| letters[at] == ALIF && word.places()[at].state != State::Malformed);
    alifs().next().filter(|_| !word.is_quranic())?;
    let level = |letters: &[_]| lexicon.readings(letters).iter().map(Known::level).max();
    let needed = level(letters).map_or(LEAST, |own| own + LEAD);
    let mut spellings: Vec<(u8, String)> = Vec::new();
    for (at, hamza) in alifs()
        .flat_map(|at| [HAMZA_ABOVE, HAMZA_BELOW, MADDA].map(|hamza| (at, hamza)))
        .filter(|_| needed < Known::COMMONEST)
    {
        let respelled = [&letters[..at], &[hamza], &letters[at + 1..]].concat();
        if let Some(level) = level(&respelled).filter(|&level| level >= needed) {
            spellings.push((level, word.respell(draft.text, at, symbol::to_char(hamza)?)));
        }
    }
    spellings.sort_by_key(|&(level, _)| std::cmp::Reverse(level));
    let suggestions: Vec<String> = spellings.into_iter().map(|(_, spelling)| spelling).collect();
    let message = "An alif in this word seems to lack its hamza.";
    (!suggestions.is_empty()).then(|| Finding::on(word, Code::MissingMarks, message.into(), suggestions))
}
