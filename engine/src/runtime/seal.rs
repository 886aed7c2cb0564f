//! The trailer of every model file: its format version and a CRC of all that comes before.
//!
//! The trailer is also an entry of `ModelProto.metadata_props`, so a sealed graph is still plain ONNX.

const FORMAT: u32 = 1;
/// Field 14, of 37 bytes: the key `shakkil` and a value of 26 bytes.
const HEAD: &[u8] = b"\x72\x25\x0a\x07shakkil\x12\x1a";
const LENGTH: usize = HEAD.len() + "format 0000 crc32 00000000".len();

/// The CRC of a file's unsealed bytes, as its trailer gives it.
pub fn checksum(bytes: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(bytes))
}

/// Makes `bytes` a model file.
pub fn seal(mut bytes: Vec<u8>) -> Vec<u8> {
    let value = format!("format {FORMAT:04} crc32 {}", checksum(&bytes));
    bytes.extend([HEAD, value.as_bytes()].concat());
    bytes
}

/// The bytes that were sealed and their checksum, or what is wrong with the file.
pub fn unseal(file: &[u8]) -> Result<(&[u8], &str), String> {
    let (bytes, trailer) = file.split_at(file.len().saturating_sub(LENGTH));
    let value = trailer.strip_prefix(HEAD).and_then(|value| str::from_utf8(value).ok());
    match value.and_then(|value| value.strip_prefix("format ")?.split_once(" crc32 ")) {
        None => Err("not a Shakkil model file, or cut short; `shakkil-train export` writes them".into()),
        Some((format, _)) if format.parse() != Ok(FORMAT) => Err(format!(
            "written in model format {}; this release reads format {FORMAT}",
            format.trim_start_matches('0')
        )),
        Some((_, crc)) if crc != checksum(bytes) => Err("damaged: its checksum does not match".into()),
        Some((_, crc)) => Ok((bytes, crc)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_changed_or_missing_byte_is_noticed() {
        let file = seal(b"some weights".to_vec());
        assert_eq!(unseal(&file).unwrap().0, b"some weights");
        for at in 0..file.len() {
            let mut changed = file.clone();
            changed[at] ^= 2;
            assert!(unseal(&changed).is_err() && unseal(&file[..at]).is_err(), "byte {at}");
        }
    }

    #[test]
    fn a_later_format_is_named() {
        let file = [HEAD, b"format 0012 crc32 00000000"].concat();
        assert_eq!(unseal(&file).unwrap_err(), "written in model format 12; this release reads format 1");
    }
}
