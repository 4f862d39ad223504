//! `⎕FMT`: columns of data laid out by a specification such as `'I3,2F8.2'`.

mod field;
mod specification;

use self::specification::{Step, format_error};
use crate::array::{Array, Type, Value};
use crate::base::error::{Error, Result};
use crate::base::limits::{self, Charge, List, Size};
use crate::display;
use crate::prim::Settings;

/// Steps that may be taken without using a column of data, which repeats could make endless.
const MAX_IDLE_STEPS: usize = 10_000_000;

pub fn fmt(left: Option<&Value>, right: &Value, settings: &Settings) -> Result<Value> {
    let Some(left) = left else { return display::format_matrix(right, settings.precision.get()) };
    let what = "the left argument of ⎕FMT";
    left.require_vector(what)?;
    let text = List::collect((0..left.len()).map(|i| left.character(i, what)))?;
    let steps = specification::parse(&text)?;
    let arrays = arrays(right)?;
    let rows = arrays.iter().map(Value::tally).max().unwrap_or(0);
    let mut widest = 0;
    let width = lay_out(&steps, arrays, |step, _, _| {
        if let (Step::Field(field), 1..) = (step, rows) {
            widest = field.width.max(widest);
        }
        Ok(())
    })?;
    let mut out = Array::blank(Type::C32, &[rows, width])?;
    let cells = out.slice_mut::<u32>();
    cells.fill(' '.into());
    let scratch_charge = Charge::ask(Size::of::<char>(widest))?;
    let mut scratch = Vec::with_capacity(widest);
    lay_out(&steps, arrays, |step, position, column| {
        for row in 0..column.map_or(rows, |(array, _)| array.tally()) {
            limits::poll()?;
            let line = &mut cells[row * width + position..];
            match (step, column) {
                (Step::Field(field), Some((array, j))) => {
                    let item = array.get(row * column_count(array) + j);
                    field.write(&item, &mut line[..field.width], &mut scratch, settings.ct())?;
                }
                (Step::Text(text), _) => {
                    line.iter_mut().zip(*text).for_each(|(out, &c)| *out = c.into())
                }
                _ => {}
            }
        }
        Ok(())
    })?;
    drop((scratch, scratch_charge));
    Ok(out.narrowed()?.finish())
}

/// The simple arrays whose columns are to be formatted.
fn arrays(right: &Value) -> Result<&[Value]> {
    if !right.is_simple() {
        right.require_vector("a nested right argument of ⎕FMT")?;
    }
    let arrays = match right.as_array() {
        Some(array) if !right.is_simple() => &array.stored()[..array.len()],
        _ => std::slice::from_ref(right),
    };
    for array in arrays {
        if array.rank() > 2 {
            let found = array.describe();
            return Err(Error::rank(format!("⎕FMT takes arrays of rank 2 at most, not {found}")));
        } else if !array.ty().is_real() && !array.ty().is_char() {
            let found = array.describe();
            let problem = format!("⎕FMT needs only real numbers or only characters in {found}");
            return Err(Error::domain(problem));
        }
    }
    Ok(arrays)
}

/// A scalar or a vector is one column.
fn column_count(array: &Value) -> usize {
    array.shape().get(1).copied().unwrap_or(1)
}

/// Goes round the specification until the data runs out, and returns the width of the result.
/// `place` gets each text and each field, with its position and any array and column that it shows.
fn lay_out<'a>(
    steps: &[Step],
    arrays: &'a [Value],
    mut place: impl FnMut(&Step, usize, Option<(&'a Value, usize)>) -> Result<()>,
) -> Result<usize> {
    let columns = arrays.iter().flat_map(|array| (0..column_count(array)).map(move |j| (array, j)));
    let mut columns = columns.peekable();
    if columns.peek().is_some() && !steps.iter().any(|step| matches!(step, Step::Field(_))) {
        return Err(format_error("the specification of ⎕FMT has no phrase for the data".into()));
    }
    // For each open group: its first step, how often it is still to be used, and the fields so far.
    let mut groups: List<(usize, usize, usize)> = List::new();
    let (mut next, mut position, mut width, mut fields, mut idle) = (0, 0_usize, 0, 0, 0);
    while next < steps.len() || columns.peek().is_some() {
        next %= steps.len();
        let step = &steps[next];
        next += 1;
        idle += 1;
        limits::poll_at(idle)?;
        if idle > MAX_IDLE_STEPS {
            return Err(Error::limit(format!(
                "⎕FMT took {MAX_IDLE_STEPS} steps that used no data"
            )));
        }
        match step {
            Step::Open(count) => groups.push((next, *count, fields))?,
            Step::Close => {
                let (first, count, fields_before) = groups.pop().expect("groups are balanced");
                if count > 1 && (columns.peek().is_some() || fields == fields_before) {
                    groups.push((first, count - 1, fields))?;
                    next = first;
                }
            }
            Step::Text(text) => {
                place(step, position, None)?;
                position += text.len();
            }
            Step::Tab(column) => position = column.checked_sub(1).unwrap_or(width),
            Step::Skip(distance) => {
                let problem = || format_error("an X phrase moves left of the margin".into());
                position = position.checked_add_signed(*distance).ok_or_else(problem)?;
            }
            Step::Field(field) => {
                let Some(column) = columns.next() else { break };
                place(step, position, Some(column))?;
                (position, fields, idle) = (position + field.width, fields + 1, 0);
                limits::poll_at(fields)?;
            }
        }
        width = width.max(position);
        limits::check_room(width)?;
    }
    Ok(width)
}
