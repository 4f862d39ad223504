//! Notes on lines that run, but probably not as they were meant to.

use super::locals::Local;
use super::{Line, Mistake, dfns, languages, operands, tacit, with_key};
use crate::base::error::Kind;
use crate::runtime::{Binding, Class, Form};
use crate::syntax::{Lexeme, parse_number};
use crate::tools::keyboard::Keyboard;

/// It is given a place in the line.
type Note = fn(&Line, isize, Keyboard) -> Option<String>;

/// Each note, with the glyphs that it can start at. With none, it is tried at every word.
pub const NOTES: [(Note, &[char]); 11] = [
    (negated_window, &['-']),
    (negated_result, &['-']),
    (big_circle, &['○']),
    (star_for_times, &['*']),
    (slash_for_divide, &['/']),
    (bare_train, &[]),
    (operands::swallowed_argument, &[]),
    (operands::shape_as_rank, &['⍤']),
    (tacit::slash_in_train, &['/', '⌿']),
    (languages::slice, &[]),
    (dfns::uncalled_method, &[]),
];

/// The same slips can also end in an error, as `1.5/2` and `-1↑'abc'` do.
pub fn behind_error(Mistake { line, error, caret, keyboard, .. }: &Mistake) -> Option<String> {
    let notes: [Note; 3] = [negated_window, negated_result, slash_for_divide];
    let is_unexplained = error.kind == Kind::Domain;
    notes.iter().filter(|_| is_unexplained).find_map(|note| note(line, *caret, *keyboard))
}

/// Whether a `-` is written as the sign of a number.
fn is_sign(line: &Line, at: isize) -> bool {
    if line.lexeme(at) != Lexeme::Glyph('-') {
        return false;
    }
    let is_monadic = !line.ends_array(at - 1)
        && line.lexeme(at - 1) != Lexeme::Dot
        && line.class(at - 1) != Some(Class::DyadicOperator);
    is_monadic && line.lexeme(at + 1) == Lexeme::Number && !line.word(at + 1).starts_with('¯')
}

/// `-2>/1 0 1`
fn negated_window(line: &Line, at: isize, keyboard: Keyboard) -> Option<String> {
    let is_window = || line.starts_function(at + 2) && line.is_glyph(line.after(at + 2), "/⌿");
    (is_sign(line, at) && is_window()).then(|| {
        let (size, sign) = (line.word(at + 1), with_key('¯', keyboard));
        format!("- negates the whole result. A reversed window is ¯{size}, with {sign}.")
    })
}

/// `-1↑v` or `-2+3`.
fn negated_result(line: &Line, at: isize, keyboard: Keyboard) -> Option<String> {
    let is_changed = || line.is_glyph(at + 2, "↑↓⌽⊖+-") && !line.is_glyph(at + 3, "/⌿");
    (is_sign(line, at) && is_changed()).then(|| {
        let (number, sign) = (line.word(at + 1), with_key('¯', keyboard));
        format!("- negates the whole result. The negative number is ¯{number}, with {sign}.")
    })
}

/// `1 2○.=1 2`
fn big_circle(line: &Line, at: isize, keyboard: Keyboard) -> Option<String> {
    let is_product = line.lexeme(at + 1) == Lexeme::Dot && line.starts_function(at + 2);
    (line.is_glyph(at, "○") && is_product).then(|| {
        let (function, jot) = (line.quote(at + 2..line.after(at + 2)), with_key('∘', keyboard));
        format!("○ is trigonometry. The outer product is ∘.{function}, with {jot}.")
    })
}

/// The numbers on each side of a glyph, if it has just one on each.
fn between_numbers<'a>(line: &Line<'a>, at: isize, glyph: &str) -> Option<(&'a str, &'a str)> {
    if !line.is_glyph(at, glyph)
        || [at - 1, at + 1].map(|at| line.lexeme(at)) != [Lexeme::Number; 2]
    {
        return None;
    }
    let is_operand = line.class(at - 2) == Some(Class::DyadicOperator);
    let are_alone = !line.ends_array(at - 2) && !is_operand && !line.starts_array(at + 2);
    let is_arithmetic = line.class(at + 2).is_none() || line.is_glyph(at + 2, "+-×÷*/");
    (are_alone && is_arithmetic).then(|| (line.word(at - 1), line.word(at + 1)))
}

/// `2*3`. Someone who writes `2*0.5` or `2*¯1`, or has `×` in the line too, means a power.
fn star_for_times(line: &Line, at: isize, keyboard: Keyboard) -> Option<String> {
    let (a, b) = between_numbers(line, at, "*")?;
    let is_meant = matches!(b, "0.5" | ".5") || b.starts_with('¯') || line.text.contains('×');
    let is_complex = [a, b].iter().any(|number| number.contains(['J', 'j']));
    // In a function, such numbers as `2*31` and `10*15` are constants.
    let is_constant = line.later.is_some() && matches!(a, "2" | "10") && b.len() > 1;
    let times = with_key('×', keyboard);
    (!is_meant && !is_complex && !is_constant)
        .then(|| format!("{a}*{b} is {a} to the power {b}. Times is {times}."))
}

/// `3/2`, `{⍵/2}`, `(a+b)/2` or `(+/v)/≢v`.
fn slash_for_divide(line: &Line, at: isize, keyboard: Keyboard) -> Option<String> {
    let (a, b) = between_numbers(line, at, "/").or_else(|| quotient(line, at))?;
    // No one divides by 0 or 1, but many make a vector of them. And `8/2` is the way to write a radix.
    if matches!(b, "0" | "1") || line.places().any(|at| line.is_glyph(at, "⊤⊥")) {
        return None;
    }
    Some(format!("{a}/{b} is {b} repeated {a} times. Divide is {}.", with_key('÷', keyboard)))
}

/// The two sides of a `/` that stands in the midst of arithmetic, and has no mask on its left.
fn quotient<'a>(line: &Line<'a>, at: isize) -> Option<(&'a str, &'a str)> {
    if !line.is_glyph(at, "/") || !line.ends_array(at - 1) {
        return None;
    }
    let start = line.before(at - 1) + 1;
    let is_group = line.lexeme(start) == Lexeme::Open('(');
    let is_mean = is_group
        && line.slice(start + 1..start + 3) == "+/"
        && line.is_glyph(at + 1, "≢⍴")
        && line.slice(start + 3..at - 1) == line.word(at + 2);
    let end = if is_mean { at + 3 } else { at + 2 };
    let is_divisor = parse_number(line.word(at + 1)).and_then(|n| n.as_real()) > Some(1.0);
    let is_amount = match line.lexeme(start) {
        Lexeme::Argument => line.word(start).chars().count() == 1,
        Lexeme::Name => line.local(start) == Some(Local::Argument),
        _ => is_group && is_sum(line, start + 1..at - 1),
    };
    let is_wrapped =
        line.lexeme(start - 1) == Lexeme::Open('(') && line.lexeme(end) == Lexeme::Close(')');
    let (before, after) = if is_wrapped { (start - 2, end + 1) } else { (start - 1, end) };
    let is_in_arithmetic = (line.starts_statement(before + 1)
        || matches!(line.lexeme(before), Lexeme::Assign | Lexeme::Colon)
        || line.is_glyph(before, "+-×÷⌊⌈")
        || line.lexeme(before) == Lexeme::Del)
        && (line.ends_statement(after) || line.is_glyph(after, "+-×÷*"));

    ((is_mean || is_amount && is_divisor) && is_in_arithmetic)
        .then(|| (line.quote(start..at), line.quote(at + 1..end)))
}

/// Whether some words are arithmetic and nothing else, as `⍺+⍵` and `+/v` are.
fn is_sum(line: &Line, places: std::ops::Range<isize>) -> bool {
    let is_sign = |at| line.is_glyph(at, "+-×*");
    let is_allowed = |at| {
        is_sign(at)
            || line.starts_array(at)
            || line.ends_array(at)
            || line.lexeme(at) == Lexeme::Open('[')
            || line.is_glyph(at, "/") && line.is_glyph(at - 1, "+")
    };
    places.clone().any(is_sign) && places.clone().all(is_allowed)
}

/// The place after a function that sums up a vector in one number, as `+/` and `≢` do.
fn summary(line: &Line, at: isize) -> Option<isize> {
    if line.starts_function(at) && line.is_glyph(line.after(at), "/⌿") {
        return Some(line.after(at) + 1);
    }
    let is_summary = match line.binding(at) {
        Binding::Operation(function) => match function.form() {
            Form::Primitive(primitive) => primitive.glyph == '≢',
            Form::Derived(derived) => match derived.operator.form() {
                Form::Primitive(slash) => matches!(slash.glyph, '/' | '⌿'),
                Form::Operator(slash) => matches!(slash.glyph, "/" | "⌿"),
                _ => false,
            },
            _ => false,
        },
        _ => line.is_glyph(at, "≢⍴"),
    };
    is_summary.then_some(at + 1)
}

/// `+/÷≢v`. Read as it stands, it sums up what is one number already, which no one means to do.
fn bare_train(line: &Line, at: isize, _: Keyboard) -> Option<String> {
    let is_middle = |at| line.is_glyph(at, "+-×÷,⌈⌊≠≡");
    let has_middle = is_middle(at + 1) || is_middle(line.after(at) + 1);
    if !has_middle || line.ends_array(at - 1) || line.is_glyph(at, "⍴") {
        return None;
    }
    let is_same = line.is_glyph(at, "⊢") && line.class(at - 1).is_none();
    let middle = if is_same { at + 1 } else { summary(line, at)? };
    let right = Some(middle + 1).filter(|_| is_middle(middle))?;
    let argument = summary(line, right)?;
    let is_vector = match line.lexeme(argument) {
        Lexeme::Number | Lexeme::Text => true,
        _ => line.value(argument).is_some_and(|value| value.rank() == 1 && value.is_simple()),
    };
    let end = line.expression_end(argument);
    let is_applied = line.starts_array(argument) || line.starts_function(argument);
    // A tally is one number whatever it is given, and a reduction only if it is given a vector.
    let is_one_number = line.is_glyph(right, "≢")
        || line.is_glyph(argument, "⍳")
        || is_vector && line.strand_end(argument) == end;
    (is_applied && line.ends_array(end - 1) && is_one_number).then(|| {
        let (train, rest) = (line.quote(at..argument), line.quote(argument..end));
        format!(
            "These functions ran one by one. A train needs parentheses or a name: ({train}){rest}"
        )
    })
}
