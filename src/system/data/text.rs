//! What the text formats share: line endings, numerals, and vectors of texts.

use std::ops::Range;

use crate::array::{Growing, Value};
use crate::base::error::{Error, Result};
use crate::base::limits::{self, Size, Text};
use crate::display::{self, ALL_DIGITS};

pub const BYTE_ORDER_MARK: char = '\u{feff}';

/// The line endings that a file can be written with.
pub const NEWLINES: [&str; 4] = ["\n", "\r\n", "\r", "\u{85}"];

pub fn ends_line(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Each line with its ending, which only the last may lack. Empty text has no lines.
pub fn lines(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (line, rest) = text.split_at(text.find(ends_line).unwrap_or(text.len()));
        let width = rest.chars().next().map_or(0, char::len_utf8);
        let (ending, rest) = rest.split_at(if rest.starts_with("\r\n") { 2 } else { width });
        (!std::mem::replace(&mut text, rest).is_empty()).then_some((line, ending))
    })
}

/// The text with `newline` for each of its line endings.
pub fn with_newlines(text: &str, newline: &str) -> Result<Text> {
    let mut out = Text::default();
    for (line, ending) in lines(text) {
        out.push(line)?;
        out.push(if ending.is_empty() { "" } else { newline })?;
    }
    Ok(out)
}

/// The line ending that these code points spell.
pub fn newline_from(codes: &Value, what: &str) -> Result<&'static str> {
    let codes = codes.to_integers(what)?;
    let spelled = |newline: &&str| newline.chars().map(|c| c as i64).eq(codes.iter().copied());
    let wrong = || Error::domain(format!("{what} must be 10, 13, 13 10 or 133"));
    NEWLINES.into_iter().find(spelled).ok_or_else(wrong)
}

/// The lines in one text, a vector of texts or a matrix. An empty vector of texts has none.
pub fn lines_of(value: &Value, what: &str) -> Result<Vec<String>> {
    if value.rank() == 1 && value.is_empty() && !value.first().is_simple_scalar() {
        return Ok(Vec::new());
    }
    // The items may all be one shared array, which is far smaller than its copies.
    let items = value.as_array().map_or(&[][..], |array| array.stored());
    limits::check_room(items.iter().map(Value::len).sum::<Size>())?;
    value.to_lines(what)
}

/// Where each line is, in one text, a vector of texts or a matrix: an array, and some of its items.
pub fn line_places<'a>(
    value: &'a Value,
    what: &'a str,
) -> Result<impl ExactSizeIterator<Item = Result<(Value, Range<usize>)>> + 'a> {
    let is_nested = !value.is_simple() && value.rank() < 2;
    if value.rank() > 2 {
        value.require_vector(what)?;
    }
    let count = if is_nested || value.rank() == 2 { value.tally() } else { 1 };
    Ok((0..count).map(move |i| {
        limits::poll_at(i)?;
        if let [_, width] = *value.shape() {
            return Ok((value.clone(), i * width..(i + 1) * width));
        }
        let line = if is_nested { value.get(i) } else { value.clone() };
        line.require_vector(what)?;
        let len = line.len();
        Ok((line, 0..len))
    }))
}

/// One text as it is, or the lines of a vector or a matrix with a line feed after each.
pub fn joined_lines(value: &Value, what: &str) -> Result<Text> {
    if value.rank() < 2 && value.is_simple() {
        return value.to_working_text(what);
    }
    let mut text = Text::default();
    // The lines may all be one shared array, which is far smaller than its copies.
    let mut size = Size(0);
    for place in line_places(value, what)? {
        size = size + place?.1.len() + 1;
        limits::check_room(size)?;
    }
    text.reserve(size.clamped())?;
    for place in line_places(value, what)? {
        let (array, items) = place?;
        array.append_text(items, &mut text, what)?;
        text.push("\n")?;
    }
    Ok(text)
}

/// A number as other languages write it, in the fewest digits that read back as the same number.
pub fn numeral(x: f64) -> String {
    rounded_numeral(x, ALL_DIGITS)
}

/// The same in fewer significant digits. A whole number keeps all of its own.
pub fn rounded_numeral(x: f64, digits: usize) -> String {
    if x.fract() == 0.0 && x.abs() <= 2_f64.powi(53) {
        return (x as i64).to_string();
    }
    display::number(x, digits).replace('¯', "-")
}

/// A vector of texts, which stops growing when the budget is spent.
pub fn vector_of_texts<'a>(texts: impl Iterator<Item = &'a str>) -> Result<Value> {
    let (mut items, empty) = (Growing::new(0)?, Value::text("")?);
    for text in texts {
        items.push(if text.is_empty() { empty.clone() } else { Value::text(text)? })?;
    }
    if items.len() == 0 { Value::empty(&[0], empty) } else { items.finish_vector() }
}
