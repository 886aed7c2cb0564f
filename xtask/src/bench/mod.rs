//! Every feature timed beside the peers, as a Markdown table. docs/speed.md has the method.

mod cli;
#[path = "../../../tests/lsp/client.rs"]
mod client;
mod lsp;
mod page;
mod peers;
mod table;
mod texts;

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;
use xshell::cmd;

use crate::tools;
use peers::Peers;
use texts::Texts;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A folder of vowelled Arabic in .txt files, a paragraph or sentence a line
    data: PathBuf,
    /// The sections to run
    #[arg(long, value_enum, value_delimiter = ',', default_value = "cli,lsp,page")]
    only: Vec<Section>,
    /// A Python that already has both peers [default: install them with pip]
    #[arg(long, value_name = "PROGRAM")]
    python: Option<PathBuf>,
    /// The shakkil to time [default: build a release]
    #[arg(long, value_name = "PROGRAM")]
    binary: Option<PathBuf>,
    /// Where Shakkil's models run
    #[arg(long, default_value = "cpu")]
    device: String,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Section {
    Cli,
    Lsp,
    /// The proofreading page's server
    Page,
    /// The language server with a 100 MB document
    Scale,
}

struct Bench {
    binary: PathBuf,
    device: String,
    folder: TempDir,
    texts: Texts,
    peers: Peers,
    /// The seconds that rawi-v3-int8 takes for one line of 100 characters.
    p: f64,
}

impl Bench {
    /// A command that runs models.
    fn shakkil(&self, args: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        command.args(args).args(["--device", &self.device]).current_dir(&self.folder);
        command
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<PathBuf> {
        let path = self.folder.path().join(name);
        std::fs::write(&path, bytes)?;
        Ok(path)
    }
}

pub fn run(args: &Args) -> Result<()> {
    let texts = Texts::read(&args.data)?;
    let binary = match &args.binary {
        Some(binary) => std::path::absolute(binary)?,
        None => {
            let sh = tools::shell()?;
            cmd!(sh, "cargo build --release --locked --package shakkil").run()?;
            let target = std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into());
            tools::root().join(target).join("release/shakkil").with_extension(std::env::consts::EXE_EXTENSION)
        }
    };
    let peers = Peers::new(args.python.clone())?;
    let p = table::percentile(&peers.time(peers::RAWI, &texts.cut(100, 300)?)?, 50);
    let bench = Bench { binary, device: args.device.clone(), folder: tempfile::tempdir()?, texts, peers, p };
    // The first start on a machine unpacks the runtime.
    cli::time(bench.shakkil(&["diacritize"]).arg(bench.write("first.txt", "قلم")?))?;

    let cores = std::thread::available_parallelism()?;
    let processor = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let processor = processor.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let processor = processor.map_or(std::env::consts::ARCH, |(_, name)| name);
    println!("{processor}, {cores} cores, device `{}`. P is {}.", bench.device, table::duration(p));
    for section in &args.only {
        match section {
            Section::Cli => cli::run(&bench)?,
            Section::Lsp => lsp::run(&bench)?,
            Section::Page => page::run(&bench)?,
            Section::Scale => lsp::scale(&bench)?,
        }
    }
    Ok(())
}
