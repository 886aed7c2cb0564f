//! Labelling modern text, and the lexicon.

use shakkil_engine::lexicon::Lexicon;
use shakkil_engine::runtime::Runtime;
use shakkil_engine::{Device, Options};
use shakkil_text::{Line, strip};
use tch::Tensor;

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

#[test]
fn a_translation_gives_a_name_its_short_vowels() {
    let folder = folder();
    folder.write("data/parallel/pairs.tsv", "wikipedia\tكتب فليمنغ\tFleming wrote\n");
    folder.run("label --data data --analyser tables --out labelled.txt");
    assert!(folder.read("labelled.txt").contains(" فِلِيمِنْغْ\n"));
}

/// Writes `encoder`, a RoBERTa of one narrow layer with random weights.
fn write_encoder(folder: &Folder) {
    let random = |shape: &[i64]| Tensor::randn(shape, tch::kind::FLOAT_CPU) * 0.1;
    let tables = [("word", 16_000), ("position", 66), ("token_type", 1)];
    let mut weights =
        Vec::from(tables.map(|(name, rows)| (format!("embeddings.{name}_embeddings.weight"), random(&[rows, 64]))));
    for (layer, shape) in [
        ("embeddings.LayerNorm", &[64][..]),
        ("encoder.layer.0.attention.self.query", &[64, 64]),
        ("encoder.layer.0.attention.self.key", &[64, 64]),
        ("encoder.layer.0.attention.self.value", &[64, 64]),
        ("encoder.layer.0.attention.output.dense", &[64, 64]),
        ("encoder.layer.0.attention.output.LayerNorm", &[64]),
        ("encoder.layer.0.intermediate.dense", &[256, 64]),
        ("encoder.layer.0.output.dense", &[64, 256]),
        ("encoder.layer.0.output.LayerNorm", &[64]),
    ] {
        weights.extend([(format!("{layer}.weight"), random(shape)), (format!("{layer}.bias"), random(&shape[..1]))]);
    }
    let weights: Vec<_> = weights.into_iter().map(|(name, weight)| (format!("roberta.{name}"), weight)).collect();
    folder.write("encoder/tokenizer.json", include_str!("../../../models/tokenizer.json"));
    Tensor::write_safetensors(&weights, folder.path("encoder/model.safetensors")).unwrap();
}

#[test]
fn a_tuned_encoder_overrules_the_network_and_is_kept() {
    let folder = folder();
    write_encoder(&folder);
    // The network reads this as "seeking knowledge".
    folder.write("data/vowelled/news.txt", "فِي طَلَبِ الْعَلَمِ\n".repeat(6000));
    folder.write("bare.txt", "خرج في طلب العلم");
    let label = |more: &str| {
        folder.run(&format!(
            "label bare.txt --data data --analyser tables --device cpu --threads 1 --out out.txt {more}"
        ));
        let out = folder.read("out.txt");
        let own = out.lines().filter(|line| strip(line) == "خرج في طلب العلم");
        own.filter_map(|line| line.rsplit(' ').next()).map(String::from).collect::<Vec<_>>()
    };
    assert_eq!(label(""), ["الْعِلْمِ"]);
    assert_eq!(label("--encoder encoder --tuned tuned"), ["الْعَلَمِ"]);
    folder.write("data/vowelled/news.txt", "فِي طَلَبِ الْعِلْمِ");
    assert_eq!(label("--encoder encoder --tuned tuned --draws 2"), ["الْعَلَمِ"; 2]);
    folder.refuse("label --data data --analyser tables --out out.txt --encoder tables", "tokenizer.json");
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
