//! Masking again only around an edit.

use std::collections::HashSet;
use std::ops::Range;

use super::{Around, Format, Passage, scan};

/// The least distance between the rests that are remembered.
const STRIDE: usize = if cfg!(test) { 8 } else { 1024 };

/// What must be remembered of a document to follow its edits. It holds no text.
#[derive(Clone, Debug)]
pub struct Mask {
    format: Format,
    length: usize,
    /// Starts with zero.
    rests: Vec<usize>,
    labels: Vec<(usize, String)>,
    defined: HashSet<String>,
}

/// The passages that start in `old` give way to `passages`, which lie in `new`. Later ones move with the range's end.
#[derive(Debug)]
pub struct Change {
    pub old: Range<usize>,
    pub new: Range<usize>,
    pub passages: Vec<Passage>,
}

impl Mask {
    pub fn new(format: Format, source: &str) -> (Self, Vec<Passage>) {
        let scan = scan(format, source, Around::NOTHING);
        let rests = std::iter::once(0).chain(spaced(0, scan.rests.into_iter())).collect();
        let defined = scan.labels.iter().map(|(_, label)| label.clone()).collect();
        (Self { format, length: source.len(), rests, labels: scan.labels, defined }, scan.passages)
    }

    /// Follows an edit that put `inserted` bytes in place of `removed`. `read` gives a range of the new source.
    ///
    /// It reads a few kilobytes, unless the edit changes how later text is read, as opening a comment does.
    pub fn edit(&mut self, removed: Range<usize>, inserted: usize, read: impl Fn(Range<usize>) -> String) -> Change {
        let moved = |old: usize| old + inserted - removed.len();
        let old_length = self.length;
        self.length = moved(old_length);
        // The edit may undo the last rest before it, but not the one before that.
        let first = self.rests.partition_point(|&rest| rest < removed.start).saturating_sub(2);
        let after = self.rests.partition_point(|&rest| rest <= removed.end);
        let start = self.rests[first];
        let mut ahead = 1;
        let (mut scan, last) = loop {
            let end = self.rests.get(after + ahead).map_or(self.length, |&rest| moved(rest));
            let around = Around { at_start: start == 0, defines: &|label| self.defined.contains(label) };
            let scan = scan(self.format, &read(start..end), around);
            if after + ahead >= self.rests.len() {
                break (scan, self.rests.len());
            }
            let still_rests = |&at: &usize| scan.rests.binary_search(&(moved(self.rests[at]) - start)).is_ok();
            if let Some(last) = (after..after + ahead).find(still_rests) {
                break (scan, last);
            }
            ahead *= 4;
        };
        let old = start..self.rests.get(last).copied().unwrap_or(old_length);
        let new = start..moved(old.end);

        let [from, to] = [old.start, old.end].map(|end| self.labels.partition_point(|(at, _)| *at < end));
        scan.labels.retain(|(at, _)| *at < new.len());
        if !self.labels[from..to].iter().map(|(_, label)| label).eq(scan.labels.iter().map(|(_, label)| label)) {
            let passages;
            (*self, passages) = Self::new(self.format, &read(0..self.length));
            return Change { old: 0..old_length, new: 0..self.length, passages };
        }
        self.labels[to..].iter_mut().for_each(|(at, _)| *at = moved(*at));
        self.labels.splice(from..to, scan.labels.into_iter().map(|(at, label)| (start + at, label)));

        self.rests[last..].iter_mut().for_each(|rest| *rest = moved(*rest));
        let rests = scan.rests.into_iter().map(|rest| start + rest).take_while(|rest| rest + STRIDE <= new.end);
        self.rests.splice(first + 1..last, spaced(start, rests));

        scan.passages.retain(|passage| passage.span.start < new.len());
        for Passage { span, .. } in &mut scan.passages {
            *span = start + span.start..start + span.end;
        }
        Change { old, new, passages: scan.passages }
    }
}

fn spaced(mut last: usize, rests: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
    rests.filter(move |&rest| {
        let far = rest >= last + STRIDE;
        last = if far { rest } else { last };
        far
    })
}
