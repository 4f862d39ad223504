//! The ways in which items are stored.

use crate::kernel::lane::Lane;

/// How an array stores its items. No result depends on it, except that of `⎕DR`.
///
/// Within the numbers, and within the characters, a later type holds all that an earlier one does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    Bit,
    I8,
    I16,
    I32,
    F64,
    Complex,
    C8,
    C16,
    C32,
    /// Values of any kind: nested arrays, references, or numbers mixed with characters.
    Nested,
}

/// The bits in an item of each flat type.
const BITS: [u64; 10] = [1, 8, 16, 32, 64, 128, 8, 16, 32, 0];

impl Type {
    /// Bytes in an item, which is 0 for bits.
    #[inline]
    pub fn width(self) -> usize {
        [0, 1, 2, 4, 8, 16, 1, 2, 4, 16][self as usize]
    }

    /// Bytes that `len` flat items need.
    #[inline]
    pub(super) fn bytes_for(self, len: usize) -> usize {
        (len as u64 * BITS[self as usize]).div_ceil(8) as usize
    }

    /// Words that `len` items need.
    #[inline]
    pub fn words_for(self, len: usize) -> usize {
        // The bits may be too many for a 32-bit `usize`, though the words never are.
        (len as u64 * BITS[self as usize]).div_ceil(64) as usize
    }

    /// A flat type that is as wide as `count` items of this one, if there is one.
    #[inline]
    pub fn for_cells(self, count: usize) -> Option<Type> {
        match self.width() as u64 * count as u64 {
            _ if self == Type::Nested => None,
            1 => Some(Type::I8),
            2 => Some(Type::I16),
            4 => Some(Type::I32),
            8 => Some(Type::F64),
            16 => Some(Type::Complex),
            _ => None,
        }
    }

    pub fn is_integer(self) -> bool {
        self <= Type::I32
    }

    pub fn is_real(self) -> bool {
        self <= Type::F64
    }

    pub fn is_number(self) -> bool {
        self <= Type::Complex
    }

    pub fn is_char(self) -> bool {
        matches!(self, Type::C8 | Type::C16 | Type::C32)
    }

    /// The narrowest type that holds the items of both.
    #[inline]
    pub fn join(self, other: Type) -> Type {
        if self.is_number() == other.is_number() { self.max(other) } else { Type::Nested }
    }

    /// The narrowest type for whole numbers from `low` to `high`.
    #[inline]
    pub fn for_range(low: i64, high: i64) -> Type {
        match high.max(!low) {
            ..=1 if low >= 0 => Type::Bit,
            ..0x80 => Type::I8,
            0x80..0x8000 => Type::I16,
            0x8000..0x8000_0000 => Type::I32,
            _ => Type::F64,
        }
    }

    /// The narrowest type, other than bits, for indices and counts up to `high`.
    #[inline]
    pub fn for_count(high: usize) -> Type {
        Type::for_range(-1, high as i64)
    }

    #[inline]
    pub fn for_number(x: f64) -> Type {
        let n = i64::from(x.to_i32());
        if n as f64 == x { Type::for_range(n, n) } else { Type::F64 }
    }

    #[inline]
    pub fn for_char(code: u32) -> Type {
        match code {
            ..0x100 => Type::C8,
            0x100..0x10000 => Type::C16,
            _ => Type::C32,
        }
    }

    /// The type to try when integers overflow this one.
    pub fn wider(self) -> Type {
        match self {
            Type::Bit => Type::I8,
            Type::I8 => Type::I16,
            Type::I16 => Type::I32,
            _ => Type::F64,
        }
    }
}

/// Evaluates the body with `T` naming the lane of a type. `numbers` covers `I8` to `F64`, and
/// `integers` `I8` to `I32`; the plain form adds characters, and has an arm for the other types.
macro_rules! by_lane {
    (integers $type:expr, $T:ident => $body:expr) => {
        $crate::array::by_lane!(@ $type, $T => $body, [I8 i8, I16 i16], { type $T = i32; $body })
    };
    (numbers $type:expr, $T:ident => $body:expr) => {
        $crate::array::by_lane!(@ $type, $T => $body, [I8 i8, I16 i16, I32 i32],
            { type $T = f64; $body })
    };
    ($type:expr, $T:ident => $body:expr, _ => $other:expr) => {
        $crate::array::by_lane!(@ $type, $T => $body,
            [I8 i8, I16 i16, I32|C32 i32, F64 f64, C8 u8, C16 u16], $other)
    };
    (@ $type:expr, $T:ident => $body:expr, [$($($name:ident)|+ $lane:ty),*], $other:expr) => {
        match $type {
            $($($crate::array::Type::$name)|+ => {
                type $T = $lane;
                $body
            })*
            _ => $other,
        }
    };
}
pub(crate) use by_lane;

/// Evaluates the body with `T` naming plain data as wide as an item of the type, which must be
/// neither `Bit` nor `Nested`.
macro_rules! by_width {
    ($type:expr, $T:ident => $body:expr) => {
        $crate::array::by_lane!(@ $type, $T => $body,
            [I8|C8 u8, I16|C16 u16, I32|C32 u32, F64 u64], { type $T = [u64; 2]; $body })
    };
}
pub(crate) use by_width;
