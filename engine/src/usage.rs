//! The choices that a writer makes, which should be the same throughout a book.

use shakkil_text::Mark;
use shakkil_text::convention::standard;
use shakkil_text::line::Unit;
use shakkil_text::particles::{Front, fronts};
use shakkil_text::render::{Marks, meant};
use shakkil_text::spelling::{is_left_alone, stem};
use shakkil_text::symbol::{ALIF, FA, LAM, MIM, NUN, Symbol, WAW, of};

use crate::lexicon::{Known, Lexicon};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    /// Whether fathatan stands on its alif or before it.
    Fathatan,
    /// Whether من and عن take a helping vowel before the article.
    HelpingVowel,
    /// A name, without its particles.
    Name(Box<[Symbol]>),
}

/// One choice, made on one word.
#[derive(Clone, Debug, PartialEq)]
pub struct Usage {
    pub unit: u32,
    pub topic: Topic,
    /// The marks of a name's stem, or else a single mark that stands for the habit.
    pub choice: Marks,
}

/// The [`Usage::choice`] of a fathatan on its alif, and of a helping vowel. The other habit is [`Mark::NONE`].
pub const SHOWN: Mark = Mark::FATHA;

/// From this level of the lexicon, a reading that can be a name or a word is the word: عَلَيَّ.
const EVERYDAY: u8 = 13;

pub fn usages(lexicon: &Lexicon, word: Unit<'_>) -> impl Iterator<Item = Usage> {
    let counts = word.is_marked() && !is_left_alone(word);
    let habit = counts
        .then(|| habit(word))
        .flatten()
        .map(|(topic, shown)| (topic, Marks::from(&[if shown { SHOWN } else { Mark::NONE }][..])));
    let name = counts.then(|| name(lexicon, word)).flatten();
    habit.into_iter().chain(name).map(move |(topic, choice)| Usage { unit: word.index() as u32, topic, choice })
}

fn habit(word: Unit<'_>) -> Option<(Topic, bool)> {
    const AYN: Symbol = of('ع');
    let before_article = word.after().is_some_and(|next| next.letters().starts_with(&[ALIF, LAM]));
    match (word.letters(), word.typed()) {
        ([.., ALIF], [.., before, last]) if (before.vowel() == Mark::FATHATAN) != (*last == Mark::FATHATAN) => {
            Some((Topic::Fathatan, *last == Mark::FATHATAN))
        }
        ([MIM, NUN] | [WAW | FA, MIM, NUN], [.., Mark::KASRA, last @ (Mark::SUKUN | Mark::FATHA)])
        | ([AYN, NUN] | [WAW | FA, AYN, NUN], [.., Mark::FATHA, last @ (Mark::SUKUN | Mark::KASRA)])
            if before_article =>
        {
            Some((Topic::HelpingVowel, *last != Mark::SUKUN))
        }
        _ => None,
    }
}

/// A word is taken for a name if its marks spell one, or spell no word where the letters are a name or unknown.
fn name(lexicon: &Lexicon, word: Unit<'_>) -> Option<(Topic, Marks)> {
    let letters = word.letters();
    let given = meant(word, word.typed());
    let mut marks = standard(letters, &given);
    marks.last_mut()?.get_or_insert(given[given.len() - 1]);
    let own = stem(letters, &marks.into_iter().collect::<Option<Marks>>().filter(|marks| marks.len() >= 3)?);
    let known = lexicon.readings(letters);
    let is_own = |known: &&Known| stem(letters, &known.marks) == own;
    let as_name = known
        .iter()
        .filter(is_own)
        .find(|known| known.entry.name || known.entry.also_name && known.entry.level < EVERYDAY);

    if as_name.is_none() && known.iter().any(|known| is_own(&known)) {
        return None;
    }
    let agrees = |front: &Front| front.length() + 3 <= own.len() && front.join(letters, &own[front.length()..]) == own;
    let start = match known.iter().filter(|known| known.entry.name).chain(as_name).map(|known| known.front).min() {
        Some(start) => start,
        None if known.is_empty() => fronts(letters).iter().filter(|front| agrees(front)).map(Front::length).max()?,
        None => return None,
    };
    let mut choice = Marks::from(&own[start..]);
    choice[0] = choice[0].vowel();
    Some((Topic::Name(letters[start..].into()), choice))
}
