//! The loop that carries out instructions.

use std::mem::{forget, replace};

use super::Vm;
use crate::array::{Array, Value};
use crate::base::error::{Error, Kind, Result};
use crate::base::limits;
use crate::prim::{OperatorKind, scalar};
use crate::quick;
use crate::runtime::path::root_of;
use crate::runtime::{
    Binding, Class, Closure, Code, Input, Instruction, Operation, Outcome, Place, Target,
};

/// Where a function's code starts, since its first step is the first to be bound.
const FIRST_ADDRESS: usize = 0;

/// The slot of a dfn's `⍺`. That of `⍵` comes before it.
pub(super) const LEFT_SLOT: usize = 1;

/// Why the loop has let go of a function's code.
pub(super) enum Stop {
    /// Another frame is on top, or none.
    Switch,
    /// The last instruction jumps to a step that has no address yet.
    Unbound(u32),
    /// The last instruction found a name in this class.
    Mismatch(Class),
    /// `→` goes to this step.
    Branch(usize),
    /// A line from `⍎` has given this operation.
    Returned { shy: bool },
    /// The call at this address was expected to give an operation, and has given an array.
    GaveArray(u32),
}

/// What is running: the top frame's function and its code.
#[derive(Clone, Copy)]
pub(super) struct Running<'a> {
    pub function: &'a Operation,
    pub closure: &'a Closure,
    pub code: &'a Code,
}

impl Vm {
    /// Runs the top frame's code until a task is on top, or the run is over.
    pub(super) fn interpret(&mut self) -> Result<()> {
        while let Some(frame) = self.running_frame() {
            let Some(function) = frame.function.clone() else { break };
            let (traced, closure) =
                (frame.traced, function.closure().expect("frames run defined functions"));
            let cell = closure.program.code(traced);
            if cell.borrow().instructions.is_empty() {
                self.go_to_step(0)?;
            }
            let stop =
                self.execute(Running { function: &function, closure, code: &cell.borrow() })?;
            match stop {
                Stop::Switch => {}
                Stop::Unbound(step) => self.link(step)?,
                Stop::Mismatch(class) => self.go_to_twin(self.frame().current(), class)?,
                Stop::Branch(step) => self.go_to_step(step)?,
                Stop::Returned { shy } => {
                    let operation = self.pop_operation();
                    self.return_operation(operation, shy)?
                }
                Stop::GaveArray(call) => self.go_on_after_twin(call, Class::Array)?,
            }
        }
        Ok(())
    }

    /// Carries out instructions until other code must run, or this code must be added to.
    fn execute(&mut self, running: Running) -> Result<Stop> {
        use Instruction as I;
        let Running { function, closure, code } = running;
        let instructions = &code.instructions[..];
        // These two are copies of the frame's, kept where the processor can reach them quickest.
        let (mut next, mut locals) = (self.frame().next as usize, self.frame().locals as usize);
        let traced = self.frame().traced;

        // Work that may fail. The frame must know where it is, for the report.
        macro_rules! may_fail {
            ($work:expr) => {{
                self.frame_mut().next = next as u32;
                $work?
            }};
        }
        // Work that may also start or end a call, or move the frame to another address. The loop
        // goes on if the top frame then runs this same code, as it does in a recursion.
        macro_rules! may_move {
            ($work:expr) => {{
                may_fail!($work);
                match self.running_frame() {
                    Some(frame)
                        if frame.function.as_ref().is_some_and(|f| f.is_identical(function))
                            && frame.traced == traced =>
                    {
                        (next, locals) = (frame.next as usize, frame.locals as usize)
                    }
                    _ => return Ok(Stop::Switch),
                }
            }};
        }
        macro_rules! stop {
            ($why:expr) => {{
                self.frame_mut().next = next as u32;
                return Ok($why);
            }};
        }
        // Work that may give a reason to let go of the code.
        macro_rules! may_stop {
            ($work:expr) => {
                if let Some(stop) = may_fail!($work) {
                    return Ok(stop);
                }
            };
        }
        macro_rules! jump {
            ($target:expr) => {
                match $target {
                    Target::Address(address) => next = address as usize,
                    Target::Step(step) => stop!(Stop::Unbound(step)),
                }
            };
        }
        // Pushes a number. If a test would take it straight off again, this does the test instead.
        macro_rules! give {
            ($x:expr) => {
                match instructions[next] {
                    I::JumpIf(when, Target::Address(address)) if $x == 1.0 || $x == 0.0 => {
                        if self.interrupt.is_raised() {
                            may_fail!(self.interrupt.poll());
                        }
                        let after_test = next + 1;
                        next = if ($x == 1.0) == when { address as usize } else { after_test };
                    }
                    _ => self.push(Value::number($x)),
                }
            };
        }

        let mut displaced = None;
        loop {
            // A formula that has not worked hands over to the instruction whose place it took.
            let instruction = displaced.take().unwrap_or_else(|| {
                next += 1;
                &instructions[next - 1]
            });
            // An arm with a guard is a common case of the one after it.
            match *instruction {
                // Loads.
                I::Number(x) => self.push(Value::number(x)),
                I::Constant(i) => self.push(code.constants[i as usize].clone()),
                I::ConstantOperation(i) => {
                    self.operations.push(code.operations[i as usize].clone())
                }
                I::Local(slot) => match self.locals.at(locals + slot as usize) {
                    Binding::Array(value) => self.push(value.clone()),
                    _ => may_stop!(self.load(Place::Local(slot), Class::Array)),
                },
                I::Global(link) => match &*closure.links[link as usize].borrow() {
                    Binding::Array(value) => self.push(value.clone()),
                    _ => may_stop!(self.load(Place::Global(link), Class::Array)),
                },
                I::Load(_) | I::LoadOperation(..) if self.load_nearby(instruction, closure) => {}
                I::Load(place) => may_stop!(self.load(place, Class::Array)),
                I::LoadOperation(place, class) => may_stop!(self.load(place, class)),
                I::Expect(Place::Global(link), class)
                    if closure.links[link as usize].borrow().class() == class => {}
                I::Expect(Place::Local(slot), Class::Array)
                    if matches!(self.locals.at(locals + slot as usize), Binding::Array(_)) => {}
                I::Expect(place, class) => may_stop!(self.expect(place, class)),
                I::ExpectMember(name, class) => may_stop!(self.expect_member(name, class)),
                I::Member(name, Class::Array) if self.load_member(name) => {}
                I::Member(name, class) => may_stop!(self.member(name, class)),
                I::System(system) => may_move!(self.read_system(system)),
                I::Dfn(i) => self.make_dfn(&code.programs[i as usize]),
                I::Itself => {
                    let itself = may_fail!(self.itself());
                    self.operations.push(itself);
                }
                I::ItsOperator => self.operations.push(function.clone()),
                I::Root => self.push(root_of(&self.space).reference()),
                I::Parent => self.push(self.space.parent().reference()),

                // Building arrays and functions.
                I::Strand(count) => may_fail!(self.strand(count as usize, true)),
                I::List(count) => may_fail!(self.strand(count as usize, false)),
                I::Block(count) => may_fail!(self.block(count as usize)),
                I::Namespace => {
                    may_fail!(limits::check_budget());
                    self.push(self.space.child(None).reference());
                }
                I::SetMember(name) => self.set_member(name),
                I::Derive { left, right } => may_fail!(self.derive(left, right)),
                I::Axis => may_fail!(self.axis()),
                I::Train(train) => may_fail!(self.train(train)),

                // Calls.
                I::Quick { function, left, right, done } => {
                    let (a, b) =
                        (self.input(left, closure, locals), self.input(right, closure, locals));
                    if let Some(x) = self.real(function, a, b) {
                        if let Input::Stack = right {
                            // A number owns nothing, so there is nothing to drop.
                            forget(self.arrays.pop());
                        }
                        next = done as usize;
                        give!(x);
                    } else if self.on_arrays(instruction, closure, locals) {
                        next = done as usize;
                    }
                }
                I::Formula(i) => {
                    let formula = &code.formulas[i as usize];
                    if self.on_registers(formula, running, locals).is_some() {
                        next = formula.done as usize;
                        match formula.result.map(|register| formula.registers.get(register)) {
                            Some(x) if x.is_nan() => self.push(quick::formula::from_register(x)),
                            Some(x) => give!(x),
                            None => {}
                        }
                    } else if formula.is_chain && self.fused(formula, running, locals) {
                        next = formula.done as usize;
                    } else {
                        displaced = Some(&formula.displaced);
                    }
                }
                I::ScalarDyad(function) => {
                    let (left, right) = (self.pop(), self.pop());
                    if let Some(x) = self.real(function, left.as_real(), right.as_real()) {
                        forget((left, right));
                        give!(x);
                    } else {
                        let result =
                            may_fail!(scalar::dyad(function, &self.space.settings, left, right));
                        self.push(result);
                    }
                }
                I::ScalarMonad(function) => {
                    let (right, settings) = (self.pop(), &self.space.settings);
                    let real = right.as_real().map(|x| function.real(settings, x));
                    if let Some(x) = real.filter(|x| x.is_finite()) {
                        forget(right);
                        self.push(Value::number(x));
                    } else {
                        let result =
                            may_fail!(scalar::monad(function, &self.space.settings, right));
                        self.push(result);
                    }
                }
                I::Monad(primitive) => {
                    let right = self.pop();
                    let result = may_fail!(primitive.call_monad(&self.space.settings, None, right));
                    self.push(result);
                }
                I::Dyad(primitive) => {
                    let (mut left, right) = (self.pop(), self.pop());
                    if matches!(primitive.glyph, ',' | '⍪')
                        && left.as_array().is_some_and(Array::is_worth_sharing)
                        && quick::is_on()
                        && self.lengthen(primitive, &mut left, &right)
                    {
                        self.push(left);
                        continue;
                    }
                    let result =
                        may_fail!(primitive.call_dyad(&self.space.settings, None, left, right));
                    self.push(result);
                }
                I::Call { dyadic, tail } => {
                    let callee = self.pop_operation();
                    if callee.is_direct() && self.is_quick() {
                        may_fail!(self.call_directly(&callee, dyadic, &instructions[next..]));
                        continue;
                    }
                    may_move!(self.call_from_stack(&callee, dyadic, tail));
                }
                I::CallConstant { function, dyadic }
                    if code.operations[function as usize].is_direct() && self.is_quick() =>
                {
                    may_fail!(self.call_directly(
                        &code.operations[function as usize],
                        dyadic,
                        &instructions[next..]
                    ));
                }
                I::CallConstant { function: constant, dyadic } => {
                    may_move!(self.call_constant(&code.operations[constant as usize], dyadic));
                }
                I::CallItself { dyadic, tail } => {
                    may_fail!(self.call_itself(closure, dyadic, tail));
                    (next, locals) = (FIRST_ADDRESS, self.frame().locals as usize);
                }
                I::CallNiladic => may_move!(self.call_niladic()),
                I::Executed { call, .. } => stop!(Stop::GaveArray(call)),
                I::Index { slots: 1, given: 1 } if let Some(item) = self.item_at_index() => {
                    drop(self.pop());
                    self.pop().discard();
                    self.push(item.enclose());
                }
                I::Index { slots, given } => may_fail!(self.index(slots, given)),

                // Assignments.
                I::Store(Place::Local(slot)) => {
                    let value = self.pop();
                    overwrite(self.locals.at_mut(locals + slot as usize), || Binding::Array(value));
                }
                I::Store(Place::Global(link)) | I::Update(Place::Global(link))
                    if !matches!(*closure.links[link as usize].borrow(), Binding::Operation(_)) =>
                {
                    let value = self.pop();
                    overwrite(&mut closure.links[link as usize].borrow_mut(), || {
                        Binding::Array(value)
                    });
                }
                I::Store(place) => may_fail!(self.store(place, code, false)),
                I::Update(Place::Local(slot))
                    if self.locals.at(locals + slot as usize).is_set() =>
                {
                    let value = self.pop();
                    overwrite(self.locals.at_mut(locals + slot as usize), || Binding::Array(value));
                }
                I::Update(place) => may_fail!(self.store(place, code, true)),
                I::StoreOperation(place) => may_fail!(self.store_operation(place)),
                I::Hide(slot) => self.hide_local(slot as usize),
                I::StoreDefault => self.store_default(),
                I::Append { place: Place::Global(link), .. }
                    if self.append_scalar(&mut closure.links[link as usize].borrow_mut()) => {}
                I::Append { place, first_axis, localises } => {
                    may_fail!(self.append(place, code, first_axis, localises))
                }
                I::StoreIndexed { place, slots, given, modified } => {
                    may_move!(self.store_indexed(place, code, (slots, given), modified))
                }
                I::StorePicked(place) => may_fail!(self.store_picked(place, code)),
                I::Amend(i) => {
                    next =
                        self.amend(&code.amendments[i as usize]).map_or(next, |done| done as usize)
                }
                I::Mirror { deep } => may_fail!(self.mirror(deep)),
                I::Selected => may_fail!(self.selected()),
                I::Select { modified } => may_move!(self.select(modified)),
                I::Unpack(count) => may_fail!(self.unpack(count as usize)),

                // Namespaces.
                I::Visit(1)
                    if self.is_quick()
                        && let Some(count) = self.store_member(&instructions[next..]) =>
                {
                    next += count
                }
                I::Visit(arrays) => may_fail!(self.begin_visit(arrays as usize)),
                I::Revisit { start, gives } => may_move!(self.revisit(start, gives)),
                I::Enter(slot) => may_fail!(self.enter_with(slot as usize)),
                I::Leave => self.leave_with(),

                // The stacks.
                I::Duplicate => self.push(self.arrays[self.arrays.len() - 1].clone()),
                I::DuplicateOperation => {
                    self.operations.extend_from_within(self.operations.len() - 1..)
                }
                I::Pop => self.pop().discard(),
                I::PopOperation => drop(self.pop_operation()),
                I::Raise(depth) => raise(&mut self.arrays, depth),
                I::RaiseOperation(depth) => raise(&mut self.operations, depth),

                // The ends of steps.
                I::Jump(target) => {
                    if self.interrupt.is_raised() {
                        may_fail!(self.interrupt.poll());
                    }
                    jump!(target);
                }
                I::JumpIf(when, target) => {
                    if may_fail!(self.pop_condition()) == when {
                        self.interrupt.poll()?;
                        jump!(target);
                    }
                }
                I::JumpIfGiven(target) => {
                    if self.locals[locals + LEFT_SLOT].is_set() {
                        jump!(target);
                    }
                }
                I::Branch => may_stop!(self.branch()),
                I::Abort => may_fail!(Err(Error::new(Kind::Abort, ""))),
                I::Show => {
                    let value = self.pop();
                    may_fail!(self.show_result(&value));
                }
                I::ShowOperation => {
                    let operation = self.pop_operation();
                    may_fail!(self.show_operation(&operation));
                }
                I::Reveal => {}
                I::Return if self.is_plain_operand_returning() => {
                    let value = self.pop();
                    if !may_fail!(self.return_to_task(value, running)) {
                        return Ok(Stop::Switch);
                    }
                    next = FIRST_ADDRESS;
                }
                I::Return => may_move!(self.return_value()),
                I::ReturnShy => may_move!(self.return_shy()),
                I::ReturnOperation { shy } => stop!(Stop::Returned { shy }),
                I::Exit => may_move!(self.exit(closure)),
                I::Guard(handler) => may_fail!(self.set_guard(handler as usize)),
                I::Keep(slot) => self.keep(slot as usize),
                I::For { slot, each } => may_fail!(self.begin_for(slot as usize, each)),
                I::Next(slot, target) => {
                    if !self.next_item(locals + slot as usize) {
                        jump!(target);
                    }
                }
                I::Case { slot, list } => may_fail!(self.case(slot as usize, list)),
                I::Fail(i) => may_fail!(Err(code.errors[i as usize].clone())),
                I::Arrive => may_move!(self.arrive()),
                I::TraceAssignment(place) => may_fail!(self.trace_assignment(place)),
            }
        }
    }

    #[inline(never)]
    fn call_directly(
        &mut self,
        function: &Operation,
        dyadic: bool,
        upcoming: &[Instruction],
    ) -> Result<()> {
        if function.operator_kind() == Some(OperatorKind::At)
            && self.at_in_place(function, dyadic, upcoming)
        {
            return Ok(());
        }
        let (left, right) = (dyadic.then(|| self.pop()), self.pop());
        let result = quick::direct::call(self.here(), function, left, right)?;
        self.push(result);
        Ok(())
    }

    #[inline(never)]
    fn call_constant(&mut self, function: &Operation, dyadic: bool) -> Result<()> {
        self.call_from_stack(function, dyadic, false)
    }

    #[inline(never)]
    fn call_niladic(&mut self) -> Result<()> {
        let function = self.pop_operation();
        self.apply(&function, None, Value::default())
    }

    #[inline(always)]
    fn return_value(&mut self) -> Result<()> {
        let value = self.pop();
        self.leave();
        self.deliver_value(value);
        Ok(())
    }

    #[inline(never)]
    fn return_shy(&mut self) -> Result<()> {
        let value = self.pop();
        self.leave();
        self.deliver(Outcome::Shy(value))
    }
}

/// Changes a binding, without a call if it was a number.
#[inline(always)]
pub(super) fn overwrite(binding: &mut Binding, new: impl FnOnce() -> Binding) {
    if !matches!(binding, Binding::Unset | Binding::Array(Value::Number(_))) {
        *binding = Binding::Unset;
    }
    forget(replace(binding, new()));
}

fn raise<T>(stack: &mut [T], depth: u32) {
    let at = stack.len() - 1 - depth as usize;
    stack[at..].rotate_left(1);
}
