//! A file is never left half written, and never overwritten after another program has changed it.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::process::{Child, Command};
use std::time::Duration;

use shakkil_text::strip;

use crate::common::BINARY;
use crate::fixtures::{Folder, SOUND, docx, epub, paragraph, zip};

fn book() -> String {
    format!("{SOUND}\n").repeat(10_000)
}

/// A command that is writing `a.txt`. It has read more than a pipe holds, and waits for the rest.
fn midway(folder: &Folder) -> Child {
    let mut child = folder.command("strip --output a.txt").spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(book().as_bytes()).unwrap();
    child
}

#[test]
fn a_write_goes_through_a_link_and_keeps_permissions() {
    let folder = Folder::new().with("real/a.txt", SOUND);
    fs::set_permissions(folder.path("real/a.txt"), Permissions::from_mode(0o640)).unwrap();
    symlink("real/a.txt", folder.path("a.txt")).unwrap();
    folder.run("strip --write a.txt");
    assert!(folder.path("a.txt").is_symlink());
    assert_eq!(folder.text("real/a.txt"), strip(SOUND));
    let written = folder.path("a.txt").metadata().unwrap();
    assert_eq!(written.mode() & 0o777, 0o640);

    folder.run("strip --write a.txt");
    assert_eq!(folder.path("a.txt").metadata().unwrap().ino(), written.ino(), "a file with no change is not touched");
}

#[test]
fn the_output_may_be_the_input_or_a_device_but_not_read_only() {
    let folder = Folder::new().with("a.txt", book()).with("locked.txt", SOUND);
    folder.run("strip a.txt --output a.txt");
    assert!(folder.text("a.txt") == strip(&book()));
    assert_eq!(folder.run("strip locked.txt --output /dev/stdout"), strip(SOUND));
    fs::set_permissions(folder.path("locked.txt"), Permissions::from_mode(0o444)).unwrap();
    folder.refuses("strip --write locked.txt", "read-only");
    assert_eq!(folder.text("locked.txt"), SOUND);
}

#[test]
fn a_file_changed_meanwhile_is_not_overwritten() {
    for folder in [Folder::new().with("a.txt", "first"), Folder::new()] {
        let child = midway(&folder);
        let folder = folder.with("a.txt", "other");
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("changed by another program"));
        assert_eq!((folder.text("a.txt"), folder.count()), ("other".into(), 1));
    }
}

#[test]
fn a_kill_leaves_the_old_file_or_the_new() {
    let folder = Folder::new().with("a.txt", SOUND);
    let mut child = midway(&folder);
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!((folder.text("a.txt"), folder.count()), (SOUND.into(), 1));

    for delay in 0..9 {
        let folder = Folder::new().with("a.txt", book());
        let mut child = folder.command("strip --write a.txt").spawn().unwrap();
        std::thread::sleep(Duration::from_millis(1 << delay));
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!([book(), strip(&book())].contains(&folder.text("a.txt")));
    }
}

#[test]
fn a_full_disk_leaves_the_original_of_every_format_whole() {
    let text = ["a.txt", "a.md", "a.html", "a.tex"].map(|name| (name, book().into_bytes()));
    let others = [
        ("a.srt", format!("0:01 --> 0:02\n{}", book()).into_bytes()),
        ("a.docx", zip(&docx(&paragraph(SOUND), "", ""))),
        ("a.epub", zip(&epub(SOUND, ""))),
    ];
    for (name, bytes) in text.into_iter().chain(others) {
        let folder = Folder::new().with(name, &bytes);
        // A cap on the size of files makes writes fail as a full disk does.
        let script = r#"trap '' XFSZ; ulimit -f 1; exec "$0" strip --write "$1""#;
        let output = Command::new("sh").args(["-c", script, BINARY]).arg(folder.path(name)).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{name}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("could not be written, and is as it was"));
        assert!(folder.bytes(name) == bytes && folder.count() == 1, "{name}");
    }
}
