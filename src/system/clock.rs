//! Telling the time, and letting it pass.

use std::time::Duration;

use super::{answer, monadic};
use crate::array::Value;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::runtime::{Arguments, Context, Reply};

/// The longest that a delay goes without looking for an interrupt.
const SLICE: Duration = Duration::from_millis(20);

/// `⎕TS`
pub fn timestamp(context: &mut dyn Context) -> Result<Reply> {
    answer(Value::vector(context.host().timestamp())?)
}

/// `⎕AI`: user number, compute time, connect time and keying time, in milliseconds.
pub fn account_information(context: &mut dyn Context) -> Result<Reply> {
    let host = context.host();
    let [compute, connect] =
        [host.processor_time(), host.elapsed()].map(|time| time.as_nanos() as f64 / 1e6);
    answer(Value::take_items(&mut [0.0, compute, connect, 0.0].map(Value::number))?)
}

/// `⎕DL`, whose shy result is the number of seconds that really passed.
pub fn delay(context: &mut dyn Context, arguments: Arguments) -> Result<Reply> {
    let right = monadic("⎕DL", arguments)?;
    let message = || format!("⎕DL needs a number of seconds, but has {}", right.describe());
    if right.len() != 1 {
        return Err(Error::length(message()));
    }
    let seconds = right.first().as_real().filter(|&seconds| seconds >= 0.0);
    let seconds = seconds.ok_or_else(|| Error::domain(message()))?;
    let wanted = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    let host = context.host();
    let (start, mut passed) = (host.elapsed(), Duration::ZERO);
    while passed < wanted {
        limits::poll()?;
        let slice = SLICE.min(wanted - passed);
        host.sleep(slice);
        // A host's clock may stand still, so the slices count too.
        passed = (passed + slice).max(host.elapsed().saturating_sub(start));
    }
    Ok(Reply::Shy(passed.as_secs_f64().into()))
}
