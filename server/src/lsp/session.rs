//! What the handlers and the workers share.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use shakkil_engine::Options;
use tower_lsp_server::jsonrpc::{Error, ErrorCode};
use tower_lsp_server::ls_types::{MessageType, ProgressToken, ShowMessageParams, Uri};

pub use tower_lsp_server::jsonrpc::Result;

use super::document::{Document, Snapshot};
use super::houses::Houses;
use super::models::{LANES, Lane, Models};
use super::requests::Typing;
use super::settings::{Abilities, Settings};
use super::transport::Outbox;

pub struct Session {
    state: Mutex<State>,
    work: Condvar,
    pub models: Models,
    pub outbox: Outbox,
    lanes: [Arc<tokio::sync::Mutex<()>>; LANES],
    /// Read-locked by long commands, which the sweep waits for.
    pub commands: tokio::sync::RwLock<()>,
}

#[derive(Default)]
pub struct State {
    pub documents: HashMap<Uri, Document>,
    pub settings: Settings,
    pub abilities: Abilities,
    pub houses: Houses,
    /// The workspace's folders. A document that has no file takes the first one's house style.
    pub roots: Vec<PathBuf>,
    pub typing: Typing,
    /// The progress that is showing and has not been cancelled.
    pub progress: HashSet<ProgressToken>,
    pub stopping: bool,
    last_complaint: String,
}

/// A number greater than any given before.
pub fn tick() -> u64 {
    static CLOCK: AtomicU64 = AtomicU64::new(1);
    CLOCK.fetch_add(1, Ordering::Relaxed)
}

/// A panic fails one request, not every later one.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The protocol's `RequestFailed`.
pub fn failure(cause: impl Display) -> Error {
    Error { code: ErrorCode::ServerError(-32803), message: format!("{cause:#}").into(), data: None }
}

pub fn outdated() -> Error {
    Error { message: "The document changed meanwhile, so nothing was done.".into(), ..Error::content_modified() }
}

impl Session {
    pub fn new(options: Options, outbox: Outbox) -> Self {
        let (state, work, lanes, commands) = Default::default();
        Self { state, work, models: Models::new(options), outbox, lanes, commands }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Tells the workers that there may be something to do.
    pub fn wake(&self) {
        self.work.notify_all();
    }

    /// Waits until `find` finds work. `None` once the server is stopping.
    pub fn wait_for<T>(&self, find: impl Fn(&State) -> Option<T>) -> Option<(MutexGuard<'_, State>, T)> {
        let mut state = self.state();
        while !state.stopping {
            if let Some(found) = find(&state) {
                return Some((state, found));
            }
            state = self.work.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    pub fn stop(&self) {
        self.state().stopping = true;
        self.wake();
    }

    /// Looks at or changes an open document.
    pub fn with<T>(&self, uri: &Uri, action: impl FnOnce(&mut Document) -> Result<T>) -> Result<T> {
        let mut state = self.state();
        let document = state.documents.get_mut(uri);
        let document = document.ok_or_else(|| Error::invalid_params(format!("{} is not open", uri.as_str())))?;
        let result = action(document);
        let urgent = document.is_urgent();
        drop(state);
        if urgent {
            self.wake();
        }
        result
    }

    /// As [`Session::with`], unless the text has changed since `snapshot`.
    pub fn with_same<T>(&self, snapshot: &Snapshot, action: impl FnOnce(&mut Document) -> T) -> Result<T> {
        let mut state = self.state();
        let document = state.documents.get_mut(&snapshot.uri).filter(|open| open.now.edition == snapshot.edition);
        document.map(action).ok_or_else(outdated)
    }

    /// Runs `work` off the protocol's thread. A request cancelled while it waits its turn costs nothing.
    pub async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        lane: Lane,
        work: impl FnOnce(&Models) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (turn, session) = (self.lanes[lane as usize].clone().lock_owned().await, self.clone());
        let work = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            work(&session.models)
        });
        work.await.map_err(|_| Error::internal_error())?
    }

    /// Waits for the requests that are running or waiting now.
    pub fn give_way(&self) {
        drop(self.commands.blocking_write());
        self.lanes.iter().rev().for_each(|lane| drop(lane.blocking_lock()));
    }

    /// Shows an error, unless it is the one shown last.
    pub fn complain(&self, state: &mut State, message: &str) {
        if state.last_complaint != message {
            state.last_complaint = message.into();
            let params = ShowMessageParams { typ: MessageType::ERROR, message: format!("Shakkil: {message}") };
            self.outbox.notify("window/showMessage", params);
        }
    }
}
