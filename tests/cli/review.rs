//! Word comments and tracked changes, as LibreOffice reads them.

use std::process::Command;

use quick_xml::Reader;
use quick_xml::events::Event;

use crate::archives::split;
use crate::common::installed;
use crate::fixtures::{FAULTY, FIRST, Folder, SECOND, SOUND, docx, paragraph, part, vowelled, zip};

/// `review.docx` as LibreOffice saves it in another `format`, or anew.
fn opened(folder: &Folder, format: &str) -> Option<Vec<u8>> {
    installed("soffice").then(|| {
        let profile = format!("-env:UserInstallation=file://{}", folder.path("profile").display());
        let mut convert = Command::new("soffice");
        convert
            .args([&profile, "--headless", "--convert-to", format, "--outdir", "saved", "review.docx"])
            .current_dir(folder.path(""));
        assert!(convert.output().unwrap().status.success());
        folder.bytes(&format!("saved/review.{format}"))
    })
}

/// The text of each element called `name`, less that of any `without` inside it.
fn texts(xml: &str, name: &str, without: &str) -> Vec<String> {
    let (mut reader, mut found, mut depth) = (Reader::from_str(xml), Vec::new(), 0);
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) if tag.name().into_inner() == without => drop(reader.read_to_end(tag.name()).unwrap()),
            Event::Start(tag) if tag.name().into_inner() == name => {
                depth += 1;
                found.push(String::new());
            }
            Event::End(tag) if tag.name().into_inner() == name => depth -= 1,
            Event::Text(text) if depth > 0 => found.last_mut().unwrap().push_str(&text.into_inner()),
            Event::Eof => return found,
            _ => {}
        }
    }
}

#[test]
fn tracked_changes_give_the_result_if_accepted_and_the_original_if_rejected() {
    let inserted = format!(r#"<w:p><w:ins w:id="7" w:author="Writer"><w:r><w:t>{SECOND}</w:t></w:r></w:ins></w:p>"#);
    let folder = Folder::new().with("a.docx", zip(&docx(&(paragraph(&split(FIRST)) + &inserted), FIRST, SECOND)));
    folder.run("diacritize a.docx --track-changes --output review.docx");
    let (review, first, second) = (folder.bytes("review.docx"), vowelled(FIRST), vowelled(SECOND));
    assert!(folder.ending("diacritize review.docx --track-changes", 0).stdout == review, "a second run adds nothing");
    assert_eq!(texts(&part(&review, "word/header1.xml"), "w:p", "w:ins"), [SECOND]);
    for saved in [Some(review), opened(&folder, "docx")].into_iter().flatten() {
        let (body, notes) = (part(&saved, "word/document.xml"), part(&saved, "word/footnotes.xml"));
        assert_eq!(texts(&body, "w:p", "w:del")[..2], [first.as_str(), &second]);
        assert_eq!(texts(&body, "w:p", "w:ins")[..2], [FIRST, ""]);
        assert_eq!(["w:del", "w:ins"].map(|gone| texts(&notes, "w:p", gone).concat()), [&first, FIRST]);
        assert!(body.contains(r#"w:author="Shakkil""#) && body.contains(r#"w:author="Writer""#));
    }
    folder.with("a.txt", FIRST).refuses("strip --track-changes a.txt", "only on a DOCX");
}

#[test]
fn findings_become_comments_on_their_words_beside_those_already_there() {
    let body = paragraph(SOUND) + &paragraph(&split(FAULTY));
    let folder = Folder::new().with("a.docx", zip(&docx(&body, FAULTY, FAULTY)));
    let findings = folder.findings("a.docx --comments once.docx");
    let places: Vec<_> =
        findings.iter().map(|found| format!("{} {} {}", found["part"], found["line"], found["column"])).collect();
    assert_eq!(places, [r#""word/document.xml" 2 8"#, r#""word/footnotes.xml" 3 8"#, r#""word/header1.xml" 1 8"#]);
    assert_eq!(folder.findings("once.docx --comments review.docx").len(), 3);

    let review = folder.bytes("review.docx");
    let body = part(&review, "word/document.xml");
    assert_eq!(texts(&body, "w:p", "")[..2], [SOUND, FAULTY]);
    let marked = body.split_once("<w:commentRangeStart").unwrap().1.rsplit_once("<w:commentRangeEnd").unwrap().0;
    assert_eq!(marked.replace(|c: char| c.is_ascii(), ""), findings[0]["word"]);
    assert!(body.contains(r#"<w:footnoteReference w:id="2"/></w:r><w:r><w:commentReference"#));
    assert_eq!(texts(&part(&review, "word/comments.xml"), "w:comment", "").len(), 6);

    let Some(odf) = opened(&folder, "fodt") else { return };
    let comments = texts(&String::from_utf8(odf).unwrap(), "office:annotation", "");
    assert_eq!(comments.len(), 6, "{comments:?}");
    let expected =
        ["Shakkil", findings[0]["message"].as_str().unwrap(), findings[0]["suggestions"][0].as_str().unwrap()];
    assert!(comments.iter().all(|comment| expected.iter().all(|text| comment.contains(text))), "{comments:?}");
    let count = |place: &str| comments.iter().filter(|comment| comment.contains(place)).count();
    assert_eq!([count("In a header"), count("In a note")], [2, 2]);
}
