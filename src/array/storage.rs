//! An array that is not a simple scalar: a shape and its items.

use std::mem::{forget, replace};
use std::rc::Rc;

use bytemuck::Pod;

use super::{Buffer, Complex, Draft, Shape, Type, Value, count_items, dispose};
use crate::base::error::Result;
use crate::base::limits::{self, CHUNK};
use crate::kernel::bits;
use crate::kernel::lane::Lane;

/// Once an array is [finished](Draft::finish), these hold:
///
/// - Items that are all numbers, or all characters, are flat and not `Nested`.
/// - A `Complex` array has an item that is not real.
/// - The bits past the end of a `Bit` array's last word are zero.
/// - An empty `Nested` array stores one value, its prototype.
pub struct Array {
    pub(super) shape: Shape,
    pub(super) len: usize,
    pub(super) ty: Type,
    pub(super) data: Data,
}

pub(super) enum Data {
    Flat(Buffer),
    Values(Vec<Value>),
    /// The items of another array, from `start` on: see `part.rs`. That one is not a part itself.
    Part {
        whole: Rc<Array>,
        start: usize,
    },
}

/// What an array costs apart from its items, with its reference counts.
const HEADER: usize = size_of::<Array>() + 2 * size_of::<usize>();

impl Array {
    #[inline(always)]
    pub(super) fn new(shape: Shape, len: usize, ty: Type, data: Data) -> Array {
        let values = if let Data::Values(values) = &data { values.capacity() } else { 0 };
        limits::charge(HEADER + values * size_of::<Value>());
        Array { shape, len, ty, data }
    }

    /// An array whose items are arbitrary. The caller writes every one of them.
    #[inline]
    pub fn blank(ty: Type, shape: &[usize]) -> Result<Draft> {
        match *shape {
            [len] => Array::blank_vector(ty, len),
            _ => Array::blank_of_any_rank(ty, shape),
        }
    }

    #[inline(never)]
    fn blank_vector(ty: Type, len: usize) -> Result<Draft> {
        Array::blank_in_shape(ty, &[len])
    }

    #[inline(never)]
    fn blank_of_any_rank(ty: Type, shape: &[usize]) -> Result<Draft> {
        Array::blank_in_shape(ty, shape)
    }

    #[inline(always)]
    fn blank_in_shape(ty: Type, shape: &[usize]) -> Result<Draft> {
        let len = count_items(shape)?;
        let (words, mut out) = (ty.words_for(len), Draft::default());
        let array = &mut *out;
        // What is replaced here owns nothing.
        forget(replace(&mut array.shape, copy_shape(shape)));
        (array.len, array.ty) = (len, ty);
        if ty == Type::Nested {
            array.make_values()?;
        } else if words > Buffer::INLINE {
            let mut heap = Buffer::checked(words)?;
            heap[words - 1] = 0;
            forget(replace(&mut array.data, Data::Flat(Buffer::Heap(heap))));
        }
        Ok(out)
    }

    #[inline(never)]
    fn make_values(&mut self) -> Result<()> {
        let mut values = limits::vec_for(self.len.max(1))?;
        while self.len - values.len() > CHUNK {
            values.resize_with(values.len() + CHUNK, Value::default);
            limits::poll()?;
        }
        values.resize_with(self.len.max(1), Value::default);
        limits::charge(values.capacity() * size_of::<Value>());
        self.data = Data::Values(values);
        Ok(())
    }

    /// A blank array for some of this one's items. If it is empty, it has this one's prototype.
    #[inline]
    pub fn blank_like(&self, shape: &[usize]) -> Result<Draft> {
        if self.ty == Type::Nested && shape.contains(&0) {
            return Array::filled(shape, &self.prototype()?);
        }
        Array::blank(self.ty, shape)
    }

    /// An array with `item` everywhere, or as its prototype if it is empty.
    pub fn filled(shape: &[usize], item: &Value) -> Result<Draft> {
        let mut array = Array::blank(item.item_type(), shape)?;
        array.fill(item)?;
        Ok(array)
    }

    pub(super) fn empty_vector(ty: Type) -> Draft {
        Draft::new(Array::new(Shape::from_slice(&[0]), 0, ty, Data::Flat(Buffer::inline())))
    }

    /// An array of rank 0 that holds `item`.
    pub fn scalar(item: Value) -> Array {
        let ty = item.item_type();
        if ty == Type::Nested {
            return Array::new(Shape::new(), 1, ty, Data::Values(vec![item]));
        }
        let mut array = Array::new(Shape::new(), 1, ty, Data::Flat(Buffer::inline()));
        array.set(0, item);
        array
    }

    /// An array of these values, of which there must be at least one, and as many as fit the shape.
    pub fn from_values(shape: &[usize], values: Vec<Value>) -> Draft {
        Draft::new(Array::new(copy_shape(shape), values.len(), Type::Nested, Data::Values(values)))
    }

    #[inline]
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    #[inline]
    pub fn rank(&self) -> usize {
        self.shape.len()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn ty(&self) -> Type {
        self.ty
    }

    #[inline]
    pub(super) fn is_simple_scalar(&self) -> bool {
        self.shape.is_empty() && self.stored().iter().all(Value::is_simple_scalar)
    }

    /// Changes the shape to one with as many items.
    #[inline(always)]
    pub fn set_shape(&mut self, shape: &[usize]) {
        debug_assert_eq!(super::cell_size(shape), self.len);
        self.shape = copy_shape(shape);
    }

    /// The items of a flat array other than bits. `T` must be as wide as they are.
    #[inline(always)]
    pub fn slice<T: Pod>(&self) -> &[T] {
        debug_assert_eq!(size_of::<T>(), self.ty.width());
        self.view(self.len)
    }

    #[inline(always)]
    pub fn slice_mut<T: Pod>(&mut self) -> &mut [T] {
        debug_assert_eq!(size_of::<T>(), self.ty.width());
        self.view_mut(self.len)
    }

    /// The words of a `Bit` array.
    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        self.view(bits::words_for(self.len))
    }

    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u64] {
        self.view_mut(bits::words_for(self.len))
    }

    /// The memory of a flat array's items.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.view(self.byte_count())
    }

    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        self.view_mut(self.byte_count())
    }

    #[inline]
    fn byte_count(&self) -> usize {
        self.ty.bytes_for(self.len)
    }

    #[inline(always)]
    pub(super) fn view<T: Pod>(&self, len: usize) -> &[T] {
        match &self.data {
            Data::Flat(buffer) => buffer.view(len),
            _ => bytemuck::cast_slice(&self.borrowed_bytes()[..len * size_of::<T>()]),
        }
    }

    #[inline(never)]
    fn borrowed_bytes(&self) -> &[u8] {
        match &self.data {
            Data::Part { whole, start } if self.ty != Type::Nested => {
                &whole.bytes()[start * self.ty.width()..]
            }
            _ => &[],
        }
    }

    #[inline(never)]
    fn borrowed_bytes_mut(&mut self) -> &mut [u8] {
        match &mut self.data {
            Data::Part { whole, start } if self.ty != Type::Nested => {
                &mut to_change(whole).bytes_mut()[*start * self.ty.width()..]
            }
            _ => &mut [],
        }
    }

    #[inline(always)]
    pub(super) fn view_mut<T: Pod>(&mut self, len: usize) -> &mut [T] {
        if !matches!(self.data, Data::Flat(_)) {
            return bytemuck::cast_slice_mut(
                &mut self.borrowed_bytes_mut()[..len * size_of::<T>()],
            );
        }
        match &mut self.data {
            Data::Flat(buffer) => buffer.view_mut(len),
            _ => &mut [],
        }
    }

    /// The items of a `Nested` array, or its prototype if it is empty. A flat array has none.
    #[inline]
    pub fn stored(&self) -> &[Value] {
        match &self.data {
            Data::Values(values) => values,
            Data::Part { whole, start } if let Data::Values(values) = &whole.data => {
                &values[*start..][..self.len]
            }
            _ => &[],
        }
    }

    #[inline]
    pub fn stored_mut(&mut self) -> &mut [Value] {
        match &mut self.data {
            Data::Values(values) => values,
            Data::Part { whole, start } if self.ty == Type::Nested => {
                &mut to_change(whole).stored_mut()[*start..][..self.len]
            }
            _ => &mut [],
        }
    }

    /// The `i`th item in ravel order, disclosed.
    #[inline]
    pub fn get(&self, i: usize) -> Value {
        #[inline(always)]
        fn item<T: Pod>(words: &[u64], i: usize) -> T {
            bytemuck::cast_slice(words)[i]
        }
        let words = match &self.data {
            Data::Flat(buffer) => buffer.words(),
            Data::Values(values) => return values[i].clone(),
            Data::Part { whole, start } => return whole.get_from_whole(start + i),
        };
        debug_assert!(i < self.len);
        match self.ty {
            Type::Bit => bits::get(words, i).into(),
            Type::I8 => Value::number(item::<i8>(words, i).into()),
            Type::I16 => Value::number(item::<i16>(words, i).into()),
            Type::I32 => Value::number(item::<i32>(words, i).into()),
            Type::F64 => Value::number(item(words, i)),
            Type::C8 => Value::Char(item::<u8>(words, i).into()),
            Type::C16 => Value::Char(item::<u16>(words, i).into()),
            Type::C32 => Value::Char(item::<u32>(words, i).into()),
            _ => self.get_complex(i),
        }
    }

    #[inline(never)]
    fn get_from_whole(&self, i: usize) -> Value {
        self.get(i)
    }

    #[inline(never)]
    fn get_complex(&self, i: usize) -> Value {
        Value::complex(self.slice::<Complex>()[i])
    }

    /// Stores an item, which this array's type must be able to hold.
    #[inline]
    pub fn set(&mut self, i: usize, item: Value) {
        let x = item.as_real().unwrap_or_default();
        let code = if let Value::Char(code) = item { code as i32 } else { x.to_i32() };
        match self.ty {
            Type::Bit => bits::set(self.words_mut(), i, code != 0),
            Type::I8 | Type::C8 => self.slice_mut()[i] = code as u8,
            Type::I16 | Type::C16 => self.slice_mut()[i] = code as u16,
            Type::I32 | Type::C32 => self.slice_mut()[i] = code,
            Type::F64 => self.slice_mut()[i] = x,
            Type::Complex => self.slice_mut()[i] = item.as_complex().unwrap_or_default(),
            Type::Nested => self.stored_mut()[i] = item,
        }
    }

    /// The first item, or the prototype if there is none.
    #[inline]
    pub fn first(&self) -> Value {
        match self.ty {
            _ if self.len > 0 => self.get(0),
            Type::Nested => self.stored()[0].clone(),
            ty if ty.is_char() => ' '.into(),
            _ => Value::default(),
        }
    }

    pub fn prototype(&self) -> Result<Value> {
        match self.ty {
            Type::Nested => super::walk::typical(self.first()),
            ty if ty.is_char() => Ok(' '.into()),
            _ => Ok(Value::default()),
        }
    }
}

/// The whole of a part that is being changed.
pub(super) fn to_change(whole: &mut Rc<Array>) -> &mut Array {
    Rc::get_mut(whole).expect("a part is changed only if nothing shares its items")
}

#[inline(always)]
fn copy_shape(shape: &[usize]) -> Shape {
    super::shape_of(shape.len(), |i| shape[i])
}

impl Default for Array {
    /// A scalar 0.
    #[inline(always)]
    fn default() -> Array {
        Array::new(Shape::new(), 1, Type::Bit, Data::Flat(Buffer::inline()))
    }
}

impl Drop for Array {
    #[inline]
    fn drop(&mut self) {
        limits::release(HEADER);
        if let Data::Values(values) = &mut self.data {
            drop_values(values);
        }
    }
}

#[inline(never)]
fn drop_values(values: &mut Vec<Value>) {
    limits::release(values.capacity() * size_of::<Value>());
    dispose(std::mem::take(values));
}
