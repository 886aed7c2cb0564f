//! Analysis in the background, on two threads, so that a changed line never waits behind the rest of a book.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, MutexGuard};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use shakkil_engine::Device;
use tower_lsp_server::ls_types::Uri;

use super::document::{Document, Job};
use super::models::Reuse;
use super::session::{Session, State, failure};

/// How much new text is analysed before the first diagnostics for it go out.
const URGENT_BYTES: usize = 8 << 10;
/// One step of the sweep. On the CPU it is short, because a request may have to share a core with it.
const CPU_STEP_BYTES: usize = 2 << 10;
const GPU_STEP_BYTES: usize = 128 << 10;
/// The least time between two reports of a sweep.
const PAUSE: Duration = Duration::from_millis(250);

pub fn start(session: &Arc<Session>) -> [JoinHandle<()>; 2] {
    [changes, sweep].map(|step: fn(&Session) -> Option<()>| {
        let session = session.clone();
        thread::spawn(move || while step(&session).is_some() {})
    })
}

/// Of the documents that are `wanted`, the one that the writer touched last.
fn latest(state: &State, wanted: fn(&Document) -> bool) -> Option<Uri> {
    let documents = state.documents.values().filter(|document| wanted(document));
    documents.max_by_key(|document| document.touched).map(|document| document.now.uri.clone())
}

/// Analyses what an edit has made new, and publishes unless another edit has come.
fn changes(session: &Session) -> Option<()> {
    let (state, uri) = session.wait_for(|state| latest(state, Document::is_urgent))?;
    let document = &state.documents[&uri];
    let (revision, job) = (document.revision, document.urgent_job(URGENT_BYTES));
    let mut state = perform(session, state, &uri, job, Reuse::Likely);
    if state.documents.get(&uri).is_some_and(|document| document.revision == revision) {
        session.publish(&mut state, &uri);
    }
    session.wake();
    Some(())
}

/// Analyses a little more of a document, outwards from the writer, when nothing else is waiting.
fn sweep(session: &Session) -> Option<()> {
    let next = |state: &State| {
        latest(state, Document::is_analysing).filter(|_| !state.documents.values().any(Document::is_urgent))
    };
    drop(session.wait_for(next)?);
    session.give_way();
    let (state, uri) = session.wait_for(next)?;
    let on_gpu = session.models.device().is_some_and(|device| device != Device::Cpu);
    let job = state.documents[&uri].job(if on_gpu { GPU_STEP_BYTES } else { CPU_STEP_BYTES });
    let analysed = job.is_empty();
    let mut state = perform(session, state, &uri, job, Reuse::Unlikely);
    if let Some(document) = state.documents.get_mut(&uri).filter(|document| !document.is_urgent()) {
        if analysed {
            document.compare();
        }
        if !document.is_analysing() || document.shown.at.is_none_or(|at| at.elapsed() > PAUSE) {
            session.publish(&mut state, &uri);
        }
    }
    drop(state);
    // The lock is not fair, and a step that runs no model would take it straight back.
    thread::yield_now();
    Some(())
}

/// Runs `job` without the lock. Passages that the engine fails on are recorded as having no findings.
fn perform<'a>(
    session: &'a Session,
    state: MutexGuard<'a, State>,
    uri: &Uri,
    job: Job,
    reuse: Reuse,
) -> MutexGuard<'a, State> {
    if job.is_empty() {
        return state;
    }
    drop(state);
    let analyses = catch_unwind(AssertUnwindSafe(|| session.models.analyze(&job.texts(), &job.profile, reuse)));
    let analyses = analyses.unwrap_or_else(|_| Err(failure("a passage could not be analysed; the log says why")));
    let mut state = session.state();
    let analyses = analyses.unwrap_or_else(|error| {
        session.complain(&mut state, &error.message);
        vec![Arc::default(); job.texts().len()]
    });
    if let Some(document) = state.documents.get_mut(uri) {
        document.record(&job, analyses);
    }
    state
}
