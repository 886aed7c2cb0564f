//! The GPU providers that `shakkil gpu install` puts in the user's data folder, and how each joins a session.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use ort::environment::Environment;
use ort::memory::DeviceType;
use ort::session::builder::SessionBuilder;

use crate::Device;

const WEBGPU: &str = "WebGpuExecutionProvider";

/// The folder that holds the wheels of `device`, unpacked.
pub fn folder(device: Device) -> Option<PathBuf> {
    let data = super::folder("SHAKKIL_DATA_DIR", dirs::data_local_dir())?;
    Some(data.join(format!("{device}-{}", shakkil_bundle::RUNTIME_VERSION)))
}

/// For CUDA, its own build of ONNX Runtime; for WebGPU, the plugin. `None` if it is not installed.
pub fn library(device: Device) -> Option<PathBuf> {
    library_in(&folder(device)?, device)
}

/// As [`library`], in any folder of unpacked wheels.
pub fn library_in(folder: &Path, device: Device) -> Option<PathBuf> {
    let (package, stem) = match device {
        Device::Cpu => return None,
        Device::Cuda => ("onnxruntime/capi", "onnxruntime"),
        Device::WebGpu => ("onnxruntime_ep_webgpu", "onnxruntime_providers_webgpu"),
    };
    let start = format!("{}{stem}.", std::env::consts::DLL_PREFIX);
    let mut entries = fs::read_dir(folder.join(package)).ok()?.flatten();
    entries.find(|entry| entry.file_name().to_string_lossy().starts_with(&start)).map(|entry| entry.path())
}

/// Loads the CUDA and cuDNN libraries that came with the provider, which the system's loader would not find.
pub(super) fn preload_cuda() {
    let Some(nvidia) = folder(Device::Cuda).map(|folder| folder.join("nvidia")) else { return };
    let folders = ["cu13/lib", "cu13/bin/x86_64", "cudnn/lib", "cudnn/bin"].map(|folder| nvidia.join(folder));
    for name in ort::ep::cuda::CUDA_DYLIBS.iter().chain(ort::ep::cuda::CUDNN_DYLIBS) {
        // The system may have its own copy. If not, the provider names what it lacks.
        let path = folders.iter().map(|folder| folder.join(name)).find(|path| path.exists());
        if let Some(Err(error)) = path.map(ort::util::preload_dylib) {
            tracing::debug!("{name}: {error}");
        }
    }
}

/// Adds the WebGPU plugin to the process, once.
pub(super) fn register_webgpu(environment: &Environment, plugin: &Path) -> Result<(), String> {
    static REGISTERED: OnceLock<Result<(), String>> = OnceLock::new();
    REGISTERED
        .get_or_init(|| environment.register_ep_library("webgpu", plugin).map_err(|error| error.to_string()))
        .clone()
}

fn webgpu_devices(environment: &Environment) -> impl Iterator<Item = ort::device::Device<'_>> {
    environment.devices().filter(|device| device.ep().is_ok_and(|name| name == WEBGPU))
}

pub(super) fn webgpu_has_hardware(environment: &Environment) -> bool {
    webgpu_devices(environment).any(|device| device.hardware_device().ty() == DeviceType::GPU)
}

pub(super) fn attach(
    builder: SessionBuilder,
    environment: &Environment,
    device: Device,
) -> ort::Result<SessionBuilder> {
    Ok(match device {
        Device::Cpu => builder,
        Device::Cuda => builder.with_execution_providers([ort::ep::CUDA::default().build().error_on_failure()])?,
        Device::WebGpu => {
            let adapter = webgpu_devices(environment).next().ok_or_else(|| ort::Error::new("no adapter was found"))?;
            builder.with_devices([adapter], None)?
        }
    })
}

/// Records how many CPU threads it takes to match WebGPU on this machine, which is what `auto` goes by.
pub fn record_webgpu_speed(threads: f64) -> std::io::Result<()> {
    fs::write(speed_file().ok_or(std::io::ErrorKind::NotFound)?, format!("{threads:.2}\n"))
}

pub(super) fn webgpu_speed() -> Option<f64> {
    fs::read_to_string(speed_file()?).ok()?.trim().parse().ok()
}

fn speed_file() -> Option<PathBuf> {
    Some(folder(Device::WebGpu)?.join("speed-in-cpu-threads"))
}
