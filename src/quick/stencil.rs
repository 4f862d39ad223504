//! `{+/,⍵}⌺sizes` and the like, as a windowed reduce along each axis in turn.

use super::idiom::DfnIdiom;
use super::{Offer, windows};
use crate::array::{Value, cell_size};
use crate::base::error::Result;
use crate::runtime::Operand;
use crate::runtime::operator::stencil::Windows;

pub(super) fn all_windows(offer: &mut Offer) -> Result<Option<Value>> {
    let (Some(Operand::Array(sizes)), None) = (offer.g, &offer.left) else { return Ok(None) };
    let function = match (DfnIdiom::of(offer.f, offer.here.space), offer.right.rank()) {
        (Some(DfnIdiom::ReduceAll(function)), _) | (Some(DfnIdiom::Reduce { function, .. }), 1) => {
            function
        }
        _ => return Ok(None),
    };
    let Windows { sizes, steps, frame, padded } = Windows::new(sizes, offer.right)?;
    let is_whole = sizes.len() == padded.rank() && steps.iter().all(|&step| step == 1);
    if frame.contains(&0)
        || !is_whole
        || !windows::is_any_order(function, &padded, cell_size(&sizes))
    {
        return Ok(None);
    }
    let mut array = padded;
    for (axis, &size) in sizes.iter().enumerate().filter(|(_, size)| **size > 1) {
        let Some(reduced) =
            windows::windows(function, offer.settings(), &array, axis, size, false)?
        else {
            return Ok(None);
        };
        array = reduced.into_array();
    }
    Ok(Some(array.into()))
}
