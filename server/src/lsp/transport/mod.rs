//! JSON-RPC on standard input and output.
//!
//! This stands in for the library's loop, which ends at the first message that it cannot parse or handler that panics,
//! and makes edits wait behind slow requests. Here every message starts in the order that it came.

mod frame;

use std::io::{self, Write};
use std::panic::AssertUnwindSafe;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use futures_util::{FutureExt, SinkExt, StreamExt};
use serde::Serialize;
use tokio::task::JoinSet;
use tower_lsp_server::jsonrpc::{Error, Response};
use tower_lsp_server::{ClientSocket, LanguageServer, LspService};
use tower_service::Service;

use frame::Incoming;
pub use frame::UNREADABLE_BYTE;

/// How long requests in flight may take once the client has gone.
const GRACE: Duration = Duration::from_secs(2);
const JSON: &str = "the protocol's types are JSON";

/// Messages on their way to the client, in order. Sending never waits.
#[derive(Clone)]
pub struct Outbox(mpsc::Sender<Option<Vec<u8>>>);

impl Outbox {
    /// Also returns the thread that writes, which ends after [`Outbox::close`].
    pub fn open() -> (Self, thread::JoinHandle<io::Result<()>>) {
        let (sender, bodies) = mpsc::channel::<Option<Vec<u8>>>();
        let writer = thread::spawn(move || {
            let mut output = io::stdout().lock();
            for mut body in bodies.into_iter().map_while(|body| body) {
                body.splice(..0, format!("Content-Length: {}\r\n\r\n", body.len()).into_bytes());
                output.write_all(&body)?;
                output.flush()?;
            }
            Ok(())
        });
        (Self(sender), writer)
    }

    pub fn notify(&self, method: &str, params: impl Serialize) {
        self.notify_anew(&mut Vec::new(), method, params);
    }

    /// Sends the notification unless it is the `last` one, which it then becomes.
    pub fn notify_anew(&self, last: &mut Vec<u8>, method: &str, params: impl Serialize) {
        #[derive(Serialize)]
        struct Notification<'a, P> {
            jsonrpc: &'a str,
            method: &'a str,
            params: P,
        }
        let mut body = Vec::with_capacity(2 * last.len());
        serde_json::to_writer(&mut body, &Notification { jsonrpc: "2.0", method, params }).expect(JSON);
        if body != *last {
            last.clone_from(&body);
            self.send_body(body);
        }
    }

    fn send(&self, message: &impl Serialize) {
        self.send_body(serde_json::to_vec(message).expect(JSON));
    }

    fn send_body(&self, body: Vec<u8>) {
        // If the client has stopped reading, the end of its input stops the server.
        let _ = self.0.send(Some(body));
    }

    pub fn close(&self) {
        let _ = self.0.send(None);
    }
}

/// Serves until `exit` or the end of the input. True if `shutdown` came first.
pub async fn serve(mut service: LspService<impl LanguageServer>, socket: ClientSocket, outbox: &Outbox) -> bool {
    let (sender, mut inbox) = tokio::sync::mpsc::unbounded_channel();
    thread::spawn(move || {
        let mut input = io::stdin().lock();
        while matches!(frame::read(&mut input).map(|read| read.map(|message| sender.send(message))), Ok(Some(Ok(())))) {
        }
    });
    let (mut asked, mut answers) = socket.split();
    let (mut running, mut shut_down) = (JoinSet::new(), false);
    loop {
        let message = tokio::select! {
            biased;
            Some(request) = asked.next() => {
                outbox.send(&request);
                continue;
            }
            Some(_) = running.join_next() => continue,
            message = inbox.recv() => message,
        };
        match message {
            None => break,
            Some(Incoming::Malformed(response)) => outbox.send(&response),
            Some(Incoming::Response(response)) => drop(answers.send(response).await),
            Some(Incoming::Request(request)) => {
                shut_down |= request.method() == "shutdown";
                let (id, exits, outbox) = (request.id().cloned(), request.method() == "exit", outbox.clone());
                let handler = AssertUnwindSafe(service.call(request)).catch_unwind();
                let mut answer = Box::pin(async move {
                    let (response, error) = match handler.await {
                        Ok(response) => (response.ok().flatten(), Error::method_not_found()),
                        Err(_) => (None, Error::internal_error()),
                    };
                    if let Some(response) = response.or(id.map(|id| Response::from_error(id, error))) {
                        outbox.send(&response);
                    }
                });
                // A handler runs up to its first wait before the next message is looked at.
                if tokio::task::unconstrained(&mut answer).now_or_never().is_none() {
                    running.spawn(answer);
                }
                if exits {
                    break;
                }
            }
        }
    }
    let _ = tokio::time::timeout(GRACE, async { while running.join_next().await.is_some() {} }).await;
    shut_down
}
