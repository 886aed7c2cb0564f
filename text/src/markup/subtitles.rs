//! Subtitle files. The cue is the passage; numbers, names, times, notes and styles are left alone.

use std::ops::Range;

use super::{Builder, html, lines};

pub fn read(out: &mut Builder<'_>, start: usize) {
    let source = out.source;
    let mut rows = lines(source).map(|line| line.start.max(start)..line.end).peekable();
    // Where the cue's last line ends.
    let mut cue: Option<usize> = None;
    while let Some(line) = rows.next() {
        let row = &source[line.clone()];
        let is_number = || row.trim().chars().all(char::is_numeric);
        if is_timing(row) {
            out.rest(line.start);
            cue = Some(line.end);
        } else if row.trim().is_empty() || (is_number() && rows.peek().is_some_and(|it| is_timing(&source[it.clone()])))
        {
            cue = None;
        } else if let Some(end) = cue {
            out.gap(end..line.start);
            cue = Some(line.end);
            text(out, line, false);
        } else if let Some((comma, _)) = row.strip_prefix("Dialogue:").and_then(|_| row.match_indices(',').nth(8)) {
            out.rest(line.start);
            text(out, line.start + comma + 1..line.end, true);
        }
    }
}

/// `00:01,000 --> 00:02,000`, or SubViewer's `0:00:01.000,0:00:02.000`.
fn is_timing(row: &str) -> bool {
    let is_time = |text: &str| {
        let text = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}' | '\u{feff}'));
        text.contains(':') && text.chars().all(|c| c.is_numeric() || matches!(c, ':' | '.' | ','))
    };
    match row.split_once("-->") {
        Some((from, _)) => is_time(from),
        None => row.split_once(',').is_some_and(|(from, to)| is_time(from) && is_time(to)),
    }
}

/// One line of a cue. In SubStation Alpha, everything in braces is hidden and `<` is text.
fn text(out: &mut Builder<'_>, line: Range<usize>, substation: bool) {
    let source = &out.source[..line.end];
    let mut at = line.start;
    while at < line.end {
        let rest = &source[at..];
        let tag = |open: char, close: char| {
            rest[1..].find([open, close]).map(|end| at + end + 2).filter(|&end| source[..end].ends_with(close))
        };
        at = match rest.as_bytes() {
            [b'\\', b'N' | b'n' | b'h', ..] => {
                out.gap(at..at + 2);
                at + 2
            }
            [b'{', next, ..] if let Some(end) = tag('{', '}').filter(|_| substation || *next == b'\\') => end,
            [b'<', b'/' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z', ..]
                if let Some(end) = tag('<', '>').filter(|_| !substation) =>
            {
                if rest.starts_with("<br") {
                    out.gap(at..end);
                }
                end
            }
            [b'&' | b'<' | b'{' | b'\\', ..] => html::reference(out, at, line.end),
            _ => {
                let end = rest.find(['&', '<', '{', '\\']).map_or(line.end, |found| at + found);
                out.wrapped(at..end);
                end
            }
        };
    }
}
