//! A checkpoint to the files that the engine runs.

use std::path::Path;

use anyhow::{Result, ensure};
use shakkil_engine::runtime::seal;
use shakkil_text::features::{Batch, pieces};
use shakkil_text::{Line, symbol};
use tch::{Device, Kind, Tensor};

use super::{Inputs, Shape, forward};
use crate::data;
use crate::ops::{Onnx, Parameters, Target, Torch, Weights};
use crate::train::Checkpoint;

const MODEL: &str = "diacritizer";
/// How many lines of each vowelled file set the int8 ranges.
const LINES_PER_FILE: usize = 24;

/// Writes the model into `out`. The int8 ranges are taken from the text in `data`'s `vowelled` folder.
pub fn export(checkpoint: &Checkpoint, data: &Path, out: &Path) -> Result<()> {
    let shape: Shape = checkpoint.shape()?;
    let mut sample = Vec::new();
    for file in data::walk(&data::find(data, "vowelled")?)? {
        let lines = std::io::BufRead::lines(std::io::BufReader::new(data::open(&file)?));
        sample.extend(lines.step_by(10).take(LINES_PER_FILE).collect::<Result<Vec<_>, _>>()?);
    }
    let batches: Vec<Batch> = sample.iter().enumerate().filter_map(|(at, line)| typical(line, at % 4 == 0)).collect();
    ensure!(!batches.is_empty(), "{} has no vowelled text to set the int8 ranges by", data.display());
    let torch = Torch::new(&checkpoint.weights, Device::Cpu, Kind::Float);
    let ranges =
        torch.calibrate(|| batches.iter().for_each(|batch| drop(forward(&torch, &shape, &Inputs::of(&torch, batch)))));

    let about = [("family", MODEL), ("shape", &checkpoint.shape)].map(|(key, value)| (key.into(), value.into()));
    let parameters = centred(&checkpoint.weights);
    let weights = Weights::new(MODEL, &parameters, &about.into())?;
    for target in Target::ALL {
        let mut onnx = Onnx::new(target, &weights, &ranges);
        onnx.centred = |norm| norm != "pooled_norm";
        onnx.output("logits", &forward(&onnx, &shape, &Inputs::declare(&onnx)));
        data::write(&out.join(target.file(MODEL)), &seal(onnx.finish(MODEL, &[])))?;
    }
    data::write(&out.join(&weights.file), &seal(weights.bytes))
}

/// The same network, with everything that it adds to its letters and words given a mean of zero. Only norms read those
/// sums, and they would take the mean off.
fn centred(parameters: &Parameters) -> Parameters {
    let centre = |(name, parameter): (&String, &Tensor)| {
        let features = match name.rsplit('.').nth(1) {
            Some("letter" | "hint" | "place") => 1,
            Some("gram_in" | "word_in" | "unpool" | "down" | "out") => 0,
            _ => return (name.clone(), parameter.shallow_clone()),
        };
        (name.clone(), parameter - parameter.mean_dim(features, true, Kind::Float))
    };
    parameters.iter().map(centre).collect()
}

/// The first piece of a line, with its marks as hints if `hinted`.
fn typical(text: &str, hinted: bool) -> Option<Batch> {
    let line = Line::read(text);
    let units = pieces(&line).into_iter().next()?;
    let mut batch = Batch::default();
    line.units().take(units.end).for_each(|unit| batch.push(unit.letters(), if hinted { unit.typed() } else { &[] }));
    batch.push(&[symbol::END], &[]);
    batch.end_row(units.len() + 1);
    Some(batch)
}
