//! Flat vectors of different lengths, kept as all their items together, each marked with its owner.
//!
//! ```text
//! 'ab' '' 'c'      items   a c b
//!                  owners  0 2 0
//! ```
//!
//! The items of one owner are in order, but others may come between them. So `⌸` need not sort its
//! values, and to join or to reverse all the vectors is to do that to both of these rows.

use std::cell::OnceCell;
use std::rc::Rc;

use super::Group;
use super::batch::Batch;
use crate::array::{Array, Indices, Type, Value, cell_size};
use crate::base::limits;
use crate::kernel::arithmetic::Side;
use crate::kernel::{compare, lane, search, sort};
use crate::prim::structure::catenate::join_vectors;
use crate::prim::structure::ravel;
use crate::prim::structure::replicate::compress;

/// With more items than this for each cell, a call for each costs little beside the work.
pub const LONGEST: usize = 40;

#[derive(Clone)]
pub struct Ragged {
    /// A flat vector.
    pub items: Value,
    pub owners: Rc<Owners>,
}

pub struct Owners {
    /// For each item, the number of its cell. The type is `I32`.
    numbers: Rc<Array>,
    /// How many cells there are.
    pub count: usize,
    lengths: OnceCell<Option<Value>>,
}

/// A vector of `len` integers, which `write` sets.
pub fn integers(len: usize, write: impl FnOnce(&mut [i32])) -> Option<Value> {
    let mut array = Array::blank(Type::I32, &[len]).ok()?;
    write(array.slice_mut());
    Some(array.finish())
}

/// The items of a vector of type `I32`.
pub fn numbers(vector: &Value) -> &[i32] {
    vector.as_array().map_or(&[], Array::slice)
}

impl Owners {
    pub fn new(numbers: Value, count: usize) -> Option<Rc<Owners>> {
        let numbers = numbers.into_array().cast(Type::I32).ok()?;
        Some(Rc::new(Owners { numbers, count, lengths: OnceCell::new() }))
    }

    /// The owners of vectors of these lengths, one after another.
    pub fn in_turn(lengths: Value) -> Option<Rc<Owners>> {
        const SHORT: usize = 8;
        let total = numbers(&lengths).iter().map(|&len| len as u64).sum::<u64>();
        if total > (LONGEST * lengths.len()) as u64 {
            return None;
        }
        let all = integers(total as usize + SHORT, |mut out| {
            for (owner, &len) in (0..).zip(numbers(&lengths)) {
                // Writing too many, which the next overwrites, spares a branch on the length.
                out[..SHORT].fill(owner);
                out[SHORT..SHORT.max(len as usize)].fill(owner);
                out = &mut out[len as usize..];
            }
        })?;
        let owners = Owners::new(all.into_array().part(0, &[total as usize]).ok()?, lengths.len())?;
        owners.lengths.get_or_init(|| Some(lengths));
        Some(owners)
    }

    pub fn numbers(&self) -> &[i32] {
        self.numbers.slice()
    }

    pub fn to_value(&self) -> Value {
        Value::Array(self.numbers.clone())
    }

    /// How many items each cell has.
    pub fn lengths(&self) -> Option<&Value> {
        let count = |lengths: &mut [i32]| {
            // Adding to the same few totals, each waits for the last. Counting each owner apart does not.
            if self.count <= 4 {
                return (0..)
                    .zip(lengths)
                    .for_each(|(owner, len)| *len = search::count(self.numbers(), owner) as i32);
            }
            lengths.fill(0);
            self.numbers().iter().for_each(|&owner| lengths[owner as usize] += 1);
        };
        self.lengths.get_or_init(|| integers(self.count, count)).as_ref()
    }

    pub fn has_empty_cell(&self) -> Option<bool> {
        Some(numbers(self.lengths()?).contains(&0))
    }

    /// Where each item is in its own cell, counting from `origin`.
    pub fn places(&self, origin: i32) -> Option<Value> {
        let mut next = Indices::blank(self.count).ok()?;
        let next = &mut *next;
        next.fill(origin);
        integers(self.numbers.len(), |out| {
            for (out, &owner) in out.iter_mut().zip(self.numbers()) {
                *out = next[owner as usize];
                next[owner as usize] += 1;
            }
        })
    }

    /// For each item, its owner's item of a vector. A simple scalar stands for all of them as it is.
    pub fn spread(&self, scalars: &Value) -> Option<Value> {
        match scalars {
            Value::Array(vector) => vector.major_cells(self.numbers()).ok(),
            _ => Some(scalars.clone()),
        }
    }
}

impl Ragged {
    /// Joins vectors that are flat, and are all numbers or all characters.
    pub fn of_vectors(cells: &[Value]) -> Option<Ragged> {
        let (is_text, mut are_alike) = (cells[0].ty().is_char(), true);
        let lengths = integers(cells.len(), |out| {
            for (out, cell) in out.iter_mut().zip(cells) {
                are_alike &=
                    cell.rank() == 1 && cell.ty() != Type::Nested && cell.ty().is_char() == is_text;
                *out = cell.len() as i32;
            }
        });
        let owners = Owners::in_turn(lengths.filter(|_| are_alike)?)?;
        Some(Ragged { items: join_vectors(cells).ok()?, owners })
    }

    /// Other items for the same owners. If they are nested, no cell may be empty, since its
    /// prototype would be anyone's guess.
    pub fn with_items(&self, items: Value) -> Option<Batch> {
        let ragged = Ragged { items, owners: self.owners.clone() };
        match ragged.items.ty() {
            Type::Nested if self.owners.has_empty_cell()? => None,
            Type::Nested => ragged.to_vector().map(Batch::of),
            _ => Some(Batch::Ragged(ragged)),
        }
    }

    /// Does the same to the items and to their owners.
    pub fn rearranged(&self, work: impl Fn(Value) -> Option<Value>) -> Option<Ragged> {
        let owners = Owners::new(work(self.owners.to_value())?, self.owners.count)?;
        Some(Ragged { items: work(self.items.clone())?, owners })
    }

    /// The items where a mask has a 1.
    pub fn kept(&self, mask: &Value) -> Option<Ragged> {
        let mask = mask.clone().into_array().cast(Type::Bit).ok()?;
        self.rearranged(|vector| compress(&mask, vector, 0).ok())
    }

    pub fn at(&self, places: &[i32]) -> Option<Ragged> {
        self.rearranged(|vector| vector.as_array()?.major_cells(places).ok())
    }

    /// The same vectors, with one after another.
    pub fn in_turn(&self) -> Option<Ragged> {
        let owners = self.owners.numbers();
        if owners.is_sorted() {
            return Some(self.clone());
        }
        let (mut order, mut counts) =
            (Indices::blank(owners.len()).ok()?, Indices::zeros(self.owners.count).ok()?);
        sort::by_counting(
            bytemuck::cast_slice(owners),
            bytemuck::cast_slice_mut(&mut counts),
            &mut order,
            limits::poll,
        )
        .ok()?;
        let sorted = self.at(&order)?;
        sorted.owners.lengths.get_or_init(|| self.owners.lengths().cloned());
        Some(sorted)
    }

    /// Both, with their items side by side, if each cell has the same length in one as in the other.
    pub fn aligned(self, other: Ragged) -> Option<(Ragged, Ragged)> {
        if Rc::ptr_eq(&self.owners, &other.owners)
            || self.owners.numbers() == other.owners.numbers()
        {
            return Some((self, other));
        }
        let is_match = numbers(self.owners.lengths()?) == numbers(other.owners.lengths()?);
        if is_match { self.in_turn().zip(other.in_turn()) } else { None }
    }

    pub fn to_vector(&self) -> Option<Value> {
        let (items, lengths, mut end) =
            (self.in_turn()?.items.into_array(), numbers(self.owners.lengths()?), 0);
        let cell = |i: usize| {
            end += lengths[i] as usize;
            items.section(end - lengths[i] as usize, &[lengths[i] as usize])
        };
        Value::from_fn(&[lengths.len()], cell).ok()
    }

    /// The vectors of some of the cells.
    pub fn subset(&self, places: &[i32]) -> Option<Ragged> {
        let renumbered = integers(self.owners.count, |out| {
            out.fill(-1);
            (0..).zip(places).for_each(|(new, &old)| out[old as usize] = new);
        })?;
        let owners = Owners::new(self.owners.spread(&renumbered)?, places.len())?;
        let mut mask = Array::blank(Type::Bit, self.items.shape()).ok()?;

        compare::less(Side::One(-1), Side::Many(owners.numbers()), 0.0, mask.words_mut());
        Ragged { items: self.items.clone(), owners }.kept(&mask.finish())
    }
}

impl Group<'_> {
    /// The ravel of each cell, if the cells are flat.
    pub(super) fn as_ragged(self, batch: &Batch) -> Option<Ragged> {
        if batch.shape().is_some_and(|shape| cell_size(shape) > LONGEST) {
            return None;
        }
        let items = match self.opened(batch) {
            Batch::Ragged(ragged) => return Some(ragged.clone()),
            Batch::Same(value) => {
                let all = [value.len() * self.count];
                value.clone().into_array().repeat_cells(1, self.count, &all).ok()?.finish()
            }
            Batch::Rows(rows) => {
                let lengths =
                    integers(self.count, |out| out.fill((rows.array.len() / self.count) as i32))?;
                let owners = Owners::in_turn(lengths)?;
                return Some(Ragged { items: ravel(rows.array.clone()).ok()?, owners });
            }
            other => {
                self.as_grid(other).filter(|grid| grid.is_simple())?.item_by_item(self.count)?
            }
        };
        let owners = integers(items.len(), |out| {
            out.chunks_mut(self.count).for_each(|row| lane::count_up(row, 0))
        })?;
        (items.ty() != Type::Nested)
            .then_some(Ragged { items, owners: Owners::new(owners, self.count)? })
    }

    /// The same for cells that are vectors, or scalars that may be taken for vectors.
    pub(super) fn as_vectors(self, batch: &Batch) -> Option<Ragged> {
        if self.opened(batch).rank()? <= 1 { self.as_ragged(batch) } else { None }
    }

    /// Cells with the shapes of the `model`'s. It has been made `ragged`, and `items` replace those.
    pub(super) fn shaped_like(self, model: &Batch, ragged: &Ragged, items: Value) -> Option<Batch> {
        match self.opened(model) {
            Batch::Ragged(_) => ragged.with_items(items),
            Batch::Rows(rows) => {
                Batch::of_rows(items.into_array().reshaped(rows.array.shape()).ok()?)
            }
            other => Batch::from_item_by_item(other.shape()?, items, self.count),
        }
    }

    /// Applies something that takes each item of a flat array apart from the others.
    pub(super) fn item_by_item(
        self,
        batch: &Batch,
        work: impl FnOnce(Value) -> Option<Value>,
    ) -> Option<Batch> {
        match batch {
            Batch::Scalars(vector) => Batch::of(work(vector.clone())?).enclosed(),
            Batch::Rows(rows) if rows.opened.get().is_none() => {
                Batch::of_rows(work(rows.array.clone())?)
            }
            _ => match self.opened(batch) {
                Batch::Ragged(ragged) => ragged.with_items(work(ragged.items.clone())?),
                Batch::Grid(grid) if grid.is_simple() => {
                    let items =
                        grid.item_by_item(self.count).filter(|items| items.ty() != Type::Nested)?;
                    Batch::from_item_by_item(&grid.shape, work(items)?, self.count)
                }
                _ => None,
            },
        }
    }
}
