//! Everything that makes a model: data, networks, training, scoring and export.

pub mod cli;
pub mod data;
pub mod diacritizer;
pub mod ops;
pub mod paper;
pub mod plot;
pub mod score;
pub mod train;
pub mod translator;
