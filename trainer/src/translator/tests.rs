use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::Value;
use shakkil_engine::Options;
use shakkil_engine::runtime::Runtime;
use shakkil_engine::translate::network::{Network as Graphs, Next};
use shakkil_engine::translate::vocabulary::{Marking, START, STOP, Source, Vocabulary};
use shakkil_engine::translate::{self, Sentence};
use tch::{Device, Kind, Tensor};

use super::batch::{Batch, Example};
use super::corpus::{self, Pair};
use super::{AttentionLstm, Network, Sizes, Transformer, export};
use crate::ops::{Parameters, Target, Torch};
use crate::train::Checkpoint;

const PAIRS: [(&str, &str); 3] = [
    ("رَفَعَ الْوَلَدُ الْعَلَمَ فَوْقَ الْبَيْتِ.", "The boy raised the flag over the house."),
    ("طَلَبَ الْعِلْمَ.", "He sought knowledge."),
    ("اشْتَرَتِ الْمُدَرِّسَةُ 3 كُتُبٍ لِلْمَدْرَسَةِ.", "The teacher bought 3 books for the school."),
];

fn pair(arabic: &str, english: &str) -> Pair {
    Pair { arabic: Sentence::read(arabic), english: english.into(), weight: 1.0 }
}

fn runtime(models: &Path) -> Runtime {
    let device = Some(shakkil_engine::Device::Cpu);
    Runtime::start(&Options { models: Some(models.into()), device, ..Options::default() }).unwrap()
}

/// The exported graphs' log-probabilities at each step of `target`, for the second of two hypotheses.
fn step_through(models: &Path, source: &Source, target: &[i32]) -> Tensor {
    let graphs = Graphs::load(&runtime(models)).unwrap();
    let (mut decoding, mut scores) = (graphs.encode(&[source], source.ids.len()).unwrap(), Vec::new());
    for &token in [START].iter().chain(target).take(target.len()) {
        let keep_second = |both: &[f32]| {
            scores.push(Tensor::from_slice(&both[both.len() / 2..]));
            Next { sentences: vec![0], parents: vec![1, 1], tokens: Vec::new() }
        };
        graphs.step(&mut decoding, vec![STOP, token], keep_second).unwrap();
    }
    Tensor::stack(&scores, 0)
}

/// Every target's graph, run step by step on the CPU, against libtorch over the whole translation at once.
fn check_export<N: Network>(shape: &str) {
    let network: N = serde_json::from_str(shape).unwrap();
    let pairs = PAIRS.map(|(arabic, english)| pair(arabic, english));
    let vocabulary = corpus::learn_vocabulary(&pairs, 170, network.marking()).unwrap();
    let (examples, sizes) = (Example::all(&pairs, &vocabulary), Sizes::of(&vocabulary));
    let batch = Batch::new(&[&examples[2]]);
    let torch = Torch::new(&Parameters::new(), Device::Cpu, Kind::Float);
    let ranges = torch.calibrate(|| drop(batch.logits(&torch, &network, &sizes)));
    let checkpoint = Checkpoint {
        family: N::FAMILY.into(),
        shape: shape.into(),
        weights: torch.parameters(),
        ..Checkpoint::default()
    };
    let folder = tempfile::tempdir().unwrap();
    export::write(&checkpoint, &network, &vocabulary, &ranges, folder.path()).unwrap();

    let shipped = Checkpoint::load(&folder.path().join("translator.weights")).unwrap();
    assert_eq!(corpus::vocabulary_of(&shipped, network.marking()).unwrap().to_json(), vocabulary.to_json());
    let rounded = Torch::new(&shipped.weights, Device::Cpu, Kind::Float);
    let expected = batch.logits(&rounded, &network, &sizes).log_softmax(1, Kind::Float);
    for (target, tolerance) in [(Target::Cpu, 0.15), (Target::Cuda, 0.02), (Target::WebGpu, 1e-4)] {
        for graph in ["translator.encoder", "translator.decoder"] {
            std::fs::rename(folder.path().join(target.file(graph)), folder.path().join(Target::Cpu.file(graph)))
                .unwrap();
        }
        let error = (step_through(folder.path(), &examples[2].source, &examples[2].target) - &expected).abs().max();
        assert!(error.double_value(&[]) < tolerance, "{shape} on {target:?}: {error}");
    }
    let translated = translate::Translator::load(&runtime(folder.path())).unwrap().translate(&[PAIRS[2].0]).unwrap();
    assert!(translated[0].text.contains('3') && translated[0].unsure, "{translated:?}");
}

#[test]
fn the_transformer_exports_with_and_without_marks() {
    for marks in [true, false] {
        check_export::<Transformer>(&format!(r#"{{"width": 128, "encoder_layers": 2, "marks": {marks}}}"#));
    }
}

#[test]
fn the_lstm_exports_with_each_way_of_marking() {
    for marks in ["none", "merged", "separated", "slots"] {
        check_export::<AttentionLstm>(&format!(r#"{{"units": 32, "attention": 16, "marks": "{marks}"}}"#));
    }
}

#[test]
fn marks_survive_the_split_into_subwords() {
    let pairs = PAIRS.map(|(arabic, english)| pair(arabic, english));
    let [flag, knowledge, unseen] = ["الْعَلَمَ", "الْعِلْمَ", "الْعُلُمُ"].map(Sentence::read);
    for marking in [Marking::None, Marking::Slots, Marking::Merged, Marking::Separated] {
        let vocabulary = corpus::learn_vocabulary(&pairs, 135, marking).unwrap();
        for Pair { arabic, .. } in &pairs {
            let subwords = vocabulary.subwords(arabic);
            assert!(subwords.len() > arabic.text.split(' ').count() + 1, "words are split");
            assert_eq!(subwords.iter().flat_map(|(_, marks)| marks.iter().copied()).collect::<Vec<_>>(), arabic.marks);
        }
        let [flag, knowledge, unseen] = [&flag, &knowledge, &unseen].map(|word| vocabulary.encode(word));
        assert_eq!(flag == knowledge, marking == Marking::None, "{marking:?}");
        assert_eq!(flag.ids == knowledge.ids, marking != Marking::Merged, "{marking:?}");
        assert_eq!(unseen.ids.len(), flag.ids.len());
    }
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn expected() -> Vec<(Value, Source)> {
    let all: Value = serde_json::from_slice(&std::fs::read(root().join("tests/cases/expected.json")).unwrap()).unwrap();
    let vocabulary = corpus::shipped_vocabulary(Marking::Slots);
    let with_source = |case: &Value| (case.clone(), vocabulary.encode(&Sentence::read(case["text"].as_str().unwrap())));
    all["translator"].as_array().unwrap().iter().map(with_source).collect()
}

fn greedy(case: &Value) -> Vec<i32> {
    [serde_json::from_value(case["greedy"].clone()).unwrap(), vec![STOP]].concat()
}

fn winners(scores: &Tensor, vocabulary: &Vocabulary) -> Vec<i32> {
    let english = vocabulary.english();
    Vec::<i64>::try_from(scores.argmax(1, false)).unwrap().into_iter().map(|column| english[column as usize]).collect()
}

#[test]
fn the_shipped_translator_matches_the_expected_inputs_and_outputs() {
    for (case, source) in expected() {
        assert_eq!(Value::from(source.ids.clone()), case["source"]);
        assert_eq!(source.marks.chunks(Marking::Slots.width()).collect::<Value>(), case["marks"]);
        let scores = step_through(&root().join("models"), &source, &greedy(&case));
        assert_eq!(winners(&scores, &corpus::shipped_vocabulary(Marking::Slots)), greedy(&case));
    }
}

#[test]
fn the_checkpoint_on_libtorch_matches_the_expected_outputs() {
    let Ok(checkpoint) = Checkpoint::load(&root().join("../shared/checkpoints/translator.safetensors")) else {
        // The harness would hide `eprintln`.
        return writeln!(std::io::stderr(), "skipped: the translator on libtorch: ../shared/checkpoints is missing")
            .unwrap();
    };
    let (network, vocabulary) =
        (checkpoint.shape::<Transformer>().unwrap(), corpus::shipped_vocabulary(Marking::Slots));
    let torch = Torch::new(&checkpoint.weights, Device::Cpu, Kind::Float);
    for (case, _) in expected() {
        let examples =
            Example::all(&[pair(case["text"].as_str().unwrap(), case["output"].as_str().unwrap())], &vocabulary);
        let scores = Batch::new(&[&examples[0]]).logits(&torch, &network, &Sizes::of(&vocabulary));
        assert_eq!(winners(&scores, &vocabulary), greedy(&case));
    }
    assert_eq!(torch.parameters().len(), checkpoint.weights.len());
}
