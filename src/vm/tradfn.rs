//! Calls of `∇` functions, whose locals hide the names of their namespace while they run.

use super::{Change, Vm};
use crate::array::Value;
use crate::base::error::{Error, Result};
use crate::base::source::Symbol;
use crate::runtime::{Binding, Closure, Derived, NameCell, Operation, Outcome};
use crate::syntax::{Header, Names};
use crate::system;

fn cell(closure: &Closure, name: Symbol) -> &NameCell {
    let link = closure.program.definition.link_of(name);
    &closure.links[link.expect("a header's names are linked")]
}

fn check_arguments(header: &Header, left: Option<&Value>, right: &Value) -> Result<()> {
    let name = header.name;
    match (&header.left, left) {
        (None, Some(_)) => {
            return Err(Error::syntax(format!(
                "The function {name} does not take a left argument"
            )));
        }
        (Some(names), None) if !header.ambivalent => {
            let left = names.all().first().map_or("A", |name| name.as_str());
            let hint = format!(
                "To make it optional, write {{{left}}} in the header and test 0=⎕NC'{left}'."
            );
            return Err(Error::syntax(format!("The function {name} requires a left argument"))
                .with_hint(hint));
        }
        _ => {}
    }
    for (names, value) in [(&header.left, left), (&header.right, Some(right))] {
        if let (Some(Names::List(names)), Some(value)) = (names, value)
            && value.shape() != [names.len()]
            && value.rank() > 0
        {
            let message =
                format!("{name} takes a vector of {} items, not {}", names.len(), value.describe());
            return Err(Error::shape(value.rank() > 1, message));
        }
    }
    Ok(())
}

impl Vm {
    pub(super) fn begin_tradfn(
        &mut self,
        function: &Operation,
        closure: &Closure,
        derived: Option<&Derived>,
        left: Option<Value>,
        right: Value,
    ) -> Result<()> {
        let definition = &closure.program.definition;
        let header = definition.header().expect("only a dfn or a ∇ function can be called");
        check_arguments(header, left.as_ref(), &right)?;
        let operands = derived.map(|derived| self.operands(closure, derived)).transpose()?;
        self.push_borrowing_frame(function)?;
        self.frame_mut().is_monadic = left.is_none() && header.right.is_some();
        self.locals.push_defaults(definition.slots);
        self.move_to(&closure.home);
        for cell in &closure.links[..definition.shadowed] {
            self.changes.push(Change::Shadow(cell.clone(), cell.take()));
        }
        for name in &header.system_locals {
            self.localise_system(name.as_str());
        }

        let set = |name: Symbol, binding: Binding| drop(cell(closure, name).replace(binding));
        header.labels.iter().for_each(|&(label, line)| set(label, Binding::Array(line.into())));
        if let Some(operands) = operands {
            header.operands.iter().zip(operands).for_each(|(&name, operand)| set(name, operand));
        }
        let give = |names: &Option<Names>, value: Value| match names {
            Some(Names::One(name)) => set(*name, Binding::Array(value)),
            Some(Names::List(names)) => {
                for (i, &name) in names.iter().enumerate() {
                    set(name, Binding::Array(value.get_extended(i)));
                }
            }
            None => {}
        };
        if let Some(left) = left {
            give(&header.left, left);
        }
        give(&header.right, right);
        Ok(())
    }

    /// Pushes a frame that sees the locals of the dfns that call it, as a `∇` function does, and as
    /// a dfn does if it is called through `⍎`.
    #[inline(never)]
    pub(super) fn push_borrowing_frame(&mut self, function: &Operation) -> Result<()> {
        let is_in_dfn = self.lexical_frames().next().is_some();
        let to_lend = if is_in_dfn { self.locals_to_lend() } else { Vec::new() };
        self.push_frame(Some(function.clone()))?;
        for (slot, cell) in to_lend {
            let lent = self.locals[slot].clone();
            let before = cell.replace(lent.clone());
            self.changes.push(Change::Lent { slot, cell, lent, before });
        }
        Ok(())
    }

    /// The slots of those locals, outermost first, and the cells that will be looked in for them.
    #[inline(never)]
    fn locals_to_lend(&self) -> Vec<(usize, NameCell)> {
        let mut lent = Vec::new();
        for frame in self.lexical_frames().map(|i| &self.frames[i]) {
            let Some(dfn) = frame.closure() else { continue };
            let definition = &dfn.program.definition;
            let names =
                (frame.locals as usize..).zip(&definition.locals).skip(2 + definition.operands());
            lent.extend(
                names
                    .filter(|(slot, _)| self.locals[*slot].is_set())
                    .map(|(slot, &name)| (slot, dfn.home.cell(name))),
            );
        }
        lent.reverse();
        lent
    }

    /// Has a system variable restored when the top frame ends, unless it will be already.
    pub(super) fn localise_system(&mut self, name: &'static str) {
        self.localise_system_in(self.frames.len() - 1, name);
    }

    pub(super) fn localise_system_in(&mut self, frame: usize, name: &'static str) {
        // An error guard brings back the value that was there when it was set.
        let changes = self.changes_of(frame).iter().rev();
        let is_saved = changes
            .take_while(|change| !matches!(change, Change::Guard(_)))
            .any(|change| matches!(change, Change::System(saved, _) if *saved == name));
        if !is_saved && let Some(swap) = system::save(name, &self.space) {
            self.add_change(frame, Change::System(name, swap));
        }
    }

    /// Leaves the top frame by its end, with the result that a header names.
    pub(super) fn exit(&mut self, closure: &Closure) -> Result<()> {
        let value_of = |&name: &Symbol| match &*cell(closure, name).borrow() {
            Binding::Array(value) => Ok(Some(value.clone())),
            Binding::Unset => Ok(None),
            Binding::Operation(_) => {
                Err(Error::syntax(format!("{name} is a function, but an array is needed here")))
            }
        };
        let header = closure.program.definition.header();
        let names = header.and_then(|header| header.result.as_ref());
        let operation = match names {
            Some(Names::One(name)) => match &*cell(closure, *name).borrow() {
                Binding::Operation(operation) => Some(operation.clone()),
                _ => None,
            },
            _ => None,
        };
        if let Some(operation) = operation
            && self.frames.len() > self.floor + 1
            && self.was_executed()
        {
            return self.return_operation(operation, header.is_some_and(|header| header.shy));
        }
        let result = match names {
            Some(Names::One(name)) => value_of(name)?,
            Some(Names::List(names)) => {
                let items = names
                    .iter()
                    .map(|name| value_of(name)?.ok_or_else(|| Error::undefined_name(*name)));
                Some(Value::vector(items.collect::<Result<Vec<_>>>()?)?)
            }
            None => None,
        };
        self.leave();
        self.deliver(match result {
            Some(value) if header.is_some_and(|header| header.shy) => Outcome::Shy(value),
            Some(value) => Outcome::Value(value),
            None => Outcome::Nothing,
        })
    }
}
