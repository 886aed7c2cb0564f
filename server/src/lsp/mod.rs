//! The language server. Only this module knows the protocol's types.
//!
//! A handler changes or copies what it needs under the [`session`]'s lock before its first wait. The [`models`] never
//! run under that lock: requests run them on a snapshot, and the [`worker`]s on passages that have no findings yet.

mod document;
mod houses;
mod models;
mod progress;
mod publish;
mod requests;
mod server;
mod session;
mod settings;
mod transport;
mod worker;

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use shakkil_engine::Job;

use crate::engine_args::EngineArgs;
use session::Session;
use transport::Outbox;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Speak on standard input and output, as the server always does; some editors pass this
    #[arg(long)]
    stdio: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .max_blocking_threads(models::LANES)
        .thread_keep_alive(Duration::MAX)
        .build()?;
    let (outbox, writer) = Outbox::open();
    let session = Arc::new(Session::new(args.engine.options(Job::Interactive), outbox.clone()));
    let workers = worker::start(&session);
    let (service, socket) = server::service(&session);
    let shut_down = runtime.block_on(transport::serve(service, socket, &outbox));

    // The process must not end while a thread is inside the runtime's library.
    session.stop();
    drop(runtime);
    for thread in workers {
        let _ = thread.join();
    }
    outbox.close();
    let _ = writer.join();
    Ok(if shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
