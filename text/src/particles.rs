//! The particles and the article that are written joined to the front of a word.

use crate::mark::Mark;
use crate::render::Marks;
use crate::symbol::{ALIF, BA, FA, KAF, LAM, SUN, Symbol, WAW, of};

/// One way to take the front of a word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Front {
    /// The marks of the particles and the article. The word proper starts after them.
    pub marks: Marks,
    pub article: bool,
}

impl Front {
    pub fn length(&self) -> usize {
        self.marks.len()
    }

    /// The marks of the whole word, given those of the word proper.
    pub fn join(&self, letters: &[Symbol], rest: &[Mark]) -> Marks {
        let mut marks: Marks = self.marks.iter().chain(rest).copied().collect();
        if self.article {
            add_article(letters, self.length(), &mut marks);
        }
        marks
    }
}

/// Every way to take the front of a word, starting with no front at all.
pub fn fronts(letters: &[Symbol]) -> Vec<Front> {
    const SIN: Symbol = of('س');
    let mut fronts = Vec::new();
    let mut add = |parts: [&[Mark]; 2], article: bool| {
        let marks: Marks = parts.into_iter().flatten().copied().collect();
        if marks.is_empty() || marks.len() + 2 <= letters.len() {
            fronts.push(Front { marks, article });
        }
    };
    let conjunctions: &[&[Mark]] = if matches!(letters, [WAW | FA, ..]) { &[&[], &[Mark::FATHA]] } else { &[&[]] };
    for &conjunction in conjunctions {
        add([conjunction, &[]], false);
        let rest = &letters[conjunction.len()..];
        let particles: &[Mark] = match rest {
            [BA, ..] => &[Mark::KASRA],
            [KAF | SIN, ..] => &[Mark::FATHA],
            [LAM, ..] => &[Mark::KASRA, Mark::FATHA],
            _ => &[],
        };
        particles.iter().for_each(|&particle| add([conjunction, &[particle]], false));
        match rest {
            [ALIF, LAM, ..] => add([conjunction, &[Mark::NONE; 2]], true),
            [BA | KAF, ALIF, LAM, ..] => add([conjunction, &[particles[0], Mark::NONE, Mark::NONE]], true),
            // After ل the article loses its alif, and before another lam it is not written at all.
            [LAM, LAM, ..] => [&[Mark::KASRA, Mark::NONE][..], &[Mark::KASRA]]
                .into_iter()
                .for_each(|lam| add([conjunction, lam], true)),
            _ => {}
        }
    }
    fronts
}

/// Gives the article before `start` its sound: a sukun, a kasra before a joining alif, or a doubled sun letter.
pub fn add_article(letters: &[Symbol], start: usize, marks: &mut [Mark]) {
    match letters[start] {
        sun if SUN.has(sun) => marks[start] = Mark::SHADDA.with_vowel(marks[start].vowel()),
        ALIF => marks[start - 1] = Mark::KASRA,
        _ => marks[start - 1] = Mark::SUKUN,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::line::Line;

    fn check(whole: &str, rest: &str) {
        let (whole, rest) = (Line::read(whole), Line::read(rest));
        let fitting =
            fronts(whole.symbols()).into_iter().filter(|front| whole.symbols()[front.length()..] == *rest.symbols());
        assert!(fitting.map(|front| front.join(whole.symbols(), rest.typed())).any(|marks| *marks == *whole.typed()));
    }

    #[test]
    fn a_front_and_the_word_proper_make_the_whole_word() {
        check("وَجَدَ", "وَجَدَ");
        check("وَبِالْقَلَمِ", "قَلَمِ");
        check("فَالشَّمْسُ", "شَمْسُ");
        check("لِلِاسْمِ", "اسْمِ");
        check("لِلُّغَةِ", "لُغَةِ");
        check("سَيَكْتُبُ", "يَكْتُبُ");
    }
}
