//! What `quick/frame/` needs of the evaluator, to run a dfn without a frame.

use std::rc::Rc;

use super::Vm;
use crate::array::Value;
use crate::base::error::Result;
use crate::base::source::Symbol;
use crate::compile::{self, Names, Subject};
use crate::quick::Evaluator;
use crate::runtime::{Binding, Closure, Code, Place, Program, SystemName};
use crate::system;

struct Guesses<'a>(&'a dyn Fn(Place) -> Binding);

impl Names for Guesses<'_> {
    fn peek(&self, place: Place) -> Binding {
        self.0(place)
    }

    fn system(&self, name: Symbol) -> Option<&'static SystemName> {
        system::find(name)
    }
}

impl Evaluator for Vm {
    fn may_skip_calls(&self) -> bool {
        !self.debugger.watches_calls && self.frames.last().is_none_or(|frame| !frame.lends_locals)
    }

    fn bind(
        &self,
        program: &Rc<Program>,
        code: &mut Code,
        step: usize,
        peek: &dyn Fn(Place) -> Binding,
    ) -> Option<u32> {
        compile::entry(Subject { program, names: &Guesses(peek), traced: false }, code, step).ok()
    }

    fn outside(&self, closure: &Closure, name: Symbol) -> Binding {
        let frames = std::iter::successors(self.frame_around(closure), |&i| {
            self.frame_around(self.frames[i].closure()?)
        });
        let homes = frames.filter(|&i| {
            self.frames[i].closure().is_some_and(|dfn| dfn.program.definition.is_dfn())
        });
        let mut bindings =
            homes.filter_map(|frame| self.home_in(frame, name)).map(|home| self.read(&home));
        bindings.find(Binding::is_set).unwrap_or_else(|| closure.home.get(name))
    }

    fn constant(&self, system: &SystemName) -> Option<Value> {
        system::constant(system, &self.space.settings)
    }

    fn of_each_item(&self, system: &SystemName) -> Option<fn(Value) -> Result<Value>> {
        (system.name == "⎕UCS").then_some(system::data::other_form)
    }
}
