//! Where libtorch runs, and how.

use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use tch::Kind;

#[derive(Clone, Copy)]
pub struct Hardware {
    pub device: tch::Device,
    /// What matrix products are computed in. Weights are always f32.
    pub products: Kind,
    pub threads: usize,
}

#[derive(clap::Args)]
pub struct HardwareArgs {
    #[arg(long, value_enum, default_value_t = Device::Auto)]
    device: Device,
    /// What matrix products are computed in [default: bf16 where the hardware has it]
    #[arg(long, value_enum)]
    products: Option<Products>,
    /// [default: every core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Device {
    Auto,
    Cpu,
    Cuda,
}

#[derive(Clone, Copy, ValueEnum)]
enum Products {
    F32,
    Bf16,
}

impl HardwareArgs {
    /// Sets libtorch up.
    pub fn start(&self) -> Result<Hardware> {
        let cuda = self.device != Device::Cpu && has_cuda();
        ensure!(cuda || self.device != Device::Cuda, "libtorch finds no CUDA GPU");
        let threads = self.threads.map_or_else(std::thread::available_parallelism, Ok)?.get();
        tch::set_num_threads(threads as i32);
        let products = match self.products {
            Some(Products::Bf16) => Kind::BFloat16,
            None if cuda || cpu_has_bf16() => Kind::BFloat16,
            _ => Kind::Float,
        };
        Ok(Hardware { device: if cuda { tch::Device::Cuda(0) } else { tch::Device::Cpu }, products, threads })
    }
}

/// The linker drops libtorch's CUDA library, since nothing names its symbols, so it is opened here.
fn has_cuda() -> bool {
    // SAFETY: it is part of the libtorch that this program is linked with, and it stays loaded.
    let library = unsafe { libloading::Library::new(libloading::library_filename("torch_cuda")) };
    library.map(std::mem::forget).is_ok() && tch::Cuda::is_available()
}

fn cpu_has_bf16() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx512bf16");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// glibc hands large blocks back to the kernel, and getting them again at every step costs a CPU a sixth of its time.
pub fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: both only set a limit inside the allocator.
    unsafe {
        libc::mallopt(libc::M_MMAP_MAX, 0);
        libc::mallopt(libc::M_TRIM_THRESHOLD, libc::c_int::MAX);
    }
}
