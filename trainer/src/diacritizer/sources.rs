//! What `label` and `lexicon` both read.

use std::path::PathBuf;

use anyhow::Result;

use super::morphology::Analyser;
use crate::cli::DataFolder;
use crate::data;

#[derive(clap::Args)]
pub struct Sources {
    #[command(flatten)]
    folder: DataFolder,
    /// The folder with the tables of Buckwalter's analyser
    #[arg(long, value_name = "DIR")]
    analyser: PathBuf,
}

impl Sources {
    pub fn find(&self, name: &str) -> Result<PathBuf> {
        data::find(&self.folder.data, name)
    }

    pub fn analyser(&self) -> Result<Analyser> {
        Analyser::load(&self.analyser)
    }
}
