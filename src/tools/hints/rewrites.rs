//! Hints that show the line itself, put right.

use super::Mistake;
use crate::base::error::{Cause, Kind};
use crate::prim::Primitive;
use crate::syntax::Lexeme;

/// `⍳3-5`, where the function took all of the arithmetic on its right.
pub fn right_to_left(Mistake { line, error, caret, .. }: &Mistake) -> Option<String> {
    let is_monadic = line.is_glyph(*caret, "⍳?~⍸") && !line.ends_array(caret - 1);
    // The argument may start with functions of its own, as in `⍳≢v`.
    let array = (caret + 1..).find(|&at| !line.is_glyph(at, "≢⍴⊃"))?;
    let (next, end) = (line.strand_end(array), line.expression_end(array));
    let Lexeme::Glyph(glyph) = line.lexeme(next) else { return None };
    let is_arithmetic = next > array && Primitive::find(glyph)?.scalar_dyad().is_some();
    (error.kind == Kind::Domain && is_monadic && is_arithmetic).then(|| {
        let (function, argument) = (line.word(*caret), line.quote(caret + 1..end));
        let meant = format!("({}){}", line.quote(*caret..next), line.quote(next..end));
        let received =
            if let Cause::Item { shown, .. } = &error.cause { shown } else { "its result" };
        let order = format!("{argument} came first, so {function} received {received}");
        format!("APL reads right to left: {order}. Perhaps {meant}")
    })
}

/// `3 n⍴0`, where `n` is a vector.
pub fn nested_shape(Mistake { line, error, caret, .. }: &Mistake) -> Option<String> {
    if error.kind != Kind::Domain || !line.is_glyph(*caret, "⍴↑↓") {
        return None;
    }
    let mut items = Vec::new();
    let mut last = caret - 1;
    while line.ends_array(last) {
        let mut before = line.before(last);
        while line.lexeme(before + 1) == Lexeme::Open('[') && line.ends_array(before) {
            before = line.before(before);
        }
        items.push(before + 1..last + 1);
        last = before;
    }
    items.reverse();
    let named = items.iter().filter(|item| item.len() == 1).find_map(|item| {
        let vector = line.value(item.start).filter(|value| value.rank() == 1)?;
        vector
            .ty()
            .is_number()
            .then(|| format!("{} is {}", line.word(item.start), vector.describe()))
    });
    // What is in parentheses has no value to look at, but `⍴` always gives a vector.
    let shape = items.iter().find(|item| (item.start..item.end).any(|at| line.is_glyph(at, "⍴")));
    let shape = shape.filter(|_| matches!(error.cause, Cause::Item { is_vector: true, .. }));
    let cause = named.or_else(|| Some(format!("{} is a vector", line.quote(shape?.clone()))))?;
    (2..=6).contains(&items.len()).then(|| {
        let joined: Vec<&str> = items.iter().map(|item| line.quote(item.clone())).collect();
        let (strand, rest) =
            (line.quote(last + 1..*caret), line.quote(*caret..line.expression_end(*caret)));
        format!("{cause}, so {strand} is nested. Join with a comma: ({}){rest}", joined.join(","))
    })
}
