use super::*;
use crate::edit::apply;
use crate::style::Order;

/// Units as their letters, with `#` for any other symbol.
fn check(text: &str, expected: &str) {
    let line = Line::read(text);
    let spelled = |unit: Unit| unit.letters().iter().map(|&s| symbol::to_char(s).unwrap_or('#')).collect::<String>();
    assert_eq!(line.units().map(spelled).collect::<Vec<_>>().join(" "), expected);
}

fn marks(word: &str) -> Vec<Mark> {
    Line::read(word).typed().to_vec()
}

fn marked(word: &str, like: &str, order: Order) -> String {
    let edits: Vec<_> = Line::read(word).unit(0).unwrap().insertions(&marks(like), order).collect();
    apply(word, &edits)
}

#[test]
fn spacing_and_decoration_do_not_reach_the_model() {
    check("\u{feff}كتـــابٌ\u{a0}جمي\u{200d}ل\tهٰذا\u{200f}", "كتاب جميل هذا");
    check("في 2020، cafe\u{301}!", "في # # # #");
}

#[test]
fn other_encodings_of_a_letter_are_that_letter() {
    check("سا\u{654}ل سَاَ\u{654}ل ا\u{653}من", "سأل سأل آمن");
    check("ﻛﺘﺎﺏ ﻻ ﺍﻷﺭﺽ ﷲ ﷺ", "كتاب لا الأرض الله #");
    check("کتابی", "كتابي");
}

#[test]
fn a_word_with_a_persian_letter_is_foreign_as_a_whole() {
    check("شارع گلستان أصفهانچي هنا", "شارع # # هنا");
}

#[test]
fn marks_go_after_the_whole_letter_and_beside_typed_ones() {
    assert_eq!(marked("سا\u{654}ل", "سَأَلَ", Order::ShaddaFirst), "سَا\u{654}\u{64e}لَ");
    assert_eq!(marked("هٰذـا", "هَذَا", Order::ShaddaFirst), "ه\u{64e}\u{670}ذ\u{64e}ـا");
    assert_eq!(marked("ﻻ", "لَا", Order::ShaddaFirst), "ﻻ\u{64e}");
    for typed in ["ل", "ل\u{651}", "ل\u{64e}"] {
        assert_eq!(marked(typed, "لَّ", Order::ShaddaFirst), "ل\u{651}\u{64e}");
        assert_eq!(marked(typed, "لَّ", Order::VowelFirst), "ل\u{64e}\u{651}");
    }
}

#[test]
fn malformed_and_stray_marks_are_noted_and_kept() {
    let text = "ك\u{64e}\u{64f}تب \u{64e}\u{64e}";
    let line = Line::read(text);
    let word = line.unit(0).unwrap();
    assert_eq!(word.places()[0].state, State::Malformed);
    assert_eq!(line.strays(), std::slice::from_ref(&(11..15)));
    assert_eq!(word.insertions(&marks("كَتَبَ"), Order::ShaddaFirst).count(), 2);
    assert_eq!(word.spell(text, &marks("كَتَبَ"), Order::ShaddaFirst), "كَتَبَ");
}

#[test]
fn uthmani_script_covers_its_verse_and_no_more() {
    let line = Line::read("قَالَ: ﴿ذَٰلِكَ ٱلْكِتَٰبُ لَا رَيْبَ ۛ فِيهِ﴾ صدق");
    assert!(line.words().map(|word| word.is_quranic()).eq([false, true, true, true, true, true, false]));
}

#[test]
fn the_word_at_the_cursor_includes_its_end() {
    let line = Line::read("ذهب. عمر");
    let at = |offset| line.word_at(offset).map(|word| word.span());
    assert_eq!([at(0), at(6), at(7), at(14)], [Some(0..6), Some(0..6), None, Some(8..14)]);
}
