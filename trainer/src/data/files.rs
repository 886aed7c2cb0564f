//! Plain and compressed files of UTF-8 lines.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

/// The bytes of a file, decompressed if its name ends in `.bz2` or `.gz`.
pub fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
    Ok(match path.extension().and_then(|extension| extension.to_str()) {
        Some("bz2") => Box::new(bzip2::read::MultiBzDecoder::new(file)),
        Some("gz") => Box::new(flate2::read::MultiGzDecoder::new(file)),
        _ => Box::new(file),
    })
}

/// Calls `each` with every line, without its line end or a byte order mark.
pub fn for_each_line(path: &Path, each: impl FnMut(&str)) -> Result<()> {
    read_lines(open(path)?, &path.to_string_lossy(), each)
}

pub(super) fn read_lines(bytes: impl Read, name: &str, mut each: impl FnMut(&str)) -> Result<()> {
    for (at, line) in BufReader::with_capacity(1 << 16, bytes).lines().enumerate() {
        each(line.with_context(|| format!("cannot read line {} of {name}", at + 1))?.trim_start_matches('\u{feff}'));
    }
    Ok(())
}

pub fn lines(path: &Path) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for_each_line(path, |line| lines.push(line.to_owned()))?;
    Ok(lines)
}

/// Whether the file's name says that it holds Arabic with its English.
pub fn is_pairs(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().contains(".tsv"))
}

/// Calls `each` with the source, the Arabic and the English of each tab-separated line. Without a column for the
/// source, it is the file's name.
pub fn for_each_pair(path: &Path, mut each: impl FnMut(&str, &str, &str)) -> Result<()> {
    let name = stem(path);
    for (at, line) in lines(path)?.iter().enumerate() {
        match line.split('\t').collect::<Vec<_>>()[..] {
            [source, arabic, english] => each(source, arabic, english),
            [arabic, english] => each(&name, arabic, english),
            [""] => {}
            _ => bail!("line {} of {} has neither two columns nor three", at + 1, path.display()),
        }
    }
    Ok(())
}

/// The Arabic and the English of each line.
pub fn pairs(path: &Path) -> Result<Vec<(String, String)>> {
    let mut pairs = Vec::new();
    for_each_pair(path, |_, arabic, english| pairs.push((arabic.into(), english.into())))?;
    Ok(pairs)
}

/// The file or folder that `name` means in `folder`. It may leave out `.txt` or `.tsv`, and the compression.
pub fn find(folder: &Path, name: impl AsRef<Path>) -> Result<PathBuf> {
    let path = folder.join(name);
    let endings = ["", ".txt", ".tsv"].into_iter().flat_map(|kind| ["", ".bz2", ".gz"].map(|pack| [kind, pack]));
    let mut found = endings.map(|[kind, pack]| PathBuf::from(format!("{}{kind}{pack}", path.display())));
    found.find(|path| path.exists()).with_context(|| format!("there is no {}, plain or compressed", path.display()))
}

/// A file's name without the endings that [`find`] supplies.
pub fn stem(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    [".bz2", ".gz", ".zip", ".txt", ".tsv"].iter().fold(&*name, |name, end| name.trim_end_matches(end)).into()
}

/// A file itself, or every file under a folder that is not hidden, in order of name.
pub fn walk(path: &Path) -> Result<Vec<PathBuf>> {
    let entries = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let shown =
        entries.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let files = shown.filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir()));
    files.map(|entry| Ok(entry?.into_path())).collect()
}

/// Replaces `path` in one step, making its folder if need be.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let replace = || {
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        let partial = path.with_added_extension("partial");
        let mut file = File::create(&partial)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        std::fs::rename(partial, path)
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

/// Calls `each` with an evenly spread `share` of the lines of a file, or of every file in a folder.
pub fn for_share(path: &Path, share: f64, mut each: impl FnMut(&str)) -> Result<()> {
    let mut owed = 1.0 - share;
    walk(path)?.iter().try_for_each(|file| {
        for_each_line(file, |line| {
            owed += share;
            if owed >= 1.0 {
                owed -= 1.0;
                each(line);
            }
        })
    })
}
