//! Convolutions read the letters, a transformer steps once for each word, and convolutions write the marks.

use serde::{Deserialize, Serialize};
use shakkil_text::Mark;
use shakkil_text::features::{BUCKETS, PLACES};

use super::Inputs;
use crate::ops::{Ops, Sees, Table};

const HEAD: i64 = 32;
const ROTARY_BASE: f64 = 1000.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Shape {
    pub letter_width: i64,
    pub reader_blocks: usize,
    pub writer_blocks: usize,
    pub word_width: i64,
    pub word_layers: usize,
    pub table_width: i64,
    pub dropout: f64,
}

impl Default for Shape {
    fn default() -> Self {
        Self {
            letter_width: 128,
            reader_blocks: 2,
            writer_blocks: 2,
            word_width: 256,
            word_layers: 4,
            table_width: 32,
            dropout: 0.0,
        }
    }
}

/// `[letters, 30]` logits: the 15 classes in the standard convention, then in the corpus's own.
pub fn forward<O: Ops>(ops: &O, shape: &Shape, inputs: &Inputs<O::Tensor>) -> O::Tensor {
    let (letter_width, word_width) = (shape.letter_width, shape.word_width);
    let embed =
        |name, ids, rows: usize, width, deviation| ops.embed(name, ids, Table { rows: rows as i64, width, deviation });
    let blocks = |name: &str, count: usize, x: O::Tensor| {
        (0..count).fold(x, |x, at| convolve(ops, &format!("{name}.{at}"), &x, &inputs.letter_windows[at % 2]))
    };

    let grams = embed("gram", &inputs.gram, BUCKETS, shape.table_width, 0.05);
    let parts = [
        embed("hint", &inputs.hint, 16, letter_width, 0.5),
        embed("place", &inputs.place, PLACES * PLACES, letter_width, 0.3),
        ops.project("gram_in", &grams, letter_width, false),
    ];
    let letters = parts.iter().fold(embed("letter", &inputs.letter, 64, letter_width, 0.5), |sum, x| ops.add(&sum, x));
    let letters = blocks("reader", shape.reader_blocks, letters);

    let features = ops.relu(&ops.linear("pool", &ops.norm("pool_norm", &letters), word_width));
    let pooled = ops.norm("pooled_norm", &ops.pool(&features, &inputs.units));
    let known = ops.flatten(&embed("word", &inputs.units.like, BUCKETS, 2 * shape.table_width, 0.05));
    let words = ops.linear("word_in", &ops.concat(&[&pooled, &known]), word_width);
    let words = convolve(ops, "neighbours", &words, &inputs.unit_windows);
    let words = (0..shape.word_layers).fold(words, |x, at| relate(ops, &format!("layers.{at}"), &x, shape, inputs));

    let context = ops.linear("unpool", &ops.norm("word_norm", &words), letter_width);
    let letters = blocks("writer", shape.writer_blocks, ops.add(&letters, &ops.gather(&context, &inputs.units.owner)));
    ops.linear("head", &ops.norm("head_norm", &letters), 2 * Mark::CLASSES as i64)
}

/// A residual convolution of width 3.
fn convolve<O: Ops>(ops: &O, name: &str, x: &O::Tensor, windows: &O::Tensor) -> O::Tensor {
    ops.add(x, &ops.feed_forward(name, &ops.norm(&format!("{name}.norm"), x), Some(windows), 2 * ops.width(x)))
}

/// One transformer layer.
fn relate<O: Ops>(ops: &O, name: &str, x: &O::Tensor, shape: &Shape, inputs: &Inputs<O::Tensor>) -> O::Tensor {
    let (width, part) = (shape.word_width, |part: &str| format!("{name}.{part}"));
    let qkv = ops.linear(&part("qkv"), &ops.norm(&part("attention_norm"), x), 3 * width);
    let [q, k, v] = ops.split(&ops.unflatten(&qkv, &inputs.units.like));
    let [q, k] = [q, k].map(|x| ops.rotate(&x, HEAD, ROTARY_BASE));
    let mixed = ops.attend([&q, &k, &v], HEAD, inputs.piece.as_ref().map_or(Sees::All, Sees::Group));
    let x = ops.add(x, &ops.dropout(&ops.linear(&part("out"), &ops.flatten(&mixed), width), shape.dropout));
    let thought = ops.feed_forward(name, &ops.norm(&part("mlp_norm"), &x), None, 3 * width);
    ops.add(&x, &ops.dropout(&thought, shape.dropout))
}
