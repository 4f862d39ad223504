//! The calls that an error has ended. They are kept alive, in case the user wants to go into them.

use std::cell::RefCell;
use std::ops::Range;

use super::aside::Aside;
use super::pause::Pause;
use super::{Change, Vm};
use crate::base::error::{Error, Kind, Pending};
use crate::base::limits::Spare;
use crate::base::source::Symbol;
use crate::runtime::Binding;

/// How many calls a list keeps from each end.
const CALLS_KEPT: usize = 8;

/// A call, with its locals at one moment.
#[derive(Clone)]
pub struct FailedCall {
    pub call: Pending,
    pub locals: Vec<(Symbol, Binding)>,
    /// Whether it is the innermost call of a paused run.
    pub is_paused: bool,
}

impl FailedCall {
    /// Whether it is the call of a function, and not just a line that was typed or executed.
    pub fn is_function(&self) -> bool {
        self.call.name.is_some() || !self.locals.is_empty()
    }
}

/// Calls, innermost first.
#[derive(Clone, Default)]
pub struct Calls {
    pub list: Vec<FailedCall>,
    /// How many more there are, in the middle of the list.
    pub omitted: usize,
}

/// What is left of the last untrapped error in a function.
#[derive(Default)]
pub struct Failure {
    pub(super) calls: Calls,
    pub(super) kept: Option<(Aside, Pause)>,
}

impl Spare for RefCell<Failure> {
    fn let_go(&self) {
        if let Ok(mut failure) = self.try_borrow_mut() {
            failure.kept = None;
            failure.calls.list.iter_mut().for_each(|call| call.locals.clear());
        }
    }
}

impl Vm {
    /// The calls that the last untrapped error in a function ended, as they were then.
    pub fn failed(&self) -> Calls {
        self.failure.borrow().calls.clone()
    }

    /// Puts another failure in the place of the last, which it returns.
    pub fn replace_failure(&mut self, failure: Failure) -> Failure {
        self.failure.replace(failure)
    }

    pub fn forget_failure(&mut self) {
        self.replace_failure(Failure::default());
    }

    /// The calls of some frames. Each `∇` function's locals are read with those above out of the way.
    pub(super) fn calls_in(&mut self, frames: Range<usize>) -> Calls {
        let count = self.frames[frames.clone()].iter().filter(|it| it.function.is_some()).count();
        let (mut list, mut seen, mut hidden) = (Vec::new(), 0, self.changes.len());
        for index in frames.rev() {
            if self.frames[index].function.is_none() {
                continue;
            }
            if seen < CALLS_KEPT || seen + CALLS_KEPT >= count {
                let above = self.change_range(index).end;
                self.changes[above..hidden].iter_mut().rev().for_each(Change::exchange);
                hidden = above;
                let is_paused = self.debugger.pauses.iter().any(|pause| pause.height == index + 1);
                let call = |call| FailedCall { call, locals: self.locals_of(index), is_paused };
                list.extend(self.call_at(index).map(call));
            }
            seen += 1;
        }
        self.changes[hidden..].iter_mut().for_each(Change::exchange);
        Calls { list, omitted: count.saturating_sub(2 * CALLS_KEPT) }
    }

    /// Ends the run with an error that nothing has caught. Its report starts from `reported` frames.
    pub(super) fn give_up(&mut self, mut error: Error, reported: Range<usize>) -> Error {
        let calls = self.calls_in(reported.clone());
        error.calls = calls.list.iter().map(|failed| failed.call.clone()).collect();
        error.calls_omitted = calls.omitted;
        if error.kind == Kind::Abort {
            self.forget_failure();
        } else if !matches!(error.kind, Kind::Off(_)) {
            // A slip at the prompt leaves the last failure there to be looked at.
            if calls.list.iter().any(FailedCall::is_function) {
                let kept = self.keep_calls(&error, reported);
                self.replace_failure(Failure { calls, kept });
                self.debugger.failures += 1;
                // What filled the workspace must not be kept alive for a look at it.
                if error.kind == Kind::WsFull {
                    self.failure.let_go();
                }
            }
            self.workspace.last_error = Some(error.clone());
        }
        self.leave_down_to(self.floor);
        self.frames.shrink();
        self.locals.shrink();
        error
    }

    /// Sets the run's frames aside, as far as its innermost function.
    fn keep_calls(&mut self, error: &Error, reported: Range<usize>) -> Option<(Aside, Pause)> {
        if self.reach == super::Reach::Inner || error.kind == Kind::Timeout {
            return None;
        }
        let function = reported.rev().find(|&index| self.frames[index].is_users_function())?;
        let fault = self.fault_in(function, error)?;
        self.cut_back_to(function);
        let captures = std::mem::take(&mut self.captures);
        let run = super::Run { captures, ..super::Run::new(self.floor, super::Reach::MayPause) };
        let pause = self.pause(run, Some(fault));
        Some((self.set_aside(self.floor), pause))
    }
}
