//! Makes a pending call go on in the new version of a function that has been edited.
//!
//! The paused call changes over at once. Its callers are each in the middle of a line, so they
//! change over when they come to their next one.

use std::rc::Rc;

use super::{Change, Vm};
use crate::base::error::Result;
use crate::runtime::{Binding, Closure, Operation};
use crate::syntax::{Action, Definition, Token, TokenKind, first_change, line_in};

/// The defined function that a function's name stands for now.
fn namesake(function: &Operation) -> Option<Operation> {
    let closure = function.closure()?;
    let Binding::Operation(now) = closure.home.get(closure.name.get()?) else { return None };
    now.closure().is_some().then_some(now)
}

fn is_same(one: &Operation, other: &Operation) -> bool {
    let both = one.closure().zip(other.closure());
    both.is_some_and(|(a, b)| Rc::ptr_eq(&a.program.definition, &b.program.definition))
}

/// The dfn that one of a definition's statements gives this name to.
fn dfn_named(definition: &Definition, local: &Closure) -> Option<Rc<Definition>> {
    definition.steps.iter().find_map(|step| match step.action.tokens() {
        [name, _, Token { kind: TokenKind::Dfn(dfn), .. }] if name.name() == local.name.get() => {
            Some(dfn.clone())
        }
        _ => None,
    })
}

impl Vm {
    /// The functions in the frames from `floor` up that their names still stand for.
    pub(super) fn current_functions(&self, floor: usize) -> Vec<Operation> {
        let mut seen = hashbrown::HashSet::new();
        let is_new =
            |f: &&Operation| f.closure().is_some_and(|f| seen.insert(Rc::as_ptr(&f.program)));
        let all = self.frames[floor..].iter().filter_map(|frame| frame.function.as_ref());
        let is_current = |f: &&Operation| namesake(f).is_some_and(|now| is_same(f, &now));
        all.filter(is_new).filter(is_current).cloned().collect()
    }

    /// Looks for functions of the paused run that have been edited. It tells whether the paused
    /// call has changed over.
    pub fn apply_edits(&mut self) -> Result<bool> {
        let is_paused = self.is_paused();
        let Some(pause) = self.debugger.pauses.last_mut().filter(|_| is_paused) else {
            return Ok(false);
        };
        let is_edited = |f: &mut Operation| namesake(f).is_some_and(|now| !is_same(f, &now));
        self.debugger.outdated.extend(pause.current.extract_if(.., is_edited));
        let (floor, height) = (pause.run.floor, pause.height);
        if self.debugger.outdated.is_empty() {
            return Ok(false);
        }
        let is_outdated = |vm: &Vm, index: usize| {
            let function = vm.frames[index].function.as_ref();
            function.is_some_and(|f| vm.debugger.outdated.iter().any(|old| is_same(f, old)))
        };
        let outdated: Vec<usize> =
            (floor..self.frames.len()).filter(|&i| is_outdated(self, i)).collect();
        outdated.iter().for_each(|&index| self.watch_frame(index));

        // If the paused dfn is written inside an edited function, that runs its line again.
        let Some(paused) = self.frame().pending().map(|call| call.site) else { return Ok(false) };
        let holds_it = |&&index: &&usize| {
            let definition = self.frames[index].closure().map(|it| &it.program.definition);
            index + 1 == height
                || definition
                    .is_some_and(|it| it.line_at(&paused.source, paused.span.start).is_some())
        };
        let Some(&frame) = outdated.iter().rfind(holds_it).filter(|_| self.frames.len() == height)
        else {
            return Ok(false);
        };
        let Some(new) = self.successor(frame) else { return Ok(false) };
        let Some(mut pause) = self.debugger.pauses.pop() else { return Ok(false) };
        self.drop_call_kept_above(floor);
        self.exchange_run(&mut pause.run);
        self.cut_back_to(frame);
        self.exchange_run(&mut pause.run);
        let old = self.frame().closure().map(|it| it.program.definition.clone());
        let changed = self.change_over(new);
        self.debugger.stale_line = old.and_then(|old| self.line_changed_above(&old));
        self.debugger.pauses.push(self.pause(pause.run, None));
        changed.map(|()| true)
    }

    /// The first line above the top frame's own that is not as it was in `old`.
    fn line_changed_above(&self, old: &Definition) -> Option<usize> {
        let (new, paused) = (&self.frame().closure()?.program.definition, self.frame().pending()?);
        first_change(new, old).filter(|&line| line < paused.line)
    }

    /// Changes the top frame over, if its function is outdated and it is at the start of a line.
    pub(super) fn take_up_edit(&mut self) -> Result<bool> {
        let frame = self.frame();
        let (Some(function), Some(closure), Some(spans)) =
            (&frame.function, frame.closure(), frame.spans())
        else {
            return Ok(false);
        };
        let (old, step) = (&closure.program.definition, spans.step as usize);
        let starts_line =
            step == old.statement_from(old.steps[step].line) || step + 1 == old.steps.len();
        if !starts_line || !self.debugger.outdated.iter().any(|old| is_same(function, old)) {
            return Ok(false);
        }
        let Some(new) = self.successor(self.frames.len() - 1) else { return Ok(false) };
        self.change_over(new).map(|()| true)
    }

    /// The new version of a frame's function, if it is called in the same way as the old.
    fn successor(&self, index: usize) -> Option<Operation> {
        let old = self.frames[index].function.as_ref()?;
        let (now, closure) = (namesake(old)?, old.closure()?);
        let definition = now.closure()?.program.definition.clone();
        let is_alike = definition.is_dfn() == closure.program.definition.is_dfn()
            && now.class() == old.class();
        is_alike.then_some(Operation::fixed(closure.name.get()?, definition, &closure.home))
    }

    /// Gives the top frame another function, and moves it to the same place in that.
    fn change_over(&mut self, function: Operation) -> Result<()> {
        let (Some(before), Some(spans)) = (self.frame().function.clone(), self.frame().spans())
        else {
            return Ok(());
        };
        let (Some(old), Some(new)) = (before.closure(), function.closure()) else { return Ok(()) };
        self.frame_mut().function = Some(function.clone());
        self.move_slots(&old.program.definition, new);
        self.localise_header(new);
        self.renew_inner_dfns(&old.program.definition, new);
        self.watch_frame(self.frames.len() - 1);
        // The first step must be the first to be bound.
        self.go_to_step(0)?;
        self.wait_at(step_in(&new.program.definition, &old.program.definition, spans.step as usize))
    }

    /// Moves a dfn's locals, and the state of any guards and control structures, to their new slots.
    fn move_slots(&mut self, old: &Definition, new: &Closure) {
        let (new, base) = (&new.program.definition, self.frame().locals as usize);
        let mut slots = self.locals.split_off(base);
        self.locals.push_defaults(new.slots);
        let mut moves: Vec<(usize, usize)> = Vec::new();
        moves.extend(
            (0..).zip(&old.locals).filter_map(|(from, &it)| Some((from, new.slot_of(it)?))),
        );
        for step in (0..old.steps.len()).filter(|&step| !old.slots_of(step).is_empty()) {
            let to = old.counterpart(step, new).map_or(0..0, |step| new.slots_of(step));
            moves.extend(old.slots_of(step).zip(to));
        }
        for (from, to) in moves {
            self.locals[base + to] = std::mem::take(&mut slots[from]);
        }
        let own = self.frame().changes as usize;
        for mut change in self.changes.split_off(own) {
            if let Change::Guard(guard) = &mut change {
                let Some(step) = old.counterpart(guard.handler - 1, new) else { continue };
                (guard.handler, guard.hidden) = (step + 1, Vec::new());
            }
            self.changes.push(change);
        }
    }

    /// Makes local any names that have been added to a header, and gives the labels their lines.
    fn localise_header(&mut self, new: &Closure) {
        let (definition, top) = (&new.program.definition, self.frames.len() - 1);
        let Some(header) = definition.header() else { return };
        for cell in &new.links[..definition.shadowed] {
            let is_it = |it: &Change| matches!(it, Change::Shadow(own, _) if Rc::ptr_eq(own, cell));
            if !self.changes_of(top).iter().any(is_it) {
                // It keeps its value, since the line that gave it that may have run already.
                self.add_change(top, Change::Shadow(cell.clone(), cell.borrow().clone()));
            }
        }
        header.system_locals.iter().for_each(|name| self.localise_system(name.as_str()));
        for &(label, line) in &header.labels {
            new.home.set(label, Binding::Array(line.into()));
        }
    }

    /// Replaces the dfns that the old version has given to locals.
    fn renew_inner_dfns(&mut self, old: &Definition, new: &Closure) {
        for (name, binding) in self.locals_of(self.frames.len() - 1) {
            if let Binding::Operation(local) = binding
                && let Some(local) = local.closure()
                && old.inner.iter().any(|dfn| Rc::ptr_eq(dfn, &local.program.definition))
                && let Some(dfn) = dfn_named(&new.program.definition, local)
            {
                let renewed = Operation::defined(new.program.inner(dfn), &local.home, local.parent);
                renewed.name_if_unnamed(name);
                self.exchange(&self.find_name(name), Binding::Operation(renewed));
            }
        }
    }
}

/// The step of `new` to go on from, in place of a step of `old`. Lines that have been put in just
/// above it are run too, unless a jump may have come to it past them.
fn step_in(new: &Definition, old: &Definition, step: usize) -> usize {
    let line = match (&old.steps[step], step.checked_sub(1)) {
        (_, Some(previous)) if step + 1 == old.steps.len() => old.steps[previous].line + 1,
        (own, _) => own.line,
    };
    if matches!(old.steps[step].action, Action::Next { .. })
        && let Some(same) = old.counterpart(step, new)
    {
        return same;
    }
    let (first, own) = (old.statement_from(line), line_in(new, old, line));
    if first < step && step + 1 < old.steps.len() {
        // The statements before it on its line have run, and those that are as they were need not again.
        let start = new.statement_from(own);
        let pairs = (first..step).zip(start..new.steps.len() - 1);
        return start + pairs.take_while(|&(was, is)| old.code_of(was) == new.code_of(is)).count();
    }
    let has_label = old.header().is_some_and(|it| it.labels.iter().any(|label| label.1 == line));
    new.statement_from(match line.checked_sub(1) {
        Some(above) if !has_label => own.min(line_in(new, old, above) + 1),
        _ => own,
    })
}
