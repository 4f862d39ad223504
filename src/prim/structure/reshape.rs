//! Shape, reshape, ravel, table and the index generator.

use super::axis;
use crate::array::{Array, Shape, Type, Value, by_lane, count_items};
use crate::base::error::{Error, Result};
use crate::base::limits::{self, Size};
use crate::kernel::lane::{self, Lane};
use crate::prim::Settings;

/// `⍴⍵`
pub fn shape(right: &Value) -> Result<Value> {
    small_vector(right.shape(), 0)
}

fn small_vector(numbers: &[usize], origin: usize) -> Result<Value> {
    let ty = Type::for_count(numbers.iter().max().map_or(0, |max| max + origin));
    let mut out = Array::blank(ty, &[numbers.len()])?;
    by_lane!(numbers ty, T => for (out, n) in out.slice_mut::<T>().iter_mut().zip(numbers) { *out = T::from_i32((n + origin) as i32); });
    Ok(out.finish())
}

/// `⍺⍴⍵`
pub fn reshape(left: &Value, right: Value) -> Result<Value> {
    let shape = left.to_shape("the left argument of ⍴").map_err(|error| {
        match left.ty() == Type::Nested && left.items().any(|item| item.shape() == [1]) {
            true => error.with_hint(
                "One item is a one-item vector, so the shape is nested. Join with a comma: (3,n)⍴…",
            ),
            false => error,
        }
    })?;
    reshape_to(&shape, right)
}

pub fn reshape_to(shape: &[usize], right: Value) -> Result<Value> {
    let len = count_items(shape)?;
    match right {
        Value::Array(array) if array.len() == len => array.reshaped(shape),
        Value::Array(array) if array.len() > 1 => Ok(array.cycled(shape)?.finish()),
        _ if len == 0 => Value::empty(shape, right.first()),
        _ => Ok(Array::filled(shape, &right.first())?.finish()),
    }
}

/// `,⍵`
pub fn ravel(right: Value) -> Result<Value> {
    reshape_to(&[right.len()], right)
}

/// `,[axes]⍵`
pub fn ravel_axes(settings: &Settings, axes: &Value, right: Value) -> Result<Value> {
    let mut shape = Shape::from_slice(right.shape());
    if let Some(place) = axis::between(axes, settings, right.rank())? {
        shape.insert(place, 1);
        return reshape_to(&shape, right);
    }
    let axes = axis::several(axes, settings, right.rank())?;
    if axes.windows(2).any(|pair| pair[0] + 1 != pair[1]) {
        return Err(Error::domain("the axes to ravel must be neighbours, in ascending order"));
    }
    let first = axes.first().copied().unwrap_or(shape.len());
    reshape_to(&axis::merged(&shape, first..first + axes.len())?, right)
}

/// `⍪⍵`
pub fn table(right: Value) -> Result<Value> {
    let columns = Size::product(right.shape().get(1..).unwrap_or_default());
    reshape_to(&axis::with_size(&[right.tally(), 1], 1, columns)?, right)
}

/// `⍳⍵`
pub fn iota(settings: &Settings, right: &Value) -> Result<Value> {
    if let (Value::Number(x), Type::I8 | Type::I16 | Type::Bit) = (right, right.item_type())
        && let Ok(len) = usize::try_from(x.get().to_i32())
    {
        let mut out = Array::blank(Type::for_count(len), &[len])?;
        by_lane!(integers out.ty(), T => lane::count_up::<T>(out.slice_mut(), settings.io()));
        return Ok(out.finish());
    }
    let shape = right.to_shape("the argument of ⍳")?;
    let &[len] = &shape[..] else {
        if count_items(&shape)? == 0 {
            return Value::empty(&shape, small_vector(&shape, 0)?);
        }
        limits::check_room(Size::of::<Array>(count_items(&shape)?))?;
        return Value::from_fn(&shape, |i| unravel(settings, &shape, i));
    };
    let mut out = Array::blank(Type::for_count(count_items(&[len])?), &[len])?;
    limits::in_chunks(len, 1, |part| {
        let first = settings.io() + part.start as i32;
        by_lane!(integers out.ty(), T => lane::count_up(&mut out.slice_mut::<T>()[part], first));
        Ok(())
    })?;
    Ok(out.finish())
}

/// The index vector of the `i`th item of an array of this shape.
pub fn unravel(settings: &Settings, shape: &[usize], mut i: usize) -> Result<Value> {
    if let [_, columns] = *shape {
        let (i, columns) = (i as u32, columns as u32);
        return small_vector(
            &[(i / columns) as usize, (i % columns) as usize],
            settings.io() as usize,
        );
    }
    let mut index = Shape::from_slice(shape);
    for len in index.iter_mut().rev() {
        (*len, i) = (i % *len, i / *len);
    }
    small_vector(&index, settings.io() as usize)
}
