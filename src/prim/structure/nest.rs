//! Enlist, and the two ways of cutting an array into pieces.

use smallvec::SmallVec;

use super::axis::{self, Axis};
use super::catenate::put;
use super::replicate::{counts, places_of_ones};
use super::{ravel, reshape_to};
use crate::array::{Along, Array, Type, Value, checked_length, count_items, walk};
use crate::base::error::{Cause, Error, Result};
use crate::base::limits::{self, Size};
use crate::kernel::bits;
use crate::kernel::copy::Rows;
use crate::prim::Settings;

/// `∊⍵`
pub fn enlist(right: Value) -> Result<Value> {
    if right.ty() != Type::Nested || right.is_simple_scalar() {
        return ravel(right);
    }
    let (len, ty) = walk::summarise(
        &right,
        |leaf| (Size::from(leaf.len()), leaf.ty()),
        |a, b| match (a.0, b.0) {
            (_, Size(0)) => a,
            (Size(0), _) => b,
            _ => (a.0 + b.0, a.1.join(b.1)),
        },
        |array, (len, ty)| (if array.is_empty() { Size(0) } else { len }, ty),
    )?;
    let len = checked_length(len)?;
    if len == 0 {
        return Ok(Array::blank(if ty.is_char() { Type::C8 } else { Type::Bit }, &[0])?.finish());
    }
    let (mut out, mut at) = (Array::blank(ty, &[len])?, 0);
    walk::leaves(&right, |leaf| {
        put(&mut out, at, leaf);
        at += leaf.len();
        Ok(())
    })?;
    Ok(out.finish())
}

fn non_negative(left: &Value, what: &str) -> Result<std::rc::Rc<Array>> {
    left.require_vector(what)?;
    let counts = counts(left, what)?;
    match counts.range() {
        Some((..0, _)) => Err(Error::domain(format!("{what} cannot be negative"))),
        _ => Ok(counts),
    }
}

fn too_long(what: &str, given: usize, len: usize) -> Error {
    Error::length(format!("{what} has {given} items, but there are {len} to cut"))
        .because(Cause::Lengths(given, len))
}

/// `⍺⊂⍵`
pub fn partitioned_enclose(
    settings: &Settings,
    axis: Axis,
    left: &Value,
    right: Value,
) -> Result<Value> {
    const WHAT: &str = "the left argument of ⊂";
    let axis = axis.of(settings, right.rank())?;
    let array = if right.rank() == 0 { ravel(right)? } else { right }.into_array();
    let along = Along::new(array.shape(), axis);
    let left = if left.rank() == 0 { &reshape_to(&[along.len], left.clone())? } else { left };
    let dividers = non_negative(left, WHAT)?;
    if dividers.len() > along.len + 1 {
        return Err(too_long(WHAT, dividers.len(), along.len));
    }
    let starts = match dividers.ty() {
        Type::Bit => places_of_ones(dividers.words(), bits::count(dividers.words()))?,
        _ => {
            let counts = dividers.slice::<i32>().iter().map(|&count| count as usize);
            let places = counts.clone().enumerate().flat_map(|(i, n)| std::iter::repeat_n(i, n));
            crate::array::Indices::collect(checked_length(counts.sum())?, places)?
        }
    };
    let piece = |start: usize, end: usize| {
        let (count, len) = (along.outer, end - start);
        if array.rank() == 1 {
            return array.section(start, &[len]);
        }
        let mut out = array.blank_like(&axis::with_length(array.shape(), axis, len))?;
        let rows = Rows { count, len, from: start, from_step: along.len, to: 0, to_step: len };
        if !out.is_empty() {
            out.copy_rows(&array, rows.scaled(along.inner));
        }
        Ok(out.finish())
    };
    if starts.is_empty() {
        return Value::empty(&[0], piece(0, 0)?);
    }
    Value::from_fn(&[starts.len()], |i| {
        piece(starts[i] as usize, starts.get(i + 1).map_or(along.len, |&end| end as usize))
    })
}

/// Where each piece starts and ends.
type Pieces = SmallVec<[(u32, u32); 16]>;

/// `⍺⊆⍵`
pub fn partition(settings: &Settings, axis: Axis, left: &Value, right: Value) -> Result<Value> {
    const WHAT: &str = "the left argument of ⊆";
    if right.rank() == 0 {
        return Err(
            Error::rank("⊆ cannot cut a scalar").with_hint("Make it a vector with a comma.")
        );
    }
    let axis = axis.of(settings, right.rank())?;
    let len = right.shape()[axis];
    let left =
        if left.len() == 1 && left.rank() < 2 { &reshape_to(&[len], left.clone())? } else { left };
    let marks = non_negative(left, WHAT)?;
    if marks.len() != len {
        return Err(too_long(WHAT, marks.len(), len));
    }
    let mut pieces: Pieces = SmallVec::new();
    let check = |pieces: &Pieces| match pieces.len() % 1024 {
        1023 => limits::check_room(size_of_val(&pieces[..])).and(limits::poll()),
        _ => Ok(()),
    };
    if marks.ty() == Type::Bit {
        let mut end = 0;
        while let Some(start) =
            Some(bits::position(marks.words(), end, len, true)).filter(|&i| i < len)
        {
            end = bits::position(marks.words(), start, len, false);
            check(&pieces)?;
            pieces.push((start as u32, end as u32));
        }
    } else {
        let mut last = 0;
        for (i, &mark) in (0..).zip(marks.slice::<i32>()) {
            match pieces.last_mut() {
                _ if mark > last => {
                    check(&pieces)?;
                    pieces.push((i, i + 1))
                }
                Some(piece) if mark > 0 => piece.1 = i + 1,
                _ => {}
            }
            last = mark;
        }
    }
    let array = super::transpose::axis_to_end(right, axis)?.into_array();
    let shape = axis::with_length(array.shape(), array.rank() - 1, pieces.len());
    if count_items(&shape)? == 0 {
        return super::transpose::end_to_axis(Value::empty(&shape, array.section(0, &[0])?)?, axis);
    }
    let mut values = limits::vec_for(count_items(&shape)?)?;
    for row in (0..array.len()).step_by(len) {
        for &(start, end) in &pieces {
            limits::poll_at(values.len())?;
            values.push(array.section(row + start as usize, &[(end - start) as usize])?);
        }
    }
    super::transpose::end_to_axis(Array::from_values(&shape, values).finish(), axis)
}
