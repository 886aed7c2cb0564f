//! Training text: reading it, cleaning it and describing it.

mod agreement;
mod clean;
mod files;
pub mod habits;
mod overlap;
mod prepare;
mod published;
mod statistics;

pub use files::{find, for_each_line, for_each_pair, for_share, is_pairs, lines, open, pairs, stem, walk, write};
pub use prepare::{Extras, prepare};
