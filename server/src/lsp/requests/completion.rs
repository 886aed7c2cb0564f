//! Whole-word readings of the word at the cursor.

use shakkil_engine::Engine;
use shakkil_text::edit::apply;
use shakkil_text::{Edit, is_mark};
use tower_lsp_server::ls_types::*;

use super::likelihood;
use crate::lsp::models::Lane;
use crate::lsp::server::Server;
use crate::lsp::session::{Result, failure};

const MOST_ITEMS: usize = 8;

/// A mark does not count as part of a word in every editor, so each one asks again.
pub fn completion_options() -> CompletionOptions {
    let marks = ('\u{600}'..='\u{6ff}').filter(|&c| is_mark(c)).map(String::from).collect();
    CompletionOptions { resolve_provider: Some(true), trigger_characters: Some(marks), ..Default::default() }
}

impl Server {
    pub async fn complete(&self, at: TextDocumentPositionParams) -> Result<Option<CompletionResponse>> {
        let Some(target) = self.target(&at)? else { return Ok(None) };
        let Some(readings) = self.readings_of(&target, Engine::completions, MOST_ITEMS).await? else { return Ok(None) };
        let (text, span) = (&target.snapshot.text, target.placed.to_source(readings.span.clone()));
        let (range, typed) = (text.range(span.clone()), text.slice(span.clone()));
        let items = readings.readings.into_iter().enumerate().map(|(rank, reading)| {
            let mut edits = target.placed.replacement(readings.span.clone(), &reading.text);
            edits.iter_mut().for_each(|Edit { span: at, .. }| *at = at.start - span.start..at.end - span.start);
            let note = Some(likelihood(reading.probability));
            CompletionItem {
                kind: Some(CompletionItemKind::TEXT),
                detail: note.clone(),
                label_details: Some(CompletionItemLabelDetails { detail: None, description: note }),
                sort_text: Some(format!("{rank:02}")),
                preselect: (rank == 0).then_some(true),
                // The readings already agree with the typed marks; an editor's own filter would drop them.
                filter_text: Some(typed.to_string()),
                text_edit: Some(TextEdit { range, new_text: apply(&typed, &edits) }.into()),
                label: reading.text,
                ..Default::default()
            }
        });
        // The protocol allows no completion across lines, which markup inside a word can make.
        let items = items.filter(|_| range.start.line == range.end.line).collect();
        Ok(Some(CompletionList { is_incomplete: true, items }.into()))
    }

    pub async fn gloss_item(&self, item: CompletionItem) -> Result<CompletionItem> {
        let word = item.label.clone();
        let gloss = self.session.run(Lane::Quick, move |models| models.engine()?.gloss(&word).map_err(failure)).await?;
        Ok(CompletionItem { documentation: gloss.map(Documentation::String), ..item })
    }
}
