//! Arrays drawn with boxes: a grid between the items, or a frame around every array.

use super::picture::{
    MORE_COLUMNS, Picture, all_gaps, compose, gap_above, measure, rows_and_columns,
};
use super::{Boxes, plain};
use crate::array::{Array, Shape, Value};
use crate::base::error::Result;
use crate::base::limits::Size;

/// Each level is larger both ways and copies those within it, so the time grows with the cube.
const MAX_DEPTH: usize = 500;

pub fn picture(value: &Value, boxes: Boxes, precision: usize) -> Result<Picture> {
    let leaf =
        |value: &Value| value.is_simple().then(|| simple(value, boxes, precision)).transpose();
    compose(value, MAX_DEPTH, leaf, |value, items| match boxes {
        Boxes::Max => frame(value, &spaced(&opened_shape(value), items)?),
        Boxes::Min => unmarked(value, items),
        _ => Grid::marked(value, items, boxes == Boxes::Disp).draw(),
    })
}

/// A shape with no empty axis, for showing an empty array's prototype.
fn opened_shape(value: &Value) -> Shape {
    value.shape().iter().map(|&len| len.max(1)).collect()
}

fn simple(value: &Value, boxes: Boxes, precision: usize) -> Result<Picture> {
    let text = |value: &Value| match value {
        // In a grid it keeps the blanks that it has in a vector, though a namespace does not.
        Value::Null if boxes != Boxes::Max => Picture::of_text(" [Null] "),
        _ => plain::picture(value, precision)?.typed()?.squared(),
    };
    if boxes == Boxes::Min {
        return text(value);
    }
    let mut picture = match value.is_empty() {
        true => text(&Array::filled(&opened_shape(value), &value.first())?.finish())?,
        false => text(value)?,
    };
    if picture.width() == 0 {
        // A mark needs a border to be on.
        picture = Picture::blank(picture.height(), 1)?;
    }
    match boxes {
        Boxes::Max if value.is_simple_scalar() => underlined(value, &picture),
        Boxes::Max => frame(value, &picture),
        _ => Ok(picture),
    }
}

/// The mark for what a simple array holds.
fn type_mark(value: &Value) -> char {
    let mark = |item: &Value| match item {
        Value::Char(code) => (*code < MORE_COLUMNS.into()).then_some('─'),
        Value::Number(_) | Value::Complex(_) => Some('~'),
        _ => Some('#'),
    };
    let stored = value.as_array().map(Array::stored).unwrap_or_default();
    let first = mark(&value.first()).unwrap_or('─');
    if stored.iter().filter_map(mark).all(|other| other == first) { first } else { '+' }
}

/// The mark for the last axis.
fn across_mark(shape: &[usize]) -> char {
    shape.last().map_or('─', |&len| if len == 0 { '⊖' } else { '→' })
}

/// The one mark for all the other axes.
fn down_mark(shape: &[usize]) -> char {
    match shape {
        [] | [_] => '│',
        [0, _] => '⌽',
        [_, _] => '↓',
        _ => '⍒',
    }
}

/// A simple scalar has no frame, but a character is underlined.
fn underlined(value: &Value, text: &Picture) -> Result<Picture> {
    let mut out = Picture::new(text.height() + 2, text.width())?;
    out.blank_rows(1)?;
    for row in 0..text.height() {
        out.place(text, row, 0, text.width());
        out.end_row()?;
    }
    let is_character = matches!(value, Value::Char(code) if *code < MORE_COLUMNS.into());
    out.repeat(if is_character { '-' } else { ' ' }, text.width());
    out.end_row()?;
    Ok(out)
}

/// The items of a nested array in rows and columns, a blank apart.
fn spaced(shape: &[usize], items: &[Picture]) -> Result<Picture> {
    let (_, columns) = rows_and_columns(shape);
    let (heights, widths) = measure(items, columns);
    let height = all_gaps(shape) + heights.iter().sum::<usize>();
    let mut out = Picture::new(height, widths.iter().copied().sum::<Size>() + columns + 1)?;
    for (row, items) in items.chunks(columns).enumerate() {
        out.blank_rows(gap_above(shape, row))?;
        for line in 0..heights[row] {
            out.push(' ');
            items.iter().zip(&widths).for_each(|(item, width)| out.place(item, line, 0, width + 1));
            out.end_row()?;
        }
    }
    Ok(out)
}

/// A frame with a left side for each axis but the last.
fn frame(value: &Value, inside: &Picture) -> Result<Picture> {
    let sides: Vec<char> = match value.shape() {
        [] | [_] => vec!['│'],
        [leading @ .., _] => leading.iter().map(|&len| down_mark(&[len, 1])).collect(),
    };
    let mut out = Picture::new(inside.height() + 2, Size::from(inside.width()) + sides.len() + 1)?;
    let border = |out: &mut Picture, [left, mark, right]: [char; 3]| {
        out.repeat(left, sides.len());
        out.push(mark);
        out.repeat('─', inside.width() - 1);
        out.push(right);
        out.end_row()
    };
    border(&mut out, ['┌', across_mark(value.shape()), '┐'])?;
    for line in 0..inside.height() {
        sides.iter().for_each(|&mark| out.push(if line == 0 { mark } else { '│' }));
        out.place(inside, line, 0, inside.width());
        out.push('│');
        out.end_row()?;
    }
    border(&mut out, ['└', if value.is_simple() { type_mark(value) } else { '∊' }, '┘'])?;
    Ok(out)
}

/// With no marks to say that it is a prototype, an empty array's grid leaves only its room.
fn unmarked(value: &Value, items: &[Picture]) -> Result<Picture> {
    let grid = Grid::new(opened_shape(value), items).draw()?;
    match rows_and_columns(value.shape()) {
        (0, columns) => Picture::blank(0, if columns == 0 { 0 } else { grid.width() }),
        (_, 0) => Picture::blank(grid.height(), 0),
        _ => Ok(grid),
    }
}

/// What the borders of a cell, or of a whole grid, say about the array in it.
#[derive(Clone, Copy)]
struct Marks {
    kind: char,
    across: char,
    down: char,
}

impl Marks {
    const NONE: Marks = Marks { kind: '─', across: '─', down: '│' };

    fn of(value: &Value) -> Marks {
        let kind = if value.is_simple() { type_mark(value) } else { '─' };
        Marks { kind, across: across_mark(value.shape()), down: down_mark(value.shape()) }
    }
}

/// The items of a nested array in cells, with a grid for each plane of `shape`.
struct Grid<'a> {
    shape: Shape,
    items: &'a [Picture],
    outer: Marks,
    /// One for each item, or none.
    inner: Vec<Marks>,
    is_centred: bool,
}

impl<'a> Grid<'a> {
    fn new(shape: Shape, items: &'a [Picture]) -> Grid<'a> {
        Grid { shape, items, outer: Marks::NONE, inner: Vec::new(), is_centred: false }
    }

    fn marked(value: &Value, items: &'a [Picture], is_disp: bool) -> Grid<'a> {
        let mut shape = opened_shape(value);
        let mut outer = Marks::of(value);
        if is_disp {
            let (rows, columns) = rows_and_columns(&shape);
            shape = Shape::from_slice(&[rows, columns]);
        } else {
            outer.down = down_mark(&value.shape()[value.rank().saturating_sub(2)..]);
        }
        let inner = match value.is_empty() {
            true => vec![Marks::of(&value.first()); items.len()],
            false => value.items().map(|item| Marks::of(&item)).collect(),
        };
        Grid { shape, items, outer, inner, is_centred: is_disp }
    }

    fn marks(&self, i: usize) -> Marks {
        self.inner.get(i).copied().unwrap_or(Marks::NONE)
    }

    fn draw(&self) -> Result<Picture> {
        let (rows, columns) = rows_and_columns(&self.shape);
        let plane = self.shape.iter().rev().nth(1).copied().unwrap_or(1);
        let (heights, widths) = measure(self.items, columns);
        // A plane's top border takes the place of one of the blank lines above it.
        let height = all_gaps(&self.shape) + heights.iter().sum::<usize>() + rows + 1;
        let mut out = Picture::new(height, widths.iter().copied().sum::<Size>() + columns + 1)?;
        for (row, &height) in heights.iter().enumerate() {
            let is_top = row % plane == 0;
            if is_top {
                out.blank_rows(gap_above(&self.shape, row).saturating_sub(1))?;
                let first = |j| if j == 0 { self.outer.across } else { '─' };
                rule(&mut out, ['┌', '┬', '┐'], &widths, |j| (first(j), None))?;
            }
            for line in 0..height {
                out.push(if is_top && line == 0 { self.outer.down } else { '│' });
                for (i, &width) in (row * columns..).zip(&widths) {
                    self.place(&mut out, &self.items[i], line, (height, width));
                    out.push(if line + 1 == height { self.marks(i).down } else { '│' });
                }
                out.end_row()?;
            }
            let joints =
                if (row + 1) % plane == 0 { ['└', '┴', '┘'] } else { ['├', '┼', '┤'] };
            rule(&mut out, joints, &widths, |j| {
                let marks = self.marks(row * columns + j);
                (marks.kind, Some(marks.across))
            })?;
        }
        Ok(out)
    }

    fn place(
        &self,
        out: &mut Picture,
        item: &Picture,
        line: usize,
        (height, width): (usize, usize),
    ) {
        let margin = |room: usize| if self.is_centred { room / 2 } else { 0 };
        let row = line.checked_sub(margin(height - item.height())).unwrap_or(usize::MAX);
        out.place(item, row, margin(width - item.width()), width);
    }
}

/// A line across a grid. `marks` gives what each column's stretch starts and ends with; if there is
/// room for only one, it is the end.
fn rule(
    out: &mut Picture,
    [left, joint, right]: [char; 3],
    widths: &[usize],
    marks: impl Fn(usize) -> (char, Option<char>),
) -> Result<()> {
    for (j, &width) in widths.iter().enumerate() {
        out.push(if j == 0 { left } else { joint });
        match (width, marks(j)) {
            (0, _) => {}
            (1, (start, end)) => out.push(end.unwrap_or(start)),
            (_, (start, end)) => {
                out.push(start);
                out.repeat('─', width - 2);
                out.push(end.unwrap_or('─'));
            }
        }
    }
    out.push(right);
    out.end_row()
}
