//! An APL interpreter for teaching array thinking, which answers as Dyalog APL does.
//!
//! A [`Session`] evaluates APL. It reaches the world only through the [`Host`] that it is given.
//! Whatever it shows reaches that host as a [`View`], which can be drawn as text or as HTML.
//!
//! ```
//! use aplomb::{Host, Session};
//!
//! struct Console;
//!
//! impl Host for Console {
//!     fn write_output(&mut self, text: &str) -> std::io::Result<()> {
//!         Ok(print!("{text}"))
//!     }
//!
//!     fn write_message(&mut self, text: &str) {
//!         eprint!("{text}")
//!     }
//! }
//!
//! let mut session = Session::new(Console);
//! session.evaluate("mean←+/÷≢")?;
//! let means = session.evaluate("mean⍤1⊢2 3⍴⍳6")?.expect("it has a result");
//! assert_eq!(means.shape(), [2]);
//! assert_eq!(means.numbers(), Some(vec![2.0, 5.0]));
//!
//! let error = session.evaluate("1 2+1 2 3").unwrap_err();
//! assert_eq!(error.name(), "LENGTH ERROR");
//! # Ok::<(), aplomb::Error>(())
//! ```
#![warn(missing_docs)]

mod array;
mod base;
mod compile;
mod display;
#[cfg(feature = "cli")]
mod front;
mod host;
mod kernel;
mod prim;
mod quick;
mod runtime;
mod session;
mod store;
mod syntax;
mod system;
mod tools;
mod view;
mod vm;

// The front ends call this crate by its name, as any other program would.
extern crate self as aplomb;

pub use base::error::Cause;
pub use base::limits::{Interrupt, free_memory};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use front::cli::main as command_line;
pub use host::{FileFacts, Host};
pub use session::{
    Assignment, Awaiting, Editable, Error, Gradebook, Member, Paused, PausedCall, Readiness,
    Refusal, Session, Snapshot, Status, rewritten, text_of,
};
pub use tools::complete::{Choice, Vocabulary};
pub use tools::document::{Declaration, Document, Edit, NameKind, Problem, Severity};
pub use tools::help::{Tip, help_on, tips, topic_at};
pub use tools::highlight::{Highlight, highlight};
pub use tools::keyboard::{Glyph, Keyboard};
pub use tools::learn::{LessonOutline, Outline};
pub use tools::suggest::Suggestion;
pub use view::{
    Callers, Colours, Excerpt, Figure, Message, Page, Report, STYLE_SHEET, Shown, Terminal,
    Unshown, Value, View, Working,
};
