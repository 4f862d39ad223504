//! A scalar function of short arrays, in one call of a kernel. Setting up blocks would take longer.

use super::blocks::code_or_number;
use super::{ScalarDyad, ScalarMonad};
use crate::array::{Array, Buffer, Draft, Type, Value, by_lane};
use crate::base::error::Result;
use crate::kernel::arithmetic::{self, Closed, Number, Side};
use crate::kernel::bits;
use crate::kernel::compare::{self, Comparison, Gate};
use crate::kernel::lane::Lane;
use crate::prim::Settings;

/// The most items, and the most if an array has to be widened first.
const LONGEST: usize = 1 << 14;
const LONGEST_WIDENED: usize = 1 << 10;

/// Two arguments that are to be read as one type, and one of them that has the result's shape.
#[derive(Clone, Copy)]
struct Pair<'a> {
    left: &'a Value,
    right: &'a Value,
    model: &'a Array,
    ty: Type,
}

/// `None` unless the arguments are a flat array, and either another of its shape or a scalar.
#[inline]
pub fn dyad(
    function: ScalarDyad,
    settings: &Settings,
    left: &Value,
    right: &Value,
) -> Result<Option<Draft>> {
    let (model, other) = match (left, right) {
        (Value::Array(a), Value::Array(b)) if same_shape(a, b) => (&**a, b.ty()),
        (Value::Array(array), item @ (Value::Number(_) | Value::Char(_)))
        | (item @ (Value::Number(_) | Value::Char(_)), Value::Array(array)) => {
            (&**array, item.item_type())
        }
        _ => return Ok(None),
    };
    let pair = Pair { left, right, model, ty: model.ty().join(other) };
    let is_narrow = |value: &Value| value.as_array().is_some_and(|array| array.ty() != pair.ty);
    match model.len() {
        1..=LONGEST_WIDENED => {}
        ..=LONGEST if !model.is_empty() && !is_narrow(left) && !is_narrow(right) => {}
        _ => return Ok(None),
    }
    if let (Type::Bit, Some(gate)) = (pair.ty, function.gate()) {
        return pair.logic(gate).map(Some);
    }
    let pair = Pair { ty: pair.ty.max(Type::I8), ..pair };
    match function.comparison() {
        Some(comparison) if comparison.is_equality || pair.ty.is_real() => {
            by_lane!(pair.ty, T => pair.compare::<T>(comparison, settings.ct()).map(Some), _ => Ok(None))
        }
        _ if !pair.ty.is_real() => Ok(None),
        _ if let Some(closed) = function.closed() => {
            by_lane!(numbers pair.ty, T => pair.closed::<T>(closed))
        }
        _ => pair.other(function),
    }
}

/// The monadic functions that are a dyadic one with a fixed left argument.
#[inline]
pub fn monad(function: ScalarMonad, settings: &Settings, right: &Value) -> Result<Option<Value>> {
    let (function, left) = match function {
        ScalarMonad::Negate => (ScalarDyad::Minus, 0),
        ScalarMonad::Reciprocal => (ScalarDyad::Divide, 1),
        ScalarMonad::Not if right.as_array().is_some_and(|array| array.ty() == Type::Bit) => {
            (ScalarDyad::Equal, 0)
        }
        _ => return Ok(None),
    };
    Ok(dyad(function, settings, &left.into(), right)?.map(Draft::finish))
}

#[inline(always)]
fn same_shape(a: &Array, b: &Array) -> bool {
    match (a.shape(), b.shape()) {
        ([a], [b]) => a == b,
        (a, b) => a.iter().eq(b),
    }
}

#[inline(always)]
fn side<'a, T: Lane>(
    value: &'a Value,
    ty: Type,
    scratch: &'a mut Option<Buffer>,
) -> Result<Side<'a, T>> {
    #[inline(never)]
    fn widened<'a, T: Lane>(array: &Array, scratch: &'a mut Option<Buffer>) -> Result<&'a [T]> {
        let items = scratch.insert(Buffer::scratch::<T>(array.len())?).view_mut(array.len());
        array.read(0, items);
        Ok(items)
    }
    Ok(match value {
        Value::Array(array) if array.ty() == ty => Side::Many(array.slice()),
        Value::Array(array) => Side::Many(widened(array, scratch)?),
        _ => Side::One(T::from_f64(code_or_number(value))),
    })
}

impl Pair<'_> {
    #[inline(always)]
    fn with_sides<T: Lane, R>(self, work: impl FnOnce(Side<T>, Side<T>) -> Result<R>) -> Result<R> {
        let (mut a, mut b) = (None, None);
        work(side(self.left, self.ty, &mut a)?, side(self.right, self.ty, &mut b)?)
    }

    #[inline(always)]
    fn blank(self, ty: Type) -> Result<Draft> {
        Array::blank(ty, self.model.shape())
    }

    #[inline(never)]
    fn logic(self, gate: Gate) -> Result<Draft> {
        #[inline(always)]
        fn words(value: &Value) -> Side<'_, u64> {
            match value {
                Value::Array(array) => Side::Many(array.words()),
                _ => Side::One(if code_or_number(value) == 0.0 { 0 } else { !0 }),
            }
        }
        let mut result = self.blank(Type::Bit)?;
        let out = result.words_mut();
        compare::logic(gate, words(self.left), words(self.right), out);
        bits::clear_tail(out, self.model.len());
        Ok(result)
    }

    #[inline(never)]
    fn compare<T: Lane>(self, comparison: Comparison, tolerance: f64) -> Result<Draft> {
        let mut out = self.blank(Type::Bit)?;
        self.with_sides::<T, _>(|a, b| {
            comparison.apply(a, b, tolerance, out.words_mut(), self.model.len());
            Ok(out)
        })
    }

    #[inline(never)]
    fn closed<T: Number>(self, function: Closed) -> Result<Option<Draft>> {
        let mut result = self.blank(self.ty)?;
        self.with_sides::<T, _>(|a, b| {
            let out = result.slice_mut();
            // Results that overflow at all usually start to do so soon.
            let starts_well =
                out.len() < 1024 || arithmetic::closed(function, a, b, &mut out[..128]);
            if starts_well && arithmetic::closed(function, a, b, out) {
                return Ok(Some(result));
            } else if T::FLOAT {
                return Ok(None);
            }
            let mut wider = self.blank(self.ty.wider())?;
            arithmetic::widened(function, a, b, wider.slice_mut());
            Ok(Some(wider))
        })
    }

    /// Division, squares, square roots and residues.
    #[inline(never)]
    fn other(self, function: ScalarDyad) -> Result<Option<Draft>> {
        let Pair { left, right, model, ty } = self;
        let in_floats = |kernel: fn(Side<f64>, Side<f64>, &mut [f64]) -> bool| {
            let mut out = self.blank(Type::F64)?;
            let pair = Pair { ty: Type::F64, ..self };
            pair.with_sides(|a, b| Ok(kernel(a, b, out.slice_mut()).then_some(out)))
        };
        match (function, left.as_real(), right.as_real()) {
            (ScalarDyad::Power, _, Some(2.0)) => {
                by_lane!(numbers ty, T => Pair { right: left, ..self }.closed::<T>(Closed::Times))
            }
            (ScalarDyad::Residue, Some(2.0), _) if ty.is_integer() && model.ty() == ty => {
                let mut out = self.blank(Type::Bit)?;
                by_lane!(integers ty, T => bits::odd::<T>(model.slice(), out.words_mut()));
                Ok(Some(out))
            }
            (ScalarDyad::Residue, Some(modulus @ 3.0..), _)
                if ty.is_integer() && model.ty() == ty && Type::for_number(modulus) == ty =>
            {
                let mut out = self.blank(ty)?;
                by_lane!(integers ty, T => arithmetic::residues::<T>(modulus as i32, model.slice(), out.slice_mut()));
                Ok(Some(out))
            }
            _ if ty != Type::F64 && model.len() > LONGEST_WIDENED => Ok(None),
            (ScalarDyad::Divide, ..) => in_floats(arithmetic::divide),
            (ScalarDyad::Power, _, Some(0.5)) => {
                in_floats(|a, _, out| arithmetic::square_root(a.items(), out))
            }
            _ => Ok(None),
        }
    }
}
