//! Visits nested arrays of any depth, with a stack on the heap.

use std::rc::Rc;

use hashbrown::HashMap;

use super::{Array, Builder, Shape, Type, Value, cell_size};
use crate::base::error::Result;
use crate::base::limits::{self, List};

/// What [`build`] is to do with a seed.
pub enum Node<Parent> {
    /// This is the finished value.
    Leaf(Value),
    /// Make an array of this shape, whose items grow from the children of the parent.
    /// If it is empty, child 0 gives its prototype.
    Branch(Shape, Parent),
}

/// Builds a nested array from the top down: `visit` looks at a seed, and `child` gives the seed
/// of a branch's `i`th item.
pub fn build<Seed, Parent>(
    root: Seed,
    mut visit: impl FnMut(Seed) -> Result<Node<Parent>>,
    mut child: impl FnMut(&Parent, usize) -> Seed,
) -> Result<Value> {
    let mut open: List<(Shape, usize, Parent, Builder)> = List::new();
    let mut seed = root;
    let mut turn = 0;
    loop {
        turn += 1;
        limits::poll_at(turn)?;
        match visit(seed)? {
            Node::Branch(shape, parent) => {
                let len = cell_size(&shape);
                open.push((shape, len, parent, Builder::new(len)?))?;
            }
            Node::Leaf(mut done) => loop {
                let Some((shape, len, _, items)) = open.last_mut() else { return Ok(done) };
                if *len == 0 {
                    done = Array::filled(shape, &done)?.finish();
                } else {
                    items.push(done);
                    if items.len() < *len {
                        break;
                    }
                    done = std::mem::replace(items, Builder::new(0)?).finish(shape)?;
                }
                open.pop();
            },
        }
        let (_, _, parent, items) = open.last().expect("a branch is open");
        seed = child(parent, items.len());
    }
}

/// Applies `leaf` to each simple scalar and each flat array in `value`, keeping the structure.
/// The prototype of an empty array is mapped too, and `leaf` is told when it is in one.
pub fn map(value: Value, mut leaf: impl FnMut(Value, bool) -> Result<Value>) -> Result<Value> {
    build(
        (value, false),
        |(value, in_prototype)| match value {
            Value::Array(array) if array.ty() == Type::Nested => {
                let in_prototype = in_prototype || array.is_empty();
                Ok(Node::Branch(array.shape().into(), (array, in_prototype)))
            }
            _ => leaf(value, in_prototype).map(Node::Leaf),
        },
        |(array, in_prototype), i| (array.stored()[i].clone(), *in_prototype),
    )
}

/// `value` with a zero for each number and a blank for each character.
pub fn typical(value: Value) -> Result<Value> {
    let flat = |value: Value, _| {
        let item = match value.first() {
            Value::Char(_) => ' '.into(),
            Value::Number(_) | Value::Complex(_) => Value::default(),
            Value::Ref(_) => Value::Null,
            other => other,
        };
        match value {
            Value::Array(array) => Ok(Array::filled(array.shape(), &item)?.finish()),
            _ => Ok(item),
        }
    };
    if value.as_array().is_some_and(|array| array.ty() == Type::Nested) {
        map(value, flat)
    } else {
        flat(value, false)
    }
}

/// Calls `visit` on each simple scalar and each flat array in `value`, in ravel order.
pub fn leaves(value: &Value, mut visit: impl FnMut(&Value) -> Result<()>) -> Result<()> {
    let mut open = Vec::new();
    let mut items = std::slice::from_ref(value).iter();
    for turn in 0.. {
        limits::poll_at(turn)?;
        match items.next() {
            Some(Value::Array(array)) if array.ty() == Type::Nested => {
                open.push(std::mem::replace(&mut items, array.stored()[..array.len()].iter()));
            }
            Some(leaf) => visit(leaf)?,
            None => match open.pop() {
                Some(outer) => items = outer,
                None => break,
            },
        }
    }
    Ok(())
}

/// Sums up a value from the bottom: `leaf` for each simple scalar and flat array, `merge` across
/// the items (or the prototype) of a nested array, and `close` for that array. An array that is
/// shared is visited once, so `{⍵ ⍵}⍣60` takes sixty steps.
pub fn summarise<T: Copy>(
    value: &Value,
    leaf: impl Fn(&Value) -> T,
    merge: impl Fn(T, T) -> T,
    close: impl Fn(&Array, T) -> T,
) -> Result<T> {
    let mut known: HashMap<*const Array, T> = HashMap::new();
    let mut open: Vec<(&Rc<Array>, usize, Option<T>)> = Vec::new();
    let mut next = value;
    let mut turn = 0;
    loop {
        turn += 1;
        limits::poll_at(turn)?;
        let mut done = match next {
            Value::Array(array) if array.ty() == Type::Nested => {
                let Some(&summary) = known.get(&Rc::as_ptr(array)) else {
                    open.push((array, 0, None));
                    next = &array.stored()[0];
                    continue;
                };
                summary
            }
            _ => leaf(next),
        };
        loop {
            let Some((array, i, so_far)) = open.last_mut() else { return Ok(done) };
            done = so_far.map_or(done, |so_far| merge(so_far, done));
            (*i, *so_far) = (*i + 1, Some(done));
            if let Some(item) = array.stored().get(*i) {
                next = item;
                break;
            }
            done = close(array, done);
            if Rc::strong_count(array) > 1 {
                known.insert(Rc::as_ptr(array), done);
            }
            open.pop();
        }
    }
}

/// `≡⍵`, which is negative if the items differ in depth at some level.
pub fn depth(value: &Value) -> Result<i64> {
    let (depth, uniform) = summarise(
        value,
        |leaf| (!leaf.is_simple_scalar() as i64, true),
        |a, b| (a.0.max(b.0), a.1 && b.1 && a.0 == b.0),
        |_, (depth, uniform)| (depth + 1, uniform),
    )?;
    Ok(if uniform { depth } else { -depth })
}
