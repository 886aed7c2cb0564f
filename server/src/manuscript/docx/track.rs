//! Edits as tracked changes. Each changed word is one deletion and one insertion, so that it can be judged whole.

use std::ops::{Range, RangeFrom};

use anyhow::Result;
use quick_xml::events::BytesStart;

use super::{PartLayout, Text, signature};
use crate::manuscript::Manuscript;
use crate::manuscript::changes::Splices;

impl Manuscript {
    pub(in crate::manuscript) fn tracked(&self, edits: Vec<Splices>) -> Result<Vec<u8>> {
        let (_, layout) = self.for_review()?;
        let mut ids = layout.free_ids();
        let parts = self.parts.iter().zip(&layout.0).zip(edits);
        let parts = parts.map(|((part, layout), edits)| layout.track(&part.source, edits, &mut ids));
        self.assemble(parts.collect(), Vec::new())
    }
}

impl PartLayout {
    fn track(&self, source: &str, mut edits: Splices, ids: &mut RangeFrom<u64>) -> Splices {
        edits.sort();
        let mut out = Splices::default();
        for text in &self.texts {
            let mut changed = false;
            let mut start = text.content.start;
            for old in source[text.content.clone()].split(|c: char| c.is_ascii_whitespace()) {
                let word = start..start + old.len();
                start = word.end + 1;
                if let Some(new) = edits.rewrite(source, word.clone()) {
                    out.push(word, &self.split(source, text, &self.revision(source, text, old, &new, ids)));
                    changed = true;
                }
            }
            if changed {
                self.preserve_space(text, &mut out);
            }
        }
        out
    }

    fn revision(&self, source: &str, text: &Text, old: &str, new: &str, ids: &mut RangeFrom<u64>) -> String {
        let w = &self.prefix;
        let mut id = || ids.next().unwrap_or_default();
        let [deletion, insertion] = [("del", "delText", old), ("ins", "t", new)].map(|(kind, element, word)| {
            let (signature, run) = (signature(w, id()), self.open_run(source, text, element));
            format!("<{w}{kind} {signature}>{run}{word}</{w}{element}></{w}r></{w}{kind}>")
        });
        match &text.insertion {
            None => deletion + &insertion,
            // One author's insertion cannot hold another's.
            Some(tag) => {
                let (close, open) = self.interrupt(source, tag, id());
                format!("{deletion}{close}{insertion}{open}")
            }
        }
    }

    /// The tags that close an element and open it again under a new number.
    fn interrupt(&self, source: &str, tag: &Range<usize>, id: u64) -> (String, String) {
        let content = &source[tag.start + 1..tag.end - 1];
        let name = content.split_ascii_whitespace().next().unwrap_or_default();
        let (old, key) = (BytesStart::from_content(content, name.len()), format!("{}id", self.prefix));
        let kept = old.attributes().flatten().filter(|attribute| attribute.key.into_inner() != key);
        let kept: String = kept.map(|it| format!(r#" {}="{}""#, it.key, it.value.replace('"', "&quot;"))).collect();
        (format!("</{name}>"), format!(r#"<{name} {key}="{id}"{kept}>"#))
    }
}
