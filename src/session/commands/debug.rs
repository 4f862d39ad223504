//! The debugger's commands.

use std::rc::Rc;

use crate::base::error::{Error, Kind, Result};
use crate::session::Session;
use crate::syntax::{Action, Definition, command_words};
use crate::tools::debug;
use crate::tools::learn::Learner;
use crate::vm::{Reach, Resume, Stopped, Vm};

/// How many errors are followed by a word on the debugger.
const TIMES_OFFERED: usize = 3;

const OFFER: &str = "]explain shows its steps, ]debug enters the call, and )ed opens the line.";
const GUIDE: &str =
    "Type any APL, or ]next, ]step, ]continue, )ed, or → to leave. See ]help ]debug";

#[derive(Default)]
pub struct Debugging {
    /// `]debug on`
    pauses_at_errors: bool,
    /// Whether the line in hand is a step, whose error is no reason to leave the call.
    is_stepping: bool,
    /// The last line that failed, if that was not in a function, and its error.
    slip: Option<(String, Error)>,
    times_offered: usize,
    is_guide_given: bool,
}

fn no_call(vm: &Vm) -> Error {
    match vm.failed().list.is_empty() {
        true => Error::domain("no call has failed, and none is paused")
            .with_hint("To pause in a function, set a breakpoint with ]break, and then call it."),
        false => Error::domain("the call that failed has not been kept")
            .with_hint("A call is let go when memory is short. To pause in it, use ]break."),
    }
}

/// Makes sure that there is a pause, by entering the failed call if need be.
fn pause(vm: &mut Vm) -> Result<()> {
    if vm.is_paused() { Ok(()) } else { enter(vm) }
}

fn enter(vm: &mut Vm) -> Result<()> {
    if !vm.has_kept_call() {
        return Err(no_call(vm));
    }
    vm.enter_kept_call()?;
    vm.forget_failure();
    vm.apply_edits()?;
    warn_of_stale_line(vm);
    Ok(())
}

/// An edit above the paused line seems to do nothing, unless the student is told why.
fn warn_of_stale_line(vm: &mut Vm) {
    let Some(line) = vm.debugger.stale_line.take().filter(|_| vm.host.is_interactive()) else {
        return;
    };
    let is_dfn = vm.in_view().is_some_and(|view| view.definition.is_dfn());
    let cure = if is_dfn { "Make the call again".into() } else { format!("Type →{line}") };
    vm.say(&format!("Line {line} has changed, but it has run already. {cure} to run the new one."));
}

/// `]debug`
pub fn debug(session: &mut Session, argument: &str) -> Result<()> {
    let Session { vm, debugging, .. } = session;
    match command_words(argument).join(" ").to_lowercase().as_str() {
        "on" => {
            debugging.pauses_at_errors = true;
            vm.say("An error in a function now pauses there. → leaves it.");
        }
        "off" => {
            debugging.pauses_at_errors = false;
            vm.say("An error now returns to the top level.");
        }
        "" => {
            if vm.has_kept_call() || !vm.is_paused() {
                enter(vm)?;
            }
            debugging.slip = None;
            debug::show_line(vm)?;
            session.guide();
        }
        _ => {
            return Err(Error::syntax("]debug takes on, off or nothing").with_hint(
                "To pause in a function, write ]break and its name, and then call it.",
            ));
        }
    }
    Ok(())
}

/// `]up` and `]down`
pub fn change_frame(session: &mut Session, argument: &str, direction: isize) -> Result<()> {
    let count = match command_words(argument)[..] {
        [] => Some(1),
        [count] => count.parse::<isize>().ok().filter(|&count| count > 0),
        _ => None,
    };
    let count = count.ok_or_else(|| Error::syntax("this takes a number of calls, or nothing"))?;
    let vm = &mut session.vm;
    pause(vm)?;
    session.debugging.slip = None;
    if !vm.move_view(count * direction) {
        vm.say(match direction {
            1 => "This is the outermost call.",
            _ => "This is the innermost call.",
        });
    }
    vm.apply_edits()?;
    debug::show_line(vm)
}

/// `]continue`, `]step`, `]next` and `]out`
pub fn resume(session: &mut Session, argument: &str, how: Resume) -> Result<()> {
    if !command_words(argument).is_empty() {
        return Err(Error::syntax("this command takes nothing after it")
            .with_hint("To go on from line 3, type →3. To step through a new call, use ]trace."));
    }
    if !session.vm.is_paused()
        && !session.vm.has_kept_call()
        && session.learner.as_ref().is_some_and(Learner::has_open_exercise)
    {
        return Err(no_call(&session.vm).with_hint("For the course, type ]learn next."));
    }
    pause(&mut session.vm)?;
    session.debugging.is_stepping = matches!(how, Resume::Step(_));
    session.debugging.slip = None;
    let stopped = session.vm.resume_run(how);
    let outcome = session.see_through(stopped)?;
    session.show(outcome)
}

/// `]explain`, with an expression.
pub fn explain(session: &mut Session, line: Rc<Definition>) -> Result<()> {
    let explainer = crate::tools::explain::explainer(&mut session.vm, &line, false)?;
    let stopped = session.vm.begin_traced(line, explainer, Reach::MayFail, false);
    session.see_through(stopped).map(drop)
}

/// `]explain` alone. It tells whether there was a line to explain.
pub fn explain_last(session: &mut Session) -> Result<bool> {
    let vm = &mut session.vm;
    let has_call = vm.has_kept_call() || vm.is_paused();
    // A mistyped name has no steps, so then it is the call that is meant.
    let is_worth_it =
        |(_, error): &(_, Error)| !has_call || !matches!(error.kind, Kind::Value | Kind::Syntax);
    if let Some((line, error)) = session.debugging.slip.clone().filter(is_worth_it) {
        debug::rehearse(vm, &line, Some(error))?;
    } else if vm.has_kept_call() {
        vm.visit_kept_call(debug::explain_line)?;
    } else if vm.is_paused() {
        debug::explain_line(vm)?;
    } else if vm.failed().list.is_empty() {
        return Ok(false);
    } else {
        return Err(no_call(vm));
    }
    Ok(true)
}

/// `)reset`
pub fn reset(session: &mut Session) {
    session.vm.leave_pauses();
    session.debugging.slip = None;
    session.vm.workspace.last_error = None;
}

impl Session {
    /// Begins a line that was typed. A `→` in it is for the paused call, or else the failed one.
    pub(in crate::session) fn begin_line(&mut self, line: Rc<Definition>) -> Result<Stopped> {
        let vm = &mut self.vm;
        let branch = line.steps.iter().find(|step| matches!(step.action, Action::Branch(_)));
        match branch.map(|step| step.action.tokens().is_empty()) {
            Some(true) if vm.is_paused() => vm.begin_line(line).inspect_err(|error| {
                if error.kind == Kind::Abort {
                    vm.leave_pause();
                }
            }),
            Some(false) if !vm.is_paused() && vm.has_kept_call() => {
                vm.visit_kept_call(|vm| vm.begin_line(line))
            }
            _ => vm.begin_line(line),
        }
    }

    /// Shows where a run has paused, unless a trace has.
    pub(in crate::session) fn show_pause(&mut self) -> Result<()> {
        self.debugging.slip = None;
        if self.vm.in_view().is_some_and(|view| view.is_traced) {
            return Ok(());
        }
        debug::show_line(&mut self.vm)?;
        self.guide();
        Ok(())
    }

    fn guide(&mut self) {
        if self.vm.host.is_interactive()
            && !std::mem::replace(&mut self.debugging.is_guide_given, true)
        {
            self.vm.say(GUIDE);
        }
    }

    /// Remembers a statement that has failed outside any function, for `]explain`.
    pub(in crate::session) fn note_slip(&mut self, slip: Option<(String, Error)>) {
        self.debugging.slip = slip;
    }

    /// What follows a typed line and its report: a pause, if it has failed in a function and the
    /// user wants one.
    pub(in crate::session) fn follow_up(&mut self, has_call_failed: bool) -> Result<()> {
        let Session { vm, debugging, .. } = self;
        let was_stepping = std::mem::take(&mut debugging.is_stepping);
        if vm.apply_edits()? {
            warn_of_stale_line(vm);
            debug::show_line(vm)?;
        }
        if !has_call_failed || !vm.has_kept_call() {
            return Ok(());
        }
        if was_stepping || debugging.pauses_at_errors {
            enter(vm)?;
            self.guide();
        } else if vm.host.is_interactive() && debugging.times_offered < TIMES_OFFERED {
            let has_name = vm.failed().list.iter().any(|failed| failed.call.name.is_some());
            if has_name {
                debugging.times_offered += 1;
                vm.say(OFFER);
            }
        }
        Ok(())
    }
}
