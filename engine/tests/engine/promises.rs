//! The promises about text, on arbitrary Unicode and in every style.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use shakkil_engine::Checks;
use shakkil_text::spelling::is_possible;
use shakkil_text::style::{Convention, Fathatan, Marking, Order};
use shakkil_text::{Edit, Line, Style, edit, is_mark, strip};

use crate::{ENGINE, diacritized, engine_with, listing, styled};

const WORDS: &[&str] = &[
    "كتب",
    "الطالب",
    "درسا",
    "في",
    "من",
    "المدرسة",
    "هلالي",
    "إلى",
    "عمرو",
    "قالوا",
    "هدى",
    "الشمس",
    "لاَ",
    "كتاباً",
    "علّم",
    "و",
    "م",
    "ٱلله",
    "هٰذا",
    "ﻻ",
    "ﺍﻷﺭﺽ",
    "سا\u{654}ل",
    "جاكسون",
    "وسامي",
    "2024",
    "Paris",
    ".",
    "،",
];

fn text() -> impl Strategy<Value = String> {
    let part = prop_oneof![
        6 => select(WORDS).prop_map(|word| format!(" {word}")),
        4 => "[\u{621}-\u{64a}]{1,4}",
        3 => "[\u{64b}-\u{652}]",
        1 => "[ ـاىوي\u{653}-\u{655}\u{670}\u{200d}\u{200f}\u{fefb}\u{fef7}\u{6cc}\u{6af}\u{6da}]",
        1 => "[\u{600}-\u{6ff}\u{fb50}-\u{feff}]",
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(part, 0..24).prop_map(|parts| parts.concat())
}

fn style() -> impl Strategy<Value = Style> {
    let any_style = (
        select(&[Convention::Standard, Convention::Corpus][..]),
        select(&[Marking::All, Marking::NoCaseEndings, Marking::Pausal, Marking::Ambiguous][..]),
        select(&[Fathatan::BeforeAlif, Fathatan::OnAlif][..]),
        select(&[Order::ShaddaFirst, Order::VowelFirst][..]),
    );
    let any_style = any_style.prop_map(|(convention, marking, fathatan, order)| Style {
        convention,
        marking,
        fathatan,
        order,
        ..listing("سَامِي جَاكْسُون")
    });
    prop_oneof![Just(Style::default()), any_style]
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(ProptestConfig::default().cases * 4))]

    #[test]
    fn only_marks_are_added_and_typed_ones_stay(text in text(), style in style()) {
        for Edit { span, text: added } in &ENGINE.diacritize(&[&text], &style).unwrap()[0] {
            prop_assert!(span.is_empty() && !added.is_empty() && added.chars().all(is_mark));
        }
        let output = styled(&text, &style);
        prop_assert_eq!(strip(&output), strip(&text));
        let (before, after) = (Line::read(&text), Line::read(&output));
        prop_assert!(before.typed().iter().zip(after.typed()).all(|(typed, &now)| typed.grows_into(now)));
    }

    #[test]
    fn a_second_run_changes_nothing(text in text(), style in style()) {
        let once = styled(&text, &style);
        prop_assert_eq!(styled(&once, &style), once);
    }

    #[test]
    fn analysis_agrees_with_diacritizing_and_stays_inside_the_text(text in text(), style in style()) {
        let analysis = ENGINE.analyze(&[&text], &style, &Checks::default()).unwrap().remove(0);
        prop_assert_eq!(edit::apply(&text, &analysis.edits), styled(&text, &style));
        for word in &analysis.words {
            prop_assert_eq!(strip(&word.reading), strip(&text[word.span.clone()]));
            prop_assert!((0.0..=1.001).contains(&word.confidence));
        }
        let mut book = shakkil_engine::Book::default();
        book.add(&analysis);
        for finding in analysis.findings.iter().chain(&book.findings(&text, &analysis, &style, &Checks::default())) {
            prop_assert!(finding.suggestions.iter().all(|fix| *fix != text[finding.span.clone()]), "{finding:?}");
        }
    }

    #[test]
    fn any_letters_get_a_possible_reading(text in "[\u{621}-\u{63a}\u{641}-\u{64a} ]{1,40}") {
        let output = diacritized(&text);
        prop_assert!(Line::read(&output).words().all(|word| is_possible(word.letters(), word.typed())), "{output}");
    }
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn a_line_has_one_result_whatever_the_batch_and_the_threads(lines in prop::collection::vec(text(), 200..300)) {
        let lines: Vec<&str> = lines.iter().map(String::as_str).collect();
        let (style, checks) = (Style::default(), Checks::default());
        for (line, together) in lines.iter().zip(engine_with(3).analyze(&lines, &style, &checks).unwrap()) {
            prop_assert_eq!(&ENGINE.analyze(&[line], &style, &checks).unwrap()[0], &together);
        }
    }
}
