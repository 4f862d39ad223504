//! Reads the axis in `f[axis]`, and edits shapes along one.

use std::ops::Range;

use crate::array::{Shape, Value, checked_shape, shape_of, whole};
use crate::base::error::{Cause, Error, Result};
use crate::base::limits::Size;
use crate::prim::Settings;

/// The axis that a function works along.
#[derive(Clone, Copy)]
pub enum Axis<'a> {
    First,
    Last,
    Given(&'a Value),
}

impl Axis<'_> {
    /// The axis of an array of this rank, counted from 0. A scalar is taken as a vector.
    #[inline]
    pub fn of(self, settings: &Settings, rank: usize) -> Result<usize> {
        match self {
            Axis::First => Ok(0),
            Axis::Last => Ok(rank.saturating_sub(1)),
            Axis::Given(axis) => in_range(axis.to_integer("an axis")?, settings, rank.max(1)),
        }
    }
}

fn in_range(axis: i64, settings: &Settings, rank: usize) -> Result<usize> {
    let place = usize::try_from(axis.saturating_sub(settings.io().into())).ok();
    place.filter(|&place| place < rank).ok_or_else(|| {
        let shown = Value::from(axis).describe();
        let error = Error::rank(format!("there is no axis {shown} in an array of rank {rank}"));
        // With `⎕IO←0`, an axis one too high may as well come from a mistake about the rank.
        if axis == 0 && rank > 0 { for_origin_zero(error) } else { error }
    })
}

/// Adds to an error that its axes would have been right with `⎕IO←0`.
#[cold]
pub fn for_origin_zero(error: Error) -> Error {
    error
        .because(Cause::ZeroOrigin)
        .with_hint("Axes are counted from ⎕IO, which is 1 here. A book may assume ⎕IO←0.")
}

/// Distinct axes, counted from 0.
pub fn several(axes: &Value, settings: &Settings, rank: usize) -> Result<Shape> {
    let mut places = Shape::new();
    for axis in axes.to_integers("the axes")? {
        let place = in_range(axis, settings, rank)?;
        if places.contains(&place) {
            return Err(Error::domain(format!("axis {axis} is given twice")));
        }
        places.push(place);
    }
    Ok(places)
}

/// Where a new axis goes, if `axis` is a single fraction.
pub fn between(axis: &Value, settings: &Settings, rank: usize) -> Result<Option<usize>> {
    let fraction = axis.first().as_real().filter(|&x| axis.len() == 1 && whole(x).is_none());
    let Some(x) = fraction else { return Ok(None) };
    let place = (x - f64::from(settings.io())).ceil();
    if place < 0.0 || place > rank as f64 {
        let axis = axis.first().describe();
        let error = Error::rank(format!("axis {axis} is not next to an axis of rank {rank}"));
        return Err(if -1.0 < x && x < 0.0 { for_origin_zero(error) } else { error });
    }
    Ok(Some(place as usize))
}

/// `shape` with another length along `axis`. A scalar is taken as a vector.
#[inline(always)]
pub fn with_length(shape: &[usize], axis: usize, len: usize) -> Shape {
    shape_of(shape.len().max(1), |i| if i == axis { len } else { shape[i] })
}

/// The same, for a length that may be too big.
#[inline(always)]
pub fn with_size(shape: &[usize], axis: usize, len: Size) -> Result<Shape> {
    checked_shape(shape.len().max(1), |i| if i == axis { len } else { shape[i].into() })
}

/// `shape` with some neighbouring axes made into one.
pub fn merged(shape: &[usize], axes: Range<usize>) -> Result<Shape> {
    let rest = joined(&joined(&shape[..axes.start], &[1]), &shape[axes.end..]);
    with_size(&rest, axes.start, Size::product(&shape[axes]))
}

/// `shape` without `axis`.
#[inline(always)]
pub fn without(shape: &[usize], axis: usize) -> Shape {
    shape_of(shape.len().saturating_sub(1), |i| shape[i + (i >= axis) as usize])
}

#[inline(always)]
pub fn joined(first: &[usize], second: &[usize]) -> Shape {
    shape_of(first.len() + second.len(), |i| {
        if i < first.len() { first[i] } else { second[i - first.len()] }
    })
}
