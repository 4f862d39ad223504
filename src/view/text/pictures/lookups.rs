//! Grade, index-of and indexing: the data, with its places numbered.

use super::grid::{Grid, each_labelled, labelled, widest};
use super::{Canvas, ROWS, WORKINGS};
use crate::array::Value;
use crate::view::drawing::places_on_axes;
use crate::view::measure::{pad_left, width};
use crate::view::working::Drawing;

impl Canvas {
    /// Each item under its place, and then in order, over the place that it came from.
    pub fn grade(&self, drawing: &Drawing) -> Option<Vec<String>> {
        let Drawing { right, result, origin, .. } = drawing;
        let from = |i: usize| drawing.index(&result.get(i)).unwrap_or(0);
        if right.rank() > 1 {
            let rows =
                (0..result.len().min(ROWS)).map(|i| (from(i), self.major_cell(right, from(i))));
            let rows =
                rows.map(|(at, row)| labelled(&pad_left(&(at + origin).to_string(), 5), &row));
            let more = (result.len() > ROWS).then(|| labelled("", "⋮"));
            return Some(
                [labelled(" from", "in order")].into_iter().chain(rows).chain(more).collect(),
            );
        }
        let grid = Grid::fit(0..right.len(), self.room.saturating_sub(10), |i| {
            let (item, ordered) = (self.item(&right.get(i)), self.item(&right.get(from(i))));
            vec![(i + origin).to_string(), item, ordered, (from(i) + origin).to_string()]
        });
        Some(each_labelled(&["place", "data", "in order", "from"], &grid.rows))
    }

    /// The left argument with its places, and the place that each item of the right has there.
    pub fn index_of(&self, left: &Value, drawing: &Drawing) -> Option<Vec<String>> {
        let Drawing { right, result, origin, .. } = drawing;
        let (count, room) = (*left.shape().first()?, self.room.saturating_sub(7));
        let across = result.shape().last().copied().unwrap_or(1);
        let cell = &left.shape()[1..];
        let sought = |i: usize| match right {
            Value::Array(whole) if !cell.is_empty() => {
                whole.cell(i, cell).map_or("…".into(), |it| self.item(&it))
            }
            _ => self.item(&right.get(i)),
        };
        let known =
            Grid::fit(0..count, room, |i| vec![self.major_cell(left, i), (i + origin).to_string()]);
        let found = Grid::fit(0..across, room, |i| vec![sought(i), self.cell(&result.get(i))]);
        let mut lines = each_labelled(&["left", "place"], &known.rows);
        lines.extend((result.len() > across).then(|| "in the first row:".into()));
        lines.extend(each_labelled(&["right", "is at"], &found.rows));
        if result.items().take(1 << 16).any(|place| drawing.index(&place) == Some(count)) {
            lines.push(format!("{} is past the end, and means not found", count + origin));
        }
        Some(lines)
    }

    /// The array with its places, the items that are chosen, and where the first few come from.
    pub fn index(&self, drawing: &Drawing) -> Option<Vec<String>> {
        let Drawing { right, result, origin, .. } = drawing;
        let is_chosen = drawing.used()?;
        let mut lines = match *right.shape() {
            [] => return None,
            [length] => {
                let grid = Grid::fit(0..length, self.room.saturating_sub(8), |i| {
                    let mark = if is_chosen[i] { "↑" } else { "" };
                    vec![(i + origin).to_string(), self.item(&right.get(i)), mark.into()]
                });
                let mut lines = each_labelled(&["place", "data", "chosen"], &grid.rows);
                let across = result.shape().last().copied().unwrap_or(1);
                let taken =
                    Grid::fit(0..across.min(result.len()), self.room.saturating_sub(8), |i| {
                        let place = drawing.sources_in_right(i).first().map_or(0, |at| at + origin);
                        vec![place.to_string(), self.item(&result.get(i))]
                    });
                lines.extend((result.len() > across).then(|| "in the first row:".into()));
                lines.extend(each_labelled(&["index ", "gives"], &taken.rows));
                return Some(lines);
            }
            _ => self.numbered(right, *origin, &is_chosen),
        };
        let working = |i: usize| {
            let place = places_on_axes(
                drawing.sources_in_right(i).first().copied()?,
                right.shape(),
                *origin,
            );
            Some((format!("[{}]", place.join(";")), result.get(i)))
        };
        let shown = (0..result.len().min(WORKINGS / 2)).map(working).collect::<Option<_>>()?;
        lines.extend(self.worked(shown, result.len(), "items"));
        Some(lines)
    }

    /// An array with the places of its rows and columns along the edges, and dots for what is not
    /// chosen.
    fn numbered(&self, array: &Value, origin: usize, is_chosen: &[bool]) -> Vec<String> {
        let (across, frame) = (array.shape()[array.rank() - 1], &array.shape()[..array.rank() - 1]);
        let (all_rows, mut edge) = (array.len() / across, vec![String::new()]);
        let rows = all_rows.min(ROWS);
        edge.extend((0..rows).map(|i| places_on_axes(i, frame, origin).join(";")));
        let indent = widest(&edge);
        let grid = Grid::fit(0..across, self.room.saturating_sub(indent + 3), |j| {
            let item =
                |at: usize| if is_chosen[at] { self.item(&array.get(at)) } else { "·".into() };
            [(j + origin).to_string()]
                .into_iter()
                .chain((0..rows).map(|i| item(i * across + j)))
                .collect()
        });
        let line = |(edge, row): (&String, &String)| format!("{} │ {row}", pad_left(edge, indent));
        let mut lines: Vec<String> = edge.iter().zip(&grid.rows).map(line).collect();
        lines.insert(
            1,
            format!("{}┼{}", "─".repeat(indent + 1), "─".repeat(width(&grid.rows[0]) + 1)),
        );
        lines.extend((rows < all_rows).then(|| format!("{} │", pad_left("⋮", indent))));
        lines
    }
}
