//! Outer and inner products of scalar functions.

use std::rc::Rc;

use super::Offer;
use super::reduce::as_vectors;
use crate::array::{Array, Buffer, Draft, Type, Value, by_lane, runs_match};
use crate::base::error::Result;
use crate::base::limits;
use crate::kernel::compare::Gate;
use crate::kernel::{bits, product as kernel};
use crate::prim::scalar::flat::{self, Argument};
use crate::prim::scalar::{
    self,
    spread::{SHORT, Spread, spread},
};
use crate::prim::structure::axis::joined;
use crate::prim::structure::transpose::axis_to_end;
use crate::prim::{ScalarDyad, Settings};
use crate::runtime::operator::product::Factors;

pub(super) fn outer_by_scalar_function(offer: &mut Offer) -> Result<Option<Value>> {
    let (Some(f), Some(left)) = (offer.scalar_function(), &*offer.left) else { return Ok(None) };
    match (left, &*offer.right) {
        (left, right) if left.is_empty() || right.is_empty() => Ok(None),
        (left, right) if left.rank() == 0 || right.rank() == 0 => {
            Ok(scalar::dyad(f, offer.settings(), left.clone(), right.clone()).ok())
        }
        (Value::Array(left), Value::Array(right)) => {
            let (arguments, shape) = (
                [(left, Spread::Column), (right, Spread::Row)],
                joined(left.shape(), right.shape()),
            );
            Ok(spread(f, offer.settings(), arguments, right.len(), &shape)?.map(Draft::finish))
        }
        _ => Ok(None),
    }
}

pub(super) fn inner_by_scalar_functions(offer: &mut Offer) -> Result<Option<Value>> {
    let g = offer.g.and_then(|g| g.function()?.as_primitive()?.scalar_dyad());
    let (Some(f), Some(g), Some(left)) = (offer.scalar_function(), g, &*offer.left) else {
        return Ok(None);
    };
    match Factors::new(left.clone(), offer.right.clone())? {
        Factors { left: Value::Array(left), right: Value::Array(right), depth: 2.., shape }
            if crate::array::count_items(&shape)? > 0 && left.ty() != Type::Nested =>
        {
            inner([f, g], offer.settings(), &left, &right, &shape)
        }
        _ => Ok(None),
    }
}

/// A table of `height` by `width` for each pair of cells, if they are short enough to write out.
pub fn tables(
    f: ScalarDyad,
    settings: &Settings,
    left: &Array,
    right: &Array,
    [height, width]: [usize; 2],
    shape: &[usize],
) -> Result<Option<Draft>> {
    let total = crate::array::count_items(shape)?;
    let is_flat = |array: &Array| !matches!(array.ty(), Type::Nested | Type::Complex);
    if width >= SHORT || !is_flat(left) || !is_flat(right) || total > limits::memory_left() / 32 {
        return Ok(None);
    }
    let left = left.repeat_cells(1, width, &[total])?;
    let right = right.repeat_cells(width, height, &[total])?;
    flat::dyad(f, settings, Argument::from(&left, 0), Argument::from(&right, 0), 1, shape)
}

/// `left f.g right`, for non-empty arrays whose inner axes have one length, which is two or more.
fn inner(
    [f, g]: [ScalarDyad; 2],
    settings: &Settings,
    left: &Rc<Array>,
    right: &Rc<Array>,
    shape: &[usize],
) -> Result<Option<Value>> {
    let depth = right.shape()[0];
    let (height, width) = (left.len() / depth, right.len() / depth);
    let ty = left.ty().join(right.ty());
    if ty == Type::Bit
        && width >= 16
        && let (Some(sum @ (Gate::OR | Gate::AND | Gate::XOR)), Some(product)) =
            (f.gate(), g.gate())
    {
        return bit_product([sum, product], left, right, shape).map(Some);
    }
    if let (ScalarDyad::And, ScalarDyad::Equal) | (ScalarDyad::Or, ScalarDyad::NotEqual) = (f, g)
        && width == 1
        && (height < 16 || depth >= 16)
        && right.ty() != Type::Nested
    {
        return matching_rows(settings, f == ScalarDyad::And, [left, right], depth, shape)
            .map(Some);
    }
    // With one column of small integers, converting them to floats would be most of the work.
    let is_small_column = width == 1 && ty <= Type::I16 && left.len() <= 1 << 22;
    if (f, g) == (ScalarDyad::Plus, ScalarDyad::Times) && ty.is_real() && !is_small_column {
        return matrix_product(left, right, width, shape);
    }
    if shape.is_empty() {
        let paired = flat::dyad(
            g,
            settings,
            Argument::from(left, 0),
            Argument::from(right, 0),
            1,
            &[depth],
        )?;
        return paired.map_or(Ok(None), |paired| as_vectors(f, settings, &paired.into(), 0));
    }
    // Each row of the left is paired with the whole of the right, in whichever direction is longer.
    let by_columns = width < depth.min(SHORT);
    let (right, cell, how, axis) = match by_columns {
        true => {
            (axis_to_end(right.clone().into(), 0)?.into_array(), [width, depth], Spread::Row, 1)
        }
        false => (right.clone(), [depth, width], Spread::Column, 0),
    };
    let step = |arguments: [(&Rc<Array>, Spread); 2], cell: [usize; 2]| {
        let paired = spread(g, settings, arguments, cell[1], &cell)?;
        paired.map_or(Ok(None), |paired| as_vectors(f, settings, &paired.into(), axis))
    };
    if width == 1 {
        let result = step([(left, Spread::Whole), (&right, Spread::Row)], [height, depth])?;
        return result.map(|result| result.into_array().reshaped(shape)).transpose();
    }
    let mut rows = limits::vec_for(height)?;
    for i in 0..height {
        limits::poll()?;
        let row = left.cell(i, &[depth])?.into_array();
        let Some(result) = step([(&row, how), (&right, Spread::Whole)], cell)? else {
            return Ok(None);
        };
        rows.push(result);
    }
    crate::prim::structure::catenate::join_vectors(&rows)?.into_array().reshaped(shape).map(Some)
}

/// Whether each row of `len` items in one array matches that of the other, or its only row. If they
/// need not be the `same`, it is the opposite. A row is left at its first difference.
pub fn matching_rows(
    settings: &Settings,
    same: bool,
    [a, b]: [&Rc<Array>; 2],
    len: usize,
    shape: &[usize],
) -> Result<Value> {
    let mut out = Array::blank(Type::Bit, shape)?;
    let (count, words) = (out.len(), out.words_mut());
    let [a_step, b_step] = [a, b].map(|array| if array.len() == len { 0 } else { len });
    for row in 0..count {
        limits::poll_at(row)?;
        bits::set(
            words,
            row,
            runs_match(a, row * a_step, b, row * b_step, len, settings.ct())? == same,
        );
    }
    Ok(out.finish())
}

/// A product of Boolean matrices. Each item of a row of the left brings in a whole row of the right.
fn bit_product(gates: [Gate; 2], left: &Array, right: &Array, shape: &[usize]) -> Result<Value> {
    let depth = right.shape()[0];
    let (width, mut out) = (right.len() / depth, Array::blank(Type::Bit, shape)?);
    let words = bits::words_for(width);
    let (mut rows, mut total) = (Buffer::new(depth * words)?, Buffer::new(words)?);
    let (rows, total) = (rows.view_mut::<u64>(depth * words), total.view_mut::<u64>(words));
    for (i, row) in rows.chunks_mut(words).enumerate() {
        limits::poll_at(i)?;
        bits::copy(row, 0, right.words(), i * width, width);
    }
    limits::in_chunks(left.len() / depth, rows.len(), |part| {
        for i in part {
            kernel::bit_row(gates, left.words(), i * depth, rows, total);
            bits::copy(out.words_mut(), i * width, total, 0, width);
        }
        Ok(())
    })?;
    Ok(out.finish())
}

fn matrix_product(
    left: &Rc<Array>,
    right: &Rc<Array>,
    width: usize,
    shape: &[usize],
) -> Result<Option<Value>> {
    let depth = right.len() / width;
    if left.len() == depth
        && width >= SHORT
        && let Some(result) = weighted_sum(left, right, shape)?
    {
        return Ok(Some(result));
    }
    let are_integers = left.ty().join(right.ty()).is_integer();
    let (a, b) = (left.clone().cast(Type::F64)?, right.clone().cast(Type::F64)?);
    let mut out = Array::blank(Type::F64, shape)?;
    let strips = if width >= 4 && left.len() >= 4 * depth { width.div_ceil(8) * depth } else { 0 };
    let mut panels = Buffer::scratch::<[f64; 8]>(strips)?;
    if strips > 0 {
        kernel::to_panels(b.slice(), width, panels.view_mut(strips));
    }
    // The kernel takes the rows in bands of four.
    let (height, mut is_finite) = (a.len() / depth, true);
    limits::in_chunks(height.div_ceil(4), b.len().saturating_mul(4), |bands| {
        let (first, end) = (4 * bands.start, height.min(4 * bands.end));
        let rows = &a.slice::<f64>()[first * depth..end * depth];
        let out = &mut out.slice_mut::<f64>()[first * width..end * width];
        kernel::matrix_product(rows, b.slice(), panels.view(strips), width, out);
        is_finite &= out.iter().fold(true, |all, x| all & x.is_finite());
        Ok(())
    })?;
    if !is_finite {
        return Ok(None);
    }
    Ok(Some(if are_integers { out.narrowed()? } else { out }.finish()))
}

/// `weights+.×rows` in integers, if no total can overflow.
fn weighted_sum(weights: &Rc<Array>, rows: &Rc<Array>, shape: &[usize]) -> Result<Option<Value>> {
    let largest =
        |array: &Array| array.range().map(|(low, high)| f64::from(low).abs().max(high.into()));
    let bound = largest(weights).zip(largest(rows)).map(|(a, b)| a * b * weights.len() as f64);
    if !rows.ty().is_integer() || bound.is_none_or(|bound| bound > 2e9) {
        return Ok(None);
    }
    let (weights, rows) =
        (weights.clone().cast(Type::I32)?, rows.clone().cast(rows.ty().max(Type::I8))?);
    let mut out = Array::blank(Type::I32, shape)?;
    let width = out.len();
    for (block, totals) in out.slice_mut::<i32>().chunks_mut(2048).enumerate() {
        totals.fill(0);
        for (i, &weight) in weights.slice::<i32>().iter().enumerate() {
            let start = i * width + block * 2048;
            by_lane!(integers rows.ty(), T => kernel::add_scaled(weight, &rows.slice::<T>()[start..], totals));
        }
        limits::poll()?;
    }
    Ok(Some(out.finish()))
}
