//! The items of an array that an assignment or `@` replaces.

use super::index::{Path, check_slots, follow, place_of};
use crate::array::{
    Along, Array, Indices, Shape, Type, Value, by_width, checked_length, count_items,
    describe_shape, shape_of,
};
use crate::base::error::{Error, Result};
use crate::base::limits::{self, Size};
use crate::kernel::bits;
use crate::prim::Settings;

pub enum Places {
    /// Items of the array itself, in ravel order.
    Items(Indices),
    /// Items at any depth.
    Paths(Vec<Path>),
}

pub struct Selection {
    pub shape: Shape,
    pub places: Places,
}

impl Selection {
    /// What `array[slots]` selects.
    pub fn of_slots(
        settings: &Settings,
        array: &Value,
        slots: &[Option<Value>],
    ) -> Result<Selection> {
        match slots {
            [Some(nested)] if !nested.is_simple() => {
                return Selection::of_paths(settings, array, nested);
            }
            [Some(index)] if let [len] = *array.shape() => {
                return Ok(Selection {
                    shape: shape_of(index.rank(), |i| index.shape()[i]),
                    places: Places::Items(index.to_indices(settings.io(), len)?),
                });
            }
            [None] => {
                let places = Places::Items(Indices::collect(array.len(), 0..array.len())?);
                return Ok(Selection { shape: array.shape().into(), places });
            }
            _ => check_slots(array, slots)?,
        }
        let (mut shape, mut places) = (Shape::new(), Indices::zeros(1)?);
        for (slot, &len) in slots.iter().zip(array.shape()) {
            shape.extend_from_slice(slot.as_ref().map_or(&[len][..], Value::shape));
            let along = match slot {
                Some(index) => index.to_indices(settings.io(), len)?,
                None => Indices::collect(len, 0..len)?,
            };
            places = if *places == [0] { along } else { table(&places, len, &along)? };
        }
        count_items(&shape)?;
        Ok(Selection { shape, places: Places::Items(places) })
    }

    /// What a nested index selects: each item is an index vector (choose) or a path (reach).
    pub fn of_paths(settings: &Settings, array: &Value, index: &Value) -> Result<Selection> {
        let shape = index.shape().into();
        let chooses = |item: &Value| item.len() == array.rank() && item.is_simple();
        let items = index
            .as_array()
            .map_or(std::slice::from_ref(index), |index| &index.stored()[..index.len()]);
        if items.iter().all(chooses) {
            let mut places = Indices::blank(index.len())?;
            for (place, item) in places.iter_mut().zip(items) {
                *place = place_of(settings, item, array)? as i32;
            }
            return Ok(Selection { shape, places: Places::Items(places) });
        }
        let mut paths = limits::vec_for(index.len())?;
        for item in index.items() {
            paths.push(match chooses(&item) {
                true => Path::from_elem(place_of(settings, &item, array)?, 1),
                false => follow(settings, &item, array)?.0,
            });
        }
        Ok(Selection { shape, places: Places::Paths(paths) })
    }

    pub fn len(&self) -> usize {
        match &self.places {
            Places::Items(places) => places.len(),
            Places::Paths(paths) => paths.len(),
        }
    }

    pub fn path(&self, i: usize) -> Path {
        match &self.places {
            Places::Items(places) => Path::from_elem(places[i] as usize, 1),
            Places::Paths(paths) => paths[i].clone(),
        }
    }

    /// The selected items.
    pub fn fetch(&self, array: &Value) -> Result<Value> {
        match &self.places {
            Places::Items(places) => {
                let along = Along { outer: 1, len: array.len(), inner: 1 };
                Ok(array.clone().into_array().gather(along, places, &self.shape)?.finish())
            }
            Places::Paths(paths) => Value::from_fn(&self.shape, |i| item_at(array, &paths[i])),
        }
    }

    /// Fails unless there is one new item for each place, or one for all.
    pub fn check(&self, new: &Value) -> Result<()> {
        let is_long = |len: &&usize| **len != 1;
        if new.len() == 1
            || new.shape().iter().filter(is_long).eq(self.shape.iter().filter(is_long))
        {
            return Ok(());
        }
        let (wanted, given) = (describe_shape(&self.shape), describe_shape(new.shape()));
        let message =
            format!("the places have shape {wanted}, but the new items have shape {given}");
        Err(Error::length(message))
    }

    /// Replaces the selected items, in place if nothing else holds the array. If it fails, the
    /// array is as it was.
    pub fn store(&self, array: &mut Value, new: &Value) -> Result<()> {
        self.check(new)?;
        match &self.places {
            Places::Items(places) if places.is_empty() => Ok(()),
            Places::Items(places) => {
                let new = new.clone().into_array().cast(array.ty().join(new.ty()))?;
                array.edit(new.ty(), |array| scatter(array, places, &new))
            }
            Places::Paths(paths) if paths.len() == 1 => store_at(array, &paths[0], new.first()),
            Places::Paths(paths) => {
                let mut copy = array.clone();
                for (i, path) in paths.iter().enumerate() {
                    store_at(&mut copy, path, new.get_extended(i))?;
                }
                *array = copy;
                Ok(())
            }
        }
    }

    /// Replaces each selected item by `change(i, item)`, in order, so that a place which is
    /// selected twice changes twice. If it fails, the array is as it was.
    pub fn modify(
        &self,
        array: &mut Value,
        mut change: impl FnMut(usize, Value) -> Result<Value>,
    ) -> Result<()> {
        let mut before = limits::vec_for(self.len())?;
        let outcome = (0..self.len()).try_for_each(|i| {
            limits::poll_at(i)?;
            let path = self.path(i);
            let old = item_at(array, &path)?;
            store_at(array, &path, change(i, old.clone())?)?;
            before.push(old);
            Ok(())
        });
        if outcome.is_err() {
            for (i, old) in before.into_iter().enumerate().rev() {
                store_at(array, &self.path(i), old)?;
            }
        }
        outcome
    }
}

/// The places `row×len + column`, for each of the rows and each of the columns.
fn table(rows: &[i32], len: usize, columns: &[i32]) -> Result<Indices> {
    let mut places = Indices::blank(checked_length(Size::from(rows.len()) * columns.len())?)?;
    for (out, row) in places.chunks_mut(columns.len().max(1)).zip(rows) {
        let start = row.wrapping_mul(len as i32);
        out.iter_mut().zip(columns).for_each(|(out, column)| *out = start.wrapping_add(*column));
    }
    Ok(places)
}

/// Writes items of the array's own type, and tells whether the array may have become flat.
fn scatter(array: &mut Array, places: &[i32], new: &Array) -> bool {
    let step = (new.len() > 1) as usize;
    let pairs = places.iter().enumerate().map(|(i, &place)| (i * step, place as usize));
    match array.ty() {
        Type::Nested | Type::Complex => {
            return pairs.fold(false, |may_flatten, (i, place)| {
                let may_flatten = may_flatten || array.may_flatten(place, &new.get(i));
                array.set(place, new.get(i));
                may_flatten
            });
        }
        Type::Bit => {
            let (to, from) = (array.words_mut(), new.words());
            pairs.for_each(|(i, place)| bits::set(to, place, bits::get(from, i)));
        }
        ty => by_width!(ty, T => {
            let (to, from) = (array.slice_mut::<T>(), new.slice::<T>());
            match *from {
                [only] => places.iter().for_each(|&place| to[place as usize] = only),
                _ => places.iter().zip(from).for_each(|(&place, &item)| to[place as usize] = item),
            }
        }),
    }
    false
}

fn gone() -> Error {
    Error::index("an earlier part of this assignment removed the item that a later part selects")
}

pub fn item_at(array: &Value, path: &[usize]) -> Result<Value> {
    let step = |item: Value, &i: &usize| if i < item.len() { Ok(item.get(i)) } else { Err(gone()) };
    path.iter().try_fold(array.clone(), step)
}

/// Replaces the item at the end of a path.
pub fn store_at(array: &mut Value, path: &[usize], mut new: Value) -> Result<()> {
    // A path that ends inside scalars replaces the outermost of them, which may become simple.
    let (mut here, mut depth) = (array.clone(), 0);
    for (level, &i) in path.iter().enumerate() {
        depth = if here.rank() > 0 { level + 1 } else { depth };
        here = item_at(&here, &[i])?;
    }
    drop(here);
    (depth..path.len()).for_each(|_| new = std::mem::take(&mut new).enclose());
    let Some((&last, way)) = path[..depth].split_last() else {
        *array = new;
        return Ok(());
    };
    let mut here = array;
    for &i in way {
        let Value::Array(nested) = here else { return Err(gone()) };
        here = &mut Array::make_mut(nested, Type::Nested)?.stored_mut()[i];
    }
    here.replace_item(last, new)
}
