//! Programs and libraries that the chores need, installed once into the user's cache.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
pub const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

/// A program that conda-forge has.
#[derive(Clone, Copy)]
pub struct Tool {
    pub program: &'static str,
    /// The oldest major and minor version that will do.
    pub oldest: [u32; 2],
    /// What to install if that is not on the PATH.
    pub package: &'static str,
}

pub const NODE: Tool = Tool { program: "node", oldest: [22, 0], package: "nodejs=22" };
pub const NEOVIM: Tool = Tool { program: "nvim", oldest: [0, 11], package: "nvim=0.12" };

impl Tool {
    /// Puts the program on the PATH of `sh`.
    pub fn provide(self, sh: &Shell) -> Result<()> {
        let Self { program, oldest: [major, minor], package } = self;
        if version(sh, program).is_some_and(|version| version >= self.oldest) {
            return Ok(());
        }
        let folder = cache()?.join(program);
        install_once(&folder, &[package], |sh| {
            let conda = ["micromamba", "mamba", "conda"].into_iter().find(|conda| version(sh, conda).is_some());
            let conda = conda.with_context(|| format!("install {program} {major}.{minor} or later, or micromamba"))?;
            Ok(cmd!(sh, "{conda} create --quiet --yes --prefix {folder} --override-channels -c conda-forge {package}")
                .run()?)
        })?;
        prepend(sh, "PATH", &if cfg!(windows) { folder } else { folder.join("bin") })
    }
}

/// The major and minor version that `program` reports, if it runs.
pub fn version(sh: &Shell, program: &str) -> Option<[u32; 2]> {
    let said = cmd!(sh, "{program} --version").quiet().ignore_stderr().read().ok()?;
    // code-server may log a line, in brackets, before it answers.
    let lines = said.lines().filter(|line| !line.starts_with('['));
    lines.flat_map(|line| line.split(|c: char| !c.is_ascii_digit() && c != '.')).find_map(|word| {
        let mut numbers = word.split('.').map(|number| number.parse().ok());
        Some([numbers.next()??, numbers.next()??])
    })
}

/// A shell in the repository.
pub fn shell() -> Result<Shell> {
    let sh = Shell::new()?;
    sh.change_dir(root());
    Ok(sh)
}

/// Puts `folder` first in a search path.
pub fn prepend(sh: &Shell, variable: &str, folder: &Path) -> Result<()> {
    let rest = sh.var_os(variable).unwrap_or_default();
    let rest = std::env::split_paths(&rest).filter(|folder| !folder.as_os_str().is_empty());
    sh.set_var(variable, std::env::join_paths([folder.to_owned()].into_iter().chain(rest))?);
    Ok(())
}

/// Provides Node, and the packages of package-lock.json.
pub fn node_modules(sh: &Shell) -> Result<()> {
    NODE.provide(sh)?;
    let lock = sh.read_file("package-lock.json")?;
    install_once(&root().join("node_modules"), &[&lock], |_| Ok(cmd!(sh, "{NPM} ci").run()?))
}

/// The repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the repository")
}

/// Where installed tools are kept between runs.
pub fn cache() -> Result<PathBuf> {
    match std::env::var_os("SHAKKIL_TOOLS") {
        Some(folder) => Ok(std::path::absolute(folder)?),
        None => Ok(dirs::cache_dir().context("no cache folder; set SHAKKIL_TOOLS")?.join("shakkil-tools")),
    }
}

/// The folder of programs in the virtual environment `name`, which has `packages` from pip.
pub fn venv(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let folder = cache()?.join(name);
    let programs = folder.join(if cfg!(windows) { "Scripts" } else { "bin" });
    install_once(&folder, packages, |sh| {
        cmd!(sh, "{PYTHON} -m venv {folder}").run()?;
        let python = programs.join("python");
        Ok(cmd!(sh, "{python} -m pip install --quiet --disable-pip-version-check {packages...}").run()?)
    })?;
    Ok(programs)
}

/// Fills `folder` afresh unless an earlier run finished putting the same `packages` there.
fn install_once(folder: &Path, packages: &[&str], install: impl FnOnce(&Shell) -> Result<()>) -> Result<()> {
    let sh = Shell::new()?;
    let (stamp, wanted) = (folder.join("installed.txt"), packages.join("\n"));
    if sh.read_file(&stamp).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    sh.remove_path(folder)?;
    sh.create_dir(folder.parent().unwrap_or(folder))?;
    install(&sh)?;
    Ok(sh.write_file(stamp, wanted)?)
}
