//! Roll and deal. They use only the generator's raw words, so a seed's numbers never change.

use hashbrown::HashMap;
use rand::Rng;

use super::Settings;
use crate::array::{Array, Indices, Type, Value, by_lane, checked_length, walk};
use crate::base::error::{Error, Result};
use crate::base::limits::{self, Size};
use crate::kernel::bits;
use crate::kernel::lane::{self, Lane};

/// A number below `limit`, each as likely as any other.
#[inline]
fn below(generator: &mut impl Rng, limit: u64) -> u64 {
    loop {
        let wide = generator.next_u64() as u128 * limit as u128;
        if wide as u64 >= limit || wide as u64 >= limit.wrapping_neg() % limit {
            return (wide >> 64) as u64;
        }
    }
}

fn count(value: &Value, what: &str) -> Result<u64> {
    match value.to_integer(what)? {
        count @ 0..=0x20_0000_0000_0000 => Ok(count as u64),
        _ => Err(value.first().refused(&format!("{what} must be from 0 to 2*53"))),
    }
}

/// `?limit`
#[inline(always)]
fn one(generator: &mut impl Rng, origin: i32, limit: u64) -> f64 {
    match limit {
        0 => ((generator.next_u64() >> 12) as i64 as f64 + 0.5) / (1_u64 << 52) as f64,
        _ => (below(generator, limit) + origin as u64) as f64,
    }
}

/// `?⍵`
pub fn roll(settings: &Settings, right: Value) -> Result<Value> {
    let (generator, origin) = (&mut settings.random.borrow_mut().generator, settings.io());
    if let Value::Number(_) = right {
        return Ok(one(generator, origin, count(&right, "the argument of ?")?).into());
    }
    walk::map(right, |limits, in_prototype| {
        if let Some(zeros) =
            limits.as_array().filter(|array| array.ty() == Type::Bit && !in_prototype)
            && bits::count(zeros.words()) == 0
        {
            let mut out = Array::blank(Type::F64, zeros.shape())?;
            limits::in_chunks(zeros.len(), 1, |part| {
                // A copy stays in the processor's registers.
                let mut own = generator.clone();
                out.slice_mut()[part].fill_with(|| one(&mut own, origin, 0));
                *generator = own;
                Ok(())
            })?;
            return Ok(out.finish());
        }
        if let Some(array) =
            limits.as_array().filter(|array| array.ty() > Type::Bit && array.ty().is_integer())
            && let Some((1.., _)) = array.range()
        {
            let mut out = Array::blank(array.ty(), array.shape())?;
            limits::in_chunks(array.len(), 1, |part| {
                by_lane!(integers array.ty(), T => {
                    for (out, limit) in out.slice_mut::<T>()[part.clone()].iter_mut().zip(&array.slice::<T>()[part]) {
                        *out = T::from_i32(below(generator, limit.to_i32() as u64) as i32 + origin);
                    }
                });
                Ok(())
            })?;
            return Ok(out.finish());
        }
        Value::from_fn(limits.shape(), |i| {
            Ok(Value::number(match in_prototype {
                true => 0.0,
                false => one(generator, origin, count(&limits.get(i), "the argument of ?")?),
            }))
        })
    })
}

/// `⍺?⍵`: the start of a shuffle.
pub fn deal(settings: &Settings, left: &Value, right: &Value) -> Result<Value> {
    let (wanted, all) =
        (count(left, "the left argument of ?")?, count(right, "the right argument of ?")?);
    if wanted > all {
        return Err(Error::domain(format!(
            "{wanted} different numbers cannot be dealt from {all}"
        )));
    }
    let (generator, origin) = (&mut settings.random.borrow_mut().generator, settings.io());
    if all / 16 > wanted {
        // Only the cards that have moved are kept.
        limits::check_room(Size(wanted) * 48)?;
        let mut moved: HashMap<u64, u64> = HashMap::new();
        return Value::from_fn(&[checked_length(Size(wanted))?], |i| {
            let (i, j) = (i as u64, i as u64 + below(generator, all - i as u64));
            let top = moved.get(&i).copied().unwrap_or(i);
            Ok(Value::number((moved.insert(j, top).unwrap_or(j) + origin as u64) as f64))
        });
    }
    let mut deck = Indices::blank(checked_length(Size(all))?)?;
    let (cards, len) = (&mut *deck, wanted as usize);
    lane::count_up(cards, 0);
    for i in 0..len {
        limits::poll_at(i)?;
        cards.swap(i, i + below(generator, all - i as u64) as usize);
    }
    deck.to_value(origin, all as usize, &[len])
}
