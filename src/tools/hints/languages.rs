//! Phrases from mathematics or another language, which APL builds in another way.

use std::ops::Range;

use super::{Line, Mistake, with_key};
use crate::base::error::Kind;
use crate::syntax::Lexeme;
use crate::tools::keyboard::Keyboard;

/// `⍵ x 2` or `3x4`.
pub fn letter_for_times(
    Mistake { line, caret, keyboard, .. }: &Mistake,
    name: &str,
) -> Option<String> {
    let digits =
        name.strip_prefix(['x', 'X']).filter(|it| it.chars().all(|c| c.is_ascii_digit()))?;
    let has_right = match digits {
        "" => {
            line.starts_array(caret + 1)
                || line.is_glyph(caret + 1, "⍳") && !line.is_joined(caret + 1)
        }
        _ => line.is_joined(*caret),
    };
    let strand = line.strand_start(*caret)..line.strand_end(*caret);
    // Among other names that have no values, or in a shape or an index, it is a variable.
    let is_variable = strand.clone().any(|at| line.is_unset(at) && line.word(at) != name)
        || line.is_glyph(strand.end, "⍴↑↓⌷⊃⍉")
        || line.lexeme(strand.end) == Lexeme::Assign;
    let is_text = [caret - 1, caret + 1].iter().any(|&at| line.lexeme(at) == Lexeme::Text);
    (line.ends_array(caret - 1) && has_right && !is_variable && !is_text).then(|| {
        // Any others close by are put right with it.
        let mut nearby = strand.start.max(caret - 16)..*caret;
        let first = nearby.find(|&at| line.word(at) == name).unwrap_or(*caret);
        let times = format!("×{digits}");
        let words =
            (first..=*caret).map(|at| if line.word(at) == name { &times } else { line.word(at) });
        let meant = line.with(first..caret + 1, &words.collect::<Vec<_>>().join(" "));
        format!("{} is a letter. Times is {}: {meant}", &name[..1], with_key('×', *keyboard))
    })
}

/// `v[1:3]`, given the place of its bracket. It is read as Python reads it.
pub fn slice(line: &Line, open: isize, _: Keyboard) -> Option<String> {
    if line.lexeme(open) != Lexeme::Open('[') || !line.ends_array(open - 1) {
        return None;
    }
    let close = line.after(open) - 1;
    let inside = || line.onward(open + 1).take_while(|&at| at < close);
    let is_colon = |&at: &isize| matches!(line.lexeme(at), Lexeme::Colon | Lexeme::DoubleColon);
    let colon = inside().find(is_colon)?;
    let array = line.quote(line.strand_start(open)..open);
    let general = "Brackets take a list of places, or nothing for a whole axis, as in m[;1 2].";
    let is_one_slot = !inside().any(|at| line.is_glyph(at, ",") || line.word(at) == ";");
    let is_one_colon =
        line.lexeme(colon) == Lexeme::Colon && inside().filter(is_colon).count() == 1;
    let (from, to) = (bound(line, open + 1..colon), bound(line, colon + 1..close));
    // A bound that counts from the end swaps the parts of take and drop.
    let is_from_end = |bound: &str| bound.starts_with('¯');
    let meant = match (from.as_deref(), to.as_deref()) {
        _ if matches!(line.slice(open + 1..close), "::-1" | "::¯1") => {
            return Some(format!("APL has no slices. To reverse, write ⌽{array}"));
        }
        _ if !is_one_slot => return Some(format!("APL has no slices. {general}")),
        _ if !is_one_colon => None,
        (Some(""), Some("")) | (None, _) | (_, None) => None,
        (Some(from), Some("")) if is_from_end(from) => Some(format!("{from}↑{array}")),
        (Some(from), Some("")) => Some(format!("{from}↓{array}")),
        (Some(from), _) if is_from_end(from) => None,
        (Some(from), Some(to)) => {
            let drop = if from.is_empty() { String::new() } else { format!("{from}↓") };
            Some(format!("{drop}{to}{}{array}", if is_from_end(to) { '↓' } else { '↑' }))
        }
    };
    let meant = meant.unwrap_or_else(|| format!("1↓3↑{array}"));
    Some(format!("APL slices with ↑, which takes items, and ↓, which drops them, as in {meant}"))
}

/// One end of a slice, written as a left argument. It is empty if it has been left out.
fn bound(line: &Line, places: Range<isize>) -> Option<String> {
    let text = line.quote(places.clone());
    if places.clone().any(|at| line.word(at) == "end" && line.is_unset(at)) {
        return None;
    }
    Some(match places.len() {
        0 | 1 => text.into(),
        2 if line.is_glyph(places.start, "-")
            && line.lexeme(places.start + 1) == Lexeme::Number =>
        {
            format!("¯{}", line.word(places.start + 1))
        }
        _ if line.is_glyph(places.start, "-") => return None,
        _ => format!("({text})"),
    })
}

/// The slice that the caret is in.
pub fn slice_behind_error(
    Mistake { line, error, caret, keyboard, .. }: &Mistake,
) -> Option<String> {
    let holds_caret = |&at: &isize| line.lexeme(at) == Lexeme::Open('[') && line.after(at) > *caret;
    let open = (0..*caret).rfind(holds_caret)?;
    slice(line, open, *keyboard).filter(|_| matches!(error.kind, Kind::Syntax | Kind::Value))
}

/// `def f(x):`, `f←lambda x: x+1` or `f(x)=x+1`.
pub fn foreign_definition(Mistake { line, error, keyboard, .. }: &Mistake) -> Option<String> {
    let is_keyword = |at| {
        line.is_unset(at) && matches!(line.word(at), "def" | "function" | "func" | "fn" | "lambda")
    };
    let is_sign = |at| line.lexeme(at) == Lexeme::Assign || line.is_glyph(at, "=");
    let is_name = |at| line.lexeme(at) == Lexeme::Name;
    let is_list = |at| line.lexeme(at) == Lexeme::Open('(');
    // The place of the function's name, and of its first parameter.
    let (name, first) = match () {
        _ if !matches!(error.kind, Kind::Syntax | Kind::Value) => return None,
        _ if is_keyword(0) && is_name(1) && is_list(2) => (1, 3),
        _ if is_name(0) && is_sign(1) && is_keyword(2) => (0, if is_list(3) { 4 } else { 3 }),
        _ if line.is_unset(0) && is_list(1) && line.is_unset(2) && is_sign(line.after(1)) => (0, 2),
        _ => return None,
    };
    let end = line.expression_end(first);
    let parameters: Vec<isize> = (first..end).filter(|&at| !line.is_glyph(at, ",")).collect();
    let is_used =
        |&at: &isize| line.places().any(|later| later > end && line.word(later) == line.word(at));
    let is_closed = matches!(line.lexeme(end), Lexeme::Colon | Lexeme::Close(')'));
    // `v(i)=5` is not a definition, but `f(i)=i+5` is.
    let is_definition = first > 2 || parameters.first().is_some_and(is_used);
    if !is_closed || !is_definition || !parameters.iter().all(|&at| is_name(at)) {
        return None;
    }
    let (alpha, omega) = (with_key('⍺', *keyboard), with_key('⍵', *keyboard));
    let arguments = match parameters[..] {
        [only] => format!("{omega} for {}", line.word(only)),
        [left, right] => {
            format!("{alpha} for {} and {omega} for {}", line.word(left), line.word(right))
        }
        _ => format!("{omega} for its argument"),
    };
    Some(format!("APL defines a function in braces: {}←{{…}}, with {arguments}.", line.word(name)))
}
