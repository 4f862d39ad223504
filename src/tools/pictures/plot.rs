//! `]plot`: chooses the axes for some data, and marks it on them.

use super::series::{Data, Places};
use super::{histogram, marks};
use crate::array::{Value, counted};
use crate::base::error::{Error, Result};
use crate::view::figure::{Axis, Plot, Series};

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Line,
    Bar,
    Scatter,
    Histogram,
}

pub const TYPES: [(&str, Type); 4] = [
    ("line", Type::Line),
    ("bar", Type::Bar),
    ("scatter", Type::Scatter),
    ("histogram", Type::Histogram),
];

/// What the command's modifiers ask for.
pub struct Wishes<'a> {
    pub kind: Type,
    pub title: &'a str,
    /// For X and Y.
    pub labels: [Option<&'a str>; 2],
    /// The names of the series, with commas between.
    pub legend: Option<&'a str>,
    pub bins: Option<usize>,
}

/// The share of its place that a group of bars takes. A histogram's bars touch.
const BAR: f64 = 0.8;

/// `text` is the expression that gave the value.
pub fn plot(value: &Value, text: &str, wishes: &Wishes, origin: usize) -> Result<Plot> {
    let kind = wishes.kind;
    let mut data = Data::read(value, text, kind != Type::Histogram, origin)?;
    if let Some(legend) = wishes.legend {
        data.names = legend.split(',').map(|name| name.trim().into()).collect();
        if data.names.len() != data.series.len() {
            let (names, series) = (counted(data.names.len(), "name"), data.series.len());
            let error = Error::length(format!("-legend has {names} for {series} series"));
            return Err(error.with_hint("Put commas between the names, as in -legend=wins,losses"));
        }
        if let [name] = &data.names[..] {
            data.labels[1] = name.clone();
        }
    }
    if kind == Type::Histogram {
        data = histogram::count(data, wishes.bins)?;
    }

    let longest = data.series.iter().map(|it| it.len).max().unwrap_or(1);
    let has_bars = matches!(kind, Type::Bar | Type::Histogram);
    let (mut x, gap) = x_axis(&data.x, longest, kind);
    let low = data.series.iter().fold(if has_bars { 0.0 } else { f64::MAX }, |a, b| a.min(b.low));
    let high = data.series.iter().fold(if has_bars { 0.0 } else { f64::MIN }, |a, b| a.max(b.high));
    // Some room is left beyond the marks, but bars stand on the axis.
    let spare = |end: f64| if has_bars && end == 0.0 { 0.0 } else { high / 25.0 - low / 25.0 };
    let is_whole = data.series.iter().all(|it| it.are_whole);
    let mut y = Axis::new(low - spare(low), high + spare(high), is_whole);

    let mut series = Vec::new();
    for (k, (numbers, name)) in data.series.iter().zip(data.names).enumerate() {
        let point = |i: usize| [x.fraction(data.x.get(i)), y.fraction(numbers.get(i))];
        let marks = match kind {
            Type::Line if numbers.len > 1 => marks::line(numbers.len, point)?,
            Type::Line | Type::Scatter => marks::dots(numbers.len, point)?,
            Type::Bar | Type::Histogram => {
                // The bars of several series stand side by side.
                let group = x.length(gap) * if kind == Type::Bar { BAR } else { 1.0 };
                let width = group / data.series.len() as f64;
                let (left, ground) = (k as f64 * width - group / 2.0, y.fraction(0.0));
                let bar = |[x, y]: [f64; 2]| [[x + left, ground], [x + left + width, y]];
                marks::bars(numbers.len, |i| bar(point(i)))?
            }
        };
        series.push(Series { name, marks });
    }
    if let Places::Names(names) = data.x {
        x.names = names;
    }
    [x.label, y.label] =
        [0, 1].map(|axis| wishes.labels[axis].unwrap_or(&data.labels[axis]).into());
    Ok(Plot { title: wishes.title.into(), x, y, series })
}

/// The axis along the bottom, and for bars the gap between the nearest two.
fn x_axis(places: &Places, count: usize, kind: Type) -> (Axis, f64) {
    let (low, high, is_whole) = match places {
        Places::Numbers(numbers) => (numbers.low, numbers.high, numbers.are_whole),
        _ => (places.get(0), places.get(count - 1), true),
    };
    let mut gap = 1.0;
    if matches!(places, Places::Numbers(_)) && low < high {
        // Too many bars to sort are too thin for their width to matter.
        let mut sorted: Vec<f64> =
            (0..count.min(marks::MOST_BARS)).map(|i| places.get(i)).collect();
        sorted.sort_by(f64::total_cmp);
        let gaps = sorted.windows(2).map(|two| two[1] - two[0]).filter(|&gap| gap > 0.0);
        gap = gaps.fold((high - low).min(f64::MAX), f64::min);
    }
    let spare = match (kind, places) {
        (Type::Bar | Type::Histogram, _) | (_, Places::Names(_)) => 0.6 * gap,
        (Type::Scatter, _) => high / 40.0 - low / 40.0,
        (Type::Line, _) => 0.0,
    };
    (Axis::new(low - spare, high + spare, is_whole), gap)
}
