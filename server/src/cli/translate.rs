//! `translate`: one line of English for each line of the input.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use shakkil_engine::Engine;
use shakkil_text::markup::{self, is_arabic};

use super::input::{Input, Opened};
use super::log::Progress;
use super::output::{self, Output};
use super::{for_each, pipeline};
use crate::engine_args::EngineArgs;
use crate::manuscript::{Manuscript, ReadArgs};

/// About how many times longer translating takes than diacritizing.
const COST: usize = 8;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Text, Markdown, HTML, LaTeX, subtitle, DOCX or EPUB files [default: standard input]
    #[arg(value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Write to this file, or into this folder
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let inputs = Input::all(&args.paths);
    let targets = output::targets(args.output.as_deref(), &inputs)?;
    let (engine, pace) = pipeline::start(&args.engine)?;
    let pace = pace.slower(COST);
    let progress = Progress::new("Translating", inputs.iter().map(|input| input.size()).sum());
    for_each(&inputs, |index, input| {
        let target = targets[index].as_deref();
        let original =
            |input: &Input<'_>| target.is_some_and(|target| same_file::is_same_file(input.0, target).unwrap_or(false));
        anyhow::ensure!(
            !inputs.iter().any(original),
            "the translation would overwrite the original; choose another --output"
        );
        let mut output = Output::open(target)?;
        match input.open(args.read, true)? {
            Opened::Lines(lines) => {
                let work = |text: &str| {
                    let lines: Vec<_> =
                        markup::lines(text).map(|line| text[line].trim_start_matches('\u{feff}')).collect();
                    Ok(english(&engine, &lines)?.join("\n") + "\n")
                };
                lines.run(pace, work, |text, done| output.write(text.as_bytes()).map(|()| progress.advance(done)))?;
            }
            Opened::Whole(manuscript) => {
                let (passages, mut translations) = (manuscript.passages(), Vec::new());
                let mut advance = progress.over(input.size(), &passages);
                pace.each(
                    &passages,
                    |batch| english(&engine, batch),
                    |index, translation| {
                        translations.push(translation);
                        advance(index);
                    },
                )?;
                output.write(by_line(&manuscript, translations).as_bytes())?;
            }
        }
        output.finish()
    })
}

/// Each passage in English. One with no Arabic stays as it is.
fn english(engine: &Engine, passages: &[&str]) -> Result<Vec<String>> {
    let arabic: Vec<_> = passages.iter().copied().filter(|passage| passage.contains(is_arabic)).collect();
    let mut translations = engine.translate(&arabic)?.into_iter().map(|translation| translation.text);
    let english = |&passage: &&str| match passage.contains(is_arabic) {
        true => translations.next().unwrap_or_default().replace(['\n', '\r'], " "),
        false => passage.into(),
    };
    Ok(passages.iter().map(english).collect())
}

/// Each translation on the line where its passage starts. An archive has a line for each paragraph.
fn by_line(manuscript: &Manuscript, mut lines: Vec<String>) -> String {
    if let Some(source) = manuscript.source() {
        let translations = std::mem::replace(&mut lines, vec![String::new(); markup::lines(source).count()]);
        let mut locator = manuscript.locator();
        for (passage, translation) in translations.into_iter().enumerate() {
            let line = &mut lines[locator.locate(passage, 0..0)[0].line - 1];
            line.extend([if line.is_empty() { "" } else { " " }, &translation]);
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}
