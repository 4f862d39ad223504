//! `aplomb --web`, as a program on the same computer sees it. `tests/browser` drives the page.
#![cfg(feature = "cli")]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

struct Server {
    child: Child,
    host: String,
    token: String,
    _folder: tempfile::TempDir,
}

fn aplomb(flags: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_aplomb"));
    command.args(flags).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

impl Server {
    fn start(flags: &[&str]) -> Server {
        let folder = tempfile::tempdir().unwrap();
        let mut command = aplomb(&["--web", "--no-open", "--port", "0"]);
        command.args(flags).current_dir(&folder).env("XDG_STATE_HOME", folder.path());
        command.env("APPDATA", folder.path());
        let (mut child, mut address) = (command.spawn().unwrap(), String::new());
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut address).unwrap();
        let (host, token) =
            address.trim().strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        Server { host: host.into(), token: token.into(), child, _folder: folder }
    }

    /// The whole response. `start` is the method and the path.
    fn send(&self, start: &str, headers: &str, body: &str) -> String {
        let (mut stream, mut response) = (TcpStream::connect(&self.host).unwrap(), String::new());
        let length = body.len();
        write!(stream, "{start} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}").unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn post(&self, path: &str, body: &str) -> String {
        self.send(
            &format!("POST {path}?token={}", self.token),
            &format!("Host: {}\r\n", self.host),
            body,
        )
    }

    /// Enters a line, and gives every event up to its answer.
    fn enter(&self, line: &str) -> String {
        self.post("/request", &format!(r#"{{"id": "{line}", "do": "enter", "text": "{line}"}}"#));
        loop {
            let events = self.post("/events", "0");
            if events.contains(&format!(r#""id":"{line}""#)) {
                return events;
            }
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn it_serves_the_page_and_a_session_on_this_computer_only() {
    let (server, other) = (Server::start(&[]), Server::start(&[]));
    assert!(server.host.starts_with("127.0.0.1:") && server.token.len() == 32);
    assert_ne!(server.token, other.token);
    let page = server.send(
        &format!("GET /?token={}", server.token),
        &format!("Host: {}\r\n", server.host),
        "",
    );
    assert!(page.starts_with("HTTP/1.1 200") && page.contains("default-src 'none'"));
    assert!(server.enter("⍴HAND1").contains(r#""text":"2 2 15\n""#));
}

#[test]
fn it_refuses_a_request_without_the_token_or_from_elsewhere() {
    let server = Server::start(&[]);
    let (own, token) = (format!("Host: {}\r\n", server.host), &server.token[..]);
    let port = server.host.split_once(':').unwrap().1;
    for (token, headers) in [
        ("", own.clone()),
        (&token[..31], own.clone()),
        (&"0".repeat(32), own.clone()),
        (token, String::new()),
        (token, format!("Host: site.example:{port}\r\n")),
        (token, format!("{own}Host: site.example\r\n")),
        (token, format!("{own}Origin: http://site.example\r\n")),
        (token, format!("{own}Origin: http://127.0.0.1:1\r\n")),
        (token, format!("{own}Origin: null\r\n")),
    ] {
        for start in ["GET /", "POST /request", "POST /events", "POST /stop"] {
            let response = server.send(
                &format!("{start}?token={token}"),
                &headers,
                r#"{"do": "enter", "text": "x←1"}"#,
            );
            assert!(response.starts_with("HTTP/1.1 403"), "{start} {headers}");
        }
    }
    assert!(server.enter("⎕NC'x'").contains(r#""text":"0\n""#));
}

#[test]
fn a_request_that_makes_no_sense_does_no_harm() {
    let server = Server::start(&[]);
    assert!(server.post("/request", "{").starts_with("HTTP/1.1 400"));
    assert!(server.post("/../Cargo.toml", "").starts_with("HTTP/1.1 404"));
    for request in [
        "7",
        r#"{"do": "fix"}"#,
        r#"{"do": "put", "name": ".."}"#,
        r#"{"do": "colour", "text": "⍴", "before": "a"}"#,
    ] {
        server.post("/request", request);
    }
    let events = server.enter("6×7");
    assert!(events.contains(r#""text":"42\n""#) && !events.contains("not your mistake"));
}

#[test]
fn the_time_limit_ends_the_run() {
    let mut server = Server::start(&["--time-limit", "0.5"]);
    assert_eq!(server.child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_bad_call_is_refused_before_anything_is_served() {
    let server = Server::start(&[]);
    let port = server.host.split_once(':').unwrap().1;
    for flags in [
        &["--web", "--no-open", "--port", port][..],
        &["--web", "-e", "1"],
        &["--port", "0"],
        &["--web", "--no-open", "--port", "0", "--load", "nosuch"],
    ] {
        let output = aplomb(flags).output().unwrap();
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(2), &[][..]), "{flags:?}");
    }
}
