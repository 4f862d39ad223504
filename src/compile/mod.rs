//! Binds a step's tokens to instructions, given the classes that its names have now.
//!
//! Tokens alone do not say what a line does. `a b` has two quite different meanings:
//!
//! ```text
//! a is an array:     load b, load a, Strand(2)
//! a is a function:   load b, load a, Call
//! ```
//!
//! So a step is bound only when it first runs, and each load checks that it finds what it expects.
//!
//! The binder reads from right to left, and emits each load as it meets the name. So the code up to
//! any load depends only on the classes of the loads before it. When a load finds another class,
//! the step is bound again with those earlier classes replayed, and the run goes on from the same
//! load in the new code, with the stacks as they are. Nothing is evaluated twice: if `a` above has
//! become a function, the run goes over to the second line at `load a`, with `b` already loaded.

mod assignment;
mod atom;
mod emitter;
mod errors;
mod expression;
mod selection;
mod shortcuts;
mod step;
mod target;

use std::rc::Rc;

use crate::base::error::Result;
use crate::base::limits;
use crate::base::source::Symbol;
use crate::runtime::{Binding, Class, Code, Place, Program, SystemName};
use emitter::Binder;
pub use errors::certain_errors;

/// About what an instruction costs, with its spans and whatever it points to.
const INSTRUCTION_FOOTPRINT: usize = 64;

/// The evaluator, as the binder sees it.
pub trait Names {
    /// What is in a place now. It is only a guess at what will be there when the load runs.
    fn peek(&self, place: Place) -> Binding;

    fn system(&self, name: Symbol) -> Option<&'static SystemName>;

    /// Whether `⎕FR` is 1287.
    fn is_decimal(&self) -> bool {
        false
    }
}

/// What is being bound.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub program: &'a Rc<Program>,
    pub names: &'a dyn Names,
    /// Whether every call must go through the evaluator, to be reported.
    pub traced: bool,
}

/// The address of a step, which is bound now if it has not been. It fails only for want of memory.
pub fn entry(subject: Subject, code: &mut Code, step: usize) -> Result<u32> {
    code.entries.resize(subject.program.definition.steps.len(), None);
    if let Some(address) = code.entries[step] {
        return Ok(address);
    }
    let address = code.instructions.len() as u32;
    code.entries[step] = Some(address);
    Binder::new(subject, code, step, Vec::new())
        .bind()
        .inspect_err(|_| code.entries[step] = None)?;
    Ok(address)
}

/// The address of a twin of the check at `address`, in code that expects the class it `found`.
pub fn alternative(subject: Subject, code: &mut Code, address: u32, found: Class) -> Result<u32> {
    if let Some(&twin) = code.alternatives.get(&(address, found)) {
        return Ok(twin);
    }
    limits::poll()?;
    let bound = code.bound_at(address);
    let earlier = bound.checks.iter().take_while(|check| check.0 < address).map(|check| check.1);
    let replay: Vec<Class> = earlier.chain([found]).collect();
    let (check, step) = (replay.len() - 1, code.spans[address as usize].step as usize);
    let before = code.instructions.len();
    Binder::new(subject, code, step, replay).bind()?;
    let added = (code.instructions.len() - before) * INSTRUCTION_FOOTPRINT;
    code.charge.set(code.charge.bytes() + added);
    let twin = code.bound[code.bound.len() - 1].checks[check].0;
    code.alternatives.insert((address, found), twin);
    Ok(twin)
}
