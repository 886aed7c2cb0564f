//! The command line: whole processes, start-up included.

use std::io::{Cursor, Write};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::client::megabytes;
use super::table::{self, Target, duration, percentile, rate};
use super::texts::characters;
use super::{Bench, peers};

/// The most that a tenfold input may raise a memory that is called flat.
const FLAT: f64 = 1.2;

pub struct Run {
    seconds: f64,
    megabytes: Option<f64>,
}

pub fn time(command: &mut Command) -> Result<Run> {
    let (start, ended) = (Instant::now(), AtomicBool::new(false));
    let child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let pid = child.id();
    std::thread::scope(|scope| {
        let watcher = scope.spawn(|| {
            let mut peak = None;
            while !ended.load(Ordering::Relaxed) {
                peak = megabytes(pid, "VmHWM").or(peak);
                std::thread::sleep(Duration::from_millis(20));
            }
            peak
        });
        let (output, seconds) = (child.wait_with_output(), start.elapsed().as_secs_f64());
        ended.store(true, Ordering::Relaxed);
        let output = output?;
        // A check with findings exits with 1.
        ensure!(
            matches!(output.status.code(), Some(0 | 1)),
            "{command:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(Run { seconds, megabytes: watcher.join().ok().flatten() })
    })
}

fn escaped(line: &str) -> String {
    line.replace('&', "&amp;").replace('<', "&lt;")
}

fn docx(lines: &[String]) -> Result<Vec<u8>> {
    const SCHEMAS: &str = "http://schemas.openxmlformats.org";
    const MAIN: &str = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml";
    let paragraph =
        |line: &String| format!("<w:p><w:r><w:rPr><w:rtl/></w:rPr><w:t>{}</w:t></w:r></w:p>", escaped(line));
    let body: String = lines.iter().map(paragraph).collect();
    let types = format!(r#"<Override PartName="/word/document.xml" ContentType="{MAIN}"/>"#);
    let kind = format!("{SCHEMAS}/officeDocument/2006/relationships/officeDocument");
    let link = format!(r#"<Relationship Id="r1" Type="{kind}" Target="word/document.xml"/>"#);
    let namespace = format!("{SCHEMAS}/wordprocessingml/2006/main");
    let parts = [
        ("[Content_Types].xml", format!(r#"<Types xmlns="{SCHEMAS}/package/2006/content-types">{types}</Types>"#)),
        (
            "_rels/.rels",
            format!(r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{link}</Relationships>"#),
        ),
        ("word/document.xml", format!(r#"<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>"#)),
    ];
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        archive.start_file(name, zip::write::SimpleFileOptions::default())?;
        archive.write_all(xml.as_bytes())?;
    }
    Ok(archive.finish()?.into_inner())
}

pub fn run(bench: &Bench) -> Result<()> {
    let on = |threads: &str, args: &[&str], name: &str, bytes: &[u8]| {
        time(bench.shakkil(args).args(["--threads", threads]).arg(bench.write(name, bytes)?))
    };
    let on_lines = |threads, args: &[&str], lines: &[String]| on(threads, args, "in.txt", lines.join("\n").as_bytes());
    let (texts, (book, vowelled)) = (&bench.texts, bench.texts.book());

    table::begin("Command line");
    let mut alone = 0.0;
    let inputs = [
        ("chat lines", &texts.cut(30, 5000)?[..], Target::None),
        ("paragraphs", &texts.paragraphs(250)?, Target::None),
        ("book", book, Target::AtLeast(3.0)),
    ];
    for (name, lines, target) in inputs {
        let peer = |peer, lines| anyhow::Ok(characters(lines) / bench.peers.time(peer, lines)?.iter().sum::<f64>());
        alone = on_lines("1", &["diacritize"], lines)?.seconds;
        let (ours, rawi) = (characters(lines) / alone, peer(peers::RAWI, lines)?);
        table::row(&format!("`diacritize`, {name}"), &rate(ours), ours / rawi, "× rawi", target);
        table::plain(&format!("rawi-v3-int8, {name}"), &rate(rawi));
        let dengjen = peer(peers::DENGJEN, &lines[..lines.len() / 8])?;
        table::row(&format!("dengjen, {name}"), &rate(dengjen), dengjen / rawi, "× rawi", Target::None);
    }
    let paired = on_lines("2", &["diacritize"], book)?;
    let (speed, gain) = (rate(characters(book) / paired.seconds), alone / paired.seconds);
    table::row("`diacritize`, book, two threads", &speed, gain, "× one thread", Target::AtLeast(1.8));
    table::memory("Its peak memory", paired.megabytes, 150.0);

    let starts = texts.cut(100, 15)?.into_iter().map(|line| Ok(on_lines("1", &["diacritize"], &[line])?.seconds));
    let start = percentile(&starts.collect::<Result<Vec<_>>>()?, 50);
    table::wait("`diacritize`, one line, start to exit", start, bench.p, Target::AtMost(75.0));

    let html: String = book.iter().map(|line| format!("<p>{}</p>\n", escaped(line))).collect();
    let strip = time(Command::new(&bench.binary).arg("strip").arg(bench.write("in.txt", vowelled.join("\n"))?))?;
    let others = [
        ("`diacritize`, book in Markdown", on("1", &["diacritize"], "in.md", book.join("\n\n").as_bytes())?),
        ("`diacritize`, book in HTML", on("1", &["diacritize"], "in.html", html.as_bytes())?),
        ("`strip`, book", strip),
    ];
    for (name, run) in others {
        table::row(name, &duration(run.seconds), run.seconds / alone, "× plain book", Target::None);
    }

    let marked = on("1", &["diacritize", "--output", "out.docx"], "in.docx", &docx(book)?)?.seconds;
    table::row("`diacritize`, book in DOCX", &duration(marked), marked / alone, "× plain book", Target::None);
    for (name, lines) in [("`check`, the same DOCX", book), ("`check`, the DOCX vowelled", vowelled)] {
        let checked = on("1", &["check"], "in.docx", &docx(lines)?)?.seconds;
        table::row(name, &duration(checked), checked / marked, "× diacritizing", Target::AtMost(3.0));
    }

    let sentences = texts.sentences(25, 100)?;
    let translated = on_lines("1", &["translate"], &sentences)?.seconds / sentences.len() as f64;
    table::wait("`translate`, for each 25-word sentence of 100", translated, bench.p, Target::None);

    let [small, large] = [1_000_000, 10_000_000].map(|bytes| on_lines("2", &["diacritize"], &texts.filling(bytes)));
    let (small, large) = (small?, large?);
    let (name, growth) = ("`diacritize`, 10 MB, two threads", large.seconds / small.seconds);
    table::row(name, &duration(large.seconds), growth, "× 1 MB", Target::AtMost(10.0));
    if let Some((small, large)) = small.megabytes.zip(large.megabytes) {
        table::row("Its peak memory", &format!("{large:.0} MB"), large / small, "× 1 MB", Target::AtMost(FLAT));
    }
    Ok(())
}
