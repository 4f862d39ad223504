//! `aplomb --lsp`: a language server. It keeps the texts that an editor has open, and answers from
//! a [`Document`] of each.

mod answers;
mod open_file;

use std::collections::{BTreeSet, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use aplomb::Keyboard;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value as Json, json};

use open_file::OpenFile;

/// Problems are looked for when the editor has been quiet this long, so that they hold up nothing.
const LULL: Duration = Duration::from_millis(2);

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    New,
    Serving,
    ShutDown,
}

struct Server {
    keyboard: Keyboard,
    stage: Stage,
    /// Whether the editor can show Markdown in a pop-up.
    takes_markdown: bool,
    /// By their addresses.
    files: HashMap<String, OpenFile>,
    /// The files whose problems the editor has not been told.
    changed: BTreeSet<String>,
}

/// Serves an editor on standard input and output, until it says to exit.
pub fn serve(keyboard: Keyboard) -> Result<(), String> {
    let (connection, threads) = Connection::stdio();
    let (takes_markdown, files, changed) = Default::default();
    let was_shut_down =
        Server { keyboard, stage: Stage::New, takes_markdown, files, changed }.run(&connection);
    drop(connection);
    threads.join().map_err(|why| why.to_string())?;
    if was_shut_down { Ok(()) } else { Err("the editor left without a shutdown request".into()) }
}

impl Server {
    /// Tells whether the editor asked for a shutdown before it left.
    fn run(&mut self, connection: &Connection) -> bool {
        // If the editor has gone, the next read will show it.
        let send = |message: Message| drop(connection.sender.send(message));

        loop {
            let message = connection.receiver.recv_timeout(LULL).or_else(|_| {
                while let Some(news) = self.next_problems() {
                    send(Notification::new("textDocument/publishDiagnostics".into(), news).into());
                }
                connection.receiver.recv()
            });
            match message {
                Err(_) => break,
                Ok(Message::Notification(notice)) if notice.method == "exit" => break,
                Ok(Message::Notification(notice)) => self.take_note(&notice.method, &notice.params),
                Ok(Message::Request(Request { id, method, params })) => {
                    let answer = guarded(|| self.take_request(&method, &params));
                    let answer =
                        answer.unwrap_or(Err((ErrorCode::InternalError, "a bug in aplomb".into())));
                    send(Message::Response(match answer {
                        Ok(result) => Response { id, response_result: Ok(result) },
                        Err((code, why)) => Response::new_err(id, code as i32, why),
                    }));
                }
                Ok(Message::Response(_)) => {}
            }
        }
        self.stage == Stage::ShutDown
    }

    fn take_request(&mut self, method: &str, params: &Json) -> Result<Json, (ErrorCode, String)> {
        match (self.stage, method) {
            (Stage::New, "initialize") => {
                let formats =
                    params["capabilities"]["textDocument"]["hover"]["contentFormat"].as_array();
                self.takes_markdown = formats.is_some_and(|it| it.contains(&json!("markdown")));
                self.stage = Stage::Serving;
                let about = json!({"name": "aplomb", "version": env!("CARGO_PKG_VERSION")});
                Ok(
                    json!({"capabilities": answers::capabilities(self.keyboard), "serverInfo": about}),
                )
            }
            (Stage::New, _) => {
                Err((ErrorCode::ServerNotInitialized, "initialize comes first".into()))
            }
            (Stage::Serving, "shutdown") => {
                self.stage = Stage::ShutDown;
                Ok(Json::Null)
            }
            (Stage::Serving, _) => self.answer(method, params),
            (Stage::ShutDown, _) => Err((ErrorCode::InvalidRequest, "aplomb has shut down".into())),
        }
    }

    fn take_note(&mut self, method: &str, params: &Json) {
        let Some(uri) = params["textDocument"]["uri"].as_str() else { return };
        match (method, self.files.get_mut(uri)) {
            ("textDocument/didOpen", _) => {
                let text = params["textDocument"]["text"].as_str().unwrap_or_default();
                self.files.insert(uri.into(), OpenFile::new(uri, text));
            }
            ("textDocument/didChange", Some(file)) => {
                for change in params["contentChanges"].as_array().into_iter().flatten() {
                    file.change(&change["range"], change["text"].as_str().unwrap_or_default());
                }
            }
            ("textDocument/didClose", _) => _ = self.files.remove(uri),
            _ => return,
        }
        if let Some(file) = self.files.get_mut(uri) {
            file.version = params["textDocument"]["version"].clone();
        }
        self.changed.insert(uri.into());
    }

    /// The problems of a file that has changed. One that has been closed has none.
    fn next_problems(&mut self) -> Option<Json> {
        let uri = self.changed.pop_first()?;
        let Some(file) = self.files.get(&uri) else {
            return Some(json!({"uri": uri, "diagnostics": []}));
        };
        let problems = guarded(|| answers::problems(file, self.keyboard)).unwrap_or(json!([]));
        Some(json!({"uri": uri, "version": file.version, "diagnostics": problems}))
    }

    fn answer(&self, method: &str, params: &Json) -> Result<Json, (ErrorCode, String)> {
        let keyboard = self.keyboard;
        let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
        let file =
            self.files.get(uri).ok_or((ErrorCode::InvalidParams, format!("{uri} is not open")));
        let byte = |file: &OpenFile| file.byte_at(&params["position"]);
        match method.strip_prefix("textDocument/").unwrap_or(method) {
            "hover" => file.map(|it| answers::hover(it, byte(it), keyboard, self.takes_markdown)),
            "completion" => {
                let is_asked_for =
                    params["context"]["triggerKind"].as_u64().is_none_or(|kind| kind == 1);
                file.map(|it| answers::completions(it, byte(it), keyboard, is_asked_for))
            }
            "definition" => file.map(|it| self.definition(uri, it, byte(it)).unwrap_or_default()),
            "documentSymbol" => file.map(answers::outline),
            "semanticTokens/full" | "semanticTokens/range" => {
                file.map(|it| answers::colours(it, it.bytes_in(&params["range"])))
            }
            "formatting" | "rangeFormatting" => {
                file.map(|it| answers::layout(it, it.bytes_in(&params["range"]), keyboard))
            }
            _ => Err((ErrorCode::MethodNotFound, format!("aplomb does not answer {method}"))),
        }
    }

    /// A name that its own file does not define may be in another that is open.
    fn definition(&self, uri: &str, file: &OpenFile, byte: usize) -> Option<Json> {
        if let Some(bytes) = file.document().definition_at(byte) {
            return Some(json!({"uri": uri, "range": file.range_of(&bytes)}));
        }
        let name = file.document().name_at(byte)?.rsplit('.').next()?;
        self.files.iter().find_map(|(uri, file)| {
            let found = file.document().outline().into_iter().find(|it| it.name == name)?;
            Some(json!({"uri": uri, "range": file.range_of(&found.bytes)}))
        })
    }
}

/// A bug in one answer is no reason to stop answering.
fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}
