//! The matrix product.

use super::bits;
use super::compare::Gate;
use super::lane::Lane;
use super::simd::simd;

/// Adds `factor` times each item to `totals`.
pub fn add_scaled<T: Lane>(factor: i32, items: &[T], totals: &mut [i32]) {
    simd!(|_| for (total, item) in totals.iter_mut().zip(items) {
        *total = total.wrapping_add(factor.wrapping_mul(item.to_i32()));
    })
}

/// One row of tiles of `a+.×b`, for four rows of `a`. `panels` is `b` cut into strips of eight
/// columns, each of which is read straight through.
#[inline(always)]
fn band(a: &[f64], panels: &[[f64; 8]], out: &mut [f64]) {
    let (depth, width) = (a.len() / 4, out.len() / 4);
    let (upper, lower) = a.split_at(2 * depth);
    let ((a0, a1), (a2, a3)) = (upper.split_at(depth), lower.split_at(depth));
    for (panel, left) in panels.chunks_exact(depth).zip((0..width).step_by(8)) {
        let mut tile = [[0.0; 8]; 4];
        for ((((b, &a0), &a1), &a2), &a3) in panel.iter().zip(a0).zip(a1).zip(a2).zip(a3) {
            for j in 0..8 {
                tile[0][j] += a0 * b[j];
                tile[1][j] += a1 * b[j];
                tile[2][j] += a2 * b[j];
                tile[3][j] += a3 * b[j];
            }
        }
        for (i, row) in tile.into_iter().enumerate() {
            match out[i * width..][left..width].first_chunk_mut::<8>() {
                Some(out) => *out = row,
                None => out[i * width..][left..width]
                    .copy_from_slice(&std::hint::black_box(row)[..width - left]),
            }
        }
    }
}

/// Cuts a matrix into strips of eight columns for [`matrix_product`], padding the last with zeros.
pub fn to_panels(b: &[f64], width: usize, panels: &mut [[f64; 8]]) {
    let depth = b.len() / width;
    for (k, row) in b.chunks_exact(width).enumerate() {
        for (panel, items) in row.chunks(8).enumerate() {
            panels[panel * depth + k] =
                std::array::from_fn(|j| items.get(j).copied().unwrap_or_default());
        }
    }
}

/// `a+.×b`, where `b` has `width` columns. Every sum runs from the left, with or without tiles.
pub fn matrix_product(a: &[f64], b: &[f64], panels: &[[f64; 8]], width: usize, out: &mut [f64]) {
    let depth = b.len() / width;
    simd!(|_| for (a, out) in a.chunks(4 * depth).zip(out.chunks_mut(4 * width)) {
        if !panels.is_empty() && a.len() == 4 * depth {
            band(a, panels, out);
            continue;
        }
        for (a, out) in a.chunks(depth).zip(out.chunks_mut(width)) {
            if width >= 8 {
                out.fill(0.0);
                for (a, b) in a.iter().zip(b.chunks_exact(width)) {
                    out.iter_mut().zip(b).for_each(|(out, b)| *out += a * b);
                }
                continue;
            }
            for (j, out) in out.iter_mut().enumerate() {
                *out = a.iter().zip(b[j..].iter().step_by(width)).fold(0.0, |s, (a, b)| s + a * b);
            }
        }
    })
}

/// One row of `a sum.product b`, where `sum` is `∨`, `∧` or `≠`. The row of `a` starts at bit `start`,
/// and each of the `rows` of `b` has as many words as `total`.
pub fn bit_row(
    [sum, product]: [Gate; 2],
    a: &[u64],
    start: usize,
    rows: &[u64],
    total: &mut [u64],
) {
    let (identity, words) = (if sum == Gate::AND { !0 } else { 0 }, total.len());
    // In `∨.∧` and the like, a 0 or a 1 on the left adds nothing whatever the row is.
    let counts = |bit: u64| {
        if product.apply(bit, 0) == identity && product.apply(bit, !0) == identity { 0 } else { !0 }
    };
    let (zeros_count, ones_count): (u64, u64) = (counts(0), counts(!0));
    total.fill(identity);
    simd!(|_| for (i, some) in rows.chunks(64 * words).enumerate() {
        let word = bits::read(a, start + 64 * i);
        let mut rest = (word & ones_count | !word & zeros_count) & bits::mask(some.len() / words);
        while rest != 0 {
            let k = rest.trailing_zeros() as usize;
            let pairs = total.iter_mut().zip(&some[k * words..][..words]);
            match (sum, product) {
                (Gate::OR, Gate::AND) => pairs.for_each(|(total, b)| *total |= b),
                _ => pairs.for_each(|(total, &b)| {
                    *total = sum.apply(*total, product.apply((word >> k & 1).wrapping_neg(), b))
                }),
            }
            rest &= rest - 1;
        }
    })
}
