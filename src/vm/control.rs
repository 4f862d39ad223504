//! Instructions for branches and control structures.

use super::interpret::Stop;
use super::{Change, Reach, Vm};
use crate::array::{Value, matches};
use crate::base::error::{Error, Result};
use crate::kernel::compare::near;
use crate::kernel::lane::Lane;
use crate::prim::scalar::conform;
use crate::runtime::{Binding, Closure, Outcome};

impl Vm {
    #[inline]
    pub(super) fn pop_condition(&mut self) -> Result<bool> {
        let condition = self.pop();
        match condition.as_real() {
            Some(1.0) => Ok(true),
            Some(0.0) => Ok(false),
            _ => condition.to_boolean("a condition").map_err(|error| match condition.len() {
                0 | 1 => error,
                _ => error.with_hint("Reduce it to one answer first: ∧/ for all, or ∨/ for any."),
            }),
        }
    }

    /// `→`. Inside `⍎`, it is the function around that which branches. At the prompt, it is
    /// the paused one.
    pub(super) fn branch(&mut self) -> Result<Option<Stop>> {
        let lines = self.pop();
        lines.require_vector("the line after →")?;
        if lines.is_empty() {
            return Ok(None);
        }
        let line = lines.first().to_integer("the line after →")?;
        self.interrupt.poll()?;
        let is_line = |i: &usize| {
            self.frames[*i].closure().is_none_or(|closure| {
                matches!(closure.program.definition.sort, crate::syntax::Sort::Line)
            })
        };
        let function = (self.floor..self.frames.len()).rfind(|i| !is_line(i));
        let definition = function
            .and_then(|i| self.frames[i].closure())
            .map(|closure| closure.program.definition.clone());
        let Some((frame, definition)) =
            function.zip(definition).filter(|(_, definition)| !definition.is_dfn())
        else {
            let is_paused = self.debugger.pauses.last().is_some_and(|it| it.is_under(self.floor));
            if function.is_none() && is_paused && self.reach == Reach::MayPause {
                self.debugger.branch = Some(line);
                self.cut_back_to(self.floor);
            }
            self.leave();
            return self.deliver(Outcome::Nothing).map(|()| Some(Stop::Switch));
        };
        self.cut_back_to(frame);
        Ok(Some(Stop::Branch(definition.step_at_line(line))))
    }

    /// Ends the frames above this one, and abandons the statement that it is in the middle of.
    pub(super) fn cut_back_to(&mut self, frame: usize) {
        self.leave_down_to(frame + 1);
        let own = self.frame().changes as usize;
        if let Some(visit) =
            self.changes[own..].iter().position(|change| matches!(change, Change::Visit(_)))
        {
            self.undo_changes(own + visit);
        }
        self.arrays.truncate(self.frame().arrays as usize);
        self.operations.truncate(self.frame().operations as usize);
    }

    pub(super) fn kept(&self, slot: usize) -> Option<&Value> {
        match &self.locals[self.frame().locals as usize + slot] {
            Binding::Array(value) => Some(value),
            _ => None,
        }
    }

    pub(super) fn keep(&mut self, slot: usize) {
        let slot = self.frame().locals as usize + slot;
        let value = self.pop();
        super::interpret::overwrite(self.locals.at_mut(slot), || Binding::Array(value));
    }

    pub(super) fn begin_for(&mut self, slot: usize, each: bool) -> Result<()> {
        if each {
            let lists = self.pop();
            self.push(side_by_side(&lists)?);
        }
        self.keep(slot);
        self.arrays.push(Value::default());
        self.keep(slot + 1);
        Ok(())
    }

    /// The next item of the `:For` whose slots start at `locals[at]`, if there is one.
    #[inline(never)]
    pub(super) fn next_item(&mut self, at: usize) -> Option<Value> {
        let [Binding::Array(items), Binding::Array(Value::Number(done))] =
            &mut self.locals[at..at + 2]
        else {
            return None;
        };
        let i = done.get().to_i32() as usize;
        if i == items.len() {
            self.locals[at] = Binding::Unset;
            return None;
        }
        *done = crate::array::Real::new(done.get() + 1.0);
        Some(items.get(i))
    }

    /// `:Case` for the number on top, which it takes, if a number is kept at `locals[at]`.
    #[inline(never)]
    pub(super) fn case_of_numbers(&mut self, closure: &Closure, at: usize) -> Option<bool> {
        let (Binding::Array(kept), true) =
            (self.locals.at(at), closure.program.definition.traps.is_empty())
        else {
            return None;
        };
        let is_match =
            near(kept.as_real()?, self.arrays.last()?.as_real()?, self.space.settings.ct());
        self.pop().discard();
        Some(is_match)
    }

    pub(super) fn case(&mut self, slot: usize, list: bool) -> Result<()> {
        let (cases, tolerance) = (self.pop(), self.space.settings.ct());
        let cases = if list { cases } else { cases.enclose() };
        let mut found = false;
        if let Some(kept) = self.kept(slot) {
            // A `:Trap` keeps an error number, for which 0 stands for any.
            let is_trap = self
                .frame()
                .closure()
                .is_some_and(|f| f.program.definition.traps.iter().any(|trap| trap.slot == slot));
            for case in cases.items() {
                found |= match (is_trap, kept.as_real()) {
                    (true, Some(number)) => super::trap::covers(&case, number as u32),
                    _ => matches(kept, &case, tolerance)?,
                };
            }
        }
        self.arrays.push(found.into());
        Ok(())
    }
}

/// For `:InEach`: a vector of the first items of the lists, one of the second items, and so on.
/// The lists are paired as a scalar function would pair them.
fn side_by_side(lists: &Value) -> Result<Value> {
    let longest = lists.items().find(|list| list.len() != 1).unwrap_or_default();
    for list in lists.items() {
        conform(&longest, &list).map_err(|error| {
            let (one, other) = (longest.describe(), list.describe());
            Error::new(error.kind, format!(":InEach cannot pair {one} with {other}"))
        })?;
    }
    let turn = |i| Value::vector(lists.items().map(|list| list.get_extended(i)));
    Value::from_fn(&[longest.len()], turn)
}
