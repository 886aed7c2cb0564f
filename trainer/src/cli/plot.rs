//! `shakkil-train plot`

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::train::{Checkpoint, History, LAST};
use crate::{data, plot};

/// Draws training curves or letter embeddings as SVG. `eval --confusion` draws the confusion matrix
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shakkil-train plot curves runs/bilstm runs/bng --out curves.svg")]
pub struct Args {
    #[command(subcommand)]
    figure: Figure,
}

#[derive(clap::Subcommand)]
enum Figure {
    /// The training loss and the first validation score of runs, finished or not
    Curves {
        /// Runs' folders or checkpoints
        #[arg(required = true)]
        runs: Vec<PathBuf>,
        #[arg(long, value_name = "SVG")]
        out: PathBuf,
    },
    /// A diacritizer's letter embeddings, laid out by t-SNE
    Letters {
        /// A run's folder, a checkpoint, or an exported model's .weights file
        checkpoint: PathBuf,
        #[arg(long, value_name = "SVG")]
        out: PathBuf,
    },
}

pub fn run(args: Args) -> Result<()> {
    let load = |path: &PathBuf| Checkpoint::load(&if path.is_dir() { path.join(LAST) } else { path.clone() });
    let (svg, out) = match args.figure {
        Figure::Curves { runs, out } => {
            let named = |run: &PathBuf| Ok((data::stem(run), History::of(&load(run)?)?));
            (plot::curves(&runs.iter().map(named).collect::<Result<Vec<_>>>()?)?, out)
        }
        Figure::Letters { checkpoint, out } => {
            let table = load(&checkpoint)?.weights.remove("letter.weight");
            (plot::letters(&table.context("this network has no letter embeddings")?)?, out)
        }
    };
    data::write(&out, svg.as_bytes())
}
