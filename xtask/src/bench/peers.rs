//! The diacritizers that a user could install instead.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::cmd;

use crate::tools;

pub const RAWI: &str = "rawi-v3-int8";
pub const DENGJEN: &str = "dengjen";
const PACKAGES: [&str; 2] = ["text2tashkeel==0.1.0", "dengjen-tashkeel-py==3.0.2"];

pub struct Peers {
    python: PathBuf,
}

impl Peers {
    pub fn new(python: Option<PathBuf>) -> Result<Self> {
        let installed = || anyhow::Ok(tools::venv("peers", &PACKAGES)?.join("python"));
        Ok(Self { python: python.map_or_else(installed, Ok)? })
    }

    /// The seconds for each line, on one thread, start-up left out.
    pub fn time(&self, peer: &str, lines: &[String]) -> Result<Vec<f64>> {
        let (sh, python, script) =
            (xshell::Shell::new()?, &self.python, tools::root().join("xtask/src/bench/peers.py"));
        // dengjen has one thread of its own accord.
        let run = cmd!(sh, "{python} {script} {peer}").envs([("TT_ORT_THREADS", "1"), ("ORT_DISABLE_TELEMETRY", "1")]);
        let printed = run.stdin(lines.join("\n")).read().with_context(|| format!("{peer} did not run"))?;
        Ok(printed.lines().map(str::parse).collect::<Result<_, _>>()?)
    }
}
