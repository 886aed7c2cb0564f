//! Where model files come from: the user's folder, or the binary.
//!
//! A file belongs to the model that its name begins with, up to the first dot. All files of a model have one source.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

use super::seal::unseal;
use crate::{Error, Result};

#[derive(Debug, Default)]
pub struct Files {
    folder: PathBuf,
    /// The names of the folder's files.
    names: Vec<String>,
}

pub struct File {
    pub bytes: Cow<'static, [u8]>,
    pub checksum: String,
}

pub fn model_of(name: &str) -> &str {
    name.split_once('.').map_or(name, |(model, _)| model)
}

impl Files {
    pub fn new(folder: Option<&Path>) -> Result<Self> {
        let Some(folder) = folder else { return Ok(Self::default()) };
        let refuse = |problem: String| Error::model(folder.display().to_string(), problem);
        let entries = fs::read_dir(folder).map_err(|error| refuse(error.to_string()))?;
        let is_model_file = |name: &String| {
            name.ends_with(".onnx") || shakkil_bundle::MODELS.iter().any(|(shipped, _)| shipped == name)
        };
        let names: Vec<String> =
            entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).filter(is_model_file).collect();
        if names.is_empty() {
            return Err(refuse("this folder holds no model; `shakkil-train export` writes them".into()));
        }
        Ok(Self { folder: folder.into(), names })
    }

    /// The file's place in the user's folder, if its model is there.
    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.names.iter().any(|other| model_of(other) == model_of(name)).then(|| self.folder.join(name))
    }

    pub fn exists(&self, name: &str) -> bool {
        self.path(name).map_or_else(|| shipped(name).is_some(), |path| path.exists())
    }

    /// An error that names the file as the user knows it.
    pub fn refuse(&self, name: &str, problem: impl ToString) -> Error {
        Error::model(
            self.path(name).map_or_else(|| format!("built-in {name}"), |path| path.display().to_string()),
            problem,
        )
    }

    pub fn read(&self, name: &str) -> Result<File> {
        let mut bytes = match self.path(name) {
            Some(path) => Cow::Owned(fs::read(path).map_err(|error| self.refuse(name, error))?),
            None => Cow::Borrowed(shipped(name).ok_or_else(|| self.refuse(name, "not in this build"))?),
        };
        let (unsealed, checksum) = unseal(&bytes).map_err(|problem| self.refuse(name, problem))?;
        let (length, checksum) = (unsealed.len(), checksum.into());
        match &mut bytes {
            Cow::Owned(bytes) => bytes.truncate(length),
            Cow::Borrowed(bytes) => *bytes = &bytes[..length],
        }
        Ok(File { bytes, checksum })
    }
}

fn shipped(name: &str) -> Option<&'static [u8]> {
    shakkil_bundle::MODELS.iter().find(|(shipped, _)| *shipped == name).map(|(_, bytes)| *bytes)
}
