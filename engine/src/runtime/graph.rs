//! One ONNX graph, and the sessions that run it.

use std::collections::HashMap;
use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ort::AsPointer;
use ort::session::Session;
use ort::session::builder::{GraphOptimizationLevel, SessionBuilder};

use super::files::{File, model_of};
use super::{Runtime, provider};
use crate::{Device, Result};

/// The metadata key under which a graph gives the [`super::checksum`] of the weights that it was exported with.
pub const WEIGHTS_KEY: &str = "weights";

pub struct Graph {
    /// Sessions read `weights` in place, so they are dropped first.
    idle: Mutex<Vec<(Device, Session)>>,
    weights: Arc<File>,
    name: String,
    metadata: HashMap<String, String>,
    runtime: Runtime,
}

impl Graph {
    pub(super) fn load(runtime: &Runtime, name: &str) -> Result<Self> {
        let weights = runtime.weights(&weights_name(name))?;
        let mut graph = Self {
            idle: Mutex::default(),
            weights,
            name: name.into(),
            metadata: HashMap::new(),
            runtime: runtime.clone(),
        };
        graph.metadata = graph.run(|session, _| {
            let metadata = session.metadata()?;
            let entry = |key: String| metadata.custom(&key).map(|value| (key, value));
            Ok(metadata.custom_keys()?.into_iter().filter_map(entry).collect())
        })?;
        if graph.metadata(WEIGHTS_KEY).is_some_and(|expected| expected != graph.weights.checksum) {
            let problem = format!("not the weights that {} was exported with", graph.file_name(runtime.device()));
            return Err(runtime.refuse(&weights_name(name), problem));
        }
        Ok(graph)
    }

    /// A value of the graph's `metadata_props`.
    pub fn metadata(&self, key: &str) -> Option<&str> {
        self.metadata.get(key).map(String::as_str)
    }

    /// Lends `work` a single-threaded session. If a GPU that was not asked for by name fails, the process
    /// moves to the CPU and `work` is called again.
    pub fn run<T>(&self, mut work: impl FnMut(&mut Session, Device) -> ort::Result<T>) -> Result<T> {
        let device = self.runtime.device();
        self.run_on(device, &mut work).or_else(|error| {
            self.runtime.leave(device, error)?;
            self.idle().retain(|(other, _)| *other == Device::Cpu);
            self.run_on(Device::Cpu, &mut work)
        })
    }

    fn run_on<T>(&self, device: Device, work: &mut impl FnMut(&mut Session, Device) -> ort::Result<T>) -> Result<T> {
        if device == Device::Cpu {
            return work(&mut *self.shared_session()?, device).map_err(|error| self.failure(device, &error));
        }
        // All WebGPU sessions of a process record into one command queue.
        static WEBGPU: Mutex<()> = Mutex::new(());
        let _alone = (device == Device::WebGpu).then(|| WEBGPU.lock());
        let idle = self.idle().pop_if(|(other, _)| *other == device);
        let mut session = idle.map_or_else(|| self.open(device), |(_, session)| Ok(session))?;
        let result = work(&mut session, device).map_err(|error| self.failure(device, &error))?;
        self.idle().push((device, session));
        Ok(result)
    }

    /// Another handle to the one CPU session, which `ort` has no call for. Sharing it saves each thread a packed copy of
    /// the weights.
    fn shared_session(&self) -> Result<ManuallyDrop<Session>> {
        let mut idle = self.idle();
        if !idle.iter().any(|(device, _)| *device == Device::Cpu) {
            idle.push((Device::Cpu, self.open(Device::Cpu)?));
        }
        let (_, session) = idle.iter().find(|(device, _)| *device == Device::Cpu).expect("one was just added");
        // SAFETY: ONNX Runtime's CPU sessions may run on several threads at once, and running changes no field of a
        // `Session`. The copy is never dropped, and the original stays in `idle` for as long as the graph lives.
        Ok(ManuallyDrop::new(unsafe { std::ptr::read(session) }))
    }

    fn idle(&self) -> MutexGuard<'_, Vec<(Device, Session)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn file_name(&self, device: Device) -> String {
        format!("{}.{device}.onnx", self.name)
    }

    fn failure(&self, device: Device, error: &ort::Error) -> crate::Error {
        let error = self.runtime.refuse(&self.file_name(device), error.message().trim());
        if device == Device::Cpu { error } else { crate::Error::Device { device, problem: error.to_string() } }
    }

    fn open(&self, device: Device) -> Result<Session> {
        let graph = self.runtime.file(&self.file_name(device))?;
        self.builder(device)
            .and_then(|mut builder| builder.commit_from_memory(&graph))
            .map_err(|error| self.failure(device, &error))
    }

    fn builder(&self, device: Device) -> ort::Result<SessionBuilder> {
        let environment = &self.runtime.0.library.environment;
        let mut builder = Session::builder(environment)?
            .with_intra_threads(1)?
            .with_optimization_level(GraphOptimizationLevel::Level1)?
            // A memory pattern is kept for every shape ever seen.
            .with_memory_pattern(false)?
            // The arena would keep the memory of weights that have been packed.
            .with_device_allocated_initializers()?
            .with_config_entry("session.use_external_initializer_file_buffers_directly", "1")?;
        self.lend_weights(&mut builder)?;
        provider::attach(builder, environment, device)
    }

    /// `ort`'s own call for this takes only a copy on the heap.
    fn lend_weights(&self, builder: &mut SessionBuilder) -> ort::Result<()> {
        let name: Vec<ort::sys::os_char> = weights_name(&self.name).bytes().chain([0]).map(|byte| byte as _).collect();
        let (start, length) = (self.weights.bytes.as_ptr().cast_mut().cast(), self.weights.bytes.len());
        let add = ort::api().AddExternalInitializersFromMemory;
        // SAFETY: each pointer is to one valid item, and the weights are only read and outlive every session.
        unsafe { ort::Error::result_from_status(add(builder.ptr_mut(), &name.as_ptr(), &start, &length, 1)) }
    }
}

fn weights_name(graph: &str) -> String {
    format!("{}.weights", model_of(graph))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Options;

    /// A graph on a GPU that has worked so far: its one session is really the CPU's.
    fn on_a_gpu(may_fall_back: bool) -> Graph {
        let mut runtime = Runtime::start(&Options { device: Some(Device::Cpu), ..Options::default() }).unwrap();
        let session = runtime.graph("diacritizer").unwrap().open(Device::Cpu).unwrap();
        let shared = Arc::get_mut(&mut runtime.0).unwrap();
        (shared.chosen, shared.may_fall_back) = (Device::Cuda, may_fall_back);
        let (idle, weights) = (vec![(Device::Cuda, session)].into(), runtime.weights("diacritizer.weights").unwrap());
        Graph { idle, weights, name: "diacritizer".into(), metadata: HashMap::new(), runtime }
    }

    fn fail_on_a_gpu(_: &mut Session, device: Device) -> ort::Result<Device> {
        if device == Device::Cpu { Ok(device) } else { Err(ort::Error::new("out of memory")) }
    }

    #[test]
    fn work_that_fails_midway_on_a_chosen_gpu_is_done_again_on_the_cpu() {
        let graph = on_a_gpu(true);
        assert_eq!(graph.run(|_, device| Ok(device)).unwrap(), Device::Cuda);
        assert_eq!(graph.run(fail_on_a_gpu).unwrap(), Device::Cpu);
        assert_eq!(graph.run(|_, device| Ok(device)).unwrap(), Device::Cpu);
        assert!(graph.runtime.reason().contains("out of memory"));
    }

    #[test]
    fn a_gpu_that_was_asked_for_is_never_left() {
        let graph = on_a_gpu(false);
        assert!(graph.run(fail_on_a_gpu).unwrap_err().to_string().starts_with("the cuda device cannot be used"));
        assert_eq!(graph.runtime.device(), Device::Cuda);
    }
}
