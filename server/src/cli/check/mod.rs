//! `check`: proofreads files as one book.

mod chapter;
mod report;
mod sarif;

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use shakkil_engine::Book;

use super::input::Input;
use super::log::Progress;
use super::output::{self, Output};
use super::{FAILED, FOUND, for_each, is_closed_pipe, pipeline};
use crate::engine_args::EngineArgs;
use crate::manuscript::{self, ReadArgs};
use chapter::Chapter;

/// One fix can bring another to light, but not for long.
const MOST_ROUNDS: usize = 4;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Files, or folders to search for manuscripts [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: report::Format,
    /// Make the fixes that are certain, in place, and report the rest
    #[arg(long)]
    fix: bool,
    /// Also write a copy of the DOCX, with the findings as Word comments, to this file or into this folder
    #[arg(long, value_name = "PATH")]
    comments: Option<PathBuf>,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let paths = manuscripts(&args.paths)?;
    let inputs = Input::all(&paths);
    let copies = output::targets(args.comments.as_deref(), &inputs)?;
    let mut chapters = Vec::new();
    let opened = for_each(&inputs, |index, input| {
        let chapter = Chapter::open(input, args.read, copies[index].clone())?;
        let is_docx = chapter.manuscript.is_docx();
        ensure!(args.comments.is_none() || is_docx || inputs.len() > 1, "--comments works only on a DOCX file");
        chapters.push(chapter);
        Ok(())
    })?;
    if chapters.is_empty() {
        return Ok(FAILED.into());
    }

    let (engine, pace) = pipeline::start(&args.engine)?;
    let progress = Progress::new("Checking", Some(chapters.iter().map(|chapter| chapter.size).sum()));
    for round in 1.. {
        chapters.iter_mut().try_for_each(|chapter| chapter.analyze(&engine, pace.slower(2), &progress))?;
        compare(&mut chapters);
        if !args.fix || round > MOST_ROUNDS {
            break;
        }
        let fixes = chapters.iter_mut().map(|chapter| chapter.fix(args.read)).sum::<Result<usize>>()?;
        if fixes == 0 {
            break;
        }
    }
    drop(progress);

    let opened_inputs: Vec<_> = chapters.iter().map(|chapter| chapter.input).collect();
    let saved = for_each(&opened_inputs, |index, _| chapters[index].save(args.fix))?;
    let report = report::render(args.format, &chapters, &engine)?;
    // Fixed text from standard input takes standard output.
    let printed = match args.fix && inputs.iter().any(|input| input.is_stdin()) {
        true => io::stderr().write_all(report.as_bytes()).map_err(Into::into),
        false => Output::Stdout.write(report.as_bytes()),
    };
    printed.or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })?;
    if args.format == report::Format::Text {
        tracing::info!("{}", report::summary(&chapters));
    }
    Ok(match chapters.iter().any(|chapter| chapter.findings().next().is_some()) {
        _ if opened != ExitCode::SUCCESS || saved != ExitCode::SUCCESS => FAILED.into(),
        true => FOUND.into(),
        false => ExitCode::SUCCESS,
    })
}

/// The files that `paths` name, each once. A folder gives its manuscripts, less those that are hidden or ignored.
fn manuscripts(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push(path.clone());
            continue;
        }
        let before = found.len();
        for entry in ignore::WalkBuilder::new(path).sort_by_file_name(Ord::cmp).build() {
            let file = entry.with_context(|| path.display().to_string())?.into_path();
            if file.is_file() && manuscript::is_known(&file) && !is_word_lock(&file) {
                found.push(file.strip_prefix(".").map_or_else(|_| file.clone(), PathBuf::from));
            }
        }
        ensure!(
            found.len() > before,
            "{} has no text, Markdown, HTML, LaTeX, subtitle, DOCX or EPUB file",
            path.display()
        );
    }
    let mut seen = HashSet::new();
    found.retain(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
    Ok(found)
}

/// Word keeps `~$book.docx` beside a book that is open.
fn is_word_lock(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"~$"))
}

/// Finds what is inconsistent among the files that share a house style.
fn compare(chapters: &mut [Chapter<'_>]) {
    let mut books: HashMap<Option<PathBuf>, Book> = HashMap::new();
    for chapter in chapters.iter() {
        let book = books.entry(chapter.house.path.clone()).or_default();
        for analysis in &chapter.analyses {
            book.add(analysis);
        }
    }
    for chapter in chapters {
        chapter.conclude(&books[&chapter.house.path]);
    }
}
