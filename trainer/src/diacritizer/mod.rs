//! Shakkil's own diacritizer.

mod inputs;
mod network;

pub use inputs::Inputs;
pub use network::{Shape, forward};
