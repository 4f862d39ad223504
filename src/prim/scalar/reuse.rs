//! Writes the result of a scalar function over a large argument that nothing else holds.

use super::ScalarDyad;
use super::blocks::{Argument, BLOCK, Piece};
use crate::array::{Array, Buffer, Type, Value, by_lane};
use crate::base::error::Result;
use crate::base::limits;
use crate::kernel::arithmetic::{self, Side};
use crate::kernel::lane::Lane;

/// The fewest bytes for which it pays to write a result over its argument.
const WORTH_REUSING: usize = 1 << 19;

/// Whether [`in_place`] can apply a function to `target`, and `other` of the same length.
#[inline]
pub fn can_overwrite(
    function: ScalarDyad,
    target: &Value,
    other: &Value,
    target_is_left: bool,
) -> bool {
    let Value::Array(array) = target else { return false };
    let is_float = array.ty() == Type::F64;
    array.len() * array.ty().width() >= WORTH_REUSING
        && array.is_unshared()
        && (Type::I8..=Type::F64).contains(&array.ty())
        && other.ty() <= array.ty()
        && match function {
            ScalarDyad::Divide => is_float,
            ScalarDyad::Power => is_float && target_is_left && other.as_real() == Some(0.5),
            _ => function.closed().is_some(),
        }
}

/// Writes results over one argument, a block at a time, until a block fails. Returns how many
/// items it has replaced.
pub fn in_place(
    function: ScalarDyad,
    target: &mut Array,
    other: Argument,
    target_is_left: bool,
) -> Result<usize> {
    fn run<T: Lane>(
        target: &mut Array,
        other: Argument,
        is_left: bool,
        kernel: impl Fn(Side<T>, Side<T>, &mut [T]) -> bool,
    ) -> Result<usize> {
        let (ty, block) = (target.ty(), BLOCK / size_of::<T>());
        let (mut widened, mut results) =
            (other.scratch::<T>(ty, block)?, Buffer::scratch::<T>(block)?);
        for (i, own) in target.slice_mut::<T>().chunks_mut(block).enumerate() {
            limits::poll_at(i)?;
            let piece = Piece { row: 0, start: i * block, len: own.len(), at: i * block };
            let (other, out) = (other.side(ty, piece, &mut widened), results.view_mut(own.len()));
            let (a, b) =
                if is_left { (Side::Many(&*own), other) } else { (other, Side::Many(&*own)) };
            if !kernel(a, b, out) {
                return Ok(piece.start);
            }
            own.copy_from_slice(out);
        }
        Ok(target.len())
    }
    match function.closed() {
        Some(closed) => by_lane!(numbers target.ty(), T => {
            run::<T>(target, other, target_is_left, |a, b, out| arithmetic::closed(closed, a, b, out))
        }),
        None if function == ScalarDyad::Divide => {
            run(target, other, target_is_left, arithmetic::divide)
        }
        None => run(target, other, true, |a, _, out| arithmetic::square_root(a.items(), out)),
    }
}
