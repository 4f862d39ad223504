//! What a notebook needs. A cell is many lines at once, and it may be run again and again.

use std::borrow::Cow;

use super::input::Lines;
use super::{Session, Status};
use crate::base::source::{Origin, Source};
use crate::syntax::{Definition, Lexeme, SyntaxTree, without_dinput};
use crate::tools::document::{Document, Severity};
use crate::tools::help;
use crate::view::View;

/// Whether a cell is ready to be run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Readiness {
    /// Nothing is open, and nothing is plainly wrong.
    Whole,
    /// A bracket, a control structure or a definition is still open.
    Open,
    /// It would fail however it went on.
    Wrong,
}

impl Session {
    /// Runs the lines of a cell, with the notes that typed lines get, until its end or its first
    /// error. A `∇` always defines its function afresh. After `]dinput`, the `∇`s may be left out.
    pub fn run_cell(&mut self, text: &str) -> Status {
        self.vm.interrupt.clear();
        self.vm.workspace.open_line.clear();
        let text = self.keyboard.translate(text);
        let mut lines = Lines::default();
        for line in with_dels(&text).lines() {
            self.vm.log.add_input("      ", line);
            let mut status = match self.gather(&mut lines, line, false) {
                Ok(Some(chunk)) => self.run_entered(chunk, false),
                other => self.conclude(other.map(drop)),
            };
            // A notebook has no Enter key to wait for.
            while self.is_demo_waiting() && !self.vm.interrupt.is_raised() {
                status = self.take_demo_step();
            }
            if status != Status::Done {
                self.demo = None;
                return status;
            }
        }
        lines.finish().map_or(Status::Done, |chunk| self.run_entered(chunk, false))
    }

    /// Whether a cell is ready. A function without `∇`s is open until a blank line ends it.
    pub fn readiness(&self, cell: &str) -> Readiness {
        let cell = self.keyboard.translate(cell);
        let text = with_dels(&cell);
        let is_announced = without_dinput(&cell).len() < cell.len();
        let has_blank_end = cell.rsplit_once('\n').is_some_and(|(_, last)| last.trim().is_empty());
        let is_bare =
            matches!(text, Cow::Owned(_)) || without_dinput(&cell).trim().lines().count() < 2;
        let document = Document::new("", &text);
        if document.is_open() || is_announced && is_bare && !has_blank_end {
            return Readiness::Open;
        }
        let is_wrong =
            document.problems(self.keyboard).iter().any(|it| it.severity == Severity::Error);
        if is_wrong { Readiness::Wrong } else { Readiness::Whole }
    }

    /// Help on what is at a byte of a cell, or else on the last glyph before it in its line.
    pub fn inspect(&mut self, cell: &str, byte: usize) -> Option<View> {
        let document = Document::new("", cell);
        let own = document.name_at(byte).filter(|name| help::is_own_name(&self.vm, name));
        if let Some(name) = own {
            return self.help(name).ok();
        }
        match document.help_at(byte, self.keyboard) {
            Some((_, view)) => Some(view),
            None if document.name_at(byte).is_some() => None,
            None => help::help_on(&help::topic_at(cell, byte)?, self.keyboard, 80),
        }
    }
}

/// Puts `∇`s round a cell that is `]dinput`, a header and some lines.
fn with_dels(cell: &str) -> Cow<'_, str> {
    let function = without_dinput(cell).trim();
    let Some((header, body)) = function.split_once('\n') else { return cell.into() };
    let is_header = || {
        let parsed = Definition::function(&Source::new(header, Origin::Session));
        parsed.is_ok_and(|(_, definition)| !definition.is_dfn())
    };
    if without_dinput(cell).len() == cell.len() || !is_header() {
        return cell.into();
    }
    let last = SyntaxTree::of_code(body.lines().last().unwrap_or_default());
    let is_closed = last.lexeme(0) == Lexeme::Del && last.words.len() == 1;
    format!("∇{function}{}", if is_closed { "" } else { "\n∇" }).into()
}
