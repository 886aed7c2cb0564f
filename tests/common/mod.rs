//! What every end-to-end test needs. Include it with `#[path = "../common/mod.rs"] mod common;`.
#![allow(dead_code, reason = "each test binary uses its own part")]

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// The `shakkil` binary under test.
pub const BINARY: &str = env!("CARGO_BIN_EXE_shakkil");

/// The root of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the crate is in the workspace")
}

/// Says that the running test is skipped, and why, past the harness's capture.
pub fn skip(reason: &str) {
    let line = format!("skipped: {}: {reason}\n", std::thread::current().name().unwrap_or("a test"));
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// Whether `program` is on the path. If not, the test is named as skipped, or fails in CI.
pub fn installed(program: &str) -> bool {
    let found = Command::new(program).arg("--version").stdin(Stdio::null()).output().is_ok();
    if !found {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "{program} is not installed");
        skip(&format!("{program} is not installed"));
    }
    found
}

/// A file of the material beside the repository. If it is missing, the test is named as skipped.
pub fn shared(relative: &str) -> Option<PathBuf> {
    let path = root().join("../shared").join(relative);
    if !path.exists() {
        skip(&format!("../shared/{relative} is missing"));
    }
    path.exists().then_some(path)
}

/// The rows of a JSON Lines file in `tests/cases`.
pub fn cases(name: &str) -> Vec<serde_json::Value> {
    let rows = std::fs::read_to_string(root().join("tests/cases").join(name)).unwrap();
    rows.lines().map(|row| serde_json::from_str(row).unwrap()).collect()
}

/// The binary with `args`, its three streams piped.
pub fn shakkil(args: &[&str]) -> Command {
    let mut command = Command::new(BINARY);
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Runs a command from [`shakkil`] to its end on `input`.
pub fn feed(command: &mut Command, input: &[u8]) -> Output {
    let mut child = command.spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        // A command that refuses its input need not read all of it.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    })
}

/// What `shakkil args` prints for `input`. It must succeed.
pub fn run(args: &[&str], input: &str) -> String {
    let output = feed(&mut shakkil(args), input.as_bytes());
    assert!(output.status.success(), "shakkil {args:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
