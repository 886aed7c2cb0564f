//! `cargo xtask test`.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::release::{self, Artefacts};
use crate::steps::Steps;
use crate::tools::{self, NEOVIM, Tool};
use crate::{offline, torch};

const CODE_SERVER: Tool = Tool { program: "code-server", oldest: [4, 100], package: "code-server=4.114" };

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Which tests to run [default: all]
    parts: Vec<Part>,
    /// Save screenshots of the page and of VS Code here
    #[arg(long, value_name = "DIR")]
    screenshots: Option<std::path::PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Part {
    /// Every crate, with the trainer, Neovim and LibreOffice
    Rust,
    /// The proofreading page in Chromium
    Page,
    /// The archive and the VSIX, from an empty home folder with no network
    Release,
    /// The installed VSIX in VS Code
    Vscode,
}

pub fn run(args: &Args) -> Result<()> {
    let wanted = |part| args.parts.is_empty() || args.parts.contains(&part);
    let (sh, mut steps) = (tools::shell()?, Steps::default());
    if let Some(folder) = &args.screenshots {
        sh.set_var("SCREENSHOTS", std::path::absolute(folder)?);
    }
    if wanted(Part::Rust) {
        rust(&mut steps)?;
    }
    // The tests of the crates have built it already.
    if !wanted(Part::Rust) {
        cmd!(sh, "cargo build --locked --package shakkil").run()?;
    }
    let binary = release::binary(&sh, "debug")?;
    sh.set_var("SHAKKIL", &binary);

    if wanted(Part::Page) && steps.need("the page", browser(&sh)).is_some() {
        steps.check("the page", cmd!(sh, "node --test --test-reporter=spec tests/browser/page.test.js").run());
    }
    if (wanted(Part::Release) || wanted(Part::Vscode))
        && steps.need("the archive and the VSIX", tools::node_modules(&sh)).is_some()
    {
        let folder = tempfile::tempdir()?;
        match release::package(&sh, &binary, folder.path()) {
            Err(error) => steps.check("packaging", Err(error)),
            Ok(artefacts) => {
                if wanted(Part::Release) {
                    standalone(&sh, &artefacts, &mut steps);
                }
                if wanted(Part::Vscode) {
                    vscode(&sh, &artefacts.vsix, &binary, &mut steps);
                }
            }
        }
    }
    steps.finish()
}

fn rust(steps: &mut Steps) -> Result<()> {
    let sh = tools::shell()?;
    steps.need("Neovim", NEOVIM.provide(&sh));
    let without = torch::provide_or_exclude(&sh, steps);
    let outcome = noting_skips(cmd!(sh, "cargo test --locked --workspace {without...} --no-fail-fast"), steps);
    steps.check("the crates", outcome);
    Ok(())
}

/// Runs tests, and collects the lines in which they say that they were skipped.
fn noting_skips(tests: Cmd<'_>, steps: &mut Steps) -> Result<()> {
    eprintln!("$ {tests}");
    let mut child = Command::from(tests).stdin(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    for line in BufReader::new(child.stderr.take().context("no standard error")?).split(b'\n') {
        let line = String::from_utf8_lossy(&line?).into_owned();
        writeln!(std::io::stderr(), "{line}")?;
        if let Some(what) = line.strip_prefix("skipped: ") {
            steps.skip(what);
        }
    }
    ensure!(child.wait()?.success(), "see above");
    Ok(())
}

/// Provides what drives a browser, and names the browser in `CHROMIUM`.
fn browser(sh: &Shell) -> Result<()> {
    if sh.var_os("CHROMIUM").is_none() {
        let folders: Vec<_> = std::env::split_paths(&sh.var_os("PATH").unwrap_or_default()).collect();
        let names = ["chromium", "chromium-browser", "google-chrome"];
        let mut paths = names.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
        let found = paths.find(|path| path.is_file());
        sh.set_var("CHROMIUM", found.context("install Chromium, or set CHROMIUM to its path")?);
    }
    tools::node_modules(sh)
}

fn vscode(sh: &Shell, vsix: &Path, binary: &Path, steps: &mut Steps) {
    if steps.need("VS Code", browser(sh).and_then(|()| CODE_SERVER.provide(sh))).is_none() {
        return;
    }
    // The test itself lives in the repository, so only the build is hidden.
    let offline = offline::prefix(sh, binary.parent().unwrap_or(binary));
    let offline = steps.need("cutting VS Code off from the network", offline).unwrap_or_default();
    let test = cmd!(sh, "env {offline...} node --test --test-reporter=spec tests/browser/vscode.test.js");
    steps.check("VS Code", test.env("VSIX", vsix).run());
}

fn standalone(sh: &Shell, artefacts: &Artefacts, steps: &mut Steps) {
    let offline = offline::prefix(sh, tools::root());
    let offline = steps.need("cutting the release off from the network and the repository", offline);
    for (name, file) in [("the archive", &artefacts.archive), ("the VSIX", &artefacts.vsix)] {
        steps.check(name, release::try_out(file, offline.as_deref().unwrap_or_default()));
    }
}
