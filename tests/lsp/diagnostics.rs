//! Findings, their fixes, and the house style.

use std::fs;

use serde_json::{Value, json};

use crate::editor::{Editor, uri};
use crate::{PROSE, lines};

/// A wrong ending, two vowels on a letter, and a bare word.
const FAULTY: &str = "ذَهَبَ الْوَلَدُ إِلَى الْمَدْرَسَةُ.\nشَرِبَ الطِّفْلُ الْمَُاءَ.\nقَرَأَ الرَّجُلُ الكتاب فِي بَيْتِهِ ثُمَّ نَامَ.\n";

#[test]
fn findings_are_those_of_the_command_line() {
    let mut editor = Editor::new("one.md", &format!("# عنوان\n\n{}\n`كتَُب`\n\n{PROSE}", FAULTY.replace('\n', "\n\n")));
    let found = editor.findings();
    let printed: Vec<Value> = serde_json::from_str(&editor.cli(&["check", "--format", "json"])).unwrap();
    let field = |finding: &Value, name: &str| finding[name].as_str().unwrap().to_owned();
    assert_eq!(
        found,
        printed.iter().map(|finding| (field(finding, "code"), field(finding, "word"))).collect::<Vec<_>>()
    );
    for code in ["suspect-mark", "malformed-marks", "missing-marks"] {
        assert!(found.iter().any(|found| found.0 == code), "{code} in {found:?}");
    }
}

#[test]
fn the_first_quick_fix_is_the_best_and_clears_its_finding() {
    let mut editor = Editor::new("one.txt", FAULTY);
    assert_eq!(editor.flagged("suspect-mark"), ["الْمَدْرَسَةُ"]);
    let actions = editor.request("textDocument/codeAction", editor.after("الْمَدْ"));
    assert_eq!(
        (&actions[0]["isPreferred"], &actions[0]["diagnostics"][0]["code"]),
        (&json!(true), &json!("suspect-mark"))
    );
    editor.choose(editor.after("الْمَدْ"), "Write");
    assert_eq!(editor.buffer.text, FAULTY.replace("سَةُ", "سَةِ"));
    assert!(editor.flagged("suspect-mark").is_empty());

    editor.client.close(&editor.buffer.uri);
    assert_eq!(
        editor.client.wait(|message| message["params"].get("diagnostics").is_some()).json["params"]["diagnostics"],
        json!([])
    );
}

#[test]
fn the_threshold_applies_live_and_a_fully_marked_word_is_settled() {
    let mut editor = Editor::new("one.txt", "علم\nكتب\n");
    editor.findings();
    editor.client.configure(json!({ "confidenceThreshold": 1 }));
    editor.replace(editor.find("كتب"), "كُتِبَ");
    assert_eq!(editor.flagged("low-confidence"), ["علم"]);
    editor.client.configure(json!({ "confidenceThreshold": 0 }));
    assert!(editor.findings().is_empty());
    editor.client.configure(json!({ "confidenceThreshold": 50 }));
    let shown = editor.client.wait(|message| message["method"] == "window/showMessage").json;
    assert!(shown["params"]["message"].as_str().unwrap().contains("from 0 to 1"));
}

#[test]
fn settings_are_asked_for_when_the_editor_sends_none() {
    let mut editor = Editor::with("one.txt", "علم", "utf-16", json!({ "workspace": { "configuration": true } }));
    for (threshold, count) in [(1, 1), (0, 0)] {
        let asked = editor.client.wait(|message| message["method"] == "workspace/configuration").json;
        editor.client.reply(&asked, json!([{ "confidenceThreshold": threshold, "serverPath": "" }]));
        editor.client.wait(|message| message["params"]["document"]["findings"] == count);
        editor.client.notify("workspace/didChangeConfiguration", json!({ "settings": null }));
    }
}

#[test]
fn a_name_vowelled_two_ways_is_found_and_follows_edits_elsewhere() {
    let sentence = |name: &str| format!("سَافَرَ الرَّجُلُ إِلَى {name} أَمْسِ.\n");
    let text = [sentence("زُرْكُمَانَ"), lines(200), sentence("زُرْكُمَانَ"), sentence("زَرْكَمَانَ")].concat();
    let mut editor = Editor::new("one.txt", &text);
    assert_eq!(editor.flagged("inconsistent"), ["زَرْكَمَانَ"]);
    editor.replace(editor.find("زُرْكُمَانَ"), "زَرْكَمَانَ");
    assert_eq!(editor.flagged("inconsistent"), ["زُرْكُمَانَ"]);
}

#[test]
fn diagnostics_are_bounded_and_follow_the_writer() {
    let text: String = (0..400).map(|number| format!("{number} قَُلْ\n")).collect();
    let mut editor = Editor::new("one.txt", &text);
    editor.client.configure(json!({ "maxDiagnostics": 10 }));
    assert!(editor.client.analysed(&editor.buffer.uri, 1)["document"]["findings"].as_u64() >= Some(400));
    editor.client.notify("shakkil/focus", editor.buffer.params(editor.after("\n300")));
    let moved = |message: &Value| message["params"]["diagnostics"][0]["range"]["start"]["line"].as_u64() > Some(290);
    let shown = editor.client.wait(moved).json["params"]["diagnostics"].take();
    assert!(shown.as_array().unwrap().len() == 10 && shown[9]["range"]["start"]["line"].as_u64() < Some(310));
}

#[test]
fn the_next_finding_is_found_beyond_what_has_been_analysed() {
    let mut editor = Editor::new("one.txt", &format!("{}قَُلْ", lines(300)));
    editor.client.configure(json!({ "confidenceThreshold": 0 }));
    let next = editor.request("shakkil/nextFinding", 0..0);
    assert_eq!(editor.buffer.span(&next).start, editor.find("قَُلْ").start);
}

#[test]
fn ignoring_and_listing_are_written_by_the_server() {
    let mut editor = Editor::new("one.txt", &format!("{FAULTY}زرت عُمَان\nسافر إلى عمان"));
    editor.findings();
    editor.choose(editor.after("الْمَدْ"), "Ignore");
    assert!(editor.flagged("suspect-mark").iter().all(|word| word != "الْمَدْرَسَةُ"));
    assert!(!editor.cli(&["check"]).contains("الْمَدْرَسَةُ"));

    assert_eq!(editor.execute("shakkil.server.addWord", json!({ "word": "عَمَّان" })), None);
    editor.choose(editor.after("زرت عُ"), "Add");
    let written = fs::read_to_string(editor.folder.path().join("shakkil.toml")).unwrap();
    assert!(written.contains("عُمَان") && !written.contains("عَمَّان"), "{written}");
    editor.choose(editor.after("إلى عم"), "Diacritize word");
    assert!(editor.buffer.text.contains("إلى عُمَان"));
}

#[test]
fn the_house_style_is_reloaded_and_its_faults_shown_at_their_line() {
    let mut editor = Editor::new("one.txt", "قرأ الولد كتابا جميلا");
    let file = editor.folder.path().join("shakkil.toml");
    let shown = |editor: &mut Editor, text: &str| {
        fs::write(&file, text).unwrap();
        editor.client.wait(|message| message["params"]["uri"] == uri(&file)).json["params"]["diagnostics"].take()
    };
    let faults = shown(&mut editor, "version = 1\n\nfathatn = 'on-alif'\n");
    assert_eq!(faults[0]["range"]["start"]["line"], 2);
    assert!(faults[0]["message"].as_str().unwrap().contains("fathatn"));
    assert_eq!(shown(&mut editor, "version = 1\n\nfathatan = 'on-alif'\n"), json!([]));
    editor.choose(0..0, "Diacritize line");
    assert!(editor.buffer.text.contains("باً"), "{}", editor.buffer.text);
}
