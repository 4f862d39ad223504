//! Serves the page, and carries its requests to the engine.
//!
//! Whoever can send a request can read and write the user's files. So the server listens only on
//! this computer, and wants a token that only the user's own terminal has been shown. It also refuses
//! what another site has told the browser to send, even by way of a name that leads here.

use std::io::{self, Read};
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use aplomb::Interrupt;
use serde_json::Value as Json;
use tiny_http::{Header, Method, Request, Response};

use super::engine::{Received, Wire};
use super::journal::Journal;
use super::page;

/// Room for the largest file that the page sends, in base 64.
const LARGEST_BODY: usize = 48 << 20;

pub struct Server {
    http: tiny_http::Server,
    port: u16,
    token: String,
    journal: Arc<Journal>,
    to_engine: Sender<Received>,
}

/// The engine's end of a server.
pub struct Connection {
    journal: Arc<Journal>,
    received: Receiver<Received>,
}

impl Wire for Connection {
    fn send(&self, event: &Json) {
        self.journal.add(event);
    }

    fn receive(&self) -> Received {
        self.received.recv().unwrap_or(Received::Stop)
    }
}

impl Server {
    /// Port 0 is any that is free.
    pub fn listen(port: u16) -> io::Result<(Arc<Server>, Connection)> {
        let http =
            tiny_http::Server::http((Ipv4Addr::LOCALHOST, port)).map_err(io::Error::other)?;
        let port = http.server_addr().to_ip().map_or(port, |address| address.port());
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(io::Error::other)?;
        let token = format!("{:032x}", u128::from_le_bytes(secret));
        let (journal, (to_engine, received)) = (Arc::<Journal>::default(), mpsc::channel());
        let server = Server { http, port, token, journal: journal.clone(), to_engine };
        Ok((Arc::new(server), Connection { journal, received }))
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    /// Answers requests from now on. Each has a thread, since one for events has to wait.
    pub fn start(self: &Arc<Server>, interrupt: Interrupt) {
        let server = self.clone();
        std::thread::spawn(move || {
            for request in server.http.incoming_requests() {
                let (server, interrupt) = (server.clone(), interrupt.clone());
                let _ =
                    std::thread::Builder::new().spawn(move || server.respond(request, &interrupt));
            }
        });
    }

    /// Ends the engine's wait for a request or an answer.
    pub fn wake_engine(&self) {
        let _ = self.to_engine.send(Received::Stop);
    }

    /// Tells the pages that there will be no more.
    pub fn end(&self, reason: &str) {
        self.journal.add(&serde_json::json!({"event": "ended", "reason": reason}));
    }

    fn is_allowed(&self, request: &Request) -> bool {
        let header = |name: &'static str| {
            let all = request.headers().iter().filter(move |header| header.field.equiv(name));
            all.map(|header| header.value.as_str())
        };
        let own = ["127.0.0.1", "localhost"].map(|host| format!("{host}:{}", self.port));
        let is_own = |host: &str| own.iter().any(|own| own == host);
        let query = request.url().split_once('?').unwrap_or_default().1;
        let given =
            query.split('&').find_map(|pair| pair.strip_prefix("token=")).unwrap_or_default();
        // Every byte is compared, so that the time taken says nothing of which are right.
        let differences =
            given.bytes().zip(self.token.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        given.len() == self.token.len()
            && differences == 0
            && header("Host").count() == 1
            && header("Host").all(is_own)
            && header("Origin").all(|origin| origin.strip_prefix("http://").is_some_and(is_own))
    }

    fn respond(&self, mut request: Request, interrupt: &Interrupt) {
        let (status, kind, text) = match self.is_allowed(&request) {
            true => self.serve(&mut request, interrupt),
            false => (403, "text/plain", "Open the whole address that aplomb printed.\n".into()),
        };
        let mut response = Response::from_data(text).with_status_code(status);
        for (name, value) in [
            ("Content-Type", &format!("{kind}; charset=utf-8")[..]),
            ("Cache-Control", "no-store"),
            ("Content-Security-Policy", "frame-ancestors 'none'"),
            ("Referrer-Policy", "same-origin"),
            ("X-Content-Type-Options", "nosniff"),
        ] {
            Header::from_bytes(name, value).into_iter().for_each(|it| response.add_header(it));
        }
        // The page may have been closed.
        let _ = request.respond(response);
    }

    fn serve(&self, request: &mut Request, interrupt: &Interrupt) -> (u16, &'static str, String) {
        let mut body = String::new();
        let read = request.as_reader().take(LARGEST_BODY as u64 + 1).read_to_string(&mut body);
        if read.is_err() || body.len() > LARGEST_BODY {
            return (413, "text/plain", "The request is too large, or is not text.\n".into());
        }
        let json = match (request.method(), request.url().split('?').next().unwrap_or_default()) {
            (Method::Get | Method::Head, "/") => {
                let font = ("ttf", dejavu::sans_mono::regular());
                return (200, "text/html", page::html("connect-src 'self'", "", font));
            }
            (Method::Post, "/events") => self.journal.since(body.parse().ok()),
            (Method::Post, "/request") => match serde_json::from_str(&body) {
                Ok(request) => self.to_engine.send(Received::Request(request)).is_ok().to_string(),
                Err(why) => return (400, "text/plain", format!("{why}\n")),
            },
            (Method::Post, "/stop") => {
                interrupt.raise();
                self.wake_engine();
                "true".into()
            }
            _ => return (404, "text/plain", "There is nothing here.\n".into()),
        };
        (200, "application/json", json)
    }
}
