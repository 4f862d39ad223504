//! Mistakes about how a dfn gets its arguments, when it is called, and where it ends.

use std::ops::Range;

use super::{LONGEST_LINE, Line, Mistake, with_key};
use crate::base::error::{Kind, start_of};
use crate::runtime::Binding;
use crate::syntax::{Lexeme, SyntaxTree};
use crate::tools::keyboard::Keyboard;

/// A method is read each time that it is named, so a longer one than this is passed over.
const LONGEST_METHOD: usize = 4000;

/// `{w+10}5` or `{x×2}5`, in a dfn that makes no use of the argument that it was given.
pub fn letter_for_argument(mistake: &Mistake, name: &str) -> Option<String> {
    let Mistake { line, error, caret, keyboard, .. } = mistake;
    let argument = match name {
        "w" | "W" | "x" => '⍵',
        "a" => '⍺',
        _ => return None,
    };
    let site = error.site.as_ref().filter(|site| site.source.text.len() <= LONGEST_LINE)?;
    let tree = SyntaxTree::new(&site.source.text);
    let here = tree.place_of(site.span.start as usize);
    let open =
        (0..here).rfind(|&at| tree.lexeme(at) == Lexeme::Open('{') && tree.after(at) > here)?;
    let spelt = argument.to_string();
    let is_assigned = |at| tree.word(at) == name && tree.lexeme(at + 1) == Lexeme::Assign;
    let is_meant = mentions(&tree, open, &spelt) || tree.places().any(is_assigned);
    // An `x` could be either of two arguments, and is hardly the `⍬` that only starts a call.
    let is_dummy = matches!(line.lookup("⍵"), Binding::Array(value) if value.is_empty());
    let is_unclear = name == "x" && (is_dummy || line.lookup("⍺").is_set());
    if is_meant || is_unclear || !line.lookup(&spelt).is_set() || line.starts_array(caret + 1) {
        return None;
    }
    let (side, key) =
        (if argument == '⍵' { "right" } else { "left" }, with_key(argument, *keyboard));
    Some(format!("A dfn's {side} argument is called {key}, not {name}."))
}

/// Whether the dfn whose brace is at `open` has a word, other than in a dfn of its own.
fn mentions(tree: &SyntaxTree, open: isize, word: &str) -> bool {
    let mut at = open + 1;
    while at < tree.after(open) && tree.word(at) != word {
        at = if tree.lexeme(at) == Lexeme::Open('{') { tree.after(at) } else { at + 1 };
    }
    at < tree.after(open)
}

/// The places of a name such as `h.Draw` that starts at `at`, if it is of a dfn with no use for `⍵`.
fn method_without_argument(line: &Line, at: isize) -> Option<Range<isize>> {
    let is_step = |&dot: &isize| line.lexeme(dot) == Lexeme::Dot;
    let end = (at + 1..).step_by(2).take_while(is_step).last()? + 2;
    let Binding::Operation(function) = line.binding_of_path(at..end) else { return None };
    let definition = &function.closure()?.program.definition;
    let is_plain = definition.is_dfn() && definition.operands() == 0;
    let tree = SyntaxTree::new(Some(definition.text()).filter(|it| it.len() <= LONGEST_METHOD)?);
    (is_plain && !mentions(&tree, 0, "⍵") && !mentions(&tree, 0, "⍺")).then_some(at..end)
}

/// `h.Draw` or `1+s.Size`, where the statement shows a function. To assign one may be meant.
pub fn uncalled_method(line: &Line, at: isize, keyboard: Keyboard) -> Option<String> {
    let is_path = line.lexeme(at + 1) == Lexeme::Dot && line.lexeme(at - 1) != Lexeme::Dot;
    if !is_path || !line.ends_statement(line.strand(at).first()?.end) {
        return None;
    }
    let is_assigned = (line.expression_start(at)..at)
        .any(|at| line.lexeme(at) == Lexeme::Assign && line.word(at - 1) != "⎕");
    let path = method_without_argument(line, at).filter(|_| !is_assigned)?;
    let (name, zilde) = (line.quote(path.clone()), with_key('⍬', keyboard));
    let meant = line.with(path, &format!("{name} ⍬"));
    Some(format!("With no argument, {name} is only listed. To call it, give it {zilde}: {meant}"))
}

/// `v[s.Size]`, where an array was needed.
pub fn method_behind_error(
    Mistake { line, error, caret, keyboard, .. }: &Mistake,
) -> Option<String> {
    let end = line.expression_end(*caret);
    let start = (0..end).rev().step_by(2).find(|&at| line.lexeme(at - 1) != Lexeme::Dot)?;
    let path = method_without_argument(line, start).filter(|_| error.kind == Kind::Syntax)?;
    let (name, zilde) = (line.quote(path.clone()), with_key('⍬', *keyboard));
    let meant = line.with(path, &format!("{name} ⍬"));
    Some(format!("{name} is a function, and runs only with an argument, such as {zilde}: {meant}"))
}

/// `{⍵+1 ⋄ ⍵×2}`. It gives a note for each dfn, with the place of the statement that never runs.
pub fn unreached_statements(tree: &SyntaxTree) -> Vec<(isize, String)> {
    let quote = |places: Range<isize>| {
        let text = start_of(tree.slice(places), 40);
        text.split_once('\n').map_or(text.clone(), |(first, _)| format!("{first}…"))
    };
    let in_dfn = |open| {
        let statements = statements(tree, open);
        let pair = statements.windows(2).find(|pair| is_result(tree, pair[0].clone()))?;
        let (result, next) = (quote(pair[0].clone()), quote(pair[1].clone()));
        // In `{⍵ ⋄ ⍺⍺}`, the operand is there only to make the dfn an operator.
        if matches!(&*next, "⍺⍺" | "⍵⍵") {
            return None;
        }
        let note = format!(
            "A dfn ends at its first result, so {next} never runs. \
            To show a value and go on, write ⎕←{result}"
        );
        Some((pair[1].start, note))
    };
    tree.all(Lexeme::Open('{')).filter_map(in_dfn).collect()
}

/// The statements of the dfn whose brace is at `open`.
fn statements(tree: &SyntaxTree, open: isize) -> Vec<Range<isize>> {
    use Lexeme::*;
    let (mut all, mut start, close) = (Vec::new(), open + 1, tree.after(open) - 1);
    for at in tree.onward(start).take_while(|&at| at <= close) {
        if at == close || matches!(tree.lexeme(at), Diamond | Newline | Comment) {
            all.extend((start < at).then_some(start..at));
            start = at + 1;
        }
    }
    all
}

/// Whether a statement is sure to end its dfn. A `⎕SIGNAL` of nothing lets it go on.
fn is_result(tree: &SyntaxTree, statement: Range<isize>) -> bool {
    use Lexeme::*;
    let may_go_on = |at| {
        matches!(tree.lexeme(at), Assign | Colon | DoubleColon | Glyph('⍎'))
            || tree.word(at).eq_ignore_ascii_case("⎕SIGNAL")
    };
    !tree.onward(statement.start).take_while(|at| statement.contains(at)).any(may_go_on)
}
