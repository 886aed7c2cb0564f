#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(args: &Args) -> anyhow::Result<()> {
    unimplemented!("{args:?}")
}
