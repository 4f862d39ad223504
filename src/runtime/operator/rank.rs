//! `⍤`, which applies a function to the cells of an array and mixes the results.
//!
//! In `f⍤1⊢2 3 4⍴x` the cells are rows of 4, and the frame that holds them has the shape `2 3`.

use std::rc::Rc;

use super::{Call, each, task};
use crate::array::{Array, Shape, Value, count_items, describe_shape, shape_of};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::prim::structure::{mix, reshape_to};
use crate::runtime::{Operation, Outcome, Reply};

/// An argument cut into cells.
pub struct Cut {
    pub array: Rc<Array>,
    /// How many of its axes are the frame.
    pub frame: usize,
}

impl Cut {
    fn new(value: Value, rank: i64) -> Cut {
        let all = value.rank() as i64;
        let frame = if rank < 0 { rank.saturating_neg().min(all) } else { all - rank.min(all) };
        Cut { array: value.into_array(), frame: frame as usize }
    }

    pub fn frame(&self) -> &[usize] {
        &self.array.shape()[..self.frame]
    }

    pub fn cell_shape(&self) -> &[usize] {
        &self.array.shape()[self.frame..]
    }

    pub fn whole(&self) -> Value {
        self.array.clone().into()
    }

    fn cell(&self, i: usize) -> Result<Value> {
        if self.frame == 0 { Ok(self.whole()) } else { self.array.cell(i, self.cell_shape()) }
    }

    /// The first cell, or one of fill if there is none.
    fn typical_cell(&self) -> Result<Value> {
        if self.frame().contains(&0) {
            reshape_to(self.cell_shape(), self.whole())
        } else {
            self.cell(0)
        }
    }
}

/// The arguments cut into cells of these ranks, and the frame that they agree on.
pub fn cut(ranks: &Value, left: Option<Value>, right: Value) -> Result<(Option<Cut>, Cut, Shape)> {
    let [monadic, left_rank, right_rank] = match ranks.to_integers("the right operand of ⍤")?[..]
    {
        [all] => [all; 3],
        [left, right] => [right, left, right],
        [monadic, left, right] => [monadic, left, right],
        _ => {
            return Err(Error::length(format!(
                "⍤ takes one, two or three ranks, not {}",
                ranks.len()
            )));
        }
    };
    let right = Cut::new(right, if left.is_some() { right_rank } else { monadic });
    let left = left.map(|left| Cut::new(left, left_rank));
    let frame: Shape = match left.as_ref().map(Cut::frame) {
        Some(frame) if right.frame == 0 => frame.into(),
        Some(frame) if !frame.is_empty() && frame != right.frame() => {
            let (a, b) = (describe_shape(frame), describe_shape(right.frame()));
            let message = format!(
                "the left argument has a frame of shape {a}, and the right one of shape {b}"
            );
            return Err(Error::shape(frame.len() != right.frame, message));
        }
        _ => shape_of(right.frame, |i| right.frame()[i]),
    };
    Ok((left, right, frame))
}

/// The arguments of the `i`th call.
pub fn cells(left: Option<&Cut>, right: &Cut, i: usize) -> Result<(Option<Value>, Value)> {
    Ok((left.map(|left| left.cell(i)).transpose()?, right.cell(i)?))
}

/// `f⍤ranks`
pub fn rank(f: Operation, ranks: &Value, Call { caller, left, right }: Call) -> Result<Reply> {
    let (left, right, frame) = cut(ranks, left, right)?;
    task(async move {
        let count = count_items(&frame)?;
        if count == 0 {
            let left = left.map(|left| left.typical_cell()).transpose()?;
            let cell = each::prototype(&caller, &f, left, right.typical_cell()?).await?;
            return mix::mix(Value::empty(&frame, cell)?).map(Outcome::Value);
        }
        let mut outcomes = each::Outcomes::new(count)?;
        for i in 0..count {
            limits::poll_at(i)?;
            let (left, right) = cells(left.as_ref(), &right, i)?;
            outcomes.add(caller.call(&f, left, right).await?);
        }
        outcomes.finish(count, |cells| mix::mix(cells.finish(&frame)?))
    })
}
