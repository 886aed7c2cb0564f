//! Dictionary marks for bare text: a letter gets a mark only where every known reading of its word agrees.

use shakkil_text::Mark;
use shakkil_text::convention::lengthens;
use shakkil_text::render::Marks;
use shakkil_text::symbol::Symbol;

use crate::diacritizer::morphology::Uses;

/// A reading counts if it has this share of its word's uses.
const COMMON: f64 = 0.08;
/// A word that the analyser lacks must have been seen this often.
const ENOUGH: u32 = 3;

pub fn merge(uses: &mut Uses, other: Uses) {
    for (letters, readings) in other.0 {
        let known = uses.0.entry(letters).or_default();
        readings.into_iter().for_each(|(marks, count)| *known.entry(marks).or_default() += count);
    }
}

/// The marks that a word's common readings and its `analyses` agree on. A lone shadda leaves the vowel open.
pub fn agreed(letters: &[Symbol], uses: &Uses, analyses: impl Iterator<Item = Marks>) -> Vec<Mark> {
    let mut readings: Vec<Marks> = analyses.collect();
    let seen = uses.0.get(letters).into_iter().flatten();
    let total: u32 = seen.clone().map(|(_, count)| count).sum();
    // Uses alone cannot show that no other ending is possible.
    let judged = match readings.is_empty() {
        false => letters.len(),
        true if total >= ENOUGH => letters.len() - 1,
        true => 0,
    };
    readings.extend(seen.filter(|&(_, &count)| f64::from(count) >= COMMON * f64::from(total)).map(|(&marks, _)| marks));
    let both = |a: Mark, b: Mark| match a == b {
        true => a,
        false if a.is_doubled() && b.is_doubled() => Mark::SHADDA,
        false => Mark::NONE,
    };
    let at = |at: usize| readings.iter().filter(|_| at < judged).map(|reading| reading[at]).reduce(both);
    let mut marks: Vec<Mark> = (0..letters.len()).map(|letter| at(letter).unwrap_or_default()).collect();
    // A waw or ya left open after its own vowel would be read as long, so that vowel is left open too.
    for at in 1..letters.len() {
        let open = marks[at] == Mark::NONE && readings.iter().any(|reading| reading[at] != Mark::NONE);
        if open && lengthens(marks[at - 1], letters[at]) {
            marks[at - 1] = marks[at - 1].with_vowel(Mark::NONE);
        }
    }
    marks
}

#[cfg(test)]
mod tests {
    use shakkil_text::Line;

    use super::super::clean::respell;
    use super::*;

    fn check(seen: &str, analyses: &str, bare: &str, expected: &str) {
        let mut uses = Uses::default();
        uses.add(seen);
        let analyses = Line::read(analyses);
        let marks = |word: shakkil_text::line::Unit<'_>| {
            agreed(word.letters(), &uses, analyses.words().map(|word| word.typed().into()))
        };
        assert_eq!(respell(bare, &Line::read(bare), marks), expected);
    }

    #[test]
    fn only_what_every_reading_has_is_marked() {
        check("", "مُعَلِّمٌ مُعَلَّمٍ", "معلم", "مُعَلّم");
        check("كُتُبٌ", "كَتَبَ", "كتب", "كتب");
        check(&format!("{}كُتُبٌ", "كَتَبَ ".repeat(20)), "كَتَبَ", "كتب", "كَتَبَ");
    }

    #[test]
    fn an_open_letter_is_never_made_to_look_like_a_long_vowel() {
        check("", "قَاضِي قَاضِيَ", "قاضي", "قَاضي");
        check("", "كَبِيرٌ كَبِيرُ", "كبير", "كَبِير");
    }

    #[test]
    fn a_word_that_the_analyser_lacks_needs_several_uses_and_keeps_its_ending_open() {
        check("قَلَمٌ قَلَمٌ", "", "قلم", "قلم");
        check("قَلَمٌ قَلَمٌ قَلَمٌ", "", "قلم", "قَلَم");
    }
}
