//! Public corpora in the forms that their publishers give them.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::Regex;
use zip::ZipArchive;

use super::files::read_lines;

/// The most words on either side of a pair from OPUS.
const LONGEST: usize = 50;

/// Calls `each` with the name and the bytes of every file of a zip archive, or of the folder that it was unpacked to.
fn for_each_file(path: &Path, mut each: impl FnMut(&str, &mut dyn Read) -> Result<()>) -> Result<()> {
    if path.is_dir() {
        return super::walk(path)?.iter().try_for_each(|file| each(&file.to_string_lossy(), &mut super::open(file)?));
    }
    let open = || anyhow::Ok(ZipArchive::new(BufReader::new(File::open(path)?))?);
    let mut archive = open().with_context(|| format!("cannot open {} as a zip archive", path.display()))?;
    (0..archive.len()).try_for_each(|at| {
        let mut file = archive.by_index(at)?;
        each(&format!("{}/{}", path.display(), file.name()), &mut file)
    })
}

/// Every line of Tashkeela's books, which lie under `texts.txt` beside its tools and documents.
pub fn tashkeela(path: &Path, mut each: impl FnMut(&str)) -> Result<()> {
    let mut found = false;
    for_each_file(path, |name, bytes| {
        let is_book = name.replace('\\', "/").contains("texts.txt/");
        found |= is_book;
        if is_book { read_lines(bytes, name, &mut each) } else { Ok(()) }
    })?;
    ensure!(found, "{} has no folder texts.txt, as Tashkeela does", path.display());
    Ok(())
}

/// The corpus, the Arabic and the English of each pair in OPUS's Moses format: `CORPUS.ar-en.ar` and `CORPUS.ar-en.en`.
pub fn opus(path: &Path, mut each: impl FnMut(&str, &str, &str)) -> Result<()> {
    let mut corpora = std::collections::BTreeMap::<String, [Vec<String>; 2]>::new();
    for_each_file(path, |name, bytes| {
        let Some((corpus, side @ ("ar" | "en"))) = name.rsplit_once(".ar-en.") else { return Ok(()) };
        let lines = &mut corpora.entry(corpus.into()).or_default()[usize::from(side == "en")];
        read_lines(bytes, name, |line| lines.push(line.into()))
    })?;
    ensure!(!corpora.is_empty(), "{} has no CORPUS.ar-en.ar, as OPUS's Moses files do", path.display());
    for (corpus, [arabic, english]) in &corpora {
        ensure!(
            arabic.len() == english.len(),
            "{corpus} has {} Arabic lines and {} English",
            arabic.len(),
            english.len()
        );
        let name = format!("opus-{}", super::stem(corpus.as_ref()).to_lowercase());
        let pairs = arabic.iter().zip(english).filter(|(arabic, english)| suits_paper(arabic, english));
        pairs.for_each(|(arabic, english)| each(&name, arabic, english));
    }
    Ok(())
}

/// The paper's rule: short sentences, each in its own script alone, with no address.
fn suits_paper(arabic: &str, english: &str) -> bool {
    static FOREIGN: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [r"[\p{L}--\p{scx=Arabic}]", r"[\p{L}--[a-zA-Z]]|https?://|www\."]
            .map(|text| Regex::new(text).expect("a valid pattern"))
    });
    let mut sides = [arabic, english].into_iter().zip(&*FOREIGN);
    sides.all(|(side, foreign)| side.split_whitespace().count() <= LONGEST && !foreign.is_match(side))
}
