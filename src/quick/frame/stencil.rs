//! `⌺` over the whole frame. Each item of a window is a shifted copy of the whole array:
//!
//! ```text
//! {+/⍵}⌺3⊢1 2 3 4      padded   0 1 2 3 4 0
//!                      items    0 1 2 3,  1 2 3 4  and  2 3 4 0
//! ```

use std::ops::Range;
use std::rc::Rc;

use super::batch::{Batch, Shifts, WIDEST};
use super::operators::{
    CELLS, FEWEST, as_cells, attempt, common_shape, in_groups, some, uses_left,
};
use super::ragged::integers;
use crate::array::{Along, Indices, Type, Value, cell_size, count_items, shape_of};
use crate::base::error::Result;
use crate::prim::structure::axis::joined;
use crate::prim::structure::reshape_to;
use crate::prim::structure::take::{Window, view};
use crate::quick::Offer;
use crate::runtime::Operand;
use crate::runtime::operator::stencil::Windows;

/// The most windows in a group. They share their items, so they can be more than other cells.
const WINDOWS: usize = 1 << 14;

pub fn windows(offer: &mut Offer) -> Result<Option<Value>> {
    let (Some(Operand::Array(sizes)), None) = (offer.g, &offer.left) else { return Ok(None) };
    attempt(offer, || {
        let windows = Windows::new(sizes, offer.right).ok()?;
        let cell = joined(&windows.sizes, &offer.right.shape()[windows.sizes.len()..]);
        let (count, size) = (count_items(&windows.frame).ok()?, count_items(&cell).ok()?);
        if count < FEWEST.max(size) || !(1..=WIDEST).contains(&size) {
            return None;
        }
        let is_dense =
            cell.len() == windows.sizes.len() && windows.steps.iter().all(|&step| step == 1);
        let at_once = if is_dense
            && !cell.is_empty()
            && windows.padded.ty() != Type::Nested
            && !uses_left(offer.f)
        {
            at_every_item(offer, &windows, &cell)
        } else {
            None
        };
        at_once.or_else(|| at_corners(offer, &windows, &cell))
    })
}

/// Where each item of an array of shape `part` is, in the ravel of one of shape `whole`. Along the
/// first axes, they are so many `steps` apart.
fn places_in(
    whole: &[usize],
    part: &[usize],
    steps: &[usize],
    range: Range<usize>,
) -> Option<Indices> {
    let place = |mut rest: usize| {
        let mut place = 0;
        for axis in (0..part.len()).rev() {
            place +=
                rest % part[axis] * steps.get(axis).unwrap_or(&1) * cell_size(&whole[axis + 1..]);
            rest /= part[axis];
        }
        place
    };
    Indices::collect(range.len(), range.map(place)).ok()
}

/// Takes a window at every item of the padded ravel, and then drops those that straddle two rows.
fn at_every_item(
    offer: &Offer,
    Windows { padded, frame, .. }: &Windows,
    cell: &[usize],
) -> Option<Value> {
    let offsets = places_in(padded.shape(), cell, &[], 0..cell_size(cell))?;
    let count = padded.len() - *offsets.last()? as usize;
    let cells = |range: Range<usize>| {
        let ravel = some(padded, &[], range.start..range.end + padded.len() - count)?.into_array();
        let item = |&offset: &i32| {
            some(&ravel, &[], offset as usize..offset as usize + range.len()).map(Batch::Scalars)
        };
        let items = offsets.iter().map(item).collect::<Option<_>>()?;
        let axes = (0..cell.len())
            .map(|axis| (cell[axis], cell_size(&padded.shape()[axis + 1..])))
            .collect();
        Some((
            Some(Batch::Same(Value::default())),
            Batch::windows(cell, items, Rc::new(Shifts { ravel, axes })),
        ))
    };
    // Each group reads as far again as one window reaches, so it must be long beside that.
    let results = in_groups(offer, count, WINDOWS.max(4 * (padded.len() - count)), 0, cells)?;
    let result = common_shape(&results)?;
    let all = joined(&joined(&frame[..1], &padded.shape()[1..]), &result);
    let all = reshape_to(&all, as_cells(results, &[count])?).ok()?;
    view(all, &joined(frame, &result).into_iter().map(Window::whole).collect::<Vec<_>>()).ok()
}

fn at_corners(offer: &Offer, windows: &Windows, cell: &[usize]) -> Option<Value> {
    let Windows { padded, frame, sizes, steps } = windows;
    let offsets = places_in(padded.shape(), cell, &[], 0..cell_size(cell))?;
    let cells = |range: Range<usize>| {
        let corners = places_in(padded.shape(), frame, steps, range.clone())?;
        let item = |offset: &i32| {
            let places = Indices::collect(
                range.len(),
                corners.iter().map(|corner| (corner + offset) as usize),
            )
            .ok()?;
            let along = Along { outer: 1, len: padded.len(), inner: 1 };
            Some(Batch::of(padded.gather(along, &places, &[range.len()]).ok()?.finish()))
        };
        let inner = shape_of(frame.len(), |axis| cell_size(&frame[axis + 1..]));
        let padding = |axis: usize| {
            let fill = |i: usize| {
                Windows::padding(
                    i / inner[axis] % frame[axis] * steps[axis],
                    sizes[axis],
                    offer.right.shape()[axis],
                ) as i32
            };
            integers(range.len(), |out| {
                out.iter_mut().zip(range.clone()).for_each(|(out, i)| *out = fill(i))
            })
            .map(Batch::Scalars)
        };
        let left =
            Batch::grid(&[frame.len()], (0..frame.len()).map(padding).collect::<Option<_>>()?)?;
        Some((Some(left), Batch::grid(cell, offsets.iter().map(item).collect::<Option<_>>()?)?))
    };
    as_cells(in_groups(offer, cell_size(frame), CELLS, offsets.len(), cells)?, frame)
}
