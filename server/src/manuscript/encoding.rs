//! Bytes to text and back, with nothing lost on the way.

use anyhow::{Result, bail, ensure};
use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use shakkil_text::markup::is_arabic;

/// The encoding of a label such as `windows-1256`.
pub fn by_label(label: &str) -> Result<&'static Encoding, String> {
    Encoding::for_label(label.as_bytes())
        .filter(|&encoding| encoding.is_single_byte() || [UTF_8, UTF_16LE, UTF_16BE].contains(&encoding))
        .ok_or_else(|| "try windows-1256, iso-8859-6, utf-8, utf-16le or utf-16be".into())
}

/// Decodes a file bit by bit. A byte order mark decides the encoding, and stays in the text.
pub struct Decoder {
    inner: encoding_rs::Decoder,
    lines: usize,
}

impl Decoder {
    /// `head` is the start of the file.
    pub fn new(head: &[u8], asked: Option<&'static Encoding>) -> Self {
        let encoding = Encoding::for_bom(head).map(|(encoding, _)| encoding).or(asked).unwrap_or(UTF_8);
        Self { inner: encoding.new_decoder_without_bom_handling(), lines: 0 }
    }

    pub fn encoding(&self) -> &'static Encoding {
        self.inner.encoding()
    }

    /// Appends the text of the next `bytes` to `text`.
    pub fn push(&mut self, bytes: &[u8], last: bool, text: &mut String) -> Result<()> {
        let start = text.len();
        text.reserve(self.inner.max_utf8_buffer_length_without_replacement(bytes.len()).unwrap_or(0));
        let (result, _) = self.inner.decode_to_string_without_replacement(bytes, text, last);
        let count = |wanted: u8| text.as_bytes()[start..].iter().filter(|&&byte| byte == wanted).count();
        self.lines += count(b'\n');
        if result != DecoderResult::InputEmpty {
            let (line, name) = (self.lines + 1, self.encoding().name());
            bail!("line {line} is not valid {name}; name the file's encoding, as in --encoding windows-1256");
        }
        // Any bytes are valid in a one-byte encoding, and marks put between those of UTF-8 would wreck the file.
        if self.encoding().is_single_byte() {
            let letters = bytes.utf8_chunks().flat_map(|chunk| chunk.valid().matches(is_arabic)).count();
            let high = bytes.iter().filter(|byte| !byte.is_ascii()).count();
            ensure!(letters < 3.max(high / 3), "this text is UTF-8; leave out --encoding");
        }
        // Arabic in UTF-16 is valid UTF-8 too, with this control code after each letter.
        ensure!(
            count(6) < 4.max(bytes.len() / 8),
            "this looks like UTF-16 with no byte order mark; name it with --encoding utf-16le or utf-16be"
        );
        Ok(())
    }
}

pub fn decode(bytes: &[u8], asked: Option<&'static Encoding>) -> Result<(String, &'static Encoding)> {
    let (mut decoder, mut text) = (Decoder::new(bytes, asked), String::new());
    decoder.push(bytes, true, &mut text)?;
    Ok((text, decoder.encoding()))
}

pub fn encode(text: String, encoding: &'static Encoding) -> Result<Vec<u8>> {
    Ok(if encoding == UTF_8 {
        text.into_bytes()
    } else if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        let (bytes, _, lossy) = encoding.encode(&text);
        ensure!(!lossy, "{} cannot hold the result; save the file as UTF-8", encoding.name());
        bytes.into_owned()
    })
}
