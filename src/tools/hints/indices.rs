//! Hints for mistakes in choosing items and axes.

use super::Mistake;
use crate::array::Value;
use crate::base::error::{Cause, Kind};
use crate::runtime::Class;
use crate::syntax::{Lexeme, parse_number};

/// `m[1]` or `m[1,2]`, where `m` is a matrix.
pub fn missing_slots(Mistake { line, error, caret, .. }: &Mistake) -> Option<String> {
    if error.kind != Kind::Rank
        || line.lexeme(*caret) != Lexeme::Open('[')
        || line.ends_array(caret - 2)
    {
        return None;
    }
    let (name, rank) = (line.word(caret - 1), line.value(caret - 1)?.rank());
    let inside = caret + 1..line.after(*caret) - 1;
    let marks = |mark| {
        let outermost = line.onward(inside.start).take_while(|at| inside.contains(at));
        outermost.filter(|&at| line.word(at) == mark).count()
    };
    let missing = rank.checked_sub(marks(";") + 1).filter(|&missing| missing > 0)?;
    let index = line.quote(inside.clone());
    let index = match marks(",") == missing && index.matches(',').count() == missing {
        true => index.replace(',', ";"),
        false => format!("{index}{}", ";".repeat(missing)),
    };
    Some(format!("Give one slot for each axis, with ; between them: {name}[{index}]"))
}

/// `v[v>3]`, which selects in some languages.
pub fn mask_as_index(Mistake { line, error, caret, .. }: &Mistake) -> Option<String> {
    let is_index = error.kind == Kind::Index && line.lexeme(*caret) == Lexeme::Open('[');
    let vector = line.value(caret - 1).filter(|value| is_index && value.rank() == 1);
    let compares = line.is_glyph(line.strand_end(caret + 1), "<≤=≥>≠∊∧∨");
    vector.filter(|_| compares).map(|_| {
        let (mask, name) = (line.quote(caret + 1..line.after(*caret) - 1), line.word(caret - 1));
        format!("Brackets take places, not a mask. To keep what a mask marks: ({mask})/{name}")
    })
}

/// `m[⍋m]`, which sorts a vector, where `m` is a matrix.
pub fn sorted_matrix(Mistake { line, error, caret, .. }: &Mistake) -> Option<String> {
    // The caret is under the bracket, or under the grade if the phrase ran as one.
    let open = if line.is_glyph(*caret, "⍋⍒") { caret - 1 } else { *caret };
    let (name, grade) = (line.word(open - 1), line.word(open + 1));
    let is_sort = line.lexeme(open) == Lexeme::Open('[')
        && line.is_glyph(open + 1, "⍋⍒")
        && line.word(open + 2) == name
        && line.after(open) == open + 4;
    let rank = line.value(open - 1).filter(|_| is_sort && error.kind == Kind::Rank)?.rank();
    let slots = ";".repeat(rank.checked_sub(1).filter(|&more| more > 0)?);
    let cells = if rank == 2 { "rows" } else { "major cells" };
    Some(format!(
        "{grade}{name} grades whole {cells}, so {name}[{grade}{name}{slots}] reorders them. \
        To sort each row: {{⍵[{grade}⍵]}}⍤1⊢{name}"
    ))
}

/// `1 2⊃m`, which looks for an item inside an item.
pub fn path_for_index(Mistake { line, error, caret, .. }: &Mistake) -> Option<String> {
    let left = line.strand_start(*caret)..*caret;
    let right = caret + 1..line.expression_end(*caret);
    let is_plain = line.is_glyph(*caret, "⊃")
        && !left.is_empty()
        && !right.is_empty()
        && line.class(left.start - 1) != Some(Class::DyadicOperator)
        && line.class(right.start) != Some(Class::MonadicOperator);
    if error.cause != Cause::PathForIndex || !is_plain {
        return None;
    }
    let (index, array) = (line.quote(left.clone()), line.quote(right.clone()));
    let mut hint =
        format!("Each item on the left of ⊃ goes one level deeper. Write (⊂{index})⊃{array}");
    // Brackets would leave an item of a nested array enclosed.
    let slots: Vec<&str> = line.strand(left.start).into_iter().map(|it| line.quote(it)).collect();
    let fits = |value: Value| value.is_simple() && value.rank() == slots.len();
    if right.len() == 1 && line.value(right.start).is_some_and(fits) {
        hint += &format!(", or {array}[{}]", slots.join(";"));
    }
    Some(hint)
}

/// `0 0⍉m` or `⌽[0]m`. The primitive has said what is wrong, and this adds the line put right.
pub fn axes_from_zero(Mistake { line, error, caret, .. }: &Mistake) -> Option<String> {
    let hint = error.hint.as_ref().filter(|_| error.cause == Cause::ZeroOrigin)?;
    let axes = if line.is_glyph(*caret, "⍉") {
        line.strand_start(*caret)..*caret
    } else {
        let next = line.after(*caret);
        let open = if line.class(next) == Some(Class::Hybrid) { next + 1 } else { next };
        let inside = open + 1..line.after(open) - 1;
        (line.lexeme(open) == Lexeme::Open('[')).then_some(inside)?
    };
    let one_more = |at| Some(Value::number(parse_number(line.word(at))?.as_real()? + 1.0));
    let numbers: Vec<Value> = axes.clone().map(one_more).collect::<Option<_>>()?;
    let numbers: Vec<String> = numbers.iter().map(Value::describe).collect();
    (!numbers.is_empty()).then(|| format!("{hint} Perhaps {}", line.with(axes, &numbers.join(" "))))
}

/// `(v/⍨v>3)←0`, where `⍨` has moved the name away from the end of the selection.
pub fn commuted_selection(Mistake { line, error, caret, .. }: &Mistake) -> Option<String> {
    if !matches!(error.kind, Kind::Syntax | Kind::Domain) {
        return None;
    }
    line.all(Lexeme::Open('(')).find_map(|open| {
        let (name, function, end) = (open + 1, open + 2, line.after(open));
        let commute = match line.lexeme(function + 1) {
            Lexeme::Open('[') => line.after(function + 1),
            _ => function + 1,
        };
        let arrow = if line.starts_function(end) { line.after(end) } else { end };
        let is_selection = line.value(name).is_some()
            && line.is_glyph(function, "/⌿\\⍀↑↓⌽⊖⍉⍴⌷⊃")
            && line.is_glyph(commute, "⍨")
            && line.ends_array(end - 2)
            && line.lexeme(arrow) == Lexeme::Assign;
        // Any other caret inside the parentheses is on a mistake of its own.
        (is_selection && [name, arrow].contains(caret)).then(|| {
            let left = line.quote(commute + 1..end - 1);
            let is_whole = line.strand_end(commute + 1) == end - 1;
            let left = if is_whole { left.into() } else { format!("({left})") };
            let meant = format!("({left}{}{})", line.quote(function..commute), line.word(name));
            format!("The name comes last in a selection: {}", line.with(open..end, &meant))
        })
    })
}
