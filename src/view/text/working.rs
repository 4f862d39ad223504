//! Lays out a piece of an explanation or a trace, so that it fits the terminal.

use super::pictures::Canvas;
use super::tree;
use crate::array::Value;
use crate::display::{self, Boxes, Style};
use crate::view::inline::{inline, shape_note};
use crate::view::measure::{clip, columns_of, pad_right, width, wrapped_within};
use crate::view::working::{Marked, Piece, Working};

pub fn lines(working: &Working) -> Vec<String> {
    let (margin, room) = (working.margin.to_string(), working.margin.room(working.columns));
    let line = |line: &String| clip(format!("{margin}{line}").trim_end(), working.columns);
    draw(working, room).iter().map(line).collect()
}

/// The lines of a piece, without their margin.
pub fn draw(working: &Working, room: usize) -> Vec<String> {
    let set_in = |lines: Vec<String>| lines.into_iter().map(|line| format!("  {line}"));
    match &working.piece {
        Piece::Gap => vec![String::new()],
        Piece::Step { number, code } => underlined(&format!("{number} "), code, room),
        Piece::Back { .. } => Vec::new(),
        Piece::Meaning { name, words } => {
            paragraph(&format!("{}  ", clip(name, room / 3)), words, room)
        }
        Piece::Note(text) => paragraph("", text, room),
        Piece::Remark(text) => vec![text.clone()],
        Piece::Array { label, value } => array(working, &format!("{label} "), value, room),
        Piece::Drawing(drawing) => {
            let canvas = Canvas { style: working.style, room: room - 2 };
            set_in(canvas.picture(drawing).unwrap_or_default()).collect()
        }
        Piece::Flow { tree, explicit } => {
            set_in(tree::draw(tree).lines).chain(paragraph("that is, ", explicit, room)).collect()
        }
        Piece::Statement { label, code, comment } => {
            let label = format!("{label} ");
            if comment.is_empty() || width(&label) + width(code) + 3 + width(comment) <= room {
                return paragraph(&label, format!("{code}   {comment}").trim_end(), room);
            }
            [paragraph(&label, code, room), commented(width(&label), comment, room)].concat()
        }
        Piece::Comment(comment) => commented(0, comment, room),
    }
}

fn paragraph(lead: &str, text: &str, room: usize) -> Vec<String> {
    wrapped_within(&clip(lead, room * 2 / 3), &text.replace(char::is_control, " "), room)
}

/// A comment, with a lamp at the start of each of its lines.
fn commented(indent: usize, comment: &str, room: usize) -> Vec<String> {
    let lines = paragraph(
        "",
        comment.trim_start_matches('⍝').trim_start(),
        room.saturating_sub(indent + 2).max(8),
    );
    lines.iter().map(|line| " ".repeat(indent) + "⍝ " + line).collect()
}

/// An array after `lead`, boxed if it is nested, and with its shape.
fn array(working: &Working, lead: &str, value: &Value, room: usize) -> Vec<String> {
    let mut lead = clip(lead, room * 2 / 3);
    let (room, note) = (room - width(&lead), shape_note(value));
    let beside = room.saturating_sub(width(&note) + 3);
    let (mut lines, is_cut) = corners(working, value, room);
    if is_cut && beside >= room / 2 {
        lines = corners(working, value, beside).0;
    }
    let widest = lines.iter().map(|line| width(line.trim_end())).max().unwrap_or(0);
    match lines.first_mut() {
        _ if widest == 0 => lines = vec![note],
        Some(first) if widest <= beside => {
            *first = format!("{}   {note}", pad_right(first.trim_end(), widest))
        }
        _ => lines.push(note),
    }
    for line in &mut lines {
        line.insert_str(0, &lead);
        lead = " ".repeat(width(&lead));
    }
    lines
}

/// The lines of an array, and whether some of it is left out. Failing to draw an array must not
/// change what the program does, so then it is described instead.
pub fn corners(working: &Working, value: &Value, columns: usize) -> (Vec<String>, bool) {
    let mut style = Style { width: None, ..working.style };
    if style.boxes == Boxes::Off {
        style.boxes = Boxes::Min;
    }
    match display::corners(value, style, columns, working.rows) {
        Ok((lines, true)) if lines == ["…"] => (vec![inline(value, style, columns / 2)], true),
        Ok(drawn) => drawn,
        Err(_) => (vec![value.describe()], false),
    }
}

/// A line of code after `lead`, and under it the marks of the phrase.
fn underlined(lead: &str, code: &Marked, room: usize) -> Vec<String> {
    let (line, room) = (code.line.trim_end(), room.saturating_sub(width(lead)).max(8));
    let mut start = line.len() - line.trim_start().len();
    let mut cut = "";
    if width(&line[start..]) > room {
        // Start as near the phrase as keeps its function in view, and waste no room at the end.
        let back = |from: usize, count: usize| {
            line[..from.min(line.len())].char_indices().rev().nth(count).map_or(0, |c| c.0)
        };
        let near = back(code.phrase.start, room / 8).max(back(code.caret.start, room / 2));
        let near = near.min(back(line.len(), room - 2));
        if near > start {
            (start, cut) = (near, "…");
        }
    }
    let shown = clip(&line[start..], room - width(cut));
    let mut marks = " ".repeat(width(lead) + width(cut));
    for (at, c) in shown.char_indices() {
        let at = start + at;
        let mark = match (code.caret.contains(&at), code.phrase.contains(&at)) {
            (true, _) => '━',
            (_, true) => '─',
            _ => ' ',
        };
        marks.extend(std::iter::repeat_n(mark, columns_of(c)));
    }
    vec![format!("{lead}{cut}{shown}"), marks]
}
