//! What a function is made of, and what a call of it will do.

use crate::array::Value;
use crate::prim::{Operator, OperatorKind};
use crate::runtime::{Class, Closure, Form, Operand, Operation};
use crate::vm::Application;

/// An operator with primitive operands has quick ways, which arrays this large must not lose.
const LARGE: usize = 10_000;

pub type Parts<'a> = (OperatorKind, Option<&'a Operand>, Option<&'a Operand>);

/// The primitive operator that made a function, and its operands.
pub fn parts(function: &Operation) -> Option<Parts<'_>> {
    let Form::Derived(derived) = bare(function).0.form() else { return None };
    let kind = match bare(&derived.operator).0.form() {
        Form::Operator(operator) => operator.kind,
        Form::Primitive(slash) => Operator::find(slash.glyph)?.kind,
        _ => return None,
    };
    Some((kind, derived.left.as_ref(), derived.right.as_ref()))
}

/// A function without its namespace and its axis, and the axis.
pub fn bare(function: &Operation) -> (&Operation, Option<&Value>) {
    let function = function.unqualified();
    match function.form() {
        Form::Axis(inner, axis) => (inner, Some(axis)),
        Form::Derived(derived) => (function, bare(&derived.operator).1),
        _ => (function, None),
    }
}

/// The defined function or operator that a call runs.
pub fn defined(function: &Operation) -> Option<&Closure> {
    match function.unqualified().form() {
        Form::Derived(derived) => derived.operator.closure(),
        Form::Defined(closure) => Some(closure),
        _ => None,
    }
}

/// Whether a function is defined, or is `⍎`, or has such a part.
pub fn has_code(function: &Operation) -> bool {
    let mut found = function.closure().is_some() || is_execute(function);
    function.form().each_part(|part| found = found || has_code(part));
    found
}

pub fn is_execute(function: &Operation) -> bool {
    function.unqualified().as_primitive().is_some_and(|primitive| !primitive.is_pure())
}

pub fn is_operator(operation: &Operation) -> bool {
    matches!(operation.class(), Class::MonadicOperator | Class::DyadicOperator)
}

pub fn namespaces_around(function: &Operation) -> usize {
    match function.form() {
        Form::Qualified(_, inner) => 1 + namespaces_around(inner),
        _ => 0,
    }
}

/// Whether there is anything to see inside a call that its picture does not show.
pub fn has_steps(call: &Application) -> bool {
    use OperatorKind::*;
    let function = call.function.unqualified();
    if let Some(closure) = defined(function) {
        let definition = &closure.program.definition;
        return definition.is_dfn() || definition.is_users_function();
    }
    let Some((kind, left, right)) = parts(function) else {
        return matches!(function.form(), Form::Atop(..) | Form::Fork(..)) || is_execute(function);
    };
    let is_primitive =
        |f: &Operand| f.function().is_some_and(|f| bare(f).0.as_primitive().is_some());
    let is_large = call.left.iter().chain([&call.right]).any(|array| array.len() > LARGE);
    match (kind, right.and_then(Operand::array)) {
        (Commute, _) => left.is_some_and(|f| f.array().is_none()),
        (Jot | Behind | Over, _) | (Rank, None) => true,
        (Reduce | ReduceFirst | Scan | ScanFirst | Outer | Inner, _) => {
            !left.into_iter().chain(right).all(is_primitive)
        }
        (Power, Some(times)) => times.to_integer("").is_ok_and(|times| times > 0),
        (Variant | Spawn | IBeam, _) => false,
        _ => !is_large || has_code(function),
    }
}

/// How many calls an operator will make of its operand, where that is easy to tell.
pub fn count_calls(call: &Application) -> Option<usize> {
    let (left, right) = (call.left.as_ref().map(Value::len), call.right.len());
    match parts(&call.function)? {
        (OperatorKind::Each, ..) => Some(left.unwrap_or(1).max(right)),
        (OperatorKind::Outer, ..) => left?.checked_mul(right),
        (OperatorKind::Reduce | OperatorKind::ReduceFirst, ..) if call.right.rank() == 1 => {
            right.checked_sub(1).filter(|_| left.is_none())
        }
        (OperatorKind::Power, _, Some(Operand::Array(times))) => {
            usize::try_from(times.to_integer("").ok()?).ok()
        }
        _ => None,
    }
}
