//! A unified diff of two texts whose lines correspond one to one.

use std::fmt::Write;
use std::ops::Range;

const CONTEXT: usize = 3;

pub fn unified(name: &str, old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let mut hunks: Vec<Range<usize>> = Vec::new();
    for changed in (0..old.len()).filter(|&at| old.get(at) != new.get(at)) {
        let around = changed.saturating_sub(CONTEXT)..old.len().min(changed + 1 + CONTEXT);
        match hunks.last_mut() {
            Some(last) if last.end >= around.start => last.end = around.end,
            _ => hunks.push(around),
        }
    }
    let mut out = if hunks.is_empty() { String::new() } else { format!("--- {name}\n+++ {name}\n") };
    for hunk in hunks {
        let (first, kept) = (hunk.start + 1, hunk.end.min(new.len()) - hunk.start);
        writeln!(out, "@@ -{first},{} +{first},{kept} @@", hunk.len()).expect("a string takes any text");
        for at in hunk {
            let same = old.get(at) == new.get(at);
            let lines = if same { [(" ", old.get(at)), ("", None)] } else { [("-", old.get(at)), ("+", new.get(at))] };
            for (sign, line) in lines.into_iter().filter_map(|(sign, line)| Some((sign, line?))) {
                out.extend([sign, line, if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" }]);
            }
        }
    }
    out
}
