//! Scoring from the command line.

use std::path::Path;

use crate::fixture::{Folder, vowelled};

#[test]
fn the_papers_output_gets_the_papers_scores() {
    let sets = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data/test");
    if !sets.exists() {
        return eprintln!("skipped the paper's scores: there is no ../shared/data");
    }
    let output =
        Folder::empty().command("eval fadel_test.txt --output fadel_test.paper_output.txt").current_dir(sets).output();
    let report = String::from_utf8(output.unwrap().stdout).unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(report.contains("as written 1.69/5.09 1.34/2.91 1.95/4.89 1.54/2.83"), "{report}");
    assert!(report.contains("standard 1.57/4.70"), "{report}");
}

#[test]
fn a_file_is_scored_however_it_was_saved_and_its_worst_line_shown() {
    let folder = Folder::empty();
    folder.write("gold.txt", vowelled());
    let output = vowelled().replace("خُبْزًا", "خَبَزَا");
    folder.write("plain.txt", &output);
    folder.write("windows.txt", format!("\u{feff}{}", output.trim_end().replace('\n', "\r\n")));
    let report = folder.run("eval gold.txt --output plain.txt --lines 1 --confusion matrix.svg");
    assert!(report.contains("worst: line 7,") && report.contains("خَبَزَا"), "{report}");
    assert_eq!(folder.run("eval gold.txt --output windows.txt --lines 1"), report);
    assert!(folder.read("matrix.svg").contains("shadda with fatha"));

    folder.write("short.txt", "سَطْرٌ\n");
    folder.refuse("eval gold.txt --output short.txt", "16 lines");
}

#[test]
fn models_are_scored_on_text_without_its_marks() {
    let folder = Folder::empty();
    // No model would give these, unless it were shown them.
    folder.write("gold.txt", "ذُهُبُ الْوُلُدُ\n");
    let report = folder.run("eval gold.txt --standard-only --threads 1");
    assert!(report.ends_with("/100.00\n"), "{report}");
}
