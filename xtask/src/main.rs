//! The project's chores, run as `cargo xtask`.

mod bench;
mod lint;
mod offline;
mod release;
mod steps;
mod test;
pub mod tools;
mod torch;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run every test, installing what they need into the user's cache
    Test(test::Args),
    /// Run every formatter's check, linter and type checker
    Lint,
    /// Run shakkil-train, with libtorch from pip
    Train {
        #[arg(last = true)]
        args: Vec<OsString>,
    },
    /// Build the archive and the VSIX for this system, in dist/
    Release,
    /// Time every feature beside the peers
    Bench(bench::Args),
}

fn main() -> ExitCode {
    let done = match Task::parse() {
        Task::Test(args) => test::run(&args),
        Task::Lint => lint::run(),
        Task::Train { args } => torch::train(&args),
        Task::Release => release::run(),
        Task::Bench(args) => bench::run(&args),
    };
    done.inspect_err(|error| eprintln!("error: {error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
