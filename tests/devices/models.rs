//! Model files from `--models`.

use std::fs;

use shakkil_engine::runtime::{seal, unseal};

use crate::{Home, common};

/// A home with the shipped files of `model` in its folder `mine`.
fn with_copy_of(model: &str) -> Home {
    let home = Home::new();
    for entry in fs::read_dir(common::root().join("models")).unwrap().flatten() {
        if entry.file_name().to_string_lossy().starts_with(&format!("{model}.")) {
            fs::copy(entry.path(), home.folder("mine").join(entry.file_name())).unwrap();
        }
    }
    home
}

/// Whether `command` names `file` and `problem` once `change` has been at that file.
#[track_caller]
fn check(home: &Home, command: &str, file: &str, change: impl FnOnce(&[u8]) -> Vec<u8>, problem: &str) {
    let path = home.path("mine").join(file);
    let whole = fs::read(&path).unwrap();
    fs::write(&path, change(&whole)).unwrap();
    home.run(&[command, "--models", "mine"]).is_refused_with(&[file, problem]);
    fs::write(path, whole).unwrap();
}

fn resealed(whole: &[u8]) -> Vec<u8> {
    seal([unseal(whole).unwrap().0, b" "].concat())
}

#[test]
fn a_wrong_or_damaged_file_is_refused_by_name() {
    let home = with_copy_of("diacritizer");
    home.run(&["diacritize", "--models", "mine"]).is_marked_quietly();
    let (graph, weights) = ("diacritizer.cpu.onnx", "diacritizer.weights");
    check(&home, "diacritize", weights, |whole| whole[..1000].into(), "cut short");
    check(&home, "diacritize", weights, |whole| [&[!whole[0]], &whole[1..]].concat(), "damaged");
    check(&home, "diacritize", weights, resealed, "not the weights");
    check(&home, "diacritize", graph, |_| b"version 1 of a large-file pointer".into(), "not a Shakkil model");
    check(&home, "diacritize", graph, |_| seal(b"no graph".into()), "");
    let other = fs::read(common::root().join("models/translator.encoder.cpu.onnx")).unwrap();
    check(&home, "diacritize", graph, |_| other, "");
    fs::remove_file(home.path("mine").join(weights)).unwrap();
    home.run(&["diacritize", "--models", "mine"]).is_refused_with(&[weights]);
}

#[test]
fn a_folder_with_one_model_gets_the_others_from_the_binary() {
    let home = with_copy_of("translator");
    let report = home.run(&["doctor", "--models", "mine"]).out;
    assert!(
        report.contains("diacritizer: works, built in") && report.contains("translator:  works, from mine"),
        "{report}"
    );
    check(&home, "translate", "translator.vocabulary", resealed, "not the vocabulary");

    fs::write(home.path("mine/translator.weights"), "").unwrap();
    home.run(&["diacritize", "--models", "mine"]).is_marked_quietly();
    let doctor = home.run(&["doctor", "--models", "mine"]);
    assert!(doctor.status == Some(2) && doctor.out.contains("translator:  FAILS"), "{doctor:?}");
}

#[test]
fn a_folder_without_models_is_a_mistake() {
    let home = Home::new();
    home.run(&["diacritize", "--models", "absent"]).is_refused_with(&["absent"]);
    home.folder("empty");
    home.run(&["diacritize", "--models", "empty"]).is_refused_with(&["empty", "no model"]);
}
