//! A picture of any array that fits a given space, in a time that depends on the space alone.

use super::Style;
use super::picture::{MORE_COLUMNS, MORE_ROWS, rows_and_columns};
use super::session::{fitting, lines};
use crate::array::{Array, Shape, Value, count_places, describe_shape};
use crate::base::error::{Kind, Result};

/// The levels of nesting that a cut-down picture shows at most.
const MAX_DEPTH: usize = 6;

/// Text this long is kept whole if at all possible, since a word cut short says little.
const SHORT_TEXT: usize = 24;

/// The lines of a value if they fit, and otherwise its corners with a last line for its shape.
pub fn elided(value: &Value, style: Style, columns: usize, rows: usize) -> Result<Vec<String>> {
    let (mut lines, is_cut) = corners(value, style, columns, rows)?;
    if is_cut {
        let shape = describe_shape(value.shape());
        lines.push(format!("(shape {shape})").chars().take(columns).collect());
    }
    Ok(lines)
}

/// The same without that last line, and whether anything has been left out.
pub fn corners(
    value: &Value,
    style: Style,
    columns: usize,
    rows: usize,
) -> Result<(Vec<String>, bool)> {
    if let Some(lines) = lines_within(value, style, columns, rows)? {
        return Ok((lines, false));
    }
    let style = Style { width: None, ..style };
    Ok((cut_down(value, style, columns.min(1000), rows.min(1000).saturating_sub(1))?, true))
}

/// The lines of the whole value, if they fit once folded as the style says.
pub fn lines_within(
    value: &Value,
    style: Style,
    columns: usize,
    rows: usize,
) -> Result<Option<Vec<String>>> {
    if !is_within(value, columns.saturating_mul(rows).min(1_000_000)) {
        return Ok(None);
    }
    match lines(value, style) {
        Ok(lines) if lines.len() <= rows && !is_wider(&lines, columns) => Ok(Some(lines)),
        Err(error) if !matches!(error.kind, Kind::Limit | Kind::WsFull) => Err(error),
        _ => Ok(None),
    }
}

fn is_wider(lines: &[String], columns: usize) -> bool {
    lines.iter().any(|line| {
        let codes: Vec<u32> = line.trim_end().chars().map(u32::from).collect();
        fitting(&codes, columns) < codes.len()
    })
}

/// The items that a picture shows of an array, which for an empty one may be its prototypes.
fn places(shape: &[usize]) -> usize {
    count_places(shape).clamped()
}

/// Whether a value has at most `budget` items at all depths. Each takes room in a picture.
fn is_within(value: &Value, mut budget: usize) -> bool {
    let mut pending = vec![(value, 1)];
    while let Some((value, copies)) = pending.pop() {
        let Some(array) = value.as_array() else { continue };
        let count = places(array.shape()).saturating_mul(copies);
        let Some(left) = budget.checked_sub(count) else { return false };
        budget = left;
        let copies = if array.is_empty() { count } else { copies };
        pending.extend(array.stored().iter().map(|item| (item, copies)));
    }
    true
}

/// Keeps fewer and fewer columns and rows, and then fewer levels, until the picture fits.
fn cut_down(value: &Value, style: Style, columns: usize, rows: usize) -> Result<Vec<String>> {
    for depth in (1..=MAX_DEPTH).rev() {
        let mut keep = Keep { columns: columns.max(2), rows: rows.max(2), text: SHORT_TEXT };
        loop {
            let (too_wide, too_tall) = match keep.cut(value, depth, &mut (8 * columns * rows))? {
                Some(cut) => match lines(&cut, style)? {
                    lines if lines.len() <= rows && !is_wider(&lines, columns) => return Ok(lines),
                    lines => (is_wider(&lines, columns), lines.len() > rows),
                },
                None => (true, true),
            };
            let fewer = |count: usize| (count - count.div_ceil(12)).max(2);
            let before = keep;
            if too_wide && keep.columns > 2 {
                keep.columns = fewer(keep.columns);
            } else if too_wide {
                keep.text = fewer(keep.text);
            }
            if too_tall {
                keep.rows = fewer(keep.rows);
            }
            if keep == before {
                break;
            }
        }
    }
    Ok(vec!["…".into(); rows.min(columns).min(1)])
}

/// How much of each array to keep, counting the ellipsis.
#[derive(Clone, Copy, PartialEq)]
struct Keep {
    columns: usize,
    rows: usize,
    /// Columns of characters, if that is more.
    text: usize,
}

impl Keep {
    /// A smaller array with ellipses for what it lacks, unless even that is over the budget.
    fn cut(self, value: &Value, depth: usize, budget: &mut usize) -> Result<Option<Value>> {
        if value.is_simple_scalar() {
            return Ok(Some(value.clone()));
        } else if depth == 0 {
            return Ok(Some(Value::Char(MORE_COLUMNS.into())));
        }
        let shape = self.shape(value);
        let Some(left) = budget.checked_sub(places(&shape)) else { return Ok(None) };
        *budget = left;
        if value.is_empty() {
            let mut share = *budget / places(&shape);
            let Some(prototype) = self.cut(&value.first(), depth - 1, &mut share)? else {
                return Ok(None);
            };
            *budget = share * places(&shape);
            return Ok(Some(Array::filled(&shape, &prototype)?.finish()));
        }
        let mut items = Vec::new();
        for i in 0..places(&shape) {
            let item = match original_place(value.shape(), &shape, i) {
                Ok(place) => self.cut(&value.get(place), depth - 1, budget)?,
                Err(ellipsis) => Some(Value::Char(ellipsis.into())),
            };
            let Some(item) = item else { return Ok(None) };
            items.push(item);
        }
        Ok(Some(Array::from_values(&shape, items).finish()))
    }

    fn shape(self, value: &Value) -> Shape {
        let mut shape = Shape::from_slice(value.shape());
        let mut room =
            if value.ty().is_char() { self.columns.max(self.text) } else { self.columns };
        for (from_end, len) in shape.iter_mut().rev().enumerate() {
            *len = room.min(*len);
            room = match from_end {
                0 => self.rows,
                1 => (room / (*len + 1)).max(2),
                _ => (room / (*len).max(1)).max(1),
            };
        }
        shape
    }
}

/// Where item `i` of a cut-down array was in the whole one, or else the ellipsis that goes there.
/// Rows and columns keep both their ends. Planes keep the first few, and end in a row of ellipses.
fn original_place(whole: &[usize], cut: &[usize], i: usize) -> Result<usize, u32> {
    let planes = whole.len().saturating_sub(2);
    let (rows, columns) = rows_and_columns(cut);
    let (mut place, mut stride, mut rest) = (0, 1, i);
    for (axis, (&len, &kept)) in whole.iter().zip(cut).enumerate().rev() {
        let gap = kept - 1 - kept / 4;
        let index = match rest % kept {
            index if kept == len || axis < planes || index < gap => index,
            index if index > gap => index + len - kept,
            _ => return Err(if axis + 1 == whole.len() { MORE_COLUMNS } else { MORE_ROWS }),
        };
        (place, stride, rest) = (place + index * stride, stride * len, rest / kept);
    }
    if whole[..planes] != cut[..planes] && i / columns + 1 == rows {
        Err(MORE_ROWS)
    } else {
        Ok(place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::display::Boxes;

    #[test]
    fn a_long_vector_keeps_its_ends_and_gives_its_shape() -> Result<()> {
        let lines = elided(&Value::vector(1..1000)?, Style::default(), 20, 5)?;
        assert_eq!(lines, ["1 2 3 4 5 … 998 999", "(shape 999)"]);
        Ok(())
    }

    #[test]
    fn any_array_fits_in_any_style() -> Result<()> {
        let cube = Value::from_fn(&[30, 30, 30], |i| Ok(i.into()))?;
        let shared = (0..60).try_fold(cube.clone(), |v, _| Value::vector([v.clone(), v]))?;
        let deep = (0..100_000).fold(cube.clone(), |v, _| v.enclose());
        for value in [cube, shared, deep, Value::empty(&[1_000_000, 0], 0.into())?] {
            for boxes in [Boxes::Off, Boxes::Min, Boxes::Mid, Boxes::Max] {
                let lines = elided(&value, Style { boxes, ..Style::default() }, 30, 8)?;
                assert!(lines.len() <= 8 && !is_wider(&lines, 30), "{lines:#?}");
                assert!(lines[lines.len() - 1].starts_with("(shape "));
            }
        }
        Ok(())
    }
}
