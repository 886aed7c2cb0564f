//! Training rows: pieces of text end to end, typed as people type them.

use rand::Rng;
use rand::rngs::StdRng;
use shakkil_text::Mark;
use shakkil_text::features::Batch;
use shakkil_text::symbol::{self, ALIF, HA, HAMZA_ABOVE, HAMZA_BELOW, MAQSURA, Symbol, TA_MARBUTA, YA};

use super::source::{Letter, OPEN, Source};

/// A row ends at whichever comes first, in the middle of a piece: that teaches the model unfinished sentences.
const UNITS: usize = 128;
const LETTERS: usize = 496;
/// The share of rows typed in a hurry, and of the words in them that show it.
const HURRIED_ROWS: f32 = 0.07;
const HURRIED_WORDS: f32 = 0.7;
/// The share of rows typed without punctuation, as subtitles and transcripts are.
const UNPUNCTUATED_ROWS: f32 = 0.2;

#[derive(Default)]
pub struct Rows {
    /// What the student reads.
    pub noisy: Batch,
    /// What the teacher reads: the same hints, on words spelled right. It has only the rows that the teacher has a say in,
    /// which must come first.
    pub clean: Batch,
    /// For each letter and head: the class to learn, or [`OPEN`].
    pub classes: Vec<u8>,
    /// For each letter and head: the teacher's weight in the target.
    pub taught: Vec<f32>,
    /// For each letter: whether the source doubles it and leaves its vowel open.
    pub doubled: Vec<bool>,
}

impl Rows {
    pub fn add(&mut self, source: &Source, rng: &mut StdRng) {
        let writer = Writer::new(rng);
        let (mut units, mut letters) = (0, 0);
        'row: loop {
            let (piece, corpus) = source.piece(rng.random_range(0..source.pieces()));
            for unit in piece.filter(|unit| writer.punctuates || unit[0].symbol() <= symbol::FOREIGN) {
                (units, letters) = (units + 1, letters + unit.len());
                if units >= UNITS || letters > LETTERS {
                    break 'row;
                }
                self.add_unit(unit, source, corpus, &writer, rng);
            }
        }
        self.noisy.end_row(UNITS);
        if source.is_taught() {
            self.clean.end_row(UNITS);
        }
    }

    fn add_unit(&mut self, unit: &[Letter], source: &Source, corpus: bool, writer: &Writer, rng: &mut StdRng) {
        let right: Vec<Symbol> = unit.iter().map(|letter| letter.symbol()).collect();
        let (typed, hints) = (writer.spell(&right, rng), writer.hints(unit, rng));
        if source.is_taught() {
            self.clean.push(&right, &hints);
        }
        self.noisy.push(&typed, &hints);
        for (letter, typed) in unit.iter().zip(typed) {
            // An alif that has lost its hamza can carry no mark.
            let learnt = symbol::is_letter(typed) && (typed != ALIF || letter.symbol() == ALIF);
            for (class, learnt) in [(letter.standard(), learnt), (letter.found(), learnt && corpus)] {
                let taught = if class == OPEN { source.settings.teacher_on_open } else { source.settings.teacher };
                self.classes.push(if learnt { class } else { OPEN });
                self.taught.push(if learnt { taught } else { 0.0 });
            }
            self.doubled.push(usize::from(letter.found()) == Mark::SHADDA.class());
        }
    }

    /// Pads the letters to one of a few counts, since libtorch plans its products afresh for every new size. The
    /// padding belongs to the last unit, which no row fills.
    pub fn pad(&mut self) {
        for batch in [&mut self.noisy, &mut self.clean] {
            let real = batch.letter.len();
            batch.pad_letters(real.next_multiple_of(256));
            batch.unit[real..].fill(batch.word.len() as i32 - 1);
        }
        let count = self.noisy.letter.len();
        self.classes.resize(2 * count, OPEN);
        self.taught.resize(2 * count, 0.0);
        self.doubled.resize(count, false);
    }

    /// Hides a share of the hashed words and 4-grams from the student, so that it copes with unknown ones.
    pub fn drop_table_entries(&mut self, share: f32, rng: &mut StdRng) {
        let entries = self.noisy.gram.iter_mut().chain(&mut self.noisy.word);
        entries.filter(|_| rng.random::<f32>() < share).for_each(|entry| *entry = 0);
    }
}

/// The habits of whoever typed one row.
struct Writer {
    hurried: bool,
    punctuates: bool,
    /// The chance that a single letter is marked, and that a whole word is.
    letter_rate: f32,
    word_rate: f32,
}

impl Writer {
    /// Four in ten type some marks: on letters, on words, or on both.
    fn new(rng: &mut StdRng) -> Self {
        let (kind, rate): (f32, f32) = rng.random();
        Self {
            hurried: rng.random::<f32>() < HURRIED_ROWS,
            punctuates: rng.random::<f32>() >= UNPUNCTUATED_ROWS,
            letter_rate: if kind < 0.3 { 0.7 * rate * rate } else { 0.0 },
            word_rate: if (0.25..0.4).contains(&kind) { rate } else { 0.0 },
        }
    }

    /// In a hurry an alif loses its hamza, and a final letter may lose its dots.
    fn spell(&self, word: &[Symbol], rng: &mut StdRng) -> Vec<Symbol> {
        let hurried = self.hurried && rng.random::<f32>() < HURRIED_WORDS;
        let typed = |(at, &letter): (usize, &Symbol)| match letter {
            _ if !hurried => letter,
            HAMZA_ABOVE | HAMZA_BELOW => ALIF,
            TA_MARBUTA if rng.random_ratio(1, 2) => HA,
            YA if at + 1 == word.len() && rng.random_ratio(1, 3) => MAQSURA,
            _ => letter,
        };
        word.iter().enumerate().map(typed).collect()
    }

    /// Some of a word's true marks. A doubled letter marked by itself often gets only half of its pair.
    fn hints(&self, word: &[Letter], rng: &mut StdRng) -> Vec<Mark> {
        if self.letter_rate + self.word_rate == 0.0 {
            return Vec::new();
        }
        let whole = rng.random::<f32>() < self.word_rate;
        let hint = |letter: &Letter| {
            let mark = Mark::from_class(letter.standard().into()).unwrap_or_default();
            match (rng.random::<f32>() < self.letter_rate, rng.random::<f32>()) {
                (true, ..0.3) if mark.is_doubled() => Mark::SHADDA,
                (true, 0.85..) => mark.vowel(),
                (alone, _) if alone || whole => mark,
                _ => Mark::NONE,
            }
        };
        word.iter().map(hint).collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::super::source::Settings;
    use super::*;

    #[test]
    fn rows_teach_only_what_the_source_knows_and_hint_only_the_truth() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.txt"), "إلَى المدرّسة ذَهَبَ مُعَلِّمٌ.").unwrap();
        let source = Source::read(folder.path(), Settings { file: "a".into(), ..Settings::default() }).unwrap();
        let (mut rows, mut rng) = (Rows::default(), StdRng::seed_from_u64(0));
        (0..100).for_each(|_| rows.add(&source, &mut rng));

        let (standard, corpus): (Vec<u8>, Vec<u8>) = rows.classes.chunks(2).map(|pair| (pair[0], pair[1])).unzip();
        assert_eq!(standard[..14], [5, 1, 0, 0, 7, OPEN, OPEN, OPEN, OPEN, OPEN, 1, 1, 1, 3]);
        assert!(corpus.iter().all(|&class| class == OPEN) && rows.doubled[7]);
        let mark = |class: i32| Mark::from_class(class as usize);
        let (mut hinted, mut hurried) = (0, 0);
        for (at, &class) in standard.iter().enumerate() {
            if rows.noisy.letter[at] != rows.clean.letter[at] {
                hurried += 1;
                assert!(rows.noisy.letter[at] != i32::from(ALIF) || (class, rows.taught[2 * at]) == (OPEN, 0.0));
            } else if rows.noisy.hint[at] != 0 {
                hinted += 1;
                assert!(mark(rows.noisy.hint[at]).unwrap().grows_into(mark(class.into()).unwrap()));
            }
        }
        assert!(hinted > 0 && hurried > 0);
    }
}
