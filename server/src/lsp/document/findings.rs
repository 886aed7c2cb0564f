//! Which passages to analyse next, and which findings to show.

use std::ops::Range;
use std::sync::Arc;

use shakkil_engine::{Analysis, Finding};
use tower_lsp_server::ls_types as lsp;

use super::passages::{Entry, Report, Totals, distance};
use super::{Document, Placed};
use crate::lsp::houses::Profile;
use crate::lsp::session::tick;

/// How many blocks are compared with the book in one step of the sweep.
const COMPARED_AT_ONCE: usize = 8;

/// Passages to analyse as one batch.
pub struct Job {
    passages: Vec<Placed>,
    pub profile: Arc<Profile>,
}

impl Job {
    pub fn is_empty(&self) -> bool {
        self.passages.is_empty()
    }

    pub fn texts(&self) -> Vec<&str> {
        self.passages.iter().map(Placed::text).collect()
    }
}

/// A finding, and its span in the document.
struct Found<'a> {
    span: Range<usize>,
    finding: Option<&'a Finding>,
}

pub enum Next {
    At(Range<usize>),
    /// It may be in the passage at this offset, which is not analysed yet.
    Unknown(usize),
    Nowhere,
}

fn found<'a>((placed, entry): (Placed, &'a Entry)) -> impl Iterator<Item = Found<'a>> {
    let refusal = entry.is_too_long().then(|| placed.to_source(0..placed.text().ceil_char_boundary(1)));
    let findings = entry.findings().map(move |finding| (placed.to_source(finding.span.clone()), Some(finding)));
    findings.chain(refusal.map(|span| (span, None))).map(|(span, finding)| Found { span, finding })
}

impl Document {
    /// The passages that are new since the last diagnostics, nearest the writer first.
    pub fn urgent_job(&self, bytes: usize) -> Job {
        self.job_of(bytes, |totals| totals.newest > self.published)
    }

    pub fn job(&self, bytes: usize) -> Job {
        self.job_of(bytes, |totals| totals.waiting > 0)
    }

    fn job_of(&self, bytes: usize, wanted: impl Fn(Totals) -> bool + Copy) -> Job {
        let mut taken = 0;
        let fits = |placed: &Placed| {
            taken += placed.text().len();
            taken <= bytes || taken == placed.text().len()
        };
        let passages = self.passages.outwards(self.focus, wanted).map(|(placed, _)| placed).take_while(fits);
        Job { passages: passages.collect(), profile: self.now.profile.clone() }
    }

    /// Keeps the results that still apply.
    pub fn record(&mut self, job: &Job, analyses: Vec<Arc<Analysis>>) {
        let Profile { id, style, checks } = &*self.now.profile;
        for (placed, analysis) in job.passages.iter().zip(analyses).filter(|_| job.profile.id == *id) {
            let mut analysis = Arc::unwrap_or_clone(analysis);
            (analysis.words, analysis.edits) = Default::default();
            self.passages.update(placed, |entry| {
                if self.book.add(&analysis) {
                    self.book_state = tick();
                }
                let inconsistent = self.book.findings(placed.text(), &analysis, style, checks);
                let report = (analysis != Analysis::default()).then(|| Box::new(Report { analysis, inconsistent }));
                let old = std::mem::replace(&mut entry.report, report);
                self.retired.extend(old.map(|old| old.analysis));
                entry.waiting = None;
            });
        }
    }

    fn retire(&mut self) {
        for analysis in std::mem::take(&mut self.retired) {
            if self.book.remove(&analysis) {
                self.book_state = tick();
            }
        }
    }

    /// Brings up to date the `inconsistent` findings of a few blocks, those after the writer first.
    pub fn compare(&mut self) {
        self.retire();
        let first = self.passages.block_at(self.focus).saturating_sub(1);
        let blocks = (first..self.passages.blocks.len()).chain(0..first);
        let stale = blocks.filter(|&at| self.passages.blocks[at].compared != self.book_state);
        stale.take(COMPARED_AT_ONCE).collect::<Vec<_>>().into_iter().for_each(|at| self.compare_block(at));
    }

    fn compare_block(&mut self, at: usize) {
        let Profile { style, checks, .. } = &*self.now.profile;
        if let Some(block) = self.passages.blocks.get_mut(at).filter(|block| block.compared != self.book_state) {
            block.compared = self.book_state;
            block.update(|entry| {
                if let Some(mut report) = entry.report.take() {
                    report.inconsistent = self.book.findings(entry.text(), &report.analysis, style, checks);
                    entry.report = Some(report);
                }
            });
        }
    }

    /// Readies the findings around the writer for publishing.
    pub fn settle(&mut self) {
        self.retire();
        let here = self.passages.block_at(self.focus);
        (here.saturating_sub(1)..here + 2).for_each(|at| self.compare_block(at));
        self.published = self.revision;
    }

    pub fn is_analysing(&self) -> bool {
        !self.retired.is_empty() || self.passages.blocks.iter().any(|block| block.is_behind(self.book_state))
    }

    /// Up to `most` findings around the writer, in order. `None` stands at the start of a passage that is too long.
    pub fn nearest(&mut self, most: usize) -> Vec<(lsp::Range, Option<&Finding>)> {
        let mut all = Vec::new();
        for entry in self.passages.outwards(self.focus, |totals| totals.findings > 0) {
            if all.len() > most {
                break;
            }
            all.extend(found(entry));
        }
        self.calm = 0..usize::MAX;
        if all.len() > most {
            let (_, left_out, _) = all.select_nth_unstable_by_key(most, |found| distance(&found.span, self.focus));
            let reach = distance(&left_out.span, self.focus) / 2;
            self.calm = self.focus.saturating_sub(reach)..self.focus + reach + 1;
            all.truncate(most);
        }
        all.sort_unstable_by_key(|found| (found.span.start, found.finding.map(|finding| finding.code)));
        let ranges = self.ranges.of(&self.now.text, all.iter().map(|found| found.span.clone()));
        ranges.zip(&all).map(|(range, found)| (range, found.finding)).collect()
    }

    /// The first finding that starts after `offset`, or the last that ends before it, wrapping round.
    pub fn next_finding(&self, offset: usize, backwards: bool) -> Next {
        let wanted = |totals: Totals| totals.findings + totals.waiting > 0;
        let search = |from: usize, passes: &dyn Fn(&Range<usize>) -> bool| {
            let pick = |(placed, entry): (Placed, &Entry)| {
                if entry.waiting.is_some() {
                    return Some(Next::Unknown(placed.span().start));
                }
                let spans = found((placed, entry)).map(|found| found.span).filter(passes);
                spans.min_by_key(|span| if backwards { !span.start } else { span.start }).map(Next::At)
            };
            if backwards {
                let here = self.passages.forwards(from, |_| true).take(1);
                here.chain(self.passages.backwards(from, wanted)).find_map(pick)
            } else {
                self.passages.forwards(from, wanted).find_map(pick)
            }
        };
        search(offset, &|span| if backwards { span.end < offset } else { span.start > offset })
            .or_else(|| search(if backwards { usize::MAX } else { 0 }, &|_| true))
            .unwrap_or(Next::Nowhere)
    }
}
