//! Shapes, and the limits on them.

use smallvec::SmallVec;

use super::number_text;
use crate::base::error::{Error, Result};
use crate::base::limits::{MAX_ITEMS, MAX_RANK, Size};

pub type Shape = SmallVec<[usize; 3]>;

/// An empty array is limited too, so that any product of its axes fits a [`Size`].
const MAX_PLACES: Size = Size(u64::MAX >> 8);

/// The number of items in an array of this shape, if there can be such an array.
#[inline(always)]
pub fn count_items(shape: &[usize]) -> Result<usize> {
    match *shape {
        [len] if len <= MAX_ITEMS => Ok(len),
        [a, b] if (a | b) < 1 << 15 => Ok(a * b),
        [a, b, c] if (a | b | c) < 1 << 10 => Ok(a * b * c),
        _ => count_any(shape),
    }
}

fn count_any(shape: &[usize]) -> Result<usize> {
    let full = count_places(shape);
    match shape.contains(&0) {
        _ if shape.len() > MAX_RANK => {}
        false if full.clamped() <= MAX_ITEMS => return Ok(full.clamped()),
        true if full <= MAX_PLACES && shape.iter().all(|&len| len <= MAX_ITEMS) => return Ok(0),
        _ => {}
    }
    Err(too_big(shape.len(), &|i| shape[i].into()))
}

/// The items that an array would have if each empty axis had length 1.
#[inline]
pub fn count_places(shape: &[usize]) -> Size {
    shape.iter().fold(Size(1), |product, &len| product * len.max(1))
}

/// The items in a cell of an array, given the cell's axes. Only in an empty array can they be too
/// many for a `usize`, and nothing there is ever counted through.
#[inline]
pub fn cell_size(axes: &[usize]) -> usize {
    Size::product(axes).clamped()
}

/// The length of a vector, if there can be one so long.
#[inline(always)]
pub fn checked_length(len: Size) -> Result<usize> {
    if len.clamped() <= MAX_ITEMS { Ok(len.clamped()) } else { Err(too_big(1, &|_| len)) }
}

/// The shape whose `i`th length is `len(i)`, if an axis can be that long.
#[inline(always)]
pub fn checked_shape(rank: usize, len: impl Fn(usize) -> Size) -> Result<Shape> {
    match (0..rank).all(|i| len(i).clamped() <= MAX_ITEMS) {
        true => Ok(shape_of(rank, |i| len(i).clamped())),
        false => Err(too_big(rank, &len)),
    }
}

#[cold]
fn too_big(rank: usize, len: &dyn Fn(usize) -> Size) -> Error {
    if rank > MAX_RANK {
        return Error::limit(format!("the result has rank {rank}; the most is {MAX_RANK}"));
    }
    let lengths: Vec<String> = (0..rank).map(|i| number_text(len(i).0 as f64)).collect();
    Error::ws_full(format!("an array of shape {} is too big", lengths.join(" ")))
}

/// A shape seen from one axis: `outer` blocks, each of `len` cells, each of `inner` items.
/// Deal with an empty array before multiplying these, since its other axes may be huge.
#[derive(Clone, Copy, Debug)]
pub struct Along {
    pub outer: usize,
    pub len: usize,
    pub inner: usize,
}

impl Along {
    /// A scalar counts as a vector of one item.
    #[inline]
    pub fn new(shape: &[usize], axis: usize) -> Along {
        match shape.split_at_checked(axis) {
            Some((before, [len, after @ ..])) => {
                Along { outer: cell_size(before), len: *len, inner: cell_size(after) }
            }
            _ => Along { outer: 1, len: 1, inner: 1 },
        }
    }

    /// Items in one block.
    pub fn block(self) -> usize {
        self.len * self.inner
    }

    /// Where the `i`th vector along the axis starts. Its items are `inner` apart.
    pub fn start(self, i: usize) -> usize {
        i / self.inner * self.block() + i % self.inner
    }
}

/// The shape whose `i`th length is `len(i)`.
#[inline(always)]
pub fn shape_of(rank: usize, len: impl Fn(usize) -> usize) -> Shape {
    match rank {
        ..=3 => Shape::from_buf_and_len(
            std::array::from_fn(|i| if i < rank { len(i) } else { 0 }),
            rank,
        ),
        _ => (0..rank).map(len).collect(),
    }
}
