//! Diagnostics and status. Both are queued under the session's lock, so none can overtake a newer one.

use std::borrow::Cow;
use std::time::Instant;

use serde::Serialize;
use shakkil_engine::{Code, Finding};
use tower_lsp_server::ls_types::{DiagnosticSeverity, Range, Uri};

use super::document::too_long;
use super::session::{Session, State};

const PUBLISH: &str = "textDocument/publishDiagnostics";

#[derive(Serialize)]
pub struct Status {
    device: Option<String>,
    error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    document: Option<DocumentStatus>,
}

#[derive(Serialize)]
struct DocumentStatus {
    uri: Uri,
    version: i32,
    arabic: bool,
    findings: usize,
    analysing: bool,
}

/// What the client was last told of a document.
#[derive(Default)]
pub struct Shown {
    pub at: Option<Instant>,
    arabic: bool,
    diagnostics: Vec<u8>,
    status: Vec<u8>,
}

#[derive(Serialize)]
struct Published<'a> {
    uri: &'a Uri,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<i32>,
    diagnostics: &'a [Diagnostic<'a>],
}

/// The protocol's type of that name, without its copies: hundreds are written at each keystroke.
#[derive(Serialize)]
pub struct Diagnostic<'a> {
    range: Range,
    severity: DiagnosticSeverity,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<Code>,
    source: &'static str,
    message: Cow<'a, str>,
}

impl<'a> Diagnostic<'a> {
    pub fn error(range: Range, message: Cow<'a, str>) -> Self {
        Self { range, severity: DiagnosticSeverity::ERROR, code: None, source: "shakkil", message }
    }

    pub fn of(range: Range, finding: &'a Finding) -> Self {
        let severity = match finding.code {
            Code::MalformedMarks => DiagnosticSeverity::ERROR,
            Code::LowConfidence => DiagnosticSeverity::INFORMATION,
            _ => DiagnosticSeverity::WARNING,
        };
        Self { severity, code: Some(finding.code), ..Self::error(range, finding.message.as_str().into()) }
    }
}

impl Session {
    pub fn status(&self) -> Status {
        let device = self.models.device().map(|device| device.to_string());
        Status { device, error: self.models.error(), document: None }
    }

    /// Sends what has changed. Of a document without Arabic it says only that, once.
    pub fn publish(&self, state: &mut State, uri: &Uri) {
        let Some(document) = state.documents.get_mut(uri) else { return };
        document.settle();
        let (version, arabic) = (document.now.version, document.has_arabic());
        let mut shown = std::mem::take(&mut document.shown);
        if arabic || shown.arabic {
            let diagnostic = |(range, finding)| match finding {
                Some(finding) => Diagnostic::of(range, finding),
                None => Diagnostic::error(range, too_long().into()),
            };
            let nearest = document.nearest(state.settings.max_diagnostics);
            let diagnostics: &[_] = &nearest.into_iter().map(diagnostic).collect::<Vec<_>>();
            let published = Published { uri, version: Some(version), diagnostics };
            self.outbox.notify_anew(&mut shown.diagnostics, PUBLISH, published);
        }
        if arabic || shown.arabic || shown.at.is_none() {
            let (findings, analysing) = (document.passages.totals().findings, document.is_analysing());
            let document = Some(DocumentStatus { uri: uri.clone(), version, arabic, findings, analysing });
            self.outbox.notify_anew(&mut shown.status, "shakkil/status", Status { document, ..self.status() });
        }
        document.shown = Shown { at: Some(Instant::now()), arabic, ..shown };
    }

    /// Takes back the diagnostics of a document that has closed.
    pub fn withdraw(&self, uri: &Uri, shown: &Shown) {
        if shown.arabic {
            self.publish_for_file(uri, &[]);
        }
    }

    /// For a file that need not be open.
    pub fn publish_for_file(&self, uri: &Uri, diagnostics: &[Diagnostic<'_>]) {
        self.outbox.notify(PUBLISH, Published { uri, version: None, diagnostics });
    }
}
