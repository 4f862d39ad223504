//! Working space: a list and a text that count against the memory budget for as long as they live.
//!
//! Use them for whatever grows with the input. They ask before they grow, and they poll as they
//! fill, so a loop that pushes on each turn can be interrupted.

use std::ops::{Deref, DerefMut};

use super::{Charge, Size, memory_left, poll, poll_at};
use crate::base::error::Result;

/// A `Vec` within the budget. It pays for its items' own bytes, not for what they point to.
pub struct List<T> {
    items: Vec<T>,
    charge: Charge,
}

/// A `String` within the budget.
#[derive(Default)]
pub struct Text {
    text: String,
    charge: Charge,
    pushes: usize,
}

/// The capacity that follows `capacity` when `needed` items of `size` bytes do not fit. Doubling
/// copies least, but when memory is short it would refuse a job that fits.
pub fn next_capacity(capacity: usize, needed: usize, size: usize) -> usize {
    let is_roomy = capacity.saturating_mul(size) < memory_left() / 8;
    let spare = if is_roomy { capacity } else { capacity / 4 };
    needed.max(capacity + spare).max(8)
}

impl<T> List<T> {
    pub fn new() -> List<T> {
        List { items: Vec::new(), charge: Charge::default() }
    }

    /// An empty list with room for `count` items.
    pub fn with_capacity(count: impl Into<Size>) -> Result<List<T>> {
        let count = count.into();
        let charge = Charge::ask(Size::of::<T>(count))?;
        Ok(List { items: Vec::with_capacity(count.clamped()), charge })
    }

    /// The items of an iterator, unless one of them is an error.
    pub fn collect(items: impl IntoIterator<Item = Result<T>>) -> Result<List<T>> {
        let items = items.into_iter();
        let mut list = List::with_capacity(items.size_hint().0)?;
        for item in items {
            list.push(item?)?;
        }
        Ok(list)
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Result<()> {
        poll_at(self.items.len())?;
        if self.items.len() == self.items.capacity() {
            self.grow()?;
        }
        self.items.push(item);
        Ok(())
    }

    #[cold]
    fn grow(&mut self) -> Result<()> {
        let len = self.items.len();
        let capacity = next_capacity(len, len + 1, size_of::<T>());
        // The old charge ends only once the new one is granted, since both blocks exist for a time.
        self.charge = Charge::ask(Size::of::<T>(capacity))?;
        self.items.reserve_exact(capacity - len);
        Ok(())
    }

    pub fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }
}

impl<T> Default for List<T> {
    fn default() -> List<T> {
        List::new()
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for List<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<T> IntoIterator for List<T> {
    type Item = T;
    type IntoIter = Items<T>;

    fn into_iter(self) -> Items<T> {
        Items { rest: self.items.into_iter(), _charge: self.charge }
    }
}

/// The items of a list, whose memory is held until they have all been given.
pub struct Items<T> {
    rest: std::vec::IntoIter<T>,
    _charge: Charge,
}

impl<T> Iterator for Items<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.rest.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.rest.size_hint()
    }
}

impl Text {
    /// Makes room for `bytes` more.
    #[inline]
    pub fn reserve(&mut self, bytes: usize) -> Result<()> {
        if bytes > self.text.capacity() - self.text.len() { self.grow(bytes) } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self, bytes: usize) -> Result<()> {
        let len = self.text.len();
        let capacity = next_capacity(self.text.capacity(), len.saturating_add(bytes), 1);
        self.charge = Charge::ask(capacity)?;
        self.text.reserve_exact(capacity - len);
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, piece: &str) -> Result<()> {
        self.prepare(piece.len())?;
        self.text.push_str(piece);
        Ok(())
    }

    #[inline]
    pub fn push_char(&mut self, c: char) -> Result<()> {
        self.prepare(c.len_utf8())?;
        self.text.push(c);
        Ok(())
    }

    pub fn push_blanks(&mut self, count: usize) -> Result<()> {
        self.reserve(count)?;
        (0..count).try_for_each(|_| self.push_char(' '))
    }

    #[inline]
    fn prepare(&mut self, bytes: usize) -> Result<()> {
        self.pushes += 1;
        if bytes > 1 << 12 {
            poll()?
        } else {
            poll_at(self.pushes)?
        }
        self.reserve(bytes)
    }

    /// Keeps the first `len` bytes, and the room.
    pub fn truncate(&mut self, len: usize) {
        self.text.truncate(len);
    }

    /// Gives back the room that is not in use.
    pub fn shrink(&mut self) {
        self.text.shrink_to_fit();
        self.charge = Charge::new(self.text.capacity());
    }

    /// The text, which no longer counts against the budget.
    pub fn into_string(self) -> String {
        self.text
    }
}

impl From<String> for Text {
    /// Starts to count a text that exists already.
    fn from(text: String) -> Text {
        Text { charge: Charge::new(text.capacity()), text, pushes: 0 }
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}
