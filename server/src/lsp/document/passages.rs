//! A document's Arabic passages and what is known of each.
//!
//! They lie in blocks, each with its own origin and totals. An edit rebuilds the blocks that it touches and moves the
//! origins of the rest, and a search skips the blocks that hold nothing for it.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use shakkil_engine::{Analysis, Finding};
use shakkil_text::markup::{Change, Passage, is_arabic};

use super::placed::{Placed, is_too_long};

const BLOCK: usize = if cfg!(test) { 3 } else { 64 };

/// What is kept of an analysis.
#[derive(Debug)]
pub struct Report {
    /// Without its words and edits, which are most of its size.
    pub analysis: Analysis,
    pub inconsistent: Vec<Finding>,
}

#[derive(Debug)]
pub struct Entry {
    /// From its block's origin.
    start: usize,
    passage: Arc<Passage>,
    /// The revision since which it has waited to be analysed.
    pub waiting: Option<u64>,
    /// `None` if there is nothing to keep. While the entry waits, that of an earlier house style.
    pub report: Option<Box<Report>>,
}

impl Entry {
    pub fn text(&self) -> &str {
        &self.passage.text
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.report.iter().flat_map(|report| report.analysis.findings.iter().chain(&report.inconsistent))
    }

    pub fn is_too_long(&self) -> bool {
        is_too_long(&self.passage)
    }

    pub fn totals(&self) -> Totals {
        let findings = self.findings().count() + usize::from(self.is_too_long());
        Totals { findings, waiting: self.waiting.map_or(0, |_| 1), newest: self.waiting.unwrap_or(0) }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub findings: usize,
    pub waiting: usize,
    /// The latest revision that left a passage waiting.
    pub newest: u64,
}

impl std::iter::Sum for Totals {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, Self { findings, waiting, newest }| Self {
            findings: sum.findings + findings,
            waiting: sum.waiting + waiting,
            newest: sum.newest.max(newest),
        })
    }
}

#[derive(Debug)]
pub struct Block {
    origin: usize,
    /// Never empty.
    entries: Vec<Entry>,
    totals: Totals,
    /// The state of the book that its `inconsistent` findings come from. Zero is none.
    pub compared: u64,
}

impl Block {
    pub fn update(&mut self, change: impl FnMut(&mut Entry)) {
        self.entries.iter_mut().for_each(change);
        self.totals = self.entries.iter().map(Entry::totals).sum();
    }

    pub fn is_behind(&self, book_state: u64) -> bool {
        self.totals.waiting > 0 || self.compared != book_state
    }

    fn placed<'a>(&self, entry: &'a Entry) -> (Placed, &'a Entry) {
        (Placed { start: self.origin + entry.start, passage: entry.passage.clone() }, entry)
    }
}

#[derive(Debug, Default)]
pub struct Passages {
    pub blocks: Vec<Block>,
}

impl Passages {
    /// A passage whose text is unchanged keeps what is known of it. Returns the reports that no passage has kept.
    pub fn apply(&mut self, Change { old, new, passages }: Change, revision: u64) -> Vec<Analysis> {
        let touched = self.block_at(old.start)..self.blocks.len().min(self.block_at(old.end) + 1);
        let shift = |offset: usize| offset - old.end + new.end;
        self.blocks[touched.end..].iter_mut().for_each(|block| block.origin = shift(block.origin));

        let (mut entries, mut replaced, mut after) = (Vec::new(), Vec::new(), Vec::new());
        for block in &mut self.blocks[touched.clone()] {
            for entry in block.entries.drain(..) {
                match block.origin + entry.start {
                    start if start < old.start => entries.push(Entry { start, ..entry }),
                    start if start < old.end => replaced.push(entry),
                    start => after.push(Entry { start: shift(start), ..entry }),
                }
            }
        }
        let mut known: HashMap<&str, Vec<_>> = HashMap::new();
        for Entry { passage, waiting, report, .. } in &mut replaced {
            known.entry(&passage.text).or_default().push((*waiting, report.take()));
        }
        for mut passage in passages.into_iter().filter(|passage| passage.text.contains(is_arabic)) {
            let fresh = (Some(revision).filter(|_| !is_too_long(&passage)), None);
            let (waiting, report) = known.get_mut(passage.text.as_str()).and_then(Vec::pop).unwrap_or(fresh);
            let start = passage.span.start;
            passage.span = 0..passage.span.len();
            entries.push(Entry { start, passage: Arc::new(passage), waiting, report });
        }
        entries.append(&mut after);

        let count = entries.len().div_ceil(BLOCK);
        let mut rest = entries.into_iter();
        let blocks = (1..=count).rev().map(|left| {
            let share = rest.len() / left;
            let entries: Vec<Entry> = rest.by_ref().take(share).collect();
            let origin = entries[0].start;
            let mut block = Block { origin, entries, totals: Totals::default(), compared: 0 };
            block.update(|entry| entry.start -= origin);
            block
        });
        self.blocks.splice(touched, blocks.collect::<Vec<_>>());
        known.into_values().flatten().filter_map(|(_, report)| Some(report?.analysis)).collect()
    }

    pub fn totals(&self) -> Totals {
        self.blocks.iter().map(|block| block.totals).sum()
    }

    pub fn len(&self) -> usize {
        self.blocks.iter().map(|block| block.entries.len()).sum()
    }

    /// The last block that starts at or before `offset`, or else the first.
    pub fn block_at(&self, offset: usize) -> usize {
        self.blocks.partition_point(|block| block.origin <= offset).saturating_sub(1)
    }

    /// The block and the entry of the last passage that starts at or before `offset`, or else of the first.
    fn entry_at(&self, offset: usize) -> (usize, usize) {
        let at = self.block_at(offset);
        let started = |block: &Block| block.entries.partition_point(|entry| block.origin + entry.start <= offset);
        (at, self.blocks.get(at).map_or(0, started).saturating_sub(1))
    }

    pub fn index_at(&self, offset: usize) -> usize {
        let (block, entry) = self.entry_at(offset);
        self.blocks[..block].iter().map(|block| block.entries.len()).sum::<usize>() + entry
    }

    pub fn nth(&self, mut index: usize) -> Option<Placed> {
        for block in &self.blocks {
            match block.entries.get(index) {
                Some(entry) => return Some(block.placed(entry).0),
                None => index -= block.entries.len(),
            }
        }
        None
    }

    /// Changes the entry of `placed`, if it still stands there.
    pub fn update(&mut self, placed: &Placed, change: impl FnOnce(&mut Entry)) {
        let (block, entry) = self.entry_at(placed.start);
        if let Some(block) = self.blocks.get_mut(block).filter(|block| block.entries[entry].text() == placed.text()) {
            change(&mut block.entries[entry]);
            block.update(|_| {});
        }
    }

    /// The passages whose totals are `wanted`, from the last that starts at or before `offset` to the end.
    pub fn forwards(
        &self,
        offset: usize,
        wanted: impl Fn(Totals) -> bool + Copy,
    ) -> impl Iterator<Item = (Placed, &Entry)> {
        let (first, entry) = self.entry_at(offset);
        let blocks = self.blocks.iter().enumerate().skip(first).filter(move |(_, block)| wanted(block.totals));
        blocks.flat_map(move |(at, block)| {
            let entries = block.entries[if at == first { entry } else { 0 }..].iter();
            entries.filter(move |entry| wanted(entry.totals())).map(|entry| block.placed(entry))
        })
    }

    /// Those that [`Passages::forwards`] leaves out, nearest first.
    pub fn backwards(
        &self,
        offset: usize,
        wanted: impl Fn(Totals) -> bool + Copy,
    ) -> impl Iterator<Item = (Placed, &Entry)> {
        let (last, entry) = self.entry_at(offset);
        let blocks = self.blocks.iter().enumerate().take(last + 1).rev().filter(move |(_, block)| wanted(block.totals));
        blocks.flat_map(move |(at, block)| {
            let entries = block.entries[..if at == last { entry } else { block.entries.len() }].iter().rev();
            entries.filter(move |entry| wanted(entry.totals())).map(|entry| block.placed(entry))
        })
    }

    /// The passages whose totals are `wanted`, nearest to `offset` first.
    pub fn outwards(
        &self,
        offset: usize,
        wanted: impl Fn(Totals) -> bool + Copy,
    ) -> impl Iterator<Item = (Placed, &Entry)> {
        let (mut before, mut after) =
            (self.backwards(offset, wanted).peekable(), self.forwards(offset, wanted).peekable());
        let away =
            move |next: Option<&(Placed, _)>| next.map_or(usize::MAX, |(next, _)| distance(&next.span(), offset));
        std::iter::from_fn(move || if away(before.peek()) < away(after.peek()) { before.next() } else { after.next() })
    }

    /// The passages that overlap or touch `span`.
    pub fn within(&self, span: Range<usize>) -> impl Iterator<Item = (Placed, &Entry)> {
        let from = self.forwards(span.start, |_| true).skip_while(move |(placed, _)| placed.span().end < span.start);
        from.take_while(move |(placed, _)| placed.start <= span.end)
    }
}

pub fn distance(span: &Range<usize>, offset: usize) -> usize {
    offset.abs_diff(offset.clamp(span.start, span.end))
}
