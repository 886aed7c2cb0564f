//! Labelling modern text, and the lexicon.

use shakkil_engine::lexicon::Lexicon;
use shakkil_engine::runtime::Runtime;
use shakkil_engine::{Device, Options};
use shakkil_text::Line;

use crate::fixture::{Folder, toy};

fn folder() -> Folder {
    let folder = Folder::with_data();
    folder.write_tables();
    folder
}

#[test]
fn labels_are_the_analysers_readings_and_foreign_names_end_in_a_sukun() {
    let folder = folder();
    folder.write("bare.txt", "كتب مارتين بالحبر في طلب العلم");
    folder.run("label bare.txt --data data --analyser tables --out labelled.txt");
    let labelled = folder.read("labelled.txt");
    let line = labelled.lines().find(|line| line.contains("بالحبر")).unwrap();
    assert!(line.contains(" مَارْتِينْ بالحبر ") && line.ends_with(" الْعِلْمِ"), "{line}");
}

#[cfg(unix)]
#[test]
fn one_command_takes_a_student_to_a_model_with_a_lexicon() {
    let folder = folder();
    folder.write("data/vowelled/quran.txt", "الْقَلَمِ");
    folder.run(&format!("{} --steps 3", toy("teacher", "student")));
    let output = std::process::Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/modernise-diacritizer.sh"))
        .args(["data", "runs", "student/model.safetensors", "tables"].map(|name| folder.path(name)))
        .args(["--toy", "--steps", "3", "--device", "cpu", "--threads", "1"])
        .env("SHAKKIL_TRAIN", env!("CARGO_BIN_EXE_shakkil-train"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let options = Options { models: Some(folder.path("runs/models")), device: Some(Device::Cpu), ..Options::default() };
    let lexicon = Lexicon::load(&Runtime::start(&options).unwrap()).unwrap();
    let knows = |word| {
        let line = Line::read(word);
        lexicon.readings(line.symbols()).iter().any(|known| *known.marks == *line.typed())
    };
    assert!(knows("وَبِقَلَمٍ") && knows("الْقَلَمُ"));
    assert!(!knows("قُلَمٌ") && !knows("الْقَلَمٌ"));
}
