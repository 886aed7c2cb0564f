//! libtorch for the trainer, from pip's `torch`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::steps::Steps;
use crate::tools::{self, PYTHON};

/// The version that the `tch` crate binds.
const VERSION: &str = "2.11.0";

/// The flag that leaves the trainer out of a workspace command, if libtorch cannot be had.
pub fn provide_or_exclude(sh: &Shell, steps: &mut Steps) -> Option<&'static str> {
    steps.need("the trainer", provide(sh)).is_none().then_some("--exclude=shakkil-train")
}

/// Lets cargo build and run the trainer in `sh`.
fn provide(sh: &Shell) -> Result<()> {
    if libraries(sh).is_err() {
        tools::prepend(sh, "PATH", &tools::venv("torch", &[&format!("torch=={VERSION}"), "numpy", "setuptools"])?)?;
    }
    let variable = match std::env::consts::OS {
        "windows" => "PATH",
        "macos" => "DYLD_FALLBACK_LIBRARY_PATH",
        _ => "LD_LIBRARY_PATH",
    };
    sh.set_var("LIBTORCH_USE_PYTORCH", "1");
    tools::prepend(sh, variable, &libraries(sh)?)
}

/// Where the Python on the PATH has the right libtorch.
fn libraries(sh: &Shell) -> Result<PathBuf> {
    let shown = cmd!(sh, "{PYTHON} -m pip show torch").quiet().ignore_stderr().read()?;
    let field = |name: &str| shown.lines().find_map(|line| line.strip_prefix(name)).context("pip does not show torch");
    ensure!(field("Version: ")?.split('+').next() == Some(VERSION), "this Python's torch is not {VERSION}");
    Ok(PathBuf::from(field("Location: ")?).join("torch/lib"))
}

/// Runs the trainer in the current folder, and ends with its exit status.
pub fn train(args: &[OsString]) -> Result<()> {
    let sh = Shell::new()?;
    provide(&sh)?;
    let manifest = tools::root().join("trainer/Cargo.toml");
    let mut trainer = Command::from(cmd!(sh, "cargo run --release --manifest-path {manifest} -- {args...}"));
    std::process::exit(trainer.status()?.code().unwrap_or(2))
}
