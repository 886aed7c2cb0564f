//! The loopback server, and who may talk to it.
//!
//! The printed address may be seen by others, in a terminal or a list of processes, so it works once: it redirects to
//! a secret path that only that browser learns. A cookie would not do, since every port of a host gets its cookies.

use std::io::{Cursor, Read, Write};
use std::net::Ipv4Addr;

use anyhow::{Context, Result, ensure};
use tiny_http::{Header, Method, Request, Response, Server};

use super::desk::Desk;
use super::document::Origin;
use super::html::{self, secret};

/// The largest file that the page may send.
const MOST_BYTES: u64 = 256 << 20;

const TEXT: &str = "text/plain; charset=utf-8";

type Reply = Response<Cursor<Vec<u8>>>;

pub struct Listener {
    server: Server,
    /// `127.0.0.1:PORT`
    host: String,
    /// The path that lets one visit in.
    invitation: String,
    /// Those that have been used.
    spent: Vec<String>,
    /// The path of the page.
    home: String,
}

impl Listener {
    pub fn bind(port: u16) -> Result<Self> {
        let server = Server::http((Ipv4Addr::LOCALHOST, port)).map_err(anyhow::Error::from_boxed);
        let server = server.with_context(|| format!("cannot listen on port {port}"))?;
        let host = server.server_addr().to_string();
        let (invitation, home) = (format!("/{}", secret()?), format!("/{}/", secret()?));
        Ok(Self { server, host, invitation, spent: Vec::new(), home })
    }

    /// Prints the address that lets one visit in.
    pub fn invite(&self) -> Result<String> {
        let address = format!("http://{}{}", self.host, self.invitation);
        writeln!(std::io::stdout(), "{address}")?;
        Ok(address)
    }

    pub fn serve(mut self, mut desk: Desk) -> Result<()> {
        loop {
            let mut request = self.server.recv()?;
            let reply = self.answer(&mut request, &mut desk).unwrap_or_else(|e| reply(400, TEXT, format!("{e:#}")));
            // A browser that has gone away needs no answer.
            request.respond(reply).ok();
        }
    }

    fn answer(&mut self, request: &mut Request, desk: &mut Desk) -> Result<Reply> {
        let refused = |why: &str| Ok(reply(403, TEXT, why));
        if !self.is_from_the_page(request) {
            return refused("Only the page itself may use this server.");
        }
        let (path, visit) = (request.url().to_owned(), *request.method() == Method::Get);
        if visit && same(&path, &self.invitation) {
            self.spent.push(std::mem::replace(&mut self.invitation, format!("/{}", secret()?)));
            return Ok(reply(303, TEXT, "").with_header(header("Location", &self.home)));
        }
        if visit && self.spent.contains(&path) {
            self.invite()?;
            return refused("This address has been used. `shakkil proof` has just printed a new one.");
        }
        let Some((_, what)) = path.split_at_checked(self.home.len()).filter(|(home, _)| same(home, &self.home)) else {
            return refused("Open the address that `shakkil proof` printed.");
        };
        Ok(match (request.method(), what) {
            (Method::Get, "") => {
                reply(200, "text/html; charset=utf-8", html::page(include_str!("page/served.js"), &())?)
            }
            (Method::Post, "call") => {
                reply(200, "application/json", desk.call(serde_json::from_slice(&body(request)?)?)?)
            }
            (Method::Post, "download") => reply(200, "application/octet-stream", desk.document.download()?),
            (Method::Post, "upload") => desk.open(body(request)?, Origin::Upload).map(|()| reply(200, TEXT, ""))?,
            (Method::Post, "paste") => desk.open(body(request)?, Origin::Paste).map(|()| reply(200, TEXT, ""))?,
            _ => reply(404, TEXT, "There is no such page."),
        })
    }

    /// Another Host means a web site's name was pointed at this machine, and another Origin that its script is asking.
    fn is_from_the_page(&self, request: &Request) -> bool {
        let get = |name| request.headers().iter().find(|h| h.field.equiv(name)).map(|h| h.value.as_str());
        // Browsers leave out the default port.
        let host = self.host.strip_suffix(":80").unwrap_or(&self.host);
        let origin = match get("Origin") {
            Some(origin) => origin.strip_prefix("http://") == Some(host),
            None => *request.method() == Method::Get,
        };
        origin && get("Host") == Some(host)
    }
}

/// Compares secrets in a time that does not tell where they differ.
fn same(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).fold(0, |differs, (a, b)| differs | (a ^ b)) == 0
}

fn body(request: &mut Request) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    request.as_reader().take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MOST_BYTES, "the page takes files of up to {} MB", MOST_BYTES >> 20);
    Ok(bytes)
}

fn reply(status: u16, kind: &str, body: impl Into<Vec<u8>>) -> Reply {
    let headers = [
        ("Content-Type", kind),
        ("Cache-Control", "no-store"),
        ("Content-Security-Policy", "frame-ancestors 'none'"),
        ("Referrer-Policy", "same-origin"),
        ("X-Content-Type-Options", "nosniff"),
    ];
    let reply = Response::from_data(body).with_status_code(status).with_chunked_threshold(usize::MAX);
    headers.into_iter().fold(reply, |reply, (name, value)| reply.with_header(header(name, value)))
}

fn header(name: &str, value: &str) -> Header {
    Header::from_bytes(name, value).expect("our headers are ASCII")
}
