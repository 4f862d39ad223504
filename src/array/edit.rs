//! Changes an array in place. Whatever can fail happens before the first item changes.

use std::rc::Rc;

use bytemuck::cast_slice_mut;

use super::storage::{Data, to_change};
use super::{Array, Buffer, Type, Value, by_lane, checked_length};
use crate::base::error::Result;
use crate::base::limits::{self, Size};
use crate::kernel::lane::Lane;

impl Array {
    /// Access to an array that can hold items of type `ty`, copied only if it is shared or must
    /// be widened.
    #[inline]
    pub fn make_mut(this: &mut Rc<Array>, ty: Type) -> Result<&mut Array> {
        let ty = this.ty.join(ty);
        if ty != this.ty || !this.is_unshared() {
            *this = this.to_type(ty)?.into();
        }
        Ok(Rc::get_mut(this).expect("a new copy is not shared"))
    }

    /// Adds a simple scalar to a flat vector, if its type and its buffer can take it as they are.
    #[inline]
    pub fn push(&mut self, item: &Value) -> bool {
        #[inline(always)]
        fn store<T: Lane>(buffer: &mut Buffer, at: usize, x: f64) -> bool {
            let (item, slot) = (T::from_f64(x), cast_slice_mut(buffer.words_mut()).get_mut(at));
            slot.filter(|_| item.to_f64() == x).map(|slot| *slot = item).is_some()
        }
        let (Data::Flat(buffer), [len @ ..limits::MAX_ITEMS]) =
            (&mut self.data, &mut self.shape[..])
        else {
            return false;
        };
        let x = match *item {
            Value::Number(x) if self.ty.is_real() => x.get(),
            Value::Char(code) if self.ty.is_char() => f64::from(code as u32),
            _ => return false,
        };
        let fits = by_lane!(self.ty, T => store::<T>(buffer, *len, x), _ => false);
        *len += usize::from(fits);
        self.len = *len;
        fits
    }

    /// Adds `cells` arbitrary major cells to an array that is not empty, in amortised constant
    /// time for each item.
    #[inline]
    pub fn grow(&mut self, cells: usize) -> Result<()> {
        let len = checked_length(Size::product(&self.shape[1..]) * cells + self.len)?;
        self.resize(len)?;
        self.shape[0] += cells;
        Ok(())
    }

    /// Changes how many items are stored. The caller sees to the shape.
    #[inline]
    fn resize(&mut self, len: usize) -> Result<()> {
        let (used, needed) = (self.ty.words_for(self.len), self.ty.words_for(len));
        match &mut self.data {
            Data::Flat(buffer) => {
                if needed > buffer.words().len() {
                    let mut larger = Buffer::new(needed + used).or_else(|_| Buffer::new(needed))?;
                    larger.words_mut()[..used].copy_from_slice(&buffer.words()[..used]);
                    *buffer = larger;
                }
                if needed > used {
                    buffer.words_mut()[needed - 1] = 0;
                }
            }
            Data::Values(values) => {
                let before = values.capacity();
                if len > before {
                    limits::check_room(Size::of::<Value>(len.max(2 * before)))?;
                }
                values.resize_with(len, Value::default);
                limits::charge((values.capacity() - before) * size_of::<Value>());
            }
            Data::Part { whole, start } => to_change(whole).resize_whole(*start + len)?,
        }
        self.len = len;
        Ok(())
    }

    /// The same for the whole of a part, whose own shape no longer matters to anyone.
    #[inline(never)]
    fn resize_whole(&mut self, len: usize) -> Result<()> {
        self.resize(checked_length(len.into())?)?;
        self.set_shape(&[len]);
        Ok(())
    }
}

impl Value {
    /// Lets `change` edit this value as an array that can hold items of type `ty`. It returns
    /// whether it replaced an item by one of another kind, which may have made the array flat.
    #[inline]
    pub fn edit(&mut self, ty: Type, change: impl FnOnce(&mut Array) -> bool) -> Result<()> {
        let mut boxed;
        let this = match &mut *self {
            Value::Array(array) => array,
            simple => {
                boxed = simple.clone().into_array();
                &mut boxed
            }
        };
        let array = Array::make_mut(this, ty)?;
        if change(array) {
            array.simplify();
        }
        if array.rank() == 0 {
            *self = this.clone().into();
        }
        Ok(())
    }

    /// Replaces the `i`th item in ravel order.
    #[inline]
    pub fn replace_item(&mut self, i: usize, item: Value) -> Result<()> {
        self.edit(item.item_type(), |array| {
            let may_flatten = array.may_flatten(i, &item);
            array.set(i, item);
            may_flatten
        })
    }
}

impl Array {
    /// Whether replacing the `i`th item by `item` could leave all the items of one kind.
    #[inline]
    pub fn may_flatten(&self, i: usize, item: &Value) -> bool {
        let kind = std::mem::discriminant::<Value>;
        matches!(self.ty, Type::Nested | Type::Complex)
            && item.is_simple_scalar()
            && kind(&self.get(i)) != kind(item)
    }
}
