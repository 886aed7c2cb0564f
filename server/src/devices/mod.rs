//! The commands that set up and explain devices.

pub mod doctor;
pub mod gpu;
mod trial;
mod wheels;
