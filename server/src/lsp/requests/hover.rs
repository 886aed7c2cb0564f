//! A word as it is read here, its other readings, and its sentence in English.

use std::ops::Range;

use shakkil_engine::{Engine, Translation, Word};
use shakkil_text::sentence::sentence_at;
use tower_lsp_server::ls_types::{Hover, HoverContents, MarkupContent, MarkupKind, TextDocumentPositionParams};

use super::{Target, likelihood};
use crate::lsp::models::Lane;
use crate::lsp::server::Server;
use crate::lsp::session::{Result, failure};
use crate::lsp::settings::Abilities;

const MOST_READINGS: usize = 4;
/// A less likely reading is not worth a row.
const LEAST_PROBABILITY: f32 = 0.005;
/// Of a sentence that runs on, this many bytes on either side of the word are translated.
const REACH: usize = 500;
/// A longer passage's analysis would hold up completion.
const QUICK_BYTES: usize = 8 << 10;

struct Row {
    reading: String,
    /// How likely it is, or why that does not arise.
    note: String,
    gloss: Option<String>,
}

impl Server {
    pub async fn describe(&self, at: TextDocumentPositionParams) -> Result<Option<Hover>> {
        let Some(target) = self.target(&at)? else { return Ok(None) };
        let (translates, editor) = {
            let state = self.session.state();
            (state.settings.hover_translation, state.abilities)
        };
        let sentence = translates.then(|| context(target.placed.text(), &target.word)).flatten().map(String::from);
        let translation = async {
            let Some(sentence) = sentence else { return Ok(None) };
            self.session.run(Lane::Translator, move |models| models.translate(&sentence).map(Some)).await
        };
        let (rows, translation) = tokio::try_join!(self.rows(target.clone()), translation)?;
        self.session.with_same(&target.snapshot, |_| ())?;
        let kind = if editor.markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
        let contents = HoverContents::Markup(MarkupContent { kind, value: write(&rows, translation, editor) });
        Ok(Some(Hover { contents, range: Some(target.range()) }))
    }

    /// The reading that diacritizing would give, then the others.
    async fn rows(&self, target: Target) -> Result<Vec<Row>> {
        let others = self.readings_of(&target, Engine::readings, MOST_READINGS).await?;
        let Target { snapshot, placed, word } = target;
        let lane = if placed.text().len() > QUICK_BYTES { Lane::Bulk } else { Lane::Quick };
        let rows = self.session.run(lane, move |models| {
            let (engine, analysis) = (models.engine()?, models.analysis(placed.text(), &snapshot.profile)?);
            let here = analysis.words.iter().find(|read| read.span == word);
            let note = |word: &Word| if word.settled { "as marked".into() } else { likelihood(word.confidence) };
            let others = others.into_iter().flat_map(|found| found.readings).enumerate().filter(|(rank, other)| {
                (*rank == 0 || other.probability >= LEAST_PROBABILITY)
                    && here.is_none_or(|here| !here.settled && here.reading != other.text)
            });
            let others = others.map(|(_, other)| (other.text, likelihood(other.probability)));
            let readings = here.map(|word| (word.reading.clone(), note(word))).into_iter().chain(others);
            let row = |(reading, note): (String, _)| {
                Ok(Row { gloss: engine.gloss(&reading).map_err(failure)?, reading, note })
            };
            readings.take(MOST_READINGS).map(row).collect()
        });
        rows.await
    }
}

/// The sentence around `word`, cut at spaces if it runs on.
pub fn context<'a>(passage: &'a str, word: &Range<usize>) -> Option<&'a str> {
    let Range { mut start, mut end } = sentence_at(passage, word.start)?;
    if end - start > 2 * REACH {
        let before = &passage[..passage.floor_char_boundary(word.start.saturating_sub(REACH))];
        let after = passage.floor_char_boundary(word.end + REACH);
        start = start.max(before.rfind(' ').map_or(0, |space| space + 1));
        end = end.min(passage[after..].find(' ').map_or(passage.len(), |space| after + space));
    }
    passage.get(start..end)
}

fn write(rows: &[Row], translation: Option<Translation>, editor: Abilities) -> String {
    let markdown = editor.markdown;
    let text = |text: &str| if markdown { escaped(text) } else { text.into() };
    let strong = if markdown { "**" } else { "" };
    let row = |(at, Row { reading, note, gloss }): (usize, &Row)| {
        let word = editor.isolated(&text(reading));
        let word = if at == 0 { format!("{strong}{word}{strong}") } else { format!("- {word}") };
        let gloss = gloss.as_ref().map_or(String::new(), |gloss| format!(" · {}", text(gloss)));
        format!("{word} {note}{gloss}\n{}", if at == 0 { "\n" } else { "" })
    };
    let mut out = rows.iter().enumerate().map(row).collect::<String>().trim_end().to_owned();
    if let Some(translation) = translation {
        out += if markdown { "\n\n---\n\n" } else { "\n\n" };
        out += &text(&translation.text);
        if translation.unsure {
            out += &format!("\n\n{strong}This translation is unsure.{strong}");
        }
    }
    out
}

/// `text` as Markdown that shows it as it is. Terminals show the backslashes, so only what could be markup gets one.
fn escaped(text: &str) -> String {
    let mut out = String::new();
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let markup = match c {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '|' | '~' | '$' | '#' | '@' => true,
            '-' | '+' | '=' => before.trim().is_empty(),
            ':' => after.starts_with("//"),
            '.' | ')' => before.ends_with("www") || before.trim().bytes().all(|byte| byte.is_ascii_digit()),
            _ => false,
        };
        out.extend(markup.then_some('\\').into_iter().chain([c]));
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_in_a_translation_stays_text() {
        assert_eq!(escaped("![a](http://x) <b> www.x"), r"!\[a\](http\://x) \<b\> www\.x");
        assert_eq!(escaped("1. He left - at 5.30, alone."), r"1\. He left - at 5.30, alone.");
    }

    #[test]
    fn an_unsure_translation_says_so() {
        let rows = [Row { reading: "قَلَمٌ".into(), note: likelihood(0.87), gloss: Some("pen".into()) }];
        let hover = |unsure| write(&rows, Some(Translation { text: "A pen.".into(), unsure }), Abilities::default());
        assert_eq!(hover(false), "\u{2068}قَلَمٌ\u{2069} 87% · pen\n\nA pen.");
        assert!(hover(true).ends_with("A pen.\n\nThis translation is unsure."));
    }

    #[test]
    fn a_sentence_that_runs_on_is_cut_around_the_word() {
        let passage = format!("{0}هنا {0}", "كلمة ".repeat(300));
        let at = passage.find("هنا").unwrap();
        let part = context(&passage, &(at..at + "هنا".len())).unwrap();
        assert!(part.len() < 3 * REACH && part.contains("هنا") && part.starts_with("كلمة") && part.ends_with("كلمة"));
    }
}
