//! Looks up integers and characters, by table when their range is small and by hash otherwise.

use std::ops::Range;

use super::lane::Lane;
use super::simd::{Isa, simd};
use super::{bits, by_short_length};

/// The first place of `item`, or the length if it is not there.
pub fn position<T: Lane>(items: &[T], item: T) -> usize {
    // In a few items, a branch on each would be guessed wrongly more often than not.
    if items.len() <= 16 {
        return (0..items.len()).rfold(items.len(), |found, i| {
            std::hint::select_unpredictable(items[i] == item, i, found)
        });
    }
    simd!(|isa| {
        let misses = |chunk: &&[T; 64]| !chunk.iter().fold(false, |found, &x| found | (x == item));
        let start = 64 * items.as_chunks::<64>().0.iter().take_while(misses).count();
        let mut found = [0];
        bits::from_test(isa, &items[start..items.len().min(start + 64)], &mut found, |x| x == item);
        items.len().min(start + found[0].trailing_zeros() as usize)
    })
}

pub fn count(items: &[i32], item: i32) -> u32 {
    simd!(|_| items.iter().map(|&x| u32::from(x == item)).sum())
}

/// Reads each row of `len` items as the digits, from `low` up, of a number in base `radix`.
pub fn row_numbers<T: Lane>(items: &[T], len: usize, low: i32, radix: i32, out: &mut [i32]) {
    let digit =
        move |n: i32, x: &T| n.wrapping_mul(radix).wrapping_add(x.to_i32().wrapping_sub(low));
    simd!(|_| by_short_length!(len, N => {
        for (out, row) in out.iter_mut().zip(items.as_chunks::<N>().0) {
            *out = row.iter().fold(0, digit);
        }
    }, _ => for (out, row) in out.iter_mut().zip(items.chunks_exact(len)) {
        *out = row.iter().fold(0, digit);
    }))
}

/// The slot of `item` in a table for the values from `low` on. The last slot is for all others.
#[inline(always)]
fn slot<T: Lane>(item: T, low: i32, last: usize) -> usize {
    (item.to_i32().wrapping_sub(low) as u32 as usize).min(last)
}

/// Notes the places of some items. Going backwards leaves the first place of each value.
pub fn fill_table<T: Lane>(items: &[T], part: Range<usize>, low: i32, table: &mut [i32]) {
    for (item, i) in items[part.clone()].iter().zip(part).rev() {
        table[item.to_i32().wrapping_sub(low) as usize] = i as i32;
    }
}

pub fn look_up<T: Lane>(table: &[i32], low: i32, items: &[T], out: &mut [i32]) {
    let Some(last) = table.len().checked_sub(1) else { return };
    out.iter_mut().zip(items).for_each(|(out, &item)| *out = table[slot(item, low, last)]);
}

/// One bit for each item, from a table of bytes that are 0 or 255.
pub fn members<T: Lane>(table: &[u8], low: i32, items: &[T], out: &mut [u64]) {
    let Some(last) = table.len().checked_sub(1) else { return };
    simd!(|isa| for (word, chunk) in out.iter_mut().zip(items.chunks(64)) {
        let (mut slots, mut bytes) = ([last as u32; 64], [0; 64]);
        slots.iter_mut().zip(chunk).for_each(|(out, &item)| *out = slot(item, low, last) as u32);
        (0..64).for_each(|i| bytes[i] = table[slots[i] as usize]);
        *word = isa.pack(&bytes) & bits::mask(chunk.len());
    })
}

/// For each value of a byte's low four bits, a bit for each value of the next three: one such table
/// for the bytes below 128, and one for the rest.
pub type ByteSet = [[u8; 16]; 2];

/// Which of 64 bytes are in a set.
#[inline(always)]
fn in_set(isa: Isa, [low, high]: ByteSet, bytes: &[u8; 64]) -> u64 {
    const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];
    let mut found = [0; 64];
    for (found, bytes) in found.as_chunks_mut::<16>().0.iter_mut().zip(bytes.as_chunks::<16>().0) {
        let (mut rows, mut columns) = (*bytes, *bytes);
        for i in 0..16 {
            (rows[i], columns[i]) = (bytes[i] & 15, bytes[i] >> 4);
        }
        let (low, high, bit) =
            (isa.shuffle(low, rows), isa.shuffle(high, rows), isa.shuffle(BITS, columns));
        for i in 0..16 {
            let row = if bytes[i] < 128 { low[i] } else { high[i] };
            found[i] = u8::from(row & bit[i] != 0).wrapping_neg();
        }
    }
    isa.pack(&found)
}

/// Adds bytes to a set. In a long array most are in it already, and that is quicker to find.
pub fn add_bytes(set: &mut ByteSet, bytes: &[u8]) {
    simd!(|isa| for chunk in bytes.chunks(64) {
        if chunk.first_chunk().is_none_or(|chunk| in_set(isa, *set, chunk) != !0) {
            chunk.iter().for_each(|&byte| {
                set[usize::from(byte >> 7)][usize::from(byte & 15)] |= 1 << (byte >> 4 & 7)
            });
        }
    })
}

pub fn byte_members(set: ByteSet, bytes: &[u8], out: &mut [u64]) {
    simd!(|isa| {
        let ((chunks, rest), mut last) = (bytes.as_chunks::<64>(), [0; 64]);
        last[..rest.len()].copy_from_slice(rest);
        for (word, chunk) in out.iter_mut().zip(chunks.iter().chain([&last])) {
            *word = in_set(isa, set, chunk);
        }
        bits::clear_tail(out, bytes.len());
    })
}

/// One bit for each item, by comparing it with each of a few others.
pub fn among<T: Lane>(items: &[T], few: &[T], out: &mut [u64]) {
    simd!(|isa| {
        let (chunks, rest) = items.as_chunks::<64>();
        let mut last = [T::default(); 64];
        last[..rest.len()].copy_from_slice(rest);
        for (word, chunk) in out.iter_mut().zip(chunks.iter().chain([&last])) {
            let mut bytes = [0; 64];
            for &other in few {
                (0..64).for_each(|i| bytes[i] |= ((chunk[i] == other) as u8).wrapping_neg());
            }
            *word = isa.pack(&bytes);
        }
        bits::clear_tail(out, items.len());
    })
}

/// A hash table from 32-bit keys to places, in zeroed words whose number is a power of two.
/// Each used word has a key above a place plus one.
pub struct Table<'a> {
    slots: &'a mut [u64],
    shift: u32,
}

impl<'a> Table<'a> {
    /// How many words a table for `count` keys needs. A small one can afford to be sparser.
    pub fn words_for(count: usize) -> usize {
        let words = count * if count < 1 << 20 { 3 } else { 2 };
        words.checked_next_power_of_two().unwrap_or(usize::MAX).max(4)
    }

    pub fn new(slots: &'a mut [u64]) -> Table<'a> {
        Table { shift: 64 - slots.len().ilog2(), slots }
    }

    /// The first slot for `key` that is free, or holds the key and a place that `accept` takes.
    #[inline(always)]
    fn probe(&self, key: u32, mut accept: impl FnMut(usize) -> bool) -> usize {
        let mixed = (key as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut at =
            ((mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93) >> self.shift) as usize;
        loop {
            let slot = self.slots[at];
            // One test for both cases, since which of them holds cannot be predicted.
            if (slot as u32).min((slot >> 32) as u32 ^ key) == 0
                && (slot == 0 || accept(slot as u32 as usize - 1))
            {
                return at;
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    /// The earliest place with this key that `accept` takes, or else `absent`.
    #[inline(always)]
    pub fn find(&self, key: u32, absent: usize, accept: impl FnMut(usize) -> bool) -> usize {
        ((self.slots[self.probe(key, accept)] as u32).wrapping_sub(1) as usize).min(absent)
    }

    /// Like [`Table::find`], but adds `place`, which is later than any so far, if there is none.
    #[inline(always)]
    pub fn insert(&mut self, key: u32, place: usize, accept: impl FnMut(usize) -> bool) -> usize {
        let at = self.probe(key, accept);
        let first = ((self.slots[at] as u32).wrapping_sub(1) as usize).min(place);
        self.slots[at] = (key as u64) << 32 | (first as u64 + 1);
        first
    }
}
