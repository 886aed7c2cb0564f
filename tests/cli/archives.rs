//! DOCX and EPUB.

use std::io::Cursor;

use crate::common::{feed, shakkil};
use crate::fixtures::{FIRST, Files, Folder, SECOND, SOUND, docx, epub, paragraph, part, unzip, vowelled, zip};

/// `sentence` with bars around the first waw and its marks.
pub fn split(sentence: &str) -> String {
    let (before, rest) = sentence.split_at(sentence.find('و').unwrap());
    let (waw, after) = rest.split_at(rest.find('ل').unwrap());
    [before, waw, after].join("|")
}

fn rich_docx(first: &str, second: &str) -> Files {
    let table = format!("<w:tbl><w:tr><w:tc>{}</w:tc></w:tr></w:tbl>", paragraph(second));
    let boxed = format!("<w:txbxContent>{}</w:txbxContent>", paragraph(first));
    let left_alone = r#"<w:p><w:del w:id="5"><w:r><w:delText>محذوف</w:delText></w:r></w:del>
        <w:moveFrom><w:r><w:t>منقول</w:t></w:r></w:moveFrom><w:r><w:instrText>REF علامة</w:instrText></w:r>
        <m:oMath><m:r><m:t>س</m:t></m:r></m:oMath><w:r><w:rPr><w:rStyle w:val="VerbatimChar"/></w:rPr><w:t>كود</w:t></w:r>
        <w:r><w:tab/><w:t>https://example.org/مسار?a&amp;ب</w:t></w:r></w:p>"#;
    let (start, end) = second.split_once(' ').unwrap();
    let around_box = format!(
        "<w:p><w:r><w:t>{start}</w:t><w:br/><mc:AlternateContent><mc:Choice>{boxed}</mc:Choice>\
        <mc:Fallback>{boxed}</mc:Fallback></mc:AlternateContent><w:t>{end}</w:t></w:r></w:p>"
    );
    docx(&[&paragraph(&split(first)), &table, left_alone, &around_box].concat(), second, first)
}

fn rich_epub(first: &str, second: &str) -> Files {
    let first = split(first).replacen('|', "<em>", 1).replace('|', "</em>");
    epub(&format!("<p id=\"فقرة\">{first}</p>&nbsp;<pre>كود</pre>"), &format!("<aside>{second}</aside>"))
}

#[test]
fn only_the_prose_changes_and_as_plain_text_would() {
    let (first, second) = (vowelled(FIRST), vowelled(SECOND));
    for (name, build) in [("a.docx", rich_docx as fn(&str, &str) -> Files), ("a.epub", rich_epub)] {
        let folder = Folder::new().with(name, zip(&build(FIRST, SECOND)));
        folder.run(&format!("diacritize --write {name}"));
        let marked = folder.bytes(name);
        assert!(unzip(&marked) == build(&first, &second), "{name}");
        assert!(feed(&mut shakkil(&["diacritize"]), &marked).stdout == marked, "{name}");
        folder.run(&format!("strip --write {name}"));
        assert!(unzip(&folder.bytes(name)) == build(FIRST, SECOND), "{name}");
    }
}

#[test]
fn an_epub_is_read_in_spine_order_and_keeps_its_mimetype_unpacked() {
    let folder = Folder::new().with("a.epub", zip(&epub("نَعَمْ", "لَا")));
    assert_eq!(folder.run("strip --diff a.epub"), "--- a.epub\n+++ a.epub\n@@ -1,2 +1,2 @@\n-نَعَمْ\n+نعم\n-لَا\n+لا\n");
    folder.run("strip --write a.epub");
    assert_eq!(&folder.bytes("a.epub")[30..58], b"mimetypeapplication/epub+zip");
}

#[test]
fn a_space_that_comes_to_the_edge_of_a_run_is_kept() {
    let body = "<w:p><w:r><w:t>ذهب</w:t></w:r><w:r><w:t>\u{64e} الولد</w:t></w:r></w:p>";
    let folder = Folder::new().with("a.docx", zip(&docx(body, "", "")));
    folder.run("strip --write a.docx");
    assert!(part(&folder.bytes("a.docx"), "word/document.xml").contains(r#"<w:t xml:space="preserve"> الولد"#));
}

#[test]
fn damaged_and_hostile_archives_are_refused_and_left_whole() {
    let sound = || docx(&paragraph(SOUND), "", "");
    let plus = |mut files: Files, name: &str, bytes: Vec<u8>| {
        files.retain(|(old, _)| old != name);
        files.push((name.into(), bytes));
        zip(&files)
    };
    // The last file's size in the archive's directory, made too small.
    let mut lying = plus(sound(), "word/document.xml", vec![b' '; 1 << 20]);
    let directory =
        zip::ZipArchive::new(Cursor::new(&lying)).unwrap().by_name("word/document.xml").unwrap().central_header_start();
    lying[directory as usize + 24..][..4].copy_from_slice(&100_u32.to_le_bytes());
    let laughs = r#"<!DOCTYPE d [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]><w:document><w:t>&b;</w:t></w:document>"#;
    let lock = r#"<encryption><CipherReference URI="two.xhtml"/></encryption>"#;
    for (bytes, reason) in [
        (plus(sound(), "word/media/a.bin", vec![0; 65 << 20]), "zip bomb"),
        (lying, "zip bomb"),
        (zip(&docx("\n<w:p><w:r></w:p>", "", "")), "word/document.xml has broken XML on line 3"),
        (zip(&docx(&"<w:p>".repeat(2000), "", "")), "nested more than"),
        (plus(sound(), "word/header1.xml", "<w:hdr><w:p>".into()), "before its elements are closed"),
        (plus(sound(), "word/document.xml", laughs.into()), "entity"),
        (zip(&epub(SOUND, "<p>")), "two.xhtml has broken XML on line 4"),
        (plus(epub(SOUND, ""), "META-INF/encryption.xml", lock.into()), "DRM"),
        (zip(&sound())[..900].to_vec(), "not a whole DOCX or EPUB"),
        (SOUND.into(), "not a whole DOCX or EPUB"),
        (plus(Vec::new(), "notes.txt", Vec::new()), "neither a DOCX nor an EPUB"),
    ] {
        let folder = Folder::new().with("a.docx", &bytes);
        folder.refuses("strip --write a.docx", reason);
        assert!(folder.bytes("a.docx") == bytes && folder.count() == 1, "{reason}");
    }
}
