//! The user's pip, which gets Microsoft's wheels for the build and for `shakkil gpu install`.

use std::process::Command;

/// A command that runs pip, still without arguments.
pub fn find() -> Option<Command> {
    let command = |words: &[&str]| {
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).arg("--disable-pip-version-check");
        command
    };
    let ways: [&[&str]; 5] =
        [&["python3", "-m", "pip"], &["python", "-m", "pip"], &["py", "-m", "pip"], &["pip3"], &["pip"]];
    let works = |words: &&[&str]| command(words).arg("--version").output().is_ok_and(|run| run.status.success());
    ways.into_iter().find(works).map(command)
}
