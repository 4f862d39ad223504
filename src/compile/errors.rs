//! Finds the steps that must fail, without running them.
//!
//! Most errors depend on classes. `x+` lacks an argument if `x` is an array, but is a train if `x`
//! is a function. So a step that fails is bound again with each other class for each doubtful name,
//! and counts only if it fails in every way.

use super::Subject;
use super::emitter::Binder;
use crate::base::error::{Cause, Error, Kind};
use crate::base::source::{Site, Span};
use crate::runtime::{Class, Code, Instruction};
use crate::syntax::{Token, TokenKind};

/// A step with more ways than this gets the benefit of the doubt.
const MOST_WAYS: usize = 100;

const CLASSES: [Class; 4] =
    [Class::Array, Class::Function, Class::MonadicOperator, Class::DyadicOperator];

/// `is_certain` tells whether the class of the word at a span is beyond doubt.
pub fn certain_errors(subject: Subject, is_certain: &dyn Fn(Span) -> bool) -> Vec<Error> {
    let (steps, mut code) = (&subject.program.definition.steps, Code::default());
    code.entries.resize(steps.len(), None);
    let can_fail = |&step: &usize| match steps[step].action.tokens() {
        [] => false,
        [name, arrow, Token { kind: TokenKind::Dfn(_), .. }] => {
            name.name().is_none() || !arrow.is_assign()
        }
        _ => true,
    };
    (0..steps.len())
        .filter(can_fail)
        .filter_map(|step| certain_error(subject, &mut code, step, is_certain))
        .collect()
}

fn certain_error(
    subject: Subject,
    code: &mut Code,
    step: usize,
    is_certain: &dyn Fn(Span) -> bool,
) -> Option<Error> {
    let (mut ways, mut first) = (vec![Vec::new()], None);
    for _ in 0..MOST_WAYS {
        let Some(replay) = ways.pop() else { return first };
        let decided = replay.len();
        let (failed_at, error) = failure(subject, code, step, replay)?;
        // No class would mend a word that means nothing.
        if error.kind == Kind::Nonce || matches!(error.cause, Cause::Undefined(_) | Cause::Stray) {
            return Some(error);
        }
        first.get_or_insert(error);
        let mut checks = code.bound.pop()?.checks;
        checks.retain(|check| (check.0 as usize) < failed_at);
        for (i, &(address, class)) in checks.iter().enumerate().skip(decided) {
            if is_certain(code.spans[address as usize].caret) {
                continue;
            }
            for other in CLASSES.into_iter().filter(|&it| it != class) {
                ways.push(checks[..i].iter().map(|check| check.1).chain([other]).collect());
            }
            if ways.len() > MOST_WAYS {
                return None;
            }
        }
    }
    None
}

/// Binds a step afresh, and gives the address and the error of the first instruction that must fail.
fn failure(
    subject: Subject,
    code: &mut Code,
    step: usize,
    replay: Vec<Class>,
) -> Option<(usize, Error)> {
    code.instructions.clear();
    code.spans.clear();
    code.bound.clear();
    Binder::new(subject, code, step, replay).bind().ok()?;
    let wrong_valence = |(at, instruction): (usize, &Instruction)| {
        let error = match instruction {
            Instruction::Monad(it) if it.words(false).is_none() => it.wrong_valence(false),
            Instruction::Dyad(it) if it.words(true).is_none() => it.wrong_valence(true),
            _ => return None,
        };
        Some((at, error.at(Site::new(&subject.program.definition.source, code.spans[at].caret))))
    };
    let misused = code.instructions.iter().enumerate().find_map(wrong_valence);
    code.errors.pop().map(|error| (code.instructions.len(), error)).or(misused)
}
