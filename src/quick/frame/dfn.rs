//! Follows a dfn's instructions for a whole group of cells.
//!
//! At a guard the cells part ways. Each side goes on as a smaller group, and their results are then
//! put back in order.

use std::rc::Rc;

use super::Group;
use super::batch::Batch;
use super::ragged::{integers, numbers};
use crate::array::{Array, Indices, Type, Value};
use crate::kernel::{bits, lane};
use crate::prim::Primitive;
use crate::prim::structure::replicate::{compress, places_of_ones};
use crate::quick::Here;
use crate::runtime::{
    Binding, Class, Closure, Code, Derived, Form, Instruction, Operand, Operation, Place, Target,
    Train,
};

#[derive(Clone)]
enum Local {
    Unset,
    /// If there are places, only those cells of the batch are in the group. They are picked out
    /// when the local is next read, which it may never be.
    Array(Batch, Option<Value>),
    Function(Operation),
}

/// One call of a dfn.
struct Call<'a> {
    group: Group<'a>,
    closure: &'a Closure,
    locals: Vec<Local>,
    arrays: Vec<Batch>,
    functions: Vec<Operation>,
}

/// Whether a function is one that could run here, as far as can be told before it does.
pub fn may_run(here: Here, closure: &Closure) -> bool {
    let (program, definition) = (&closure.program, &closure.program.definition);
    definition.is_dfn()
        && !definition.is_unpredictable
        && !program.inside_dfn
        && Rc::ptr_eq(&closure.home, here.space)
        && here.evaluator.may_skip_calls()
}

impl Group<'_> {
    /// Calls a dfn, or with `operands`, a dop.
    pub(super) fn dfn(
        self,
        closure: &Closure,
        operands: Option<&Derived>,
        left: Option<Batch>,
        right: Batch,
    ) -> Option<Batch> {
        // Its code is in use if this is a recursion, in which the cells would soon all have parted.
        let mut code = closure
            .program
            .whole_frame
            .code
            .try_borrow_mut()
            .ok()
            .filter(|_| may_run(self.here, closure))?;
        let mut locals = vec![
            Local::Array(right, None),
            left.map_or(Local::Unset, |left| Local::Array(left, None)),
        ];
        for operand in
            operands.into_iter().flat_map(|derived| derived.left.iter().chain(&derived.right))
        {
            locals.push(match operand.clone() {
                Operand::Array(value) => Local::Array(Batch::Same(value), None),
                Operand::Function(function) => Local::Function(function),
            });
        }
        locals.resize(closure.program.definition.slots, Local::Unset);
        let group = self.within(self.count)?;
        let result = Call { group, closure, locals, arrays: Vec::new(), functions: Vec::new() }
            .run(&mut code, Target::Step(0));
        if result.is_none() {
            // A name may have changed its class since the code was bound.
            *code = Code::default();
        }
        result
    }
}

impl Call<'_> {
    fn run(mut self, code: &mut Code, start: Target) -> Option<Batch> {
        let mut next = self.address(code, start)?;
        loop {
            next += 1;
            match code.plain(next - 1) {
                Instruction::Return => return self.arrays.pop(),
                Instruction::Jump(target) => next = self.address(code, target)?,
                Instruction::JumpIfGiven(target) => {
                    if !matches!(self.locals[1], Local::Unset) {
                        next = self.address(code, target)?;
                    }
                }
                Instruction::JumpIf(false, otherwise) => {
                    let condition = self.arrays.pop()?;
                    let mask = self.mask(&condition)?;
                    match bits::count(mask.words()) {
                        0 => next = self.address(code, otherwise)?,
                        ones if ones == mask.len() => {}
                        _ => {
                            return self.part_ways(
                                code,
                                &mask,
                                [Target::Address(next as u32), otherwise],
                            );
                        }
                    }
                }
                other => self.carry_out(other, code)?,
            }
        }
    }

    fn address(&self, code: &mut Code, target: Target) -> Option<usize> {
        self.group.may_go_on()?;
        let address = match target {
            Target::Address(address) => address,
            Target::Step(step) => self.group.here.evaluator.bind(
                &self.closure.program,
                code,
                step as usize,
                &|place| self.peek(place),
            )?,
        };
        Some(address as usize)
    }

    /// A condition as bits: one for each cell, or one for all.
    fn mask(&self, condition: &Batch) -> Option<Rc<Array>> {
        let grid = self.group.as_grid(condition)?;
        let [only] = &grid.items[..] else { return None };
        let flags = only.scalars()?.clone().into_array();
        if flags.narrowest() == Type::Bit { flags.cast(Type::Bit).ok() } else { None }
    }

    /// Runs the cells where the mask has a 1 from the first target, and the others from the second.
    fn part_ways(self, code: &mut Code, mask: &Array, targets: [Target; 2]) -> Option<Batch> {
        let (mut mask, mut order) =
            (mask.to_type(Type::Bit).ok()?, Indices::blank(self.group.count).ok()?);
        let all = integers(self.group.count, |out| lane::count_up(out, 0))?;
        let mut results: Vec<(Batch, usize)> = Vec::new();
        for target in targets {
            let (count, before) =
                (bits::count(mask.words()), results.first().map_or(0, |first| first.1));
            let order = &mut *order;
            (before as i32..)
                .zip(places_of_ones(mask.words(), count).ok()?.iter())
                .for_each(|(i, &place)| order[place as usize] = i);
            let narrowed = |local: &Local| match local {
                Local::Array(batch, places) if batch.same().is_none() => Some(Local::Array(
                    batch.clone(),
                    Some(compress(&mask, places.as_ref().unwrap_or(&all).clone(), 0).ok()?),
                )),
                other => Some(other.clone()),
            };
            let (group, locals) = (
                self.group.within(count)?,
                self.locals.iter().map(narrowed).collect::<Option<_>>()?,
            );
            let call = Call {
                group,
                closure: self.closure,
                locals,
                arrays: Vec::new(),
                functions: Vec::new(),
            };
            results.push((call.run(code, target)?, count));
            bits::not(mask.words_mut(), self.group.count);
        }
        Batch::merged([0, 1].map(|i| (&results[i].0, results[i].1)), &order)
    }

    /// What is at a place. A local array is given as 0, since only its class can be told in this way.
    fn peek(&self, place: Place) -> Binding {
        let program = &self.closure.program;
        let name = match place {
            Place::Global(link) => return self.closure.links[link as usize].borrow().clone(),
            Place::Local(slot) => match &self.locals[slot as usize] {
                Local::Array(..) => return Binding::Array(Value::default()),
                Local::Function(function) => return Binding::Operation(function.clone()),
                // `⍺` is never that of a dfn further out.
                Local::Unset if slot == 1 => return Binding::Unset,
                Local::Unset => program.definition.locals[slot as usize],
            },
            Place::Outer(depth, slot) => {
                program.outer[usize::from(depth) - 1].locals[slot as usize]
            }
            _ => return Binding::Unset,
        };
        self.group.here.evaluator.outside(self.closure, name)
    }

    fn load(&mut self, place: Place) -> Option<Batch> {
        if let Place::Local(slot) = place
            && let Local::Array(batch, places) = &mut self.locals[slot as usize]
        {
            if let Some(places) = places.take() {
                *batch = batch.subset(numbers(&places))?;
            }
            return Some(batch.clone());
        }
        if let Binding::Array(value) = self.peek(place) { Some(Batch::Same(value)) } else { None }
    }

    fn operand(&mut self, is_array: bool) -> Option<Operand> {
        if is_array {
            self.arrays.pop()?.same().cloned().map(Operand::Array)
        } else {
            self.functions.pop().map(Operand::Function)
        }
    }

    fn carry_out(&mut self, instruction: Instruction, code: &Code) -> Option<()> {
        use Instruction as I;
        match instruction {
            I::Quick { .. } | I::Reveal => {}
            I::Expect(place, class) => (self.peek(place).class() == class).then_some(())?,
            I::Store(Place::Local(slot)) => {
                self.locals[slot as usize] = Local::Array(self.arrays.pop()?, None)
            }
            I::Update(Place::Local(slot))
                if matches!(self.locals[slot as usize], Local::Array(..)) =>
            {
                self.locals[slot as usize] = Local::Array(self.arrays.pop()?, None)
            }
            I::Append { place: place @ Place::Local(slot), first_axis, localises }
                if localises || matches!(self.locals[slot as usize], Local::Array(..)) =>
            {
                let (left, comma) =
                    (self.load(place)?, Primitive::find(if first_axis { '⍪' } else { ',' })?);
                self.locals[slot as usize] = Local::Array(
                    self.group.primitive(comma, None, Some(left), self.arrays.pop()?)?,
                    None,
                );
            }
            I::StoreOperation(Place::Local(slot)) => {
                self.locals[slot as usize] = Local::Function(self.functions.pop()?)
            }
            I::Unpack(count) => {
                let whole = self.arrays.pop()?;
                let grid = self
                    .group
                    .as_grid(&whole)
                    .filter(|grid| grid.items.len() == 1 || grid.shape[..] == [count as usize])?;
                self.arrays.extend(
                    (0..count as usize).rev().map(|i| grid.items[i % grid.items.len()].clone()),
                );
            }
            I::Pop => drop(self.arrays.pop()),
            I::PopOperation => drop(self.functions.pop()),
            I::Raise(depth) => {
                let raised = self.arrays.remove(self.arrays.len() - 1 - depth as usize);
                self.arrays.push(raised);
            }
            I::RaiseOperation(_)
            | I::DuplicateOperation
            | I::ConstantOperation(_)
            | I::LoadOperation(..)
            | I::Dfn(_)
            | I::Derive { .. }
            | I::Axis
            | I::Train(_) => {
                let function = self.function(instruction, code)?;
                self.functions.push(function);
            }
            _ => {
                let array = self.array(instruction, code)?;
                self.arrays.push(array);
            }
        }
        Some(())
    }

    /// Carries out an instruction that gives a function.
    fn function(&mut self, instruction: Instruction, code: &Code) -> Option<Operation> {
        use Instruction as I;
        let form = match instruction {
            I::RaiseOperation(depth) => {
                return Some(self.functions.remove(self.functions.len() - 1 - depth as usize));
            }
            I::DuplicateOperation => return self.functions.last().cloned(),
            I::ConstantOperation(i) => return Some(code.operations[i as usize].clone()),
            I::LoadOperation(place, class) => {
                let Binding::Operation(function) = self.peek(place) else { return None };
                return Some(function)
                    .filter(|function| function.class() == class && class != Class::Niladic);
            }
            I::Dfn(i) => {
                let program = Some(&code.programs[i as usize])
                    .filter(|program| !program.uses_outer_locals)?;
                return Some(Operation::defined(program.clone(), self.group.here.space, None));
            }
            I::Derive { left, right } => {
                let operator = self.functions.pop()?;
                let left =
                    if let Some(is_array) = left { Some(self.operand(is_array)?) } else { None };
                let right =
                    if let Some(is_array) = right { Some(self.operand(is_array)?) } else { None };
                return operator.derive(left, right).ok();
            }
            I::Axis => Form::Axis(self.functions.pop()?, self.arrays.pop()?.same()?.clone()),
            I::Train(Train::Atop) => Form::Atop(self.functions.pop()?, self.functions.pop()?),
            I::Train(train) => Form::Fork(
                self.operand(matches!(train, Train::ArrayFork))?,
                self.functions.pop()?,
                self.functions.pop()?,
            ),
            _ => return None,
        };
        Operation::compound(form).ok()
    }

    /// Carries out an instruction that gives an array. One that could have an effect gives `None`.
    fn array(&mut self, instruction: Instruction, code: &Code) -> Option<Batch> {
        use Instruction as I;
        let (group, arrays) = (self.group, &mut self.arrays);
        let mut arguments =
            |dyadic: bool| Some((if dyadic { Some(arrays.pop()?) } else { None }, arrays.pop()?));
        let (primitive, dyadic) = match instruction {
            I::ScalarMonad(function) => (Primitive::of_scalar_monad(function), false),
            I::ScalarDyad(function) => (Primitive::of_scalar_dyad(function), true),
            I::Monad(primitive) => (primitive, false),
            I::Dyad(primitive) => (primitive, true),
            I::Call { dyadic, .. } => {
                let (left, right) = arguments(dyadic)?;
                return group.apply(&self.functions.pop()?, left, right);
            }
            I::CallConstant { function, dyadic } => {
                let (left, right) = arguments(dyadic)?;
                return group.apply(&code.operations[function as usize], left, right);
            }
            I::Number(x) => return Some(Batch::Same(x.into())),
            I::Constant(i) => return Some(Batch::Same(code.constants[i as usize].clone())),
            I::System(system) => return group.here.evaluator.constant(system).map(Batch::Same),
            I::Local(slot) => return self.load(Place::Local(slot)),
            I::Global(link) => return self.load(Place::Global(link)),
            I::Load(place) => return self.load(place),
            I::Duplicate => return arrays.last().cloned(),
            I::Strand(count) => {
                return group.strand(arrays.drain(arrays.len() - count as usize..).rev().collect());
            }
            I::Index { slots, given } => {
                let subject = arrays.pop()?;
                let slots: Vec<Option<Batch>> = (0..slots)
                    .map(|i| if given >> i & 1 == 1 { arrays.pop() } else { None })
                    .collect();
                return group.index(&subject, &slots);
            }
            _ => return None,
        };
        let (left, right) = arguments(dyadic)?;
        group.primitive(primitive, None, left, right)
    }
}
