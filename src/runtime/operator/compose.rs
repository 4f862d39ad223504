//! Trains, the operators that glue functions together, and `⍣`.

use super::{Call, inverse, task};
use crate::array::Value;
use crate::base::error::Result;
use crate::base::limits;
use crate::runtime::{Operand, Operation, Outcome, Reply};

/// Calls `f` as the last thing that the derived function does.
fn finish_with(f: Operation, call: Call) -> Result<Reply> {
    task(async move { call.caller.call(&f, call.left, call.right).await })
}

/// `f⍨`
pub fn commute(f: Operation, call: Call) -> Result<Reply> {
    let right = call.left.unwrap_or_else(|| call.right.clone());
    finish_with(f, Call { caller: call.caller, left: Some(call.right), right })
}

/// `bound∘f` or `f∘bound`
pub fn bind(f: Operation, bound: Value, on_left: bool, call: Call) -> Result<Reply> {
    call.refuse_left("∘")?;
    let (left, right) = if on_left { (bound, call.right) } else { (call.right, bound) };
    finish_with(f, Call { caller: call.caller, left: Some(left), right })
}

/// `f∘g`
pub fn beside(f: Operation, g: Operation, Call { caller, left, right }: Call) -> Result<Reply> {
    task(async move { caller.call(&f, left, caller.value(&g, None, right).await?).await })
}

/// `f⍛g`
pub fn behind(f: Operation, g: Operation, Call { caller, left, right }: Call) -> Result<Reply> {
    task(async move {
        let left = caller.value(&f, None, left.unwrap_or_else(|| right.clone())).await?;
        caller.call(&g, Some(left), right).await
    })
}

/// `f⍥g`
pub fn over(f: Operation, g: Operation, Call { caller, mut left, right }: Call) -> Result<Reply> {
    task(async move {
        let right = caller.value(&g, None, right).await?;
        if let Some(given) = left {
            left = Some(caller.value(&g, None, given).await?);
        }
        caller.call(&f, left, right).await
    })
}

/// `f⍤g` or `(f g)`
pub fn atop(f: Operation, g: Operation, Call { caller, left, right }: Call) -> Result<Reply> {
    task(async move { caller.call(&f, None, caller.value(&g, left, right).await?).await })
}

/// `(f g h)`
pub fn fork(
    f: &Operand,
    g: &Operation,
    h: &Operation,
    Call { caller, left, right }: Call,
) -> Result<Reply> {
    let (f, g, h) = (f.clone(), g.clone(), h.clone());
    task(async move {
        let from_h = caller.value(&h, left.clone(), right.clone()).await?;
        let from_f = match f {
            Operand::Array(array) => array,
            Operand::Function(f) => caller.value(&f, left, right).await?,
        };
        caller.call(&g, Some(from_f), from_h).await
    })
}

/// Polls if it `is_time`, but fails a turn late. So a defined operand hears of an interrupt first,
/// and the debugger can go on from inside it.
fn poll_late(is_due: &mut bool, is_time: bool) -> Result<()> {
    if *is_due {
        limits::poll()?;
    }
    *is_due = is_time && limits::poll().is_err();
    Ok(())
}

/// `f⍣times`
pub fn power(f: Operation, times: &Value, Call { caller, left, right }: Call) -> Result<Reply> {
    let times = times.to_integer("the right operand of ⍣")?;
    let f = if times < 0 { inverse::inverse(&f, left.is_some(), &caller.space)? } else { f };
    task(async move {
        let (mut outcome, mut is_due) = (Outcome::Value(right), false);
        for turn in 0..times.unsigned_abs() {
            poll_late(&mut is_due, turn % 64 == 63)?;
            outcome = caller.call(&f, left.clone(), outcome.value()?).await?;
        }
        Ok(outcome)
    })
}

/// `f⍣test`
pub fn until(
    f: Operation,
    test: Operation,
    Call { caller, left, mut right }: Call,
) -> Result<Reply> {
    task(async move {
        let mut is_due = false;
        loop {
            poll_late(&mut is_due, true)?;
            let outcome = caller.call(&f, left.clone(), right.clone()).await?;
            let is_shy = matches!(outcome, Outcome::Shy(_));
            let next = outcome.value()?;
            if caller.value(&test, Some(next.clone()), right).await?.to_boolean("the test of ⍣")?
            {
                return Ok(if is_shy { Outcome::Shy(next) } else { Outcome::Value(next) });
            }
            right = next;
        }
    })
}
