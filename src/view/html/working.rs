//! A piece of an explanation or a trace as HTML.

use super::grid::{Grid, Marker};
use super::markup::{Html, text};
use crate::view::inline::shape_note;
use crate::view::text::pictures::Canvas;
use crate::view::text::working::corners;
use crate::view::working::{Branch, Drawing, Inside, Marked, Piece, Working};

/// The characters across an array, and across a picture.
const COLUMNS: usize = 100;
const PICTURE: usize = 70;

/// The most items in an array whose cells are linked to those that made them.
const LINKED: usize = 600;

pub fn draw(working: &Working) -> Html {
    let label = |label: &str| text(label).within("span.label");
    let piece = match &working.piece {
        Piece::Gap => Html::default().within("div.gap"),
        Piece::Step { number, code } => {
            (label(number) + marked(code).within("code")).within("div.row step")
        }
        Piece::Back { number, code } => {
            (label(number) + marked(code).within("code")).within("div.row step back")
        }
        Piece::Meaning { name, words } => {
            (text(name).within("code") + text(words).within("span")).within("div.row")
        }
        Piece::Note(words) => text(words).within("p"),
        Piece::Remark(words) => text(words).within("p.remark"),
        Piece::Array { label: name, value } => {
            let array = text(&corners(working, value, COLUMNS).0.join("\n")).within("pre.array");
            (label(name) + array + text(&shape_note(value)).within("span.faint")).within("div.row")
        }
        Piece::Drawing(drawing) => {
            let lines = Canvas { style: working.style, room: PICTURE }.picture(drawing);
            let picture = lines.iter().map(|lines| text(&lines.join("\n")).within("pre.picture"));
            picture.chain(linked(working, drawing)).collect()
        }
        Piece::Flow { tree, explicit } => {
            branch(tree).within("div.flow")
                + (text("that is, ") + text(explicit).within("code")).within("p")
        }
        Piece::Statement { label: name, code, comment } => {
            (label(name) + text(code).within("code") + text(comment).within("span.faint"))
                .within("div.row")
        }
        Piece::Comment(comment) => text(comment).within("p.faint"),
    };
    let inside = |piece: Html, level: &Inside| match level {
        Inside::Call | Inside::Calls(_) => piece.within("div.call"),
        Inside::Indent(_) => piece.within("div.body"),
    };
    working.margin.0.iter().rfold(piece, inside)
}

/// The line, with its phrase underlined and the function in that marked.
fn marked(Marked { line, phrase, caret }: &Marked) -> Html {
    let part =
        |start: usize, end: usize| text(line.get(start..end.min(line.len())).unwrap_or_default());
    let caret = if caret.is_empty() { phrase.start..phrase.start } else { caret.clone() };
    let function = if caret.is_empty() {
        Html::default()
    } else {
        part(caret.start, caret.end).within("mark")
    };
    let underlined = part(phrase.start, caret.start) + function + part(caret.end, phrase.end);
    part(0, phrase.start) + underlined.within("u") + part(phrase.end, line.len())
}

/// The arguments and the result as grids. Each cell of the result lists, in `data-from`, the
/// `data-cell` of each cell that has made it.
fn linked(working: &Working, drawing: &Drawing) -> Option<Html> {
    let Drawing { left, right, result, origin, .. } = drawing;
    if result.is_empty() || left.iter().chain([right, result]).any(|array| array.len() > LINKED) {
        return None;
    }
    drawing.makers(0)?;
    let grid = |title: &str, array, marker: Marker| {
        let table = Grid::new(working.style, *origin).draw(array, marker);
        (text(title).within("p.faint") + table).within("div")
    };
    let makers = |i| {
        let [left, right] = drawing.makers(i)?;
        let cells =
            left.iter().map(|k| format!("l{k}")).chain(right.iter().map(|k| format!("r{k}")));
        Some(("data-from", cells.collect::<Vec<_>>().join(" ")))
    };
    let left =
        left.iter().map(|left| grid("left", left, &|k| Some(("data-cell", format!("l{k}")))));
    let title = if drawing.left.is_some() { "right" } else { "argument" };
    let right = grid(title, right, &|k| Some(("data-cell", format!("r{k}"))));
    let all = left.collect::<Html>() + right + grid("result", result, &makers);
    let label = "The arguments and the result. The arrow keys light what made each cell.";
    Some(
        all.within_with(
            "div.linked",
            &[("tabindex", "0"), ("role", "group"), ("aria-label", label)],
        ),
    )
}

fn branch(Branch { label, arguments }: &Branch) -> Html {
    let given: Html = arguments.iter().map(branch).collect();
    let given = if arguments.is_empty() { given } else { given.within("div.arguments") };
    (given + text(label).within("code")).within("div.branch")
}
