//! `workspace/executeCommand`: edits that the server has the editor apply, and changes to the house style.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use shakkil_engine::{Code, Finding, Ignore};
use shakkil_text::Edit;
use tower_lsp_server::jsonrpc::Error;
use tower_lsp_server::ls_types::{self as lsp, ExecuteCommandParams, ProgressToken, Range, Uri};

use super::edits::workspace_edit;
use super::marks::{Marks, Scope};
use crate::house;
use crate::lsp::document::{Placed, Snapshot};
use crate::lsp::models::Lane;
use crate::lsp::progress::Progress;
use crate::lsp::server::Server;
use crate::lsp::session::{Result, failure, outdated};

/// How much is diacritized between two looks at whether the work is still wanted.
const STEP_BYTES: usize = 32 << 10;

pub const COMMANDS: [&str; 5] = [
    "shakkil.server.diacritize",
    "shakkil.server.strip",
    "shakkil.server.replace",
    "shakkil.server.addWord",
    "shakkil.server.ignore",
];

#[derive(Serialize, Deserialize)]
#[serde(tag = "command", content = "argument")]
pub enum Command {
    #[serde(rename = "shakkil.server.diacritize")]
    Diacritize(Selection),
    #[serde(rename = "shakkil.server.strip")]
    Strip(Selection),
    #[serde(rename = "shakkil.server.replace")]
    Replace { uri: Uri, version: i32, range: Range, text: String },
    #[serde(rename = "shakkil.server.addWord")]
    AddWord { uri: Uri, word: String },
    #[serde(rename = "shakkil.server.ignore")]
    Ignore { uri: Uri, version: i32, range: Range, code: Code },
}

#[derive(Serialize, Deserialize)]
pub struct Selection {
    pub uri: Uri,
    /// The version that `ranges` were taken from, if it may have passed.
    pub version: Option<i32>,
    pub ranges: Option<Vec<Range>>,
}

impl Command {
    pub fn titled(&self, title: &str) -> lsp::Command {
        let mut tagged = json!(self);
        let name = tagged["command"].as_str().unwrap_or_default().into();
        lsp::Command::new(title.into(), name, Some(vec![tagged["argument"].take()]))
    }
}

impl Server {
    pub async fn execute(&self, params: ExecuteCommandParams) -> Result<()> {
        let tagged: Value = json!({ "command": params.command, "argument": params.arguments.first() });
        let token = params.work_done_progress_params.work_done_token;
        match serde_json::from_value(tagged).map_err(|error| Error::invalid_params(error.to_string()))? {
            Command::Diacritize(selection) => self.mark(Marks::Add, selection, token).await,
            Command::Strip(selection) => self.mark(Marks::Remove, selection, token).await,
            Command::Replace { uri, version, range, text } => {
                let (snapshot, placed, span) = self.stretch(&uri, version, range)?;
                self.apply(&snapshot, placed.replacement(span, &text)).await
            }
            Command::AddWord { uri, word } => self.write_house(&uri, |path, root| house::add_word(path, root, &word)),
            Command::Ignore { uri, version, range, code } => {
                let (_, placed, span) = self.stretch(&uri, version, range)?;
                let finding = Finding { span, code, message: String::new(), suggestions: Vec::new(), safe_fix: false };
                self.write_house(&uri, |path, root| house::add_ignore(path, root, &Ignore::of(placed.text(), &finding)))
            }
        }
    }

    /// The passage that holds `range`, and the range in its text.
    fn stretch(&self, uri: &Uri, version: i32, range: Range) -> Result<(Snapshot, Placed, std::ops::Range<usize>)> {
        self.session.with(uri, |document| {
            if version != document.now.version {
                return Err(outdated());
            }
            let (span, (_, placed)) = (document.now.span(range)?, document.visit(range.start)?);
            let within = placed.as_ref().and_then(|placed| Some(placed.locate(span.start)?..placed.locate(span.end)?));
            let (placed, within) =
                placed.zip(within).ok_or_else(|| Error::invalid_params("No Arabic prose is there."))?;
            Ok((document.now.clone(), placed, within))
        })
    }

    async fn mark(&self, marks: Marks, selection: Selection, token: Option<ProgressToken>) -> Result<()> {
        let Selection { uri, version, ranges } = selection;
        self.session.follow_houses(&mut self.session.state());
        let scope = Arc::new(self.session.with(&uri, |document| {
            if version.is_some_and(|version| version != document.now.version) {
                return Err(outdated());
            }
            let spans = ranges.map(|ranges| ranges.into_iter().map(|range| document.now.span(range)).collect());
            let spans: Option<Vec<_>> = spans.transpose()?;
            Ok(Scope::new(document, spans.unwrap_or_else(|| std::iter::once(0..document.now.text.len()).collect())))
        })?);
        scope.check(marks)?;

        let _sweep_waits = self.session.commands.read().await;
        let mut progress = None;
        if scope.is_large() {
            let title = if marks == Marks::Add { "Diacritizing" } else { "Removing marks" };
            progress = Some(Progress::begin(&self.session, &self.client, token, title, true).await);
        }
        let (mut edits, mut next, mut done) = (Vec::new(), 0, 0);
        while next < scope.passages.len() {
            let (first, enough, part) = (next, done + STEP_BYTES, scope.clone());
            while next < scope.passages.len() && done < enough {
                done += scope.passages[next].text().len();
                next += 1;
            }
            edits.extend(self.session.run(Lane::Bulk, move |models| part.edits(models, marks, first..next)).await?);
            self.session.with_same(&scope.snapshot, |_| ())?;
            progress.as_mut().map(|progress| progress.report(done, scope.bytes)).transpose()?;
        }
        self.apply(&scope.snapshot, edits).await
    }

    async fn apply(&self, snapshot: &Snapshot, edits: Vec<Edit>) -> Result<()> {
        if edits.is_empty() {
            return Ok(());
        }
        let answer = self.client.apply_edit(workspace_edit(snapshot, edits)).await?;
        if answer.applied {
            return Ok(());
        }
        self.session.with_same(snapshot, |_| ())?;
        Err(failure(answer.failure_reason.unwrap_or_else(|| "The editor did not apply the edit.".into())))
    }

    fn write_house(
        &self,
        uri: &Uri,
        write: impl FnOnce(&Path, Option<&Path>) -> anyhow::Result<PathBuf>,
    ) -> Result<()> {
        let path = self.session.with(uri, |document| Ok(document.path.clone()))?;
        let roots = self.session.state().roots.clone();
        let path = path.or(roots.first().cloned());
        let path = path.ok_or_else(|| failure("Save the document first: shakkil.toml goes in its folder."))?;
        write(&path, roots.iter().map(PathBuf::as_path).find(|root| path.starts_with(root))).map_err(failure)?;
        let mut state = self.session.state();
        // A second write within the file system's clock tick may leave the stamp as it was.
        state.houses.values_mut().for_each(|followed| followed.stamp = None);
        self.session.follow_houses(&mut state);
        Ok(())
    }
}
