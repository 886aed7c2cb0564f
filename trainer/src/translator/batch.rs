//! Pairs as ids, and batches of them through a network.

use std::collections::BTreeMap;

use rand::Rng;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand::rngs::StdRng;
use rayon::prelude::*;
use shakkil_engine::translate::vocabulary::{PAD, START, STOP, Source, Vocabulary};
use tch::Tensor;

use super::corpus::Pair;
use super::ops::SequenceOps;
use super::{Network, Sizes, Target};
use crate::ops::{Ops, Torch};
use crate::train::Feed;

/// A longer pair is not trained on.
const LONGEST: usize = 100;
/// Pairs share a batch if their lengths round up to the same multiple of this.
const LENGTH_STEP: usize = 4;

pub struct Example {
    pub source: Source,
    /// Closed by [`STOP`].
    pub target: Vec<i32>,
    /// The place of each target id in [`Sizes::english`].
    columns: Vec<i32>,
    weight: f64,
}

impl Example {
    /// Leaves out pairs that are too long, or whose English has Arabic in it.
    pub fn all(pairs: &[Pair], vocabulary: &Vocabulary) -> Vec<Self> {
        let english = vocabulary.english();
        let example = |pair: &Pair| {
            let target = [vocabulary.ids(&pair.english), vec![STOP]].concat();
            let columns =
                target.iter().map(|id| Some(english.binary_search(id).ok()? as i32)).collect::<Option<_>>()?;
            Some(Self { source: vocabulary.encode(&pair.arabic), target, columns, weight: pair.weight })
        };
        pairs.par_iter().filter_map(example).filter(|example| example.length() <= LONGEST).collect()
    }

    fn length(&self) -> usize {
        self.source.ids.len().max(self.target.len()).next_multiple_of(LENGTH_STEP)
    }
}

#[derive(Default)]
pub struct Batch {
    sentences: i64,
    source: Vec<i32>,
    marks: Vec<i32>,
    /// The target, one step late.
    shown: Vec<i32>,
    /// The places in `shown` that are not padding, and the column wanted at each.
    places: Vec<i32>,
    pub wanted: Vec<i32>,
}

impl Batch {
    pub fn new(examples: &[&Example]) -> Self {
        let longest = |length: fn(&Example) -> usize| examples.iter().map(|example| length(example)).max().unwrap_or(0);
        let [source, marks, target] =
            [longest(|e| e.source.ids.len()), longest(|e| e.source.marks.len()), longest(|e| e.target.len())];
        let mut batch = Self { sentences: examples.len() as i64, ..Self::default() };
        let pad = |all: &mut Vec<i32>, ids: &[i32], length| {
            all.extend(ids.iter().chain(std::iter::repeat(&PAD)).take(length))
        };
        for example in examples {
            batch.places.extend((batch.shown.len() as i32..).take(example.target.len()));
            batch.wanted.extend(&example.columns);
            pad(&mut batch.source, &example.source.ids, source);
            pad(&mut batch.marks, &example.source.marks, marks);
            pad(&mut batch.shown, &[&[START], &example.target[..]].concat(), target);
        }
        batch
    }

    /// All of `examples`, shortest first, `count` to a batch.
    pub fn each(examples: &[Example], count: usize) -> Vec<Self> {
        let mut sorted: Vec<&Example> = examples.iter().collect();
        sorted.sort_by_key(|example| example.length());
        sorted.chunks(count).map(Self::new).collect()
    }

    /// A row of scores for each of [`Batch::wanted`].
    pub fn logits(&self, torch: &Torch, network: &impl Network, sizes: &Sizes) -> Tensor {
        let source = torch.ids(&self.source, &[self.sentences, -1]);
        let marks = torch.ids(&self.marks, &[self.sentences, source.size()[1], network.marking().width() as i64]);
        let shown = torch.ids(&self.shown, &[self.sentences, -1]);
        let target = Target { positions: torch.positions(&shown), by_hypothesis: shown.clone(), by_sentence: shown };
        let rows = network.decode(torch, sizes, &target, &mut network.encode(torch, sizes, &source, &marks));
        network.logits(torch, sizes, &torch.gather(&rows, &torch.ids(&self.places, &[-1]))).shallow_clone()
    }
}

/// Draws batches of one length and about `tokens` tokens, in which a share `hidden` of the shown target is blanked.
pub fn feed(examples: Vec<Example>, tokens: usize, hidden: f64) -> anyhow::Result<Feed<Batch>> {
    let mut by_length: BTreeMap<usize, Vec<Example>> = BTreeMap::new();
    examples.into_iter().for_each(|example| by_length.entry(example.length()).or_default().push(example));
    let mut groups = Vec::new();
    for (length, examples) in by_length {
        groups.push((length, WeightedIndex::new(examples.iter().map(|example| example.weight))?, examples));
    }
    let lengths =
        WeightedIndex::new(groups.iter().map(|(length, weights, _)| *length as f64 * weights.total_weight()))?;
    Ok(Box::new(move |rng: &mut StdRng| {
        let (length, weights, examples) = &groups[lengths.sample(rng)];
        let drawn: Vec<&Example> = (0..tokens.div_ceil(*length)).map(|_| &examples[weights.sample(rng)]).collect();
        let mut batch = Batch::new(&drawn);
        batch.shown.iter_mut().filter(|_| rng.random_bool(hidden)).for_each(|id| *id = PAD);
        batch
    }))
}
