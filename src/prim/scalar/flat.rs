//! Chooses a kernel for a scalar function on flat arrays.
//!
//! `None` means that no kernel gave the answer, and the caller must go item by item, which also
//! finds the right error.

pub use super::blocks::{Argument, code_or_number};
use super::blocks::{BLOCK, Pairing};
use super::{ScalarDyad, ScalarMonad, short};
use crate::array::{Array, Buffer, Complex, Draft, Type, Value, by_lane};
use crate::base::error::Result;
use crate::base::limits;
use crate::kernel::arithmetic::{self, Side};
use crate::kernel::bits;
use crate::kernel::compare::{self, Gate};
use crate::kernel::lane::{self, Lane};
use crate::prim::Settings;

/// Applies a function to two parts, giving an array of `shape`, which is not empty and is cut into
/// `rows` of equal length.
pub fn dyad(
    function: ScalarDyad,
    settings: &Settings,
    left: Argument,
    right: Argument,
    rows: usize,
    shape: &[usize],
) -> Result<Option<Draft>> {
    use ScalarDyad::*;
    let pairing = Pairing { left, right, rows, shape };
    let ty = left.ty().join(right.ty());
    if ty == Type::Bit
        && let Some(gate) = function.gate()
    {
        return pairing.logic(gate).map(Some);
    }
    let ty = ty.max(Type::I8);
    let quick = match (function, right) {
        _ if let Some(comparison) = function.comparison().filter(|it| it.is_equality) => {
            return by_lane!(ty, T => pairing.compare::<T>(comparison, ty, settings.ct()).map(Some), _ => {
                let is_mixed = left.ty() != Type::Nested && right.ty() != Type::Nested;
                let never_equal = || Array::filled(shape, &(function == NotEqual).into());
                (ty == Type::Nested && is_mixed).then(never_equal).transpose()
            });
        }
        (Plus | Minus | Times, _) if ty == Type::Complex && rows == 1 => {
            return in_complex(function, [left, right], shape);
        }
        _ if !ty.is_real() => return Ok(None),
        _ if let Some(comparison) = function.comparison() => {
            return by_lane!(numbers ty, T => pairing.compare::<T>(comparison, ty, settings.ct()).map(Some));
        }
        _ if let Some(closed) = function.closed() => return pairing.closed(closed, ty),
        (Divide, _) => pairing.numbers(Type::F64, arithmetic::divide)?,
        (Residue, Argument::Rows { .. }) => pairing.residue(ty, settings)?,
        (Power, Argument::Scalar(2.0, _)) if matches!(left, Argument::Rows { .. }) => {
            return dyad(Times, settings, left, left, rows, shape);
        }
        (Power, Argument::Scalar(0.5, _)) => {
            pairing.numbers(Type::F64, |a, _, out| arithmetic::square_root(a.items(), out))?
        }
        (And | Or | Nand | Nor, _) => as_bits(function, pairing)?,
        _ => None,
    };
    if quick.is_some() { Ok(quick) } else { pairing.real(function, settings) }
}

/// Sums, differences and products of whole arrays, of which one at least is complex.
fn in_complex(
    function: ScalarDyad,
    arguments: [Argument; 2],
    shape: &[usize],
) -> Result<Option<Draft>> {
    let mut out = Array::blank(Type::Complex, shape)?;
    let (results, mut is_finite) = (out.slice_mut::<Complex>(), true);
    let read = |argument: Argument, start: usize, block: &mut [Complex]| match argument {
        Argument::Rows { array, start: first, .. } if array.ty() == Type::Complex => {
            block.copy_from_slice(&array.slice()[first + start..][..block.len()])
        }
        Argument::Rows { array, start: first, .. } => {
            let mut reals = [0.0; 64];
            array.read(first + start, &mut reals[..block.len()]);
            block.iter_mut().zip(reals).for_each(|(z, x)| *z = x.into());
        }
        Argument::Column(array) => block.fill(array.get(0).as_complex().unwrap_or_default()),
        Argument::Scalar(x, _) => block.fill(x.into()),
    };
    let mut others = [Complex::ZERO; 64];
    for (i, block) in results.chunks_mut(64).enumerate() {
        limits::poll_at(i)?;
        read(arguments[0], 64 * i, block);
        read(arguments[1], 64 * i, &mut others[..block.len()]);
        for (a, &b) in block.iter_mut().zip(&others) {
            *a = match function {
                ScalarDyad::Plus => *a + b,
                ScalarDyad::Minus => *a - b,
                _ => *a * b,
            };
            is_finite &= a.is_finite();
            // A real number has no imaginary part, not even a negative zero.
            a.im += 0.0;
        }
    }
    Ok(is_finite.then_some(out))
}

/// Logic on zeros and ones that are stored in a wider type.
fn as_bits(function: ScalarDyad, pairing: Pairing) -> Result<Option<Draft>> {
    let is_boolean = |part: Argument| match part {
        Argument::Scalar(_, ty) => ty == Type::Bit,
        Argument::Rows { array, .. } | Argument::Column(array) => {
            // A short part of a long array is not worth a look at all of it.
            array.len() <= 2 * pairing.shape.iter().product::<usize>()
                && array.narrowest() == Type::Bit
        }
    };
    let (Some(gate), true) =
        (function.gate(), is_boolean(pairing.left) && is_boolean(pairing.right))
    else {
        return Ok(None);
    };
    let ty = pairing.left.ty().join(pairing.right.ty());
    let result = by_lane!(numbers ty, T => pairing.numbers::<T>(ty, |a, b, out| {
        let apply = |a: T, b: T| gate.0 as i32 >> (2 * a.to_i32() + b.to_i32()) & 1;
        0_u8 == arithmetic::zip(a, b, out, |a, b| (T::from_i32(apply(a, b)), 0))
    })?);
    result.map(|result| result.to_type(Type::Bit)).transpose()
}

/// Applies a function to an array that is not empty.
pub fn monad(
    function: ScalarMonad,
    settings: &Settings,
    array: &std::rc::Rc<Array>,
) -> Result<Option<Value>> {
    use ScalarMonad::*;
    let (ty, shape, right) = (array.ty(), array.shape(), Argument::from(array, 0));
    let with = |f, x: f64| match short::dyad(f, settings, &x.into(), &Value::Array(array.clone()))?
    {
        None => dyad(f, settings, Argument::Scalar(x, Type::for_number(x)), right, 1, shape),
        done => Ok(done),
    };
    let pairing = Pairing { left: Argument::Scalar(0.0, Type::Bit), right, rows: 1, shape };
    let result = match function {
        Magnitude if ty == Type::Complex => {
            let mut out = Array::blank(Type::F64, shape)?;
            let (numbers, sizes) = (array.slice::<Complex>(), out.slice_mut::<f64>());
            limits::in_chunks(numbers.len(), 16, |part| {
                sizes[part.clone()]
                    .iter_mut()
                    .zip(&numbers[part])
                    .for_each(|(size, z)| *size = z.norm());
                Ok(())
            })?;
            sizes.iter().all(|size| size.is_finite()).then_some(out)
        }
        _ if !ty.is_real() => None,
        Floor | Ceiling if ty.is_integer() => return Ok(Some(array.clone().into())),
        Magnitude | Direction if ty == Type::Bit => return Ok(Some(array.clone().into())),
        Not if ty == Type::Bit => {
            let mut out = Array::blank(ty, shape)?;
            compare::logic(Gate::XOR, Side::One(!0), Side::Many(array.words()), out.words_mut());
            bits::clear_tail(out.words_mut(), array.len());
            Some(out)
        }
        Not if array.narrowest() == Type::Bit => with(ScalarDyad::Equal, 0.0)?,
        Negate => with(ScalarDyad::Minus, 0.0)?,
        Reciprocal => with(ScalarDyad::Divide, 1.0)?,
        PiTimes => with(ScalarDyad::Times, std::f64::consts::PI)?,
        Magnitude => {
            let attempt = |ty: Type| {
                by_lane!(numbers ty, T => {
                    pairing.numbers::<T>(ty, |_, b, out| arithmetic::magnitude(b.items(), out))
                })
            };
            attempt(ty)?.map_or_else(|| attempt(ty.wider()), |result| Ok(Some(result)))?
        }
        Direction => {
            let mut out = Array::blank(Type::I8, shape)?;
            by_lane!(numbers ty, T => arithmetic::direction(array.slice::<T>(), out.slice_mut()));
            Some(out)
        }
        Floor => Some(floor(array, 1.0, settings.ct())?),
        Ceiling => Some(floor(array, -1.0, settings.ct())?),
        _ => pairing.numbers(Type::F64, |_, b, out| {
            0 <= arithmetic::map(b.items(), out, |x| arithmetic::finite(function.real(settings, x)))
        })?,
    };
    Ok(result.map(Draft::finish))
}

/// Floors floats straight into the narrowest type that holds the results so far.
fn floor(array: &Array, sign: f64, tolerance: f64) -> Result<Draft> {
    let items = array.slice::<f64>();
    let block = items.len().min(BLOCK / 8);
    let mut scratch = Buffer::scratch::<f64>(block)?;
    let mut out = Draft::default();
    for (i, part) in items.chunks(block).enumerate() {
        limits::poll_at(i)?;
        let floors = scratch.view_mut::<f64>(part.len());
        arithmetic::floors(part, sign, tolerance, floors);
        let range = (out.ty() != Type::F64).then(|| lane::whole_range(floors)).flatten();
        let ty = range.map_or(Type::F64, |(low, high)| Type::for_range(low.into(), high.into()));
        if i == 0 || ty > out.ty() {
            let mut wider = Array::blank(ty.max(Type::I8), array.shape())?;
            if i > 0 {
                wider.copy_from(&out, 0, 0, i * block);
            }
            out = wider;
        }
        by_lane!(numbers out.ty(), T => lane::convert(floors, &mut out.slice_mut::<T>()[i * block..]));
    }
    Ok(out)
}
