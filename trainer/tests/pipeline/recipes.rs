//! Every recipe trains, exports and runs.

use shakkil_engine::characters::Characters;
use shakkil_engine::runtime::ort::value::TensorRef;
use shakkil_engine::runtime::{Graph, Runtime};
use shakkil_engine::{Device, Engine, Options};
use shakkil_text::features::Batch;
use shakkil_text::{Line, Style, edit, strip, symbol};
use shakkil_train::ops::Torch;
use shakkil_train::train::{Checkpoint, Recipe};
use shakkil_train::{data, diacritizer, paper};
use tch::{Kind, Tensor};

use crate::fixture::{Folder, recipes, sentences, toy};

fn load(name: &str) -> Recipe {
    Recipe::load(&recipes().join(format!("{name}.toml")), false, &[]).unwrap()
}

/// The recipes of the families that `wanted` accepts.
fn names(wanted: fn(&str) -> bool) -> Vec<String> {
    let files = data::walk(&recipes()).unwrap();
    let names = files.iter().map(|file| file.file_stem().unwrap().display().to_string());
    names.filter(|name| wanted(&load(name).family)).collect()
}

/// Trains a recipe, checks that its loss falls, and exports it.
fn make(folder: &Folder, name: &str, more: &str) -> Options {
    folder.run(&format!("{} {more}", toy(name, name)));
    let losses: Vec<f64> = folder.history(name).losses.iter().map(|&(_, loss)| loss).collect();
    let mean = |losses: &[f64]| losses.iter().sum::<f64>() / losses.len() as f64;
    let (first, last) = (mean(&losses[..3]), mean(&losses[losses.len() - 3..]));
    assert!(last < 0.9 * first, "{name}: the loss went from {first} to {last}");
    folder.run(&format!("export {name} --data data --out {name}/models"));
    let models = Some(folder.path(&format!("{name}/models")));
    Options { models, device: Some(Device::Cpu), threads: 1.try_into().ok(), ..Options::default() }
}

fn check_diacritizes(options: &Options) {
    let bare = strip(sentences().next().unwrap().0);
    let edits = Engine::new(options).unwrap().diacritize(&[&bare], &Style::default()).unwrap();
    let marked = edit::apply(&bare, &edits[0]);
    assert!(marked != bare && strip(&marked) == bare, "{marked}");
}

fn graph(options: &Options) -> Graph {
    Runtime::start(options).unwrap().graph("diacritizer").unwrap()
}

/// The largest difference between two sets of rows of 15 logits, as probabilities.
fn gap(a: &Tensor, b: &Tensor) -> f64 {
    let [a, b] = [a, b].map(|logits| logits.view([-1, 15]).softmax(1, None));
    (a - b).abs().max().double_value(&[])
}

#[test]
fn the_papers_diacritizers_train_and_match_in_onnx() {
    let (folder, names) = (Folder::with_data(), names(|family| family == "paper-diacritizer"));
    assert_eq!(names.len(), 6);
    for name in names {
        let options = make(&folder, &name, "");
        check_diacritizes(&options);
        let graph = graph(&options);
        let line = Line::read(sentences().nth(5).unwrap().0);
        let scores = Characters::of(&graph).unwrap().unwrap().scores(&graph, &line, 0..line.units().len()).unwrap();
        // The first differs only in a CRF's transitions, which the graph has unrounded.
        for (file, tolerance) in [("models/diacritizer.weights", 5e-3), ("model.safetensors", 0.1)] {
            let network = paper::Network::load(&folder.checkpoint(&format!("{name}/{file}"))).unwrap();
            let gap = gap(&Tensor::from_slice2(&scores), &Tensor::from_slice2(&network.scores(&line).unwrap()));
            assert!(gap < tolerance, "{name}: ONNX is {gap} from {file}");
        }
    }
}

#[test]
fn our_diacritizers_train_and_match_in_onnx() {
    let (folder, mut names) = (Folder::with_data(), names(|family| family == "diacritizer"));
    names.sort_by_key(|name| name != "teacher");
    for name in names {
        let options = make(&folder, &name, if load(&name).needs_teacher { "--teacher teacher" } else { "" });
        check_diacritizes(&options);
        let mut batch = Batch::default();
        let line = Line::read(sentences().nth(5).unwrap().0);
        line.units().for_each(|unit| batch.push(unit.letters(), &unit.typed()[..1]));
        batch.push(&[symbol::END], &[]);
        batch.end_row(line.units().len() + 1);
        let gap = gap(
            &in_onnx(&graph(&options), &batch),
            &in_torch(&folder.checkpoint(&format!("{name}/model.safetensors")), &batch),
        );
        assert!(gap < 0.1, "{name}: int8 is {gap} from libtorch");
    }
}

fn in_torch(checkpoint: &Checkpoint, batch: &Batch) -> Tensor {
    let torch = Torch::new(&checkpoint.weights, tch::Device::Cpu, Kind::Float);
    diacritizer::forward(&torch, &checkpoint.shape().unwrap(), &diacritizer::Inputs::of(&torch, batch)).detach()
}

fn in_onnx(graph: &Graph, batch: &Batch) -> Tensor {
    let Batch { letter, hint, place, gram, unit, word, .. } = batch;
    let flat = [("letter", letter), ("hint", hint), ("place", place), ("gram", gram), ("unit", unit)];
    let windows =
        [("near", batch.letter_windows(1)), ("far", batch.letter_windows(2)), ("beside", batch.unit_windows())];
    let mut inputs = vec![("word", vec![1, word.len()], word)];
    inputs.extend(flat.map(|(name, ids)| (name, vec![ids.len()], ids)));
    inputs.extend(windows.iter().map(|(name, ids)| (*name, vec![ids.len() / 3, 3], ids)));
    let logits = graph.run(|session, _| {
        let tensors = inputs
            .iter()
            .map(|(name, shape, ids)| (*name, TensorRef::from_array_view((shape.clone(), &ids[..])).unwrap()));
        Ok(Tensor::from_slice(session.run(tensors.collect::<Vec<_>>())?[0].try_extract_tensor::<f32>()?.1))
    });
    logits.unwrap()
}

/// Their graphs are matched against libtorch beside their networks.
#[test]
fn the_translators_train_and_translate() {
    let folder = Folder::with_data();
    for name in names(|family| !family.contains("diacritizer")) {
        make(&folder, &name, "");
        let scores = folder.run(&format!("eval data/test/flores_dev.tsv --models {name}/models --threads 1"));
        let chrf: f64 = scores.split_whitespace().last().unwrap().parse().unwrap();
        assert!(chrf > 0.0, "{name}: {scores}");
    }
}

#[test]
fn the_feed_forward_networks_have_the_papers_sizes() {
    for (name, expected) in [("ffnn-basic", 1_501_115), ("ffnn-100-hot", 1_951_515), ("ffnn-embeddings", 728_590)] {
        let network = paper::Network::new(load(name).shape.try_into().unwrap(), tch::Device::Cpu, Kind::Float).unwrap();
        assert_eq!(network.parameters().values().map(Tensor::numel).sum::<usize>(), expected, "{name}");
    }
}
