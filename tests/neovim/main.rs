//! Real Neovim, headless, with the repository as its plugin and the shipped models.

#[path = "../common/mod.rs"]
mod common;

use std::path::Path;
use std::process::Command;

/// Runs the scenario of that name in `scenarios.lua`, in an empty folder.
fn check(scenario: &str) {
    if !common::installed("nvim") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let mut nvim = Command::new("nvim");
    nvim.args(["--clean", "-n", "--headless", "-l"]).arg(common::root().join("tests/neovim/scenarios.lua"));
    nvim.arg(scenario).arg(common::root()).arg(Path::new(common::BINARY));
    let output = nvim.current_dir(&folder).env("XDG_STATE_HOME", folder.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

macro_rules! scenarios {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            check(stringify!($name));
        }
    )*};
}

scenarios!(
    the_main_job,
    selections,
    commands,
    marks_as_typed,
    a_stale_edit_is_refused,
    manuscript_syntax,
    health_and_help
);
