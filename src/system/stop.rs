//! `⎕STOP`: sets breakpoints, and tells where they are.

use super::answer;
use crate::array::Value;
use crate::base::error::{Error, Result};
use crate::base::limits::Size;
use crate::base::source::Symbol;
use crate::runtime::{Arguments, Binding, Context, Outcome, Path, Reply, Space};

/// The namespace and the name of a defined function or operator.
pub fn defined_function(context: &mut dyn Context, text: &str) -> Result<(Space, Symbol)> {
    let place = Path::follow(context, None, text).place(text)?;
    let (space, name) = (place.owner(context), place.name);
    match space.get(name) {
        Binding::Operation(function) if function.closure().is_some() => Ok((space, name)),
        Binding::Operation(_) => Err(Error::domain(format!("{name} is tacit, so it has no lines"))),
        Binding::Array(_) => Err(Error::domain(format!("{name} is a variable, not a function"))),
        Binding::Unset => Err(Error::domain(format!("there is no function {name}"))
            .with_hint(")fns lists the functions.")),
    }
}

pub fn stop(context: &mut dyn Context, Arguments { left, right }: Arguments) -> Result<Reply> {
    let (space, name) = defined_function(context, &right.to_text("the right argument of ⎕STOP")?)?;
    let Some(left) = left else { return answer(lines(context, &space, name)?) };
    left.require_vector("the left argument of ⎕STOP")?;
    let numbers = left.to_integers("the left argument of ⎕STOP")?;
    let line = |number| u64::try_from(number).map(|number| Size(number).clamped());
    let numbers = numbers.into_iter().map(line).collect::<Result<_, _>>();
    let numbers = numbers.map_err(|_| Error::domain("a line's number cannot be negative"))?;
    context.workspace().stops.set(&space, name, numbers);
    let lines = lines(context, &space, name)?;
    // The evaluator lets go of its code to run a task, so even the caller can get a stop.
    Ok(Reply::Task(Box::pin(async { Ok(Outcome::Shy(lines)) })))
}

fn lines(context: &mut dyn Context, space: &Space, name: Symbol) -> Result<Value> {
    let stops = &mut context.workspace().stops;
    stops.follow_edits(true);
    Value::vector(stops.lines(space, name).iter().copied())
}
