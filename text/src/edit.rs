//! Changes to a text, as data.

use std::ops::Range;

use crate::mark::is_mark;

/// Puts `text` in place of `span`. A list of edits is in order, and its spans do not overlap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Range<usize>,
    pub text: String,
}

/// `text` with `edits` made.
pub fn apply(text: &str, edits: &[Edit]) -> String {
    let mut out = String::with_capacity(text.len() + 4 * edits.len());
    let mut done = 0;
    for edit in edits {
        out.push_str(&text[done..edit.span.start]);
        out.push_str(&edit.text);
        done = edit.span.end;
    }
    out + &text[done..]
}

/// The deletions that remove every mark from `text`.
pub fn removals(text: &str) -> Vec<Edit> {
    let mut edits: Vec<Edit> = Vec::new();
    for (at, sign) in text.match_indices(is_mark) {
        match edits.last_mut() {
            Some(last) if last.span.end == at => last.span.end += sign.len(),
            _ => edits.push(Edit { span: at..at + sign.len(), text: String::new() }),
        }
    }
    edits
}

/// The edits that turn `old` into `new`, letter by letter, so that markup between the letters can stay where it is.
pub fn between(old: &str, new: &str) -> Vec<Edit> {
    // A letter and the run of marks after it are compared apart.
    fn parts(text: &str) -> Vec<Range<usize>> {
        let mut parts = Vec::new();
        let mut done = 0;
        for (at, base) in text.match_indices(|c| !is_mark(c)) {
            parts.extend([done..at, at..at + base.len()]);
            done = at + base.len();
        }
        parts.push(done..text.len());
        parts
    }
    let (from, to) = (parts(old), parts(new));
    if from.len() != to.len() {
        return vec![Edit { span: 0..old.len(), text: new.into() }];
    }
    let changed = from.into_iter().zip(to).filter(|(from, to)| old[from.clone()] != new[to.clone()]);
    changed.map(|(span, to)| Edit { span, text: new[to].into() }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_between_two_readings_touch_only_what_differs() {
        let edits = between("كَتَب", "كُتَبَ");
        assert_eq!(edits.iter().map(|edit| edit.span.clone()).collect::<Vec<_>>(), [2..4, 10..10]);
        assert_eq!(apply("كَتَب", &edits), "كُتَبَ");
        assert_eq!(apply("الى", &between("الى", "إِلَى")), "إِلَى");
        assert_eq!(apply("ا\u{654}ن", &between("ا\u{654}ن", "إن")), "إن");
    }

    #[test]
    fn a_run_of_marks_is_one_removal() {
        assert_eq!(removals("عَلَّم").len(), 2);
        assert_eq!(apply("عَلَّم", &removals("عَلَّم")), "علم");
    }
}
