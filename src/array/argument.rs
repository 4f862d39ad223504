//! Reads an argument as integers, indices or text, or says why it is not.
//!
//! Each `what` names the argument for the message, as in "the left argument of ⍴".

use std::rc::Rc;

use smallvec::SmallVec;

use super::{Array, Buffer, Shape, Type, Value, by_lane, checked_shape};
use crate::base::error::{Cause, Error, Result};
use crate::base::limits::{Size, check_room, poll_at};
use crate::kernel::compare::near;
use crate::kernel::lane::{self, Lane};

/// The whole number that `x` is within the default tolerance of.
#[inline]
pub fn whole(x: f64) -> Option<i64> {
    if f64::from(x.to_i32()) == x {
        return Some(x.to_i32().into());
    }
    let nearest = x.round();
    (near(x, nearest, 1e-14) || (x - nearest).abs() < 1e-14).then_some(nearest as i64)
}

/// A number as a message shows it.
pub fn number_text(x: f64) -> String {
    let plain = x == 0.0 || (1e-6..1e15).contains(&x.abs());
    let text = if plain { format!("{}", x + 0.0) } else { format!("{x:E}") };
    text.replace('-', "¯")
}

/// A shape as a message shows it.
pub fn describe_shape(shape: &[usize]) -> String {
    let lengths: Vec<String> = shape.iter().map(|&len| number_text(len as f64)).collect();
    if shape.is_empty() { "⍬".into() } else { lengths.join(" ") }
}

/// "1 item" or "2 items", for a message.
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "axis") => format!("{count} axes"),
        _ => format!("{count} {noun}s"),
    }
}

impl Value {
    /// A few words for a message, such as "the character 'A'" or "a 2×3 matrix".
    pub fn describe(&self) -> String {
        let kind = match self.ty() {
            ty if ty.is_char() => "character ",
            _ if !self.is_simple() => "nested ",
            _ => "",
        };
        let by = || describe_shape(self.shape()).replace(' ', "×");
        match (self, self.shape()) {
            (Value::Number(x), _) => number_text(x.get()),
            (Value::Char(_), _) => format!("the character '{}'", self.as_char().unwrap_or(' ')),
            (Value::Complex(z), _) => format!("{}J{}", number_text(z.re), number_text(z.im)),
            (Value::Null, _) => "⎕NULL".into(),
            (Value::Ref(_), _) => "a namespace".into(),
            (_, []) => "an enclosed array".into(),
            (_, [0]) => format!("an empty {kind}vector"),
            (_, [1]) => format!("a one-item {kind}vector"),
            (_, [len]) => format!("a {kind}vector of {len} items"),
            (_, [_, _]) => format!("a {} {kind}matrix", by()),
            _ => format!("a {} {kind}array", by()),
        }
    }

    /// This item as a whole number.
    #[inline]
    pub fn whole_item(&self, what: &str) -> Result<i64> {
        self.nearly_real(1e-14).and_then(whole).ok_or_else(|| self.not_whole(what))
    }

    /// The number, if this is a real scalar or a complex one within tolerance of its real part.
    #[inline]
    pub fn nearly_real(&self, tolerance: f64) -> Option<f64> {
        match self {
            Value::Complex(z) => (z.im.abs() <= tolerance * z.re.abs().max(1.0)).then_some(z.re),
            _ => self.as_real(),
        }
    }

    #[cold]
    fn not_whole(&self, what: &str) -> Error {
        self.refused(&format!("{what} must hold whole numbers"))
    }

    /// The error for an argument that holds this item, against some `rule`.
    #[cold]
    pub fn refused(&self, rule: &str) -> Error {
        let (shown, is_vector) = (self.describe(), self.rank() == 1);
        Error::domain(format!("{rule}, but holds {shown}"))
            .because(Cause::Item { shown, is_vector })
    }

    /// The one whole number in a scalar or a one-item array.
    #[inline]
    pub fn to_integer(&self, what: &str) -> Result<i64> {
        match self.as_real() {
            Some(x) if x.to_i32() as f64 == x => Ok(x.to_i32().into()),
            _ => self.only_integer(what),
        }
    }

    fn only_integer(&self, what: &str) -> Result<i64> {
        if self.len() != 1 {
            let message = format!("{what} must be a single number, but is {}", self.describe());
            return Err(Error::shape(self.rank() > 1, message));
        }
        self.get(0).whole_item(what)
    }

    /// The one 0 or 1 in a scalar or a one-item array.
    pub fn to_boolean(&self, what: &str) -> Result<bool> {
        let message = || format!("{what} must be a single 0 or 1, but is {}", self.describe());
        match self.first().nearly_real(1e-14).and_then(whole) {
            _ if self.len() != 1 => Err(Error::length(message())),
            Some(n @ (0 | 1)) => Ok(n == 1),
            _ => Err(Error::domain(message())),
        }
    }

    /// Fails unless this is a scalar or a vector.
    #[inline]
    pub fn require_vector(&self, what: &str) -> Result<()> {
        match self.rank() {
            0 | 1 => Ok(()),
            _ => Err(Error::rank(format!("{what} must be a vector, but is {}", self.describe()))),
        }
    }

    /// The whole numbers in a scalar or a vector.
    #[inline]
    pub fn to_integers(&self, what: &str) -> Result<SmallVec<[i64; 4]>> {
        if let Some(x) = self.as_real().filter(|&x| f64::from(x.to_i32()) == x) {
            return Ok(SmallVec::from_buf_and_len([x.to_i32().into(), 0, 0, 0], 1));
        }
        self.require_vector(what)?;
        if let Some(array) =
            self.as_array().filter(|array| array.ty() == Type::I8 && array.len() <= 4)
        {
            let items = array.slice::<i8>();
            return Ok(SmallVec::from_buf_and_len(
                std::array::from_fn(|i| items.get(i).map_or(0, |&n| n.into())),
                items.len(),
            ));
        }
        check_room(Size::of::<i64>(self.len()))?;
        let mut numbers = SmallVec::with_capacity(self.len());
        for i in 0..self.len() {
            poll_at(i)?;
            numbers.push(self.get(i).whole_item(what)?);
        }
        Ok(numbers)
    }

    /// The lengths in a scalar or a vector, none of which may be negative.
    #[inline]
    pub fn to_shape(&self, what: &str) -> Result<Shape> {
        match self.as_real() {
            Some(x) if x >= 0.0 && x.to_i32() as f64 == x => {
                Ok(super::shape_of(1, |_| x.to_i32() as usize))
            }
            _ if let Some(array) = self.as_array()
                && let (Type::I8, &[rank @ ..=3]) = (array.ty(), array.shape())
                && array.slice::<i8>().iter().all(|&len| len >= 0) =>
            {
                Ok(super::shape_of(rank, |i| array.slice::<i8>()[i] as usize))
            }
            _ => self.to_sizes(what).and_then(|sizes| checked_shape(sizes.len(), |i| sizes[i])),
        }
    }

    /// The same numbers, however big they are.
    pub fn to_sizes(&self, what: &str) -> Result<SmallVec<[Size; 4]>> {
        let mut sizes = SmallVec::new();
        for n in self.to_integers(what)? {
            poll_at(sizes.len())?;
            if n < 0 {
                return Err(Value::from(n).refused(&format!("{what} cannot be negative")));
            }
            sizes.push(Size(n.unsigned_abs()));
        }
        Ok(sizes)
    }

    /// An array of any rank in an integer type. Numbers too big for one are an error of `too_big`.
    pub fn to_integer_array(&self, what: &str, too_big: fn(String) -> Error) -> Result<Rc<Array>> {
        let array = self.clone().into_array();
        if array.ty().is_integer() {
            return Ok(array);
        }
        if array.is_empty() || array.ty() == Type::F64 && array.range().is_some() {
            return array.cast(Type::I32);
        }
        let mut out = Array::blank(Type::I32, array.shape())?;
        for (i, out) in out.slice_mut::<i32>().iter_mut().enumerate() {
            let item = array.get(i);
            let message = || format!("{what} holds {}, which is too big", item.describe());
            *out = item.whole_item(what)?.try_into().map_err(|_| too_big(message()))?;
        }
        Ok(out.into())
    }

    /// The rows of a character matrix, the items of a vector of texts, or one text.
    pub fn to_lines(&self, what: &str) -> Result<Vec<String>> {
        match (self, self.shape()) {
            (Value::Array(array), &[rows, width]) => {
                check_room(Size::of::<String>(rows))?;
                (0..rows).map(|i| array.cell(i, &[width])?.to_text(what)).collect()
            }
            _ if self.is_simple() => Ok(vec![self.to_text(what)?]),
            _ => {
                self.require_vector(what)?;
                // The items may all be one long text, which each line would copy.
                let sizes = self.items().map(|item| item.len() + size_of::<String>());
                check_room(sizes.sum::<Size>())?;
                self.items().map(|item| item.to_text(what)).collect()
            }
        }
    }

    /// This item as a place along an axis of `len` items, counted from 0.
    #[inline]
    pub fn to_index(&self, origin: i32, len: usize) -> Result<usize> {
        let place = self.whole_item("an index")?.saturating_sub(origin.into());
        if (place as u64) < len as u64 {
            Ok(place as usize)
        } else {
            Err(self.bad_index(origin, len))
        }
    }

    #[cold]
    fn bad_index(&self, origin: i32, len: usize) -> Error {
        let (index, last) = (self.describe(), len as i64 + origin as i64 - 1);
        let error = match len {
            0 => Error::index(format!("there is no item {index}: the axis is empty")),
            _ => Error::index(format!("index {index} is outside the range {origin} to {last}")),
        };
        match self.as_real() {
            Some(x) if len > 0 && (x < origin as f64 || origin == 0 && x == len as f64) => {
                error.with_hint(format!("Indices run from ⎕IO, here {origin} to {last}."))
            }
            _ => error,
        }
    }

    /// Every item as a place along an axis of `len` items.
    pub fn to_indices(&self, origin: i32, len: usize) -> Result<Indices> {
        let mut places = Indices::blank(self.len())?;
        if let Some(array) = self.as_array().filter(|array| array.ty().is_integer()) {
            let array = match array.ty() {
                Type::Bit => &array.to_type(Type::I8)?,
                _ => array,
            };
            let out = &mut *places;
            if by_lane!(integers array.ty(), T => lane::rebase(array.slice::<T>(), origin, len, out))
            {
                return Ok(places);
            }
        }
        for (i, place) in places.iter_mut().enumerate() {
            *place = self.get(i).to_index(origin, len)? as i32;
        }
        Ok(places)
    }
}

/// Places counted from 0, in memory that the budget covers.
pub struct Indices {
    buffer: Buffer,
    len: usize,
}

impl Indices {
    /// Arbitrary places, for the caller to overwrite.
    #[inline]
    pub fn blank(len: usize) -> Result<Indices> {
        Ok(Indices { buffer: Buffer::scratch::<i32>(super::count_items(&[len])?)?, len })
    }

    pub fn zeros(len: usize) -> Result<Indices> {
        let mut places = Indices::blank(len)?;
        places.fill(0);
        Ok(places)
    }

    /// The first `len` places from an iterator.
    pub fn collect(len: usize, from: impl IntoIterator<Item = usize>) -> Result<Indices> {
        let mut places = Indices::blank(len)?;
        places.iter_mut().zip(from).for_each(|(out, place)| *out = place as i32);
        Ok(places)
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// A vector of these places, in the same memory.
    pub fn into_vector(self) -> Value {
        let shape = super::shape_of(1, |_| self.len);
        super::Draft::new(Array::new(
            shape,
            self.len,
            Type::I32,
            super::storage::Data::Flat(self.buffer),
        ))
        .finish()
    }

    /// An APL array of these places plus `origin`, none of which is then above `highest`.
    pub fn to_value(&self, origin: i32, highest: usize, shape: &[usize]) -> Result<Value> {
        let mut out = Array::blank(Type::for_count(highest), shape)?;
        by_lane!(integers out.ty(), T => lane::offset(self, origin, out.slice_mut::<T>()));
        Ok(out.finish())
    }
}

impl std::ops::Deref for Indices {
    type Target = [i32];

    #[inline]
    fn deref(&self) -> &[i32] {
        self.buffer.view(self.len)
    }
}

impl std::ops::DerefMut for Indices {
    #[inline]
    fn deref_mut(&mut self) -> &mut [i32] {
        self.buffer.view_mut(self.len)
    }
}
