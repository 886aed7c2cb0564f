//! Runs the diacritizer on a device, to see that it works and how fast.

use std::num::NonZeroUsize;
use std::time::Instant;

use anyhow::{Result, ensure};
use shakkil_engine::{Device, Engine, Job, Options};
use shakkil_text::{Edit, Style};

pub const SENTENCE: &str = "ذهب الولد إلى المدرسة في الصباح.";
const WORDS: &str = "ذهب الولد إلى المدرسة في الصباح وقرأ مع أصدقائه كتابا جديدا عن تاريخ المدينة ثم عاد";
/// Enough to fill a GPU's batches.
const TIMED_LINES: usize = 1024;

fn engine(device: Device) -> Result<Engine> {
    let threads = (device == Device::Cpu).then_some(NonZeroUsize::MIN);
    Ok(Engine::new(&Options { device: Some(device), threads, job: Job::Bulk, ..Options::default() })?)
}

fn diacritize(engine: &Engine, lines: &[&str]) -> Result<Vec<Vec<Edit>>> {
    Ok(engine.diacritize(lines, &Style::default())?)
}

/// Checks that `device` gives the CPU's marks. For WebGPU on a real GPU, returns how many CPU threads would match it.
pub fn run(device: Device) -> Result<Option<f64>> {
    // CUDA goes first, since it brings the process's ONNX Runtime.
    let (gpu, cpu) = (engine(device)?, engine(Device::Cpu)?);
    ensure!(diacritize(&gpu, &[SENTENCE])? == diacritize(&cpu, &[SENTENCE])?, "its marks differ from the CPU's");
    if device != Device::WebGpu || !gpu.runtime().webgpu_has_hardware() {
        return Ok(None);
    }
    // The line's number makes each one distinct.
    let lines: Vec<String> = (0..TIMED_LINES).map(|number| format!("{WORDS} {number}")).collect();
    let lines: Vec<&str> = lines.iter().map(String::as_str).collect();
    let seconds = |engine| {
        // The first run compiles shaders.
        diacritize(engine, &lines)?;
        let start = Instant::now();
        diacritize(engine, &lines).map(|_| start.elapsed().as_secs_f64())
    };
    Ok(Some(seconds(&cpu)? / seconds(&gpu)?))
}
