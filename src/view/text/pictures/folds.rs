//! Reduce, scan and windows: a function written out between the items.

use super::grid::{Grid, with_bracket};
use super::{Canvas, ITEM, WORKINGS};
use crate::array::{Along, Value};
use crate::view::measure::{clip, pad_right, width};

/// A function, with blanks around it unless it is one glyph.
pub fn spaced(function: &str) -> String {
    match function.parse::<char>() {
        Ok(glyph) if !glyph.is_alphanumeric() => function.into(),
        _ => format!(" {} ", clip(function, ITEM)),
    }
}

/// `1-(2-3)`, for `count` terms, with an ellipsis in the middle if they do not all fit.
pub fn working(
    function: &str,
    count: usize,
    room: usize,
    term: impl Fn(usize) -> String,
) -> String {
    let between = spaced(function);
    let is_any_order = matches!(function, "+" | "×" | "⌈" | "⌊" | "∧" | "∨" | ",");
    let join = |terms: Vec<String>| match terms.split_last() {
        Some((last, rest @ [_, _, ..])) if !is_any_order => {
            let opened = rest.join(&format!("{between}("));
            format!("{opened}{between}{last}{}", ")".repeat(rest.len() - 1))
        }
        _ => terms.join(&between),
    };
    let whole = (count <= room).then(|| join((0..count).map(&term).collect()));
    whole
        .filter(|whole| width(whole) <= room || count <= 4)
        .unwrap_or_else(|| join(vec![term(0), term(1.min(count - 1)), "…".into(), term(count - 1)]))
}

/// A function that goes between the items along one axis.
pub struct Fold<'a> {
    pub canvas: &'a Canvas,
    pub function: String,
    pub right: &'a Value,
    pub along: Along,
}

impl Fold<'_> {
    fn vectors(&self) -> usize {
        self.along.outer * self.along.inner
    }

    fn item(&self, vector: usize, i: usize) -> Value {
        self.right.get(self.along.start(vector) + i * self.along.inner)
    }

    fn working(&self, count: usize, room: usize, item: impl Fn(usize) -> Value) -> String {
        working(&self.function, count, room, |i| self.canvas.term(&item(i)))
    }

    pub fn reduce(&self, result: &Value) -> Option<Vec<String>> {
        let room = self.canvas.room.saturating_sub(ITEM + 3);
        let working = |vector| self.working(self.along.len, room, |i| self.item(vector, i));
        match self.vectors() {
            _ if self.along.len < 2 => None,
            1 => Some(vec![working(0)]),
            all => {
                let shown = (0..all.min(WORKINGS)).map(|v| (working(v), result.get(v))).collect();
                Some(self.canvas.worked(shown, all, self.vector_name(true)))
            }
        }
    }

    fn vector_name(&self, plural: bool) -> &'static str {
        let names = if self.along.inner == 1 { ["row", "rows"] } else { ["column", "columns"] };
        names[plural as usize]
    }

    /// A picture that is of the first vector only says so.
    fn of_first(&self, mut lines: Vec<String>) -> Option<Vec<String>> {
        if self.vectors() > 1 {
            lines.insert(0, format!("in the first {}:", self.vector_name(false)));
        }
        Some(lines)
    }

    /// The items, and under them those so far, with their working.
    pub fn scan(&self, result: &Value) -> Option<Vec<String>> {
        let half = self.canvas.room / 2;
        let grid = Grid::fit(0..self.along.len, half, |j| vec![self.canvas.item(&self.item(0, j))]);
        let items = grid.rows.first()?;
        let so_far = |last: usize| {
            let drawn = pad_right(&with_bracket("", grid.span(0..last + 1)), width(items));
            let working = self.working(last + 1, half.saturating_sub(ITEM), |i| self.item(0, i));
            (format!("{drawn}   {working}"), result.get(last * self.along.inner))
        };
        let shown = (0..grid.shown.end.min(WORKINGS)).map(so_far).collect();
        let worked = self.canvas.worked(shown, self.along.len, "items");
        self.of_first([items.clone()].into_iter().chain(worked).collect())
    }

    /// The items, and under them each window with its working.
    pub fn windows(&self, signed: i64, result: &Value) -> Option<Vec<String>> {
        let size = usize::try_from(signed.unsigned_abs()).ok().filter(|&size| size > 0)?;
        let all = (self.along.len + 1).checked_sub(size).filter(|&all| all > 0)?;
        let (rows, half) = (all.min(2 * WORKINGS), self.canvas.room / 2);
        let grid = Grid::fit(0..self.along.len, half, |j| vec![self.canvas.item(&self.item(0, j))]);
        let rows = rows.min(grid.shown.end.saturating_sub(size - 1).max(1));
        let items = grid.rows.first()?;
        let window = |start: usize| {
            let drawn = with_bracket("", grid.span(start..start + size));
            let place = |i: usize| start + if signed < 0 { size - 1 - i } else { i };
            let working = self.working(size, half.saturating_sub(ITEM), |i| self.item(0, place(i)));
            let line = format!("{}   {working}", pad_right(&drawn, width(items)));
            (line, result.get(start * self.along.inner))
        };
        let worked = self.canvas.worked((0..rows).map(window).collect(), all, "windows");
        self.of_first([items.clone()].into_iter().chain(worked).collect())
    }
}
