//! Finds the runs of instructions that can be done on registers, if their values are single numbers
//! or characters. `vm/formula.rs` carries them out.
//!
//! ```text
//! m[i+1]←2×m[i]      r0←i   r1←m[r0]   r3←r2×r1   r5←r0+r4   m[r5]←r3      r2 is 2, and r4 is 1
//! ```
//!
//! No value goes on the stack, and each name is read once. The instructions stay, for when a value
//! is an array or there is an error. Only the last step changes anything, so they can start afresh.

use crate::array::Value;
use crate::prim::{Primitive, ScalarDyad};
use crate::runtime::{Code, Formula, Instruction, Place, Register, Registers, Source, Step};

/// A register holds a character as a float that is not a number, with the code in its low bits.
const CHARACTER: u64 = 0x7ff8 << 48;

/// The most instructions in a formula.
const LONGEST: usize = 128;

/// A real number or a character, as a register holds it.
#[inline(always)]
pub fn to_register(value: &Value) -> Option<f64> {
    match value {
        Value::Number(x) => Some(x.get()),
        Value::Char(code) => Some(character(*code as u32)),
        _ => None,
    }
}

#[inline(always)]
pub fn character(code: u32) -> f64 {
    f64::from_bits(CHARACTER | u64::from(code))
}

#[inline(always)]
pub fn from_register(x: f64) -> Value {
    if x.is_nan() { Value::Char(x.to_bits() & !CHARACTER) } else { Value::number(x) }
}

/// Puts formulas into the code from `start` on.
pub fn add_all(code: &mut Code, mut start: usize) {
    while start + 2 < code.instructions.len() {
        // The first reading finds where the formula should end, and the second stops there.
        let end = Reader::default().read(code, start, code.instructions.len().min(start + LONGEST));
        let Some(end) = end else {
            start += 1;
            continue;
        };
        let mut reader = Reader::default();
        reader.read(code, start, end);
        let formula = reader.finish(code.instructions[start], end);
        code.instructions[start] = Instruction::Formula(code.formulas.len() as u32);
        code.formulas.push(formula);
        start = end;
    }
}

/// What an instruction would have left on the stack.
#[derive(Clone, Copy)]
enum Held {
    /// It is not yet known whether this is wanted as a scalar, or as an array to index.
    Unread(Source),
    In(Register),
}

/// Follows the instructions, and writes a step for each function.
#[derive(Default)]
struct Reader {
    steps: Vec<Step>,
    registers: Registers,
    used: Register,
    constants: Vec<Register>,
    stack: Vec<Held>,
    taken: u8,
    /// How many functions there have been, and how many of those were scalar functions.
    functions: usize,
    scalar_functions: usize,
    /// The function of `x[i]f←y`, once that has been loaded.
    modifier: Option<ScalarDyad>,
}

impl Reader {
    /// Gives the last address up to `end` at which there was one result, worth having a formula for.
    fn read(&mut self, code: &Code, start: usize, end: usize) -> Option<usize> {
        let mut best = None;
        for address in start..end {
            let instruction = code.instructions[address];
            if let Instruction::StoreIndexed { slots, given, modified, place } = instruction {
                let is_known = modified == self.modifier.is_some();
                let stored =
                    self.store(slots, given, place).filter(|()| is_known && self.stack.is_empty());
                // A modified one is followed by an `Update`, which is not needed.
                return stored.map(|()| address + 1 + usize::from(modified)).or(best);
            }
            if self.follow(instruction, code).is_none() {
                break;
            }
            // One scalar function alone is left to `Instruction::Quick`. A pick alone most often gives an array.
            let is_pick = matches!(
                instruction,
                Instruction::Dyad(_) | Instruction::Monad(Primitive { glyph: '⊃', .. })
            );
            let is_worth_it =
                self.functions > 1 || self.functions > self.scalar_functions && !is_pick;
            if is_worth_it && self.modifier.is_none() && matches!(self.stack[..], [Held::In(_)]) {
                best = Some(address + 1);
            }
        }
        best
    }

    fn follow(&mut self, instruction: Instruction, code: &Code) -> Option<()> {
        use Instruction as I;
        let held = match instruction {
            I::Quick { .. } => return Some(()),
            I::Number(x) => self.constant(x)?,
            I::Constant(i) => match to_register(&code.constants[i as usize]) {
                Some(x) => self.constant(x)?,
                None => Held::Unread(Source::Constant(i.try_into().ok()?)),
            },
            I::Local(slot) => Held::Unread(source(Place::Local(slot))?),
            I::Global(link) => Held::Unread(source(Place::Global(link))?),
            I::Load(place) => Held::Unread(source(place)?),
            I::Raise(depth) => {
                let place = self.stack.len().checked_sub(1 + depth as usize)?;
                self.stack.remove(place)
            }
            I::ConstantOperation(i) if self.modifier.is_none() => {
                self.modifier = Some(code.operations[i as usize].as_primitive()?.scalar_dyad()?);
                return Some(());
            }
            _ => {
                self.functions += 1;
                Held::In(self.function(instruction)?)
            }
        };
        self.stack.push(held);
        Some(())
    }

    fn function(&mut self, instruction: Instruction) -> Option<Register> {
        use Instruction as I;
        match instruction {
            I::ScalarMonad(function) => {
                let right = self.scalar()?;
                self.scalar_functions += 1;
                self.step(|to| Step::Monad(to, function, right))
            }
            I::ScalarDyad(function) => {
                let (left, right) = (self.scalar()?, self.scalar()?);
                self.scalar_functions += 1;
                self.dyad(function, left, right)
            }
            I::Monad(primitive) if matches!(primitive.glyph, '≢' | '⊃') => {
                let (array, is_tally) = (self.array()?, primitive.glyph == '≢');
                self.step(
                    |to| if is_tally { Step::Tally(to, array) } else { Step::First(to, array) },
                )
            }
            I::Dyad(primitive) if matches!(primitive.glyph, '⊃' | '⌷') => {
                let (index, array) = (self.scalar()?, self.array()?);
                self.item(array, index, None)
            }
            I::Index { slots, given } => {
                let (array, (first, second)) = (self.array()?, self.indices(slots, given)?);
                self.item(array, first, second)
            }
            _ => None,
        }
    }

    fn store(&mut self, slots: u8, given: u16, place: Place) -> Option<()> {
        let (array, (first, second)) = (source(place)?, self.indices(slots, given)?);
        let mut new = self.scalar()?;
        if let Some(function) = self.modifier.take() {
            let old = self.item(array, first, second)?;
            new = self.dyad(function, old, new)?;
        }
        self.functions += 1;
        self.steps.push(Step::Store { new, array, first, second });
        Some(())
    }

    fn indices(&mut self, slots: u8, given: u16) -> Option<(Register, Option<Register>)> {
        match (slots, given) {
            (1, 0b1) => Some((self.scalar()?, None)),
            (2, 0b11) => Some((self.scalar()?, Some(self.scalar()?))),
            _ => None,
        }
    }

    fn item(
        &mut self,
        array: Source,
        first: Register,
        second: Option<Register>,
    ) -> Option<Register> {
        self.step(|to| match second {
            None => Step::Item(to, array, first),
            Some(second) => Step::Entry(to, array, first, second),
        })
    }

    fn dyad(&mut self, function: ScalarDyad, left: Register, right: Register) -> Option<Register> {
        self.step(|to| match function {
            ScalarDyad::Plus => Step::Plus(to, left, right),
            ScalarDyad::Minus => Step::Minus(to, left, right),
            ScalarDyad::Times => Step::Times(to, left, right),
            ScalarDyad::Equal => Step::Equal(to, left, right),
            _ => Step::Dyad(to, function, left, right),
        })
    }

    /// Takes what is on top, which may have been there before the formula began.
    fn pop(&mut self) -> Held {
        self.stack.pop().unwrap_or_else(|| {
            self.taken += 1;
            Held::Unread(Source::Stack(self.taken - 1))
        })
    }

    fn array(&mut self) -> Option<Source> {
        match self.pop() {
            Held::Unread(source) => Some(source),
            Held::In(_) => None,
        }
    }

    fn scalar(&mut self) -> Option<Register> {
        match self.pop() {
            Held::In(register) => Some(register),
            Held::Unread(Source::Local(slot)) => self.step(|to| Step::Local(to, slot)),
            Held::Unread(Source::Global(link)) => self.step(|to| Step::Global(to, link)),
            Held::Unread(source) => self.step(|to| Step::Load(to, source)),
        }
    }

    fn constant(&mut self, x: f64) -> Option<Held> {
        let holds_it =
            |&&register: &&Register| self.registers.get(register).to_bits() == x.to_bits();
        if let Some(&register) = self.constants.iter().find(holds_it) {
            return Some(Held::In(register));
        }
        let register = self.fresh_register()?;
        self.registers.set(register, x);
        self.constants.push(register);
        Some(Held::In(register))
    }

    /// The register that holds the result of a step. It is added unless it has been done already.
    fn step(&mut self, step: impl Fn(Register) -> Step) -> Option<Register> {
        if let Some(register) = (0..self.used).find(|&to| self.steps.contains(&step(to))) {
            return Some(register);
        }
        let register = self.fresh_register()?;
        self.steps.push(step(register));
        Some(register)
    }

    fn fresh_register(&mut self) -> Option<Register> {
        self.used += 1;
        (usize::from(self.used) <= Registers::COUNT).then_some(self.used - 1)
    }

    fn finish(self, displaced: Instruction, done: usize) -> Formula {
        let result = match self.stack[..] {
            [Held::In(register)] => Some(register),
            _ => None,
        };
        let Reader { steps, registers, taken, .. } = self;
        let is_chain = self.functions == self.scalar_functions;
        Formula { displaced, steps, registers, taken, result, done: done as u32, is_chain }
    }
}

fn source(place: Place) -> Option<Source> {
    match place {
        Place::Local(slot) => slot.try_into().ok().map(Source::Local),
        Place::Global(link) => link.try_into().ok().map(Source::Global),
        Place::Outer(depth, slot) => Some(Source::Outer(depth, slot.try_into().ok()?)),
        _ => None,
    }
}
