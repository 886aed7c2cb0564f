//! How a kind of network plugs into `train` and `export`. `eval` runs whatever was exported through the engine.

use std::path::Path;

use anyhow::Result;
use rand::rngs::StdRng;
use serde::de::DeserializeOwned;
use tch::{Device, Kind, Tensor};

use super::Checkpoint;

/// Makes a batch, on a worker thread. The generator depends only on the seed and the step, so a run repeats exactly
/// whatever the number of workers, and resumes where it stopped.
pub type Feed<B> = Box<dyn Fn(&mut StdRng) -> B + Send + Sync>;

/// Named figures from one validation, such as `("DER", 1.3)`. The first is the one to plot.
pub type Scores = Vec<(&'static str, f64)>;

pub struct Setup<'a, F: Family> {
    /// The recipe's `[shape]`, or the shape of the checkpoint that the run starts from.
    pub shape: F::Shape,
    /// The recipe's `[data]`.
    pub data: F::Data,
    /// What the recipe's file names are relative to; see [`crate::data::find`].
    pub folder: &'a Path,
    /// The checkpoint that the run starts or resumes from. The loop copies its weights in; take its assets.
    pub start: Option<&'a Checkpoint>,
    pub teacher: Option<&'a Checkpoint>,
    pub device: Device,
    /// What matrix products are computed in. Weights are always f32.
    pub products: Kind,
}

/// A network in training, with its data.
pub trait Family: Sized {
    /// The recipe's `family`.
    const NAME: &'static str;
    /// What [`Loss::items`] counts, in the plural.
    const ITEMS: &'static str;

    type Shape: DeserializeOwned + serde::Serialize;
    type Data: DeserializeOwned;
    type Batch: Send;

    /// Reads the data and makes every weight.
    fn new(setup: Setup<'_, Self>) -> Result<(Self, Feed<Self::Batch>)>;

    /// Every weight by name, as shallow clones.
    fn weights(&self) -> Vec<(String, Tensor)>;

    /// Whether a weight is a lookup table, which Muon leaves to AdamW.
    fn is_table(name: &str) -> bool;

    /// Text that export needs besides the weights, such as a tokenizer. Every checkpoint carries it.
    fn assets(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    fn loss(&mut self, batch: Self::Batch) -> Loss;

    /// Scores the validation set. Gradients are off.
    fn validate(&mut self) -> Result<Scores>;

    /// Writes the model's files into `out`, for `--models`. `data` is the data folder.
    fn export(checkpoint: &Checkpoint, data: &Path, out: &Path) -> Result<()>;
}

pub struct Loss {
    /// The scalar to minimise.
    pub value: Tensor,
    /// How many letters or tokens it covers.
    pub items: usize,
}
