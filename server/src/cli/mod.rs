//! The command line.

mod check;
mod diff;
mod input;
mod log;
mod output;
mod pipeline;
mod rewrite;
mod translate;

use std::collections::HashSet;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::{devices, house, lsp, proof, save};
use input::Input;

/// The exit status of a command that could not do its work.
const FAILED: u8 = 2;
/// The exit status of a check with findings.
const FOUND: u8 = 1;

const EXAMPLES: &str = "\
Examples:
  shakkil diacritize story.txt
  shakkil check chapters/
  shakkil proof book.docx

With no file, a command reads standard input and writes standard output.
Exit status: 0 fine, 1 findings, 2 error.";

const DIACRITIZE: &str = "\
Examples:
  echo 'ذهب الولد' | shakkil diacritize
  shakkil diacritize --diff story.md
  shakkil diacritize --write chapters/*.tex
  shakkil diacritize book.docx --track-changes --output review.docx
  shakkil diacritize --encoding windows-1256 film.srt --output vowelled.srt";

const STRIP: &str = "\
Examples:
  shakkil strip poem.txt
  shakkil strip book.epub --output bare.epub";

const TRANSLATE: &str = "\
Examples:
  echo 'ذهب الولد إلى المدرسة' | shakkil translate
  shakkil translate news.txt --output news.en.txt";

const CHECK: &str = "\
Examples:
  shakkil check chapters/
  shakkil check --fix story.md
  shakkil check book.docx --comments review.docx
  shakkil check book.epub --format html > report.html

The house style is the nearest shakkil.toml at or above each file.";

const COMPLETIONS: &str = "\
Examples:
  shakkil completions bash > ~/.local/share/bash-completion/completions/shakkil
  shakkil completions fish > ~/.config/fish/completions/shakkil.fish";

/// Arabic diacritization, proofreading and translation
#[derive(Debug, Parser)]
#[command(name = "shakkil", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Add marks, keeping those that are there
    #[command(after_help = DIACRITIZE)]
    Diacritize(rewrite::Diacritize),
    /// Remove marks
    #[command(after_help = STRIP)]
    Strip(rewrite::Files),
    /// Translate into English, line by line
    #[command(after_help = TRANSLATE)]
    Translate(translate::Args),
    /// Find wrong, missing and inconsistent marks
    #[command(after_help = CHECK)]
    Check(check::Args),
    /// Proofread in the browser, right to left
    Proof(proof::Args),
    /// Run the language server on standard input and output
    Lsp(lsp::Args),
    /// Add GPU support
    Gpu(devices::gpu::Args),
    /// Say what is loaded, on which device, and why
    Doctor(devices::doctor::Args),
    /// Print a shell's completion script
    #[command(after_help = COMPLETIONS)]
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    log::start();
    let done = match &command {
        Command::Diacritize(args) => rewrite::diacritize(args),
        Command::Strip(files) => rewrite::strip(files),
        Command::Translate(args) => translate::run(args),
        Command::Check(args) => check::run(args),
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

/// Works on each input. A fault in one is reported and the others go on, unless the engine or the output has failed.
fn for_each<'a>(inputs: &[Input<'a>], mut work: impl FnMut(usize, Input<'a>) -> Result<()>) -> Result<ExitCode> {
    let mut reported = HashSet::new();
    for (index, &input) in inputs.iter().enumerate() {
        let message = match work(index, input) {
            Ok(()) => continue,
            Err(error) if is_closed_pipe(&error) || error.is::<shakkil_engine::Error>() => return Err(error),
            // These name their own file.
            Err(error) if error.is::<house::Error>() || error.is::<save::Error>() => error.to_string(),
            Err(error) => format!("{}: {error:#}", input.name()),
        };
        if reported.insert(message.clone()) {
            tracing::error!("{message}");
        }
    }
    Ok(if reported.is_empty() { ExitCode::SUCCESS } else { FAILED.into() })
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
