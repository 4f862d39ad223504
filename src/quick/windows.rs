//! Windowed reductions by scalar functions.

use super::Offer;
use crate::array::{Along, Array, Draft, Type, Value};
use crate::base::error::Result;
use crate::base::limits::{self, Size};
use crate::kernel::compare::Gate;
use crate::kernel::copy::Rows;
use crate::kernel::{bits, fold};
use crate::prim::scalar::flat::{self, Argument};
use crate::prim::structure::axis;
use crate::prim::{ScalarDyad, Settings};

pub(super) fn by_scalar_function(offer: &mut Offer) -> Result<Option<Value>> {
    let (Some(f), Some(size), Value::Array(array)) =
        (offer.scalar_function(), &offer.left, &*offer.right)
    else {
        return Ok(None);
    };
    let axis = offer.axis.of(offer.settings(), array.rank())?;
    let size = size.to_integer("the size of the window")?;
    let len = Size(size.unsigned_abs()).clamped();
    if array.is_empty() || !(2..=Along::new(array.shape(), axis).len).contains(&len) {
        return Ok(None);
    }
    windows(f, offer.settings(), array, axis, len, size < 0)
}

/// Whether reducing any `count` items of an array gives just the same in whatever order it is done.
pub fn is_any_order(f: ScalarDyad, array: &Array, count: usize) -> bool {
    let is_exact = |x: &f64| x.fract() == 0.0 && x.abs() * count as f64 <= super::reduce::EXACT;
    match (f, array.ty()) {
        (ScalarDyad::Plus, Type::F64) => array.slice::<f64>().iter().all(is_exact),
        (ScalarDyad::Plus, ty) => ty.is_integer() && !super::reduce::may_round(ty, count),
        (ScalarDyad::Maximum | ScalarDyad::Minimum, ty) => ty.is_real(),
        (_, ty) => ty == Type::Bit && (f.is_associative() || f == ScalarDyad::NotEqual),
    }
}

/// `size f/[axis]`, for a window of two or more cells that fits the axis of a non-empty array.
///
/// It applies `f` to whole shifted copies of the ravel, and then drops the windows that straddle
/// two rows.
pub fn windows(
    f: ScalarDyad,
    settings: &Settings,
    array: &Array,
    axis: usize,
    size: usize,
    reversed: bool,
) -> Result<Option<Value>> {
    let Along { outer, len, inner } = Along::new(array.shape(), axis);
    if size == 2 && outer == 1 && !reversed {
        let shape = axis::with_length(array.shape(), axis, len - 1);
        let (a, b) = (Argument::from(array, 0), Argument::from(array, inner));
        return Ok(flat::dyad(f, settings, a, b, 1, &shape)?.map(Draft::finish));
    }

    let Some(mut all) = at_every_place(f, settings, array, inner, size, reversed)? else {
        return Ok(None);
    };
    let kept = len - size + 1;
    let shape = axis::with_length(array.shape(), axis, kept);
    if outer == 1 {
        all.set_shape(&shape);
        return Ok(Some(all.finish()));
    }
    let mut out = Array::blank(all.ty(), &shape)?;
    let rows = Rows { count: outer, len: kept, from: 0, from_step: len, to: 0, to_step: kept };
    out.copy_rows(&all, rows.scaled(inner));
    Ok(Some(out.finish()))
}

/// Reduces `size` items that are `inner` apart, from each place of the ravel where there is room to.
pub fn at_every_place(
    f: ScalarDyad,
    settings: &Settings,
    array: &Array,
    inner: usize,
    size: usize,
    reversed: bool,
) -> Result<Option<Draft>> {
    // Combines items of `a` and `b`, shifted by so many cells, into windows of `covered` cells.
    let combine = |a: &Array, a_by: usize, b: &Array, b_by: usize, covered: usize| {
        let (a, b) = (Argument::from(a, a_by * inner), Argument::from(b, b_by * inner));
        flat::dyad(f, settings, a, b, 1, &[array.len() - (covered - 1) * inner])
    };
    let (mut so_far, mut covered): (Option<Draft>, usize) = (None, 1);
    if let Some(gate) = f.gate().filter(|_| array.ty() == Type::Bit && !reversed)
        && array.len().saturating_mul(size) <= FEW
    {
        (so_far, covered) = (Some(short_bit_windows(gate, array, inner, size)?), size);
    }
    if f == ScalarDyad::Plus && array.ty() <= Type::I16 && size <= 8 && array.len() <= FEW {
        (so_far, covered) = (Some(short_sums(array, inner, size)?), size);
    }
    let may_double = size > 8 && is_any_order(f, array, size);
    while covered < size {
        limits::poll()?;
        let done = so_far.as_deref().unwrap_or(array);
        // Doubling follows the binary digits of the size, so a long window takes few passes.
        let doubles = may_double && size >> (size.ilog2() - covered.ilog2()) == covered;
        let next = if doubles { 2 * covered } else { covered + 1 };
        so_far = match (doubles, reversed) {
            (true, _) => combine(done, 0, done, covered, next)?,
            (_, true) => combine(array, covered, done, 0, next)?,
            _ => combine(array, 0, done, 1, next)?,
        };
        if so_far.is_none() {
            return Ok(None);
        }
        covered = next;
    }
    Ok(so_far)
}

/// The most items that are folded in one pass. A bit counts once for every window that it is in.
const FEW: usize = 4096;

/// A window for every place in the ravel, whose items are `step` apart.
fn short_bit_windows(gate: Gate, array: &Array, step: usize, size: usize) -> Result<Draft> {
    let len = array.len() - (size - 1) * step;
    let mut out = Array::blank(Type::Bit, &[len])?;
    for (i, word) in out.words_mut().iter_mut().enumerate() {
        let shifted = |by: usize| bits::read(array.words(), 64 * i + by * step);
        *word = (0..size - 1).rfold(shifted(size - 1), |rest, by| gate.apply(shifted(by), rest));
    }
    bits::clear_tail(out.words_mut(), len);
    Ok(out)
}

/// The same for sums of small integers, in a type that none of them can overflow.
fn short_sums(array: &Array, step: usize, size: usize) -> Result<Draft> {
    let mut out = Array::blank(array.ty().wider(), &[array.len() - (size - 1) * step])?;
    match array.ty() {
        Type::Bit => fold::window_sums::<i8, i8>(
            array.to_type(Type::I8)?.slice(),
            step,
            size,
            out.slice_mut(),
        ),
        Type::I8 => fold::window_sums::<i8, i16>(array.slice(), step, size, out.slice_mut()),
        _ => fold::window_sums::<i16, i32>(array.slice(), step, size, out.slice_mut()),
    }
    Ok(out)
}
