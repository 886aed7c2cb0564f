//! Training text: reading it, cleaning it and describing it.

mod files;

pub use files::{find, for_each_line, lines, open, pairs, stem, walk, write};
