//! Turns a byte of a text into a line and a column.

use std::cell::Cell;

pub struct Lines {
    starts: Vec<usize>,
    /// The last byte that was asked about, with its line and its column. Counting on from there
    /// spares a long line from being counted again for each of its words.
    last: Cell<(usize, usize, usize)>,
}

impl Lines {
    /// A line ends with a line feed, a carriage return, or both.
    pub fn of(text: &str) -> Lines {
        let bytes = text.as_bytes();
        let ends_line = |&at: &usize| {
            bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n')
        };
        let starts = (0..bytes.len()).filter(ends_line).map(|at| at + 1);
        Lines { starts: [0].into_iter().chain(starts).collect(), last: Cell::default() }
    }

    pub fn start(&self, line: usize) -> Option<usize> {
        self.starts.get(line).copied()
    }

    /// Both count from 0. `size` says how many columns a character counts for.
    pub fn place_of(&self, text: &str, byte: usize, size: fn(char) -> usize) -> (usize, usize) {
        let columns = |from: usize, to: usize| text[from..to].chars().map(size).sum::<usize>();
        let (last, last_line, last_column) = self.last.get();
        let is_on_last_line = self.starts[last_line] <= byte
            && self.start(last_line + 1).is_none_or(|next| byte < next);
        let (line, column) = if !is_on_last_line {
            let line = self.starts.partition_point(|&start| start <= byte) - 1;
            (line, columns(self.starts[line], byte))
        } else if byte >= last {
            (last_line, last_column + columns(last, byte))
        } else {
            (last_line, last_column - columns(byte, last))
        };
        self.last.set((byte, line, column));
        (line, column)
    }
}
