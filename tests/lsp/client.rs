//! A plain client of `shakkil lsp`, for the protocol tests and the benchmark.
#![allow(dead_code, reason = "the tests and the benchmark each use their own part")]

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// Only a server that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(300);

pub struct Message {
    pub json: Value,
    pub bytes: usize,
    /// When its last byte was read, before it was parsed.
    pub arrived: Instant,
}

pub struct Client {
    child: Child,
    input: ChildStdin,
    output: Receiver<Message>,
    /// What has been read while waiting for something else.
    pub unread: VecDeque<Message>,
    last_id: u64,
}

fn read(output: &mut impl BufRead) -> Option<Message> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        output.read_line(&mut header).ok().filter(|&read| read > 0)?;
    }
    let bytes = header.trim().strip_prefix("Content-Length: ").and_then(|length| length.parse().ok());
    let mut body = vec![0; bytes.expect("nothing but messages on standard output")];
    output.read_exact(&mut body).ok()?;
    let arrived = Instant::now();
    Some(Message { json: serde_json::from_slice(&body).expect("JSON"), bytes: body.len(), arrived })
}

impl Client {
    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("the server starts");
        let (input, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            let mut stdout = BufReader::with_capacity(1 << 16, stdout);
            while read(stdout.by_ref()).is_some_and(|message| sender.send(message).is_ok()) {}
        });
        Self { child, input, output, unread: VecDeque::new(), last_id: 0 }
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// Returns the server's capabilities.
    pub fn initialize(&mut self, params: Value) -> Value {
        let mut result = self.request("initialize", params);
        self.notify("initialized", json!({}));
        result["capabilities"].take()
    }

    pub fn send_body(&mut self, body: &[u8]) {
        let message = [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat();
        self.input.write_all(&message).expect("the server is reading");
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_body(message.to_string().as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    /// Sends a request without waiting, and returns its id.
    pub fn ask(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send(json!({ "id": self.last_id, "method": method, "params": params }));
        self.last_id
    }

    pub fn reply(&mut self, request: &Value, result: Value) {
        self.send(json!({ "id": request["id"], "result": result }));
    }

    /// The first message, unread or yet to come, that is `wanted`.
    pub fn wait(&mut self, wanted: impl Fn(&Value) -> bool) -> Message {
        if let Some(at) = self.unread.iter().position(|message| wanted(&message.json)) {
            return self.unread.remove(at).unwrap();
        }
        loop {
            match self.output.recv_timeout(PATIENCE).expect("the server goes on answering") {
                message if wanted(&message.json) => return message,
                message => self.unread.push_back(message),
            }
        }
    }

    /// Takes every message that has come.
    pub fn drain(&mut self) -> Vec<Message> {
        self.unread.drain(..).chain(self.output.try_iter()).collect()
    }

    pub fn response(&mut self, id: u64) -> Message {
        self.wait(|message| message["id"] == id && message.get("method").is_none())
    }

    /// The result of a request that must succeed.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        let mut response = self.response(id).json;
        assert!(response.get("error").is_none(), "{method}: {response}");
        response["result"].take()
    }

    pub fn open(&mut self, uri: &str, language: &str, text: &str) {
        let document = json!({ "uri": uri, "languageId": language, "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn change(&mut self, uri: &str, version: i64, changes: Value) {
        let document = json!({ "uri": uri, "version": version });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
    }

    pub fn close(&mut self, uri: &str) {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": uri } }));
    }

    pub fn configure(&mut self, settings: Value) {
        self.notify("workspace/didChangeConfiguration", json!({ "settings": { "shakkil": settings } }));
    }

    /// The next diagnostics for this version.
    pub fn published(&mut self, uri: &str, version: i64) -> Message {
        self.wait(|message| message["params"]["uri"] == uri && message["params"]["version"] == version)
    }

    /// Waits until this version is wholly analysed, and returns its status.
    pub fn analysed(&mut self, uri: &str, version: i64) -> Value {
        let done =
            |status: &Value| status["uri"] == uri && status["version"] == version && status["analysing"] == false;
        self.wait(|message| done(&message["params"]["document"])).json["params"].take()
    }

    /// Sends `exit`, with or without `shutdown`, and keeps the input open.
    pub fn exit(&mut self, shut_down: bool) -> ExitStatus {
        if shut_down {
            self.request("shutdown", Value::Null);
        }
        self.notify("exit", Value::Null);
        self.child.wait().unwrap()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A process's resident memory in megabytes: `VmRSS` now, or `VmHWM` at its most. Only Linux tells.
pub fn megabytes(pid: u32, field: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix(field)?.split_whitespace().nth(1))?;
    Some(kibibytes.parse::<f64>().ok()? * 1024e-6)
}
