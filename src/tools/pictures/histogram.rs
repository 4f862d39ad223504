//! Counts numbers into bins. A histogram is then bars: the counts against the bins' middles.

use super::Numbers;
use super::series::{Data, Places};
use crate::array::Value;
use crate::base::error::Result;
use crate::base::limits;

/// Whole numbers have a bin each, if that makes no more bins than this.
const MOST_SINGLE: f64 = 60.0;

/// Bins of one width. A number on a boundary is in the higher bin, unless it is the highest of all.
struct Bins {
    start: f64,
    width: f64,
    count: usize,
}

impl Bins {
    fn choose(series: &[Numbers], wanted: Option<usize>) -> Bins {
        let low = series.iter().fold(f64::MAX, |a, b| a.min(b.low));
        let high = series.iter().fold(f64::MIN, |a, b| a.max(b.high));
        let are_whole = series.iter().all(|it| it.are_whole);
        let share = |count: f64| (high / count - low / count).min(f64::MAX);
        if share(1000.0) < f64::MIN_POSITIVE {
            return Bins { start: low - 0.5, width: 1.0, count: 1 };
        }
        if let Some(count) = wanted {
            return Bins { start: low, width: share(count as f64), count };
        }
        if are_whole && high - low < MOST_SINGLE {
            return Bins { start: low - 0.5, width: 1.0, count: (high - low) as usize + 1 };
        }
        // Rice's rule says how many bins to have. Their width is rounded up to 1, 2 or 5 of a unit.
        let most = series.iter().map(|it| it.len).max().unwrap_or(1);
        let rough = share((2.0 * libm::cbrt(most as f64)).clamp(5.0, 50.0));
        let unit = libm::exp10(libm::log10(rough).floor());
        let width = [1.0, 2.0, 5.0].map(|it| it * unit).into_iter().find(|&it| it >= rough);
        let width = width.unwrap_or(10.0 * unit);
        if are_whole {
            // Each bin must have room for as many whole numbers as the others.
            return Bins {
                start: low - 0.5,
                width,
                count: (high / width - low / width) as usize + 1,
            };
        }
        let start = ((low / width).floor() * width).max(f64::MIN);
        Bins { start, width, count: ((high / width - start / width).ceil() as usize).max(1) }
    }

    /// The allowance keeps 0.3 out of the bin that ends at 3×0.1, which is a little more.
    fn place_of(&self, x: f64) -> usize {
        let place = (x / 2.0 - self.start / 2.0) / self.width * 2.0;
        ((place + 1e-9) as usize).min(self.count - 1)
    }
}

pub fn count(data: Data, wanted: Option<usize>) -> Result<Data> {
    let bins = Bins::choose(&data.series, wanted);
    let counted = |numbers: &Numbers| {
        let mut counts = vec![0_usize; bins.count];
        for i in 0..numbers.len {
            limits::poll_at(i)?;
            counts[bins.place_of(numbers.get(i))] += 1;
        }
        Numbers::all(&Value::vector(counts)?, "")
    };
    let middle =
        |i| (2.0 * (bins.start / 2.0 + (i as f64 + 0.5) * (bins.width / 2.0))).min(f64::MAX);
    let x = Places::Numbers(Numbers::all(&Value::vector((0..bins.count).map(middle))?, "")?);
    let series = data.series.iter().map(counted).collect::<Result<_>>()?;
    let [_, label] = data.labels;
    Ok(Data { series, names: data.names, x, labels: [label, "count".into()] })
}
