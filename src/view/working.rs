//! The pieces of an explanation or a trace.

use std::fmt;
use std::ops::Range;

pub use super::drawing::Drawing;
use super::measure::width;
use crate::array::Value;
use crate::display::Style;

/// One piece of `]explain` or `]trace`, and how deep in the calls it is.
#[derive(Clone)]
pub struct Working {
    pub(crate) piece: Piece,
    pub(crate) margin: Margin,
    pub(crate) style: Style,
    pub(crate) columns: usize,
    /// The most lines that an array takes.
    pub(crate) rows: usize,
}

impl Working {
    /// Whether it shows what a step of an explanation gives. The last such piece has the result.
    pub fn is_result(&self) -> bool {
        matches!(&self.piece, Piece::Array { label, .. } if label.ends_with('→'))
    }

    /// Whether it lights a part of the line, as a step does when it starts or is come back to.
    pub fn is_step(&self) -> bool {
        matches!(self.piece, Piece::Step { .. } | Piece::Back { .. })
    }

    /// Whether it belongs with the step that comes after it, as a function's line does.
    pub fn leads_in(&self) -> bool {
        matches!(self.piece, Piece::Gap | Piece::Statement { .. } | Piece::Comment(_))
    }
}

#[derive(Clone)]
pub enum Piece {
    /// Comes between two steps.
    Gap,
    /// A step starts: its number, and the part of the line that it is about.
    Step {
        number: String,
        code: Marked,
    },
    /// The steps inside a step are over, and its result is next. In text, the margin shows that.
    Back {
        number: String,
        code: Marked,
    },
    /// What a function does.
    Meaning {
        name: String,
        words: String,
    },
    /// Sentences.
    Note(String),
    /// One short line, such as a call with its result.
    Remark(String),
    /// An array, after a label such as `⍵ is`.
    Array {
        label: String,
        value: Value,
    },
    Drawing(Drawing),
    /// How the arguments go through a train, and the same written with `⍺` and `⍵`.
    Flow {
        tree: Branch,
        explicit: String,
    },
    /// A line of a function is about to run.
    Statement {
        label: String,
        code: String,
        comment: String,
    },
    Comment(String),
}

/// A line of code, with the bytes of a phrase and of the function in it.
#[derive(Clone)]
pub struct Marked {
    pub line: String,
    pub phrase: Range<usize>,
    pub caret: Range<usize>,
}

/// An array, or a function with what gives its arguments.
#[derive(Clone)]
pub struct Branch {
    pub label: String,
    pub arguments: Vec<Branch>,
}

/// What a piece is inside, outermost first.
#[derive(Clone, Default)]
pub struct Margin(pub Vec<Inside>);

#[derive(Clone, Copy, PartialEq)]
pub enum Inside {
    /// A call, whose steps have a bar beside them.
    Call,
    /// So many calls in all, where there is no room for their bars.
    Calls(usize),
    /// The body of a step, which is set in by this many columns.
    Indent(usize),
}

impl Margin {
    pub fn and(&self, level: Inside) -> Margin {
        Margin([&self.0[..], &[level]].concat())
    }

    /// How many of a line's columns it leaves.
    pub fn room(&self, columns: usize) -> usize {
        columns.saturating_sub(width(&self.to_string())).max(8)
    }
}

impl fmt::Display for Margin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|level| match level {
            Inside::Call => write!(f, "│ "),
            Inside::Calls(count) => write!(f, "{count}│ "),
            Inside::Indent(columns) => write!(f, "{:columns$}", ""),
        })
    }
}
