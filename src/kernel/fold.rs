//! Reductions of a vector, of each row, and of each column.

use super::compare::Gate;
use super::lane::Lane;
use super::simd::simd;
use super::{bits, by_short_length};

#[inline(always)]
fn sum<T: Lane>(items: &[T]) -> i64 {
    match size_of::<T>() {
        // Sums in narrow lanes, for as long as they cannot overflow.
        1 => {
            let part = |chunk: &[T]| chunk.iter().fold(0_i16, |sum, x| sum.wrapping_add(x.cast()));
            items.chunks(256).map(|chunk| part(chunk) as i64).sum()
        }
        2 => {
            let part = |chunk: &[T]| chunk.iter().fold(0_i32, |sum, x| sum.wrapping_add(x.cast()));
            items.chunks(1 << 16).map(|chunk| part(chunk) as i64).sum()
        }
        _ => items.iter().fold(0, |sum, x| sum.wrapping_add(x.to_i32().into())),
    }
}

pub fn total<T: Lane>(integers: &[T]) -> i64 {
    simd!(|_| sum(integers))
}

/// `-/integers`
pub fn alternating_total<T: Lane>(integers: &[T]) -> i64 {
    let (pairs, last) = integers.as_chunks::<2>();
    let difference = |[a, b]: &[T; 2]| i64::from(a.to_i32()) - i64::from(b.to_i32());
    simd!(|_| pairs.iter().map(difference).sum::<i64>() + sum(last))
}

/// Sums each row of integers.
pub fn sums<T: Lane, U: Lane>(items: &[T], len: usize, out: &mut [U]) {
    let total = |sum: i64| if U::FLOAT { U::from_f64(sum as f64) } else { U::from_i32(sum as i32) };
    simd!(|_| {
        by_short_length!(if size_of::<T>() <= 2 { len } else { 0 }, N => {
            for (out, row) in out.iter_mut().zip(items.as_chunks::<N>().0) {
                *out = U::from_i32(row.iter().map(|x| x.to_i32()).sum());
            }
            return;
        }, _ => {});
        let mut done = 0;
        if len <= 16 && size_of::<T>() <= 2 {
            // Reads sixteen items whatever the row's length, and masks those of the next row.
            let keep: [i32; 16] = std::array::from_fn(|i| -((i < len) as i32));
            for (out, window) in out.iter_mut().zip(items.windows(16).step_by(len)) {
                *out = U::from_i32((0..16).map(|i| window[i].to_i32() & keep[i]).sum());
                done += 1;
            }
        }
        let rows = items[done * len..].chunks_exact(len);
        out[done..].iter_mut().zip(rows).for_each(|(out, row)| *out = total(sum(row)));
    })
}

#[inline(always)]
fn best<T: Lane>(items: &[T], pick: impl Fn(T, T) -> T + Copy) -> T {
    let (chunks, rest) = if T::FLOAT { items.as_chunks::<16>() } else { (&[][..], items) };
    let so_far = rest.iter().copied().fold(items[0], pick);
    if chunks.is_empty() {
        return so_far;
    }
    // The compiler keeps the order of float operations unless the lanes are written out.
    let mut lanes = [so_far; 16];
    for chunk in chunks {
        for i in 0..16 {
            lanes[i] = pick(lanes[i], chunk[i]);
        }
    }
    std::hint::black_box(lanes).into_iter().fold(so_far, pick)
}

/// The greatest or the least item.
pub fn extreme<T: Lane>(items: &[T], greatest: bool) -> T {
    simd!(|_| if greatest { best(items, T::greater) } else { best(items, T::lesser) })
}

/// The greatest or the least item of each row.
pub fn extremes<T: Lane>(items: &[T], len: usize, greatest: bool, out: &mut [T]) {
    #[inline(always)]
    fn each<T: Lane>(items: &[T], len: usize, out: &mut [T], pick: impl Fn(T, T) -> T + Copy) {
        by_short_length!(len, N => {
            for (out, row) in out.iter_mut().zip(items.as_chunks::<N>().0) {
                *out = row.iter().copied().fold(row[0], pick);
            }
        }, _ => for (out, row) in out.iter_mut().zip(items.chunks_exact(len)) {
            *out = best(row, pick);
        })
    }
    simd!(|_| match greatest {
        true => each(items, len, out, T::greater),
        false => each(items, len, out, T::lesser),
    })
}

/// The number of ones in each row of `len` bits.
pub fn counts<T: Lane>(words: &[u64], len: usize, out: &mut [T]) {
    simd!(|_| {
        let mut done = 0;
        if len <= 56 && cfg!(target_endian = "little") {
            // A short row lies within eight bytes, which one unaligned load fetches.
            let (bytes, mask) = (bytemuck::cast_slice::<u64, u8>(words), bits::mask(len));
            done = out.len().min(bytes.len().saturating_sub(8) * 8 / len);
            for (row, out) in out[..done].iter_mut().enumerate() {
                let word: u64 = bytemuck::pod_read_unaligned(&bytes[row * len / 8..][..8]);
                *out = T::from_i32((word >> (row * len % 8) & mask).count_ones() as i32);
            }
        }
        for (row, out) in out.iter_mut().enumerate().skip(done) {
            *out = T::from_i32(match len {
                ..=64 => (bits::read(words, row * len) & bits::mask(len)).count_ones() as i32,
                _ => bits::count_range(words, row * len, len) as i32,
            });
        }
    })
}

/// Sums `size` integers that are `step` apart, from each place on. No sum may overflow.
pub fn window_sums<T: Lane, U: Lane>(items: &[T], step: usize, size: usize, out: &mut [U]) {
    const LANES: usize = 16;
    let sum = move |at: usize| (0..size).map(|shift| items[at + shift * step].to_i32()).sum();
    let Some(last) = out.len().checked_sub(LANES) else {
        return (0..out.len()).for_each(|at| out[at] = U::from_i32(sum(at)));
    };
    // The last group overlaps the one before it, so that there are no odd items left.
    simd!(|_| for at in (0..out.len()).step_by(LANES).map(|at| at.min(last)) {
        let mut sums = [U::default(); LANES];
        for shift in 0..size {
            for (sum, item) in sums.iter_mut().zip(&items[at + shift * step..][..LANES]) {
                *sum = U::from_i32(sum.to_i32().wrapping_add(item.to_i32()));
            }
        }
        out[at..][..LANES].copy_from_slice(&sums);
    })
}

/// Sums the columns of a matrix as wide as `totals`, from the last row up. They must not overflow.
pub fn column_sums<T: Lane, U: Lane>(items: &[T], totals: &mut [U]) {
    totals.fill(U::default());
    simd!(|_| for row in items.chunks_exact(totals.len()).rev() {
        for (total, item) in totals.iter_mut().zip(row) {
            *total = match U::FLOAT {
                true => U::from_f64(item.to_f64() + total.to_f64()),
                false => U::from_i32(item.to_i32().wrapping_add(total.to_i32())),
            };
        }
    })
}

/// The greatest or the least item of each column of a matrix as wide as `out`.
pub fn column_extremes<T: Lane>(items: &[T], greatest: bool, out: &mut [T]) {
    fn down<T: Lane>(items: &[T], greatest: bool, out: &mut [T]) {
        out.copy_from_slice(&items[..out.len()]);
        // With one row at a time, the compiler would store only the items that change, which is slow.
        let (width, twice) = (out.len(), items.len() / (2 * out.len()) * 2 * out.len());
        simd!(|_| {
            for rows in items[..twice].chunks_exact(2 * width) {
                let all = out.iter_mut().zip(rows[..width].iter().zip(&rows[width..]));
                match greatest {
                    true => all.for_each(|(out, (a, b))| *out = a.greater(b.greater(*out))),
                    false => all.for_each(|(out, (a, b))| *out = a.lesser(b.lesser(*out))),
                }
            }
            for row in items[twice..].chunks(width) {
                for (out, item) in out.iter_mut().zip(row) {
                    *out = if greatest { item.greater(*out) } else { item.lesser(*out) };
                }
            }
        })
    }
    const WIDE: usize = 256;
    if out.len() > WIDE / 4 || items.len() < 2 * WIDE {
        return down(items, greatest, out);
    }
    // Many narrow rows side by side make one that fills the vector registers. That is then narrowed.
    let (mut wide, mut half) = (&mut [T::default(); WIDE][..], &mut [T::default(); WIDE][..]);
    let mut len = out.len() << (WIDE / out.len()).ilog2();
    down(items, greatest, &mut wide[..len]);
    while len > 4 * out.len() {
        down(&wide[..len], greatest, &mut half[..len / 4]);
        (wide, half, len) = (half, wide, len / 4);
    }
    down(&wide[..len], greatest, out)
}

/// Folds each row of `len` bits, which is at most 64, with `∧`, `∨` or `≠`.
pub fn gate_rows(gate: Gate, words: &[u64], len: usize, rows: usize, out: &mut [u64]) {
    let group = 64 / len;
    let starts = (0..group).fold(0, |starts, row| starts | 1 << (row * len));
    simd!(|isa| {
        let mut writer = bits::Writer::new(out);
        for row in (0..rows).step_by(group) {
            let (word, count) = (bits::read(words, row * len), group.min(rows - row));
            let folded = match gate {
                Gate::AND => (1..len).fold(word, |so_far, by| so_far & word >> by),
                Gate::OR => (1..len).fold(word, |so_far, by| so_far | word >> by),
                _ => (1..len).fold(word, |so_far, by| so_far ^ word >> by),
            };
            writer.push(isa.extract(folded, starts) & bits::mask(count), count);
        }
        writer.finish();
    })
}

/// Folds each column of a matrix of bits with any gate.
pub fn gate_columns(gate: Gate, words: &[u64], rows: usize, width: usize, out: &mut [u64]) {
    for (strip, out) in out.iter_mut().enumerate() {
        let row = |i: usize| bits::read(words, i * width + strip * 64);
        *out = (0..rows - 1).rfold(row(rows - 1), |below, i| gate.apply(row(i), below));
    }
    bits::clear_tail(out, width);
}
