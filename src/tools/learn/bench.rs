//! Runs answers and solutions away from the learner's workspace, and stops those that go on too long.

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use crate::array::Value;
use crate::base::error::{Error, Kind, Result};
use crate::base::source::{Origin, Symbol};
use crate::prim::Settings;
use crate::runtime::{Binding, Class, Context, Namespace, Operation, Outcome, Space, Workspace};
use crate::syntax::split_script;
use crate::tools::keyboard::Keyboard;
use crate::tools::report;
use crate::view::Report;
use crate::view::page::Block;
use crate::vm::{AllCalls, Application, Event, Failure, Follow, Tracer, Vm, Written};

/// Far more than any answer needs, even one that loops over every pair of cards.
const MOST_STEPS: usize = 100_000;
/// For a loop whose steps are few but slow.
const MOST_TIME: Duration = Duration::from_secs(5);

/// Counts steps, since through a pipe there is nobody to press Ctrl-C.
struct StepLimit {
    steps: usize,
    started: Duration,
    is_reached: Rc<Cell<bool>>,
}

impl Tracer for StepLimit {
    fn call(
        &mut self,
        vm: &mut Vm,
        _: usize,
        _: &Application,
        _: Option<Written>,
    ) -> Result<Follow> {
        self.step(vm).map(|()| Follow::Into)
    }

    fn event(&mut self, vm: &mut Vm, _: usize, event: Event) -> Result<()> {
        if let Event::Step { .. } = event { self.step(vm) } else { Ok(()) }
    }
}

impl StepLimit {
    fn step(&mut self, vm: &mut Vm) -> Result<()> {
        self.steps += 1;
        let is_late = self.steps.is_multiple_of(32)
            && vm.host.elapsed().saturating_sub(self.started) > MOST_TIME;
        if self.steps <= MOST_STEPS && !is_late {
            return Ok(());
        }
        self.is_reached.set(true);
        // Of a kind that no error guard can catch.
        let mut error = Error::new(Kind::Abort, "this seems to go on for ever");
        error.title = Some("STOPPED".into());
        Err(error)
    }
}

/// What came of running something.
pub struct Run {
    /// The result, if there was one.
    pub result: Result<Option<Value>, Trouble>,
    pub printed: String,
}

#[derive(Clone)]
pub enum Trouble {
    Error(Box<Report>),
    /// It had to be stopped.
    Endless(Box<Report>),
    /// It left in this way.
    Left(&'static str),
}

impl Trouble {
    /// Whether two functions went wrong in the same way, wherever in them that was.
    pub fn is_like(&self, other: &Trouble) -> bool {
        match (self, other) {
            (Trouble::Error(a), Trouble::Error(b)) => {
                (&a.name, &a.message) == (&b.name, &b.message)
            }
            (Trouble::Endless(_), Trouble::Endless(_)) => true,
            (Trouble::Left(a), Trouble::Left(b)) => a == b,
            _ => false,
        }
    }

    /// Without the calls that led to it, which are the check's own.
    pub fn block(&self) -> Block {
        match self.clone() {
            Trouble::Error(mut report) | Trouble::Endless(mut report) => {
                report.calls.clear();
                Block::Report(report)
            }
            Trouble::Left(how) => Block::text(how),
        }
    }
}

impl fmt::Display for Trouble {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Trouble::Error(report) | Trouble::Endless(report) => report.fmt(f),
            Trouble::Left(how) => f.write_str(how),
        }
    }
}

/// An evaluator whose own workspace has been put aside. It comes back when this is dropped.
pub struct Bench<'a> {
    vm: &'a mut Vm,
    keyboard: Keyboard,
    own: Option<(Workspace, Space, Failure, AllCalls)>,
    /// How many empty workspaces have been made.
    made: u64,
}

impl<'a> Bench<'a> {
    pub fn new(vm: &'a mut Vm, keyboard: Keyboard) -> Bench<'a> {
        let (calls, failure) = (vm.set_all_aside(), vm.replace_failure(Failure::default()));
        let space = vm.space().clone();
        let own = Some((vm.swap_in_clear(), space, failure, calls));
        Bench { made: 0, vm, keyboard, own }
    }

    /// An empty workspace with the default settings. Its seed is fixed, so a check is repeatable.
    pub fn clear_space(&mut self) -> Space {
        self.made += 1;
        Namespace::root(Settings::new(self.made))
    }

    /// It fails only if the user or the time limit interrupts.
    fn run(&mut self, space: &Space, work: impl FnOnce(&mut Vm) -> Result<Outcome>) -> Result<Run> {
        let vm = &mut *self.vm;
        vm.workspace.root = space.clone();
        vm.change_space(space.clone());
        let is_reached = Rc::new(Cell::new(false));
        let limit = Box::new(StepLimit {
            steps: 0,
            started: vm.host.elapsed(),
            is_reached: is_reached.clone(),
        });
        let (outcome, printed) = vm.capturing(|vm| vm.traced(limit, work));
        let result = match outcome {
            Ok(outcome) => Ok(outcome.value().ok()),
            Err(error) => Err(match error.kind {
                Kind::Interrupt | Kind::Timeout => return Err(error),
                _ if is_reached.get() => {
                    Trouble::Endless(Box::new(report::of(vm, self.keyboard, &error)))
                }
                Kind::Off(_) => Trouble::Left("⎕OFF would end the session"),
                Kind::Abort => Trouble::Left("→ abandons the call"),
                _ => Trouble::Error(Box::new(report::of(vm, self.keyboard, &error))),
            }),
        };
        Ok(Run { result, printed })
    }

    pub fn call(
        &mut self,
        space: &Space,
        function: &Operation,
        (left, right): &(Option<Value>, Value),
    ) -> Result<Run> {
        self.run(space, |vm| vm.call(function, left.clone(), right.clone()))
    }

    /// Runs statements and definitions. A lesson's APL has no use for commands, and gets none.
    pub fn evaluate(&mut self, space: &Space, text: &str, origin: Origin) -> Result<Run> {
        let mut chunks = split_script(text.lines()).into_iter();
        self.run(space, |vm| {
            chunks.try_fold(Outcome::Nothing, |_, chunk| vm.run_chunk(chunk, &origin))
        })
    }
}

impl Drop for Bench<'_> {
    fn drop(&mut self) {
        if let Some((workspace, space, failure, calls)) = self.own.take() {
            self.vm.change_space(space);
            self.vm.workspace = workspace;
            self.vm.replace_failure(failure);
            self.vm.take_up(calls);
        }
    }
}

/// What a name stands for, if that is a function that takes an argument.
pub fn function_in(space: &Space, name: &str) -> Option<Operation> {
    let Binding::Operation(operation) = space.get(Symbol::new(name)) else { return None };
    matches!(operation.class(), Class::Function | Class::Hybrid).then_some(operation)
}
