//! Seeded fuzzing of the DOCX and EPUB readers. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a longer run.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, contextualize_config};
use shakkil::manuscript::{Changes, Comment, Manuscript, ReadArgs};
use shakkil_text::edit::{Edit, apply};

use crate::fixtures::{FIRST, SECOND, docx, epub, paragraph, zip};

const ELEMENTS: &str =
    "w:p w:p w:r w:r w:r w:t w:t w:rPr w:ins w:del w:hyperlink mc:AlternateContent mc:Fallback m:oMath p b pre";
const LEAVES: &str = "<w:r><w:t>كتب</w:t></w:r>|<w:r><w:rPr/><w:t> في &amp; م</w:t><w:br/><w:t>ن</w:t></w:r>|\
    <w:p><w:r><w:t>ذهب</w:t></w:r></w:p>|الولد| |\n|&#1603;|<![CDATA[ب]]>|<!--ت-->|<w:t/>|<w:tab/>|<w:p/>|a.org/|<w:x w:id='4294967295'/>";

/// Well-formed XML that follows no schema.
fn tree() -> impl Strategy<Value = String> {
    select(Vec::from_iter(LEAVES.split('|'))).prop_map(String::from).prop_recursive(5, 40, 4, |inner| {
        let parts = (select(Vec::from_iter(ELEMENTS.split(' '))), prop::collection::vec(inner, 0..5));
        parts.prop_map(|(name, children)| format!("<{name}>{}</{name}>", children.concat()))
    })
}

fn open(bytes: Vec<u8>) -> anyhow::Result<Manuscript> {
    Manuscript::open(bytes, Path::new("a.docx"), ReadArgs::default())
}

/// Marks every letter in each way of writing, and checks that the result reads back as it should.
fn exercise(manuscript: &Manuscript) {
    let passages = manuscript.passages();
    let letters = |text: &str| {
        Vec::from_iter(text.match_indices(|c| matches!(c, 'ب'..='غ' | 'ف'..='ي')).map(|(at, _)| at..at + 2))
    };
    let mark = |letter: std::ops::Range<usize>| Edit { span: letter.end..letter.end, text: "\u{64e}".into() };
    let edits: Vec<Vec<_>> = passages.iter().map(|text| letters(text).into_iter().map(mark).collect()).collect();
    let marked: Vec<_> = passages.iter().zip(&edits).map(|(text, edits)| apply(text, edits)).collect();

    let (mut changes, mut comments, mut locator) = (Changes::new(manuscript), Vec::new(), manuscript.locator());
    for (passage, text) in passages.iter().enumerate() {
        changes.add(passage, &edits[passage]);
        for span in letters(text) {
            let [start, end] = locator.locate(passage, span.clone());
            assert!(start.column < end.column);
            comments.push(Comment { passage, span, english: "<&>".into(), arabic: "ب".into() });
        }
    }
    let marked: Vec<_> = marked.iter().map(String::as_str).collect();
    for (written, expected) in [
        (manuscript.edited(&edits), &marked),
        (changes.tracked(), &marked),
        (manuscript.commented(&comments), &passages),
    ] {
        if let Ok(bytes) = written {
            // Splitting a run can move the white space at a line's end.
            let words = |passages: &[&str]| {
                Vec::from_iter(passages.iter().map(|text| Vec::from_iter(text.split_whitespace()).join(" ")))
            };
            assert_eq!(words(&open(bytes).unwrap().passages()), words(expected));
        }
    }
}

fn config() -> ProptestConfig {
    let config = ProptestConfig { failure_persistence: None, ..ProptestConfig::with_cases(100) };
    contextualize_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..config })
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_tree_of_elements_is_edited_in_place(tree in tree()) {
        exercise(&open(zip(&docx(&format!("<w:p>{tree}</w:p>"), "", ""))).unwrap());
        exercise(&open(zip(&epub(&tree, ""))).unwrap());
    }

    #[test]
    fn a_damaged_archive_is_read_or_refused(
        is_docx: bool,
        file: Option<Index>,
        blows in prop::collection::vec((any::<Index>(), 0..3_usize, prop_oneof![any::<u8>(), select(&b"<>/\"& :\0"[..])]), 1..3),
    ) {
        let damage = |bytes: &mut Vec<u8>| {
            for &(at, length, byte) in &blows {
                let at = at.index(bytes.len());
                bytes.splice(at..bytes.len().min(at + length), [byte]);
            }
        };
        let mut files = if is_docx { docx(&paragraph(FIRST), SECOND, FIRST) } else { epub(FIRST, SECOND) };
        if let Some(file) = file {
            damage(&mut file.get_mut(&mut files).1);
        }
        let mut bytes = zip(&files);
        if file.is_none() {
            damage(&mut bytes);
        }
        if let Ok(manuscript) = open(bytes) {
            exercise(&manuscript);
        }
    }
}
