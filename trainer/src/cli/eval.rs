//! `shakkil-train eval`

use std::fmt::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use indicatif::ProgressIterator;
use shakkil_engine::{Engine, Job, Options};
use shakkil_text::style::Convention;
use shakkil_text::{Style, edit, strip};

use crate::score::{self, MarkScores};
use crate::{data, plot};

/// Scores an output file, or exported models, against a gold text
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  shakkil-train eval fadel_test.txt --output theirs.txt\n  \
                        shakkil-train eval fadel_val.txt flores_dev.tsv --models my-models")]
pub struct Args {
    /// Vowelled text, or a .tsv file of Arabic and English
    #[arg(required = true)]
    gold: Vec<PathBuf>,
    /// A system's output, one line for each line of the gold
    #[arg(long, value_name = "FILE", conflicts_with_all = ["models", "standard_only"])]
    output: Option<PathBuf>,
    /// Exported models, to run on the gold with its marks removed [default: the shipped ones]
    #[arg(long, value_name = "DIR")]
    models: Option<PathBuf>,
    /// Give only standard scoring, which saves running the corpus convention
    #[arg(long, conflicts_with = "confusion")]
    standard_only: bool,
    /// Also print the N best and N worst lines
    #[arg(long, value_name = "N", default_value_t = 0)]
    lines: usize,
    /// Draw the confusion matrix of marks as written
    #[arg(long, value_name = "SVG")]
    confusion: Option<PathBuf>,
    /// [default: every core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

/// Where answers come from.
enum System {
    File(Vec<String>),
    Models(Box<Engine>),
}

/// How many lines the engine gets at once.
const CHUNK: usize = 128;

pub fn run(args: Args) -> Result<()> {
    let one_gold = args.output.is_some() || args.confusion.is_some();
    ensure!(args.gold.len() == 1 || !one_gold, "--output and --confusion go with one gold file");
    let options = Options { models: args.models.clone(), threads: args.threads, job: Job::Bulk, ..Options::default() };
    let system = match &args.output {
        Some(path) => System::File(data::lines(path)?),
        None => System::Models(Box::new(Engine::new(&options)?)),
    };
    for path in &args.gold {
        let report =
            if data::is_pairs(path) { translations(&args, &system, path)? } else { marks(&args, &system, path)? };
        super::print(&format!("{}\n{report}", path.display()))?;
    }
    Ok(())
}

impl System {
    fn answer(&self, inputs: &[String], ask: impl Fn(&Engine, &[&str]) -> Result<Vec<String>>) -> Result<Vec<String>> {
        ensure!(!inputs.is_empty(), "the gold is empty");
        match self {
            Self::File(lines) => {
                ensure!(
                    lines.len() == inputs.len(),
                    "the gold has {} lines and the output {}",
                    inputs.len(),
                    lines.len()
                );
                Ok(lines.clone())
            }
            Self::Models(engine) => {
                let inputs: Vec<&str> = inputs.iter().map(String::as_str).collect();
                let answers = inputs.chunks(CHUNK).progress().map(|chunk| ask(engine, chunk));
                Ok(answers.collect::<Result<Vec<_>>>()?.concat())
            }
        }
    }
}

fn marks(args: &Args, system: &System, path: &Path) -> Result<String> {
    let gold = data::lines(path)?;
    let bare: Vec<String> = gold.iter().map(|line| strip(line)).collect();
    let score = |convention| -> Result<(MarkScores, Vec<String>)> {
        let output = system.answer(&bare, |engine, lines| {
            let edits = engine.diacritize(lines, &Style { convention, ..Style::default() })?;
            Ok(lines.iter().zip(edits).map(|(line, edits)| edit::apply(line, &edits)).collect())
        })?;
        Ok((MarkScores::of(gold.iter().zip(&output)), output))
    };
    let mut report = String::new();
    if !args.standard_only {
        let written = score(Convention::Corpus)?.0;
        if let Some(path) = &args.confusion {
            data::write(path, plot::confusion(&written.confusion)?.as_bytes())?;
        }
        writeln!(report, "DER/WER     all letters  no endings   marked only  marked, no endings")?;
        for (name, [a, b, c, d]) in [("as written", written.paper), ("Zitouni", written.zitouni)] {
            writeln!(report, "{name:<12}{a:<13}{b:<13}{c:<13}{d}")?;
        }
    }
    let (scores, output) = score(Convention::Standard)?;
    writeln!(report, "standard    {}", scores.standard)?;
    Ok(report
        + &extremes(args.lines, "DER", &gold, &output, |gold, output| {
            let errors = MarkScores::of([(gold, output)]).standard;
            (errors.der(), errors.der())
        }))
}

fn translations(args: &Args, system: &System, path: &Path) -> Result<String> {
    ensure!(args.confusion.is_none(), "--confusion needs vowelled text");
    let (arabic, english): (Vec<String>, Vec<String>) = data::pairs(path)?.into_iter().unzip();
    let output = system.answer(&arabic, |engine, lines| {
        Ok(engine.translate(lines)?.into_iter().map(|translation| translation.text).collect())
    })?;
    let report = format!("BLEU {:.2}  chrF {:.2}\n", score::bleu(&output, &english), score::chrf(&output, &english));
    Ok(report
        + &extremes(args.lines, "chrF", &english, &output, |english, output| {
            let chrf = score::chrf(&[output], &[english]);
            (-chrf, chrf)
        }))
}

/// The `count` best and worst lines of five words or more, the longer first among equals. `rate` gives how bad a line
/// is, and the figure to show.
fn extremes(
    count: usize,
    name: &str,
    gold: &[String],
    output: &[String],
    rate: fn(&str, &str) -> (f64, f64),
) -> String {
    let words = |line: &str| line.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count();
    let long = (0..gold.len()).filter(|&at| count > 0 && words(&gold[at]) >= 5);
    let mut rated: Vec<_> = long.map(|at| (rate(&gold[at], &output[at]), at)).collect();
    let mut shown = String::new();
    for (end, sign) in [("best", 1.0), ("worst", -1.0)] {
        rated.sort_by(|(a, i), (b, j)| (sign * a.0).total_cmp(&(sign * b.0)).then(gold[*j].len().cmp(&gold[*i].len())));
        for &((_, figure), at) in rated.iter().take(count) {
            shown += &format!(
                "\n{end}: line {}, {name} {figure:.2}; gold, then output\n{}\n{}\n",
                at + 1,
                gold[at],
                output[at]
            );
        }
    }
    shown
}
