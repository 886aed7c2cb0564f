//! `check`: its inputs, reports and fixes.

use serde_json::{Value, json};

use crate::common::{feed, shakkil};
use crate::fixtures::{FAULTY, Folder, SOUND, docx, epub, paragraph, unzip, zip};

/// The sound sentence with its first mark typed twice.
fn doubled() -> String {
    SOUND.replacen('\u{64e}', "\u{64e}\u{64e}", 1)
}

fn place(finding: &Value) -> String {
    let [path, code] = ["path", "code"].map(|key| finding[key].as_str().unwrap().replace('\\', "/"));
    format!("{path}:{}:{}: {code}", finding["line"], finding["column"])
}

#[test]
fn a_sound_file_has_no_findings() {
    let folder = Folder::new().with("a.txt", SOUND).with("empty.md", "");
    assert_eq!(folder.run("check a.txt empty.md"), "");
    assert_eq!(folder.run("check --format json a.txt"), "[]\n");
    folder.refuses("check a.txt missing.txt", "missing.txt");
}

#[test]
fn every_report_has_the_finding() {
    let folder = Folder::new().with("a b.md", format!("# 1\n\n> 😀 {FAULTY}\n"));
    let [finding] = &folder.findings(".")[..] else { panic!("one finding") };
    let (word, fix) = (FAULTY.split(' ').nth(1).unwrap(), SOUND.split(' ').nth(1).unwrap());
    assert_eq!(place(finding), "a b.md:3:12: malformed-marks");
    assert_eq!((&finding["word"], &finding["suggestions"][0]), (&json!(word), &json!(fix)));
    assert_eq!(finding.as_object().unwrap().len(), 7);

    let [text, sarif, html] = ["text", "sarif", "html"]
        .map(|format| String::from_utf8(folder.ending(&format!("check . --format {format}"), 1).stdout).unwrap());
    assert!(text.starts_with(&place(finding)) && text.contains(fix) && text.lines().count() == 1, "{text}");
    assert!(html.to_lowercase().starts_with("<!doctype html") && html.contains(word));
    let result = &serde_json::from_str::<Value>(&sarif).unwrap()["runs"][0]["results"][0];
    let region = json!({ "startLine": 3, "startColumn": 12, "endLine": 3, "endColumn": 22 });
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({ "artifactLocation": { "uri": "a%20b.md" }, "region": region })
    );
    assert_eq!(result["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"]["text"], fix);
}

#[test]
fn a_file_gives_the_same_findings_however_it_was_saved() {
    let text = format!("{FAULTY}\n\n{FAULTY}\n");
    let wide: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let others = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{text}"),
        text.replace("إِ", "اِ\u{655}"),
    ];
    let expected = Folder::new().with("a.txt", &text).findings("a.txt");
    assert_eq!(
        expected.iter().map(place).collect::<Vec<_>>(),
        ["a.txt:1:8: malformed-marks", "a.txt:3:8: malformed-marks"]
    );
    for bytes in others.map(String::into_bytes).into_iter().chain([wide]) {
        assert_eq!(Folder::new().with("a.txt", bytes).findings("a.txt"), expected);
    }
}

#[test]
fn a_folder_gives_its_manuscripts_in_order_and_each_once() {
    let names = ["book/2.txt", "book/1.tex", "book/.old/3.txt", "book/~$open.docx", "book/cover.svg", "book/draft.md"];
    let folder = names.iter().fold(Folder::new(), |folder, name| folder.with(name, FAULTY));
    let folder =
        folder.with("book/.ignore", "draft.md").with("book/3.epub", zip(&epub("", FAULTY))).with("art/a.png", "");
    let places: Vec<_> = folder.findings("book book/2.txt").iter().map(place).collect();
    assert_eq!(places, ["1.tex:1:8", "2.txt:1:8", "3.epub:4:14"].map(|at| format!("book/{at}: malformed-marks")));
    folder.refuses("check art", "art has no text");
}

#[test]
fn a_name_vowelled_two_ways_is_found_across_files() {
    let usual = "زَارَ الْوَزِيرُ مَدِينَةَ طَرَابُلُسَ.\nوَصَلَ الْوَفْدُ إِلَى طَرَابُلُسَ.\nعَادَ الْقَائِدُ مِنْ طَرَابُلُسَ.\n";
    let folder = Folder::new().with("1.txt", usual).with("2.txt", "سَافَرَ الطَّالِبُ إِلَى طَرَابْلُسَ.\n");
    let places: Vec<_> = folder.findings(".").iter().map(place).filter(|at| at.ends_with("inconsistent")).collect();
    assert_eq!(places, ["2.txt:1:26: inconsistent"]);
}

#[test]
fn an_ignored_finding_is_not_reported() {
    let word = FAULTY.split(' ').nth(1).unwrap();
    let style = format!("[[ignore]]\ncode = 'malformed-marks'\nword = '{word}'\nbefore = 'ذهب'\nafter = 'إلى'");
    assert_eq!(Folder::new().with("shakkil.toml", style).with("part/a.txt", FAULTY).run("check part"), "");
}

#[test]
fn fix_makes_only_the_certain_fixes_and_reports_the_rest_where_they_now_are() {
    let html = |first: &str| format!("<p>{first}</p><p>{FAULTY}</p>");
    let word = |text: &str| docx(&paragraph(&text.replacen('ه', "|ه", 1)), text, "");
    let folder = Folder::new().with("a.html", html(&doubled())).with("a.docx", zip(&word(&doubled())));
    let left = folder.findings("--fix .");
    assert_eq!(folder.text("a.html"), html(SOUND));
    assert!(unzip(&folder.bytes("a.docx")) == word(SOUND));
    assert_eq!(left, folder.findings("."));

    let piped = feed(&mut shakkil(&["check", "--fix"]), doubled().as_bytes());
    assert_eq!((piped.status.code(), String::from_utf8(piped.stdout).unwrap()), (Some(0), SOUND.into()));
}
