//! HTML and XHTML, however broken. A block element ends the passage.

use std::ops::Range;

use pulldown_cmark::{Event, Parser};

use super::{Builder, past};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Formatting, which may stand inside a word.
    Inline,
    /// Parts two words.
    Gap,
    Break,
    Block,
    /// Code or maths within a sentence.
    Code,
    /// A block of code.
    Listing,
    /// A block whose content has no tags.
    Raw,
}

fn role(name: &str) -> Role {
    match name {
        "br" => Role::Break,
        "img" | "input" | "button" | "sup" | "sub" | "rt" | "rp" | "select" | "video" | "audio" => Role::Gap,
        "code" | "kbd" | "samp" | "var" | "tt" | "math" => Role::Code,
        "pre" => Role::Listing,
        "script" | "style" | "textarea" | "xmp" => Role::Raw,
        "a" | "abbr" | "acronym" | "b" | "bdi" | "bdo" | "big" | "cite" | "data" | "del" | "dfn" | "em" | "font"
        | "i" | "ins" | "mark" | "nobr" | "q" | "rb" | "ruby" | "s" | "small" | "span" | "strike" | "strong"
        | "time" | "tspan" | "u" | "wbr" | "" => Role::Inline,
        _ => Role::Block,
    }
}

/// A tag, or a comment or declaration, which has no name.
pub struct Tag {
    /// In lower case, without a namespace.
    pub name: String,
    pub role: Role,
    pub opens: bool,
    pub closes: bool,
    pub end: usize,
}

impl Tag {
    /// The tag that starts at the `<` at `at`. One that is never closed takes the rest of `source`.
    pub fn read(source: &str, at: usize) -> Option<Self> {
        let bytes = source.as_bytes();
        let closes = bytes.get(at + 1) == Some(&b'/');
        let start = at + 1 + usize::from(closes);
        if matches!(bytes.get(at + 1), Some(b'!' | b'?')) {
            let end = past(source, at + 2, if source[at..].starts_with("<!--") { "-->" } else { ">" });
            return Some(Self { name: String::new(), role: Role::Inline, opens: false, closes: false, end });
        }
        bytes.get(start).filter(|first| first.is_ascii_alphabetic())?;
        let mut end = start;
        while bytes.get(end).is_some_and(|byte| !matches!(byte, b'/' | b'>') && !byte.is_ascii_whitespace()) {
            end += 1;
        }
        let name = source[start..end].rsplit(':').next().unwrap_or_default().to_ascii_lowercase();
        let mut last = 0;
        while let Some(&byte) = bytes.get(end) {
            end += 1;
            match byte {
                b'>' => break,
                b'"' | b'\'' if last == b'=' => end = past(source, end, if byte == b'"' { "\"" } else { "'" }),
                _ => {}
            }
            last = if byte.is_ascii_whitespace() { last } else { byte };
        }
        Some(Self { role: role(&name), name, opens: !closes && last != b'/', closes, end })
    }
}

pub fn read_document(out: &mut Builder<'_>, start: usize) {
    out.scripted_maths = true;
    read(out, start..out.source.len(), Builder::rest);
}

/// Reads a range of the source, and calls `block` where a block's tag starts.
pub fn read<'a>(out: &mut Builder<'a>, range: Range<usize>, block: impl Fn(&mut Builder<'a>, usize)) {
    let source = &out.source[..range.end];
    let (mut at, mut after_break) = (range.start, false);
    while at < source.len() {
        let next = memchr::memchr2(b'<', b'&', &source.as_bytes()[at..]).map_or(source.len(), |found| at + found);
        if next > at {
            after_break &= source[at..next].trim_ascii().is_empty();
            out.wrapped(at..next);
            at = next;
        } else if source[at..].starts_with("<![CDATA[") {
            let end = past(source, at, "]]>");
            out.wrapped(at + "<![CDATA[".len()..source[..end].trim_end_matches("]]>").len().max(at + 9));
            at = end;
        } else if let Some(tag) = source[at..].starts_with('<').then(|| Tag::read(source, at)).flatten() {
            let (content, end) = if tag.opens { element(source, &tag) } else { (tag.end, tag.end) };
            match tag.role {
                Role::Inline => {}
                // Two breaks in a row part paragraphs.
                Role::Break if after_break => out.end(),
                Role::Break | Role::Gap => out.gap(at..end),
                Role::Code => out.opaque(at..end, Some(&source[tag.end..content]).filter(is_bare).unwrap_or_default()),
                Role::Block | Role::Listing | Role::Raw => block(out, at),
            }
            (at, after_break) = (end, tag.role == Role::Break);
        } else {
            (at, after_break) = (reference(out, at, source.len()), false);
        }
    }
}

fn is_bare(content: &&str) -> bool {
    !content.contains(['<', '&'])
}

/// Where the content of an element that is left alone ends, and where its closing tag does.
fn element(source: &str, open: &Tag) -> (usize, usize) {
    if !matches!(open.role, Role::Code | Role::Listing | Role::Raw) {
        return (open.end, open.end);
    }
    let (mut from, mut depth) = (open.end, 1);
    while let Some(at) = source[from..].find('<').map(|found| from + found) {
        from = at + 1;
        let named = source.get(at + 2..at + 2 + open.name.len()).is_some_and(|it| it.eq_ignore_ascii_case(&open.name));
        let Some(tag) = (named || open.role != Role::Raw).then(|| Tag::read(source, at)).flatten() else { continue };
        if tag.name == open.name {
            depth += i32::from(tag.opens) - i32::from(tag.closes);
        }
        if depth == 0 {
            return (at, tag.end);
        } else if open.role == Role::Code && tag.name == "p" {
            // Code that was never closed ends with its paragraph.
            return (at, at);
        }
        from = tag.end;
    }
    (source.len(), source.len())
}

/// Reads the character reference at `at`, or else the one byte there as text. Returns where it ends.
pub fn reference(out: &mut Builder<'_>, at: usize, limit: usize) -> usize {
    let rest = &out.source[at..limit];
    let length = 1 + rest.bytes().skip(1).take(32).take_while(|&it| it.is_ascii_alphanumeric() || it == b'#').count();
    let whole = rest.get(..=length).filter(|whole| whole.starts_with('&') && whole.ends_with(';'));
    // CommonMark knows every reference that HTML does.
    let c = whole.and_then(|whole| {
        Parser::new(whole).find_map(|event| match event {
            Event::Text(text) if &*text != whole => text.chars().next(),
            _ => None,
        })
    });
    match c {
        Some(c) => out.reference(at..at + length + 1, c),
        None => out.text(at..at + 1),
    }
    at + 1 + c.map_or(0, |_| length)
}
