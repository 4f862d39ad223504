//! Any APL array, with simple scalars unboxed.

use std::any::Any;
use std::rc::Rc;

use super::storage::Data;
use super::{Array, Builder, Type};
use crate::base::circles::Holder;
use crate::base::error::Result;

pub type Complex = num_complex::Complex64;

/// A finite float, kept as its bits so that a [`Value`] travels in two integer registers.
#[derive(Clone, Copy)]
pub struct Real(u64);

impl Real {
    #[inline(always)]
    pub fn new(x: f64) -> Real {
        Real(x.to_bits())
    }

    #[inline(always)]
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

/// What a reference points to. Arrays only compare and show it; namespaces come later.
pub trait Referent: Holder + Any {
    /// How it displays, such as `#.[Namespace]`.
    fn display_form(&self) -> String;
}

/// A namespace reference. The box keeps the outer pointer one word wide.
#[derive(Clone)]
pub struct Reference(Rc<Boxed>);

struct Boxed(Rc<dyn Referent>);

impl Holder for Boxed {
    fn each_held(&self, visit: &mut dyn FnMut(Rc<dyn Holder>)) {
        visit(self.0.clone());
    }
}

impl Holder for Array {
    fn each_held(&self, visit: &mut dyn FnMut(Rc<dyn Holder>)) {
        match &self.data {
            Data::Part { whole, .. } => visit(whole.clone()),
            _ => self.stored().iter().filter_map(Value::holder).for_each(visit),
        }
    }
}

impl Reference {
    pub fn new(target: Rc<dyn Referent>) -> Reference {
        Reference(Rc::new(Boxed(target)))
    }

    pub fn target(&self) -> &Rc<dyn Referent> {
        &self.0.0
    }

    /// A number that only references to the same thing share.
    pub fn address(&self) -> usize {
        Rc::as_ptr(self.target()).cast::<()>() as usize
    }
}

/// An APL array. Every variant but the last is a simple scalar.
#[derive(Clone)]
pub enum Value {
    Number(Real),
    /// A code point, which may be a lone surrogate. It is a word for the sake of [`Real`].
    Char(u64),
    Null,
    /// The imaginary part is never zero.
    Complex(Rc<Complex>),
    Ref(Reference),
    /// Never a simple scalar.
    Array(Rc<Array>),
}

impl Default for Value {
    #[inline]
    fn default() -> Value {
        Value::number(0.0)
    }
}

impl Value {
    #[inline(always)]
    pub fn number(x: f64) -> Value {
        Value::Number(Real::new(x))
    }

    pub fn complex(z: Complex) -> Value {
        if z.im == 0.0 { Value::number(z.re) } else { Value::Complex(Rc::new(z)) }
    }

    /// `⍬`
    pub fn zilde() -> Value {
        Array::empty_vector(Type::Bit).finish()
    }

    /// A vector of character vectors, which keeps that prototype even if it is empty.
    pub fn texts(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Value> {
        let items = texts.into_iter().map(|text| Value::text(text.as_ref()));
        let items = items.collect::<Result<Vec<_>>>()?;
        if items.is_empty() { Value::empty(&[0], Value::text("")?) } else { Value::vector(items) }
    }

    /// A vector of these items. It is `⍬` if there are none.
    pub fn vector(items: impl IntoIterator<Item = impl Into<Value>>) -> Result<Value> {
        let items = items.into_iter();
        let mut builder = Builder::new(items.size_hint().0)?;
        items.for_each(|item| builder.push(item.into()));
        builder.finish_vector()
    }

    /// A vector of some values, which are taken from where they are.
    #[inline]
    pub fn take_items(items: &mut [Value]) -> Result<Value> {
        let ty = items.iter().map(Value::item_type).reduce(Type::join).unwrap_or(Type::Bit);
        if ty == Type::Nested {
            let mut values = crate::base::limits::vec_for(items.len())?;
            values.extend(items.iter_mut().map(std::mem::take));
            return Ok(Value::Array(Array::from_values(&[values.len()], values).into()));
        }
        let mut out = Array::blank(ty, &[items.len()])?;
        let array = &mut *out;
        items.iter_mut().enumerate().for_each(|(i, item)| array.set(i, std::mem::take(item)));
        Ok(out.finish())
    }

    /// An array whose `i`th item is `item(i)`.
    pub fn from_fn(shape: &[usize], mut item: impl FnMut(usize) -> Result<Value>) -> Result<Value> {
        let len = super::count_items(shape)?;
        let mut builder = Builder::new(len)?;
        for i in 0..len {
            crate::base::limits::poll_at(i)?;
            builder.push(item(i)?);
        }
        builder.finish(shape)
    }

    /// An empty array whose prototype is that of an array holding `item`.
    pub fn empty(shape: &[usize], item: Value) -> Result<Value> {
        Ok(Array::filled(shape, &super::walk::typical(item)?)?.finish())
    }

    /// Drops the value, without a call if it is a number or an array that is shared.
    #[inline(always)]
    pub fn discard(self) {
        match self {
            Value::Number(_) => std::mem::forget(self),
            Value::Array(array) => drop(array),
            other => drop(other),
        }
    }

    /// `⊂⍵`
    pub fn enclose(self) -> Value {
        match self {
            Value::Array(_) => Value::Array(Rc::new(Array::scalar(self))),
            simple => simple,
        }
    }

    #[inline]
    pub fn shape(&self) -> &[usize] {
        match self {
            Value::Array(array) => array.shape(),
            _ => &[],
        }
    }

    #[inline]
    pub fn rank(&self) -> usize {
        self.shape().len()
    }

    /// The number of items, `×/⍴⍵`.
    #[inline]
    pub fn len(&self) -> usize {
        self.as_array().map_or(1, Array::len)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// `≢⍵`
    #[inline]
    pub fn tally(&self) -> usize {
        self.shape().first().copied().unwrap_or(1)
    }

    /// How the items are stored, or for a simple scalar the narrowest type that holds it.
    #[inline]
    pub fn ty(&self) -> Type {
        match self {
            Value::Array(array) => array.ty(),
            _ => self.item_type(),
        }
    }

    /// The narrowest type of an array that has this value as an item.
    #[inline]
    pub fn item_type(&self) -> Type {
        match self {
            Value::Number(x) => Type::for_number(x.get()),
            Value::Char(code) => Type::for_char(*code as u32),
            Value::Complex(_) => Type::Complex,
            _ => Type::Nested,
        }
    }

    #[inline]
    pub fn is_simple_scalar(&self) -> bool {
        !matches!(self, Value::Array(_))
    }

    /// Whether the depth is 0 or 1.
    pub fn is_simple(&self) -> bool {
        self.as_array().is_none_or(|array| array.stored().iter().all(Value::is_simple_scalar))
    }

    /// Whether this is a character scalar or vector.
    pub fn is_text(&self) -> bool {
        self.rank() <= 1 && self.ty().is_char()
    }

    /// The `i`th item in ravel order, disclosed.
    #[inline]
    pub fn get(&self, i: usize) -> Value {
        match self {
            Value::Array(array) => array.get(i),
            simple => simple.clone(),
        }
    }

    /// The `i`th item, or the only one.
    #[inline]
    pub fn get_extended(&self, i: usize) -> Value {
        self.get(if self.len() == 1 { 0 } else { i })
    }

    pub fn items(&self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator {
        (0..self.len()).map(|i| self.get(i))
    }

    /// `⊃⍵`: the first item, or the prototype if there is none.
    #[inline]
    pub fn first(&self) -> Value {
        self.as_array().map_or_else(|| self.clone(), Array::first)
    }

    /// The item that pads this array: its first, with zeros for numbers and blanks for characters.
    pub fn prototype(&self) -> Result<Value> {
        super::walk::typical(self.first())
    }

    #[inline]
    pub fn as_array(&self) -> Option<&Array> {
        match self {
            Value::Array(array) => Some(array),
            _ => None,
        }
    }

    /// This value as an [`Array`], even if it is a simple scalar.
    #[inline]
    pub fn into_array(self) -> Rc<Array> {
        match self {
            Value::Array(array) => array,
            simple => Rc::new(Array::scalar(simple)),
        }
    }

    /// The number, if this is a real scalar.
    #[inline(always)]
    pub fn as_real(&self) -> Option<f64> {
        match self {
            Value::Number(x) => Some(x.get()),
            _ => None,
        }
    }

    /// The number, if this is a real or complex scalar.
    pub fn as_complex(&self) -> Option<Complex> {
        match self {
            Value::Complex(z) => Some(**z),
            _ => self.as_real().map(Complex::from),
        }
    }

    /// The character, if this is a character scalar. A lone surrogate reads as U+FFFD.
    pub fn as_char(&self) -> Option<char> {
        let Value::Char(code) = self else { return None };
        Some(char::from_u32(*code as u32).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    /// The reference that this value is, if it could lead to a namespace.
    pub fn holder(&self) -> Option<Rc<dyn Holder>> {
        match self {
            Value::Ref(reference) => Some(reference.0.clone()),
            Value::Array(array) if array.ty() == Type::Nested => Some(array.clone()),
            _ => None,
        }
    }

    /// Whether both are the very same object, or the same simple scalar.
    pub fn is_identical(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Array(a), Value::Array(b)) => Rc::ptr_eq(a, b),
            _ => super::order::scalars_match(self, other, 0.0),
        }
    }
}

impl From<Rc<Array>> for Value {
    /// Undoes [`Value::into_array`].
    #[inline]
    fn from(array: Rc<Array>) -> Value {
        if array.is_simple_scalar() { array.get(0) } else { Value::Array(array) }
    }
}

macro_rules! conversions {
    ($($from:ty: $convert:expr;)*) => {$(
        impl From<$from> for Value {
            #[inline]
            fn from(x: $from) -> Value {
                $convert(x)
            }
        }
    )*};
}

conversions! {
    f64: Value::number;
    i32: |n: i32| Value::number(n.into());
    i64: |n: i64| Value::number(n as f64);
    usize: |n: usize| Value::number(n as i64 as f64);
    bool: |b: bool| Value::number(b.into());
    char: |c: char| Value::Char(c.into());
    Complex: Value::complex;
}
