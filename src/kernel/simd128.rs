//! The steps that need WebAssembly's vector instructions by name, as `avx2.rs` has for x86.

use std::arch::wasm32::*;

use bytemuck::cast;

#[inline(always)]
pub fn pack(bytes: &[u8; 64]) -> u64 {
    let sixteens: [v128; 4] = cast(*bytes);
    sixteens.iter().rev().fold(0, |word, &sixteen| word << 16 | u8x16_bitmask(sixteen) as u64)
}

#[inline(always)]
pub fn unpack(word: u64) -> [u8; 64] {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let (bytes, own_bit) = (u64x2_splat(word), u64x2_splat(0x8040_2010_0804_0201));
    cast([0, 2, 4, 6].map(|first| {
        let spread = u8x16_swizzle(bytes, u64x2(first * EACH, (first + 1) * EACH));
        u8x16_min(v128_and(spread, own_bit), u8x16_splat(1))
    }))
}

#[inline(always)]
pub fn pick_u8(items: u128, places: u128) -> u128 {
    cast(u8x16_swizzle(cast(items), cast(places)))
}

#[inline(always)]
pub fn offset(first: i32, bytes: [u8; 8]) -> [i32; 8] {
    let (wide, first) = (u16x8_extend_low_u8x16(u64x2_splat(cast(bytes))), i32x4_splat(first));
    let (low, high) = (u32x4_extend_low_u16x8(wide), u32x4_extend_high_u16x8(wide));
    cast([i32x4_add(low, first), i32x4_add(high, first)])
}

/// Transposes each quarter of the tile, and swaps the two that are off the diagonal.
#[inline(always)]
pub fn transpose_u32(tile: [[u32; 8]; 8]) -> [[u32; 8]; 8] {
    let tile: [[v128; 2]; 8] = cast(tile);
    let mut out = tile;
    for (down, across) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let row = |i: usize| tile[4 * down + i][across];
        let low = |a, b| u32x4_shuffle::<0, 4, 1, 5>(a, b);
        let high = |a, b| u32x4_shuffle::<2, 6, 3, 7>(a, b);
        let (a, b) = (low(row(0), row(2)), low(row(1), row(3)));
        let (c, d) = (high(row(0), row(2)), high(row(1), row(3)));
        for (i, column) in [low(a, b), high(a, b), low(c, d), high(c, d)].into_iter().enumerate() {
            out[4 * across + i][down] = column;
        }
    }
    cast(out)
}
