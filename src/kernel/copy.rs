//! Moves items without looking at them, so one loop serves every type of one width.

use super::lane::Lane;
use super::simd::{Isa, simd};
use super::{bits, by_short_length};

/// `count` runs of `len` items. Each side has its own start, and its own step between runs.
#[derive(Clone, Copy)]
pub struct Rows {
    pub count: usize,
    pub len: usize,
    pub from: usize,
    pub from_step: usize,
    pub to: usize,
    pub to_step: usize,
}

impl Rows {
    /// A single run.
    pub fn one(from: usize, to: usize, len: usize) -> Rows {
        Rows { count: 1, len, from, from_step: 0, to, to_step: 0 }
    }

    /// The same runs, in units `width` times smaller.
    pub fn scaled(self, width: usize) -> Rows {
        let [len, from, from_step, to, to_step] =
            [self.len, self.from, self.from_step, self.to, self.to_step].map(|n| n * width);
        Rows { count: self.count, len, from, from_step, to, to_step }
    }

    /// Where each run starts in the source and in the result.
    #[inline(always)]
    pub fn starts(self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.count).map(move |i| (self.from + i * self.from_step, self.to + i * self.to_step))
    }
}

/// Copies runs of `len` bytes. A short run is two overlapping moves rather than a call.
#[inline(always)]
pub fn runs(from: &[u8], to: &mut [u8], len: usize, starts: impl Iterator<Item = (usize, usize)>) {
    #[inline(always)]
    fn ends<const N: usize>(from: &[u8], to: &mut [u8], len: usize, (f, t): (usize, usize)) {
        let (from, to) = (&from[f..][..len], &mut to[t..][..len]);
        to[..N].copy_from_slice(&from[..N]);
        to[len - N..].copy_from_slice(&from[len - N..]);
    }
    match len {
        0 => {}
        1 => starts.for_each(|(f, t)| to[t] = from[f]),
        2..4 => starts.for_each(|at| ends::<2>(from, to, len, at)),
        4..8 => starts.for_each(|at| ends::<4>(from, to, len, at)),
        8..16 => starts.for_each(|at| ends::<8>(from, to, len, at)),
        16..=32 => starts.for_each(|at| ends::<16>(from, to, len, at)),
        _ => starts.for_each(|(f, t)| to[t..][..len].copy_from_slice(&from[f..][..len])),
    }
}

pub fn byte_rows(from: &[u8], to: &mut [u8], rows: Rows) {
    runs(from, to, rows.len, rows.starts());
}

/// Fewer rows of bits than this are not worth working out masks for.
const FEW_ROWS: usize = 16;

pub fn bit_rows(from: &[u64], to: &mut [u64], rows: Rows) {
    if rows.count < FEW_ROWS {
        return rows.starts().for_each(|(f, t)| bits::copy(to, t, from, f, rows.len));
    }
    simd!(|isa| {
        let done = short_bit_rows(isa, from, to, rows);
        rows.starts().skip(done).for_each(|(f, t)| bits::copy(to, t, from, f, rows.len));
    })
}

/// Moves as many short rows at a time as fit a word, and returns how many rows it moved.
#[inline(always)]
fn short_bit_rows(isa: Isa, from: &[u64], to: &mut [u64], rows: Rows) -> usize {
    let Rows { len, from_step, to_step, .. } = rows;
    let widest = from_step.max(to_step);
    if widest > 32 || len > to_step || len == 0 {
        return 0;
    }
    if from_step != 0 && len > from_step {
        return 0;
    }
    let group = (64 - len) / widest + 1;
    let pattern = |bits: u64, step: usize| (0..group).fold(0, |all, i| all | bits << (i * step));
    let (keep, put) = (pattern(bits::mask(len), from_step), pattern(bits::mask(len), to_step));
    if from_step != 0 && to_step == len && rows.to == 0 {
        // The result has no gaps, so it can be written without reading what is there.
        let (done, mut writer) =
            (rows.count / group * group * len / 64 * 64, bits::Writer::new(to));
        (0..rows.count / group).for_each(|i| {
            writer.push(
                isa.extract(bits::read(from, rows.from + i * group * from_step), keep),
                group * len,
            )
        });
        return done / len;
    }
    let repeated = pattern(bits::read(from, rows.from) & bits::mask(len), to_step);
    for i in 0..rows.count / group {
        let (f, t) = (rows.from + i * group * from_step, rows.to + i * group * to_step);
        let moved = match from_step {
            0 => repeated,
            _ => isa.deposit(isa.extract(bits::read(from, f), keep), put),
        };
        let (moved, put) = ((moved as u128) << (t % 64), (put as u128) << (t % 64));
        to[t / 64] = to[t / 64] & !put as u64 | moved as u64;
        if let Some(next) = to.get_mut(t / 64 + 1) {
            *next = *next & !(put >> 64) as u64 | (moved >> 64) as u64;
        }
    }
    rows.count / group * group
}

/// Repeats the first `period` items through the whole slice.
pub fn cycle<T: Copy>(items: &mut [T], period: usize) {
    let (mut done, mut block) = (period, period);
    while done < items.len() {
        let count = block.min(items.len() - done);
        items.copy_within(..count, done);
        done += count;
        // The block stops growing while it still fits the fastest cache.
        if done * size_of::<T>() <= 1 << 14 {
            block = done;
        }
    }
}

/// From each row of `row_len` items, takes the items at `places`.
pub fn gather<T: Clone>(from: &[T], row_len: usize, places: &[i32], to: &mut [T]) {
    for (row, out) in from.chunks_exact(row_len).zip(to.chunks_exact_mut(places.len())) {
        let (fours, rest) = out.as_chunks_mut::<4>();
        let (four_places, other_places) = places.as_chunks::<4>();
        for (out, at) in fours.iter_mut().zip(four_places) {
            (0..4).for_each(|i| out[i] = row[at[i] as u32 as usize].clone());
        }
        rest.iter_mut().zip(other_places).for_each(|(out, &i)| *out = row[i as usize].clone());
    }
}

/// Takes every `step`th item.
pub fn every<T: Copy>(from: &[T], step: usize, to: &mut [T]) {
    let Some((last, to)) = to.split_last_mut() else { return };
    *last = from[to.len() * step];
    simd!(
        |_| by_short_length!(step, N => to.iter_mut().zip(from.as_chunks::<N>().0).for_each(|(out, row)| *out = row[0]),
_ => to.iter_mut().zip(from.chunks_exact(step)).for_each(|(out, row)| *out = row[0]))
    )
}

/// Repeats each bit up to 32 `times`, to make `len` bits.
pub fn repeat_bits(from: &[u64], times: usize, to: &mut [u64], len: usize) {
    let many = 64 / times;
    let spaced = (0..many).fold(0, |mask, i| mask | 1 << (i * times));
    simd!(|isa| {
        if many * times == 64 {
            // Each word of the source makes a whole number of words.
            for (some, &word) in to.chunks_mut(times).zip(from) {
                for (i, out) in some.iter_mut().enumerate() {
                    *out = isa.deposit(word >> (i * many), spaced).wrapping_mul(bits::mask(times));
                }
            }
            return;
        }
        let mut writer = bits::Writer::new(to);
        for (i, done) in (0..len).step_by(many * times).enumerate() {
            let word =
                isa.deposit(bits::read(from, i * many), spaced).wrapping_mul(bits::mask(times));
            writer.push(word, (len - done).min(many * times));
        }
        writer.finish();
    })
}

/// `from[indices]`, counting from `origin`. Tells whether all the indices were in range.
pub fn index<I: Lane, T: Copy>(from: &[T], indices: &[I], origin: i32, to: &mut [T]) -> bool {
    to.iter_mut().zip(indices).all(|(out, index)| {
        from.get(index.to_i32().wrapping_sub(origin) as usize).map(|item| *out = *item).is_some()
    })
}

/// Writes `item` where the mask has a 1.
pub fn fill_where<T: Copy>(mask: &[u64], item: T, items: &mut [T]) {
    simd!(|isa| for (chunk, &word) in items.chunks_mut(64).zip(mask) {
        if word.count_ones() <= 8 {
            bits::ones(&[word]).for_each(|i| chunk[i] = item);
            continue;
        }
        let flags = isa.unpack(word);
        for (old, &bit) in chunk.iter_mut().zip(&flags) {
            *old = std::hint::select_unpredictable(bit != 0, item, *old);
        }
    })
}

pub fn reverse_all<T: Copy>(from: &[T], to: &mut [T]) {
    simd!(|_| to.iter_mut().zip(from.iter().rev()).for_each(|(out, item)| *out = *item))
}

/// Reverses each row of `row_len` items.
pub fn reverse<T: Clone>(from: &[T], row_len: usize, to: &mut [T]) {
    simd!(|_| by_short_length!(row_len, N => {
        for (row, out) in from.as_chunks::<N>().0.iter().zip(to.as_chunks_mut::<N>().0) {
            for i in 0..N {
                out[i] = row[N - 1 - i].clone();
            }
        }
    }, _ => for (row, out) in from.chunks_exact(row_len).zip(to.chunks_exact_mut(row_len)) {
        out.iter_mut().zip(row.iter().rev()).for_each(|(out, item)| *out = item.clone());
    }))
}

/// Repeats each item `times` times.
pub fn repeat_each<T: Clone>(from: &[T], times: usize, to: &mut [T]) {
    simd!(|_| by_short_length!(times, N => {
        for (run, item) in to.as_chunks_mut::<N>().0.iter_mut().zip(from) {
            run.fill(item.clone());
        }
    }, _ => {
        // Runs of a fixed length, of which each overwrites the surplus of the last, need no call.
        let whole = if times <= 16 && !std::mem::needs_drop::<T>() { from.len().saturating_sub(16 / times + 1) } else { 0 };
        for (i, item) in from[..whole].iter().enumerate() {
            to[i * times..][..16].fill(item.clone());
        }
        for (run, item) in to[whole * times..].chunks_exact_mut(times).zip(&from[whole..]) {
            run.fill(item.clone());
        }
    }))
}
