//! Runs as far as the next line, and notes what happens on the way.

use super::Vm;
use crate::base::source::Symbol;
use crate::runtime::{Binding, Instruction, Path, Place, Reply, Role};
use crate::syntax::{Action, Definition, TokenKind, each_list};

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// To the next line that runs, even if that is in a function that this one calls.
    Into,
    /// To the next line of this call.
    Over,
    /// To the next line of its caller.
    Out,
}

pub enum Sighting {
    /// A line has assigned this name.
    Assigned(String, Binding),
    /// A call of this function has begun, with these locals.
    Entered(Option<Symbol>, Vec<(Symbol, Binding)>),
    /// A call of this function has ended.
    Left(Option<Symbol>),
}

pub(super) struct Stepping {
    /// It pauses in no frame from this one up.
    ceiling: usize,
    /// How far each pending call had got when it was last seen, outermost first.
    reached: Vec<Reached>,
}

struct Reached {
    frame: usize,
    /// Tells the call from a later one in the same frame.
    serial: u64,
    name: Option<Symbol>,
    step: usize,
}

impl Stepping {
    /// For a run that has yet to start, and is to pause at its first line.
    pub fn from_the_start() -> Stepping {
        Stepping { ceiling: usize::MAX, reached: Vec::new() }
    }

    /// For a run that starts at frame `floor`, and is seen from frame `in_view`.
    pub fn new(vm: &mut Vm, floor: usize, in_view: usize, pace: Pace) -> Stepping {
        let ceiling = match pace {
            Pace::Into => usize::MAX,
            Pace::Over => in_view + 1,
            Pace::Out => in_view,
        };
        let reached = (floor..vm.frames.len()).filter_map(|frame| vm.reached(frame)).collect();
        Stepping { ceiling, reached }
    }

    pub fn goes_in(&self) -> bool {
        self.ceiling == usize::MAX
    }
}

impl Vm {
    /// Whether a call that is made with this many frames pending is one that is being stepped over.
    pub fn is_stepping_over(&self, depth: usize) -> bool {
        self.stepping.as_ref().is_some_and(|stepping| depth >= stepping.ceiling)
    }

    fn reached(&mut self, index: usize) -> Option<Reached> {
        let frame = Some(&self.frames[index]).filter(|frame| frame.is_users_function())?;
        let (name, step) = (frame.closure()?.name.get(), frame.spans()?.step as usize);
        Some(Reached { frame: index, serial: self.serial_of(index), name, step })
    }

    /// Takes note that the top frame has come to a step, and tells whether to pause there.
    pub(super) fn has_stepped_far_enough(&mut self, step: usize) -> bool {
        let is_far_enough = self.note_arrival(step);
        // A trace has shown all that already.
        if self.frame().traced && self.tracer.is_some() {
            self.debugger.sightings.clear();
        }
        is_far_enough
    }

    fn note_arrival(&mut self, step: usize) -> bool {
        let top = self.frames.len() - 1;
        if self.stepping.is_none() || self.is_stepping_over(top) {
            return false;
        }
        let (Some(now), Some(stepping)) = (self.reached(top), &mut self.stepping) else {
            return false;
        };
        let before = stepping.reached.iter().rposition(|it| it.serial == now.serial);
        let previous = before.map(|at| stepping.reached[at].step);
        let pending = stepping.reached.partition_point(|it| it.frame < top);
        // Of a recursion, one line says enough.
        let mut ended: Vec<_> = stepping
            .reached
            .drain(pending..)
            .skip(before.is_some() as usize)
            .map(|it| it.name)
            .collect();
        ended.dedup();
        let name = now.name;
        stepping.reached.push(now);
        self.debugger.sightings.extend(ended.into_iter().rev().map(Sighting::Left));

        let Some(definition) = self.frame().closure().map(|it| it.program.definition.clone())
        else {
            return false;
        };
        let Some(previous) = previous else {
            self.debugger.sightings.push(Sighting::Entered(name, self.locals_of(top)));
            return true;
        };
        let has_loop_ended =
            matches!(definition.steps[previous].action, Action::Next { to, .. } if to == step);
        if !has_loop_ended {
            self.note_assignments(&definition, previous);
        }
        // A dfn that is all on one line is stepped through by its statements.
        let is_one_line = definition.is_dfn() && !definition.text().contains('\n');
        let is_new_line = definition.steps[previous].line != definition.steps[step].line;
        definition.is_written(step) && (is_new_line || step <= previous || is_one_line)
    }

    /// Notes what the names that a step of the top frame assigns stand for now.
    fn note_assignments(&mut self, definition: &Definition, step: usize) {
        for place in self.places_assigned(step) {
            let Some((name, now)) = self.assigned_at(place, definition, step) else { continue };
            let sightings = &mut self.debugger.sightings;
            let is_assigned = |it: &Sighting| matches!(it, Sighting::Assigned(..));
            let first = sightings.iter().rposition(|it| !is_assigned(it)).map_or(0, |at| at + 1);
            let is_same = |it: &Sighting| matches!(it, Sighting::Assigned(it, _) if *it == name);
            if let Some(at) = sightings[first..].iter().position(is_same) {
                sightings.remove(first + at);
            }
            sightings.push(Sighting::Assigned(name, now));
        }
    }

    fn places_assigned(&self, step: usize) -> Vec<Place> {
        use Instruction::*;
        let Some(closure) = self.frame().closure() else { return Vec::new() };
        let code = closure.program.code(self.frame().traced).borrow();
        let own = code.instructions.iter().zip(&code.spans).filter(|it| it.1.step as usize == step);
        let place = |(instruction, _): (&Instruction, _)| match *instruction {
            Store(place) | StoreOperation(place) | Update(place) | StorePicked(place) => {
                Some(place)
            }
            Append { place, .. } | StoreIndexed { place, .. } => Some(place),
            _ => None,
        };
        own.filter_map(place).collect()
    }

    /// A place's name as it is written, and what it holds.
    fn assigned_at(
        &mut self,
        place: Place,
        definition: &Definition,
        step: usize,
    ) -> Option<(String, Binding)> {
        if let Place::System(i) = place {
            let program = &self.frame().closure()?.program;
            let system = program.code(self.frame().traced).borrow().system[i as usize];
            // To read `⎕` or `⍞` would be to ask for input.
            let (Role::Variable(get, _), false) = (&system.role, matches!(system.name, "⎕" | "⍞"))
            else {
                return None;
            };
            let Ok(Reply::Value(value)) = get(self) else { return None };
            return Some((system.name.into(), Binding::Array(value)));
        }
        let name = self.name_at(place)?;
        let Place::Member(_) = place else { return Some((name.to_string(), self.fetch(place))) };
        let mut path = None;
        each_list(definition.steps[step].action.tokens(), &mut |tokens| {
            for token in tokens {
                if let TokenKind::Chain(parts) = &token.kind
                    && parts.last().and_then(|last| last.name()) == Some(name)
                {
                    path.get_or_insert(&definition.source.text[token.span.range()]);
                }
            }
        });
        Some((path?.into(), Path::follow(self, None, path?).get(self)))
    }
}
