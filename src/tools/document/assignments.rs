//! Guesses from its looks what an assignment defines.

use crate::prim::{Operator, Primitive};
use crate::runtime::{Class, Role};
use crate::syntax::{Lexeme, SyntaxTree};
use crate::system;

/// A longer expression than this is data.
const LONGEST: usize = 200;

/// The places of the names that an arrow gives new values, from the last to the first. In `x[i]←`,
/// `x+←` and `(2↑x)←` there are none, since `x` must exist already.
pub fn targets(tree: &SyntaxTree, arrow: isize) -> Vec<isize> {
    let (mut names, mut sure, mut depth) = (Vec::new(), 0, 0);
    // `x∘←` is the one modified assignment that can make a name.
    let last = if tree.is_glyph(arrow - 1, "∘") { arrow - 2 } else { arrow - 1 };
    for at in (0..=last).rev() {
        match tree.lexeme(at) {
            Lexeme::Name if tree.lexeme(at - 1) == Lexeme::Dot => break,
            Lexeme::Name => names.push(at),
            Lexeme::SystemName if tree.word(at).chars().nth(1).is_some() => {}
            Lexeme::Close(')') => depth += 1,
            Lexeme::Open('(') if depth > 0 => depth -= 1,
            _ => break,
        }
        if depth == 0 {
            sure = names.len();
        }
    }
    names.truncate(sure);
    names
}

/// The class of what is on the right of an arrow, and whether that is certain. `named` gives the
/// class of the name at a place.
pub fn value(tree: &SyntaxTree, arrow: isize, named: impl Fn(isize) -> Class) -> (Class, bool) {
    use Lexeme::*;
    let goes_on = |&at: &isize| {
        !matches!(tree.lexeme(at), Newline | Diamond | Comment | Close(_) | Colon | Semicolon)
    };
    let class = |at| match tree.lexeme(at) {
        Name if tree.lexeme(at - 1) != Dot => named(at),
        Open('{') => Class::Function,
        Argument if tree.word(at).chars().count() == 2 => Class::Function,
        Dot if !matches!(tree.lexeme(at - 1), Name | Space | Argument | Close(_)) => {
            Class::DyadicOperator
        }
        Del => Class::Function,
        Glyph(glyph) if Primitive::find(glyph).is_some() => Class::Function,
        Glyph(glyph) => {
            Operator::find(glyph).map_or(Class::Array, |it| Class::for_operands(it.operands))
        }
        SystemName => match system::spelt(tree.word(at)).map(|name| &name.role) {
            Some(Role::Function(_) | Role::WithOptions(_)) => Class::Function,
            Some(Role::Operator(_)) => Class::DyadicOperator,
            _ => Class::Array,
        },
        _ => Class::Array,
    };
    let mut start = arrow + 1;
    let mut is_certain = true;
    loop {
        let mut words: Vec<isize> = tree.onward(start).take_while(goes_on).take(LONGEST).collect();
        let is_plain = |&at: &isize| {
            matches!(tree.lexeme(at), Number | Text | Zilde | Glyph(_))
                && !tree.is_glyph(at, "⍎")
                && class(at) != Class::DyadicOperator
        };
        is_certain &= words.len() < LONGEST && words.iter().all(is_plain);
        // An axis or an index leaves the class as it is.
        while words.pop_if(|at| tree.lexeme(*at) == Open('[')).is_some() {}
        // An array at the end is an argument, unless an operator takes it first.
        let strand = words.iter().rev().take_while(|&&at| class(at) == Class::Array).count();
        let before = words.len().checked_sub(strand + 1).map(|i| class(words[i]));
        match (words.last(), before) {
            (_, Some(Class::DyadicOperator)) if words.len() > 1 => return (Class::Function, false),
            (Some(&last), _) if strand == 1 && tree.lexeme(last) == Open('(') => start = last + 1,
            (Some(&last), Some(class)) if strand == 0 && class != Class::Niladic => {
                let is_alone = last == start;
                return (if is_alone { class } else { Class::Function }, false);
            }
            _ => return (Class::Array, is_certain),
        }
    }
}
