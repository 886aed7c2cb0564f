//! Findings as Word comments, beside any that the document has.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::{Context, Result};
use encoding_rs::UTF_8;
use quick_xml::escape::escape;

use super::{CONTENT_TYPES, signature};
use crate::manuscript::archive::{Archive, resolve};
use crate::manuscript::changes::Splices;
use crate::manuscript::{Manuscript, Part, encoding, xml};

const CONTENT_TYPE: &str = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml";
const NO_RELATIONSHIPS: &str =
    r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>"#;

pub struct Comment {
    pub passage: usize,
    /// In the passage's text.
    pub span: Range<usize>,
    pub english: String,
    /// A second paragraph, set right to left.
    pub arabic: String,
}

impl Manuscript {
    /// The DOCX with these comments. One that cannot stand at its word goes at its note's mark, or else on the first
    /// paragraph.
    pub fn commented(&self, comments: &[Comment]) -> Result<Vec<u8>> {
        let (archive, layout) = self.for_review()?;
        let mut splices: Vec<_> = self.parts.iter().map(|_| Splices::default()).collect();
        if comments.is_empty() {
            return self.assemble(splices, Vec::new());
        }
        let (mut files, list) = comments_part(&mut archive.clone(), &self.parts[0].name, layout.0[0].is_strict)?;
        let taken = xml::elements(&list, "comment")?;
        let taken = taken.iter().filter_map(|comment| comment.get("id")?.parse::<u32>().ok());
        let first = taken.map(|id| u64::from(id) + 1).fold(layout.free_ids().start, u64::max);

        let (mut split, mut written) = (HashSet::new(), Vec::new());
        for (comment, id) in comments.iter().zip(first..) {
            let entry = &self.entries[comment.passage];
            let (Part { name, source, .. }, part) = (&self.parts[entry.part], &layout.0[entry.part]);
            let span = entry.passage.to_source(comment.span.clone());
            let holder = |at: usize| {
                let text = part.texts.get(part.texts.partition_point(|text| text.content.end < at))?;
                (text.takes_comments && text.content.start <= at).then_some(text)
            };
            let reference = |w: &str| format!(r#"<{w}r><{w}commentReference {w}id="{id}"/></{w}r>"#);
            let mut english = comment.english.clone();
            if let (Some(from), Some(to)) = (holder(span.start), holder(span.end)) {
                let (w, splices) = (&part.prefix, &mut splices[entry.part]);
                let start = format!(r#"<{w}commentRangeStart {w}id="{id}"/>"#);
                let end = format!(r#"<{w}commentRangeEnd {w}id="{id}"/>{}"#, reference(w));
                for (text, at, markup) in [(from, span.start, start), (to, span.end, end)] {
                    splices.push(at..at, &part.split(source, text, &markup));
                    if split.insert((entry.part, text.tag.start)) {
                        part.preserve_space(text, splices);
                    }
                }
            } else {
                let body = &layout.0[0];
                let note = part.notes[..part.notes.partition_point(|(at, _)| *at < span.start)].last();
                let at = note.and_then(|(_, note)| body.note_marks.get(note).copied()).or(body.first_paragraph_end);
                let at = at.context("the document's body has no text to hold a comment")?;
                splices[0].push(at..at, &reference(&body.prefix));
                let place =
                    ["note", "header", "footer"].into_iter().find(|place| name.contains(place)).unwrap_or("text box");
                english = format!("In a {place}, at {}: {english}", &entry.passage.text[comment.span.clone()]);
            }
            written.push((id, english, &comment.arabic));
        }
        let all = |w: &str| written.iter().map(|(id, english, arabic)| element(w, *id, english, arabic)).collect();
        files.push(appended(list, all)?);
        self.assemble(splices, files)
    }
}

fn element(w: &str, id: u64, english: &str, arabic: &str) -> String {
    let text = |text: &str| format!(r#"<{w}t xml:space="preserve">{}</{w}t></{w}r></{w}p>"#, escape(text));
    let mut body = format!("<{w}p><{w}r>{}", text(english));
    if !arabic.is_empty() {
        body += &format!("<{w}p><{w}pPr><{w}bidi/></{w}pPr><{w}r><{w}rPr><{w}rtl/></{w}rPr>{}", text(arabic));
    }
    format!(r#"<{w}comment {} {w}initials="S">{body}</{w}comment>"#, signature(w, id))
}

/// A file's name and bytes.
type File = (String, Vec<u8>);

fn appended(part: Part, children: impl FnOnce(&str) -> String) -> Result<File> {
    let text = xml::append(&part, children)?;
    Ok((part.name, encoding::encode(text, part.encoding)?))
}

/// The part that lists the comments, and the files that must change for Word to find it.
fn comments_part(archive: &mut Archive, body: &str, is_strict: bool) -> Result<(Vec<File>, Part)> {
    let [namespace, relationship] = ["wordprocessingml", "officeDocument"].map(|schema| match is_strict {
        true => format!("http://purl.oclc.org/ooxml/{schema}"),
        false => format!("http://schemas.openxmlformats.org/{schema}/2006"),
    });
    let relationship = relationship + "/relationships/comments";
    let types = archive.part(CONTENT_TYPES, None)?;
    let mut open = |name: String, empty: &str| match archive.has(&name) {
        true => archive.part(&name, None),
        false => {
            Ok(Part { name, source: format!(r#"<?xml version="1.0" encoding="UTF-8"?>{empty}"#), encoding: UTF_8 })
        }
    };
    let file_name = body.rsplit('/').next().unwrap_or(body);
    let links = open(resolve(body, &format!("_rels/{file_name}.rels")), NO_RELATIONSHIPS)?;
    let known = xml::elements(&links, "Relationship")?;
    let target = known.iter().find(|link| link.get("Type") == Some(&relationship)).and_then(|link| link.get("Target"));
    let name = resolve(body, target.map_or("comments.xml", String::as_str));
    let list = open(name, &format!(r#"<w:comments xmlns:w="{namespace}/main"/>"#))?;

    let mut files = Vec::new();
    if target.is_none() {
        let link = format!(r#"Relationship Id="rIdShakkilComments" Type="{relationship}" Target="comments.xml""#);
        files.push(appended(links, |prefix| format!("<{prefix}{link}/>"))?);
    }
    if !types.source.contains(CONTENT_TYPE) {
        let kind = format!(r#"Override PartName="/{}" ContentType="{CONTENT_TYPE}""#, escape(&list.name));
        files.push(appended(types, |prefix| format!("<{prefix}{kind}/>"))?);
    }
    Ok((files, list))
}
