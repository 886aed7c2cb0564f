//! The page as a file that needs no server, for `check --format html`.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;
use shakkil_engine::Engine;
use shakkil_text::sentence::sentence_at;

use super::html;
use super::view::{Passage, Translation, byte_offset, page_offset};

/// How many findings come with glosses and a translation. Those must be made beforehand, and cost far more than the
/// checking does.
const EXPLAINED: usize = 200;

/// One file of a report.
#[derive(Debug, Serialize)]
pub struct Chapter {
    pub name: String,
    pub passages: Vec<Passage>,
}

#[derive(Serialize)]
struct Report<'a> {
    chapters: &'a [Chapter],
    glosses: BTreeMap<&'a str, Option<String>>,
    /// For a passage, counted across chapters, the start and end of each translated sentence.
    sentences: BTreeMap<usize, Vec<(usize, usize, Translation)>>,
}

pub fn report(engine: &Engine, chapters: &[Chapter]) -> Result<String> {
    let mut report = Report { chapters, glosses: BTreeMap::new(), sentences: BTreeMap::new() };
    let mut sentences = BTreeMap::new();
    let passages = chapters.iter().flat_map(|chapter| &chapter.passages).enumerate();
    let findings = passages
        .flat_map(|(index, Passage { text, findings, .. })| findings.iter().map(move |finding| (index, text, finding)));
    for (index, text, finding) in findings.take(EXPLAINED) {
        report.glosses.extend(finding.suggestions.iter().map(|reading| (reading.as_str(), None)));
        if let Some(span) = byte_offset(text, finding.start).and_then(|offset| sentence_at(text, offset)) {
            sentences.insert((index, page_offset(text, span.start), page_offset(text, span.end)), &text[span]);
        }
    }
    for (reading, gloss) in &mut report.glosses {
        *gloss = engine.gloss(reading)?;
    }
    let translations = engine.translate(&sentences.values().copied().collect::<Vec<_>>())?;
    for ((index, start, end), translation) in sentences.into_keys().zip(translations) {
        report.sentences.entry(index).or_default().push((start, end, translation.into()));
    }
    html::page(include_str!("page/report.js"), &report)
}
