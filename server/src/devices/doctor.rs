//! `shakkil doctor`

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use shakkil_engine::runtime::{Runtime, provider};
use shakkil_engine::translate::{VOCABULARY, glossary};
use shakkil_engine::{Device, Engine, Job};
use shakkil_text::Style;

use super::trial::SENTENCE;
use crate::engine_args::EngineArgs;

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  shakkil doctor\n  shakkil doctor --device cuda --models my-models")]
pub struct Args {
    #[command(flatten)]
    engine: EngineArgs,
}

fn say(name: &str, value: impl std::fmt::Display) -> io::Result<()> {
    writeln!(io::stdout(), "{:<13}{value}", format!("{name}:"))
}

pub fn run(args: &Args) -> Result<ExitCode> {
    say("shakkil", env!("CARGO_PKG_VERSION"))?;
    for device in [Device::Cuda, Device::WebGpu] {
        let installed = provider::library(device).map(|library| library.display().to_string());
        say(
            &device.to_string(),
            installed.unwrap_or(format!("not installed; `shakkil gpu install {device}` adds it")),
        )?;
    }
    let engine = Engine::new(&args.engine.options(Job::Interactive))?;
    let runtime = engine.runtime();
    say("runtime", format!("ONNX Runtime {}", runtime.library().display()))?;
    say("threads", runtime.threads())?;

    let tried = [
        ("diacritizer", "diacritizer.weights", engine.diacritize(&[SENTENCE], &Style::default()).map(drop)),
        ("translator", VOCABULARY, engine.translate(&[SENTENCE]).map(drop)),
        ("glossary", glossary::FILE, engine.gloss(SENTENCE).map(drop)),
    ];
    for (model, file, outcome) in &tried {
        let folder = runtime.path(file).and_then(|path| Some(format!("from {}", path.parent()?.display())));
        match outcome {
            Ok(()) => say(model, format!("works, {}", folder.unwrap_or("built in".into())))?,
            Err(error) => say(model, format!("FAILS: {error}"))?,
        }
    }
    let device = |runtime: &Runtime| format!("{}, because {}", runtime.device(), runtime.reason());
    say("device", device(runtime))?;
    // Only WebGPU depends on the job.
    if provider::library(Device::WebGpu).is_some() && provider::library(Device::Cuda).is_none() {
        say("for files", device(Engine::new(&args.engine.options(Job::Bulk))?.runtime()))?;
    }
    ensure!(tried.iter().all(|(.., outcome)| outcome.is_ok()), "a model does not work");
    Ok(ExitCode::SUCCESS)
}
