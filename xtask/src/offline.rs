//! Running a command as on a machine that has neither a network nor this repository.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

/// Words to put before a command, so that it has only loopback and finds the folder `hidden` empty.
pub fn prefix(sh: &Shell, hidden: &Path) -> Result<Vec<OsString>> {
    let script = r#"PATH="$PATH:/usr/sbin" ip link set lo up && mount -t tmpfs none "$0" && exec "$@""#;
    let words = ["unshare", "--map-root-user", "--net", "--mount", "sh", "-c", script].map(OsString::from);
    let words = [&words[..], &[hidden.into()]].concat();
    let trial = &words;
    cmd!(sh, "env {trial...} true").quiet().ignore_stderr().run().ok().context("it needs Linux's user namespaces")?;
    Ok(words)
}
