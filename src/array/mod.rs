//! APL's arrays: flat, typed, and shared until someone changes one.
//!
//! A [`Value`] is a simple scalar, or else a counted pointer to an [`Array`]. That has a shape, and
//! its items in one row, in a [`Type`] that can hold them all:
//!
//! ```text
//! 5              Value::Number, with no array at all
//! 2 3⍴⍳6         shape 2 3   bytes    1 2 3 4 5 6
//! 1 0 1          shape 3     bits     0b101
//! (1 2)'a'       shape 2     nested   a Value for each item
//! ```
//!
//! After `y←x`, both names point to one array. `y[1]←0` then finds that it is shared, and copies it.
//! A second change finds that it is not, and is made in place.

mod argument;
mod buffer;
mod builder;
mod convert;
mod dispose;
mod draft;
mod edit;
mod growing;
mod moves;
mod order;
mod part;
mod shape;
mod storage;
mod text;
mod types;
mod value;
pub mod walk;

pub use argument::{Indices, counted, describe_shape, number_text, whole};
pub use buffer::Buffer;
pub use builder::Builder;
pub use dispose::dispose;
pub use draft::Draft;
pub use growing::Growing;
pub use order::{compare_cells, matches, runs_match};
pub use shape::{
    Along, Shape, cell_size, checked_length, checked_shape, count_items, count_places, shape_of,
};
pub use storage::Array;
pub use text::measure_text;
pub use types::Type;
pub(crate) use types::{by_lane, by_width};
pub use value::{Complex, Real, Reference, Referent, Value};
