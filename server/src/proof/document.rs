//! The manuscript being proofread, with the corrections made so far.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use shakkil_engine::{Analysis, Book, Code, Engine, Finding, Ignore};
use shakkil_text::{Edit, Style, edit};

use super::view::{Passage, Slice};
use crate::house::{self, House};
use crate::manuscript::{Manuscript, ReadArgs};
use crate::save::{self, Over, Stamp};

pub struct Document {
    path: PathBuf,
    origin: Origin,
    /// The file as it was opened. Corrections are kept apart from it, in `texts`.
    manuscript: Manuscript,
    /// What the file on disk should still hold.
    stamp: Stamp,
    house: House,
    texts: Vec<String>,
    analyses: Vec<Option<Analysis>>,
    book: Book,
    /// Rises when passages other than the one just changed may have other findings.
    version: i64,
    /// For each change, the earlier text of the passages that it touched.
    history: Vec<Vec<(usize, String)>>,
    /// How long `history` was at the last save, if that state can still be reached.
    saved: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    Nowhere,
    Disk,
    Upload,
    Paste,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    name: String,
    origin: Origin,
    changed: bool,
    can_undo: bool,
}

impl Document {
    pub fn empty() -> Result<Self> {
        Self::from_page(Vec::new(), Path::new(""), ReadArgs::default(), Origin::Nowhere)
    }

    pub fn from_disk(path: &Path, read: ReadArgs) -> Result<Self> {
        let bytes = std::fs::read(path).with_context(|| path.display().to_string())?;
        Self::new(bytes, path, read, Origin::Disk, House::find(path)?)
    }

    /// Having no folder of its own, it takes the house style of the current one.
    pub fn from_page(bytes: Vec<u8>, name: &Path, read: ReadArgs, origin: Origin) -> Result<Self> {
        Self::new(bytes, name, read, origin, House::find(Path::new("."))?)
    }

    fn new(bytes: Vec<u8>, path: &Path, read: ReadArgs, origin: Origin, house: House) -> Result<Self> {
        let stamp = Stamp::of(&bytes);
        let manuscript = Manuscript::open(bytes, path, read).with_context(|| path.display().to_string())?;
        let texts: Vec<String> = manuscript.passages().into_iter().map(String::from).collect();
        let (path, analyses, book, history) = (path.into(), vec![None; texts.len()], Book::default(), Vec::new());
        Ok(Self { path, origin, manuscript, stamp, house, texts, analyses, book, version: 0, history, saved: Some(0) })
    }

    pub fn state(&self) -> State {
        State {
            name: self.path.file_name().unwrap_or_default().to_string_lossy().into(),
            origin: self.origin,
            changed: self.saved != Some(self.history.len()),
            can_undo: !self.history.is_empty(),
        }
    }

    pub fn text(&self, index: usize) -> Option<&String> {
        self.texts.get(index)
    }

    pub fn style(&self) -> &Style {
        &self.house.style
    }

    pub fn slice(&mut self, engine: &Engine, start: usize, count: usize) -> Result<Slice> {
        let total = self.texts.len();
        let wanted = start.min(total)..start.saturating_add(count).min(total);
        self.analyse(engine, wanted.clone())?;
        let passages = wanted.filter_map(|index| {
            Some(Passage::new(&self.texts[index], &self.analyses[index].as_ref()?.words, &self.findings(index)))
        });
        Ok(Slice { version: self.version, total, passages: passages.collect() })
    }

    pub fn replace(&mut self, index: usize, span: Range<usize>, text: &str) -> Result<()> {
        let old = self.texts[index].get(span.clone()).context("no such place in the passage")?;
        ensure!(!text.is_empty() || shakkil_text::strip(old).is_empty(), "a word cannot be left empty");
        ensure!(old.matches(is_fixed).eq(text.matches(is_fixed)), "only Arabic letters and marks can be changed here");
        let text = edit::apply(&self.texts[index], &[Edit { span, text: text.into() }]);
        self.change([(index, text)]);
        Ok(())
    }

    pub fn diacritize(&mut self, engine: &Engine) -> Result<()> {
        self.reread_house()?;
        let edits = engine.diacritize(&self.texts.iter().map(String::as_str).collect::<Vec<_>>(), self.style())?;
        let texts: Vec<_> = self.texts.iter().zip(&edits).map(|(text, edits)| edit::apply(text, edits)).collect();
        self.change(texts.into_iter().enumerate());
        Ok(())
    }

    pub fn undo(&mut self) {
        for (index, text) in self.history.pop().unwrap_or_default() {
            self.set(index, text);
        }
    }

    /// Dismisses a finding: in `shakkil.toml` for a file on disk, and otherwise while this document is open.
    pub fn ignore(&mut self, engine: &Engine, index: usize, start: usize, code: Code) -> Result<()> {
        self.analyse(engine, index..index + 1)?;
        let finding = self.findings(index).into_iter().find(|found| (found.span.start, found.code) == (start, code));
        let ignore = Ignore::of(&self.texts[index], &finding.context("that finding is gone")?);
        if self.origin == Origin::Disk {
            house::add_ignore(&self.path, None, &ignore)?;
        }
        self.forget(|text| text.contains(&ignore.word));
        self.house.checks.ignores.insert(ignore);
        Ok(())
    }

    /// Fixes a word's reading, for as long as [`Document::ignore`] would.
    pub fn add_word(&mut self, word: &str) -> Result<()> {
        if self.origin == Origin::Disk {
            house::add_word(&self.path, None, word)?;
        }
        self.house.style.words.add(word);
        self.forget(|_| true);
        Ok(())
    }

    pub fn save(&mut self) -> Result<()> {
        ensure!(self.origin == Origin::Disk, "this text has no file on disk; download it instead");
        let bytes = self.bytes()?;
        save::replace(&self.path, &bytes, Over::Only(self.stamp))
            .map_err(|error| anyhow::anyhow!("{error}. Your corrections are still here, and Download keeps them."))?;
        (self.stamp, self.saved) = (Stamp::of(&bytes), Some(self.history.len()));
        Ok(())
    }

    /// The corrected file. For a document that is not on disk, this is how it is saved.
    pub fn download(&mut self) -> Result<Vec<u8>> {
        let bytes = self.bytes()?;
        if self.origin != Origin::Disk {
            self.saved = Some(self.history.len());
        }
        Ok(bytes)
    }

    fn bytes(&self) -> Result<Vec<u8>> {
        let edits = self.manuscript.passages().into_iter().zip(&self.texts).map(|(old, new)| corrections(old, new));
        self.manuscript.edited(&edits.collect::<Vec<_>>())
    }

    /// Makes one change that can be undone.
    fn change(&mut self, texts: impl IntoIterator<Item = (usize, String)>) {
        let mut before = Vec::new();
        for (index, text) in texts {
            if text != self.texts[index] {
                before.push((index, self.set(index, text)));
            }
        }
        if !before.is_empty() {
            self.saved = self.saved.filter(|&saved| saved <= self.history.len());
            self.history.push(before);
        }
    }

    /// Gives back the earlier text.
    fn set(&mut self, index: usize, text: String) -> String {
        if self.analyses[index].take().is_some_and(|analysis| self.book.remove(&analysis)) {
            self.version += 1;
        }
        std::mem::replace(&mut self.texts[index], text)
    }

    fn forget(&mut self, affected: impl Fn(&str) -> bool) {
        for (_, analysis) in self.texts.iter().zip(&mut self.analyses).filter(|(text, _)| affected(text)) {
            if let Some(analysis) = analysis.take() {
                self.book.remove(&analysis);
            }
        }
        self.version += 1;
    }

    fn reread_house(&mut self) -> Result<()> {
        if self.origin == Origin::Disk {
            let old = std::mem::replace(&mut self.house, House::find(&self.path)?);
            if old.style != self.house.style || old.checks != self.house.checks {
                self.forget(|_| true);
            }
        }
        Ok(())
    }

    fn analyse(&mut self, engine: &Engine, wanted: Range<usize>) -> Result<()> {
        self.reread_house()?;
        let missing: Vec<usize> = wanted.filter(|&index| self.analyses[index].is_none()).collect();
        let texts: Vec<&str> = missing.iter().map(|&index| self.texts[index].as_str()).collect();
        for (index, analysis) in missing.into_iter().zip(engine.analyze(&texts, self.style(), &self.house.checks)?) {
            self.version += i64::from(self.book.add(&analysis));
            self.analyses[index] = Some(analysis);
        }
        Ok(())
    }

    fn findings(&self, index: usize) -> Vec<Finding> {
        let Some(analysis) = &self.analyses[index] else { return Vec::new() };
        let across = self.book.findings(&self.texts[index], analysis, self.style(), &self.house.checks);
        [analysis.findings.clone(), across].concat()
    }
}

/// Whether the page leaves `c` as it is. That covers all that could be taken for markup.
fn is_fixed(c: char) -> bool {
    c.is_ascii() || !c.is_alphabetic()
}

/// The edits from `old` to `new`, word by word. The two have the same fixed characters, so their words pair off.
fn corrections(old: &str, new: &str) -> Vec<Edit> {
    let (mut edits, mut at) = (Vec::new(), 0);
    for (from, to) in old.split(is_fixed).zip(new.split(is_fixed)) {
        let moved = |Edit { span, text }| Edit { span: at + span.start..at + span.end, text };
        if from != to {
            edits.extend(edit::between(from, to).into_iter().map(moved));
        }
        at += from.len();
        at += old[at..].chars().next().map_or(0, char::len_utf8);
    }
    edits
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn corrections_give_the_new_text_and_touch_only_words(
            parts in prop::collection::vec(("[بأاَُّ]{0,4}", "[بأاَُّ]{0,4}", "[ .a😀«\u{fffc}]"), 0..8),
        ) {
            let old: String = parts.iter().flat_map(|(old, _, fixed)| [old.as_str(), fixed]).collect();
            let new: String = parts.iter().flat_map(|(_, new, fixed)| [new.as_str(), fixed]).collect();
            let edits = corrections(&old, &new);
            prop_assert_eq!(edit::apply(&old, &edits), new);
            prop_assert!(edits.iter().all(|edit| !old[edit.span.clone()].contains(is_fixed)));
        }
    }
}
