//! Web and mail addresses in running prose, where a mark would break them.

use std::ops::Range;

use super::is_arabic;

/// The addresses in `text` that have Arabic in them, in order; with `maths`, the formulas too.
pub fn find(text: &str, maths: bool) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut done = 0;
    let mut closers = ["\\)", "\\]", "$$"].map(|closer| maths.then_some(closer));
    for (at, byte) in text.bytes().enumerate().filter(|(_, byte)| matches!(byte, b'/' | b'@' | b'w' | b'\\' | b'$')) {
        if at < done {
            continue;
        }
        let (before, after) = (&text[done..at], &text[at + 1..]);
        let reach = match (byte, after.bytes().next()) {
            (b'/', _) => site(before, after).map(|back| (back, rest_of_url(after))),
            (b'w', _) if after.starts_with("ww.") => Some((0, rest_of_url(after))),
            (b'@', _) => mail(before, after),
            (b'\\', Some(b'(')) => formula(after, &mut closers[0]),
            (b'\\', Some(b'[')) => formula(after, &mut closers[1]),
            (b'$', Some(b'$')) => formula(after, &mut closers[2]),
            _ => None,
        };
        if let Some((back, forward)) = reach {
            done = at + 1 + forward;
            found.extend(Some(at - back..done).filter(|range| text[range.clone()].contains(is_arabic)));
        }
    }
    found
}

/// The length of the scheme or host name that ends `before`, if a slash there makes it an address.
fn site(before: &str, after: &str) -> Option<usize> {
    let head = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | ':'));
    let name = before[head.len()..].trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
    let is_scheme = name.ends_with(':') && after.starts_with('/');
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    let is_host = ending.bytes().take_while(u8::is_ascii_alphabetic).count() >= 2;
    (is_scheme || is_host).then_some(name.len())
}

/// How much of `text` belongs to an address that has begun.
fn rest_of_url(text: &str) -> usize {
    let mut depth = 0;
    let end = text.find(|c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth < 0 || c.is_whitespace() || "<>\"«»“”،؛".contains(c)
    });
    text[..end.unwrap_or(text.len())].trim_end_matches(['.', ',', ';', ':', '!', '?', '؟', ']']).len()
}

/// How far a mail address reaches on each side of its `@`.
fn mail(before: &str, after: &str) -> Option<(usize, usize)> {
    let in_name = |c: char| c.is_alphanumeric() || matches!(c, '.' | '_' | '-' | '+');
    // A conjunction may be written against a Latin name.
    let latin = before.ends_with(|c: char| c.is_ascii_alphabetic());
    let user = before.len() - before.trim_end_matches(|c: char| in_name(c) && (c.is_ascii() || !latin)).len();
    let host = after[..after.find(|c| !in_name(c)).unwrap_or(after.len())].trim_end_matches('.');
    (user > 0 && host.contains('.')).then_some((user, host.len()))
}

/// How far a formula reaches. A closer that is missing once is not looked for again.
fn formula(after: &str, closer: &mut Option<&str>) -> Option<(usize, usize)> {
    let end = after[1..].find((*closer)?);
    *closer = closer.filter(|_| end.is_some());
    end.map(|end| (0, end + 3))
}
