//! Finds an operator that has taken an argument as part of its right operand.

use std::ops::Range;

use super::locals::Local;
use super::{LONGEST_TYPED, Line, Mistake};
use crate::base::error::Kind;
use crate::prim::OperatorKind;
use crate::runtime::{Binding, Class, Form};
use crate::syntax::Lexeme;
use crate::tools::keyboard::Keyboard;

/// Whether an item of a strand is known to be an array. A name without a value may not be.
pub fn is_array(line: &Line, item: &Range<isize>) -> bool {
    let mut item = item.clone();
    // An expression is of the class of what it ends with, unless that is an operand.
    while line.lexeme(item.start) == Lexeme::Open('(') && line.after(item.start) == item.end {
        let start = line.strand_start(item.end - 1);
        let last = line.strand(start).pop();
        match last.filter(|_| line.class(start - 1) != Some(Class::DyadicOperator)) {
            Some(last) if last.start > item.start => item = last,
            _ => return false,
        }
    }
    let is_member = line.lexeme(item.end - 2) == Lexeme::Dot;
    match line.lexeme(item.start) {
        _ if is_member => matches!(line.binding_of_path(item), Binding::Array(_)),
        Lexeme::Argument => matches!(line.word(item.start), "⍺" | "⍵"),
        Lexeme::Name => {
            line.value(item.start).is_some()
                || matches!(line.local(item.start), Some(Local::Argument | Local::Variable))
        }
        _ => true,
    }
}

/// Whether an item is known to have several items of its own, or to be text.
fn is_no_number(line: &Line, item: &Range<isize>) -> bool {
    match line.binding_of_path(item.clone()) {
        Binding::Array(value) => value.len() != 1,
        _ => {
            item.len() == 1 && line.lexeme(item.start) == Lexeme::Text
                || line.lexeme(item.start) == Lexeme::Open('(')
                    && line.lexeme(item.end - 1) == Lexeme::Close(')')
                    && line.lexeme(item.start + 1) == Lexeme::Number
                    && line.lexeme(item.start + 2) == Lexeme::Number
        }
    }
}

/// `+/⍤1 m` or `×⍨⍣2 3`, given the place of the operator.
pub fn swallowed_argument(line: &Line, at: isize, _: Keyboard) -> Option<String> {
    if line.lexeme(at) == Lexeme::Name || line.class(at) != Some(Class::DyadicOperator) {
        return None;
    }
    let items = line.strand(at + 1);
    let [first, .., last] = &items[..] else { return None };
    // What follows is then the argument, and so the operand is wrong in some other way.
    let is_applied = line.is_glyph(last.end, "⊢⊣")
        || line.lexeme(last.end) == Lexeme::Close(')') && line.starts_array(last.end + 1);
    if is_applied || !items.iter().all(|item| is_array(line, item)) {
        return None;
    }
    let is_number = |item: &Range<isize>| line.lexeme(item.start) == Lexeme::Number;
    let cannot_be_operand = match line.word(at) {
        "⍣" => true,
        "⍤" => items.len() > 3 || is_no_number(line, last),
        "⌺" => is_no_number(line, last),
        "@" => line.lexeme(last.start) == Lexeme::Text,
        _ => false,
    };
    let is_named = matches!(line.lexeme(last.start), Lexeme::Name | Lexeme::Argument);
    let is_likely =
        || is_named && line.ends_statement(last.end) && wants_array(line, at, first, last);
    if !cannot_be_operand && !is_likely() {
        return None;
    }
    let argument = match line.word(at) {
        "⍣" => items[1].start,
        _ if !is_number(last) => last.start,
        // A function with one argument has one rank. With two, the numbers could part anywhere.
        _ if has_left_argument(line, at) => return None,
        _ => items[1].start,
    };
    Some(needs_tack(line, at, argument, last.end))
}

/// Whether a statement that makes a function, with an operand that could be right, should not.
fn wants_array(line: &Line, operator: isize, first: &Range<isize>, last: &Range<isize>) -> bool {
    let start = line.expression_start(operator);
    let arrow = line
        .onward(start)
        .take_while(|&at| at < operator)
        .find(|&at| line.lexeme(at) == Lexeme::Assign);
    let Some(arrow) = arrow else {
        // The start of the statement may be on an earlier line.
        return line.lexeme(start) != Lexeme::Close('}') || line.word(last.start) == "⍵";
    };
    let is_set_off = line.is_glyph(operator, "⍤@⌺") && line.lexeme(first.start) == Lexeme::Number;
    is_set_off
        && match line.binding_of_path(last.clone()) {
            Binding::Array(value) => value.rank() > 0,
            _ if line.value(last.start).is_some_and(|indexed| indexed.rank() > 1) => true,
            _ => line.later.is_some_and(|later| !later.is_applied(line.word(arrow - 1))),
        }
}

/// Whether an array stands before the function that ends at an operator.
fn has_left_argument(line: &Line, operator: isize) -> bool {
    let mut at = operator - 1;
    while matches!(line.class(at), Some(Class::MonadicOperator | Class::Hybrid)) {
        at -= 1;
    }
    line.ends_array(line.before(at))
}

/// `+/⍤1 2 3⍴⍳6`, which applies the function to the shape of `⍳6`.
pub fn shape_as_rank(line: &Line, at: isize, _: Keyboard) -> Option<String> {
    if !line.is_glyph(at, "⍤") || has_left_argument(line, at) {
        return None;
    }
    let end = (at + 1..).find(|&at| line.lexeme(at) != Lexeme::Number)?;
    let is_reshape = line.is_glyph(end, "⍴") && line.ends_array(line.expression_end(end) - 1);
    (end == at + 4 && is_reshape).then(|| needs_tack(line, at, at + 2, end))
}

fn needs_tack(line: &Line, operator: isize, argument: isize, end: isize) -> String {
    let meant = format!("{}⊢{}", line.quote(operator..argument), line.quote(argument..end));
    format!(
        "{} took {} as its operand. Put ⊢ before the argument: {}",
        line.word(operator),
        line.quote(operator + 1..end),
        line.with(operator..end, &meant)
    )
}

/// The places of the operators that an error may be about: those in the expression with the caret.
pub fn near_caret(Mistake { line, caret, .. }: &Mistake) -> Vec<isize> {
    if line.text.len() > LONGEST_TYPED {
        return Vec::new();
    }
    let outermost = |start, end| line.onward(start).take_while(move |&at| at < end);
    let mut places: Vec<isize> = outermost(*caret, line.expression_end(*caret)).collect();
    // In `f⍤1 m[;1]`, the brackets index the whole strand.
    if line.lexeme(*caret) == Lexeme::Open('[') && line.lexeme(caret - 2) == Lexeme::Number {
        places.push(line.strand_start(*caret) - 1);
    }
    // The caret of a function in parentheses is under the first of them.
    let mut open = *caret;
    while line.lexeme(open) == Lexeme::Open('(') {
        places.extend(outermost(open + 1, line.after(open)));
        open += 1;
    }
    places
}

/// `m←{⍵[⍋⍵]}⍤1 m` or `1+/⍤1 m`.
pub fn swallowed_behind_error(mistake: &Mistake) -> Option<String> {
    let Mistake { line, error, keyboard, .. } = mistake;
    if !matches!(error.kind, Kind::Syntax | Kind::Domain | Kind::Length | Kind::Rank) {
        return None;
    }
    let written =
        near_caret(mistake).into_iter().find_map(|at| swallowed_argument(line, at, *keyboard));
    written.or_else(|| swallowed_earlier(mistake))
}

/// `S+1`, after `S←+/⍤1 m` has made `S` a function.
fn swallowed_earlier(Mistake { line, caret, .. }: &Mistake) -> Option<String> {
    // If the name ends a train, the caret is at the start of that.
    [*caret, line.expression_end(*caret) - 1].into_iter().find_map(|at| {
        let Binding::Operation(function) = line.binding(at) else { return None };
        let Form::Derived(derived) = function.form() else { return None };
        let operand = derived.right.as_ref()?.array()?;
        let operator = match derived.kind()?.0 {
            OperatorKind::Rank if !operand.is_simple() => '⍤',
            OperatorKind::Power if operand.len() > 1 => '⍣',
            _ => return None,
        };
        Some(format!(
            "{} is a function, since its {operator} took an argument as part of its operand. \
            Define it again, with ⊢ before the argument.",
            line.word(at)
        ))
    })
}
