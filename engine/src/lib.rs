//! Diacritization, readings, findings and translation. Plain data in and out; every offset is in bytes.

mod analysis;
mod book;
pub mod characters;
mod error;
pub mod lexicon;
mod network;
mod options;
mod reader;
pub mod runtime;
mod search;
pub mod translate;

use std::sync::OnceLock;

use shakkil_text::features::pieces;
use shakkil_text::{Edit, Mark, Style};

pub use analysis::{Analysis, Checks, Code, Finding, Ignore, Reading, Readings, Word};
pub use book::Book;
pub use error::{Error, Result};
use network::Piece;
pub use network::Scores;
pub use options::{Device, Job, Options};
use reader::{Draft, Reader};
use runtime::Runtime;
use translate::{Glossary, Translator};

/// The models, on one device. Calls from several threads run side by side.
pub struct Engine {
    runtime: Runtime,
    reader: Reader,
    /// Each is loaded when it is first needed.
    glossary: OnceLock<Result<Glossary>>,
    translator: OnceLock<Result<Translator>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Translation {
    pub text: String,
    /// Whether the model doubts it enough for the reader to be told.
    pub unsure: bool,
}

impl Engine {
    pub fn new(options: &Options) -> Result<Self> {
        let runtime = Runtime::start(options)?;
        Ok(Self { reader: Reader::load(&runtime)?, runtime, glossary: OnceLock::new(), translator: OnceLock::new() })
    }

    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    pub fn device(&self) -> Device {
        self.runtime.device()
    }

    fn drafts(&self, passages: &[&str]) -> Vec<Draft> {
        self.reader.network.map(passages, letters_in(passages), |passage| Draft::new(passage))
    }

    /// For each passage, the insertions that add its marks.
    pub fn diacritize(&self, passages: &[&str], style: &Style) -> Result<Vec<Vec<Edit>>> {
        let mut drafts = self.drafts(passages);
        self.reader.complete(&mut drafts, style, 1)?;
        Ok(self.reader.network.map(&drafts, letters_in(passages), |draft| draft.edits(style)))
    }

    /// For each passage, its words as read, the same insertions as [`Engine::diacritize`], and its findings.
    pub fn analyze(&self, passages: &[&str], style: &Style, checks: &Checks) -> Result<Vec<Analysis>> {
        let mut drafts = self.drafts(passages);
        let choices = self.reader.complete(&mut drafts, style, 4)?;
        let analyses = passages.iter().zip(&drafts).zip(choices).map(|((passage, draft), choices)| {
            let mut analysis = Analysis { edits: draft.edits(style), ..Analysis::default() };
            let mut choices = choices.into_iter().peekable();
            for word in draft.line.words() {
                let choices = choices.next_if(|(unit, _)| *unit == word.index()).map(|(_, choices)| choices);
                let confidence = choices.as_ref().map_or(1.0, |choices| choices[0].probability);
                let reading = word.spell(passage, &draft.marks[word.range()], style.order);
                analysis.words.push(Word { span: word.span(), reading, confidence, settled: choices.is_none() });
                if confidence < checks.confidence_threshold {
                    let suggestions =
                        choices.iter().flatten().map(|choice| word.spell(passage, &choice.marks, style.order));
                    analysis.findings.push(Finding {
                        span: word.span(),
                        code: Code::LowConfidence,
                        message: format!("The likeliest reading is only {:.0}% sure.", 100.0 * confidence),
                        suggestions: suggestions.collect(),
                        safe_fix: false,
                    });
                }
            }
            analysis.findings.retain(|finding| !checks.ignores.contains(&Ignore::of(passage, finding)));
            analysis
        });
        Ok(analyses.collect())
    }

    /// The likeliest readings of the word at `offset` that agree with its typed marks, best first.
    pub fn readings(&self, passage: &str, offset: usize, style: &Style, most: usize) -> Result<Option<Readings>> {
        self.read_word(passage, offset, style, most, false)
    }

    /// As [`Engine::readings`], for a word being typed: if it ends the passage, the sentence is taken to go on.
    pub fn completions(&self, passage: &str, offset: usize, style: &Style, most: usize) -> Result<Option<Readings>> {
        self.read_word(passage, offset, style, most, true)
    }

    fn read_word(
        &self,
        passage: &str,
        offset: usize,
        style: &Style,
        most: usize,
        typing: bool,
    ) -> Result<Option<Readings>> {
        let draft = Draft::new(passage);
        let Some(word) = draft.line.word_at(offset) else { return Ok(None) };
        let units = pieces(&draft.line).into_iter().find(|units| units.contains(&word.index())).unwrap_or_default();
        let hints = draft.hints(style);
        let piece = [Piece { line: &draft.line, hints: &hints, units, unfinished: typing && word.after().is_none() }];
        let choices = self.reader.network.run(&piece, style.convention, |_, scores| {
            let scores = &scores[word.range().start - piece[0].symbols().start..][..word.letters().len()];
            self.reader.choices(&draft, word, &hints, scores, style, most)
        })?;
        let reading = |choice: &reader::Choice| Reading {
            text: word.spell(passage, &choice.marks, style.order),
            probability: choice.probability,
        };
        Ok(Some(Readings { span: word.span(), readings: choices[0].iter().map(reading).collect() }))
    }

    /// For each passage, the network's log-probabilities for each of its symbols, in the standard convention and with
    /// no mark shown.
    pub fn scores(&self, passages: &[&str]) -> Result<Vec<Vec<Scores>>> {
        let drafts = self.drafts(passages);
        let hidden = vec![Mark::NONE; drafts.iter().map(|draft| draft.marks.len()).max().unwrap_or(0)];
        let (mut owners, mut runs) = (Vec::new(), Vec::new());
        for (at, draft) in drafts.iter().enumerate() {
            for units in pieces(&draft.line) {
                owners.push(at);
                runs.push(Piece { line: &draft.line, hints: &hidden, units, unfinished: false });
            }
        }
        let normalise = |at: usize, scores: &[Scores]| -> Vec<Scores> {
            scores[..runs[at].symbols().len()].iter().map(|scores| { let total = scores.iter().map(|score| score.exp()).sum::<f32>().ln(); scores.map(|score| score - total) }).collect()
        };
        let mut scores = vec![Vec::new(); passages.len()];
        for (owner, part) in owners.into_iter().zip(self.reader.network.run(&runs, Default::default(), normalise)?) {
            scores[owner].extend(part);
        }
        Ok(scores)
    }

    /// The English meaning of one word, as its marks decide it.
    pub fn gloss(&self, word: &str) -> Result<Option<String>> {
        Ok(self.glossary.get_or_init(|| Glossary::load(&self.runtime)).as_ref().map_err(Error::clone)?.gloss(word))
    }

    /// Each passage in English. Bare words are diacritized first.
    pub fn translate(&self, passages: &[&str]) -> Result<Vec<Translation>> {
        passages.iter().try_for_each(|passage| Translator::check_length(passage))?;
        let translator =
            self.translator.get_or_init(|| Translator::load(&self.runtime)).as_ref().map_err(Error::clone)?;
        let edits = self.diacritize(passages, &Style::default())?;
        let marked: Vec<String> =
            passages.iter().zip(edits).map(|(passage, edits)| shakkil_text::edit::apply(passage, &edits)).collect();
        translator.translate(&marked.iter().map(String::as_str).collect::<Vec<_>>())
    }
}

/// About how many letters there are: most take two bytes.
fn letters_in(passages: &[&str]) -> usize {
    passages.iter().map(|passage| passage.len() / 2).sum()
}
