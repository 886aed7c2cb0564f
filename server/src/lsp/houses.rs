//! The house style of each open document, followed as its file changes.
//!
//! The files are polled, since not every editor watches files and none watches above its workspace.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use shakkil_engine::Checks;
use shakkil_text::Style;
use tower_lsp_server::ls_types::{Position, Range, Uri};

use super::publish::Diagnostic;
use super::session::{Session, State, tick};
use crate::house::{self, House};

/// Everything besides its text that a passage's analysis depends on.
#[derive(Debug, Default)]
pub struct Profile {
    /// Zero for the defaults.
    pub id: u64,
    pub style: Style,
    pub checks: Checks,
}

/// By file. `None` stands for the documents that have none.
pub type Houses = HashMap<Option<PathBuf>, Followed>;

#[derive(Default)]
pub struct Followed {
    pub stamp: Option<(SystemTime, u64)>,
    /// The last that could be read.
    house: House,
    error: Option<house::Error>,
    /// The setting that `profile` was made with.
    threshold: Option<f32>,
    profile: Arc<Profile>,
}

impl Session {
    /// Gives each document with Arabic its house style as the files now have it.
    pub fn follow_houses(&self, state: &mut State) {
        let mut located: HashMap<&Path, Option<PathBuf>> = HashMap::new();
        let mut governed: HashMap<Option<PathBuf>, Vec<Uri>> = HashMap::new();
        for (uri, document) in state.documents.iter().filter(|(_, document)| document.has_arabic()) {
            let folder = document.path.as_deref().and_then(Path::parent).or(state.roots.first().map(PathBuf::as_path));
            let file = folder.and_then(|folder| located.entry(folder).or_insert_with(|| House::locate(folder)).clone());
            governed.entry(file).or_default().push(uri.clone());
        }
        let mut before = std::mem::take(&mut state.houses);
        for (file, uris) in governed {
            let mut followed = before.remove(&file).unwrap_or_default();
            self.follow(state, file.as_deref(), &mut followed);
            for uri in uris {
                state.documents.entry(uri).and_modify(|document| document.restyle(&followed.profile));
            }
            state.houses.insert(file, followed);
        }
        before.into_values().filter_map(|followed| followed.error).for_each(|error| self.show_fault(&error.path, None));
        self.wake();
    }

    fn follow(&self, state: &mut State, file: Option<&Path>, followed: &mut Followed) {
        let stamp = file.and_then(|file| file.metadata().and_then(|data| Ok((data.modified()?, data.len()))).ok());
        let threshold = state.settings.confidence_threshold;
        if (stamp, threshold) == (followed.stamp, followed.threshold) {
            return;
        }
        (followed.stamp, followed.threshold) = (stamp, threshold);
        if let Some(file) = file {
            let error = House::read(file).map(|house| followed.house = house).err();
            if error != followed.error {
                self.show_fault(file, error.as_ref());
                error.iter().for_each(|error| self.complain(state, &error.to_string()));
            }
            followed.error = error;
        }
        let House { style, mut checks, .. } = followed.house.clone();
        checks.confidence_threshold = threshold.unwrap_or(checks.confidence_threshold);
        if (&style, &checks) != (&followed.profile.style, &followed.profile.checks) {
            followed.profile = Arc::new(Profile { id: tick(), style, checks });
        }
    }

    fn show_fault(&self, file: &Path, error: Option<&house::Error>) {
        let diagnostic = error.map(|house::Error { line, message, .. }| {
            let range = Range::new(Position::new(*line as u32 - 1, 0), Position::new(*line as u32, 0));
            Diagnostic::error(range, message.into())
        });
        if let Some(uri) = Uri::from_file_path(file) {
            self.publish_for_file(&uri, diagnostic.as_slice());
        }
    }
}
