//! Cuts CSV text into records and fields, and keeps no more than one field at a time.

use super::{Dialect, is_blank};
use crate::base::error::{Error, Result};
use crate::base::limits::{self, Size, Text};
use crate::system::data::text::{self, NEWLINES, ends_line};

pub struct Reader<'a> {
    rest: &'a str,
    dialect: &'a Dialect,
    /// The line that `rest` starts in, counted from 1.
    pub line: usize,
    /// The latest field that had quotes or escapes to take out.
    field: Text,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, dialect: &'a Dialect) -> Reader<'a> {
        Reader { rest: text, dialect, line: 1, field: Text::default() }
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// Reads a record, and gives `take` the first `wanted` of its fields, each with its place.
    /// The result is the number of all its fields, which for a blank line is 0.
    pub fn record(
        &mut self,
        wanted: usize,
        mut take: impl FnMut(usize, &str) -> Result<()>,
    ) -> Result<usize> {
        limits::poll()?;
        if !self.dialect.widths.is_empty() {
            return self.fixed_record(wanted, take);
        }
        self.skip_padding();
        let mut count = 0;
        let mut has_more = !self.is_at_line_end();
        while has_more {
            limits::poll_at(count)?;
            let field = self.field()?;
            if count < wanted {
                take(count, field)?;
            }
            count += 1;
            has_more = self.skip(self.dialect.separator);
        }
        self.line_ending();
        Ok(count)
    }

    /// Reads up to a separator or the end of the record.
    fn field(&mut self) -> Result<&str> {
        let Dialect { separator, quote, escape, .. } = *self.dialect;
        let ends_field = |c| Some(c) == separator || ends_line(c);
        self.skip_padding();
        let is_quoted = self.skip(quote);
        if !is_quoted {
            let end = self.rest.find(|c| ends_field(c) || Some(c) == escape);
            let (plain, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
            // Most fields are just as they are written, and need not be copied.
            if rest.chars().next().is_none_or(ends_field) {
                self.rest = rest;
                return Ok(self.dialect.trimmed(plain));
            }
        }
        self.field.truncate(0);
        if is_quoted {
            self.copy_quoted()?;
        }
        // Blanks that are quoted or escaped are out of the reach of trimming.
        let mut kept = self.field.len();
        while let Some(c) = self.rest.chars().next().filter(|&c| !ends_field(c)) {
            let is_escaped = self.skip(escape);
            self.copy_character()?;
            if is_escaped || !(self.dialect.trim && is_blank(c)) {
                kept = self.field.len();
            }
        }
        Ok(&self.field[..kept])
    }

    /// Copies what lies between the opening quote, which has been read, and the closing one.
    fn copy_quoted(&mut self) -> Result<()> {
        let Dialect { quote, escape, double_quote, .. } = *self.dialect;
        let line = self.line;
        while !self.is_at_end() {
            if self.skip(quote) {
                if !(double_quote && self.is_at(quote)) {
                    return Ok(());
                }
            } else {
                self.skip(escape);
            }
            self.copy_character()?;
        }
        Err(Error::domain(format!("a quote in line {line} is never closed")))
    }

    /// Copies a character that stands for itself. Any kind of newline becomes a line feed.
    fn copy_character(&mut self) -> Result<()> {
        let Some(c) = self.rest.chars().next() else {
            return Err(Error::domain(format!("line {} ends with an escape", self.line)));
        };
        if ends_line(c) {
            let ending = self.line_ending();
            return self.field.push(if NEWLINES.contains(&ending) { "\n" } else { ending });
        }
        self.rest = &self.rest[c.len_utf8()..];
        self.field.push_char(c)
    }

    fn is_at_line_end(&self) -> bool {
        self.rest.chars().next().is_none_or(ends_line)
    }

    /// A line ending is never a metacharacter, whatever the options say.
    fn is_at(&self, metacharacter: Option<char>) -> bool {
        metacharacter.is_some_and(|c| self.rest.starts_with(c) && !ends_line(c))
    }

    /// Passes over a metacharacter, and says whether it was there.
    fn skip(&mut self, metacharacter: Option<char>) -> bool {
        let is_there = self.is_at(metacharacter);
        if is_there {
            self.rest = &self.rest[metacharacter.map_or(0, char::len_utf8)..];
        }
        is_there
    }

    fn skip_padding(&mut self) {
        if self.dialect.trim {
            let is_padding = |c| is_blank(c) && !self.dialect.metacharacters().contains(&Some(c));
            self.rest = self.rest.trim_start_matches(is_padding);
        }
    }

    /// Passes over the ending that comes next.
    fn line_ending(&mut self) -> &'a str {
        let (_, ending) = text::lines(self.rest).next().unwrap_or_default();
        self.rest = &self.rest[ending.len()..];
        self.line += 1;
        ending
    }

    fn fixed_record(
        &mut self,
        wanted: usize,
        mut take: impl FnMut(usize, &str) -> Result<()>,
    ) -> Result<usize> {
        let Dialect { widths, ragged, trim, .. } = self.dialect;
        let (mut line, _) = text::lines(self.rest).next().unwrap_or_default();
        self.rest = &self.rest[line.len()..];
        if !ragged {
            let (len, total) = (line.chars().count(), widths.iter().copied().sum::<Size>());
            if len != total.clamped() {
                let number = self.line;
                let message =
                    format!("line {number} has {len} characters, but Widths makes {total}");
                return Err(Error::domain(message));
            }
        }
        for (place, &width) in widths.iter().enumerate().take(wanted) {
            limits::poll_at(place)?;
            let end = line.char_indices().nth(width).map_or(line.len(), |(end, _)| end);
            let field;
            (field, line) = line.split_at(end);
            let missing = width - field.chars().count();
            if *trim || missing == 0 {
                take(place, self.dialect.trimmed(field))?;
            } else {
                self.field.truncate(0);
                self.field.push(field)?;
                self.field.push_blanks(missing)?;
                take(place, &self.field)?;
            }
        }
        self.line_ending();
        Ok(widths.len())
    }
}
