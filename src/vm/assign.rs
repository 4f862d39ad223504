//! Assignments to a name or to part of one. A failed assignment leaves the name as it was.

use super::Vm;
use super::interpret::LEFT_SLOT;
use super::names::Home;
use super::select::modify_by;
use crate::array::Value;
use crate::base::error::{Error, Result};
use crate::prim::Settings;
use crate::prim::structure::axis::Axis;
use crate::prim::structure::catenate;
use crate::prim::structure::index::{Slots, follow, single_place};
use crate::prim::structure::selection::{Selection, store_at};
use crate::quick::amend;
use crate::runtime::{Binding, Code, Context, Outcome, Place, Reply, Role, SystemName};

impl Vm {
    #[inline(always)]
    pub(super) fn pop_slots(&mut self, count: u8, given: u16) -> Slots {
        let mut slots = Slots::new();
        for i in 0..count {
            slots.push(if given >> i & 1 == 1 { Some(self.pop()) } else { None });
        }
        slots
    }

    pub(super) fn read_system(&mut self, system: &SystemName) -> Result<()> {
        let (Role::Niladic(get) | Role::Variable(get, _)) = system.role else { return Ok(()) };
        let reply = get(self)?;
        self.answer(reply)
    }

    /// Assigns a system variable, which a dfn makes local by doing so.
    fn write_system(&mut self, system: &'static SystemName, value: Value) -> Result<()> {
        let Role::Variable(_, set) = system.role else { return Ok(()) };
        let own_dfn = self.lexical_frames().next();
        if let Some(frame) = own_dfn.filter(|&i| {
            self.frames[i].closure().is_some_and(|dfn| std::rc::Rc::ptr_eq(&dfn.home, &self.space))
        }) {
            self.localise_system_in(frame, system.name);
        }
        set(self, value)
    }

    /// Assigns the array on top. If it `updates`, the name is changed where it is found.
    pub(super) fn store(&mut self, place: Place, code: &Code, updates: bool) -> Result<()> {
        let value = self.pop();
        if let Place::System(i) = place {
            return self.write_system(code.system[i as usize], value);
        }
        let home = if updates { self.find(place) } else { self.find_own(place) };
        self.rebind_checked(&home, place, Binding::Array(value))
    }

    /// `⍺←` in the middle of a statement. The array on top becomes `⍺`, unless there is a left
    /// argument, which then takes its place.
    pub(super) fn store_default(&mut self) {
        let (default, slot) = (self.pop(), self.frame().locals as usize + LEFT_SLOT);
        if !self.locals[slot].is_set() {
            self.locals[slot] = Binding::Array(default.clone());
        }
        match &self.locals[slot] {
            Binding::Array(left) => self.push(left.clone()),
            _ => self.push(default),
        }
    }

    pub(super) fn store_operation(&mut self, place: Place) -> Result<()> {
        let operation = self.pop_operation();
        if let Some(name) = self.name_at(place) {
            operation.name_if_unnamed(name);
        }
        let home = self.find_own(place);
        self.rebind_checked(&home, place, Binding::Operation(operation))
    }

    /// In a namespace, assignment cannot turn an array into a function, or a function into an array.
    fn rebind_checked(&mut self, home: &Home, place: Place, new: Binding) -> Result<()> {
        let was = match (home, &new) {
            (Home::Cell(cell), Binding::Array(_))
                if matches!(*cell.borrow(), Binding::Operation(_)) =>
            {
                "a function"
            }
            (Home::Cell(cell), Binding::Operation(_))
                if matches!(*cell.borrow(), Binding::Array(_)) =>
            {
                "an array"
            }
            _ => {
                self.exchange(home, new);
                return Ok(());
            }
        };
        let name = self.name_at(place).map_or("", |name| name.as_str());
        let error = Error::syntax(format!(
            "Invalid modified assignment, or an attempt to change the class of {name}, which is {was}"
        ));
        Err(error.with_hint(format!("Choose another name, or first )erase {name}")))
    }

    /// Changes the array in a place. It is taken out meanwhile, so that it need not be copied.
    #[inline]
    fn edit(
        &mut self,
        place: Place,
        code: &Code,
        change: impl FnOnce(&Settings, &mut Value) -> Result<()>,
    ) -> Result<()> {
        if let Place::System(i) = place {
            let system = code.system[i as usize];
            let Role::Variable(get, _) = system.role else { return Ok(()) };
            let Reply::Value(mut value) = get(self)? else { return Err(Outcome::missing()) };
            change(&self.space.settings, &mut value)?;
            return self.write_system(system, value);
        }
        let home = self.find(place);
        let mut binding = self.exchange(&home, Binding::Unset);
        let outcome = match &mut binding {
            Binding::Array(value) => change(&self.space.settings, value),
            Binding::Unset => Err(self.undefined(place)),
            Binding::Operation(_) => Err(Error::syntax("only an array can be changed in part")),
        };
        self.exchange(&home, binding);
        outcome
    }

    pub(super) fn append(
        &mut self,
        place: Place,
        code: &Code,
        first_axis: bool,
        localises: bool,
    ) -> Result<()> {
        let (more, axis) = (self.pop(), if first_axis { Axis::First } else { Axis::Last });
        if localises
            && let (found, own) = (self.find(place), self.find_own(place))
            && !self.read(&own).is_set()
        {
            let Binding::Array(outer) = self.read(&found) else {
                return Err(self.undefined(place));
            };
            let joined = catenate::catenate(&self.space.settings, axis, outer, more)?;
            self.exchange(&own, Binding::Array(joined));
            return Ok(());
        }
        self.edit(place, code, |settings, target| catenate::append(settings, axis, target, &more))
    }

    pub(super) fn store_indexed(
        &mut self,
        place: Place,
        code: &Code,
        (count, given): (u8, u16),
        modified: bool,
    ) -> Result<()> {
        let slots = &self.pop_slots(count, given)[..];
        let (new, function) = (self.pop(), modified.then(|| self.pop_operation()));
        let primitive =
            function.as_ref().and_then(|function| function.as_primitive()).filter(|p| p.is_pure());
        if let (Some(function), None) = (function.clone(), primitive) {
            let home = self.find(place);
            let Binding::Array(array) = self.read(&home) else { return Err(self.undefined(place)) };
            let selection = Selection::of_slots(&self.space.settings, &array, slots)?;
            selection.check(&new)?;
            // The task's result comes back to an `Update`, which is bound after this instruction.
            return self.start_task(Box::pin(modify_by(
                self.caller(),
                function,
                selection,
                array,
                new,
            )));
        }
        self.edit(place, code, |settings, array| {
            let combine = |i: usize, old: Value| match primitive {
                Some(primitive) => primitive.call(settings, Some(old), new.get_extended(i)),
                None => Ok(new.get_extended(i)),
            };
            if let Some(place) =
                single_place(settings, array.shape(), slots).filter(|_| new.len() == 1)
            {
                let old = if modified { array.get(place) } else { Value::default() };
                return array.replace_item(place, combine(0, old)?);
            }
            let selection = Selection::of_slots(settings, array, slots)?;
            amend::change(&selection, settings, primitive, array, &new)
        })?;
        if modified {
            self.frame_mut().pass_over_next();
        }
        Ok(())
    }

    pub(super) fn store_picked(&mut self, place: Place, code: &Code) -> Result<()> {
        let (path, new) = (self.pop(), self.pop());
        self.edit(place, code, |settings, array| {
            let path = follow(settings, &path, array)?.0;
            store_at(array, &path, new)
        })
    }

    /// Deals an array out to several targets. One item goes to them all.
    #[inline(never)]
    pub(super) fn unpack(&mut self, count: usize) -> Result<()> {
        let value = self.pop();
        if value.len() != 1 && (value.rank(), value.len()) != (1, count) {
            let message = format!("{count} names cannot be given {}", value.describe());
            return Err(Error::shape(value.rank() > 1, message));
        }
        match value.as_array().filter(|array| array.len() == count) {
            Some(array) => (0..count).rev().for_each(|i| self.push(array.get(i))),
            None => (0..count).for_each(|_| self.push(value.first())),
        }
        value.discard();
        Ok(())
    }
}
