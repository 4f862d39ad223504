//! Searches and sorts among bits, where there are only two values to ask about.

use crate::array::{Array, Draft, Indices, Type, Value};
use crate::base::error::Result;
use crate::kernel::{bits, compress};
use crate::prim::structure::index::index;
use crate::prim::{ScalarDyad, Settings, scalar};

/// A Boolean array with enough items that it pays to treat it as one.
pub fn long(value: &Value) -> Option<&Array> {
    value.as_array().filter(|array| array.ty() == Type::Bit && array.len() > 64)
}

pub fn vector(value: &Value) -> Option<&Array> {
    value
        .as_array()
        .filter(|array| array.ty() == Type::Bit && array.rank() == 1 && !array.is_empty())
}

/// What `search` would give for some bits, from what it gives for `0 1`.
pub fn by_both(
    settings: &Settings,
    sought: &Value,
    search: impl FnOnce(&Value) -> Result<Value>,
) -> Result<Value> {
    let both = search(&Value::take_items(&mut [0.into(), 1.into()])?)?;
    chosen(settings, sought, [both.get(0), both.get(1)])
}

/// For each bit, the first of two numbers if it is 0, and the second if it is 1.
pub fn chosen(settings: &Settings, flags: &Value, mut both: [Value; 2]) -> Result<Value> {
    let gate = match both.each_ref().map(Value::as_real) {
        [Some(0.0), Some(0.0)] => ScalarDyad::Less,
        [Some(0.0), Some(1.0)] => ScalarDyad::Equal,
        [Some(1.0), Some(0.0)] => ScalarDyad::NotEqual,
        [Some(1.0), Some(1.0)] => ScalarDyad::GreaterOrEqual,
        _ => {
            let places =
                scalar::dyad(ScalarDyad::Plus, settings, settings.io().into(), flags.clone())?;
            return index(settings, Value::take_items(&mut both)?, &[Some(places)]);
        }
    };
    scalar::dyad(gate, settings, 1.into(), flags.clone())
}

/// Where the first bit is that differs from the first of all, or else the length.
pub fn first_change(array: &Array) -> usize {
    bits::position(array.words(), 0, array.len(), !bits::get(array.words(), 0))
}

pub fn unique_mask(vector: &Array) -> Result<Draft> {
    let mut mask = Array::filled(vector.shape(), &Value::default())?;
    for place in [0, first_change(vector)].into_iter().filter(|&place| place < vector.len()) {
        bits::set(mask.words_mut(), place, true);
    }
    Ok(mask)
}

pub fn sort(down: bool, vector: &Array) -> Result<Value> {
    let (mut out, ones) =
        (Array::filled(vector.shape(), &Value::default())?, bits::count(vector.words()));
    bits::fill(out.words_mut(), if down { 0 } else { vector.len() - ones }, ones, true);
    Ok(out.finish())
}

pub fn order(down: bool, vector: &Array) -> Result<Indices> {
    let (mut out, mut mask) = (Indices::blank(vector.len())?, vector.to_type(Type::Bit)?);
    if !down {
        bits::not(mask.words_mut(), vector.len());
    }
    let (front, back) = out.split_at_mut(bits::count(mask.words()));
    compress::places_of_ones(mask.words(), 0, front);
    bits::not(mask.words_mut(), vector.len());
    compress::places_of_ones(mask.words(), 0, back);
    Ok(out)
}

/// The number of each item's value, in order of appearance, and the first item of each.
pub fn classes(vector: &Array) -> Result<(Indices, Vec<i32>)> {
    let mut numbers = Indices::blank(vector.len())?;
    vector.read(0, &mut numbers);
    if numbers[0] == 1 {
        numbers.iter_mut().for_each(|number| *number ^= 1);
    }
    let firsts = [0, first_change(vector)].into_iter().filter(|&place| place < vector.len());
    Ok((numbers, firsts.map(|place| place as i32).collect()))
}
