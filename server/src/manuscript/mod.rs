//! A file of any format as a list of passages, and the same file with edits made.

pub mod encoding;

use std::path::Path;

use anyhow::Result;
use encoding_rs::Encoding;
use shakkil_text::Edit;
use shakkil_text::edit::apply;
use shakkil_text::markup::{self, Format, Passage};

/// How to read a file, where its name and first bytes do not say.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct ReadArgs {
    /// The encoding of text files with no byte order mark, such as windows-1256 [default: utf-8]
    #[arg(long, value_name = "NAME", value_parser = encoding::by_label)]
    pub encoding: Option<&'static Encoding>,
    #[arg(skip)]
    pub markup: Option<Format>,
}

pub struct Manuscript {
    source: String,
    encoding: &'static Encoding,
    passages: Vec<Passage>,
}

impl Manuscript {
    /// `name` only tells the format; it may be empty.
    pub fn open(bytes: Vec<u8>, name: &Path, args: ReadArgs) -> Result<Self> {
        let (source, encoding) = encoding::decode(&bytes, args.encoding)?;
        let passages = markup::passages(args.markup.or(Format::from_path(name)).unwrap_or_default(), &source);
        Ok(Self { source, encoding, passages })
    }

    /// The text of each passage, in reading order.
    pub fn passages(&self) -> Vec<&str> {
        self.passages.iter().map(|passage| passage.text.as_str()).collect()
    }

    /// The file with `edits[i]` made to the text of passage `i`.
    pub fn edited(&self, edits: &[Vec<Edit>]) -> Result<Vec<u8>> {
        let edits = self.passages.iter().zip(edits).flat_map(|(passage, edits)| passage.source_edits(edits));
        encoding::encode(apply(&self.source, &edits.collect::<Vec<_>>()), self.encoding)
    }
}
