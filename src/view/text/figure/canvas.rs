//! Paints shapes on a grid of characters.
//!
//! A cell has two halves that can be filled, `▀` and `▄`. Over them it may have one mark: a letter,
//! a piece of a box such as `┤`, or up to eight braille dots such as `⡠`.

use super::letters::{DOTS, Letter, braille};
use crate::view::figure::{CELL, Geometry, Paint, Point, Shape};
use crate::view::measure::{columns_of, width};

/// The arms of a piece of a box, and the piece for each sum of them.
const LEFT: u8 = 1;
const RIGHT: u8 = 2;
const UP: u8 = 4;
const DOWN: u8 = 8;
const PIECES: [char; 16] =
    [' ', '─', '─', '─', '│', '┘', '└', '┴', '│', '┐', '┌', '┬', '│', '┤', '├', '┼'];

const EIGHTHS: [char; 7] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇'];

/// With no colours, these tell fills apart, and series.
const SHADES: [char; 10] = ['█', '░', '▓', '▒', '#', '=', '/', 'o', ':', '%'];
const MARKERS: [char; 10] = ['•', '+', 'o', '×', '*', '#', '=', '%', '@', '~'];

#[derive(Clone, Copy, Default)]
enum Mark {
    #[default]
    None,
    Letter(char),
    /// The second column of a wide letter.
    Covered,
    Arms(u8),
    Dots(u8),
    /// The top of a bar, which fills so many eighths of the cell.
    Eighths(usize),
}

#[derive(Clone, Copy, Default)]
struct Cell {
    halves: [Paint; 2],
    mark: Mark,
    ink: Paint,
}

pub struct Canvas {
    cells: Vec<Cell>,
    /// Columns and rows.
    size: [usize; 2],
    /// The point of the drawing that is at the top left.
    corner: Point,
    scale: f64,
    /// The first few paints of the fills and the dots, in the order in which they came.
    paints: Vec<Paint>,
}

impl Canvas {
    pub fn new(size: [usize; 2], corner: Point, scale: f64) -> Canvas {
        let cells = vec![Cell::default(); size[0] * size[1]];
        Canvas { cells, size, corner, scale, paints: Vec::new() }
    }

    /// A point of the drawing, in columns and rows.
    fn place(&self, point: Point) -> Point {
        [0, 1].map(|axis| (point[axis] - self.corner[axis]) * self.scale / CELL[axis])
    }

    /// The column and the row of a place. One on the far edge is in the last cell.
    fn cell_of(&self, place: Point) -> [usize; 2] {
        [0, 1].map(|axis| (place[axis] as usize).min(self.size[axis] - 1))
    }

    fn cell(&mut self, [column, row]: [usize; 2]) -> &mut Cell {
        &mut self.cells[row * self.size[0] + column]
    }

    fn note(&mut self, paint: Paint) {
        if is_dark(paint) && self.paints.len() < SHADES.len() && !self.paints.contains(&paint) {
            self.paints.push(paint);
        }
    }

    pub fn draw(&mut self, shape: &Shape) {
        let Shape { paint, edge, .. } = *shape;
        let [low, high] = shape.bounds().map(|corner| self.place(corner));
        let middle = [0, 1].map(|axis| (low[axis] + high[axis]) / 2.0);
        let radii = [0, 1].map(|axis| (high[axis] - low[axis]) / 2.0);
        match &shape.geometry {
            _ if paint == Paint::None && edge == Paint::None => {}
            Geometry::Text { text, hold, .. } => {
                let spare = high[0] - low[0] - width(text) as f64;
                self.write(text, [low[0] + hold * spare, middle[1]], paint);
            }
            Geometry::Rule(..) => self.rule(self.cell_of(low), self.cell_of(high), paint),
            Geometry::Line(points) => {
                for ends in points.windows(2) {
                    self.line(self.place(ends[0]), self.place(ends[1]), paint);
                }
            }
            Geometry::Rectangle { .. } if edge != Paint::None => self.frame(low, high, paint, edge),
            Geometry::Rectangle { .. } => self.fill(low, high, paint, |_| true),
            Geometry::Circle { .. } if radii[0] < 0.5 => {
                let paint = if paint == Paint::None { edge } else { paint };
                // A dot of the usual size is a few braille dots, or it would be too faint.
                let reach = if radii[0] > 0.3 { 0.25 } else { 0.0 };
                for [x, y] in [[-1.0, -0.5], [1.0, -0.5], [-1.0, 0.5], [1.0, 0.5]] {
                    self.dot([middle[0] + x * reach, middle[1] + y * reach], paint);
                }
            }
            Geometry::Circle { .. } => {
                let from_middle = |at: Point, axis: usize| (at[axis] - middle[axis]) / radii[axis];
                self.fill(low, high, paint, |at| {
                    from_middle(at, 0).hypot(from_middle(at, 1)) <= 1.0
                });
                if edge != Paint::None {
                    let steps = (radii[0] * 16.0) as usize + 8;
                    for step in 0..steps {
                        let (y, x) =
                            libm::sincos(std::f64::consts::TAU * step as f64 / steps as f64);
                        self.dot([middle[0] + x * radii[0], middle[1] + y * radii[1]], edge);
                    }
                }
            }
        }
    }

    /// A shape of a plot. The tops of its bars are finer than those of other rectangles.
    pub fn draw_plotted(&mut self, shape: &Shape) {
        self.draw(shape);
        let [low, high] = shape.bounds().map(|corner| self.place(corner));
        let row = self.cell_of(low)[1];
        let eighths = (((row + 1) as f64 - low[1]) * 8.0).round().clamp(1.0, 8.0) as usize;
        let is_bar = matches!(shape.geometry, Geometry::Rectangle { .. }) && low[1] < high[1];
        if is_bar && eighths < 8 && high[1] > row as f64 + 0.9 {
            for column in span(low[0], high[0], self.size[0]) {
                let mark = Mark::Eighths(eighths);
                *self.cell([column, row]) = Cell { mark, ink: shape.paint, ..Cell::default() };
            }
        }
    }

    /// Fills the halves whose middles are inside.
    fn fill(&mut self, low: Point, high: Point, paint: Paint, is_inside: impl Fn(Point) -> bool) {
        if paint == Paint::None || low[0] == high[0] || low[1] == high[1] {
            return;
        }
        self.note(paint);
        for half in span(2.0 * low[1], 2.0 * high[1], 2 * self.size[1]) {
            for column in span(low[0], high[0], self.size[0]) {
                if is_inside([column as f64 + 0.5, (half as f64 + 0.5) / 2.0]) {
                    let cell = self.cell([column, half / 2]);
                    (cell.halves[half % 2], cell.mark) = (paint, Mark::None);
                }
            }
        }
    }

    /// A rectangle with an edge, which takes whole cells.
    fn frame(&mut self, low: Point, high: Point, paint: Paint, edge: Paint) {
        let [left, top] = self.cell_of(low);
        let [right, bottom] = self.cell_of(high.map(|at| at - 1e-6));
        let (right, bottom) = (right.max(left), bottom.max(top));
        let corners = [[left, top], [right + 1, bottom + 1]].map(|at| at.map(|it| it as f64));
        self.fill(corners[0], corners[1], paint, |_| true);
        self.rule([left, top], [right, top], edge);
        self.rule([left, bottom], [right, bottom], edge);
        self.rule([left, top], [left, bottom], edge);
        self.rule([right, top], [right, bottom], edge);
    }

    /// Joins the cells along a row or down a column.
    fn rule(&mut self, from: [usize; 2], to: [usize; 2], paint: Paint) {
        for row in from[1]..=to[1] {
            for column in from[0]..=to[0] {
                let sides = [
                    (LEFT, column > from[0]),
                    (RIGHT, column < to[0]),
                    (UP, row > from[1]),
                    (DOWN, row < to[1]),
                ];
                let arms: u8 = sides.iter().filter(|side| side.1).map(|side| side.0).sum();
                let cell = self.cell([column, row]);
                cell.ink = paint;
                cell.mark = Mark::Arms(match (cell.mark, arms) {
                    // A rule within one cell is a tick, on the outside of its axis.
                    (Mark::Arms(old), 0) => old | if old & (UP | DOWN) == 0 { DOWN } else { LEFT },
                    (Mark::Arms(old), _) => old | arms,
                    _ => arms,
                });
            }
        }
    }

    fn line(&mut self, from: Point, to: Point, paint: Paint) {
        let way = [to[0] - from[0], to[1] - from[1]];
        let steps = (2.0 * way[0].abs()).max(4.0 * way[1].abs()).ceil().max(1.0);
        for step in 0..=steps as usize {
            self.dot([0, 1].map(|axis| from[axis] + way[axis] * step as f64 / steps), paint);
        }
    }

    fn dot(&mut self, place: Point, paint: Paint) {
        self.note(paint);
        let at = self.cell_of(place);
        let [across, down] = [0, 1].map(|axis| (place[axis] - at[axis] as f64).min(0.99));
        let dot = DOTS[(4.0 * down) as usize][(2.0 * across) as usize];
        let cell = self.cell(at);
        cell.mark = match cell.mark {
            Mark::Dots(dots) => Mark::Dots(dots | dot),
            // A mark on the very edge of a plot leaves its axis whole.
            Mark::Arms(_) if cell.ink == Paint::Ink => return,
            _ => Mark::Dots(dot),
        };
        cell.ink = paint;
    }

    /// `start` is halfway down the first letter. A blank leaves any mark that is under it.
    fn write(&mut self, text: &str, start: Point, paint: Paint) {
        let [mut column, row] = self.cell_of([start[0].round(), start[1]]);
        for (letter, columns) in text.chars().map(|letter| (letter, columns_of(letter))) {
            if column + columns > self.size[0] {
                return;
            }
            for k in 0..columns {
                let cell = self.cell([column + k, row]);
                if letter != ' ' || matches!(cell.mark, Mark::None) {
                    cell.mark = if k == 0 { Mark::Letter(letter) } else { Mark::Covered };
                    cell.ink = paint;
                }
            }
            column += columns;
        }
    }

    /// With `has_markers`, dots of each paint become a letter of their own.
    pub fn rows(&self, is_plain: bool, has_markers: bool) -> Vec<Vec<Letter>> {
        let number = |paint| self.paints.iter().position(|&known| known == paint).unwrap_or(0);
        let letter = |cell: &Cell| {
            let glyph = match cell.mark {
                Mark::Covered => return None,
                Mark::Letter(letter) => letter,
                Mark::Arms(arms) => PIECES[usize::from(arms)],
                Mark::Eighths(_) if is_plain && number(cell.ink) > 0 => SHADES[number(cell.ink)],
                Mark::Eighths(count) => EIGHTHS[count - 1],
                Mark::Dots(_) if has_markers => MARKERS[number(cell.ink)],
                Mark::Dots(dots) => braille(dots),
                Mark::None if !is_plain => {
                    return Some(Letter::halves(cell.halves[0], cell.halves[1]));
                }
                Mark::None => {
                    let [top, bottom] = cell.halves.map(|it| is_dark(it).then(|| number(it)));
                    match (top, bottom) {
                        (None, None) => ' ',
                        (Some(0), None) => '▀',
                        (None, Some(0)) => '▄',
                        (_, Some(shade)) | (Some(shade), _) => SHADES[shade],
                    }
                }
            };
            let paper = if cell.halves[0] == Paint::None { cell.halves[1] } else { cell.halves[0] };
            let ink = if cell.ink == Paint::Ink { paper.contrast() } else { cell.ink };
            Some(Letter { glyph, ink, paper })
        };
        self.cells.chunks(self.size[0]).map(|row| row.iter().filter_map(letter).collect()).collect()
    }
}

/// With no colours, a fill that is nearly white is left blank.
fn is_dark(paint: Paint) -> bool {
    paint != Paint::None && paint.lightness().is_none_or(|lightness| lightness < 0.9)
}

/// Which of `count` places have their middles between two ends. If none has, it is the nearest.
fn span(low: f64, high: f64, count: usize) -> std::ops::Range<usize> {
    match (low.round(), high.round()) {
        (first, end) if first < end => first as usize..count.min(end as usize),
        _ => {
            let nearest = (((low + high) / 2.0) as usize).min(count - 1);
            nearest..nearest + 1
        }
    }
}
