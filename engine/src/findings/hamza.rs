//! `missing-marks` for an alif that has lost its hamza.

use shakkil_text::Mark;
use shakkil_text::line::Unit;
use shakkil_text::render::meant;
use shakkil_text::style::merge;
use shakkil_text::symbol::{self, ALIF, FA, HAMZA_ABOVE, HAMZA_BELOW, MADDA, Symbol, WAW};

use crate::draft::Draft;
use crate::lexicon::{Known, Lexicon};
use crate::{Code, Finding};

/// By how many levels of the lexicon the spelling with a hamza must be commoner than a known word without one.
const LEAD: u8 = 6;
/// How common it must be, if the word is unknown as it stands. Unknown words are often names.
const LEAST: u8 = 4;

pub fn find(lexicon: &Lexicon, draft: &Draft<'_>, word: Unit<'_>) -> Option<Finding> {
    let letters = word.letters();
    let given = meant(word, word.typed());
    // After a typed fatha an alif is a long vowel, unless that fatha is a conjunction's.
    let is_long = |at: usize| at > 0 && given[at - 1].vowel() == Mark::FATHA && !matches!(letters[..at], [WAW | FA]);
    let alifs = || (0..letters.len() - 1).filter(|&at| letters[at] == ALIF && !is_long(at));
    alifs().next().filter(|_| !word.is_quranic())?;
    let level = |letters: &[Symbol]| {
        // A short name is not a particle and a word with a hamza.
        let plausible = |known: &&Known| known.front == 0 || letters[0] == WAW || letters.len() >= known.front + 3;
        let agreeing = |known: &&Known| merge(&given[..given.len() - 1], &known.marks).is_some();
        lexicon.readings(letters).iter().filter(plausible).filter(agreeing).map(Known::level).max()
    };
    let needed = match level(letters) {
        // A writer who marks a word but not its alif means a joining one.
        Some(_) if word.is_marked() => return None,
        own => own.map_or(LEAST, |own| own + LEAD),
    };
    let mut spellings: Vec<(u8, String)> = Vec::new();
    for (at, hamza) in alifs().flat_map(|at| [HAMZA_ABOVE, HAMZA_BELOW, MADDA].map(|hamza| (at, hamza))) {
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
