//! Words as the glossary compares them.

use shakkil_text::symbol::{self, ALIF, HAMZA, MAQSURA, Symbol};
use shakkil_text::{Line, Mark};

pub type Letter = (Symbol, Mark);

/// Which affixes a stem takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// Nouns, adjectives and names, singular or plural.
    Noun,
    Perfect,
    /// With ي for its person.
    Imperfect,
    Imperative,
    Particle,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Noun, Self::Perfect, Self::Imperfect, Self::Imperative, Self::Particle];
}

/// The letters of `text`, if it is one word. Every hamza is without its seat, which changes with the vowels around it,
/// and fathatan is on the consonant.
pub fn spell(text: &str) -> Option<Vec<Letter>> {
    let line = Line::read(text);
    let word = line.words().next().filter(|_| line.words().count() == 1)?;
    let mut letters: Vec<Letter> = Vec::new();
    for (&letter, &mark) in word.letters().iter().zip(word.typed()) {
        match (letter, letters.last_mut()) {
            (symbol::MADDA, _) => letters.extend([(HAMZA, Mark::FATHA), (ALIF, Mark::NONE)]),
            (symbol::HAMZA_BELOW, _) if mark == Mark::NONE => letters.push((HAMZA, Mark::KASRA)),
            (ALIF | MAQSURA, Some((_, before))) if mark == Mark::FATHATAN => {
                *before = before.with_vowel(mark);
                letters.push((letter, Mark::NONE));
            }
            _ if symbol::to_char(letter).is_some_and(|c| "أإؤئ".contains(c)) => letters.push((HAMZA, mark)),
            _ => letters.push((letter, mark)),
        }
    }
    Some(letters)
}

/// Whether a letter typed with `typed` can be one that has `known`. A vowel typed without a shadda means none.
pub fn agrees(typed: Mark, known: Mark) -> bool {
    typed == Mark::NONE
        || typed == known
        || (typed == Mark::SHADDA && known.is_doubled())
        || (typed == Mark::SUKUN && known == Mark::NONE)
}

/// How many vowels of `typed` contradict the stem, or `None` if a shadda does. The last vowel is an inflection.
pub fn contradictions(typed: &[Letter], known: &[Mark]) -> Option<usize> {
    let mut count = 0;
    for (at, (&(letter, typed), &mark)) in typed.iter().zip(known).enumerate() {
        if typed != Mark::NONE && typed.is_doubled() != mark.is_doubled() {
            return None;
        }
        count += usize::from(at + 1 < known.len() && letter != ALIF && !agrees(typed, mark));
    }
    Some(count)
}
