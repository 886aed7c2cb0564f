//! The protocol's methods: the life of a session here, and each request in [`super::requests`].

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::{Value, json};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, ClientSocket, LanguageServer, LspService};

use super::document::{Document, file_path};
use super::progress::Progress;
use super::requests::{self, COMMANDS};
use super::session::{Result, Session, tick};
use super::settings::{Abilities, SECTION, Settings};

/// How often house styles and the sweep's progress are looked at.
const WATCH: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct Server {
    pub session: Arc<Session>,
    pub client: Client,
    on_type_registered: Arc<AtomicBool>,
}

pub fn service(session: &Arc<Session>) -> (LspService<Server>, ClientSocket) {
    LspService::build(|client| Server { session: session.clone(), client, on_type_registered: Arc::default() })
        .custom_method("shakkil/focus", Server::focus)
        .custom_method("shakkil/nextFinding", Server::next_finding)
        .custom_method("shakkil/preview", Server::preview)
        .custom_method("shakkil/readings", Server::readings)
        .custom_method("shakkil/status", Server::status)
        .custom_method("shakkil/text", Server::text)
        .custom_method("shakkil/translate", Server::translate)
        .custom_method("window/workDoneProgress/cancel", Server::cancel_progress)
        .finish()
}

impl Server {
    fn follow_houses(&self) {
        self.session.follow_houses(&mut self.session.state());
    }

    /// False if `value` holds no settings. Faulty ones are reported, and leave the old ones in force.
    fn configure(&self, value: &Value) -> bool {
        let mut state = self.session.state();
        match Settings::read(value) {
            Ok(None) => return false,
            Ok(Some(settings)) => {
                if settings.max_diagnostics != state.settings.max_diagnostics {
                    state.documents.values_mut().for_each(|document| document.revision = tick());
                }
                state.settings = settings;
                self.session.follow_houses(&mut state);
            }
            Err(error) => self.session.complain(&mut state, &format!("the settings were not applied: {error}")),
        }
        true
    }

    async fn ask_configuration(&self) {
        if self.session.state().abilities.answers_configuration {
            let item = ConfigurationItem { scope_uri: None, section: Some(SECTION.into()) };
            if let Some(value) = self.client.configuration(vec![item]).await.unwrap_or_default().first() {
                self.configure(value);
            }
        }
    }

    /// An editor asks only one provider as the user types, so the server is one only while the setting is on.
    async fn register_on_type(&self) {
        let wanted = {
            let state = self.session.state();
            state.abilities.registers_on_type && state.settings.diacritize_on_type
        };
        let (id, method) = ("on-type".into(), "textDocument/onTypeFormatting".into());
        let answer = match (self.on_type_registered.swap(wanted, Ordering::Relaxed), wanted) {
            (false, true) => {
                let mut options = json!(requests::on_type_options());
                options["documentSelector"] = Value::Null;
                self.client
                    .register_capability(vec![Registration { id, method, register_options: Some(options) }])
                    .await
            }
            (true, false) => self.client.unregister_capability(vec![Unregistration { id, method }]).await,
            _ => Ok(()),
        };
        if let Err(error) = answer {
            tracing::warn!("the editor refused a change to on-type formatting: {error}");
        }
    }

    /// Follows the house styles, and shows progress on a sweep that outlasts one look.
    async fn watch(self) {
        let (mut progress, mut was_busy) = (None, false);
        loop {
            tokio::time::sleep(WATCH).await;
            self.follow_houses();
            let (waiting, total) = self.session.state().documents.values().fold((0, 0), |(waiting, total), open| {
                (waiting + open.passages.totals().waiting, total + open.passages.len())
            });
            // One passage waits whenever the writer is typing.
            let busy = waiting > 1;
            if !busy {
                progress = None;
            } else if was_busy && progress.is_none() {
                progress = Some(Progress::begin(&self.session, &self.client, None, "Proofreading", false).await);
            }
            progress.iter_mut().for_each(|progress| drop(progress.report(total - waiting, total)));
            was_busy = busy;
        }
    }

    async fn cancel_progress(&self, params: WorkDoneProgressCancelParams) {
        self.session.state().progress.remove(&params.token);
    }
}

impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let abilities = Abilities::of(&params);
        #[expect(deprecated, reason = "some editors send no workspace folders")]
        let root = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri).chain(params.root_uri);
        let mut state = self.session.state();
        (state.abilities, state.roots) = (abilities, root.filter_map(|uri| file_path(&uri)).collect());
        drop(state);
        self.configure(&params.initialization_options.unwrap_or_default());

        let capabilities = ServerCapabilities {
            position_encoding: Some(abilities.encoding.kind()),
            text_document_sync: Some(TextDocumentSyncKind::INCREMENTAL.into()),
            completion_provider: Some(requests::completion_options()),
            hover_provider: Some(true.into()),
            code_action_provider: Some(requests::action_options().into()),
            execute_command_provider: Some(ExecuteCommandOptions {
                commands: COMMANDS.map(String::from).into(),
                work_done_progress_options: WorkDoneProgressOptions { work_done_progress: Some(true) },
            }),
            document_on_type_formatting_provider: (!abilities.registers_on_type).then(requests::on_type_options),
            ..Default::default()
        };
        let server_info = ServerInfo { name: SECTION.into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        Ok(InitializeResult { capabilities, server_info: Some(server_info), ..Default::default() })
    }

    async fn initialized(&self, _: InitializedParams) {
        let server = self.clone();
        tokio::spawn(self.clone().watch());
        tokio::spawn(async move {
            server.ask_configuration().await;
            server.register_on_type().await;
        });
    }

    async fn shutdown(&self) -> Result<()> {
        self.session.stop();
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        if !self.configure(&params.settings) {
            self.ask_configuration().await;
        }
        self.register_on_type().await;
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let encoding = self.session.state().abilities.encoding;
        let document = Document::open(params.text_document, encoding);
        let mut state = self.session.state();
        if let Some(replaced) = state.documents.remove(&document.now.uri) {
            self.session.withdraw(&replaced.now.uri, &replaced.shown);
        }
        state.documents.insert(document.now.uri.clone(), document);
        self.session.follow_houses(&mut state);
    }

    async fn did_change(
        &self,
        DidChangeTextDocumentParams { text_document, content_changes }: DidChangeTextDocumentParams,
    ) {
        let mut state = self.session.state();
        let Some(document) = state.documents.get_mut(&text_document.uri) else { return };
        let had_arabic = document.has_arabic();
        let fits = document.change(text_document.version, content_changes);
        if !had_arabic && document.has_arabic() {
            self.session.follow_houses(&mut state);
        }
        if !fits {
            let uri = text_document.uri.as_str();
            self.session.complain(&mut state, &format!("the editor sent a change outside {uri}; reopen the file"));
        }
        drop(state);
        self.session.wake();
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        let mut state = self.session.state();
        if let Some(document) = state.documents.remove(&params.text_document.uri) {
            self.session.withdraw(&document.now.uri, &document.shown);
            self.session.follow_houses(&mut state);
        }
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.follow_houses();
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.follow_houses();
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        self.complete(params.text_document_position).await
    }

    async fn completion_resolve(&self, item: CompletionItem) -> Result<CompletionItem> {
        self.gloss_item(item).await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.describe(params.text_document_position_params).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        Ok(Some(self.actions(params).await?.into_iter().map(Into::into).collect()))
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        self.execute(params).await.map(|()| None)
    }

    async fn on_type_formatting(&self, params: DocumentOnTypeFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.mark_typed(params.text_document_position).await
    }
}
