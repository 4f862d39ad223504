//! Replicate, expand and where.

use std::rc::Rc;

use bytemuck::{cast_slice, cast_slice_mut};

use super::axis::{self, Axis};
use super::selection::{Places, Selection};
use super::take::{Window, view};
use super::{reshape_to, unravel};
use crate::array::{Along, Array, Indices, Type, Value, by_lane, by_width, checked_length};
use crate::base::error::{Cause, Error, Result};
use crate::base::limits::{self, Size};
use crate::kernel::{bits, compress};
use crate::prim::Settings;

/// Counts as bits if they are all 0 or 1, and otherwise as `I32`.
pub fn counts(value: &Value, what: &str) -> Result<Rc<Array>> {
    let array = value.to_integer_array(what, Error::ws_full)?;
    match array.ty() == Type::Bit || array.narrowest() == Type::Bit {
        true => array.cast(Type::Bit),
        false => array.cast(Type::I32),
    }
}

/// `⍺/⍵`
pub fn replicate(settings: &Settings, axis: Axis, left: &Value, right: Value) -> Result<Value> {
    let what =
        if let Axis::First = axis { "the left argument of ⌿" } else { "the left argument of /" };
    left.require_vector(what).map_err(|error| {
        error.with_hint(
            "A mask must be a vector. Work row by row with ⍤1, or ravel both with a comma.",
        )
    })?;
    let axis = axis.of(settings, right.rank())?;
    // As in `→condition/label`.
    if let (Some(times @ (0.0 | 1.0)), Value::Number(_)) = (left.as_real(), &right) {
        return Value::take_items(&mut [right][..times as usize]);
    }
    if let Value::Array(mask) = left
        && mask.ty() == Type::Bit
        && right.shape().get(axis) == Some(&mask.len())
    {
        return compress(mask, right, axis);
    }
    let along = Along::new(right.shape(), axis);
    if left.len() == 1 {
        let times = left.to_integer(what)?;
        let count = Size(times.unsigned_abs());
        let shape = axis::with_size(right.shape(), axis, count * along.len)?;
        return match times {
            1 => reshape_to(&shape, right),
            ..=-1 => Ok(Array::filled(&shape, &right.prototype()?)?.finish()),
            _ => {
                Ok(right.into_array().repeat_cells(along.inner, count.clamped(), &shape)?.finish())
            }
        };
    }
    let counts = counts(left, what)?;
    if along.len != 1 && along.len != counts.len() {
        let (given, len) = (counts.len(), along.len);
        let error =
            Error::length(format!("{what} has {given} items, but there are {len} to choose from"))
                .because(Cause::MaskLength(given, len));
        let fits_rows = axis > 0 && right.shape()[0] == given;
        let hint = match (fits_rows, given + 1 == len) {
            (true, false) => "/ chooses columns. To choose rows, use ⌿.",
            (true, true) => "/ chooses columns: for rows, use ⌿. If the mask is one short, pad it.",
            (false, true) => {
                "The mask is one short: pairs give one item fewer. Pad it, as in 0,mask."
            }
            (false, false) => return Err(error),
        };
        return Err(error.with_hint(hint));
    }
    if counts.ty() == Type::Bit && along.len == counts.len() {
        return compress(&counts, right, axis);
    }
    let counts = counts.cast(Type::I32)?;
    let cells = counts.slice::<i32>().iter().enumerate().map(|(i, &count)| {
        let cell = if along.len == 1 { 0 } else { i };
        (if count < 0 { along.len } else { cell }, count.unsigned_abs() as usize)
    });
    spread(right, axis, cells)
}

/// Keeps the cells along an axis where a `Bit` vector of the same length has a 1.
pub fn compress(mask: &Array, right: Value, axis: usize) -> Result<Value> {
    let (words, kept) = (mask.words(), bits::count(mask.words()));
    if let Value::Array(array) = &right
        && let (1, 1..=8, true) = (array.rank(), array.ty().width(), kept < mask.len())
    {
        let mut out = Array::blank(array.ty(), &[kept])?;
        by_width!(array.ty(), T => compress::compress::<T>(words, array.slice(), out.slice_mut()));
        return Ok(out.finish());
    }
    let along = Along::new(right.shape(), axis);
    let shape = axis::with_length(right.shape(), axis, kept);
    if kept == mask.len() {
        return reshape_to(&shape, right);
    }
    // For rows of bits, the mask is repeated, and applied to the ravel.
    if right.ty() == Type::Bit && along.inner == 1 && along.outer > 1 && kept > 0 {
        let mask = mask.cycled(&[right.len()])?;
        return reshape_to(&shape, compress(&mask, super::ravel(right)?, 0)?);
    }
    let array = right.into_array();
    let whole = array
        .type_for_cells(along.inner)
        .or((array.ty() == Type::Bit && along.inner == 1).then_some(Type::Bit));
    let Some(whole) = whole.filter(|_| along.outer == 1) else {
        return Ok(array.gather(along, &places_of_ones(words, kept)?, &shape)?.finish());
    };
    let mut out = array.blank_like(&shape)?;
    match whole {
        Type::Bit => {
            let mut writer = bits::Writer::new(out.words_mut());
            for (i, (mask, items)) in words.chunks(256).zip(array.words().chunks(256)).enumerate() {
                limits::poll_at(i)?;
                writer = compress::compress_bits(mask, items, writer);
            }
            writer.finish();
        }
        ty => {
            by_width!(ty, T => compress::compress::<T>(words, cast_slice(array.bytes()), cast_slice_mut(out.bytes_mut())))
        }
    }
    Ok(out.finish())
}

pub fn places_of_ones(words: &[u64], count: usize) -> Result<Indices> {
    let mut places = Indices::blank(count)?;
    compress::places_of_ones(words, 0, &mut places);
    Ok(places)
}

/// Each place, as many times as it is paired with.
fn repeated(cells: impl Iterator<Item = (usize, usize)> + Clone) -> Result<Indices> {
    const SHORT: usize = 8;
    let total = checked_length(cells.clone().map(|(_, times)| times).sum())?;
    let mut places = Indices::blank(total + SHORT)?;
    let (out, mut at) = (&mut *places, 0);
    for (place, times) in cells {
        // Writing too many, which the next run overwrites, avoids a branch on the count.
        out[at..at + SHORT].fill(place as i32);
        if times > SHORT {
            out[at..at + times].fill(place as i32);
        }
        at += times;
    }
    places.truncate(total);
    Ok(places)
}

/// Repeats cells along an axis. The cell just past the end stands for fill.
fn spread(
    right: Value,
    axis: usize,
    cells: impl Iterator<Item = (usize, usize)> + Clone,
) -> Result<Value> {
    let mut right = if right.rank() == 0 { reshape_to(&[1], right)? } else { right };
    let len = right.shape()[axis];
    if cells.clone().any(|(cell, _)| cell == len) {
        let padded = axis::with_length(right.shape(), axis, len + 1);
        right = view(right, &padded.iter().copied().map(Window::whole).collect::<Vec<_>>())?;
    }
    let places = repeated(cells)?;
    let (along, shape) =
        (Along::new(right.shape(), axis), axis::with_length(right.shape(), axis, places.len()));
    Ok(right.into_array().gather(along, &places, &shape)?.finish())
}

/// `⍺\⍵`
pub fn expand(settings: &Settings, axis: Axis, left: &Value, right: Value) -> Result<Value> {
    const WHAT: &str = "the left argument of \\";
    left.require_vector(WHAT)?;
    let axis = axis.of(settings, right.rank())?;
    if let (Value::Array(mask), Value::Array(items)) = (left, &right)
        && mask.ty() == Type::Bit
        && items.shape() == [bits::count(mask.words())]
    {
        let mut out = Array::filled(mask.shape(), &items.prototype()?)?.finish();
        let places = Places::Items(places_of_ones(mask.words(), items.len())?);
        Selection { shape: items.shape().into(), places }.store(&mut out, &right)?;
        return Ok(out);
    }
    let counts = left.to_integer_array(WHAT, Error::ws_full)?.cast(Type::I32)?;
    let counts = counts.slice::<i32>();
    let (len, wanted) =
        (Along::new(right.shape(), axis).len, counts.iter().filter(|&&n| n > 0).count());
    if len != 1 && len != wanted {
        return Err(Error::length(format!(
            "{WHAT} has places for {wanted} items, but there are {len}"
        )));
    }
    let cells = counts.iter().scan(0, |next, &count| {
        let cell = if count > 0 { *next } else { len };
        *next += (count > 0 && len > 1) as usize;
        Some((cell, count.unsigned_abs().max(1) as usize))
    });
    spread(right, axis, cells)
}

/// `⍸⍵`
pub fn indices(settings: &Settings, right: &Value) -> Result<Value> {
    let counts = counts(right, "the argument of ⍸")?;
    let places = if counts.ty() == Type::Bit {
        let count = bits::count(counts.words());
        if right.rank() == 1 {
            let mut out = Array::blank(Type::for_count(counts.len()), &[count])?;
            by_lane!(integers out.ty(), T => {
                compress::places_of_ones::<T>(counts.words(), settings.io(), out.slice_mut())
            });
            return Ok(out.finish());
        }
        places_of_ones(counts.words(), count)?
    } else if let Some((low @ ..0, _)) = counts.range() {
        return Err(Value::from(low).refused("the argument of ⍸ cannot be negative"));
    } else {
        repeated(counts.slice::<i32>().iter().map(|&count| count as usize).enumerate())?
    };
    match right.rank() {
        1 => places.to_value(settings.io(), right.len(), &[places.len()]),
        rank if places.is_empty() => Value::empty(&[0], reshape_to(&[rank], Value::default())?),
        _ => Value::from_fn(&[places.len()], |i| {
            unravel(settings, right.shape(), places[i] as usize)
        }),
    }
}
