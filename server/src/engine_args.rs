//! The options of every command that runs a model.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use shakkil_engine::{Device, Job, Options};

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Models")]
pub struct EngineArgs {
    /// Where the models run
    #[arg(long, value_enum, default_value = "auto")]
    device: DeviceChoice,
    /// How many threads run the models [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// A folder of exported models to use in place of the shipped ones
    #[arg(long, value_name = "DIR")]
    models: Option<PathBuf>,
    /// An ONNX Runtime library to load in place of the built-in one
    #[arg(long, value_name = "FILE", env = "SHAKKIL_RUNTIME")]
    runtime: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum DeviceChoice {
    Auto,
    Cpu,
    Cuda,
    Webgpu,
}

impl EngineArgs {
    pub fn options(&self, job: Job) -> Options {
        let device = match self.device {
            DeviceChoice::Auto => None,
            DeviceChoice::Cpu => Some(Device::Cpu),
            DeviceChoice::Cuda => Some(Device::Cuda),
            DeviceChoice::Webgpu => Some(Device::WebGpu),
        };
        Options { device, threads: self.threads, models: self.models.clone(), runtime: self.runtime.clone(), job }
    }
}
