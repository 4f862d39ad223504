//! Pictures of how a result comes from the arguments.

mod folds;
mod grid;
mod lookups;
mod marks;
mod moves;
mod pieces;
mod products;
mod radix;

use crate::array::{Along, Value};
use crate::display::Style;
use crate::prim::Picture;
use crate::view::inline::{argument, inline};
use crate::view::measure::{clip, pad_right, width};
use crate::view::working::Drawing;
use folds::Fold;

/// The most rows of an array, worked examples, and columns of one item, in a picture.
const ROWS: usize = 13;
const WORKINGS: usize = 6;
const ITEM: usize = 14;

pub struct Canvas {
    pub style: Style,
    pub room: usize,
}

impl Canvas {
    /// The lines of a drawing, if its arguments are of a kind that can be drawn.
    pub fn picture(&self, drawing: &Drawing) -> Option<Vec<String>> {
        let Drawing { picture, functions, left, right, result, axis, .. } = drawing;
        let fold = |f: &String| Fold {
            canvas: self,
            function: f.clone(),
            right,
            along: Along::new(right.shape(), *axis),
        };
        match (picture, &functions[..], left) {
            (Picture::Mask | Picture::Between | Picture::Running, ..) if *axis >= right.rank() => {
                None
            }
            (Picture::Matches, _, Some(pattern)) => self.find(pattern, right, result),
            (Picture::Mask, _, Some(mask)) => self.compress(mask, right, *axis),
            (Picture::Pairings, [f, g], Some(left)) => self.inner([f, g], left, right, result),
            (Picture::Table, [f], Some(left)) => self.table(f, left, right, result),
            (Picture::Between, [f], Some(size)) => {
                fold(f).windows(size.to_integer("").ok()?, result)
            }
            (Picture::Between, [f], None) => fold(f).reduce(result),
            (Picture::Running, [f], None) => fold(f).scan(result),
            (Picture::Order, ..) => self.grade(drawing),
            (Picture::Lookup, _, Some(left)) => self.index_of(left, drawing),
            (Picture::Chosen, ..) => self.index(drawing),
            (Picture::Kept, _, Some(_)) => self.kept(drawing),
            (Picture::Turn, _, Some(amounts)) => self.rotate(amounts, drawing),
            (Picture::Axes, _, Some(axes)) => self.transpose(axes, drawing),
            (Picture::Seam, _, Some(left)) => self.catenate(left, drawing),
            (Picture::Pieces, _, Some(left)) => self.partition(left, drawing),
            (Picture::Groups, ..) => self.key(drawing),
            (Picture::Neighbours, ..) => self.stencil(drawing),
            (Picture::Digits, _, Some(bases)) => self.encode(bases, right, result),
            (Picture::Number, _, Some(bases)) => self.decode(bases, right, result),
            _ => None,
        }
    }

    /// An array's `i`th item, or row, or plane, within a line.
    fn major_cell(&self, array: &Value, i: usize) -> String {
        match (array, array.shape()) {
            (Value::Array(whole), [_, cell @ ..]) if !cell.is_empty() => whole
                .cell(i, cell)
                .map_or("…".into(), |it| argument(&it, self.style, 2 * ITEM, true)),
            _ => self.item(&array.get(i)),
        }
    }

    fn cell(&self, item: &Value) -> String {
        item.as_char().map_or_else(|| inline(item, self.style, ITEM), |c| clip(&c.to_string(), 2))
    }

    /// An item among others like it, from which a nested one is set off.
    fn item(&self, item: &Value) -> String {
        match item.is_simple_scalar() {
            true => self.cell(item),
            false => argument(item, self.style, ITEM, true),
        }
    }

    /// An item as an argument in a working.
    fn term(&self, item: &Value) -> String {
        argument(item, self.style, ITEM, !item.is_simple_scalar())
    }

    /// Lines of `working → result`, and a note of how many more there are.
    fn worked(&self, shown: Vec<(String, Value)>, all: usize, what: &str) -> Vec<String> {
        let widest = shown.iter().map(|(working, _)| width(working)).max().unwrap_or(0);
        let line = |(working, result): &(String, Value)| {
            let result = inline(result, self.style, ITEM);
            format!("{} → {result}", pad_right(working, widest))
        };
        let more = (shown.len() < all).then(|| format!("… {all} {what} in all"));
        shown.iter().map(line).chain(more).collect()
    }
}
