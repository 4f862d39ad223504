//! Encode and decode: digits under their bases and their weights.

use super::folds::working;
use super::grid::{Grid, each_labelled};
use super::{Canvas, ITEM, WORKINGS};
use crate::array::Value;

/// More digits than this would not fit in any line.
const DIGITS: usize = 200;

impl Canvas {
    pub fn encode(&self, bases: &Value, numbers: &Value, digits: &Value) -> Option<Vec<String>> {
        let mut lines = self.digits(bases, digits, numbers, bases.len(), "←")?;
        let weights = weights(bases, bases.len())?;
        let worth =
            |(i, weight): (usize, &f64)| Some(digits.get(i * numbers.len()).as_real()? * weight);
        let total = weights.iter().enumerate().map(worth).sum::<Option<f64>>()?;
        let number = numbers.first().as_real()?;
        if (number - total).abs() >= 1.0 && number.abs() < 1e15 {
            let (number, total) = (self.cell(&numbers.first()), self.cell(&Value::number(total)));
            lines.push(format!("{number} does not fit, so its digits are those of {total}"));
        }
        Some(lines)
    }

    pub fn decode(&self, bases: &Value, digits: &Value, numbers: &Value) -> Option<Vec<String>> {
        let count = if digits.tally() == 1 { bases.len() } else { digits.tally() };
        self.digits(bases, digits, numbers, count, "→")
    }

    /// The digits of each number go down a column of `digits`, and are drawn across a row.
    fn digits(
        &self,
        bases: &Value,
        digits: &Value,
        numbers: &Value,
        count: usize,
        arrow: &str,
    ) -> Option<Vec<String>> {
        if bases.rank() > 1
            || bases.is_empty()
            || numbers.is_empty()
            || !(1..=DIGITS).contains(&count)
        {
            return None;
        }
        let (weights, rows) = (weights(bases, count)?, numbers.len().min(WORKINGS));
        let digit = |place: usize, number: usize| {
            digits.get((place * numbers.len() + number) % digits.len())
        };
        let weight = |place: usize| self.cell(&Value::number(weights[place]));
        let grid = Grid::fit(0..count, self.room.saturating_sub(ITEM + 12), |place| {
            let heads = [self.cell(&bases.get_extended(place)), weight(place)];
            heads.into_iter().chain((0..rows).map(|row| self.cell(&digit(place, row)))).collect()
        });
        let labels = [&["base", "weight", "digits"][..], &[""; WORKINGS]].concat();
        let mut lines = each_labelled(&labels, &grid.rows);
        for (line, number) in lines[2..].iter_mut().zip(numbers.items()) {
            *line += &format!("  {arrow} {}", self.cell(&number));
        }
        lines.extend((rows < numbers.len()).then(|| format!("… {} numbers in all", numbers.len())));
        let term = |place: usize| format!("({}×{})", self.cell(&digit(place, 0)), weight(place));
        let first = if numbers.len() > 1 { "the first is " } else { "that is, " };
        lines.push(format!("{first}{}", working("+", count, self.room.saturating_sub(14), term)));
        Some(lines)
    }
}

/// What a 1 is worth in each place: the product of the bases to its right.
fn weights(bases: &Value, count: usize) -> Option<Vec<f64>> {
    let mut weights = vec![1.0; count];
    for place in (1..count).rev() {
        weights[place - 1] = weights[place] * bases.get_extended(place).as_real()?;
    }
    weights.iter().all(|weight| weight.is_finite()).then_some(weights)
}
