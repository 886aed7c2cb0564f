//! ONNX Runtime, the device that it runs on, and the model files.
//!
//! A graph `NAME` is the files `NAME.cpu.onnx`, `NAME.cuda.onnx` and `NAME.webgpu.onnx`. Their external data is
//! `MODEL.weights`, where `MODEL` is `NAME` up to its first dot. Every file is sealed.

mod choice;
mod files;
mod graph;
mod library;
pub mod provider;
mod seal;
mod unpack;

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

pub use graph::{Graph, WEIGHTS_KEY};
pub use ort;
pub use seal::{checksum, seal, unseal};
pub use shakkil_bundle::{RUNTIME_VERSION, pip};

use self::files::{File, Files};
use self::library::Library;
use crate::{Device, Error, Options, Result};

/// A cheap handle: clones share one device.
#[derive(Clone)]
pub struct Runtime(Arc<Shared>);

struct Shared {
    library: &'static Library,
    files: Files,
    weights: Mutex<HashMap<String, Weak<File>>>,
    threads: usize,
    chosen: Device,
    reason: String,
    may_fall_back: bool,
    /// Why the chosen GPU was left for the CPU.
    fallen_back: OnceLock<String>,
}

impl Runtime {
    pub fn start(options: &Options) -> Result<Self> {
        let files = Files::new(options.models.as_deref())?;
        let threads = options.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from);
        let choice::Choice { library, device, reason } = choice::choose(options, threads)?;
        Ok(Self(Arc::new(Shared {
            library,
            files,
            weights: Mutex::default(),
            threads,
            chosen: device,
            reason,
            may_fall_back: options.device.is_none(),
            fallen_back: OnceLock::new(),
        })))
    }

    pub fn device(&self) -> Device {
        if self.0.fallen_back.get().is_some() { Device::Cpu } else { self.0.chosen }
    }

    /// Why [`Runtime::device`] is the one in use: a clause that can follow "because".
    pub fn reason(&self) -> &str {
        self.0.fallen_back.get().unwrap_or(&self.0.reason)
    }

    /// How many threads may run models at once.
    pub fn threads(&self) -> usize {
        self.0.threads
    }

    /// Where ONNX Runtime was loaded from.
    pub fn library(&self) -> &Path {
        &self.0.library.path
    }

    /// Whether WebGPU, once started, has a real GPU to run on and not only a software adapter.
    pub fn webgpu_has_hardware(&self) -> bool {
        provider::webgpu_has_hardware(&self.0.library.environment)
    }

    /// A model file's bytes, checked and without their seal.
    pub fn file(&self, name: &str) -> Result<Cow<'static, [u8]>> {
        Ok(self.0.files.read(name)?.bytes)
    }

    /// Whether the model that `name` belongs to has that file.
    pub fn has_file(&self, name: &str) -> bool {
        self.0.files.exists(name)
    }

    /// Where a model file is, unless it is built in.
    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.0.files.path(name)
    }

    /// An error that names a model file, with its folder.
    pub fn refuse(&self, name: &str, problem: impl ToString) -> Error {
        self.0.files.refuse(name, problem)
    }

    pub fn graph(&self, name: &str) -> Result<Graph> {
        Graph::load(self, name)
    }

    /// The graphs of a model share one copy of its weights.
    fn weights(&self, name: &str) -> Result<Arc<File>> {
        let mut open = self.0.weights.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(weights) = open.get(name).and_then(Weak::upgrade) {
            return Ok(weights);
        }
        let weights = Arc::new(self.0.files.read(name)?);
        open.insert(name.into(), Arc::downgrade(&weights));
        Ok(weights)
    }

    /// Moves the process to the CPU after `device` has failed, or returns the error if it must not.
    fn leave(&self, device: Device, error: Error) -> Result<()> {
        if device == Device::Cpu || !self.0.may_fall_back {
            return Err(error);
        }
        self.0.fallen_back.get_or_init(|| choice::announce_fallback(&error));
        Ok(())
    }
}

/// The folder that `variable` names, or else Shakkil's own under the system's.
fn folder(variable: &str, system: Option<PathBuf>) -> Option<PathBuf> {
    let named = std::env::var_os(variable).filter(|folder| !folder.is_empty());
    named.map(PathBuf::from).or_else(|| Some(system?.join("shakkil")))
}

fn with_causes(error: &dyn std::error::Error) -> String {
    std::iter::successors(Some(error), |error| error.source()).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
