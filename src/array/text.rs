//! From Rust's text to character arrays, and back.

use super::{Array, Draft, Type, Value};
use crate::base::error::{Error, Result};
use crate::base::limits::{self, Text};

impl Value {
    /// A character vector.
    pub fn text(text: &str) -> Result<Value> {
        if text.is_ascii() {
            let mut array = Array::blank(Type::C8, &[text.len()])?;
            array.slice_mut().copy_from_slice(text.as_bytes());
            return Ok(array.finish());
        }
        let (len, ty) = measure_text(text)?;
        let mut array = Array::blank(ty, &[len])?;
        array.write_text(0, text)?;
        Ok(array.finish())
    }

    /// A character matrix with the given rows, padded with blanks.
    pub fn text_matrix(rows: &[impl AsRef<str>]) -> Result<Value> {
        Value::text_rows(|| rows.iter().map(AsRef::as_ref))
    }

    /// The same for rows that can be gone through twice: to measure them, and to copy them.
    pub fn text_rows<'a, Rows: Iterator<Item = &'a str>>(rows: impl Fn() -> Rows) -> Result<Value> {
        let (mut height, mut width, mut ty) = (0, 0, Type::C8);
        for row in rows() {
            limits::poll_at(height)?;
            let (len, row_type) = measure_text(row)?;
            (height, width, ty) = (height + 1, width.max(len), ty.join(row_type));
        }
        let mut array = Array::of_blanks(ty, &[height, width])?;
        for (i, row) in rows().enumerate() {
            limits::poll_at(i)?;
            array.write_text(i * width, row)?;
        }
        Ok(array.finish())
    }

    /// The characters of a scalar or a vector. An empty vector of any type is empty text.
    pub fn to_text(&self, what: &str) -> Result<String> {
        self.to_working_text(what).map(Text::into_string)
    }

    /// The same, counted against the budget for as long as it is kept.
    pub fn to_working_text(&self, what: &str) -> Result<Text> {
        self.require_vector(what)?;
        let mut text = Text::default();
        self.append_text(0..self.len(), &mut text, what)?;
        Ok(text)
    }

    /// Adds these items, in ravel order, to `out`. They must be characters.
    pub fn append_text(
        &self,
        items: std::ops::Range<usize>,
        out: &mut Text,
        what: &str,
    ) -> Result<()> {
        if let Some(array) = self.as_array().filter(|array| array.ty() == Type::C8)
            && let bytes = &array.bytes()[items.clone()]
            && bytes.is_ascii()
        {
            out.reserve(bytes.len())?;
            return limits::in_chunks(bytes.len(), 1, |part| {
                out.push(str::from_utf8(&bytes[part]).unwrap_or_default())
            });
        }
        let mut size = 0;
        for i in items.clone() {
            limits::poll_at(i)?;
            size += self.character(i, what)?.len_utf8();
        }
        out.reserve(size)?;
        items.into_iter().try_for_each(|i| out.push_char(self.character(i, what)?))
    }

    /// The `i`th item as Rust's `char`, which cannot be a surrogate as an APL character can.
    #[inline]
    pub fn character(&self, i: usize, what: &str) -> Result<char> {
        let Value::Char(code) = self.get(i) else {
            return Err(Error::domain(format!("{what} must be text, but is {}", self.describe())));
        };
        char::from_u32(code as u32).ok_or_else(|| {
            Error::domain(format!("{what} holds ⎕UCS {code}, which is only half of a character"))
                .with_hint("Use 'UTF-16' ⎕UCS to join a pair of such codes.")
        })
    }
}

/// The number of characters in a text, and the narrowest type that holds them.
pub fn measure_text(text: &str) -> Result<(usize, Type)> {
    if text.is_ascii() {
        return Ok((text.len(), Type::C8));
    }
    let (mut len, mut highest) = (0, '\0');
    for c in text.chars() {
        limits::poll_at(len)?;
        (len, highest) = (len + 1, highest.max(c));
    }
    Ok((len, Type::for_char(highest.into())))
}

impl Array {
    /// An array of blanks, in a type of characters.
    pub fn of_blanks(ty: Type, shape: &[usize]) -> Result<Draft> {
        let mut array = Array::blank(ty, shape)?;
        match ty {
            Type::C8 => array.slice_mut().fill(b' '),
            Type::C16 => array.slice_mut().fill(u16::from(b' ')),
            _ => array.slice_mut().fill(u32::from(b' ')),
        }
        Ok(array)
    }

    /// Stores characters from item `start` on. This array's type must be able to hold them.
    pub fn write_text(&mut self, start: usize, text: &str) -> Result<()> {
        for (i, c) in text.chars().enumerate() {
            limits::poll_at(i)?;
            self.set(start + i, c.into());
        }
        Ok(())
    }
}
