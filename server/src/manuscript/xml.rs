//! XML read in place, so that an edit can leave every other byte alone. Declared entities are never expanded.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::Part;

const DEEPEST: usize = 1000;

/// Calls `visit` with each event and its span, and refuses XML that is not well formed. `<a/>` is a start and an end.
pub fn walk<'a>(part: &'a Part, mut visit: impl FnMut(Event<'a>, Range<usize>) -> Result<()>) -> Result<()> {
    let text = part.source.trim_start_matches('\u{feff}');
    let base = part.source.len() - text.len();
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut at, mut depth, mut roots) = (base, 0, 0);
    let mut run = || loop {
        let event = reader.read_event()?;
        match &event {
            Event::Start(tag) => {
                tag.attributes().with_checks(false).try_for_each(|attribute| attribute.map(drop))?;
                (roots, depth) = (roots + usize::from(depth == 0), depth + 1);
                ensure!(depth <= DEEPEST, "elements are nested more than {DEEPEST} deep");
            }
            Event::End(_) => depth -= 1,
            Event::Eof if depth > 0 => bail!("it ends before its elements are closed"),
            Event::Eof if roots != 1 => bail!("it has {roots} root elements"),
            Event::Eof => return Ok(()),
            _ => {}
        }
        let end = base + reader.buffer_position() as usize;
        visit(event, at..end)?;
        at = end;
    };
    run().with_context(|| {
        let line = 1 + part.source.bytes().take(at).filter(|&byte| byte == b'\n').count();
        format!("{} has broken XML on line {line}", part.name)
    })
}

/// An element's attributes, by their names without prefixes.
pub type Attributes = HashMap<String, String>;

pub fn attributes(tag: &BytesStart<'_>) -> Result<Attributes> {
    let mut found = Attributes::new();
    for attribute in tag.attributes().with_checks(false).flatten() {
        let value = attribute.normalized_value(XmlVersion::default())?;
        found.insert(attribute.key.local_name().into_inner().into(), value.into_owned());
    }
    Ok(found)
}

/// The attributes of every element with this name.
pub fn elements(part: &Part, name: &str) -> Result<Vec<Attributes>> {
    let mut found = Vec::new();
    walk(part, |event, _| {
        if let Event::Start(tag) = event
            && tag.local_name().into_inner() == name
        {
            found.push(attributes(&tag)?);
        }
        Ok(())
    })?;
    Ok(found)
}

/// The part's text with more children at the end of its root. `children` is given the root's prefix, such as `w:`.
pub fn append(part: &Part, children: impl FnOnce(&str) -> String) -> Result<String> {
    let (mut root, mut last) = (String::new(), 0..0);
    walk(part, |event, span| {
        if let Event::End(tag) = event {
            tag.name().into_inner().clone_into(&mut root);
            last = span;
        }
        Ok(())
    })?;
    let (before, after) = part.source.split_at(last.start);
    let children = children(prefix(&root));
    Ok(match before.strip_suffix("/>").filter(|_| last.is_empty()) {
        Some(open) => format!("{open}>{children}</{root}>{after}"),
        None => format!("{before}{children}{after}"),
    })
}

/// The prefix of a name, with its colon.
pub fn prefix(name: &str) -> &str {
    &name[..name.find(':').map_or(0, |colon| colon + 1)]
}
