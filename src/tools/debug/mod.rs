//! What the debugger shows: where a run has paused, and what has happened on the way there.

pub mod breakpoints;
pub mod locals;

use std::rc::Rc;

use super::explain::{self, sheet::Sheet};
use super::report;
use crate::array::Referent;
use crate::base::error::{Error, Pending, Result, excerpt};
use crate::base::source::{Origin, Source, Symbol};
use crate::runtime::{Binding, Context, Namespace, Space};
use crate::syntax::{Action, Definition, Statement, SyntaxTree, Token};
use crate::view::working::{Inside, Margin, Piece};
use crate::vm::{FailedCall, InView, Sighting, Vm};

/// `SCORE[7]`, or for a dfn that has no name, `dfn[0]`.
pub fn label(call: &Pending) -> String {
    report::label(call).unwrap_or_else(|| format!("dfn[{}]", call.line))
}

/// Shows the line that the call in view is at.
pub fn show_line(vm: &mut Vm) -> Result<()> {
    let Some(InView { call, definition, step, .. }) = vm.in_view() else { return Ok(()) };
    let (label, mut sheet) = (label(&call), Sheet::new(vm));
    if step + 1 == definition.steps.len() {
        return sheet.remark(vm, &format!("{label} is about to return"));
    }
    let Statement { mut code, mut comment, .. } = Statement::of(&definition, step);
    let line = definition.steps[step].line;
    if line > 0 && definition.statement_from(line) >= step {
        let whole = definition.text().lines().nth(line).unwrap_or_default();
        let (statements, remark) = SyntaxTree::new(whole).split_comment();
        (code, comment) = (excerpt(statements.trim()), remark.trim());
    }
    sheet.show(vm, Piece::Statement { label, code, comment: comment.into() })
}

/// Shows what the lines that have just been stepped through assigned.
pub fn show_sightings(vm: &mut Vm) -> Result<()> {
    let sightings = std::mem::take(&mut vm.debugger.sightings);
    if sightings.is_empty() {
        return Ok(());
    }
    let mut sheet = Sheet::new(vm);
    sheet.margin = Margin(vec![Inside::Indent(4)]);
    for sighting in sightings {
        match sighting {
            Sighting::Assigned(name, now) => sheet.binding(vm, &format!("{name} is"), &now)?,
            Sighting::Entered(name, locals) => {
                sheet.remark(vm, &format!("{} is called", name.map_or("a dfn", Symbol::as_str)))?;
                for (name, given) in locals {
                    sheet.binding(vm, &format!("{name} is"), &given)?;
                }
            }
            Sighting::Left(name) => sheet
                .remark(vm, &format!("{} has returned", name.map_or("the dfn", Symbol::as_str)))?,
        }
    }
    Ok(())
}

/// Explains the statement that the call in view is at, and then undoes what that did.
pub fn explain_line(vm: &mut Vm) -> Result<()> {
    let Some(view) = vm.in_view() else { return Ok(()) };
    show_line(vm)?;
    let action = &view.definition.steps[view.step].action;
    let tokens = match action {
        Action::Default(tokens) => &tokens[2..],
        Action::Next { .. } => &[],
        _ => action.tokens(),
    };
    let Some(span) = Token::extent(tokens) else {
        return Sheet::new(vm).note(vm, "There is nothing to evaluate here.");
    };
    rehearse(vm, &view.definition.source.text[span.range()], view.error)
}

/// Explains a line and changes no variable. If it failed before, this is with the `error` it had.
pub fn rehearse(vm: &mut Vm, text: &str, error: Option<Error>) -> Result<()> {
    let line = Rc::new(Definition::line(&Source::new(text, Origin::Session))?);
    let mut sheet = Sheet::new(vm);
    let outcome = vm.rehearse(|vm| {
        let explainer = explain::explainer(vm, &line, error.is_some())?;
        vm.traced(explainer, |vm| vm.run_line(line))
    });
    let error = match (outcome, error.filter(|error| error.kind.can_be_trapped())) {
        // The first report knows which function the line is in.
        (Err(now), Some(then)) if now.kind == then.kind && now.message == then.message => {
            return Err(then);
        }
        (Ok(_), Some(then)) => then,
        (outcome, _) => return outcome.map(drop),
    };
    sheet.show(vm, Piece::Gap)?;
    let colon = if error.message.is_empty() { "" } else { ": " };
    let (name, message) = (error.name(), &error.message);
    sheet.note(vm, &format!("Those steps have no error now. The call had {name}{colon}{message}"))
}

/// The function to edit in order to mend the call in view, or else the failed one, and its line.
pub fn line_to_edit(vm: &mut Vm) -> Option<(Space, Symbol, usize)> {
    let is_in_view = vm.is_paused() && !vm.has_kept_call();
    line_among(&if is_in_view { vm.calls_in_view() } else { vm.failed() }.list)
}

/// A name as it is written from the current namespace.
pub fn path_to(vm: &Vm, space: &Space, name: Symbol) -> String {
    if Rc::ptr_eq(space, vm.space()) {
        return name.to_string();
    }
    let path = format!("{}.{name}", space.display_form());
    match path.strip_prefix("#.") {
        Some(rest) if vm.space().parent.is_none() => rest.into(),
        _ => path,
    }
}

/// The function that has the line of the innermost of these calls.
pub fn line_among(calls: &[FailedCall]) -> Option<(Space, Symbol, usize)> {
    let innermost = &calls.iter().find(|it| it.is_function())?.call.site;
    // A dfn that is local to another function is edited as part of that.
    calls.iter().find_map(|failed| {
        let (space, name) = (Namespace::numbered(failed.call.home)?, failed.call.name?);
        let Binding::Operation(function) = space.get(name) else { return None };
        let definition = &function.closure()?.program.definition;
        let line = definition.line_at(&innermost.source, innermost.span.start);
        Some((space, name, line.unwrap_or(failed.call.line)))
    })
}
