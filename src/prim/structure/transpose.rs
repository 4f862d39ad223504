//! Transposes, with or without diagonals.

use std::ops::Range;

use smallvec::SmallVec;

use super::axis::for_origin_zero;
use crate::array::{Array, Shape, Type, Value, by_width, counted};
use crate::base::error::{Error, Result};
use crate::base::limits::{self, CHUNK};
use crate::kernel::transpose as kernel;
use crate::prim::Settings;

/// `⍉⍵`
pub fn reverse_axes(right: Value) -> Result<Value> {
    if let (Value::Array(array), &[rows @ 2..=usize::MAX, columns @ 2..=usize::MAX]) =
        (&right, right.shape())
    {
        let mut out = Array::blank(array.ty(), &[columns, rows])?;
        transpose_matrices(array, &mut out, [rows, columns])?;
        return Ok(out.finish());
    }
    let order: Shape = (0..right.rank()).rev().collect();
    move_axes(right, &order)
}

/// `⍺⍉⍵`
pub fn transpose(settings: &Settings, left: &Value, right: Value) -> Result<Value> {
    let (given, rank) = (left.to_integers("the left argument of ⍉")?, right.rank());
    if given.len() != rank {
        let count = given.len();
        return Err(Error::length(format!(
            "⍉ was given {} for {}",
            counted(count, "place"),
            counted(rank, "axis")
        )));
    }
    let counted_from = |origin: i64| {
        let place = |axis: &i64| usize::try_from(axis.wrapping_sub(origin)).unwrap_or(rank);
        let order: Shape = given.iter().map(place).collect();
        let is_wrong = |&axis: &usize| axis >= rank || axis > 0 && !order.contains(&(axis - 1));
        (!order.iter().any(is_wrong)).then_some(order)
    };
    let origin = settings.io();
    let Some(order) = counted_from(origin.into()) else {
        let error = Error::domain(format!("the axes for ⍉ must run from {origin} without a gap"));
        return Err(if counted_from(0).is_some() { for_origin_zero(error) } else { error });
    };
    move_axes(right, &order)
}

/// Moves one axis to the end.
pub fn axis_to_end(value: Value, axis: usize) -> Result<Value> {
    let last = value.rank().saturating_sub(1);
    if axis == last {
        return Ok(value);
    }
    let order: Shape = (0..axis).chain([last]).chain(axis..last).take(value.rank()).collect();
    move_axes(value, &order)
}

/// Moves the last axis to the given place.
pub fn end_to_axis(value: Value, axis: usize) -> Result<Value> {
    if axis + 1 >= value.rank() {
        return Ok(value);
    }
    let order: Shape = (0..value.rank()).filter(|&i| i != axis).chain([axis]).collect();
    move_axes(value, &order)
}

/// Makes axis `i` axis `order[i]` of the result. Axes that go to one place give their diagonal.
pub fn move_axes(value: Value, order: &[usize]) -> Result<Value> {
    let Some(array) = value.as_array().filter(|_| !order.iter().copied().eq(0..order.len())) else {
        return Ok(value);
    };
    // If another axis is to come last, a transpose of matrices puts it there. What is left moves whole rows.
    let last = order.iter().position(|&place| place + 1 == order.len());
    if let Some(axis) = last.filter(|&axis| {
        array.len() > 256
            && !order[axis + 1..].iter().copied().eq(axis..order.len() - 1)
            && axis + 1 < order.len()
    }) {
        let rest: Shape = order
            .iter()
            .copied()
            .filter(|&place| place + 1 != order.len())
            .chain([order.len() - 1])
            .collect();
        return move_axes(axis_to_end(value, axis)?, &rest);
    }
    // The length of each axis of the result, and how far a step along it goes in the argument.
    let rank = order.iter().max().map_or(0, |last| last + 1);
    let mut axes: SmallVec<[(usize, usize); 4]> = SmallVec::from_elem((usize::MAX, 0), rank);
    // An empty array has nothing to step over, and the product of its other axes may be huge.
    let mut stride = usize::from(!array.is_empty());
    for (&len, &place) in array.shape().iter().zip(order).rev() {
        axes[place] = (axes[place].0.min(len), axes[place].1 + stride);
        stride *= len;
    }
    let mut out = array.blank_like(&axes.iter().map(|axis| axis.0).collect::<Shape>())?;
    if out.is_empty() {
        return Ok(out.finish());
    }
    axes.retain(|axis| axis.0 > 1);
    axes.dedup_by(|inner, outer| {
        let is_contiguous = outer.1 == inner.0 * inner.1;
        if is_contiguous {
            *outer = (outer.0 * inner.0, inner.1);
        }
        is_contiguous
    });
    match axes[..] {
        [(columns, 1), (rows, _)] | [_, (columns, 1), (rows, _)]
            if out.len() == array.len() && axes[axes.len() - 1].1 == columns =>
        {
            transpose_matrices(array, &mut out, [rows, columns])?
        }
        _ => copy_strided(array, &mut out, &axes)?,
    }
    Ok(out.finish())
}

/// Transposes each of the matrices that the array is made of.
fn transpose_matrices(array: &Array, out: &mut Array, shape: [usize; 2]) -> Result<()> {
    fn each<T>(
        from: &[T],
        to: &mut [T],
        shape: [usize; 2],
        transpose: impl Fn(&[T], &mut [T], Range<usize>),
    ) -> Result<()> {
        in_parts(from.len(), shape, |items, part| {
            transpose(&from[items.clone()], &mut to[items], part)
        })
    }
    match array.ty().width() {
        0 => in_parts(array.len(), shape, |items, part| {
            kernel::packed(array.words(), out.words_mut(), items.start, shape, part)
        }),
        1 if shape[0].min(shape[1]) >= 16 => {
            each(array.slice(), out.slice_mut(), shape, |a, b, part| {
                kernel::by_riffling::<u8, 16>(a, b, shape, part)
            })
        }
        2 if shape[0].min(shape[1]) >= 8 => {
            each(array.slice(), out.slice_mut(), shape, |a, b, part| {
                kernel::by_riffling::<u16, 8>(a, b, shape, part)
            })
        }
        1 => each(array.slice(), out.slice_mut(), shape, |a, b, part| {
            kernel::narrow(a, b, shape, part, |n| n as u8)
        }),

        4 => each(array.slice(), out.slice_mut(), shape, |a, b, part| {
            kernel::narrow(a, b, shape, part, |n| n)
        }),
        _ if array.ty() == Type::Nested => {
            each(array.stored(), out.stored_mut(), shape, |a, b, part| {
                kernel::any(a, b, shape, part)
            })
        }
        _ => by_width!(array.ty(), T => {
            each::<T>(array.slice(), out.slice_mut(), shape, |a, b, part| kernel::any(a, b, shape, part))
        }),
    }
}

/// Gives `work` the items of each matrix, with one part of its rows at a time, and polls between.
/// It does not use `limits::in_chunks`, which would cost a tiny matrix much of its time again.
#[inline(always)]
fn in_parts(
    len: usize,
    [rows, columns]: [usize; 2],
    mut work: impl FnMut(Range<usize>, Range<usize>),
) -> Result<()> {
    let size = rows * columns;
    let height = if size <= CHUNK { rows } else { (CHUNK / columns + 1).next_multiple_of(64) };
    let (mut start, mut top, mut moved) = (0, 0, 0);
    while start < len {
        if moved > CHUNK {
            limits::poll()?;
            moved = 0;
        }
        let bottom = rows.min(top + height);
        work(start..start + size, top..bottom);
        moved += (bottom - top) * columns;
        (start, top) = if bottom == rows { (start + size, 0) } else { (start, bottom) };
    }
    Ok(())
}

/// Copies along any axes, each given as a length and a stride.
fn copy_strided(array: &Array, out: &mut Array, mut axes: &[(usize, usize)]) -> Result<()> {
    let mut run = 1;
    if let [rest @ .., (len, 1)] = axes {
        (axes, run) = (rest, *len);
    }
    let (&(count, step), outer) = axes.split_last().unwrap_or((&(1, 0), &[]));
    for row in 0..out.len() / (count * run) {
        limits::poll_at(row)?;
        let place = |(start, rest), &(len, stride): &(usize, usize)| {
            (start + rest % len * stride, rest / len)
        };
        let (start, _) = outer.iter().rev().fold((0, row), place);
        out.copy_runs(array, run, (0..count).map(|i| (start + i * step, (row * count + i) * run)));
    }
    Ok(())
}
