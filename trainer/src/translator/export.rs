//! A checkpoint to the files that the engine runs. `shakkil_engine::translate` says what the graphs take and give.

use std::path::Path;

use anyhow::{Result, ensure};
use shakkil_engine::runtime::{checksum, seal};
use shakkil_engine::translate::vocabulary::Vocabulary;
use shakkil_engine::translate::{EXACT_BATCHES, VOCABULARY};
use tch::{Device, Kind};

use super::batch::{Batch, Example};
use super::corpus::{self, Sources};
use super::{Encoded, Network, Sizes, Target};
use crate::data;
use crate::ops::proto::Attribute;
use crate::ops::{self, Dim, Onnx, Ranges, Torch, Value, Weights};
use crate::train::Checkpoint;

/// The pairs that set the int8 ranges.
const SAMPLE: (&str, usize) = ("test/flores_dev", 192);
/// Each bound is the mean of the extremes of batches of this many.
const SAMPLE_BATCH: usize = 4;

const SENTENCES: Dim = Dim::Named("sentences");
const LENGTH: Dim = Dim::Named("length");

pub fn export<N: Network>(checkpoint: &Checkpoint, data: &Path, out: &Path) -> Result<()> {
    let network: N = checkpoint.shape()?;
    let vocabulary = corpus::vocabulary_of(checkpoint, network.marking())?;
    let mut sample = corpus::read(&data::find(data, SAMPLE.0)?, &Sources::new())?;
    sample.truncate(SAMPLE.1);
    corpus::diacritize(&mut sample, network.marking())?;
    let batches = Batch::each(&Example::all(&corpus::pairs(sample), &vocabulary), SAMPLE_BATCH);
    ensure!(!batches.is_empty(), "{} has no pairs to set the int8 ranges by", SAMPLE.0);
    let (torch, sizes) = (Torch::new(&checkpoint.weights, Device::Cpu, Kind::Float), Sizes::of(&vocabulary));
    let ranges = torch.calibrate(|| batches.iter().for_each(|batch| drop(batch.logits(&torch, &network, &sizes))));
    write(checkpoint, &network, &vocabulary, &ranges, out)
}

/// A layer without a range runs in floats.
pub fn write<N: Network>(
    checkpoint: &Checkpoint,
    network: &N,
    vocabulary: &Vocabulary,
    ranges: &Ranges,
    out: &Path,
) -> Result<()> {
    let (json, sizes) = (vocabulary.to_json(), Sizes::of(vocabulary));
    // Training can start from the weights file, which then needs its vocabulary unless that is the shipped one.
    let mut about = checkpoint.about();
    about.retain(|key, _| !checkpoint.assets.contains_key(key));
    if json != corpus::shipped_vocabulary(network.marking()).to_json() {
        about.insert(corpus::ASSET.into(), json.clone());
    }
    let weights = Weights::new("translator", &checkpoint.weights, &about)?;
    for target in ops::Target::ALL {
        let [encoder, decoder] = [(); 2].map(|()| Onnx::new(target, &weights, ranges));
        let encoded = emit_encoder(&encoder, network, &sizes);
        emit_decoder(&decoder, network, &sizes, &encoded.memories);
        for (onnx, name) in [(encoder, "translator.encoder"), (decoder, "translator.decoder")] {
            let exact = (N::ALL_INT8 && target == ops::Target::Cpu).to_string();
            let graph = onnx.finish(name, &[(VOCABULARY, &checksum(json.as_bytes())), (EXACT_BATCHES, &exact)]);
            data::write(&out.join(target.file(name)), &seal(graph))?;
        }
    }
    data::write(&out.join(VOCABULARY), &seal(json.into()))?;
    data::write(&out.join(&weights.file), &seal(weights.bytes))
}

fn emit_encoder<'a>(onnx: &Onnx<'a>, network: &impl Network, sizes: &Sizes) -> Encoded<Onnx<'a>> {
    let source = onnx.ids("source", &[SENTENCES, LENGTH]);
    let marks = match network.marking().width() {
        0 => source.clone(),
        width => onnx.ids("marks", &[SENTENCES, LENGTH, Dim::Fixed(width as i64)]),
    };
    let encoded = network.encode(onnx, sizes, &source, &marks);
    for (kind, values) in [("memory", &encoded.memories), ("state", &encoded.states)] {
        values.iter().enumerate().for_each(|(at, value)| onnx.output(&format!("{kind}{at}"), value));
    }
    encoded
}

fn emit_decoder(onnx: &Onnx<'_>, network: &impl Network, sizes: &Sizes, memories: &[Value]) {
    let floats = |name: String, shape: &[Dim]| {
        let input = onnx.input(&name, Kind::Float, shape);
        if onnx.target.float() == Kind::Float { input } else { input.renamed(onnx.cast(&name, onnx.target.float())) }
    };
    let memory =
        |(at, like): (usize, &Value)| floats(format!("memory{at}"), &[SENTENCES, LENGTH, Dim::Fixed(like.width)]);
    let state =
        |(at, shape): (usize, Vec<Dim>)| floats(format!("state{at}"), &[vec![Dim::Named("rows")], shape].concat());
    let mut encoded = Encoded {
        source: onnx.ids("source", &[SENTENCES, LENGTH]),
        memories: memories.iter().enumerate().map(memory).collect(),
        states: network.states().into_iter().enumerate().map(state).collect(),
    };
    let by_sentence = onnx.ids("token", &[SENTENCES, Dim::Named("beam")]);
    let by_hypothesis = by_sentence.renamed(onnx.reshape(&by_sentence.name, &[-1, 1]));
    let target = Target { by_sentence, by_hypothesis, positions: onnx.ids("position", &[Dim::Fixed(1)]) };
    let logits = network.logits(onnx, sizes, &network.decode(onnx, sizes, &target, &mut encoded));
    let normalised = onnx.node("LogSoftmax", &[&onnx.cast(&logits.name, Kind::Float)], &[Attribute::int("axis", -1)]);
    onnx.output_as("log_probabilities", Kind::Float, &normalised);
    encoded.states.iter().enumerate().for_each(|(at, state)| onnx.output(&format!("next.state{at}"), state));
}
