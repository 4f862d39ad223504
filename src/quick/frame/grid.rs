//! The rules for cells of one shape, which work on a whole item of all the cells at a time.

use std::rc::Rc;

use super::Group;
use super::batch::{Batch, Grid, Shifts, Unopened, WIDEST};
use super::ragged::{integers, numbers};
use crate::array::{Along, Value, cell_size, count_items};
use crate::kernel::lane;
use crate::prim::structure::axis::{Axis, joined};
use crate::prim::structure::index::index;
use crate::prim::structure::reshape_to;
use crate::prim::{Primitive, ScalarDyad, radix};
use crate::quick::{digits, windows};
use crate::runtime::Operation;
use crate::runtime::operator::reduce::{Runs, running_steps};

/// An array with the numbers from `first` on, to stand for the items of a grid.
fn mirror(grid: &Grid, first: usize) -> Option<Value> {
    reshape_to(&grid.shape, integers(grid.items.len(), |out| lane::count_up(out, first as i32))?)
        .ok()
}

/// What a mirror has become, with each number replaced by the item that it stands for. 0 is fill.
fn reflected(image: &Value, items: &[Batch]) -> Option<Batch> {
    let item = |number: Value| match number.as_real() {
        Some(0.0) => Some(Batch::Same(items[0].scalars()?.prototype().ok()?)),
        Some(number) => Some(items[number as usize - 1].clone()),
        None => reflected(&number, items),
    };
    if image.len() > WIDEST {
        return None;
    }
    Batch::grid(image.shape(), image.items().map(item).collect::<Option<_>>()?)
}

impl Group<'_> {
    /// A function that only moves items about is applied to their numbers.
    pub(super) fn rearrange(
        self,
        f: &Primitive,
        axis: Option<&Value>,
        left: Option<&Batch>,
        right: &Batch,
    ) -> Option<Batch> {
        let (settings, glyph) = (&self.here.space.settings, f.glyph);
        let only_moves = match glyph {
            ',' | '⍪' | '⌽' | '⊖' | '⍉' | '⍴' | '↑' | '↓' | '⊂' | '⊆' | '⊃' => {
                true
            }
            '/' | '⌿' | '\\' | '⍀' | '⌷' => left.is_some(),
            '∊' => left.is_none(),
            _ => false,
        };
        if !only_moves {
            return None;
        }
        let grid = self.as_grid(right)?;
        let (mut items, own) = (grid.items.clone(), mirror(&grid, 1)?);
        let left = match left {
            Some(left) if matches!(glyph, ',' | '⍪') => {
                let other = self.as_grid(left)?;
                items.extend_from_slice(&other.items);
                Some(mirror(&other, 1 + own.len())?)
            }
            Some(left) => Some(left.same()?.clone()),
            None => None,
        };
        match (glyph, &left) {
            ('⍴', None) => f.call_monad(settings, axis, own).ok().map(Batch::Same),
            ('⊃', None | Some(Value::Number(_))) => Some(
                items[f.call_along(settings, axis, left, own).ok()?.as_real()? as usize - 1]
                    .clone(),
            ),
            ('⊃', _) => None,
            // These look inside the items, where a number has no inside.
            ('↑', None) if !grid.is_simple() && axis.is_none() => self.mix(&grid),
            ('↑' | '∊' | '⊆' | '↓' | '⊂', None) if !grid.is_simple() => None,
            _ => reflected(&f.call_along(settings, axis, left, own).ok()?, &items),
        }
    }

    fn mix(self, grid: &Grid) -> Option<Batch> {
        let parts = grid.items.iter().map(|item| self.as_grid(item)).collect::<Option<Vec<_>>>()?;
        let items = parts.iter().flat_map(|part| part.items.iter().cloned());
        parts
            .iter()
            .all(|part| part.shape == parts[0].shape)
            .then(|| Batch::grid(&joined(&grid.shape, &parts[0].shape), items.collect()))?
    }

    pub(super) fn strand(self, items: Vec<Batch>) -> Option<Batch> {
        match items.iter().map(|item| item.same().cloned()).collect::<Option<Vec<_>>>() {
            Some(same) => Value::vector(same).ok().map(Batch::Same),
            None => Batch::grid(&[items.len()], items),
        }
    }

    /// `subject[slots]`
    pub(super) fn index(self, subject: &Batch, slots: &[Option<Batch>]) -> Option<Batch> {
        let settings = &self.here.space.settings;
        let fixed = slots
            .iter()
            .map(|slot| slot.as_ref().map_or(Some(None), |slot| slot.same().cloned().map(Some)));
        let fixed: Option<Vec<Option<Value>>> = fixed.collect();
        let by_rule = || match (&fixed, slots) {
            (Some(_), _) if subject.same().is_some() => None,
            (Some(fixed), _)
                if fixed.iter().flatten().all(Value::is_simple)
                    && let Some(grid) = self.as_grid(subject) =>
            {
                reflected(&index(settings, mirror(&grid, 1)?, fixed).ok()?, &grid.items)
            }
            (_, [Some(places)]) => self.look_up(subject, places),
            (_, [Some(rows), Some(columns)]) => {
                self.entry(subject.same()?, rows.scalars()?, columns.scalars()?)
            }
            _ => None,
        };
        by_rule().or_else(|| match (&fixed, slots) {
            (Some(fixed), _) => self.cell_by_cell([subject], |[cell]| index(settings, cell, fixed)),
            (_, [Some(places)]) => self.cell_by_cell([subject, places], |[cell, places]| {
                index(settings, cell, &[Some(places)])
            }),
            (_, [rows, columns]) => {
                let [a, b] = [rows, columns].map(|slot| slot.as_ref().unwrap_or(subject));
                self.cell_by_cell([subject, a, b], |[cell, a, b]| {
                    index(settings, cell, &[rows.as_ref().map(|_| a), columns.as_ref().map(|_| b)])
                })
            }
            _ => None,
        })
    }

    /// `matrix[row;column]`, for one matrix.
    fn entry(self, matrix: &Value, rows: &Value, columns: &Value) -> Option<Batch> {
        let (&[height, width], origin) = (matrix.shape(), self.here.space.settings.io()) else {
            return None;
        };
        let (rows, columns) =
            (rows.to_indices(origin, height).ok()?, columns.to_indices(origin, width).ok()?);
        let places = integers(self.count, |out| {
            let pairs = rows.iter().cycle().zip(columns.iter().cycle());
            out.iter_mut()
                .zip(pairs)
                .for_each(|(out, (row, column))| *out = row * width as i32 + column);
        })?;
        let along = Along { outer: 1, len: matrix.len(), inner: 1 };
        Batch::of(matrix.as_array()?.gather(along, numbers(&places), &[self.count]).ok()?.finish())
            .enclosed()
    }

    pub(super) fn scalar_monad(self, f: &'static Primitive, right: &Batch) -> Option<Batch> {
        match right {
            Batch::Grid(grid) => {
                let inner = self.within(self.count)?;
                Batch::grid(
                    &grid.shape,
                    grid.items
                        .iter()
                        .map(|item| inner.primitive(f, None, None, item.clone()))
                        .collect::<Option<_>>()?,
                )
            }
            _ => self.item_by_item(right, |items| {
                f.call_monad(&self.here.space.settings, None, items).ok()
            }),
        }
    }

    pub(super) fn scalar_dyad(
        self,
        f: &'static Primitive,
        left: &Batch,
        right: &Batch,
    ) -> Option<Batch> {
        let apply = |a: &Value, b: &Value| {
            f.call_dyad(&self.here.space.settings, None, a.clone(), b.clone()).ok()
        };
        let is_unopened = |rows: &Unopened| rows.opened.get().is_none();
        match (left, right) {
            _ if let (Some(a), Some(b)) = (left.scalars(), right.scalars()) => {
                return apply(a, b).map(Batch::of);
            }
            (Batch::Rows(a), Batch::Same(b)) if is_unopened(a) && b.is_simple_scalar() => {
                return Batch::of_rows(apply(&a.array, b)?);
            }
            (Batch::Same(a), Batch::Rows(b)) if is_unopened(b) && a.is_simple_scalar() => {
                return Batch::of_rows(apply(a, &b.array)?);
            }
            (Batch::Rows(a), Batch::Rows(b))
                if is_unopened(a) && a.array.shape() == b.array.shape() =>
            {
                return Batch::of_rows(apply(&a.array, &b.array)?);
            }
            _ => {}
        }
        let inner = self.within(self.count)?;
        self.pair_items(Some(left), right, |a, b| inner.primitive(f, None, a, b)).or_else(|| {
            let (left, right, ragged) = self.side_by_side(left, right)?;
            ragged.with_items(apply(&left, &right)?)
        })
    }

    /// Gives `work` the items that a scalar function or `¨` would pair.
    pub(super) fn pair_items(
        self,
        left: Option<&Batch>,
        right: &Batch,
        work: impl Fn(Option<Batch>, Batch) -> Option<Batch>,
    ) -> Option<Batch> {
        let right = self.as_grid(right)?;
        let left = if let Some(left) = left { Some(self.as_grid(left)?) } else { None };
        let model = match &left {
            Some(left)
                if right.items.len() == 1
                    && (left.items.len() > 1 || left.shape.len() > right.shape.len()) =>
            {
                left
            }
            Some(left) if left.items.len() > 1 && left.shape != right.shape => return None,
            _ => &right,
        };
        let item = |grid: &Grid, i: usize| grid.items[i % grid.items.len()].clone();
        let items = (0..model.items.len())
            .map(|i| work(left.as_deref().map(|left| item(left, i)), item(&right, i)));
        Batch::grid(&model.shape, items.collect::<Option<_>>()?)
    }

    pub(super) fn outer(self, f: &Operation, left: &Batch, right: &Batch) -> Option<Batch> {
        // If the sizes are known, that is found out before any cell is opened.
        if let Some((a, b)) = left.shape().zip(right.shape())
            && !self.affords(cell_size(a).saturating_mul(cell_size(b)))
        {
            return None;
        }
        let (left, right) = (self.as_grid(left)?, self.as_grid(right)?);
        let pairs = left.items.iter().flat_map(|a| right.items.iter().map(move |b| (a, b)));
        let items = pairs.map(|(a, b)| self.apply(f, Some(a.clone()), b.clone()));
        self.affords(left.items.len() * right.items.len()).then(|| {
            Batch::grid(&joined(&left.shape, &right.shape), items.collect::<Option<_>>()?)
        })?
    }

    /// Puts `f` between some items, from the right.
    fn fold<'b>(
        self,
        f: &Operation,
        mut items: impl DoubleEndedIterator<Item = &'b Batch>,
    ) -> Option<Batch> {
        let last = items.next_back()?.clone();
        items.try_rfold(last, |so_far, item| self.apply(f, Some(item.clone()), so_far))
    }

    pub(super) fn reduce(
        self,
        f: &Operation,
        axis: Axis,
        size: Option<&Value>,
        right: &Batch,
    ) -> Option<Batch> {
        let Some(grid) = self.as_grid(right) else {
            return self.reduce_vectors(f, axis, size, right);
        };
        if let (Some(shifts), [_], None, Axis::First | Axis::Last) =
            (&grid.shifts, &grid.shape[..], size, axis)
            && let Some(totals) = self.reduce_windows(f, shifts, grid.items.len())
        {
            return Some(totals);
        }
        let own = mirror(&grid, 0)?;
        let runs = Runs::new(&self.here.space.settings, axis, size, &own).ok()?;
        let is_total = matches!(
            f.as_primitive().and_then(Primitive::scalar_dyad),
            Some(ScalarDyad::Plus | ScalarDyad::Times)
        );
        if is_total && size.is_none() && own.rank() == 1 {
            // A simple vector is added up from the left, and any other from the right.
            let (first, rest) = grid.items.split_first().filter(|_| grid.is_simple())?;
            return rest
                .iter()
                .try_fold(first.clone(), |so_far, item| self.apply(f, Some(so_far), item.clone()));
        }
        let item = |number: Value| &grid.items[number.as_real().unwrap_or_default() as usize];
        let items = (0..count_items(&runs.shape).ok()?)
            .map(|run| self.fold(f, runs.items(&own, run).map(item)));
        Batch::grid(&runs.shape, items.collect::<Option<_>>()?)
    }

    /// If the order makes no difference, all of a window is reduced along one axis after another. Windows
    /// that overlap then share that work.
    fn reduce_windows(
        self,
        f: &Operation,
        Shifts { ravel, axes }: &Shifts,
        size: usize,
    ) -> Option<Batch> {
        let function = f
            .as_primitive()?
            .scalar_dyad()
            .filter(|&function| windows::is_any_order(function, ravel, size))?;
        let mut so_far = ravel.clone();
        for &(len, step) in axes.iter().filter(|(len, _)| *len > 1) {
            so_far = windows::at_every_place(
                function,
                &self.here.space.settings,
                &so_far,
                step,
                len,
                false,
            )
            .ok()??
            .into();
        }
        Some(Batch::Scalars(so_far.into()))
    }

    pub(super) fn scan(self, f: &Operation, axis: Axis, right: &Batch) -> Option<Batch> {
        let axis = axis.of(&self.here.space.settings, self.opened(right).rank()?).ok()?;
        let Some(grid) = self.as_grid(right) else { return self.scan_vectors(f, right) };
        if !grid.items.iter().all(|item| item.scalars().is_some_and(|item| item.ty().is_number())) {
            return None;
        }
        let (along, steps) = (Along::new(&grid.shape, axis), running_steps(f, &Value::default()));
        let mut results: Vec<Batch> = Vec::new();
        for (i, item) in grid.items.iter().enumerate() {
            let before = i % along.block() / along.inner;
            results.push(match &steps {
                Some(steps) if before > 0 => self.apply(
                    &steps[before % 2],
                    Some(results[i - along.inner].clone()),
                    item.clone(),
                )?,
                None if !self.affords(before * before + 1) => return None,
                _ => self
                    .fold(f, (0..=before).rev().map(|back| &grid.items[i - back * along.inner]))?,
            });
        }
        Batch::grid(&grid.shape, results)
    }

    /// `radices⊤right`. How exact it is depends on all the numbers, unless they are all whole.
    pub(super) fn encode(self, radices: &Value, right: &Batch) -> Option<Batch> {
        let grid =
            self.as_grid(right).filter(|grid| self.affords(radices.len() * grid.items.len()))?;
        let numbers = grid
            .item_by_item(self.count)
            .filter(|numbers| numbers.as_array().is_some_and(|all| all.narrowest().is_integer()))?;
        let digits = radix::encode(&self.here.space.settings, radices, &numbers).ok()?;
        Batch::from_item_by_item(&joined(radices.shape(), &grid.shape), digits, self.count)
    }

    /// `radices⊥digits` for vectors, by Horner's rule.
    pub(super) fn decode(self, radices: &Batch, digits: &Batch) -> Option<Batch> {
        let are_numbers = |grid: &Rc<Grid>| {
            grid.shape.len() <= 1
                && grid
                    .items
                    .iter()
                    .all(|item| item.scalars().is_some_and(|item| item.ty().is_number()))
        };
        let (radices, digits) =
            (self.as_grid(radices).filter(are_numbers)?, self.as_grid(digits).filter(are_numbers)?);
        if ![1, digits.items.len()].contains(&radices.items.len()) {
            return None;
        }
        (1..digits.items.len()).try_fold(digits.items[0].clone(), |total, i| {
            self.between(
                &self.between(&radices.items[i % radices.items.len()], '×', &total)?,
                '+',
                &digits.items[i],
            )
        })
    }

    /// `base⊥⍣¯1⊢numbers`, as the digits that any of them needs, without each one's leading zeros.
    pub(super) fn digits(self, base: i32, numbers: &Batch) -> Option<Batch> {
        let Batch::Scalars(numbers) = numbers else { return None };
        numbers.as_array()?.range().filter(|&(low, _)| low >= 0)?;
        let all =
            digits::of(&self.here.space.settings, base, numbers).filter(|all| !all.is_empty())?;
        let all = Batch::from_item_by_item(&[all.tally()], all, self.count)?;
        let or = Operation::primitive(Primitive::of_scalar_dyad(ScalarDyad::Or));
        self.between(
            &self.scan(&or, Axis::Last, &self.between(&Batch::Same(0.into()), '≠', &all)?)?,
            '/',
            &all,
        )
    }
}
