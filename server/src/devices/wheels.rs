//! Gets a GPU provider's wheels, and unpacks their libraries.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use shakkil_engine::Device;
use shakkil_engine::runtime::{RUNTIME_VERSION, pip, provider};

const WEBGPU_VERSION: &str = "0.5.0";

/// What pip is asked for, and how the name of the provider's own wheel begins.
fn package(device: Device) -> (String, String) {
    let (name, extras, version) = match device {
        Device::Cuda => ("onnxruntime_gpu", "[cuda,cudnn]", RUNTIME_VERSION),
        _ => ("onnxruntime_ep_webgpu", "", WEBGPU_VERSION),
    };
    (format!("{name}{extras}=={version}"), format!("{name}-{version}-"))
}

pub fn download(device: Device, into: &Path) -> Result<()> {
    let mut pip = pip::find().context("there is no pip on the PATH; install Python, or give the wheels with --from")?;
    // The libraries are the same for every Python, so the user's may be of any version.
    pip.args(["download", "--only-binary=:all:", "--python-version", "3.12", "--dest"]).arg(into);
    let status = pip.arg(package(device).0).stdout(std::io::stderr()).status().context("cannot run pip")?;
    ensure!(status.success(), "pip could not download {}", package(device).0);
    Ok(())
}

/// The provider's wheel in `folder`, and for CUDA those of NVIDIA's libraries.
pub fn find(device: Device, folder: &Path) -> Result<Vec<PathBuf>> {
    let (requirement, own) = package(device);
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut names: Vec<String> = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.retain(|name| {
        name.ends_with(".whl") && (name.starts_with(&own) || device == Device::Cuda && name.starts_with("nvidia_"))
    });
    ensure!(
        names.iter().any(|name| name.starts_with(&own)),
        "{} has no {own}*.whl; `pip download '{requirement}'` gets it",
        folder.display()
    );
    Ok(names.iter().map(|name| folder.join(name)).collect())
}

/// Unpacks the libraries and licences of `wheels` into `folder`.
pub fn unpack(device: Device, wheels: &[PathBuf], folder: &Path) -> Result<()> {
    for wheel in wheels {
        unpack_one(wheel, folder).with_context(|| format!("cannot unpack {}", wheel.display()))?;
    }
    ensure!(provider::library_in(folder, device).is_some(), "the wheels hold no {device} provider for this system");
    Ok(())
}

fn unpack_one(wheel: &Path, folder: &Path) -> Result<()> {
    let mut archive = zip::ZipArchive::new(File::open(wheel)?)?;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let name = entry.name().rsplit('/').next().unwrap_or_default().to_lowercase();
        let is_library = name.contains(std::env::consts::DLL_SUFFIX) && !name.contains("pybind");
        if entry.is_file() && (is_library || name.contains("license") || name.contains("notices")) {
            let path = folder.join(entry.enclosed_name().context("it has a file outside its own folder")?);
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            std::io::copy(&mut entry, &mut File::create(path)?)?;
        }
    }
    Ok(())
}
