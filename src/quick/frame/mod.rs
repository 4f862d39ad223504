//! Runs an operand over the whole frame: each primitive in it runs once, on many cells together.
//!
//! In `{(⌈/⍵)-⌊/⍵}⍤1⊢m`, the definition calls the dfn for each row. Here `⍵` stands for thousands of
//! rows at once, as a [`Batch`]. If they have three items, it is three long vectors, one for each
//! column, and the dfn becomes five calls of kernels:
//!
//! ```text
//! ⍵        a     b     c
//! ⌈/⍵      a⌈b⌈c
//! ⌊/⍵      a⌊b⌊c
//! ```
//!
//! No one can tell, since the operand may have no effects. At the first sign of one, or of an error,
//! everything here gives `None`, and the definition starts from the first cell.
//!
//! `operators.rs` and `stencil.rs` cut the arguments into groups of cells. `dfn.rs` follows a dfn's
//! instructions, and `apply.rs` a train or a derived function. What a primitive does to a batch is in
//! `grid.rs`, `vectors.rs` and `search.rs`. One that has no rule there is called for each cell in turn.

mod apply;
mod batch;
mod dfn;
mod grid;
pub(super) mod operators;
mod ragged;
mod search;
pub(super) mod stencil;
mod vectors;

use super::Here;
use crate::array::{Builder, Value};
use crate::base::error::Result;
use crate::base::limits;
use batch::Batch;

/// How deep calls and guards may nest, since they are on the native stack here.
const DEEPEST: usize = 48;

/// The memory that a group may take for values that the definition would have one at a time.
const ROOM: usize = 4 << 20;

/// Some cells that are worked on together.
#[derive(Clone, Copy)]
struct Group<'a> {
    here: Here<'a>,
    /// How many cells there are, which is never 0.
    count: usize,
    depth: usize,
    /// The most memory that may be in use.
    ceiling: usize,
}

impl<'a> Group<'a> {
    /// A group for cells that have this many items among them.
    fn new(here: Here<'a>, count: usize, items: usize) -> Group<'a> {
        let room = items.saturating_mul(64).saturating_add(ROOM);
        Group { here, count, depth: 0, ceiling: limits::memory_used().saturating_add(room) }
    }

    /// The same work, one level further in, on `count` cells.
    fn within(self, count: usize) -> Option<Group<'a>> {
        (self.depth < DEEPEST && count > 0).then_some(Group {
            count,
            depth: self.depth + 1,
            ..self
        })
    }

    fn may_go_on(self) -> Option<()> {
        (limits::memory_used() <= self.ceiling && limits::poll().is_ok()).then_some(())
    }

    /// Whether it pays to keep a vector for each of this many items of a cell.
    fn affords(self, items: usize) -> bool {
        (1..=(self.count / 3).clamp(4, batch::WIDEST)).contains(&items)
    }

    /// Calls `work` for each cell, with its share of each of the batches.
    fn cell_by_cell<const N: usize>(
        self,
        batches: [&Batch; N],
        work: impl Fn([Value; N]) -> Result<Value>,
    ) -> Option<Batch> {
        if batches.iter().all(|batch| batch.same().is_some()) {
            return work(batches.map(|batch| batch.same().cloned().unwrap_or_default()))
                .ok()
                .map(Batch::Same);
        }
        let (mut sources, mut results) = (Vec::new(), Builder::new(self.count).ok()?);
        for batch in batches {
            sources.push(match batch {
                Batch::Same(value) => value.clone().enclose(),
                Batch::Rows(rows) => rows.array.clone(),
                other => other.to_vector(self.count)?,
            });
        }
        for i in 0..self.count {
            if i % 16 == 1 {
                self.may_go_on()?;
            }
            let mut cells = std::array::from_fn(|_| Value::default());
            for (cell, source) in cells.iter_mut().zip(&sources) {
                *cell = match source {
                    Value::Array(rows) if rows.rank() > 1 => {
                        rows.cell(i, &rows.shape()[1..]).ok()?
                    }
                    _ => source.get_extended(i),
                };
            }
            results.push(work(cells).ok()?);
        }
        Some(Batch::of(results.finish_vector().ok()?))
    }
}
