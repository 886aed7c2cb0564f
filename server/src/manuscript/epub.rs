//! EPUB: the XHTML files of the manifest, in the order of the spine.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;
use shakkil_text::markup::Format;

use super::archive::{Archive, key, resolve};
use super::{Container, Entry, Manuscript, xml};

pub const CONTAINER: &str = "META-INF/container.xml";
const ENCRYPTION: &str = "META-INF/encryption.xml";

pub fn open(mut archive: Archive, encoding: Option<&'static Encoding>) -> Result<Manuscript> {
    let mut locked = HashSet::new();
    if archive.has(ENCRYPTION) {
        let ciphers = xml::elements(&archive.part(ENCRYPTION, None)?, "CipherReference")?;
        locked.extend(ciphers.iter().filter_map(|cipher| cipher.get("URI")).map(|name| key(name)));
    }
    let (mut parts, mut entries, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for name in chapters(&mut archive)?.into_iter().filter(|name| seen.insert(key(name))) {
        if !archive.has(&name) {
            tracing::warn!("the book lists {name:?}, which it does not hold");
            continue;
        }
        ensure!(!locked.contains(&key(&name)), "this book's text is locked with DRM");
        let part = archive.part(&name, encoding)?;
        xml::walk(&part, |_, _| Ok(()))?;
        entries.extend(Entry::all(Format::Html, parts.len(), &part));
        parts.push(part);
    }
    Ok(Manuscript { container: Container::Epub(archive), parts, entries })
}

fn chapters(archive: &mut Archive) -> Result<Vec<String>> {
    let roots = xml::elements(&archive.part(CONTAINER, None)?, "rootfile")?;
    let path = roots.first().and_then(|root| root.get("full-path")).context("this EPUB names no package file")?;
    let package = archive.part(path, None)?;
    let spine = xml::elements(&package, "itemref")?;
    let places: HashMap<_, _> = spine.iter().map(|item| item.get("idref")).zip(0_usize..).collect();
    let mut items = xml::elements(&package, "item")?;
    items.retain(|item| item.get("media-type").is_some_and(|kind| kind.contains("html")));
    items.sort_by_key(|item| places.get(&item.get("id")).copied().unwrap_or(usize::MAX));
    Ok(items.iter().filter_map(|item| item.get("href")).map(|link| resolve(path, link)).collect())
}
