//! The figures of Tables 1, 3, 9 and 14 of Fadel et al. 2019, for any text.

use std::collections::HashSet;

use shakkil_engine::translate::vocabulary::Vocabulary;
use shakkil_text::line::State;
use shakkil_text::{Line, Mark, is_mark};

use super::habits::signs;
use crate::translator::corpus::Pair;

#[derive(Default)]
pub struct Statistics {
    pub lines: usize,
    /// Lines that were left out because a test set shares them.
    pub overlapping: usize,
    words: usize,
    /// Arabic letters by their marks' class.
    classes: [usize; Mark::CLASSES],
    /// Letters whose marks form no class.
    malformed: usize,
    /// Characters that are not marks.
    characters: usize,
}

impl Statistics {
    pub fn add(&mut self, text: &str, line: &Line) {
        self.lines += 1;
        self.characters += text.chars().filter(|&c| !is_mark(c)).count();
        for word in line.words() {
            self.words += 1;
            for (mark, place) in word.typed().iter().zip(word.places()) {
                *if place.state == State::Malformed { &mut self.malformed } else { &mut self.classes[mark.class()] } +=
                    1;
            }
        }
    }

    fn size(&self) -> Vec<String> {
        let letters = self.classes.iter().sum::<usize>() + self.malformed;
        let ratio = |part: usize, whole: usize| format!("{:.2}", part as f64 / whole.max(1) as f64);
        let with =
            |count| Mark::all().filter(|&mark| signs(mark) == count).map(|mark| self.classes[mark.class()]).sum();
        let shares = [with(0), with(1), with(2), self.malformed].map(|part| ratio(100 * part, letters));
        let sizes =
            [self.words.to_string(), self.lines.to_string(), ratio(letters, self.words), ratio(self.words, self.lines)];
        sizes.into_iter().chain(shares).chain([self.overlapping.to_string()]).collect()
    }

    /// As in the paper, spaces and punctuation count as having no mark.
    fn examples(&self, mark: Mark) -> usize {
        let marked: usize = self.classes[1..].iter().sum();
        if mark == Mark::NONE { self.characters - marked } else { self.classes[mark.class()] }
    }
}

/// Markdown, with names on the left and figures on the right.
fn table(rows: Vec<Vec<String>>) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).fold(3, usize::max);
    let line = |row: &Vec<String>| {
        let figures: String = (1..row.len()).map(|at| format!(" {:>1$} |", row[at], width(at))).collect();
        format!("| {:<1$} |{figures}\n", row[0], width(0))
    };
    let rule = (0..rows[0].len()).map(|column| "-".repeat(width(column))).collect();
    [&rows[0], &rule].into_iter().chain(&rows[1..]).map(line).collect()
}

fn row(name: &str, cells: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    [name.into()].into_iter().chain(cells.into_iter().map(|cell| cell.to_string())).collect()
}

/// Tables 1 and 3, then Table 14.
pub fn of_texts(texts: &[(String, Statistics)]) -> String {
    let head =
        ["words", "lines", "letters/word", "words/line", "0 marks %", "1 mark %", "2 marks %", "faulty %", "overlap"];
    let sizes = [row("text", head)].into_iter().chain(texts.iter().map(|(name, text)| row(name, text.size())));
    let totals: Vec<usize> = Mark::all().map(|mark| texts.iter().map(|(_, text)| text.examples(mark)).sum()).collect();
    let shares =
        totals.iter().map(|&total| format!("{:.2}", 100.0 * total as f64 / totals.iter().sum::<usize>().max(1) as f64));
    let mut classes = vec![row("text", Mark::all().map(|mark| mark.name().replace("shadda with ", "sh+")))];
    classes.extend(texts.iter().map(|(name, text)| row(name, Mark::all().map(|mark| text.examples(mark)))));
    classes.extend([row("total", &totals), row("%", shares)]);
    format!("Size and marks\n\n{}\nExamples of each class\n\n{}", table(sizes.collect()), table(classes))
}

/// Table 9: distinct words, and distinct subwords.
pub fn of_pairs(pairs: &[Pair], vocabulary: &Vocabulary) -> String {
    fn distinct<T: Eq + std::hash::Hash>(items: impl IntoIterator<Item = T>) -> usize {
        items.into_iter().collect::<HashSet<T>>().len()
    }
    fn arabic<T: Eq + std::hash::Hash>(forms: HashSet<(T, &[Mark])>) -> [usize; 3] {
        [distinct(forms.iter().map(|form| &form.0)), forms.len(), distinct(forms.iter().map(|form| form.1))]
    }
    let words = pairs.iter().flat_map(|pair| {
        let mut marks = &pair.arabic.marks[..];
        pair.arabic.text.split(' ').map(move |word| {
            let letters = word.chars().filter_map(shakkil_text::symbol::letter).count();
            (word, marks.split_off(..letters).unwrap_or_default())
        })
    });
    let (before, after) =
        (arabic(words.collect()), arabic(pairs.iter().flat_map(|pair| vocabulary.subwords(&pair.arabic)).collect()));
    let english = [
        distinct(pairs.iter().flat_map(|pair| pair.english.split_whitespace())),
        distinct(pairs.iter().flat_map(|pair| vocabulary.ids(&pair.english))),
    ];
    let mut rows = vec![row("vocabulary", ["before BPE", "after BPE"]), row("English", english)];
    let names = ["bare Arabic", "vowelled Arabic", "forms of marks"];
    rows.extend(names.iter().enumerate().map(|(at, name)| row(name, [before[at], after[at]])));
    table(rows)
}
