//! What a notebook needs. A cell is many lines at once, and it may be run again and again.

use std::borrow::Cow;

use super::input::Lines;
use super::{Session, Status};

use crate::syntax::{Definition, SyntaxTree, split_script, without_dinput};
use crate::tools::document::{Document, Severity};
use crate::tools::help;
use crate::tools::highlight::Highlight;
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
        for line in as_script(&text).lines() {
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
        let text = as_script(&cell);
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

    /// What Tab does at a byte of a cell: the byte at which the text to be replaced starts,
    /// and what could replace it. The names that the cell defines count, though it has not run.
    pub fn complete_cell(&mut self, cell: &str, byte: usize) -> (usize, Vec<String>) {
        let (before, keyboard) = (&cell[..cell.floor_char_boundary(byte)], self.keyboard);
        if let Some((start, glyph)) = keyboard.glyph_at_end(before) {
            return (start, vec![glyph.into()]);
        }
        let suggestions = Document::new("", cell).suggestions(before.len(), keyboard);
        if let Some(first) = suggestions.first().filter(|it| it.text.starts_with(':')) {
            return (
                before.len() - first.typed,
                suggestions.into_iter().map(|it| it.text).collect(),
            );
        }
        let names = suggestions.into_iter().filter(|it| matches!(it.kind, Highlight::Name(_)));
        let vocabulary = self.vocabulary().with_names(names.map(|it| it.text));
        let line = before.rsplit('\n').next().unwrap_or(before);
        let (start, choices) = vocabulary.complete(line);
        let mut matches: Vec<String> = choices.into_iter().map(|choice| choice.text).collect();
        matches.retain(|text| !text.trim().is_empty());
        let kept = &before[..before.len() - line.len() + start];
        match &matches[..] {
            [] => (before.len(), matches),
            // A glyph takes the place of any prefix before its name too.
            [only] if only.chars().count() == 1 => {
                (kept.trim_end_matches(keyboard.prefix()).len(), matches)
            }
            _ => (kept.len(), matches),
        }
    }

    /// Help on what is at a byte of a cell, or else on the last glyph before it in its line.
    pub fn inspect(&mut self, cell: &str, byte: usize) -> Option<View> {
        let document = Document::new("", cell);
        let name = document.name_at(byte);
        if let Some(name) = name.filter(|name| help::is_own_name(&self.vm, name)) {
            return self.help(name).ok();
        }
        match document.help_at(byte, self.keyboard) {
            Some((_, view)) => Some(view),
            None if name.is_some() => None,
            None => help::help_on(&help::topic_at(cell, byte)?, self.keyboard, 80),
        }
    }
}

/// A cell as a script would have it. If it is `]dinput`, a header and some lines, it gets `∇`s.
fn as_script(cell: &str) -> Cow<'_, str> {
    // This is what Dyalog's kernel has for pausing at errors.
    if let Some(rest) = cell.trim_start().strip_prefix("%suspend ") {
        return format!("]debug {rest}").into();
    }
    let announced = without_remarks(cell);
    let function = without_remarks(without_dinput(announced)).trim_end();
    let has_header =
        function.split_once('\n').is_some_and(|(first, _)| Definition::of_header(first).is_some());
    if without_dinput(announced).len() == announced.len() || !has_header {
        return cell.into();
    }
    let opened = format!("∇{function}");
    let is_closed = split_script(opened.lines())[0].is_whole;
    if is_closed { opened } else { opened + "\n∇" }.into()
}

/// A text from its first line that has code.
fn without_remarks(text: &str) -> &str {
    let remarks = text.split_inclusive('\n').take_while(|line| !SyntaxTree::new(line).has_code());
    &text[remarks.map(str::len).sum()..]
}
