//! What the editor's user chooses, and what the editor can do.

use serde::Deserialize;
use serde_json::Value;
use tower_lsp_server::ls_types::{InitializeParams, MarkupKind};

use super::document::Encoding;

/// The name of the settings in the editor.
pub const SECTION: &str = "shakkil";

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    /// `None` keeps the house style's.
    pub confidence_threshold: Option<f32>,
    pub diacritize_on_type: bool,
    pub hover_translation: bool,
    pub max_diagnostics: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { confidence_threshold: None, diacritize_on_type: false, hover_translation: true, max_diagnostics: 200 }
    }
}

impl Settings {
    /// Reads the section, or an object that holds it. `None` if there is nothing in `value`, which is how editors
    /// say "ask me" or "I have none".
    pub fn read(value: &Value) -> Result<Option<Self>, String> {
        if value.as_object().is_none_or(|object| object.is_empty()) {
            return Ok(None);
        }
        let section = value.get(SECTION).unwrap_or(value);
        // Lua cannot tell an empty object from an empty list.
        let settings = if section.is_object() { Self::deserialize(section) } else { Ok(Self::default()) };
        let settings = settings.map_err(|error| error.to_string())?;
        if settings.confidence_threshold.is_some_and(|threshold| !(0.0..=1.0).contains(&threshold)) {
            return Err("confidenceThreshold must be from 0 to 1".into());
        }
        Ok(Some(settings))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Abilities {
    pub encoding: Encoding,
    pub markdown: bool,
    /// Neovim and Vim print direction marks as `<2068>`.
    shows_direction_marks: bool,
    pub progress: bool,
    pub answers_configuration: bool,
    pub registers_on_type: bool,
}

impl Abilities {
    pub fn of(InitializeParams { capabilities: client, client_info, .. }: &InitializeParams) -> Self {
        let offered = client.general.as_ref().and_then(|general| general.position_encodings.as_deref());
        let document = client.text_document.as_ref();
        let formats = document.and_then(|document| document.hover.as_ref()?.content_format.as_ref());
        let on_type = document.and_then(|document| document.on_type_formatting.as_ref()?.dynamic_registration);
        Self {
            encoding: Encoding::agree(offered.unwrap_or_default()),
            markdown: formats.is_some_and(|formats| formats.contains(&MarkupKind::Markdown)),
            shows_direction_marks: client_info.as_ref().is_some_and(|info| info.name.to_lowercase().contains("vim")),
            progress: client.window.as_ref().and_then(|window| window.work_done_progress) == Some(true),
            answers_configuration: client.workspace.as_ref().and_then(|space| space.configuration) == Some(true),
            registers_on_type: on_type == Some(true),
        }
    }

    /// Keeps Arabic from reordering the digits and punctuation around it.
    pub fn isolated(self, arabic: &str) -> String {
        if self.shows_direction_marks { arabic.into() } else { format!("\u{2068}{arabic}\u{2069}") }
    }
}
