//! What the served page can ask for.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::to_vec;
use shakkil_engine::{Code, Engine};

use super::document::{Document, Origin};
use super::view::{Reading, Translation, byte_offset};
use crate::manuscript::ReadArgs;

pub struct Desk {
    pub engine: Engine,
    pub document: Document,
    pub read: ReadArgs,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "call", rename_all = "kebab-case")]
pub enum Call {
    Passages {
        start: usize,
        count: usize,
    },
    Readings(Place),
    Translate(Place),
    // The rest answer with the document's state.
    State,
    Replace {
        #[serde(flatten)]
        place: Place,
        end: usize,
        text: String,
    },
    Ignore {
        #[serde(flatten)]
        place: Place,
        code: Code,
    },
    AddWord {
        word: String,
    },
    Diacritize,
    Undo,
    Save,
}

#[derive(Debug, Deserialize)]
pub struct Place {
    passage: usize,
    /// The passage as the page has it, which another tab may have changed since.
    was: String,
    offset: usize,
}

impl Place {
    fn byte(&self, offset: usize, document: &Document) -> Result<usize> {
        ensure!(document.text(self.passage) == Some(&self.was), "this passage has changed since the page showed it");
        byte_offset(&self.was, offset).context("no such place in the passage")
    }

    fn start(&self, document: &Document) -> Result<usize> {
        self.byte(self.offset, document)
    }
}

impl Desk {
    /// The answer, as JSON.
    pub fn call(&mut self, call: Call) -> Result<Vec<u8>> {
        let Self { engine, document, .. } = self;
        match call {
            Call::Passages { start, count } => return Ok(to_vec(&document.slice(engine, start, count)?)?),
            Call::Readings(at) => {
                return Ok(to_vec(&Reading::at(engine, &at.was, at.start(document)?, document.style())?)?);
            }
            Call::Translate(at) => return Ok(to_vec(&Translation::at(engine, &at.was, at.start(document)?)?)?),
            Call::State => {}
            Call::Replace { place, end, text } => {
                document.replace(place.passage, place.start(document)?..place.byte(end, document)?, &text)?;
            }
            Call::Ignore { place, code } => document.ignore(engine, place.passage, place.start(document)?, code)?,
            Call::AddWord { word } => document.add_word(&word)?,
            Call::Diacritize => document.diacritize(engine)?,
            Call::Undo => document.undo(),
            Call::Save => document.save()?,
        }
        Ok(to_vec(&document.state())?)
    }

    /// Takes another document. `sent` is its name in JSON, a line feed, and its bytes.
    pub fn open(&mut self, mut sent: Vec<u8>, origin: Origin) -> Result<()> {
        let bytes = sent.split_off(1 + sent.iter().position(|&byte| byte == b'\n').context("the file has no name")?);
        let name: String = serde_json::from_slice(&sent)?;
        // Pasted text is UTF-8, whatever the files are.
        let read = if origin == Origin::Paste { ReadArgs::default() } else { self.read };
        self.document = Document::from_page(bytes, name.as_ref(), read, origin)?;
        Ok(())
    }
}
