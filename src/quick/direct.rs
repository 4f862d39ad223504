//! Applies a function that is built only from primitives, without a frame. None of its parts can
//! need the evaluator, and [`Operation::is_direct`] limits how deep they nest.

use std::task::{Context, Poll, Waker};

use super::Here;
use crate::array::Value;
use crate::base::error::Result;
use crate::prim::OperatorKind::{At, Commute, Jot, Over, Rank};
use crate::prim::structure::mask;
use crate::runtime::Operand::{Array, Function};
use crate::runtime::operator::{self, Call};
use crate::runtime::{Caller, Derived, Form, Operation, Reply};

#[inline]
pub fn call(here: Here, function: &Operation, left: Option<Value>, right: Value) -> Result<Value> {
    let (result, blamed) = match function.form() {
        Form::Primitive(primitive) => (primitive.call(&here.space.settings, left, right), function),
        // The caret goes under the `+` of `+/`.
        Form::Derived(Derived { left: Some(Function(f)), right: None, .. }) => {
            (compound(here, function, left, right), f)
        }
        _ => return compound(here, function, left, right),
    };
    result.map_err(|error| match blamed.as_primitive() {
        Some(primitive) => error.in_primitive(primitive.glyph),
        None => error,
    })
}

#[inline]
fn compound(
    here: Here,
    function: &Operation,
    mut left: Option<Value>,
    mut right: Value,
) -> Result<Value> {
    let monad = |f, right| call(here, f, None, right);
    let dyad = |f, left, right| call(here, f, Some(left), right);
    match function.form() {
        Form::Derived(derived) => {
            if let Some(result) = super::offer(here, derived, &mut left, &mut right)? {
                return Ok(result);
            }
            match (derived.kind(), &derived.left, &derived.right, left) {
                (Some((Commute, _)), Some(Function(f)), _, left) => {
                    dyad(f, right.clone(), left.unwrap_or(right))
                }
                (Some((Jot, _)), Some(Array(a)), Some(Function(f)), None) => {
                    dyad(f, a.clone(), right)
                }
                (Some((Jot, _)), Some(Function(f)), Some(Array(b)), None) => {
                    dyad(f, right, b.clone())
                }
                (Some((Jot, _)), Some(Function(f)), Some(Function(g)), left) => {
                    call(here, f, left, monad(g, right)?)
                }
                (Some((At, _)), Some(Array(new)), Some(Function(test)), None) => {
                    let flags = monad(test, right.clone())?;
                    mask::store(right, &flags, new)
                }
                (Some((Over, _)), Some(Function(f)), Some(Function(g)), Some(left)) => {
                    let right = monad(g, right)?;
                    dyad(f, monad(g, left)?, right)
                }
                (Some((Rank, _)), Some(Function(f)), Some(Function(g)), left) => {
                    monad(f, call(here, g, left, right)?)
                }
                (.., left) => by_definition(here, function, left, right),
            }
        }
        Form::Atop(f, g) => monad(f, call(here, g, left, right)?),
        Form::Fork(Array(a), g, h) => dyad(g, a.clone(), call(here, h, left, right)?),
        Form::Fork(Function(f), g, h) => {
            let from_h = call(here, h, left.clone(), right.clone())?;
            dyad(g, call(here, f, left, right)?, from_h)
        }
        Form::Axis(f, axis) if let Some(primitive) = f.as_primitive() => {
            primitive.call_along(&here.space.settings, Some(axis), left, right)
        }
        _ => by_definition(here, function, left, right),
    }
}

/// Runs an operator's definition, and makes the calls that it asks for in place of the evaluator.
#[inline(never)]
fn by_definition(
    here: Here,
    function: &Operation,
    left: Option<Value>,
    right: Value,
) -> Result<Value> {
    let caller = Caller { mailbox: here.mailbox.clone(), space: here.space.clone() };
    let mut task = match operator::apply(function, Call { caller, left, right })? {
        Reply::Value(value) | Reply::Shy(value) => return Ok(value),
        Reply::Task(task) => task,
    };
    loop {
        if let Poll::Ready(outcome) = task.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return outcome?.value();
        }
        let operand = here.mailbox.function.take().expect("an operator asks only for calls");
        let (left, right) = here.mailbox.take_arguments();
        here.mailbox.put_value(call(here, &operand, left, right)?);
    }
}
