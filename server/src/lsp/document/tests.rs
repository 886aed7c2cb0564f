use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shakkil_engine::{Code, Finding};
use shakkil_text::markup::{is_arabic, passages};

use super::*;

const MARKED_UP: &str = "((كتب|قرأ|مِن|word| |\n|\n\n|\r\n|```\n|<!--|-->|<p>|\\*|\\$|%|😀){0,40} {0,300}\n){0,3}";

fn open(language: &str, text: &str) -> Document {
    let item = TextDocumentItem::new("untitled:one".parse().unwrap(), language.into(), 1, text.into());
    Document::open(item, Encoding::Utf16)
}

fn change(document: &Document, span: Range<usize>, text: &str) -> TextDocumentContentChangeEvent {
    TextDocumentContentChangeEvent { range: Some(document.now.text.range(span)), range_length: None, text: text.into() }
}

/// Analyses what waits, finding fault with each passage's first character. Returns the passages.
fn analyse(document: &mut Document, bytes: usize) -> Vec<String> {
    let job = document.job(bytes);
    let analyses = job.texts().into_iter().map(|text| {
        let mut analysis = Analysis::default();
        let (span, code) = (0..text.ceil_char_boundary(1), Code::LowConfidence);
        analysis.findings.push(Finding { span, code, message: text.into(), suggestions: Vec::new(), safe_fix: false });
        Arc::new(analysis)
    });
    document.record(&job, analyses.collect());
    job.texts().into_iter().map(String::from).collect()
}

fn numbered(count: usize) -> Document {
    open("plaintext", &(0..count).map(|number| format!("سطر {number:04}\n")).collect::<String>())
}

/// The offset of a line of [`numbered`].
fn line(number: usize) -> usize {
    number * "سطر 0000\n".len()
}

#[test]
fn only_a_changed_line_is_analysed_again() {
    let mut document = numbered(1000);
    assert_eq!(analyse(&mut document, usize::MAX).len(), 1000);
    document.change(2, vec![change(&document, line(500)..line(500), "جديد\nو")]);
    assert_eq!(analyse(&mut document, usize::MAX), ["وسطر 0500", "جديد"]);
    assert_eq!(document.passages.totals().findings, 1001);
}

#[test]
fn an_edit_goes_ahead_of_the_lines_that_wait_around_it() {
    let mut document = numbered(1000);
    document.settle();
    document.change(2, vec![change(&document, line(700)..line(700), "و")]);
    assert_eq!(document.urgent_job(1000).texts(), ["وسطر 0700"]);
}

#[test]
fn a_result_for_an_old_text_is_dropped() {
    let mut document = numbered(1);
    let job = document.job(1000);
    document.change(2, vec![change(&document, 0..0, "و")]);
    document.record(&job, vec![Arc::default()]);
    assert_eq!(document.job(1000).texts(), ["وسطر 0000"]);
}

#[test]
fn the_findings_nearest_the_writer_are_shown() {
    let mut document = numbered(100);
    analyse(&mut document, usize::MAX);
    document.look_at(line(50));
    assert!(document.nearest(3).iter().map(|(range, _)| range.start.line).eq([49, 50, 51]));
    assert!(document.calm.contains(&line(50)) && !document.calm.contains(&line(52)));
}

#[test]
fn the_next_finding_wraps_round_and_never_skips_a_line_that_waits() {
    let mut document = numbered(20);
    analyse(&mut document, 1);
    assert!(matches!(document.next_finding(0, false), Next::Unknown(at) if at == line(1)));
    analyse(&mut document, usize::MAX);
    for (from, backwards, to) in [(0, false, 1), (19, false, 0), (7, true, 6), (0, true, 19)] {
        assert!(matches!(document.next_finding(line(from), backwards), Next::At(span) if span.start == line(to)));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 96, ..Default::default() })]

    #[test]
    fn edits_leave_the_passages_of_a_fresh_reading(
        language in prop::sample::select(&["plaintext", "markdown", "html", "latex", "srt"][..]),
        start in prop::collection::vec(MARKED_UP, 0..16),
        rounds in prop::collection::vec(prop::collection::vec((any::<usize>(), 0..600usize, MARKED_UP), 0..3), 1..6),
    ) {
        let mut plain = start.concat();
        let mut document = open(language, &plain);
        for round in rounds {
            analyse(&mut document, 500);
            let mut changes = Vec::new();
            for (pick, length, new) in round {
                let text = Text::new(&plain, Encoding::Utf16);
                let start = pick % (plain.len() + 1);
                let range = text.range(plain.floor_char_boundary(start)..plain.floor_char_boundary(start + length));
                plain.replace_range(text.span(range).unwrap(), &new);
                changes.push(TextDocumentContentChangeEvent { range: Some(range), range_length: None, text: new });
            }
            prop_assert!(document.change(2, changes));
            let mut fresh = passages(Format::from_language_id(language).unwrap(), &plain);
            fresh.retain(|passage| passage.text.contains(is_arabic));
            let kept: Vec<_> = document.passages.within(0..plain.len()).collect();
            prop_assert_eq!(kept.len(), fresh.len());
            for (at, ((placed, entry), fresh)) in kept.into_iter().zip(fresh).enumerate() {
                prop_assert_eq!((placed.text(), placed.span()), (fresh.text.as_str(), fresh.span.clone()));
                prop_assert!(entry.findings().all(|finding| finding.message == fresh.text));
                prop_assert_eq!(document.passages.index_at(fresh.span.start), at);
                prop_assert_eq!(document.passages.nth(at), Some(placed));
            }
        }
    }
}
