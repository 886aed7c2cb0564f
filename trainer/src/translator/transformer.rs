//! Translation over Diacritization as a transformer: a subword's marks are a second input beside the subword.

use serde::{Deserialize, Serialize};
use shakkil_engine::translate::vocabulary::Marking;

use super::ops::SequenceOps;
use super::{CLASSES, Encoded, Network, Sizes, Target};
use crate::ops::{Dim, Sees, Table};

const HEAD: i64 = 64;
/// One table serves the source, the target and the output.
const TOKEN: &str = "token";

#[derive(Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Transformer {
    vocabulary: usize,
    width: i64,
    encoder_layers: usize,
    decoder_layers: usize,
    dropout: f64,
    marks: bool,
}

impl Default for Transformer {
    fn default() -> Self {
        Self { vocabulary: 16_000, width: 384, encoder_layers: 6, decoder_layers: 2, dropout: 0.15, marks: true }
    }
}

/// Between layers, every token is a row of one matrix.
impl Transformer {
    fn embed<O: SequenceOps>(&self, ops: &O, sizes: &Sizes, ids: &O::Tensor, positions: &O::Tensor) -> O::Tensor {
        let root = (self.width as f64).sqrt();
        let table = Table { rows: sizes.subwords, width: self.width, deviation: root.recip() };
        ops.flatten(&ops.add(&ops.scale(&ops.embed(TOKEN, ids, table), root), &ops.sinusoids(positions, self.width)))
    }

    fn keys_and_values<O: SequenceOps>(&self, ops: &O, name: &str, x: &O::Tensor, like: &O::Tensor) -> [O::Tensor; 2] {
        ops.split(&ops.unflatten(&ops.linear(&format!("{name}.kv"), x, 2 * self.width), like))
    }

    /// Adds the attention `name` to `x`, whose rows are grouped `like` those ids. `context` makes the keys and
    /// values, given the normalised `x`.
    fn attend<O: SequenceOps>(
        &self,
        ops: &O,
        name: &str,
        (x, like): (&O::Tensor, &O::Tensor),
        sees: Sees<'_, O::Tensor>,
        context: impl FnOnce(&O::Tensor) -> [O::Tensor; 2],
    ) -> O::Tensor {
        let normal = ops.norm(&format!("{name}.norm"), x);
        let queries = ops.unflatten(&ops.linear(&format!("{name}.q"), &normal, self.width), like);
        let [keys, values] = context(&normal);
        let mixed = ops.flatten(&ops.attend([&queries, &keys, &values], HEAD, sees));
        ops.add(x, &ops.dropout(&ops.linear(&format!("{name}.out"), &mixed, self.width), self.dropout))
    }

    fn feed_forward<O: SequenceOps>(&self, ops: &O, name: &str, x: &O::Tensor) -> O::Tensor {
        let change = ops.feed_forward(name, &ops.norm(&format!("{name}.norm"), x), None, 3 * self.width);
        ops.add(x, &ops.dropout(&change, self.dropout))
    }
}

impl Network for Transformer {
    const FAMILY: &'static str = "translator";
    const ALL_INT8: bool = true;

    fn subwords(&self) -> usize {
        self.vocabulary
    }

    fn marking(&self) -> Marking {
        if self.marks { Marking::Slots } else { Marking::None }
    }

    fn states(&self) -> Vec<Vec<Dim>> {
        vec![vec![Dim::Named("past"), Dim::Fixed(self.width)]; 2 * self.decoder_layers]
    }

    fn encode<O: SequenceOps>(&self, ops: &O, sizes: &Sizes, source: &O::Tensor, marks: &O::Tensor) -> Encoded<O> {
        let mut x = self.embed(ops, sizes, source, &ops.positions(source));
        if self.marks {
            x = ops.add(&x, &ops.project("marks", &ops.one_hot(marks, CLASSES), self.width, false));
        }
        x = ops.dropout(&x, self.dropout);
        for layer in 0..self.encoder_layers {
            let name = format!("encoder.{layer}.attention");
            x = self
                .attend(ops, &name, (&x, source), Sees::Live(source), |x| self.keys_and_values(ops, &name, x, source));
            x = self.feed_forward(ops, &format!("encoder.{layer}"), &x);
        }
        let x = ops.norm("encoder_norm", &x);
        let memory = |layer| self.keys_and_values(ops, &format!("decoder.{layer}.cross"), &x, source);
        Encoded {
            source: source.clone(),
            memories: (0..self.decoder_layers).flat_map(memory).collect(),
            states: Vec::new(),
        }
    }

    fn decode<O: SequenceOps>(
        &self,
        ops: &O,
        sizes: &Sizes,
        target: &Target<O>,
        encoded: &mut Encoded<O>,
    ) -> O::Tensor {
        let Encoded { source, memories, states } = encoded;
        let mut x = ops.dropout(&self.embed(ops, sizes, &target.by_hypothesis, &target.positions), self.dropout);
        for layer in 0..self.decoder_layers {
            let (name, own) = (format!("decoder.{layer}.attention"), &target.by_hypothesis);
            // With a cache there is one new token, and all the keys are in its past.
            let sees = if states.is_empty() { Sees::Past } else { Sees::All };
            x = self.attend(ops, &name, (&x, own), sees, |x| {
                let mut both = self.keys_and_values(ops, &name, x, own);
                for (new, cached) in both.iter_mut().zip(states.iter_mut().skip(2 * layer)) {
                    *cached = ops.append(cached, new);
                    *new = cached.clone();
                }
                both
            });
            let memory = |_: &O::Tensor| [0, 1].map(|part| memories[2 * layer + part].clone());
            x = self.attend(
                ops,
                &format!("decoder.{layer}.cross"),
                (&x, &target.by_sentence),
                Sees::Live(source),
                memory,
            );
            x = self.feed_forward(ops, &format!("decoder.{layer}"), &x);
        }
        ops.norm("decoder_norm", &x)
    }

    fn logits<O: SequenceOps>(&self, ops: &O, sizes: &Sizes, rows: &O::Tensor) -> O::Tensor {
        ops.tied_output(TOKEN, rows, sizes.subwords, &sizes.english)
    }
}
