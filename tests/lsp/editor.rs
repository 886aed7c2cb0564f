//! An editor with one document, in a folder of its own.

use std::ops::Range;

use serde_json::{Value, json};
use tempfile::TempDir;
use tower_lsp_server::ls_types::Uri;

use crate::client::Client;
use crate::common;

pub const INVALID_PARAMS: i64 = -32602;
pub const CANCELLED: i64 = -32800;
pub const CONTENT_MODIFIED: i64 = -32801;
pub const FAILED: i64 = -32803;

/// A document as the client has it. Positions are counted afresh each time, by no code of the server's.
#[derive(Clone)]
pub struct Buffer {
    pub uri: String,
    pub version: i64,
    pub text: String,
    pub encoding: &'static str,
}

impl Buffer {
    fn width(&self, c: char) -> usize {
        match self.encoding {
            "utf-8" => c.len_utf8(),
            "utf-16" => c.len_utf16(),
            _ => 1,
        }
    }

    /// Every offset that has a position, with its line and column.
    fn places(&self) -> impl Iterator<Item = (usize, (usize, usize))> {
        let characters = self.text.char_indices().filter(|&(at, c)| c != '\r' || !self.text[at..].starts_with("\r\n"));
        std::iter::once((0, (0, 0))).chain(characters.scan((0, 0), |place, (at, c)| {
            *place = if matches!(c, '\r' | '\n') { (place.0 + 1, 0) } else { (place.0, place.1 + self.width(c)) };
            Some((at + c.len_utf8(), *place))
        }))
    }

    /// Of the last offset at or before `offset` that has one.
    pub fn position(&self, offset: usize) -> Value {
        let (_, (line, character)) = self.places().take_while(|(at, _)| *at <= offset).last().unwrap();
        json!({ "line": line, "character": character })
    }

    pub fn range(&self, span: Range<usize>) -> Value {
        json!({ "start": self.position(span.start), "end": self.position(span.end) })
    }

    /// The spans of `ranges`, which must be in order of their starts and stand exactly on characters.
    fn spans<'a>(&self, ranges: impl Iterator<Item = &'a Value>) -> Vec<Range<usize>> {
        let places: Vec<_> = self.places().collect();
        let offset = |at: &Value| {
            let place = (at["line"].as_u64().unwrap() as usize, at["character"].as_u64().unwrap() as usize);
            places[places.binary_search_by_key(&place, |(_, place)| *place).expect("a position in the text")].0
        };
        ranges.map(|range| offset(&range["start"])..offset(&range["end"])).collect()
    }

    pub fn span(&self, range: &Value) -> Range<usize> {
        self.spans([range].into_iter()).remove(0)
    }

    /// The code and the text of each diagnostic.
    pub fn flagged(&self, diagnostics: &Value) -> Vec<(String, String)> {
        let diagnostics = diagnostics.as_array().unwrap();
        let spans = self.spans(diagnostics.iter().map(|found| &found["range"]));
        let code = |found: &Value| found["code"].as_str().unwrap_or("").to_owned();
        diagnostics.iter().zip(spans).map(|(found, span)| (code(found), self.text[span].into())).collect()
    }

    /// Makes the protocol's text edits as one change, and tells the server.
    pub fn edit(&mut self, client: &mut Client, edits: &Value) {
        let edits = edits.as_array().unwrap();
        let (spans, mut changes) = (self.spans(edits.iter().map(|edit| &edit["range"])), Vec::new());
        assert!(spans.is_sorted_by(|first, second| first.end <= second.start), "edits overlap");
        for (edit, span) in edits.iter().zip(spans).rev() {
            self.text.replace_range(span, edit["newText"].as_str().unwrap());
            changes.push(json!({ "range": edit["range"], "text": edit["newText"] }));
        }
        self.version += 1;
        client.change(&self.uri, self.version, changes.into());
    }

    pub fn replace(&mut self, client: &mut Client, span: Range<usize>, text: &str) {
        self.edit(client, &json!([{ "range": self.range(span), "newText": text }]));
    }

    /// Makes a workspace edit, unless it is for another version.
    pub fn accept(&mut self, client: &mut Client, edit: &Value) -> bool {
        let [change] = &edit["documentChanges"].as_array().unwrap()[..] else { panic!("not one step: {edit}") };
        let current = change["textDocument"] == json!({ "uri": self.uri, "version": self.version });
        if current {
            self.edit(client, &change["edits"]);
        }
        current
    }

    /// The parameters of a request about `span`, for any method.
    pub fn params(&self, span: Range<usize>) -> Value {
        json!({
            "textDocument": { "uri": self.uri },
            "position": self.position(span.end),
            "range": self.range(span),
            "context": { "diagnostics": [], "triggerKind": 1 },
            "ch": " ",
            "options": { "tabSize": 4, "insertSpaces": true },
        })
    }
}

pub struct Editor {
    pub client: Client,
    pub buffer: Buffer,
    pub capabilities: Value,
    pub folder: TempDir,
}

pub fn server() -> Client {
    let mut command = std::process::Command::new(common::BINARY);
    Client::spawn(command.args(["lsp", "--stdio", "--device", "cpu", "--threads", "1"]))
}

pub fn uri(path: &std::path::Path) -> String {
    Uri::from_file_path(path).unwrap().as_str().into()
}

impl Editor {
    pub fn new(name: &str, text: &str) -> Self {
        Self::with(name, text, "utf-16", json!({}))
    }

    pub fn with(name: &str, text: &str, encoding: &'static str, mut capabilities: Value) -> Self {
        let (mut client, folder) = (server(), tempfile::tempdir().unwrap());
        capabilities["general"] = json!({ "positionEncodings": [encoding] });
        let capabilities = client.initialize(json!({ "capabilities": capabilities, "rootUri": uri(folder.path()) }));
        let buffer = Buffer { uri: uri(&folder.path().join(name)), version: 1, text: text.into(), encoding };
        client.open(&buffer.uri, "plaintext", text);
        Self { client, buffer, capabilities, folder }
    }

    /// The first place where `text` stands.
    pub fn find(&self, text: &str) -> Range<usize> {
        let start = self.buffer.text.find(text).unwrap_or_else(|| panic!("no {text} in {}", self.buffer.text));
        start..start + text.len()
    }

    /// The empty span after `text`.
    pub fn after(&self, text: &str) -> Range<usize> {
        self.find(text).end..self.find(text).end
    }

    pub fn request(&mut self, method: &str, span: Range<usize>) -> Value {
        self.client.request(method, self.buffer.params(span))
    }

    pub fn replace(&mut self, span: Range<usize>, text: &str) {
        self.buffer.replace(&mut self.client, span, text);
    }

    /// The code and text of each diagnostic, once the analysis is done. Call it once after each change.
    pub fn findings(&mut self) -> Vec<(String, String)> {
        let Buffer { uri, version, .. } = &self.buffer;
        self.client.analysed(uri, *version);
        let mut all = self.client.drain().into_iter().map(|message| message.json);
        let last = all.rfind(|message| message["params"]["uri"] == *uri && message["params"]["version"] == *version);
        self.buffer.flagged(&last.expect("diagnostics")["params"]["diagnostics"])
    }

    /// The texts of the findings with this code.
    pub fn flagged(&mut self, code: &str) -> Vec<String> {
        self.findings().into_iter().filter(|found| found.0 == code).map(|found| found.1).collect()
    }

    pub fn start(&mut self, command: &str, mut argument: Value) -> u64 {
        argument["uri"] = self.buffer.uri.as_str().into();
        self.client.ask("workspace/executeCommand", json!({ "command": command, "arguments": [argument] }))
    }

    /// Does what the server asks until request `id` is answered. Returns its error's code.
    pub fn finish(&mut self, id: u64) -> Option<i64> {
        loop {
            let message = self.client.wait(|message| message.get("id").is_some()).json;
            let result = match message["method"].as_str() {
                None if message["id"] == id => return message["error"]["code"].as_i64(),
                Some("workspace/applyEdit") => {
                    json!({ "applied": self.buffer.accept(&mut self.client, &message["params"]["edit"]) })
                }
                _ => Value::Null,
            };
            self.client.reply(&message, result);
        }
    }

    pub fn execute(&mut self, command: &str, argument: Value) -> Option<i64> {
        let id = self.start(command, argument);
        self.finish(id)
    }

    /// Chooses the first code action whose title starts with `title`.
    pub fn choose(&mut self, span: Range<usize>, title: &str) {
        let actions = self.request("textDocument/codeAction", span);
        let action =
            actions.as_array().unwrap().iter().find(|action| action["title"].as_str().unwrap().starts_with(title));
        let action = action.unwrap_or_else(|| panic!("no {title} in {actions}"));
        match action.get("edit") {
            Some(edit) => assert!(self.buffer.accept(&mut self.client, edit)),
            None => {
                let id = self.client.ask("workspace/executeCommand", action["command"].clone());
                assert_eq!(self.finish(id), None);
            }
        }
    }

    /// What the command line prints for the document, saved in its folder.
    pub fn cli(&self, args: &[&str]) -> String {
        let path = self.folder.path().join(self.buffer.uri.rsplit('/').next().unwrap());
        std::fs::write(&path, &self.buffer.text).unwrap();
        String::from_utf8(common::feed(common::shakkil(args).arg(path), b"").stdout).unwrap()
    }
}
