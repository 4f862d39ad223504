//! Breakpoints, which APL calls stops.

use std::rc::Rc;

use super::{Binding, Operation, Space};
use crate::base::source::Symbol;
use crate::syntax::{Action, Definition, line_in};

/// The stops in one function.
#[derive(Clone)]
pub struct Stopping {
    pub home: Space,
    pub name: Symbol,
    pub function: Operation,
    /// In ascending order. In a `∇` function, 0 stands for its exit.
    pub lines: Vec<usize>,
    /// The steps that they come before. Some may be in dfns within the function.
    steps: Vec<(Rc<Definition>, usize)>,
}

#[derive(Default)]
pub struct Stops {
    pub functions: Vec<Stopping>,
    /// Whether the evaluator has still to take note of them.
    pub are_changed: bool,
}

/// How many lines a function has after its first.
pub fn last_line(definition: &Definition) -> usize {
    definition.text().trim_end().lines().count().saturating_sub(1)
}

/// The first statement from `line` on, in a definition or a dfn within it, with its own line.
pub fn statement_at(definition: &Rc<Definition>, line: usize) -> (usize, Rc<Definition>, usize) {
    let step = definition.statement_from(line);
    let own_line = match definition.is_written(step) {
        true => definition.steps[step].line,
        false => usize::MAX,
    };
    let mut found = (own_line, definition.clone(), step);
    for inner in &definition.inner {
        let start = definition.line_at(&inner.source, inner.span.start).unwrap_or(line);
        if start < line && line <= start + last_line(inner) {
            let (inner_line, dfn, step) = statement_at(inner, line - start);
            if inner_line.saturating_add(start) < found.0 {
                found = (inner_line + start, dfn, step);
            }
        }
    }
    found
}

impl Stops {
    pub fn lines(&self, home: &Space, name: Symbol) -> &[usize] {
        let found = self.functions.iter().find(|it| it.name == name && Rc::ptr_eq(&it.home, home));
        found.map_or(&[], |stopping| &stopping.lines)
    }

    pub fn clear(&mut self, home: &Space, name: Symbol) {
        self.functions.retain(|it| !(it.name == name && Rc::ptr_eq(&it.home, home)));
    }

    /// Replaces the stops of the function with this name. Lines that it lacks are left out.
    pub fn set(&mut self, home: &Space, name: Symbol, mut lines: Vec<usize>) {
        self.clear(home, name);
        self.are_changed = true;
        let Binding::Operation(function) = home.get(name) else { return };
        let Some(definition) = function.closure().map(|it| &it.program.definition) else { return };
        let last = last_line(definition);
        lines.retain(|&line| line <= last);
        lines.sort_unstable();
        lines.dedup();
        let mut steps = Vec::new();
        for &line in &lines {
            if line == 0 && !definition.is_dfn() {
                let exits = definition.steps.iter().enumerate();
                let exits = exits.filter(|(_, step)| matches!(step.action, Action::Exit));
                steps.extend(exits.map(|(step, _)| (definition.clone(), step)));
            } else {
                let (_, holder, step) = statement_at(definition, line);
                steps.push((holder, step));
            }
        }
        if !lines.is_empty() {
            self.functions.push(Stopping { home: home.clone(), name, function, lines, steps });
        }
    }

    /// Moves the stops of each function that has been edited, and drops those of one that is gone.
    /// While calls are pending, a local may only be hiding it.
    pub fn follow_edits(&mut self, are_calls_pending: bool) {
        for stopping in std::mem::take(&mut self.functions) {
            let now = stopping.home.get(stopping.name);
            let new = if let Binding::Operation(now) = &now { now.closure() } else { None };
            match (stopping.function.closure(), new) {
                (Some(old), Some(new)) if !Rc::ptr_eq(&old.program, &new.program) => {
                    let (old, new) = (&old.program.definition, &new.program.definition);
                    let lines = stopping.lines.iter().map(|&line| line_in(new, old, line));
                    self.set(&stopping.home, stopping.name, lines.collect());
                }
                (_, None) if !are_calls_pending => {}
                _ => self.functions.push(stopping),
            }
        }
    }

    /// The steps of a definition that have a stop before them.
    pub fn steps_in(&self, definition: &Rc<Definition>) -> impl Iterator<Item = usize> {
        let all = self.functions.iter().flat_map(|stopping| &stopping.steps);
        all.filter(|(holder, _)| Rc::ptr_eq(holder, definition)).map(|(_, step)| *step)
    }
}
