//! Marks bare modern text for training. Each word gets one of the analyser's readings, chosen by the network and a
//! model of syntax together; a foreign name gets its long vowels and a final sukun; anything else is left open.

mod choose;
mod foreign;
mod syntax;
mod vocabulary;

use std::path::PathBuf;

use anyhow::Result;
use indicatif::ProgressIterator;
use rayon::prelude::*;
use shakkil_engine::{Engine, Job, Options};
use shakkil_text::{Line, strip};

use super::morphology::Analyser;
use crate::data;
use vocabulary::Vocabulary;

/// Marks bare modern text for training, by letting the diacritizer choose among an analyser's readings
#[derive(clap::Args)]
pub struct Args {
    /// Files of modern text. Marks are removed, and a tab-separated file gives its Arabic column
    #[arg(required = true)]
    text: Vec<PathBuf>,
    /// Vowelled text to learn syntax from, read in this order, so put the most modern last
    #[arg(long, required = true, num_args = 1..)]
    vowelled: Vec<PathBuf>,
    /// The folder with the tables of Buckwalter's analyser
    #[arg(long, value_name = "DIR")]
    analyser: PathBuf,
    /// Exported models to use in place of the shipped ones
    #[arg(long, value_name = "DIR")]
    models: Option<PathBuf>,
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    let engine = Engine::new(&Options { models: args.models, job: Job::Bulk, ..Options::default() })?;
    let read = |files: &[PathBuf]| files.iter().map(|file| data::lines(file)).collect::<Result<Vec<_>>>();
    let vowelled = read(&args.vowelled)?.concat();
    let arabic = |line: &String| strip(line.rsplit('\t').nth(1).unwrap_or(line));
    let bare: Vec<String> = read(&args.text)?.iter().flatten().map(arabic).collect();

    let mut vocabulary = Vocabulary::new(Analyser::load(&args.analyser)?, &vowelled, &bare);
    let syntax = choose::learn(&vocabulary, &vowelled);
    foreign::add_names(&mut vocabulary, &bare);
    let mut out = String::new();
    for lines in bare.chunks(2000).progress() {
        let scores = engine.scores(&lines.iter().map(String::as_str).collect::<Vec<_>>())?;
        let label = |(text, scores): (&String, Vec<_>)| {
            choose::label(text, &Line::read(text), &scores, &vocabulary, &syntax) + "\n"
        };
        out.extend(lines.par_iter().zip(scores).map(label).collect::<Vec<_>>());
    }
    data::write(&args.out, out.as_bytes())
}
