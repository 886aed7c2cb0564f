//! The translator of Fadel et al. 2019: a BiLSTM encoder, an LSTM decoder and additive attention.

use serde::{Deserialize, Serialize};
use shakkil_engine::translate::vocabulary::Marking;

use super::ops::SequenceOps;
use super::{Encoded, Network, Sizes, Target};
use crate::ops::{Dim, Table};

#[derive(Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct AttentionLstm {
    vocabulary: usize,
    embedding: i64,
    /// Of the decoder. Each direction of the encoder has half as many.
    units: i64,
    attention: i64,
    marks: Marking,
}

impl Default for AttentionLstm {
    fn default() -> Self {
        Self { vocabulary: 63_000, embedding: 64, units: 512, attention: 256, marks: Marking::None }
    }
}

impl AttentionLstm {
    fn table(&self, rows: i64) -> Table {
        Table { rows, width: self.embedding, deviation: 1.0 }
    }
}

impl Network for AttentionLstm {
    const FAMILY: &'static str = "attention-lstm";
    const ALL_INT8: bool = false;

    fn subwords(&self) -> usize {
        self.vocabulary
    }

    fn marking(&self) -> Marking {
        self.marks
    }

    fn states(&self) -> Vec<Vec<Dim>> {
        vec![vec![Dim::Fixed(1), Dim::Fixed(self.units)]; 2]
    }

    /// As in the paper, the encoder reads padding too. Attention does not.
    fn encode<O: SequenceOps>(&self, ops: &O, sizes: &Sizes, source: &O::Tensor, marks: &O::Tensor) -> Encoded<O> {
        let merged = if self.marks == Marking::Merged { sizes.forms } else { 0 };
        let mut x = ops.embed("source_token", source, self.table(sizes.subwords + merged));
        if let width @ 1.. = self.marks.width() as i64 {
            let rows = if self.marks == Marking::Slots { super::CLASSES } else { sizes.forms };
            let forms = ops.embed("form", marks, self.table(rows));
            x = ops.concat(&[&x, &ops.unflatten(&ops.rows(&forms, width * self.embedding), source)]);
        }
        let (read, last) = ops.lstm("encoder", &ops.swap(&x), self.units / 2, 2, None);
        let read = ops.swap(&read);
        // The decoder starts from the last states of both directions, side by side.
        let states = last.map(|both| ops.one_step(&ops.swap(&both), self.units));
        let memories = vec![ops.linear("attention.keys", &read, self.attention), read];
        Encoded { source: source.clone(), memories, states: states.into() }
    }

    fn decode<O: SequenceOps>(
        &self,
        ops: &O,
        sizes: &Sizes,
        target: &Target<O>,
        encoded: &mut Encoded<O>,
    ) -> O::Tensor {
        let x = ops.embed("target_token", &target.by_hypothesis, self.table(sizes.subwords));
        let [output, cell] = [0, 1].map(|part| ops.swap(&encoded.states[part]));
        let (written, last) = ops.lstm("decoder", &ops.swap(&x), self.units, 1, Some([&output, &cell]));
        encoded.states = last.map(|part| ops.swap(&part)).into();
        let written = ops.flatten(&ops.swap(&written));
        let queries =
            ops.unflatten(&ops.project("attention.queries", &written, self.attention, false), &target.by_sentence);
        let context =
            ops.additive("attention.score", [&queries, &encoded.memories[0], &encoded.memories[1]], &encoded.source);
        ops.concat(&[&written, &ops.flatten(&context)])
    }

    fn logits<O: SequenceOps>(&self, ops: &O, sizes: &Sizes, rows: &O::Tensor) -> O::Tensor {
        ops.linear("output", rows, sizes.english.len() as i64)
    }
}
