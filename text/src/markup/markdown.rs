//! CommonMark with tables, footnotes, maths, wiki links and front matter.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{BrokenLink, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::html::{self, Role};
use super::{Around, Builder, lines, next_line};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_WIKILINKS);

/// A fence that is not closed within this many lines opened no front matter.
const LONGEST_FRONT_MATTER: usize = 500;

pub fn read(out: &mut Builder<'_>, start: usize, around: Around<'_>) {
    let source = out.source;
    let (start, first_rest) = if around.at_start { front_matter(source, start) } else { (start, 0) };
    let defined =
        |link: BrokenLink<'_>| (around.defines)(&link.reference.to_lowercase()).then(|| ("".into(), "".into()));
    let (input, lead) = parser_input(&source[start..]);
    let parser = Parser::new_with_broken_link_callback(&input, OPTIONS, Some(defined));
    let labels = parser.reference_definitions().iter().filter(|(_, link)| link.span.start >= lead);
    out.scan.labels = labels.map(|(label, link)| (start + link.span.start - lead, label.to_lowercase())).collect();
    out.scan.labels.sort();

    let mut reader = Reader { out, depth: 0, done: start, code: None, first_rest };
    for (event, range) in parser.into_offset_iter().filter(|(_, range)| range.start >= lead) {
        reader.take(event, start + range.start - lead..start + range.end - lead);
    }
}

/// The text as the parser gets it, and the length of what was put before it.
///
/// Every footnote is defined there, so that its label is left alone whether or not the note is written yet. A lone CR
/// becomes LF, since the parser does not always take it for a line end.
fn parser_input(text: &str) -> (Cow<'_, str>, usize) {
    let notes = text.match_indices("[^").filter_map(|(at, _)| {
        let end = at + 2 + text[at + 2..].find(['[', ']', '\n', '\r'])?;
        text[end..].starts_with(']').then(|| [&text[at..=end], ":\n\n"])
    });
    let mut lead: String = notes.flatten().collect();
    let mut input = Cow::from(text);
    if !lead.is_empty() {
        lead += "***\n";
        input = [&lead, text].concat().into();
    }
    for (at, _) in text.match_indices('\r').filter(|(at, _)| !text[at + 1..].starts_with('\n')) {
        input.to_mut().replace_range(lead.len() + at..=lead.len() + at, "\n");
    }
    (input, lead.len())
}

/// Where the text after any front matter starts, and the offset from which no edit can make or unmake it.
fn front_matter(source: &str, start: usize) -> (usize, usize) {
    let mut rows = lines(source).map(|line| (source[line.start.max(start)..line.end].trim_end(), line.end));
    let Some((fence @ ("---" | "+++"), _)) = rows.next() else { return (start, 0) };
    // A rule with prose under it has no key.
    let first = rows.clone().next().map_or("", |(row, _)| row);
    let has_keys = first.contains([':', '=']) || first.starts_with(['#', '[']);
    let mut rows = rows.enumerate();
    match rows.find(|&(count, (row, _))| row == fence || row == "..." || count == LONGEST_FRONT_MATTER) {
        Some((count, (_, end))) if has_keys && count < LONGEST_FRONT_MATTER => (next_line(source, end), end),
        Some((_, (_, end))) => (start, end),
        None => (start, source.len()),
    }
}

struct Reader<'a, 'b> {
    out: &'b mut Builder<'a>,
    depth: usize,
    /// Events before this offset are passed over.
    done: usize,
    /// The HTML element that holds code, and where it starts.
    code: Option<(String, usize)>,
    first_rest: usize,
}

impl Reader<'_, '_> {
    fn take(&mut self, event: Event<'_>, range: Range<usize>) {
        match event {
            Event::Start(tag) => {
                self.open(&tag, range);
                self.depth += 1;
            }
            Event::End(tag) => {
                self.depth -= 1;
                if tag == TagEnd::Image {
                    self.take(Event::SoftBreak, range.end - 1..range.end);
                } else if !is_inline(tag) {
                    self.end();
                }
            }
            Event::Rule => self.end(),
            _ if range.end <= self.done => {}
            event => {
                let range = range.start.max(self.done)..range.end;
                self.done = range.end;
                match event {
                    Event::InlineHtml(_) => self.tag(range),
                    event if self.code.is_none() => self.leaf(event, range),
                    _ => {}
                }
            }
        }
    }

    fn end(&mut self) {
        self.code = None;
        self.out.end();
    }

    fn open(&mut self, tag: &Tag<'_>, range: Range<usize>) {
        if !is_inline(tag.to_end()) {
            self.end();
            let before = &self.out.source[..range.start];
            let after_blank = ["\n\n", "\n\r\n", "\r\r"].iter().any(|blank| before.ends_with(blank));
            let is_item = self.depth == 1 && *tag == Tag::Item && before.ends_with(['\n', '\r']);
            if (is_item || (self.depth == 0 && after_blank)) && range.start > self.first_rest {
                self.out.rest(range.start);
            }
        }
        match tag {
            _ if range.start < self.done || self.code.is_some() => return,
            Tag::CodeBlock(_) => {}
            Tag::HtmlBlock => html::read(self.out, range.clone(), |out, _| out.end()),
            Tag::Link { link_type, .. } | Tag::Image { link_type, .. } if is_own_target(*link_type) => {
                self.out.opaque(range.clone(), self.out.source[range.clone()].trim_matches(['[', ']', '<', '>']));
            }
            Tag::Image { .. } => return self.out.gap(range.start..range.start + 1),
            _ => return,
        }
        self.done = range.end;
    }

    fn leaf(&mut self, event: Event<'_>, range: Range<usize>) {
        let source = self.out.source;
        match event {
            Event::Text(text) if *text != source[range.clone()] && source[range.clone()].starts_with('&') => {
                html::reference(self.out, range.start, range.end);
            }
            Event::InlineMath(_) if is_price(source, &range) => self.out.wrapped(range),
            Event::Code(text) | Event::InlineMath(text) | Event::DisplayMath(text) => self.out.opaque(range, &text),
            Event::Text(_) => self.out.wrapped(range),
            Event::SoftBreak | Event::HardBreak => self.out.gap(range),
            _ => {}
        }
    }

    fn tag(&mut self, range: Range<usize>) {
        let Some(tag) = html::Tag::read(&self.out.source[..range.end], range.start) else { return };
        match (&self.code, tag.role) {
            (Some((name, start)), _) if tag.closes && tag.name == *name => {
                self.out.opaque(*start..range.end, "");
                self.code = None;
            }
            (Some(_), _) | (_, Role::Inline) => {}
            (_, Role::Code | Role::Listing | Role::Raw) if tag.opens => self.code = Some((tag.name, range.start)),
            _ => self.out.gap(range),
        }
    }
}

fn is_inline(tag: TagEnd) -> bool {
    matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image)
}

/// Whether a link's text also says where it leads.
fn is_own_target(link: LinkType) -> bool {
    use LinkType::{Inline, Reference, ReferenceUnknown, WikiLink};
    !matches!(link, Inline | Reference | ReferenceUnknown | WikiLink { has_pothole: true })
}

/// Whether two dollar signs belong to sums of money, as in `$5 و$10`.
fn is_price(source: &str, maths: &Range<usize>) -> bool {
    source[..maths.start].ends_with(char::is_numeric) || source[maths.end..].starts_with(char::is_numeric)
}
