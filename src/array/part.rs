//! Arrays that borrow their items from another.
//!
//! `1↓v` has all but one of the items of `v`, and in the same order, so it need only point to them:
//!
//! ```text
//! v      shape 5   10 20 30 40 50
//! 1↓v    shape 4      ↑ start 1 of v
//! ```
//!
//! Once nothing else holds `v`, the part can be changed in place and can grow, as any array can. So
//! `v←1↓v` and `v,←x` make a queue in which each step takes constant time.

use std::rc::Rc;

use super::storage::Data;
use super::{Array, Draft, Type, Value, count_items, shape_of};
use crate::base::error::Result;

/// Fewer bytes than this are as quick to copy.
const WORTH_SHARING: usize = 256;

/// A part keeps all of its whole in memory, so the whole may be only this many times as long.
const MOST_WASTE: usize = 4;

impl Array {
    /// The items from `start` on, in the given shape. A large part of an array is not copied.
    #[inline]
    pub fn part(self: &Rc<Array>, start: usize, shape: &[usize]) -> Result<Value> {
        if self.is_worth_sharing() {
            let len = count_items(shape)?;
            if len * self.ty.width() >= WORTH_SHARING && len >= self.whole().0.len / MOST_WASTE {
                return Ok(self.borrowed(start, shape));
            }
        }
        self.section(start, shape)
    }

    /// Bits are never shared, since a part of them would not start and end at a word.
    #[inline]
    pub fn is_worth_sharing(&self) -> bool {
        self.len * self.ty.width() >= WORTH_SHARING
    }

    /// Like [`Array::part`], however small a part it is. It must not be empty.
    pub fn borrowed(self: &Rc<Array>, start: usize, shape: &[usize]) -> Value {
        debug_assert!(self.ty != Type::Bit && !shape.contains(&0));
        let (whole, own_start) = self.whole();
        let data = Data::Part { whole: whole.clone(), start: own_start + start };
        let shape = shape_of(shape.len(), |i| shape[i]);
        let len = shape.iter().product();
        Draft::new(Array::new(shape, len, self.ty, data)).finish()
    }

    /// The array that stores the items, and where they start in it.
    #[inline]
    pub fn whole(self: &Rc<Array>) -> (&Rc<Array>, usize) {
        match &self.data {
            Data::Part { whole, start } => (whole, *start),
            _ => (self, 0),
        }
    }

    /// Access to an array, if nothing else holds it or its items.
    #[inline]
    pub fn if_unshared(this: &mut Rc<Array>) -> Option<&mut Array> {
        if this.is_unshared() { Rc::get_mut(this) } else { None }
    }

    #[inline]
    pub fn is_unshared(self: &Rc<Array>) -> bool {
        let is_alone = |array| Rc::strong_count(array) == 1 && Rc::weak_count(array) == 0;
        is_alone(self) && is_alone(self.whole().0)
    }

    /// A flat type that is as wide as `count` items, if this array can be read as one of that type.
    #[inline]
    pub fn type_for_cells(&self, count: usize) -> Option<Type> {
        match self.data {
            Data::Part { start, .. } if !start.is_multiple_of(count) => None,
            _ => self.ty.for_cells(count),
        }
    }
}
