//! `@`, which changes some items of an array: `0@2⊢5 6 7` is `5 0 7`, and `-@(>∘5)⊢5 6 7` is `5 ¯6 ¯7`.

use super::{Call, value_task};
use crate::array::Value;
use crate::base::error::Result;
use crate::prim::Settings;
use crate::prim::structure::index::Slots;
use crate::prim::structure::mask;
use crate::prim::structure::selection::Selection;
use crate::runtime::{Operand, Reply};

/// What simple indices select is major cells. Nested ones choose or reach.
pub fn at_indices(settings: &Settings, array: &Value, indices: &Value) -> Result<Selection> {
    if !indices.is_simple() {
        return Selection::of_paths(settings, array, indices);
    }
    indices.require_vector("the right operand of @")?;
    let mut slots = Slots::from_elem(None, array.rank().max(1));
    slots[0] = Some(indices.clone());
    Selection::of_slots(settings, array, &slots)
}

pub fn at(new: Operand, places: Operand, call: Call) -> Result<Reply> {
    if new.array().is_some() {
        call.refuse_left("an array and @")?;
    }
    let Call { caller, left, mut right } = call;
    value_task(async move {
        let selection = match &places {
            Operand::Array(indices) => at_indices(caller.settings(), &right, indices)?,
            Operand::Function(test) => {
                let flags = caller.value(test, None, right.clone()).await?;
                if let Operand::Array(new) = &new {
                    return mask::store(right, &flags, new);
                }
                mask::selection(&right, &flags)?
            }
        };
        let mut new = match new {
            Operand::Array(new) => new,
            Operand::Function(f) => caller.value(&f, left, selection.fetch(&right)?).await?,
        };
        // One new item for each selected cell fills that cell.
        if new.len() > 1
            && new.rank() < selection.shape.len()
            && selection.shape.starts_with(new.shape())
            && new.len() != selection.len()
        {
            new = new
                .clone()
                .into_array()
                .repeat_cells(1, selection.len() / new.len(), &selection.shape)?
                .finish();
        }
        selection.store(&mut right, &new)?;
        Ok(right)
    })
}
