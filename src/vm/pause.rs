//! A run that has paused, with its calls still on the stacks.
//!
//! Lines that are typed meanwhile run on top of them, and so see their locals. However the run came
//! to pause, its top frame is a function's, and is at the start of a step.

use super::aside::Aside;
use super::failure::Calls;
use super::stepping::{Pace, Stepping};
use super::{Run, Stopped, Vm};
use crate::base::error::{Error, Kind, Pending, Result};
use crate::runtime::{Instruction, Operation, Space, Target};
use crate::syntax::Definition;

pub(super) struct Pause {
    pub run: Run,
    /// How many frames there are, up to its top one.
    pub height: usize,
    /// The namespace that the topmost frame on the stacks runs in. `)cs` may leave it for a while.
    space: Space,
    /// The calls above the one that `]up` has come to.
    above: Option<Aside>,
    /// Its functions that their names stood for when they were last looked at.
    pub current: Vec<Operation>,
    pub fault: Option<Fault>,
}

/// The error that made a run pause.
pub(super) struct Fault {
    error: Error,
    /// The step that failed.
    step: usize,
    /// The step to go on from, until the frame has been moved there.
    restart: Option<usize>,
}

/// How a paused run is to go on.
pub enum Resume {
    Continue,
    /// From this line of the call in view, as `→` does.
    At(i64),
    /// As far as another line.
    Step(Pace),
}

/// The call in view, whose locals a typed line sees.
pub struct InView {
    pub call: Pending,
    pub definition: std::rc::Rc<Definition>,
    /// The step that it is at, or that failed.
    pub step: usize,
    pub error: Option<Error>,
    /// Whether `]trace` is showing its lines.
    pub is_traced: bool,
}

impl Pause {
    /// Whether the call in view is the last of this many frames.
    pub fn is_under(&self, frames: usize) -> bool {
        frames + self.above.as_ref().map_or(0, Aside::len) == self.height
    }
}

impl Vm {
    pub(super) fn pause(&self, run: Run, fault: Option<Fault>) -> Pause {
        let (height, space, current) =
            (self.frames.len(), self.space.clone(), self.current_functions(run.floor));
        Pause { run, height, space, above: None, current, fault }
    }

    /// Where a function is to go on from, after an error in it.
    pub(super) fn fault_in(&self, index: usize, error: &Error) -> Option<Fault> {
        let frame = &self.frames[index];
        let (program, step) = (&frame.closure()?.program, frame.spans()?.step as usize);
        let (definition, code) = (&program.definition, program.code(frame.traced).borrow());
        // As in Dyalog, the whole line is run again. But a dfn is often all on one line, and an
        // interrupt is nobody's mistake, so then no statement that has finished is run twice.
        let restart = match (error.kind, code.instructions[frame.current() as usize]) {
            (Kind::Interrupt, Instruction::Jump(Target::Step(next))) => next as usize,
            (Kind::Interrupt, Instruction::Jump(Target::Address(next))) => {
                code.spans[next as usize].step as usize
            }
            (Kind::Interrupt, _) => step,
            _ if definition.is_dfn() || !definition.is_written(step) => step,
            _ => definition.statement_from(definition.steps[step].line),
        };
        let step = if error.kind == Kind::Interrupt { restart } else { step };
        Some(Fault { error: error.clone(), step, restart: Some(restart) })
    }

    /// Whether the top of the stacks is a paused run, and not one that is waiting at `⎕`.
    pub fn is_paused(&self) -> bool {
        self.debugger.pauses.last().is_some_and(|pause| pause.is_under(self.frames.len()))
    }

    /// Whether there is a failed call that could be entered from here.
    pub fn has_kept_call(&self) -> bool {
        let failure = self.failure.borrow();
        let is_here = |(_, pause): &(Aside, Pause)| pause.run.floor == self.frames.len();
        self.debugger.times_aside == 0 && failure.kept.as_ref().is_some_and(is_here)
    }

    /// Pauses in the failed call, which must have been kept.
    pub fn enter_kept_call(&mut self) -> Result<()> {
        let Some((aside, mut pause)) = self.failure.borrow_mut().kept.take() else { return Ok(()) };
        self.put_back(aside);
        let restart = pause.fault.as_mut().and_then(|fault| fault.restart.take());
        self.debugger.pauses.push(pause);
        restart.map_or(Ok(()), |step| self.wait_at(step)).inspect_err(|_| self.leave_pause())
    }

    /// Does `work` paused in the failed call. Unless that runs it, the call is then kept as before.
    pub fn visit_kept_call<T>(&mut self, work: impl FnOnce(&mut Vm) -> Result<T>) -> Result<T> {
        self.enter_kept_call()?;
        let (pauses, mut failure) = (self.debugger.pauses.len(), self.failure.take());
        let result = self.apply_edits().and_then(|_| work(self));
        if self.is_paused()
            && self.debugger.pauses.len() == pauses
            && self.debugger.branch.is_none()
        {
            self.view_frame(None);
            failure.kept = self.debugger.pauses.pop().map(|it| (self.set_aside(it.run.floor), it));
            self.replace_failure(failure);
        }
        result
    }

    /// Moves the top frame to the start of a step, so that it will not pause there again.
    pub(super) fn wait_at(&mut self, step: usize) -> Result<()> {
        self.watch_frame(self.frames.len() - 1);
        self.go_to_step(step)?;
        self.frame_mut().pass_over_next();
        Ok(())
    }

    /// Leaves just `height` frames on the stacks, or else all those of the innermost pause.
    fn view_frame(&mut self, height: Option<usize>) {
        let Some(mut pause) = self.debugger.pauses.pop() else { return };
        self.drop_call_kept_above(pause.run.floor);
        self.space = pause.space;
        if let Some(above) = pause.above.take() {
            self.put_back(above);
        }
        pause.above = height.filter(|&it| it < pause.height).map(|height| self.set_aside(height));
        pause.space = self.space.clone();
        self.debugger.pauses.push(pause);
    }

    /// A call that failed on top of some frames cannot be put back once those have changed.
    pub(super) fn drop_call_kept_above(&mut self, height: usize) {
        if self.failure.borrow().kept.as_ref().is_some_and(|kept| kept.1.run.floor > height) {
            self.forget_failure();
        }
    }

    /// Brings a caller into view, or with a negative `count` a function that has been called. It
    /// goes as far as it can, and tells whether it has moved.
    pub fn move_view(&mut self, count: isize) -> bool {
        let (from, floor) = (self.frames.len() - 1, self.paused_floor());
        self.view_frame(None);
        let is_function = |&index: &usize| self.frames[index].is_users_function();
        let to = match count > 0 {
            true => (floor..from).rev().filter(is_function).take(count.unsigned_abs()).last(),
            false => {
                (from + 1..self.frames.len()).filter(is_function).take(count.unsigned_abs()).last()
            }
        };
        self.view_frame(Some(to.unwrap_or(from) + 1));
        to.is_some()
    }

    fn paused_floor(&self) -> usize {
        self.debugger.pauses.last().map_or(0, |pause| pause.run.floor)
    }

    pub fn in_view(&self) -> Option<InView> {
        let pause = self.debugger.pauses.last().filter(|_| self.is_paused())?;
        let (frame, fault) = (self.frame(), pause.fault.as_ref().filter(|_| pause.above.is_none()));
        Some(InView {
            call: self.call_at(self.frames.len() - 1)?,
            definition: frame.closure()?.program.definition.clone(),
            step: fault.map(|fault| fault.step).or(frame.spans().map(|it| it.step as usize))?,
            error: fault.map(|fault| fault.error.clone()),
            is_traced: frame.traced && pause.run.tracer.is_some(),
        })
    }

    /// Whether the innermost pause is in a run of `]trace`.
    pub fn is_paused_in_trace(&self) -> bool {
        self.is_paused() && self.debugger.pauses.last().is_some_and(|it| it.run.tracer.is_some())
    }

    /// The pending calls, from the one in view outwards.
    pub fn calls_in_view(&mut self) -> Calls {
        self.calls_in(0..self.frames.len())
    }

    /// All the pending calls, including any above the one in view.
    pub fn paused_calls(&mut self) -> Calls {
        if self.debugger.pauses.last().is_none_or(|pause| pause.above.is_none())
            || !self.is_paused()
        {
            return self.calls_in_view();
        }
        let (height, failure, space) = (self.frames.len(), self.failure.take(), self.space.clone());
        self.view_frame(None);
        let calls = self.calls_in_view();
        self.view_frame(Some(height));
        self.replace_failure(failure);
        self.space = space;
        calls
    }

    /// The line that a `→` typed during a pause has asked for.
    pub fn take_branch(&mut self) -> Option<i64> {
        self.debugger.branch.take()
    }

    /// Goes on with the innermost paused run.
    pub fn resume_run(&mut self, how: Resume) -> Result<Stopped> {
        let in_view = self.frames.len() - 1;
        let line = self.frame().pending().map(|call| call.line as i64);
        self.view_frame(None);
        self.apply_edits()?;
        self.debugger.stale_line = None;
        let is_on_top = in_view + 1 == self.frames.len();
        let Some(Pause { mut run, .. }) = self.debugger.pauses.pop() else {
            return Ok(Stopped::Paused);
        };
        let mut progress = Ok(());
        match how {
            Resume::At(wanted) if !is_on_top || Some(wanted) != line => {
                self.exchange_run(&mut run);
                progress = self.branch_in(in_view, wanted, Some(wanted) == line);
                self.exchange_run(&mut run);
            }
            Resume::Step(pace) => {
                run.stepping = Some(Stepping::new(self, run.floor, in_view, pace))
            }
            _ => {}
        }
        self.go_on(run, progress)
    }

    /// Gives up the calls above a frame, and has that go to a line: its own, or another.
    fn branch_in(&mut self, frame: usize, line: i64, is_own_line: bool) -> Result<()> {
        self.cut_back_to(frame);
        let Some(closure) = self.frame().closure() else { return Ok(()) };
        let definition = closure.program.definition.clone();
        let step = match usize::try_from(line) {
            _ if is_own_line && definition.is_dfn() => {
                self.frame().spans().map_or(0, |it| it.step as usize)
            }
            Ok(line @ 1..) => definition.statement_from(line),
            _ => definition.steps.len() - 1,
        };
        self.wait_at(step)?;
        self.take_up_edit().map(drop)
    }

    /// Gives up the innermost paused run.
    pub fn leave_pause(&mut self) {
        self.view_frame(None);
        if let Some(Pause { mut run, .. }) = self.debugger.pauses.pop() {
            self.exchange_run(&mut run);
            self.leave_down_to(self.floor);
            self.exchange_run(&mut run);
        }
    }

    /// Gives up every paused run, and the failed call.
    pub fn leave_pauses(&mut self) {
        while self.is_paused() {
            self.leave_pause();
        }
        self.forget_failure();
    }

    /// Does `work`, and then gives every name the value that it had before.
    pub fn rehearse<T>(&mut self, work: impl FnOnce(&mut Vm) -> T) -> T {
        let (names, locals) = (crate::runtime::Snapshot::take(), self.locals.to_vec());
        let (failure, error) = (self.failure.take(), self.workspace.last_error.clone());
        let (failures, stops) = (self.debugger.failures, self.workspace.stops.functions.clone());
        self.workspace.is_rehearsal = true;
        let result = work(self);
        (self.workspace.is_rehearsal, self.workspace.last_error) = (false, error);
        self.replace_failure(failure);
        (self.debugger.failures, self.workspace.stops.functions) = (failures, stops);
        self.locals.iter_mut().zip(locals).for_each(|(slot, before)| *slot = before);
        names.restore();
        result
    }
}
