//! The rules for functions that compare items with each other.
//!
//! To search within each cell, each item is made into one number together with its owner. Then a
//! single search of all those numbers finds only matches in the same cell.

use super::Group;
use super::batch::Batch;
use super::ragged::{LONGEST, Owners, Ragged, integers, numbers};
use crate::array::{Type, Value};
use crate::prim::search::sets::{self, Groups};
use crate::prim::search::{Cells, grade, places};
use crate::prim::structure::axis::Axis;
use crate::prim::{Primitive, ScalarDyad};
use crate::quick::phrase;
use crate::runtime::Operation;

/// The numbers for some vectors, if their items are all whole numbers or all characters.
fn keys<const N: usize>(all: [&Ragged; N]) -> Option<[Value; N]> {
    let (mut low, mut high) = (i32::MAX, i32::MIN);
    for ragged in all {
        let range = ragged
            .items
            .as_array()?
            .range()
            .filter(|_| ragged.items.ty().is_char() == all[0].items.ty().is_char())?;
        (low, high) = (low.min(range.0), high.max(range.1));
    }
    let span = high.checked_sub(low)?.checked_add(1)?;
    span.checked_mul(all[0].owners.count as i32)?;
    let keys = all.map(|ragged| {
        integers(ragged.items.len(), |out| {
            ragged.items.as_array().inspect(|items| items.read(0, out));
            out.iter_mut()
                .zip(ragged.owners.numbers())
                .for_each(|(key, owner)| *key = *key - low + owner * span);
        })
    });
    keys.iter().all(Option::is_some).then(|| keys.map(Option::unwrap_or_default))
}

impl Group<'_> {
    /// Unique, the unique mask, the grades and the sorts.
    pub(super) fn compare_within(self, f: &Primitive, right: &Batch) -> Option<Batch> {
        let settings = &self.here.space.settings;
        let ragged = self.as_vectors(right).filter(|_| self.opened(right).rank() == Some(1))?;
        if let '⍋' | '⍒' = f.glyph {
            // Each sort by itself would be quicker for long vectors, and for fractions.
            ragged
                .items
                .as_array()?
                .range()
                .filter(|_| ragged.items.len() <= LONGEST * self.count)?;
            // If all the items are put in order, so are those of each owner.
            let order = grade::order(f.glyph == '⍒', &ragged.items).ok()?;
            let items = if phrase::is_sort(f) {
                ragged.items
            } else {
                ragged.owners.places(settings.io())?
            };
            return Ragged { items, owners: ragged.owners }.at(&order).map(Batch::Ragged);
        }
        let is_first = sets::unique_mask(settings, &keys([&ragged])?[0]).ok()?.finish();
        if f.glyph == '≠' {
            self.shaped_like(right, &ragged, is_first)
        } else {
            ragged.kept(&is_first).map(Batch::Ragged)
        }
    }

    /// Dyadic `∊ ⍳ ⍸ ~ ∩`.
    pub(super) fn search(
        self,
        f: &'static Primitive,
        left: &Batch,
        right: &Batch,
    ) -> Option<Batch> {
        let settings = &self.here.space.settings;
        let call = |left: &Value, right: &Value| {
            f.call_dyad(settings, None, left.clone(), right.clone()).ok()
        };
        match (f.glyph, left, right) {
            ('~' | '∩', ..)
                if self.opened(left).rank()? == 1 && self.opened(right).rank()? <= 1 =>
            {
                let mask = self.search(Primitive::find('∊')?, left, right)?;
                let mask = if f.glyph == '~' { self.primitive(f, None, None, mask)? } else { mask };
                self.between(&mask, '/', left)
            }
            ('∊', _, Batch::Same(set)) => self.item_by_item(left, |items| call(&items, set)),
            ('⍳' | '⍸', Batch::Same(table), _) if table.rank() == 1 => {
                self.item_by_item(right, |items| call(table, &items))
            }
            ('∊', ..) => {
                let (sought, set) = (self.as_ragged(left)?, self.as_ragged(right)?);
                let [a, b] = keys([&sought, &set])?;
                self.shaped_like(left, &sought, call(&a, &b)?)
            }
            ('⍳', ..) if self.opened(left).rank()? == 1 => {
                let (table, sought) = (self.as_ragged(left)?, self.as_ragged(right)?);
                let [a, b] = keys([&table, &sought])?;
                let found = places(Cells::items(&a), Cells::items(&b), 0.0).ok()?;
                let (own_places, lengths) =
                    (table.owners.places(0)?, numbers(table.owners.lengths()?));
                let own_places = numbers(&own_places);
                let items = integers(found.len(), |out| {
                    for ((out, &i), &owner) in
                        out.iter_mut().zip(found.iter()).zip(sought.owners.numbers())
                    {
                        *out = settings.io()
                            + own_places.get(i as usize).unwrap_or(&lengths[owner as usize]);
                    }
                })?;
                self.shaped_like(right, &sought, items)
            }
            _ => None,
        }
    }

    /// `left≡right`, for flat cells.
    pub(super) fn matches(self, left: &Batch, right: &Batch) -> Option<Batch> {
        let and = Operation::primitive(Primitive::of_scalar_dyad(ScalarDyad::And));
        let is_flat = |batch: &Batch| match batch {
            Batch::Same(value) => value.ty() != Type::Nested && !value.is_empty(),
            Batch::Grid(grid) => grid.is_simple(),
            other => !matches!(other, Batch::Items(_)),
        };
        if self.long_rows(left).or(self.long_rows(right)).is_some() {
            return None;
        }
        match [left, right].map(|batch| Some(self.opened(batch)).filter(|batch| is_flat(batch))) {
            [Some(a), Some(b)] if let Some((first, second)) = a.shape().zip(b.shape()) => {
                if first != second {
                    return Some(Batch::Same(false.into()));
                }
                let equal =
                    self.primitive(Primitive::find(',')?, None, None, self.between(a, '=', b)?)?;
                self.reduce(&and, Axis::Last, None, &equal)
            }
            [Some(Batch::Ragged(ragged)), Some(Batch::Same(model))]
            | [Some(Batch::Same(model)), Some(Batch::Ragged(ragged))]
                if model.rank() == 1 =>
            {
                // An item past the end of the model is compared with its last. The length tells them apart.
                let places = ragged.owners.places(0)?;
                let last = model.len() as i32 - 1;
                let places = integers(places.len(), |out| {
                    out.iter_mut()
                        .zip(numbers(&places))
                        .for_each(|(out, &place)| *out = last.min(place))
                })?;
                let expected =
                    ragged.with_items(model.as_array()?.major_cells(numbers(&places)).ok()?)?;
                let equal = self.between(&expected, '=', &Batch::Ragged(ragged.clone()))?;
                let is_as_long = self.between(
                    &Batch::Scalars(ragged.owners.lengths()?.clone()),
                    '=',
                    &Batch::Same(model.len().into()),
                )?;
                self.between(&is_as_long, '∧', &self.reduce(&and, Axis::Last, None, &equal)?)
            }
            _ => None,
        }
    }

    /// `f⌸` within each cell. All the groups of all the cells are the cells of one larger group.
    pub(super) fn key(self, f: &Operation, left: Option<&Batch>, right: &Batch) -> Option<Batch> {
        let settings = &self.here.space.settings;
        let vectors =
            |batch| self.as_vectors(batch).filter(|_| self.opened(batch).rank() == Some(1));
        let (keyed, values) = match left {
            Some(left) => vectors(left)?
                .aligned(vectors(right)?)
                .map(|(keyed, values)| (keyed, values.items))?,
            None => vectors(right)
                .and_then(|keyed| Some((keyed.clone(), keyed.owners.places(settings.io())?)))?,
        };
        let groups = Groups::new(settings, &keys([&keyed])?[0])
            .ok()
            .filter(|_| keyed.owners.has_empty_cell() == Some(false))?;
        let (firsts, inner) = (keyed.at(&groups.firsts)?, self.within(groups.firsts.len())?);
        let members = Ragged {
            items: values,
            owners: Owners::new(groups.of_cell.into_vector(), inner.count)?,
        };
        let results =
            inner.apply(f, Some(Batch::of(firsts.items.clone())), Batch::Ragged(members))?;
        match results.shape()? {
            [] => firsts.with_items(results.to_rows(inner.count)?),
            _ => None,
        }
    }
}
