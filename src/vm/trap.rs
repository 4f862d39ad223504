//! What happens to an error: a guard or a `:Trap` catches it, or it ends the run with a report.

use std::rc::Rc;

use super::{Change, Frame, Vm};
use crate::array::Value;
use crate::base::error::{Error, Kind, Pending, Result};
use crate::base::source::{Origin, Site};
use crate::runtime::{Binding, Instruction, Spans};
use crate::syntax::Sort;

/// A dfn's error guard. Its handler sees the locals that there were when it was set. `n←…` after
/// it makes a new `n`, which hides the old one, but `n+←…` and `n[i]←…` change the one that is there.
pub(super) struct Guard {
    codes: Value,
    pub handler: usize,
    /// The locals that have been hidden since, by their places in `Vm::locals`.
    pub hidden: Vec<(usize, Binding)>,
}

/// Whether an event code stands for an error's number.
pub(super) fn covers(code: &Value, number: u32) -> bool {
    code.as_real().is_some_and(|code| {
        code == f64::from(number) || code == if number < 1000 { 0.0 } else { 1000.0 }
    })
}

enum Catcher {
    /// By its place in `Vm::changes`.
    Guard {
        at: usize,
        handler: usize,
    },
    Trap {
        slot: usize,
        handler: usize,
    },
}

impl Frame {
    /// Where the instruction that is running, or is waiting for a call, came from.
    pub(super) fn spans(&self) -> Option<Spans> {
        let code = self.closure()?.program.code(self.traced).borrow();
        code.spans.get(self.current() as usize).copied()
    }

    /// `None` for a task, and for APL that is part of the interpreter.
    pub(super) fn pending(&self) -> Option<Pending> {
        let (closure, spans) = (self.closure()?, self.spans()?);
        let definition = &closure.program.definition;
        let step = spans.step as usize;
        let site = Site::new(&definition.source, spans.caret);
        // As in Dyalog, a `∇` function that has paused on its way out is at line 0.
        let is_leaving = step + 1 == definition.steps.len()
            && definition.header().is_some()
            && matches!(
                closure.program.code(self.traced).borrow().instructions[self.current() as usize],
                Instruction::Arrive
            );
        let line = if is_leaving { 0 } else { definition.steps[step].line };
        (!matches!(site.source.origin, Origin::Internal)).then(|| Pending {
            name: closure.name.get(),
            home: closure.home.number,
            line,
            site,
        })
    }
}

impl Vm {
    pub(super) fn set_guard(&mut self, handler: usize) -> Result<()> {
        let codes = self.pop();
        codes.to_integers("the error numbers before ::")?;
        self.changes.push(Change::Guard(Box::new(Guard { codes, handler, hidden: Vec::new() })));
        Ok(())
    }

    /// Keeps a local for the latest guard's handler, since a new one is about to take its name.
    pub(super) fn hide_local(&mut self, slot: usize) {
        let &Frame { locals, changes, .. } = self.frame();
        let slot = locals as usize + slot;
        for change in self.changes[changes as usize..].iter_mut().rev() {
            if let Change::Guard(guard) = change {
                if guard.hidden.iter().all(|hidden| hidden.0 != slot) {
                    guard.hidden.push((slot, self.locals[slot].clone()));
                }
                return;
            }
        }
    }

    /// Where the innermost code that the user wrote has got to.
    pub(super) fn site(&self) -> Option<Site> {
        self.frames.iter().rev().find_map(Frame::pending).map(|pending| pending.site)
    }

    /// A frame's call. An unnamed dfn counts as a line of the function that it is written in.
    pub(super) fn call_at(&self, index: usize) -> Option<Pending> {
        let mut pending = self.frames[index].pending()?;
        let holds_it = |frame: &&Frame| {
            frame.closure().is_some_and(|outer| {
                let (definition, at) = (&outer.program.definition, pending.site.span.start);
                outer.name.get().is_some()
                    && Rc::ptr_eq(&definition.source, &pending.site.source)
                    && definition.span.range().contains(&(at as usize))
            })
        };
        if pending.name.is_none()
            && let Some(outer) =
                self.frames[..index].iter().rev().take(16).find(holds_it).and_then(Frame::closure)
        {
            let source = &pending.site.source;
            pending.line = source.line_of(pending.site.span.start)
                - source.line_of(outer.program.definition.span.start);
            pending.name = outer.name.get();
        }
        Some(pending)
    }

    fn catcher_in(&self, index: usize, number: u32) -> Option<Catcher> {
        let frame = &self.frames[index];
        let catches = |codes: &Value| codes.items().any(|code| covers(&code, number));
        for (i, change) in self.changes_of(index).iter().enumerate().rev() {
            if let Change::Guard(guard) = change
                && catches(&guard.codes)
            {
                let at = frame.changes as usize + i;
                return Some(Catcher::Guard { at, handler: guard.handler });
            }
        }
        let traps = &frame.closure()?.program.definition.traps;
        let step = traps.first().and_then(|_| frame.spans())?.step as usize;
        let is_set_for_it = |slot: usize| matches!(&self.locals[frame.locals as usize + slot], Binding::Array(codes) if catches(codes));
        let trap =
            traps.iter().find(|trap| trap.steps.contains(&step) && is_set_for_it(trap.slot))?;
        Some(Catcher::Trap { slot: trap.slot, handler: trap.steps.end })
    }

    /// The frames that a report starts from. `⎕SIGNAL` reports at the call of its function.
    fn reported_frames(&self, error: &Error) -> std::ops::Range<usize> {
        let all = self.floor..self.frames.len();
        let is_function = |&i: &usize| {
            self.frames[i]
                .closure()
                .is_some_and(|f| !matches!(f.program.definition.sort, Sort::Line))
        };
        let function = self.lexical_frames().last().or_else(|| all.clone().rfind(is_function));
        match function {
            Some(function) if error.signalled && function > all.start => all.start..function,
            _ => all,
        }
    }

    /// Goes to the handler of an error. If there is none, it ends the run's frames and fails.
    pub(super) fn recover(&mut self, mut error: Error) -> Result<()> {
        if matches!(error.kind, Kind::Off(_) | Kind::Abort)
            && self.changes.iter().any(|change| matches!(change, Change::Capture))
        {
            error = Error::domain("code that ⎕CAPTURE runs cannot leave with ⎕OFF or a bare →");
        }
        let reported = self.reported_frames(&error);
        let innermost = reported.clone().rev().find_map(|i| self.call_at(i));
        if let Some(call) = &innermost {
            error = error.at(call.site.clone());
        }
        let number = error.kind.number();
        let mut frames =
            (self.floor..self.frames.len()).rev().filter(|_| error.kind.can_be_trapped());
        let Some((frame, catcher)) = frames.find_map(|i| Some((i, self.catcher_in(i, number)?)))
        else {
            return Err(self.give_up(error, reported));
        };
        error.calls.extend(innermost);
        self.workspace.last_error = Some(error);
        self.cut_back_to(frame);
        self.trace_trap();
        let handler = match catcher {
            Catcher::Trap { slot, handler } => {
                self.arrays.push((number as usize).into());
                self.keep(slot);
                handler
            }
            Catcher::Guard { at, handler } => {
                self.undo_changes(at);
                handler
            }
        };
        self.go_to_step(handler).map_err(|error| self.give_up(error, self.floor..frame + 1))
    }
}
