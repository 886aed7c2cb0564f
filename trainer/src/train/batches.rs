//! Builds batches ahead of the training step, on worker threads.

use std::sync::mpsc::sync_channel;
use std::thread::{Builder, Scope};

use rand::SeedableRng;
use rand::rngs::StdRng;

use super::Feed;

/// Every random choice of a step follows from this.
pub fn step_seed(seed: u32, step: u64) -> u64 {
    (u64::from(seed) << 32) + step
}

/// The batches of the steps from `first` on, in order. The workers end when it is dropped.
pub fn ahead<'scope, B: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    feed: &'scope Feed<B>,
    seed: u32,
    first: u64,
    workers: usize,
) -> impl Iterator<Item = B> + use<B> {
    let start = |worker: usize| {
        let (sender, receiver) = sync_channel(1);
        let steps = (first + worker as u64..).step_by(workers);
        let mut batches = steps.map(move |step| feed(&mut StdRng::seed_from_u64(step_seed(seed, step))));
        let thread = Builder::new().name("batches".into());
        thread.spawn_scoped(scope, move || batches.try_for_each(|batch| sender.send(batch)).ok()).expect("a thread");
        receiver
    };
    let receivers: Vec<_> = (0..workers).map(start).collect();
    (0..workers).cycle().map_while(move |worker| receivers[worker].recv().ok())
}
