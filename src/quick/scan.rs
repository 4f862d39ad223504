//! Scans that take one pass.

use std::rc::Rc;

use super::Offer;
use super::reduce::array_and_axis;
use crate::array::{Along, Array, Draft, Type, Value, by_lane};
use crate::base::error::Result;
use crate::base::limits;
use crate::kernel::arithmetic::Closed;
use crate::kernel::lane::Lane;
use crate::kernel::scan as kernel;
use crate::prim::scalar::flat::{self, Argument};
use crate::prim::structure::transpose::{axis_to_end, end_to_axis};
use crate::prim::{ScalarDyad, Settings};

pub(super) fn by_scalar_function(offer: &mut Offer) -> Result<Option<Value>> {
    match (offer.scalar_function(), &offer.left) {
        (Some(f), None) if let Some((array, axis)) = array_and_axis(offer)? => {
            scan(f, offer.settings(), array, axis)
        }
        _ => Ok(None),
    }
}

/// `f\[axis]`, for an array that is not empty.
pub fn scan(
    f: ScalarDyad,
    settings: &Settings,
    array: &Rc<Array>,
    axis: usize,
) -> Result<Option<Value>> {
    let along = Along::new(array.shape(), axis);
    match along.inner {
        _ if !array.ty().is_real() => Ok(None),
        1 => Ok(rows(f, settings, array, along.len)?.map(Draft::finish)),
        _ if let Some(closed @ (Closed::Plus | Closed::Maximum | Closed::Minimum)) = f.closed()
            && (along.inner >= 8 || array.len() <= 512 || array.ty() == Type::F64)
            && (array.ty() != Type::Bit || closed == Closed::Plus) =>
        {
            columns(closed, array, along)
        }
        64.. if along.outer == 1 && f.is_associative() => cells(f, settings, array, along),
        _ => {
            let moved = axis_to_end(array.clone().into(), axis)?.into_array();
            let scanned = rows(f, settings, &moved, along.len)?;
            scanned.map(|scanned| end_to_axis(scanned.finish(), axis)).transpose()
        }
    }
}

fn columns(f: Closed, array: &Array, along: Along) -> Result<Option<Value>> {
    let ty = if f == Closed::Plus { type_of_totals(array, along.len) } else { array.ty() };
    let mut out = array.to_type(ty)?;
    by_lane!(numbers ty, T => for block in out.slice_mut::<T>().chunks_mut(along.block()) {
        kernel::columns(f, block, along.inner);
        if !block[block.len() - along.inner..].iter().all(|last| last.to_f64().is_finite()) {
            return Ok(None);
        }
    });
    Ok(Some(out.finish()))
}

/// Scans down the first axis, a whole cell at a time.
fn cells(f: ScalarDyad, settings: &Settings, array: &Array, along: Along) -> Result<Option<Value>> {
    let (mut out, size) = (Array::blank(array.ty(), array.shape())?, along.inner);
    out.copy_from(array, 0, 0, size);
    for i in 1..along.len {
        limits::poll_at(i)?;
        let (above, cell) = (Argument::from(&out, (i - 1) * size), Argument::from(array, i * size));
        let Some(next) = flat::dyad(f, settings, above, cell, 1, &[size])? else { return Ok(None) };
        if next.ty() > out.ty() {
            let mut wider = Array::blank(next.ty(), array.shape())?;
            wider.copy_from(&out, 0, 0, i * size);
            out = wider;
        }
        out.copy_from(&next, 0, i * size, size);
    }
    Ok(Some(out.finish()))
}

fn rows(
    f: ScalarDyad,
    settings: &Settings,
    array: &Rc<Array>,
    len: usize,
) -> Result<Option<Draft>> {
    let is_boolean = || array.ty() == Type::Bit || array.narrowest() == Type::Bit;
    Ok(Some(match (f, f.gate()) {
        (ScalarDyad::Plus, _) => return totals(array, len),
        (ScalarDyad::Maximum | ScalarDyad::Minimum, _) if array.ty() != Type::Bit => {
            let (mut out, greatest) = (array.to_type(array.ty())?, f == ScalarDyad::Maximum);
            by_lane!(numbers out.ty(), T => kernel::extremes::<T>(out.slice_mut(), len, greatest));
            out
        }
        (_, Some(gate)) if is_boolean() => {
            let (bits, mut out) =
                (array.clone().cast(Type::Bit)?, Array::blank(Type::Bit, array.shape())?);
            let (from, to) = (bits.words(), out.words_mut());
            (0..array.len())
                .step_by(len)
                .for_each(|start| kernel::gate(gate, from, to, start, len));
            out
        }
        // `-\` is a running total with alternating signs.
        (ScalarDyad::Minus, _) if len >= 64 => {
            let signs =
                Value::vector([1, -1])?.into_array().cycled(&[len])?.cycled(array.shape())?;
            let signed = flat::dyad(
                ScalarDyad::Times,
                settings,
                Argument::from(array, 0),
                Argument::from(&signs, 0),
                1,
                array.shape(),
            )?;
            return signed.map_or(Ok(None), |signed| totals(&signed, len));
        }
        (ScalarDyad::Times | ScalarDyad::And | ScalarDyad::Or | ScalarDyad::Minus, _) => {
            let mut out = array.to_type(Type::F64)?;
            for row in out.slice_mut::<f64>().chunks_exact_mut(len) {
                for i in 1..len {
                    limits::poll_at(i)?;
                    let f = if f == ScalarDyad::Minus && i % 2 == 0 { ScalarDyad::Plus } else { f };
                    row[i] = f.real(settings, row[i - 1], row[i]);
                    if !row[i].is_finite() {
                        return Ok(None);
                    }
                }
            }
            out.narrowed()?
        }
        _ => return Ok(None),
    }))
}

/// A type that no total of `len` items can overflow.
fn type_of_totals(array: &Array, len: usize) -> Type {
    let bound = |(low, high): (i32, i32)| {
        Type::for_range(low.min(-1) as i64 * len as i64, high as i64 * len as i64)
    };
    match array.ty() {
        // A short result is not worth a look at the items.
        ty @ (Type::I8 | Type::I16) if array.len() <= 256 => ty.wider(),
        _ => array.range().map_or(Type::F64, bound),
    }
}

/// `+\`
fn totals(array: &Array, len: usize) -> Result<Option<Draft>> {
    const BLOCK: usize = 2048;
    let ty = type_of_totals(array, len);
    let mut out = Array::blank(ty, array.shape())?;
    if ty == Type::I32 && (Type::I8..=ty).contains(&array.ty()) && len >= 16 {
        by_lane!(integers array.ty(), T => {
            let rows = array.slice::<T>().chunks(len).zip(out.slice_mut().chunks_mut(len));
            rows.for_each(|(row, out)| kernel::widened_totals(row, out));
        });
        return Ok(Some(out));
    }
    by_lane!(numbers ty, T => {
        let items = out.slice_mut::<T>();
        let short_rows = (BLOCK / len).max(1) * len;
        for (i, rows) in items.chunks_mut(short_rows).enumerate() {
            let mut carry = T::default();
            // A block is widened and then summed while it is still in the cache.
            for (j, block) in rows.chunks_mut(BLOCK).enumerate() {
                limits::poll_at(i + j)?;
                array.read(i * short_rows + j * BLOCK, block);
                for part in block.chunks_mut(len) {
                    kernel::totals(part, if len > BLOCK { carry } else { T::default() });
                    carry = part[part.len() - 1];
                    if !carry.to_f64().is_finite() {
                        return Ok(None);
                    }
                }
            }
        }
    });
    Ok(Some(out))
}
