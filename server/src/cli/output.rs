//! Where results go: standard output, or a file that is replaced in one step.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::input::Input;
use super::log;
use crate::save::Draft;

pub enum Output {
    Stdout,
    File(Draft),
}

impl Output {
    /// Open it before reading the input, which may be the same file.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        Ok(match path.filter(|&path| path != "-") {
            Some(path) => Self::File(Draft::new(path)?),
            None => Self::Stdout,
        })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        match self {
            Self::File(draft) => Ok(draft.write(bytes)?),
            Self::Stdout => log::above_bar(|| {
                let mut stdout = io::stdout().lock();
                stdout.write_all(bytes).and_then(|()| stdout.flush()).context("the output could not be written")
            }),
        }
    }

    pub fn finish(self) -> Result<()> {
        match self {
            Self::File(draft) => Ok(draft.commit()?),
            Self::Stdout => Ok(()),
        }
    }
}

/// The file for each input's result: `path` itself, or the input's name in it if it is a folder.
pub fn targets(path: Option<&Path>, inputs: &[Input<'_>]) -> Result<Vec<Option<PathBuf>>> {
    let Some(folder) = path.filter(|path| path.is_dir()) else {
        ensure!(path.is_none() || inputs.len() == 1, "with several files, the output must be a folder that exists");
        return Ok(vec![path.map(PathBuf::from); inputs.len()]);
    };
    let mut taken = HashSet::new();
    let target = |input: &Input<'_>| {
        let name = input.0.file_name().filter(|_| !input.is_stdin());
        let target = folder.join(name.with_context(|| format!("{} is a folder; name a file", folder.display()))?);
        ensure!(taken.insert(target.clone()), "two files would both be written to {}", target.display());
        Ok(Some(target))
    };
    inputs.iter().map(target).collect()
}
