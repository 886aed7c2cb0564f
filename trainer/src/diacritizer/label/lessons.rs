//! What the encoder is tuned on.

use anyhow::Result;
use shakkil_engine::Engine;
use shakkil_text::{Line, strip};

use super::vocabulary::Vocabulary;
use super::{choose, hear};
use crate::data;
use crate::diacritizer::Sources;

/// Vowelled files, and the share of each. News is so scarce that it comes three times.
const VOWELLED: [(&str, f64); 7] = [
    ("news", 1.0),
    ("news", 1.0),
    ("news", 1.0),
    ("modern_books", 0.6),
    ("stories", 0.55),
    ("bible", 0.15),
    ("tashkeela_books", 0.03),
];
/// Lines of bare modern text. They teach only what the network is sure of, and leave its doubts to the encoder.
const BARE: usize = 9000;

/// A bare line, and for each of its units, which of its readings may be right.
pub struct Lesson {
    pub text: String,
    pub right: Vec<Vec<bool>>,
}

pub fn gather(sources: &Sources, bare: &[String], engine: &Engine, vocabulary: &Vocabulary) -> Result<Vec<Lesson>> {
    let mut lessons = Vec::new();
    for (name, share) in VOWELLED {
        data::for_share(&sources.find(&format!("vowelled/{name}"))?, share, |marked| {
            let (line, text) = (Line::read(marked), strip(marked));
            // A mark can stand between letters that join without it.
            if Line::read(&text).units().map(|unit| unit.letters()).eq(line.units().map(|unit| unit.letters())) {
                let right = line.units().map(|unit| choose::as_marked(unit, vocabulary)).collect();
                lessons.push(Lesson { text, right });
            }
        })?;
    }
    let some: Vec<String> = bare.iter().step_by(bare.len() / BARE + 1).cloned().collect();
    for (scores, text) in hear(engine, &some)?.into_iter().zip(some) {
        let right = Line::read(&text).units().map(|unit| choose::as_heard(unit, &scores, vocabulary)).collect();
        lessons.push(Lesson { text, right });
    }
    Ok(lessons)
}
