//! Feeds a kernel its arguments a block at a time, widening those of another type on the way. So
//! there is one kernel for each function and type.

use super::ScalarDyad;
use crate::array::{Array, Buffer, Draft, Type, Value, by_lane};
use crate::base::error::Result;
use crate::base::limits;
use crate::kernel::arithmetic::{self, Closed, Side};
use crate::kernel::bits;
use crate::kernel::compare::{self, Comparison, Gate};
use crate::kernel::lane::Lane;
use crate::prim::Settings;

/// Bytes in a block, so that three of them fit the fastest cache.
pub const BLOCK: usize = 8192;

/// One argument, seen as rows. Row `r` starts at item `start + r×step` of the array.
#[derive(Clone, Copy)]
pub enum Argument<'a> {
    /// A number or a code point that stands for every item.
    Scalar(f64, Type),
    /// Consecutive items.
    Rows { array: &'a Array, start: usize, step: usize },
    /// One item for the whole of each row.
    Column(&'a Array),
}

impl<'a> Argument<'a> {
    /// All of a flat value, or its only item.
    #[inline]
    pub fn whole(value: &'a Value) -> Option<Argument<'a>> {
        match value {
            Value::Array(array) if array.len() != 1 => Some(Argument::from(array, 0)),
            Value::Array(array) => Argument::scalar(&array.get(0)),
            _ => Argument::scalar(value),
        }
    }

    #[inline]
    pub fn scalar(value: &Value) -> Option<Argument<'a>> {
        match *value {
            Value::Number(x) => Some(Argument::Scalar(x.get(), value.item_type())),
            Value::Char(code) => Some(Argument::Scalar(code as u32 as f64, value.item_type())),
            _ => None,
        }
    }

    /// The items from `start` on, the same for every row.
    #[inline]
    pub fn from(array: &'a Array, start: usize) -> Argument<'a> {
        Argument::Rows { array, start, step: 0 }
    }

    #[inline]
    pub fn ty(self) -> Type {
        match self {
            Argument::Scalar(_, ty) => ty,
            Argument::Rows { array, .. } | Argument::Column(array) => array.ty(),
        }
    }

    /// The first `len` items, unless they would have to be widened to type `ty`.
    #[inline(always)]
    fn as_it_is<T: Lane>(self, ty: Type, len: usize) -> Option<Side<'a, T>> {
        match self {
            Argument::Scalar(x, _) => Some(Side::One(T::from_f64(x))),
            Argument::Rows { array, start, .. } if array.ty() == ty => {
                Some(Side::Many(&array.slice()[start..][..len]))
            }
            _ => None,
        }
    }

    /// Room to widen `len` items to type `ty`, if they need it.
    #[inline]
    pub fn scratch<T>(self, ty: Type, len: usize) -> Result<Buffer> {
        let widens = matches!(self, Argument::Rows { array, .. } if array.ty() != ty);
        if widens { Buffer::scratch::<T>(len) } else { Ok(Buffer::inline()) }
    }

    #[inline]
    pub fn side<'s, T: Lane>(self, ty: Type, piece: Piece, scratch: &'s mut Buffer) -> Side<'s, T>
    where
        'a: 's,
    {
        match self {
            Argument::Scalar(x, _) => Side::One(T::from_f64(x)),
            Argument::Column(array) => {
                Side::One(T::from_f64(code_or_number(&array.get(piece.row))))
            }
            Argument::Rows { array, start, step } => {
                let start = start + piece.row * step + piece.start;
                if array.ty() == ty {
                    return Side::Many(&array.slice()[start..start + piece.len]);
                }
                array.read(start, scratch.view_mut::<T>(piece.len));
                Side::Many(scratch.view(piece.len))
            }
        }
    }

    /// The part as words of bits, shifted into `scratch` if it does not start at a word.
    #[inline]
    fn words<'s>(self, piece: Piece, scratch: &'s mut Buffer) -> Result<Side<'s, u64>>
    where
        'a: 's,
    {
        let all = |bit: bool| Side::One((bit as u64).wrapping_neg());
        let count = bits::words_for(piece.len);
        Ok(match self {
            Argument::Scalar(x, _) => all(x != 0.0),
            Argument::Column(array) => all(bits::get(array.words(), piece.row)),
            Argument::Rows { array, start, step } => match start + piece.row * step + piece.start {
                start if start.is_multiple_of(64) => {
                    Side::Many(&array.words()[start / 64..][..count])
                }
                start => {
                    if scratch.words().len() < count {
                        *scratch = Buffer::new(count)?;
                    }
                    bits::copy(scratch.words_mut(), 0, array.words(), start, piece.len);
                    Side::Many(scratch.view(count))
                }
            },
        })
    }
}

#[inline]
pub fn code_or_number(item: &Value) -> f64 {
    match *item {
        Value::Char(code) => code as u32 as f64,
        _ => item.as_real().unwrap_or_default(),
    }
}

/// Argument of a row, and where it goes in the result.
#[derive(Clone, Copy)]
pub struct Piece {
    pub row: usize,
    pub start: usize,
    pub len: usize,
    pub at: usize,
}

/// Two arguments, and the result's shape cut into `rows`.
#[derive(Clone, Copy)]
pub struct Pairing<'a> {
    pub left: Argument<'a>,
    pub right: Argument<'a>,
    pub rows: usize,
    pub shape: &'a [usize],
}

impl Pairing<'_> {
    /// Works through `total` items in pieces of up to `block`, until `work` says that it failed.
    #[inline]
    fn pieces(
        self,
        total: usize,
        block: usize,
        mut work: impl FnMut(Piece) -> Result<bool>,
    ) -> Result<bool> {
        let width = if self.rows == 1 { total } else { total / self.rows };
        let (mut row, mut start, mut at, mut turn) = (0, 0, 0, 0_usize);
        while at < total {
            let len = block.min(width - start);
            if !work(Piece { row, start, len, at })? {
                return Ok(false);
            }
            (start, at, turn) = (start + len, at + len, turn + 1);
            if start == width {
                (row, start) = (row + 1, 0);
            }
            if turn.is_multiple_of(128) {
                limits::poll()?;
            }
        }
        Ok(true)
    }

    /// Runs a kernel whose arguments and result have type `ty`.
    #[inline]
    pub fn numbers<T: Lane>(
        self,
        ty: Type,
        kernel: impl Fn(Side<T>, Side<T>, &mut [T]) -> bool,
    ) -> Result<Option<Draft>> {
        self.converting(ty, ty, kernel)
    }

    /// Runs a kernel whose arguments have type `ty`, and whose result has type `to`.
    #[inline]
    fn converting<T: Lane, U: Lane>(
        self,
        ty: Type,
        to: Type,
        kernel: impl Fn(Side<T>, Side<T>, &mut [U]) -> bool,
    ) -> Result<Option<Draft>> {
        let mut result = Array::blank(to, self.shape)?;
        let out = result.slice_mut::<U>();
        let block = out.len().min(BLOCK / size_of::<T>());
        if self.rows == 1
            && block == out.len()
            && let (Some(a), Some(b)) =
                (self.left.as_it_is(ty, block), self.right.as_it_is(ty, block))
        {
            return Ok(kernel(a, b, out).then_some(result));
        }
        let (mut a, mut b) =
            (self.left.scratch::<T>(ty, block)?, self.right.scratch::<T>(ty, block)?);
        let fits = self.pieces(out.len(), block, |piece| {
            let (a, b) = (self.left.side(ty, piece, &mut a), self.right.side(ty, piece, &mut b));
            Ok(kernel(a, b, &mut out[piece.at..][..piece.len]))
        })?;
        Ok(fits.then_some(result))
    }

    /// Runs a kernel that writes words of bits, whose last may have rubbish past the piece's end.
    #[inline]
    fn bits(
        self,
        block: usize,
        mut kernel: impl FnMut(Piece, &mut [u64]) -> Result<()>,
    ) -> Result<Draft> {
        let mut result = Array::blank(Type::Bit, self.shape)?;
        let (total, out) = (result.len(), result.words_mut());
        let mut shifted =
            Buffer::new(if self.rows > 1 { bits::words_for(block.min(total)) } else { 0 })?;
        self.pieces(total, block, |piece| {
            let count = bits::words_for(piece.len);
            if piece.at.is_multiple_of(64) {
                kernel(piece, &mut out[piece.at / 64..][..count])?;
            } else {
                kernel(piece, shifted.view_mut(count))?;
                bits::copy(out, piece.at, shifted.words(), 0, piece.len);
            }
            Ok(true)
        })?;
        bits::clear_tail(out, total);
        Ok(result)
    }

    pub fn logic(self, gate: Gate) -> Result<Draft> {
        let (mut a, mut b) = (Buffer::inline(), Buffer::inline());
        self.bits(BLOCK * 8, |piece, out| {
            let (a, b) = (self.left.words(piece, &mut a)?, self.right.words(piece, &mut b)?);
            compare::logic(gate, a, b, out);
            Ok(())
        })
    }

    pub fn compare<T: Lane>(
        self,
        comparison: Comparison,
        ty: Type,
        tolerance: f64,
    ) -> Result<Draft> {
        let block = 2 * BLOCK / size_of::<T>();
        let room = block.min(self.shape.iter().product());
        let (mut a, mut b) =
            (self.left.scratch::<T>(ty, room)?, self.right.scratch::<T>(ty, room)?);
        self.bits(block, |piece, out| {
            let (a, b) =
                (self.left.side::<T>(ty, piece, &mut a), self.right.side(ty, piece, &mut b));
            comparison.apply(a, b, tolerance, out, piece.len);
            Ok(())
        })
    }

    /// Tries the arguments' own type, and then the next.
    #[inline]
    pub fn closed(self, function: Closed, ty: Type) -> Result<Option<Draft>> {
        let result = by_lane!(numbers ty, T => {
            self.numbers::<T>(ty, |a, b, out| arithmetic::closed(function, a, b, out))?
        });
        if result.is_some() || ty == Type::F64 {
            return Ok(result);
        }
        by_lane!(integers ty, T => self.converting::<T, _>(ty, ty.wider(), |a, b, out| {
            arithmetic::widened(function, a, b, out);
            true
        }))
    }

    pub fn residue(self, ty: Type, settings: &Settings) -> Result<Option<Draft>> {
        let result = match self.left {
            Argument::Scalar(modulus @ 1.0.., _) if ty.is_integer() => by_lane!(integers ty, T => {
                self.numbers::<T>(ty, |_, b, out| {
                    arithmetic::residues(modulus as i32, b.items(), out);
                    true
                })?
            }),
            _ => {
                let exact = settings.ct().recip().min(4e15);
                self.numbers(Type::F64, |a, b, out| arithmetic::whole_residues(a, b, exact, out))?
            }
        };
        match (result, self.left) {
            (Some(result), Argument::Scalar(modulus @ 1.0..2e9, _)) => {
                let small = Type::for_range(0, modulus as i64 - 1);
                Ok(Some(if small < result.ty() { result.to_type(small)? } else { result }))
            }
            (result, _) => result.map(Draft::narrowed).transpose(),
        }
    }

    /// Any function of real numbers, without vector code.
    pub fn real(self, function: ScalarDyad, settings: &Settings) -> Result<Option<Draft>> {
        let result = self.numbers(Type::F64, |a, b, out| {
            0 <= arithmetic::zip(a, b, out, |a, b| {
                arithmetic::finite(function.real(settings, a, b))
            })
        })?;
        result.map(Draft::narrowed).transpose()
    }
}
