//! Programs and libraries that the chores need, installed once into the user's cache.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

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
    install(&sh)?;
    Ok(sh.write_file(stamp, wanted)?)
}
