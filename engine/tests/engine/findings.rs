//! What a proofreader is told.

use shakkil_engine::{Book, Checks, Code, Finding, Ignore};
use shakkil_text::Style;

use crate::{ENGINE, listing};

/// Every finding of a document, with the text that it is on. Unsure words are left out.
fn found(passages: &[&str], style: &Style) -> Vec<(String, Finding)> {
    let checks = Checks { confidence_threshold: 0.0, ..Checks::default() };
    let (analyses, mut book) = (ENGINE.analyze(passages, style, &checks).unwrap(), Book::default());
    analyses.iter().for_each(|analysis| _ = book.add(analysis));
    let mut all = Vec::new();
    for (passage, analysis) in passages.iter().zip(analyses) {
        let findings = book.findings(passage, &analysis, style, &checks).into_iter().chain(analysis.findings);
        all.extend(findings.map(|finding| (passage[finding.span.clone()].to_owned(), finding)));
    }
    all
}

/// Checks that the only finding of `code` is on `word`, with `fix` first, and returns it.
#[track_caller]
fn check(passages: &[&str], code: Code, word: &str, fix: &str) -> Finding {
    let mut found = found(passages, &Style::default());
    found.retain(|(_, finding)| finding.code == code);
    let summary: Vec<_> = found.iter().map(|(word, finding)| (&word[..], &finding.suggestions[0][..])).collect();
    assert_eq!(summary, [(word, fix)]);
    found.remove(0).1
}

#[test]
fn a_wrong_mark_is_placed_in_the_ending_or_the_stem() {
    let ending = check(&["جَلَسَ الرَّجُلُ فِي الْبَيْتُ الْكَبِيرِ."], Code::SuspectMark, "الْبَيْتُ", "الْبَيْتِ");
    assert!(ending.message.starts_with("The ending"));
    let stem = check(&["ذَهَبَ الطِّفْلُ إِلَى الْمَدْرُسَةِ."], Code::SuspectMark, "الْمَدْرُسَةِ", "الْمَدْرَسَةِ");
    assert!(stem.message.starts_with("The stem"));
}

#[test]
fn a_fix_marks_no_more_than_the_writer_did() {
    check(&["جلس الرجل في البيتُ الكبير."], Code::SuspectMark, "البيتُ", "البيتِ");
}

#[test]
fn accepted_variants_are_no_faults() {
    for passage in [
        "قَرَأْتُ كِتَاباً جَدِيداً.",
        "عَل\u{64e}\u{651}مَ الْمُعَل\u{650}\u{651}مُ الطُّلَّابَ.",
        "جَلَسَ الرَّجُلُ فِي الْبَيْتْ.",
        "خَرَجَ مِنْ الْبَيْتِ إلَى السُّوْقِ لاَ إلَى الْمَسْجِدِ.",
        "ذَهَبَ الوَلَدُ إلى المَدْرَسَةِ في الصَباحِ.",
        "الضمة هكذا ـُ والكسرة هكذا ـِ",
    ] {
        assert_eq!(found(&[passage], &Style::default()), []);
    }
}

#[test]
fn malformed_marks_are_named_and_only_a_repeat_is_fixed_unread() {
    let malformed = |passage, word, fix| check(&[passage], Code::MalformedMarks, word, fix);
    assert!(malformed("ذَهَ\u{64e}بَ الْوَلَدُ.", "ذَهَ\u{64e}بَ", "ذَهَبَ").safe_fix);
    assert!(!malformed("ذَهَ\u{650}بَ الْوَلَدُ.", "ذَهَ\u{650}بَ", "ذَهَبَ").safe_fix);
    assert!(malformed("هَذَا كِتًابٌ جَدِيدٌ.", "كِتًابٌ", "كِتَابٌ").message.starts_with("Tanwin"));
    malformed("ذهب \u{64e} الولد", "\u{64e}", "");
}

#[test]
fn a_bare_word_is_missed_only_among_vowelled_ones() {
    check(&["ذَهَبَ الْوَلَدُ إِلَى المدرسة مَعَ أَخِيهِ."], Code::MissingMarks, "المدرسة", "الْمَدْرَسَةِ");
    assert_eq!(found(&["قال الشاعر في قصيدته: لِكُلِّ شَيْءٍ زَمَانٌ، ثم سكت عن الكلام"], &Style::default()), []);
}

#[test]
fn a_missing_hamza_is_found_but_a_joining_alif_is_not() {
    check(&["انتقل ابنه الى المدينة واستقر"], Code::MissingMarks, "الى", "إلى");
    assert_eq!(found(&["اذْهَبْ إِلَى الْمَدِينَةِ"], &Style::default()), []);
    check(&["زرت الاردن"], Code::MissingMarks, "الاردن", "الأردن");
}

#[test]
fn the_rarer_of_two_readings_of_a_name_is_inconsistent() {
    let book = ["وَصَلَ زُرْكُمَانُ.", "قُلْتُ لِزُرْكُمَانَ.", "سَافَرَ زَرْكَمَانُ."];
    check(&book, Code::Inconsistent, "زَرْكَمَانُ", "زُرْكُمَانُ");
    let listed = found(&book, &listing("زَرْكَمَان"));
    assert!(listed.iter().map(|(word, _)| word).eq(["زُرْكُمَانُ", "لِزُرْكُمَانَ"]), "{listed:?}");
}

#[test]
fn an_everyday_word_and_a_case_ending_are_no_second_reading_of_a_name() {
    let book = ["جَاءَ عَلِيٌّ وَعَمْرُو بْنُ سَعِيدٍ.", "رَأَيْتُ عَلِيَّ بْنَ عَمْرِو بْنِ زَيْدٍ.", "سَلَّمَ الرَّجُلُ عَلَيَّ."];
    assert!(found(&book, &Style::default()).iter().all(|(_, finding)| finding.code != Code::Inconsistent));
}

#[test]
fn the_rarer_of_two_habits_is_inconsistent() {
    check(&["قَرَأْتُ كِتَاباً جَدِيداً.", "شَرِبْتُ لَبَنًا."], Code::Inconsistent, "لَبَنًا", "لَبَناً");
    check(&["خَرَجَ مِنَ الْبَيْتِ.", "عَادَ مِنْ السُّوقِ."], Code::Inconsistent, "مِنْ", "مِنَ");
}

#[test]
fn a_book_says_when_its_majority_changes() {
    let analyses = ENGINE.analyze(&["شَرِبْتُ لَبَنًا.", "قَرَأْتُ كِتَاباً."], &Style::default(), &Checks::default()).unwrap();
    let (before, on, mut book) = (&analyses[0], &analyses[1], Book::default());
    assert_eq!(
        [book.add(before), book.add(before), book.add(on), book.add(on), book.remove(on)],
        [false, false, false, true, true]
    );
}

#[test]
fn an_ignore_holds_for_its_neighbours_only() {
    let analyze =
        |passage, checks: &Checks| ENGINE.analyze(&[passage], &Style::default(), checks).unwrap().remove(0).findings;
    let (passage, mut checks) = ("جَلَسَ فِي الْبَيْتُ وَحْدَهُ.", Checks::default());
    checks.ignores.insert(Ignore::of(passage, &analyze(passage, &checks)[0]));
    assert_eq!(analyze("ثُمَّ جَلَسَ فِي الْبَيْتُ وَحْدَهُ.", &checks), []);
    assert_eq!(analyze("جَلَسَ فِي الْبَيْتُ مَعَهُمْ.", &checks).len(), 1);
}
