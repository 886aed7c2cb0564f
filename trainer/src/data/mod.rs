//! Training text: reading it, cleaning it and describing it.

mod files;
pub mod habits;

pub use files::{find, for_each_line, for_share, lines, open, pairs, stem, walk, write};
