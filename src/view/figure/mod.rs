//! Pictures, as data: a plot, an array in colours, or a program's own drawing.
//!
//! ```text
//! ]plot   Plot    laid out for the room that there is, as shapes ─┐
//! ⎕DRAW   Shapes ─────────────────────────────────────────────────┼─  html/svg.rs, text/figure/
//! ]view   Image ──────────────────────────────────────────────────┘
//! ```
//!
//! Each is small, however large its array was, so that drawing it is always quick.

mod axis;
mod image;
mod plot;
mod recorder;
mod shapes;

use std::rc::Rc;
use std::time::Duration;

pub use axis::Axis;
pub use image::{Image, Items, Tone};
pub use plot::{Marks, Plot, Series};
pub use shapes::{CELL, Geometry, Paint, Point, Shape, box_round, extent, legible};

use super::Terminal;

/// A picture, which can be drawn as SVG or in a terminal's characters.
#[derive(Clone)]
pub struct Figure {
    pub(crate) content: Rc<Content>,
    pub(crate) name: Option<String>,
    /// The room that its text has.
    pub(crate) screen: Terminal,
}

pub enum Content {
    Plot(Plot),
    Image(Image),
    Shapes(Vec<Shape>),
}

impl Figure {
    pub(crate) fn new(content: Content) -> Figure {
        Figure { content: Rc::new(content), name: None, screen: Terminal { columns: 80, rows: 24 } }
    }

    /// The name of a drawing that is to take the place of the last one of that name.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// How many frames it has. Only an animation has more than one.
    pub fn frames(&self) -> usize {
        match &*self.content {
            Content::Image(image) => image.frames(),
            _ => 1,
        }
    }

    /// How long each frame of an animation is to be shown.
    pub fn frame_time(&self) -> Duration {
        Duration::from_millis(match self.frames() {
            ..=10 => 500,
            11..=50 => 200,
            _ => 100,
        })
    }
}
