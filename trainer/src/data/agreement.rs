//! Dictionary marks for bare text: a letter gets a mark only where every known reading of its word agrees.

use std::collections::HashMap;

use shakkil_text::symbol::Symbol;
use shakkil_text::{Line, Mark, convention};

/// A reading counts if it has this share of its word's uses.
const COMMON: f64 = 0.08;
/// A word that the analyser lacks must have been seen this often.
const ENOUGH: u32 = 3;

/// `None` for a letter that the text leaves open.
type Reading = Vec<Option<Mark>>;

/// How often vowelled text reads each word each way.
#[derive(Default)]
pub struct Uses(HashMap<Vec<Symbol>, Vec<(Reading, u32)>>);

impl Uses {
    pub fn add(&mut self, line: &Line) {
        for word in line.words().filter(|word| word.is_marked()) {
            self.count(word.letters(), convention::standard(word.letters(), word.typed()), 1);
        }
    }

    pub fn merge(&mut self, other: Self) {
        for (letters, readings) in other.0 {
            readings.into_iter().for_each(|(reading, uses)| self.count(&letters, reading, uses));
        }
    }

    fn count(&mut self, letters: &[Symbol], reading: Reading, uses: u32) {
        let readings = self.0.entry(letters.into()).or_default();
        match readings.iter_mut().find(|(known, _)| *known == reading) {
            Some((_, count)) => *count += uses,
            None => readings.push((reading, uses)),
        }
    }

    /// The marks that the word's common readings and its `analyses` agree on. A lone shadda leaves the vowel open.
    pub fn agreed<'a>(&self, letters: &[Symbol], analyses: impl Iterator<Item = &'a [Mark]>) -> Vec<Mark> {
        let mut readings: Vec<Reading> = analyses.map(|marks| marks.iter().copied().map(Some).collect()).collect();
        let seen = self.0.get(letters).map_or(&[][..], Vec::as_slice);
        let total: u32 = seen.iter().map(|(_, uses)| uses).sum();
        // Uses alone cannot show that no other ending is possible.
        let judged = match readings.is_empty() {
            false => letters.len(),
            true if total >= ENOUGH => letters.len() - 1,
            true => 0,
        };
        let common = seen.iter().filter(|&&(_, uses)| f64::from(uses) >= COMMON * f64::from(total));
        readings.extend(common.map(|(reading, _)| reading.clone()));
        let both = |a: Mark, b: Mark| match a == b {
            true => a,
            false if a.is_doubled() && b.is_doubled() => Mark::SHADDA,
            false => Mark::NONE,
        };
        let at = |at: usize| readings.iter().filter(|_| at < judged).filter_map(|reading| reading[at]).reduce(both);
        (0..letters.len()).map(|letter| at(letter).unwrap_or_default()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::super::clean::respell;
    use super::*;

    fn check(seen: &str, analyses: &str, bare: &str, expected: &str) {
        let mut uses = Uses::default();
        uses.add(&Line::read(seen));
        let analyses = Line::read(analyses);
        let marks =
            |word: shakkil_text::line::Unit<'_>| uses.agreed(word.letters(), analyses.words().map(|word| word.typed()));
        assert_eq!(respell(bare, &Line::read(bare), marks), expected);
    }

    #[test]
    fn only_what_every_reading_has_is_marked() {
        check("", "مُعَلِّمٌ مُعَلَّمٍ", "معلم", "مُعَلّم");
        check("كُتُبٌ", "كَتَبَ", "كتب", "كتب");
        check(&format!("{}كُتُبٌ", "كَتَبَ ".repeat(20)), "كَتَبَ", "كتب", "كَتَبَ");
    }

    #[test]
    fn a_word_that_the_analyser_lacks_needs_several_uses_and_keeps_its_ending_open() {
        check("قَلَمٌ قَلَمٌ", "", "قلم", "قلم");
        check("قَلَمٌ قَلَمٌ قَلمٌ", "", "قلم", "قَلَم");
    }
}
