//! The hint for a length that a windowed reduction has made too short.

use std::ops::Range;

use super::{Line, Mistake};
use crate::array::counted;
use crate::base::error::Cause;
use crate::prim::Primitive;
use crate::runtime::Class;
use crate::syntax::Lexeme;

/// `v×2-/v` or `(3∧/b)/v`, where the windows are fewer than the items.
pub fn short_by_windows(Mistake { line, error, caret, .. }: &Mistake) -> Option<String> {
    let (left, right) = match error.cause {
        // A replicate whose mask is one short has said so itself.
        Cause::MaskLength(mask, items) if mask + 1 == items => return None,
        Cause::Lengths(left, right) | Cause::MaskLength(left, right) => (left, right),
        _ => return None,
    };
    let short = left.abs_diff(right);
    let argument = argument(line, *caret, left < right)?;
    let is_window = |&at: &isize| {
        line.word(at).trim_start_matches('¯').parse() == Ok(short + 1)
            && line.starts_function(at + 1)
            && line.is_glyph(line.after(at + 1), "/⌿")
    };
    let at = argument.clone().find(is_window)?;
    let (slash, end) = (line.after(at + 1), line.expression_end(at));
    let is_reshaped =
        !(argument.start..at).chain(end..argument.end).all(|at| keeps_length(line, at));
    // Padding gives back the length of what was reduced, which must then be the one that is needed.
    let reduced = line.value(slash + 1).filter(|value| end == slash + 2 && value.rank() == 1);
    if is_reshaped || reduced.is_some_and(|vector| vector.len() != left.max(right)) {
        return None;
    }
    let (window, zeros) = (line.quote(at..slash + 1), counted(short, "zero"));
    Some(format!(
        "{window} gives {} fewer than it is given. Pad its result with {zeros}.",
        counted(short, "item")
    ))
}

/// One argument of a function. For a name that the line has assigned, it is what was assigned.
fn argument(line: &Line, function: isize, is_left: bool) -> Option<Range<isize>> {
    let is_operator = |&at: &isize| line.class(at) == Some(Class::MonadicOperator);
    let after = (line.after(function)..).find(|at| !is_operator(at))?;
    let places = if is_left != line.is_glyph(after - 1, "⍨") {
        line.strand_start(function)..function
    } else {
        after..line.expression_end(after)
    };
    let is_assigned = |&at: &isize| {
        line.lexeme(at + 1) == Lexeme::Assign && line.word(at) == line.word(places.start)
    };
    match (0..function).rfind(is_assigned).filter(|_| places.len() == 1) {
        Some(name) => Some(name + 2..line.expression_end(name)),
        None => Some(places),
    }
}

/// Whether a word is an array, a scalar function, or anything else that leaves a length as it is.
fn keeps_length(line: &Line, at: isize) -> bool {
    match line.lexeme(at) {
        Lexeme::Glyph(glyph) => {
            "~⌽⊢".contains(glyph)
                || Primitive::find(glyph).is_some_and(|it| it.scalar_dyad().is_some())
        }
        Lexeme::Assign => true,
        _ => line.starts_array(at) || line.ends_array(at),
    }
}
