//! The training loop, and what every family of networks shares: recipes, optimisers and checkpoints.

mod batches;
mod checkpoint;
mod diacritizer;
pub mod families;
mod family;
mod hardware;
mod history;
pub mod optimiser;
mod recipe;
mod run;
pub mod validation;

pub use checkpoint::Checkpoint;
pub use family::{Family, Feed, Loss, Scores, Setup};
pub use hardware::{Hardware, HardwareArgs, keep_freed_memory};
pub use history::History;
pub use recipe::Recipe;
pub use run::{KEPT, LAST, MODEL, Run};
