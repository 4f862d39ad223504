//! Sizes that have not been checked against a limit yet.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Mul};

/// A number of items or bytes that may be far too big.
///
/// In a browser a `usize` has only 32 bits. That holds the length of anything that exists, but not
/// what a program may ask for. So a number from the user, or a sum or a product of lengths, is a
/// `Size` until it has been checked. It has 64 bits everywhere, and stops at its maximum rather
/// than wrap round, so every machine refuses the same things in the same words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size(pub u64);

impl Size {
    /// The bytes in `count` items of type `T`.
    #[inline]
    pub fn of<T>(count: impl Into<Size>) -> Size {
        count.into() * size_of::<T>()
    }

    /// The product of some axes of an array. Even an empty array's is limited to 56 bits.
    #[inline]
    pub fn product(axes: &[usize]) -> Size {
        Size(axes.iter().map(|&len| len as u64).product())
    }

    /// This size, or the biggest `usize`. That still compares rightly with any length, but must not
    /// be shown, or worked with, until it is known to be within a limit.
    #[inline]
    pub fn clamped(self) -> usize {
        usize::try_from(self.0).unwrap_or(usize::MAX)
    }
}

impl From<usize> for Size {
    #[inline]
    fn from(count: usize) -> Size {
        Size(count as u64)
    }
}

impl<T: Into<Size>> Add<T> for Size {
    type Output = Size;

    #[inline]
    fn add(self, other: T) -> Size {
        Size(self.0.saturating_add(other.into().0))
    }
}

impl<T: Into<Size>> Mul<T> for Size {
    type Output = Size;

    #[inline]
    fn mul(self, other: T) -> Size {
        Size(self.0.saturating_mul(other.into().0))
    }
}

impl Sum for Size {
    fn sum<I: Iterator<Item = Size>>(sizes: I) -> Size {
        sizes.fold(Size(0), Size::add)
    }
}

/// Lengths, and the number of them, have at most 32 bits. So a plain sum, which is quicker, is safe.
impl Sum<usize> for Size {
    #[inline]
    fn sum<I: Iterator<Item = usize>>(lengths: I) -> Size {
        Size(lengths.map(|len| len as u64).sum())
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}
