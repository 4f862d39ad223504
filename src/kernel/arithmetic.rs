//! Arithmetic on slices. A kernel returns false if some result did not fit its type.

use std::ops::BitOr;

use super::lane::Lane;
use super::simd::simd;

/// One argument of a kernel: a slice, or an item that stands for all of them.
#[derive(Clone, Copy)]
pub enum Side<'a, T> {
    One(T),
    Many(&'a [T]),
}

impl<T> Side<'_, T> {
    #[inline(always)]
    pub fn items(&self) -> &[T] {
        match self {
            Side::One(item) => std::slice::from_ref(item),
            Side::Many(items) => items,
        }
    }
}

/// Writes the first part of `f(a, b)` for each pair, and returns the union of the second parts.
#[inline(always)]
pub fn zip<T: Copy, U, Fault: BitOr<Output = Fault> + Default>(
    a: Side<T>,
    b: Side<T>,
    out: &mut [U],
    f: impl Fn(T, T) -> (U, Fault),
) -> Fault {
    match (a, b) {
        (Side::One(a), b) => map(b.items(), out, |b| f(a, b)),
        (Side::Many(a), Side::One(b)) => map(a, out, |a| f(a, b)),
        (Side::Many(a), Side::Many(b)) => {
            let mut faults = Fault::default();
            for (out, (&a, &b)) in out.iter_mut().zip(a.iter().zip(b)) {
                let fault;
                (*out, fault) = f(a, b);
                faults = faults | fault;
            }
            faults
        }
    }
}

#[inline(always)]
pub fn map<T: Copy, U, Fault: BitOr<Output = Fault> + Default>(
    items: &[T],
    out: &mut [U],
    f: impl Fn(T) -> (U, Fault),
) -> Fault {
    let mut faults = Fault::default();
    for (out, &item) in out.iter_mut().zip(items) {
        let fault;
        (*out, fault) = f(item);
        faults = faults | fault;
    }
    faults
}

/// A number type whose operations also give a fault, which is negative if the result is wrong.
/// Faults are integers as wide as the numbers, so that both fit the same vector lanes.
pub trait Number: Lane {
    type Fault: BitOr<Output = Self::Fault> + Default + PartialOrd + Copy;
    /// The type that holds any sum, difference or product.
    type Wider: Number;
    fn plus(self, other: Self) -> (Self, Self::Fault);
    fn minus(self, other: Self) -> (Self, Self::Fault);
    fn times(self, other: Self) -> (Self, Self::Fault);
}

macro_rules! integers {
    ($($int:ty => $wider:ty: $overflows:expr;)*) => {$(
        impl Number for $int {
            type Fault = $int;
            type Wider = $wider;

            #[inline(always)]
            fn plus(self, other: Self) -> (Self, Self) {
                let sum = self.wrapping_add(other);
                (sum, (sum ^ self) & (sum ^ other))
            }

            #[inline(always)]
            fn minus(self, other: Self) -> (Self, Self) {
                let difference = self.wrapping_sub(other);
                (difference, (self ^ other) & (difference ^ self))
            }

            #[inline(always)]
            fn times(self, other: Self) -> (Self, Self) {
                (self.wrapping_mul(other), -($overflows(self, other) as Self))
            }
        }
    )*};
}

integers! {
    i8 => i16: |a: i8, b: i8| a as i16 * b as i16 != a.wrapping_mul(b) as i16;
    i16 => i32: |a: i16, b: i16| ((a as i32 * b as i32) >> 16) as i16 != a.wrapping_mul(b) >> 15;
    // An estimate is quicker than a 64-bit product, and a false alarm only means floats.
    i32 => f64: |a: i32, b: i32| (a as f32 * b as f32).abs() > 2.147e9;
}

/// A float with a fault if it is infinite or not a number: its exponent then carries into the sign.
#[inline(always)]
pub fn finite(x: f64) -> (f64, i64) {
    (x, (x.abs().to_bits() as i64).wrapping_add(1 << 52))
}

impl Number for f64 {
    type Fault = i64;
    type Wider = f64;

    #[inline(always)]
    fn plus(self, other: f64) -> (f64, i64) {
        finite(self + other)
    }

    #[inline(always)]
    fn minus(self, other: f64) -> (f64, i64) {
        finite(self - other)
    }

    #[inline(always)]
    fn times(self, other: f64) -> (f64, i64) {
        finite(self * other)
    }
}

/// The functions that keep their arguments' type unless they overflow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Closed {
    Plus,
    Minus,
    Times,
    Maximum,
    Minimum,
}

pub fn closed<T: Number>(function: Closed, a: Side<T>, b: Side<T>, out: &mut [T]) -> bool {
    let none = T::Fault::default();
    none <= simd!(|_| match function {
        Closed::Plus => zip(a, b, out, T::plus),
        Closed::Minus => zip(a, b, out, T::minus),
        Closed::Times => zip(a, b, out, T::times),
        Closed::Maximum => zip(a, b, out, |a, b| (a.greater(b), none)),
        Closed::Minimum => zip(a, b, out, |a, b| (a.lesser(b), none)),
    })
}

/// The same in the next type, for integers that have overflowed. No maximum or minimum can.
pub fn widened<T: Number>(function: Closed, a: Side<T>, b: Side<T>, out: &mut [T::Wider]) {
    let wide = T::cast::<T::Wider>;
    simd!(|_| match function {
        Closed::Plus => zip(a, b, out, |a, b| (wide(a).plus(wide(b)).0, 0_u8)),
        Closed::Minus => zip(a, b, out, |a, b| (wide(a).minus(wide(b)).0, 0_u8)),
        _ => zip(a, b, out, |a, b| (wide(a).times(wide(b)).0, 0_u8)),
    });
}

pub fn divide(a: Side<f64>, b: Side<f64>, out: &mut [f64]) -> bool {
    0 <= simd!(|_| zip(a, b, out, |a, b| finite(a / b)))
}

pub fn square_root(items: &[f64], out: &mut [f64]) -> bool {
    0 <= simd!(|_| map(items, out, |x| finite(x.sqrt())))
}

pub fn magnitude<T: Number>(items: &[T], out: &mut [T]) -> bool {
    T::Fault::default()
        <= simd!(|_| map(items, out, |x| {
            let (negated, fault) = T::default().minus(x);
            (x.greater(negated), fault)
        }))
}

pub fn direction<T: Lane>(items: &[T], out: &mut [i8]) {
    let zero = T::default();
    simd!(|_| map(items, out, |x| ((x > zero) as i8 - (x < zero) as i8, 0_u8)));
}

/// Tolerant floor: the nearest whole number, less one if that is tolerantly above `x`.
#[inline(always)]
pub fn floor(x: f64, tolerance: f64) -> f64 {
    // Adding and removing 2*52 rounds without a call, even on a processor that cannot round.
    const SHIFT: f64 = (1_u64 << 52) as f64;
    let nearest = if x.abs() < SHIFT { (x.abs() + SHIFT - SHIFT).copysign(x) } else { x };
    nearest - if nearest - x > tolerance * nearest.abs().greater(1.0) { 1.0 } else { 0.0 }
}

/// Floors each item times `sign`, and multiplies by `sign` again: -1 gives the ceiling.
pub fn floors(items: &[f64], sign: f64, tolerance: f64, out: &mut [f64]) {
    simd!(|_| map(items, out, |x| (sign * floor(sign * x, tolerance), 0_u8)));
}

/// `modulus|items`, for a positive modulus.
pub fn residues<T: Lane>(modulus: i32, items: &[T], out: &mut [T]) {
    simd!(|_| if modulus.count_ones() == 1 {
        map(items, out, |x| (T::from_i32(x.to_i32() & (modulus - 1)), 0_u8));
    } else if size_of::<T>() <= 2 {
        let inverse = 1.0 / modulus as f32;
        map(items, out, |x| {
            // The half keeps the product clear of whole numbers, so rounding cannot cross one.
            let quotient = ((x.to_i32() as f32 + 0.5) * inverse).floor();
            let quotient = (quotient + 12_582_912.0).to_bits() as i32 - 0x4b40_0000;
            (T::from_i32(x.to_i32().wrapping_sub(quotient.wrapping_mul(modulus))), 0_u8)
        });
    } else {
        let inverse = 1.0 / modulus as f64;
        map(items, out, |x| {
            let quotient = ((x.to_f64() + 0.5) * inverse).floor().to_i32();
            (T::from_i32(x.to_i32().wrapping_sub(quotient.wrapping_mul(modulus))), 0_u8)
        });
    })
}

/// Writes `radix|numbers`, and leaves what is carried in `numbers`. A radix of 0 takes all there is.
pub fn split_off_digits(radix: i32, numbers: &mut [i32], digits: &mut [i32]) {
    let pairs = numbers.iter_mut().zip(digits);
    simd!(|_| match radix {
        0 => pairs.for_each(|(n, digit)| *digit = *n),
        _ if radix.count_ones() == 1 =>
            pairs.for_each(|(n, digit)| (*n, *digit) = (*n >> radix.ilog2(), *n & (radix - 1))),
        _ => {
            let inverse = 1.0 / f64::from(radix);
            for (n, digit) in pairs {
                let quotient = ((f64::from(*n) + 0.5) * inverse).floor().to_i32();
                (*n, *digit) = (quotient, n.wrapping_sub(quotient.wrapping_mul(radix)));
            }
        }
    })
}

/// `a|b` for whole numbers that are small enough to be exact. Anything else is a fault.
pub fn whole_residues(a: Side<f64>, b: Side<f64>, limit: f64, out: &mut [f64]) -> bool {
    0 <= simd!(|_| zip(a, b, out, |a, b| {
        let exact = (a.floor() == a) & (b.floor() == b) & (a.abs().greater(b.abs()) < limit);
        (if a == 0.0 { b } else { b - a * (b / a).floor() }, -(!exact as i64))
    }))
}
