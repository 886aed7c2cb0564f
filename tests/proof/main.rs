//! `shakkil proof` over HTTP: who is let in, and what reaches the disk. The page itself is tested in `tests/browser`.

#[path = "../common/mod.rs"]
mod common;

use std::fs;
use std::io::{BufRead, BufReader, Cursor, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout};

use serde_json::{Value, json};
use tempfile::TempDir;

struct Proof {
    child: Child,
    printed: BufReader<ChildStdout>,
    host: String,
    file: PathBuf,
    _folder: TempDir,
}

impl Drop for Proof {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

struct Reply {
    status: u16,
    head: String,
    body: String,
}

impl Proof {
    fn start(name: &str, bytes: &[u8]) -> Self {
        let folder = TempDir::new().unwrap();
        let file = folder.path().join(name);
        fs::write(&file, bytes).unwrap();
        let mut child = common::shakkil(&["proof", "--device=cpu", "--threads=1"]).arg(&file).spawn().unwrap();
        let printed = BufReader::new(child.stdout.take().unwrap());
        Self { child, printed, host: String::new(), file, _folder: folder }
    }

    /// The path of the next address that it prints.
    fn invitation(&mut self) -> String {
        let mut line = String::new();
        self.printed.read_line(&mut line).unwrap();
        let (host, path) = line.trim().strip_prefix("http://").and_then(|rest| rest.split_once('/')).expect(&line);
        self.host = host.into();
        format!("/{path}")
    }

    /// Comes in as a browser does, and gives the page's path.
    fn enter(&self, invitation: &str) -> String {
        let reply = self.get(invitation);
        assert_eq!(reply.status, 303);
        reply.head.lines().find_map(|line| line.strip_prefix("Location: ")).unwrap().into()
    }

    fn send(&self, request: &str, headers: &[String], body: &str) -> Reply {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        write!(
            stream,
            "{request} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    fn get(&self, path: &str) -> Reply {
        self.send(&format!("GET {path}"), &[format!("Host: {}", self.host)], "")
    }

    fn call(&self, home: &str, call: Value) -> Reply {
        let headers = [format!("Host: {}", self.host), format!("Origin: http://{}", self.host)];
        self.send(&format!("POST {home}call"), &headers, &call.to_string())
    }
}

fn entered(name: &str, bytes: &[u8]) -> (Proof, String) {
    let mut proof = Proof::start(name, bytes);
    let invitation = proof.invitation();
    let home = proof.enter(&invitation);
    (proof, home)
}

fn replace(was: &str, span: [usize; 2], text: &str) -> Value {
    json!({"call": "replace", "passage": 0, "was": was, "offset": span[0], "end": span[1], "text": text})
}

#[test]
fn the_address_is_on_loopback_and_works_once() {
    let mut proof = Proof::start("a.txt", "كتب".as_bytes());
    let invitation = proof.invitation();
    assert!(proof.host.starts_with("127.0.0.1:"));
    for path in ["/", "/call", &invitation[..invitation.len() - 1], &format!("{invitation}/")] {
        assert_eq!(proof.get(path).status, 403, "{path}");
    }
    let home = proof.enter(&invitation);
    assert_eq!(proof.get(&home).status, 200);
    assert_eq!(proof.get(&invitation).status, 403);

    let another = proof.invitation();
    assert_ne!(another, invitation);
    assert_eq!(proof.enter(&another), home);
}

#[test]
fn another_host_or_origin_is_refused() {
    let (proof, home) = entered("a.txt", "كتب".as_bytes());
    let (host, origin) = (format!("Host: {}", proof.host), format!("Origin: http://{}", proof.host));
    let status = |headers: &[String]| proof.send(&format!("POST {home}call"), headers, r#"{"call":"state"}"#).status;
    assert_eq!(status(&[host.clone(), origin.clone()]), 200);
    assert_eq!(status(std::slice::from_ref(&host)), 403);
    assert_eq!(status(&["Host: site.example".into(), origin.clone()]), 403);
    for other in ["Origin: http://site.example".into(), "Origin: null".into(), format!("{origin}0")] {
        assert_eq!(status(&[host.clone(), other]), 403);
    }
    assert_eq!(proof.send(&format!("GET {home}"), &["Host: site.example".into()], "").status, 403);
}

#[test]
fn a_bad_or_stale_call_changes_nothing() {
    let text = "😀 كتب الدرس";
    let (proof, home) = entered("a.md", text.as_bytes());
    let refused = [
        json!({"call": "shred"}),
        json!({"call": "readings", "passage": 9, "was": text, "offset": 0}),
        replace("😀 كتب الدرس.", [3, 6], "كَتَبَ"),
        replace(text, [1, 6], "كَتَبَ"),
        replace(text, [6, 3], "كَتَبَ"),
        replace(text, [3, 99], "كَتَبَ"),
        replace(text, [3, 6], "<b>كتب"),
        replace(text, [3, 6], ""),
    ];
    for call in refused {
        assert_eq!(proof.call(&home, call.clone()).status, 400, "{call}");
    }
    assert_eq!(proof.call(&home, json!({"call": "passages", "start": 7, "count": u64::MAX})).status, 200);
    assert_eq!(proof.call(&home, json!({"call": "save"})).status, 200);
    assert_eq!(fs::read_to_string(&proof.file).unwrap(), text);
}

#[test]
fn the_house_style_is_read_again_when_it_changes() {
    let (proof, home) = entered("a.txt", "قرأ الولد كتابا جديدا".as_bytes());
    let shown = || proof.call(&home, json!({"call": "passages", "start": 0, "count": 1})).body;
    assert!(shown().contains("كِتَابًا"));
    fs::write(proof.file.with_file_name("shakkil.toml"), "fathatan = \"on-alif\"").unwrap();
    assert!(shown().contains("كِتَاباً"));
}

#[test]
fn a_word_split_across_docx_runs_is_corrected_in_place() {
    let body = |first: &str, second: &str| {
        let runs = format!("<w:r><w:t>{first}</w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t>{second}</w:t></w:r>");
        let namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
        format!(r#"<w:document xmlns:w="{namespace}"><w:body><w:p>{runs}</w:p></w:body></w:document>"#)
    };
    let types = r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Override
        PartName="/word/document.xml"
        ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>"#;
    let mut docx = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in [("[Content_Types].xml", types), ("word/document.xml", &body("كت", "ب"))] {
        docx.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        docx.write_all(content.as_bytes()).unwrap();
    }
    let (proof, home) = entered("a.docx", docx.finish().unwrap().get_ref());
    let saved = |path: &Path| {
        let mut docx = zip::ZipArchive::new(fs::File::open(path).unwrap()).unwrap();
        std::io::read_to_string(docx.by_name("word/document.xml").unwrap()).unwrap()
    };
    // The second save must start from the file as it was opened, and not take the first for a stranger's.
    for (was, end, text, runs) in [("كتب", 3, "كَتَبَ", ["كَتَ", "بَ"]), ("كَتَبَ", 6, "كُتُبٌ", ["كُتُ", "بٌ"])]
    {
        assert_eq!(proof.call(&home, replace(was, [0, end], text)).status, 200);
        assert_eq!(proof.call(&home, json!({"call": "save"})).status, 200);
        assert_eq!(saved(&proof.file), body(runs[0], runs[1]));
    }
}
