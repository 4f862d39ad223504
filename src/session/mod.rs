//! The public API and the commands. Lines go in, and views come out through the host.
//!
//! ```text
//! enter("mean←{")     Waiting    input.rs gathers lines until they make a whole chunk
//! enter("+/⍵÷≢⍵}")    Done       the evaluator runs it
//! enter(")save a")    Done       commands/ carries it out
//! enter("meen 1 2")   Failed     tools/report.rs makes the view that the host is given
//! ```

mod commands;
mod definition;
mod demo;
mod editing;
mod error;
mod input;
mod keeping;
mod marking;
mod notebook;
mod overview;
mod prompt;
mod snapshot;
mod submission;
mod welcome;
mod workspace;

pub use editing::{Editable, Refusal};
pub use error::{Error, rewritten, text_of};
pub use marking::{Assignment, Gradebook};
pub use notebook::Readiness;
pub use overview::{Member, Paused, PausedCall};
pub use prompt::Awaiting;
pub use snapshot::Snapshot;

use crate::base::error::{self as apl, Kind};
use crate::base::limits::{self, Interrupt};
use crate::base::source::Origin;
use crate::display::Boxes;
use crate::host::Host;
use crate::runtime::Outcome;
use crate::store::find;
use crate::tools::keyboard::Keyboard;
use crate::tools::{hints, learn, mark, report, trace};
use crate::view::{Value, View};
use crate::vm::Vm;
use input::Purpose;

/// How things stand after some input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It ran without an error.
    Done,
    /// It is the start of something longer, and has not run yet.
    Waiting,
    /// It failed, and the host has been given the report.
    Failed,
    /// The session is to end, with this exit status.
    Off(u8),
}

/// An APL workspace, and the interpreter that runs in it.
///
/// A session stays on the thread that made it. Sessions on one thread share a memory budget.
pub struct Session {
    vm: Vm,
    typed: input::Lines,
    store: workspace::Store,
    keyboard: Keyboard,
    drafts: commands::edit::Drafts,
    debugging: commands::debug::Debugging,
    /// The course, once `]learn` has been used.
    learner: Option<learn::Learner>,
    checker: mark::Checker,
    /// Whether the last thing that `]learn` opened was an assignment, and not a lesson.
    is_assignment_open: bool,
    demo: Option<demo::Demo>,
    /// Whether any error has been reported.
    has_failed: bool,
    /// The notes on likely slips that have been given.
    noted: hints::Noted,
    /// The `-style` of `]box`, which is kept while boxes are off.
    box_style: Boxes,
}

impl Session {
    /// A session with a clear workspace.
    pub fn new(host: impl Host + 'static) -> Session {
        crate::kernel::simd::enable(true);
        let vm = Vm::new(Box::new(host));
        Session {
            store: workspace::Store::new(&vm.workspace),
            vm,
            typed: Default::default(),
            keyboard: Keyboard::default(),
            drafts: Default::default(),
            debugging: Default::default(),
            learner: None,
            checker: Default::default(),
            is_assignment_open: false,
            demo: None,
            has_failed: false,
            noted: Default::default(),
            box_style: Boxes::Min,
        }
    }

    /// Runs APL text, and returns the value of its last statement rather than showing it. The text
    /// may have several lines, definitions and commands. It stops at the first error.
    pub fn evaluate(&mut self, text: &str) -> Result<Option<Value>, Error> {
        self.vm.interrupt.clear();
        match self.run_lines(text, &Origin::Session, Purpose::Evaluate) {
            Ok(Outcome::Value(value) | Outcome::Shy(value)) => Ok(Some(Value(value))),
            Ok(Outcome::Nothing) => Ok(None),
            Err(error) => Err(self.public_error(&error)),
        }
    }

    /// Takes a line as if it had been typed, and shows its result or its error.
    pub fn enter(&mut self, line: &str) -> Status {
        self.vm.interrupt.clear();
        if self.vm.host.is_interactive() {
            // Whoever typed this has ended the line that `⍞←` left open.
            self.vm.workspace.open_line.clear();
        }
        if self.is_demo_waiting() && line.trim().is_empty() {
            return self.take_demo_step();
        }
        let prompt = self.prompt();
        self.vm.log.add_input(&prompt, line);
        let is_key = self.vm.is_paused_in_trace() && !self.typed.is_waiting();
        let line = trace::short_form(line).filter(|_| is_key).unwrap_or(line);
        let mut typed = std::mem::take(&mut self.typed);
        let gathered = self.gather(&mut typed, line, true);
        self.typed = typed;
        match gathered {
            Ok(Some(chunk)) => self.run_typed(chunk),
            Ok(None) => Status::Waiting,
            Err(error) => self.conclude(Err(error)),
        }
    }

    /// Says that no more lines are coming, so that anything unfinished is reported.
    pub fn finish(&mut self) -> Status {
        self.finish_typed()
    }

    /// Runs a script, showing its results, until its end or its first error. Reports use `name`.
    /// If that ends in `.aplf` or `.aplo`, the text may be one function without its `∇`s.
    pub fn run_script(&mut self, name: &str, text: &str) -> Status {
        match find::as_script(text, name) {
            Ok(text) => self.run_shown(&text, &Origin::File(name.into(), 1)),
            Err(error) => self.conclude(Err(error)),
        }
    }

    /// Runs APL text, showing its results, until its end or its first error.
    pub fn run(&mut self, text: &str) -> Status {
        self.run_shown(text, &Origin::Session)
    }

    /// Loads a workspace as `)load` does, but without a word or a question.
    pub fn load(&mut self, name: &str) -> Result<(), Error> {
        let found = find::find(&mut *self.vm.host, name);
        let loaded =
            found.and_then(|found| self.load_found(&found)).and_then(|()| self.run_latent());
        loaded.map_err(|error| self.public_error(&error))
    }

    /// Loads a built-in workspace, even if a file has its name. It does not run `⎕LX`.
    pub fn load_built_in(&mut self, name: &str) -> Result<(), Error> {
        let found = find::built_in(|known| known == name).ok_or_else(|| find::no_workspace(name));
        found.and_then(|found| self.load_found(&found)).map_err(|error| self.public_error(&error))
    }

    /// Shows an error, as if a line that was typed had ended in it.
    pub fn report(&mut self, error: Error) -> Status {
        let Error { kind, mut report } = error;
        match kind {
            Kind::Abort => return Status::Done,
            Kind::Off(status) if report.message.is_empty() => return Status::Off(status),
            Kind::Off(_) => self.vm.say(&format!("aplomb: {}", report.message)),
            _ => {
                report.columns = self.vm.host.width();
                self.vm.tell(&View::Report(*report))
            }
        }
        self.has_failed = true;
        if let Kind::Off(_) | Kind::Timeout = kind { Status::Off(1) } else { Status::Failed }
    }

    /// Whether any error has been reported.
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// `⎕WSID`, which is empty in a clear workspace.
    pub fn workspace_name(&self) -> &str {
        &self.vm.workspace.name
    }

    /// A handle that stops this session's computation, from any thread.
    pub fn interrupt(&self) -> Interrupt {
        self.vm.interrupt.clone()
    }

    /// Sets how many bytes arrays may take before `WS FULL`. The default is 2 GiB.
    pub fn set_memory_limit(&mut self, bytes: usize) {
        limits::set_memory_budget(bytes);
    }

    /// Sets the value of `⎕ARG`.
    pub fn set_arguments(&mut self, arguments: Vec<String>) {
        self.vm.workspace.arguments = arguments;
    }

    /// Chooses whether kernels may use the processor's vector instructions. Results are the same.
    pub fn set_vector_code(&mut self, on: bool) {
        crate::kernel::simd::enable(on);
    }

    /// Chooses whether this thread's code may take short cuts from now on. Results are the same.
    pub fn set_shortcuts(&mut self, on: bool) {
        crate::quick::switch(on);
    }

    fn run_shown(&mut self, text: &str, origin: &Origin) -> Status {
        let outcome = self.run_lines(text, origin, Purpose::Show).map(drop);
        self.conclude(outcome)
    }

    fn public_error(&self, error: &apl::Error) -> Error {
        Error { kind: error.kind, report: Box::new(report::of(&self.vm, self.keyboard, error)) }
    }

    /// Reports an error, if there was one.
    fn conclude(&mut self, outcome: apl::Result<()>) -> Status {
        match outcome {
            Ok(()) => Status::Done,
            Err(error) => self.report(self.public_error(&error)),
        }
    }
}
