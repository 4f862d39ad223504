//! The host that a notebook gives its session.

use std::cell::{Cell, RefCell, RefMut};
use std::io;
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use aplomb::{Host, Interrupt, Keyboard, Report, Unshown, View};
use serde_json::{Value as Json, json};

use super::super::web::engine::outbox::is_large;
use super::super::web::engine::passed_on::machine_methods;
use super::outbox::{Both, Outbox, Output};
use super::sockets::Channel;

/// A result with more bytes of text than this is shown by its corners, as a large one is.
const LONGEST: usize = 1_000_000;

/// After so many results, a cell is in a loop, and the rest are shown as plain text.
const MOST_RESULTS: usize = 200;

/// How soon an interrupt ends the wait for an answer.
const GLANCE: Duration = Duration::from_millis(20);

/// What the kernel and its host share.
pub struct Desk {
    pub machine: RefCell<Box<dyn Host>>,
    pub input: Channel,
    pub outbox: Arc<Mutex<Outbox>>,
    pub interrupt: RefCell<Interrupt>,
    pub keyboard: Cell<Keyboard>,
    /// The latest report, and the words that came after it. If the cell fails, it is the error.
    pub report: RefCell<Option<(Report, String)>>,
    /// What the reply is to ask the front end to do.
    pub payloads: RefCell<Vec<Json>>,
    /// The text of each of the cell's results.
    pub results: RefCell<Vec<String>>,
    /// Whether help goes to the front end's pager, and so is not kept in the notebook.
    pub is_paging: Cell<bool>,
}

impl Desk {
    pub fn outbox(&self) -> MutexGuard<'_, Outbox> {
        self.outbox.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    fn add(&self, output: Output) {
        self.show_report();
        self.outbox().add(output);
    }

    /// Shows a report that has not ended the cell, as one for a wrong answer to `⎕` has not.
    pub fn show_report(&self) {
        if let Some((report, after)) = self.report.take() {
            self.outbox().add(Output::Stream("stderr", format!("{report}\n{after}")));
        }
    }
}

pub fn both(view: &View) -> Both {
    Both { text: view.to_text(), html: view.to_html() }
}

pub struct NotebookHost(pub Rc<Desk>);

impl NotebookHost {
    fn machine(&self) -> RefMut<'_, Box<dyn Host>> {
        self.0.machine.borrow_mut()
    }
}

impl Host for NotebookHost {
    fn write_output(&mut self, text: &str) -> io::Result<()> {
        self.0.add(Output::Stream("stdout", text.into()));
        Ok(())
    }

    fn write_message(&mut self, text: &str) {
        self.0.add(Output::Stream("stderr", text.into()));
    }

    fn show(&mut self, view: &View) -> Result<(), Unshown> {
        let desk = self.0.clone();
        if let (View::Message(_), Some((_, after))) = (view, &mut *desk.report.borrow_mut()) {
            *after += &view.to_text();
            return Ok(());
        }
        let output = match view {
            View::Report(report) => {
                desk.show_report();
                desk.report.replace(Some((report.clone(), String::new())));
                return Ok(());
            }
            _ if !desk.outbox().has_room() => return Ok(()),
            View::Array(shown)
                if shown.is_result() && desk.results.borrow().len() < MOST_RESULTS =>
            {
                let whole =
                    (!is_large(shown)).then(|| view.to_text()).filter(|it| it.len() <= LONGEST);
                let text = whole.unwrap_or_else(|| shown.to_corners());
                let lines = text.strip_suffix('\n').unwrap_or(&text);
                desk.results.borrow_mut().push(lines.into());
                Output::Result(Both { html: View::Output(lines.into()).to_html(), text })
            }
            // A notebook shows `stderr` in red, which suits a note but not a confirmation.
            View::Message(message) if !message.is_note() => {
                Output::Stream("stdout", view.to_text())
            }
            View::Working(_) => Output::Steps(both(view)),
            View::Page(_) if desk.is_paging.get() => {
                let page = json!({"source": "page", "data": both(view).data(), "start": 0});
                desk.payloads.borrow_mut().push(page);
                return Ok(());
            }
            View::Figure(figure) if let Some(name) = figure.name() => {
                Output::Drawing(name.into(), both(view))
            }
            View::Page(_) | View::Figure(_) => Output::Display(both(view)),
            _ => return view.write_to(self),
        };
        desk.add(output);
        Ok(())
    }

    fn read_line(&mut self, prompt: &str) -> Option<String> {
        // Only `⎕` gives blanks for a prompt.
        let (desk, is_code) = (&self.0, !prompt.is_empty() && prompt.trim().is_empty());
        desk.show_report();
        let mut outbox = desk.outbox();
        if outbox.request().content["allow_stdin"] == false {
            return None;
        }
        // `⎕` and `⍞` have written their prompts already, and Jupyter shows one beside its box.
        let prompt =
            if prompt.trim().is_empty() { outbox.take_prompt(is_code) } else { prompt.into() };
        outbox.flush();
        // An answer that came after an interrupt was for an earlier question.
        desk.input.incoming.try_iter().for_each(drop);
        let request = outbox.request().clone();
        drop(outbox);
        // What has been published goes by another socket, and should get there first.
        std::thread::sleep(GLANCE);
        desk.input.send(&request, "input_request", &json!({"prompt": prompt, "password": false}));
        while !desk.interrupt.borrow().is_raised() {
            if let Ok(answer) = desk.input.incoming.recv_timeout(GLANCE) {
                return match answer.text("value") {
                    // A console sends Ctrl-D for the end of input.
                    "\u{4}" => None,
                    line if is_code => Some(desk.keyboard.get().translate(line)),
                    line => Some(line.into()),
                };
            }
        }
        None
    }

    fn is_interactive(&self) -> bool {
        true
    }

    fn steps_through_traces(&self) -> bool {
        false
    }

    fn shows_drawings(&self) -> bool {
        true
    }

    /// A notebook's editor is a new cell.
    fn open_editor(&mut self, _: &str, text: &str, _: usize) -> bool {
        let cell = json!({"source": "set_next_input", "text": format!("]dinput\n{text}"), "replace": false});
        self.0.payloads.borrow_mut().push(cell);
        true
    }

    /// The notebook has the cells that made it.
    fn keep_unsaved_work(&mut self) -> bool {
        true
    }

    fn sleep(&mut self, time: Duration) {
        self.0.outbox().flush();
        self.machine().sleep(time);
    }

    machine_methods!();
}
