//! `diacritize` and `strip`: a file in, the same file out with other marks.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use shakkil_text::Edit;
use shakkil_text::edit::{apply, removals};
use shakkil_text::markup::{self, Format};
use shakkil_text::style::Convention;

use super::input::{Input, Opened};
use super::log::Progress;
use super::output::{self, Output};
use super::pipeline::{self, Pace};
use super::{diff, for_each};
use crate::engine_args::EngineArgs;
use crate::manuscript::{Changes, Manuscript, ReadArgs, encoding};

#[derive(Debug, clap::Args)]
pub struct Diacritize {
    /// Whose habits to follow: a careful publisher's, or the Tashkeela corpus's [default: the house style, or standard]
    #[arg(long, value_name = "NAME", value_parser = convention_parser())]
    convention: Option<Convention>,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    engine: EngineArgs,
}

fn convention_parser() -> impl TypedValueParser<Value = Convention> {
    let names = PossibleValuesParser::new(["standard", "corpus"]);
    names.map(|name| if name == "corpus" { Convention::Corpus } else { Convention::Standard })
}

#[derive(Debug, clap::Args)]
pub struct Files {
    /// Text, Markdown, HTML, LaTeX, subtitle, DOCX or EPUB files [default: standard input]
    #[arg(value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Change each file in place
    #[arg(short, long, requires = "paths", conflicts_with_all = ["output", "diff"])]
    write: bool,
    /// Write to this file, or into this folder
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Print what would change, as a unified diff
    #[arg(long)]
    diff: bool,
    /// In a DOCX, make each changed word a tracked change
    #[arg(long, conflicts_with = "diff")]
    track_changes: bool,
    #[command(flatten)]
    read: ReadArgs,
}

/// The edits of each of some passages.
type Editor<'a> = dyn Fn(&[&str]) -> Result<Vec<Vec<Edit>>> + Sync + 'a;

pub fn diacritize(args: &Diacritize) -> Result<ExitCode> {
    let (inputs, targets) = args.files.plan()?;
    let (engine, pace) = pipeline::start(&args.engine)?;
    let progress = Progress::new("Diacritizing", inputs.iter().map(|input| input.size()).sum());
    for_each(&inputs, |index, input| {
        let mut style = input.house()?.style;
        style.convention = args.convention.unwrap_or(style.convention);
        let editor = |passages: &[&str]| Ok(engine.diacritize(passages, &style)?);
        args.files.rewrite(input, targets[index].as_deref(), pace, &editor, &progress)
    })
}

pub fn strip(files: &Files) -> Result<ExitCode> {
    let (inputs, targets) = files.plan()?;
    let progress = Progress::new("Removing marks", inputs.iter().map(|input| input.size()).sum());
    let editor = |passages: &[&str]| Ok(passages.iter().map(|passage| removals(passage)).collect());
    for_each(&inputs, |index, input| files.rewrite(input, targets[index].as_deref(), Pace::LIGHT, &editor, &progress))
}

impl Files {
    /// The inputs, and the file that each goes to.
    fn plan(&self) -> Result<(Vec<Input<'_>>, Vec<Option<PathBuf>>)> {
        let inputs = Input::all(&self.paths);
        let targets = match self.write {
            true => self.paths.iter().cloned().map(Some).collect(),
            false => output::targets(self.output.as_deref(), &inputs)?,
        };
        Ok((inputs, targets))
    }

    fn rewrite(
        &self,
        input: Input<'_>,
        target: Option<&Path>,
        pace: Pace,
        editor: &Editor<'_>,
        progress: &Progress,
    ) -> Result<()> {
        let mut output = Output::open(target)?;
        let manuscript = match input.open(self.read, !self.diff && !self.track_changes)? {
            Opened::Whole(manuscript) => manuscript,
            Opened::Lines(lines) => {
                let encoding = lines.encoding();
                let work = |text: &str| encoding::encode(edited_lines(text, editor)?, encoding);
                lines.run(pace, work, |bytes, done| output.write(&bytes).map(|()| progress.advance(done)))?;
                return output.finish();
            }
        };
        ensure!(!self.track_changes || manuscript.is_docx(), "--track-changes works only on a DOCX file");
        if manuscript.source().is_none() && !self.diff && target.is_none() {
            let is_alone = self.paths.len() <= 1 && !io::stdout().is_terminal();
            ensure!(is_alone, "the result is an archive; use --output, --write or --diff");
        }

        let passages = manuscript.passages();
        let (mut changes, mut advance) = (Changes::new(&manuscript), progress.over(input.size(), &passages));
        pace.each(&passages, editor, |index, edits| {
            changes.add(index, &edits);
            advance(index);
        })?;
        let result = if self.track_changes { changes.tracked()? } else { changes.made()? };
        if self.diff {
            let new = Manuscript::open(result, input.0, self.read)?;
            output.write(diff::unified(&input.name(), &readable(&manuscript), &readable(&new)).as_bytes())?;
        } else {
            output.write(&result)?;
        }
        output.finish()
    }
}

fn edited_lines(text: &str, editor: &Editor<'_>) -> Result<String> {
    let passages = markup::passages(Format::Plain, text);
    let edits = editor(&passages.iter().map(|passage| passage.text.as_str()).collect::<Vec<_>>())?;
    let edits = passages.iter().zip(edits).flat_map(|(passage, edits)| passage.source_edits(&edits));
    Ok(apply(text, &edits.collect::<Vec<_>>()))
}

/// A text file's source, or an archive's paragraphs, one to a line.
fn readable(manuscript: &Manuscript) -> String {
    manuscript.source().map_or_else(|| manuscript.passages().join("\n") + "\n", String::from)
}
