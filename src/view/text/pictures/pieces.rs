//! Partition, key and stencil: which items go together.

use super::grid::{Grid, beside, each_labelled, labelled, widest, with_bracket};
use super::{Canvas, ITEM, ROWS, WORKINGS};
use crate::array::{Along, Value};
use crate::view::inline::inline;
use crate::view::working::Drawing;

impl Canvas {
    /// The data over the left argument, with a bracket under each piece.
    pub fn partition(&self, left: &Value, drawing: &Drawing) -> Option<Vec<String>> {
        let Drawing { right, axis, places, .. } = drawing;
        let along = Along::new(right.shape(), *axis);
        let grid = Grid::fit(0..along.len, self.room.saturating_sub(7), |j| {
            let mark = if left.rank() == 0 || j < left.len() {
                self.cell(&left.get_extended(j))
            } else {
                String::new()
            };
            vec![self.item(&right.get(j * along.inner)), mark]
        });
        let (mut brackets, mut done) = (String::new(), 0);
        for piece in 0..places.as_ref()?.len() {
            let items = drawing.sources_in_right(piece);
            let columns = items.iter().map(|item| item / along.inner % along.len);
            let Some((start, last)) = columns.clone().min().zip(columns.max()) else { continue };
            if start >= done && start < grid.shown.end {
                (brackets, done) = (with_bracket(&brackets, grid.span(start..last + 1)), last + 1);
            }
        }
        let name = if along.inner == 1 { "row" } else { "column" };
        let title = (right.len() > along.len).then(|| format!("in the first {name}:"));
        let lines = each_labelled(&["data", "left"], &grid.rows);
        Some(title.into_iter().chain(lines).chain([labelled("piece", &brackets)]).collect())
    }

    /// The keys, and under them a row for each different one, with what goes with it.
    pub fn key(&self, drawing: &Drawing) -> Option<Vec<String>> {
        let Drawing { left, right, origin, places, .. } = drawing;
        let (keys, places) = (left.as_ref().unwrap_or(right), places.as_ref()?);
        let members = |group: Value| {
            group.items().filter_map(|it| Some(it.as_real()? as usize - 1)).collect()
        };
        let groups: Vec<Vec<usize>> = places.items().take(ROWS).map(members).collect();
        let names: Vec<String> =
            groups.iter().map(|group| self.major_cell(keys, group[0])).collect();
        let room = self.room.saturating_sub(widest(&names).max(5) + 2);
        let grid = Grid::fit(0..keys.tally(), room, |j| {
            let value =
                if left.is_some() { self.major_cell(right, j) } else { (j + origin).to_string() };
            let in_group =
                |group: &Vec<usize>| if group.contains(&j) { value.clone() } else { "·".into() };
            [self.major_cell(keys, j)].into_iter().chain(groups.iter().map(in_group)).collect()
        });
        let labels: Vec<&str> =
            ["keys"].into_iter().chain(names.iter().map(String::as_str)).collect();
        let mut lines = each_labelled(&labels, &grid.rows);
        lines.extend((places.len() > ROWS).then(|| format!("… {} keys in all", places.len())));
        Some(lines)
    }

    /// The first few neighbourhoods, with dots beyond the edges, and what each one gives.
    pub fn stencil(&self, drawing: &Drawing) -> Option<Vec<String>> {
        let Drawing { right, result, places, .. } = drawing;
        let windows = places.as_ref().filter(|windows| !windows.is_empty())?;
        let cell = result.shape().get(windows.rank()..)?;
        let given = |i: usize| match result {
            Value::Array(whole) if !cell.is_empty() => whole.cell(i, cell).unwrap_or_default(),
            _ => result.get(i),
        };
        let draw = |i: usize| {
            let window = windows.get(i);
            let across = window.shape().last().copied().unwrap_or(1);
            let item = |at: usize| match window.get(at).as_real() {
                Some(place @ 1.0..) => self.item(&right.get(place as usize - 1)),
                _ => "·".into(),
            };
            let rows = (window.len() / across).min(ROWS);
            Grid::fit(0..across, self.room / 2, |j| {
                (0..rows).map(|i| item(i * across + j)).collect()
            })
            .rows
        };
        let mut lines = Vec::new();
        if right.rank() == 1 {
            let shown = (0..windows.len().min(WORKINGS)).map(|i| (draw(i).concat(), given(i)));
            lines = self.worked(shown.collect(), windows.len(), "neighbourhoods");
        } else {
            let mut blocks = Vec::new();
            for i in 0..windows.len().min(WORKINGS) {
                blocks.push(
                    [draw(i), vec![format!("→ {}", inline(&given(i), self.style, ITEM))]].concat(),
                );
                if i > 0 && widest(&beside(&blocks, 4)) > self.room {
                    blocks.pop();
                    break;
                }
            }
            lines.extend(beside(&blocks, 4));
            lines.extend(
                (blocks.len() < windows.len())
                    .then(|| format!("… {} neighbourhoods in all", windows.len())),
            );
        }
        if windows.first().items().any(|place| place.as_real() == Some(0.0)) {
            lines.push(format!(
                "· is beyond the edge, and counts as {}",
                self.term(&right.prototype().ok()?)
            ));
        }
        Some(lines)
    }
}
