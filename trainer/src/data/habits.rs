//! How thoroughly, and in whose spelling, a line is marked.

use shakkil_text::symbol::{self, ALIF, HAMZA_BELOW, LAM, MAQSURA};
use shakkil_text::{Line, Mark};

/// How many signs write `mark`.
pub fn signs(mark: Mark) -> usize {
    usize::from(mark.is_doubled()) + usize::from(mark.vowel() != Mark::NONE)
}

/// Marks for each Arabic letter: about 0.87 in fully marked text.
pub fn density(line: &Line) -> f64 {
    let letters = line.symbols().iter().filter(|&&symbol| symbol::is_letter(symbol)).count();
    line.typed().iter().copied().map(signs).sum::<usize>() as f64 / letters.max(1) as f64
}

/// Whether every word is marked, and none in a way that Tashkeela's test set never has: إِلَى, إِذَا, إِلَّا, إِمَّا,
/// لاَ, or a final ya without its dots.
pub fn has_corpus_habits(line: &Line) -> bool {
    line.words().all(|word| {
        let (letters, marks) = (word.letters(), word.typed());
        let foreign_at = |at: usize| match (&letters[at..], &marks[at..]) {
            (&[HAMZA_BELOW, second, ALIF | MAQSURA, ..], [Mark::KASRA, ..]) => {
                matches!(symbol::to_char(second), Some('ل' | 'ذ' | 'م')) && marks[at + 1].vowel() != Mark::SUKUN
            }
            ([LAM, ALIF, ..], [_, Mark::FATHA, ..]) => true,
            ([_, MAQSURA, ..], [mark, ..]) => mark.vowel() == Mark::KASRA,
            _ => false,
        };
        word.is_marked() && !(0..letters.len()).any(foreign_at)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_publishers_habits_are_told_apart() {
        assert!(has_corpus_habits(&Line::read("ذَهَبَ إلَى إِبِلِهِ لَا فِي 3")));
        for other in ["ذَهَبَ إِلَى", "وَإِذَا", "إِلَّا", "إِلاَّ", "إِمَّا", "لاَ", "فِى", "ذَهَبَ زيد"]
        {
            assert!(!has_corpus_habits(&Line::read(other)), "{other}");
        }
        assert_eq!(density(&Line::read("مَدَّ يد.")), 0.75);
    }
}
