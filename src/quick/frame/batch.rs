//! One value for each cell of a group, kept in the way that lets kernels work on them all.

use std::cell::OnceCell;
use std::rc::Rc;

use super::Group;
use super::ragged::{LONGEST, Ragged};
use crate::array::{Array, Indices, Shape, Type, Value, cell_size};
use crate::prim::structure::axis::joined;
use crate::prim::structure::catenate::join_vectors;
use crate::prim::structure::{mix, reshape_to, transpose};

/// The most items, at any depth, that a [`Grid`] has.
pub const WIDEST: usize = 512;

#[derive(Clone)]
pub enum Batch {
    /// Every cell has this value.
    Same(Value),
    /// Each cell is a simple scalar: an item of this flat vector.
    Scalars(Value),
    Grid(Rc<Grid>),
    Ragged(Ragged),
    /// Each cell is an item of a nested vector.
    Items(Rc<Unopened>),
    /// Each cell is a major cell of a flat array, which is not empty.
    Rows(Rc<Unopened>),
}

/// Cells of one shape. The cells `1 2` and `3 4` have the items `1 3` and `2 4`.
pub struct Grid {
    pub shape: Shape,
    /// For each place in a cell, what all the cells have there. There is at least one.
    pub items: Vec<Batch>,
    pub shifts: Option<Rc<Shifts>>,
    width: usize,
    vector: OnceCell<Option<Value>>,
}

/// What the items of a stencil's windows are shifted copies of.
pub struct Shifts {
    pub ravel: Rc<Array>,
    /// For each axis of a window, its length and how far a step along it goes.
    pub axes: Vec<(usize, usize)>,
}

/// Cells as they came. They are laid out in another way only if a rule has a use for that.
pub struct Unopened {
    pub array: Value,
    pub opened: OnceCell<Option<Batch>>,
}

impl Grid {
    /// Whether each item is a simple scalar.
    pub fn is_simple(&self) -> bool {
        self.items.iter().all(Batch::is_simple_scalar)
    }

    /// The first item of every cell, then the second item of every cell, and so on.
    pub fn item_by_item(&self, count: usize) -> Option<Value> {
        join_vectors(
            &self.items.iter().map(|item| item.to_vector(count)).collect::<Option<Vec<_>>>()?,
        )
        .ok()
    }
}

impl Batch {
    /// The batch whose cells are the items of a vector.
    pub fn of(vector: Value) -> Batch {
        match vector.ty() {
            Type::Nested => {
                Batch::Items(Rc::new(Unopened { array: vector, opened: OnceCell::new() }))
            }
            _ => Batch::Scalars(vector),
        }
    }

    /// The batch whose cells are the major cells of an array.
    pub fn of_rows(array: Value) -> Option<Batch> {
        match array.rank() {
            1 => Batch::of(array).enclosed(),
            rank if array.is_empty() || array.ty() == Type::Nested => {
                mix::enclose_cells(array, rank - 1).ok().map(Batch::of)
            }
            _ => Some(Batch::Rows(Rc::new(Unopened { array, opened: OnceCell::new() }))),
        }
    }

    /// Cells of this shape, which have these items.
    pub fn grid(shape: &[usize], mut items: Vec<Batch>) -> Option<Batch> {
        let width = |item: &Batch| if let Batch::Grid(grid) = item { grid.width + 8 } else { 1 };
        let width = items.iter().map(width).sum();
        if shape.is_empty() && items.first()?.is_simple_scalar() {
            return items.pop();
        }
        let grid =
            Grid { shape: shape.into(), items, shifts: None, width, vector: OnceCell::new() };
        (1..=WIDEST).contains(&width).then(|| Batch::Grid(Rc::new(grid)))
    }

    /// The same for windows, whose items are simple.
    pub fn windows(shape: &[usize], items: Vec<Batch>, shifts: Rc<Shifts>) -> Batch {
        Batch::Grid(Rc::new(Grid {
            shape: shape.into(),
            width: items.len(),
            items,
            shifts: Some(shifts),
            vector: OnceCell::new(),
        }))
    }

    /// Undoes [`Grid::item_by_item`].
    pub fn from_item_by_item(shape: &[usize], all: Value, count: usize) -> Option<Batch> {
        let all = all.into_array();
        let item = |i: usize| match all.ty() {
            Type::Bit => all.section(i * count, &[count]).ok(),
            _ => Some(all.borrowed(i * count, &[count])),
        };
        Batch::grid(
            shape,
            (0..cell_size(shape)).map(|i| item(i).map(Batch::of)).collect::<Option<_>>()?,
        )
    }

    /// `⊂` of each cell.
    pub fn enclosed(self) -> Option<Batch> {
        match self {
            Batch::Same(value) => Some(Batch::Same(value.enclose())),
            other => Batch::grid(&[], vec![other]),
        }
    }

    pub fn same(&self) -> Option<&Value> {
        if let Batch::Same(value) = self { Some(value) } else { None }
    }

    /// If each cell is a simple scalar, what a scalar function can take for them all.
    pub fn scalars(&self) -> Option<&Value> {
        match self {
            Batch::Same(value) if value.is_simple_scalar() => Some(value),
            Batch::Scalars(vector) => Some(vector),
            _ => None,
        }
    }

    pub fn is_simple_scalar(&self) -> bool {
        self.scalars().is_some()
    }

    /// The shape of the cells, if they are known to have one.
    pub fn shape(&self) -> Option<&[usize]> {
        match self {
            Batch::Same(value) => Some(value.shape()),
            Batch::Scalars(_) => Some(&[]),
            Batch::Grid(grid) => Some(&grid.shape),
            Batch::Rows(rows) => Some(&rows.array.shape()[1..]),
            Batch::Ragged(_) | Batch::Items(_) => None,
        }
    }

    pub fn rank(&self) -> Option<usize> {
        if let Batch::Ragged(_) = self { Some(1) } else { self.shape().map(<[usize]>::len) }
    }

    /// A vector with an item for each of the `count` cells.
    pub fn to_vector(&self, count: usize) -> Option<Value> {
        match self {
            Batch::Same(value) => Some(Array::filled(&[count], value).ok()?.finish()),
            Batch::Scalars(vector) => Some(vector.clone()),
            Batch::Items(items) => Some(items.array.clone()),
            Batch::Rows(rows) => mix::enclose_cells(rows.array.clone(), rows.array.rank() - 1).ok(),
            Batch::Ragged(ragged) => ragged.to_vector(),
            Batch::Grid(grid) => grid
                .vector
                .get_or_init(|| mix::enclose_cells(self.to_rows(count)?, grid.shape.len()).ok())
                .clone(),
        }
    }

    /// The cells, mixed into one array.
    pub fn to_rows(&self, count: usize) -> Option<Value> {
        match self {
            Batch::Rows(rows) => Some(rows.array.clone()),
            Batch::Grid(grid) => {
                let columns =
                    reshape_to(&[grid.items.len(), count], grid.item_by_item(count)?).ok()?;
                let rows = if grid.items.len() == 1 {
                    columns
                } else {
                    transpose::reverse_axes(columns).ok()?
                };
                reshape_to(&joined(&[count], &grid.shape), rows).ok()
            }
            _ => mix::mix(self.to_vector(count)?).ok(),
        }
    }

    /// The cells at some places, which are in order.
    pub fn subset(&self, places: &[i32]) -> Option<Batch> {
        let chosen = |array: &Value| array.as_array()?.major_cells(places).ok();
        match self {
            Batch::Same(_) => Some(self.clone()),
            Batch::Items(cells) | Batch::Rows(cells)
                if let Some(Some(opened)) = cells.opened.get() =>
            {
                opened.subset(places)
            }
            Batch::Scalars(vector) => chosen(vector).map(Batch::Scalars),
            Batch::Items(items) => chosen(&items.array).map(Batch::of),
            Batch::Rows(rows) => Batch::of_rows(chosen(&rows.array)?),
            Batch::Ragged(ragged) => ragged.subset(places).map(Batch::Ragged),
            Batch::Grid(grid) => Batch::grid(
                &grid.shape,
                grid.items.iter().map(|item| item.subset(places)).collect::<Option<_>>()?,
            ),
        }
    }

    /// The cells of two batches, each with its count, in the given `order`.
    pub fn merged(
        [(a, first), (b, second)]: [(&Batch, usize); 2],
        order: &Indices,
    ) -> Option<Batch> {
        if let (Batch::Grid(a), Batch::Grid(b)) = (a, b)
            && a.shape == b.shape
        {
            let items = a
                .items
                .iter()
                .zip(&b.items)
                .map(|(a, b)| Batch::merged([(a, first), (b, second)], order));
            return Batch::grid(&a.shape, items.collect::<Option<_>>()?);
        }
        let both = join_vectors(&[a.to_vector(first)?, b.to_vector(second)?]).ok()?;
        both.as_array()?.major_cells(order).ok().map(Batch::of)
    }
}

impl Group<'_> {
    /// The batch as a grid or as ragged vectors, if it can be one. Rules need look at no other kind.
    pub(super) fn opened(self, batch: &Batch) -> &Batch {
        let opened = match batch {
            Batch::Rows(rows) => rows.opened.get_or_init(|| self.open_rows(&rows.array)),
            Batch::Items(items) => items.opened.get_or_init(|| self.open_items(&items.array)),
            _ => &None,
        };
        opened.as_ref().unwrap_or(batch)
    }

    fn open_rows(self, rows: &Value) -> Option<Batch> {
        let (shape, size) = (&rows.shape()[1..], rows.len() / self.count);
        if !self.affords(size) || size > LONGEST {
            return None;
        }
        let columns =
            transpose::reverse_axes(reshape_to(&[self.count, size], rows.clone()).ok()?).ok()?;
        Batch::from_item_by_item(shape, columns, self.count)
    }

    fn open_items(self, vector: &Value) -> Option<Batch> {
        let cells = vector.as_array()?.stored();
        let first = cells[0].as_array()?;
        let is_alike = |cell: &Value| {
            cell.as_array().is_some_and(|cell| cell.shape().iter().eq(first.shape()))
        };
        if self.affords(first.len()) && first.len() <= LONGEST && cells.iter().all(is_alike) {
            return self.open_rows(
                &reshape_to(&joined(&[self.count], first.shape()), join_vectors(cells).ok()?)
                    .ok()?,
            );
        }
        Ragged::of_vectors(cells).map(Batch::Ragged)
    }

    /// The cells as a grid, in which a simple scalar is its own only item.
    pub(super) fn as_grid(self, batch: &Batch) -> Option<Rc<Grid>> {
        let (shape, items) = match self.opened(batch) {
            Batch::Grid(grid) => return Some(grid.clone()),
            Batch::Same(value) if self.affords(value.len()) => {
                (value.shape(), value.items().map(Batch::Same).collect())
            }
            Batch::Scalars(_) => (&[][..], vec![batch.clone()]),
            _ => return None,
        };
        Some(Rc::new(Grid {
            shape: shape.into(),
            items,
            shifts: None,
            width: 0,
            vector: OnceCell::new(),
        }))
    }
}
