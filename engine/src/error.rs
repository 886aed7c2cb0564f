use crate::options::Device;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// A model file that is missing, damaged, or not what its name says.
    #[error("{file}: {problem}")]
    Model { file: String, problem: String },
    #[error("ONNX Runtime cannot be loaded: {0}")]
    Library(String),
    #[error("the {device} device cannot be used: {problem}")]
    Device { device: Device, problem: String },
    /// Input past a stated limit.
    #[error("{0}")]
    Limit(String),
}

impl Error {
    pub fn model(file: impl Into<String>, problem: impl ToString) -> Self {
        Self::Model { file: file.into(), problem: problem.to_string() }
    }
}
