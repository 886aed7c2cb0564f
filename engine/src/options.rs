//! What a caller chooses when it starts the engine.

use std::num::NonZeroUsize;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `None` picks the best device that works.
    pub device: Option<Device>,
    /// `None` uses every core.
    pub threads: Option<NonZeroUsize>,
    /// A folder whose models replace the shipped ones.
    pub models: Option<PathBuf>,
    /// An ONNX Runtime library to load in place of the one inside the binary.
    pub runtime: Option<PathBuf>,
    pub job: Job,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    Cpu,
    Cuda,
    WebGpu,
}

impl std::fmt::Display for Device {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Cpu => "cpu",
            Self::Cuda => "cuda",
            Self::WebGpu => "webgpu",
        })
    }
}

/// What the process mostly does, which decides whether WebGPU beats the CPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Job {
    /// A few lines at a time, with someone waiting.
    #[default]
    Interactive,
    /// Whole books.
    Bulk,
}
