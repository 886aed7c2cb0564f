//! The house style: `shakkil.toml`, found upward from a document.

mod write;

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use serde::Deserialize;
use shakkil_engine::{Checks, Ignore};
use shakkil_text::Style;
use shakkil_text::style::{Convention, Fathatan, Marking, Order};
use toml::Spanned;

pub use write::{add_ignore, add_word};

pub const FILE_NAME: &str = "shakkil.toml";

/// The newest format that this release reads, and the one that it writes.
const VERSION: i64 = 1;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct House {
    /// The file that it came from.
    pub path: Option<PathBuf>,
    pub style: Style,
    pub checks: Checks,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub path: PathBuf,
    /// Counted from 1.
    pub line: usize,
    pub message: String,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.path.display(), self.line, self.message)
    }
}

impl std::error::Error for Error {}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Stored {
    #[serde(rename = "version")]
    _version: i64,
    convention: Convention,
    marking: Marking,
    fathatan: Fathatan,
    order: Order,
    confidence_threshold: Option<Spanned<f32>>,
    words: Vec<Spanned<String>>,
    ignore: Vec<Ignore>,
}

/// Read first, since a later format may have keys that this one lacks.
#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<i64>>,
}

impl House {
    /// The style for a file or folder, which need not exist. With no `shakkil.toml` above it, the defaults.
    pub fn find(document: &Path) -> Result<Self, Error> {
        Self::locate(document).map_or_else(|| Ok(Self::default()), |path| Self::read(&path))
    }

    /// The nearest `shakkil.toml` at or above `document`.
    pub fn locate(document: &Path) -> Option<PathBuf> {
        let document = std::path::absolute(document).ok()?;
        // Going up from `a/../b` by name would pass through `a`.
        let climbs = |path: &&Path| path.ends_with("..");
        let start = match document.ancestors().find(climbs) {
            Some(base) => base.canonicalize().ok()?.join(document.strip_prefix(base).ok()?),
            None => document,
        };
        start.ancestors().map(|folder| folder.join(FILE_NAME)).find(|path| path.is_file())
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        let unread = |message: String| Error { path: path.into(), line: 1, message };
        let bytes = fs::read(path).map_err(|error| unread(error.to_string()))?;
        Self::parse(path, str::from_utf8(&bytes).map_err(|_| unread("this file must be saved as UTF-8".into()))?)
    }

    /// Reads `text` as the content of the file at `path`.
    pub fn parse(path: &Path, text: &str) -> Result<Self, Error> {
        let fault = |at: usize, message: String| Error {
            path: path.into(),
            line: 1 + text.bytes().take(at).filter(|&byte| byte == b'\n').count(),
            message,
        };
        let malformed = |error: toml::de::Error| {
            fault(error.span().map_or(0, |span| span.start), error.message().replace("unknown field", "unknown key"))
        };
        let Versioned { version } = toml::from_str(text).map_err(malformed)?;
        if let Some(version) = version.filter(|version| !(1..=VERSION).contains(version.get_ref())) {
            let message = format!("this release of Shakkil reads version {VERSION}, not {}", version.get_ref());
            return Err(fault(version.span().start, message));
        }
        let Stored { convention, marking, fathatan, order, confidence_threshold, words, ignore, .. } =
            toml::from_str(text).map_err(malformed)?;

        let mut house = Self { path: Some(path.into()), ..Self::default() };
        house.style = Style { convention, marking, fathatan, order, ..house.style };
        house.checks.ignores = ignore.into_iter().collect();
        for word in words {
            if !house.style.words.add(word.get_ref()) {
                return Err(fault(word.span().start, "each entry of `words` must be Arabic with its marks".into()));
            }
        }
        if let Some(threshold) = confidence_threshold {
            if !(0.0..=1.0).contains(threshold.get_ref()) {
                return Err(fault(threshold.span().start, "`confidence-threshold` must be from 0 to 1".into()));
            }
            house.checks.confidence_threshold = threshold.into_inner();
        }
        Ok(house)
    }
}

#[cfg(test)]
mod tests;
