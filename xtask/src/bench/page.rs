//! The proofreading page's server, called as the page calls it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::Bench;
use super::client::megabytes;
use super::table::{self, Target, percentile};

const SAMPLES: usize = 40;

struct Page {
    server: Child,
    host: String,
    home: String,
}

impl Drop for Page {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

impl Page {
    fn send(&self, request: &str, body: &str) -> Result<String> {
        let (host, length, mut reply) = (&self.host, body.len(), String::new());
        let headers = format!("Host: {host}\r\nOrigin: http://{host}\r\nConnection: close\r\nContent-Length: {length}");
        let mut stream = TcpStream::connect(host)?;
        stream.write_all(format!("{request} HTTP/1.1\r\n{headers}\r\n\r\n{body}").as_bytes())?;
        stream.read_to_string(&mut reply)?;
        Ok(reply)
    }

    /// The seconds that it takes.
    fn call(&self, call: Value) -> Result<f64> {
        let start = Instant::now();
        let reply = self.send(&format!("POST {}call", self.home), &call.to_string())?;
        ensure!(reply.starts_with("HTTP/1.1 200"), "{call}: {reply}");
        Ok(start.elapsed().as_secs_f64())
    }
}

pub fn run(bench: &Bench) -> Result<()> {
    let sentences = bench.texts.sentences(25, SAMPLES + 1)?;
    let file = bench.write("book.txt", [&sentences, bench.texts.book().0].concat().join("\n"))?;
    let wait = |name: &str, seconds| table::wait(name, seconds, bench.p, Target::None);
    table::begin("Proofreading page");

    let (start, mut address) = (Instant::now(), String::new());
    let server =
        bench.shakkil(&["proof", "--no-open"]).arg(file).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut page = Page { server, host: String::new(), home: String::new() };
    BufReader::new(page.server.stdout.as_mut().context("no output")?).read_line(&mut address)?;
    let address = address.trim().strip_prefix("http://").and_then(|address| address.split_once('/'));
    let (host, invitation) = address.context("`shakkil proof` printed no address")?;
    page.host = host.into();
    let entered = page.send(&format!("GET /{invitation}"), "")?;
    page.home = entered.lines().find_map(|line| line.strip_prefix("Location: ")).context("not let in")?.into();
    let passages = |part: usize| page.call(json!({ "call": "passages", "start": part * 40, "count": 40 }));
    passages(0)?;
    wait("Start to the book's first 40 passages", start.elapsed().as_secs_f64());
    wait("40 more passages", percentile(&(1..=SAMPLES).map(passages).collect::<Result<Vec<_>>>()?, 95));

    for (name, call) in
        [("Readings with glosses", "readings"), ("Translation", "translate"), ("Replacing a word", "replace")]
    {
        let calls = sentences.iter().enumerate().map(|(at, was)| {
            let word = was.split(' ').next().unwrap_or_default();
            let (end, text) = (word.encode_utf16().count(), format!("{word}ُ"));
            page.call(json!({ "call": call, "passage": at, "was": was, "offset": 0, "end": end, "text": text }))
        });
        // The first may load the translator.
        wait(name, percentile(&calls.collect::<Result<Vec<_>>>()?[1..], 95));
    }
    for (name, call) in [("Diacritizing the book", "diacritize"), ("Saving it", "save")] {
        wait(name, page.call(json!({ "call": call }))?);
    }
    if let Some(peak) = megabytes(page.server.id(), "VmHWM") {
        table::plain("Peak memory", &format!("{peak:.0} MB"));
    }
    Ok(())
}
