//! Arrays of namespaces, as in `(a b).x`.

use super::{Namespace, Space};
use crate::array::walk::{self, Node};
use crate::array::{Shape, Value};
use crate::base::error::{Error, Result};
use crate::base::limits::Size;
use crate::prim::scalar::conform;

fn space_of(value: &Value) -> Result<Space> {
    Namespace::of(value).ok_or_else(|| {
        Error::domain(format!(
            "a dot after an array needs namespaces, but found {}",
            value.describe()
        ))
    })
}

/// Each namespace in `references`, with its share of each of the arrays. They are paired as a
/// scalar function would pair them.
pub fn deal_out<const N: usize>(
    references: &Value,
    arrays: [Value; N],
) -> Result<Vec<(Space, [Value; N])>> {
    let (mut shares, mut pending) = (Vec::new(), vec![(references.clone(), arrays)]);
    while let Some((references, arrays)) = pending.pop() {
        crate::base::limits::poll_at(shares.len())?;
        if references.is_simple_scalar() {
            shares.push((space_of(&references)?, arrays));
            continue;
        }
        for array in arrays.iter().filter(|array| array.len() != 1) {
            if conform(&references, array)? != references.shape() {
                return Err(crate::prim::scalar::mismatch(references.shape(), array.shape()));
            }
        }
        if references.is_simple() && !references.is_empty() {
            space_of(&references.first())?;
        }
        let count = shares.len() + pending.len() + references.len();
        crate::base::limits::check_room(Size::of::<Value>(count) * (N + 1))?;
        let items = references.items().enumerate().rev();
        pending.extend(
            items.map(|(i, item)| (item, arrays.each_ref().map(|array| array.get_extended(i)))),
        );
    }
    Ok(shares)
}

/// `references`, with each replaced by the next of the results.
pub fn in_place_of(references: &Value, results: Vec<Value>) -> Result<Value> {
    let mut results = results.into_iter();
    walk::build(
        references.clone(),
        |value| match value {
            Value::Array(_) if value.is_empty() => {
                Value::empty(value.shape(), Value::default()).map(Node::Leaf)
            }
            Value::Array(array) => Ok(Node::Branch(Shape::from_slice(array.shape()), array)),
            _ => Ok(Node::Leaf(results.next().unwrap_or_default())),
        },
        |array, i| array.get(i),
    )
}
