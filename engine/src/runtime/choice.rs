//! Which device a process runs on, and why.

use super::library::Library;
use super::provider;
use crate::{Device, Error, Job, Options, Result};

pub struct Choice {
    pub library: &'static Library,
    pub device: Device,
    pub reason: String,
}

pub fn choose(options: &Options, threads: usize) -> Result<Choice> {
    let on = |device, reason: &str| Ok(Choice { library: prepare(device, options)?, device, reason: reason.into() });
    if let Some(device) = options.device {
        return on(device, "it was asked for");
    }
    let (wanted, reason) = match provider::library(Device::Cuda) {
        Some(_) => (Device::Cuda, "its provider is installed".into()),
        None if provider::library(Device::WebGpu).is_none() => (Device::Cpu, "no GPU provider is installed".into()),
        None => webgpu_or_cpu(options.job, provider::webgpu_speed(), threads),
    };
    match on(wanted, &reason) {
        Ok(choice) if wanted == Device::WebGpu && !provider::webgpu_has_hardware(&choice.library.environment) => {
            on(Device::Cpu, "WebGPU finds no GPU")
        }
        Err(error) if wanted != Device::Cpu => on(Device::Cpu, &announce_fallback(&error)),
        choice => choice,
    }
}

/// Tells the user that a GPU has failed, and returns the reason for being on the CPU.
pub fn announce_fallback(error: &Error) -> String {
    tracing::warn!("going on with the CPU: {error}");
    error.to_string()
}

fn webgpu_or_cpu(job: Job, speed: Option<f64>, threads: usize) -> (Device, String) {
    match (job, speed) {
        (Job::Interactive, _) => (Device::Cpu, "it answers a few lines sooner than WebGPU".into()),
        (Job::Bulk, None) => (Device::Cpu, "`shakkil gpu install` has not timed WebGPU on a real GPU".into()),
        (Job::Bulk, Some(speed)) => {
            let device = if speed > threads as f64 { Device::WebGpu } else { Device::Cpu };
            (device, format!("WebGPU is as fast here as {speed:.2} CPU threads, and {threads} would run"))
        }
    }
}

fn prepare(device: Device, options: &Options) -> Result<&'static Library> {
    let refuse = |problem: String| Error::Device { device, problem };
    let installed = || {
        let missing = || refuse(format!("its provider is not installed; run `shakkil gpu install {device}`"));
        provider::library(device).ok_or_else(missing)
    };
    match (device, options.runtime.as_deref()) {
        (Device::Cpu, path) | (Device::Cuda, path @ Some(_)) => Library::load(path),
        (Device::Cuda, None) => {
            let path = installed()?;
            provider::preload_cuda();
            Library::load(Some(&path)).map_err(|error| refuse(error.to_string()))
        }
        (Device::WebGpu, path) => {
            let (plugin, library) = (installed()?, Library::load(path)?);
            provider::register_webgpu(&library.environment, &plugin).map_err(refuse)?;
            Ok(library)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn webgpu_gets_only_bulk_work_that_it_was_measured_to_do_faster() {
        assert_eq!(webgpu_or_cpu(Job::Bulk, Some(4.5), 4).0, Device::WebGpu);
        assert_eq!(webgpu_or_cpu(Job::Bulk, Some(4.5), 8).0, Device::Cpu);
        assert_eq!(webgpu_or_cpu(Job::Bulk, None, 1).0, Device::Cpu);
        assert_eq!(webgpu_or_cpu(Job::Interactive, Some(4.5), 1).0, Device::Cpu);
    }
}
