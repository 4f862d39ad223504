//! Output to the session: lines of text, folded at `⎕PW`.

use std::ops::Range;

use super::numbers::Numbers;
use super::picture::{
    BLANK, LINE_FEED, Picture, RETURN, columns_taken, gap_above, rows_and_columns, to_char,
};
use super::{Boxes, Style, boxes, plain};
use crate::array::Value;
use crate::base::error::Result;
use crate::base::limits::{self, Size};

/// What the folded part of a line starts with.
const INDENT: &str = "      ";

/// Bytes of output that are gathered before they are passed on.
const CHUNK: usize = 1 << 14;

/// Passes the display of a value to `out`, in pieces. Every line ends in a line feed.
pub fn show(value: &Value, style: Style, out: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
    let mut printer = Printer::new(style, out);
    if style.boxes == Boxes::Max || style.boxes != Boxes::Off && !value.is_simple() {
        printer.fold(&boxes::picture(value, style.boxes, style.precision)?, Cut::Drawing)?;
    } else if value.ty().is_number() && value.rank() <= 1 {
        printer.vector(&Numbers::new(value, style.precision)?, value.len())?;
    } else if value.ty().is_number() && !value.is_empty() {
        printer.matrix(&Numbers::new(value, style.precision)?, value.shape())?;
    } else {
        let is_mixed = value.is_simple() && !value.ty().is_char();
        let cut = if is_mixed { Cut::AtBlank } else { Cut::Anywhere };
        printer.text(&plain::picture(value, style.precision)?, cut)?;
    }
    printer.flush()
}

/// The lines that [`show`] prints.
pub fn lines(value: &Value, style: Style) -> Result<Vec<String>> {
    gather(|out| show(value, style, out))
}

/// The lines of a drawing, folded.
pub fn drawing_lines(picture: &Picture, style: Style) -> Result<Vec<String>> {
    gather(|out| {
        let mut printer = Printer::new(style, out);
        printer.fold(picture, Cut::Drawing)?;
        printer.flush()
    })
}

fn gather(
    print: impl FnOnce(&mut dyn FnMut(&str) -> Result<()>) -> Result<()>,
) -> Result<Vec<String>> {
    let (mut text, mut count) = (String::new(), 0);
    print(&mut |piece| {
        text.push_str(piece);
        count += piece.matches('\n').count();
        limits::check_room(Size::of::<String>(count) + text.len() * 2)
    })?;
    Ok(text.split_terminator('\n').map(String::from).collect())
}

/// Where a picture may be folded.
#[derive(Clone, Copy, PartialEq)]
enum Cut {
    Anywhere,
    /// At a blank column if there is one, to keep numbers whole.
    AtBlank,
    /// Anywhere, but counting a wide character as two.
    Drawing,
}

struct Printer<'a> {
    out: &'a mut dyn FnMut(&str) -> Result<()>,
    pending: String,
    width: usize,
}

impl<'a> Printer<'a> {
    fn new(style: Style, out: &'a mut dyn FnMut(&str) -> Result<()>) -> Printer<'a> {
        let width = style
            .width
            .filter(|_| !style.long_rows)
            .map_or(usize::MAX, |width| width.max(INDENT.len() + 2));
        Printer { out, pending: String::new(), width }
    }

    fn flush(&mut self) -> Result<()> {
        if !self.pending.is_empty() {
            (self.out)(&self.pending)?;
            self.pending.clear();
        }
        Ok(())
    }

    fn print(&mut self, text: impl IntoIterator<Item = char>) -> Result<()> {
        for c in text {
            self.pending.push(c);
            if self.pending.len() >= CHUNK {
                limits::poll()?;
                self.flush()?;
            }
        }
        Ok(())
    }

    fn line(&mut self, indent: &str, text: impl Iterator<Item = char>) -> Result<()> {
        self.print(indent.chars().chain(text).chain(['\n']))
    }

    /// Numbers are printed as they are formatted, so a long vector needs no memory.
    fn vector(&mut self, numbers: &Numbers, len: usize) -> Result<()> {
        let (mut text, mut used) = (Vec::new(), 0);
        for i in 0..len {
            text.clear();
            numbers.push_item(i, &mut text);
            if i > 0 && used + 1 + text.len() > self.width {
                self.print("\n".chars().chain(INDENT.chars()))?;
                used = INDENT.len();
            } else if i > 0 {
                self.print([' '])?;
                used += 1;
            }
            used += text.len();
            self.print(text.iter().map(|&byte| byte.into()))?;
        }
        self.print(['\n'])
    }

    /// Prints as many whole columns as fit, then the next ones below them.
    fn matrix(&mut self, numbers: &Numbers, shape: &[usize]) -> Result<()> {
        let (mut start, mut used) = (0, 0);
        for (j, width) in numbers.widths().enumerate() {
            if j > start && used + width > self.width {
                self.columns(numbers, shape, start..j)?;
                (start, used) = (j, INDENT.len());
            }
            used += width + 1;
        }
        self.columns(numbers, shape, start..rows_and_columns(shape).1)
    }

    fn columns(&mut self, numbers: &Numbers, shape: &[usize], columns: Range<usize>) -> Result<()> {
        let indent = if columns.start > 0 { INDENT } else { "" };
        let mut text = Vec::new();
        for row in 0..rows_and_columns(shape).0 {
            text.clear();
            numbers.push_row(row, columns.clone(), &mut text)?;
            self.print(std::iter::repeat_n('\n', gap_above(shape, row)))?;
            self.line(indent, text.iter().map(|&byte| byte.into()))?;
        }
        Ok(())
    }

    /// A line feed, a return, or the two together, start a line that is folded by itself.
    fn text(&mut self, picture: &Picture, cut: Cut) -> Result<()> {
        if !picture.has_line_break() {
            return self.fold(picture, cut);
        }
        for mut rest in picture.rows() {
            while let Some(end) = rest.iter().position(|&code| matches!(code, LINE_FEED | RETURN)) {
                self.fold_rows(&mut [&rest[..end]], cut)?;
                rest = rest[end..].strip_prefix(&[RETURN, LINE_FEED]).unwrap_or(&rest[end + 1..]);
            }
            self.fold_rows(&mut [rest], cut)?;
        }
        Ok(())
    }

    fn fold(&mut self, picture: &Picture, cut: Cut) -> Result<()> {
        let mut rows = limits::vec_for(picture.height())?;
        rows.extend(picture.rows());
        self.fold_rows(&mut rows, cut)
    }

    /// Prints what fits of every row, then more of every row, until nothing is left of them.
    fn fold_rows(&mut self, rows: &mut [&[u32]], cut: Cut) -> Result<()> {
        let mut indent = "";
        loop {
            let room = self.width - indent.len();
            let is_blank = |&j: &usize| rows.iter().all(|row| row.get(j) == Some(&BLANK));
            let must_cut = rows.first().is_some_and(|row| row.len() > room);
            let blank =
                (cut == Cut::AtBlank && must_cut).then(|| (1..=room).rfind(is_blank)).flatten();
            for row in rows.iter_mut() {
                let end = match cut {
                    Cut::Drawing => fitting(row, room),
                    _ => blank.unwrap_or(room).min(row.len()),
                };
                self.line(indent, row[..end].iter().map(|&code| to_char(code)))?;
                *row = &row[end + usize::from(blank.is_some())..];
            }
            if rows.iter().all(|row| row.is_empty()) {
                return Ok(());
            }
            indent = INDENT;
        }
    }
}

/// How many of these characters fit in `room` columns of a terminal.
pub fn fitting(row: &[u32], room: usize) -> usize {
    let mut used = 0;
    let fits = |code: &&u32| {
        used += columns_taken(**code);
        used <= room
    };
    row.iter().take_while(fits).count()
}
