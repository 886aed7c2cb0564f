//! The `shakkil/` requests and notifications.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use shakkil_engine::Analysis;
use tower_lsp_server::ls_types::{Position, Range, TextDocumentIdentifier, TextDocumentPositionParams};

use super::Target;
use super::hover::context;
use crate::lsp::document::{Next, Placed, too_long};
use crate::lsp::models::{Lane, Reuse};
use crate::lsp::publish::Status;
use crate::lsp::server::Server;
use crate::lsp::session::{Result, failure};
use crate::proof::view;

/// A preview stops at this many passages, or once it has this many bytes of them.
const MOST_PASSAGES: usize = 200;
const MOST_BYTES: usize = 1 << 20;
/// The bytes of the longest selection that is translated.
const LONGEST_SELECTION: usize = 64 << 10;
/// How often `nextFinding` looks again while the passage ahead is being analysed.
const PATIENCE: Duration = Duration::from_millis(5);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct InDocument<T> {
    text_document: TextDocumentIdentifier,
    #[serde(flatten)]
    rest: T,
}

#[derive(Deserialize)]
pub struct Whole {}

#[derive(Deserialize)]
pub struct Selected {
    range: Range,
}

#[derive(Deserialize)]
pub struct Search {
    position: Position,
    backwards: Option<bool>,
}

#[derive(Deserialize)]
pub struct Window {
    position: Option<Position>,
    start: Option<usize>,
    count: Option<usize>,
}

#[derive(Serialize)]
pub struct Preview {
    version: i32,
    start: usize,
    total: usize,
    passages: Vec<Previewed>,
}

#[derive(Serialize)]
struct Previewed {
    range: Range,
    view: view::Passage,
    words: Vec<Range>,
    findings: Vec<Range>,
}

impl Server {
    pub async fn focus(&self, at: TextDocumentPositionParams) {
        // A notification has no way to be refused.
        let _ = self.session.with(&at.text_document.uri, |document| document.visit(at.position));
    }

    pub async fn status(&self) -> Result<Status> {
        Ok(self.session.status())
    }

    pub async fn text(&self, params: InDocument<Whole>) -> Result<Value> {
        let now = self.session.with(&params.text_document.uri, |document| Ok(document.now.clone()))?;
        Ok(json!({ "version": now.version, "text": now.text.slice(0..now.text.len()) }))
    }

    pub async fn next_finding(&self, params: InDocument<Search>) -> Result<Option<Range>> {
        let (snapshot, offset) = self.session.with(&params.text_document.uri, |document| {
            Ok((document.now.clone(), document.now.offset(params.rest.position)?))
        })?;
        while !self.session.state().stopping {
            let next = self.session.with_same(&snapshot, |document| {
                let next = document.next_finding(offset, params.rest.backwards == Some(true));
                if let Next::Unknown(start) | Next::At(std::ops::Range { start, .. }) = next {
                    document.look_at(start);
                }
                next
            });
            self.session.wake();
            match next? {
                Next::At(span) => return Ok(Some(snapshot.text.range(span))),
                Next::Unknown(_) => tokio::time::sleep(PATIENCE).await,
                Next::Nowhere => break,
            }
        }
        Ok(None)
    }

    pub async fn readings(&self, at: TextDocumentPositionParams) -> Result<Option<Value>> {
        let Some(target) = self.target(&at)? else { return Ok(None) };
        let Target { snapshot, placed, word } = target.clone();
        let readings = self.session.run(Lane::Quick, move |models| {
            view::Reading::at(models.engine()?, placed.text(), word.start, &snapshot.profile.style).map_err(failure)
        });
        let readings = readings.await?;
        let found = json!({ "range": target.range(), "readings": readings });
        self.session.with_same(&target.snapshot, |_| Some(found))
    }

    pub async fn translate(&self, params: InDocument<Selected>) -> Result<Option<Value>> {
        let (span, passages) = self.session.with(&params.text_document.uri, |document| {
            let span = document.now.span(params.rest.range)?;
            if span.len() > LONGEST_SELECTION {
                let limit = LONGEST_SELECTION >> 10;
                return Err(failure(format_args!("Select at most {limit} KiB, or use `shakkil translate`.")));
            }
            let span = if span.is_empty() { span } else { document.now.text.widen(span) };
            Ok((span.clone(), document.passages.within(span).map(|(placed, _)| placed).collect::<Vec<_>>()))
        })?;
        let mut translations = Vec::new();
        for placed in passages {
            let within = placed.near(span.start)..placed.near(span.end);
            let text = match span.is_empty() {
                true if placed.is_too_long() => return Err(failure(too_long())),
                true => context(placed.text(), &within).unwrap_or_default().to_owned(),
                false => placed.text()[within].trim().to_owned(),
            };
            if text.contains(shakkil_text::markup::is_arabic) {
                translations.push(self.session.run(Lane::Translator, move |models| models.translate(&text)).await?);
            }
        }
        let lines: Vec<&str> = translations.iter().map(|translation| translation.text.as_str()).collect();
        let unsure = translations.iter().any(|translation| translation.unsure);
        Ok((!lines.is_empty()).then(|| json!({ "text": lines.join("\n"), "unsure": unsure })))
    }

    pub async fn preview(&self, params: InDocument<Window>) -> Result<Preview> {
        let Window { position, start, count } = params.rest;
        let (snapshot, start, total, passages) = self.session.with(&params.text_document.uri, |document| {
            let cursor = position.map(|position| document.visit(position)).transpose()?;
            let all = &document.passages;
            let start = cursor.map(|(offset, _)| all.index_at(offset)).or(start).unwrap_or(0);
            let from = all.nth(start).into_iter().flat_map(|first| all.forwards(first.span().start, |_| true));
            let passages = from.take(count.unwrap_or(usize::MAX).min(MOST_PASSAGES)).map(|(placed, _)| placed);
            let mut bytes = 0;
            let passages = passages.take_while(|placed| {
                let before = bytes;
                bytes += placed.text().len();
                before < MOST_BYTES
            });
            Ok((document.now.clone(), start, all.len(), passages.collect::<Vec<Placed>>()))
        })?;
        let (read, profile) = (passages.clone(), snapshot.profile.clone());
        let analyses = self.session.run(Lane::Bulk, move |models| {
            let texts: Vec<&str> = read.iter().filter(|placed| !placed.is_too_long()).map(Placed::text).collect();
            models.analyze(&texts, &profile, Reuse::Likely)
        });
        let (mut analyses, profile) = (analyses.await?.into_iter(), &snapshot.profile);
        let mut previewed = Vec::new();
        for placed in passages {
            let analysis = if placed.is_too_long() { None } else { analyses.next() }.unwrap_or_default();
            let Analysis { words, findings, .. } = &*analysis;
            let mut all = self.session.with_same(&snapshot, |document| {
                document.book.findings(placed.text(), &analysis, &profile.style, &profile.checks)
            })?;
            all.extend_from_slice(findings);
            all.sort_by_key(|finding| finding.span.start);
            let range = |span: &std::ops::Range<usize>| snapshot.text.range(placed.to_source(span.clone()));
            previewed.push(Previewed {
                range: snapshot.text.range(placed.span()),
                view: view::Passage::new(placed.text(), words, &all),
                words: words.iter().map(|word| range(&word.span)).collect(),
                findings: all.iter().map(|finding| range(&finding.span)).collect(),
            });
        }
        Ok(Preview { version: snapshot.version, start, total, passages: previewed })
    }
}
