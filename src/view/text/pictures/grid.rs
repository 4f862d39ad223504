//! Cells in columns, with labels beside them and brackets under them.

use std::ops::Range;

use crate::view::measure::{pad_left, pad_right, width};

/// Columns of cells, as many as fit.
pub struct Grid {
    pub rows: Vec<String>,
    pub shown: Range<usize>,
    /// Where each column is in the rows.
    places: Vec<Range<usize>>,
}

impl Grid {
    pub fn fit(columns: Range<usize>, room: usize, column: impl Fn(usize) -> Vec<String>) -> Grid {
        Grid::fit_any(columns, room, &column)
    }

    /// One copy of the work serves all the callers, which keeps the build short.
    fn fit_any(columns: Range<usize>, room: usize, column: &dyn Fn(usize) -> Vec<String>) -> Grid {
        let (start, lead) = (columns.start, if columns.start > 0 { "… " } else { "" });
        let mut grid = Grid { rows: Vec::new(), shown: start..start, places: Vec::new() };
        for j in columns.clone() {
            let cells = column(j);
            let widest = cells.iter().map(|cell| width(cell)).max().unwrap_or(0);
            let at = grid.places.last().map_or(width(lead), |last| last.end + 1);
            if j > start && at + widest + 2 * usize::from(j + 1 < columns.end) > room {
                grid.rows.iter_mut().for_each(|row| row.push_str(" …"));
                break;
            }
            grid.rows.resize(cells.len(), lead.into());
            for (row, cell) in grid.rows.iter_mut().zip(cells) {
                *row = pad_right(row, at) + &pad_left(&cell, widest);
            }
            grid.places.push(at..at + widest);
            grid.shown.end += 1;
        }
        grid
    }

    /// The part of a row that some columns take. The first of them must be shown.
    pub fn span(&self, columns: Range<usize>) -> Range<usize> {
        let place = |j: usize| self.places.get(j - self.shown.start);
        let end = place(columns.end - 1).map_or(width(&self.rows[0]), |last| last.end);
        place(columns.start).map_or(end, |first| first.start)..end
    }
}

pub fn labelled(label: &str, row: &str) -> String {
    format!("{}  {row}", pad_right(label, 5))
}

pub fn labelled_rows(label: &str, rows: &[String]) -> impl Iterator<Item = String> {
    rows.iter().enumerate().map(move |(i, row)| labelled(if i == 0 { label } else { "" }, row))
}

/// A line with a bracket added to it, across these columns.
pub fn with_bracket(line: &str, span: Range<usize>) -> String {
    let bracket = span.len().checked_sub(2).map(|inside| format!("└{}┘", "─".repeat(inside)));
    pad_right(line, span.start) + bracket.as_deref().unwrap_or("↑")
}

/// Rows of a grid, each with its own label.
pub fn each_labelled(labels: &[&str], rows: &[String]) -> Vec<String> {
    let widest = labels.iter().map(|label| width(label)).max().unwrap_or(0).max(5);
    let line = |(label, row): (&&str, &String)| format!("{}  {row}", pad_right(label, widest));
    labels.iter().zip(rows).map(line).collect()
}

/// Blocks of lines, side by side.
pub fn beside(blocks: &[Vec<String>], gap: usize) -> Vec<String> {
    let mut lines = vec![String::new(); blocks.iter().map(Vec::len).max().unwrap_or(0)];
    let mut start = 0;
    for block in blocks {
        for (line, part) in lines.iter_mut().zip(block) {
            *line = pad_right(line, start) + part;
        }
        start += widest(block) + gap;
    }
    lines
}

pub fn widest(lines: &[String]) -> usize {
    lines.iter().map(|line| width(line)).max().unwrap_or(0)
}
