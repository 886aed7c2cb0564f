//! The commands, through the binary.

mod archives;
mod check;
#[path = "../common/mod.rs"]
mod common;
mod fixtures;
mod formats;
mod fuzz;
#[cfg(target_os = "linux")]
mod limits;
mod review;
mod streams;
#[cfg(unix)]
mod writes;
