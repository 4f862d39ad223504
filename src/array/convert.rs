//! Changes how an array's items are stored.

use std::rc::Rc;

use super::storage::Data;
use super::{Array, Complex, Draft, Type, Value, by_lane};
use crate::base::error::Result;
use crate::base::limits;
use crate::kernel::lane::{self, Lane};
use crate::kernel::{bits, copy};

impl Array {
    /// Converts real numbers or characters, from item `start` on, into `out`.
    pub fn read<T: Lane>(&self, start: usize, out: &mut [T]) {
        by_lane!(self.ty, S => lane::convert(&self.slice::<S>()[start..][..out.len()], out),
            _ => bits::unpack(self.words(), start, out))
    }

    /// A copy in another type, which must be able to hold the items.
    pub fn to_type(&self, ty: Type) -> Result<Draft> {
        let mut out = Array::blank(ty, self.shape())?;
        if self.is_empty() && ty == Type::Nested {
            out.stored_mut()[0] = self.first();
        } else if ty == Type::Bit && self.ty != ty && self.ty.is_real() {
            by_lane!(numbers self.ty, T => bits::pack(self.slice::<T>(), out.words_mut()));
        } else {
            limits::in_chunks(self.len, 1, |part| {
                out.copy_from(self, part.start, part.start, part.len());
                Ok(())
            })?;
        }
        Ok(out)
    }

    /// This array in another type, shared if it has that type already.
    #[inline]
    pub fn cast(self: Rc<Array>, ty: Type) -> Result<Rc<Array>> {
        if self.ty == ty { Ok(self) } else { self.to_type(ty).map(Rc::from) }
    }

    /// Copies `len` items of `source`, converting them to this array's type.
    pub fn copy_from(&mut self, source: &Array, from: usize, to: usize, len: usize) {
        if self.ty != source.ty || matches!(self.ty, Type::Bit | Type::Nested) {
            return self.convert_from(source, from, to, len);
        }
        let width = self.ty.width();
        let (from, to) = (from * width, to * width);
        copy::runs(
            source.view(from + len * width),
            self.view_mut(to + len * width),
            len * width,
            std::iter::once((from, to)),
        );
    }

    #[inline(never)]
    fn convert_from(&mut self, source: &Array, from: usize, to: usize, len: usize) {
        match (self.ty, source.ty) {
            (Type::Bit, Type::Bit) => {
                return bits::copy(self.words_mut(), to, source.words(), from, len);
            }
            (Type::Nested, Type::Nested) => {
                return self.stored_mut()[to..][..len]
                    .clone_from_slice(&source.stored()[from..][..len]);
            }
            _ => {}
        }
        let has_lanes = !matches!(source.ty, Type::Nested | Type::Complex);
        by_lane!(if has_lanes { self.ty } else { Type::Nested },
            T => source.read(from, &mut self.slice_mut::<T>()[to..to + len]),
            _ => (0..len).for_each(|i| self.set(to + i, source.get(from + i))))
    }

    /// The least and greatest item, if there are any and they are characters or fit an `i32`.
    pub fn range(&self) -> Option<(i32, i32)> {
        match self.ty {
            _ if self.is_empty() => None,
            Type::Bit => Some((0, 1)),
            Type::F64 => lane::whole_range(self.slice()),
            ty => by_lane!(ty, T => {
                let (low, high) = lane::range(self.slice::<T>());
                Some((low.to_i32(), high.to_i32()))
            }, _ => None),
        }
    }

    /// The narrowest type that holds the items.
    pub fn narrowest(&self) -> Type {
        match self.range() {
            Some((_, high)) if self.ty.is_char() => Type::for_char(high as u32),
            Some((low, high)) => Type::for_range(low.into(), high.into()),
            None if self.is_empty() && self.ty.is_char() => Type::C8,
            None if self.is_empty() && self.ty.is_number() => Type::Bit,
            None => self.ty,
        }
    }

    /// Flattens values that are all numbers or all characters, and drops zero imaginary parts.
    pub(super) fn simplify(&mut self) {
        let ty = match self.ty {
            Type::Complex if self.slice::<Complex>().iter().all(|z| z.im == 0.0) => Type::F64,
            Type::Nested => {
                let mut types = self.stored().iter().map(Value::item_type);
                // Both ends come first, so filling a nested array with scalars in turn is linear.
                let first = types.next_back().unwrap_or(Type::Nested);
                let flat = |a: Type, b| Some(a.join(b)).filter(|&ty| ty != Type::Nested);
                types.try_fold(first, flat).unwrap_or(Type::Nested)
            }
            same => same,
        };
        if ty != self.ty {
            *self = self.flattened(ty);
        }
    }

    /// A smaller copy that replaces this array, and so is made even when the budget is spent.
    fn flattened(&self, ty: Type) -> Array {
        let mut buffer = super::Buffer::regardless(ty.words_for(self.len));
        if ty == Type::Bit {
            buffer.words_mut().fill(0);
        }
        let data = Data::Flat(buffer);
        let mut out = Array::new(self.shape.clone(), self.len, ty, data);
        (0..self.len).for_each(|i| out.set(i, self.get(i)));
        out
    }
}
