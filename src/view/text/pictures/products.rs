//! Outer and inner products.

use super::folds::{spaced, working};
use super::grid::{Grid, widest};
use super::{Canvas, ITEM, ROWS, WORKINGS};
use crate::array::Value;
use crate::view::measure::{clip, pad_left, width};

impl Canvas {
    /// An outer product, with its arguments along the edges.
    pub fn table(
        &self,
        f: &str,
        left: &Value,
        right: &Value,
        result: &Value,
    ) -> Option<Vec<String>> {
        if result.is_empty() || result.len() != left.len() * right.len() {
            return None;
        }
        let rows = left.len().min(ROWS);
        let mut edge = vec![clip(&format!("∘.{f}"), ITEM)];
        edge.extend((0..rows).map(|i| self.item(&left.get(i))));
        let edge_width = edge.iter().map(|label| width(label)).max()?;
        let grid = Grid::fit(0..right.len(), self.room.saturating_sub(edge_width + 3), |j| {
            let items = (0..rows).map(|i| result.get(i * right.len() + j));
            [right.get(j)].into_iter().chain(items).map(|item| self.item(&item)).collect()
        });
        let mut lines: Vec<String> = (edge.iter().zip(&grid.rows))
            .map(|(label, row)| format!("{} │ {row}", pad_left(label, edge_width)))
            .collect();
        let rule = "─".repeat(width(grid.rows.first()?) + 1);
        lines.insert(1, format!("{}┼{rule}", "─".repeat(edge_width + 1)));
        lines.extend((rows < left.len()).then(|| format!("{} │", pad_left("⋮", edge_width))));
        Some(lines)
    }

    /// How each row of the left meets each column of the right.
    pub fn inner(
        &self,
        [f, g]: [&str; 2],
        left: &Value,
        right: &Value,
        result: &Value,
    ) -> Option<Vec<String>> {
        let depth = *left.shape().last().filter(|&len| Some(len) == right.shape().first())?;
        let (columns, g) = (right.len() / depth, spaced(g));
        let working = |at: usize| {
            let term = |k: usize| {
                let (a, w) =
                    (left.get(at / columns * depth + k), right.get(k * columns + at % columns));
                format!("({}{g}{})", self.term(&a), self.term(&w))
            };
            (working(f, depth, self.room.saturating_sub(ITEM + 3), term), result.get(at))
        };
        let workings = (0..result.len().min(WORKINGS)).map(working).collect();
        let layout = self.rows_by_columns(left, right, result, depth).unwrap_or_default();
        Some([layout, self.worked(workings, result.len(), "items")].concat())
    }

    /// The right argument above the result and the left beside it, so that each item is where its
    /// row and its column meet.
    fn rows_by_columns(
        &self,
        left: &Value,
        right: &Value,
        result: &Value,
        depth: usize,
    ) -> Option<Vec<String>> {
        let (rows, columns) = (left.len() / depth, right.len() / depth);
        if rows + depth > ROWS || result.len() < 2 || result.len() != rows * columns {
            return None;
        }
        let side = Grid::fit(0..depth, self.room / 2, |k| {
            (0..rows).map(|i| self.item(&left.get(i * depth + k))).collect()
        });
        let indent = widest(&side.rows);
        let main = Grid::fit(0..columns, self.room.saturating_sub(indent + 3), |j| {
            let above = (0..depth).map(|k| right.get(k * columns + j));
            above
                .chain((0..rows).map(|i| result.get(i * columns + j)))
                .map(|it| self.item(&it))
                .collect()
        });
        let edge = std::iter::repeat_n("", depth).chain(side.rows.iter().map(String::as_str));
        let mut lines: Vec<String> = edge
            .zip(&main.rows)
            .map(|(edge, row)| format!("{} │ {row}", pad_left(edge, indent)))
            .collect();
        lines.insert(
            depth,
            format!("{}┼{}", "─".repeat(indent + 1), "─".repeat(widest(&main.rows) + 1)),
        );
        Some(lines)
    }
}
