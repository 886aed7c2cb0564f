//! The one ONNX Runtime of the process.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use ort::environment::Environment;
use ort::logging::LogLevel;

use super::unpack;
use crate::{Error, Result};

/// Never dropped: ONNX Runtime's own destructors have run by the time that a static's could.
pub struct Library {
    pub environment: Environment,
    pub path: PathBuf,
}

/// Microsoft's builds report to Microsoft from the moment that they start, before their API can tell them not to.
/// Only this variable prevents it, and only before `main` is it safe to set one.
#[ctor::ctor(unsafe)]
fn forbid_telemetry() {
    // SAFETY: no other thread exists yet.
    unsafe { std::env::set_var("ORT_DISABLE_TELEMETRY", "1") };
}

impl Library {
    /// Loads the library at `path`, or the built-in one. Once one is loaded, every later call gets that.
    pub fn load(path: Option<&Path>) -> Result<&'static Self> {
        static LOADED: OnceLock<Library> = OnceLock::new();
        static LOADING: Mutex<()> = Mutex::new(());
        let _alone = LOADING.lock();
        if let Some(library) = LOADED.get() {
            return Ok(library);
        }
        let library = path.map_or_else(|| unpack::with_library(Self::open), Self::open).map_err(Error::Library)?;
        Ok(LOADED.get_or_init(|| library))
    }

    fn open(path: &Path) -> std::result::Result<Self, String> {
        let path = std::path::absolute(path).map_err(|error| error.to_string())?;
        let builder = ort::init_from(&path).map_err(|error| match &error {
            ort::LoadDynamicError::Dlopen { error: cause, .. } => super::with_causes(cause),
            _ => error.to_string(),
        })?;
        // Whatever matters also comes back as an error, and is reported once from there.
        let logger = Arc::new(|_: LogLevel, _: &str, _: &str, _: &str, message: &str| tracing::debug!("{message}"));
        let environment =
            builder.with_telemetry(false).with_logger(logger).build().map_err(|error| error.to_string())?;
        environment.set_log_level(LogLevel::Error);
        Ok(Self { environment, path })
    }
}
