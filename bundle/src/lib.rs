//! ONNX Runtime and the shipped models, as bytes inside the binary.

pub mod pip;

pub const RUNTIME_VERSION: &str = env!("RUNTIME_VERSION");

/// A ZIP archive of the library, then its `LICENSE` and `ThirdPartyNotices.txt`. Empty on a target that has no wheel.
pub static RUNTIME_ARCHIVE: &[u8] = include_bytes!(env!("RUNTIME_ARCHIVE"));

/// The name and the sealed bytes of each model file.
pub static MODELS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/models.rs"));

/// ONNX Runtime reads weights where they lie.
#[repr(C, align(64))]
pub struct Aligned<Bytes>(pub Bytes);
