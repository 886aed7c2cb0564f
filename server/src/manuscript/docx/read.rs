//! One part of a DOCX, to passages.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Context, Result};
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use shakkil_text::markup::Builder;

use super::{PartLayout, Story, Text};
use crate::manuscript::{Entry, Part, xml};

/// The styles that Word, LibreOffice and Pandoc give to code.
const CODE_STYLES: [&str; 6] = ["Code", "CodeChar", "HTMLCode", "SourceCode", "SourceText", "VerbatimChar"];

/// Adds the part's paragraphs to `entries`.
pub(super) fn read(part: &Part, index: usize, story: Story, entries: &mut Vec<Entry>) -> Result<PartLayout> {
    let mut reader = Reader { source: &part.source, index, story, entries, state: State::default() };
    xml::walk(part, |event, span| reader.take(event, span))?;
    Ok(reader.state.layout)
}

#[derive(Clone, Copy, PartialEq)]
enum Element {
    Paragraph,
    Run,
    Text,
    Properties,
    Insertion,
    Fallback,
    /// Nothing in it is read.
    Skipped,
    Other,
}

struct Paragraph<'a> {
    out: Builder<'a>,
    number: usize,
    is_code: bool,
    /// Of the run that is open.
    run_is_code: bool,
    properties: Range<usize>,
    /// The note that the open run refers to.
    note: Option<String>,
}

#[derive(Default)]
struct State<'a> {
    layout: PartLayout,
    /// The open elements and their tags.
    open: Vec<(Element, Range<usize>)>,
    /// More than one is open inside a text box.
    paragraphs: Vec<Paragraph<'a>>,
    count: usize,
    /// The entries of the latest text box, by their text.
    boxed: HashMap<String, Vec<usize>>,
}

struct Reader<'a, 'b> {
    source: &'a str,
    index: usize,
    story: Story,
    entries: &'b mut Vec<Entry>,
    state: State<'a>,
}

impl Reader<'_, '_> {
    fn take(&mut self, event: Event<'_>, span: Range<usize>) -> Result<()> {
        let State { open, paragraphs, .. } = &mut self.state;
        let in_text = matches!(open.last(), Some((Element::Text, _)));
        match (event, paragraphs.last_mut().filter(|_| in_text)) {
            (Event::Start(tag), _) => {
                self.note_attributes(&tag);
                let element = self.start(&tag, span.clone())?;
                self.state.open.push((element, span));
            }
            (Event::End(_), _) => self.end(span),
            (Event::Text(_), Some(paragraph)) => paragraph.out.wrapped(span),
            (Event::CData(_), Some(paragraph)) => paragraph.out.wrapped(span.start + 9..span.end - 3),
            (Event::GeneralRef(name), paragraph) => {
                let known = name.resolve_char_ref()?.or_else(|| resolve_xml_entity(&name)?.chars().next());
                let c = known.context("it uses an entity that XML does not define")?;
                paragraph.into_iter().for_each(|paragraph| paragraph.out.reference(span.clone(), c));
            }
            _ => {}
        }
        Ok(())
    }

    fn note_attributes(&mut self, tag: &BytesStart<'_>) {
        let layout = &mut self.state.layout;
        if self.state.open.is_empty() {
            layout.prefix = xml::prefix(tag.name().into_inner()).into();
            layout.is_strict = tag.attributes_raw().contains("purl.oclc.org/ooxml/wordprocessingml");
        }
        for attribute in tag.attributes().with_checks(false).flatten() {
            if attribute.key.into_inner().strip_prefix(&layout.prefix) == Some("id") {
                layout.last_id = layout.last_id.max(attribute.value.parse().unwrap_or(0));
            }
        }
    }

    fn start(&mut self, tag: &BytesStart<'_>, span: Range<usize>) -> Result<Element> {
        let State { layout, open, paragraphs, count, boxed } = &mut self.state;
        let parent = open.last().map(|(element, _)| *element);
        let name = tag.name().into_inner().strip_prefix(&layout.prefix).unwrap_or_default();
        match (name, tag.local_name().into_inner()) {
            _ if matches!(parent, Some(Element::Skipped | Element::Text)) => return Ok(Element::Skipped),
            ("del" | "moveFrom" | "rPrChange" | "pPrChange", _) => return Ok(Element::Skipped),
            ("ins" | "moveTo", _) => return Ok(Element::Insertion),
            ("footnote" | "endnote", _) => layout.notes.push((span.start, note_name(name, tag)?)),
            (_, "Fallback") => return Ok(Element::Fallback),
            (_, "AlternateContent") if paragraphs.len() <= 1 => *boxed = HashMap::new(),
            ("p", _) => {
                *count += 1;
                let out = Builder::new(self.source);
                paragraphs.push(Paragraph {
                    out,
                    number: *count,
                    is_code: false,
                    run_is_code: false,
                    properties: 0..0,
                    note: None,
                });
                return Ok(Element::Paragraph);
            }
            _ => {}
        }
        let Some(paragraph) = paragraphs.last_mut() else { return Ok(Element::Other) };
        let is_code = || anyhow::Ok(xml::attributes(tag)?.get("val").is_some_and(|it| CODE_STYLES.contains(&&**it)));
        match (name, parent == Some(Element::Run)) {
            ("r", _) => {
                (paragraph.run_is_code, paragraph.properties) = (false, 0..0);
                return Ok(Element::Run);
            }
            ("rPr", true) => return Ok(Element::Properties),
            ("t", true) if !paragraph.is_code && !paragraph.run_is_code => return Ok(Element::Text),
            ("t" | "sym", true) => paragraph.out.opaque(span, ""),
            ("noBreakHyphen", true) => paragraph.out.symbol(span, "-"),
            ("tab" | "ptab" | "br" | "cr", true) => paragraph.out.gap(span),
            ("footnoteReference" | "endnoteReference", true) => {
                paragraph.note = Some(note_name(name, tag)?);
                paragraph.out.gap(span);
            }
            ("pStyle", _) => paragraph.is_code = is_code()?,
            ("rStyle", _) => paragraph.run_is_code = is_code()?,
            _ if tag.local_name().into_inner() == "oMath" => {
                paragraph.out.opaque(span, "");
                return Ok(Element::Skipped);
            }
            _ => {}
        }
        Ok(Element::Other)
    }

    fn end(&mut self, span: Range<usize>) {
        let State { layout, open, paragraphs, .. } = &mut self.state;
        let nested = paragraphs.len() > 1;
        let (Some((element, tag)), Some(paragraph)) = (open.pop(), paragraphs.last_mut()) else { return };
        match element {
            Element::Run => layout.note_marks.extend(paragraph.note.take().map(|note| (note, span.end))),
            Element::Properties => paragraph.properties = tag.start..span.end,
            Element::Text if tag.end < span.start => layout.texts.push(Text {
                content: tag.end..span.start,
                tag,
                properties: paragraph.properties.clone(),
                insertion: match &open[..] {
                    [.., (Element::Insertion, insertion), _] => Some(insertion.clone()),
                    _ => None,
                },
                takes_comments: self.story == Story::Body && !nested,
            }),
            Element::Paragraph => {
                if !nested && !span.is_empty() {
                    layout.first_paragraph_end.get_or_insert(span.start);
                }
                self.end_paragraph(nested);
            }
            _ => {}
        }
    }

    fn end_paragraph(&mut self, nested: bool) {
        let State { open, paragraphs, boxed, .. } = &mut self.state;
        let Some(Paragraph { out, number, .. }) = paragraphs.pop() else { return };
        let Some(passage) = out.finish().pop() else { return };
        if nested {
            let twins = boxed.entry(passage.text.clone()).or_default();
            if !open.iter().any(|(element, _)| *element == Element::Fallback) {
                twins.push(self.entries.len());
            } else if let Some(twin) = twins.pop() {
                self.entries[twin].echo = Some(Box::new(passage));
                return;
            }
        }
        self.entries.push(Entry { part: self.index, passage, paragraph: Some(number), echo: None });
    }
}

/// The same for a note and for a reference to it.
fn note_name(element: &str, tag: &BytesStart<'_>) -> Result<String> {
    Ok(element.trim_end_matches("Reference").to_owned() + &xml::attributes(tag)?.remove("id").unwrap_or_default())
}
