//! Searches among floats, with tolerance.
//!
//! A number is hashed by the bucket that it lies in, and a bucket is about a thousand tolerances
//! wide. A number near a bucket's edge may match one across it, so it is looked for in both.

use super::exact::zeroed_table;
use crate::array::{Array, Indices};
use crate::base::error::Result;
use crate::base::limits::{in_chunks, poll_at};
use crate::kernel::compare::near;
use crate::kernel::search::Table;
use crate::kernel::sort::{by_merging, float_key};

#[derive(Clone, Copy)]
pub struct Buckets {
    /// How far apart the keys of two numbers that match can be.
    reach: u64,
    shift: u32,
}

/// With more different numbers than this in one bucket, hashing is no longer quick.
pub const CROWD: usize = 32;

impl Buckets {
    pub fn new(tolerance: f64) -> Buckets {
        let reach = (tolerance * (1_u64 << 53) as f64).ceil() as u64;
        Buckets { reach, shift: reach.checked_ilog2().map_or(0, |bits| bits + 10) }
    }

    /// Buckets that hold fewer numbers, of which more are near an edge.
    pub fn narrowed(self) -> Buckets {
        Buckets { shift: self.shift.saturating_sub(7), ..self }
    }

    /// A number's bucket, and the other that its matches may be in, which is usually the same.
    #[inline(always)]
    pub fn of(self, x: f64) -> [u64; 2] {
        // Round numbers lie in the middle of their buckets.
        let key = float_key(x).wrapping_add((1 << self.shift) / 2);
        let [own, below, above] = [key, key.wrapping_sub(self.reach), key.wrapping_add(self.reach)]
            .map(|key| key >> self.shift);
        [own, own ^ below ^ above]
    }
}

#[inline(always)]
fn fold(bucket: u64) -> u32 {
    (bucket.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

/// The first item of `array` that matches each of the `sought`, or else each of its own.
pub fn places(array: &Array, sought: Option<&Array>, tolerance: f64) -> Result<Indices> {
    let (items, wanted) = (array.slice::<f64>(), sought.unwrap_or(array).slice::<f64>());
    let (mut places, buckets) = (Indices::blank(wanted.len())?, Buckets::new(tolerance));
    let out = &mut *places;
    if wanted.len() <= 4 || wanted.len().max(items.len()) <= 12 {
        for (out, &x) in out.iter_mut().zip(wanted) {
            *out = items.iter().take_while(|&&item| !near(item, x, tolerance)).count() as i32;
        }
        return Ok(places);
    }
    let (mut buffer, words) = zeroed_table(items.len())?;
    let mut table = Table::new(buffer.view_mut(words));
    let find = |table: &Table, x: f64| {
        let look = |bucket| table.find(fold(bucket), items.len(), |i| near(items[i], x, tolerance));
        let [own, other] = buckets.of(x);
        (if own == other { look(own) } else { look(own).min(look(other)) }) as i32
    };
    let mut is_crowded = false;
    in_chunks(items.len(), 16, |part| {
        for j in part {
            if is_crowded {
                break;
            }
            let ([own, other], mut neighbours) = (buckets.of(items[j]), 0);
            let first = table.insert(fold(own), j, |i| {
                neighbours += (items[i] != items[j]) as usize;
                items[i] == items[j]
            });
            is_crowded = neighbours > CROWD;
            if sought.is_none() {
                out[j] = if neighbours == 0 && own == other {
                    first as i32
                } else {
                    find(&table, items[j])
                };
            }
        }
        Ok(())
    })?;
    if is_crowded {
        return by_sorting(items, wanted, tolerance, out).map(|()| places);
    }
    in_chunks(sought.map_or(0, Array::len), 16, |part| {
        part.for_each(|j| out[j] = find(&table, wanted[j]));
        Ok(())
    })?;
    Ok(places)
}

/// The same, however close the items are. In sorted order a number's matches are one run, and a
/// tree gives the least place in any run.
fn by_sorting(items: &[f64], wanted: &[f64], tolerance: f64, out: &mut [i32]) -> Result<()> {
    let (len, mut turn) = (items.len(), 0);
    // The second half is the grade. Each node `i` before it is the lesser of `2i` and `2i+1`.
    let mut tree = Indices::blank(2 * len)?;
    let (scratch, grade) = tree.split_at_mut(len);
    crate::kernel::lane::count_up(grade, 0);
    by_merging(grade, scratch, &mut |i, j| {
        turn += 1;
        poll_at(turn).map(|()| items[i as usize] < items[j as usize])
    })?;
    (1..len).rev().for_each(|i| tree[i] = tree[2 * i].min(tree[2 * i + 1]));
    for (turn, (out, &x)) in out.iter_mut().zip(wanted).enumerate() {
        poll_at(turn)?;
        let end_of = |is_before: &dyn Fn(f64) -> bool| {
            len + tree[len..].partition_point(|&i| is_before(items[i as usize]))
        };
        let mut start = end_of(&|item| item < x && !near(item, x, tolerance));
        let mut end = end_of(&|item| item < x || near(item, x, tolerance));
        *out = len as i32;
        while start < end {
            *out = tree[start].min(tree[end - 1]).min(*out);
            (start, end) = (start.div_ceil(2), end / 2);
        }
    }
    Ok(())
}
