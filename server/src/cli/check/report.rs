//! Findings as text, JSON, SARIF or a page.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;
use shakkil_engine::{Code, Engine};

use super::chapter::Chapter;
use super::sarif;
use crate::manuscript::Location;
use crate::proof::{self, view};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Sarif,
    Html,
}

#[derive(Serialize)]
pub struct Row<'a> {
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<&'a str>,
    pub line: usize,
    pub column: usize,
    pub code: Code,
    pub word: &'a str,
    pub message: &'a str,
    pub suggestions: &'a [String],
    #[serde(skip)]
    pub end: Location<'a>,
}

pub fn render(format: Format, chapters: &[Chapter<'_>], engine: &Engine) -> Result<String> {
    let rows = chapters.iter().flat_map(rows);
    Ok(match format {
        Format::Text => rows.map(|row| line(&row)).collect(),
        Format::Json => serde_json::to_string_pretty(&rows.collect::<Vec<_>>())? + "\n",
        Format::Sarif => serde_json::to_string_pretty(&sarif::log(rows))? + "\n",
        Format::Html => proof::report(engine, &chapters.iter().map(page).collect::<Vec<_>>())?,
    })
}

fn rows<'a>(chapter: &'a Chapter<'_>) -> impl Iterator<Item = Row<'a>> {
    let (passages, mut locator) = (chapter.manuscript.passages(), chapter.manuscript.locator());
    chapter.findings().map(move |(passage, finding)| {
        let [Location { part, line, column }, end] = locator.locate(passage, finding.span.clone());
        let (word, message, suggestions) =
            (&passages[passage][finding.span.clone()], &finding.message, &finding.suggestions);
        Row { path: chapter.input.name(), part, line, column, code: finding.code, word, message, suggestions, end }
    })
}

/// A Latin label stands before each stretch of Arabic, or a terminal would run them together right to left.
fn line(Row { path, part, line, column, code, word, message, suggestions, .. }: &Row<'_>) -> String {
    let part = part.map_or(String::new(), |part| format!("[{}]", part.replace(char::is_control, "\u{fffd}")));
    let options: Vec<_> = suggestions.iter().map(|text| if text.is_empty() { "removing it" } else { text }).collect();
    let advice = if options.is_empty() { String::new() } else { format!("  Try: {}", options.join(" or ")) };
    format!("{path}{part}:{line}:{column}: {}: {message}  Found: {word}{advice}\n", code.as_str())
}

fn page(chapter: &Chapter<'_>) -> proof::Chapter {
    let passages = chapter.manuscript.passages().into_iter().zip(&chapter.analyses).zip(&chapter.all_findings);
    let passages = passages.map(|((text, analysis), findings)| view::Passage::new(text, &analysis.words, findings));
    proof::Chapter { name: chapter.input.name(), passages: passages.collect() }
}

pub fn summary(chapters: &[Chapter<'_>]) -> String {
    let count = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let findings = || chapters.iter().flat_map(Chapter::findings).map(|(_, finding)| finding);
    let mut kinds = BTreeMap::new();
    findings().for_each(|finding| *kinds.entry(finding.code).or_insert(0) += 1);
    let kinds: Vec<_> = kinds.iter().map(|(code, count)| format!("{count} {}", code.as_str())).collect();
    let mut summary = format!("{} in {}", count(findings().count(), "finding"), count(chapters.len(), "file"));
    if !kinds.is_empty() {
        summary += &format!(" ({})", kinds.join(", "));
    }
    match (chapters.iter().map(|chapter| chapter.fixes).sum(), findings().filter(|it| it.safe_fix).count()) {
        (0, 0) => summary,
        (0, safe) => format!("{summary}; --fix would settle {safe}"),
        (fixed, _) => format!("{summary}, after fixing {fixed}"),
    }
}
