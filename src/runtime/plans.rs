//! What the binder leaves for a short cut, where that is too much to fit an instruction.

use std::cell::Cell;

use super::{Instruction, Place};
use crate::prim::{Primitive, ScalarDyad, ScalarMonad};

/// A run of instructions, written again as steps on registers: see `quick/formula.rs`.
pub struct Formula {
    /// The first of the instructions.
    pub displaced: Instruction,
    pub steps: Vec<Step>,
    /// Those that no step writes hold the constants.
    pub registers: Registers,
    /// How many arrays it takes from the stack.
    pub taken: u8,
    /// The register to push, unless the last step is an assignment.
    pub result: Option<Register>,
    /// The address after the instructions.
    pub done: u32,
    /// Whether it is a chain of scalar functions, and so makes sense for whole arrays too.
    pub is_chain: bool,
}

pub type Register = u8;

#[derive(Default)]
pub struct Registers([Cell<f64>; Registers::COUNT]);

impl Registers {
    pub const COUNT: usize = 32;

    #[inline(always)]
    pub fn get(&self, register: Register) -> f64 {
        self.0[register as usize % Registers::COUNT].get()
    }

    #[inline(always)]
    pub fn set(&self, register: Register, x: f64) {
        self.0[register as usize % Registers::COUNT].set(x)
    }
}

/// Where a step finds an array.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Local(u16),
    Global(u16),
    Outer(u8, u16),
    Constant(u16),
    /// This far below the top of the stack.
    Stack(u8),
}

/// The first register is the one that is written.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
pub enum Step {
    Local(Register, u16),
    Global(Register, u16),
    Load(Register, Source),
    // The commonest functions have steps of their own, which spares a second choice.
    Plus(Register, Register, Register),
    Minus(Register, Register, Register),
    Times(Register, Register, Register),
    Equal(Register, Register, Register),
    Dyad(Register, ScalarDyad, Register, Register),
    Monad(Register, ScalarMonad, Register),
    Tally(Register, Source),
    First(Register, Source),
    /// `vector[i]`
    Item(Register, Source, Register),
    /// `matrix[i;j]`
    Entry(Register, Source, Register, Register),
    /// `vector[i]←new`, or with a second index, `matrix[i;j]←new`. It is always the last step.
    Store {
        new: Register,
        array: Source,
        first: Register,
        second: Option<Register>,
    },
}

impl Step {
    /// What it loads, if it is a load.
    #[inline]
    pub fn source(self) -> Option<Source> {
        match self {
            Step::Local(_, slot) => Some(Source::Local(slot)),
            Step::Global(_, link) => Some(Source::Global(link)),
            Step::Load(_, source) => Some(source),
            _ => None,
        }
    }
}

/// A selective assignment whose places can be worked out from the shapes: see `quick/amend.rs`.
pub struct Amendment {
    pub place: Place,
    /// From the name outward.
    pub narrowings: Vec<Narrowing>,
    /// How many left arguments and indices they have. The first to be used is lowest on the stack.
    pub arguments: usize,
    /// The function of a modified assignment.
    pub modifier: Option<&'static Primitive>,
    /// The address after the assignment, once that has been bound.
    pub done: Option<u32>,
}

/// One function of a selection.
#[derive(Clone, Copy, PartialEq)]
pub enum Narrowing {
    /// `⊃x`
    First,
    /// `a⊃x`
    Pick,
    /// `a↑x`, `a↓x`, `a⌷x` or `a/x`.
    Dyad(char),
    /// `x[a;b]`. Bit `i` of `given` is set if slot `i` is not elided.
    Index { slots: u8, given: u16 },
}
