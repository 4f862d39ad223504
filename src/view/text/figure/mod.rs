//! Draws figures in a terminal's characters.

mod canvas;
mod image;
mod letters;

pub use letters::Colours;

use crate::base::error::Result;
use crate::base::limits;
use crate::view::figure::{CELL, Content, Shape, extent};
use crate::view::{Figure, Terminal};
use canvas::Canvas;

/// The most columns and rows that a drawing is given.
const LARGEST: [f64; 2] = [500.0, 200.0];

impl Figure {
    /// One frame, counted from 0, in block and braille characters that fit a screen. Any colours
    /// are ANSI escape sequences.
    pub fn to_terminal(&self, frame: usize, screen: Terminal, colours: Colours) -> String {
        let is_plain = colours == Colours::None;
        // There must be room for the line that asked for it, and for the next prompt.
        let room = [screen.columns.clamp(30, 500), screen.rows.saturating_sub(2).clamp(12, 200)];
        let rows = match &*self.content {
            Content::Image(it) => image::rows(it, frame.min(it.frames() - 1), room, is_plain),
            Content::Shapes(shapes) => drawing(shapes, room).rows(is_plain, false),
            Content::Plot(plot) => {
                let cells = [room[0].min(110), room[1].min(26)];
                let size = [0, 1].map(|axis| cells[axis] as f64 * CELL[axis]);
                let mut canvas = Canvas::new(cells, [0.0; 2], 1.0);
                plot.lay_out(size, true).iter().for_each(|shape| canvas.draw_plotted(shape));
                canvas.rows(is_plain, is_plain && plot.series.len() > 1)
            }
        };
        rows.iter().map(|row| letters::line(row, colours) + "\n").collect()
    }

    /// Plain text cannot move, so it has each frame in turn.
    pub(super) fn render(&self, out: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
        (0..self.frames()).try_for_each(|frame| {
            out(&self.to_terminal(frame, self.screen, Colours::None))?;
            limits::poll()
        })
    }
}

/// A drawing is made smaller if it does not fit. Letters cannot be, so one that has any may be
/// higher than the screen, and one that has nothing else may be wider too.
fn drawing(shapes: &[Shape], room: [usize; 2]) -> Canvas {
    let [low, high] = extent(shapes);
    let needed = [0, 1].map(|axis| (high[axis] - low[axis]) / CELL[axis]);
    let most = [
        if shapes.iter().all(Shape::is_text) { LARGEST[0] } else { room[0] as f64 },
        if shapes.iter().any(Shape::is_text) { LARGEST[1] } else { room[1] as f64 },
    ];
    let scale = (most[0] / needed[0]).min(most[1] / needed[1]).min(1.0);
    let cells = [0, 1].map(|axis| (needed[axis] * scale).ceil().clamp(1.0, most[axis]) as usize);
    let mut canvas = Canvas::new(cells, low, scale);
    shapes.iter().for_each(|shape| canvas.draw(shape));
    canvas
}
