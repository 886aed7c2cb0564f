//! `shakkil-train train`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use tch::Kind;

use super::DataFolder;
use crate::train::{Checkpoint, MODEL, Recipe, Run, families};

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
    #[arg(long, value_enum, default_value_t = Device::Auto)]
    device: Device,
    /// What matrix products are computed in [default: bf16 where the hardware has it]
    #[arg(long, value_enum)]
    products: Option<Products>,
    /// [default: every core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Seconds between checkpoints
    #[arg(long, value_name = "N", default_value_t = 60)]
    save_every: u64,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Device {
    Auto,
    Cpu,
    Cuda,
}

#[derive(Clone, Copy, ValueEnum)]
enum Products {
    F32,
    Bf16,
}

pub fn run(args: Args) -> Result<()> {
    let mut recipe = Recipe::load(&args.recipe, args.toy, &args.set)?;
    if args.steps.is_some() || args.seconds.is_some() {
        (recipe.budget.steps, recipe.budget.seconds) = (args.steps, args.seconds.map(f64::from));
    }
    let family = families::find(&recipe.family)?;
    let cuda = args.device != Device::Cpu && has_cuda();
    ensure!(cuda || args.device != Device::Cuda, "libtorch finds no CUDA GPU");
    let threads = args.threads.map_or_else(std::thread::available_parallelism, Ok)?.get();
    tch::set_num_threads(threads as i32);
    let products = args.products.unwrap_or(if cuda || cpu_has_bf16() { Products::Bf16 } else { Products::F32 });
    (family.train)(&Run {
        recipe,
        data: args.folder.data,
        out: args.out,
        start: args.start.as_deref().map(load).transpose()?,
        teacher: args.teacher.as_deref().map(load).transpose()?,
        device: if cuda { tch::Device::Cuda(0) } else { tch::Device::Cpu },
        products: match products {
            Products::F32 => Kind::Float,
            Products::Bf16 => Kind::BFloat16,
        },
        workers: if cuda { threads.div_ceil(2) } else { 1 },
        save_every: Duration::from_secs(args.save_every),
    })
}

fn load(path: &Path) -> Result<Checkpoint> {
    Checkpoint::load(&if path.is_dir() { path.join(MODEL) } else { path.into() })
}

/// The linker drops libtorch's CUDA library, since nothing names its symbols, so it is opened here.
fn has_cuda() -> bool {
    // SAFETY: it is part of the libtorch that this program is linked with, and it stays loaded.
    let library = unsafe { libloading::Library::new(libloading::library_filename("torch_cuda")) };
    library.map(std::mem::forget).is_ok() && tch::Cuda::is_available()
}

fn cpu_has_bf16() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx512bf16");
    #[cfg(not(target_arch = "x86_64"))]
    false
}
