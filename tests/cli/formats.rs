//! The promises, for text in every markup and encoding.

use shakkil_text::strip;

use crate::common::{cases, run};
use crate::fixtures::{FIRST, Folder, SECOND, vowelled};

/// Each has the first sentence at `@1`, wrapped and with a word split by `OPEN` and `CLOSE`, and the second at `@2`.
/// No other Arabic in them may change.
const SAMPLES: [(&str, &str, [&str; 2]); 6] = [
    ("a.txt", "@2\n\nhttps://example.org/مسار\n", ["", ""]),
    ("a.md", "---\ntitle: عنوان\n---\n@1\n\n```\nكود\n```\n\n- [@2](/مسار \"وصف\")\n\n`كود`\n\n$$س$$\n", ["**", "**"]),
    ("a.html", "<p title='وصف'>@1<pre>كود</pre><!-- تعليق --><li><a href=/مسار>@2</a>\n", ["<b>", "</b>"]),
    ("a.tex", "% تعليق\n\n@1\n\n\\[س\\]\n\\section{@2}\\label{باب}\n", ["\\emph{", "}"]),
    ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\n@1\n\n2\n00:00:03,000 --> 00:00:04,000\n@2\n", ["<i>", "</i>"]),
    ("a.vtt", "WEBVTT\n\nNOTE تعليق\n\nأول\n00:01.000 --> 00:02.000\n<v سامي>@2\n", ["", ""]),
];

fn sample(template: &str, [open, close]: [&str; 2], first: &str, second: &str) -> String {
    let [waw, lam] = [first.find('و').unwrap(), first.match_indices('ل').nth(1).unwrap().0];
    let first = [&first[..waw], open, &first[waw..lam], close, &first[lam..].replacen(' ', "\n", 1)].concat();
    template.replace("@1", &first).replace("@2", second)
}

#[test]
fn only_marks_change_in_every_shared_case() {
    for case in cases("only_marks_change.jsonl") {
        let (about, input) = (&case["about"], case["input"].as_str().unwrap());
        let output = vowelled(input);
        assert_eq!(strip(&output), strip(input), "{about}");
        assert!(output != input || about == "Quranic spelling", "{about} gained no marks");
        assert_eq!(vowelled(&output), output, "{about}");
    }
}

#[test]
fn a_sentence_has_one_result_in_every_markup_and_a_second_run_changes_nothing() {
    let (first, second) = (vowelled(FIRST), vowelled(SECOND));
    for line_end in ["\n", "\r\n", "\r"] {
        let saved = |text: String| format!("\u{feff}{}", text.replace('\n', line_end));
        let bare = SAMPLES.map(|(_, template, tags)| saved(sample(template, tags, FIRST, SECOND)));
        let marked = SAMPLES.map(|(_, template, tags)| saved(sample(template, tags, &first, &second)));
        let names = SAMPLES.map(|(name, ..)| name);
        let folder = names.iter().zip(&bare).fold(Folder::new(), |folder, (name, text)| folder.with(name, text));
        for (command, expected) in [("diacritize", &marked), ("diacritize", &marked), ("strip", &bare)] {
            folder.run(&format!("{command} --write {}", names.join(" ")));
            assert_eq!(&names.map(|name| folder.text(name)), expected, "{command}");
        }
    }
}

#[test]
fn standard_input_takes_its_markup_by_name() {
    assert_eq!(run(&["strip", "--markup", "markdown"], "نَعَمْ `لَا`"), "نعم `لَا`");
    assert_eq!(run(&["strip"], "نَعَمْ `لَا`"), "نعم `لا`");
}

#[test]
fn a_file_keeps_its_encoding() {
    type Encode = fn(&str) -> Vec<u8>;
    let encodings: [(&str, Encode); 4] = [
        ("", |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("", |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect()),
        (" --encoding utf-16le", |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        (" --encoding windows-1256", |text| encoding_rs::WINDOWS_1256.encode(text).0.into()),
    ];
    let bare = format!("{FIRST}\r\n\r\ncafé\r\n");
    let marked = vowelled(&bare);
    for (option, encode) in encodings {
        let folder = Folder::new().with("a.txt", encode(&bare)).with("a.md", encode(&bare));
        folder.run(&format!("diacritize --write a.txt a.md{option}"));
        assert_eq!([folder.bytes("a.txt"), folder.bytes("a.md")], [encode(&marked), encode(&marked)]);
    }
}

#[test]
fn a_file_that_would_be_misread_is_refused_with_its_cause() {
    let old = encoding_rs::WINDOWS_1256.encode(&format!("title\n{FIRST}")).0.into_owned();
    let wide: Vec<u8> = FIRST.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = Folder::new().with("old.txt", &old).with("wide.txt", wide).with("new.txt", FIRST);
    folder.refuses(
        "strip --write old.txt",
        "old.txt: line 2 is not valid UTF-8; name the file's encoding, as in --encoding",
    );
    assert_eq!(folder.bytes("old.txt"), old);
    folder.refuses("strip wide.txt", "--encoding utf-16le");
    folder.refuses("strip --encoding windows-1256 new.txt", "this text is UTF-8");
    folder.refuses("strip --encoding klingon new.txt", "try windows-1256");
    let folder = folder.with("a.pdf", "%PDF-1.7").with("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1");
    folder.refuses("strip a.pdf", "save the text as DOCX");
    folder.refuses("strip a.doc", "save it as a plain DOCX");
}

#[test]
fn the_house_style_governs_and_an_option_overrides_it() {
    let style = "convention = 'corpus'\nfathatan = 'on-alif'\nwords = ['عَمَّان']";
    let folder = Folder::new().with("shakkil.toml", style).with("part/a.txt", "قرأ كتابا في الطريق من البيت إلى عمان");
    let styled = folder.run("diacritize part/a.txt");
    assert!(["كِتَاباً", "عَم\u{651}\u{64e}ان"].iter().all(|word| styled.contains(word)), "{styled}");
    let folder = folder.with("part/b.txt", "خرج من البيت");
    assert!(folder.run("diacritize part/b.txt").contains("مِنْ"));
    assert!(folder.run("diacritize --convention standard part/b.txt").contains("مِنَ"));
    folder
        .with("shakkil.toml", "\nfathtan = 1")
        .refuses("diacritize part/a.txt", "shakkil.toml:2: unknown key `fathtan`");
}
