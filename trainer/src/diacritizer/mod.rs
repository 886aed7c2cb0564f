//! Shakkil's own diacritizer.

pub mod assess;
mod export;
mod inputs;
pub mod label;
pub mod lexicon;
pub mod morphology;
mod network;
mod sources;

pub use export::export;
pub use inputs::Inputs;
pub use network::{Shape, forward};
use sources::Sources;

fn borrowed(lines: &[String]) -> Vec<&str> {
    lines.iter().map(String::as_str).collect()
}

#[cfg(test)]
mod tests;
