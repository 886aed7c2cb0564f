//! Marks bare modern text for training. Each word gets one of the analyser's readings, chosen by the network and a
//! pretrained encoder together; a foreign name gets a final sukun; anything else is left open.

mod choose;
mod encoder;
mod foreign;
mod latin;
mod lessons;
mod pronounce;
mod sense;
mod vocabulary;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use indicatif::ProgressIterator;
use rayon::prelude::*;
use shakkil_engine::{Engine, Job, Options, Scores};
use shakkil_text::{Line, strip};

use super::{Sources, borrowed};
use crate::data;
use crate::train::{HardwareArgs, keep_freed_memory};
use latin::Latin;
use sense::Sense;
use vocabulary::Vocabulary;

/// The vowelled files that add readings to the analyser's. The modern ones count more than once.
const VOWELLED: [&str; 8] =
    ["tashkeela_books", "bible", "stories", "modern_books", "news", "modern_books", "news", "news"];
/// The sources of sentence pairs whose Arabic is modern prose.
const MODERN_PAIRS: [&str; 12] = [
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
    "mt-kandaka",
    "synth-sentence-bank",
];

/// Marks bare modern text for training, by letting the diacritizer choose among an analyser's readings
#[derive(clap::Args)]
pub struct Args {
    /// More files of modern text, besides the data folder's. Their marks are ignored
    text: Vec<PathBuf>,
    #[command(flatten)]
    sources: Sources,
    /// Exported models to use in place of the shipped ones
    #[arg(long, value_name = "DIR")]
    models: Option<PathBuf>,
    /// The folder of a pretrained encoder, such as XLM-R, to tune as a second opinion
    #[arg(long, value_name = "DIR")]
    encoder: Option<PathBuf>,
    /// Where to keep the tuned encoder. If the file is there, it is not tuned again
    #[arg(long, value_name = "FILE", requires = "encoder")]
    tuned: Option<PathBuf>,
    /// Label only about this many words, in lines that are well spelled
    #[arg(long, value_name = "N")]
    words: Option<NonZeroUsize>,
    /// Write each line this many times, with each reading in proportion to its chance
    #[arg(long, value_name = "N", default_value_t = NonZeroUsize::MIN)]
    draws: NonZeroUsize,
    #[command(flatten)]
    hardware: HardwareArgs,
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    let hardware = args.hardware.start()?;
    let threads = NonZeroUsize::new(hardware.threads);
    let engine = Engine::new(&Options { models: args.models, job: Job::Bulk, threads, ..Options::default() })?;
    let sense = args.encoder.map(|folder| Sense::new(&folder, hardware)).transpose()?;
    let vowelled = VOWELLED.map(|name| data::lines(&args.sources.find(&format!("vowelled/{name}"))?));
    let vowelled = vowelled.into_iter().collect::<Result<Vec<_>>>()?.concat();
    let (bare, latin) = read_bare(&args.sources, &args.text)?;

    let mut vocabulary = Vocabulary::new(args.sources.analyser()?, &vowelled, &bare);
    foreign::add_names(&mut vocabulary, &latin, &bare);
    keep_freed_memory();
    match (&sense, args.tuned) {
        (None, _) => {}
        (Some(sense), Some(tuned)) if tuned.exists() => sense.restore(&tuned)?,
        (Some(sense), tuned) => {
            sense.learn(&vocabulary, &lessons::gather(&args.sources, &bare, &engine, &vocabulary)?)?;
            tuned.map(|tuned| sense.save(&tuned)).transpose()?;
        }
    }

    let chosen = args.words.map(|words| sample(&bare, &vocabulary, words.get())).unwrap_or(bare);
    let mut out = String::new();
    for lines in chosen.chunks(3000).progress() {
        let sensed = sense.as_ref().map(|sense| sense.score(&vocabulary, lines)).transpose()?;
        let label = |(at, scores): (usize, Vec<Scores>)| {
            let sensed = sensed.as_ref().map_or(&[][..], |sensed| &sensed[at]);
            choose::label(&lines[at], &scores, sensed, &vocabulary, args.draws.get())
        };
        out.extend(hear(&engine, lines)?.into_par_iter().enumerate().map(label).collect::<Vec<_>>());
    }
    data::write(&args.out, out.as_bytes())
}

/// The modern text, and the Latin spellings of its names.
fn read_bare(sources: &Sources, more: &[PathBuf]) -> Result<(Vec<String>, Latin)> {
    let (mut bare, mut latin) = (Vec::new(), Latin::default());
    for file in [sources.find("weakly_marked/wikipedia")?].iter().chain(more) {
        data::for_each_line(file, |text| bare.push(strip(text)))?;
    }
    bare.iter().for_each(|text| latin.add(text, text, true));
    data::for_each_pair(&sources.find("parallel/pairs")?, |source, arabic, english| {
        latin.add(arabic, english, false);
        if MODERN_PAIRS.contains(&source) {
            bare.push(strip(arabic));
        }
    })?;
    Ok((bare, latin))
}

fn hear(engine: &Engine, lines: &[String]) -> Result<Vec<Vec<Scores>>> {
    Ok(engine.scores(&borrowed(lines))?)
}

/// Lines with about so many `words`, evenly spread over those in which nineteen words in twenty are known as spelled.
fn sample(bare: &[String], vocabulary: &Vocabulary, words: usize) -> Vec<String> {
    let count = |text: &String| {
        let line = Line::read(text);
        let known = line.words().filter(|&word| vocabulary.get(word).readings.iter().any(|it| !it.respelled));
        Some(line.words().count()).filter(|&all| 20 * known.count() >= 19 * all)
    };
    let clean: Vec<(&String, usize)> = bare.iter().filter_map(|text| Some((text, count(text)?))).collect();
    let share = words as f64 / clean.iter().map(|line| line.1).sum::<usize>() as f64;
    let is_due = |at: usize| (share * (at + 1) as f64).floor() > (share * at as f64).floor();
    clean.into_iter().enumerate().filter(|&(at, _)| is_due(at)).map(|(_, (text, _))| text.clone()).collect()
}
