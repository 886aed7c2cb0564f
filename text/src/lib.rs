//! Arabic letters, marks, words and conventions. No I/O and no model.
//!
//! Every offset is in bytes. A *passage* is what the models read at once: a line of plain text, or a paragraph or cue
//! in formats that wrap lines.

pub mod convention;
pub mod edit;
pub mod features;
pub mod line;
pub mod mark;
pub mod markup;
pub mod particles;
pub mod render;
pub mod sentence;
pub mod spelling;
pub mod style;
pub mod symbol;

pub use edit::Edit;
pub use line::Line;
pub use mark::{Mark, is_mark, strip};
pub use style::Style;
