//! Reductions of whole rows and columns.

use std::rc::Rc;

use super::Offer;
use crate::array::{Along, Array, Buffer, Builder, Draft, Type, Value, by_lane, count_items};
use crate::base::error::Result;
use crate::base::limits;
use crate::kernel::compare::Gate;
use crate::kernel::lane::Lane;
use crate::kernel::{bits, fold};
use crate::prim::scalar::flat::{self, Argument};
use crate::prim::structure::catenate::{catenate, join_vectors};
use crate::prim::structure::{axis, transpose};
use crate::prim::{Primitive, ScalarDyad, Settings, scalar};
use crate::runtime::operator::reduce::Runs;

/// Every whole number up to this is a float.
pub const EXACT: f64 = (1_u64 << 53) as f64;

/// The array and the axis of a plain reduction or scan, if it has two or more cells along that.
#[inline(always)]
pub(super) fn array_and_axis<'a>(offer: &'a Offer) -> Result<Option<(&'a Rc<Array>, usize)>> {
    let (None, Value::Array(array)) = (&offer.left, &*offer.right) else { return Ok(None) };
    let axis = offer.axis.of(offer.settings(), array.rank())?;
    let is_long = array.shape().get(axis).is_some_and(|&len| len > 1);
    Ok((is_long && !array.is_empty()).then_some((array, axis)))
}

pub(super) fn by_scalar_function(offer: &mut Offer) -> Result<Option<Value>> {
    match (offer.scalar_function(), array_and_axis(offer)?) {
        (Some(f), Some((array, axis))) => reduce(f, offer.settings(), array, axis),
        _ => Ok(None),
    }
}

/// `⊣/` and `⊢/` only choose an item.
pub(super) fn by_tack(offer: &mut Offer) -> Result<Option<Value>> {
    let glyph = offer.primitive().map(|primitive| primitive.glyph);
    let (Some(tack @ ('⊣' | '⊢')), Some((array, axis))) = (glyph, array_and_axis(offer)?)
    else {
        return Ok(None);
    };
    let along = Along::new(array.shape(), axis);
    let place = if tack == '⊣' { 0 } else { along.len as i32 - 1 };
    Ok(Some(array.gather(along, &[place], &axis::without(array.shape(), axis))?.finish()))
}

pub(super) fn by_comma(offer: &mut Offer) -> Result<Option<Value>> {
    let Some(comma) = offer.primitive().filter(|f| matches!(f.glyph, ',' | '⍪')) else {
        return Ok(None);
    };
    let runs = Runs::new(offer.settings(), offer.axis, offer.left.as_ref(), offer.right)?;
    let count = count_items(&runs.shape)?;
    // A window of a flat vector is a section of it.
    if let (Value::Array(vector), [windows], false) =
        (&*offer.right, &runs.shape[..], runs.is_reversed)
        && vector.rank() == 1
        && vector.ty() != Type::Nested
        && runs.len >= 2
        && *windows > 0
    {
        return Value::from_fn(&runs.shape, |i| vector.section(i, &[runs.len])).map(Some);
    }
    if runs.len <= 2 || count == 0 {
        return Ok(None);
    }
    let mut results = Builder::new(count)?;
    for run in 0..count {
        limits::poll_at(run)?;
        let Some(joined) = join(offer.settings(), comma, runs.items(offer.right, run).collect())?
        else {
            return Ok(None);
        };
        results.push(joined);
    }
    results.finish(&runs.shape).map(Some)
}

/// `,/` without copying the growing result again for every item.
fn join(settings: &Settings, comma: &Primitive, mut items: Vec<Value>) -> Result<Option<Value>> {
    if items.iter().all(|item| item.rank() <= 1) {
        return join_vectors(&items).map(Some);
    }
    if items.iter().any(|item| item.rank() != items[0].rank()) {
        return Ok(None);
    }
    while items.len() > 1 {
        limits::poll()?;
        let join = |pair: &[Value]| match pair {
            [left, right] => catenate(settings, comma.axis(None), left.clone(), right.clone()),
            _ => Ok(pair[0].clone()),
        };
        items = items.chunks(2).map(join).collect::<Result<_>>()?;
    }
    Ok(items.pop())
}

/// `f/[axis]`, for an array that is not empty and has two or more cells along the axis.
#[inline(always)]
pub fn reduce(
    f: ScalarDyad,
    settings: &Settings,
    array: &Rc<Array>,
    axis: usize,
) -> Result<Option<Value>> {
    match array.rank() {
        _ if !array.ty().is_real() => Ok(None),
        1 => vector(f, settings, array),
        _ => along_axis(f, settings, array, axis),
    }
}

fn vector(f: ScalarDyad, settings: &Settings, array: &Array) -> Result<Option<Value>> {
    let (ty, len) = (array.ty(), array.len());
    Ok(Some(match (f, ty) {
        (ScalarDyad::Plus, Type::Bit) => bits::count(array.words()).into(),
        (ScalarDyad::NotEqual, Type::Bit) => (bits::count(array.words()) % 2).into(),
        (_, Type::Bit) if let Some(gate @ (Gate::AND | Gate::OR)) = f.gate() => {
            let sought = gate == Gate::OR;
            ((bits::position(array.words(), 0, len, sought) < len) == sought).into()
        }
        (ScalarDyad::Minus, Type::Bit) => {
            let ones = |places: u64| {
                array
                    .words()
                    .iter()
                    .map(|word| i64::from((word & places).count_ones()))
                    .sum::<i64>()
            };
            (ones(0x5555_5555_5555_5555) - ones(0xaaaa_aaaa_aaaa_aaaa)).into()
        }
        (ScalarDyad::Minus, _) if !may_round(ty, len) => {
            by_lane!(integers ty, T => fold::alternating_total::<T>(array.slice())).into()
        }
        (ScalarDyad::Plus, Type::F64) => {
            let total: f64 = array.slice().iter().sum();
            return Ok(total.is_finite().then(|| total.into()));
        }
        (ScalarDyad::Plus, _) if may_round(ty, len) => long_total(array.slice()).into(),
        (ScalarDyad::Plus, _) => by_lane!(integers ty, T => fold::total::<T>(array.slice())).into(),
        (ScalarDyad::Maximum | ScalarDyad::Minimum, _) => by_lane!(numbers ty, T => {
            fold::extreme::<T>(array.slice(), f == ScalarDyad::Maximum).to_f64().into()
        }),
        _ => return any_rows(f, settings, array, len, &[], true),
    }))
}

/// Whether a sum of `count` items of this type might be rounded on the way.
pub fn may_round(ty: Type, count: usize) -> bool {
    ty == Type::F64 || ty == Type::I32 && count > 1 << 22
}

/// The sum from the left. It is exact, and so can go in any order, until it nears [`EXACT`].
fn long_total(integers: &[i32]) -> f64 {
    integers.chunks(1 << 20).fold(0.0, |total: f64, chunk| match total.abs() <= EXACT / 2.0 {
        true => total + fold::total(chunk) as f64,
        false => chunk.iter().fold(total, |total, &item| total + f64::from(item)),
    })
}

/// Reduces along an axis as if each row or column were a vector of its own, which for `+` and `×`
/// means from the left. The array is as for [`reduce`].
pub fn as_vectors(
    f: ScalarDyad,
    settings: &Settings,
    array: &Rc<Array>,
    axis: usize,
) -> Result<Option<Value>> {
    let depends_on_order = match f {
        ScalarDyad::Plus => may_round(array.ty(), array.shape()[axis]),
        ScalarDyad::Times => array.ty().is_real() && array.ty() != Type::Bit,
        _ => false,
    };
    if !depends_on_order {
        return reduce(f, settings, array, axis);
    }
    let (len, shape) = (array.shape()[axis], axis::without(array.shape(), axis));
    let rows = transpose::axis_to_end(array.clone().into(), axis)?.into_array();
    any_rows(f, settings, &rows, len, &shape, true)
}

fn along_axis(
    f: ScalarDyad,
    settings: &Settings,
    array: &Rc<Array>,
    axis: usize,
) -> Result<Option<Value>> {
    let (along, shape) = (Along::new(array.shape(), axis), axis::without(array.shape(), axis));
    let is_wide = along.inner >= 8 || array.len() <= 256;
    match (f, array.ty()) {
        _ if along.inner == 1 => return rows(f, settings, array, along.len, &shape),
        (ScalarDyad::Plus, Type::Bit) if is_wide && array.len() < 1 << 22 => {
            return column_sums(&*array.to_type(Type::I8)?, along, &shape);
        }
        (_, Type::Bit)
            if let Some(gate) = f.gate().filter(|_| along.outer == 1 && along.inner < 512) =>
        {
            let mut out = Array::blank(Type::Bit, &shape)?;
            fold::gate_columns(gate, array.words(), along.len, along.inner, out.words_mut());
            return Ok(Some(out.finish()));
        }
        (_, Type::Bit) => {}
        (ScalarDyad::Plus, ty) if is_wide || ty == Type::F64 => {
            return column_sums(array, along, &shape);
        }
        (ScalarDyad::Maximum | ScalarDyad::Minimum, ty) => {
            let mut out = Array::blank(ty, &shape)?;
            by_lane!(numbers ty, T => {
                let blocks = array.slice::<T>().chunks(along.block());
                for (block, out) in blocks.zip(out.slice_mut().chunks_mut(along.inner)) {
                    fold::column_extremes(block, f == ScalarDyad::Maximum, out);
                }
            });
            return Ok(Some(out.finish()));
        }
        _ => {}
    }
    if along.inner < 32 {
        let moved = transpose::axis_to_end(array.clone().into(), axis)?.into_array();
        return rows(f, settings, &moved, along.len, &shape);
    }
    let cell = |i| Argument::Rows { array, start: i * along.inner, step: along.block() };
    let mut so_far: Option<Draft> = None;
    for i in (0..along.len - 1).rev() {
        limits::poll_at(i)?;
        let right = so_far.as_ref().map_or(cell(i + 1), |array| Argument::Rows {
            array,
            start: 0,
            step: along.inner,
        });
        so_far = flat::dyad(f, settings, cell(i), right, along.outer, &shape)?;
        if so_far.is_none() {
            break;
        }
    }
    Ok(so_far.map(Draft::finish))
}

fn column_sums(array: &Array, along: Along, shape: &[usize]) -> Result<Option<Value>> {
    let fits = array.ty() <= Type::I16 && along.len < 1 << 16;
    let mut out = Array::blank(if fits { Type::I32 } else { Type::F64 }, shape)?;
    by_lane!(numbers array.ty(), T => for (i, block) in array.slice::<T>().chunks(along.block()).enumerate() {
        let part = i * along.inner..(i + 1) * along.inner;
        match fits {
            true => fold::column_sums(block, &mut out.slice_mut::<i32>()[part]),
            false => fold::column_sums(block, &mut out.slice_mut::<f64>()[part]),
        }
    });
    let is_finite = fits || out.slice::<f64>().iter().all(|total| total.is_finite());
    Ok(is_finite.then(|| out.finish()))
}

/// Reduces each run of `len` items.
fn rows(
    f: ScalarDyad,
    settings: &Settings,
    array: &Array,
    len: usize,
    shape: &[usize],
) -> Result<Option<Value>> {
    let ty = array.ty();
    let out = match (f, f.gate()) {
        (ScalarDyad::Plus, _) if ty == Type::Bit => return counts(array, len, shape).map(Some),
        (_, Some(gate @ (Gate::AND | Gate::OR | Gate::XOR))) if ty == Type::Bit && len <= 10 => {
            let mut out = Array::blank(ty, shape)?;
            fold::gate_rows(gate, array.words(), len, out.len(), out.words_mut());
            out
        }
        (_, Some(gate @ (Gate::AND | Gate::OR))) if ty == Type::Bit && len > 32 => {
            // The first bit that is not the identity settles a row.
            let (mut out, sought, words) =
                (Array::blank(ty, shape)?, gate == Gate::OR, array.words());
            let mut writer = bits::Writer::new(out.words_mut());
            for start in (0..array.len()).step_by(len) {
                writer.push(
                    u64::from(
                        (bits::position(words, start, start + len, sought) < start + len) == sought,
                    ),
                    1,
                );
            }
            writer.finish();
            out
        }
        (_, Some(gate @ (Gate::AND | Gate::OR | Gate::XOR))) if ty == Type::Bit => {
            let (test, number) = match gate {
                Gate::AND => (ScalarDyad::Equal, len),
                Gate::OR => (ScalarDyad::NotEqual, 0),
                _ => (ScalarDyad::Residue, 2),
            };
            return scalar::dyad(test, settings, number.into(), counts(array, len, shape)?)
                .map(Some);
        }

        (ScalarDyad::Plus, _) if !may_round(ty, len) => {
            let most = (len as i64) << (8 * ty.width() - 1);
            let total = Type::for_range(-most, 0);
            let mut out = Array::blank(total, shape)?;
            by_lane!(integers ty, T => by_lane!(numbers total, U => {
                fold::sums::<T, U>(array.slice(), len, out.slice_mut())
            }));
            if total == Type::F64 { out.narrowed()? } else { out }
        }
        (ScalarDyad::Maximum | ScalarDyad::Minimum, _) => {
            let (mut out, greatest) = (Array::blank(ty, shape)?, f == ScalarDyad::Maximum);
            by_lane!(numbers ty, T => fold::extremes::<T>(array.slice(), len, greatest, out.slice_mut()));
            out
        }
        _ => return any_rows(f, settings, array, len, shape, false),
    };
    Ok(Some(out.finish()))
}

fn counts(array: &Array, len: usize, shape: &[usize]) -> Result<Value> {
    let mut out = Array::blank(Type::for_count(len), shape)?;
    by_lane!(integers out.ty(), T => fold::counts::<T>(array.words(), len, out.slice_mut()));
    Ok(out.finish())
}

/// Reduces rows of real numbers by any function. If they `are_vectors`, `+` and `×` go from the left.
fn any_rows(
    f: ScalarDyad,
    settings: &Settings,
    array: &Array,
    len: usize,
    shape: &[usize],
    are_vectors: bool,
) -> Result<Option<Value>> {
    let widened;
    let items = match array.ty() {
        Type::F64 => array.slice::<f64>(),
        _ => {
            let mut buffer = Buffer::new(array.len())?;
            array.read(0, buffer.view_mut::<f64>(array.len()));
            widened = buffer;
            widened.view(array.len())
        }
    };
    let mut out = Array::blank(Type::F64, shape)?;
    for (i, (out, row)) in
        out.slice_mut::<f64>().iter_mut().zip(items.chunks_exact(len)).enumerate()
    {
        limits::poll_at(i)?;
        *out = match f {
            // See `total_from_left`.
            ScalarDyad::Plus if are_vectors => row.iter().sum(),
            ScalarDyad::Times if are_vectors => row.iter().product(),
            ScalarDyad::Plus => row.iter().rev().sum(),
            ScalarDyad::Times => row.iter().rev().product(),
            _ => {
                let mut so_far = row[len - 1];
                for (j, &x) in row[..len - 1].iter().enumerate().rev() {
                    limits::poll_at(j)?;
                    so_far = f.real(settings, x, so_far);
                    if !so_far.is_finite() {
                        break;
                    }
                }
                so_far
            }
        };
        if !out.is_finite() {
            return Ok(None);
        }
    }
    Ok(Some(if shape.is_empty() { out } else { out.narrowed()? }.finish()))
}
