//! `prepare`, on each kind of source.

use std::io::Write;

use shakkil_text::strip;

use crate::fixture::Folder;

const HELD_OUT: &str = "نَزَلَ الْمَطَرُ عَلَى الْقَرْيَةِ";

fn folder() -> Folder {
    let folder = Folder::empty();
    folder.write("data/test/marks.txt", HELD_OUT);
    folder.write("data/test/pairs.tsv", "طار الطائر\tThe bird flew away.");
    folder
}

/// The cells of the first row of a table that has this name.
fn row<'a>(report: &'a str, name: &str) -> Vec<&'a str> {
    let cells = |line: &'a str| line.split('|').map(str::trim).filter(|cell| !cell.is_empty()).collect::<Vec<_>>();
    report.lines().map(cells).find(|cells| cells.first() == Some(&name)).expect(name)[1..].to_vec()
}

#[test]
fn vowelled_text_is_cleaned_and_kept_apart_from_the_test_sets() {
    let folder = folder();
    let text = format!("<b>مِنْ البَيْتِ</b>\n{HELD_OUT}.\n\nبلا حركات\n");
    let mut packed = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    packed.write_all(text.as_bytes()).unwrap();
    folder.write("data/vowelled/stories.txt.bz2", packed.finish().unwrap());
    folder.write("books/one/a.txt", "\u{feff}لاَ تَخَفْ\r\n");
    folder.write("books/.hidden", [0xff]);
    let book = "T/texts.txt/msa/كتاب.txt";
    folder.write_zip("t.zip", &[("T/doc/read.txt", "دَلِيلٌ"), (book, "ذَهَبَ إلَيْهِمْ: page3 فَرِحًا\nذَهَبَ إلى البيت")]);

    let report = folder.run("prepare --data data --books books --tashkeela t.zip --out out");
    assert_eq!(folder.read("out/vowelled/stories.txt"), "مِنَ الْبَيْتِ\n");
    assert_eq!(folder.read("out/vowelled/own_books.txt"), "لَا تَخَفْ\n");
    assert_eq!(folder.read("out/vowelled/tashkeela_full.txt"), "ذَهَبَ إلَيْهِمْ: page3 فَرِحًا\nذَهَبَ إلى البيت\n");
    assert_eq!(folder.read("out/paper/split/tashkeela_full.txt"), "ذَهَبَ إلَيْهِمْ:\n3 فَرِحًا\n");
    assert_eq!(folder.read("out/test/marks.txt"), HELD_OUT);
    assert_eq!(row(&report, "vowelled/stories"), ["2", "1", "3.50", "2.00", "28.57", "71.43", "0.00", "0.00", "1"]);

    folder.write("books/old.txt", [0xe3, 0xe4]);
    folder.refuse("prepare --data data --books books --out out", "old.txt: stream did not contain valid UTF-8");
    folder.refuse("prepare --data data --tashkeela books --out out", "texts.txt");
    folder.refuse("prepare --data data --out data/.", "overwrite");
}

#[test]
fn pairs_are_gathered_filtered_and_given_marks() {
    let folder = folder();
    folder.write("data/parallel/mine.tsv", "كتب الولد\tThe boy wrote\nذهب العصفور\tthe bird flew\n");
    let sides = [("Talks.ar-en.ar", "كتب البنت\nنظام Linux\n"), ("Talks.ar-en.en", "The girl's books\nLinux\n")];
    folder.write_zip("ar-en.txt.zip", &sides);
    let report = folder.run("prepare --data data --opus ar-en.txt.zip --out out");
    let pairs = folder.read("out/parallel/pairs.tsv");
    assert_eq!(strip(&pairs), "mine\tكتب الولد\tThe boy wrote\nopus-talks\tكتب البنت\tThe girl's books\n");
    assert_ne!(strip(&pairs), pairs);
    assert_eq!((row(&report, "English")[0], row(&report, "bare Arabic")), ("5", vec!["3", "3"]));

    folder.write_zip("uneven.zip", &[sides[0], ("Talks.ar-en.en", "One\n")]);
    folder.refuse("prepare --data data --opus uneven.zip --out out", "2 Arabic lines and 1 English");
}

#[test]
fn bare_text_gets_the_marks_that_are_certain() {
    let folder = folder();
    folder.write_tables();
    folder.write("data/vowelled/news.txt", "دَفْتَرٌ، دَفْتَرٍ، دَفْتَرُ");
    folder.write("bare.txt", "قلم، علم، عِلم، دفتر، مسطرة");
    folder.run("prepare --data data --bare bare.txt --analyser tables --out out");
    assert_eq!(folder.read("out/weakly_marked/own_text.txt"), "قَلَم، علم، عِلم، دَفْتَر، مسطرة\n");
}
