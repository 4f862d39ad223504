//! An array as a table, with its axes numbered and its nested items in boxes.

use super::markup::{Html, text};
use crate::array::{Value, describe_shape};
use crate::display::Style;
use crate::view::drawing::places_on_axes;
use crate::view::inline::inline;

/// The most rows and columns of one array, the most cells in all, and the most boxes within boxes.
const ROWS: usize = 40;
const COLUMNS: usize = 60;
const CELLS: usize = 1500;
const DEEPEST: usize = 6;

/// The characters that stand for an item which there is no room to open.
const BRIEF: usize = 24;

/// An attribute for the cell of an array's `i`th item.
pub type Marker<'a> = &'a dyn Fn(usize) -> Option<(&'static str, String)>;

pub struct Grid {
    style: Style,
    origin: usize,
    cells_left: usize,
}

impl Grid {
    pub fn new(style: Style, origin: usize) -> Grid {
        Grid { style, origin, cells_left: CELLS }
    }

    pub fn draw(&mut self, array: &Value, marker: Marker) -> Html {
        self.table(array, 0, marker)
    }

    /// Only the outermost array has its axes numbered.
    fn table(&mut self, array: &Value, depth: usize, marker: Marker) -> Html {
        if array.is_empty() {
            return text(&format!("empty, shape {}", describe_shape(array.shape())))
                .within("span.faint");
        }
        let (&across, frame) = array.shape().split_last().unwrap_or((&1, &[]));
        let (all_rows, columns) = (array.len() / across, across.min(COLUMNS));
        let rows = all_rows.min(ROWS).min(self.cells_left / columns).max(1);
        self.cells_left = self.cells_left.saturating_sub(rows * columns);
        let more = |is_cut: bool, mark| {
            if is_cut { text(mark).within("td.more") } else { Html::default() }
        };
        let edge =
            |label: &str| (depth == 0 && !frame.is_empty()).then(|| text(label).within("th"));

        let mut table = Html::default();
        if depth == 0 && array.rank() > 0 {
            let numbers = (0..columns).map(|j| text(&(j + self.origin).to_string()).within("th"));
            let corner = edge("").map(|_| Html::default().within("td.more"));
            table = corner.into_iter().chain(numbers).collect::<Html>().within("tr");
        }
        for i in 0..rows {
            let mut row =
                edge(&places_on_axes(i, frame, self.origin).join(";")).unwrap_or_default();
            for at in i * across..i * across + columns {
                let mark = marker(at);
                let attributes: Vec<_> =
                    mark.iter().map(|(name, value)| (*name, &value[..])).collect();
                row = row + self.item(&array.get(at), depth).within_with("td", &attributes);
            }
            let starts_plane = i > 0 && matches!(frame, [_, .., rows] if i % rows == 0);
            table = table
                + (row + more(columns < across, "…")).within(if starts_plane {
                    "tr.plane"
                } else {
                    "tr"
                });
        }
        if rows < all_rows {
            table = table + more(true, "⋮").within("tr");
        }
        table.within("table.grid")
    }

    fn item(&mut self, item: &Value, depth: usize) -> Html {
        match item.as_char() {
            Some(c) => text(&c.to_string().replace(char::is_control, " ")),
            None if item.is_simple_scalar() || depth == DEEPEST || self.cells_left == 0 => {
                text(&inline(item, self.style, BRIEF))
            }
            None => self.table(item, depth + 1, &|_| None),
        }
    }
}
