//! Take and drop, rotate, transpose and catenate: where the items go.

use super::grid::{Grid, beside, each_labelled, labelled, widest};
use super::{Canvas, ROWS, WORKINGS};
use crate::array::{Along, Value, describe_shape};
use crate::view::measure::{pad_left, width};
use crate::view::working::Drawing;

/// What the axes of a result are called.
const LETTERS: &str = "ijklmnopqrstuvw";

impl Canvas {
    /// The data, and the same with dots for what is left out.
    pub fn kept(&self, drawing: &Drawing) -> Option<Vec<String>> {
        let (data, is_kept) = (&drawing.right, drawing.used()?);
        let across = data.shape().last().copied().unwrap_or(1);
        let (all_rows, rows) = (data.len() / across, (data.len() / across).min(ROWS));
        let room = if all_rows == 1 {
            self.room.saturating_sub(7)
        } else {
            self.room.saturating_sub(4) / 2
        };
        let column = |j: usize| {
            let item = move |i: usize| self.item(&data.get(i * across + j));
            let is_kept = &is_kept;
            let kept =
                (0..rows).map(move |i| if is_kept[i * across + j] { item(i) } else { "·".into() });
            (0..rows).map(item).chain(kept).collect()
        };
        // If the end is where the difference is, go to it.
        let mut grid = Grid::fit(0..across, room, column);
        let edge = (1..across).find(|&j| is_kept[j] != is_kept[0]);
        if let Some(edge) = edge.filter(|&edge| edge >= grid.shown.end) {
            grid = Grid::fit(edge.saturating_sub(grid.shown.len() / 3)..across, room, column);
        }
        let mut lines = if all_rows == 1 {
            each_labelled(&["data", "kept"], &grid.rows)
        } else {
            let titled = |(title, rows): (&str, &[String])| {
                let mut lines = [&[title.to_string()], rows].concat();
                set_planes_apart(&mut lines, 1, data.shape());
                lines
            };
            beside(
                &["data", "kept"]
                    .into_iter()
                    .zip(grid.rows.chunks(rows))
                    .map(titled)
                    .collect::<Vec<_>>(),
                4,
            )
        };
        lines.extend((rows < all_rows).then(|| "⋮".into()));
        let fills = drawing.result.len().saturating_sub(is_kept.iter().filter(|&&it| it).count());
        if fills > 0 {
            let fill = self.term(
                &drawing.result.get((0..).find(|&i| drawing.sources_in_right(i).is_empty())?),
            );
            lines.push(format!("there are too few, so {fill} fills {fills} more"));
        }
        Some(lines)
    }

    /// Each vector with a bar where it is cut, and then with its two parts changed over.
    pub fn rotate(&self, amounts: &Value, drawing: &Drawing) -> Option<Vec<String>> {
        let Drawing { right, axis, .. } = drawing;
        let along = Along::new(right.shape(), *axis);
        let (all, room) = (along.outer * along.inner, self.room.saturating_sub(12) / 2);
        let mut columns = [const { Vec::new() }; 4];
        for vector in 0..all.min(WORKINGS) {
            let amount = amounts.get_extended(vector);
            let cut = amount.to_integer("").ok()?.rem_euclid(along.len as i64) as usize;
            let item = |i: usize| self.item(&right.get(along.start(vector) + i * along.inner));
            let part = |items: std::ops::Range<usize>| {
                let grid = Grid::fit(0..items.len(), room / 2, |i| vec![item(items.start + i)]);
                grid.rows.concat()
            };
            let (front, back) = (part(0..cut), part(cut..along.len));
            let row = [
                pad_left(&self.cell(&amount), 2),
                format!("{front}│{back}"),
                "→".into(),
                format!("{back}│{front}"),
            ];
            columns.iter_mut().zip(row).for_each(|(column, cell)| column.push(cell));
        }
        let name = if along.inner == 1 { "row" } else { "column" };
        let title = (all > 1).then(|| format!("each {name} is cut, and its parts change places:"));
        let more = (all > WORKINGS).then(|| format!("… {all} {name}s in all"));
        Some(title.into_iter().chain(beside(&columns, 2)).chain(more).collect())
    }

    /// Where each axis goes. If two go to the same place, the diagonal is drawn too.
    pub fn transpose(&self, axes: &Value, drawing: &Drawing) -> Option<Vec<String>> {
        let Drawing { right, result, origin, .. } = drawing;
        let to = axes.items().map(|axis| drawing.index(&axis)).collect::<Option<Vec<_>>>()?;
        let grid = Grid::fit(0..right.rank().min(to.len()), self.room.saturating_sub(9), |axis| {
            [axis + origin, right.shape()[axis], to[axis] + origin].map(|n| n.to_string()).into()
        });
        let mut lines = each_labelled(&["axis", "length", "goes to"], &grid.rows);
        let letters = |axes: Vec<usize>| {
            axes.iter().filter_map(|&axis| LETTERS.get(axis..=axis)).collect::<Vec<_>>().join(";")
        };
        lines.push(format!(
            "result[{}] is data[{}]",
            letters((0..result.rank()).collect()),
            letters(to)
        ));
        if result.rank() < right.rank() {
            lines.extend(self.kept(drawing).unwrap_or_default());
        }
        Some(lines).filter(|_| right.rank() > 1)
    }

    /// The result, with a line where the arguments meet.
    pub fn catenate(&self, left: &Value, drawing: &Drawing) -> Option<Vec<String>> {
        let Drawing { right, result, origin, .. } = drawing;
        let across = *result.shape().last()?;
        let is_left = |i: usize| !drawing.sources_in_left(i).is_empty();
        // The first item from the right is as far along as a whole step on the axis that they share.
        let first =
            (0..drawing.places.as_ref()?.len()).find(|&i| !is_left(i)).filter(|&i| i > 0)?;
        let stride = |axis: usize| result.shape()[axis + 1..].iter().product::<usize>();
        let axis = (0..result.rank()).rfind(|&axis| first < stride(axis) * result.shape()[axis])?;
        let (all_rows, rows) = (result.len() / across, (result.len() / across).min(ROWS));
        let part = |columns: std::ops::Range<usize>, room| {
            let column = |j| {
                (0..rows).map(|i| self.item(&result.get(i * across + columns.start + j))).collect()
            };
            Grid::fit(0..columns.len(), room, column).rows
        };
        let mut lines = if axis + 1 == result.rank() {
            let right = part(first..across, self.room / 2);
            let left = part(0..first, self.room.saturating_sub(widest(&right) + 3));
            let mut lines = beside(&[left, vec!["│".into(); rows], right], 1);
            set_planes_apart(&mut lines, 0, result.shape());
            lines
        } else {
            let side = |i: usize| if is_left(i * across) { "left" } else { "right" };
            let mut lines = Vec::new();
            for (i, row) in part(0..across, self.room.saturating_sub(7)).iter().enumerate() {
                let is_new = i == 0 || side(i) != side(i - 1);
                match i {
                    0 => {}
                    _ if is_new && side(i) == "right" => {
                        lines.push(labelled("", &"─".repeat(width(row))))
                    }
                    _ if i % result.shape()[result.rank() - 2] == 0 => lines.push(String::new()),
                    _ => {}
                }
                lines.push(labelled(if is_new { side(i) } else { "" }, row));
            }
            lines
        };
        lines.extend((rows < all_rows).then(|| "⋮".into()));
        let shape = |array: &Value| match array.rank() {
            0 => "a scalar".to_string(),
            _ => format!("shape {}", describe_shape(array.shape())),
        };
        if result.rank() > 1 {
            let new = if result.rank() > left.rank().max(right.rank()) { "a new " } else { "" };
            lines.push(format!(
                "{} and {} meet on {new}axis {}",
                shape(left),
                shape(right),
                axis + origin
            ));
        }
        Some(lines)
    }
}

/// Puts a blank line between the planes of an array whose rows start at line `first`.
fn set_planes_apart(lines: &mut Vec<String>, first: usize, shape: &[usize]) {
    let [.., _, rows, _] = *shape else { return };
    for line in (first + rows..lines.len()).step_by(rows).rev() {
        lines.insert(line, String::new());
    }
}
