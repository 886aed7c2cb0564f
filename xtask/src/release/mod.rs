//! `cargo xtask release`: the archive and the VSIX for this system.

mod licences;

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::tools::{self, NPM};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Each shell, and the name under which it looks for completions.
const SHELLS: [(&str, &str); 4] =
    [("bash", "shakkil.bash"), ("zsh", "_shakkil"), ("fish", "shakkil.fish"), ("powershell", "shakkil.ps1")];

/// Paths inside an artefact, with their contents.
type Files = Vec<(String, Vec<u8>)>;

pub struct Artefacts {
    pub archive: PathBuf,
    pub vsix: PathBuf,
}

pub fn run() -> Result<()> {
    let sh = tools::shell()?;
    tools::node_modules(&sh)?;
    cmd!(sh, "cargo build --locked --release --package shakkil").run()?;
    let Artefacts { archive, vsix } = package(&sh, &binary(&sh, "release")?, &sh.create_dir("dist")?)?;
    for artefact in [archive, vsix] {
        try_out(&artefact, &[])?;
        println!("{}", artefact.display());
    }
    Ok(())
}

fn program() -> String {
    format!("shakkil{EXE_SUFFIX}")
}

/// Where cargo puts the `shakkil` of a profile.
pub fn binary(sh: &Shell, profile: &str) -> Result<PathBuf> {
    let metadata = cmd!(sh, "cargo metadata --format-version=1 --no-deps").quiet().read()?;
    let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
    let target = metadata["target_directory"].as_str().context("cargo names no target folder")?;
    Ok(Path::new(target).join(profile).join(program()))
}

/// Packs `binary` into both artefacts, in `folder`.
pub fn package(sh: &Shell, binary: &Path, folder: &Path) -> Result<Artefacts> {
    // VS Code's names for this system.
    let os = OS.replace("macos", "darwin").replace("windows", "win32");
    let platform = format!("{os}-{}", ARCH.replace("x86_64", "x64").replace("aarch64", "arm64"));
    let name = format!("shakkil-{VERSION}-{platform}");
    let (archive, vsix) = (folder.join(format!("{name}.zip")), folder.join(format!("{name}.vsix")));
    let mut files = licences::all(sh)?;

    cmd!(sh, "{NPM} run --silent build --workspace vscode-extension").run()?;
    sh.copy_file(binary, "vscode-extension/out")?;
    for (path, bytes) in &files {
        sh.write_file(Path::new("vscode-extension/out").join(path), bytes)?;
    }
    let flags = ["--no-dependencies", "--no-update-package-json", "--allow-missing-repository", "--skip-license"];
    let vsce = cmd!(sh, "{NPM} exec --workspace vscode-extension -- vsce package {VERSION} {flags...}");
    vsce.args(["--target", &platform, "--out"]).arg(&vsix).run()?;

    for readme in ["README.md", "README.ar.md"] {
        files.push((readme.into(), sh.read_binary_file(readme)?));
    }
    for page in files_in(sh, "docs", "md")?.into_iter().chain(files_in(sh, "docs/images", "png")?) {
        files.push(page);
    }
    for (shell, file) in SHELLS {
        files.push((format!("completions/{file}"), cmd!(sh, "{binary} completions {shell}").quiet().output()?.stdout));
    }
    files.push((program(), fs::read(binary)?));
    let mut zip = ZipWriter::new(File::create(&archive)?);
    for (path, bytes) in files {
        let mode = if path == program() { 0o755 } else { 0o644 };
        zip.start_file(format!("{name}/{path}"), SimpleFileOptions::default().unix_permissions(mode))?;
        zip.write_all(&bytes)?;
    }
    zip.finish()?;
    Ok(Artefacts { archive, vsix })
}

/// The files of a folder of the repository that have an extension.
fn files_in(sh: &Shell, folder: &str, extension: &str) -> Result<Files> {
    let paths = sh.read_dir(folder)?.into_iter().filter(|path| path.extension().is_some_and(|own| own == extension));
    paths
        .map(|path| Ok((format!("{folder}/{}", path.file_name().unwrap_or_default().display()), fs::read(&path)?)))
        .collect()
}

/// Unpacks an artefact and uses both models from an empty home folder, with the words of `prefix` before each command.
pub fn try_out(artefact: &Path, prefix: &[OsString]) -> Result<()> {
    let sh = Shell::new()?;
    let (unpacked, home) = (sh.create_temp_dir()?, sh.create_temp_dir()?);
    let mut zip = ZipArchive::new(File::open(artefact)?)?;
    zip.extract(unpacked.path())?;
    let find = |end: &str| -> Result<PathBuf> {
        let name = zip.file_names().find(|name| name.ends_with(&format!("/{end}")));
        Ok(unpacked.path().join(name.with_context(|| format!("{} has no {end}", artefact.display()))?))
    };
    for notice in licences::REQUIRED {
        find(notice)?;
    }

    // With no variable but these, it can find neither Python nor an earlier run's cache.
    let mut words = prefix.to_vec();
    if cfg!(unix) {
        words.extend(["env".into(), "-i".into(), format!("HOME={}", home.path().display()).into()]);
    }
    words.push(find(&program())?.into());
    sh.change_dir(home.path());
    let bare = "ذهب الولد إلى المدرسة.";
    let run = |command| sh.cmd(&words[0]).args(&words[1..]).arg(command).stdin(bare).quiet().read();
    let (marked, english) = (run("diacritize")?, run("translate")?);
    ensure!(marked != bare && shakkil_text::strip(&marked) == bare, "diacritize gave {marked:?}");
    ensure!(english.contains("school"), "translate gave {english:?}");
    Ok(())
}
