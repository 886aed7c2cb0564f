//! What the page is told, whether by `shakkil proof`, the HTML report or the language server.
//!
//! The page is JavaScript, so offsets here count UTF-16 units from the start of their passage.

use serde::Serialize;
use shakkil_engine::{Code, Engine};
use shakkil_text::sentence::sentence_at;
use shakkil_text::{Line, Style, strip};

/// How many readings of a word are offered.
pub const MOST_READINGS: usize = 5;

/// Consecutive passages of one document.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Slice {
    /// Changes whenever any passage or its findings may have.
    pub version: i64,
    /// How many passages the document has.
    pub total: usize,
    pub passages: Vec<Passage>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Passage {
    pub text: String,
    pub words: Vec<Word>,
    pub findings: Vec<Finding>,
}

/// Start, end, the reading unless that is the word as typed, and the confidence in percent.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Word(usize, usize, Option<String>, u8);

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    pub(super) start: usize,
    end: usize,
    code: Code,
    message: String,
    pub(super) suggestions: Vec<String>,
}

impl Passage {
    /// Words and findings keep their order. `findings` are all of them, [`shakkil_engine::Book`]'s included.
    pub fn new(text: &str, words: &[shakkil_engine::Word], findings: &[shakkil_engine::Finding]) -> Self {
        let mut units = Units::new(text);
        let words = words.iter().map(|word| {
            let reading = (word.reading != text[word.span.clone()]).then(|| word.reading.clone());
            Word(units.at(word.span.start), units.at(word.span.end), reading, (word.confidence * 100.0).round() as u8)
        });
        let words = words.collect();
        let findings = findings.iter().map(|finding| Finding {
            start: units.at(finding.span.start),
            end: units.at(finding.span.end),
            code: finding.code,
            message: finding.message.clone(),
            suggestions: finding.suggestions.clone(),
        });
        Self { text: text.into(), words, findings: findings.collect() }
    }
}

/// One way to read a word.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reading {
    text: String,
    probability: f32,
    gloss: Option<String>,
}

impl Reading {
    /// The readings of the word at the byte `offset`, whatever marks it has: a proofreader is there to doubt them.
    pub fn at(engine: &Engine, passage: &str, offset: usize, style: &Style) -> shakkil_engine::Result<Vec<Self>> {
        let Some(word) = Line::read(passage).word_at(offset).map(|word| word.span()) else { return Ok(Vec::new()) };
        let hidden = [&passage[..word.start], &strip(&passage[word.clone()]), &passage[word.end..]].concat();
        let found = engine.readings(&hidden, word.start, style, MOST_READINGS)?;
        Self::glossed(engine, found.map_or_else(Vec::new, |found| found.readings))
    }

    pub fn glossed(engine: &Engine, readings: Vec<shakkil_engine::Reading>) -> shakkil_engine::Result<Vec<Self>> {
        let gloss =
            |shakkil_engine::Reading { text, probability }| Ok(Self { gloss: engine.gloss(&text)?, text, probability });
        readings.into_iter().map(gloss).collect()
    }
}

/// A sentence in English.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Translation {
    text: String,
    unsure: bool,
}

impl Translation {
    /// Of the sentence at the byte `offset`.
    pub fn at(engine: &Engine, passage: &str, offset: usize) -> shakkil_engine::Result<Option<Self>> {
        let Some(sentence) = sentence_at(passage, offset) else { return Ok(None) };
        Ok(engine.translate(&[&passage[sentence]])?.pop().map(Self::from))
    }
}

impl From<shakkil_engine::Translation> for Translation {
    fn from(shakkil_engine::Translation { text, unsure }: shakkil_engine::Translation) -> Self {
        Self { text, unsure }
    }
}

/// The byte offset of the page's `offset`, unless that is outside `text` or inside a character.
pub(super) fn byte_offset(text: &str, offset: usize) -> Option<usize> {
    let mut units = 0;
    for (at, c) in text.char_indices() {
        if units == offset {
            return Some(at);
        }
        units += c.len_utf16();
    }
    (units == offset).then_some(text.len())
}

/// The page's offset for the byte `offset`.
pub(super) fn page_offset(text: &str, offset: usize) -> usize {
    text[..offset].encode_utf16().count()
}

/// Converts offsets that lie near one another without counting from the start each time.
struct Units<'a> {
    text: &'a str,
    byte: usize,
    unit: usize,
}

impl<'a> Units<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, byte: 0, unit: 0 }
    }

    fn at(&mut self, byte: usize) -> usize {
        if byte >= self.byte {
            self.unit += page_offset(&self.text[self.byte..], byte - self.byte);
        } else {
            self.unit -= page_offset(&self.text[byte..], self.byte - byte);
        }
        self.byte = byte;
        self.unit
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn offsets_survive_the_trip_to_the_page(text in "[aبَ😀 ]{0,12}", picks in prop::collection::vec(0..50usize, 6)) {
            let mut units = Units::new(&text);
            for byte in picks.into_iter().map(|pick| text.floor_char_boundary(pick)) {
                prop_assert_eq!(byte_offset(&text, units.at(byte)), Some(byte));
            }
        }
    }
}
