//! The steps that need AVX2 instructions by name. Each has a plain twin beside its caller.

use std::arch::x86_64::*;

use bytemuck::cast;
use fearless_simd::kernel;

kernel!(
    #[inline(always)]
    pub fn pack(_avx2: Avx2, bytes: &[u8; 64]) -> u64 {
        let [low, high]: [__m256i; 2] = cast(*bytes);
        _mm256_movemask_epi8(low) as u32 as u64 | (_mm256_movemask_epi8(high) as u64) << 32
    }
);

kernel!(
    #[inline(always)]
    pub fn unpack(_avx2: Avx2, word: u64) -> [u8; 64] {
        const EACH: i64 = 0x0101_0101_0101_0101;
        let own_byte = _mm256_setr_epi64x(0, EACH, 2 * EACH, 3 * EACH);
        let own_bit = _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64);
        let low = _mm256_shuffle_epi8(_mm256_set1_epi32(word as i32), own_byte);
        let high = _mm256_shuffle_epi8(_mm256_set1_epi32((word >> 32) as i32), own_byte);
        let one = _mm256_set1_epi8(1);
        cast([
            _mm256_min_epu8(_mm256_and_si256(low, own_bit), one),
            _mm256_min_epu8(_mm256_and_si256(high, own_bit), one),
        ])
    }
);

kernel!(
    #[inline(always)]
    pub fn extract(_avx2: Avx2, word: u64, mask: u64) -> u64 {
        _pext_u64(word, mask)
    }
);

kernel!(
    #[inline(always)]
    pub fn deposit(_avx2: Avx2, word: u64, mask: u64) -> u64 {
        _pdep_u64(word, mask)
    }
);

kernel!(
    #[inline(always)]
    pub fn pick_u32(_avx2: Avx2, items: [u32; 8], places: [u8; 8]) -> [u32; 8] {
        let places = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(places)));
        cast(_mm256_permutevar8x32_epi32(cast(items), places))
    }
);

kernel!(
    #[inline(always)]
    pub fn pick_u8(_avx2: Avx2, items: u128, places: u128) -> u128 {
        cast(_mm_shuffle_epi8(cast(items), cast(places)))
    }
);

kernel!(
    #[inline(always)]
    pub fn transpose_u32(_avx2: Avx2, rows: [[u32; 8]; 8]) -> [[u32; 8]; 8] {
        let r: [__m256i; 8] = cast(rows);
        let mut pairs = r;
        let mut fours = r;
        let mut out = r;
        for i in [0, 2, 4, 6] {
            pairs[i] = _mm256_unpacklo_epi32(r[i], r[i + 1]);
            pairs[i + 1] = _mm256_unpackhi_epi32(r[i], r[i + 1]);
        }
        for (from, to) in [(0, 0), (1, 2), (4, 4), (5, 6)] {
            fours[to] = _mm256_unpacklo_epi64(pairs[from], pairs[from + 2]);
            fours[to + 1] = _mm256_unpackhi_epi64(pairs[from], pairs[from + 2]);
        }
        for i in 0..4 {
            out[i] = _mm256_permute2x128_si256::<0x20>(fours[i], fours[i + 4]);
            out[i + 4] = _mm256_permute2x128_si256::<0x31>(fours[i], fours[i + 4]);
        }
        cast(out)
    }
);

kernel!(
    #[inline(always)]
    pub fn slide<const BYTES: i32>(_avx2: Avx2, items: [u8; 32], fill: [u8; 32]) -> [u8; 32] {
        // Each half moves up by 16-BYTES, and `fill` comes in below it.
        cast(_mm256_alignr_epi8::<BYTES>(cast(items), cast(fill)))
    }
);

kernel!(
    #[inline(always)]
    pub fn spread_last(_avx2: Avx2, items: [u8; 32], last: [u8; 32]) -> [u8; 32] {
        cast(_mm256_shuffle_epi8(cast(items), cast(last)))
    }
);

kernel!(
    #[inline(always)]
    pub fn halves<const WHICH: i32>(_avx2: Avx2, a: [u8; 32], b: [u8; 32]) -> [u8; 32] {
        cast(_mm256_permute2x128_si256::<WHICH>(cast(a), cast(b)))
    }
);

kernel!(
    #[inline(always)]
    pub fn totals_i32(_avx2: Avx2, items: [i32; 8], carry: [i32; 8]) -> [[i32; 8]; 2] {
        let (mut v, carry): (__m256i, __m256i) = (cast(items), cast(carry));
        v = _mm256_add_epi32(v, _mm256_slli_si256::<4>(v));
        v = _mm256_add_epi32(v, _mm256_slli_si256::<8>(v));
        let ends = _mm256_shuffle_epi32::<0xff>(v);
        let below = _mm256_permute2x128_si256::<0x08>(ends, ends);
        let both = _mm256_add_epi32(ends, _mm256_permute2x128_si256::<0x01>(ends, ends));
        cast([_mm256_add_epi32(_mm256_add_epi32(v, below), carry), _mm256_add_epi32(carry, both)])
    }
);

kernel!(
    #[inline(always)]
    pub fn riffle(_avx2: Avx2, width: usize, a: [u8; 16], b: [u8; 16]) -> [[u8; 16]; 2] {
        let (a, b) = (cast(a), cast(b));
        cast(match width {
            1 => [_mm_unpacklo_epi8(a, b), _mm_unpackhi_epi8(a, b)],
            _ => [_mm_unpacklo_epi16(a, b), _mm_unpackhi_epi16(a, b)],
        })
    }
);
