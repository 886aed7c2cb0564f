//! The command line.

mod log;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::{devices, lsp, proof};

/// The exit status of a command that could not do its work.
const FAILED: u8 = 2;

/// Arabic diacritization, proofreading and translation
#[derive(Debug, Parser)]
#[command(name = "shakkil", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Proofread in the browser, right to left
    Proof(proof::Args),
    /// Run the language server on standard input and output
    Lsp(lsp::Args),
    /// Add GPU support
    Gpu(devices::gpu::Args),
    /// Say what is loaded, on which device, and why
    Doctor(devices::doctor::Args),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    log::start();
    let done = match &command {
        Command::Proof(args) => proof::run(args),
        Command::Lsp(args) => lsp::run(args),
        Command::Gpu(args) => devices::gpu::run(args),
        Command::Doctor(args) => devices::doctor::run(args),
        Command::Completions { shell } => completions(*shell),
    };
    done.unwrap_or_else(|error| {
        if is_closed_pipe(&error) {
            return ExitCode::SUCCESS;
        }
        tracing::error!("{error:#}");
        FAILED.into()
    })
}

/// Whether the reader of our output has had enough, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn completions(shell: clap_complete::Shell) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "shakkil", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}
