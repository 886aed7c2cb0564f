//! The copy of ONNX Runtime in the user's cache.

use std::fs;

use crate::{BARE, Home, Outcome};

#[test]
fn first_starts_at_once_all_work_and_leave_one_copy() {
    let home = Home::new();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| home.run(&["diacritize"]).is_marked_quietly());
        }
    });
    let library = home.library();
    assert!(library.starts_with(home.path("cache")));
    assert_eq!(fs::read_dir(library.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_damaged_copy_is_replaced() {
    let home = Home::new();
    let library = home.library();
    let whole = fs::read(&library).unwrap();
    let mut changed = whole.clone();
    changed[whole.len() / 2] ^= 1;
    for damaged in [&changed[..], &whole[..whole.len() / 2]] {
        fs::write(&library, damaged).unwrap();
        home.run(&["diacritize"]).is_marked_quietly();
        assert!(fs::read(&library).unwrap() == whole);
    }
}

#[cfg(unix)]
#[test]
fn a_cache_that_cannot_be_written_is_done_without() {
    let home = Home::new();
    // Unlike permissions, this stops root too.
    fs::write(home.path("cache"), "a file").unwrap();
    let temporary = home.folder("temporary");
    Outcome::of(home.shakkil(&["diacritize"]).env("TMPDIR", &temporary), BARE).is_marked_quietly();
    assert_eq!(fs::read_dir(temporary).unwrap().count(), 0);
    Outcome::of(home.shakkil(&["diacritize"]).env("TMPDIR", home.path("cache")), BARE)
        .is_refused_with(&["SHAKKIL_CACHE_DIR"]);
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_named_and_leaves_no_part_of_a_copy() {
    let home = Home::new();
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 1000; exec \"$0\" doctor", crate::common::BINARY]);
    let output = limited
        .env("SHAKKIL_CACHE_DIR", home.path("cache"))
        .env("SHAKKIL_DATA_DIR", home.path("data"))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("40 MB free"));
    assert_eq!(fs::read_dir(home.library().parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn another_copy_can_be_named() {
    let home = Home::new();
    fs::rename(home.library(), home.path("own.library")).unwrap();
    fs::remove_dir_all(home.path("cache")).unwrap();
    home.run(&["diacritize", "--runtime", "own.library"]).is_marked_quietly();
    assert!(!home.path("cache").exists());
    home.run(&["diacritize", "--runtime", "absent.library"]).is_refused_with(&["absent.library"]);
}

/// With its telemetry on, ONNX Runtime keeps a device id and a queue of events under the user's home.
#[cfg(target_os = "linux")]
#[test]
fn the_runtime_records_nothing() {
    let home = Home::new();
    let (empty, mut command) = (home.folder("empty"), home.shakkil(&["diacritize"]));
    command
        .env_clear()
        .envs(["HOME", "TMPDIR"].map(|name| (name, &empty)))
        .env("SHAKKIL_CACHE_DIR", home.path("cache"));
    Outcome::of(&mut command, BARE).is_marked_quietly();
    assert_eq!(fs::read_dir(empty).unwrap().count(), 0);
}
