//! Collects items one at a time, when their type is not known beforehand.

use super::{Array, Buffer, Type, Value, by_lane, count_items};
use crate::base::error::Result;
use crate::base::limits::{self, Size};
use crate::kernel::{bits, lane};

/// Holds numbers as floats until something else arrives.
pub struct Builder {
    numbers: Buffer,
    count: usize,
    values: Vec<Value>,
    expected: usize,
}

impl Builder {
    /// `expected` need not be exact.
    #[inline]
    pub fn new(expected: usize) -> Result<Builder> {
        Ok(Builder { numbers: Buffer::new(expected)?, count: 0, values: Vec::new(), expected })
    }

    pub fn len(&self) -> usize {
        self.count + self.values.len()
    }

    #[inline(always)]
    pub fn push(&mut self, item: Value) {
        if let (Value::Number(x), true) = (&item, self.values.is_empty())
            && let Some(slot) = self.numbers.words_mut().get_mut(self.count)
        {
            *slot = x.get().to_bits();
            self.count += 1;
            return std::mem::forget(item);
        }
        if self.values.is_empty() {
            self.box_numbers();
        }
        self.values.push(item);
    }

    #[cold]
    fn box_numbers(&mut self) {
        let numbers = std::mem::replace(&mut self.numbers, Buffer::inline());
        let count = std::mem::take(&mut self.count);
        self.values.reserve_exact(self.expected.max(count + 1));
        self.values.extend(numbers.view::<f64>(count).iter().map(|&x| Value::number(x)));
    }

    /// The array of the items, which must be as many as `shape` needs. An empty one is numeric.
    pub fn finish(self, shape: &[usize]) -> Result<Value> {
        if !self.values.is_empty() {
            count_items(shape)?;
            limits::check_room(Size::of::<Value>(self.values.len()))?;
            return Ok(Array::from_values(shape, self.values).finish());
        }
        let numbers = self.numbers.view::<f64>(self.count);
        let ty = match lane::whole_range(numbers) {
            Some((low, high)) => Type::for_range(low.into(), high.into()),
            None => Type::F64,
        };
        let mut out = Array::blank(ty, shape)?;
        match ty {
            Type::Bit => bits::pack(numbers, out.words_mut()),
            _ => by_lane!(numbers ty, T => lane::convert(numbers, out.slice_mut::<T>())),
        }
        Ok(out.finish())
    }

    pub fn finish_vector(self) -> Result<Value> {
        let len = self.len();
        self.finish(&[len])
    }
}
