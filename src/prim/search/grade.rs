//! Grade, sort and interval index.

use std::cmp::Ordering;

use super::{Cells, boolean, places};
use crate::array::{Along, Array, Buffer, Indices, Shape, Type, Value, by_lane, compare_cells};
use crate::base::error::{Error, Result};
use crate::base::limits::{self, Size};
use crate::kernel::lane::Lane;
use crate::kernel::simd::simd;
use crate::kernel::sort;
use crate::prim::Settings;
use crate::prim::structure::axis;

/// `⍋⍵` or `⍒⍵`
pub fn grade(settings: &Settings, down: bool, right: &Value) -> Result<Value> {
    order(down, right)?.to_value(settings.io(), right.tally(), &[right.tally()])
}

/// `vector[⍋vector]`
pub fn sort(down: bool, right: &Value) -> Result<Value> {
    if let Some(vector) = boolean::vector(right) {
        return boolean::sort(down, vector);
    }
    let array = right.clone().into_array();
    let is_code = right.rank() == 1 && (Type::I8..=Type::I32).contains(&array.ty())
        || right.rank() == 1 && array.ty().is_char();
    let range = is_code.then(|| array.range()).flatten();
    let Some((low, high)) =
        range.filter(|&(low, high)| (high.abs_diff(low) as usize) < array.len() / 4)
    else {
        let places = order(down, right)?;
        crate::prim::structure::index::check_slots(right, &[None])?;
        return array.major_cells(&places);
    };
    let (mut counts, mut out) =
        (Indices::zeros(high.abs_diff(low) as usize + 1)?, array.blank_like(array.shape())?);
    by_lane!(array.ty(), T => sort::values_by_counting(array.slice::<T>(), low, down, &mut counts, out.slice_mut(), limits::poll)?, _ => {});
    Ok(out.finish())
}

pub fn order(down: bool, right: &Value) -> Result<Indices> {
    if right.rank() == 0 {
        let error =
            Error::rank(format!("{} is a scalar, which cannot be graded", right.describe()));
        return Err(error.with_hint("Make it a vector with a comma."));
    }
    if let Some(vector) = boolean::vector(right) {
        return boolean::order(down, vector);
    }
    let cells = Cells::major(right);
    // A few long cells differ early, so it is quicker to compare them than to read them through.
    if cells.size > 16 * cells.count && cells.array.ty() != Type::Nested {
        return by_comparing(&cells, down);
    }
    let cells = cells.exact()?;
    let mut out = Indices::blank(cells.count)?;
    if cells.array.is_empty() {
        crate::kernel::lane::count_up(&mut out, 0);
    } else if cells.is_exact() && cells.size == 1 {
        let (keys, highest) = exact_keys(&cells.array, down)?;
        by_keys(bytemuck::cast_slice(&keys), highest, &mut out)?;
    } else {
        by_prefix(&cells, down, &mut out)?;
    }
    Ok(out)
}

fn by_comparing(Cells { array, count, size }: &Cells, down: bool) -> Result<Indices> {
    let (mut out, wanted) = (
        Indices::collect(*count, 0..*count)?,
        if down { Ordering::Greater } else { Ordering::Less },
    );
    sort::by_merging(&mut out, &mut Indices::blank(*count)?, &mut |i, j| {
        limits::poll()?;
        Ok::<_, Error>(
            compare_cells(array, i as usize * size, array, j as usize * size, *size)? == wanted,
        )
    })?;
    Ok(out)
}

/// Keys from 0 up that are ordered as the integers or characters are, and the highest of them.
fn exact_keys(array: &Array, down: bool) -> Result<(Indices, u32)> {
    let (mut keys, (low, high)) = (Indices::blank(array.len())?, array.range().unwrap_or_default());
    let (flip, least) = if down { (!0, !high) } else { (0, low) };
    let out = &mut *keys;
    by_lane!(array.ty(), T => simd!(|_| for (key, item) in out.iter_mut().zip(array.slice::<T>()) {
        *key = (item.to_i32() ^ flip).wrapping_sub(least);
    }), _ => {});
    Ok((keys, high.abs_diff(low)))
}

fn by_keys(keys: &[u32], highest: u32, out: &mut [i32]) -> Result<()> {
    let len = keys.len();
    if len <= sort::FEW
        && highest < 1 << sort::KEY_BITS
        && (len <= 64 || highest as usize >= 4 * len)
    {
        sort::rows_by_ranking(keys, len, out);
    } else if (highest as usize) < (4 * len).min(1 << 16) {
        let mut counts = Indices::zeros(highest as usize + 1)?;
        sort::by_counting(keys, bytemuck::cast_slice_mut(&mut counts), out, limits::poll)?;
    } else if len < 512 {
        let mut buffer = Buffer::new(len)?;
        let tagged = buffer.view_mut::<u64>(len);
        (0..len).for_each(|i| tagged[i] = (keys[i] as u64) << 32 | i as u64);
        tagged.sort_unstable();
        out.iter_mut().zip(tagged).for_each(|(out, both)| *out = *both as i32);
    } else {
        sort::by_radix(
            keys,
            highest.ilog2() + 1,
            Buffer::new(2 * len)?.view_mut(2 * len),
            out,
            limits::poll,
        )?;
    }
    Ok(())
}

/// A number for each cell that is never higher than that of a cell which comes after it.
fn prefixes(cells: &Cells, out: &mut [u64]) {
    let (array, size) = (&*cells.array, cells.size);
    let is_text = |item: &Value| item.rank() == 1 && item.ty() == Type::C8;
    match array.range().filter(|_| cells.is_exact()) {
        Some((low, high)) => by_lane!(array.ty(), T => {
            let width = (high.abs_diff(low) | 1).ilog2() as usize + 1;
            for (out, row) in out.iter_mut().zip(array.slice::<T>().chunks(size)) {
                let digits = row.iter().take(64 / width).map(|item| item.to_i32().abs_diff(low));
                *out = digits.fold(0, |key, digit| key << width | digit as u64);
            }
        }, _ => {}),
        None if array.ty() == Type::F64 => {
            let firsts = array.slice::<f64>().iter().step_by(size);
            out.iter_mut().zip(firsts).for_each(|(out, &x)| *out = sort::float_key(x));
        }
        None if array.ty() == Type::Nested && array.stored().iter().step_by(size).all(is_text) => {
            for (out, text) in out.iter_mut().zip(array.stored().iter().step_by(size)) {
                let bytes = text.as_array().map_or(&[][..], Array::bytes);
                *out =
                    u64::from_be_bytes(std::array::from_fn(|i| bytes.get(i).copied().unwrap_or(0)));
            }
        }
        None => out.fill(0),
    }
}

/// Grades by the top bits of each cell's prefix, and then compares the cells that tie.
fn by_prefix(cells: &Cells, down: bool, out: &mut [i32]) -> Result<()> {
    let mut buffer = Buffer::new(cells.count)?;
    let prefix = buffer.view_mut::<u64>(cells.count);
    prefixes(cells, prefix);
    limits::poll()?;
    prefix.iter_mut().for_each(|key| *key = if down { !*key } else { *key });
    let (low, high) =
        prefix.iter().fold((u64::MAX, 0), |(low, high), &key| (key.min(low), key.max(high)));
    limits::poll()?;
    let kept_bits = if cells.count <= sort::FEW { sort::KEY_BITS } else { 32 };
    let shift = (64 - (high - low).leading_zeros()).saturating_sub(kept_bits);
    let mut keys =
        Indices::collect(cells.count, prefix.iter().map(|key| ((key - low) >> shift) as usize))?;
    by_keys(bytemuck::cast_slice(&keys), ((high - low) >> shift) as u32, out)?;

    let (array, size, mut turn) = (&*cells.array, cells.size, 0);
    let mut is_less = |i: i32, j: i32| {
        let (i, j) = (i as usize, j as usize);
        turn += 1;
        limits::poll_at(turn)?;
        if prefix[i] != prefix[j] {
            return Ok(prefix[i] < prefix[j]);
        }
        let order = compare_cells(array, i * size, array, j * size, size)?;
        Ok::<_, Error>(order == if down { Ordering::Greater } else { Ordering::Less })
    };
    let ties = |&i: &i32, &j: &i32| {
        (prefix[i as usize] - low) >> shift == (prefix[j as usize] - low) >> shift
    };
    out.chunk_by_mut(ties).try_for_each(|run| sort::by_merging(run, &mut keys, &mut is_less))
}

/// The grade of every row, if they are short rows of integers or characters.
fn row_orders(down: bool, right: &Value) -> Result<Option<Indices>> {
    let (cells, len) = (Cells::items(right), right.shape().last().copied().unwrap_or(0));
    if right.is_empty() || len == 0 || len > sort::FEW {
        return Ok(None);
    }
    let cells = cells.exact()?;
    let Some((keys, highest)) =
        cells.is_exact().then(|| exact_keys(&cells.array, down)).transpose()?
    else {
        return Ok(None);
    };
    if highest >= 1 << sort::KEY_BITS {
        return Ok(None);
    }
    let mut out = Indices::blank(cells.count)?;
    limits::in_chunks(cells.count / len, 4 * len, |rows| {
        let part = rows.start * len..rows.end * len;
        sort::rows_by_ranking(bytemuck::cast_slice(&keys[part.clone()]), len, &mut out[part]);
        Ok(())
    })?;
    Ok(Some(out))
}

/// `⍋⍤1`, or if it `sorts`, `{⍵[⍋⍵]}⍤1`, where all the rows can be done at once.
pub fn grade_rows(
    settings: &Settings,
    down: bool,
    sorts: bool,
    right: &Value,
) -> Result<Option<Value>> {
    let Some(mut places) = row_orders(down, right)? else { return Ok(None) };
    let (shape, len) = (right.shape(), right.shape()[right.rank() - 1]);
    if !sorts {
        return places.to_value(settings.io(), len, shape).map(Some);
    }
    for (row, start) in places.chunks_exact_mut(len).zip((0..).step_by(len)) {
        row.iter_mut().for_each(|place| *place += start);
    }
    let along = Along { outer: 1, len: right.len(), inner: 1 };
    Ok(Some(right.clone().into_array().gather(along, &places, shape)?.finish()))
}

/// `⍺⍋⍵` or `⍺⍒⍵`
pub fn collate(settings: &Settings, down: bool, alphabet: &Value, right: &Value) -> Result<Value> {
    for (side, value) in [("left", alphabet), ("right", right)] {
        let message =
            || format!("the {side} argument must be characters, but is {}", value.describe());
        match value.rank() {
            0 => return Err(Error::rank(message())),
            _ if !value.ty().is_char() && !value.is_empty() => {
                return Err(Error::domain(message()));
            }
            _ => {}
        }
    }
    // A character's weight on each axis is its lowest index there. The last axis counts most.
    let (letters, rank) = (Cells::items(alphabet), alphabet.rank());
    limits::check_room(Size::of::<Shape>(alphabet.len()))?;
    let mut weights = vec![Shape::from_slice(alphabet.shape()); alphabet.len() + 1];
    for (mut i, &first) in super::firsts(letters.clone(), 0.0)?.iter().enumerate() {
        for (weight, &len) in weights[first as usize].iter_mut().zip(alphabet.shape()).rev() {
            (*weight, i) = ((i % len).min(*weight), i / len);
        }
    }
    let (found, Cells { count, size, .. }) =
        (places(letters, Cells::items(right), 0.0)?, Cells::major(right));
    let shape = axis::with_size(&[count, rank, 1], 2, Size::product(&right.shape()[1..]))?;
    let keys = Value::from_fn(&shape, |i| {
        let (cell, axis, item) = (i / (rank * size), rank - 1 - i / size % rank, i % size);
        Ok(weights[found[cell * size + item] as usize][axis].into())
    })?;
    grade(settings, down, &keys)
}

/// `⍺⍸⍵`
pub fn interval_index(settings: &Settings, left: &Value, right: &Value) -> Result<Value> {
    if left.rank() == 1 && boolean::long(right).is_some() {
        return boolean::by_both(settings, right, |both| interval_index(settings, left, both));
    }
    // If the same few integers come again and again, each is looked for only once.
    if let (Value::Array(items), 1) = (right, left.rank())
        && items.len() >= 512
        && left.len() > 32
        && items.ty().is_integer()
        && let Some((low, high)) = items.range()
        && (high.abs_diff(low) as usize) < items.len() / 4
    {
        let table = interval_index(settings, left, &Value::vector(low..=high)?)?.into_array();
        let (places, along) = (right.to_indices(low, table.len())?, Along::new(table.shape(), 0));
        return Ok(table.gather(along, &places, right.shape())?.finish());
    }
    let ((sought, frame), bounds) = (Cells::like('⍸', left, right)?, Cells::major(left));
    let size = bounds.size;
    let order = |i: usize, other: &Cells, j: usize| {
        compare_cells(&bounds.array, i * size, &other.array, j * size, size)
    };
    let unsorted = || Error::domain("the left argument of ⍸ must be in ascending order");
    let mut out;
    let ty = bounds.array.ty().join(sought.array.ty()).max(Type::I8);
    by_lane!(if size == 1 { ty } else { Type::Nested }, T => {
        let (bounds, sought) = (bounds.array.clone().cast(ty)?, sought.array.cast(ty)?);
        if !sort::is_ascending::<T>(bounds.slice()) {
            return Err(unsorted());
        }
        if bounds.len() <= 64 / size_of::<T>().max(2) {
            let (mut out, first) = (Array::blank(Type::I8, frame)?, settings.io() as i8 - 1);
            sort::few_intervals::<T>(bounds.slice(), sought.slice(), first, out.slice_mut());
            return Ok(out.finish());
        }
        out = Indices::blank(sought.len())?;
        limits::in_chunks(sought.len(), 1, |part| {
            sort::intervals(bounds.slice::<T>(), &sought.slice()[part.clone()], &mut out[part]);
            Ok(())
        })?;
    }, _ => {
        out = Indices::zeros(sought.count)?;
        // Empty cells are all alike, and there can be any number of them.
        for i in 1..bounds.count.min(bounds.array.len()) {
            limits::poll_at(i)?;
            if order(i - 1, &bounds, i)?.is_gt() {
                return Err(unsorted());
            }
        }
        for (j, out) in out.iter_mut().enumerate() {
            limits::poll_at(j)?;
            let (mut low, mut high) = (0, bounds.count);
            while low < high {
                let middle = low.midpoint(high);
                (low, high) = if order(middle, &sought, j)?.is_le() { (middle + 1, high) } else { (low, middle) };
            }
            *out = low as i32;
        }
    });
    out.to_value(settings.io() - 1, bounds.count, frame)
}
