//! Where a function's lines have gone, after an edit.

use hashbrown::HashMap;

use super::{Action, Definition, SyntaxTree, Token};

/// The number that `line` of `old` has in `new`. One that has been deleted gives the next.
///
/// ```text
/// [1] A←1          [1] ⍝ new
/// [2] B←A÷0        [2] A←1
///                  [3] B←A÷2        line 2 has become line 3
/// ```
pub fn line_in(new: &Definition, old: &Definition, line: usize) -> usize {
    let [old, new] = [old, new].map(|it| it.text().lines().map(str::trim).collect::<Vec<_>>());
    let kept = kept_lines(&old, &new);
    let above = kept.iter().rfind(|pair| pair.0 <= line).map_or((0, 0), |&pair| pair);
    let below = kept.iter().find(|pair| pair.0 > line && pair.1 > above.1);
    let (below, in_step) = (*below.unwrap_or(&(old.len(), new.len())), above.1 + line - above.0);
    if line == above.0 || line >= old.len() || below.0 - above.0 == below.1 - above.1 {
        return in_step;
    }
    // Lines have come or gone beside it, so it is the one that looks most like it.
    let likeness = |at: usize| (strsim::sorensen_dice(old[line], new[at]), at);
    let alike = (above.1 + 1..below.1).rev().map(likeness).filter(|it| it.0 > 0.5);
    alike.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(in_step.min(below.1), |it| it.1)
}

/// The old and the new numbers of the lines that an edit has surely left alone, in the old order.
fn kept_lines(old: &[&str], new: &[&str]) -> Vec<(usize, usize)> {
    let is_same = |(a, b): &(&&str, &&str)| a == b;
    let start = 1 + old.iter().zip(new).skip(1).take_while(is_same).count();
    let end = old.iter().skip(start).rev().zip(new.iter().skip(start).rev());
    let end = end.take_while(is_same).count();
    let mut kept: Vec<_> = (0..start).map(|at| (at, at)).collect();
    kept.extend((1..=end).map(|back| (old.len() - back, new.len() - back)));
    // Between those, a text such as `:EndIf` counts only if it has as many copies as it had.
    let mut copies: HashMap<&str, [Vec<usize>; 2]> = HashMap::new();
    for (side, lines) in [old, new].into_iter().enumerate() {
        (start..lines.len() - end)
            .for_each(|at| copies.entry(lines[at]).or_default()[side].push(at));
    }
    for [was, is] in copies.into_values().filter(|[was, is]| was.len() == is.len()) {
        kept.extend(was.into_iter().zip(is));
    }
    kept.sort_unstable();
    kept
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

    /// The code of a step.
    pub fn code_of(&self, step: usize) -> &str {
        Token::extent(self.steps[step].action.tokens())
            .map_or("", |it| &self.source.text[it.range()])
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
