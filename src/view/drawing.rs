//! A call and its result, for a picture of how the one comes from the other.

use crate::array::Value;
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

    /// Whether each item of the right argument is in the result.
    pub fn used(&self) -> Option<Vec<bool>> {
        let count = self.places.as_ref()?.len();
        let mut used = vec![false; self.right.len()];
        (0..count).flat_map(|i| self.sources_in_right(i)).for_each(|item| used[item] = true);
        Some(used)
    }
}
