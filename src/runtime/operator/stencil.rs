//! `⌺`, which applies a function to overlapping windows of an array.
//!
//! `f⌺3⊢1 2 3` mixes `1 f 0 1 2`, `0 f 1 2 3` and `¯1 f 2 3 0`. The left argument says how much of
//! the window is padding, and at which end.

use std::rc::Rc;

use super::{Call, value_task};
use crate::array::{Array, Builder, Shape, Value, cell_size, count_items, shape_of};
use crate::base::error::{Error, Result};
use crate::base::limits::{self, Size};
use crate::prim::structure::axis::joined;
use crate::prim::structure::take::{Window, view};
use crate::prim::structure::{mix, reshape_to};
use crate::runtime::{Operation, Reply};

/// The windows, which move along the leading axes of an array.
pub struct Windows {
    pub sizes: Shape,
    pub steps: Shape,
    /// How many there are along each of those axes.
    pub frame: Shape,
    /// Padding once makes every window a plain part of one array.
    pub padded: Rc<Array>,
}

impl Windows {
    /// How much of a window is padding, if it is `start` along an axis of `len` items. It is negative
    /// if that is at the far end.
    pub fn padding(start: usize, size: usize, len: usize) -> i64 {
        let first = start as i64 - (size as i64 - 1) / 2;
        if first < 0 { -first } else { (len as i64 - first - size as i64).min(0) }
    }

    pub fn new(operand: &Value, array: &Value) -> Result<Windows> {
        let axes = operand.shape().last().copied().unwrap_or(1);
        let numbers =
            reshape_to(&[operand.len()], operand.clone())?.to_sizes("the right operand of ⌺")?;
        if operand.rank() > 2 || axes > array.rank() || !(axes..=2 * axes).contains(&numbers.len())
        {
            let (operand, array) = (operand.describe(), array.describe());
            return Err(Error::length(format!(
                "⌺ needs a size, and perhaps a step below it, for leading axes of {array}, not {operand}"
            )));
        }
        let sizes = shape_of(axes, |axis| numbers[axis].clamped());
        let steps =
            shape_of(axes, |axis| numbers.get(axes + axis).map_or(1, |step| step.clamped()));
        let mut frame = Shape::new();
        for (axis, &len) in array.shape()[..axes].iter().enumerate() {
            let (size, step) = (sizes[axis], steps[axis]);
            if size == 0 || step == 0 || size / 2 > len {
                let given = numbers[axis];
                return Err(Error::domain(format!(
                    "a window of {given} cannot move along {len} items"
                )));
            }
            frame.push((len + size % 2 - 1).div_ceil(step));
        }
        let widened = |(axis, len): (usize, &usize)| {
            let margin = sizes.get(axis).map_or(0, |size| (size - 1) / 2);
            Window { start: -(margin as i64), len: Size::from(margin) * 2 + *len }
        };
        let whole: Vec<Window> = array.shape().iter().enumerate().map(widened).collect();
        Ok(Windows { padded: view(array.clone(), &whole)?.into_array(), sizes, steps, frame })
    }
}

/// `f⌺sizes`
pub fn stencil(f: Operation, sizes: &Value, call: Call) -> Result<Reply> {
    call.refuse_left("⌺")?;
    let Windows { sizes, steps, frame, padded } = Windows::new(sizes, &call.right)?;
    let (caller, shape, axes) = (call.caller, Shape::from_slice(call.right.shape()), sizes.len());
    let (cell, count) = (joined(&sizes, &shape[axes..]), count_items(&frame)?);
    // A window is runs of items, which start at the same distances from its first.
    let stride = |axis: usize| cell_size(&padded.shape()[axis + 1..]);
    let strides = shape_of(axes, |axis| if padded.is_empty() { 0 } else { stride(axis) });
    let (outer, run) = cell.split_at(axes.saturating_sub(1));
    let (mut runs, run) = (limits::vec_for(count_items(outer)?)?, count_items(run)?);
    runs.extend((0..count_items(outer)?).map(|i| {
        let place = |(start, rest), (len, stride)| (start + rest % len * stride, rest / len);
        outer.iter().zip(&strides).rev().fold((0, i), place).0
    }));
    value_task(async move {
        let (mut padding, mut left) = (vec![0; axes], None);
        let mut results = Builder::new(count)?;
        for i in 0..count {
            limits::poll_at(i)?;
            let (mut rest, mut corner) = (i, 0);
            for axis in (0..axes).rev() {
                let start = rest % frame[axis] * steps[axis];
                let fill = Windows::padding(start, sizes[axis], shape[axis]);
                if std::mem::replace(&mut padding[axis], fill) != fill {
                    left = None;
                }
                (corner, rest) = (corner + start * strides[axis], rest / frame[axis]);
            }
            if left.is_none() {
                left = Some(Value::vector(padding.iter().copied())?);
            }
            let mut window = padded.blank_like(&cell)?;
            window.copy_runs(
                &padded,
                run,
                runs.iter().enumerate().map(|(i, from)| (corner + from, i * run)),
            );
            results.push(caller.value(&f, left.clone(), window.finish()).await?);
        }
        mix::mix(results.finish(&frame)?)
    })
}
