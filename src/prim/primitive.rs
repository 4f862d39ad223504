//! What is known about a primitive function.

use super::structure::axis::Axis;
use super::{PRIMITIVES, ScalarDyad, ScalarMonad, Settings, exact, scalar};
use crate::array::Value;
use crate::base::error::{Error, Result};

pub struct Primitive {
    pub glyph: char,
    /// The glyph's own name. Its help page is in `docs/`, under the glyph.
    pub name: &'static str,
    /// Its other names, with commas between them.
    pub nicknames: &'static str,
    /// The key that gives it after the prefix key, unless it is on the keyboard already.
    pub key: Option<char>,
    /// Each valence has its words, and its meaning.
    pub monad: Option<(&'static str, Monad)>,
    pub dyad: Option<(&'static str, Dyad)>,
    /// The axis that it works along, unless it is given one.
    pub first_axis: bool,
    pub identity: Identity,
    /// The inverses of `f ⍵`, of `⍺∘f`, and of `f∘⍺`.
    pub undo: [Undo; 3],
    /// How `]explain` draws a call. Only a grade is drawn when it has one argument.
    pub picture: Option<Picture>,
}

/// A way to draw how a result comes from the arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picture {
    /// The left argument against the items that it keeps.
    Mask,
    /// A bracket under each place where the left argument is found.
    Matches,
    /// The result, with the arguments along its edges.
    Table,
    /// How each row meets each column.
    Pairings,
    /// The function written out between the items, or between those of each window.
    Between,
    /// The same for the items so far.
    Running,
    /// The items in order, each with the place that it came from.
    Order,
    /// The left argument with its places, and the place of each item of the right.
    Lookup,
    /// The items that indices choose.
    Chosen,
    /// The items that stay.
    Kept,
    /// Each vector cut in two, with the parts changed over.
    Turn,
    /// Where each axis goes.
    Axes,
    /// A line where the arguments meet.
    Seam,
    /// A bracket under each piece.
    Pieces,
    /// The items that go with each key.
    Groups,
    /// The neighbourhood of each item.
    Neighbours,
    /// A number's digits, with their weights.
    Digits,
    /// The same, the other way round.
    Number,
}

impl std::fmt::Debug for Primitive {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}", self.glyph)
    }
}

pub enum Monad {
    Scalar(ScalarMonad),
    Plain(fn(&Settings, Value) -> Result<Value>),
    Along(fn(&Settings, Axis, Value) -> Result<Value>),
    WithAxes(fn(&Settings, Option<&Value>, Value) -> Result<Value>),
    /// `⍎` is carried out by the evaluator.
    Execute,
}

pub enum Dyad {
    Scalar(ScalarDyad),
    Plain(fn(&Settings, Value, Value) -> Result<Value>),
    Along(fn(&Settings, Axis, Value, Value) -> Result<Value>),
    WithAxes(fn(&Settings, Option<&Value>, Value, Value) -> Result<Value>),
    Execute,
}

/// What a reduction of no items gives.
#[derive(Clone, Copy)]
pub enum Identity {
    None,
    Number(f64),
    /// An empty array.
    Empty,
}

/// An inverse, as the body of a dfn in which `⍺` is the bound argument. It is empty if there is none.
/// A glyph in it that is followed by `[]` is given the function's axis, if that has one.
pub type Undo = &'static str;

/// Where each monadic and each dyadic scalar function is in the table.
static SCALAR_PLACES: [[usize; 32]; 2] = {
    let (mut places, mut i) = ([[0; 32]; 2], 0);
    while i < PRIMITIVES.len() {
        if let Some((_, Monad::Scalar(function))) = PRIMITIVES[i].monad {
            places[0][function as usize] = i;
        }
        if let Some((_, Dyad::Scalar(function))) = PRIMITIVES[i].dyad {
            places[1][function as usize] = i;
        }
        i += 1;
    }
    places
};

impl Primitive {
    pub fn find(glyph: char) -> Option<&'static Primitive> {
        PRIMITIVES.iter().find(|primitive| primitive.glyph == glyph)
    }

    pub fn of_scalar_monad(function: ScalarMonad) -> &'static Primitive {
        &PRIMITIVES[SCALAR_PLACES[0][function as usize]]
    }

    pub fn of_scalar_dyad(function: ScalarDyad) -> &'static Primitive {
        &PRIMITIVES[SCALAR_PLACES[1][function as usize]]
    }

    #[inline]
    pub fn scalar_monad(&self) -> Option<ScalarMonad> {
        match self.monad {
            Some((_, Monad::Scalar(function))) => Some(function),
            _ => None,
        }
    }

    #[inline]
    pub fn scalar_dyad(&self) -> Option<ScalarDyad> {
        match self.dyad {
            Some((_, Dyad::Scalar(function))) => Some(function),
            _ => None,
        }
    }

    /// The name of one valence, such as "reshape".
    pub fn valence_name(&self, dyadic: bool) -> Option<&'static str> {
        self.words(dyadic)?.split(':').next()
    }

    /// The error for a call with a number of arguments that it does not take.
    #[cold]
    pub fn wrong_valence(&self, dyadic: bool) -> Error {
        let what = if dyadic { "takes no" } else { "needs a" };
        Error::syntax(format!("{} {what} left argument", self.glyph))
    }

    /// The name of one valence, with its gloss if it has one.
    pub fn words(&self, dyadic: bool) -> Option<&'static str> {
        if dyadic {
            self.dyad.as_ref().map(|dyad| dyad.0)
        } else {
            self.monad.as_ref().map(|monad| monad.0)
        }
    }

    /// Whether the glyph is also an operator.
    pub fn is_hybrid(&self) -> bool {
        matches!(self.glyph, '/' | '⌿' | '\\' | '⍀')
    }

    /// Whether it can run without the evaluator.
    #[inline]
    pub fn is_pure(&self) -> bool {
        !matches!(self.monad, Some((_, Monad::Execute)))
    }

    #[inline]
    pub fn axis<'a>(&self, given: Option<&'a Value>) -> Axis<'a> {
        given.map_or(if self.first_axis { Axis::First } else { Axis::Last }, Axis::Given)
    }

    pub fn call(&self, settings: &Settings, left: Option<Value>, right: Value) -> Result<Value> {
        // Operators call scalar functions on single numbers more than on anything else.
        if let (Some(function), Some(a), Some(b)) =
            (self.scalar_dyad(), left.as_ref().and_then(Value::as_real), right.as_real())
            && !settings.is_decimal()
            && let Some(x) = Some(function.real(settings, a, b)).filter(|x| x.is_finite())
        {
            return Ok(Value::number(x));
        }
        self.call_along(settings, None, left, right)
    }

    #[inline]
    pub fn call_along(
        &self,
        settings: &Settings,
        axis: Option<&Value>,
        left: Option<Value>,
        right: Value,
    ) -> Result<Value> {
        match left {
            Some(left) => self.call_dyad(settings, axis, left, right),
            None => self.call_monad(settings, axis, right),
        }
    }

    #[inline]
    pub fn call_monad(
        &self,
        settings: &Settings,
        axis: Option<&Value>,
        right: Value,
    ) -> Result<Value> {
        if settings.is_unusual() {
            return self.call_unusually(settings, axis, None, right);
        }
        self.as_monad(settings, axis, right)
    }

    #[inline]
    pub fn call_dyad(
        &self,
        settings: &Settings,
        axis: Option<&Value>,
        left: Value,
        right: Value,
    ) -> Result<Value> {
        if settings.is_unusual() {
            return self.call_unusually(settings, axis, Some(left), right);
        }
        self.as_dyad(settings, axis, left, right)
    }

    /// A call under another `⎕ML` or `⎕FR` than the default.
    #[cold]
    #[inline(never)]
    fn call_unusually(
        &self,
        settings: &Settings,
        axis: Option<&Value>,
        left: Option<Value>,
        right: Value,
    ) -> Result<Value> {
        let function = self.migrated(settings, left.is_some()).unwrap_or(self);
        let compares = match left {
            Some(_) => "⍳∊⍷≡≢∪∩~⊤".contains(self.glyph),
            None => "∪≠".contains(self.glyph),
        };
        let mut arguments = [&right, left.as_ref().unwrap_or(&right)];
        // Numbers that match are of a size, so a search need only look at its shorter argument.
        arguments.sort_by_key(|argument| argument.len());
        let count = if self.glyph == '⊤' { 2 } else { usize::from(compares) };
        let settings = exact::comparing(settings, &arguments[..count])?;
        match left {
            Some(left) => function.as_dyad(&settings, axis, left, right),
            None => function.as_monad(&settings, axis, right),
        }
    }

    #[inline]
    fn as_monad(&self, settings: &Settings, axis: Option<&Value>, right: Value) -> Result<Value> {
        let Some((_, monad)) = &self.monad else {
            return Err(self.wrong_valence(false));
        };
        match (monad, axis) {
            (Monad::Scalar(function), None) => scalar::monad(*function, settings, right),
            (Monad::Plain(function), None) => function(settings, right),
            (Monad::Along(function), _) => function(settings, self.axis(axis), right),
            (Monad::WithAxes(function), _) => function(settings, axis, right),
            _ => Err(self.takes_no_axis()),
        }
    }

    #[inline]
    fn as_dyad(
        &self,
        settings: &Settings,
        axis: Option<&Value>,
        left: Value,
        right: Value,
    ) -> Result<Value> {
        let Some((_, dyad)) = &self.dyad else {
            return Err(self.wrong_valence(true));
        };
        match (dyad, axis) {
            (Dyad::Scalar(function), None) => scalar::dyad(*function, settings, left, right),
            (Dyad::Scalar(function), Some(axes)) => {
                scalar::along_axes(*function, settings, axes, left, right)
            }
            (Dyad::Plain(function), None) => function(settings, left, right),
            (Dyad::Along(function), _) => function(settings, self.axis(axis), left, right),
            (Dyad::WithAxes(function), _) => function(settings, axis, left, right),
            _ => Err(self.takes_no_axis()),
        }
    }

    #[cold]
    fn takes_no_axis(&self) -> Error {
        Error::syntax(format!("this use of {} takes no axis", self.glyph))
    }
}
