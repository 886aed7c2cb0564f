//! Batches through the engine, a few at once, with their results in order.

use std::collections::VecDeque;
use std::ops::Range;
use std::panic::resume_unwind;
use std::thread;

use anyhow::Result;
use shakkil_engine::{Device, Engine, Job};

use crate::engine_args::EngineArgs;

const KB: usize = 1024;

/// How much work is handed over at a time.
#[derive(Clone, Copy)]
pub struct Pace {
    /// With a second batch waiting, no thread idles while the first is finished and written.
    in_flight: usize,
    /// In bytes of text.
    batch: usize,
}

impl Pace {
    /// For work that needs no model.
    pub const LIGHT: Self = Self { in_flight: 2, batch: 256 * KB };

    /// For work that takes `times` as long as diacritizing.
    pub fn slower(self, times: usize) -> Self {
        Self { batch: self.batch / times, ..self }
    }

    /// The size of each batch in turn. The first are small, so that results start at once.
    pub fn sizes(self) -> impl FnMut() -> usize {
        let mut size = self.batch / 256;
        move || {
            size = self.batch.min(4 * size);
            size
        }
    }

    /// Runs `work` on each job and gives the results to `sink`.
    ///
    /// `next(wait)` gives `None` at the end or, unless it may wait, when no job is ready. It may wait only when all
    /// results are out, so a line typed into a pipe is answered before the next is asked for.
    pub fn run<J: Send, R: Send>(
        self,
        mut next: impl FnMut(bool) -> Result<Option<J>>,
        work: impl Fn(J) -> Result<R> + Sync,
        mut sink: impl FnMut(R) -> Result<()>,
    ) -> Result<()> {
        let work = &work;
        thread::scope(|scope| {
            let mut running = VecDeque::new();
            loop {
                let job = if running.len() < self.in_flight { next(running.is_empty()).transpose() } else { None };
                if let Some(job) = job {
                    running.push_back(scope.spawn(move || work(job?)));
                } else if let Some(oldest) = running.pop_front() {
                    sink(oldest.join().unwrap_or_else(|panic| resume_unwind(panic))?)?;
                } else {
                    return Ok(());
                }
            }
        })
    }

    /// Runs `work` on batches of `items`, and gives `sink` each item's index and result.
    pub fn each<R: Send>(
        self,
        items: &[&str],
        work: impl Fn(&[&str]) -> Result<Vec<R>> + Sync,
        mut sink: impl FnMut(usize, R),
    ) -> Result<()> {
        let (mut sizes, mut end) = (self.sizes(), 0);
        let next = |_| {
            let (start, size, mut bytes) = (end, sizes(), 0);
            while end < items.len() && bytes < size {
                (bytes, end) = (bytes + items[end].len(), end + 1);
            }
            Ok((start < end).then_some(start..end))
        };
        let work = |batch: Range<usize>| Ok(batch.clone().zip(work(&items[batch])?));
        self.run(next, work, |results| {
            results.into_iter().for_each(|(index, result)| sink(index, result));
            Ok(())
        })
    }
}

/// Starts the engine for a command that reads whole files.
pub fn start(args: &EngineArgs) -> Result<(Engine, Pace)> {
    let options = args.options(Job::Bulk);
    let engine = Engine::new(&options)?;
    let threads = options.threads.or(thread::available_parallelism().ok()).map_or(1, usize::from);
    let pace = match engine.device() {
        Device::Cpu => Pace { in_flight: threads.min(2), batch: 128 * KB * threads.clamp(2, 4) },
        _ => Pace { in_flight: threads.min(4), batch: 1024 * KB },
    };
    Ok((engine, pace))
}
