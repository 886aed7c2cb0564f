//! The engine, loaded when Arabic first needs it, behind bounded caches.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, OnceLock};

use lru::LruCache;
use shakkil_engine::{Analysis, Device, Engine, Options, Translation};

use super::houses::Profile;
use super::session::{Result, failure, lock};

/// How many requests run models at once: one in each [`Lane`].
pub const LANES: usize = 3;
/// The cache of analyses holds this many bytes of passages. An analysis is some forty times its passage.
const CACHED_BYTES: usize = 160 << 10;
/// What an entry counts for besides its passage's bytes.
const ENTRY_BYTES: usize = 16;
const CACHED_TRANSLATIONS: NonZeroUsize = NonZeroUsize::new(256).unwrap();

#[derive(Clone, Copy)]
pub enum Lane {
    /// One pass of the diacritizer, while the writer types.
    Quick,
    Translator,
    /// Many passages, for a command or the preview.
    Bulk,
}

/// Whether a result will probably be asked for again, and so is cached.
#[derive(Clone, Copy, PartialEq)]
pub enum Reuse {
    Likely,
    Unlikely,
}

pub struct Models {
    options: Options,
    engine: OnceLock<std::result::Result<Engine, String>>,
    analyses: Mutex<Analyses>,
    translations: Mutex<LruCache<String, Translation>>,
}

struct Analyses {
    /// By profile and passage.
    entries: LruCache<(u64, String), Arc<Analysis>>,
    bytes: usize,
}

impl Analyses {
    fn insert(&mut self, key: (u64, String), analysis: Arc<Analysis>) {
        let bytes = key.1.len() + ENTRY_BYTES;
        if self.entries.put(key, analysis).is_none() {
            self.bytes += bytes;
        }
        while self.bytes > CACHED_BYTES
            && let Some(((_, passage), _)) = self.entries.pop_lru()
        {
            self.bytes -= passage.len() + ENTRY_BYTES;
        }
    }
}

impl Models {
    pub fn new(options: Options) -> Self {
        let analyses = Mutex::new(Analyses { entries: LruCache::unbounded(), bytes: 0 });
        Self {
            options,
            engine: OnceLock::new(),
            analyses,
            translations: Mutex::new(LruCache::new(CACHED_TRANSLATIONS)),
        }
    }

    pub fn engine(&self) -> Result<&Engine> {
        let loaded = self.engine.get_or_init(|| Engine::new(&self.options).map_err(|error| error.to_string()));
        loaded.as_ref().map_err(failure)
    }

    /// `None` unless the engine has loaded.
    pub fn device(&self) -> Option<Device> {
        Some(self.engine.get()?.as_ref().ok()?.device())
    }

    /// Why the engine did not load.
    pub fn error(&self) -> Option<String> {
        self.engine.get()?.as_ref().err().cloned()
    }

    /// Runs what the cache lacks as one batch.
    pub fn analyze(&self, passages: &[&str], profile: &Profile, reuse: Reuse) -> Result<Vec<Arc<Analysis>>> {
        let key = |passage: &str| (profile.id, passage.to_owned());
        let mut cache = lock(&self.analyses);
        let mut found: Vec<_> = passages.iter().map(|passage| cache.entries.get(&key(passage)).cloned()).collect();
        drop(cache);
        let missing: Vec<usize> = (0..passages.len()).filter(|&at| found[at].is_none()).collect();
        if !missing.is_empty() {
            let batch: Vec<&str> = missing.iter().map(|&at| passages[at]).collect();
            let analyses = self.engine()?.analyze(&batch, &profile.style, &profile.checks).map_err(failure)?;
            let mut cache = lock(&self.analyses);
            for (at, analysis) in missing.into_iter().zip(analyses) {
                let analysis = found[at].insert(Arc::new(analysis));
                if reuse == Reuse::Likely {
                    cache.insert(key(passages[at]), analysis.clone());
                }
            }
        }
        Ok(found.into_iter().flatten().collect())
    }

    pub fn analysis(&self, passage: &str, profile: &Profile) -> Result<Arc<Analysis>> {
        Ok(self.analyze(&[passage], profile, Reuse::Likely)?.remove(0))
    }

    pub fn translate(&self, text: &str) -> Result<Translation> {
        if let Some(known) = lock(&self.translations).get(text) {
            return Ok(known.clone());
        }
        let translation = self.engine()?.translate(&[text]).map_err(failure)?.remove(0);
        lock(&self.translations).put(text.into(), translation.clone());
        Ok(translation)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_keeps_the_latest_passages_within_its_bound() {
        let (mut cache, key) = (Analyses { entries: LruCache::unbounded(), bytes: 0 }, |at| (0, format!("{at:100}")));
        let count = 2 * CACHED_BYTES / 100;
        (0..=count).for_each(|at| cache.insert(key(at), Arc::default()));
        assert!(cache.entries.len() <= CACHED_BYTES / 100 && cache.entries.contains(&key(count)));
    }
}
