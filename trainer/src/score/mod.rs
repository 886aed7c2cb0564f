//! Scores of a system's output against a gold text.

mod align;
mod marks;
mod translation;

pub use marks::{Errors, MarkScores};
pub use translation::{bleu, chrf};
