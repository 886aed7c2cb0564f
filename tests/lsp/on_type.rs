//! Diacritizing as the writer types.

use serde_json::json;

use crate::common;
use crate::editor::Editor;

fn typist() -> Editor {
    let mut editor = Editor::new("one.txt", "");
    editor.client.configure(json!({ "diacritizeOnType": true }));
    editor
}

/// Types at the end, and formats after each trigger.
fn type_in(editor: &mut Editor, text: &str) {
    for part in text.split_inclusive([' ', '.', '\n']) {
        let end = editor.buffer.text.len();
        editor.replace(end..end, part);
        let edits = editor.request("textDocument/onTypeFormatting", end + part.len()..end + part.len());
        if !edits.is_null() {
            editor.buffer.edit(&mut editor.client, &edits);
        }
    }
}

#[test]
fn it_is_off_by_default() {
    let mut editor = Editor::new("one.txt", "");
    type_in(&mut editor, "ذهب الولد ");
    assert_eq!(editor.buffer.text, "ذهب الولد ");
}

#[test]
fn typed_lines_end_up_as_the_command_line_marks_them() {
    let (mut editor, text) = (typist(), "هذا كتاب الطالب الجديد. كُتب الدرس أمس\nثم خرج.");
    type_in(&mut editor, text);
    let expected = common::run(&["diacritize"], text);
    let typed_by_hand = expected.split(' ').nth(4).unwrap();
    assert_eq!(editor.buffer.text, expected.replace(typed_by_hand, "كُتب"));
}

#[test]
fn undone_and_corrected_words_are_left_alone() {
    let mut editor = typist();
    type_in(&mut editor, "كتب ");
    assert_ne!(editor.buffer.text, "كتب ");
    editor.replace(0..editor.buffer.text.len(), "كتب");
    type_in(&mut editor, " الولد ");
    assert!(editor.buffer.text.starts_with("كتب الْ"), "{}", editor.buffer.text);
    editor.replace("كتب ".len()..editor.buffer.text.len(), "الْوُلْدِ ");
    type_in(&mut editor, "الدرس.");
    assert!(editor.buffer.text.starts_with("كتب الْوُلْدِ الدَّ"), "{}", editor.buffer.text);
}

#[test]
fn older_bare_words_and_latin_words_call_for_nothing() {
    let mut editor = typist();
    editor.replace(0..0, "ذهب الولد إلى ");
    type_in(&mut editor, "London ");
    assert_eq!(editor.buffer.text, "ذهب الولد إلى London ");
}

#[test]
fn it_is_registered_only_while_it_is_on() {
    let dynamic = json!({ "textDocument": { "onTypeFormatting": { "dynamicRegistration": true } } });
    let mut editor = Editor::with("one.md", "", "utf-16", dynamic);
    assert!(editor.capabilities.get("documentOnTypeFormattingProvider").is_none());
    for (on, method) in [(true, "client/registerCapability"), (false, "client/unregisterCapability")] {
        editor.client.configure(json!({ "diacritizeOnType": on }));
        let asked = editor.client.wait(|message| message["method"] == method).json;
        assert!(asked.to_string().contains("textDocument/onTypeFormatting"));
        editor.client.reply(&asked, json!(null));
    }
}
