//! Mistakes in writing a test tacitly, for `@` or for a compress in a train.

use super::operands::{is_array, near_caret};
use super::{LONGEST_TYPED, Line, Mistake};
use crate::base::error::Kind;
use crate::prim::OperatorKind;
use crate::runtime::{Binding, Class, Form, Operand, Operation};
use crate::syntax::Lexeme;
use crate::tools::keyboard::Keyboard;

/// The functions whose results are masks.
const TESTS: &str = "<≤=≥>≠∊";

/// `'_'@'a'∘=` or `0@=∘3`, where `@` has taken only the first part of a test.
pub fn unbracketed_test(mistake: &Mistake) -> Option<String> {
    let Mistake { line, error, caret, .. } = mistake;
    if line.text.len() > LONGEST_TYPED || error.kind == Kind::Value {
        return None;
    }
    // Names and literals side by side are more likely an operand and then an argument.
    let array_end = |at| {
        let is_alike =
            |next| line.lexeme(at) == Lexeme::Number && line.lexeme(next) == Lexeme::Number;
        (line.after(at)..).find(|&next| !is_alike(next)).filter(|_| line.starts_array(at))
    };
    line.all(Lexeme::Glyph('@')).find_map(|at| {
        let (function, end) = if line.is_glyph(at + 1, TESTS) && line.is_glyph(at + 2, "∘") {
            (at + 1, array_end(at + 3)?)
        } else {
            let jot = array_end(at + 1).filter(|&jot| line.is_glyph(jot, "∘"))?;
            // `0@1∘∊` is good APL, which enlists first.
            let is_enlist = line.is_glyph(jot + 1, "∊") && error.kind != Kind::Domain;
            (line.is_glyph(jot + 1, TESTS) && !is_enlist).then_some((jot + 1, jot + 2))?
        };
        let is_blamed = *caret == function || near_caret(mistake).contains(&at);
        is_blamed.then(|| {
            let taken = line.quote(at + 1..array_end(at + 1).unwrap_or(at + 2));
            let meant = line.with(at..end, &format!("@({})", line.quote(at + 1..end)));
            format!("@ took only {taken} as its right operand. Put it all in parentheses: {meant}")
        })
    })
}

/// Whether a function has one of its arguments fixed, as `2∘|` has, and so cannot reduce.
fn is_bound(function: &Operation) -> bool {
    let Form::Derived(derived) = function.form() else { return false };
    matches!(derived.kind(), Some((OperatorKind::Jot, _)))
        && [&derived.left, &derived.right].into_iter().flatten().any(|it| it.array().is_some())
}

/// Whether the words that end at `last` are a function of one argument, which may give a mask.
fn ends_test(line: &Line, last: isize) -> bool {
    let start = line.before(last) + 1;
    let has = |word| (start..last).any(|at| line.word(at) == word);
    let compares = || (start..last).any(|at| line.is_glyph(at, TESTS));
    match line.lexeme(last) {
        Lexeme::Close('}') => {
            let is_operand = line.class(start - 1) == Some(Class::DyadicOperator);
            has("⍵") && !has("⍺") && !is_operand && (compares() || has("|") || has("~"))
        }
        Lexeme::Close(')') => {
            let is_train = line.is_glyph(last - 1, "⊢") && compares() && !has("⊣");
            is_train || ends_bound(line, last - 1)
        }
        _ => ends_bound(line, last),
    }
}

/// Whether `2∘|` or `>∘3`, or the name of such a function, ends at `last`.
fn ends_bound(line: &Line, last: isize) -> bool {
    if matches!(line.binding(last), Binding::Operation(function) if is_bound(&function)) {
        return true;
    }
    let is_known = |at| line.lexeme(at) != Lexeme::Close(')') && is_array(line, &(at..at + 1));
    if line.ends_array(last) {
        return is_known(last) && line.is_glyph(line.strand_start(last + 1) - 1, "∘");
    }
    let jot = line.before(last);
    line.is_glyph(jot, "∘")
        && line.ends_array(jot - 1)
        && is_known(jot - 1)
        && line.class(line.strand_start(jot) - 1) != Some(Class::DyadicOperator)
}

/// `(2∘|/⊢)` or `(⊢/⍨2∘|)`, given the place of the slash.
pub fn slash_in_train(line: &Line, at: isize, _: Keyboard) -> Option<String> {
    if !line.is_glyph(at, "/⌿") {
        return None;
    }
    let last = line.expression_end(at) - 1;
    let is_slip = if line.is_glyph(at + 1, "⍨") {
        let is_first = line.expression_start(at) == at - 1 || line.lexeme(at - 2) == Lexeme::Assign;
        line.is_glyph(at - 1, "⊢") && is_first && last > at + 1 && ends_test(line, last)
    } else {
        line.starts_function(at + 1) && line.ends_function(last) && ends_test(line, at - 1)
    };
    is_slip
        .then(|| in_train(line.word(at), &line.with(at..at + 1, &format!("⊢⍤{}", line.word(at)))))
}

fn in_train(slash: &str, meant: &str) -> String {
    format!("In a train, {slash} after a function is reduce. Compress is ⊢⍤{slash}, as in {meant}")
}

/// The same, when the train has failed. It may be known only by its name.
pub fn slash_behind_error(mistake: &Mistake) -> Option<String> {
    let Mistake { line, error, caret, keyboard, .. } = mistake;
    if !matches!(error.kind, Kind::Syntax | Kind::Length) {
        return None;
    }
    let written =
        near_caret(mistake).into_iter().find_map(|at| slash_in_train(line, at, *keyboard));
    written.or_else(|| {
        let Binding::Operation(train) = line.binding(*caret) else { return None };
        let Form::Atop(first, _) = train.form() else { return None };
        let Form::Derived(derived) = first.form() else { return None };
        let slash = match derived.kind()?.0 {
            OperatorKind::Reduce => "/",
            OperatorKind::ReduceFirst => "⌿",
            _ => return None,
        };
        let is_slip = derived.left.as_ref().and_then(Operand::function).is_some_and(is_bound);
        (is_slip && error.kind == Kind::Syntax).then(|| in_train(slash, &format!("2∘|⊢⍤{slash}⊢")))
    })
}
