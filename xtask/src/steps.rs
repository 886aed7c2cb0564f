//! A run of checks that goes on past a failure, and ends by saying what failed and what was skipped.

use anyhow::{Result, ensure};

#[derive(Default)]
pub struct Steps {
    passed: Vec<String>,
    failed: Vec<String>,
    skipped: Vec<String>,
}

impl Steps {
    pub fn check(&mut self, name: &str, outcome: Result<(), impl Into<anyhow::Error>>) {
        match outcome {
            Ok(()) => self.passed.push(name.into()),
            Err(error) => self.failed.push(format!("{name}: {:#}", error.into())),
        }
    }

    /// What the step `name` needs. Without it the step is skipped, except in CI, which must run everything.
    pub fn need<T>(&mut self, name: &str, provided: Result<T>) -> Option<T> {
        let in_ci = std::env::var("CI").is_ok_and(|ci| ci == "true");
        let list = if in_ci { &mut self.failed } else { &mut self.skipped };
        provided.map_err(|error| list.push(format!("{name}: {error:#}"))).ok()
    }

    /// Notes a test that skipped itself.
    pub fn skip(&mut self, what: &str) {
        self.skipped.push(what.into());
    }

    pub fn finish(self) -> Result<()> {
        println!();
        for (outcome, names) in [("passed", &self.passed), ("skipped", &self.skipped), ("FAILED", &self.failed)] {
            names.iter().for_each(|name| println!("{outcome}: {name}"));
        }
        ensure!(self.failed.is_empty(), "{} of the steps failed", self.failed.len());
        Ok(())
    }
}
