//! Chooses vector code at run time.
//!
//! A kernel is plain Rust inside [`vectorized`], which compiles it twice: once for any processor
//! and once for AVX2. The few steps that the compiler cannot vectorise are methods of [`Isa`].

use std::cell::Cell;

#[cfg(target_arch = "x86_64")]
use fearless_simd::{Avx2, Level, Simd};

/// The instructions that a kernel may use.
#[derive(Clone, Copy)]
pub struct Isa {
    #[cfg(target_arch = "x86_64")]
    pub(super) avx2: Option<Avx2>,
}

impl Isa {
    const PLAIN: Isa = Isa {
        #[cfg(target_arch = "x86_64")]
        avx2: None,
    };

    fn detect() -> Isa {
        Isa {
            #[cfg(target_arch = "x86_64")]
            avx2: Level::new().as_avx2(),
        }
    }
}

thread_local! {
    static ISA: Cell<Isa> = const { Cell::new(Isa::PLAIN) };
}

/// Turns vector code on or off for this thread. Results are the same either way.
pub fn enable(on: bool) {
    ISA.set(if on { Isa::detect() } else { Isa::PLAIN });
}

/// Runs `kernel`, which must be `#[inline(always)]`, with the best instructions available.
#[inline(always)]
pub fn vectorized<R>(kernel: impl FnOnce(Isa) -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = ISA.get().avx2 {
        return avx2.vectorize(
            #[inline(always)]
            move || kernel(Isa { avx2: Some(avx2) }),
        );
    }
    plain(kernel)
}

/// Kept apart, so that its code is not copied into every caller. Few x86 processors still need it.
#[inline(never)]
#[cfg_attr(target_arch = "x86_64", cold)]
fn plain<R>(kernel: impl FnOnce(Isa) -> R) -> R {
    kernel(Isa::PLAIN)
}

/// Shorthand for [`vectorized`] with a closure that is always inlined.
macro_rules! simd {
    (|$isa:pat_param| $body:expr) => {
        $crate::kernel::simd::vectorized(
            #[inline(always)]
            move |$isa| $body,
        )
    };
}
pub(crate) use simd;

/// Returns the result of the named function in `avx2`, if the processor has AVX2.
macro_rules! prefer_avx2 {
    ($isa:expr, $name:ident($($argument:expr),*)) => {
        #[cfg(not(target_arch = "x86_64"))]
        let _ = $isa;
        #[cfg(target_arch = "x86_64")]
        if let Some(token) = $isa.avx2 {
            return $crate::kernel::simd::avx2::$name(token, $($argument),*);
        }
    };
}
pub(super) use prefer_avx2;

/// The same for `simd128`. A browser's build always has it, so there is nothing to detect.
macro_rules! prefer_simd128 {
    ($name:ident($($argument:expr),*)) => {
        #[cfg(target_feature = "simd128")]
        if HAS_SIMD128 {
            return simd128::$name($($argument),*);
        }
    };
}

pub(super) const HAS_SIMD128: bool = cfg!(target_feature = "simd128");

const LOW_BITS: u64 = 0x0101_0101_0101_0101;

impl Isa {
    /// One bit from each byte, which is 0 or 255.
    #[inline(always)]
    pub fn pack(self, bytes: &[u8; 64]) -> u64 {
        prefer_avx2!(self, pack(bytes));
        prefer_simd128!(pack(bytes));
        let eights: [u64; 8] = bytemuck::cast(*bytes);
        let gather = |eight: u64| (eight & LOW_BITS).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        eights.iter().rev().fold(0, |word, &eight| word << 8 | gather(eight))
    }

    /// A byte, 0 or 1, from each bit.
    #[inline(always)]
    pub fn unpack(self, word: u64) -> [u8; 64] {
        prefer_avx2!(self, unpack(word));
        prefer_simd128!(unpack(word));
        bytemuck::cast(word.to_le_bytes().map(|byte| {
            let spread = (byte as u64 * LOW_BITS) & 0x8040_2010_0804_0201;
            (spread + 0x7f * LOW_BITS) >> 7 & LOW_BITS
        }))
    }

    /// The bytes at `places`, which are below 16.
    #[inline(always)]
    pub fn shuffle(self, bytes: [u8; 16], places: [u8; 16]) -> [u8; 16] {
        bytemuck::cast(self.shuffle_whole(bytemuck::cast(bytes), bytemuck::cast(places)))
    }

    /// The same for 16 bytes as one number, which the compiler is not tempted to take apart.
    #[inline(always)]
    pub fn shuffle_whole(self, bytes: u128, places: u128) -> u128 {
        prefer_avx2!(self, pick_u8(bytes, places));
        prefer_simd128!(pick_u8(bytes, places));
        let bytes = bytes.to_ne_bytes();
        u128::from_ne_bytes(places.to_ne_bytes().map(|place| bytes[place as usize % 16]))
    }

    /// Items of `width` bytes, 1 or 2, from `a` and `b` in turn.
    #[inline(always)]
    pub fn riffle(self, width: usize, a: [u8; 16], b: [u8; 16]) -> [[u8; 16]; 2] {
        prefer_avx2!(self, riffle(width, a, b));
        let byte = |i: usize| {
            (if (i / width).is_multiple_of(2) { a } else { b })[i / (2 * width) * width + i % width]
        };
        [std::array::from_fn(byte), std::array::from_fn(|i| byte(16 + i))]
    }

    /// The bits of `word` where `mask` has a 1, moved to the low end.
    #[inline(always)]
    pub fn extract(self, word: u64, mut mask: u64) -> u64 {
        prefer_avx2!(self, extract(word, mask));
        let (mut kept, mut place) = (0, 0);
        while mask != 0 {
            let run = lowest_run(mask);
            kept |= (word & run) >> mask.trailing_zeros() << place;
            (mask, place) = (mask ^ run, place + run.count_ones());
        }
        kept
    }

    /// The low bits of `word`, spread to where `mask` has a 1.
    #[inline(always)]
    pub fn deposit(self, word: u64, mut mask: u64) -> u64 {
        prefer_avx2!(self, deposit(word, mask));
        let (mut spread, mut place) = (0, 0);
        while mask != 0 {
            let run = lowest_run(mask);
            spread |= word >> place << mask.trailing_zeros() & run;
            (mask, place) = (mask ^ run, place + run.count_ones());
        }
        spread
    }

    /// `first` plus each of eight bytes.
    #[inline(always)]
    pub fn offset(self, first: i32, bytes: [u8; 8]) -> [i32; 8] {
        prefer_simd128!(offset(first, bytes));
        bytes.map(|byte| first.wrapping_add(byte as i32))
    }

    #[inline(always)]
    pub fn transpose(self, tile: [[u32; 8]; 8]) -> [[u32; 8]; 8] {
        prefer_avx2!(self, transpose_u32(tile));
        prefer_simd128!(transpose_u32(tile));
        std::array::from_fn(|i| std::array::from_fn(|j| tile[j][i]))
    }
}

/// The lowest run of ones: `0b0110` for `0b1101_0110`. Adding its first bit carries through it.
#[inline(always)]
fn lowest_run(mask: u64) -> u64 {
    mask & !mask.wrapping_add(mask & mask.wrapping_neg())
}

#[cfg(target_arch = "x86_64")]
#[path = "avx2.rs"]
pub(super) mod avx2;

#[cfg(target_feature = "simd128")]
#[path = "simd128.rs"]
mod simd128;
