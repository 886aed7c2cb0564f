//! The terms of everything inside the binary.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Cursor};
use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;
use xshell::{Shell, cmd};

use super::{Files, files_in};

/// What no artefact may lack.
pub const REQUIRED: [&str; 7] = [
    "LICENSE-MIT",
    "LICENSE-APACHE",
    "third-party/crates.txt",
    "third-party/onnxruntime-LICENSE",
    "third-party/onnxruntime-ThirdPartyNotices.txt",
    "models/diacritizer.md",
    "models/translator.md",
];

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    license: Option<String>,
    authors: Vec<String>,
    /// Ours have none.
    source: Option<String>,
    manifest_path: PathBuf,
}

pub fn all(sh: &Shell) -> Result<Files> {
    let mut files = files_in(sh, "models", "md")?;
    for ours in ["LICENSE-MIT", "LICENSE-APACHE"] {
        files.push((ours.into(), sh.read_binary_file(ours)?));
    }
    let mut runtime = zip::ZipArchive::new(Cursor::new(shakkil_bundle::RUNTIME_ARCHIVE))?;
    for name in ["LICENSE", "ThirdPartyNotices.txt"] {
        files.push((format!("third-party/onnxruntime-{name}"), io::read_to_string(runtime.by_name(name)?)?.into()));
    }
    files.push(("third-party/crates.txt".into(), crates(sh)?.into()));
    Ok(files)
}

/// Each licence text once, under the names of the linked crates that carry it.
fn crates(sh: &Shell) -> Result<String> {
    let linked = cmd!(sh, "cargo tree --locked --package shakkil --edges normal --prefix none").quiet().read()?;
    let linked: BTreeSet<_> = linked.lines().map(|line| line.split(" (").next().unwrap_or(line)).collect();
    let host = cmd!(sh, "rustc --print host-tuple").quiet().read()?;
    let metadata = cmd!(sh, "cargo metadata --locked --format-version=1 --filter-platform {host}").quiet().read()?;

    let mut texts: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for package in serde_json::from_str::<Metadata>(&metadata)?.packages {
        let name = format!("{} v{}", package.name, package.version);
        if package.source.is_none() || !linked.contains(name.as_str()) {
            continue;
        }
        let mut own = Vec::new();
        for path in sh.read_dir(package.manifest_path.with_file_name(""))? {
            let file = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
            if ["LICEN", "UNLICEN", "COPYING", "COPYRIGHT", "NOTICE"].iter().any(|start| file.starts_with(start)) {
                for path in if path.is_dir() { sh.read_dir(path)? } else { vec![path] } {
                    own.push(String::from_utf8_lossy(&fs::read(path)?).into_owned());
                }
            }
        }
        if own.is_empty() {
            own.push(format!(
                "Published with no licence file, on the terms named above. {}",
                package.authors.join(", ")
            ));
        }
        let heading = format!("==== {name}: {}\n", package.license.as_deref().unwrap_or("see below"));
        own.into_iter().for_each(|text| texts.entry(text).or_default().push(heading.clone()));
    }
    Ok(texts.into_iter().map(|(text, headings)| format!("{}\n{}\n\n", headings.concat(), text.trim_end())).collect())
}
