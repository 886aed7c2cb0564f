//! Diacritization, readings, findings and translation. Plain data in and out; every offset is in bytes.

mod analysis;
mod batch;
mod book;
pub mod characters;
mod counting;
mod draft;
mod error;
mod findings;
pub mod lexicon;
mod network;
mod options;
mod reader;
pub mod runtime;
mod search;
pub mod translate;
mod usage;
mod weigh;

use std::sync::OnceLock;

use shakkil_text::line::Unit;
use shakkil_text::style::Convention;
use shakkil_text::{Edit, Mark, Style, edit};

pub use analysis::{Analysis, Checks, Code, Finding, Ignore, Reading, Readings, Word};
pub use book::Book;
use draft::Draft;
pub use error::{Error, Result};
pub use network::Scores;
pub use options::{Device, Job, Options};
use reader::{Choice, Reader};
use runtime::Runtime;
use translate::{Glossary, Translator};

/// How far below the best score a reading is still worth offering.
const OFFERED: f32 = 14.0;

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

    /// Maps one item for each of `passages`, on as many threads as those are worth.
    fn each<I: Send, T: Send>(
        &self,
        passages: &[&str],
        items: impl IntoIterator<Item = I>,
        map: impl Fn(I) -> T + Sync + Send,
    ) -> Vec<T> {
        // An Arabic letter takes two bytes.
        let letters = passages.iter().map(|passage| passage.len() / 2).sum();
        self.reader.network.map(items.into_iter().collect(), letters, map)
    }

    fn drafts<'a>(&'a self, passages: &[&'a str], style: &Style) -> Vec<Draft<'a>> {
        self.each(passages, passages, |passage| Draft::new(passage, style, &self.reader.lexicon))
    }

    /// For each passage, the insertions that add its marks.
    pub fn diacritize(&self, passages: &[&str], style: &Style) -> Result<Vec<Vec<Edit>>> {
        let mut drafts = self.drafts(passages, style);
        self.reader.complete(&mut drafts, style, 1)?;
        Ok(self.each(passages, drafts, |draft| draft.edits(style)))
    }

    /// For each passage, its words as read, the same insertions as [`Engine::diacritize`], and its findings.
    pub fn analyze(&self, passages: &[&str], style: &Style, checks: &Checks) -> Result<Vec<Analysis>> {
        let mut drafts = self.drafts(passages, style);
        let typed = findings::in_typed_marks(&self.reader, &drafts, style)?;
        let choices = self.reader.complete(&mut drafts, style, findings::FIXES)?;
        Ok(self.each(passages, drafts.into_iter().zip(typed).zip(choices), |((draft, typed), choices)| {
            let mut open = choices.iter().peekable();
            let word = |word: Unit<'_>| {
                let best = open.next_if(|(unit, _)| *unit == word.index()).map(|(_, choices)| choices[0]);
                let reading = word.spell(draft.text, &draft.marks[word.range()], style.order);
                Word {
                    span: word.span(),
                    reading,
                    confidence: best.map_or(1.0, |best| best.probability),
                    settled: best.is_none(),
                }
            };
            Analysis {
                words: draft.line.words().map(word).collect(),
                edits: draft.edits(style),
                findings: findings::complete(&self.reader, &draft, typed, &choices, style, checks),
                usages: draft.line.words().flat_map(|word| usage::usages(&self.reader.lexicon, word)).collect(),
            }
        }))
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
        let draft = Draft::new(passage, style, &self.reader.lexicon);
        let Some(word) = draft.line.word_at(offset) else { return Ok(None) };
        let is_it = |other: Unit<'_>| other.index() == word.index();
        let mut pieces = draft.pieces(&draft.hints, is_it);
        pieces[0].unfinished = typing && word.after().is_none();
        let found = self.reader.network.run(&[pieces], style.convention, |_, _, other, scores| {
            is_it(other).then(|| self.reader.choices(&draft, word, scores, style, OFFERED, most))
        })?;
        let mut choices = found.concat().concat();
        if !typing && !draft.is_open(word) || word.is_quranic() {
            choices = vec![Choice { marks: word.typed().into(), probability: 1.0 }];
        }
        let reading = |choice: Choice| Reading {
            text: word.spell(passage, &choice.marks, style.order),
            probability: choice.probability,
        };
        Ok(Some(Readings { span: word.span(), readings: choices.into_iter().map(reading).collect() }))
    }

    /// For each passage, the network's logits for each symbol, in the standard convention and with no mark shown.
    /// Those of anything but a word are zero.
    pub fn scores(&self, passages: &[&str]) -> Result<Vec<Vec<Scores>>> {
        let drafts = self.drafts(passages, &Style::default());
        let pieces: Vec<_> = drafts.iter().map(|draft| draft.pieces(&[], |_| true)).collect();
        let words = self
            .reader
            .network
            .run(&pieces, Convention::Standard, |_, _, word, scores| Some((word.range(), scores.to_vec())))?;
        let whole = drafts.iter().zip(words).map(|(draft, words)| {
            let mut scores = vec![[0.0; Mark::CLASSES]; draft.marks.len()];
            words.into_iter().for_each(|(range, own)| scores[range].copy_from_slice(&own));
            scores
        });
        Ok(whole.collect())
    }

    /// The English meaning of one word, as its marks decide it.
    pub fn gloss(&self, word: &str) -> Result<Option<String>> {
        Ok(self.glossary.get_or_init(|| Glossary::load(&self.runtime)).as_ref().map_err(Error::clone)?.gloss(word))
    }

    /// Each passage in English. Bare words are diacritized first.
    pub fn translate(&self, passages: &[&str]) -> Result<Vec<Translation>> {
        passages.iter().try_for_each(|passage| Translator::check_length(passage))?;
        let edits = self.diacritize(passages, &Style::default())?;
        let marked: Vec<String> =
            passages.iter().zip(edits).map(|(passage, edits)| edit::apply(passage, &edits)).collect();
        let translator =
            self.translator.get_or_init(|| Translator::load(&self.runtime)).as_ref().map_err(Error::clone)?;
        translator.translate(&marked.iter().map(String::as_str).collect::<Vec<_>>())
    }
}
