//! Arrays without boxes: monadic `⍕` and `⎕FMT`.

use super::HIGH_MINUS;
use super::column::{Column, Rounded};
use super::numbers::Numbers;
use super::picture::{Picture, all_gaps, all_lines, compose, gap_above, measure, rows_and_columns};
use crate::array::{Array, Shape, Type, Value, walk};
use crate::base::error::Result;
use crate::base::limits::{self, Charge, List, Size};

/// Each level copies the text of those within it, so the time grows with the square of the depth.
const MAX_DEPTH: usize = 10_000;

/// `⍕⍵`
pub fn format(value: &Value, precision: usize) -> Result<Value> {
    match value.ty() {
        Type::Bit | Type::I8 | Type::I16 | Type::I32
            if let Some(x) = value.as_real()
                && precision >= 10 =>
        {
            return integer(x as i32);
        }
        ty if ty.is_char() => return Ok(value.clone()),
        ty if ty.is_number() => return Numbers::new(value, precision)?.format(),
        _ => {}
    }
    if value.rank() > 2 && !value.is_empty() && value.items().all(|item| is_bare(&item)) {
        let table = table(value, &[], &[], precision)?;
        let mut shape = Shape::from_slice(value.shape());
        shape[value.rank() - 1] = table.width();
        return table.to_value(&shape);
    }
    let picture = picture(value, precision)?;
    let rank_with = |array: &Array, inner: usize| {
        if array.is_empty() { array.rank() } else { array.rank().max(inner) }
    };
    if walk::summarise(value, Value::rank, usize::max, rank_with)? <= 1 && picture.height() == 1 {
        picture.to_value(&[picture.width()])
    } else {
        picture.to_value(&[picture.height(), picture.width()])
    }
}

/// `⍕n` for one integer, which is what most programs format most often.
fn integer(n: i32) -> Result<Value> {
    let mut rest = n.unsigned_abs();
    let len = rest.checked_ilog10().unwrap_or(0) as usize + 1 + usize::from(n < 0);
    let mut out = Array::blank(Type::C8, &[len])?;
    let text = out.slice_mut::<u8>();
    for place in text.iter_mut().rev() {
        (*place, rest) = (b'0' + (rest % 10) as u8, rest / 10);
    }
    if n < 0 {
        text[0] = HIGH_MINUS;
    }
    Ok(out.finish())
}

/// `⎕FMT ⍵`: always a matrix, with its control characters carried out.
pub fn format_matrix(value: &Value, precision: usize) -> Result<Value> {
    let picture = picture(value, precision)?.typed()?;
    picture.to_value(&[picture.height(), picture.width()])
}

/// Whether an item is a number or a character, which get no blanks around them.
fn is_bare(item: &Value) -> bool {
    item.item_type() != Type::Nested
}

pub fn picture(value: &Value, precision: usize) -> Result<Picture> {
    if let Some(picture) = leaf(value, precision)? {
        return Ok(picture);
    }
    // A table draws its own numbers and characters, since their form depends on their column.
    let item = |item: &Value| {
        if is_bare(item) { Ok(Some(Picture::default())) } else { leaf(item, precision) }
    };
    compose(value, MAX_DEPTH, item, |array, items| table(array, items, array.shape(), precision))
}

fn leaf(value: &Value, precision: usize) -> Result<Option<Picture>> {
    let picture = match value {
        Value::Null => Picture::of_text("[Null]"),
        Value::Ref(reference) => Picture::of_text(&reference.target().display_form()),
        _ if value.ty() != Type::Nested => Picture::of_characters(&format(value, precision)?),
        _ if value.is_empty() => Picture::blank(all_lines(value.shape()), 0),
        _ => return Ok(None),
    };
    picture.map(Some)
}

/// One column of a mixed or nested array.
#[derive(Clone, Copy, Default)]
struct Field {
    numbers: Column,
    is_nested: bool,
    width: usize,
    /// Blanks to its left.
    margin: usize,
}

impl Field {
    fn is_numeric(&self) -> bool {
        self.numbers.width() > 0
    }

    /// Where an item starts: a column with any number in it is set to the right.
    fn indent(&self, width: usize) -> usize {
        if self.is_numeric() { self.width - width } else { 0 }
    }
}

fn fields(value: &Value, items: &[Picture], precision: usize) -> Result<List<Field>> {
    let (_, columns) = rows_and_columns(value.shape());
    let mut fields = List::collect((0..columns).map(|_| Ok(Field::default())))?;
    for (i, item) in value.items().enumerate() {
        limits::poll_at(i)?;
        let field = &mut fields[i % columns];
        let width = match item.as_complex() {
            Some(z) => {
                field.numbers.include(&Rounded::alone(z, precision));
                field.numbers.width()
            }
            None if is_bare(&item) => 1,
            None => items[i].width(),
        };
        field.is_nested |= !is_bare(&item);
        field.width = field.width.max(width);
    }
    fields[0].margin = fields[0].is_nested.into();
    for j in 1..columns {
        let pair = &fields[j - 1..=j];
        // A nested column has a blank on each side, and a number is set off from any neighbour.
        let nested = pair.iter().filter(|field| field.is_nested).count();
        fields[j].margin = (nested + usize::from(pair.iter().any(Field::is_numeric))).min(2);
    }
    Ok(fields)
}

/// Sets out an array in rows and columns, given the pictures of its items if any is not bare.
/// Blank lines go between the planes of an array of shape `planes`.
fn table(value: &Value, items: &[Picture], planes: &[usize], precision: usize) -> Result<Picture> {
    let (rows, columns) = rows_and_columns(value.shape());
    let fields = fields(value, items, precision)?;
    let _measures = Charge::ask(Size::of::<usize>(rows + columns))?;
    let (mut heights, _) = measure(items, columns);
    heights.resize(rows, 1);
    heights.iter_mut().for_each(|height| *height = (*height).max(1));
    let last_margin = usize::from(fields[columns - 1].is_nested);
    let width = fields.iter().map(|field| field.margin + field.width).sum::<Size>() + last_margin;
    let mut out = Picture::new(all_gaps(planes) + heights.iter().sum::<usize>(), width)?;
    let mut digits = Vec::new();
    for (row, &height) in heights.iter().enumerate() {
        out.blank_rows(gap_above(planes, row))?;
        for line in 0..height {
            for (i, field) in (row * columns..).zip(fields.iter()) {
                limits::poll_at(i)?;
                out.repeat(' ', field.margin);
                match value.get(i) {
                    item if !is_bare(&item) => {
                        out.place(&items[i], line, field.indent(items[i].width()), field.width);
                    }
                    _ if line > 0 => out.repeat(' ', field.width),
                    Value::Char(code) => {
                        out.repeat(' ', field.indent(1));
                        out.extend([code as u32]);
                        out.repeat(' ', field.width - 1 - field.indent(1));
                    }
                    number => {
                        let z = number.as_complex().unwrap_or_default();
                        digits.clear();
                        field.numbers.push(&Rounded::alone(z, precision), &mut digits);
                        out.repeat(' ', field.indent(digits.len()));
                        out.extend(digits.iter().map(|&digit| digit.into()));
                    }
                }
            }
            out.repeat(' ', last_margin);
            out.end_row()?;
        }
    }
    Ok(out)
}
