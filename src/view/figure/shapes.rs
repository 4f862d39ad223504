//! Rectangles, circles, lines and text.

use std::rc::Rc;

use crate::view::measure::width;

/// Across and down, from the top left corner. In a browser the unit is a pixel.
pub type Point = [f64; 2];

/// The size of a character in a terminal, and of ordinary text anywhere.
pub const CELL: Point = [10.0, 20.0];

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Paint {
    #[default]
    None,
    /// The colour of the text around the picture, whether the theme is light or dark.
    Ink,
    /// A tint of that.
    Faint,
    /// Red, green, blue and opacity.
    Colour([u8; 4]),
}

#[derive(Clone)]
pub enum Geometry {
    /// `rounding` is the radius of its corners.
    Rectangle {
        corner: Point,
        size: Point,
        rounding: f64,
    },
    Circle {
        centre: Point,
        radius: f64,
    },
    /// Goes through the points in turn.
    Line(Vec<Point>),
    /// A thin line that is level or upright, such as an axis.
    Rule(Point, Point),
    /// One line, whose characters are half as wide as they are high. A terminal has just one size
    /// of text, and keeps in place the point that is the fraction `hold` of the way along.
    Text {
        corner: Point,
        height: f64,
        hold: f64,
        text: String,
    },
}

#[derive(Clone)]
pub struct Shape {
    pub geometry: Geometry,
    /// The colour of the inside, or of a line or text.
    pub paint: Paint,
    pub edge: Paint,
    /// The APL that a click enters.
    pub line: Option<Rc<str>>,
}

/// Text without the characters that would be orders to a terminal, or that XML forbids.
pub fn legible(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

impl Paint {
    pub fn of(colour: colorous::Color) -> Paint {
        Paint::Colour([colour.r, colour.g, colour.b, u8::MAX])
    }

    /// From 0 for black to 1 for white, if it is a colour that hides what is under it.
    pub fn lightness(self) -> Option<f64> {
        let Paint::Colour([r, g, b, 128..=255]) = self else { return None };
        Some((0.299 * f64::from(r) + 0.587 * f64::from(g) + 0.114 * f64::from(b)) / 255.0)
    }

    /// What text on this paint should be, to be readable.
    pub fn contrast(self) -> Paint {
        match self.lightness() {
            Some(0.55..) => Paint::Colour([0, 0, 0, 255]),
            Some(_) => Paint::Colour([255; 4]),
            None => Paint::Ink,
        }
    }
}

impl Shape {
    pub fn new(geometry: Geometry, paint: Paint) -> Shape {
        Shape { geometry, paint, edge: Paint::None, line: None }
    }

    pub fn rectangle(corner: Point, size: Point, paint: Paint) -> Shape {
        Shape::new(Geometry::Rectangle { corner, size, rounding: 0.0 }, paint)
    }

    /// `hold` says which part of the text is at the point: `[0, 0]` is its top left corner, and
    /// `[0.5, 0.5]` is its middle.
    pub fn text(text: &str, [x, y]: Point, hold: Point, height: f64, paint: Paint) -> Shape {
        let text = legible(text);
        let corner = [x - hold[0] * width(&text) as f64 * height / 2.0, y - hold[1] * height];
        Shape::new(Geometry::Text { corner, height, hold: hold[0], text }, paint)
    }

    /// The top left and the bottom right corner of a box round it.
    pub fn bounds(&self) -> [Point; 2] {
        match &self.geometry {
            &Geometry::Rectangle { corner: [x, y], size, .. } => {
                [[x, y], [x + size[0], y + size[1]]]
            }
            Geometry::Circle { centre, radius } => {
                [centre.map(|at| at - radius), centre.map(|at| at + radius)]
            }
            Geometry::Line(points) => box_round(points.iter().copied()),
            &Geometry::Rule(from, to) => box_round([from, to].into_iter()),
            Geometry::Text { corner: [x, y], height, text, .. } => {
                [[*x, *y], [x + width(text) as f64 * height / 2.0, y + height]]
            }
        }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.geometry, Geometry::Text { .. })
    }
}

pub fn box_round(points: impl Iterator<Item = Point>) -> [Point; 2] {
    points.fold([[f64::MAX; 2], [f64::MIN; 2]], |[low, high], [x, y]| {
        [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
    })
}

/// The corners of a drawing: a box round all of its shapes and the point `0 0`.
pub fn extent(shapes: &[Shape]) -> [Point; 2] {
    box_round(shapes.iter().flat_map(Shape::bounds).chain([[0.0; 2], [1.0; 2]]))
}
