//! The network against the reference inputs and outputs in `expected.json`.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::Value;
use shakkil_engine::{Engine, Options};
use shakkil_text::features::Batch;
use shakkil_text::{Line, Style, edit, symbol};
use tch::{Device, Kind, Tensor};

use super::{Inputs, export, forward};
use crate::ops::Torch;
use crate::train::Checkpoint;

fn cases() -> Vec<Value> {
    let expected: Value = serde_json::from_str(include_str!("../../../tests/cases/expected.json")).unwrap();
    expected["diacritizer"].as_array().unwrap().clone()
}

fn batch(case: &Value) -> Batch {
    let (line, mut batch) = (Line::read(case["text"].as_str().unwrap()), Batch::default());
    line.units().for_each(|unit| batch.push(unit.letters(), unit.typed()));
    batch.push(&[symbol::END], &[]);
    batch.end_row(line.units().len() + 1);
    batch
}

fn logits(case: &Value) -> Tensor {
    Tensor::from_slice2(&serde_json::from_value::<Vec<Vec<f32>>>(case["logits"].clone()).unwrap())
}

fn shared() -> Option<(PathBuf, Checkpoint)> {
    let shared = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared");
    if !shared.exists() {
        let test = std::thread::current();
        writeln!(std::io::stderr(), "skipped: {}: ../shared is missing", test.name().unwrap_or("a test")).unwrap();
        return None;
    }
    let checkpoint = Checkpoint::load(&shared.join("checkpoints/diacritizer.safetensors")).unwrap();
    Some((shared, checkpoint))
}

#[test]
fn features_are_the_expected_ones() {
    for case in cases() {
        let Batch { letter, hint, place, gram, unit, word, piece, .. } = batch(&case);
        let ours = serde_json::json!({ "letter": letter, "hint": hint, "place": place, "gram": gram, "unit": unit, "word": word, "line": piece });
        assert_eq!(ours, case["inputs"]);
    }
}

#[test]
fn libtorch_gives_the_expected_logits() {
    let Some((_, checkpoint)) = shared() else { return };
    let torch = Torch::new(&checkpoint.weights, Device::Cpu, Kind::Float);
    for case in cases() {
        let ours = forward(&torch, &checkpoint.shape().unwrap(), &Inputs::of(&torch, &batch(&case)));
        assert!((ours.as_ref() - logits(&case)).abs().max().double_value(&[]) < 0.01);
    }
}

#[test]
fn the_int8_export_gives_the_expected_outputs() {
    let Some((shared, checkpoint)) = shared() else { return };
    let folder = tempfile::tempdir().unwrap();
    export(&checkpoint, &shared.join("data"), folder.path()).unwrap();
    let engine = Engine::new(&Options { models: Some(folder.path().into()), ..Options::default() }).unwrap();
    for case in cases() {
        let text = case["text"].as_str().unwrap();
        let output = edit::apply(text, &engine.diacritize(&[text], &Style::default()).unwrap()[0]);
        assert_eq!(Line::read(&output).typed(), Line::read(case["output"].as_str().unwrap()).typed(), "{output}");
    }
}
