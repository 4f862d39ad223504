//! The items of an array that a mask of its own shape marks.

use super::replicate::{counts, places_of_ones};
use super::selection::{Places, Selection};
use crate::array::{Shape, Type, Value, by_lane, describe_shape};
use crate::base::error::{Error, Result};
use crate::kernel::lane::Lane;
use crate::kernel::{bits, copy};
use crate::prim::scalar::flat::code_or_number;

/// A mask selects items, in ravel order.
pub fn selection(array: &Value, mask: &Value) -> Result<Selection> {
    if mask.shape() != array.shape() {
        let (wanted, given) = (describe_shape(array.shape()), describe_shape(mask.shape()));
        let message = format!("the mask for @ has shape {given}, but the array has shape {wanted}");
        return Err(Error::shape(mask.rank() != array.rank(), message));
    }
    let flags = counts(mask, "the mask for @")?;
    if flags.ty() != Type::Bit {
        return Err(Error::domain("the mask for @ must hold only 0 and 1"));
    }
    let count = bits::count(flags.words());
    let places = Places::Items(places_of_ones(flags.words(), count)?);
    Ok(Selection { places, shape: Shape::from_elem(count, 1) })
}

/// The array with new items where the mask has a 1.
pub fn store(mut array: Value, mask: &Value, new: &Value) -> Result<Value> {
    if !fill_where(&mut array, mask, new)? {
        selection(&array, mask)?.store(&mut array, new)?;
    }
    Ok(array)
}

/// Puts one item wherever a mask of the array's shape has a 1, if all three are of the kinds for
/// which that needs no places. Tells whether it did.
fn fill_where(array: &mut Value, mask: &Value, item: &Value) -> Result<bool> {
    let ty = array.ty().join(item.item_type());
    let Some(mask) = mask.as_array().filter(|mask| mask.ty() == Type::Bit) else {
        return Ok(false);
    };
    if mask.shape() != array.shape() || mask.is_empty() || !(1..=8).contains(&ty.width()) {
        return Ok(false);
    }
    let new = code_or_number(item);
    array.edit(ty, |array| {
        by_lane!(ty, T => copy::fill_where(mask.words(), T::from_f64(new), array.slice_mut()), _ => {});
        false
    })?;
    Ok(true)
}
