//! Lays a plot out. Plotters places its axes, their numbers and the marks.
//!
//! ```text
//!            title
//! y's label          ── a  ── b
//! 10┤      ╱
//!  5┤ ╱╲  ╱
//!   └─┬───┬───┬
//!     1   2   3
//!     x's label
//! ```

use plotters::prelude::{BLACK, ChartBuilder, Circle, Color, IntoDrawingArea};
use plotters::prelude::{PathElement, RGBColor, Rectangle};

use super::recorder::{Recorder, fine};
use super::{Axis, CELL, Geometry, Paint, Point, Shape};
use crate::view::measure::{clip, width};

pub struct Plot {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    /// There are no more of them than there are colours.
    pub series: Vec<Series>,
}

pub struct Series {
    pub name: String,
    pub marks: Marks,
}

/// Each point is how far along each axis it is, from 0 to 1.
pub enum Marks {
    /// Each goes through its points in turn.
    Lines(Vec<Vec<Point>>),
    Dots(Vec<Point>),
    /// Opposite corners.
    Bars(Vec<[Point; 2]>),
}

/// The most of a series' name that the legend shows.
const LONGEST_NAME: usize = 20;

impl Plot {
    pub const COLOURS: [colorous::Color; 10] = colorous::CATEGORY10;

    /// The shapes that fill a space of this size. Text has bigger letters than SVG, and no grid.
    pub fn lay_out(&self, size: Point, is_text: bool) -> Vec<Shape> {
        let height = if is_text { CELL[1] } else { 16.0 };
        let (letter, row) = (height / 2.0, if is_text { height } else { 24.0 });
        let room = (size[0] / letter) as usize;
        let line = |words: &str, at: Point, hold: f64, height: f64| {
            let room = (size[0] / height * 2.0) as usize;
            Shape::text(&clip(words, room), at, [hold, 0.0], height, Paint::Ink)
        };

        let (mut shapes, mut top) = (Vec::new(), 0.0);
        if !self.title.is_empty() {
            shapes.push(line(&self.title, [size[0] / 2.0, 0.0], 0.5, CELL[1]));
            top += row;
        }
        if self.series.len() > 1 {
            top += self.legend(&mut shapes, top, room, [letter, row]);
        }
        if !self.y.label.is_empty() {
            shapes.push(line(&self.y.label, [0.0, top], 0.0, height));
            top += row;
        }
        top += if is_text { 0.0 } else { 6.0 };
        let bottom = if is_text { 3.0 * row } else { 2.2 * row };

        let y = self.y.ticks(((size[1] - top - bottom) / 40.0).clamp(3.0, 11.0) as usize);
        let left = (y.widest() + if is_text { 1 } else { 2 }) as f64 * letter;
        // The last number along the bottom may stand out at the right, by half of its length.
        let right = (self.x.ticks(8).widest() / 2 + 1) as f64 * letter;
        let x = self.x.ticks_across(((size[0] - left - right) / letter) as usize);
        let middle = (left + size[0] - right) / 2.0;
        shapes.push(line(&self.x.label, [middle, size[1] - height], 0.5, height));

        if is_text {
            // Plotters' axes stop just short of their corner, which in text is a whole character.
            let corner = [left - 1.0, size[1] - bottom + 1.0];
            let ends = [[corner[0], top], [left + 1.0, corner[1]]];
            shapes.extend(ends.map(|end| Shape::new(Geometry::Rule(corner, end), Paint::Ink)));
        }
        // In SVG, a hair's breadth parts bars that touch.
        let hair: f64 = if is_text { 0.0 } else { 0.5 / size[0] };
        let parted = |[[left, foot], [right, top]]: [Point; 2]| {
            let hair = hair.min((right - left) / 10.0);
            // However short a bar is, it can be told from none.
            let height = if top == foot { 0.0 } else { (top - foot).abs().max(1.0 / size[1]) };
            [(left + hair, foot), (right - hair, foot + height.copysign(top - foot))]
        };

        let area = Recorder { size, text_height: height, shapes: &mut shapes }.into_drawing_area();
        // A recorder never fails.
        if let Ok(mut chart) = ChartBuilder::on(&area)
            .margin_top(fine(top))
            .margin_right(fine(right))
            .x_label_area_size(fine(bottom))
            .y_label_area_size(fine(left))
            .build_cartesian_2d(x.clone(), y.clone())
        {
            let mut mesh = chart.configure_mesh();
            if is_text {
                mesh.disable_mesh();
            }
            _ = mesh
                .bold_line_style(BLACK.mix(0.1))
                .set_all_tick_mark_size(fine(5.0))
                .x_label_formatter(&|at| x.words_at(*at))
                .y_label_formatter(&|at| y.words_at(*at))
                .draw();
            for (series, colour) in self.series.iter().zip(Plot::COLOURS) {
                let (colour, pair) = (RGBColor(colour.r, colour.g, colour.b), <(f64, f64)>::from);
                let path = |line: &Vec<Point>| line.iter().copied().map(pair).collect::<Vec<_>>();
                _ =
                    match &series.marks {
                        Marks::Lines(lines) => chart
                            .draw_series(lines.iter().map(|it| PathElement::new(path(it), colour))),
                        Marks::Dots(dots) => {
                            let radius = fine(if dots.len() < 300 { 3.5 } else { 2.0 });
                            chart.draw_series(
                                dots.iter().map(|&it| Circle::new(pair(it), radius, colour)),
                            )
                        }
                        Marks::Bars(bars) => chart
                            .draw_series(bars.iter().map(|&it| Rectangle::new(parted(it), colour))),
                    };
            }
        }
        drop(area);
        shapes
    }

    /// Adds a sample of each series and its name, and gives the height that they take.
    fn legend(&self, shapes: &mut Vec<Shape>, top: f64, room: usize, [letter, row]: Point) -> f64 {
        let (mut column, mut y) = (0, top);
        for (series, colour) in self.series.iter().zip(Plot::COLOURS) {
            let name = clip(&series.name, LONGEST_NAME);
            if column > 0 && column + 3 + width(&name) > room {
                (column, y) = (0, y + row);
            }
            let (x, middle) = (column as f64 * letter, y + letter);
            let sample = match series.marks {
                Marks::Lines(_) => Geometry::Line(vec![[x, middle], [x + 1.9 * letter, middle]]),
                Marks::Dots(_) => {
                    Geometry::Circle { centre: [x + 1.2 * letter, middle], radius: 3.5 }
                }
                Marks::Bars(_) => {
                    Geometry::Rectangle { corner: [x, y], size: [2.0 * letter; 2], rounding: 0.0 }
                }
            };
            shapes.push(Shape::new(sample, Paint::of(colour)));
            shapes.push(Shape::text(
                &name,
                [x + 3.0 * letter, y],
                [0.0; 2],
                2.0 * letter,
                Paint::Ink,
            ));
            column += 3 + width(&name) + 3;
        }
        y + row - top
    }
}
