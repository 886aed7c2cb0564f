//! Progress on long work.

use std::sync::Arc;

use tower_lsp_server::Client;
use tower_lsp_server::jsonrpc::Error;
use tower_lsp_server::ls_types::{
    ProgressParams, ProgressParamsValue, ProgressToken, WorkDoneProgress, WorkDoneProgressBegin, WorkDoneProgressEnd,
    WorkDoneProgressReport,
};

use super::session::{Result, Session, tick};

/// Ends when dropped, so a cancelled request leaves none showing.
pub struct Progress {
    session: Arc<Session>,
    token: Option<ProgressToken>,
    percent: u32,
}

impl Progress {
    /// Shows nothing unless the client has `given` a token or accepts one.
    pub async fn begin(
        session: &Arc<Session>,
        client: &Client,
        given: Option<ProgressToken>,
        title: &str,
        cancellable: bool,
    ) -> Self {
        let mut token = given;
        if token.is_none() && session.state().abilities.progress {
            let made = ProgressToken::String(format!("shakkil/{}", tick()));
            token = client.create_work_done_progress(made.clone()).await.ok().map(|()| made);
        }
        session.state().progress.extend(token.clone());
        let progress = Self { session: session.clone(), token, percent: 0 };
        let (title, cancellable) = (title.into(), Some(cancellable));
        let begin = WorkDoneProgressBegin { title, cancellable, message: None, percentage: Some(0) };
        progress.send(WorkDoneProgress::Begin(begin));
        progress
    }

    /// An error once the user has cancelled.
    pub fn report(&mut self, done: usize, total: usize) -> Result<()> {
        if self.token.as_ref().is_some_and(|token| !self.session.state().progress.contains(token)) {
            return Err(Error::request_cancelled());
        }
        let percent = (100 * done as u64 / total.max(1) as u64) as u32;
        if percent > self.percent {
            self.percent = percent;
            let report = WorkDoneProgressReport { percentage: Some(percent), ..Default::default() };
            self.send(WorkDoneProgress::Report(report));
        }
        Ok(())
    }

    fn send(&self, value: WorkDoneProgress) {
        if let Some(token) = self.token.clone() {
            self.session
                .outbox
                .notify("$/progress", ProgressParams { token, value: ProgressParamsValue::WorkDone(value) });
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.send(WorkDoneProgress::End(WorkDoneProgressEnd::default()));
        if let Some(token) = &self.token {
            self.session.state().progress.remove(token);
        }
    }
}
