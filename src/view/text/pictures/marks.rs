//! Compress and find: the data, with marks under it.

use super::grid::{Grid, labelled, labelled_rows, with_bracket};
use super::{Canvas, ROWS, WORKINGS};
use crate::array::Value;
use crate::view::inline::is_mask;
use crate::view::measure::{pad_left, width};

impl Canvas {
    /// The mask under the data or, where it chooses rows, beside them.
    pub fn compress(&self, mask: &Value, data: &Value, axis: usize) -> Option<Vec<String>> {
        let (across, length) = (*data.shape().last()?, data.shape()[axis]);
        if mask.len() != length && mask.len() != 1 {
            return None;
        }
        let (all_rows, name) = (data.len() / across, if is_mask(mask) { "mask" } else { "count" });
        let (rows, room) = (all_rows.min(ROWS), self.room.saturating_sub(7));
        let column = |j| (0..rows).map(move |i| self.item(&data.get(i * across + j)));
        let count = |i: usize| mask.get_extended(i);
        let is_kept = |i: usize| count(i).as_real().is_some_and(|count| count > 0.0);
        let more = (rows < all_rows).then(|| labelled("", "⋮"));
        if axis + 1 == data.rank() {
            let grid = Grid::fit(0..across, room, |j| {
                let kept = match (is_kept(j), all_rows) {
                    (false, _) => String::new(),
                    (true, 1) => self.item(&data.get(j)),
                    (true, _) => "↑".into(),
                };
                column(j).chain([self.cell(&count(j)), kept]).collect()
            });
            let (data, below) = grid.rows.split_at_checked(rows)?;

            let below = [name, "kept"].into_iter().zip(below).map(|(a, b)| labelled(a, b));
            return Some(labelled_rows("data", data).chain(more).chain(below).collect());
        } else if data.rank() > 2 {
            return None;
        }
        let grid = Grid::fit(0..across, room.saturating_sub(8), |j| column(j).collect());
        let lines = grid.rows.iter().enumerate().map(|(i, row)| {
            let kept = if is_kept(i) { "  ← kept" } else { "" };
            labelled(&pad_left(&self.cell(&count(i)), name.len()), row) + kept
        });
        Some([labelled(name, "data")].into_iter().chain(lines).chain(more).collect())
    }

    /// The data with a bracket under each match.
    pub fn find(&self, pattern: &Value, data: &Value, starts: &Value) -> Option<Vec<String>> {
        let across = *data.shape().last()?;
        let (length, all_rows) = (*pattern.shape().last().unwrap_or(&1), data.len() / across);
        if pattern.is_empty() || pattern.rank() > 2 {
            return None;
        }
        let (height, rows) = (pattern.len() / length, all_rows.min(ROWS));
        let is_start = |i: usize, j: usize| starts.get(i * across + j).as_real() == Some(1.0);
        let room = self.room.saturating_sub(7);
        let grid_from = |start: usize| {
            Grid::fit(start..across, room, |j| {
                let items = (0..rows).map(|i| self.item(&data.get(i * across + j)));
                items.chain([self.cell(&starts.get(j))]).collect()
            })
        };
        // If the first match is out of sight, go to it.
        let mut grid = grid_from(0);
        let first = (0..across.min(1 << 20)).find(|&j| (0..rows).any(|i| is_start(i, j)));
        if let Some(first) = first.filter(|first| first + length > grid.shown.end) {
            grid = grid_from(first.saturating_sub(2));
        }
        let mut lines = Vec::new();
        if height > 1 {
            // Brackets cannot show a match of several rows, so the data is drawn again with only those.
            let is_matched = |i: usize, j: usize| {
                let starts_in =
                    |top: usize| (j.saturating_sub(length - 1)..=j).any(|left| is_start(top, left));
                (i.saturating_sub(height - 1)..=i).any(starts_in)
            };
            let both = Grid::fit(grid.shown.start..across, room, |j| {
                let item = |i: usize| self.item(&data.get(i * across + j));
                let matched =
                    (0..rows).map(|i| if is_matched(i, j) { item(i) } else { "·".into() });
                (0..rows).map(item).chain(matched).collect()
            });
            for (label, block) in ["data", "match"].into_iter().zip(both.rows.chunks(rows)) {
                lines.extend(
                    labelled_rows(label, block).chain((rows < all_rows).then(|| labelled("", "⋮"))),
                );
            }
            return Some(lines);
        }
        for (i, row) in labelled_rows("data", &grid.rows[..rows]).enumerate() {
            lines.push(row);
            // Matches that overlap go on different lines.
            let mut lanes: Vec<String> = Vec::new();
            for j in grid.shown.clone().filter(|&j| is_start(i, j)) {
                let span = grid.span(j..j + length);
                if lanes.len() < WORKINGS && lanes.iter().all(|lane| width(lane) > span.start) {
                    lanes.push(String::new());
                }
                if let Some(lane) = lanes.iter_mut().find(|lane| width(lane) <= span.start) {
                    *lane = with_bracket(lane, span);
                }
            }
            lines.extend(lanes.iter().map(|lane| labelled("match", lane)));
        }
        lines.extend((rows < all_rows).then(|| labelled("", "⋮")));
        lines.extend(grid.rows.get(1).filter(|_| all_rows == 1).map(|row| labelled("start", row)));
        Some(lines)
    }
}
