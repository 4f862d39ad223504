//! Turns any number of points into few enough marks to draw.
//!
//! A few points are marked as they are. A great many are inked on a sheet of pixels, and each
//! upright run of ink becomes one stroke. So no spike is lost, as it would be by taking a sample.

use crate::base::error::Result;
use crate::base::limits;
use crate::view::figure::{Marks, Point};

const MOST_CORNERS: usize = 10_000;
const MOST_DOTS: usize = 5000;
pub const MOST_BARS: usize = 1000;

/// Pixels across and up. Dots are two of a line's pixels wide, so their sheet is half as fine.
const FINE: [usize; 2] = [640, 320];
const COARSE: [usize; 2] = [320, 160];

/// A long line is first tried at this many places, and is passed over if they all have ink.
const SAMPLES: usize = 8;

type Pixel = [usize; 2];

struct Sheet {
    size: [usize; 2],
    /// Column by column.
    ink: Vec<bool>,
}

impl Sheet {
    fn new(size: [usize; 2]) -> Sheet {
        Sheet { size, ink: vec![false; size[0] * size[1]] }
    }

    fn pixel(&self, point: Point) -> Pixel {
        [0, 1]
            .map(|axis| ((point[axis] * self.size[axis] as f64) as usize).min(self.size[axis] - 1))
    }

    /// Inks a column from one height to another.
    fn upright(&mut self, x: usize, from: usize, to: usize) {
        self.ink[x * self.size[1]..][from.min(to)..=from.max(to)].fill(true);
    }

    fn join(&mut self, from: Pixel, to: Pixel) {
        if from[0] == to[0] {
            return self.upright(from[0], from[1], to[1]);
        }
        let height = self.size[1];
        let place = |step: usize, steps: usize| {
            let [x, y] = [0, 1].map(|axis| (from[axis] * (steps - step) + to[axis] * step) / steps);
            x * height + y
        };
        let steps = from[0].abs_diff(to[0]).max(from[1].abs_diff(to[1]));
        let is_neighbour = from[0].abs_diff(to[0]) == 1;
        if is_neighbour || !(0..=SAMPLES).all(|step| self.ink[place(step, SAMPLES)]) {
            (0..=steps).for_each(|step| self.ink[place(step, steps)] = true);
        }
    }

    fn strokes(&self) -> Marks {
        let middle =
            |pixel: Pixel| [0, 1].map(|axis| (pixel[axis] as f64 + 0.5) / self.size[axis] as f64);
        let mut strokes = Vec::new();
        for (x, column) in self.ink.chunks(self.size[1]).enumerate() {
            let mut y = 0;
            for run in column.chunk_by(PartialEq::eq) {
                if run[0] {
                    strokes.push(vec![middle([x, y]), middle([x, y + run.len() - 1])]);
                }
                y += run.len();
            }
        }
        Marks::Lines(strokes)
    }
}

pub fn line(count: usize, point: impl Fn(usize) -> Point) -> Result<Marks> {
    let mut sheet = Sheet::new(FINE);
    let (mut corners, mut last) = (vec![point(0)], sheet.pixel(point(0)));
    for i in 1..count {
        limits::poll_at(i)?;
        let here = point(i);
        let pixel = sheet.pixel(here);
        if pixel != last || i == count - 1 {
            sheet.join(last, pixel);
            last = pixel;
            corners.extend((corners.len() <= MOST_CORNERS).then_some(here));
        }
    }
    // A smooth curve has few corners, however many points it has.
    Ok(if corners.len() <= MOST_CORNERS { Marks::Lines(vec![corners]) } else { sheet.strokes() })
}

pub fn dots(count: usize, point: impl Fn(usize) -> Point) -> Result<Marks> {
    let (mut sheet, mut dots) = (Sheet::new(COARSE), Vec::new());
    for i in 0..count {
        limits::poll_at(i)?;
        let [x, y] = sheet.pixel(point(i));
        let is_new = !std::mem::replace(&mut sheet.ink[x * COARSE[1] + y], true);
        if is_new && dots.len() <= MOST_DOTS {
            dots.push(point(i));
        }
    }
    Ok(if dots.len() <= MOST_DOTS { Marks::Dots(dots) } else { sheet.strokes() })
}

pub fn bars(count: usize, bar: impl Fn(usize) -> [Point; 2]) -> Result<Marks> {
    if count <= MOST_BARS {
        return Ok(Marks::Bars((0..count).map(bar).collect()));
    }
    let mut sheet = Sheet::new(FINE);
    for i in 0..count {
        limits::poll_at(i)?;
        let [foot, top] = bar(i).map(|corner| sheet.pixel(corner));
        sheet.upright((foot[0] + top[0]) / 2, foot[1], top[1]);
    }
    Ok(sheet.strokes())
}
