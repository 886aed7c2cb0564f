//! Random edits, requests and cancellations over many documents.

use std::collections::{HashMap, HashSet};

use rand::prelude::*;
use serde_json::{Value, json};

use crate::client::{Client, megabytes};
use crate::editor::{Buffer, CANCELLED, CONTENT_MODIFIED, server};

const WORDS: &str = "ذهب الولد إلى المدرسة كتب الدرس في من قَرَأَ الْكِتَابَ عُمَانَ عَمَّانَ كِتَاباً كِتَابًا الى قَُلْ علم ثم";
const CUE: &str = "\n0:01 --> 0:02\n";
const ODDS: [&str; 19] = [
    "\n", "\n", "\n", "\n\n", "\n\n", "\r\n", "\r", ".", "،", "َ", "ّ", "😀", "word", "**", "```\n", "<b>", "$", "%", CUE,
];
const LANGUAGES: [&str; 5] = ["plaintext", "markdown", "html", "latex", "srt"];
const REQUESTS: [&str; 9] = [
    "textDocument/completion",
    "textDocument/codeAction",
    "textDocument/hover",
    "textDocument/onTypeFormatting",
    "shakkil/readings",
    "shakkil/preview",
    "shakkil/nextFinding",
    "shakkil/translate",
    "workspace/executeCommand",
];
/// A client has only so many requests in flight.
const IN_FLIGHT: usize = 16;
/// Documents are cut back past this many bytes, so that only a leak makes memory grow.
const LONGEST: usize = 1200;

struct Soak {
    client: Client,
    random: StdRng,
    buffers: Vec<Buffer>,
    /// Each document's texts, from the version of its last diagnostics on.
    history: HashMap<String, Vec<Buffer>>,
    shown: HashMap<String, Value>,
    finished: HashMap<String, Value>,
    unanswered: HashSet<u64>,
}

impl Soak {
    fn text(&mut self, pieces: usize) -> String {
        let words: Vec<&str> = WORDS.split(' ').collect();
        let mut piece = || match self.random.random_ratio(1, 4) {
            true => ODDS.choose(&mut self.random).unwrap().to_string(),
            false => format!("{} ", words.choose(&mut self.random).unwrap()),
        };
        (0..pieces).map(|_| piece()).collect()
    }

    fn open(&mut self, at: usize) {
        self.buffers[at].version = 1;
        self.client.open(&self.buffers[at].uri, LANGUAGES[at % LANGUAGES.len()], &self.buffers[at].text);
        self.remember(at);
    }

    /// Closes the document, and opens its text under a new name.
    fn rename(&mut self, at: usize) {
        self.client.close(&self.buffers[at].uri);
        self.buffers[at].uri = format!("untitled:{}", self.random.random::<u64>());
        self.open(at);
    }

    fn remember(&mut self, at: usize) {
        self.history.entry(self.buffers[at].uri.clone()).or_default().push(self.buffers[at].clone());
    }

    fn step(&mut self) {
        let at = self.random.random_range(0..self.buffers.len());
        let length = self.buffers[at].text.len();
        let start = self.random.random_range(0..=length);
        let span =
            start..start + *[0, 0, 2, 9, if length > LONGEST { 600 } else { 30 }].choose(&mut self.random).unwrap();
        match self.random.random_range(0..100) {
            0 => self.rename(at),
            1..55 => {
                let pieces = self.random.random_range(0..4);
                let text = self.text(pieces);
                self.buffers[at].replace(&mut self.client, span, &text);
                self.remember(at);
            }
            55..88 => {
                let mut params = self.buffers[at].params(span);
                params["count"] = 3.into();
                params["command"] =
                    (*["shakkil.server.diacritize", "shakkil.server.strip"].choose(&mut self.random).unwrap()).into();
                params["arguments"] = json!([{ "uri": self.buffers[at].uri, "ranges": [params["range"]] }]);
                self.unanswered.insert(self.client.ask(REQUESTS.choose(&mut self.random).unwrap(), params));
            }
            _ => {
                let id = self.unanswered.iter().max().copied().unwrap_or(1);
                self.client
                    .notify("$/cancelRequest", json!({ "id": id.saturating_sub(self.random.random_range(0..3)) }));
            }
        }
        self.client.drain().into_iter().for_each(|message| self.take(message.json));
        self.until(|soak| soak.unanswered.len() < IN_FLIGHT);
    }

    fn until(&mut self, done: impl Fn(&Self) -> bool) {
        while !done(self) {
            let message = self.client.wait(|_| true).json;
            self.take(message);
        }
    }

    fn take(&mut self, message: Value) {
        let params = &message["params"];
        match message["method"].as_str() {
            None => {
                assert!(self.unanswered.remove(&message["id"].as_u64().unwrap()), "answered twice: {message}");
                let code = message["error"]["code"].as_i64();
                assert!(matches!(code, None | Some(CANCELLED | CONTENT_MODIFIED)), "{message}");
            }
            Some("workspace/applyEdit") => {
                let at = self.buffers.iter_mut().position(|buffer| buffer.accept(&mut self.client, &params["edit"]));
                at.into_iter().for_each(|at| self.remember(at));
                self.client.reply(&message, json!({ "applied": at.is_some() }));
            }
            Some("textDocument/publishDiagnostics") => {
                let uri = params["uri"].as_str().unwrap();
                let Some(version) = params["version"].as_i64() else {
                    assert_eq!(params["diagnostics"], json!([]));
                    self.history.remove(uri);
                    self.finished.remove(uri);
                    return drop(self.shown.remove(uri));
                };
                let texts = self.history.get_mut(uri).expect("no diagnostics after a close");
                texts.retain(|text| text.version >= version);
                assert_eq!(texts[0].version, version, "diagnostics older than the last");
                assert!(texts[0].flagged(&params["diagnostics"]).iter().all(|(_, word)| !word.trim().is_empty()));
                self.shown.insert(uri.into(), params["diagnostics"].clone());
            }
            Some("shakkil/status") => {
                let status = &params["document"];
                self.finished.insert(status["uri"].as_str().unwrap().into(), status.clone());
            }
            Some(_) => panic!("unexpected: {message}"),
        }
    }

    /// The diagnostics of each document once everything is answered and analysed.
    fn settle(&mut self) -> Vec<Value> {
        self.until(|soak| soak.unanswered.is_empty());
        let done = |soak: &Self, buffer: &Buffer| {
            let status = soak.finished.get(&buffer.uri);
            status.is_some_and(|status| status["version"] == buffer.version && status["analysing"] == false)
        };
        self.until(|soak| soak.buffers.iter().all(|buffer| done(soak, buffer)));
        self.buffers.iter().map(|buffer| self.shown[&buffer.uri].clone()).collect()
    }
}

fn soak(seed: u64, encoding: &'static str, documents: usize, steps: usize) -> [Option<f64>; 2] {
    let (mut client, random) = (server(), StdRng::seed_from_u64(seed));
    let capabilities = json!({ "general": { "positionEncodings": [encoding] } });
    client.initialize(json!({ "capabilities": capabilities, "initializationOptions": { "diacritizeOnType": true } }));
    let (buffers, history, shown, finished, unanswered) = Default::default();
    let mut soak = Soak { client, random, buffers, history, shown, finished, unanswered };
    for at in 0..documents {
        let text = soak.text(60);
        soak.buffers.push(Buffer { uri: format!("untitled:{at}"), version: 1, text, encoding });
        soak.open(at);
    }
    let memory = [(); 2].map(|()| {
        (0..steps / 2).for_each(|_| soak.step());
        megabytes(soak.client.pid(), "VmHWM")
    });

    // This is prose in every format, so that each document ends with diagnostics.
    soak.until(|soak| soak.unanswered.is_empty());
    for at in 0..documents {
        soak.buffers[at].replace(&mut soak.client, 0..0, &format!("{CUE}قَُلْ\n\n"));
        soak.remember(at);
    }
    let edited = soak.settle();
    for buffer in &soak.buffers {
        let kept = soak.client.request("shakkil/text", buffer.params(0..0));
        assert_eq!(kept, json!({ "version": buffer.version, "text": buffer.text }));
    }
    (0..documents).for_each(|at| soak.rename(at));
    assert_eq!(edited, soak.settle(), "the diagnostics are not those of a fresh reading");
    assert!(soak.client.exit(true).success());
    soak.client.drain().into_iter().for_each(|message| soak.take(message.json));
    memory
}

#[test]
fn a_short_soak_in_each_encoding() {
    for (seed, encoding) in [(1, "utf-8"), (2, "utf-16"), (3, "utf-32")] {
        soak(seed, encoding, 10, 400);
    }
}

#[test]
#[ignore = "takes minutes"]
fn a_long_soak_leaves_memory_flat() {
    if let [Some(half), Some(whole)] = soak(4, "utf-16", 50, 100_000) {
        println!("peak memory: {half:.0} MB after 50,000 steps, {whole:.0} MB after 100,000");
        assert!(whole < 1.05 * half);
    }
}
