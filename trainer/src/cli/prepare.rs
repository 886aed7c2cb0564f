//! `shakkil-train prepare`

use std::path::PathBuf;

use anyhow::Result;

use super::DataFolder;
use crate::data::{self, Extras};

/// Cleans the data folder's text, drops what a test set shares, and prints statistics
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shakkil-train prepare --books my-books --out prepared")]
pub struct Args {
    #[command(flatten)]
    folder: DataFolder,
    /// The folder to write, which `train` takes as its --data
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    extras: Extras,
}

pub fn run(args: Args) -> Result<()> {
    super::print(&data::prepare(&args.folder.data, &args.extras, &args.out)?)
}
