//! Transposes a matrix, a tile at a time so that both sides stay in the cache.
//!
//! Each kernel moves just a `part` of the rows, which starts at a multiple of 64. So a huge matrix
//! can be interrupted between one part and the next.

use std::ops::Range;

use super::simd::simd;
use super::{bits, by_short_length};

#[inline(always)]
fn in_bands<T: Clone>(from: &[T], to: &mut [T], [rows, columns]: [usize; 2], part: Range<usize>) {
    let (from, to) = (&from[part.start * columns..part.end * columns], &mut to[part.start..]);
    for (band, items) in from.chunks(columns.saturating_mul(64)).enumerate() {
        for column in 0..columns {
            let (out, source) = (&mut to[column * rows + band * 64..], items.chunks_exact(columns));
            out.iter_mut().zip(source).for_each(|(out, row)| *out = row[column].clone());
        }
    }
}

pub fn any<T: Clone>(from: &[T], to: &mut [T], [rows, columns]: [usize; 2], part: Range<usize>) {
    simd!(|_| by_short_length!(columns, N => {
        let (from, mut out) = (&from.as_chunks::<N>().0[part.clone()], to.chunks_exact_mut(rows));
        let out: [&mut [T]; N] =
            std::array::from_fn(|_| &mut out.next().expect("there are N rows")[part.start..][..from.len()]);
        for (i, row) in from.iter().enumerate() {
            for j in 0..N {
                out[j][i] = row[j].clone();
            }
        }
    }, _ => by_short_length!(rows, N => {
        let from: [&[T]; N] = std::array::from_fn(|i| &from[i * columns..][..columns]);
        for (j, out) in to.as_chunks_mut::<N>().0[..columns].iter_mut().enumerate() {
            for i in 0..N {
                out[i] = from[i][j].clone();
            }
        }
    }, _ => in_bands(from, to, [rows, columns], part))))
}

/// Transposes items in tiles whose rows of `N` fill 16 bytes. Dealing the first half of the rows in
/// with the second, like the halves of a deck, and doing that once for each bit of `N`, transposes one.
pub fn by_riffling<T: bytemuck::Pod, const N: usize>(
    from: &[T],
    to: &mut [T],
    [rows, columns]: [usize; 2],
    part: Range<usize>,
) {
    simd!(|isa| for band in part.step_by(64) {
        for left in (0..columns).step_by(N) {
            // The last tile in each direction overlaps the one before it.
            let left = left.min(columns - N);
            for top in (band..rows.min(band + 64)).step_by(N) {
                let top = top.min(rows - N);
                let mut tile = [[0; 16]; N];
                for (i, row) in tile.iter_mut().enumerate() {
                    row.copy_from_slice(bytemuck::cast_slice(
                        &from[(top + i) * columns + left..][..N],
                    ));
                }
                for _ in 0..N.ilog2() {
                    let before = tile;
                    for i in 0..N / 2 {
                        [tile[2 * i], tile[2 * i + 1]] =
                            isa.riffle(size_of::<T>(), before[i], before[i + N / 2]);
                    }
                }
                for (i, row) in tile.iter().enumerate() {
                    bytemuck::cast_slice_mut(&mut to[(left + i) * rows + top..][..N])
                        .copy_from_slice(row);
                }
            }
        }
    })
}

/// Transposes items of up to 32 bits in tiles of 8×8.
pub fn narrow<T: Copy + Default + Into<u32>>(
    from: &[T],
    to: &mut [T],
    [rows, columns]: [usize; 2],
    part: Range<usize>,
    shrink: impl Fn(u32) -> T,
) {
    if rows < 8 || columns < 8 {
        return any(from, to, [rows, columns], part);
    }
    simd!(|isa| {
        // The last tile in each direction overlaps the one before it.
        for band in part.step_by(64) {
            for left in (0..columns).step_by(8) {
                let left = left.min(columns - 8);
                for top in (band..rows.min(band + 64)).step_by(8) {
                    let top = top.min(rows - 8);
                    let (from, to) = (&from[top * columns + left..], &mut to[left * rows + top..]);
                    let (mut tile, from, to) =
                        ([[0; 8]; 8], &from[..7 * columns + 8], &mut to[..7 * rows + 8]);
                    for (i, row) in tile.iter_mut().enumerate() {
                        *row = from[i * columns..]
                            .first_chunk::<8>()
                            .copied()
                            .unwrap_or_default()
                            .map(T::into);
                    }
                    for (i, row) in isa.transpose(tile).into_iter().enumerate() {
                        to[i * rows..][..8].copy_from_slice(&row.map(&shrink));
                    }
                }
            }
        }
    })
}

/// Transposes a bit matrix that starts at bit `start` of both slices, in tiles of 64×64.
pub fn packed(
    from: &[u64],
    to: &mut [u64],
    start: usize,
    [rows, columns]: [usize; 2],
    part: Range<usize>,
) {
    if rows.min(columns) <= 8 {
        return thin_packed(from, to, start, [rows, columns], part);
    }
    simd!(|_| for top in part.step_by(64) {
        let height = (rows - top).min(64);
        for left in (0..columns).step_by(64) {
            let mut tile = [0; 64];
            for (i, word) in tile[..height].iter_mut().enumerate() {
                *word = bits::read(from, start + (top + i) * columns + left);
            }
            swap_quarters::<32>(&mut tile);
            swap_quarters::<16>(&mut tile);
            swap_quarters::<8>(&mut tile);
            swap_quarters::<4>(&mut tile);
            swap_quarters::<2>(&mut tile);
            swap_quarters::<1>(&mut tile);
            for (i, &word) in tile[..(columns - left).min(64)].iter().enumerate() {
                bits::write(to, start + (left + i) * rows + top, height, word);
            }
        }
    })
}

/// The same for few rows or few columns, where the bits of a long row are a fixed step apart.
fn thin_packed(
    from: &[u64],
    to: &mut [u64],
    start: usize,
    [rows, columns]: [usize; 2],
    part: Range<usize>,
) {
    let step = rows.min(columns);
    let many = 64 / step;
    let spaced = (0..many).fold(0, |mask, i| mask | 1 << (i * step));
    simd!(|isa| if columns == step {
        for column in 0..columns {
            for top in part.clone().step_by(many * step) {
                let count = (part.end - top).min(many * step);
                let piece = |i: usize| {
                    isa.extract(
                        bits::read(from, start + (top + i * many) * columns + column),
                        spaced,
                    ) << (i * many)
                };
                bits::write(
                    to,
                    start + column * rows + top,
                    count,
                    (0..step).fold(0, |word, i| word | piece(i)),
                );
            }
        }
    } else {
        for left in (0..columns).step_by(many) {
            let piece = |row: usize| {
                isa.deposit(bits::read(from, start + row * columns + left), spaced) << row
            };
            bits::write(
                to,
                start + left * rows,
                (columns - left).min(many) * rows,
                (0..rows).fold(0, |word, row| word | piece(row)),
            );
        }
    })
}

/// Swaps the two off-diagonal quarters of every square of side `2 * HALF`.
#[inline(always)]
fn swap_quarters<const HALF: usize>(tile: &mut [u64; 64]) {
    let low_columns = u64::MAX / ((1 << HALF) + 1);
    for square in tile.chunks_exact_mut(2 * HALF) {
        let (upper, lower) = square.split_at_mut(HALF);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            let differ = (*upper >> HALF ^ *lower) & low_columns;
            *upper ^= differ << HALF;
            *lower ^= differ;
        }
    }
}
