//! What a run has done so far. Checkpoints carry it, for resuming and for plotting.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Checkpoint, Recipe};

/// Its key among a checkpoint's assets.
pub const KEY: &str = "history";

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct History {
    pub recipe: Recipe,
    pub steps: u64,
    /// Of training, without validation and saving.
    pub seconds: f64,
    /// Letters or tokens trained on.
    pub items: u64,
    /// The mean loss of the steps up to each of about a hundred.
    pub losses: Vec<(u64, f64)>,
    pub validations: Vec<(u64, Vec<(String, f64)>)>,
}

impl History {
    pub fn new(recipe: &Recipe) -> Self {
        Self { recipe: recipe.clone(), steps: 0, seconds: 0.0, items: 0, losses: Vec::new(), validations: Vec::new() }
    }

    pub fn of(checkpoint: &Checkpoint) -> Result<Self> {
        Ok(serde_json::from_str(checkpoint.assets.get(KEY).context("the checkpoint records no training run")?)?)
    }

    /// How much of the budget is spent, from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.recipe.budget.progress(self.steps, self.seconds)
    }
}
