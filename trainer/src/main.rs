use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    match shakkil_train::cli::Command::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("shakkil-train: {error:#}");
            ExitCode::from(2)
        }
    }
}
