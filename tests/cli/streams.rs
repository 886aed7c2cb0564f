//! Pipes, several files, diffs and help.

use std::io::{BufRead, BufReader, Write};

use crate::common::{self, run, shakkil};
use crate::fixtures::{FIRST, Folder, SECOND, SOUND, vowelled};

#[test]
fn each_line_is_answered_before_the_next_is_sent() {
    let mut child = shakkil(&["diacritize"]).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for line in ["", FIRST, SECOND] {
        writeln!(input, "{line}").unwrap();
        assert_eq!(output.next().unwrap().unwrap(), vowelled(line));
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_line_has_one_result_whatever_the_batch_or_thread_count() {
    let words: Vec<_> = FIRST.split(' ').chain(SECOND.split(' ')).collect();
    let line = |at: usize| (0..1 + at % 23).map(|step| words[(at + step * (1 + at / 23)) % words.len()]).collect();
    let lines: Vec<String> = (0..200).map(line).map(|words: Vec<_>| words.join(" ")).collect();
    let one = run(&["diacritize", "--threads", "1"], &lines.join("\n"));
    let backwards: Vec<_> = lines.iter().rev().cloned().collect();
    assert!(run(&["diacritize", "--threads", "3"], &backwards.join("\n")).lines().rev().eq(one.lines()));
    assert_eq!(Some(vowelled(&lines[40]).as_str()), one.lines().nth(40));
}

#[test]
fn a_closed_pipe_ends_the_command_quietly_while_its_input_is_open() {
    let mut child = shakkil(&["strip"]).spawn().unwrap();
    drop(child.stdout.take());
    let mut input = child.stdin.take().unwrap();
    writeln!(input, "{SOUND}").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn batches_split_no_character_or_line_end() {
    let text = "نَعَمْ\r\n😀\r".repeat(20_000);
    let wide =
        |text: &str| -> Vec<u8> { format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect() };
    assert!(run(&["strip"], &text) == shakkil_text::strip(&text));
    assert!(common::feed(&mut shakkil(&["strip"]), &wide(&text)).stdout == wide(&shakkil_text::strip(&text)));
    assert!(run(&["translate"], &"a\r\n".repeat(30_000)) == "a\n".repeat(30_000));
}

#[test]
fn a_fault_in_one_file_does_not_stop_the_others() {
    let folder = Folder::new().with("a.txt", "نَعَمْ").with("part/a.txt", "لَا").with("out/keep", "");
    folder.refuses("strip missing.txt part a.txt --output out", "missing.txt: ");
    assert_eq!(folder.text("out/a.txt"), "نعم");
    folder.refuses("strip part", "part: this is a folder");
    folder.refuses("strip a.txt part/a.txt --output out", "would both be written");
    folder.refuses("strip a.txt part/a.txt --output b.txt", "must be a folder");
    folder.refuses("strip --write", "<FILE>");
}

#[test]
fn a_diff_shows_the_changes_and_makes_none() {
    let text = "1\n2\n3\n4\nنَعَمْ\n5\n6\n7\n8\n9\n10\n11\nلَا";
    let folder = Folder::new().with("a.txt", text).with("bare.txt", FIRST);
    let expected = "--- a.txt\n+++ a.txt\n@@ -2,7 +2,7 @@\n 2\n 3\n 4\n-نَعَمْ\n+نعم\n 5\n 6\n 7\n@@ -10,4 +10,4 @@\n 9\n 10\n 11\n\
        -لَا\n\\ No newline at end of file\n+لا\n\\ No newline at end of file\n";
    assert_eq!(folder.run("strip --diff a.txt bare.txt"), expected);
    assert_eq!(folder.text("a.txt"), text);
}

#[test]
fn translate_gives_one_line_for_each() {
    let english = run(&["translate"], &format!("\u{feff}{FIRST}\r\n\r\nChapter 2\r\n{SECOND}"));
    let lines: Vec<_> = english.split_terminator('\n').collect();
    assert!(
        matches!(lines[..], [first, "", "Chapter 2", last] if first.contains("school") && last.contains("teacher")),
        "{english}"
    );

    let folder = Folder::new().with("a.html", format!("<body>\n<p>{}\n", FIRST.replacen(' ', "\n", 1)));
    assert_eq!(folder.run("translate a.html"), format!("\n{}\n\n", lines[0]));
    folder.refuses("translate a.html --output a.html", "would overwrite the original");
}

#[cfg(target_os = "linux")]
#[test]
fn long_work_shows_progress_on_a_terminal() {
    if !common::installed("script") {
        return;
    }
    let folder = Folder::new().with("a.txt", format!("{SOUND}\n").repeat(20_000));
    let slow = r#"(cat a.txt; sleep 1; cat a.txt) | "$SHAKKIL" strip --output b.txt"#;
    let mut terminal = std::process::Command::new("script");
    terminal.args(["-qec", slow, "/dev/null"]).env("SHAKKIL", common::BINARY).env("TERM", "xterm");
    let screen = terminal.current_dir(folder.path("")).output().unwrap().stdout;
    assert!(String::from_utf8_lossy(&screen).contains("Removing marks"));
    assert_eq!(folder.text("b.txt").lines().count(), 40_000);
}

#[test]
fn help_has_examples_and_completions_know_the_options() {
    for command in ["diacritize", "strip", "translate", "check"] {
        let help = run(&[command, "--help"], "");
        assert!(help.split_once("Examples:").unwrap().1.contains(&format!("shakkil {command}")));
    }
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(run(&["completions", shell], "").contains("track-changes"));
    }
}
