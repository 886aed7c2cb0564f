//! Starting, stopping, and going on after bad input.

use serde_json::{Value, json};

use crate::client::{Client, megabytes};
use crate::editor::{Editor, FAILED, INVALID_PARAMS, server};
use crate::{PROSE, common, lines};

fn error(client: &mut Client, method: &str, params: Value) -> Value {
    let id = client.ask(method, params);
    client.response(id).json["error"]["code"].take()
}

#[test]
fn it_exits_in_the_middle_of_a_book_and_says_whether_it_was_shut_down() {
    for (shut_down, status) in [(true, 0), (false, 1)] {
        let mut editor = Editor::new("book.txt", &lines(20_000));
        editor.client.published(&editor.buffer.uri, 1);
        assert_eq!(editor.client.exit(shut_down).code(), Some(status));
    }
}

#[test]
fn it_ends_with_its_input() {
    let body =
        json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": { "capabilities": {} } }).to_string();
    let output = common::feed(
        &mut common::shakkil(&["lsp"]),
        format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes(),
    );
    assert!(String::from_utf8(output.stdout).unwrap().contains(r#""positionEncoding":"utf-16""#));
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn a_bad_message_gets_an_error_and_the_server_goes_on() {
    assert_eq!(error(&mut server(), "shakkil/status", Value::Null), -32002);
    let mut editor = Editor::new("one.txt", PROSE);
    for (body, code) in [("{ not JSON", -32700), ("", -32700), ("[1]", -32600), (r#"{"id":"a","method":5}"#, -32600)] {
        editor.client.send_body(body.as_bytes());
        assert_eq!(editor.client.wait(|message| message.get("error").is_some()).json["error"]["code"], code, "{body}");
    }
    assert_eq!(error(&mut editor.client, "no/such", json!({})), -32601);
    assert_eq!(error(&mut editor.client, "$/no/such", json!({})), -32601);
    assert_eq!(error(&mut editor.client, "textDocument/hover", json!({ "position": "here" })), INVALID_PARAMS);
    assert_eq!(editor.execute("no.such", json!({})), Some(INVALID_PARAMS));

    let (mut below, mut unopened) = (editor.buffer.params(0..0), editor.buffer.params(0..0));
    below["position"]["line"] = 99.into();
    below["range"]["end"]["line"] = 99.into();
    unopened["textDocument"]["uri"] = "untitled:other".into();
    for method in ["hover", "completion", "codeAction", "onTypeFormatting"].map(|name| format!("textDocument/{name}")) {
        assert_eq!(error(&mut editor.client, &method, below.clone()), INVALID_PARAMS, "{method}");
        assert_eq!(error(&mut editor.client, &method, unopened.clone()), INVALID_PARAMS, "{method}");
    }
    assert!(editor.request("textDocument/completion", 0..0)["items"].is_array());
}

#[test]
fn a_document_without_arabic_gets_nothing_and_loads_no_model() {
    let mut editor = Editor::new("notes.md", "# Notes\n\nPlain words.\n");
    assert_eq!(editor.client.analysed(&editor.buffer.uri, 1)["document"]["arabic"], false);
    editor.replace(0..0, "More. ");
    for method in ["textDocument/hover", "textDocument/completion", "shakkil/translate", "shakkil/nextFinding"] {
        assert_eq!(editor.request(method, 2..2), Value::Null, "{method}");
    }
    assert_eq!(editor.request("textDocument/codeAction", 0..4), json!([]));
    assert_eq!(editor.client.request("shakkil/status", Value::Null)["device"], Value::Null);
    assert!(editor.client.drain().is_empty());
    assert!(editor.capabilities.get("documentFormattingProvider").is_none());
    assert!(editor.capabilities.get("documentRangeFormattingProvider").is_none());

    editor.replace(0..0, "قلم ");
    assert_eq!(editor.client.analysed(&editor.buffer.uri, 3)["device"], "cpu");
}

#[test]
fn models_that_do_not_load_are_named_once() {
    let folder = tempfile::tempdir().unwrap();
    let mut client = Client::spawn(common::shakkil(&["lsp", "--models"]).arg(folder.path().join("missing")));
    client.initialize(json!({ "capabilities": {} }));
    client.open("untitled:one", "plaintext", &lines(500));
    assert!(client.analysed("untitled:one", 1)["error"].as_str().unwrap().contains("missing"));
    assert_eq!(client.drain().iter().filter(|message| message.json["method"] == "window/showMessage").count(), 1);
    let at = json!({ "textDocument": { "uri": "untitled:one" }, "position": { "line": 0, "character": 1 } });
    assert_eq!(error(&mut client, "textDocument/hover", at), FAILED);
}

#[test]
fn huge_lines_words_and_stacks_of_marks_are_handled_or_refused() {
    let cases =
        [("كلمة ".repeat(600_000), true), ("ب".repeat(100_000), true), (format!("ب{}", "َ".repeat(10_000)), false)];
    for (text, refused) in cases {
        let mut editor = Editor::new("odd.txt", &format!("{text}\n{PROSE}"));
        editor.replace(0..0, "و");
        let first = editor.findings().remove(0);
        assert_eq!(first.0, if refused { "" } else { "malformed-marks" });
        for method in ["textDocument/hover", "textDocument/completion", "textDocument/codeAction", "shakkil/preview"] {
            editor.request(method, 2..2);
        }
        assert!(editor.request("textDocument/completion", editor.after("الولد"))["items"].is_array());
        assert_eq!(editor.execute("shakkil.server.diacritize", json!({})), refused.then_some(FAILED));
        assert!(megabytes(editor.client.pid(), "VmHWM").is_none_or(|peak| peak < 400.0));
    }
}
