//! What must reach a translation as it was written: numbers in digits, and words in other scripts.

use std::ops::Range;

/// Joins the digits of one number.
const SEPARATORS: [char; 3] = ['.', ',', ':'];

fn is_arabic(c: char) -> bool {
    matches!(c, '\u{600}'..='\u{6ff}' | '\u{750}'..='\u{77f}' | '\u{8a0}'..='\u{8ff}' | '\u{fb50}'..='\u{fdff}')
}

/// Where the literals of a [`super::Sentence`] are. Neighbouring foreign words make one, and so does an address.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let span = |part: &str| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        start..start + part.len()
    };
    let mut found: Vec<Range<usize>> = Vec::new();
    for run in text.split(|c| c == ' ' || is_arabic(c)).map(|run| run.trim_matches(|c: char| !c.is_alphanumeric())) {
        if !run.contains(char::is_alphabetic) {
            found.extend(numbers(run).map(span));
        } else if let Some(last) = found.last_mut().filter(|last| continues(text, last, span(run).start)) {
            last.end = span(run).end;
        } else {
            found.push(span(run));
        }
    }
    found
}

fn continues(text: &str, last: &Range<usize>, start: usize) -> bool {
    &text[last.end..start] == " " && text[last.clone()].contains(char::is_alphabetic)
}

/// Each number of `text`, with the separators inside it.
pub fn numbers(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c: char| !c.is_numeric() && !SEPARATORS.contains(&c));
    runs.map(|run| run.trim_matches(SEPARATORS)).filter(|run| !run.is_empty())
}

/// Whether `literal` may begin after `before` without becoming part of something longer.
fn may_follow(before: &str, literal: &str) -> bool {
    match literal.starts_with(char::is_numeric) {
        true => !before.strip_suffix(SEPARATORS).unwrap_or(before).ends_with(char::is_numeric),
        false => !before.ends_with(char::is_alphanumeric),
    }
}

/// Where `literal` stands whole in `text`. An ordinal's or a plural's ending may follow it.
pub fn places<'a>(text: &'a str, literal: &'a str) -> impl Iterator<Item = usize> + 'a {
    let may_precede = move |after: &str| match literal.ends_with(char::is_numeric) {
        true => !after.strip_prefix(SEPARATORS).unwrap_or(after).starts_with(char::is_numeric),
        false => !after.strip_prefix('s').unwrap_or(after).starts_with(char::is_alphanumeric),
    };
    let starts = text.match_indices(literal).map(|(at, _)| at);
    starts.filter(move |&at| may_follow(&text[..at], literal) && may_precede(&text[at + literal.len()..]))
}

/// The literals that `text` lacks. One that is wanted twice must be there twice.
pub fn missing<'a>(text: &'a str, wanted: &'a [String]) -> impl Iterator<Item = &'a str> + Clone {
    let lacks = move |&(at, literal): &(usize, &String)| {
        places(text, literal).count() <= wanted[..at].iter().filter(|earlier| *earlier == literal).count()
    };
    wanted.iter().enumerate().filter(lacks).map(|(_, literal)| literal.as_str())
}

/// How many of the first bytes of `literal` end `text`.
pub fn begun(text: &str, literal: &str) -> usize {
    let ends_text =
        |&length: &usize| text.strip_suffix(&literal[..length]).is_some_and(|rest| may_follow(rest, literal));
    literal.char_indices().map(|(at, _)| at).skip(1).filter(ends_text).last().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_names_and_addresses_are_found_whole() {
        let text = "في 9:30، دفع (330,000) لـNew York Times بين 1990-1995 عبر https://a.b/c?d=1. و802.11n أو 北京.";
        let found: Vec<&str> = find(text).into_iter().map(|span| &text[span]).collect();
        assert_eq!(
            found,
            ["9:30", "330,000", "New York Times", "1990", "1995", "https://a.b/c?d=1", "802.11n", "北京"]
        );
    }

    #[test]
    fn part_of_a_longer_number_or_word_is_no_copy() {
        let wanted = ["33", "5", "5", "19", "DVD", "Al"].map(String::from);
        let text = "330 or 1.33 or 33,000; 5. The 19th DVDs, Also";
        assert!(missing(text, &wanted).eq(["33", "5", "Al"]));
        assert_eq!((begun("paid 330,", "330,000"), begun("paid 1330", "330,000")), (4, 0));
    }
}
