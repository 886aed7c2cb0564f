//! The commands of `shakkil-train`, one a file.

mod average;
mod eval;
mod export;
mod plot;
mod prepare;
mod train;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::diacritizer::{assess, label, lexicon};

/// Prepares data, and trains, scores and exports Shakkil's models.
#[derive(clap::Parser)]
#[command(name = "shakkil-train", version)]
pub enum Command {
    Prepare(prepare::Args),
    Train(train::Args),
    Average(average::Args),
    Export(export::Args),
    Glossary(crate::translator::dictionary::Args),
    Eval(eval::Args),
    Assess(assess::Args),
    Label(label::Args),
    Lexicon(lexicon::Args),
    Plot(plot::Args),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Prepare(args) => prepare::run(args),
            Self::Plot(args) => plot::run(args),
            Self::Train(args) => train::run(args),
            Self::Average(args) => average::run(args),
            Self::Export(args) => export::run(args),
            Self::Glossary(args) => crate::translator::dictionary::run(args),
            Self::Eval(args) => eval::run(args),
            Self::Assess(args) => assess::run(args),
            Self::Label(args) => label::run(args),
            Self::Lexicon(args) => lexicon::run(args),
        }
    }
}

#[derive(clap::Args)]
pub struct DataFolder {
    /// The data folder
    #[arg(long, value_name = "DIR", default_value = "../shared/data")]
    pub data: PathBuf,
}

/// `print!` would panic on a closed pipe.
fn print(text: &str) -> Result<()> {
    Ok(std::io::stdout().write_all(text.as_bytes())?)
}

fn checkpoints_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = crate::data::walk(folder)?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "safetensors"));
    ensure!(!paths.is_empty(), "{} holds no checkpoint", folder.display());
    Ok(paths)
}
