//! Takes down what plotters draws as shapes, so that one layout serves for SVG and for text.

use std::convert::Infallible;

use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{BackendColor, BackendCoord, BackendStyle, BackendTextStyle};
use plotters_backend::{DrawingBackend, DrawingErrorKind};

use super::{Geometry, Paint, Point, Shape};

/// Plotters has only whole numbers, so it is given this many for each of our units.
const FINENESS: f64 = 10.0;

type Drawn<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

pub struct Recorder<'a> {
    pub size: Point,
    pub text_height: f64,
    pub shapes: &'a mut Vec<Shape>,
}

/// A length in plotters' units.
pub fn fine(length: f64) -> u32 {
    (length * FINENESS) as u32
}

fn point((x, y): BackendCoord) -> Point {
    [x, y].map(|at| f64::from(at) / FINENESS)
}

/// Plotters knows nothing of themes, so its black stands for the ink.
fn paint(BackendColor { alpha, rgb: (r, g, b) }: BackendColor) -> Paint {
    match (r, g, b) {
        (0, 0, 0) if alpha < 1.0 => Paint::Faint,
        (0, 0, 0) => Paint::Ink,
        _ => Paint::Colour([r, g, b, u8::MAX]),
    }
}

impl Recorder<'_> {
    fn add(&mut self, geometry: Geometry, colour: BackendColor) -> Drawn {
        self.shapes.push(Shape::new(geometry, paint(colour)));
        Ok(())
    }
}

impl DrawingBackend for Recorder<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (fine(self.size[0]), fine(self.size[1]))
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, at: BackendCoord, colour: BackendColor) -> Drawn {
        self.add(Geometry::Line(vec![point(at); 2]), colour)
    }

    fn draw_line<S: BackendStyle>(&mut self, a: BackendCoord, b: BackendCoord, style: &S) -> Drawn {
        self.draw_path([a, b], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawn {
        let points: Vec<Point> = path.into_iter().map(point).collect();
        let geometry = match (paint(style.color()), &points[..]) {
            (Paint::Ink | Paint::Faint, &[from, to]) => Geometry::Rule(from, to),
            _ => Geometry::Line(points),
        };
        self.add(geometry, style.color())
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        top_left: BackendCoord,
        bottom_right: BackendCoord,
        style: &S,
        _: bool,
    ) -> Drawn {
        let (corner, end) = (point(top_left), point(bottom_right));
        let size = [end[0] - corner[0], end[1] - corner[1]];
        self.add(Geometry::Rectangle { corner, size, rounding: 0.0 }, style.color())
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        centre: BackendCoord,
        radius: u32,
        style: &S,
        _: bool,
    ) -> Drawn {
        let radius = f64::from(radius) / FINENESS;
        self.add(Geometry::Circle { centre: point(centre), radius }, style.color())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        let across = match style.anchor().h_pos {
            HPos::Left => 0.0,
            HPos::Center => 0.5,
            HPos::Right => 1.0,
        };
        let down = match style.anchor().v_pos {
            VPos::Top => 0.0,
            VPos::Center => 0.5,
            VPos::Bottom => 1.0,
        };
        self.shapes.push(Shape::text(
            text,
            point(at),
            [across, down],
            self.text_height,
            Paint::Ink,
        ));
        Ok(())
    }

    /// Plotters' own way would ask a browser's page, which a worker does not have.
    fn estimate_text_size<S: BackendTextStyle>(&self, text: &str, _: &S) -> Drawn<(u32, u32)> {
        let length = crate::view::measure::width(text) as f64 * self.text_height / 2.0;
        Ok((fine(length), fine(self.text_height)))
    }
}
