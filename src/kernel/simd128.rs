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
pub fn pick_u8(items: [u8; 16], places: [u8; 16]) -> [u8; 16] {
    cast(u8x16_swizzle(cast(items), cast(places)))
}
