//! A recipe file: which network, on what data, with which optimiser, for how long.

use std::num::NonZeroU64;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::optimiser::Settings;

const FORMAT: i64 = 1;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    pub format: i64,
    pub family: String,
    #[serde(default)]
    pub seed: u32,
    /// Whether it makes sense only with `--teacher`.
    #[serde(default)]
    pub needs_teacher: bool,
    /// The family's own, like `data`.
    #[serde(default)]
    pub shape: Table,
    pub data: Table,
    pub optimiser: Settings,
    pub budget: Budget,
}

/// A run ends at whichever of `steps` and `seconds` comes first.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Budget {
    pub steps: Option<NonZeroU64>,
    /// Of training, without validation and saving.
    pub seconds: Option<f64>,
    /// Steps between validations. The last step is always validated.
    pub validate_every: Option<NonZeroU64>,
    /// How many of the last validations keep their weights, for `average`.
    #[serde(default)]
    pub keep: usize,
}

impl Budget {
    /// How much of it is spent, from 0 to 1.
    pub fn progress(&self, steps: u64, seconds: f64) -> f64 {
        let by_steps = self.steps.map_or(0.0, |most| steps as f64 / most.get() as f64);
        by_steps.max(self.seconds.map_or(0.0, |most| seconds / most)).min(1.0)
    }
}

impl Recipe {
    /// Reads a recipe, with its `[toy]` table laid over it if `toy`, and then each `KEY=VALUE` of `changes`.
    pub fn load(path: &Path, toy: bool, changes: &[String]) -> Result<Self> {
        let load = || Self::new(read(path, 0)?, toy, changes);
        load().with_context(|| format!("cannot use the recipe {}", path.display()))
    }

    fn new(mut table: Table, toy: bool, changes: &[String]) -> Result<Self> {
        ensure!(table.get("format") == Some(&Value::Integer(FORMAT)), "this release reads `format = {FORMAT}`");
        let small = table.remove("toy");
        if toy {
            overlay(&mut table, small.context("it has no [toy] table")?.try_into()?);
        }
        for change in changes {
            let (key, value) = change.split_once('=').with_context(|| format!("{change} is not KEY=VALUE"))?;
            let as_text = || format!("{key} = {}", Value::from(value)).parse();
            overlay(&mut table, change.parse().or_else(|_| as_text())?);
        }
        let recipe: Self = table.try_into()?;
        let Budget { steps, seconds, .. } = recipe.budget;
        ensure!(seconds.map_or(steps.is_some(), |seconds| seconds > 0.0), "its budget needs steps, or seconds above 0");
        Ok(recipe)
    }
}

/// A file's table, laid over that of the file that it `extends`.
fn read(path: &Path, depth: usize) -> Result<Table> {
    ensure!(depth < 16, "recipes extend each other in a circle");
    let mut table: Table = crate::data::lines(path)?.join("\n").parse()?;
    let Some(base) = table.remove("extends") else { return Ok(table) };
    let mut base = read(&path.with_file_name(base.as_str().context("`extends` names a file")?), depth + 1)?;
    overlay(&mut base, table);
    Ok(base)
}

fn overlay(base: &mut Table, changes: Table) {
    for (key, value) in changes {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(base)), Value::Table(changes)) => overlay(base, changes),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "format = 1\nfamily = 'x'\ndata = { rows = 9, file = 'a' }\nbudget = { steps = 10 }\n\
                        optimiser = { kind = 'adam', rate = 0.1 }\ntoy = { data.rows = 2 }";

    #[test]
    fn toy_and_changes_replace_single_keys() {
        let recipe =
            Recipe::new(TEXT.parse().unwrap(), true, &["budget.seconds=4".into(), "data.other=b/c".into()]).unwrap();
        assert_eq!(recipe.data, "rows = 2\nfile = 'a'\nother = 'b/c'".parse().unwrap());
        assert_eq!((recipe.budget.progress(5, 1.0), recipe.budget.progress(5, 3.0)), (0.5, 0.75));
    }

    #[test]
    fn a_mistake_is_named() {
        for (change, named) in [("budget.stpes=3", "stpes"), ("format=2", "format"), ("budget.seconds=0", "seconds")] {
            let text = TEXT.replace("format = 1", if named == "format" { change } else { "format = 1" });
            assert!(
                Recipe::new(text.parse().unwrap(), false, &[change.into()]).unwrap_err().to_string().contains(named)
            );
        }
    }
}
