//! The events that the server has for its pages. Old ones stay, so that a reload shows them again.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::Value as Json;

const MOST_EVENTS: usize = 10_000;
const MOST_BYTES: usize = 16 << 20;

/// How long a page's request for events waits, before it is told that there are none.
const WAIT: Duration = Duration::from_secs(20);

#[derive(Default)]
pub struct Journal {
    entries: Mutex<Entries>,
    added: Condvar,
}

#[derive(Default)]
struct Entries {
    /// Each event's JSON, and whether it is worth showing to a page that opens later.
    events: VecDeque<(String, bool)>,
    /// The number of the first of them.
    first: usize,
    bytes: usize,
}

impl Journal {
    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, event: &Json) {
        let (text, mut entries) = (event.to_string(), self.entries());
        // The latest few stay however large they are, as a page may not have had them yet.
        while entries.events.len() > MOST_EVENTS
            || entries.bytes > MOST_BYTES && entries.events.len() > 100
        {
            entries.bytes -= entries.events.pop_front().map_or(0, |oldest| oldest.0.len());
            entries.first += 1;
        }
        entries.bytes += text.len();
        entries.events.push_back((text, event["event"] != "answer"));
        self.added.notify_all();
    }

    /// The events from a number on, once there are some, with the number to ask for next. A page
    /// that has just opened has no number, and need not wait.
    pub fn since(&self, number: Option<usize>) -> String {
        let is_empty =
            |it: &mut Entries| number.is_some_and(|number| number >= it.first + it.events.len());
        let waited = self.added.wait_timeout_while(self.entries(), WAIT, is_empty);
        let entries = waited.unwrap_or_else(PoisonError::into_inner).0;
        let events = entries.events.iter().skip(number.unwrap_or(0).saturating_sub(entries.first));
        let events: Vec<&str> =
            events.filter(|it| it.1 || number.is_some()).map(|it| &it.0[..]).collect();
        let next = entries.first + entries.events.len();
        format!(r#"{{"next":{next},"events":[{}]}}"#, events.join(","))
    }
}
