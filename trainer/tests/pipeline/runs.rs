//! Seeds, budgets, resuming, averaging and plots.

use std::process::Stdio;
use std::time::Duration;

use shakkil_train::train::Checkpoint;

use crate::fixture::{Folder, toy};

fn distance(a: &Checkpoint, b: &Checkpoint) -> f64 {
    assert!(a.weights.keys().eq(b.weights.keys()));
    a.weights.values().zip(b.weights.values()).map(|(a, b)| (a - b).abs().max().double_value(&[])).fold(0.0, f64::max)
}

#[test]
fn a_killed_run_resumes_to_the_weights_of_an_unbroken_one() {
    let folder = Folder::with_data();
    let model = |run: &str| folder.checkpoint(&format!("{run}/model.safetensors"));
    let mut child =
        folder.command(&(toy("teacher", "killed") + " --save-every 0")).stderr(Stdio::null()).spawn().unwrap();
    while !folder.path("killed/last.safetensors").exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(2));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(folder.history("killed").progress() < 1.0);
    folder.refuse("export killed", "not finished");
    folder.refuse(&(toy("teacher", "killed") + " --set optimiser.rate=1"), "another recipe");
    folder.refuse(&(toy("teacher", "killed") + " --start killed/last.safetensors"), "another --start");

    for (run, more) in [("killed", ""), ("unbroken", ""), ("other", " --set seed=1")] {
        folder.run(&(toy("teacher", run) + more));
    }
    assert_eq!(distance(&model("killed"), &model("unbroken")), 0.0);
    assert!(distance(&model("other"), &model("unbroken")) > 0.1);
}

#[test]
fn training_starts_from_the_shipped_model() {
    let folder = Folder::with_data();
    let shipped = crate::fixture::recipes().join("../diacritizer.weights");
    folder.write("shipped.weights", std::fs::read(shipped).unwrap());
    folder.write(
        "recipe.toml",
        "format = 1\nfamily = 'diacritizer'\noptimiser = { kind = 'adamw', rate = 1e-6 }\nbudget.seconds = 0.001\n\
         data = { rows = 1, validation = ['test/fadel_val'], sources = [{ file = 'vowelled' }] }",
    );
    folder.run("train recipe.toml --data data --out run --start shipped.weights --device cpu --threads 1");
    let history = folder.history("run");
    assert!(history.steps == 1 && history.validations[0].1[0].1 < 10.0, "{history:?}");
}

#[test]
fn the_last_checkpoints_are_averaged_and_plotted() {
    let folder = Folder::with_data();
    folder.run(&(toy("bilstm-bng", "a<b") + " --steps 9 --set budget.validate_every=2 --set budget.keep=3"));
    folder.refuse("average a<b --last 4 --out mean.safetensors", "the 3 checkpoints");
    folder.run("average a<b --last 2 --out mean.safetensors");
    let [eighth, ninth] = [8, 9].map(|step| folder.checkpoint(&format!("a<b/kept/{step:09}.safetensors")));
    let mean = folder.checkpoint("mean.safetensors");
    let half = distance(&eighth, &ninth) / 2.0;
    assert!(half > 1e-4 && [eighth, ninth].iter().all(|end| (distance(end, &mean) - half).abs() < 1e-6));

    folder.run("plot curves a<b --out curves.svg");
    assert!(folder.read("curves.svg").contains("a&lt;b") && folder.read("curves.svg").contains("Validation DER"));
    folder.run("plot letters mean.safetensors --out letters.svg");
    assert!(('ء'..='غ').all(|letter| folder.read("letters.svg").contains(letter)));
}

#[test]
fn mistakes_are_named() {
    let folder = Folder::with_data();
    folder.write("junk.safetensors", "junk");
    for (arguments, named) in [
        (toy("student", "run"), "--teacher"),
        (toy("bilstm", "run") + " --set data.validation=test/lost", "test/lost"),
        (toy("bilstm", "run") + " --set shape.hiden=[3]", "hiden"),
        (toy("bilstm", "run") + " --set shape.dropout=2", "dropout"),
        (toy("teacher", "run") + " --set shape.word_width=50", "[shape]"),
        (toy("bilstm", "run") + " --start junk.safetensors", "junk.safetensors"),
        (toy("ffnn-basic", "run") + " --set optimiser.rate=1e30", "lower the rate"),
    ] {
        folder.refuse(&arguments, named);
    }
}

#[cfg(unix)]
#[test]
fn one_command_takes_the_diacritizer_from_text_to_scores() {
    let folder = Folder::with_data();
    let output = std::process::Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/train-diacritizer.sh"))
        .args([folder.path("data"), folder.path("runs")])
        .args(["--toy", "--steps", "3", "--device", "cpu", "--threads", "1"])
        .env("SHAKKIL_TRAIN", env!("CARGO_BIN_EXE_shakkil-train"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(String::from_utf8_lossy(&output.stdout).matches("as written").count(), 2);
    assert!(folder.history("runs/student-finish").origins.iter().all(Option::is_some));
}
