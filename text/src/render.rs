//! From a word's reading to the marks that a house style writes.

use crate::convention::move_off_alif;
use crate::line::{LONGEST_WORD, Unit};
use crate::mark::Mark;
use crate::spelling::ending;
use crate::style::{Fathatan, Marking, Style};
use crate::symbol::{self, ALIF, MAQSURA, TA_MARBUTA};

/// The marks of one word, without a trip to the heap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Marks {
    marks: [Mark; LONGEST_WORD],
    length: u8,
}

impl Marks {
    pub fn push(&mut self, mark: Mark) {
        self.marks[usize::from(self.length)] = mark;
        self.length += 1;
    }
}

impl FromIterator<Mark> for Marks {
    fn from_iter<I: IntoIterator<Item = Mark>>(marks: I) -> Self {
        let mut all = Self::default();
        marks.into_iter().for_each(|mark| all.push(mark));
        all
    }
}

impl From<&[Mark]> for Marks {
    fn from(marks: &[Mark]) -> Self {
        marks.iter().copied().collect()
    }
}

impl std::ops::Deref for Marks {
    type Target = [Mark];

    fn deref(&self) -> &[Mark] {
        &self.marks[..self.length.into()]
    }
}

impl std::ops::DerefMut for Marks {
    fn deref_mut(&mut self) -> &mut [Mark] {
        &mut self.marks[..self.length.into()]
    }
}

/// What `typed` says about the word's reading, wherever the writer puts the marks of an alif.
pub fn meant(word: Unit<'_>, typed: &[Mark]) -> Marks {
    let mut marks = Marks::from(typed);
    move_off_alif(word.letters(), &mut marks);
    marks
}

/// Whether a reader stops after the word.
pub fn is_before_stop(word: Unit<'_>) -> bool {
    let mut later = std::iter::successors(word.after(), Unit::after).map(|unit| unit.letters()[0]).take(4);
    later.find(|&next| !matches!(next, symbol::CLOSING | symbol::QUOTE)).is_none_or(symbol::is_stop)
}

/// The marks to write for `reading`, on a word that has `typed`. Typed marks stay as and where they are.
pub fn written(word: Unit<'_>, typed: &[Mark], reading: &[Mark], style: &Style) -> Marks {
    let letters = word.letters();
    let mut marks = Marks::from(reading);
    let end = ending(letters, reading);
    let inflected = letters.len() > 1 && marks[end].vowel() != Mark::NONE;
    match style.marking {
        Marking::NoCaseEndings | Marking::Ambiguous if inflected && marks[end] != Mark::SUKUN => {
            marks[end] = marks[end].with_vowel(Mark::NONE);
        }
        Marking::Pausal if inflected && is_before_stop(word) && marks[end].vowel() != Mark::FATHATAN => {
            let silent = letters[end] == TA_MARBUTA || marks[end].is_doubled();
            marks[end] = marks[end].with_vowel(if silent { Mark::NONE } else { Mark::SUKUN });
        }
        Marking::Pausal if letters[end] == TA_MARBUTA && is_before_stop(word) => marks[end] = Mark::NONE,
        _ => {}
    }
    for at in (1..letters.len()).filter(|&at| matches!(letters[at], ALIF | MAQSURA)) {
        let vowel = marks[at - 1].vowel();
        let by_style = style.fathatan == Fathatan::OnAlif && vowel == Mark::FATHATAN && letters[at] == ALIF;
        let by_writer = typed[at] == vowel && matches!(vowel, Mark::FATHA | Mark::FATHATAN);
        if typed[at - 1].vowel() == Mark::NONE && (by_writer || by_style && typed[at] == Mark::NONE) {
            marks[at - 1] = marks[at - 1].with_vowel(Mark::NONE);
            marks[at] = vowel;
        }
    }
    for (mark, &typed) in marks.iter_mut().zip(typed) {
        if !typed.grows_into(*mark) {
            *mark = typed;
        }
    }
    marks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::line::Line;

    /// Checks the first word of `text`.
    fn check(text: &str, reading: &str, style: &Style, expected: &str) {
        let line = Line::read(text);
        let word = line.unit(0).unwrap();
        let marks = written(word, word.typed(), Line::read(reading).typed(), style);
        assert_eq!(word.spell(text, &marks, style.order), expected);
    }

    #[test]
    fn fathatan_goes_where_the_writer_or_else_the_style_puts_it() {
        let on_alif = Style { fathatan: Fathatan::OnAlif, ..Style::default() };
        check("كتابا", "كِتَابًا", &on_alif, "كِتَاباً");
        check("كتابًا", "كِتَابًا", &on_alif, "كِتَابًا");
        check("جداً", "جِدًّا", &Style::default(), "جِدّاً");
    }

    #[test]
    fn endings_can_be_left_off() {
        let style = Style { marking: Marking::NoCaseEndings, ..Style::default() };
        check("عربي", "عَرَبِيٌّ", &style, "عَرَبِيّ");
        check("كتابا", "كِتَابًا", &style, "كِتَابا");
        check("من", "مِنْ", &style, "مِنْ");
        check("بيتٌ", "بَيْتٌ", &style, "بَيْتٌ");
    }

    #[test]
    fn a_pause_silences_the_ending() {
        let style = Style { marking: Marking::Pausal, ..Style::default() };
        check("كتاب».", "كِتَابٌ", &style, "كِتَابْ");
        check("كتاب جديد", "كِتَابٌ", &style, "كِتَابٌ");
        check("مدرسة،", "مَدْرَسَةً", &style, "مَدْرَسَة");
        check("كتابا", "كِتَابًا", &style, "كِتَابًا");
    }
}
