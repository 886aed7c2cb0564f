//! A file of any format as a list of passages, and the same file with edits made.

mod archive;
mod changes;
mod docx;
pub mod encoding;
mod epub;
mod locate;
mod xml;

use std::io::Read;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use encoding_rs::Encoding;
use shakkil_text::Edit;
use shakkil_text::markup::{self, Format, Passage};

use archive::Archive;
pub use changes::Changes;
pub use docx::Comment;
pub use locate::Location;

const MB: usize = 1 << 20;
/// The largest file that is held in memory.
pub const LARGEST_FILE: usize = 512 * MB;
pub const LONGEST_PASSAGE: usize = 16 * MB;

/// How to read a file, where its name and first bytes do not say.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
#[command(next_help_heading = "Input")]
pub struct ReadArgs {
    /// The encoding of text with no byte order mark, such as windows-1256 [default: utf-8]
    #[arg(long, value_name = "NAME", value_parser = encoding::by_label)]
    pub encoding: Option<&'static Encoding>,
    /// The markup of the text [default: by the file's extension, or else plain]
    #[arg(long, value_name = "KIND", value_parser = markup_parser())]
    pub markup: Option<Format>,
}

fn markup_parser() -> impl TypedValueParser<Value = Format> {
    let names = PossibleValuesParser::new(["plain", "markdown", "html", "latex", "subtitles"]);
    names.map(|name| Format::from_language_id(&name).unwrap_or_default())
}

impl ReadArgs {
    /// The markup of a file that starts with `head`, or `None` for a DOCX or EPUB file.
    pub fn markup_of(&self, name: &Path, head: &[u8]) -> Result<Option<Format>> {
        Ok(match head {
            [b'P', b'K', 3, 4, ..] => None,
            [0xd0, 0xcf, 0x11, 0xe0, ..] => bail!("this Word file is old or has a password; save it as a plain DOCX"),
            _ if head.starts_with(b"%PDF-") || head.starts_with(b"{\\rtf") => {
                bail!("PDF and RTF cannot be read; save the text as DOCX")
            }
            _ if is_archive_name(name) => None,
            _ => Some(self.markup.or(Format::from_path(name)).unwrap_or_default()),
        })
    }
}

fn is_archive_name(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| ["docx", "docm", "dotx", "epub"].iter().any(|known| it.eq_ignore_ascii_case(known)))
}

/// Whether a file's extension is that of a manuscript.
pub fn is_known(path: &Path) -> bool {
    Format::from_path(path).is_some() || is_archive_name(path)
}

/// All of `input`, unless it is larger than [`LARGEST_FILE`].
pub fn read_all(input: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= LARGEST_FILE, "the file is over the limit of {} MB; split it", LARGEST_FILE / MB);
    Ok(bytes)
}

pub fn ensure_passage_fits(bytes: usize) -> Result<()> {
    ensure!(
        bytes <= LONGEST_PASSAGE,
        "a line or paragraph is over the limit of {} MB; break it up",
        LONGEST_PASSAGE / MB
    );
    Ok(())
}

pub struct Manuscript {
    container: Container,
    parts: Vec<Part>,
    entries: Vec<Entry>,
}

enum Container {
    Text,
    Epub(Archive),
    Docx(Archive, docx::Layout),
}

/// A text file, or one inside an archive.
struct Part {
    name: String,
    source: String,
    encoding: &'static Encoding,
}

struct Entry {
    part: usize,
    passage: Passage,
    /// In a DOCX, the paragraph's number within its part.
    paragraph: Option<usize>,
    /// The copy of a text box that Word keeps for older programs. It gets the same edits.
    echo: Option<Box<Passage>>,
}

impl Entry {
    fn all(format: Format, index: usize, part: &Part) -> impl Iterator<Item = Self> + use<> {
        let passages = markup::passages(format, &part.source).into_iter();
        passages.map(move |passage| Self { part: index, passage, paragraph: None, echo: None })
    }
}

impl Manuscript {
    /// `name` only tells the format; it may be empty.
    pub fn open(bytes: Vec<u8>, name: &Path, args: ReadArgs) -> Result<Self> {
        let manuscript = if let Some(format) = args.markup_of(name, &bytes)? {
            let (source, encoding) = encoding::decode(&bytes, args.encoding)?;
            let part = Part { name: String::new(), source, encoding };
            Self { container: Container::Text, entries: Entry::all(format, 0, &part).collect(), parts: vec![part] }
        } else {
            match Archive::open(bytes)? {
                archive if archive.has(epub::CONTAINER) => epub::open(archive, args.encoding)?,
                archive => docx::open(archive)?,
            }
        };
        manuscript.entries.iter().try_for_each(|entry| ensure_passage_fits(entry.passage.text.len()))?;
        Ok(manuscript)
    }

    /// The text of each passage, in reading order.
    pub fn passages(&self) -> Vec<&str> {
        self.entries.iter().map(|entry| entry.passage.text.as_str()).collect()
    }

    /// The whole text, markup and all, unless this is an archive.
    pub fn source(&self) -> Option<&str> {
        matches!(self.container, Container::Text).then(|| self.parts[0].source.as_str())
    }

    pub fn is_docx(&self) -> bool {
        matches!(self.container, Container::Docx(..))
    }

    /// The file with `edits[i]` made to the text of passage `i`.
    pub fn edited(&self, edits: &[Vec<Edit>]) -> Result<Vec<u8>> {
        let mut changes = Changes::new(self);
        edits.iter().zip(0..self.entries.len()).for_each(|(edits, passage)| changes.add(passage, edits));
        changes.made()
    }
}
