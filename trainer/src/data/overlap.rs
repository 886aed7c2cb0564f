//! Finds training lines that a test set shares.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyhow::Result;
use shakkil_text::Line;

/// A line overlaps if it shares this many words in a row, or is shorter and appears whole.
const RUN: usize = 8;

/// The hash of every run of up to [`RUN`] words.
#[derive(Default)]
pub struct TestSets(HashSet<u64>);

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn arabic(line: &Line) -> Vec<u64> {
    line.words().map(|word| hash(word.letters())).collect()
}

fn english(line: &str) -> Vec<u64> {
    let words = line.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| hash(word.to_ascii_lowercase())).collect()
}

impl TestSets {
    /// Adds a file of Arabic lines, with or without a column of English.
    pub fn add(&mut self, path: &Path) -> Result<()> {
        super::for_each_line(path, |line| self.add_line(line))
    }

    fn add_line(&mut self, line: &str) {
        let translation = line.rsplit_once('\t').map_or("", |(_, english)| english);
        for words in [arabic(&Line::read(line)), english(translation)] {
            self.0.extend((1..=RUN).flat_map(|length| words.windows(length)).map(hash));
        }
    }

    /// Marks and punctuation make no difference.
    pub fn share_arabic(&self, line: &Line) -> bool {
        self.share(&arabic(line))
    }

    /// Case and punctuation make no difference.
    pub fn share_english(&self, line: &str) -> bool {
        self.share(&english(line))
    }

    fn share(&self, words: &[u64]) -> bool {
        words.windows(words.len().clamp(1, RUN)).any(|run| self.0.contains(&hash(run)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eight_words_in_a_row_or_a_whole_short_line_overlap() {
        let mut tests = TestSets::default();
        tests.add_line("خَرَجَ الصَّيَّادُ مَعَ ابْنِهِ إلَى الْبَحْرِ قَبْلَ طُلُوعِ الشَّمْسِ\tThe fisherman went out early.");
        let shared = |text| tests.share_arabic(&Line::read(text));
        assert!(shared("ثم الصياد مع ابنه، إلى البحر قبل طلوع الشمس وعاد") && shared("إِلَى البحر."));
        assert!(!shared("ثم مع ابنه إلى البحر قبل طلوع الشمس وعاد") && !shared("إلى الشمس") && !shared(""));
        assert!(tests.share_english("WENT out!") && !tests.share_english("went early"));
    }
}
