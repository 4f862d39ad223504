//! Makes figures of arrays, for `]plot` and `]view`.

mod histogram;
pub mod image;
mod marks;
pub mod plot;
mod series;

use crate::array::Value;
use crate::base::error::{Error, Result};
use crate::base::limits;

/// Some of an array's items, evenly spaced in its ravel. They are all real numbers.
#[derive(Clone)]
struct Numbers {
    array: Value,
    start: usize,
    step: usize,
    len: usize,
    low: f64,
    high: f64,
    are_whole: bool,
}

impl Numbers {
    /// `what` is what a message calls the array.
    fn new(array: &Value, start: usize, step: usize, len: usize, what: &str) -> Result<Numbers> {
        let (mut low, mut high, mut are_whole) = (f64::MAX, f64::MIN, true);
        for i in 0..len {
            limits::poll_at(i)?;
            let item = array.get(start + i * step);
            let Some(x) = item.as_real() else { return Err(not_a_number(&item, what)) };
            (low, high, are_whole) = (low.min(x), high.max(x), are_whole && x == x.floor());
        }
        Ok(Numbers { array: array.clone(), start, step, len, low, high, are_whole })
    }

    fn all(array: &Value, what: &str) -> Result<Numbers> {
        Numbers::new(array, 0, 1, array.len(), what)
    }

    fn get(&self, i: usize) -> f64 {
        self.array.get(self.start + i * self.step).as_real().unwrap_or_default()
    }
}

fn not_a_number(item: &Value, what: &str) -> Error {
    let error =
        Error::domain(format!("{what} must hold real numbers, but has {}", item.describe()));
    match item {
        Value::Complex(_) => {
            error.with_hint("9○ gives the real parts, 11○ the imaginary, and | the sizes.")
        }
        Value::Array(_) => error.with_hint("∊ makes one vector of a nested array, and ↑ a matrix."),
        _ => error,
    }
}
