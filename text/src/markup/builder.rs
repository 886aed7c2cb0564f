//! Collects passages as a reader walks through a source.

use std::ops::Range;

use super::passage::{HIDDEN, Kind, Passage, Piece};
use super::{Scan, address, is_arabic, lines};

/// Longer code and maths are hidden even without Arabic: they tell the models nothing.
const LONGEST_SHOWN: usize = 80;

/// Takes ranges of the source in order. What it is not given is markup, which does not even part two letters.
pub struct Builder<'a> {
    pub(super) source: &'a str,
    /// Until it ends, its pieces hold offsets into the whole source.
    open: Passage,
    /// A space that counts only if text follows.
    gap: Option<Range<usize>>,
    pub(super) scan: Scan,
    /// Whether TeX's `\(`, `\[` and `$$` in the prose set off maths.
    pub(super) scripted_maths: bool,
}

impl<'a> Builder<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, open: Passage::default(), gap: None, scan: Scan::default(), scripted_maths: false }
    }

    /// Prose, as it stands.
    pub fn text(&mut self, range: Range<usize>) {
        self.push(Kind::Same, &self.source[range.clone()], range);
    }

    /// Prose whose line ends are spaces.
    pub fn wrapped(&mut self, range: Range<usize>) {
        let text = &self.source[range.clone()];
        let mut done = range.start;
        for line in lines(text) {
            let start = range.start + line.end - text[line.clone()].trim_ascii_start().len();
            let prose = start..start + text[line].trim_ascii().len();
            if !prose.is_empty() {
                if done < start {
                    self.gap(done..start);
                }
                done = prose.end;
                self.text(prose);
            }
        }
        if done < range.end {
            self.gap(done..range.end);
        }
    }

    /// One character that the source spells as a reference, such as `&amp;`.
    pub fn reference(&mut self, range: Range<usize>, c: char) {
        match c {
            '\n' | '\r' => self.gap(range),
            _ => self.push(Kind::Reference, c.encode_utf8(&mut [0; 4]), range),
        }
    }

    /// Markup that reads as `text`, which has no Arabic.
    pub fn symbol(&mut self, range: Range<usize>, text: &str) {
        self.push(Kind::Fixed, text, range);
    }

    /// Markup that parts two words.
    pub fn gap(&mut self, range: Range<usize>) {
        if !self.open.text.is_empty() && !self.open.text.ends_with(' ') {
            self.gap.get_or_insert(range);
        }
    }

    /// Code or maths that takes a word's place in the sentence, and shows as `content` if that is safe.
    pub fn opaque(&mut self, range: Range<usize>, content: &str) {
        let shown = (1..=LONGEST_SHOWN).contains(&content.len()) && !content.contains(|c| is_arabic(c) || c < ' ');
        self.symbol(range, if shown { content } else { HIDDEN });
    }

    /// Ends the passage.
    pub fn end(&mut self) {
        self.gap = None;
        let mut passage = std::mem::take(&mut self.open);
        if passage.text.chars().all(|c| c.is_whitespace() || c == '\u{feff}') || passage.text == HIDDEN {
            return;
        }
        let hidden = address::find(&passage.text, self.scripted_maths);
        if !hidden.is_empty() {
            passage = hide(&passage, &hidden);
        }
        let start = passage.pieces[0].source.start;
        passage.span = start..passage.pieces[passage.pieces.len() - 1].source.end;
        if let [Piece { kind: Kind::Same, .. }] = passage.pieces[..] {
            passage.pieces = Vec::new();
        }
        for Piece { source, .. } in &mut passage.pieces {
            *source = source.start - start..source.end - start;
        }
        self.scan.passages.push(passage);
    }

    pub fn finish(self) -> Vec<Passage> {
        self.into_scan().passages
    }

    /// Ends the passage at a place where reading could start afresh.
    pub(super) fn rest(&mut self, at: usize) {
        self.end();
        self.scan.rests.push(at);
    }

    pub(super) fn into_scan(mut self) -> Scan {
        self.end();
        self.scan
    }

    fn push(&mut self, kind: Kind, text: &str, source: Range<usize>) {
        if text.is_empty() {
            return;
        }
        if let Some(gap) = self.gap.take().filter(|_| !text.starts_with(' ')) {
            let kind = if &self.source[gap.clone()] == " " { Kind::Same } else { Kind::Fixed };
            append(&mut self.open, kind, " ", gap);
        }
        append(&mut self.open, kind, text, source);
    }
}

fn append(passage: &mut Passage, kind: Kind, text: &str, source: Range<usize>) {
    let start = passage.text.len();
    passage.text.push_str(text);
    match passage.pieces.last_mut() {
        Some(last) if (last.kind, kind) == (Kind::Same, Kind::Same) && last.source.end == source.start => {
            (last.text.end, last.source.end) = (passage.text.len(), source.end);
        }
        _ => passage.pieces.push(Piece { text: start..passage.text.len(), source, kind }),
    }
}

/// An open passage with [`HIDDEN`] in place of each range of its text.
fn hide(passage: &Passage, ranges: &[Range<usize>]) -> Passage {
    let mut out = Passage::default();
    let keep = |out: &mut Passage, range: Range<usize>| {
        for piece in passage.pieces_of(&range).iter().filter(|_| !range.is_empty()) {
            // A piece that cannot be cut goes with whatever covers its start.
            if piece.kind == Kind::Same || piece.text.start >= range.start {
                let text = &passage.text[range.start.max(piece.text.start)..range.end.min(piece.text.end)];
                append(out, piece.kind, text, piece.source_of(&range));
            }
        }
    };
    let mut done = 0;
    for range in ranges {
        keep(&mut out, done..range.start);
        let source = passage.to_source(range.clone());
        let free = out.pieces.last().map_or(0, |last| last.source.end);
        append(&mut out, Kind::Fixed, HIDDEN, source.start.max(free)..source.end);
        done = range.end;
    }
    keep(&mut out, done..passage.text.len());
    out
}
