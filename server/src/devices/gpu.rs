//! `shakkil gpu`

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use shakkil_engine::Device;
use shakkil_engine::runtime::provider;

use super::{trial, wheels};

const EXAMPLES: &str = "\
Examples:
  shakkil gpu install
  shakkil gpu install webgpu
  shakkil gpu install --from wheels/
  shakkil gpu remove";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Download a GPU provider with pip, and try it
    #[command(after_help = EXAMPLES)]
    Install {
        /// [default: cuda with an NVIDIA driver, else webgpu]
        provider: Option<Provider>,
        /// Take the wheels from this folder, without pip or a network
        #[arg(long, value_name = "DIR")]
        from: Option<PathBuf>,
    },
    /// Delete a GPU provider
    Remove {
        /// [default: both]
        provider: Option<Provider>,
    },
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Provider {
    Cuda,
    Webgpu,
}

impl Provider {
    fn device(self) -> Device {
        match self {
            Self::Cuda => Device::Cuda,
            Self::Webgpu => Device::WebGpu,
        }
    }
}

pub fn run(args: &Args) -> Result<ExitCode> {
    match &args.action {
        Action::Install { provider, from } => {
            install(provider.map_or_else(|| likeliest(from.as_deref()), Provider::device), from.as_deref())?;
        }
        Action::Remove { provider } => {
            let devices = provider.map_or(vec![Device::Cuda, Device::WebGpu], |provider| vec![provider.device()]);
            devices.into_iter().try_for_each(remove)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn likeliest(from: Option<&Path>) -> Device {
    let cuda = match from {
        Some(folder) => wheels::find(Device::Cuda, folder).is_ok(),
        None => Command::new("nvidia-smi").arg("--list-gpus").output().is_ok_and(|run| run.status.success()),
    };
    if cuda { Device::Cuda } else { Device::WebGpu }
}

fn folder(device: Device) -> Result<PathBuf> {
    provider::folder(device).context("there is no data folder; set SHAKKIL_DATA_DIR")
}

fn install(device: Device, from: Option<&Path>) -> Result<()> {
    let folder = folder(device)?;
    let parent = folder.parent().expect("it is inside the data folder");
    // Beside its final place, so that a provider appears whole or not at all.
    let work = fs::create_dir_all(parent).and_then(|()| tempfile::tempdir_in(parent));
    let work = work.with_context(|| format!("cannot write in {}", parent.display()))?;
    if from.is_none() {
        wheels::download(device, work.path())?;
    }
    let unpacked = work.path().join("new");
    wheels::unpack(device, &wheels::find(device, from.unwrap_or(work.path()))?, &unpacked)?;
    let set_aside = if folder.exists() { fs::rename(&folder, work.path().join("old")) } else { Ok(()) };
    let replaced = set_aside.and_then(|()| fs::rename(unpacked, &folder));
    replaced.with_context(|| format!("cannot replace {}; is Shakkil running?", folder.display()))?;
    drop(work);
    println!("Installed the {device} provider in {}.", folder.display());

    let failed = || format!("the provider does not work here (`shakkil gpu remove {device}` deletes it)");
    match trial::run(device).with_context(failed)? {
        Some(threads) => {
            provider::record_webgpu_speed(threads).with_context(|| format!("cannot write in {}", folder.display()))?;
            println!(
                "It works, as fast as {threads:.1} CPU threads. It is chosen for files when fewer threads would run."
            );
        }
        None if device == Device::Cuda => println!("It works, and is now the default device."),
        None => println!("It works, but on no real GPU, so only `--device webgpu` uses it."),
    }
    Ok(())
}

fn remove(device: Device) -> Result<()> {
    let folder = folder(device)?;
    if folder.exists() {
        fs::remove_dir_all(&folder).with_context(|| format!("cannot delete {}", folder.display()))?;
        println!("Deleted {}.", folder.display());
    } else {
        println!("The {device} provider is not installed.");
    }
    Ok(())
}
