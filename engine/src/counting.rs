//! The case of a thing counted in digits. The network is shown that there is a number, but not which.

use shakkil_text::Mark;
use shakkil_text::line::Unit;
use shakkil_text::symbol::TA_MARBUTA;

use crate::Scores;
use crate::lexicon::{Known, Lexicon};

/// How far the score of a wrong case falls.
const RULED_OUT: f32 = 8.0;

/// The word's scores with its case set by the number before it, if it is a noun that the number counts: accusative
/// after 11 to 99, and else genitive. The network still decides whether it has tanwin.
pub fn agree(lexicon: &Lexicon, word: Unit<'_>, scores: &[Scores]) -> Option<Vec<Scores>> {
    let number = word.before()?.number()?;
    let is_year = (1001..2100).contains(&number) && (number % 100 != 0 || number >= 1900);
    let known = lexicon.readings(word.letters());
    let commonest = known.iter().max_by_key(|known| known.level()).filter(|_| !is_year)?;
    // Only a noun takes tanwin.
    let is_noun = |known: &Known| {
        known.front == 0
            && !known.entry.name
            && known.level() == commonest.level()
            && known.marks.last().is_some_and(|last| last.is_tanwin())
    };
    known.iter().find(|known| is_noun(known))?;
    let feminine = word.letters().ends_with(&[TA_MARBUTA]);
    let moves: &[(Mark, Mark)] = match number % 100 {
        11.. if feminine => {
            &[(Mark::KASRATAN, Mark::FATHATAN), (Mark::DAMMATAN, Mark::FATHATAN), (Mark::KASRA, Mark::FATHA)]
        }
        // Any other noun would show its tanwin with an alif.
        11.. => &[(Mark::KASRA, Mark::FATHA)],
        0 => &[(Mark::FATHATAN, Mark::KASRATAN), (Mark::DAMMATAN, Mark::KASRATAN), (Mark::FATHA, Mark::KASRA)],
        _ => &[(Mark::FATHATAN, Mark::KASRATAN), (Mark::DAMMATAN, Mark::KASRATAN)],
    };
    let mut scores = scores.to_vec();
    let last = scores.last_mut()?;
    for (doubling, &(wrong, right)) in
        [Mark::NONE, Mark::SHADDA].into_iter().flat_map(|doubling| moves.iter().map(move |it| (doubling, it)))
    {
        let [wrong, right] = [wrong, right].map(|vowel| doubling.with_vowel(vowel).class());
        last[right] = last[right].max(last[wrong]);
        last[wrong] = last[wrong].min(last[right] - RULED_OUT);
    }
    Some(scores)
}
