//! Trains, validates and exports the paper's diacritizers.

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;
use shakkil_engine::characters::{self, Characters, Transitions};
use shakkil_engine::runtime::seal;
use shakkil_text::{Line, Mark, features};
use tch::{Device, Kind, Tensor};

use super::crf;
use super::network::{Input, Shape, TABLE, forward};
use super::text::{Batch, Text};
use crate::data;
use crate::ops::{Dim, Onnx, Parameters, Ranges, Target, Torch, Weights};
use crate::train::validation::{Validation, likeliest};
use crate::train::{Checkpoint, Family, Feed, Loss, Scores, Setup};

const CLASSES: i64 = Mark::CLASSES as i64;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Data {
    /// Files, or folders of them.
    files: Vec<String>,
    /// The part of their lines to read.
    share: f64,
    /// Letters for a feed-forward network, lines for a BiLSTM.
    batch: NonZeroUsize,
    validation: String,
    validation_lines: Option<usize>,
}

pub struct Paper {
    network: Network,
    validation: Validation,
}

pub struct Network {
    torch: Torch,
    shape: Shape,
}

impl Network {
    /// On the CPU, in f32.
    pub fn load(checkpoint: &Checkpoint) -> Result<Self> {
        Ok(Self { torch: Torch::new(&checkpoint.weights, Device::Cpu, Kind::Float), shape: checkpoint.shape()? })
    }

    /// With random weights.
    pub fn new(shape: Shape, device: Device, products: Kind) -> Result<Self> {
        let least = i64::from(characters::START) + 1;
        ensure!(shape.symbols >= least, "shape.symbols must be at least {least}");
        ensure!(shape.reads_windows() || shape.input == Input::Embedding, "a BiLSTM reads embeddings");
        ensure!(!shape.reads_windows() || !shape.crf, "a CRF needs a BiLSTM");
        ensure!(
            [shape.dropout, shape.hidden_dropout].iter().all(|rate| (0.0..1.0).contains(rate)),
            "a dropout must be at least 0 and below 1"
        );
        let network = Self { torch: Torch::new(&Parameters::new(), device, products), shape };
        drop((network.logits(&[0; characters::WINDOW], [1, characters::WINDOW]), network.transitions()));
        // Glorot's start: from libtorch's smaller one, no signal gets through 17 ReLU layers.
        for (name, weight) in network.torch.parameters() {
            if name.starts_with("hidden") || name.starts_with("output") {
                let bound = weight.size2().map_or(0.0, |(rows, columns)| (6.0 / (rows + columns) as f64).sqrt());
                weight.detach().copy_(&weight.detach().to_device(Device::Cpu).uniform_(-bound, bound));
            }
        }
        Ok(network)
    }

    pub fn parameters(&self) -> Parameters {
        self.torch.parameters()
    }

    fn logits(&self, ids: &[i32], shape: [usize; 2]) -> Tensor {
        forward(&self.torch, &self.shape, &self.torch.ids(ids, &shape.map(|size| size as i64))).to_kind(Kind::Float)
    }

    fn transitions(&self) -> Option<Tensor> {
        self.shape.crf.then(|| self.torch.parameter("transitions", &[CLASSES, CLASSES], Tensor::zero_))
    }

    fn reader(&self) -> Result<Characters> {
        let table = |tensor: Tensor| -> Result<Box<Transitions>> {
            Ok(Box::new(Vec::<f32>::try_from(tensor.detach().view(-1))?.as_chunks().0.try_into()?))
        };
        Ok(Characters { windows: self.shape.reads_windows(), transitions: self.transitions().map(table).transpose()? })
    }

    /// The log-probabilities of each symbol of a line, as the engine would get them.
    pub fn scores(&self, line: &Line) -> Result<Vec<characters::Scores>> {
        let reader = self.reader()?;
        let run = |ids: &[i32], shape| Vec::<f32>::try_from(self.logits(ids, shape).detach().view(-1));
        let pieces = features::pieces(line).into_iter().map(|units| reader.scores_by(line, units, run));
        Ok(pieces.collect::<Result<Vec<_>, _>>()?.concat())
    }
}

impl Family for Paper {
    const NAME: &'static str = "paper-diacritizer";
    const ITEMS: &'static str = "characters";

    type Shape = Shape;
    type Data = Data;
    type Batch = Batch;

    fn new(
        Setup { shape, data, folder, teacher, device, products, .. }: Setup<'_, Self>,
    ) -> Result<(Self, Feed<Batch>)> {
        ensure!(teacher.is_none(), "the paper's diacritizers learn from no teacher");
        let sample = if shape.reads_windows() { Text::windows } else { Text::sequences };
        let network = Network::new(shape, device, products)?;
        let validation = Validation::read(folder, &data.validation, data.validation_lines)?;
        let text = Text::read(folder, &data.files, data.share)?;
        Ok((Self { network, validation }, Box::new(move |rng| sample(&text, data.batch.get(), rng))))
    }

    fn weights(&self) -> Vec<(String, Tensor)> {
        self.network.parameters().into_iter().collect()
    }

    fn is_table(name: &str) -> bool {
        name.starts_with(TABLE)
    }

    fn loss(&mut self, Batch { ids, shape, classes }: Batch) -> Loss {
        let Self { network, .. } = self;
        network.torch.training.set(true);
        let (logits, items) = (network.logits(&ids, shape), classes.len());
        let [steps, lines] = shape.map(|size| size as i64);
        let classes = network.torch.ids(&classes, &[-1]);
        let value = match network.transitions() {
            Some(transitions) => {
                crf::loss(&logits.view([steps, lines, CLASSES]), &transitions, &classes.view([steps, lines]))
                    / items as f64
            }
            None => logits.cross_entropy_for_logits(&classes),
        };
        Loss { value, items }
    }

    fn validate(&mut self) -> Result<Scores> {
        self.network.torch.training.set(false);
        let marks =
            |line| likeliest(&Tensor::from_slice(self.network.scores(line)?.as_flattened()).view([-1, CLASSES]));
        let marks = self.validation.lines.iter().map(marks).collect::<Result<Vec<_>>>()?;
        let errors = self.validation.score(&marks).paper[0];
        Ok(vec![("DER", errors.der()), ("WER", errors.wer())])
    }

    fn export(checkpoint: &Checkpoint, _data: &Path, out: &Path) -> Result<()> {
        const MODEL: &str = "diacritizer";
        let network = Network::load(checkpoint)?;
        let Characters { windows, transitions } = network.reader()?;
        let transitions = transitions.as_ref().map(serde_json::to_string).transpose()?;
        let mut metadata = vec![(characters::READS, if windows { characters::WINDOWS } else { characters::SEQUENCE })];
        metadata.extend(transitions.as_deref().map(|json| (characters::TRANSITIONS, json)));
        let (weights, ranges) = (Weights::new(MODEL, &checkpoint.weights, &checkpoint.about())?, Ranges::new());
        for target in Target::ALL {
            let onnx = Onnx::new(target, &weights, &ranges);
            let columns = Dim::Fixed(if windows { characters::WINDOW as i64 } else { 1 });
            onnx.output(
                "logits",
                &forward(&onnx, &network.shape, &onnx.ids("characters", &[Dim::Named("rows"), columns])),
            );
            data::write(&out.join(target.file(MODEL)), &seal(onnx.finish(MODEL, &metadata)))?;
        }
        data::write(&out.join(&weights.file), &seal(weights.bytes))
    }
}
