//! Diacritizing as the writer types.
//!
//! A word's ending depends on the words after it, so the server marks each word as it is finished and revises its own
//! marks as the passage grows. A word is the server's only while it stands exactly as the server left it: once the
//! writer has marked it, changed it or undone the marks, it is never touched again.

use std::collections::BTreeMap;
use std::ops::Range;

use shakkil_text::edit::apply;
use shakkil_text::{Edit, Line, is_mark, strip};
use tower_lsp_server::ls_types::{DocumentOnTypeFormattingOptions, TextDocumentPositionParams, TextEdit, Uri};

use super::edits::text_edits;
use crate::lsp::models::Lane;
use crate::lsp::server::Server;
use crate::lsp::session::{Result, failure};

/// How far behind the cursor the finished word may end: its punctuation, a line end and some indentation.
const REACH: usize = 64;

pub fn on_type_options() -> DocumentOnTypeFormattingOptions {
    let more = "\n.،,؛;:؟?!»)".chars().map(String::from).collect();
    DocumentOnTypeFormattingOptions { first_trigger_character: " ".into(), more_trigger_character: Some(more) }
}

/// What the server has done in the passage that is being typed.
#[derive(Default)]
pub struct Typing {
    /// The document, and the line on which the passage starts.
    place: Option<(Uri, u32)>,
    /// By the word's index in the passage.
    words: BTreeMap<usize, Word>,
}

struct Word {
    letters: String,
    /// As the server left it, unless the writer has taken it over.
    marked: Option<String>,
}

fn words(passage: &str) -> Vec<Range<usize>> {
    Line::read(passage).words().map(|word| word.span()).collect()
}

impl Typing {
    /// The indexes of the words that the server may mark, now that word `finished` is.
    fn claim(&mut self, passage: &str, spans: &[Range<usize>], finished: usize) -> Vec<usize> {
        let written = |at: usize| spans.get(at).map(|span| &passage[span.clone()]);
        self.words.retain(|&at, word| written(at).is_some_and(|written| strip(written) == word.letters));
        for (&at, word) in &mut self.words {
            word.marked.take_if(|marked| written(at) != Some(marked));
        }
        let mut ours: Vec<usize> =
            self.words.iter().filter(|(_, word)| word.marked.is_some()).map(|(&at, _)| at).collect();
        if !self.words.contains_key(&finished) && written(finished).is_some_and(|word| !word.contains(is_mark)) {
            ours.insert(ours.partition_point(|&at| at < finished), finished);
        }
        ours
    }
}

impl Server {
    pub async fn mark_typed(&self, at: TextDocumentPositionParams) -> Result<Option<Vec<TextEdit>>> {
        let (snapshot, offset, placed) = self.session.with(&at.text_document.uri, |document| {
            let (offset, _) = document.visit(at.position)?;
            let before = document.passages.within(offset.saturating_sub(REACH)..offset.saturating_sub(1)).last();
            Ok((document.now.clone(), offset, before.map(|(placed, _)| placed).filter(|placed| !placed.is_too_long())))
        })?;
        let Some(placed) = placed.filter(|_| self.session.state().settings.diacritize_on_type) else { return Ok(None) };
        let spans = words(placed.text());
        let end = |span: &Range<usize>| placed.to_source(span.clone()).end;
        let just_ended = |&at: &usize| {
            let since = snapshot.text.slice(end(&spans[at])..offset);
            since.len() <= REACH && !since.contains(char::is_alphanumeric) && since.matches('\n').count() < 2
        };
        let last = spans.partition_point(|span| end(span) < offset).checked_sub(1);
        let Some(finished) = last.filter(just_ended) else { return Ok(None) };

        let ours = {
            let place = Some((snapshot.uri.clone(), snapshot.text.position(placed.span().start).line));
            let typing = &mut self.session.state().typing;
            if typing.place != place {
                *typing = Typing { place, ..Typing::default() };
            }
            typing.claim(placed.text(), &spans, finished)
        };
        if ours.is_empty() {
            return Ok(None);
        }
        let unmark = |&at: &usize| Edit { span: spans[at].clone(), text: strip(&placed.text()[spans[at].clone()]) };
        let unmarked: Vec<Edit> = ours.iter().map(unmark).collect();
        let (bare, profile) = (apply(placed.text(), &unmarked), snapshot.profile.clone());
        let marked = self.session.run(Lane::Quick, move |models| {
            Ok(apply(&bare, &models.engine()?.diacritize(&[&bare], &profile.style).map_err(failure)?[0]))
        });
        let marked = marked.await?;

        self.session.with_same(&snapshot, |_| ())?;
        let (marked_spans, mut edits, mut state) = (words(&marked), Vec::new(), self.session.state());
        for (at, Edit { span, text: letters }) in ours.into_iter().zip(unmarked) {
            let word = &marked[marked_spans[at].clone()];
            edits.extend(placed.replacement(span, word));
            state.typing.words.insert(at, Word { letters, marked: Some(word.into()) });
        }
        Ok(Some(text_edits(&snapshot.text, edits)))
    }
}
