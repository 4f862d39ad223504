//! Where a function's lines have gone, after an edit.

use super::{Action, Definition, SyntaxTree};

/// The number that `line` of `old` has in `new`. A line that has been changed keeps its distance
/// from the nearest one above it that has not.
///
/// ```text
/// [1] A←1          [1] ⍝ new
/// [2] B←A÷0        [2] A←1
///                  [3] B←A÷2        line 2 has become line 3
/// ```
pub fn line_in(new: &Definition, old: &Definition, line: usize) -> usize {
    /// How far up to look.
    const LINES: usize = 100;
    let old: Vec<&str> = old.text().lines().map(str::trim).collect();
    let moved = |at: usize| {
        // The same text may be there several times, as `:EndIf` is.
        let copies_above = old[..at].iter().filter(|text| **text == old[at]).count();
        let mut copies = new.text().lines().enumerate().filter(|(_, text)| text.trim() == old[at]);
        Some(copies.nth(copies_above)?.0 + line - at)
    };
    (1..old.len().min(line + 1)).rev().take(LINES).find_map(moved).unwrap_or(line)
}

/// The first line of `new` whose code differs from `old`. Comments and the header do not count.
pub fn first_change(new: &Definition, old: &Definition) -> Option<usize> {
    fn code(definition: &Definition) -> impl Iterator<Item = (usize, &str)> {
        let lines =
            definition.text().lines().map(|it| SyntaxTree::new(it).split_comment().0.trim());
        lines.enumerate().skip(1).filter(|(_, code)| !code.is_empty())
    }
    code(new).zip(code(old)).find(|(new, old)| new.1 != old.1).map(|(new, _)| new.0)
}

impl Definition {
    /// The first statement on a line or after it, or else the step that leaves.
    pub fn statement_from(&self, line: usize) -> usize {
        let first = self.steps.partition_point(|step| step.line < line);
        (first..self.steps.len()).find(|&i| self.is_written(i)).unwrap_or(self.steps.len() - 1)
    }

    /// The step of `new` that stands where one of this definition's does, and does the same sort
    /// of thing.
    pub fn counterpart(&self, step: usize, new: &Definition) -> Option<usize> {
        let (line, sort) =
            (self.steps[step].line, std::mem::discriminant(&self.steps[step].action));
        let alike = |definition: &Definition, line: usize| {
            let steps = definition.steps.iter().enumerate();
            let alike = steps
                .filter(|(_, it)| it.line == line && std::mem::discriminant(&it.action) == sort);
            alike.map(|(i, _)| i).collect::<Vec<_>>()
        };
        let place = alike(self, line).iter().position(|&i| i == step)?;
        alike(new, line_in(new, self, line)).get(place).copied()
    }

    /// The hidden locals in which a step keeps the state of its control structure.
    pub fn slots_of(&self, step: usize) -> std::ops::Range<usize> {
        match self.steps[step].action {
            Action::Keep { slot, .. } => slot..slot + 1,
            Action::For { slot, .. } => slot..slot + 2,
            _ => 0..0,
        }
    }
}
