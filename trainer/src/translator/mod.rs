//! The translators: our transformer and the paper's attention LSTM, with their data, training and export.

mod batch;
pub mod corpus;
pub mod dictionary;
mod export;
mod family;
mod lstm;
mod ops;
mod transformer;

use serde::Serialize;
use serde::de::DeserializeOwned;
use shakkil_engine::translate::vocabulary::{Marking, Vocabulary};

pub use family::Translator;
pub use lstm::AttentionLstm;
pub use transformer::Transformer;

use self::ops::SequenceOps;
use crate::ops::Dim;

/// The mark classes, rounded up.
const CLASSES: i64 = 16;

/// The shape of a translator, which is all there is to it but its weights.
pub trait Network: Serialize + DeserializeOwned {
    const FAMILY: &'static str;
    /// Whether every product with a weight is in int8 on the CPU, so that a batch cannot change a result.
    const ALL_INT8: bool;

    /// How many subwords to learn, if it starts afresh.
    fn subwords(&self) -> usize;

    fn marking(&self) -> Marking;

    /// The shapes of one hypothesis's states.
    fn states(&self) -> Vec<Vec<Dim>>;

    /// Reads `[sentences, length]` ids, and the `[sentences, length, width]` marks of [`Marking::width`].
    fn encode<O: SequenceOps>(&self, ops: &O, sizes: &Sizes, source: &O::Tensor, marks: &O::Tensor) -> Encoded<O>;

    /// One row for each token of `target`. Replaces the states with those that follow.
    fn decode<O: SequenceOps>(&self, ops: &O, sizes: &Sizes, target: &Target<O>, encoded: &mut Encoded<O>)
    -> O::Tensor;

    /// Rows of [`Network::decode`] to scores of [`Sizes::english`].
    fn logits<O: SequenceOps>(&self, ops: &O, sizes: &Sizes, rows: &O::Tensor) -> O::Tensor;
}

/// What a network takes from its vocabulary.
pub struct Sizes {
    subwords: i64,
    forms: i64,
    english: Vec<i32>,
}

impl Sizes {
    fn of(vocabulary: &Vocabulary) -> Self {
        let (subwords, forms) = (vocabulary.subword_count() as i64, vocabulary.form_count() as i64);
        Self { subwords, forms, english: vocabulary.english() }
    }
}

pub struct Encoded<O: SequenceOps> {
    source: O::Tensor,
    /// Each `[sentences, length, width]`.
    memories: Vec<O::Tensor>,
    /// The first of [`Network::states`]. The others are empty or zero.
    states: Vec<O::Tensor>,
}

/// The decoder's input: in training each sentence's whole translation, in search one token of each of its hypotheses.
pub struct Target<O: SequenceOps> {
    /// `[sentences, count]`.
    by_sentence: O::Tensor,
    /// The same ids as `[hypotheses, steps]`.
    by_hypothesis: O::Tensor,
    /// `[steps]`.
    positions: O::Tensor,
}

#[cfg(test)]
mod tests;
