//! Shakkil's own diacritizer.

mod export;
mod inputs;
mod network;

pub use export::export;
pub use inputs::Inputs;
pub use network::{Shape, forward};
