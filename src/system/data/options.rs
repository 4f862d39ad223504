//! Reads the options that `⍠` gave a function.

use std::ops::RangeInclusive;

use crate::array::{Value, number_text};
use crate::base::error::{Error, Result, excerpt};
use crate::base::limits::{self, List, Size};
use crate::runtime::Options;

/// Options whose names are known to be right.
pub struct Variant(Vec<(&'static str, Value)>);

impl Variant {
    /// The first of the `known` names is the principal option.
    pub fn new(function: &str, known: &[&'static str], options: Options) -> Result<Variant> {
        let check = |(name, value): (Option<String>, Value)| {
            let name = name.as_deref().unwrap_or(known[0]);
            let found = known.iter().find(|&&known| known == name).ok_or_else(|| {
                Error::domain(format!("{function} has no option '{name}'"))
                    .with_hint(format!("Its options are {}.", known.join(", ")))
            })?;
            Ok((*found, value))
        };
        options.into_iter().map(check).collect::<Result<_>>().map(Variant)
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.iter().rev().find(|option| option.0 == name).map(|option| &option.1)
    }

    pub fn flag(&self, name: &str, default: bool) -> Result<bool> {
        self.get(name).map_or(Ok(default), |value| value.to_boolean(&what(name)))
    }

    pub fn integer(&self, name: &str, range: RangeInclusive<i64>, default: i64) -> Result<i64> {
        let Some(value) = self.get(name) else { return Ok(default) };
        within(value.to_integer(&what(name))?, range, &what(name))
    }

    /// Whole numbers that are not negative, of which there are none by default.
    pub fn counts(&self, name: &str, range: RangeInclusive<i64>) -> Result<List<usize>> {
        let Some(value) = self.get(name) else { return Ok(List::new()) };
        List::collect(each_within(value, range, &what(name))?.map(|n| Ok(n? as usize)))
    }

    /// One of some words, of which the first is the default.
    pub fn word(&self, name: &str, words: &[&'static str]) -> Result<&'static str> {
        let Some(value) = self.get(name) else { return Ok(words[0]) };
        let given = value.to_working_text(&what(name))?;
        words.iter().copied().find(|&word| word == &*given).ok_or_else(|| {
            let (words, given) = (words.join("' '"), excerpt(&given));
            Error::domain(format!("{} must be one of '{words}', but is '{given}'", what(name)))
        })
    }

    /// A character, or none if the option is empty.
    pub fn character(&self, name: &str, default: Option<char>) -> Result<Option<char>> {
        let Some(value) = self.get(name) else { return Ok(default) };
        if value.len() > 1 {
            let (what, given) = (what(name), value.describe());
            return Err(Error::domain(format!("{what} must be one character, but is {given}")));
        }
        Ok(value.to_text(&what(name))?.chars().next())
    }
}

fn what(name: &str) -> String {
    format!("the option {name}")
}

/// `n`, if it is in the range.
pub fn within(n: i64, range: RangeInclusive<i64>, what: &str) -> Result<i64> {
    if range.contains(&n) {
        return Ok(n);
    }
    let [low, high, n] = [*range.start(), *range.end(), n].map(|n| number_text(n as f64));
    Err(Error::domain(format!("{what} must be from {low} to {high}, not {n}")))
}

/// The whole numbers in a scalar or a vector, if they are all in the range.
pub fn all_within(value: &Value, range: RangeInclusive<i64>, what: &str) -> Result<Vec<i64>> {
    limits::check_room(Size::of::<i64>(value.len()))?;
    each_within(value, range, what)?.collect()
}

/// The same numbers, one at a time.
pub fn each_within(
    value: &Value,
    range: RangeInclusive<i64>,
    what: &str,
) -> Result<impl Iterator<Item = Result<i64>>> {
    value.require_vector(what)?;
    Ok(value.items().map(move |item| within(item.whole_item(what)?, range.clone(), what)))
}
