//! `shakkil-train train`

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::DataFolder;
use crate::train::{Checkpoint, Hardware, HardwareArgs, MODEL, Recipe, Run, families};

/// Trains a network from a recipe. The same command resumes a run that was stopped
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shakkil-train train models/recipes/bilstm.toml --out runs/bilstm --seconds 600")]
pub struct Args {
    recipe: PathBuf,
    /// The run's folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    folder: DataFolder,
    /// Start from a checkpoint, a finished run's folder, or an exported model's .weights file
    #[arg(long, value_name = "PATH")]
    start: Option<PathBuf>,
    /// Learn from this network's probabilities, given like --start
    #[arg(long, value_name = "PATH")]
    teacher: Option<PathBuf>,
    /// Replace the recipe's budget with this many steps
    #[arg(long, value_name = "N")]
    steps: Option<std::num::NonZeroU64>,
    /// Replace the recipe's budget with this many seconds of training
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    seconds: Option<u32>,
    /// Change a key of the recipe, as in optimiser.rate=1e-3
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Use the recipe's toy size, to rehearse it in seconds
    #[arg(long)]
    toy: bool,
    #[command(flatten)]
    hardware: HardwareArgs,
    /// Seconds between checkpoints
    #[arg(long, value_name = "N", default_value_t = 60)]
    save_every: u64,
}

pub fn run(args: Args) -> Result<()> {
    let mut recipe = Recipe::load(&args.recipe, args.toy, &args.set)?;
    if args.steps.is_some() || args.seconds.is_some() {
        (recipe.budget.steps, recipe.budget.seconds) = (args.steps, args.seconds.map(f64::from));
    }
    let family = families::find(&recipe.family)?;
    let Hardware { device, products, threads } = args.hardware.start()?;
    (family.train)(&Run {
        recipe,
        data: args.folder.data,
        out: args.out,
        start: args.start.as_deref().map(load).transpose()?,
        teacher: args.teacher.as_deref().map(load).transpose()?,
        device,
        products,
        workers: if device.is_cuda() { threads.div_ceil(2) } else { 1 },
        save_every: Duration::from_secs(args.save_every),
    })
}

fn load(path: &Path) -> Result<Checkpoint> {
    Checkpoint::load(&if path.is_dir() { path.join(MODEL) } else { path.into() })
}
