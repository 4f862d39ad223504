//! What is shown, as data. `text/` and `html/` are the two ways to draw it.
//!
//! The tool that makes a view says what there is to see, and nothing of how it looks:
//!
//! ```text
//! Report { name: "VALUE ERROR", line: { text: "1+x", span: 2..3 }, … }
//!
//! as text   VALUE ERROR: Undefined name: x          as HTML   …<pre>1+<mark>x</mark></pre>…
//!                 1+x
//!                   ∧
//! ```
//!
//! A view also carries the room that its text has, which HTML has no use for.

mod drawing;
pub mod figure;
mod html;
pub mod inline;
mod log;
pub mod markdown;
pub mod measure;
pub mod page;
mod report;
pub mod text;
mod value;
pub mod working;

pub use figure::Figure;
pub use html::{STYLE_SHEET, document, whole_page};
pub use log::Log;
pub use page::Page;
pub use report::{Callers, Excerpt, Report};
pub use text::figure::Colours;
pub use value::Value;
pub use working::Working;

use std::cell::RefCell;

use crate::array;
use crate::base::error::Error;
use crate::display::Style;

/// Something for a [`Host`](crate::Host) to show.
#[derive(Clone)]
#[non_exhaustive]
pub enum View {
    /// A result.
    Array(Shown),
    /// Text that is laid out already, such as a listing. It may leave its last line open.
    Output(String),
    /// A confirmation or a note.
    Message(Message),
    /// An error that nothing has trapped.
    Report(Report),
    /// One piece of an explanation or a trace. Each is shown as soon as it is known.
    Working(Working),
    /// Help, or a part of a lesson.
    Page(Page),
    /// A plot, an array in colours, or a drawing.
    Figure(Figure),
    /// Lines that `]demo` enters, to be shown as if they had been typed.
    Input(String),
}

/// An array, with the settings that it is shown under.
#[derive(Clone)]
pub struct Shown {
    pub(crate) value: array::Value,
    pub(crate) style: Style,
    /// The terminal to cut it down for, if it is huge.
    pub(crate) screen: Option<Terminal>,
    /// `⎕IO`, which a grid numbers its axes from.
    pub(crate) origin: usize,
    pub(crate) is_result: bool,
    /// The start of its text, once that has been drawn.
    copy: RefCell<String>,
}

impl Shown {
    pub(crate) fn new(value: array::Value, style: Style, screen: Option<Terminal>) -> Shown {
        Shown { value, style, screen, origin: 1, is_result: false, copy: RefCell::default() }
    }

    /// Whether it is the value of a line that was entered, and not what `⎕←` or a function shows.
    pub fn is_result(&self) -> bool {
        self.is_result
    }

    /// The array itself.
    pub fn value(&self) -> Value {
        Value(self.value.clone())
    }
}

/// A few words to the user.
#[derive(Clone)]
pub struct Message {
    pub(crate) text: String,
    pub(crate) columns: Option<usize>,
    pub(crate) is_note: bool,
}

impl Message {
    /// Words that text is to wrap at so many columns, if any are given.
    pub fn new(text: &str, columns: Option<usize>) -> Message {
        Message { text: text.into(), columns, is_note: false }
    }

    /// Whether it points out a likely slip.
    pub fn is_note(&self) -> bool {
        self.is_note
    }
}

/// The size of a terminal, in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terminal {
    /// Characters in a line.
    pub columns: usize,
    /// Lines on the screen.
    pub rows: usize,
}

/// Why a view was not shown. One that is made from an [`std::io::Error`] ends the session.
#[derive(Debug)]
pub struct Unshown(pub(crate) Error);

impl From<std::io::Error> for Unshown {
    fn from(error: std::io::Error) -> Unshown {
        Unshown(error.into())
    }
}

impl View {
    /// Whether it is for the user rather than a result, and so belongs on standard error.
    pub fn is_message(&self) -> bool {
        matches!(self, View::Message(_) | View::Report(_))
    }
}
