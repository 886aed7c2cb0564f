//! Every family that a recipe or a checkpoint can name.

use std::path::Path;

use anyhow::{Context, Result};

use super::{Checkpoint, Family, Run};
use crate::translator::{AttentionLstm, Transformer, Translator};

const FAMILIES: &[Entry] = &[
    // Ours.
    entry::<super::diacritizer::Diacritizer>(),
    entry::<Translator<Transformer>>(),
    // Those of Fadel et al. 2019.
    entry::<crate::paper::Paper>(),
    entry::<Translator<AttentionLstm>>(),
];

pub struct Entry {
    name: &'static str,
    pub train: fn(&Run) -> Result<()>,
    pub export: fn(&Checkpoint, &Path, &Path) -> Result<()>,
}

pub const fn entry<F: Family>() -> Entry {
    Entry { name: F::NAME, train: super::run::train::<F>, export: F::export }
}

pub fn find(name: &str) -> Result<&'static Entry> {
    let names = || FAMILIES.iter().map(|family| family.name).collect::<Vec<_>>().join(", ");
    let found = FAMILIES.iter().find(|family| family.name == name);
    found.with_context(|| format!("there is no family {name}, only {}", names()))
}
