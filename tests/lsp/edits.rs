//! Adding and removing marks.

use serde_json::json;
use shakkil_text::{is_mark, strip};

use crate::editor::{CANCELLED, CONTENT_MODIFIED, Editor};
use crate::{PROSE, common, lines};

const DIACRITIZE: &str = "shakkil.server.diacritize";

#[test]
fn every_format_and_encoding_gets_what_the_command_line_gives() {
    let documents = [
        ("one.txt", "utf-8", "\u{feff}😀 ذهب الولد\r\nإلى\u{2028}المدرسة\rثم عاد"),
        ("one.md", "utf-16", "# عنوان 😀\n\nذهب **الولد**\nإلى [المدرسة](http://x/قلم).\n\n```\nكتب\n```\n"),
        ("one.html", "utf-32", "<p title=\"قلم\">😀 ذهب ال<b>ولد</b>\nإلى المدرسة</p><code>كتب</code>"),
        ("one.tex", "utf-16", "\\section{عنوان}\nذهب الولد $س$ % تعليق\nإلى المدرسة\n"),
        ("one.srt", "utf-8", "1\n00:00:01,000 --> 00:00:02,000\nذهب الولد\nإلى المدرسة\n"),
    ];
    for (name, encoding, text) in documents {
        let mut editor = Editor::with(name, text, encoding, json!({}));
        assert_eq!(editor.capabilities["positionEncoding"], encoding);
        let expected = editor.cli(&["diacritize"]);
        editor.choose(0..0, "Diacritize document");
        assert!(editor.buffer.text.contains(is_mark));
        assert_eq!(editor.buffer.text, expected, "{name}");
        assert_eq!(editor.request("shakkil/text", 0..0)["text"], expected);
        assert_eq!(editor.execute("shakkil.server.strip", json!({})), None);
        assert_eq!(editor.buffer.text, text, "{name}");
    }
}

#[test]
fn a_word_a_selection_and_a_line_are_read_in_their_passage() {
    let whole = common::run(&["diacritize"], PROSE);
    let marked_only = |wanted: std::ops::Range<usize>| -> String {
        let words = whole.split_inclusive([' ', '\n']).enumerate();
        words.map(|(at, word)| if wanted.contains(&at) { word.into() } else { strip(word) }).collect()
    };
    let mut editor = Editor::new("one.txt", PROSE);
    let cases =
        [("word", editor.after("الول"), 1..2), ("selection", editor.find("إلى المدرسة"), 2..4), ("line", 0..0, 0..6)];
    for (part, span, wanted) in cases {
        editor.choose(span, &format!("Diacritize {part}"));
        assert_eq!(editor.buffer.text, marked_only(wanted));
        editor.choose(0..0, "Remove marks from line");
        assert_eq!(editor.buffer.text, PROSE);
    }
}

#[test]
fn edits_insert_marks_and_nothing_else() {
    let mut editor = Editor::new("one.txt", "كُتب الدرس");
    let actions = editor.request("textDocument/codeAction", editor.find("كُتب الدرس"));
    let action = actions.as_array().unwrap().iter().find(|action| action["title"] == "Diacritize selection").unwrap();
    let edits = action["edit"]["documentChanges"][0]["edits"].as_array().unwrap();
    assert!(edits.len() > 3);
    for edit in edits {
        assert!(editor.buffer.span(&edit["range"]).is_empty() && strip(edit["newText"].as_str().unwrap()).is_empty());
    }
}

#[test]
fn a_selection_that_stops_before_the_last_mark_includes_it() {
    let mut editor = Editor::new("one.txt", "ذَهَبَ زَيْدٌ");
    editor.choose(editor.find("ذَهَب"), "Remove marks from selection");
    assert_eq!(editor.buffer.text, "ذهب زَيْدٌ");
}

#[test]
fn several_selections_are_one_edit() {
    let mut editor = Editor::new("one.txt", "ذَهَبَ زَيْدٌ\nثُمَّ عَادَ");
    let ranges = [editor.after("عَا"), editor.find("ذَهَبَ"), editor.after("ذَ")].map(|span| editor.buffer.range(span));
    assert_eq!(editor.execute("shakkil.server.strip", json!({ "ranges": ranges })), None);
    assert_eq!((editor.buffer.text.as_str(), editor.buffer.version), ("ذهب زَيْدٌ\nثُمَّ عاد", 2));
}

#[test]
fn a_chosen_reading_leaves_markup_in_place_and_needs_the_current_version() {
    let mut editor = Editor::new("one.html", "<p>ك<b>ت</b>ب</p>");
    let choice = json!({ "version": 1, "range": editor.buffer.range(editor.find("ك<b>ت</b>ب")), "text": "كُتُبٌ" });
    assert_eq!(editor.execute("shakkil.server.replace", choice.clone()), None);
    assert_eq!(editor.execute("shakkil.server.replace", choice), Some(CONTENT_MODIFIED));
    assert_eq!(editor.buffer.text, "<p>كُ<b>تُ</b>بٌ</p>");
}

#[test]
fn long_work_shows_progress_and_can_be_cancelled_or_overtaken() {
    let text = lines(1200);
    let mut editor = Editor::with("book.txt", &text, "utf-16", json!({ "window": { "workDoneProgress": true } }));
    let with_token = |editor: &mut Editor, token: &str| {
        let params =
            json!({ "command": DIACRITIZE, "arguments": [{ "uri": editor.buffer.uri }], "workDoneToken": token });
        let id = editor.client.ask("workspace/executeCommand", params);
        editor
            .client
            .wait(|message| message["params"]["token"] == token && message["params"]["value"]["kind"] == "begin");
        id
    };
    let id = with_token(&mut editor, "request");
    editor.client.notify("$/cancelRequest", json!({ "id": id }));
    assert_eq!(editor.finish(id), Some(CANCELLED));
    let id = with_token(&mut editor, "button");
    editor.client.notify("window/workDoneProgress/cancel", json!({ "token": "button" }));
    assert_eq!(editor.finish(id), Some(CANCELLED));
    let id = with_token(&mut editor, "edit");
    editor.replace(0..0, "و");
    assert_eq!(editor.finish(id), Some(CONTENT_MODIFIED));
    assert_eq!(editor.buffer.text, format!("و{text}"));
    for token in ["request", "button", "edit"] {
        editor
            .client
            .wait(|message| message["params"]["token"] == token && message["params"]["value"]["kind"] == "end");
    }

    let expected = editor.cli(&["diacritize"]);
    assert_eq!(editor.execute(DIACRITIZE, json!({})), None);
    assert!(editor.buffer.text == expected);
    editor.client.wait(|message| message["params"]["value"]["percentage"] == 100);
}
