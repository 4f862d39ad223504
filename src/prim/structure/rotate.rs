//! Reverse and rotate.

use bytemuck::{cast_slice, cast_slice_mut};

use super::axis::{self, Axis};
use super::transpose::{axis_to_end, end_to_axis};
use crate::array::{Along, Array, Indices, Type, Value, by_width, describe_shape};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::kernel::bits;
use crate::kernel::copy::{self, Rows};
use crate::prim::Settings;

/// `⌽⍵`
pub fn reverse(settings: &Settings, axis: Axis, right: Value) -> Result<Value> {
    if let (Value::Array(array), Axis::First | Axis::Last) = (&right, axis)
        && let (&[..=0xffff], 1..=8) = (array.shape(), array.ty().width())
    {
        let mut out = Array::blank(array.ty(), array.shape())?;
        by_width!(array.ty(), T => copy::reverse_all::<T>(array.slice(), out.slice_mut()));
        return Ok(out.finish());
    }
    let along = Along::new(right.shape(), axis.of(settings, right.rank())?);
    let Some(array) = right.as_array().filter(|array| !array.is_empty() && along.len > 1) else {
        return Ok(right);
    };
    let whole = array.type_for_cells(along.inner);
    if along.inner > 1 && whole.is_none() {
        let places = Indices::collect(along.len, (0..along.len).rev())?;
        return Ok(array.gather(along, &places, array.shape())?.finish());
    }
    let (mut out, len) = (array.blank_like(array.shape())?, along.len);
    match whole.unwrap_or(array.ty()) {
        Type::Bit => {
            let (to, from) = (out.words_mut(), array.words());
            (0..along.outer).for_each(|row| bits::reverse(to, from, row * len, len));
        }
        Type::Nested => copy::reverse(array.stored(), len, out.stored_mut()),
        ty if along.outer == 1 => limits::in_chunks(len, 1, |part| {
            by_width!(ty, T => {
                let from = &cast_slice::<_, T>(array.bytes())[len - part.end..len - part.start];
                copy::reverse_all(from, &mut cast_slice_mut(out.bytes_mut())[part])
            });
            Ok(())
        })?,
        ty => {
            by_width!(ty, T => copy::reverse::<T>(cast_slice(array.bytes()), len, cast_slice_mut(out.bytes_mut())))
        }
    }
    Ok(out.finish())
}

/// `⍺⌽⍵`
pub fn rotate(settings: &Settings, axis: Axis, left: &Value, right: Value) -> Result<Value> {
    const WHAT: &str = "the left argument of ⌽";
    let axis = axis.of(settings, right.rank())?;
    if let (Value::Number(_), Value::Array(array), &[len @ 1..=usize::MAX]) =
        (left, &right, right.shape())
    {
        let by = left.to_integer(WHAT)?.rem_euclid(len as i64) as usize;
        let mut out = Array::blank(array.ty(), &[len])?;
        out.copy_from(array, by, 0, len - by);
        out.copy_from(array, 0, len - by, by);
        return Ok(out.finish());
    }
    let wanted = axis::without(right.shape(), axis);
    if left.len() != 1 && *left.shape() != *wanted {
        let (wanted_text, given) = (describe_shape(&wanted), describe_shape(left.shape()));
        let message = match wanted.is_empty() {
            true => format!("{WHAT} must be one number for a vector, but is {}", left.describe()),
            false => format!("{WHAT} must be one number or have shape {wanted_text}, not {given}"),
        };
        let same_rank = left.rank() == wanted.len();
        return Err(Error::shape(!same_rank, message));
    }
    let along = Along::new(right.shape(), axis);
    let amount = |i: usize| -> Result<usize> {
        Ok(left.get(i).to_integer(WHAT)?.rem_euclid(along.len.max(1) as i64) as usize)
    };
    let Some(array) = right.as_array().filter(|array| !array.is_empty()) else {
        (0..left.len()).try_for_each(|i| amount(i).map(drop))?;
        return Ok(right);
    };
    if left.len() == 1 && amount(0)? == 0 {
        return Ok(right);
    }
    // Columns are turned as rows, since a whole row can be copied at once.
    if left.len() > 1 && along.inner > 1 && along.len >= 16 {
        let rows = rotate(settings, Axis::Last, left, axis_to_end(right, axis)?)?;
        return end_to_axis(rows, axis);
    }
    let mut out = array.blank_like(array.shape())?;
    // Moves `count` vectors or blocks that are `step` apart and have cells of `cell` items.
    let mut turn = |start: usize, count: usize, cell: usize, by: usize| {
        let (step, head) = (along.block(), by * cell);
        let rows = |from, to, len| Rows { count, len, from, from_step: step, to, to_step: step };
        out.copy_rows(array, rows(start + head, start, step - head));
        out.copy_rows(array, rows(start, start + step - head, head));
    };
    if left.len() == 1 {
        turn(0, along.outer, along.inner, amount(0)?);
    } else if along.inner == 1 {
        for i in 0..along.outer {
            limits::poll_at(i)?;
            turn(i * along.len, 1, 1, amount(i)?);
        }
    } else {
        for i in 0..left.len() {
            limits::poll_at(i)?;
            let (start, by, step) = (along.start(i), amount(i)?, along.inner);
            let column = |from, to, count| {
                let (from, to) = (start + from * step, start + to * step);
                Rows { count, len: 1, from, from_step: step, to, to_step: step }
            };
            out.copy_rows(array, column(by, 0, along.len - by));
            out.copy_rows(array, column(0, along.len - by, by));
        }
    }
    Ok(out.finish())
}
