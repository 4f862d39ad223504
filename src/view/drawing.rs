//! A call and its result, for a picture of how the one comes from the other.

use std::ops::Range;

use crate::array::{Along, Value};
use crate::prim::Picture;

#[derive(Clone)]
pub struct Drawing {
    pub picture: Picture,
    /// The operands, as they are written.
    pub functions: Vec<String>,
    pub left: Option<Value>,
    pub right: Value,
    pub result: Value,
    /// The axis of `right` that the function works along, counted from 0.
    pub axis: usize,
    /// `⎕IO`
    pub origin: usize,
    /// For a function that moves items about, what it makes of their numbers. Those of the right
    /// argument are 1 2 3…, those of the left are ¯1 ¯2 ¯3…, and a fill is 0:
    ///
    /// ```text
    /// 4↑'AB'       1 2 0 0
    /// 'AB','C'     ¯1 ¯2 1
    /// 1 0 1⊂'ABC'  (1 2)(,3)
    /// ```
    ///
    /// For key it is the numbers in each group, and for stencil those in each neighbourhood.
    pub places: Option<Value>,
}

impl Drawing {
    /// An index that the user's code gave or got, counted from 0.
    pub fn index(&self, item: &Value) -> Option<usize> {
        (item.as_real()? as usize).checked_sub(self.origin)
    }

    fn sources(&self, i: usize, sign: f64) -> Vec<usize> {
        let Some(places) = self.places.as_ref().filter(|places| i < places.len()) else {
            return Vec::new();
        };
        let place = |number: Value| ((number.as_real()? * sign) as usize).checked_sub(1);
        places.get(i).items().filter_map(place).collect()
    }

    /// The items of the right argument that are in the `i`th of the `places`.
    pub fn sources_in_right(&self, i: usize) -> Vec<usize> {
        self.sources(i, 1.0)
    }

    pub fn sources_in_left(&self, i: usize) -> Vec<usize> {
        self.sources(i, -1.0)
    }

    /// The items of the left and of the right argument that have made the result's `i`th item.
    pub fn makers(&self, i: usize) -> Option<[Vec<usize>; 2]> {
        let Drawing { left, right, result, .. } = self;
        let along = Along::new(right.shape(), self.axis);
        // Where the item is, if the result is like the right argument but for one axis.
        let length = Along::new(result.shape(), self.axis).len;
        let (vector, place) =
            (i / along.inner / length * along.inner + i % along.inner, i / along.inner % length);
        let run = |vector, items: Range<usize>| {
            items.map(|k| along.start(vector) + k * along.inner).collect()
        };
        let in_left = |k: usize| left.iter().map(|left| k % left.len().max(1)).collect();
        let group = || Some(i / (result.len() / self.places.as_ref()?.len().max(1)).max(1));
        Some(match (self.picture, left) {
            (Picture::Table, _) => [vec![i / right.len()], vec![i % right.len()]],
            (Picture::Between, None) => [Vec::new(), run(i, 0..along.len)],
            (Picture::Between, Some(size)) => {
                let size = size.to_integer("").ok()?.unsigned_abs().min(along.len as u64) as usize;
                [Vec::new(), run(vector, place..place + size)]
            }
            (Picture::Running, _) => [Vec::new(), run(vector, 0..place + 1)],
            (Picture::Pairings | Picture::Number, Some(left)) => {
                let (across, columns) =
                    (*left.shape().last().unwrap_or(&1), right.len() / right.tally());
                let row = i / columns * across;
                [
                    (row..row + across).collect(),
                    (i % columns..right.len()).step_by(columns).collect(),
                ]
            }
            (Picture::Digits, _) => [in_left(i / right.len()), vec![i % right.len()]],
            (Picture::Order, _) => {
                [Vec::new(), major_cell(right, self.index(&result.get(i))?).collect()]
            }
            (Picture::Lookup, Some(left)) => {
                let size = right.len() / result.len();
                [
                    major_cell(left, self.index(&result.get(i))?).collect(),
                    (i * size..(i + 1) * size).collect(),
                ]
            }
            (Picture::Matches, Some(pattern)) if result.get(i).as_real() == Some(1.0) => {
                let (width, across) =
                    (*pattern.shape().last().unwrap_or(&1), *right.shape().last()?);
                let found = (0..pattern.len()).map(|k| i + k / width * across + k % width);
                [(0..pattern.len()).collect(), found.collect()]
            }
            (Picture::Matches, _) => [Vec::new(), vec![i]],
            (Picture::Groups, _) => {
                let members = self.sources_in_right(group()?);
                let cells = |array| members.iter().flat_map(|&k| major_cell(array, k)).collect();
                [left.as_ref().map(cells).unwrap_or_default(), cells(right)]
            }
            (Picture::Neighbours, _) => [Vec::new(), self.sources_in_right(group()?)],
            (Picture::Mask, _) => {
                let items = self.sources_in_right(self.places.as_ref().map(|_| i)?);
                [items.first().map_or(Vec::new(), |k| in_left(k / along.inner % along.len)), items]
            }
            _ => {
                self.places.as_ref().map(|_| [self.sources_in_left(i), self.sources_in_right(i)])?
            }
        })
    }

    /// Whether each item of the right argument is in the result.
    pub fn used(&self) -> Option<Vec<bool>> {
        let count = self.places.as_ref()?.len();
        let mut used = vec![false; self.right.len()];
        (0..count).flat_map(|i| self.sources_in_right(i)).for_each(|item| used[item] = true);
        Some(used)
    }
}

/// The items in an array's `i`th item, row or plane.
fn major_cell(array: &Value, i: usize) -> Range<usize> {
    let size = array.len() / array.tally().max(1);
    i * size..(i + 1) * size
}

/// The place on each axis of an array's `i`th item.
pub fn places_on_axes(mut i: usize, shape: &[usize], origin: usize) -> Vec<String> {
    let mut places = Vec::new();
    for length in shape.iter().rev() {
        places.insert(0, (i % length + origin).to_string());
        i /= length;
    }
    places
}
