//! Take and drop.

use std::rc::Rc;

use smallvec::SmallVec;

use super::{axis, reshape_to};
use crate::array::{
    Along, Array, Draft, Shape, Value, cell_size, checked_length, checked_shape, counted,
};
use crate::base::error::{Error, Result};
use crate::base::limits::Size;
use crate::kernel::copy::Rows;
use crate::prim::Settings;

/// What the result has along one axis: `len` cells, of which the first is cell `start` of the
/// argument. Those outside the argument are fill.
#[derive(Clone, Copy)]
pub struct Window {
    pub start: i64,
    pub len: Size,
}

impl Window {
    /// The first `len` cells.
    pub fn whole(len: usize) -> Window {
        Window { start: 0, len: len.into() }
    }
}

type Windows = SmallVec<[Window; 3]>;

/// `⍺↑⍵`
pub fn take(
    settings: &Settings,
    axes: Option<&Value>,
    left: &Value,
    right: Value,
) -> Result<Value> {
    cut(settings, '↑', axes, left, right, |count, len| Window {
        start: if count < 0 { len.saturating_add(count) } else { 0 },
        len: Size(count.unsigned_abs()),
    })
}

/// `⍺↓⍵`
pub fn drop(
    settings: &Settings,
    axes: Option<&Value>,
    left: &Value,
    right: Value,
) -> Result<Value> {
    cut(settings, '↓', axes, left, right, |count, len| Window {
        start: count.clamp(0, len),
        len: Size(len.abs_diff(count.clamp(-len, len).abs())),
    })
}

#[inline]
fn cut(
    settings: &Settings,
    glyph: char,
    axes: Option<&Value>,
    left: &Value,
    mut right: Value,
    window: impl Fn(i64, i64) -> Window,
) -> Result<Value> {
    let what = if glyph == '↑' { "the left argument of ↑" } else { "the left argument of ↓" };
    if let (Value::Number(_), Value::Array(array), None) = (left, &right, axes)
        && let &[len] = array.shape()
    {
        return vector_view(array, window(left.to_integer(what)?, len as i64));
    }
    let counts = left.to_integers(what)?;
    if right.rank() == 0 && axes.is_none() {
        right = reshape_to(&Shape::from_elem(1, counts.len()), right)?;
    }
    let axes = match axes {
        Some(axes) => axis::several(axes, settings, right.rank())?,
        None => (0..counts.len().min(right.rank())).collect(),
    };
    if axes.len() != counts.len() {
        let (counts, axes) = (counts.len(), axes.len());
        let message =
            format!("{what} has {}, for {}", counted(counts, "item"), counted(axes, "axis"));
        return Err(Error::shape(axes == right.rank(), message));
    }
    let mut windows: Windows = right.shape().iter().copied().map(Window::whole).collect();
    for (&axis, &count) in axes.iter().zip(&counts) {
        windows[axis] = window(count, right.shape()[axis] as i64);
    }
    view(right, &windows)
}

/// Like [`view`], for a window that starts at the start of a vector or ends at its end.
#[inline]
fn vector_view(vector: &Rc<Array>, Window { start, len }: Window) -> Result<Value> {
    let len = checked_length(len)?;
    if len == vector.len() {
        return Ok(Value::Array(vector.clone()));
    } else if len < vector.len() {
        return vector.part(start as usize, &[len]);
    }
    let mut out = Array::blank(vector.ty(), &[len])?;
    out.fill(&vector.prototype()?)?;
    out.copy_from(vector, 0, if start < 0 { len - vector.len() } else { 0 }, vector.len());
    Ok(out.finish())
}

/// The part of an array that shows through one window for each axis.
pub fn view(right: Value, windows: &[Window]) -> Result<Value> {
    let shape = checked_shape(windows.len(), |i| windows[i].len)?;
    crate::array::count_items(&shape)?;
    let original = right.into_array();
    let kept = |axis: usize| {
        let (start, len) = (windows[axis].start, shape[axis]);
        (start + len as i64).min(original.shape()[axis] as i64) - start.max(0)
    };
    if (0..shape.len()).any(|axis| kept(axis) <= 0) {
        return Ok(Array::filled(&shape, &original.prototype()?)?.finish());
    }
    let pads = |axis: usize| (kept(axis) as usize) < shape[axis];
    // Whole major cells lie side by side.
    if !shape.is_empty()
        && !pads(0)
        && (1..shape.len()).all(|axis| !pads(axis) && shape[axis] == original.shape()[axis])
    {
        return original.part(windows[0].start as usize * cell_size(&shape[1..]), &shape);
    }
    let fill = (0..shape.len()).any(pads).then(|| original.prototype()).transpose()?;

    // One axis at a time, and those that shrink first.
    let mut array = original.clone();
    for pass in 0..2 * shape.len() {
        let axis = if pass < shape.len() { pass } else { pass - shape.len() };
        if (shape[axis] < original.shape()[axis]) != (pass < shape.len()) {
            continue;
        }
        let (start, len, along) =
            (windows[axis].start, shape[axis], Along::new(array.shape(), axis));
        if start == 0 && len == along.len {
            continue;
        }
        let mut out = Array::blank(array.ty(), &axis::with_length(array.shape(), axis, len))?;
        if let Some(fill) = fill.as_ref().filter(|_| pads(axis)) {
            out.fill(fill)?;
        }
        let (from, to) = (start.max(0) as usize, (-start).max(0) as usize);
        let (count, from_step, to_step) = (along.outer, along.len, len);
        let rows = Rows { count, len: kept(axis) as usize, from, from_step, to, to_step };
        out.copy_rows(&array, rows.scaled(along.inner));
        array = out.into();
    }
    Ok(Draft::reuse(array).map_or_else(Value::from, Draft::finish))
}
