//! Trains Shakkil's own diacritizer, alone or from a teacher.

mod rows;
mod source;

use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rayon::prelude::*;
use serde::Deserialize;
use shakkil_text::features::{self, Batch};
use shakkil_text::{Mark, symbol};
use tch::{Device, Kind, Tensor};

use self::rows::Rows;
use self::source::Source;
use super::validation::{Validation, likeliest};
use super::{Checkpoint, Family, Feed, Loss, Scores, Setup};
use crate::diacritizer::{self, Inputs, Shape};
use crate::ops::{Groups, Parameters, Torch};

const CLASSES: i64 = Mark::CLASSES as i64;
/// How much the corpus head's loss counts beside the standard head's.
const CORPUS_HEAD: f64 = 0.5;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Data {
    sources: Vec<source::Settings>,
    /// In one batch. A row has up to 128 words.
    rows: std::num::NonZeroUsize,
    #[serde(default)]
    table_dropout: f32,
    validation: Vec<String>,
    validation_lines: Option<usize>,
}

struct Network {
    torch: Torch,
    shape: Shape,
}

pub struct Diacritizer {
    student: Network,
    teacher: Option<Network>,
    /// With the names of their four scores.
    validations: Vec<(Validation, [&'static str; 4])>,
}

/// [`Rows`], on the device.
pub struct Lesson {
    /// Without the padding.
    letters: usize,
    noisy: Inputs<Tensor>,
    clean: Option<Inputs<Tensor>>,
    classes: Tensor,
    taught: Tensor,
    doubled: Tensor,
}

impl Network {
    /// `[letters, 2, 15]`
    fn logits(&self, inputs: Inputs<Tensor>) -> Tensor {
        let logits = diacritizer::forward(&self.torch, &self.shape, &convert(inputs, Rc::new));
        logits.to_kind(Kind::Float).view([-1, 2, CLASSES])
    }
}

/// In a form that one thread can hand to another.
fn inputs(batch: &Batch, device: Device) -> Inputs<Tensor> {
    convert(Inputs::of(&Torch::new(&Parameters::new(), device, Kind::Float), batch), |ids| ids.shallow_clone())
}

fn convert<A, B>(inputs: Inputs<A>, to: fn(A) -> B) -> Inputs<B> {
    let Groups { owner, members, like } = inputs.units;
    Inputs {
        letter: to(inputs.letter),
        hint: to(inputs.hint),
        place: to(inputs.place),
        gram: to(inputs.gram),
        letter_windows: inputs.letter_windows.map(to),
        unit_windows: to(inputs.unit_windows),
        units: Groups { owner: to(owner), members: members.map(to), like: to(like) },
        piece: inputs.piece.map(to),
    }
}

impl Family for Diacritizer {
    const NAME: &'static str = "diacritizer";
    const ITEMS: &'static str = "letters";

    type Shape = Shape;
    type Data = Data;
    type Batch = Lesson;

    fn new(
        Setup { shape, mut data, folder, teacher, device, products, .. }: Setup<'_, Self>,
    ) -> Result<(Self, Feed<Lesson>)> {
        ensure!(
            shape.word_width % 32 == 0,
            "in the recipe's [shape]: word_width must be a multiple of 32, the width of a head"
        );
        let network = |start: &Parameters, shape| Network { torch: Torch::new(start, device, products), shape };
        let student = network(&Parameters::new(), shape);
        let teacher =
            teacher.map(|teacher| teacher.shape().map(|shape| network(&teacher.weights, shape))).transpose()?;
        // Weights are made when they are first used.
        let mut first = Batch::default();
        first.push(&[symbol::END], &[]);
        first.end_row(1);
        drop(student.logits(inputs(&first, device)));

        let validation = |name: &String| {
            let label = |score| &*format!("{} {score}", crate::data::stem(name.as_ref())).leak();
            let names = [label("DER"), "WER", "as written DER", "WER"];
            Ok((Validation::read(folder, name, data.validation_lines)?, names))
        };
        let validations = data.validation.iter().map(validation).collect::<Result<_>>()?;
        data.sources.retain(|source| !source.optional || crate::data::find(folder, &source.file).is_ok());
        let choice = WeightedIndex::new(data.sources.iter().map(|source| source.weight)).context("in data.sources")?;
        let sources = data.sources.into_par_iter().map(|source| Source::read(folder, source));
        let (sources, has_teacher) = (sources.collect::<Result<Vec<_>>>()?, teacher.is_some());
        let feed: Feed<Lesson> = Box::new(move |rng| {
            let mut rows = Rows::default();
            let mut chosen: Vec<&Source> = (0..data.rows.get()).map(|_| &sources[choice.sample(rng)]).collect();
            chosen.sort_by_key(|source| !source.is_taught());
            chosen.into_iter().for_each(|source| rows.add(source, rng));
            rows.drop_table_entries(data.table_dropout, rng);
            let letters = rows.doubled.len();
            rows.pad();
            Lesson {
                letters,
                noisy: inputs(&rows.noisy, device),
                clean: (has_teacher && rows.clean.rows() > 0).then(|| inputs(&rows.clean, device)),
                classes: Tensor::from_slice(&rows.classes).to_device(device).view([-1, 2, 1]),
                taught: Tensor::from_slice(&rows.taught).to_device(device).view([-1, 2, 1]),
                doubled: Tensor::from_slice(&rows.doubled).to_device(device).view([-1, 1]),
            }
        });
        Ok((Self { student, teacher, validations }, feed))
    }

    fn weights(&self) -> Vec<(String, Tensor)> {
        self.student.torch.parameters().into_iter().collect()
    }

    fn is_table(name: &str) -> bool {
        matches!(name.trim_end_matches(".weight"), "letter" | "hint" | "place" | "gram" | "word")
    }

    fn loss(&mut self, lesson: Lesson) -> Loss {
        let every_class = Tensor::arange(CLASSES, (Kind::Uint8, self.student.torch.device));
        let mut target = lesson.classes.eq_tensor(&every_class).to_kind(Kind::Float);
        if let Some((teacher, clean)) = self.teacher.as_ref().zip(lesson.clean) {
            let logits = tch::no_grad(|| teacher.logits(clean));
            let logits = logits.constant_pad_nd([0, 0, 0, 0, 0, target.size()[0] - logits.size()[0]]);
            let undoubled = lesson.doubled.logical_and(&every_class.le(Mark::SHADDA.class() as i64));
            let _ = logits.select(1, 0).masked_fill_(&undoubled, -1e4);
            target = target.lerp_tensor(&logits.softmax(-1, None), &lesson.taught);
        }
        let _ = target.select(1, 1).g_mul_scalar_(CORPUS_HEAD);
        self.student.torch.training.set(true);
        let value =
            (self.student.logits(lesson.noisy).log_softmax(-1, None) * target).sum(None) / -(lesson.letters as f64);
        Loss { value, items: lesson.letters }
    }

    fn validate(&mut self) -> Result<Scores> {
        self.student.torch.training.set(false);
        let mut scores = Scores::new();
        for (validation, names) in &self.validations {
            let [standard, corpus] = self.read(validation)?.map(|marks| validation.score(&marks));
            let (standard, written) = (standard.standard, corpus.paper[0]);
            scores.extend(names.iter().copied().zip([standard.der(), standard.wer(), written.der(), written.wer()]));
        }
        Ok(scores)
    }

    fn export(checkpoint: &Checkpoint, data: &Path, out: &Path) -> Result<()> {
        diacritizer::export(checkpoint, data, out)
    }
}

impl Diacritizer {
    /// Each head's likeliest class for every symbol of every line.
    fn read(&self, validation: &Validation) -> Result<[Vec<Vec<Mark>>; 2]> {
        let lines = &validation.lines;
        let of_line = |at: usize| features::pieces(&lines[at]).into_iter().map(move |piece| (at, piece));
        let mut pieces: Vec<_> = (0..lines.len()).flat_map(of_line).collect();
        pieces.sort_by_key(|(_, piece)| piece.len());
        let device = self.student.torch.device;
        let mut heads = [0, 1].map(|_| lines.iter().map(|line| line.typed().to_vec()).collect::<Vec<_>>());
        for chunk in pieces.chunks(if device.is_cuda() { 256 } else { 16 }) {
            let mut batch = Batch::default();
            for (at, piece) in chunk {
                piece.clone().filter_map(|unit| lines[*at].unit(unit)).for_each(|unit| batch.push(unit.letters(), &[]));
                batch.push(&[symbol::END], &[]);
                batch.end_row(chunk[chunk.len() - 1].1.len() + 1);
            }
            let logits = self.student.logits(inputs(&batch, device));
            for (head, marks) in (0..).zip(&mut heads) {
                let best = likeliest(&logits.select(1, head))?;
                for ((at, piece), row) in chunk.iter().zip(batch.letters_by_row()) {
                    marks[*at][lines[*at].symbols_of(piece)].copy_from_slice(&best[row.start..row.end - 1]);
                }
            }
        }
        Ok(heads)
    }
}
