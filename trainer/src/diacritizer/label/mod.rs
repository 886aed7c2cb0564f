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
use crate::cli::DataFolder;
use crate::data;
use vocabulary::Vocabulary;

/// The vowelled files that syntax is learnt from. What is read last counts most, so the modern ones come again.
const SYNTAX: [&str; 8] =
    ["tashkeela_books", "bible", "stories", "modern_books", "news", "modern_books", "news", "news"];
/// The sources of sentence pairs whose Arabic is modern prose that people wrote.
const MODERN_PAIRS: [&str; 10] = [
    "wikipedia",
    "wikipedia-mined",
    "globalvoices",
    "geneval",
    "xquad",
    "sadid-msa",
    "ud-pud",
    "un-sdg",
    "tatoeba",
    "mintaka",
];

/// Marks bare modern text for training, by letting the diacritizer choose among an analyser's readings
#[derive(clap::Args)]
pub struct Args {
    /// More files of modern text, besides the data folder's. Their marks are ignored
    text: Vec<PathBuf>,
    #[command(flatten)]
    folder: DataFolder,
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
    let find = |name: &str| data::find(&args.folder.data, name);
    let vowelled = SYNTAX.map(|name| data::lines(&find(&format!("vowelled/{name}"))?));
    let vowelled = vowelled.into_iter().collect::<Result<Vec<_>>>()?.concat();
    let mut bare = Vec::new();
    for file in [find("weakly_marked/wikipedia")?].iter().chain(&args.text) {
        data::for_each_line(file, |text| bare.push(strip(text)))?;
    }
    data::for_each_line(&find("parallel/pairs")?, |row| {
        if let [source, arabic, _] = row.split('\t').collect::<Vec<_>>()[..]
            && MODERN_PAIRS.contains(&source)
        {
            bare.push(strip(arabic));
        }
    })?;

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
