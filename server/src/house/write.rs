//! Adding to `shakkil.toml`, with the user's comments and layout kept.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use shakkil_engine::Ignore;
use shakkil_text::strip;
use shakkil_text::style::WordList;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, Value, value};

use super::{FILE_NAME, House, VERSION};
use crate::save::{self, Over, Stamp};

/// Adds a vowelled word to the word list that governs `document`, and returns the file's path.
///
/// If there is no file, one is made in `root`, or beside the document if that is not under `root`.
pub fn add_word(document: &Path, root: Option<&Path>, entry: &str) -> Result<PathBuf> {
    ensure!(WordList::default().add(entry), "only an Arabic word with its marks can go in the word list");
    change(document, root, |file, _| {
        let Some(words) = file.entry("words").or_insert(value(Array::new())).as_array_mut() else { return };
        let same = words.iter().position(|old| old.as_str().is_some_and(|old| strip(old) == strip(entry)));
        match same {
            Some(old) => drop(words.replace(old, entry)),
            None => push(words, entry.into()),
        }
    })
}

/// Dismisses a finding for good. The file is chosen as for [`add_word`].
pub fn add_ignore(document: &Path, root: Option<&Path>, ignore: &Ignore) -> Result<PathBuf> {
    let Ignore { code, word, before, after } = ignore;
    let fields = [("code", code.as_str()), ("word", word), ("before", before), ("after", after)];
    let table: Table = fields.into_iter().filter(|(_, text)| !text.is_empty()).collect();
    change(document, root, |file, house| {
        if !house.checks.ignores.contains(ignore) {
            match file.entry("ignore").or_insert(ArrayOfTables::new().into()) {
                Item::ArrayOfTables(tables) => tables.push(table),
                Item::Value(Value::Array(list)) => push(list, table.into_inline_table().into()),
                _ => {}
            }
        }
    })
}

/// Appends on a line of its own. A comment after the last entry stays with that entry.
fn push(list: &mut Array, mut entry: Value) {
    let raw = |text: Option<&toml_edit::RawString>| text.and_then(|text| text.as_str()).unwrap_or("").to_owned();
    let mut between = String::new();
    if let Some(last) = list.iter_mut().last() {
        between = raw(last.decor().suffix());
        last.decor_mut().set_suffix("");
    }
    between += &raw(Some(list.trailing()));
    entry.decor_mut().set_prefix(format!("{}\n    ", between.trim_end()));
    list.push_formatted(entry);
    list.set_trailing_comma(true);
    list.set_trailing("\n");
}

fn change(document: &Path, root: Option<&Path>, edit: impl FnOnce(&mut DocumentMut, &House)) -> Result<PathBuf> {
    static WRITING: Mutex<()> = Mutex::new(());
    let _alone = WRITING.lock().unwrap_or_else(PoisonError::into_inner);

    let beside = if document.is_dir() { document } else { document.parent().unwrap_or(document) };
    let home = root.filter(|root| document.starts_with(root)).unwrap_or(beside);
    let path = House::locate(document).unwrap_or_else(|| home.join(FILE_NAME));
    let (old, over) = match fs::read_to_string(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => (String::new(), Over::Nothing),
        read => {
            let text = read.with_context(|| path.display().to_string())?;
            let stamp = Stamp::of(text.as_bytes());
            (text, Over::Only(stamp))
        }
    };
    let house = House::parse(&path, &old)?;
    let mut file: DocumentMut = old.parse()?;
    file.entry("version").or_insert(value(VERSION));
    edit(&mut file, &house);

    let mut new = file.to_string();
    if old.contains("\r\n") {
        new = new.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    if old.starts_with('\u{feff}') && !new.starts_with('\u{feff}') {
        new.insert(0, '\u{feff}');
    }
    save::replace(&path, new.as_bytes(), over)?;
    Ok(path)
}
