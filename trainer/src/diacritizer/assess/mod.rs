//! Measures what a writer and a proofreader get beyond the error rate.

mod proofreading;
mod writing;

use std::path::PathBuf;

use anyhow::Result;
use shakkil_engine::{Engine, Job, Options};

use crate::data;

/// Measures completions, confidence, the use of typed marks and proofreading on vowelled text
#[derive(clap::Args)]
pub struct Args {
    /// Files of correctly vowelled text
    #[arg(required = true)]
    gold: Vec<PathBuf>,
    /// Exported models to use in place of the shipped ones
    #[arg(long, value_name = "DIR")]
    models: Option<PathBuf>,
    /// Seeds the choice of marks to show and to swap
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(args: Args) -> Result<()> {
    let engine = Engine::new(&Options { models: args.models, job: Job::Bulk, ..Options::default() })?;
    for file in &args.gold {
        let gold = data::lines(file)?;
        println!("{}", data::stem(file));
        let mut rng = rand::SeedableRng::seed_from_u64(args.seed);
        let figures = [writing::measure(&engine, &gold, &mut rng)?, proofreading::measure(&engine, &gold, &mut rng)?];
        for (name, figure) in figures.concat() {
            println!("  {name:<58}{figure:>7.2}");
        }
    }
    Ok(())
}

type Figures = Vec<(&'static str, f64)>;

/// The percentage of `flags` that are true.
fn percent(flags: impl Iterator<Item = bool>) -> f64 {
    let (set, all) = flags.fold((0, 0), |(set, all), flag| (set + u32::from(flag), all + 1));
    100.0 * f64::from(set) / f64::from(all)
}
