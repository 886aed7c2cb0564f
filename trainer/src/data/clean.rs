//! The cleaning and splitting of Fadel et al. 2019, and our convention.

use std::sync::LazyLock;

use regex::Regex;
use shakkil_text::style::Order;
use shakkil_text::{Line, Mark, convention, is_mark};

/// The most characters, without marks, in a line that a BiLSTM trains on.
const LONGEST: usize = 500;

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid pattern")
}

/// Removes HTML, addresses, tatweel and marks that cannot be, puts fathatan before its alif, and evens out spaces.
pub fn clean(line: &str) -> String {
    static MARKUP: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"</?[a-zA-Z!?][^<>]*>|&#?[a-zA-Z0-9]+;|(https?://|www\.)[!-~]+"));
    let plain = MARKUP.replace_all(line, " ");
    let mut out = String::with_capacity(plain.len());
    // The marks of the last letter, while more may follow.
    let mut written: Option<Mark> = None;
    for c in plain.chars().filter(|&c| c != 'ـ') {
        match (Mark::from_sign(c), written) {
            (Some(Mark::FATHATAN), Some(Mark::NONE)) if out.ends_with('ا') => {
                out.pop();
                out.truncate(out.trim_end_matches(['\u{64e}', c]).len());
                out.extend([c, 'ا']);
            }
            (Some(mark), _) => {
                if let Some(both) = written.and_then(|written| written.with(mark)) {
                    written = Some(both);
                    out.push(c);
                }
            }
            (None, _) if c.is_whitespace() => {
                written = None;
                out.extend((!out.is_empty() && !out.ends_with(' ')).then_some(' '));
            }
            (None, _) => {
                // A dagger alif or a combining hamza stands on the letter before it.
                if !matches!(c, '\u{653}'..='\u{655}' | '\u{670}') {
                    written = (c.is_alphabetic() && !c.is_ascii()).then_some(Mark::NONE);
                }
                out.push(c);
            }
        }
    }
    out.truncate(out.trim_end().len());
    out
}

/// The rest of the paper's cleaning, which our networks do without: no Latin letters, and spaces around numbers.
pub fn as_in_paper(line: &str) -> String {
    static RUNS: LazyLock<Regex> = LazyLock::new(|| pattern("[a-zA-Z]+|([0-9]+)"));
    RUNS.replace_all(line, " $1 ").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Cuts a line at the paper's 14 punctuation marks, and what is still too long at spaces.
pub fn split(line: &str) -> Vec<&str> {
    let (mut parts, mut start, mut length, mut space) = (Vec::new(), 0, 0, None);
    for (at, c) in line.char_indices().filter(|&(_, c)| !is_mark(c)) {
        let after_stop = line[..at].ends_with(['.', ',', '،', ':', ';', '؛', ')', ']', '}', '»']);
        let cut = if after_stop || matches!(c, '(' | '[' | '{' | '«') {
            Some((at, length))
        } else {
            (length == LONGEST).then(|| space.unwrap_or((at, length)))
        };
        if let Some((end, taken)) = cut {
            parts.push(line[start..end].trim());
            (start, length, space) = (end, length - taken, None);
        }
        if c == ' ' && length > 0 {
            space = Some((at, length));
        }
        length += 1;
    }
    parts.push(line[start..].trim());
    parts.retain(|part| !part.is_empty());
    parts
}

/// `text`, which `line` was read from, with each word's marks replaced by those that `marks` gives.
pub fn respell(text: &str, line: &Line, mut marks: impl FnMut(shakkil_text::line::Unit<'_>) -> Vec<Mark>) -> String {
    let (mut out, mut done) = (String::with_capacity(text.len()), 0);
    for word in line.words() {
        out += &text[done..word.span().start];
        out += &word.spell(text, &marks(word), Order::ShaddaFirst);
        done = word.span().end;
    }
    out + &text[done..]
}

/// In the standard convention. A letter that it leaves open keeps what it had.
pub fn in_standard(text: &str, line: &Line) -> String {
    respell(text, line, |word| {
        let open = |typed: Mark| if typed == Mark::SHADDA { typed } else { Mark::NONE };
        convention::in_context(word)
            .into_iter()
            .zip(word.typed())
            .map(|(mark, &typed)| mark.unwrap_or(open(typed)))
            .collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cleaning_keeps_only_what_a_reader_sees() {
        assert_eq!(clean(" <p>قَـــرَأَ&nbsp;كِتَابَاً</p>\thttp://a.example/b?c ُ 3 < 4 "), "قَرَأَ كِتَابًا 3 < 4");
        assert_eq!(clean("مَ\u{64f}د\u{651}\u{651}\u{64e} (\u{650}هٰ\u{64e}ذَا"), "مَد\u{651}\u{64e} (هٰ\u{64e}ذَا");
        assert_eq!(as_in_paper("بَابُ12 Go أَوْ(3)"), "بَابُ 12 أَوْ( 3 )");
    }

    #[test]
    fn lines_are_split_at_punctuation_and_then_at_spaces() {
        assert_eq!(split("قَالَ: نَعَمْ (مَرَّةً) وَسَكَتَ."), ["قَالَ:", "نَعَمْ", "(مَرَّةً)", "وَسَكَتَ."]);
        let lengths =
            |line: &str| split(line).iter().map(|part| shakkil_text::strip(part).chars().count()).collect::<Vec<_>>();
        assert_eq!(lengths(&"كَتَبَهَا ".repeat(100)), [497, 101]);
        assert_eq!(lengths(&"بَ".repeat(600)), [500, 100]);
    }

    #[test]
    fn the_convention_is_written_into_the_text() {
        let text = "مِنْ البَيْتِ، إلَى السّوق";
        assert_eq!(in_standard(text, &Line::read(text)), "مِنَ الْبَيْتِ، إِلَى السّوق");
    }
}
