//! The standard convention: one spelling of a word's marks, whatever its source's habits.
//!
//! `None` stands for a letter that the source left open.

use crate::line::Unit;
use crate::mark::Mark;
use crate::render::Marks;
use crate::symbol::{
    ALIF, BA, FA, HA, HAMZA_BELOW, KAF, LAM, MADDA, MAQSURA, MIM, NUN, PROCLITICS, SUN, Symbol, WAW, YA, of,
};

/// A word's typed marks in the standard convention, with the helping vowel that the next word calls for.
pub fn in_context(word: Unit<'_>) -> Vec<Option<Mark>> {
    let mut marks = standard(word.letters(), word.typed());
    if let Some(next) = word.after() {
        join(word.letters(), &mut marks, next.letters());
    }
    marks
}

/// The marks of one word in the standard convention.
pub fn standard(letters: &[Symbol], found: &[Mark]) -> Vec<Option<Mark>> {
    if found.iter().all(|&mark| mark == Mark::NONE) {
        return vec![is_abbreviation(letters).then_some(Mark::NONE); letters.len()];
    }
    let mut marks = found.to_vec();
    // Recitation spelling doubles a first letter to show assimilation across words.
    marks[0] = marks[0].vowel();
    move_off_alif(letters, &mut marks);
    let mut out: Vec<Option<Mark>> = Vec::with_capacity(letters.len());
    for (at, (&letter, &mark)) in letters.iter().zip(&marks).enumerate() {
        let next = letters.get(at + 1).copied();
        let long = out.last().copied().flatten().is_some_and(|before| lengthens(before, letter));
        out.push(match (letter, mark) {
            (_, Mark::NONE | Mark::SUKUN) if long => Some(Mark::NONE),
            (_, Mark::SHADDA) => None,
            (ALIF | MADDA | MAQSURA, _) => Some(mark),
            _ if mark != Mark::NONE => Some(mark),
            (HAMZA_BELOW, _) if next.is_some() => Some(Mark::KASRA),
            (LAM, _) if next.is_some_and(|next| SUN.has(next) && marks[at + 1].is_doubled()) => Some(Mark::NONE),
            (LAM, _) if is_moon_article(letters, at) => Some(Mark::SUKUN),
            _ => None,
        });
    }
    out
}

/// A lone letter that is no word by itself, such as the م after a year.
pub fn is_abbreviation(letters: &[Symbol]) -> bool {
    matches!(letters, &[letter] if !PROCLITICS.has(letter))
}

/// Whether a bare `letter` is the long form of the vowel before it.
pub fn lengthens(before: Mark, letter: Symbol) -> bool {
    matches!((before.vowel(), letter), (Mark::DAMMA, WAW) | (Mark::KASRA, YA | MAQSURA))
}

/// Moves a fatha or fathatan written on an alif (لاَ, كتاباً) to the letter that it belongs to, and clears the alif.
pub fn move_off_alif(letters: &[Symbol], marks: &mut [Mark]) {
    for (at, &letter) in letters.iter().enumerate() {
        if at > 0 && matches!(letter, ALIF | MAQSURA) {
            let open = marks[at - 1].vowel() == Mark::NONE;
            if marks[at] == Mark::FATHATAN || (marks[at] == Mark::FATHA && open) {
                marks[at - 1] = marks[at - 1].with_vowel(marks[at]);
                marks[at] = Mark::NONE;
            }
        }
        if matches!(letter, ALIF | MADDA) {
            marks[at] = Mark::NONE;
        }
    }
}

/// Whether the lam at `at` follows the article's alif and is sounded.
fn is_moon_article(letters: &[Symbol], at: usize) -> bool {
    let opens_word = matches!(letters[..at], [ALIF] | [WAW | FA | BA | KAF, ALIF] | [WAW | FA, BA | KAF, ALIF]);
    let stem = &letters[at + 1..];
    opens_word && stem.len() >= if at == 1 { 1 } else { 3 } && stem[0] != ALIF && !SUN.has(stem[0])
}

/// A complete reading of `word`, with the helping vowel that the next word calls for.
pub fn joined(word: Unit<'_>, reading: &[Mark]) -> Marks {
    let Some(next) = word.after().filter(|next| next.letters()[0] == ALIF) else { return reading.into() };
    let mut marks: Vec<Option<Mark>> = reading.iter().copied().map(Some).collect();
    join(word.letters(), &mut marks, next.letters());
    marks.into_iter().flatten().collect()
}

/// Turns a final sukun into a helping vowel if the `next` word starts with a joining alif.
pub fn join(letters: &[Symbol], marks: &mut [Option<Mark>], next: &[Symbol]) {
    const TA: Symbol = of('ت');
    let [.., before, last] = marks else { return };
    if next.first() != Some(&ALIF) {
        return;
    }
    if letters.ends_with(&[WAW, ALIF]) && *before == Some(Mark::SUKUN) {
        *before = Some(Mark::DAMMA);
    } else if *last == Some(Mark::SUKUN) {
        *last = Some(match (letters, *before) {
            ([.., MIM, NUN], Some(Mark::KASRA)) if letters.len() <= 4 && next.starts_with(&[ALIF, LAM]) => Mark::FATHA,
            ([_, .., HA, MIM], Some(Mark::KASRA)) => Mark::DAMMA,
            ([_, .., HA | KAF | TA, MIM], Some(mark)) if mark.vowel() == Mark::DAMMA => Mark::DAMMA,
            _ => Mark::KASRA,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::line::Line;
    use crate::style::Order;

    /// Checks the first word of `text`. An open letter is followed by `?`.
    fn check(text: &str, expected: &str) {
        let line = Line::read(text);
        let word = line.unit(0).unwrap();
        let mut spelled = String::new();
        for (&letter, mark) in word.letters().iter().zip(in_context(word)) {
            spelled.extend(crate::symbol::to_char(letter));
            spelled.extend(mark.map_or(vec!['?'], |mark| mark.signs(Order::ShaddaFirst).collect()));
        }
        assert_eq!(spelled, expected);
    }

    #[test]
    fn habits_are_evened_out() {
        check("إلَى", "إِلَى");
        check("لاَ", "لَا");
        check("كِتَاباً", "كِتَابًا");
        check("يَقُوْلُ", "يَقُولُ");
        check("البَيْتِ", "الْبَيْتِ");
    }

    #[test]
    fn open_letters_stay_open() {
        check("كَتب", "كَت?ب?");
        check("في", "ف?ي?");
        check("م", "م");
    }

    #[test]
    fn a_joining_alif_calls_for_a_helping_vowel() {
        check("مِنْ البيت", "مِنَ");
        check("مِنْ ابنه", "مِنِ");
        check("عَلَيْهِمْ السلام", "عَلَيْهِمُ");
        check("رَأَوْا النجم", "رَأَوُا");
        check("مِنْ، البيت", "مِنْ");
    }
}
