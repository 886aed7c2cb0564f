//! Shakkil's own diacritizer.

pub mod assess;
mod export;
mod inputs;
pub mod label;
pub mod lexicon;
pub mod morphology;
mod network;

pub use export::export;
pub use inputs::Inputs;
pub use network::{Shape, forward};

#[cfg(test)]
mod tests;
