//! The lines of a defined function, as both `]explain` and `]trace` tell of them.

use crate::array::Value;
use crate::runtime::Class;
use crate::syntax::{Action, Definition, Names};
use crate::vm::Application;

/// A call's arguments, each with what the function calls it.
pub fn arguments<'a>(definition: &Definition, call: &'a Application) -> Vec<(String, &'a Value)> {
    let names = |names: &Option<Names>| {
        let names = names.iter().flat_map(Names::all).map(|name| name.as_str());
        names.collect::<Vec<_>>().join(" ")
    };
    let header = definition.header();
    let (left, right) =
        header.map_or(("⍺".into(), "⍵".into()), |h| (names(&h.left), names(&h.right)));
    let given = Some(&call.right).filter(|_| call.function.class() != Class::Niladic);
    let both = [(left, call.left.as_ref()), (right, given)].into_iter();
    both.filter_map(|(name, value)| (!name.is_empty()).then_some((name, value?))).collect()
}

/// Whether a step is a statement to show, after the `previous` one. A `:For` is two steps.
pub fn is_new_statement(definition: &Definition, previous: Option<usize>, step: usize) -> bool {
    let is_repeat = step > 0
        && previous == Some(step - 1)
        && definition.steps[step - 1].span == definition.steps[step].span;
    !is_repeat && definition.is_written(step)
}

/// What a test or a branch decided, given the step that came after it.
pub fn decision(definition: &Definition, step: usize, next: usize) -> Option<String> {
    let jumped = next != step + 1;
    Some(match definition.steps[step].action {
        Action::Test { to, .. } | Action::Case { to, .. } if to == step + 1 => return None,
        Action::Test { when, .. } => if jumped == when { "true" } else { "false" }.into(),
        Action::Case { .. } => if jumped { "no match" } else { "a match" }.into(),
        Action::Next { .. } if jumped => "no more items".into(),
        Action::Branch(_) if !jumped && next + 1 < definition.steps.len() => "carries on".into(),
        Action::Branch(_) if next + 1 == definition.steps.len() => "leaves the function".into(),
        Action::Branch(_) => format!("goes to line {}", definition.steps[next].line),
        _ => return None,
    })
}
