//! Where text comes from: a file or standard input, as a stream of lines or as a whole manuscript.

use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};

use anyhow::{Result, ensure};
use encoding_rs::Encoding;
use shakkil_text::markup::Format;

use super::pipeline::Pace;
use crate::house::House;
use crate::manuscript::encoding::Decoder;
use crate::manuscript::{self, Manuscript, ReadArgs};

const BLOCK: usize = 16 * 1024;
const BLOCKS_AHEAD: usize = 64;

/// A file that the user named, or `-` for standard input.
#[derive(Clone, Copy)]
pub struct Input<'a>(pub &'a Path);

pub enum Opened {
    Lines(Lines),
    Whole(Manuscript),
}

impl<'a> Input<'a> {
    pub fn all(paths: &'a [PathBuf]) -> Vec<Self> {
        if paths.is_empty() { vec![Self(Path::new("-"))] } else { paths.iter().map(|path| Self(path)).collect() }
    }

    pub fn is_stdin(self) -> bool {
        self.0 == "-"
    }

    /// Its name in messages, which a file's name must not break or colour.
    pub fn name(self) -> String {
        if self.is_stdin() { "<stdin>".into() } else { self.0.to_string_lossy().replace(char::is_control, "\u{fffd}") }
    }

    /// Unknown for a pipe.
    pub fn size(self) -> Option<u64> {
        let path = if self.is_stdin() { Path::new("/dev/stdin") } else { self.0 };
        path.metadata().ok().filter(|found| found.is_file()).map(|file| file.len())
    }

    /// Standard input has the style of the current folder.
    pub fn house(self) -> Result<House> {
        Ok(House::find(self.0)?)
    }

    pub fn reader(self) -> Result<Box<dyn Read + Send>> {
        ensure!(self.is_stdin() || !self.0.is_dir(), "this is a folder; name the files in it");
        Ok(if self.is_stdin() { Box::new(io::stdin()) } else { Box::new(File::open(self.0)?) })
    }

    /// Plain text is streamed if `may_stream`. Markup needs the whole file.
    pub fn open(self, args: ReadArgs, may_stream: bool) -> Result<Opened> {
        let mut reader = self.reader()?;
        let mut head = Vec::new();
        while head.len() < 8 && !head.contains(&b'\n') {
            match block(&mut reader)? {
                Some(bytes) => head.extend(bytes),
                None => {
                    // A terminal would wait for a second end of input.
                    reader = Box::new(io::empty());
                    break;
                }
            }
        }
        if may_stream && args.markup_of(self.0, &head)? == Some(Format::Plain) {
            let decoder = Decoder::new(&head, args.encoding);
            return Ok(Opened::Lines(Lines::new(Cursor::new(head).chain(reader), decoder, self.size().is_some())));
        }
        let bytes = manuscript::read_all(Cursor::new(head).chain(reader))?;
        Ok(Opened::Whole(Manuscript::open(bytes, self.0, args)?))
    }
}

/// What one read gives.
fn block(reader: &mut impl Read) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = vec![0; BLOCK];
    loop {
        match reader.read(&mut bytes) {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            count => {
                bytes.truncate(count?);
                return Ok(Some(bytes).filter(|bytes| !bytes.is_empty()));
            }
        }
    }
}

/// Text in batches of whole lines: as large as asked for while input is at hand, and no later than it comes.
pub struct Lines {
    blocks: Receiver<io::Result<Vec<u8>>>,
    decoder: Decoder,
    is_file: bool,
    ended: bool,
    text: String,
    /// How much of `text` is whole lines.
    whole: usize,
    /// The bytes read since the last batch.
    read: u64,
}

impl Lines {
    fn new(mut reader: impl Read + Send + 'static, decoder: Decoder, is_file: bool) -> Self {
        let (send, blocks) = sync_channel(BLOCKS_AHEAD);
        std::thread::spawn(move || {
            std::iter::from_fn(|| block(&mut reader).transpose()).try_for_each(|block| send.send(block))
        });
        Self { blocks, decoder, is_file, ended: false, text: String::new(), whole: 0, read: 0 }
    }

    pub fn encoding(&self) -> &'static Encoding {
        self.decoder.encoding()
    }

    /// Runs `work` on each batch, and gives `sink` its result and how many more bytes of the input are done.
    pub fn run<R: Send>(
        mut self,
        pace: Pace,
        work: impl Fn(&str) -> Result<R> + Sync,
        mut sink: impl FnMut(R, u64) -> Result<()>,
    ) -> Result<()> {
        let mut sizes = pace.sizes();
        let next = |wait| self.next(sizes(), wait);
        pace.run(next, |(text, bytes)| Ok((work(&text)?, bytes)), |(result, bytes)| sink(result, bytes))
    }

    fn next(&mut self, size: usize, wait: bool) -> Result<Option<(String, u64)>> {
        while !self.ended && self.whole < size {
            let block = if self.is_file || (wait && self.whole == 0) {
                self.blocks.recv().map_err(TryRecvError::from)
            } else {
                self.blocks.try_recv()
            };
            match block {
                Ok(block) => self.push(&block?, false)?,
                Err(TryRecvError::Disconnected) => self.push(&[], true)?,
                Err(TryRecvError::Empty) => break,
            }
        }
        if self.whole == 0 {
            return Ok(None);
        }
        let rest = self.text.split_off(std::mem::take(&mut self.whole));
        Ok(Some((std::mem::replace(&mut self.text, rest), std::mem::take(&mut self.read))))
    }

    fn push(&mut self, bytes: &[u8], last: bool) -> Result<()> {
        let seen = self.text.strip_suffix('\r').unwrap_or(&self.text).len();
        self.decoder.push(bytes, last, &mut self.text)?;
        self.read += bytes.len() as u64;
        // A CR may be half of a CRLF.
        let fresh = self.text[seen..].strip_suffix('\r').unwrap_or(&self.text[seen..]);
        let end = fresh.rfind(['\n', '\r']).map_or(self.whole, |at| seen + at + 1);
        (self.whole, self.ended) = (if last { self.text.len() } else { end }, last);
        manuscript::ensure_passage_fits(self.text.len() - self.whole)
    }
}
