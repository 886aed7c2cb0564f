//! Input of unusual size ends, under a cap on memory and processor time, with a result or a refusal.

use std::io::{Read, Write};
use std::process::{Command, Output};

use shakkil_text::strip;

use crate::common::{BINARY, shakkil};
use crate::fixtures::{FIRST, Folder, SOUND};

/// The caps stop a runaway; they are far above what any of these runs needs.
fn capped(command: &str, name: &str, text: &str) -> Output {
    let folder = Folder::new().with(name, text);
    let script = format!(r#"ulimit -t 60; ulimit -d 1000000; exec "$0" {command} "$1""#);
    Command::new("sh").args(["-c", &script, BINARY]).arg(folder.path(name)).output().unwrap()
}

fn text(output: Output) -> String {
    assert!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_giant_word_and_a_pile_of_marks_are_read() {
    for input in ["كتب".repeat(33_334), format!("ذهب{} الولد", "\u{64e}".repeat(10_000))] {
        assert!(strip(&text(capped("diacritize --threads 2", "a.txt", &input))) == strip(&input));
        assert!(matches!(capped("check --threads 2", "a.txt", &input).status.code(), Some(0 | 1)));
    }
}

#[test]
fn a_line_of_five_megabytes_is_read_and_one_past_the_limit_is_refused() {
    let line = format!("{FIRST} {}", "Lorem ipsum. ".repeat(800)).repeat(500);
    let marked = text(capped("diacritize --threads 2", "a.txt", &line));
    assert!(marked.len() > line.len() && strip(&marked) == line);
    for name in ["a.txt", "a.srt"] {
        let output = capped("strip", name, &format!("0:01 --> 0:02\n{}", "x".repeat(17 << 20)));
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("over the limit of 16 MB"));
    }
}

#[test]
fn markup_that_never_closes_takes_linear_time() {
    for (name, pieces) in [
        ("a.txt", &["a.b/(", "@", "a@", "www.", "a:", "a/"][..]),
        ("a.md", &["[", "[^", "*a ", "`a", "> ", "$a ", "<a ", "[[", "\r"]),
        ("a.html", &["<", "<code>", "<script><", "&a", "\\(", "<![CDATA[", "<a b='"]),
        ("a.tex", &["{", "\\a[", "\\verb|", "\\begin{a}{", "$\n\n", " \n", "\\def\\a"]),
        ("a.srt", &["<a", "{\\", "&", "1\n"]),
    ] {
        for piece in pieces {
            let input = format!("0:01 --> 0:02\n{}", piece.repeat(300_000 / piece.len()));
            assert!(text(capped("strip", name, &input)) == input, "{name}: {piece}");
        }
    }
}

#[test]
fn memory_is_flat_while_streaming() {
    let mut child = shakkil(&["strip"]).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let megabyte = format!("{SOUND} {}\n", "x".repeat(1000)).repeat(1000);
    let mut peak_after = |count: usize| {
        std::thread::scope(|scope| {
            scope.spawn(|| (0..count).try_for_each(|_| input.write_all(megabyte.as_bytes())).unwrap());
            output.read_exact(&mut vec![0; count * strip(&megabyte).len()]).unwrap();
        });
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse::<usize>().unwrap()
    };
    let (early, late) = (peak_after(4), peak_after(40));
    assert!(late < early + 10_000, "{early} KB grew to {late} KB");
    drop(input);
    assert!(child.wait().unwrap().success());
}
