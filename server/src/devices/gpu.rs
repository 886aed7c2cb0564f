#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    engine: crate::engine_args::EngineArgs,
}

pub fn run(args: &Args) -> anyhow::Result<std::process::ExitCode> {
    unimplemented!("{:?}", args.engine)
}
