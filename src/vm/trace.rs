//! Reports each step of a run to a tracer.

use super::{Change, Vm};
use crate::array::Value;
use crate::base::error::{Error, Result};
use crate::base::source::{Site, Symbol};
use crate::prim::structure::index;
use crate::runtime::{Binding, Context, Operation, Outcome, Place};
use crate::syntax::Definition;

/// A function with its arguments. A niladic one is given a 0 that means nothing.
#[derive(Clone)]
pub struct Application {
    pub function: Operation,
    pub left: Option<Value>,
    pub right: Value,
}

/// A phrase in the source, and the part of it that does the work.
pub struct Written {
    pub caret: Site,
    pub phrase: Site,
}

/// Something that a traced run has done, or is about to do.
pub enum Event<'a> {
    /// One of a definition's steps is about to run.
    Step { definition: &'a Definition, step: usize },
    /// A guard or a `:Trap` has caught this error, and its handler is next.
    Trapped(&'a Error),
    /// The latest call that has not returned has now. One that an error or a `→` ends never does.
    Return(&'a Outcome),
    /// `array[slots]` has given a result, or has failed.
    Index {
        written: Written,
        array: &'a Value,
        slots: &'a [Option<Value>],
        result: Option<&'a Value>,
    },
    /// Arrays side by side have made this vector.
    Strand(Written, &'a Value),
    /// The items of an array have been numbered, for a selective assignment to choose from.
    Places(Written, &'a Value),
    /// A name, or part of one, has been assigned, and now stands for this.
    Assigned { written: Written, name: Symbol, now: &'a Binding },
    /// The line has no array for its value, but this, which has been shown.
    Operation(&'a Operation),
    /// The run is over.
    End(&'a Result<Outcome>),
}

/// How much a tracer wants to hear of a call. What it does not hear of runs at full speed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Follow {
    /// Everything that happens inside it, and then its return.
    Into,
    /// Only its return.
    Over,
    /// Nothing, nor of the other calls that the same operator has still to make.
    NoFurther,
}

/// `depth` is the number of frames, which a call and its return share, and which is greater for
/// everything between them. An error from a tracer ends the run.
pub trait Tracer {
    /// A function is about to be applied. It is `written` unless an operator or a train calls it.
    fn call(
        &mut self,
        vm: &mut Vm,
        depth: usize,
        call: &Application,
        written: Option<Written>,
    ) -> Result<Follow>;

    fn event(&mut self, vm: &mut Vm, depth: usize, event: Event) -> Result<()>;
}

pub(super) struct Tracing {
    tracer: Box<dyn Tracer>,
    /// Whether an error has been caught since the last step.
    trapped: bool,
}

impl Tracing {
    pub fn new(tracer: Box<dyn Tracer>) -> Tracing {
        Tracing { tracer, trapped: false }
    }
}

impl Vm {
    /// Does `work`, which runs something on the evaluator, while reporting to `tracer`.
    pub fn traced(
        &mut self,
        tracer: Box<dyn Tracer>,
        work: impl FnOnce(&mut Vm) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let outer = self.tracer.replace(Tracing::new(tracer));
        let was_tracing = self.mailbox.tracing.replace(true);
        let outcome = work(self);
        let told = self.report(Event::End(&outcome));
        self.tracer = outer;
        self.mailbox.tracing.set(was_tracing);
        outcome.and_then(|outcome| told.map(|()| outcome))
    }

    fn ask<T>(&mut self, ask: impl FnOnce(&mut dyn Tracer, &mut Vm, usize) -> T) -> Option<T> {
        let (mut tracing, depth) = (self.tracer.take()?, self.frames.len());
        let was_tracing = self.mailbox.tracing.replace(false);
        let answer = ask(&mut *tracing.tracer, self, depth);
        self.mailbox.tracing.set(was_tracing);
        self.tracer = Some(tracing);
        Some(answer)
    }

    pub(super) fn report(&mut self, event: Event) -> Result<()> {
        self.ask(|tracer, vm, depth| tracer.event(vm, depth, event)).unwrap_or(Ok(()))
    }

    /// Where the instruction that the top frame is at came from, if the user wrote it.
    fn written(&self) -> Option<Written> {
        let frame = self.running_frame()?;
        let caret = frame.pending()?.site;
        Some(Written { phrase: Site::new(&caret.source, frame.spans()?.phrase), caret })
    }

    /// Stops reporting until the top frame ends.
    fn suspend_tracing(&mut self) {
        self.mailbox.tracing.set(false);
        self.changes.push(Change::Untraced);
    }

    /// Whether the call that is being made has been reported already.
    pub(super) fn is_reported(&self) -> bool {
        self.running_frame().is_some_and(|frame| frame.reports_return)
    }

    /// Reports a call, and makes it from a frame of its own, which it will return through.
    #[cold]
    pub(super) fn trace_call(
        &mut self,
        function: &Operation,
        left: Option<Value>,
        right: Value,
    ) -> Result<()> {
        let (call, written) =
            (Application { function: function.clone(), left, right }, self.written());
        let follow = self.ask(|tracer, vm, depth| tracer.call(vm, depth, &call, written));
        let (follow, Application { function, left, right }) =
            (follow.unwrap_or(Ok(Follow::Over))?, call);
        if follow == Follow::NoFurther && self.running_frame().is_some_and(|f| f.function.is_none())
        {
            self.suspend_tracing();
            return self.apply(&function, left, right);
        }
        let caller = self.caller();
        self.start_task(Box::pin(async move { caller.call(&function, left, right).await }))?;
        self.frame_mut().reports_return = true;
        if follow != Follow::Into {
            self.suspend_tracing();
        }
        Ok(())
    }

    /// Notes that the top frame has caught an error.
    pub(super) fn trace_trap(&mut self) {
        if let Some(tracing) = &mut self.tracer {
            tracing.trapped = self.mailbox.tracing.get();
        }
    }

    pub(super) fn trace_step(&mut self) -> Result<()> {
        if self.tracer.as_mut().is_some_and(|tracing| std::mem::take(&mut tracing.trapped))
            && let Some(error) = self.workspace.last_error.clone()
        {
            self.report(Event::Trapped(&error))?;
        }
        let Some((closure, spans)) = self.frame().closure().zip(self.frame().spans()) else {
            return Ok(());
        };
        let definition = closure.program.definition.clone();
        self.report(Event::Step { definition: &definition, step: spans.step as usize })?;
        if std::mem::take(&mut self.debugger.is_call_dismissed) {
            self.suspend_tracing();
            self.frame_mut().traced = false;
            // The first step must be the first to be bound.
            self.go_to_step(0)?;
            self.go_to_step(spans.step as usize)?;
        }
        Ok(())
    }

    /// For a tracer that has been told of a step: it will hear no more until that call returns.
    pub fn dismiss_call(&mut self) {
        self.debugger.is_call_dismissed = true;
    }

    /// Reports the array that an instruction has just made.
    #[inline]
    pub(super) fn trace_array(&mut self, event: fn(Written, &Value) -> Event) -> Result<()> {
        if !self.mailbox.tracing.get() {
            return Ok(());
        }
        let made = self.written().zip(self.arrays.last().cloned());
        made.map_or(Ok(()), |(written, array)| self.report(event(written, &array)))
    }

    #[cold]
    pub(super) fn trace_index(&mut self, array: Value, slots: &[Option<Value>]) -> Result<()> {
        let indexed = index::index(&self.space.settings, array.clone(), slots);
        if let Some(written) = self.written() {
            self.report(Event::Index {
                written,
                array: &array,
                slots,
                result: indexed.as_ref().ok(),
            })?;
        }
        self.push(indexed?);
        Ok(())
    }

    pub(super) fn trace_assignment(&mut self, place: Place) -> Result<()> {
        let Some((name, written)) = self.name_at(place).zip(self.written()) else { return Ok(()) };
        self.report(Event::Assigned { written, name, now: &self.fetch(place) })
    }
}
