//! In a browser nothing can raise the interrupt flag from outside, since there is only one thread.
//! So every so often the computation gives the page a turn, in which that can raise it.

use std::cell::Cell;

/// The work between two turns. A look at the flag counts 1, and so do a thousand items or bytes.
const WORK: usize = 256;

thread_local! {
    static WORK_LEFT: Cell<usize> = const { Cell::new(WORK) };
    static TURN: Cell<fn()> = const { Cell::new(|| ()) };
}

impl super::Interrupt {
    /// Has a function called many times a second during any computation. It may raise an interrupt.
    pub fn give_turns_to(turn: fn()) {
        TURN.set(turn);
    }
}

#[inline(always)]
pub fn count(work: usize) {
    WORK_LEFT.set(WORK_LEFT.get().saturating_sub(work));
}

#[inline(always)]
pub fn is_due() -> bool {
    WORK_LEFT.get() == 0
}

#[inline(always)]
pub fn give_if_due() {
    count(1);
    if is_due() {
        give();
    }
}

#[cold]
fn give() {
    WORK_LEFT.set(WORK);
    TURN.get()();
}
