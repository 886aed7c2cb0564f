//! Small files of every format, and a folder to run commands in.

use std::fs;
use std::io::{Cursor, Read, Write};
use std::path::PathBuf;
use std::process::{Command, Output};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::common::{feed, run, shakkil};

pub const FIRST: &str = "ذهب الولد إلى المدرسة في الصباح.";
pub const SECOND: &str = "قرأ المعلم الدرس على الطلاب.";
/// A word with two vowels on one letter, in a sentence that has no other fault.
pub const FAULTY: &str = "ذَهَبَ الْوَُلَدُ إِلَى الْمَدْرَسَةِ.";
pub const SOUND: &str = "ذَهَبَ الْوَلَدُ إِلَى الْمَدْرَسَةِ.";

/// `text` diacritized as plain text.
pub fn vowelled(text: &str) -> String {
    run(&["diacritize"], text)
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }

    /// `shakkil` with these words as its arguments.
    pub fn command(&self, words: &str) -> Command {
        let mut command = shakkil(&words.split(' ').collect::<Vec<_>>());
        command.current_dir(&self.0);
        command
    }

    /// The output of a command that must end with `status`.
    #[track_caller]
    pub fn ending(&self, words: &str, status: i32) -> Output {
        let output = feed(&mut self.command(words), b"");
        assert_eq!(output.status.code(), Some(status), "{words}: {}", String::from_utf8_lossy(&output.stderr));
        output
    }

    #[track_caller]
    pub fn run(&self, words: &str) -> String {
        String::from_utf8(self.ending(words, 0).stdout).unwrap()
    }

    /// Checks that a command fails with `reason` in its message.
    #[track_caller]
    pub fn refuses(&self, words: &str, reason: &str) {
        let message = String::from_utf8(self.ending(words, 2).stderr).unwrap();
        assert!(message.contains(reason), "{words}: {message}");
    }

    /// The findings of `check`, which must have some.
    #[track_caller]
    pub fn findings(&self, words: &str) -> Vec<serde_json::Value> {
        serde_json::from_slice(&self.ending(&format!("check --format json {words}"), 1).stdout).unwrap()
    }
}

pub type Files = Vec<(String, Vec<u8>)>;

pub fn zip(files: &Files) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let method = if name == "mimetype" { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        zip.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn unzip(bytes: &[u8]) -> Files {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).unwrap();
    let file = |index| {
        let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (file.name().to_owned(), bytes)
    };
    (0..ZipArchive::new(Cursor::new(bytes)).unwrap().len()).map(file).collect()
}

/// The text of one file in an archive.
pub fn part(archive: &[u8], name: &str) -> String {
    String::from_utf8(unzip(archive).into_iter().find(|(found, _)| found == name).unwrap().1).unwrap()
}

fn files(list: &[(&str, &str)]) -> Files {
    list.iter().map(|&(name, text)| (name.into(), text.into())).collect()
}

/// A paragraph with a run for each part of `text` between bars. Every second run is bold.
pub fn paragraph(text: &str) -> String {
    let run =
        |(text, bold)| format!(r#"<w:r><w:rPr>{bold}<w:rtl/></w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>"#);
    let runs: String = text.split('|').zip(["", "<w:bCs/>"].into_iter().cycle()).map(run).collect();
    format!("<w:p><w:pPr><w:bidi/></w:pPr>{runs}</w:p>")
}

/// A document with `body`, a last paragraph that refers to a footnote, and a header.
pub fn docx(body: &str, note: &str, header: &str) -> Files {
    const SCHEMAS: &str = "http://schemas.openxmlformats.org";
    let relations = format!("{SCHEMAS}/officeDocument/2006/relationships");
    let root = |name: &str, content: &str| {
        let spaces = format!(r#"xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:r="{relations}""#);
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\r\n<w:{name} {spaces}>{content}</w:{name}>")
    };
    let links = |links: &[(&str, &str)]| {
        let link = |(kind, to): &(&str, &str)| {
            format!(r#"<Relationship Id="{kind}" Type="{relations}/{kind}" Target="{to}"/>"#)
        };
        let links: String = links.iter().map(link).collect();
        format!(r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{links}</Relationships>"#)
    };
    let types =
        [("document", "document.main"), ("footnotes", "footnotes"), ("header1", "header")].map(|(name, kind)| {
            let kind = format!("application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml");
            format!(r#"<Override PartName="/word/{name}.xml" ContentType="{kind}"/>"#)
        });
    let types = format!(
        r#"<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="xml" ContentType="application/xml"/>
        <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{}</Types>"#,
        types.concat()
    );
    let body = format!(
        r#"<w:body>{body}<w:p><w:r><w:footnoteReference w:id="2"/></w:r></w:p>
        <w:sectPr><w:headerReference w:type="default" r:id="header"/></w:sectPr></w:body>"#
    );
    let notes = format!(
        r#"<w:footnote w:type="separator" w:id="0"><w:p/></w:footnote>
        <w:footnote w:type="continuationSeparator" w:id="1"><w:p/></w:footnote>
        <w:footnote w:id="2">{}</w:footnote>"#,
        paragraph(note)
    );
    files(&[
        ("[Content_Types].xml", &types),
        ("_rels/.rels", &links(&[("officeDocument", "word/document.xml")])),
        ("word/_rels/document.xml.rels", &links(&[("footnotes", "footnotes.xml"), ("header", "header1.xml")])),
        ("word/document.xml", &root("document", &body)),
        ("word/footnotes.xml", &root("footnotes", &notes)),
        ("word/header1.xml", &root("hdr", &paragraph(header))),
        ("customXml/item1.xml", "<title>كتاب القراءة</title>"),
    ])
}

/// A book of two chapters, which its manifest lists out of order.
pub fn epub(first: &str, second: &str) -> Files {
    let page = |body: &str| {
        let head = "<?xml version=\"1.0\"?>\n<!DOCTYPE html>\n<html xmlns=\"http://www.w3.org/1999/xhtml\">";
        format!("{head}<head><title/><style>/* نمط */</style></head>\n<body>{body}</body></html>")
    };
    let package = r#"<package xmlns="http://www.idpf.org/2007/opf"><metadata><title>كتاب القراءة</title></metadata>
        <manifest><item id="b" href="../two.xhtml" media-type="application/xhtml+xml"/>
        <item id="a" href="part%20one.xhtml" media-type="application/xhtml+xml"/></manifest>
        <spine><itemref idref="a"/><itemref idref="b"/></spine></package>"#;
    files(&[
        ("mimetype", "application/epub+zip"),
        ("META-INF/container.xml", r#"<container><rootfile full-path="book/book.opf"/></container>"#),
        ("book/book.opf", package),
        ("two.xhtml", &page(second)),
        ("book/part one.xhtml", &page(first)),
    ])
}
