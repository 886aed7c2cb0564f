//! A second opinion on each reading, from a pretrained encoder that is tuned here to choose among them.
//!
//! It has read far more modern prose than has ever been vowelled, so it knows who can do what to whom.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};
use indicatif::ProgressIterator;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use shakkil_text::spelling::ending;
use shakkil_text::symbol::Symbol;
use shakkil_text::{Line, Mark, features};
use tch::{Kind, Tensor};

use super::encoder::{Encoder, Tokens};
use super::lessons::Lesson;
use super::vocabulary::Vocabulary;
use crate::diacritizer::morphology::{Analysis, Tag, hash};
use crate::ops::{Ops, Table, Torch};
use crate::train::optimiser::{Method, Optimiser, Schedule, Settings};
use crate::train::{Checkpoint, Hardware};

const FEATURES: usize = 14;
const TABLE: Table = Table { rows: 1 << 16, width: 96, deviation: 1e-4 };
/// The table starts from nothing, so it must learn this much faster than the encoder.
const TABLE_GAIN: f64 = 8.0;
const TOKENS_IN_BATCH: usize = 1536;
const OPTIMISER: Settings = Settings {
    kind: Method::AdamW,
    rate: 2e-4,
    decay: 0.0,
    schedule: Schedule::Ramp,
    clip: Some(1.0),
    block_normalized: false,
};

/// A piece of a line.
struct Run {
    line: usize,
    units: Range<usize>,
    tokens: Tokens,
}

pub struct Sense {
    encoder: Encoder,
    torch: Torch,
}

impl Sense {
    pub fn new(folder: &Path, Hardware { device, products, .. }: Hardware) -> Result<Self> {
        let (encoder, weights) = Encoder::load(folder)?;
        let sense = Self { encoder, torch: Torch::new(&weights, device, products) };
        sense.torch.parameters().values().for_each(|weight| drop(weight.set_requires_grad(false)));
        // Weights are made when they are first used.
        let first = sense.encoder.tokens(".", &Line::read("."), 0..1)?;
        drop(sense.encoder.read(&sense.torch, &[&first]));
        let lacks_none = sense.torch.parameters().len() == weights.len();
        ensure!(lacks_none, "{} lacks weights that a RoBERTa encoder has", folder.display());
        tch::manual_seed(0);
        drop(sense.logits(&[&first], &[0], &[0; FEATURES]));
        Ok(sense)
    }

    fn tuned(&self) -> Vec<(String, Tensor)> {
        self.torch.parameters().into_iter().filter(|(name, _)| !Encoder::is_frozen(name)).collect()
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let weights = self.tuned().into_iter().collect();
        Checkpoint { family: "encoder".into(), shape: "{}".into(), weights, ..Checkpoint::default() }.save(path)
    }

    pub fn restore(&self, path: &Path) -> Result<()> {
        Checkpoint::load(path)?.copy_into(&self.tuned())
    }

    /// One pass over `lessons`.
    pub fn learn(&self, vocabulary: &Vocabulary, lessons: &[Lesson]) -> Result<()> {
        let (lines, runs) = self.cut(lessons.iter().map(|lesson| &*lesson.text))?;
        let mut batches = batches(&runs);
        batches.shuffle(&mut StdRng::seed_from_u64(0));
        let mut optimiser = Optimiser::new(&OPTIMISER, &self.tuned(), |_| false, self.torch.products);
        for (step, batch) in batches.iter().enumerate().progress() {
            let (logits, owners) = self.score_batch(vocabulary, &lines, batch);
            let right = batch.iter().flat_map(|run| &lessons[run.line].right[run.units.clone()]);
            let known = |right: &[bool]| right.contains(&true);
            let allowed: Vec<bool> = right.flat_map(|right| right.iter().map(|&it| it || !known(right))).collect();
            let allowed = Tensor::from_slice(&allowed).to_device(self.torch.device);
            let owners = self.torch.ids(&owners, &[-1]);
            let units = batch.iter().map(|run| run.units.len() as i64).sum();
            // In f64 no plausible logit overflows.
            let odds = logits.to_kind(Kind::Double).exp();
            let total = |odds: &Tensor| {
                (Tensor::zeros([units], (Kind::Double, self.torch.device)).index_add(0, &owners, odds) + 1e-100).log()
            };
            let loss = (total(&odds) - total(&(&odds * allowed))).mean(None);
            optimiser.step(&loss, step as u64 + 1, step as f64 / batches.len() as f64);
        }
        Ok(())
    }

    /// For each bare line and each of its units, the logit of each reading.
    pub fn score(&self, vocabulary: &Vocabulary, texts: &[String]) -> Result<Vec<Vec<Vec<f32>>>> {
        let (lines, runs) = self.cut(texts.iter().map(String::as_str))?;
        let mut scores: Vec<Vec<Vec<f32>>> = lines.iter().map(|line| vec![Vec::new(); line.units().len()]).collect();
        for batch in batches(&runs) {
            let (logits, owners) = tch::no_grad(|| self.score_batch(vocabulary, &lines, batch));
            let places: Vec<_> = batch.iter().flat_map(|run| run.units.clone().map(|unit| (run.line, unit))).collect();
            for (logit, owner) in Vec::<f32>::try_from(logits)?.into_iter().zip(owners) {
                let (line, unit) = places[owner as usize];
                scores[line][unit].push(logit);
            }
        }
        Ok(scores)
    }

    /// The lines as read, and their pieces, shortest first.
    fn cut<'a>(&self, texts: impl Iterator<Item = &'a str>) -> Result<(Vec<Line>, Vec<Run>)> {
        let (mut lines, mut runs) = (Vec::new(), Vec::new());
        for text in texts {
            let line = Line::read(text);
            for units in features::pieces(&line) {
                runs.push(Run { line: lines.len(), tokens: self.encoder.tokens(text, &line, units.clone())?, units });
            }
            lines.push(line);
        }
        runs.shuffle(&mut StdRng::seed_from_u64(0));
        runs.sort_by_key(|run| run.tokens.count());
        Ok((lines, runs))
    }

    /// The logit of every reading in the batch, and the unit that it reads.
    fn score_batch(&self, vocabulary: &Vocabulary, lines: &[Line], batch: &[Run]) -> (Tensor, Vec<i32>) {
        let (mut owners, mut ids) = (Vec::new(), Vec::new());
        let units = batch.iter().flat_map(|run| run.units.clone().filter_map(|unit| lines[run.line].unit(unit)));
        for (owner, unit) in (0..).zip(units) {
            for reading in &vocabulary.get(unit).readings {
                owners.push(owner);
                ids.extend(features(unit.letters(), reading));
            }
        }
        (self.logits(&batch.iter().map(|run| &run.tokens).collect::<Vec<_>>(), &owners, &ids), owners)
    }

    /// The product of a vector for the word in its place and the sum of one for each feature of the reading.
    fn logits(&self, runs: &[&Tokens], owners: &[i32], features: &[i32]) -> Tensor {
        let (torch, count) = (&self.torch, owners.len() as i64);
        let words = torch.linear("choice", &torch.norm("choice_norm", &self.encoder.read(torch, runs)), TABLE.width);
        let readings = torch.embed("feature", &torch.ids(features, &[count, FEATURES as i64]), TABLE);
        let words = torch.gather(&words.to_kind(Kind::Float).into(), &torch.ids(owners, &[count]));
        (readings.sum_dim_intlist(1, false, None) * &*words).sum_dim_intlist(1, false, None) * TABLE_GAIN
    }
}

fn batches(mut runs: &[Run]) -> Vec<&[Run]> {
    std::iter::from_fn(|| {
        let rows = (TOKENS_IN_BATCH / runs.last()?.tokens.count()).clamp(1, runs.len());
        runs.split_off(runs.len() - rows..)
    })
    .collect()
}

fn features(letters: &[Symbol], reading: &Analysis) -> [i32; FEATURES] {
    let Tag { kind, case, state, form, conjunction, preposition, passive, intransitive, stem } = reading.tag;
    let (nominal, marks) = (kind.is_nominal(), &reading.marks);
    let inner = &marks[reading.particles.min(reading.stem_end - 1)..reading.stem_end - 1];
    let pattern: Vec<Mark> = (0..).zip(inner).map(|(at, &mark)| if at == 0 { mark.vowel() } else { mark }).collect();
    let end = marks[ending(letters, marks)].vowel();
    let hashes = [
        hash((nominal, case)),
        hash((nominal, state)),
        hash((kind, case, state)),
        hash((kind.is_verb(), passive)),
        hash((kind, passive, intransitive)),
        hash((kind, form)),
        hash((conjunction, preposition, reading.particles)),
        hash((nominal, case, state, end)),
        hash((kind, &pattern)),
        hash((nominal, letters.get(reading.particles), pattern.first(), pattern.last())),
        hash((stem, kind)),
        hash((stem, kind, form)),
        hash((letters, marks[..marks.len() - 1].to_vec())),
        hash((nominal.then_some(stem), end.is_tanwin())),
    ];
    let mut template = 0;
    hashes.map(|value| {
        template += 1;
        (hash((template, value)) % TABLE.rows as u64) as i32
    })
}
