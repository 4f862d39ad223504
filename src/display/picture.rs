//! A rectangle of characters, and the walk that makes one from the pictures of an array's items.

use unicode_width::UnicodeWidthChar;

use crate::array::{Array, Type, Value, cell_size, count_places, walk};
use crate::base::error::{Error, Result};
use crate::base::limits::{self, List, Size};

pub const BLANK: u32 = ' ' as u32;
pub const BACKSPACE: u32 = 8;
pub const LINE_FEED: u32 = 10;
pub const RETURN: u32 = 13;

/// Stand-ins for what a cut-down array leaves out. They lie past Unicode, so no array has them.
pub const MORE_COLUMNS: u32 = 0x11_0000;
pub const MORE_ROWS: u32 = 0x11_0001;

pub fn to_char(code: u32) -> char {
    char::from_u32(code).unwrap_or(match code {
        MORE_COLUMNS => '…',
        MORE_ROWS => '⋮',
        _ => char::REPLACEMENT_CHARACTER,
    })
}

/// How many columns of a terminal a character takes.
pub fn columns_taken(code: u32) -> usize {
    to_char(code).width().unwrap_or(0)
}

/// An array seen as one matrix, with its planes one under another.
pub fn rows_and_columns(shape: &[usize]) -> (usize, usize) {
    shape.split_last().map_or((1, 1), |(&last, leading)| (cell_size(leading), last))
}

/// The blank lines above a row: one at a new plane, two at a new block of planes, and so on.
pub fn gap_above(shape: &[usize], row: usize) -> usize {
    let axes = shape.get(1..shape.len().saturating_sub(1)).unwrap_or_default();
    let sizes = axes.iter().rev().scan(1, |size, len| {
        *size *= len;
        Some(*size)
    });
    sizes.take_while(|&size| row > 0 && row.is_multiple_of(size)).count()
}

/// The blank lines above all the rows together.
pub fn all_gaps(shape: &[usize]) -> Size {
    let (rows, _) = rows_and_columns(shape);
    let blocks = (1..shape.len().saturating_sub(1)).map(|n| Size::product(&shape[..n]));
    if rows == 0 { Size(0) } else { blocks.map(|Size(count)| Size(count - 1)).sum() }
}

/// The lines that an array takes, if each row takes one.
pub fn all_lines(shape: &[usize]) -> Size {
    Size::product(&shape[..shape.len().saturating_sub(1)]) + all_gaps(shape)
}

/// Rows of code points, each of which takes up `width` columns. It is drawn from left to right and
/// from the top down, and counts against the memory budget.
#[derive(Default)]
pub struct Picture {
    cells: Vec<u32>,
    ends: Vec<usize>,
    width: usize,
    charged: usize,
}

impl Picture {
    /// An empty picture with room for `height` rows.
    pub fn new(height: impl Into<Size>, width: impl Into<Size>) -> Result<Picture> {
        let (height, width) = (height.into(), width.into());
        let charged = Size::of::<u32>(height * (width + 2));
        limits::check_room(charged)?;
        let [height, width, charged] = [height, width, charged].map(Size::clamped);
        limits::charge(charged);
        let (cells, ends) = (Vec::with_capacity(height * width), Vec::with_capacity(height));
        Ok(Picture { cells, ends, width, charged })
    }

    pub fn blank(height: impl Into<Size>, width: usize) -> Result<Picture> {
        let height = height.into();
        let mut picture = Picture::new(height, width)?;
        picture.blank_rows(height.clamped())?;
        Ok(picture)
    }

    /// The lines of a text, one under another.
    pub fn of_text(text: &str) -> Result<Picture> {
        Picture::of_characters(&Value::text_rows(|| text.split('\n'))?)
    }

    /// A simple character array, with blank lines between its planes.
    pub fn of_characters(text: &Value) -> Result<Picture> {
        let (rows, width) = rows_and_columns(text.shape());
        let array = text.clone().into_array();
        let mut picture = Picture::new(all_lines(text.shape()), width)?;
        for row in 0..rows {
            picture.blank_rows(gap_above(text.shape(), row))?;
            limits::in_chunks(width, 1, |part| {
                let start = picture.cells.len();
                picture.repeat(' ', part.len());
                let cells = bytemuck::cast_slice_mut(&mut picture.cells[start..]);
                array.read::<i32>(row * width + part.start, cells);
                Ok(())
            })?;
            picture.end_row()?;
        }
        Ok(picture)
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.ends.len()
    }

    pub fn row(&self, row: usize) -> &[u32] {
        &self.cells[row.checked_sub(1).map_or(0, |above| self.ends[above])..self.ends[row]]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.height()).map(|row| self.row(row))
    }

    pub fn push(&mut self, c: char) {
        self.cells.push(c.into());
    }

    pub fn repeat(&mut self, c: char, count: usize) {
        self.cells.resize(self.cells.len() + count, c.into());
    }

    pub fn extend(&mut self, codes: impl IntoIterator<Item = u32>) {
        self.cells.extend(codes);
    }

    /// Draws a row of another picture, or blanks if it has no such row, in a field of `width`.
    pub fn place(&mut self, item: &Picture, row: usize, indent: usize, width: usize) {
        if row >= item.height() {
            return self.repeat(' ', width);
        }
        self.repeat(' ', indent);
        self.cells.extend_from_slice(item.row(row));
        self.repeat(' ', width - indent - item.width);
    }

    pub fn end_row(&mut self) -> Result<()> {
        self.ends.push(self.cells.len());
        if self.width > 1024 { limits::poll() } else { limits::poll_at(self.ends.len()) }
    }

    pub fn blank_rows(&mut self, count: usize) -> Result<()> {
        (0..count).try_for_each(|_| {
            self.repeat(' ', self.width);
            self.end_row()
        })
    }

    /// The characters as an array of a shape that has as many.
    pub fn to_value(&self, shape: &[usize]) -> Result<Value> {
        let mut array = Array::blank(Type::C32, shape)?;
        array.slice_mut().copy_from_slice(&self.cells);
        Ok(array.narrowed()?.finish())
    }

    pub fn has_line_break(&self) -> bool {
        self.cells.iter().any(|&code| matches!(code, LINE_FEED | RETURN))
    }

    /// What a typewriter makes of the control characters: a return starts a new line, a line feed
    /// goes straight down, and a backspace goes back.
    pub fn typed(self) -> Result<Picture> {
        if !self.has_line_break() && !self.cells.contains(&BACKSPACE) {
            return Ok(self);
        }
        let mut width = 0;
        let height = self.strike(|_, column, _| width = width.max(column + 1))?;
        let mut out = Picture::blank(height, width)?;
        self.strike(|line, column, code| out.cells[line * width + column] = code)?;
        Ok(out)
    }

    /// Tells `key` the line and column of each printing character, and counts the lines.
    fn strike(&self, mut key: impl FnMut(usize, usize, u32)) -> Result<usize> {
        let mut line = 0;
        for row in self.rows() {
            let row = row.strip_suffix(&[RETURN]).unwrap_or(row);
            let mut column = 0_usize;
            for (i, &code) in row.iter().enumerate() {
                limits::poll_at(i)?;
                match code {
                    RETURN => (line, column) = (line + 1, 0),
                    LINE_FEED => line += usize::from(i == 0 || row[i - 1] != RETURN),
                    BACKSPACE => column = column.saturating_sub(1),
                    _ => {
                        key(line, column, code);
                        column += 1;
                    }
                }
            }
            line += 1;
        }
        Ok(line)
    }

    /// Pads the rows to be equally wide on a terminal, so that a border beside them is straight.
    /// A tab's width depends on where it is, so it becomes a blank.
    pub fn squared(mut self) -> Result<Picture> {
        self.cells.iter_mut().filter(|code| **code == '\t' as u32).for_each(|code| *code = BLANK);
        if self.cells.iter().all(|&code| columns_taken(code) == 1) {
            return Ok(self);
        }
        let taken = |row: &[u32]| row.iter().map(|&code| columns_taken(code)).sum::<usize>();
        let mut out = Picture::new(self.height(), self.rows().map(taken).max().unwrap_or(0))?;
        for row in self.rows() {
            out.cells.extend_from_slice(row);
            out.repeat(' ', out.width - taken(row));
            out.end_row()?;
        }
        Ok(out)
    }
}

impl Drop for Picture {
    fn drop(&mut self) {
        limits::release(self.charged);
    }
}

/// The height of each row and the width of each column of a table of pictures.
pub fn measure(items: &[Picture], columns: usize) -> (Vec<usize>, Vec<usize>) {
    let mut widths = vec![0; columns];
    let heights = items.chunks(columns).map(|row| {
        widths.iter_mut().zip(row).for_each(|(width, item)| *width = item.width.max(*width));
        row.iter().map(Picture::height).max().unwrap_or(0)
    });
    (heights.collect(), widths)
}

/// Fails at once if a value has more items at all depths than there is room to write out, as one
/// that shares its parts may.
pub fn check_size(value: &Value) -> Result<()> {
    let items = walk::summarise(value, |leaf| Size::from(leaf.len()), |a, b| a + b, |_, n| n + 2)?;
    limits::check_room(items * 2)
}

/// Draws a value from the inside out. `leaf` draws what needs no pictures of items, and `branch`
/// the rest. An empty array has its prototype for items, as if each empty axis had length 1.
pub fn compose(
    root: &Value,
    max_depth: usize,
    leaf: impl Fn(&Value) -> Result<Option<Picture>>,
    branch: impl Fn(&Value, &[Picture]) -> Result<Picture>,
) -> Result<Picture> {
    check_size(root)?;
    let mut open: Vec<(Value, usize, List<Picture>)> = Vec::new();
    let mut next = root.clone();
    let mut turn = 0;
    loop {
        turn += 1;
        limits::poll_at(turn)?;
        if let Some(mut done) = leaf(&next)? {
            loop {
                let Some((value, count, items)) = open.last_mut() else { return Ok(done) };
                items.push(done)?;
                if items.len() < *count {
                    break;
                }
                limits::poll()?;
                done = branch(value, items)?;
                open.pop();
            }
        } else if open.len() == max_depth {
            let problem = format!("an array more than {max_depth} deep cannot be shown this way");
            return Err(Error::limit(problem));
        } else {
            let count = count_places(next.shape());
            open.push((next, count.clamped(), List::with_capacity(count)?));
        }
        let (value, _, items) = open.last().expect("an array is open");
        next = if value.is_empty() { value.first() } else { value.get(items.len()) };
    }
}
