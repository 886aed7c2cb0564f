//! Completion, hover, translation and the preview.

use serde_json::{Value, json};
use shakkil_text::strip;

use crate::editor::Editor;
use crate::{PROSE, common, lines};

fn labels(editor: &mut Editor, after: &str) -> Vec<String> {
    let list = editor.request("textDocument/completion", editor.after(after));
    list["items"].as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().into()).collect()
}

#[test]
fn completion_gives_whole_readings_in_context_best_first() {
    let mut editor = Editor::new("one.txt", PROSE);
    let list = editor.request("textDocument/completion", editor.after("إلى المد"));
    let (first, items) = (&list["items"][0], list["items"].as_array().unwrap());
    assert_eq!((&list["isIncomplete"], &first["label"]), (&json!(true), &json!("الْمَدْرَسَةِ")));
    assert!(items.is_sorted_by_key(|item| item["sortText"].as_str()));
    assert!(
        items.iter().all(|item| item["filterText"] == "المدرسة" && item["detail"].as_str().unwrap().ends_with('%'))
    );
    assert_eq!(editor.buffer.span(&first["textEdit"]["range"]), editor.find("المدرسة"));
    let resolved = editor.client.request("completionItem/resolve", first.clone());
    assert!(resolved["documentation"].as_str().unwrap().contains("school"), "{resolved}");
}

#[test]
fn completion_agrees_with_the_typed_marks() {
    let mut editor = Editor::new("one.txt", "كُتب الدرس");
    let labels = labels(&mut editor, "كُ");
    assert!(
        labels.len() > 1 && labels.iter().all(|label| label.starts_with("كُ") && strip(label) == "كتب"),
        "{labels:?}"
    );
}

#[test]
fn completion_keeps_markup_inside_the_word() {
    let mut editor = Editor::new("one.html", "<p>ذهب ال<b>و</b>لد إلى المدرسة</p>");
    let list = editor.request("textDocument/completion", editor.after("</b>ل"));
    assert_eq!(list["items"][0]["textEdit"]["newText"], "الْ<b>وَ</b>لَدُ");
}

#[test]
fn a_name_that_the_writer_has_vowelled_is_offered_first() {
    let mut editor = Editor::new("one.txt", "\nثم سافر إلى عمان");
    let usual = labels(&mut editor, "إلى عم").remove(0);
    let other = if usual.starts_with("عُ") { "عَمَّانَ" } else { "عُمَانَ" };
    editor.replace(0..0, &format!("وصل الوفد من {other} أمس"));
    editor.findings();
    assert_eq!(labels(&mut editor, "إلى عم")[0], other);
}

#[test]
fn hover_gives_the_reading_its_gloss_and_the_sentence_in_english() {
    let markdown = json!({ "textDocument": { "hover": { "contentFormat": ["markdown"] } } });
    let mut editor = Editor::with("one.txt", &PROSE.replace('\n', " "), "utf-16", markdown);
    let hover = editor.request("textDocument/hover", editor.after("إلى المد"));
    let text = hover["contents"]["value"].as_str().unwrap();
    assert!(text.starts_with("**\u{2068}الْمَدْرَسَةِ\u{2069}** ") && text.contains('%'), "{text}");
    let (word, sentence) = text.split_once("---").unwrap();
    assert!(word.contains("school") && sentence.contains("morning") && !sentence.contains("book"), "{text}");
    assert_eq!(editor.buffer.span(&hover["range"]), editor.find("المدرسة"));

    editor.client.configure(json!({ "hoverTranslation": false }));
    assert_eq!(editor.request("textDocument/hover", editor.after("إلى المد"))["contents"]["value"], word.trim_end());
}

#[test]
fn a_selection_is_translated_as_on_the_command_line() {
    let mut editor = Editor::new("one.txt", PROSE);
    let expected = common::run(&["translate"], PROSE);
    assert_eq!(editor.request("shakkil/translate", 0..PROSE.len())["text"], expected.trim_end());
    assert_eq!(editor.request("shakkil/translate", editor.after("الولد"))["text"], expected.lines().next().unwrap());
}

#[test]
fn the_preview_pages_through_the_passages_and_points_back_at_the_document() {
    let mut editor = Editor::new("one.txt", &format!("English.\n\n{}", lines(150)));
    let mut params = editor.buffer.params(editor.after(" 70 "));
    params["count"] = 2.into();
    let preview = editor.client.request("shakkil/preview", params.clone());
    assert_eq!([&preview["version"], &preview["start"], &preview["total"]], [1, 70, 150]);
    let passage = &preview["passages"][1];
    assert_eq!(passage["view"]["text"], editor.buffer.text[editor.buffer.span(&passage["range"])]);
    let word = editor.buffer.span(&passage["words"][1]);
    assert_eq!(&editor.buffer.text[word.clone()], "الطالب");
    let readings = editor.request("shakkil/readings", word);
    assert_eq!((&readings["range"], &readings["readings"][0]["text"]), (&passage["words"][1], &json!("الطَّالِبُ")));

    (params["position"], params["start"]) = (Value::Null, 150.into());
    assert_eq!(editor.client.request("shakkil/preview", params)["passages"], json!([]));
}
