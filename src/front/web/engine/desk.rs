//! The host that a page gives its session. The engine and the host both work at this desk.

use std::cell::{Cell, RefCell, RefMut};
use std::collections::VecDeque;
use std::io;
use std::rc::Rc;
use std::time::Duration;

use aplomb::{Host, Interrupt, Keyboard, Message, Terminal, Unshown, View};
use serde_json::{Value as Json, json};

use super::outbox::Outbox;
use super::passed_on::machine_methods;
use super::{Received, Wire, describe, text_of};

/// A result is cut down to its corners if it would fill a few screens of this many rows.
const ROWS: usize = 100;

const CANNOT_ASK: &str = "This browser cannot wait for an answer, since it lacks WebAssembly's JSPI. \
    A recent Chrome or Edge can. Or put the answer on the next line, with Shift-Enter.";

pub struct Desk {
    pub machine: RefCell<Box<dyn Host>>,
    pub wire: Box<dyn Wire>,
    pub outbox: RefCell<Outbox>,
    pub interrupt: RefCell<Interrupt>,
    pub keyboard: Cell<Keyboard>,
    /// The id of the request in hand.
    pub serving: RefCell<Json>,
    /// The rest of the lines that were entered together.
    pub lines: RefCell<VecDeque<String>>,
    /// Requests that came while a question was waiting for its answer.
    pub put_off: RefCell<VecDeque<Json>>,
    /// Whether the page has somewhere to store a workspace.
    pub is_stored: Cell<bool>,
    /// With no width, everything is plain text, as it is for a pipe.
    columns: Cell<Option<usize>>,
}

impl Desk {
    pub fn new(machine: Box<dyn Host>, wire: Box<dyn Wire>) -> Desk {
        let (outbox, interrupt, keyboard, serving, lines, put_off, is_stored) = Default::default();
        let (machine, columns) = (RefCell::new(machine), Cell::new(Some(80)));
        Desk {
            machine,
            wire,
            outbox,
            interrupt,
            keyboard,
            serving,
            lines,
            put_off,
            is_stored,
            columns,
        }
    }

    pub fn resize(&self, request: &Json) {
        self.columns
            .set(request["columns"].as_u64().map(|columns| columns.clamp(42, 1000) as usize));
    }

    pub fn next_put_off(&self) -> Option<Json> {
        self.put_off.borrow_mut().pop_front()
    }

    pub fn add_lines(&self, text: &str) {
        let lines = text.strip_suffix('\n').unwrap_or(text).split('\n');
        self.lines.borrow_mut().extend(lines.map(|line| line.trim_end_matches('\r').into()));
    }

    pub fn next_line(&self) -> Option<String> {
        self.lines.borrow_mut().pop_front()
    }

    pub fn answer(&self, id: &Json, value: &Json) {
        self.wire.send(&json!({"event": "answer", "id": id, "value": value}));
    }

    /// The answer to a request that needs no session, and so need not wait for one.
    pub fn answer_alone(&self, request: &Json) -> Option<Json> {
        let (text, cursor) = (text_of(request, "text"), text_of(request, "before").len());
        Some(match text_of(request, "do") {
            "colour" => describe::words(text, Some(cursor)),
            "topic" => json!(aplomb::topic_at(text, cursor)),
            "keyboard" => describe::keyboard(self.keyboard.get()),
            "size" => {
                self.resize(request);
                Json::Null
            }
            _ => return None,
        })
    }

    pub fn say(&self, text: &str) {
        self.show(&View::Message(Message::new(text, None)));
    }

    fn show(&self, view: &View) {
        if self.columns.get().is_none() {
            return self
                .wire
                .send(&json!({"event": "show", "kind": "output", "text": view.to_text()}));
        }
        if let View::Input(text) = view {
            return self.echo(describe::demo_echo(text));
        }
        let now = self.machine.borrow_mut().elapsed();
        self.outbox.borrow_mut().add(view, now, &*self.wire);
    }

    pub fn echo(&self, event: Json) {
        self.flush();
        self.wire.send(&event);
    }

    pub fn flush(&self) {
        self.outbox.borrow_mut().finish(&*self.wire);
    }

    /// Waits until lines have been entered, and tells whether they have.
    fn wait_for_lines(&self) -> bool {
        loop {
            let request = match self.wire.receive() {
                Received::Request(request) => request,
                Received::Stop => {
                    self.interrupt.borrow().raise();
                    return false;
                }
                Received::Nothing => {
                    if self.columns.get().is_some() {
                        self.say(CANNOT_ASK);
                    }
                    return false;
                }
            };
            if request["do"] == "enter" {
                self.add_lines(text_of(&request, "text"));
                self.answer(&request["id"], &Json::Null);
                return true;
            }
            match self.answer_alone(&request) {
                Some(value) => self.answer(&request["id"], &value),
                // Enter waits for a Tab's completion, which must not wait in turn for that Enter.
                None if request["do"] == "complete" => self.answer(&request["id"], &Json::Null),
                None => self.put_off.borrow_mut().push_back(request),
            }
        }
    }
}

pub struct PageHost(pub Rc<Desk>);

impl PageHost {
    fn machine(&self) -> RefMut<'_, Box<dyn Host>> {
        self.0.machine.borrow_mut()
    }
}

impl Host for PageHost {
    fn write_output(&mut self, text: &str) -> io::Result<()> {
        self.0.show(&View::Output(text.into()));
        Ok(())
    }

    fn write_message(&mut self, text: &str) {
        self.0.say(text);
    }

    fn show(&mut self, view: &View) -> Result<(), Unshown> {
        self.0.show(view);
        Ok(())
    }

    fn read_line(&mut self, prompt: &str) -> Option<String> {
        let desk = &self.0;
        // Pasted lines may be meant for `⎕` or `⍞`, but cannot have foreseen a question.
        let held = if prompt.trim().is_empty() { VecDeque::new() } else { desk.lines.take() };
        if desk.lines.borrow().is_empty() {
            desk.echo(json!({"event": "ask", "prompt": prompt}));
            desk.wait_for_lines();
            desk.wire.send(&json!({"event": "busy"}));
        }
        let line = desk.next_line();
        desk.lines.borrow_mut().extend(held);
        let words = json!([[line.as_ref()?, ""]]);
        desk.echo(json!({"event": "echo", "prompt": prompt, "words": words, "isAnswer": true}));
        line
    }

    fn terminal(&self) -> Option<Terminal> {
        Some(Terminal { columns: self.0.columns.get()?, rows: ROWS })
    }

    fn shows_drawings(&self) -> bool {
        self.is_interactive()
    }

    fn takes_clicks(&self) -> bool {
        true
    }

    fn open_editor(&mut self, name: &str, text: &str, line: usize) -> bool {
        self.0.wire.send(&json!({"event": "edit", "name": name, "text": text, "line": line}));
        self.is_interactive()
    }

    fn keep_unsaved_work(&mut self) -> bool {
        if self.0.is_stored.get() {
            self.0.wire.send(&json!({"event": "putBy"}));
        }
        self.0.is_stored.get()
    }

    fn sleep(&mut self, time: Duration) {
        self.0.outbox.borrow_mut().send_held(&*self.0.wire);
        self.0.machine.borrow_mut().sleep(time);
    }

    machine_methods!();
}
