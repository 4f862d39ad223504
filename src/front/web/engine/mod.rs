//! Serves the page's requests with a session.
//!
//! A request is JSON, such as `{"id": "a-1", "do": "enter", "text": "+/⍳4"}`. It may give rise to any
//! number of events, and the last of them is its answer:
//!
//! ```text
//! {"event": "busy"}
//! {"event": "echo", "prompt": "      ", "words": [["+", "function"], …], …}
//! {"event": "show", "kind": "array", "text": "10\n", "shape": "scalar"}
//! {"event": "state", "names": […], …}
//! {"event": "answer", "id": "a-1", "value": null}
//! ```
//!
//! [`Engine::carry_out`] lists the requests, and `page/link.js` has the type of each event.

mod describe;
mod desk;
pub mod outbox;
pub mod passed_on;

use std::rc::Rc;
use std::time::Duration;

use aplomb::{Awaiting, Host, Session, Snapshot, Status, View};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Value as Json, json};

use desk::{Desk, PageHost};

/// The requests that can change what the page keeps in view, and that Stop can cut short.
const CHANGING: [&str; 8] =
    ["start", "enter", "cancel", "learn", "explain", "fix", "put", "remove"];

/// The event number of `INTERRUPT`.
const INTERRUPT: u32 = 1003;

/// How long a paste may be held up for keeping the workspace, beyond a fifth of its own time.
const KEEPING_TIME: Duration = Duration::from_millis(200);

/// The way to the page.
pub trait Wire {
    fn send(&self, event: &Json);

    /// Waits for a request.
    fn receive(&self) -> Received;
}

pub enum Received {
    Request(Json),
    /// The user has pressed Stop, or the run is ending.
    Stop,
    /// There is none yet, and this browser cannot wait for one.
    #[cfg_attr(not(target_family = "wasm"), allow(dead_code))]
    Nothing,
}

pub struct Engine {
    pub session: Session,
    desk: Rc<Desk>,
    /// Whether the page keeps the workspace. Otherwise it outlasts the page.
    is_kept_by_page: bool,
    snapshot: Snapshot,
}

fn text_of<'a>(request: &'a Json, key: &str) -> &'a str {
    request[key].as_str().unwrap_or_default()
}

impl Engine {
    /// `machine` has the files and the clock.
    pub fn new(
        machine: impl Host + 'static,
        wire: impl Wire + 'static,
        is_kept_by_page: bool,
    ) -> Engine {
        let desk = Rc::new(Desk::new(Box::new(machine), Box::new(wire)));
        let mut session = Session::new(PageHost(desk.clone()));
        desk.interrupt.replace(session.interrupt());
        session.recall_keyboard();
        Engine { session, desk, is_kept_by_page, snapshot: Snapshot::default() }
    }

    /// Serves the next request, and any that have had to wait for it. If one of them ends the
    /// session, this says so.
    pub fn serve(&mut self) -> Status {
        let mut status = Status::Done;
        if let Received::Request(request) = self.desk.wire.receive() {
            self.desk.put_off.borrow_mut().push_back(request);
        }
        while let Some(request) = self.desk.next_put_off() {
            let action = text_of(&request, "do");
            let is_change = CHANGING.contains(&action);
            if is_change && action != "start" {
                self.desk.wire.send(&json!({"event": "busy"}));
            }
            self.desk.serving.replace(request["id"].clone());
            let value = self.carry_out(action, &request, &mut status);
            self.finish(is_change, action == "start", &value);
        }
        status
    }

    /// Tells the page how things stand, after a request that a panic has cut short.
    #[cfg(not(target_family = "wasm"))]
    pub fn recover(&mut self) {
        self.desk.lines.take();
        self.desk.outbox.borrow_mut().collected = None;
        self.finish(true, false, &Json::Null);
    }

    fn finish(&mut self, is_change: bool, is_first: bool, value: &Json) {
        self.desk.flush();
        if is_change {
            self.session.interrupt().clear();
            self.desk.keyboard.set(self.session.keyboard());
            let files = self.desk.machine.borrow_mut().list_folder(".").unwrap_or_default();
            self.desk.wire.send(&describe::state(&mut self.session, files));
            self.keep(is_first);
        }
        self.desk.answer(&self.desk.serving.take(), value);
    }

    fn carry_out(&mut self, action: &str, request: &Json, status: &mut Status) -> Json {
        let (text, name) = (text_of(request, "text"), text_of(request, "name"));
        match action {
            "start" => self.start(request),
            "enter" => *status = self.enter(text),
            "cancel" => self.session.cancel(),
            "learn" => _ = self.session.run(&format!("]learn {}", text.replace('\n', " "))),
            "put" => self.put(name, text_of(request, "data")),
            "remove" => {
                let removed = self.desk.machine.borrow_mut().remove_file(name);
                self.desk.say(
                    &removed.map_or_else(
                        |why| format!("{name}: {why}"),
                        |()| format!("{name} deleted"),
                    ),
                );
            }
            "get" => {
                let bytes = self.desk.machine.borrow_mut().read_file(name).ok();
                return json!(bytes.map(|bytes| BASE64_STANDARD.encode(bytes)));
            }
            "source" => match self.session.source() {
                Ok(source) => {
                    return json!({"name": self.session.workspace_name(), "source": source});
                }
                Err(error) => _ = self.session.report(error),
            },
            "explain" => return self.explain(text),
            "help" => {
                let view =
                    self.session.help(text).unwrap_or_else(|error| describe::no_help(&error));
                return json!(view.to_html());
            }
            "course" => return self.session.course().map_or(Json::Null, describe::course),
            "complete" => return describe::completions(&self.session.vocabulary(), text),
            "open" => return describe::editable(self.session.editable(name)),
            "fix" => return describe::editable(self.session.fix(name, text)),
            _ => return self.desk.answer_alone(request).unwrap_or_default(),
        }
        Json::Null
    }

    fn start(&mut self, request: &Json) {
        self.desk.resize(request);
        self.desk.is_stored.set(request["isStored"] == true);
        if !self.is_kept_by_page {
            return;
        }
        let kept = &request["kept"];
        if kept.is_object() {
            let mut snapshot = Snapshot::default();
            (snapshot.name, snapshot.source) =
                (text_of(kept, "name").into(), text_of(kept, "source").into());
            (snapshot.is_saved, snapshot.file) =
                (kept["isSaved"] == true, text_of(kept, "file").parse().ok());
            let Err(error) = self.session.restore(&snapshot) else { return };
            self.session.report(error);
            self.desk.wire.send(&json!({"event": "putBy"}));
        }
        if let Err(error) = self.session.load_built_in("p2") {
            self.session.report(error);
        }
    }

    /// Gives the page the workspace to store, if that has changed.
    fn keep(&mut self, is_first: bool) {
        if !self.is_kept_by_page {
            return;
        }
        let (workspace, trouble) = match self.session.update_snapshot(&mut self.snapshot) {
            Ok(false) => return,
            Ok(true) => describe::snapshot(&self.snapshot),
            Err(error) if error.number() == INTERRUPT => return,
            Err(error) => {
                (Json::Null, Some(format!("The workspace is not being kept: {}", error.message())))
            }
        };
        self.desk.wire.send(&json!({"event": "keep", "workspace": workspace, "trouble": trouble, "isFirst": is_first}));
    }

    /// Runs lines in turn, as a terminal does with a paste.
    fn enter(&mut self, text: &str) -> Status {
        let (desk, text) = (self.desk.clone(), self.session.keyboard().translate(text));
        desk.add_lines(&text);
        desk.outbox.borrow_mut().was_interrupted = false;
        self.session.interrupt().clear();
        let now = || desk.machine.borrow_mut().elapsed();
        let (start, mut spent, mut is_first) = (now(), Duration::ZERO, true);
        let mut status = Status::Done;
        while let Some(line) = desk.next_line() {
            // This line may never end, so the lines before it are kept, unless that is slowing the
            // paste down. A command may give up the workspace, so then they are kept in any case.
            let before = now();
            let is_cheap = spent < KEEPING_TIME + (before - start) / 5;
            let is_due = is_cheap && self.session.awaiting() == Awaiting::Anything;
            if !std::mem::take(&mut is_first) && is_due || line.trim_start().starts_with(')') {
                self.keep(false);
                spent += now() - before;
            }
            // A demo shows its own line instead.
            if !(self.session.is_demo_waiting() && line.trim().is_empty()) {
                desk.echo(describe::echo(&self.session, &line));
            }
            status = self.session.enter(&line);
            let is_stopped =
                self.session.interrupt().is_raised() || desk.outbox.borrow().was_interrupted;
            if is_stopped || matches!(status, Status::Off(_)) {
                desk.lines.take();
            }
        }
        if self.session.awaiting() == Awaiting::Bracket {
            status = self.session.finish();
        }
        if self.is_kept_by_page && matches!(status, Status::Off(_)) {
            desk.say("To leave, just close the page.");
        }
        status
    }

    /// The HTML of each piece of each step.
    fn explain(&mut self, line: &str) -> Json {
        self.desk.outbox.borrow_mut().collected = Some(Vec::new());
        self.session.explain(line);
        let views = self.desk.outbox.borrow_mut().collected.take().unwrap_or_default();
        let (mut steps, mut pieces, mut has_step) = (Vec::<Vec<String>>::new(), Vec::new(), false);
        for view in views {
            if let View::Working(working) = &view {
                if has_step && (working.is_step() || working.leads_in()) {
                    steps.push(std::mem::take(&mut pieces));
                    has_step = false;
                }
                has_step |= working.is_step();
            }
            pieces.push(view.to_html());
        }
        // A report goes with the step that failed.
        match steps.last_mut() {
            Some(last) if !has_step => last.extend(pieces),
            _ => steps.extend((!pieces.is_empty()).then_some(pieces)),
        }
        json!(steps)
    }

    /// Adds a file that has been dropped on the page. It never replaces one that differs from it.
    fn put(&mut self, name: &str, data: &str) {
        let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
        let (stem, extension) =
            name.split_at(name.rfind('.').filter(|&dot| dot > 0).unwrap_or(name.len()));
        let bytes = BASE64_STANDARD.decode(data).unwrap_or_default();
        let mut machine = self.desk.machine.borrow_mut();
        let mut names =
            [name.into()].into_iter().chain((2..1000).map(|n| format!("{stem}-{n}{extension}")));
        let is_free = |path: &String| {
            !machine.file_exists(path).unwrap_or(false)
                || machine.read_file(path).is_ok_and(|it| it == bytes)
        };
        let path = names.find(is_free).unwrap_or_default();
        let written = machine.write_file(&path, &bytes);
        drop(machine);
        self.desk.say(&match written {
            Ok(()) if path != name => {
                format!("There is a {name} already, so this one is added as {path}")
            }
            Ok(()) if extension == ".apl" => format!("{path} is added. )load {stem} loads it."),
            Ok(()) => format!("{path} is added."),
            Err(why) => format!("{name} was not added: {why}"),
        });
    }
}
