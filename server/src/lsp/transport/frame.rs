//! Messages to and from bytes.

use std::io::{self, BufRead, Read};

use serde::Deserialize;
use serde_json::Value;
use tower_lsp_server::jsonrpc::{Error, Id, Request, Response};

/// Stands for each byte of a message that is not UTF-8, so that the positions after it hold.
pub const UNREADABLE_BYTE: char = '\u{7f}';

#[derive(Debug)]
pub enum Incoming {
    Request(Request),
    Response(Response),
    /// The answer to something that is neither.
    Malformed(Response),
}

/// The next message, or `None` once the input has ended.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Incoming>> {
    const LENGTH: &str = "content-length:";
    let (mut length, mut begun) = (None, false);
    loop {
        let mut header = Vec::new();
        if input.take(4096).read_until(b'\n', &mut header)? == 0 {
            return Ok(None);
        }
        let header = String::from_utf8_lossy(&header).to_ascii_lowercase();
        if begun && header.trim().is_empty() {
            break;
        }
        begun |= !header.trim().is_empty();
        // What is left of a message with a wrong length may come before the name.
        length = header.rsplit_once(LENGTH).map_or(length, |(_, value)| value.trim().parse::<u64>().ok());
    }
    let Some(length) = length else { return Ok(Some(malformed(Id::Null, Error::parse_error()))) };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    Ok(Some(parse(body)))
}

fn malformed(id: Id, error: Error) -> Incoming {
    Incoming::Malformed(Response::from_error(id, error))
}

fn parse(mut body: Vec<u8>) -> Incoming {
    let Ok(mut message) = serde_json::from_slice::<Value>(&body).or_else(|_| {
        mend(&mut body);
        serde_json::from_slice(&body)
    }) else {
        return malformed(Id::Null, Error::parse_error());
    };
    let id = message.get("id").map(Id::deserialize);
    match (message.get_mut("method").map(Value::take), id) {
        (Some(Value::String(method)), id @ (None | Some(Ok(_)))) => {
            let mut request = Request::build(method);
            if let Some(params) = message.get_mut("params").map(Value::take).filter(|params| !params.is_null()) {
                request = request.params(params);
            }
            if let Some(Ok(id)) = id {
                request = request.id(id);
            }
            Incoming::Request(request.finish())
        }
        (method, id) => match serde_json::from_value(message) {
            Ok(response) if method.is_none() => Incoming::Response(response),
            _ => malformed(id.and_then(Result::ok).unwrap_or(Id::Null), Error::invalid_request()),
        },
    }
}

/// Editors hold text that Rust cannot: stray bytes in Neovim, half a surrogate pair in VS Code. Dropping such a message
/// would leave the server with another text than the client, so each gets a stand-in of its own length.
fn mend(body: &mut [u8]) {
    let mut at = 0;
    while let Err(error) = str::from_utf8(&body[at..]) {
        at += error.valid_up_to();
        body[at] = UNREADABLE_BYTE as u8;
    }
    let unit = |body: &[u8], at: usize| {
        let digits = body.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    at = 0;
    while at < body.len() {
        at += match (unit(body, at), unit(body, at + 6)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => 12,
            (Some(0xd800..=0xdfff), _) => {
                body[at..at + 6].copy_from_slice(b"\\ufffd");
                6
            }
            _ if body[at] == b'\\' => 2,
            _ => 1,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_is_not_unicode_keeps_its_length() {
        let body = b"{\"method\":\"m\",\"params\":[\"\xd8a\\ud83d \\ud83d\\ude00 \\\\ud83d\"]}";
        let Incoming::Request(request) = parse(body.to_vec()) else { panic!("not read") };
        assert_eq!(request.params().unwrap()[0], "\u{7f}a\u{fffd} 😀 \\ud83d");
    }
}
