//! What a run has done so far. Checkpoints carry it, for resuming and for plotting.

use anyhow::{Context, Result};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Checkpoint, Recipe};

/// Its key among a checkpoint's assets.
pub const KEY: &str = "history";

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct History {
    #[serde(serialize_with = "to_toml", deserialize_with = "from_toml")]
    pub recipe: Recipe,
    /// The fingerprints of the checkpoints that it started from and is taught by.
    #[serde(default)]
    pub origins: [Option<String>; 2],
    pub steps: u64,
    /// Of training, without validation and saving.
    pub seconds: f64,
    /// Letters or tokens trained on.
    pub items: u64,
    /// The mean loss of the steps up to each of about a hundred.
    pub losses: Vec<(u64, f64)>,
    pub validations: Vec<(u64, Vec<(String, f64)>)>,
}

/// A recipe may hold `inf`, which JSON cannot.
fn to_toml<S: Serializer>(recipe: &Recipe, serializer: S) -> Result<S::Ok, S::Error> {
    toml::to_string(recipe).map_err(serde::ser::Error::custom)?.serialize(serializer)
}

fn from_toml<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Recipe, D::Error> {
    toml::from_str(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

impl History {
    pub fn new(recipe: &Recipe, origins: [Option<String>; 2]) -> Self {
        Self {
            recipe: recipe.clone(),
            origins,
            steps: 0,
            seconds: 0.0,
            items: 0,
            losses: Vec::new(),
            validations: Vec::new(),
        }
    }

    pub fn of(checkpoint: &Checkpoint) -> Result<Self> {
        Ok(serde_json::from_str(checkpoint.assets.get(KEY).context("the checkpoint records no training run")?)?)
    }

    /// How much of the budget is spent, from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.recipe.budget.progress(self.steps, self.seconds)
    }
}
