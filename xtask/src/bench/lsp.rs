//! The language server, timed from a request's first byte to its answer's last.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::Bench;
use super::client::{Client, megabytes};
use super::table::{self, Target, duration, percentile};

const URI: &str = "untitled:book";
/// How many times each thing is timed.
const SAMPLES: usize = 100;
/// Between two samples, so that the analysis of the rest is running when each begins.
const PAUSE: Duration = Duration::from_millis(5);
/// The most that one time may exceed another and be called the same.
const SAME: f64 = 1.2;

struct Editor {
    client: Client,
    version: i64,
    /// The line and the text of each probe.
    probes: Vec<(usize, String)>,
    started: Instant,
    /// The seconds from the start to the first diagnostics.
    first_result: f64,
    /// The most bytes of diagnostics that an edit has brought.
    most_bytes: usize,
}

impl Editor {
    /// Opens `bytes` of text with `probes` spread through it, every part of the document holding each kind.
    fn open(bench: &Bench, bytes: usize, kinds: &[&[String]]) -> Self {
        let mut lines = bench.texts.filling(bytes.saturating_sub(kinds.concat().join("\n").len()));
        let (mut probes, filling) = (Vec::new(), lines.len());
        for (kind, texts) in kinds.iter().enumerate() {
            probes.extend(texts.iter().enumerate().map(|(at, text)| ((at * kinds.len() + kind, texts.len()), text)));
        }
        let mut order: Vec<usize> = (0..probes.len()).collect();
        let place = |at: usize| filling * probes[at].0.0 / (probes[at].0.1 * kinds.len());
        order.sort_by_key(|&at| place(at));
        let mut placed = vec![Default::default(); probes.len()];
        for (before, at) in order.into_iter().enumerate() {
            placed[at] = (place(at) + before, probes[at].1.clone());
            lines.insert(placed[at].0, probes[at].1.clone());
        }
        let text = lines.join("\n");

        let started = Instant::now();
        let mut client = Client::spawn(&mut bench.shakkil(&["lsp"]));
        client.initialize(json!({ "capabilities": {} }));
        client.open(URI, "plaintext", &text);
        let first_result = (client.published(URI, 1).arrived - started).as_secs_f64();
        Self { client, version: 1, probes: placed, started, first_result, most_bytes: 0 }
    }

    /// The seconds of a request on each of some probes, at the end of the word in its middle.
    fn ask(&mut self, method: &str, probes: Range<usize>, selects: bool) -> Result<Vec<f64>> {
        let mut seconds = Vec::new();
        for (line, text) in &self.probes[probes] {
            let letters: Vec<char> = text.chars().collect();
            let is_letter = |at: usize| shakkil_text::symbol::letter(letters[at]).is_some();
            let ends = (1..letters.len()).filter(|&at| is_letter(at - 1) && !is_letter(at));
            let at = |character: usize| json!({ "line": line, "character": character });
            let end = at(ends.min_by_key(|end| end.abs_diff(letters.len() / 2)).unwrap_or(0));
            let params = json!({
                "textDocument": { "uri": URI },
                "position": end,
                "range": { "start": if selects { at(0) } else { end.clone() }, "end": end },
                "context": { "diagnostics": [], "triggerKind": 1 },
                "count": 40,
            });
            std::thread::sleep(PAUSE);
            let start = Instant::now();
            let id = self.client.ask(method, params);
            let answer = self.client.response(id);
            ensure!(!answer.json["result"].is_null(), "{method} on line {line}: {}", answer.json);
            seconds.push((answer.arrived - start).as_secs_f64());
        }
        Ok(seconds)
    }

    /// The seconds from putting each of `texts` in place of a probe to the diagnostics for that version.
    fn edit(&mut self, probes: Range<usize>, texts: &[String]) -> Vec<f64> {
        let lines: Vec<usize> = self.probes[probes].iter().map(|(line, _)| *line).collect();
        let edit = |(line, text): (&usize, &String)| {
            let range = json!({ "start": { "line": line, "character": 0 }, "end": { "line": line, "character": 999 } });
            self.version += 1;
            self.client.drain();
            std::thread::sleep(PAUSE);
            let start = Instant::now();
            self.client.change(URI, self.version, json!([{ "range": range, "text": text }]));
            let diagnostics = self.client.published(URI, self.version);
            self.most_bytes = self.most_bytes.max(diagnostics.bytes);
            (diagnostics.arrived - start).as_secs_f64()
        };
        lines.iter().cycle().zip(texts).map(edit).collect()
    }

    fn is_analysing(&mut self) -> bool {
        self.client.drain();
        self.version += 1;
        self.client.change(URI, self.version, json!([]));
        let status = self.client.wait(|message| message["params"]["document"]["version"] == self.version);
        status.json["params"]["document"]["analysing"] == Value::Bool(true)
    }

    fn peak(&self) -> Option<f64> {
        megabytes(self.client.pid(), "VmHWM")
    }
}

/// The probes of the `kind`th list.
fn part(kind: usize) -> Range<usize> {
    kind * SAMPLES..(kind + 1) * SAMPLES
}

pub fn run(bench: &Bench) -> Result<()> {
    let (texts, p) = (&bench.texts, bench.p);
    let (lines, sentences) = (texts.cut(100, 8 * SAMPLES)?, texts.sentences(25, SAMPLES)?);
    let (chat, paragraphs) = (texts.cut(30, SAMPLES)?, texts.paragraphs(SAMPLES)?);
    let typical = |name: &str, seconds: Vec<f64>, target| table::wait(name, percentile(&seconds, 95), p, target);
    table::begin("Language server");

    let starts: Vec<f64> = (0..9).map(|_| Editor::open(bench, 100_000, &[]).first_result).collect();
    table::wait("Start to the first diagnostics of 100 KB", percentile(&starts, 50), p, Target::AtMost(75.0));
    let mut ordinary = Editor::open(bench, 100_000, &[&lines[..20], &sentences[..20]]);
    ordinary.ask("textDocument/completion", 0..20, false)?;
    ordinary.edit(0..20, &lines[20..40]);
    ordinary.client.analysed(URI, ordinary.version);
    table::memory("Peak memory, 100 KB", ordinary.peak(), 150.0);
    let first_hover = ordinary.ask("textDocument/hover", 20..40, false)?[0];
    table::memory("The same after hovers, with the translator", ordinary.peak(), 150.0);
    table::wait("The first hover, which loads the translator", first_hover, p, Target::None);
    drop(ordinary);

    let kinds = [&lines[part(0)], &lines[part(1)], &lines[part(2)], &lines[part(3)], &sentences, &chat, &paragraphs];
    let mut book = Editor::open(bench, 10_000_000, &kinds);
    table::wait("Start to the first diagnostics of 10 MB", book.first_result, p, Target::None);
    typical("Completion", book.ask("textDocument/completion", part(0), false)?, Target::AtMost(5.0));
    typical("Completion in a chat line", book.ask("textDocument/completion", part(5), false)?, Target::None);
    typical("Completion in a paragraph", book.ask("textDocument/completion", part(6), false)?, Target::None);
    typical("An edited line's diagnostics", book.edit(part(0), &lines[part(4)]), Target::AtMost(3.0));
    typical("Code actions on a selection", book.ask("textDocument/codeAction", part(1), true)?, Target::None);
    // Loads the translator.
    book.ask("textDocument/hover", 0..1, false)?;
    let translated = book.ask("textDocument/hover", part(4), false)?;
    book.client.configure(json!({ "hoverTranslation": false }));
    typical("Word hover", book.ask("textDocument/hover", part(2), false)?, Target::AtMost(10.0));
    typical("Hover with a 25-word translation", translated, Target::AtMost(40.0));
    typical("Readings with glosses", book.ask("shakkil/readings", part(3), false)?, Target::None);
    typical("Preview of 40 passages", book.ask("shakkil/preview", 0..20, false)?, Target::None);
    typical("Next finding", book.ask("shakkil/nextFinding", part(3), false)?, Target::None);
    ensure!(book.is_analysing(), "the document was analysed before the requests were over");

    book.client.analysed(URI, book.version);
    table::plain("All 10 MB analysed, with the above", &duration(book.started.elapsed().as_secs_f64()));
    let mut page = Editor::open(bench, 10_000, &[&lines[..10]]);
    page.client.analysed(URI, 1);
    let (mut large, mut small) = (Vec::new(), Vec::new());
    for texts in lines[part(5).start..].chunks(30) {
        large.extend(book.edit(part(0), texts));
        small.extend(page.edit(0..10, texts));
    }
    let (large, small) = (percentile(&large, 50), percentile(&small, 50));
    table::row(
        "An edit in the analysed 10 MB, median",
        &duration(large),
        large / small,
        "× 10 KB",
        Target::AtMost(SAME),
    );
    table::plain("The most diagnostics that an edit sent", &format!("{} KB", book.most_bytes.div_ceil(1000)));
    table::memory("Peak memory, 10 MB", book.peak(), 400.0);
    Ok(())
}

pub fn scale(bench: &Bench) -> Result<()> {
    let lines = bench.texts.cut(100, 2 * SAMPLES)?;
    let [small, large] = [10_000_000, 100_000_000].map(|bytes| {
        let mut editor = Editor::open(bench, bytes, &[&lines[part(0)]]);
        let edit = percentile(&editor.edit(part(0), &lines[part(1)]), 50);
        editor.client.analysed(URI, editor.version);
        ([editor.first_result, edit, editor.started.elapsed().as_secs_f64()], editor.peak())
    });
    table::begin("Language server, 100 MB");
    let names = ["Start to the first diagnostics", "An edited line's diagnostics, median", "All analysed"];
    for (name, (small, large)) in names.into_iter().zip(small.0.into_iter().zip(large.0)) {
        table::row(name, &duration(large), large / small, "× 10 MB", Target::AtMost(10.0 * SAME));
    }
    if let Some((small, large)) = small.1.zip(large.1) {
        table::row("Peak memory", &format!("{large:.0} MB"), large / small, "× 10 MB", Target::AtMost(10.0));
    }
    Ok(())
}
