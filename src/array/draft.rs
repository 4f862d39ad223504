//! An array that is still being made.

use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use super::{Array, Type, Value};
use crate::base::error::Result;

/// An array that nothing else holds yet. It is made where it will stay, since moving an array's
/// header about costs more than most work on a small one.
#[derive(Default)]
pub struct Draft(Rc<Array>);

impl Draft {
    #[inline(always)]
    pub(super) fn new(array: Array) -> Draft {
        Draft(Rc::new(array))
    }

    /// The array itself, if nothing else holds it.
    #[inline]
    pub fn reuse(array: Rc<Array>) -> Result<Draft, Rc<Array>> {
        if array.is_unshared() { Ok(Draft(array)) } else { Err(array) }
    }

    /// Restores the invariants of [`Array`], and makes a value.
    #[inline(always)]
    pub fn finish(self) -> Value {
        let is_plain = self.rank() > 0 && !matches!(self.ty, Type::Nested | Type::Complex);
        if is_plain { Value::Array(self.0) } else { self.simplified() }
    }

    fn simplified(mut self) -> Value {
        self.simplify();
        self.0.into()
    }

    /// This array in the narrowest type that holds its items.
    pub fn narrowed(self) -> Result<Draft> {
        let ty = self.narrowest();
        if ty == self.ty { Ok(self) } else { self.to_type(ty) }
    }
}

impl Deref for Draft {
    type Target = Array;

    #[inline(always)]
    fn deref(&self) -> &Array {
        &self.0
    }
}

impl DerefMut for Draft {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Array {
        Rc::get_mut(&mut self.0).expect("a draft is never shared")
    }
}

impl From<Draft> for Rc<Array> {
    #[inline]
    fn from(draft: Draft) -> Rc<Array> {
        draft.0
    }
}
