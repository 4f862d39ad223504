//! `)si` and `]locals`: the calls that are paused, or that the last error ended.

use crate::array::describe_shape;
use crate::base::error::{Error, Result};
use crate::base::source::{Origin, Symbol};
use crate::display::{self, Style};
use crate::runtime::{Binding, Class};
use crate::tools::{hints, report};
use crate::view::{Callers, Excerpt};
use crate::vm::{Calls, FailedCall, Vm};

/// How many rows of each value `]locals` shows.
const ROWS: usize = 6;

/// The calls of a pause from the one in view, or all of them, or else those that failed.
fn chosen(vm: &mut Vm, is_whole: bool) -> Calls {
    match vm.is_paused() {
        true if is_whole => vm.paused_calls(),
        true => vm.calls_in_view(),
        false => vm.failed(),
    }
}

/// A line for each call, and for the gap where a long list was shortened.
fn headed(calls: &Calls) -> Vec<(String, Option<&FailedCall>)> {
    let mut lines = Vec::new();
    for (i, failed) in calls.list.iter().enumerate() {
        if i == calls.list.len() / 2 && calls.omitted > 0 {
            lines.push((Callers::Omitted(calls.omitted).to_string(), None));
        }
        let margin = match report::place(&failed.call) {
            Some(place) => place,
            None if failed.is_function() => "{…}".into(),
            None if matches!(failed.call.site.source.origin, Origin::Execute) => "⍎".into(),
            None => continue,
        };
        let (star, text) =
            (if failed.is_paused { "*" } else { "" }, Excerpt::new(&failed.call.site).text);
        lines.push((format!("{margin}{star} {text}"), Some(failed)));
    }
    lines
}

pub fn state_indicator(vm: &mut Vm) -> Result<()> {
    let lines: Vec<String> = headed(&chosen(vm, true)).into_iter().map(|call| call.0).collect();
    vm.write_lines(&lines)
}

pub fn show(vm: &mut Vm, names: &str) -> Result<()> {
    let calls = chosen(vm, false);
    if calls.list.is_empty() {
        vm.say("No call has failed.");
        return Ok(());
    }
    if !names.is_empty() {
        return names.split_whitespace().try_for_each(|name| show_whole(vm, &calls, name));
    }
    let (style, mut lines) = (vm.style(), Vec::new());
    for (heading, failed) in headed(&calls) {
        lines.push(heading);
        lines.extend(table(failed.map_or(&[], |failed| &failed.locals), style)?);
    }
    vm.write_lines(&lines)
}

/// Each local's name and shape, with as much of its value as fits beside them.
fn table(locals: &[(Symbol, Binding)], style: Style) -> Result<Vec<String>> {
    let kind = |binding: &Binding| match binding {
        Binding::Array(value) if value.rank() == 0 => "scalar".into(),
        Binding::Array(value) => format!("shape {}", describe_shape(value.shape())),
        _ if matches!(binding.class(), Class::MonadicOperator | Class::DyadicOperator) => {
            "operator".into()
        }
        _ => "function".to_string(),
    };
    let widest =
        |width: &dyn Fn(&(Symbol, Binding)) -> usize| locals.iter().map(width).max().unwrap_or(0);
    let names = widest(&|local| local.0.as_str().chars().count());
    let kinds = widest(&|local| kind(&local.1).len());
    let room = style.width.unwrap_or(80).saturating_sub(names + kinds + 6).max(20);
    let mut lines = Vec::new();
    for (name, binding) in locals {
        let mut rows = match binding {
            Binding::Array(value) => {
                display::corners(value, Style { width: None, ..style }, room, ROWS)?.0
            }
            _ => Vec::new(),
        };
        rows.resize(rows.len().max(1), String::new());
        let mut margin = format!("  {:names$}  {:kinds$}  ", name.as_str(), kind(binding));
        for row in rows {
            lines.push(format!("{margin}{row}").trim_end().into());
            margin = " ".repeat(names + kinds + 6);
        }
    }
    Ok(lines)
}

/// Shows the innermost local of a name, as typing the name would have.
fn show_whole(vm: &mut Vm, calls: &Calls, name: &str) -> Result<()> {
    let locals = || calls.list.iter().flat_map(|failed| &failed.locals);
    match locals().find(|local| local.0.as_str() == name).map(|local| local.1.clone()) {
        Some(Binding::Array(value)) => vm.show_result(&value),
        Some(Binding::Operation(operation)) => vm.show_operation(&operation),
        _ => {
            let mut error = Error::value(format!("no failed call has a local {name} with a value"));
            let near = hints::nearest(name, locals().map(|local| local.0.as_str()));
            error.hint = (!near.is_empty()).then(|| hints::did_you_mean(&near));
            Err(error)
        }
    }
}
