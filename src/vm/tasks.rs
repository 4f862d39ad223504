//! Runs the tasks of operators, and makes the calls that they ask for.

use std::task::{Poll, Waker};

use super::interpret::Running;
use super::{Frame, Vm};
use crate::array::Value;
use crate::base::error::Result;
use crate::quick::series::Series;
use crate::runtime::{Outcome, Task};

/// What a frame that runs no code is doing.
pub(super) enum Work {
    Task(Task),
    Series(Box<Series>),
}

impl Vm {
    pub(super) fn start_task(&mut self, task: Task) -> Result<()> {
        self.start_work(Work::Task(task))
    }

    pub(super) fn start_work(&mut self, work: Work) -> Result<()> {
        let lends_locals = self.frames.last().is_some_and(|frame| frame.lends_locals);
        self.push_frame(None)?;
        self.frame_mut().lends_locals = lends_locals;
        self.tasks.push(work);
        Ok(())
    }

    /// Lets the task on top run until it ends or asks for something.
    #[inline(always)]
    pub(super) fn resume(&mut self) -> Result<()> {
        let state = self.poll_task();
        self.serve_task(state)
    }

    #[inline(always)]
    fn poll_task(&mut self) -> Poll<Result<Outcome>> {
        let series = match self.tasks.last_mut().expect("a task has a frame") {
            Work::Task(task) => {
                return task.as_mut().poll(&mut std::task::Context::from_waker(Waker::noop()));
            }
            Work::Series(series) => series,
        };
        let (left, right) = match series.has_begun() {
            false => series.first_call()?,
            true if series.is_at_last_call() => {
                return Poll::Ready(series.finish(self.mailbox.take()));
            }
            true => series.next_call(self.mailbox.take())?,
        };
        self.mailbox.ask(&series.function, left, right);
        Poll::Pending
    }

    /// Whether the top frame was called by a task, and has nothing left but its result and its locals.
    #[inline(always)]
    pub(super) fn is_plain_operand_returning(&self) -> bool {
        matches!(&self.frames[self.floor..], [.., Frame { function: None, .. }, top]
            if !top.traced && crate::quick::is_on() && self.has_only_result(top))
    }

    #[inline(always)]
    pub(super) fn has_only_result(&self, top: &Frame) -> bool {
        top.changes as usize == self.changes.len()
            && top.arrays as usize + 1 == self.arrays.len()
            && top.operations as usize == self.operations.len()
    }

    /// Gives the result of a [plain operand](Vm::is_plain_operand_returning) to its task. If that calls the
    /// same dfn again, as `¨` does, the frame is kept for it, and this gives true.
    #[inline(never)]
    pub(super) fn return_to_task(&mut self, running: &Running) -> Result<bool> {
        let value = self.pop();
        match self.tasks.last_mut() {
            Some(Work::Series(series))
                if !series.is_at_last_call()
                    && series.function.is_identical(running.function)
                    && !self.interrupt.is_raised() =>
            {
                let (left, right) = series.next_call(Outcome::Value(value))?;
                self.begin_again(left, right, 0);
                Ok(true)
            }
            Some(Work::Series(series)) if series.is_at_last_call() => {
                // The dfn's locals may share an array that the series is about to change.
                self.leave();
                self.mailbox.put_value(value);
                self.resume().map(|()| false)
            }
            _ => self.return_through_mailbox(value, running),
        }
    }

    #[inline(never)]
    fn return_through_mailbox(&mut self, value: Value, running: &Running) -> Result<bool> {
        let definition = &running.closure.program.definition;
        self.drop_locals(self.frame().locals as usize);
        self.mailbox.put_value(value);
        if let Poll::Ready(outcome) = self.poll_task() {
            return self.leave_for_task(Poll::Ready(outcome)).map(|()| false);
        }
        if definition.is_dfn() && !self.interrupt.is_raised() {
            match self.mailbox.function.take() {
                Some(next) if next.is_identical(running.function) => {
                    let (left, right) = self.mailbox.take_arguments();
                    self.frame_mut().serial = 0;
                    self.push_locals(left, right, definition.slots);
                    return Ok(true);
                }
                other => self.mailbox.function.set(other),
            }
        }
        self.leave_for_task(Poll::Pending).map(|()| false)
    }

    /// Heeds an interrupt when a call is about to begin. An operator that fails loses its work so far.
    /// So its operand may begin, and is interrupted there, where the debugger can go on from.
    pub(super) fn interrupt_call(&mut self) -> Result<()> {
        /// Enough to come through a train or a few operators to a defined function.
        const MOST: usize = 8;
        let is_operand = self.frames.last().is_some_and(|frame| frame.function.is_none());
        if is_operand && self.debugger.calls_let_through < MOST {
            self.debugger.calls_let_through += 1;
            return Ok(());
        }
        self.debugger.calls_let_through = 0;
        self.interrupt.poll()
    }

    #[cold]
    fn interrupt_operand(&mut self) -> Result<()> {
        if self.frame().function.is_none() && self.interrupt.is_raised() {
            return Ok(());
        }
        self.debugger.calls_let_through = 0;
        self.interrupt.poll()
    }

    #[inline(never)]
    fn leave_for_task(&mut self, state: Poll<Result<Outcome>>) -> Result<()> {
        self.leave();
        self.serve_task(state)
    }

    #[inline(always)]
    fn serve_task(&mut self, state: Poll<Result<Outcome>>) -> Result<()> {
        match state {
            Poll::Pending => match self.mailbox.function.take() {
                Some(function) => {
                    let (left, right) = self.mailbox.take_arguments();
                    self.apply(&function, left, right)?;
                    match self.debugger.calls_let_through {
                        0 => Ok(()),
                        _ => self.interrupt_operand(),
                    }
                }
                None => match self.mailbox.line.take() {
                    Some((line, space)) => self.start_line(line, space),
                    // It has a command for the session, which `Vm::go_on` will find.
                    None => Ok(()),
                },
            },
            Poll::Ready(outcome) => {
                let (outcome, reports_return) = (outcome?, self.frame().reports_return);
                self.leave();
                if reports_return {
                    self.report(super::Event::Return(&outcome))?;
                }
                self.deliver(outcome)
            }
        }
    }
}
