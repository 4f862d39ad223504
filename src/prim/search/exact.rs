//! Searches among integers or among characters, where equality is exact.

use crate::array::{Array, Buffer, Draft, Indices, Type, Value, by_lane};
use crate::base::error::Result;
use crate::base::limits::{Size, in_chunks, poll_at};
use crate::kernel::bits;
use crate::kernel::lane::Lane;
use crate::kernel::search::{self, Table};

/// Runs the body on the items of an array of integers (not bits) or of characters.
macro_rules! with_items {
    ($array:expr, $items:ident => $body:expr) => {
        by_lane!($array.ty(), T => {
            let $items = $array.slice::<T>();
            $body
        }, _ => unreachable!("the caller has checked the type"))
    };
}

/// The least item and the size of a table for them all, if that is cheaper than hashing.
fn table_for(array: &Array, lookups: usize) -> Option<(i32, usize)> {
    let (low, high) = array.range()?;
    let size = Size(high.abs_diff(low).into()) + 2;
    let items = array.len().saturating_add(lookups).min(1 << 18).max(array.len() / 2);
    (size <= Size::from(items) * 8 + 256).then_some((low, size.clamped()))
}

pub fn zeroed_table(count: usize) -> Result<(Buffer, usize)> {
    let words = Table::words_for(count);
    let mut buffer = Buffer::new(words)?;
    let slots = buffer.view_mut::<u64>(words);
    in_chunks(words, 1, |part| {
        slots[part].fill(0);
        Ok(())
    })?;
    Ok((buffer, words))
}

pub fn places(array: &Array, sought: &Array) -> Result<Indices> {
    let (mut out, len) = (Indices::blank(sought.len())?, array.len());
    if sought.len() <= 4 {
        with_items!(sought, sought => for (out, code) in out.iter_mut().zip(sought) {
            *out = with_items!(array, items => scan(items, code.to_i32())) as i32;
        });
    } else if let Some((low, size)) = table_for(array, sought.len()) {
        let mut table = Indices::blank(size)?;
        table.fill(len as i32);
        in_chunks(len, 1, |part| {
            let part = len - part.end..len - part.start;
            with_items!(array, items => search::fill_table(items, part, low, &mut table));
            Ok(())
        })?;
        in_chunks(sought.len(), 1, |part| {
            with_items!(sought, items => search::look_up(&table, low, &items[part.clone()], &mut out[part]));
            Ok(())
        })?;
    } else {
        let (mut buffer, words) = zeroed_table(len)?;
        let mut table = Table::new(buffer.view_mut(words));
        in_chunks(len, 1, |part| {
            with_items!(array, items => for i in part {
                table.insert(items[i].to_i32() as u32, i, |_| true);
            });
            Ok(())
        })?;
        in_chunks(sought.len(), 1, |part| {
            with_items!(sought, items => for (out, item) in out[part.clone()].iter_mut().zip(&items[part]) {
                *out = table.find(item.to_i32() as u32, len, |_| true) as i32;
            });
            Ok(())
        })?;
    }
    Ok(out)
}

/// The first place of a simple scalar, or else the length, if only exact equality can find it.
#[inline]
pub fn place_of(array: &Value, item: &Value) -> Option<usize> {
    let array = array.as_array()?;
    let code = match (item, array.ty()) {
        (Value::Number(_), Type::Bit) if item.ty() == Type::Bit => {
            return Some(bits::position(
                array.words(),
                0,
                array.len(),
                item.as_real() == Some(1.0),
            ));
        }
        (Value::Char(code), ty) if ty.is_char() => *code as i32,
        (Value::Number(x), Type::I8 | Type::I16 | Type::I32) if item.ty().is_integer() => {
            x.get().to_i32()
        }
        _ => return None,
    };
    Some(with_items!(array, items => scan(items, code)))
}

fn scan<T: Lane>(items: &[T], code: i32) -> usize {
    let item = T::from_i32(code);
    if item.to_i32() == code { search::position(items, item) } else { items.len() }
}

pub fn firsts(array: &Array) -> Result<Indices> {
    if table_for(array, 0).is_some() {
        return places(array, array);
    }
    let (mut out, (mut buffer, words)) = (Indices::blank(array.len())?, zeroed_table(array.len())?);
    let mut table = Table::new(buffer.view_mut(words));
    in_chunks(array.len(), 1, |part| {
        with_items!(array, items => for (out, i) in out[part.clone()].iter_mut().zip(part) {
            *out = table.insert(items[i].to_i32() as u32, i, |_| true) as i32;
        });
        Ok(())
    })?;
    Ok(out)
}

/// Whether each of the `sought` is in the array, if a table can tell.
pub fn members(sought: &Array, array: &Array) -> Result<Option<Draft>> {
    if sought.ty().width() == 1 && sought.ty() == array.ty() {
        return byte_members(sought, array).map(Some);
    }
    let Some((low, size)) = table_for(array, sought.len().saturating_mul(4)) else {
        return Ok(None);
    };
    let mut buffer = Buffer::scratch::<u8>(size)?;
    let table = buffer.view_mut::<u8>(size);
    table.fill(0);
    in_chunks(array.len(), 1, |part| {
        with_items!(array, items => items[part].iter().for_each(|x| table[x.to_i32().abs_diff(low) as usize] = 255));
        Ok(())
    })?;
    let mut out = Array::blank(Type::Bit, sought.shape())?;
    in_chunks(sought.len(), 1, |part| {
        let words = &mut out.words_mut()[part.start / 64..];
        with_items!(sought, items => search::members(table, low, &items[part], words));
        Ok(())
    })?;
    Ok(Some(out))
}

/// The same for bytes, whose table needs no range and fits two shuffles.
fn byte_members(sought: &Array, array: &Array) -> Result<Draft> {
    let (mut set, mut out) = (search::ByteSet::default(), Array::blank(Type::Bit, sought.shape())?);
    in_chunks(array.len(), 1, |part| {
        search::add_bytes(&mut set, &array.bytes()[part]);
        Ok(())
    })?;
    search::byte_members(set, sought.bytes(), out.words_mut());
    Ok(out)
}

/// Whether each of the `sought` is in a very short array of the same type, or of a narrower one.
pub fn among(sought: &Array, few: &Array) -> Result<Option<Draft>> {
    const BYTES: usize = 24;
    let (ty, len) = (sought.ty(), few.len());
    let is_exact = (Type::I8..=Type::I32).contains(&ty) || ty.is_char();
    if !is_exact
        || ty.join(few.ty()) != ty
        || len * ty.width() > BYTES
        || ty.width() == 1 && len > 4 && sought.len() > 256
    {
        return Ok(None);
    }
    let mut out = Array::blank(Type::Bit, sought.shape())?;
    with_items!(sought, items => {
        let others = &mut [T::default(); BYTES][..len];
        few.read(0, others);
        search::among(items, others, out.words_mut())
    });
    Ok(Some(out))
}

/// The first of each value, as bits, if a table can tell. It stops once it has seen every value.
pub fn unique_mask(array: &Array) -> Result<Option<Draft>> {
    let Some((low, size)) = table_for(array, 0) else { return Ok(None) };
    let (mut buffer, mut out) =
        (Buffer::scratch::<u8>(size)?, Array::blank(Type::Bit, &[array.len()])?);
    let (is_new, mut unseen) = (buffer.view_mut::<u8>(size), size - 1);
    is_new.fill(1);
    let mut was_new = true;
    out.words_mut().fill(0);
    with_items!(array, items => for (i, (word, chunk)) in out.words_mut().iter_mut().zip(items.chunks(64)).enumerate() {
        poll_at(i)?;
        let slot = |item: &T| item.to_i32().wrapping_sub(low) as u32 as usize;
        // Once most values have been seen, reading is enough.
        if !was_new && chunk.iter().fold(0, |any, item| any | is_new[slot(item)]) == 0 {
            continue;
        }
        let mut take = |item: &T| std::mem::take(&mut is_new[slot(item)]) as u64;
        *word = chunk.iter().enumerate().fold(0, |word, (i, item)| word | take(item) << i);
        was_new = *word != 0;
        unseen -= word.count_ones() as usize;
        if unseen == 0 {
            break;
        }
    });
    Ok(Some(out))
}

/// Numbers the values in order of first appearance, if a table can. Gives each item's number, and
/// each number's first item.
pub fn classes(array: &Array) -> Result<Option<(Indices, Vec<i32>)>> {
    let Some((low, size)) = table_for(array, 0) else { return Ok(None) };
    let (mut numbers, mut out, mut firsts) =
        (Indices::blank(size)?, Indices::blank(array.len())?, Vec::new());
    let table = &mut *numbers;
    table.fill(-1);
    in_chunks(array.len(), 1, |part| {
        let out = &mut out[part.clone()];
        with_items!(array, items => for ((out, item), i) in out.iter_mut().zip(&items[part.clone()]).zip(part) {
            let number = &mut table[item.to_i32().wrapping_sub(low) as u32 as usize];
            if *number < 0 {
                *number = firsts.len() as i32;
                firsts.push(i as i32);
            }
            *out = *number;
        });
        Ok(())
    })?;
    Ok(Some((out, firsts)))
}
