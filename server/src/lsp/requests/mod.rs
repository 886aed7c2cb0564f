//! One file for each kind of request.

mod actions;
mod commands;
mod completion;
mod custom;
mod edits;
mod hover;
mod marks;
mod on_type;

use std::ops::Range;

use shakkil_engine::{Engine, Readings};
use shakkil_text::Style;
use tower_lsp_server::ls_types::{self, TextDocumentPositionParams};

pub use actions::action_options;
pub use commands::COMMANDS;
pub use completion::completion_options;
pub use on_type::{Typing, on_type_options};

use super::document::{Placed, Snapshot};
use super::models::Lane;
use super::server::Server;
use super::session::{Result, failure};

/// [`Engine::readings`] or [`Engine::completions`].
type Read = fn(&Engine, &str, usize, &Style, usize) -> shakkil_engine::Result<Option<Readings>>;

/// The word that a request is about.
#[derive(Clone)]
struct Target {
    snapshot: Snapshot,
    placed: Placed,
    /// In the passage's text.
    word: Range<usize>,
}

impl Target {
    fn range(&self) -> ls_types::Range {
        self.snapshot.text.range(self.placed.to_source(self.word.clone()))
    }
}

impl Server {
    fn target(&self, at: &TextDocumentPositionParams) -> Result<Option<Target>> {
        let (snapshot, (offset, placed)) = self
            .session
            .with(&at.text_document.uri, |document| Ok((document.now.clone(), document.visit(at.position)?)))?;
        Ok(placed.and_then(|placed| Some(Target { word: placed.word_at(offset)?, placed, snapshot })))
    }

    /// The word's likeliest readings, after the one that the writer has given it elsewhere.
    async fn readings_of(&self, target: &Target, read: Read, most: usize) -> Result<Option<Readings>> {
        let Target { snapshot, placed, word } = target.clone();
        let mut readings = (self.session.run(Lane::Quick, move |models| {
            read(models.engine()?, placed.text(), word.start, &snapshot.profile.style, most).map_err(failure)
        }))
        .await?;
        self.session.with_same(&target.snapshot, |document| {
            if let Some(readings) = &mut readings {
                document.book.prefer(target.placed.text(), readings, &target.snapshot.profile.style);
            }
        })?;
        Ok(readings.filter(|readings| !readings.readings.is_empty()))
    }
}

/// A reading that only the writer has given has no probability.
fn likelihood(probability: f32) -> String {
    match (probability * 100.0).round() {
        _ if probability == 0.0 => "as elsewhere".into(),
        0.0 => "<1%".into(),
        100.0 => ">99%".into(),
        percent => format!("{percent}%"),
    }
}
