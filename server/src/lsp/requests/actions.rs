//! Code actions: fixes for findings, and adding or removing marks.

use std::ops::Range;

use serde_json::json;
use shakkil_engine::{Code, Finding};
use shakkil_text::is_mark;
use tower_lsp_server::ls_types::{
    self as lsp, CodeAction, CodeActionKind, CodeActionOptions, CodeActionParams, CodeActionTriggerKind,
};

use super::commands::{Command, Selection};
use super::edits::workspace_edit;
use super::marks::{Marks, SMALL, Scope};
use crate::lsp::document::{Document, Placed, Snapshot};
use crate::lsp::models::Lane;
use crate::lsp::publish::Diagnostic;
use crate::lsp::server::Server;
use crate::lsp::session::Result;
use crate::lsp::settings::Abilities;

/// Of a selection's findings, the first few get fixes.
const MOST_FINDINGS: usize = 8;
const DIACRITIZE: CodeActionKind = CodeActionKind::new("refactor.rewrite.diacritize");
const STRIP: CodeActionKind = CodeActionKind::new("refactor.rewrite.strip");

pub fn action_options() -> CodeActionOptions {
    let kinds = vec![CodeActionKind::QUICKFIX, CodeActionKind::REFACTOR_REWRITE];
    CodeActionOptions { code_action_kinds: Some(kinds), ..Default::default() }
}

/// An action on marks, with the command that performs it.
struct Offer {
    action: CodeAction,
    marks: Marks,
    /// `None` if its edit is too much to work out before it is chosen.
    scope: Option<Scope>,
}

impl Server {
    pub async fn actions(&self, params: CodeActionParams) -> Result<Vec<CodeAction>> {
        let asked = |kind: &CodeActionKind| {
            let within =
                |only: &CodeActionKind| format!("{}.", kind.as_str()).starts_with(&format!("{}.", only.as_str()));
            params.context.only.as_ref().is_none_or(|only| only.iter().any(within))
        };
        let editor = self.session.state().abilities;
        let (snapshot, mut actions, mut offers) = self.session.with(&params.text_document.uri, |document| {
            let span = document.now.span(params.range)?;
            document.look_at(span.start);
            let fixes = if asked(&CodeActionKind::QUICKFIX) { fixes(document, &span, editor) } else { Vec::new() };
            Ok((document.now.clone(), fixes, offers(document, span, params.range)))
        })?;
        offers.retain(|offer| offer.action.kind.as_ref().is_some_and(asked));
        // Editors ask at every move of the cursor, only to light a bulb.
        if params.context.trigger_kind == Some(CodeActionTriggerKind::AUTOMATIC) || offers.is_empty() {
            actions.extend(offers.into_iter().map(|offer| offer.action));
            return Ok(actions);
        }
        let ready = self.session.run(Lane::Quick, move |models| {
            let mut ready = Vec::new();
            for Offer { action, marks, scope } in offers {
                match scope.map(|scope| scope.edits(models, marks, 0..scope.passages.len()).map(|edits| (scope, edits)))
                {
                    None => ready.push(action),
                    Some(found) => {
                        let (scope, edits) = found?;
                        let edit = (!edits.is_empty()).then(|| workspace_edit(&scope.snapshot, edits));
                        ready.extend(edit.map(|edit| CodeAction { edit: Some(edit), command: None, ..action }));
                    }
                }
            }
            Ok(ready)
        });
        actions.extend(ready.await?);
        self.session.with_same(&snapshot, |_| actions)
    }
}

fn offers(document: &Document, span: Range<usize>, range: lsp::Range) -> Vec<Offer> {
    let Snapshot { uri, version, text, .. } = &document.now;
    let line = text.line_at(span.start);
    let mut parts = vec![(if span.is_empty() { "word" } else { "selection" }, span.clone(), Some(range))];
    parts.extend((span.end <= line.end && !line.is_empty()).then(|| ("line", line.clone(), Some(text.range(line)))));
    parts.extend(document.has_arabic().then(|| ("document", 0..text.len(), None)));

    let mut offers = Vec::new();
    for (marks, verb, kind) in [(Marks::Add, "Diacritize", DIACRITIZE), (Marks::Remove, "Remove marks from", STRIP)] {
        for (name, span, range) in &parts {
            // Listing a book's passages is itself too much for every request.
            let scope = (span.len() <= 16 * SMALL).then(|| Scope::new(document, [span.clone()]));
            if scope.as_ref().is_some_and(|scope| !scope.may_change(marks)) || !document.has_arabic() {
                continue;
            }
            let selection = Selection {
                uri: uri.clone(),
                version: range.map(|_| *version),
                ranges: range.map(|range| vec![range]),
            };
            let command = if marks == Marks::Add { Command::Diacritize(selection) } else { Command::Strip(selection) };
            let action = commanded(format!("{verb} {name}"), kind.clone(), &command);
            offers.push(Offer { action, marks, scope: scope.filter(|scope| scope.bytes <= SMALL) });
        }
    }
    offers
}

fn commanded(title: String, kind: CodeActionKind, command: &Command) -> CodeAction {
    CodeAction { command: Some(command.titled(&title)), title, kind: Some(kind), ..Default::default() }
}

fn add_word(snapshot: &Snapshot, word: &str, editor: Abilities) -> CodeAction {
    let command = Command::AddWord { uri: snapshot.uri.clone(), word: word.into() };
    commanded(format!("Add {} to the word list", editor.isolated(word)), CodeActionKind::QUICKFIX, &command)
}

fn fixes(document: &Document, span: &Range<usize>, editor: Abilities) -> Vec<CodeAction> {
    let mut actions = Vec::new();
    let findings = document.passages.within(span.clone()).flat_map(|(placed, entry)| {
        entry.findings().filter_map(move |finding| {
            let at = placed.to_source(finding.span.clone());
            (at.start <= span.end && span.start <= at.end).then(|| (placed.clone(), finding))
        })
    });
    for (placed, finding) in findings.take(MOST_FINDINGS) {
        actions.extend(fixes_of(&document.now, &placed, finding, editor));
    }
    // A name that the writer has vowelled needs no finding to go in the list.
    if actions.is_empty()
        && let Some((placed, _)) = document.passages.within(span.clone()).next()
        && let Some(word) = placed.word_at(span.start).filter(|word| span.end <= placed.to_source(word.clone()).end)
        && placed.text()[word.clone()].contains(is_mark)
    {
        actions.push(add_word(&document.now, &placed.text()[word], editor));
    }
    actions
}

/// The suggestions, best first, then the ways to say that the text is right.
fn fixes_of(snapshot: &Snapshot, placed: &Placed, finding: &Finding, editor: Abilities) -> Vec<CodeAction> {
    let range = snapshot.text.range(placed.to_source(finding.span.clone()));
    let diagnostics = serde_json::from_value(json!([Diagnostic::of(range, finding)])).ok();
    let suggested = finding.suggestions.iter().enumerate().map(|(rank, text)| CodeAction {
        title: if text.is_empty() { "Remove it".into() } else { format!("Write {}", editor.isolated(text)) },
        kind: Some(CodeActionKind::QUICKFIX),
        edit: Some(workspace_edit(snapshot, placed.replacement(finding.span.clone(), text))),
        is_preferred: (rank == 0).then_some(true),
        ..Default::default()
    });
    let mut actions: Vec<CodeAction> = suggested.collect();
    let written = &placed.text()[finding.span.clone()];
    let listed = match finding.code {
        Code::MalformedMarks => None,
        Code::SuspectMark | Code::Inconsistent => Some(written),
        Code::LowConfidence | Code::MissingMarks => finding.suggestions.first().map(String::as_str),
    };
    actions.extend(listed.filter(|word| word.contains(is_mark)).map(|word| add_word(snapshot, word, editor)));
    let (uri, version) = (snapshot.uri.clone(), snapshot.version);
    let ignore = Command::Ignore { uri, version, range, code: finding.code };
    actions.push(commanded(
        format!("Ignore this {} finding", finding.code.as_str()),
        CodeActionKind::QUICKFIX,
        &ignore,
    ));
    actions.iter_mut().for_each(|action| action.diagnostics.clone_from(&diagnostics));
    actions
}
