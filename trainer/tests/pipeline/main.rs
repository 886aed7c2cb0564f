//! `shakkil-train` from text to a model that the engine runs, on a few sentences.

mod eval;
mod fixture;
mod modern;
mod prepare;
mod recipes;
mod runs;
