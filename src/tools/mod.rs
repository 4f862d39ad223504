//! What helps a person with their APL. Each tool looks at the evaluator or at a syntax tree, and
//! gives a view or plain data. None knows which front end will show that.
//!
//! ```text
//! report::of(vm, keyboard, error)    →  View::Report, with a hint from `hints`
//! explain::explainer(vm, line)       →  a View::Working for each step, as it happens
//! Vocabulary::complete("HAND1 SC")   →  SCORE
//! ```

pub mod bytecode;
pub mod commands;
pub mod complete;
pub mod debug;
pub mod document;
pub mod explain;
mod expressions;
pub mod help;
pub mod highlight;
pub mod hints;
pub mod inventory;
pub mod keyboard;
pub mod learn;
pub mod mark;
pub mod pictures;
pub mod report;
pub mod runtime;
pub mod suggest;
pub mod time;
pub mod trace;
