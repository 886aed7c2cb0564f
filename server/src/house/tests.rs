use shakkil_engine::Code;

use super::*;

fn fault(text: &str) -> String {
    House::parse(Path::new(FILE_NAME), text).unwrap_err().to_string()
}

fn ignore() -> Ignore {
    Ignore { code: Code::SuspectMark, word: "قَلَمُ".into(), before: "في".into(), after: String::new() }
}

/// The file after `change` has worked on a document beside it.
fn after(text: &str, change: impl Fn(&Path) -> anyhow::Result<PathBuf>) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(FILE_NAME), text).unwrap();
    fs::read_to_string(change(&folder.path().join("book.md")).unwrap()).unwrap()
}

#[test]
fn a_version_1_file_opens_whole() {
    let text = "version = 1\nconvention = 'corpus'\nmarking = 'no-case-endings'\nfathatan = 'on-alif'\n\
        order = 'vowel-first'\nconfidence-threshold = 1\nwords = ['عُمَان']\n\
        [[ignore]]\ncode = 'suspect-mark'\nword = 'قَلَمُ'\nbefore = 'في'\n";
    let House { style, checks, .. } = House::parse(Path::new(FILE_NAME), text).unwrap();
    assert_eq!((style.convention, style.marking), (Convention::Corpus, Marking::NoCaseEndings));
    assert_eq!((style.fathatan, style.order), (Fathatan::OnAlif, Order::VowelFirst));
    assert!(!style.words.is_empty());
    assert_eq!((checks.confidence_threshold, checks.ignores), (1.0, [ignore()].into()));
}

#[test]
fn faults_are_reported_with_their_lines() {
    assert!(fault("version = 1\n\nmarkng = 'all'").starts_with("shakkil.toml:3: unknown key `markng`"));
    assert!(fault("\u{feff}# style\r\nmarking = 'some'").starts_with("shakkil.toml:2: unknown variant `some`"));
    assert!(fault("words = [\n'عُمَان',\n'عمان']").starts_with("shakkil.toml:3: each entry"));
    assert!(fault("\nconfidence-threshold = 50").starts_with("shakkil.toml:2: `confidence-threshold`"));
    assert_eq!(fault("colour = 1\nversion = 2"), "shakkil.toml:2: this release of Shakkil reads version 1, not 2");
}

#[test]
fn the_nearest_file_above_governs() {
    let root = tempfile::tempdir().unwrap();
    let root = root.path().canonicalize().unwrap();
    fs::create_dir_all(root.join("poems/old")).unwrap();
    fs::write(root.join(FILE_NAME), "").unwrap();
    fs::write(root.join("poems").join(FILE_NAME), "").unwrap();
    assert_eq!(House::locate(&root.join("poems/old/a.txt")), Some(root.join("poems").join(FILE_NAME)));
    assert_eq!(House::locate(&root.join("poems/../a.txt")), Some(root.join(FILE_NAME)));
}

#[test]
fn a_missing_file_is_made_in_the_root() {
    let root = tempfile::tempdir().unwrap();
    let document = root.path().join("part/one.md");
    for _ in 0..2 {
        add_ignore(&document, Some(root.path()), &ignore()).unwrap();
        add_word(&document, Some(root.path()), "عُمَان").unwrap();
    }
    assert_eq!(
        fs::read_to_string(root.path().join(FILE_NAME)).unwrap(),
        "version = 1\nwords = [\n    \"عُمَان\",\n]\n\n[[ignore]]\ncode = \"suspect-mark\"\nword = \"قَلَمُ\"\nbefore = \"في\"\n"
    );
}

#[test]
fn comments_and_line_ends_outlive_a_write() {
    let text = "\u{feff}# Ours\r\nversion = 1\r\nwords = [\r\n    'عُمَان' # the country\r\n]\r\n";
    assert_eq!(
        after(text, |document| add_word(document, None, "جُدَّة")),
        "\u{feff}# Ours\r\nversion = 1\r\nwords = [\r\n    'عُمَان', # the country\r\n    \"جُدَّة\",\r\n]\r\n"
    );
    assert_eq!(after(text, |document| add_word(document, None, "عَمَّان")), text.replace("'عُمَان'", "\"عَمَّان\""));
    let inline = after("ignore = []", |document| add_ignore(document, None, &ignore()));
    assert_eq!(House::parse(Path::new(FILE_NAME), &inline).unwrap().checks.ignores, [ignore()].into());
}
