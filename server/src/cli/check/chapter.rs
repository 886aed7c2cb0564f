//! One file under `check`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use shakkil_engine::{Analysis, Book, Engine, Finding};
use shakkil_text::Edit;

use crate::cli::input::Input;
use crate::cli::log::Progress;
use crate::cli::output::Output;
use crate::cli::pipeline::Pace;
use crate::house::House;
use crate::manuscript::{self, Changes, Comment, Manuscript, ReadArgs};
use crate::save::{self, Over, Stamp};

pub struct Chapter<'a> {
    pub input: Input<'a>,
    pub house: House,
    pub manuscript: Manuscript,
    pub size: u64,
    /// For each passage.
    pub analyses: Vec<Analysis>,
    /// For each passage, those of its analysis and of the book.
    pub all_findings: Vec<Vec<Finding>>,
    pub fixes: usize,
    /// The passages that have yet to be analysed as they now stand.
    stale: Vec<usize>,
    /// Of the file as it was read.
    stamp: Stamp,
    /// Where the copy with comments goes.
    copy: Option<PathBuf>,
}

impl<'a> Chapter<'a> {
    pub fn open(input: Input<'a>, args: ReadArgs, copy: Option<PathBuf>) -> Result<Self> {
        let bytes = manuscript::read_all(input.reader()?)?;
        let (size, stamp) = (bytes.len() as u64, Stamp::of(&bytes));
        let manuscript = Manuscript::open(bytes, input.0, args)?;
        let (house, count) = (input.house()?, manuscript.passages().len());
        let (analyses, stale) = (vec![Analysis::default(); count], (0..count).collect());
        Ok(Self { input, house, manuscript, size, analyses, all_findings: Vec::new(), fixes: 0, stale, stamp, copy })
    }

    pub fn analyze(&mut self, engine: &Engine, pace: Pace, progress: &Progress) -> Result<()> {
        let (stale, all) = (std::mem::take(&mut self.stale), self.manuscript.passages());
        let passages: Vec<_> = stale.iter().map(|&index| all[index]).collect();
        let mut advance = progress.over(Some(if self.fixes == 0 { self.size } else { 0 }), &passages);
        let work = |batch: &[&str]| Ok(engine.analyze(batch, &self.house.style, &self.house.checks)?);
        pace.each(&passages, work, |index, mut analysis| {
            // Most of its memory, and of no use here.
            analysis.edits = Vec::new();
            self.analyses[stale[index]] = analysis;
            advance(index);
        })
    }

    /// Joins each passage's findings with the book's.
    pub fn conclude(&mut self, book: &Book) {
        let House { style, checks, .. } = &self.house;
        let findings = |(passage, analysis): (&str, &Analysis)| {
            let mut findings = analysis.findings.clone();
            findings.extend(book.findings(passage, analysis, style, checks));
            findings.sort_by_key(|finding| finding.span.start);
            findings
        };
        self.all_findings = self.manuscript.passages().into_iter().zip(&self.analyses).map(findings).collect();
    }

    /// Each finding and the index of its passage.
    pub fn findings(&self) -> impl Iterator<Item = (usize, &Finding)> {
        self.all_findings.iter().enumerate().flat_map(|(index, found)| found.iter().map(move |one| (index, one)))
    }

    /// Makes the safe fixes in memory, and says how many.
    pub fn fix(&mut self, args: ReadArgs) -> Result<usize> {
        let (mut changes, mut count) = (Changes::new(&self.manuscript), 0);
        for (index, findings) in self.all_findings.iter().enumerate() {
            let mut edits: Vec<Edit> = Vec::new();
            for Finding { span, suggestions, .. } in findings.iter().filter(|finding| finding.safe_fix) {
                let is_free = edits.last().is_none_or(|last| last.span.end <= span.start);
                let text = suggestions.first().filter(|_| is_free);
                edits.extend(text.map(|text| Edit { span: span.clone(), text: text.clone() }));
            }
            changes.add(index, &edits);
            count += edits.len();
        }
        if count > 0 {
            let fixed = changes.made().and_then(|bytes| Manuscript::open(bytes, self.input.0, args));
            let fixed = fixed.with_context(|| self.input.name())?;
            let (old, new) = (self.manuscript.passages(), fixed.passages());
            self.stale = (0..new.len()).filter(|&index| old.get(index) != new.get(index)).collect();
            self.analyses.resize(new.len(), Analysis::default());
            (self.manuscript, self.fixes) = (fixed, self.fixes + count);
        }
        Ok(count)
    }

    /// Writes the fixed file and the copy with comments.
    pub fn save(&mut self, fixing: bool) -> Result<()> {
        if fixing && self.input.is_stdin() {
            Output::Stdout.write(&self.manuscript.edited(&[])?)?;
        } else if self.fixes > 0 {
            let bytes = self.manuscript.edited(&[])?;
            save::replace(self.input.0, &bytes, Over::Only(self.stamp)).inspect_err(|_| self.fixes = 0)?;
            self.stamp = Stamp::of(&bytes);
        }
        let Some(copy) = self.copy.as_ref().filter(|_| self.manuscript.is_docx()) else { return Ok(()) };
        let comment = |(passage, finding): (usize, &Finding)| Comment {
            passage,
            span: finding.span.clone(),
            english: format!("{} ({})", finding.message, finding.code.as_str()),
            arabic: finding.suggestions.join("، "),
        };
        let bytes = self.manuscript.commented(&self.findings().map(comment).collect::<Vec<_>>())?;
        let in_place = same_file::is_same_file(self.input.0, copy).unwrap_or(false);
        Ok(save::replace(copy, &bytes, if in_place { Over::Only(self.stamp) } else { Over::Anything })?)
    }
}
