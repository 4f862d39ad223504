//! Whether two arrays match, and which comes first in Dyalog's total order.

use std::cmp::Ordering;
use std::rc::Rc;

use super::{Array, Shape, Type, Value, by_lane};
use crate::base::error::{Error, Result};
use crate::base::limits::{self, CHUNK};
use crate::kernel::bits;
use crate::kernel::compare::{complex_near, near};

/// `a=b` for simple scalars, and false if either is anything else.
#[inline]
pub(super) fn scalars_match(a: &Value, b: &Value, tolerance: f64) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => near(a.get(), b.get(), tolerance),
        (Value::Char(a), Value::Char(b)) => a == b,
        (Value::Null, Value::Null) => true,
        (Value::Ref(a), Value::Ref(b)) => a.address() == b.address(),
        _ => a.as_complex().zip(b.as_complex()).is_some_and(|(a, b)| complex_near(a, b, tolerance)),
    }
}

/// `a≡b`
#[inline]
pub fn matches(a: &Value, b: &Value, tolerance: f64) -> Result<bool> {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) if a.len() != b.len() => Ok(false),
        (Value::Array(a), Value::Array(b))
            if a.rank() == 1 && b.rank() == 1 && a.ty() == b.ty() && a.ty() != Type::Nested =>
        {
            Ok(Rc::ptr_eq(a, b) || runs_match(a, 0, b, 0, a.len(), tolerance)?)
        }
        (Value::Array(a), Value::Array(b)) => arrays_match(a, b, tolerance),
        _ => Ok(scalars_match(a, b, tolerance)),
    }
}

fn arrays_match<'a>(mut a: &'a Rc<Array>, mut b: &'a Rc<Array>, tolerance: f64) -> Result<bool> {
    let mut pending = Vec::new();
    for turn in 0.. {
        limits::poll_at(turn)?;
        if Rc::ptr_eq(a, b) {
        } else if !a.shape().iter().eq(b.shape()) {
            return Ok(false);
        } else if a.ty() == Type::Nested && b.ty() == Type::Nested {
            for (i, pair) in a.stored().iter().zip(b.stored()).enumerate() {
                limits::poll_at(i)?;
                match pair {
                    (Value::Array(a), Value::Array(b)) if a.ty() == Type::Nested => {
                        pending.push((a, b))
                    }
                    (a, b) if !matches(a, b, tolerance)? => return Ok(false),
                    _ => {}
                }
            }
        } else if a.ty().join(b.ty()) == Type::Nested
            || !runs_match(a, 0, b, 0, a.len(), tolerance)?
        {
            return Ok(false);
        }
        let Some(next) = pending.pop() else { break };
        (a, b) = next;
    }
    Ok(true)
}

/// Whether `len` items of each array match, from the given starts. At least one array is flat.
#[inline]
pub fn runs_match(
    a: &Array,
    i: usize,
    b: &Array,
    j: usize,
    len: usize,
    tolerance: f64,
) -> Result<bool> {
    let (ty, width) = (a.ty().join(b.ty()), a.ty().width());
    if a.ty() == b.ty() && ty != Type::Bit {
        let are_same = are_same_bytes(
            &a.bytes()[i * width..][..len * width],
            &b.bytes()[j * width..][..len * width],
        )?;
        if are_same || !matches!(ty, Type::F64 | Type::Complex) {
            return Ok(are_same);
        }
    }
    runs_match_by_value(a, i, b, j, len, tolerance)
}

fn runs_match_by_value(
    a: &Array,
    i: usize,
    b: &Array,
    j: usize,
    len: usize,
    tolerance: f64,
) -> Result<bool> {
    let ty = a.ty().join(b.ty());
    if ty == Type::Bit {
        let differ = |done: usize| {
            (bits::read(a.words(), i + done) ^ bits::read(b.words(), j + done))
                & bits::mask(len - done)
        };
        return Ok((0..len).step_by(64).all(|done| differ(done) == 0));
    }
    // Most runs that differ do so at once.
    let first = if matches!(ty, Type::Nested | Type::Complex) { len } else { len.min(8) };
    if !(0..first).all(|k| scalars_match(&a.get(i + k), &b.get(j + k), tolerance)) {
        return Ok(false);
    }
    let (mut left, mut right) = ([0.0; 64], [0.0; 64]);
    for done in (first..len).step_by(64) {
        limits::poll_at(done / 64)?;
        let count = (len - done).min(64);
        a.read(i + done, &mut left[..count]);
        b.read(j + done, &mut right[..count]);
        if !left.iter().zip(&right).fold(true, |all, (&a, &b)| all & near(a, b, tolerance)) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// `a == b` for slices of one length, in a way that can be interrupted.
#[inline]
fn are_same_bytes(mut a: &[u8], mut b: &[u8]) -> Result<bool> {
    while a.len() > CHUNK && a[..CHUNK] == b[..CHUNK] {
        limits::poll()?;
        (a, b) = (&a[CHUNK..], &b[CHUNK..]);
    }
    Ok(a == b)
}

fn compare_scalars(a: &Value, b: &Value) -> Result<Ordering> {
    let key = |value: &Value| match value {
        Value::Ref(_) => Err(Error::domain("namespaces have no order")),
        Value::Char(code) => Ok((2, *code as f64, 0.0)),
        _ => Ok(value.as_complex().map_or((0, 0.0, 0.0), |z| (1, z.re, z.im))),
    };
    Ok(key(a)?.partial_cmp(&key(b)?).unwrap_or(Ordering::Equal))
}

/// Compares `len` items of each array, from the given starts.
pub fn compare_cells(a: &Array, i: usize, b: &Array, j: usize, len: usize) -> Result<Ordering> {
    if a.ty() == b.ty() {
        by_lane!(a.ty(), T => {
            let (left, right) = (&a.slice::<T>()[i..i + len], &b.slice::<T>()[j..j + len]);
            return Ok(left.partial_cmp(right).unwrap_or(Ordering::Equal));
        }, _ => {})
    }
    for k in 0..len {
        let order = match a.stored().get(i + k).zip(b.stored().get(j + k)) {
            Some((a, b)) => compare(a, b)?,
            None => compare(&a.get(i + k), &b.get(j + k))?,
        };
        if order.is_ne() {
            return Ok(order);
        }
    }
    Ok(Ordering::Equal)
}

/// How many leading items two arrays have in corresponding places, and their order if those tie.
fn common_items(a: &Value, b: &Value) -> (usize, Ordering) {
    let rank = a.rank().max(b.rank());
    let padded = |value: &Value| -> Shape {
        std::iter::repeat_n(1, rank - value.rank()).chain(value.shape().iter().copied()).collect()
    };
    // An empty array has none, and the product of its other axes may be huge.
    let mut count = usize::from(!a.is_empty() && !b.is_empty());
    for (&m, &n) in padded(a).iter().zip(&padded(b)).rev() {
        count *= m.min(n);
        if m != n {
            return (count, m.cmp(&n));
        }
    }
    (count, a.rank().cmp(&b.rank()))
}

/// The order that `⍋` uses.
pub fn compare(a: &Value, b: &Value) -> Result<Ordering> {
    match (a, b) {
        (Value::Array(x), Value::Array(y))
            if x.ty() == y.ty() && x.ty() != Type::Nested && x.rank() == 1 && y.rank() == 1 =>
        {
            Ok(compare_cells(x, 0, y, 0, x.len().min(y.len()))?.then(x.len().cmp(&y.len())))
        }
        _ if a.is_simple_scalar() && b.is_simple_scalar() => compare_scalars(a, b),
        _ => compare_deeply(a.clone(), b.clone()),
    }
}

fn compare_deeply(mut a: Value, mut b: Value) -> Result<Ordering> {
    // Each open pair has the items that are left to compare, and the order if they all tie.
    let mut open: Vec<(Value, Value, std::ops::Range<usize>, Ordering)> = Vec::new();
    let mut turn = 0;
    loop {
        turn += 1;
        limits::poll_at(turn)?;
        let mut order = Ordering::Equal;
        if a.is_simple_scalar() && b.is_simple_scalar() {
            order = compare_scalars(&a, &b)?;
        } else if a.is_empty() != b.is_empty() {
            order = b.is_empty().cmp(&a.is_empty());
        } else if !a.is_identical(&b) {
            let (count, tie) = common_items(&a, &b);
            // Empty arrays are compared by their prototypes.
            let count = if a.is_empty() { 1 } else { count };
            open.push((a, b, 0..count, tie));
        }
        (a, b) = loop {
            let Some((a, b, left, tie)) = open.last_mut().filter(|_| order.is_eq()) else {
                return Ok(order);
            };
            match left.next() {
                Some(0) => break (a.first(), b.first()),
                Some(i) => break (a.get(i), b.get(i)),
                None => order = *tie,
            }
            open.pop();
        };
    }
}
