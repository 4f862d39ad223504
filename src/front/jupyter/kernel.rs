//! Answers Jupyter's requests with a session.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::thread::{sleep, spawn};
use std::time::Duration;

use aplomb::{Host, Interrupt, Readiness, Session, Status};
use serde_json::{Value as Json, json};

use super::history::History;
use super::host::{Desk, NotebookHost, both};
use super::message::{Message, PROTOCOL};
use super::outbox::{Outbox, Output};
use super::sockets::{Channel, Publisher, Sockets};

/// Long enough for a message to cross the machine.
const MOMENT: Duration = Duration::from_millis(50);

pub struct Kernel {
    pub session: Session,
    desk: Rc<Desk>,
    shell: Channel,
    publisher: Publisher,
    history: History,
    /// Requests that were waiting when a cell failed. The cells among them are not run.
    overtaken: Vec<Message>,
}

impl Kernel {
    /// `machine` has the files and the clock.
    pub fn new(connection: &Json, machine: impl Host + 'static) -> Result<Kernel, String> {
        let Sockets { shell, control, input, publisher } = Sockets::open(connection)?;
        let outbox = Arc::new(Mutex::new(Outbox::new(publisher.clone(), Message::default(), 0)));
        let (interrupt, keyboard, report, payloads, results, is_paging) = Default::default();
        let machine: RefCell<Box<dyn Host>> = RefCell::new(Box::new(machine));
        let desk = Desk {
            machine,
            input,
            outbox: outbox.clone(),
            interrupt,
            keyboard,
            report,
            payloads,
            results,
            is_paging,
        };
        let desk = Rc::new(desk);
        let mut session = Session::new(NotebookHost(desk.clone()));
        session.recall_keyboard();
        desk.interrupt.replace(session.interrupt());
        let (interrupt, news) = (session.interrupt(), publisher.clone());
        spawn(move || watch(&control, &news, &interrupt, &outbox));
        Ok(Kernel {
            session,
            desk,
            shell,
            publisher,
            history: History::default(),
            overtaken: Vec::new(),
        })
    }

    /// Serves requests until one of them ends the process.
    pub fn serve(&mut self) {
        let publisher = self.publisher.clone();
        while let Ok(request) = self.shell.incoming.recv() {
            publisher.while_busy(&request, || self.reply(&request));
            for request in std::mem::take(&mut self.overtaken) {
                publisher.while_busy(&request, || match request.kind() {
                    "execute_request" => {
                        self.shell.send(&request, "execute_reply", &json!({"status": "aborted"}))
                    }
                    _ => self.reply(&request),
                });
            }
        }
    }

    fn reply(&mut self, request: &Message) {
        self.session.interrupt().clear();
        let mut content =
            catch_unwind(AssertUnwindSafe(|| self.answer(request))).unwrap_or_else(|_| {
                self.session.recover();
                self.fail(
                    "INTERNAL ERROR",
                    "a bug made aplomb panic",
                    "INTERNAL ERROR: a bug made aplomb panic",
                )
            });
        if content.is_object() {
            if content["status"].is_null() {
                content["status"] = json!("ok");
            }
            self.shell.send(request, &request.reply_kind(), &content);
        }
    }

    /// A message that needs no reply gets `null`.
    fn answer(&mut self, request: &Message) -> Json {
        let code = request.text("code");
        // Jupyter counts characters, and aplomb counts bytes.
        let characters = request.content["cursor_pos"].as_u64().unwrap_or(u64::MAX) as usize;
        let cursor = code.char_indices().nth(characters).map_or(code.len(), |(byte, _)| byte);
        match request.kind() {
            "execute_request" => self.execute(request),
            "complete_request" => {
                let (start, matches) = self.session.complete_cell(code, cursor);
                let [start, end] = [start, cursor].map(|byte| code[..byte].chars().count());
                json!({"matches": matches, "cursor_start": start, "cursor_end": end, "metadata": {}})
            }
            "inspect_request" => {
                let data = self.session.inspect(code, cursor).map(|view| both(&view).data());
                json!({"found": data.is_some(), "data": data.unwrap_or(json!({})), "metadata": {}})
            }
            "is_complete_request" => match self.session.readiness(code) {
                Readiness::Open => json!({"status": "incomplete", "indent": ""}),
                Readiness::Wrong => json!({"status": "invalid"}),
                _ => json!({"status": "complete"}),
            },
            "history_request" => self.history.answer(&request.content),
            "comm_info_request" => json!({"comms": {}}),
            "kernel_info_request" => about(),
            "shutdown_request" => shut_down(&self.shell, &self.publisher, request),
            _ => Json::Null,
        }
    }

    fn execute(&mut self, request: &Message) -> Json {
        let (desk, code, asked) = (self.desk.clone(), request.text("code"), &request.content);
        let is_kept = asked["silent"] != true && asked["store_history"] != false;
        self.history.0.extend(is_kept.then(|| (code.into(), None)));
        let count = self.history.0.len();
        *desk.outbox() = Outbox::new(self.publisher.clone(), request.clone(), count);
        desk.outbox().publish("execute_input", &json!({"code": code, "execution_count": count}));
        desk.is_paging.set(code.trim_start().to_lowercase().starts_with(")help"));

        desk.keyboard.set(self.session.keyboard());
        let status = self.session.run_cell(code);
        let result = desk.results.take().pop();
        if is_kept {
            self.history.0[count - 1].1 = result;
        }
        if status == Status::Failed
            && let Some((report, after)) = desk.report.take()
        {
            let reply =
                self.fail(&report.name, &report.message, format!("{report}\n{after}").trim_end());
            if asked["stop_on_error"] != false && asked["silent"] != true {
                // Whatever comes after the reply has been sent in the knowledge of it.
                sleep(MOMENT);
                self.overtaken = self.shell.incoming.try_iter().collect();
            }
            return reply;
        }
        desk.show_report();
        if let Status::Off(_) = status {
            desk.outbox().add(Output::Stream(
                "stdout",
                "To leave, shut the kernel down in Jupyter.\n".into(),
            ));
            desk.payloads.borrow_mut().push(json!({"source": "ask_exit", "keepkernel": false}));
        }
        let expressions = asked["user_expressions"].as_object().into_iter().flatten();
        let values: serde_json::Map<_, _> =
            expressions.map(|(key, code)| (key.clone(), self.value_of(code))).collect();
        desk.outbox().flush();
        json!({"execution_count": count, "payload": desk.payloads.take(), "user_expressions": values})
    }

    /// Shows an error as the cell's last output, and gives the reply that goes with it.
    fn fail(&self, name: &str, message: &str, report: &str) -> Json {
        let mut error = json!({"ename": name, "evalue": message, "traceback": report.lines().collect::<Json>()});
        self.desk.payloads.take();
        self.desk.outbox().flush();
        self.desk.outbox().publish("error", &error);
        (error["status"], error["execution_count"]) = (json!("error"), json!(self.history.0.len()));
        error
    }

    fn value_of(&mut self, code: &Json) -> Json {
        match self.session.evaluate(code.as_str().unwrap_or_default()) {
            Ok(value) => {
                let text = value.map(|it| it.to_string()).unwrap_or_default();
                json!({"status": "ok", "data": {"text/plain": text.trim_end_matches('\n')}, "metadata": {}})
            }
            Err(it) => {
                json!({"status": "error", "ename": it.name(), "evalue": it.message(), "traceback": [it.to_string()]})
            }
        }
    }
}

fn about() -> Json {
    let version = env!("CARGO_PKG_VERSION");
    json!({
        "status": "ok",
        "protocol_version": PROTOCOL,
        "implementation": "aplomb",
        "implementation_version": version,
        "language_info": {"name": "apl", "version": version, "mimetype": "text/apl", "file_extension": ".apl", "pygments_lexer": "apl", "codemirror_mode": "apl"},
        "banner": format!("aplomb {version}: ]help explains, ]learn is a course, and )load p2 loads the rummy workspace."),
        "help_links": [],
    })
}

/// Does what cannot wait for a cell to end: interrupts, shutdowns, and output that is overdue.
fn watch(control: &Channel, publisher: &Publisher, interrupt: &Interrupt, outbox: &Mutex<Outbox>) {
    #[cfg(unix)]
    let parent = std::os::unix::process::parent_id();
    loop {
        if let Ok(request) = control.incoming.recv_timeout(MOMENT) {
            publisher.while_busy(&request, || match request.kind() {
                "interrupt_request" => {
                    interrupt.raise();
                    control.send(&request, "interrupt_reply", &json!({"status": "ok"}));
                }
                "kernel_info_request" => control.send(&request, "kernel_info_reply", &about()),
                "shutdown_request" => shut_down(control, publisher, &request),
                _ => {}
            });
        }
        if let Ok(mut outbox) = outbox.lock() {
            outbox.tick();
        }
        // A Jupyter that has been killed cannot ask for a shutdown.
        #[cfg(unix)]
        if std::os::unix::process::parent_id() != parent
            && std::env::var_os("JPY_PARENT_PID").is_some()
        {
            std::process::exit(0);
        }
    }
}

/// For a restart too, the process ends, and Jupyter starts another.
fn shut_down(channel: &Channel, publisher: &Publisher, request: &Message) -> ! {
    let content = json!({"status": "ok", "restart": request.content["restart"] == true});
    channel.send(request, "shutdown_reply", &content);
    publisher.send(request, "status", &json!({"execution_state": "idle"}));
    sleep(2 * MOMENT);
    std::process::exit(0)
}
