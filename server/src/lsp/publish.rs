//! Diagnostics and status. Both are queued under the session's lock, so none can overtake a newer one.

use std::time::Instant;

use serde::Serialize;
use shakkil_engine::Code;
use tower_lsp_server::ls_types::{Diagnostic, DiagnosticSeverity, NumberOrString, Uri};

use super::document::{Found, Text, too_long};
use super::session::{Session, State};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Status {
    device: Option<String>,
    error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    document: Option<DocumentStatus>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct DocumentStatus {
    uri: Uri,
    version: i32,
    arabic: bool,
    findings: usize,
    analysing: bool,
}

/// What the client was last told of a document.
pub struct Shown {
    pub at: Instant,
    diagnostics: Vec<Diagnostic>,
    version: Option<i32>,
    status: Option<Status>,
}

impl Default for Shown {
    fn default() -> Self {
        Self { at: Instant::now(), diagnostics: Vec::new(), version: None, status: None }
    }
}

pub fn diagnostic(text: &Text, found: &Found<'_>) -> Diagnostic {
    let code = found.finding.map(|finding| finding.code);
    Diagnostic {
        range: text.range(found.span.clone()),
        severity: Some(match code {
            Some(Code::MalformedMarks) => DiagnosticSeverity::ERROR,
            Some(Code::LowConfidence) => DiagnosticSeverity::INFORMATION,
            _ => DiagnosticSeverity::WARNING,
        }),
        code: code.map(|code| NumberOrString::String(code.as_str().into())),
        source: Some("shakkil".into()),
        message: found.finding.map_or_else(too_long, |finding| finding.message.clone()),
        ..Default::default()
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
        let (found, calm) = document.nearest(state.settings.max_diagnostics);
        let diagnostics: Vec<_> = found.iter().map(|found| diagnostic(&document.now.text, found)).collect();
        document.calm = calm;
        let (findings, analysing) = (document.passages.totals().findings, document.is_analysing());
        let of_document = DocumentStatus { uri: uri.clone(), version, arabic, findings, analysing };
        let status = Some(Status { document: Some(of_document), ..self.status() });

        let shown = &mut document.shown;
        let was_arabic = shown.status.as_ref().and_then(|status| Some(status.document.as_ref()?.arabic));
        let matters = arabic || was_arabic == Some(true);
        if matters && (shown.version != Some(version) || shown.diagnostics != diagnostics) {
            self.send_diagnostics(uri, Some(version), &diagnostics);
        }
        if (matters || was_arabic.is_none()) && shown.status != status {
            self.outbox.notify("shakkil/status", &status);
        }
        *shown = Shown { at: Instant::now(), diagnostics, version: Some(version), status };
    }

    /// Takes back the diagnostics of a document that has closed.
    pub fn withdraw(&self, uri: &Uri, shown: &Shown) {
        if shown.status.as_ref().and_then(|status| status.document.as_ref()).is_some_and(|status| status.arabic) {
            self.send_diagnostics(uri, None, &[]);
        }
    }

    pub fn send_diagnostics(&self, uri: &Uri, version: Option<i32>, diagnostics: &[Diagnostic]) {
        #[derive(Serialize)]
        struct Params<'a> {
            uri: &'a Uri,
            #[serde(skip_serializing_if = "Option::is_none")]
            version: Option<i32>,
            diagnostics: &'a [Diagnostic],
        }
        self.outbox.notify("textDocument/publishDiagnostics", Params { uri, version, diagnostics });
    }
}
