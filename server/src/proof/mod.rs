//! The right-to-left proofreading page.

pub mod view;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    engine: crate::engine_args::EngineArgs,
}

pub fn run(args: &Args) -> anyhow::Result<std::process::ExitCode> {
    unimplemented!("{:?}", args.engine)
}

/// One file of a report.
#[derive(Debug, serde::Serialize)]
pub struct Chapter {
    pub name: String,
    pub passages: Vec<view::Passage>,
}

/// The page as one file that needs no server.
pub fn report(engine: &shakkil_engine::Engine, chapters: &[Chapter]) -> anyhow::Result<String> {
    unimplemented!("{:?} {chapters:?}", engine.device())
}
