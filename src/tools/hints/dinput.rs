//! In Dyalog, a header can follow `]dinput` without a `∇`. Here it is run as a statement.

use super::{Mistake, with_key};
use crate::base::error::{Cause, Error, Kind};
use crate::base::source::Site;
use crate::syntax::Definition;

/// Keeps track of which line a `]dinput` is about.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Dinput {
    #[default]
    Absent,
    /// It is about the next line that has code.
    Waiting,
    /// It is about the latest line.
    Answered,
}

impl Dinput {
    /// Takes each line as it comes, and its `code`, which is what is left without any `]dinput`.
    pub fn follow(&mut self, line: &str, code: &str) {
        let is_announced = code.len() < line.len() || *self == Dinput::Waiting;
        *self = match is_announced {
            true if code.trim().is_empty() => Dinput::Waiting,
            true => Dinput::Answered,
            false => Dinput::Absent,
        };
    }

    /// Gives the error of the latest line its cause, if that line was meant as a header.
    pub fn blame(self, error: Error) -> Error {
        let may_be_header = self == Dinput::Answered
            && matches!(error.kind, Kind::Value | Kind::Syntax)
            && error.calls.len() <= 1;
        let is_header = |site: &Site| Definition::of_header(site.line().0).is_some();
        if may_be_header && error.site.as_ref().is_some_and(is_header) {
            return error.because(Cause::BareHeader);
        }
        error
    }
}

/// `]dinput`, and then `z←twice n`.
pub fn bare_header(Mistake { line, error, keyboard, .. }: &Mistake) -> Option<String> {
    (error.cause == Cause::BareHeader).then(|| {
        let (del, header) = (with_key('∇', *keyboard), line.quote(line.places()));
        format!("A header needs {del}. Type ∇{header}, then the lines, and then ∇ alone.")
    })
}
