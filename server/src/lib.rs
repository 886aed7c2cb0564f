//! The `shakkil` command: language server, command line and proofreading page.

pub mod cli;
pub mod devices;
pub mod engine_args;
pub mod house;
pub mod lsp;
pub mod manuscript;
pub mod proof;
pub mod save;
