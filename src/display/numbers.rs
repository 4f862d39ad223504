//! The text of a simple numeric array, made a row or an item at a time.

use std::ops::Range;

use super::column::{Column, Rounded};
use super::decimal::{ALL_DIGITS, HIGH_MINUS};
use super::picture::rows_and_columns;
use crate::array::{Array, Type, Value, checked_shape};
use crate::base::error::Result;
use crate::base::limits::{self, List, Size};

/// A real scalar as the session shows it.
pub fn number(x: f64, precision: usize) -> String {
    let mut text = Vec::new();
    Rounded::alone(x.into(), precision).push(&mut text);
    text.into_iter().map(char::from).collect()
}

/// A numeric array whose columns have been measured. Its text is Latin-1.
pub struct Numbers<'a> {
    value: &'a Value,
    precision: usize,
    is_integer: bool,
    /// None for a scalar or a vector, where each number stands alone.
    columns: List<Column>,
}

impl<'a> Numbers<'a> {
    pub fn new(value: &'a Value, precision: usize) -> Result<Numbers<'a>> {
        let is_integer = value.ty().is_integer()
            || value.as_array().is_some_and(|array| array.range().is_some());
        let precision = if is_integer { ALL_DIGITS } else { precision };
        let mut numbers = Numbers { value, precision, is_integer, columns: List::new() };
        if value.rank() > 1 && !value.is_empty() {
            let (_, count) = rows_and_columns(value.shape());
            let mut columns = List::collect((0..count).map(|_| Ok(Column::default())))?;
            for (i, j) in (0..value.len()).zip((0..count).cycle()) {
                limits::poll_at(i)?;
                columns[j].include(&numbers.rounded(i));
            }
            numbers.columns = columns;
        }
        Ok(numbers)
    }

    #[inline]
    fn rounded(&self, i: usize) -> Rounded {
        Rounded::new(self.value.get(i).as_complex().unwrap_or_default(), self.precision)
    }

    /// The width of each column of a matrix.
    pub fn widths(&self) -> impl Iterator<Item = usize> {
        self.columns.iter().map(Column::width)
    }

    /// Appends the `i`th item, with no padding.
    #[inline]
    pub fn push_item(&self, i: usize, out: &mut Vec<u8>) {
        if !self.is_integer {
            return self.rounded(i).push(out);
        }
        let n = self.value.get(i).as_real().unwrap_or_default() as i32;
        let start = out.len();
        let mut rest = n.unsigned_abs();
        loop {
            out.push(b'0' + (rest % 10) as u8);
            rest /= 10;
            if rest == 0 {
                break;
            }
        }
        if n < 0 {
            out.push(HIGH_MINUS);
        }
        out[start..].reverse();
    }

    /// Appends some columns of one row of a matrix.
    pub fn push_row(&self, row: usize, columns: Range<usize>, out: &mut Vec<u8>) -> Result<()> {
        for j in columns.clone() {
            let i = row * self.columns.len() + j;
            limits::poll_at(i)?;
            if j > columns.start {
                out.push(b' ');
            }
            self.columns[j].push(&self.rounded(i), out);
        }
        Ok(())
    }

    /// The text of a scalar or a vector.
    pub fn vector(&self) -> Result<Vec<u8>> {
        let mut text = limits::vec_for(Size::from(self.value.len()) * 2 + 16)?;
        limits::in_chunks(self.value.len(), 16, |part| {
            for i in part {
                if i > 0 {
                    text.push(b' ');
                }
                self.push_item(i, &mut text);
            }
            limits::check_room(text.len())
        })?;
        Ok(text)
    }

    /// `⍕⍵`
    pub fn format(&self) -> Result<Value> {
        if self.value.rank() <= 1 {
            let text = self.vector()?;
            let mut out = Array::blank(Type::C8, &[text.len()])?;
            out.slice_mut().copy_from_slice(&text);
            return Ok(out.finish());
        }
        let (rows, count) = rows_and_columns(self.value.shape());
        let digits = if rows == 0 { Size::from(count) } else { self.widths().sum() };
        let (given, last) = (self.value.shape(), self.value.rank() - 1);
        let width = digits + count.saturating_sub(1);
        let shape = checked_shape(last + 1, |i| if i == last { width } else { given[i].into() })?;
        let width = shape[last];
        let mut out = Array::blank(Type::C8, &shape)?;
        let mut text = Vec::with_capacity(if rows == 0 { 0 } else { width });
        for (row, line) in out.slice_mut::<u8>().chunks_mut(width.max(1)).enumerate() {
            text.clear();
            self.push_row(row, 0..count, &mut text)?;
            line.copy_from_slice(&text);
        }
        Ok(out.finish())
    }
}
