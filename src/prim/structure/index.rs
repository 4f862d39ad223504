//! Indexing with brackets, `⌷` and pick.

use std::rc::Rc;

use smallvec::SmallVec;

use super::axis;
use super::selection::Selection;
use crate::array::{
    Along, Array, Draft, Indices, Shape, Type, Value, by_lane, by_width, count_items, counted,
};
use crate::base::error::{Cause, Error, Result};
use crate::kernel::lane::Lane;
use crate::kernel::{copy, shuffle};
use crate::prim::Settings;

/// An index for each axis. `None` is an elided one, which takes the whole axis.
pub type Slots = SmallVec<[Option<Value>; 3]>;

/// The item that is reached by one place at each depth.
pub type Path = SmallVec<[usize; 3]>;

/// An array as a message about its axes names it.
#[cold]
fn subject(array: &Value) -> String {
    format!("{}{}", array.describe(), if array.is_simple_scalar() { ", a scalar," } else { "" })
}

pub fn check_slots(array: &Value, slots: &[Option<Value>]) -> Result<()> {
    if slots.len() == array.rank() {
        return Ok(());
    }
    let (given, rank) = (slots.len(), array.rank());
    let axes = counted(rank, "axis");
    let error = Error::rank(format!("{} has {axes}, but the index has {given}", subject(array)));
    Err(match rank {
        0 => error.with_hint("A scalar has no axes. Make it a vector with a comma."),
        _ => error
            .with_hint(format!("Give one slot for each axis, as in [1{}].", ";".repeat(rank - 1))),
    })
}

/// Takes a ravel place one axis further. It can wrap round only in an empty array, and there some
/// later index is refused.
#[inline(always)]
fn next_place(place: usize, len: usize, index: usize) -> usize {
    place.wrapping_mul(len).wrapping_add(index)
}

/// The ravel place of an item, if each slot is a scalar number.
#[inline]
pub fn single_place(
    settings: &Settings,
    shape: &[usize],
    slots: &[Option<Value>],
) -> Option<usize> {
    if slots.len() != shape.len() {
        return None;
    }
    slots.iter().zip(shape).try_fold(0, |place, (slot, &len)| {
        let x = slot.as_ref()?.as_real()? - f64::from(settings.io());
        let i = x as i32 as usize;
        (i < len && i as i32 as f64 == x).then(|| next_place(place, len, i))
    })
}

/// `vector[indices]` in one pass, if one of them is short and no index is out of range.
fn from_vector(settings: &Settings, vector: &Value, indices: &Rc<Array>) -> Result<Option<Draft>> {
    let Some(vector) = vector.as_array().filter(|_| indices.ty().is_integer()) else {
        return Ok(None);
    };
    let (ty, origin) = (vector.ty(), settings.io());
    let is_table = ty.width() == 1 && vector.len() <= shuffle::WIDTH && indices.ty() <= Type::I8;
    if vector.rank() != 1 || !(1..=8).contains(&ty.width()) || !is_table && indices.len() > 512 {
        return Ok(None);
    }
    let indices = indices.clone().cast(indices.ty().max(Type::I8))?;
    let mut out = Array::blank(ty, indices.shape())?;
    let is_inside = match is_table {
        true => shuffle::look_up(vector.bytes(), indices.bytes(), origin as u8, out.bytes_mut()),
        false => by_lane!(integers indices.ty(), I => by_width!(ty, T => {
            copy::index::<I, T>(vector.slice(), indices.slice(), origin, out.slice_mut())
        })),
    };
    Ok(is_inside.then_some(out))
}

/// `array[slots]`
pub fn index(settings: &Settings, array: Value, slots: &[Option<Value>]) -> Result<Value> {
    if let Some(place) = single_place(settings, array.shape(), slots) {
        return Ok(array.get(place).enclose());
    }
    match slots {
        [None] => return Ok(array),
        [Some(Value::Array(indices))]
            if let Some(items) = from_vector(settings, &array, indices)? =>
        {
            return Ok(items.finish());
        }
        [Some(nested)] if !nested.is_simple() => {
            return Selection::of_paths(settings, &array, nested)?.fetch(&array);
        }
        _ => check_slots(&array, slots)?,
    }
    let (source, origin) = (array.into_array(), settings.io());
    let mut given =
        slots.iter().enumerate().filter_map(|(axis, slot)| Some((axis, slot.as_ref()?)));
    if let (Some((axis, index)), None) = (given.next(), given.next()) {
        let (along, (before, after)) =
            (Along::new(source.shape(), axis), source.shape().split_at(axis));
        let shape = axis::joined(&axis::joined(before, index.shape()), &after[1..]);
        return Ok(match index {
            Value::Array(_) => {
                source.gather(along, &index.to_indices(origin, along.len)?, &shape)?
            }
            _ => source.gather(along, &[index.to_index(origin, along.len)? as i32], &shape)?,
        }
        .finish());
    }
    let mut shape = Shape::new();
    let mut steps: SmallVec<[(usize, Indices); 2]> = SmallVec::new();
    for (axis, (slot, &len)) in slots.iter().zip(source.shape()).enumerate() {
        match slot {
            Some(index) => {
                steps.push((axis, index.to_indices(origin, len)?));
                shape.extend_from_slice(index.shape());
            }
            None => shape.push(len),
        }
    }
    if count_items(&shape)? == 0 {
        return Value::empty(&shape, source.first());
    }
    // One axis at a time. Those that shrink the array go first, so no step outgrows the result.
    steps.sort_by_key(|(axis, places)| places.len() > source.shape()[*axis]);
    let mut result: Option<Draft> = None;
    for (axis, places) in steps {
        let array = result.as_deref().unwrap_or(&source);
        let gathered = axis::with_length(array.shape(), axis, places.len());
        result = Some(array.gather(Along::new(array.shape(), axis), &places, &gathered)?);
    }
    let Some(mut result) = result else { return Ok(source.into()) };
    result.set_shape(&shape);
    Ok(result.finish())
}

/// `⍺⌷⍵` or `⍺⌷[axes]⍵`
pub fn squad(
    settings: &Settings,
    axes: Option<&Value>,
    left: &Value,
    right: Value,
) -> Result<Value> {
    if axes.is_none()
        && left.rank() == 0
        && right.rank() == 1
        && let only = left.first()
        && only.is_simple()
    {
        return index(settings, right, &[Some(only)]);
    }
    left.require_vector("the left argument of ⌷")?;
    let axes = match axes {
        Some(axes) => axis::several(axes, settings, right.rank())?,
        None => (0..left.len().min(right.rank())).collect(),
    };
    if axes.len() != left.len() {
        let (given, count) = (left.len(), counted(axes.len(), "axis"));
        return Err(Error::length(format!("⌷ was given {given} indices for {count}")));
    }
    let mut slots = Slots::from_elem(None, right.rank());
    for (&axis, item) in axes.iter().zip(left.items()) {
        if !item.is_simple() {
            return Err(Error::domain("each index for ⌷ must be a simple array of whole numbers"));
        }
        slots[axis] = Some(item);
    }
    if slots.is_empty() { Ok(right) } else { index(settings, right, &slots) }
}

/// The ravel place that a vector with one index for each axis stands for.
#[inline]
pub fn place_of(settings: &Settings, index: &Value, array: &Value) -> Result<usize> {
    if let (Value::Array(pair), &[rows, columns]) = (index, array.shape())
        && let ([2], Type::I8 | Type::I16) = (pair.shape(), pair.ty())
    {
        let [row, column] = by_lane!(integers pair.ty(), T => [0, 1].map(|i| (pair.slice::<T>()[i].to_i32() - settings.io()) as usize));
        if row < rows && column < columns {
            return Ok(row * columns + column);
        }
    }
    if index.rank() > 1 || index.len() != array.rank() {
        let (given, rank) = (index.len(), counted(array.rank(), "axis"));
        let message = format!("{} has {rank}, but the index has {given}", subject(array));
        return Err(Error::rank(message));
    }
    let mut place = 0;
    for (i, &len) in array.shape().iter().enumerate() {
        place = next_place(place, len, index.get(i).to_index(settings.io(), len)?);
    }
    Ok(place)
}

/// Follows the left argument of `⊃` into an array, and returns the path and what it reaches.
pub fn follow(settings: &Settings, left: &Value, right: &Value) -> Result<(Path, Value)> {
    left.require_vector("the left argument of ⊃")?;
    let (mut path, mut item) = (Path::new(), right.clone());
    for index in left.items() {
        let place = place_of(settings, &index, &item).map_err(|error| {
            if left.len() < 2 || place_of(settings, left, right).is_err() {
                return error;
            }
            let hint = "Each item on the left of ⊃ goes one level deeper. Enclose an index with ⊂.";
            error.because(Cause::PathForIndex).with_hint(hint)
        })?;
        path.push(place);
        item = item.get(place);
    }
    Ok((path, item))
}

/// `⍺⊃⍵`
pub fn pick(settings: &Settings, left: &Value, right: &Value) -> Result<Value> {
    match (left, right.shape()) {
        (Value::Number(_), &[len]) => Ok(right.get(left.to_index(settings.io(), len)?)),
        _ => Ok(follow(settings, left, right)?.1),
    }
}
