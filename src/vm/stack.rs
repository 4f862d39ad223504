//! A stack whose slots outlive its items.

use std::mem::{forget, replace, take};

/// `Vec::push` builds an item on the native stack and then copies it, and a processor is slow to
/// copy what it has only just written in pieces. Writing into a slot that is already there is not.
///
/// The slots above the top hold default values, which own nothing.
#[derive(Default)]
pub struct Stack<T> {
    slots: Vec<T>,
    len: usize,
}

impl<T: Default> Stack<T> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Pushes what `item` makes, once there is a slot for it.
    #[inline(always)]
    pub fn push_with(&mut self, item: impl FnOnce() -> T) {
        if self.len >= self.slots.len() {
            self.grow();
        }
        if let Some(slot) = self.slots.get_mut(self.len) {
            forget(replace(slot, item()));
            self.len += 1;
        }
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.push_with(|| item);
    }

    /// Pushes default values.
    #[inline(always)]
    pub fn push_defaults(&mut self, count: usize) {
        while self.len + count > self.slots.len() {
            self.grow();
        }
        self.len += count;
    }

    #[cold]
    fn grow(&mut self) {
        self.slots.resize_with(2 * self.slots.len() + 64, T::default);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<T> {
        let item = take(self.slots.get_mut(self.len.wrapping_sub(1))?);
        self.len -= 1;
        Some(item)
    }

    #[inline(always)]
    pub fn last(&self) -> Option<&T> {
        self.slots.get(self.len.wrapping_sub(1))
    }

    #[inline(always)]
    pub fn last_mut(&mut self) -> Option<&mut T> {
        self.slots.get_mut(self.len.wrapping_sub(1))
    }

    /// The item at a place that is known to be below the top.
    #[inline(always)]
    pub fn at(&self, place: usize) -> &T {
        &self.slots[place]
    }

    #[inline(always)]
    pub fn at_mut(&mut self, place: usize) -> &mut T {
        &mut self.slots[place]
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        while self.len > len {
            self.pop();
        }
    }

    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) {
        items.into_iter().for_each(|item| self.push(item));
    }

    /// Takes the items from `start` on, the lowest first.
    pub fn split_off(&mut self, start: usize) -> Vec<T> {
        let items = self.slots[start..self.len].iter_mut().map(take).collect();
        self.len = start;
        items
    }

    /// Gives back the memory of a deep recursion that has ended.
    pub fn shrink(&mut self) {
        self.slots.truncate(self.len + 4096);
        self.slots.shrink_to_fit();
    }
}

impl<T> std::ops::Deref for Stack<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.slots[..self.len]
    }
}

impl<T> std::ops::DerefMut for Stack<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.slots[..self.len]
    }
}
