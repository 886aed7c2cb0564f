//! The six diacritizers of Fadel et al. 2019: three feed-forward networks and three BiLSTMs.

mod crf;
mod lstm;
mod network;
mod text;
mod training;

pub use lstm::Lstm;
pub use training::{Network, Paper};
