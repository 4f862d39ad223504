//! Chooses which code can pause, and pauses it.
//!
//! Ordinary code never asks whether it should pause, so the debugger costs nothing until it is used.
//! A program that has a stop in it, or is being stepped through, is *watched*: its steps are bound
//! again, each with an `Arrive` instruction in front.

use std::rc::Rc;

use super::pause::Pause;
use super::stepping::Sighting;
use super::{Reach, Vm};
use crate::base::error::{Error, Kind, Result};

use crate::runtime::{Operation, Program};

#[derive(Default)]
pub struct Debugger {
    /// The paused runs, innermost last.
    pub(super) pauses: Vec<Pause>,
    watched: Vec<Rc<Program>>,
    /// Whether each call must be looked at, in case its code is to be watched.
    pub(super) watches_calls: bool,
    /// Functions that have been edited during a pause, and still have calls pending.
    pub(super) outdated: Vec<Operation>,
    /// A line of the paused function that has been edited since it was run.
    pub stale_line: Option<usize>,
    /// The line that a `→` has asked the paused function to go on from.
    pub(super) branch: Option<i64>,
    /// How many pieces of work in other workspaces are under way.
    pub(super) times_aside: usize,
    /// Whether the tracer has had enough of the running call.
    pub(super) is_call_dismissed: bool,
    /// What has happened since the last step was asked for.
    pub sightings: Vec<Sighting>,
    /// How many calls have begun in spite of an interrupt.
    pub(super) calls_let_through: usize,
    /// How many errors there have been in functions.
    pub failures: u64,
}

impl Vm {
    /// Watches the code that may have to pause from now on, and no other.
    pub(super) fn choose_what_to_watch(&mut self) {
        let is_idle = self.debugger.pauses.is_empty() && self.frames.len() <= 1;
        let stops = &mut self.workspace.stops;
        stops.follow_edits(!is_idle);
        stops.are_changed = false;
        if is_idle && self.debugger.times_aside == 0 {
            self.debugger.outdated.clear();
            self.debugger.watched.retain(|program| {
                stops.steps_in(&program.definition).next().is_some() || !program.watch(false)
            });
        }
        let is_stepping_in = self.stepping.as_ref().is_some_and(|stepping| stepping.goes_in());
        let may_stop = !stops.functions.is_empty() || is_stepping_in;
        self.debugger.watches_calls = may_stop && self.reach == Reach::MayPause;

        if self.debugger.watches_calls {
            // This sends every call the slow way, through `check_depth`.
            self.checked_depth = 0;
        }
        if self.debugger.watches_calls || self.stepping.is_some() {
            for index in self.floor..self.frames.len() {
                match self.frames[index].function.clone() {
                    _ if self.stepping.is_some() => self.watch_frame(index),
                    Some(function) => self.watch_call(&function),
                    None => {}
                }
            }
        }
    }

    fn watch(&mut self, program: &Rc<Program>) {
        if program.watch(true) {
            self.debugger.watched.push(program.clone());
        }
    }

    pub(super) fn watch_frame(&mut self, index: usize) {
        let frame = &self.frames[index];
        if let Some(closure) = frame.closure().filter(|_| frame.is_users_function()) {
            self.watch(&closure.program.clone());
        }
    }

    /// Looks at a function that is about to run.
    #[cold]
    pub(super) fn watch_call(&mut self, function: &Operation) {
        let Some(program) = function.closure().map(|closure| &closure.program) else { return };
        let has_stop = self.workspace.stops.steps_in(&program.definition).next().is_some();
        if has_stop || self.stepping.is_some() && program.definition.is_users_function() {
            self.watch(program);
        }
    }

    /// A step of traced or watched code is about to run.
    #[inline(never)]
    pub(super) fn arrive(&mut self) -> Result<()> {
        if !self.debugger.outdated.is_empty() {
            self.take_up_edit()?;
        }
        if self.frame().traced {
            self.trace_step()?;
        }
        if self.reach != Reach::MayPause {
            return Ok(());
        }
        let Some((closure, spans)) = self.frame().closure().zip(self.frame().spans()) else {
            return Ok(());
        };
        let (step, stops) = (spans.step as usize, &self.workspace.stops);
        let has_stop = stops.steps_in(&closure.program.definition).any(|stop| stop == step);
        match self.has_stepped_far_enough(step) || has_stop {
            true => Err(Error::new(Kind::Stop, "")),
            false => Ok(()),
        }
    }
}
