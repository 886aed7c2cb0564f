//! The zip file around a DOCX or EPUB. Only text is unpacked; everything else is copied as it is.

use std::collections::{BTreeMap, HashMap};
use std::io::{Cursor, Read, Write};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;
use percent_encoding::percent_decode_str;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::{MB, Part, encoding};

/// An archive may unpack to this size, or to [`MOST_GROWTH`] times its own.
const ALWAYS_ALLOWED: usize = 64 * MB;
const MOST_GROWTH: usize = 100;
/// The most XML that is unpacked from one archive.
const MOST_TEXT: usize = 256 * MB;

#[derive(Clone)]
struct Bytes(Arc<Vec<u8>>);

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

#[derive(Clone)]
pub struct Archive {
    zip: ZipArchive<Cursor<Bytes>>,
    /// By name in lower case, since writers disagree with their own references on case.
    indexes: HashMap<String, usize>,
    unpacked: usize,
}

impl Archive {
    pub fn open(bytes: Vec<u8>) -> Result<Self> {
        const DAMAGED: &str = "this is not a whole DOCX or EPUB file";
        let size = bytes.len();
        let mut zip = ZipArchive::new(Cursor::new(Bytes(Arc::new(bytes)))).context(DAMAGED)?;
        let (mut indexes, mut packed, mut unpacked) = (HashMap::new(), 0, 0);
        for index in 0..zip.len() {
            let file = zip.by_index_raw(index).context(DAMAGED)?;
            ensure!(!file.encrypted(), "this archive has a password");
            (packed, unpacked) = (packed + u128::from(file.compressed_size()), unpacked + u128::from(file.size()));
            indexes.insert(key(file.name()), index);
        }
        ensure!(
            packed <= size as u128 && unpacked <= ALWAYS_ALLOWED.max(size.saturating_mul(MOST_GROWTH)) as u128,
            "this archive of {} KB claims to unpack to {} MB, as a zip bomb does, so it was not opened",
            size.div_ceil(1024),
            unpacked / MB as u128,
        );
        Ok(Self { zip, indexes, unpacked: 0 })
    }

    pub fn has(&self, name: &str) -> bool {
        self.indexes.contains_key(&key(name))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.zip.file_names()
    }

    /// Unpacks a text file.
    pub fn part(&mut self, name: &str, encoding: Option<&'static Encoding>) -> Result<Part> {
        let index = *self.indexes.get(&key(name)).with_context(|| format!("{name} is missing from the archive"))?;
        let damaged = || format!("{name} is damaged");
        let file = self.zip.by_index(index).with_context(damaged)?;
        let (stored_name, size) = (file.name().to_owned(), file.size());
        self.unpacked = self.unpacked.saturating_add(size as usize);
        ensure!(self.unpacked <= MOST_TEXT, "the archive's text is over the limit of {} MB", MOST_TEXT / MB);
        let mut bytes = Vec::new();
        file.take(size + 1).read_to_end(&mut bytes).with_context(damaged)?;
        ensure!(bytes.len() as u64 <= size, "{name} is larger than the archive says, as in a zip bomb");
        let (source, encoding) = encoding::decode(&bytes, encoding).with_context(|| name.to_owned())?;
        Ok(Part { name: stored_name, source, encoding })
    }

    /// The archive with these files replaced or added. All keep their order, dates and kind of compression.
    pub fn with(&self, files: Vec<(String, Vec<u8>)>) -> Result<Vec<u8>> {
        let mut old = self.zip.clone();
        if files.is_empty() {
            return Ok(old.into_inner().into_inner().0.to_vec());
        }
        let mut files = BTreeMap::from_iter(files);
        let mut new = ZipWriter::new(Cursor::new(Vec::new()));
        new.set_raw_comment(old.comment().into());
        for index in 0..old.len() {
            let file = old.by_index_raw(index)?;
            if let Some(bytes) = files.remove(file.name()) {
                new.start_file(file.name(), file.options())?;
                new.write_all(&bytes)?;
            } else {
                new.raw_copy_file(file)?;
            }
        }
        for (name, bytes) in files {
            new.start_file(name, SimpleFileOptions::default())?;
            new.write_all(&bytes)?;
        }
        Ok(new.finish()?.into_inner())
    }
}

/// The same for every way to spell one file's name.
pub fn key(name: &str) -> String {
    percent_decode_str(name).decode_utf8_lossy().replace('\\', "/").to_lowercase()
}

/// The name of the file that a link in the file `from` leads to.
pub fn resolve(from: &str, link: &str) -> String {
    let mut steps: Vec<&str> = if link.starts_with('/') { Vec::new() } else { from.split('/').collect() };
    steps.pop();
    for step in link.split('/') {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}
