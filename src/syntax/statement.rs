//! A definition's steps as they were written, for tools that show them one at a time.

use super::{Action, Definition, Lexeme, Mark, Sort, SyntaxTree};
use crate::base::error::excerpt;
use crate::base::source::Origin;

pub struct Statement<'a> {
    /// The lines of comment before it.
    pub above: Vec<&'a str>,
    /// Its first line, with its label if it has one.
    pub code: String,
    pub comment: &'a str,
}

impl Definition {
    /// Whether a step is a statement of the user's, and not a jump that holds a structure together.
    pub fn is_written(&self, index: usize) -> bool {
        let step = &self.steps[index];
        let is = |word: &str| self.source.text[step.span.range()].eq_ignore_ascii_case(word);
        match step.action {
            Action::Jump(_) => is(":Leave") || is(":Continue"),
            Action::Exit => is(":Return") && index + 1 < self.steps.len(),
            _ => true,
        }
    }

    /// Whether it is a function that someone wrote, rather than a line or a part of aplomb.
    pub fn is_users_function(&self) -> bool {
        !matches!(self.sort, Sort::Line) && !matches!(self.source.origin, Origin::Internal)
    }

    /// The comments that come straight after its first line.
    pub fn opening_comments(&self) -> impl Iterator<Item = &str> {
        self.text().lines().skip(1).map_while(lone_comment)
    }
}

/// The comment that is all of a line.
fn lone_comment(line: &str) -> Option<&str> {
    (SyntaxTree::new(line).lexeme(0) == Lexeme::Comment).then(|| line.trim())
}

impl<'a> Statement<'a> {
    pub fn of(definition: &'a Definition, index: usize) -> Statement<'a> {
        let (text, step) = (&definition.source.text, &definition.steps[index]);
        let before = &text[definition.span.start as usize..step.span.start as usize];
        let starts_line = definition.steps[..index].last().is_none_or(|last| last.line < step.line);
        let (earlier, lead) = before.rsplit_once('\n').filter(|_| starts_line).unwrap_or_default();
        let lines = earlier.lines().rev().filter(|line| !line.trim().is_empty());
        let mut above: Vec<&str> = lines.map_while(lone_comment).collect();
        above.reverse();

        let is_labelled =
            definition.header().is_some() && SyntaxTree::new(lead).mark(0) == Mark::Label;
        let label = if is_labelled { lead.trim() } else { "" };
        let written = &text[step.span.range()];
        let (first, more) = written.split_once('\n').map_or((written, ""), |(a, _)| (a, " …"));
        let colon = match step.action {
            Action::Test { .. } if definition.is_dfn() => ":",
            Action::ErrorGuard(_) => "::",
            _ => "",
        };
        let after = text[step.span.end as usize..].lines().next().and_then(lone_comment);
        Statement {
            above,
            code: format!("{label}{}{more}{colon}", excerpt(first)),
            comment: after.unwrap_or_default(),
        }
    }
}
