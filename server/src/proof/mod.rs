//! The right-to-left proofreading page: served by `shakkil proof`, or written out as a report.
//!
//! The page itself is in `page/`, and the VS Code preview is a third host for it.

mod desk;
mod document;
mod html;
mod http;
mod report;
pub mod view;

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use shakkil_engine::{Engine, Job};

use crate::engine_args::EngineArgs;
use crate::manuscript::ReadArgs;
use desk::Desk;
use document::Document;
pub use report::{Chapter, report};

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  shakkil proof book.docx    Proofread a book and save the corrections to it
  shakkil proof              Paste text or choose a file in the page")]
pub struct Args {
    /// The manuscript, in any format that `check` reads
    file: Option<PathBuf>,
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    port: u16,
    /// Print the page's address without opening a browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let document = match &args.file {
        Some(path) => Document::from_disk(path, args.read)?,
        None => Document::empty()?,
    };
    let engine = Engine::new(&args.engine.options(Job::Interactive))?;
    let listener = http::Listener::bind(args.port)?;
    let address = listener.invite()?;
    eprintln!("The address works once. Press Ctrl+C to stop.");
    if !args.no_open && std::io::stdout().is_terminal() {
        // A text-mode browser does not return until it is closed. With no browser, the address is on the screen.
        std::thread::spawn(move || webbrowser::open(&address).ok());
    }
    listener.serve(Desk { engine, document, read: args.read })?;
    Ok(ExitCode::SUCCESS)
}
