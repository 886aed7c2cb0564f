//! Diacritic and word error rates.

use std::fmt;

use shakkil_text::line::Unit;
use shakkil_text::symbol::{self, Symbol};
use shakkil_text::{Line, Mark, convention, is_mark};

use super::align::align;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Errors {
    pub wrong_letters: usize,
    pub letters: usize,
    pub wrong_words: usize,
    pub words: usize,
}

impl Errors {
    /// In percent.
    pub fn der(&self) -> f64 {
        100.0 * self.wrong_letters as f64 / self.letters.max(1) as f64
    }

    /// In percent.
    pub fn wer(&self) -> f64 {
        100.0 * self.wrong_words as f64 / self.words.max(1) as f64
    }

    fn add_word(&mut self, (wrong, letters): (usize, usize)) {
        self.wrong_letters += wrong;
        self.letters += letters;
        self.wrong_words += usize::from(wrong > 0);
        self.words += 1;
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:.2}/{:.2}", self.der(), self.wer()))
    }
}

/// The gold's class and the output's.
type Pair = (Mark, Mark);

/// How many pairs differ, and how many there are.
fn count(pairs: impl IntoIterator<Item = Pair>) -> (usize, usize) {
    pairs.into_iter().fold((0, 0), |(wrong, all), (gold, given)| (wrong + usize::from(gold != given), all + 1))
}

/// Adds a word to the four variants of [`MarkScores::paper`].
fn add_variants(variants: &mut [Errors; 4], word: &[Pair]) {
    for (variant, errors) in variants.iter_mut().enumerate() {
        let counted = &word[..word.len().saturating_sub(variant % 2)];
        errors.add_word(count(counted.iter().copied().filter(|&(gold, _)| variant < 2 || gold != Mark::NONE)));
    }
}

#[derive(Clone, Debug, Default)]
pub struct MarkScores {
    /// Marks as written, on Arabic letters: with and without case endings, then both again on the letters that the
    /// gold marks.
    pub paper: [Errors; 4],
    /// The same variants where digits and punctuation count too, and a word is whatever lies between spaces.
    pub zitouni: [Errors; 4],
    /// Both sides in the standard convention, on the letters that the gold does not leave open.
    pub standard: Errors,
    /// Letters by the gold's class, then the output's, as written.
    pub confusion: [[usize; Mark::CLASSES]; Mark::CLASSES],
}

impl MarkScores {
    /// Scores lines of gold and of output.
    pub fn of(lines: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> Self {
        let mut scores = Self::default();
        lines.into_iter().for_each(|(gold, output)| scores.add(gold.as_ref(), output.as_ref()));
        scores
    }

    /// A gold word that the output lacks counts as left bare.
    fn add(&mut self, gold: &str, output: &str) {
        let (line, output) = (Line::read(gold), Line::read(output));
        let (words, answers) = (gold_words(gold, &line), output.words().collect::<Vec<_>>());
        let wanted: Vec<_> = words.iter().map(|word| spelling(word.readings[0])).collect();
        let matched = align(&wanted, &answers.iter().copied().map(spelling).collect::<Vec<_>>());
        let mut given = vec![Mark::NONE; line.symbols().len()];
        for (word, answer) in words.iter().zip(matched).filter_map(|(word, at)| Some((word, answers[at?]))) {
            given[word.readings[0].range()].copy_from_slice(answer.typed());
        }
        self.add_marks(gold, &line, &given);
    }

    /// Scores a class for every symbol of `line`, which is `gold` as read.
    pub fn add_marks(&mut self, gold: &str, line: &Line, given: &[Mark]) {
        // What Zitouni's definition counts, by where it starts in the line.
        let mut characters: Vec<(usize, Pair)> = Vec::new();
        for word in gold_words(gold, line) {
            let first = word.readings[0];
            let given = &given[first.range()];
            let pairs = |reading: &Unit<'_>| reading.typed().iter().copied().zip(given.iter().copied()).collect();
            let closest = word.readings.iter().map(pairs).min_by_key(|pairs: &Vec<Pair>| count(pairs.iter().copied()));
            let pairs = closest.expect("a word has a reading");
            add_variants(&mut self.paper, &pairs);
            pairs.iter().for_each(|(gold, given)| self.confusion[gold.class()][given.class()] += 1);
            characters.extend(first.places().iter().map(|place| place.span.start).zip(pairs));
            if let Some(counts) = word.in_standard(given).filter(|&(_, letters)| letters > 0) {
                self.standard.add_word(counts);
            }
        }
        for span in line.units().filter(|unit| !unit.is_word()).map(|unit| unit.span()) {
            let others = gold[span.clone()].char_indices().filter(|&(_, c)| !is_mark(c));
            characters.extend(others.map(|(at, _)| (span.start + at, (Mark::NONE, Mark::NONE))));
        }
        characters.sort_by_key(|&(at, _)| at);
        for word in characters.chunk_by(|a, b| !gold[a.0..b.0].contains(char::is_whitespace)) {
            add_variants(&mut self.zitouni, &word.iter().map(|&(_, pair)| pair).collect::<Vec<_>>());
        }
    }
}

/// A word of the gold, which may list its readings as `one/other`. The closest counts.
struct GoldWord<'a> {
    readings: Vec<Unit<'a>>,
    next: &'a [Symbol],
}

impl GoldWord<'_> {
    fn in_standard(&self, given: &[Mark]) -> Option<(usize, usize)> {
        let letters = self.readings[0].letters();
        let tidy = |marks: &[Mark]| {
            let mut marks = convention::standard(letters, marks);
            convention::join(letters, &mut marks, self.next);
            marks
        };
        let given = tidy(given);
        let against = |reading: &Unit<'_>| {
            let pairs = tidy(reading.typed()).into_iter().zip(&given);
            count(pairs.filter_map(|(gold, given)| Some((gold?, given.unwrap_or_default()))))
        };
        self.readings.iter().map(against).min()
    }
}

fn gold_words<'a>(gold: &str, line: &'a Line) -> Vec<GoldWord<'a>> {
    let words: Vec<Unit<'a>> = line.words().collect();
    let word = |group: &[Unit<'a>]| GoldWord {
        readings: group.iter().copied().filter(|&reading| spelling(reading) == spelling(group[0])).collect(),
        next: group[group.len() - 1].after().map_or(&[], |next| next.letters()),
    };
    words.chunk_by(|a, b| gold.get(a.span().end..b.span().start) == Some("/")).map(word).collect()
}

/// A word's letters, less the differences that systems make when they restore a hamza or dot a final ya.
fn spelling(word: Unit<'_>) -> Vec<Symbol> {
    let fold = |&letter: &Symbol| match symbol::to_char(letter) {
        Some('آ' | 'أ' | 'إ') => symbol::ALIF,
        Some('ؤ') => symbol::WAW,
        Some('ئ' | 'ى') => symbol::YA,
        _ => letter,
    };
    word.letters().iter().map(fold).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(gold: &str, output: &str) -> MarkScores {
        MarkScores::of([(gold, output)])
    }

    fn counts(errors: Errors) -> [usize; 4] {
        [errors.wrong_letters, errors.letters, errors.wrong_words, errors.words]
    }

    #[test]
    fn each_variant_counts_its_own_letters() {
        // A wrong ending in the first word, and a mark on a letter that the gold leaves bare in the second.
        let scores = score("كَتَبَ طَالِبٌ 12.", "كَتَبْ طَاْلِبٌ 12.");
        assert_eq!(scores.paper.map(counts), [[2, 7, 2, 2], [1, 5, 1, 2], [1, 6, 1, 2], [0, 4, 0, 2]]);
        assert_eq!(scores.zitouni.map(counts), [[2, 10, 2, 3], [1, 7, 1, 3], [1, 6, 1, 3], [0, 4, 0, 3]]);
        assert_eq!(counts(scores.standard), [1, 7, 1, 2]);
        assert_eq!(scores.confusion[Mark::FATHA.class()][Mark::SUKUN.class()], 1);
    }

    #[test]
    fn standard_scoring_forgives_habits_and_skips_open_letters() {
        let scores = score("مِنْ البَيْتِ إلَى السوق", "مِنَ الْبَيْتِ إِلَى السُّوقِ");
        assert_eq!(counts(scores.standard), [0, 10, 0, 3]);
        assert_eq!(scores.paper[0].wrong_words, 4);
    }

    #[test]
    fn the_closest_alternative_counts_and_a_lost_word_is_bare() {
        assert_eq!(counts(score("مِصْرَ/مِصْرُ", "مِصْرُ").paper[0]), [0, 3, 0, 1]);
        assert_eq!(counts(score("ذَهَبَ هُوَ مَعَ", "ذَهَبَ مَعَ").paper[0]), [2, 7, 1, 3]);
    }
}
