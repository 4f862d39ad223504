//! `¨ ∘. ⍤ / ⍣ @` with a dfn, as loops that the evaluator can turn by itself.
//!
//! A definition is a task, which is resumed through the mailbox after every call. A series is only
//! some counters, so the dfn's frame can take its next arguments straight from it.

use std::mem::take;

use crate::array::{Shape, Value, count_items};
use crate::base::error::Result;
use crate::base::limits;
use crate::prim::OperatorKind;
use crate::prim::structure::{mask, mix};
use crate::runtime::operator::each::{Outcomes, Pairs};
use crate::runtime::operator::rank::{Cut, cells, cut};
use crate::runtime::{Derived, Operand, Operation, Outcome};

pub struct Series {
    pub function: Operation,
    left: Option<Value>,
    right: Value,
    /// How many calls have been begun, and how many there will be.
    begun: usize,
    count: usize,
    kind: Kind,
}

enum Kind {
    Each(Pairs, Outcomes),
    /// The arguments cut into cells, and their frame.
    Rank(Option<Cut>, Cut, Shape, Outcomes),
    Reduce,
    Power,
    /// `new@f`, with the new items. It calls `f` once.
    At(Value),
}

impl Series {
    /// It takes the arguments, if it can stand in for this call.
    pub fn new(
        derived: &Derived,
        left: &mut Option<Value>,
        right: &mut Value,
    ) -> Result<Option<Box<Series>>> {
        use Operand::{Array, Function};
        use OperatorKind::*;
        let ((Some(Function(function)), _) | (_, Some(Function(function)))) =
            (&derived.left, &derived.right)
        else {
            return Ok(None);
        };
        let (Some((operator, None)), true) = (derived.kind(), function.is_dfn()) else {
            return Ok(None);
        };
        let each = |pairs: Pairs| {
            let count = count_items(&pairs.shape)?;
            Outcomes::new(count).map(|outcomes| (Kind::Each(pairs, outcomes), count))
        };
        let (kind, count) = match (operator, &derived.left, &derived.right, &*left) {
            (Each, ..) => each(Pairs::in_step(left.as_ref(), right)?)?,
            (Outer, _, _, Some(left)) => each(Pairs::table(left, right))?,
            (Rank, _, Some(Array(ranks)), _) => {
                let (left, right, frame) = cut(ranks, left.clone(), right.clone())?;
                let count = count_items(&frame)?;
                (Kind::Rank(left, right, frame, Outcomes::new(count)?), count)
            }
            (Reduce | ReduceFirst, _, _, None) if right.rank() == 1 => {
                (Kind::Reduce, right.len().saturating_sub(1))
            }
            (Power, _, Some(Array(times @ Value::Number(x))), _) if times.ty().is_integer() => {
                (Kind::Power, x.get() as usize)
            }
            (At, Some(Array(new)), _, None) => (Kind::At(new.clone()), 1),
            _ => return Ok(None),
        };
        let series = || {
            Box::new(Series {
                function: function.clone(),
                left: left.take(),
                right: take(right),
                begun: 0,
                count,
                kind,
            })
        };
        Ok((count > 0).then(series))
    }

    pub fn has_begun(&self) -> bool {
        self.begun > 0
    }

    #[inline(always)]
    pub fn is_at_last_call(&self) -> bool {
        self.begun == self.count
    }

    pub fn first_call(&mut self) -> Result<(Option<Value>, Value)> {
        let so_far = match self.kind {
            Kind::Each(..) | Kind::Rank(..) => Value::default(),
            Kind::Reduce => self.right.get(self.count),
            Kind::Power => take(&mut self.right),
            Kind::At(_) => self.right.clone(),
        };
        self.arguments(so_far)
    }

    /// Takes the outcome of a call that is not the last, and gives the arguments of the next.
    #[inline(always)]
    pub fn next_call(&mut self, outcome: Outcome) -> Result<(Option<Value>, Value)> {
        limits::check_budget()?;
        let so_far = match &mut self.kind {
            Kind::Each(_, outcomes) | Kind::Rank(.., outcomes) => {
                outcomes.add(outcome);
                Value::default()
            }
            _ => outcome.value()?,
        };
        self.arguments(so_far)
    }

    #[inline(always)]
    fn arguments(&mut self, so_far: Value) -> Result<(Option<Value>, Value)> {
        self.begun += 1;
        Ok(match &self.kind {
            Kind::Rank(left, right, ..) => cells(left.as_ref(), right, self.begun - 1)?,
            Kind::Each(pairs, _) => {
                so_far.discard();
                pairs.get(self.begun - 1, self.left.as_ref(), &self.right)
            }
            Kind::Reduce => (Some(self.right.get(self.count - self.begun)), so_far),
            Kind::Power | Kind::At(_) => (self.left.clone(), so_far),
        })
    }

    /// Takes the outcome of the last call, and gives that of the whole.
    pub fn finish(&mut self, outcome: Outcome) -> Result<Outcome> {
        match std::mem::replace(&mut self.kind, Kind::Power) {
            Kind::Each(pairs, mut outcomes) => {
                outcomes.add(outcome);
                outcomes.finish(self.count, |items| items.finish(&pairs.shape))
            }
            Kind::Rank(_, _, frame, mut outcomes) => {
                outcomes.add(outcome);
                outcomes.finish(self.count, |cells| mix::mix(cells.finish(&frame)?))
            }
            Kind::Reduce => Ok(Outcome::Value(outcome.value()?.enclose())),
            Kind::Power => Ok(outcome),
            Kind::At(new) => {
                mask::store(take(&mut self.right), &outcome.value()?, &new).map(Outcome::Value)
            }
        }
    }
}
