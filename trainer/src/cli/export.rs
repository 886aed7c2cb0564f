//! `shakkil-train export`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::DataFolder;
use crate::train::{Checkpoint, LAST, MODEL, families};

/// Writes checkpoints as ONNX models with int8 weights, which `shakkil --models DIR` runs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shakkil-train export runs/student --out my-models")]
pub struct Args {
    /// Checkpoints, folders of them, or the folders of finished runs
    #[arg(default_value = "../shared/checkpoints")]
    checkpoints: Vec<PathBuf>,
    #[command(flatten)]
    folder: DataFolder,
    #[arg(long, value_name = "DIR", default_value = "models")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    for given in &args.checkpoints {
        let paths = if given.join(LAST).exists() {
            ensure!(given.join(MODEL).exists(), "{} is not finished: resume it, or export its {LAST}", given.display());
            vec![given.join(MODEL)]
        } else if given.is_dir() {
            super::checkpoints_in(given)?
        } else {
            vec![given.clone()]
        };
        for path in paths {
            let checkpoint = Checkpoint::load(&path)?;
            std::fs::create_dir_all(&args.out).with_context(|| format!("cannot make {}", args.out.display()))?;
            (families::find(&checkpoint.family)?.export)(&checkpoint, &args.folder.data, &args.out)
                .with_context(|| format!("cannot export {}", path.display()))?;
            eprintln!("exported {} to {}", path.display(), args.out.display());
        }
    }
    Ok(())
}
