//! Word-aligned memory for flat items.
//!
//! Freed buffers are kept for reuse. That spares a new array both the page faults and the zeroing
//! that safe Rust would otherwise need, so a new buffer's contents are arbitrary.

use std::cell::RefCell;

use bytemuck::Pod;

use crate::base::error::Result;
use crate::base::limits::{self, Size};

/// The most words that the pool keeps, and in one buffer.
const POOL_WORDS: usize = 1 << 24;
const LARGEST_POOLED: usize = 1 << 22;
/// Words that take the system a noticeable time to provide. wasm zeroes them all at once, where
/// an operating system gives each page only when it is first used.
const HUGE: usize = if cfg!(target_family = "wasm") { LARGEST_POOLED + 1 } else { 1 << 25 };
const SIZES: usize = size_class(LARGEST_POOLED).0 + 1;

pub enum Buffer {
    Inline([u64; Buffer::INLINE]),
    Heap(Box<[u64]>),
}

struct Pool {
    free: [Vec<Box<[u64]>>; SIZES],
    words: usize,
    /// The size that was last freed to make room.
    turn: usize,
}

thread_local! {
    static POOL: RefCell<Pool> =
        const { RefCell::new(Pool { free: [const { Vec::new() }; SIZES], words: 0, turn: 0 }) };
}

impl Pool {
    /// Frees a buffer of each size in turn. So the sizes that are in use keep most of theirs.
    #[cold]
    fn make_room(&mut self, words: usize) {
        while self.words + words > POOL_WORDS {
            self.turn = (self.turn + 1) % SIZES;
            self.words -= self.free[self.turn].pop().map_or(0, |buffer| buffer.len());
        }
    }
}

/// Rounds a size up to one of four in each doubling, and numbers those sizes.
#[inline]
const fn size_class(words: usize) -> (usize, usize) {
    let shift = (words - 1).ilog2() as usize - 2;
    let quarters = ((words - 1) >> shift) + 1;
    (shift * 4 + quarters - 5, quarters << shift)
}

impl Buffer {
    /// The most words that need no allocation.
    pub(super) const INLINE: usize = 4;

    #[inline]
    pub fn new(words: usize) -> Result<Buffer> {
        Ok(if words <= Buffer::INLINE {
            Buffer::inline()
        } else {
            Buffer::Heap(Buffer::checked(words)?)
        })
    }

    /// Words on the heap, if there is room for them.
    #[inline]
    pub(super) fn checked(words: usize) -> Result<Box<[u64]>> {
        limits::check_room(Size::of::<u64>(words))?;
        if words < HUGE { Ok(Buffer::heap(words)) } else { huge(words) }
    }

    /// A buffer that may take the workspace over its budget.
    #[inline]
    pub(super) fn regardless(words: usize) -> Buffer {
        if words <= Buffer::INLINE { Buffer::inline() } else { Buffer::Heap(Buffer::heap(words)) }
    }

    #[inline]
    pub fn inline() -> Buffer {
        Buffer::Inline([0; Buffer::INLINE])
    }

    /// Working space for `len` items of type `T`.
    #[inline]
    pub fn scratch<T>(len: usize) -> Result<Buffer> {
        Buffer::new(Size(Size::of::<T>(len).0.div_ceil(8)).clamped())
    }

    #[inline]
    fn heap(words: usize) -> Box<[u64]> {
        let (class, size) = if words > LARGEST_POOLED { (SIZES, words) } else { size_class(words) };
        limits::charge(size * 8);
        let reused = POOL.with_borrow_mut(|pool| {
            let buffer = pool.free.get_mut(class)?.pop()?;
            pool.words -= size;
            Some(buffer)
        });
        reused.unwrap_or_else(|| vec![0; size].into())
    }

    #[inline]
    pub fn words(&self) -> &[u64] {
        match self {
            Buffer::Inline(words) => words,
            Buffer::Heap(words) => words,
        }
    }

    #[inline]
    pub fn words_mut(&mut self) -> &mut [u64] {
        match self {
            Buffer::Inline(words) => words,
            Buffer::Heap(words) => words,
        }
    }

    #[inline(always)]
    pub fn view<T: Pod>(&self, len: usize) -> &[T] {
        if size_of::<T>() <= 8 && size_of::<T>().is_power_of_two() {
            return &bytemuck::cast_slice(self.words())[..len];
        }
        bytemuck::cast_slice(&bytemuck::cast_slice::<_, u8>(self.words())[..len * size_of::<T>()])
    }

    #[inline(always)]
    pub fn view_mut<T: Pod>(&mut self, len: usize) -> &mut [T] {
        if size_of::<T>() <= 8 && size_of::<T>().is_power_of_two() {
            return &mut bytemuck::cast_slice_mut(self.words_mut())[..len];
        }
        let bytes = bytemuck::cast_slice_mut::<_, u8>(self.words_mut());
        bytemuck::cast_slice_mut(&mut bytes[..len * size_of::<T>()])
    }
}

impl Drop for Buffer {
    #[inline]
    fn drop(&mut self) {
        if let Buffer::Heap(words) = self {
            recycle(std::mem::take(words));
        }
    }
}

/// Zeroes a new buffer in parts. Getting its pages is most of the time that a huge copy takes, and
/// here it can be interrupted.
#[cold]
fn huge(words: usize) -> Result<Box<[u64]>> {
    let mut buffer = Vec::with_capacity(words);
    limits::in_chunks(words, 1, |part| {
        buffer.resize(part.end, 0);
        Ok(())
    })?;
    limits::charge(words * 8);
    Ok(buffer.into())
}

fn recycle(buffer: Box<[u64]>) {
    limits::release(buffer.len() * 8);
    if buffer.len() > LARGEST_POOLED {
        return;
    }
    // The pool is gone if the thread is ending, and then the buffer is simply freed.
    let _ = POOL.try_with(|pool| {
        let pool = &mut *pool.borrow_mut();
        if pool.words + buffer.len() > POOL_WORDS {
            pool.make_room(buffer.len());
        }
        pool.words += buffer.len();
        pool.free[size_class(buffer.len()).0].push(buffer);
    });
}
