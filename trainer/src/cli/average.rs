//! `shakkil-train average`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::train::{Checkpoint, KEPT};

/// Averages the weights of checkpoints of one network
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shakkil-train average runs/bng --last 10 --out runs/bng/mean.safetensors")]
pub struct Args {
    /// Checkpoints, or a run's folder for those that it kept
    #[arg(required = true)]
    checkpoints: Vec<PathBuf>,
    /// Use only the last N
    #[arg(long, value_name = "N")]
    last: Option<NonZeroUsize>,
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    let mut paths = Vec::new();
    for path in args.checkpoints {
        if path.is_dir() {
            ensure!(path.join(KEPT).is_dir(), "{} kept no checkpoints: train with budget.keep", path.display());
            paths.extend(super::checkpoints_in(&path.join(KEPT))?);
        } else {
            paths.push(path);
        }
    }
    let count = args.last.map_or(paths.len(), NonZeroUsize::get);
    ensure!(count <= paths.len(), "--last {count} asks for more than the {} checkpoints there are", paths.len());
    paths.reverse();
    Checkpoint::average(&paths[..count])?.save(&args.out)
}
