//! The numbers along one side of a plot.

use std::ops::Range;

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint, Ranged};
use plotters::coord::types::{RangedCoordf64, RangedCoordi32};

use crate::display::number;
use crate::view::measure::{clip, width};

/// The most of a name that is shown under a bar.
const LONGEST_NAME: usize = 16;

#[derive(Clone, Default)]
pub struct Axis {
    low: f64,
    high: f64,
    /// Whether only whole numbers are to be marked.
    is_whole: bool,
    /// If there are any, these are shown for 0, 1, 2 and so on.
    pub names: Vec<String>,
    pub label: String,
}

impl Axis {
    /// Numbers too close to tell apart are put in the middle of an axis.
    pub fn new(low: f64, high: f64, is_whole: bool) -> Axis {
        let (low, high) = (low.max(f64::MIN), high.min(f64::MAX));
        let size = low.abs().max(high.abs());
        let spare = match size {
            _ if high - low > (size * 1e-13).max(1e-300) => 0.0,
            ..1e-290 => 1.0,
            _ if is_whole => (size / 10.0).ceil(),
            _ => size / 10.0,
        };
        let (low, high) = ((low - spare).max(f64::MIN), (high + spare).min(f64::MAX));
        Axis { low, high, is_whole, ..Axis::default() }
    }

    /// How far along a number is, from 0 to 1. Halves are used, since they cannot overflow.
    pub fn fraction(&self, x: f64) -> f64 {
        (x / 2.0 - self.low / 2.0) / (self.high / 2.0 - self.low / 2.0)
    }

    /// What share of the axis a difference of two numbers is.
    pub fn length(&self, difference: f64) -> f64 {
        difference / 2.0 / (self.high / 2.0 - self.low / 2.0)
    }

    /// At most `most` round numbers, each with how far along it is.
    pub(super) fn ticks(&self, most: usize) -> Ticks {
        let numbers = if self.names.is_empty() {
            self.round_numbers(most.max(2))
        } else {
            let step = self.names.len().div_ceil(most.max(1));
            (0..self.names.len()).step_by(step).map(|i| i as f64).collect()
        };
        let words = |x: f64| match self.names.get(x as usize) {
            Some(name) => clip(name, LONGEST_NAME),
            None => number(x + 0.0, 15),
        };
        Ticks(numbers.into_iter().map(|x| (self.fraction(x), words(x))).collect())
    }

    /// As many ticks as can stand side by side in so many characters.
    pub(super) fn ticks_across(&self, room: usize) -> Ticks {
        let most = if self.names.is_empty() { 15 } else { self.names.len().min(room / 2) };
        let fits = |ticks: &Ticks| {
            let apart = |two: &[(f64, String)]| (two[1].0 - two[0].0) * room as f64;
            let gap = if self.names.is_empty() { 2 } else { 1 };
            ticks.0.windows(2).all(|two| apart(two) >= (ticks.widest() + gap) as f64)
        };
        (1..=most).rev().map(|most| self.ticks(most)).find(fits).unwrap_or_else(|| self.ticks(1))
    }

    fn round_numbers(&self, most: usize) -> Vec<f64> {
        let Axis { low, high, .. } = *self;
        if self.is_whole && high - low < most as f64 && low.abs() < 1e9 {
            let wholes = RangedCoordi32::from(low.ceil() as i32..high.floor() as i32);
            return wholes.key_points(most).into_iter().map(f64::from).collect();
        }
        // Plotters is reliable only for modest numbers. So 5.3E9 to 5.7E9 is put to it as 53 to 57.
        let unit = libm::exp10(libm::log10(high / 2.0 - low / 2.0).floor());
        let base = (low / unit / 100.0).floor() * 100.0;
        let modest = RangedCoordf64::from(low / unit - base..high / unit - base).key_points(most);
        let mut numbers: Vec<f64> =
            modest.into_iter().map(|x| ((x + base) * 100.0).round() / 100.0 * unit).collect();
        numbers.retain(|x| x.is_finite() && (!self.is_whole || (x - x.round()).abs() < 1e-6));
        numbers
    }
}

/// An axis as plotters sees it: fractions from 0 to 1, some of which have words.
#[derive(Clone)]
pub(super) struct Ticks(Vec<(f64, String)>);

impl Ticks {
    pub fn widest(&self) -> usize {
        self.0.iter().map(|tick| width(&tick.1)).max().unwrap_or(0)
    }

    pub fn words_at(&self, fraction: f64) -> String {
        self.0.iter().find(|tick| tick.0 == fraction).map(|tick| tick.1.clone()).unwrap_or_default()
    }
}

impl Ranged for Ticks {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, fraction: &f64, limits: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.range()).map(&fraction.clamp(0.0, 1.0), limits)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let is_wanted = !hint.weight().allow_light_points();
        self.0.iter().filter(|_| is_wanted).map(|tick| tick.0).collect()
    }

    fn range(&self) -> Range<f64> {
        0.0..1.0
    }
}
