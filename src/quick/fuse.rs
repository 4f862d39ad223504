//! Runs a chain of scalar functions on large arrays, one block of items at a time.
//!
//! `a+b×c` on a million items would write all of `b×c` out to memory, and read it back. A block of
//! it stays in the processor's cache. The functions are the ordinary ones, so the answer is the same.

use std::rc::Rc;

use super::formula::from_register;
use crate::array::{Array, Draft, Type, Value};
use crate::base::error::Result;
use crate::base::limits;
use crate::prim::{ScalarDyad, Settings, scalar};
use crate::runtime::{Formula, Register, Registers, Source, Step};

/// The bytes in a block of the widest argument.
const BLOCK: usize = 1 << 14;

/// Smaller arrays fit the cache as they are.
const WORTH_FUSING: usize = 1 << 18;

#[inline]
pub fn is_worth_it(array: &Array) -> bool {
    array.len() * array.ty().width() >= WORTH_FUSING
}

/// The value of a formula that [is a chain](Formula::is_chain), if its arrays are flat and of one shape.
pub fn chain(
    formula: &Formula,
    settings: &Settings,
    read: impl Fn(Source) -> Option<Value>,
) -> Option<Value> {
    let constant = |i| from_register(formula.registers.get(i as Register));
    let mut values: [Value; Registers::COUNT] = std::array::from_fn(constant);
    let mut arrays: Vec<(Register, Rc<Array>)> = Vec::new();
    for &step in &formula.steps {
        let (Step::Local(to, _) | Step::Global(to, _) | Step::Load(to, _)) = step else { continue };
        match read(step.source()?)? {
            Value::Array(array) => arrays.push((to, array)),
            scalar => values[to as usize] = scalar,
        }
    }
    let shape = arrays.first()?.1.shape();
    if arrays.iter().any(|(_, array)| array.shape() != shape || array.ty() == Type::Nested) {
        return None;
    }
    in_blocks(formula, settings, &arrays, &mut values).ok()?
}

fn in_blocks(
    formula: &Formula,
    settings: &Settings,
    arrays: &[(Register, Rc<Array>)],
    values: &mut [Value],
) -> Result<Option<Value>> {
    let (model, Some(result)) = (&arrays[0].1, formula.result) else { return Ok(None) };
    let block = BLOCK / arrays.iter().map(|(_, array)| array.ty().width()).fold(1, usize::max);
    let (last_uses, mut out) = (last_uses(formula), None::<Draft>);
    for start in (0..model.len()).step_by(block) {
        limits::poll()?;
        let len = block.min(model.len() - start);
        for (to, array) in arrays {
            values[*to as usize] = match array.ty() {
                Type::Bit => array.section(start, &[len])?,
                _ => array.borrowed(start, &[len]),
            };
        }
        for (i, &step) in formula.steps.iter().enumerate() {
            let get = |register: Register| values[register as usize].clone();
            let (to, value, used) = match (step, as_dyad(step)) {
                (_, Some((to, f, a, b))) => {
                    (to, scalar::dyad(f, settings, get(a), get(b))?, [a, b])
                }
                (Step::Monad(to, f, a), _) => (to, scalar::monad(f, settings, get(a))?, [a, a]),
                _ => continue,
            };
            // A block that is finished with is freed, so that the next result takes its place in the cache.
            for register in used.map(usize::from) {
                if last_uses[register] == i && !values[register].is_simple_scalar() {
                    values[register] = Value::default();
                }
            }
            values[to as usize] = value;
        }
        let Value::Array(part) = std::mem::take(&mut values[result as usize]) else {
            return Ok(None);
        };
        let whole = match &mut out {
            Some(whole) if whole.ty().join(part.ty()) == whole.ty() => whole,
            _ => {
                let ty = out.as_ref().map_or(part.ty(), |whole| whole.ty().join(part.ty()));
                let mut wider = Array::blank(ty, model.shape())?;
                out.iter().for_each(|done| wider.copy_from(done, 0, 0, start));
                out.insert(wider)
            }
        };
        whole.copy_from(&part, 0, start, len);
    }
    Ok(out.map(Draft::finish))
}

fn as_dyad(step: Step) -> Option<(Register, ScalarDyad, Register, Register)> {
    Some(match step {
        Step::Plus(to, a, b) => (to, ScalarDyad::Plus, a, b),
        Step::Minus(to, a, b) => (to, ScalarDyad::Minus, a, b),
        Step::Times(to, a, b) => (to, ScalarDyad::Times, a, b),
        Step::Equal(to, a, b) => (to, ScalarDyad::Equal, a, b),
        Step::Dyad(to, function, a, b) => (to, function, a, b),
        _ => return None,
    })
}

/// For each register, the last step that reads it.
fn last_uses(formula: &Formula) -> [usize; Registers::COUNT] {
    let mut last = [0; Registers::COUNT];
    for (i, &step) in formula.steps.iter().enumerate() {
        match (step, as_dyad(step)) {
            (_, Some((_, _, a, b))) => (last[a as usize], last[b as usize]) = (i, i),
            (Step::Monad(_, _, a), _) => last[a as usize] = i,
            _ => {}
        }
    }
    last
}
