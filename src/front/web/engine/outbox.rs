//! Sends views to the page, but no faster than it can show them.
//!
//! A line's first results all go at once. After that only the latest few go, a few times a second,
//! with a note of how many have been left out. So a loop that prints for ever freezes nothing.

use std::collections::VecDeque;
use std::time::Duration;

use aplomb::{Shown, View};
use serde_json::{Value as Json, json};

use super::{INTERRUPT, Wire};

/// What one line may send before it is held back.
const FREE_VIEWS: usize = 2000;
const FREE_BYTES: usize = 1 << 20;

/// How many views are sent from then on, and how often.
const HELD_VIEWS: usize = 30;
const INTERVAL: Duration = Duration::from_millis(250);

/// The most text in one event. An array is cut down to its corners long before that, unless `⎕←`
/// shows it.
const LONGEST: usize = 200_000;

/// The most pieces in an explanation that is stepped through.
const MOST_COLLECTED: usize = 20_000;

#[derive(Default)]
pub struct Outbox {
    views: usize,
    bytes: usize,
    grid_bytes: usize,
    held: VecDeque<View>,
    left_out: usize,
    last_sent: Duration,
    /// While this is there, views go into it instead.
    pub collected: Option<Vec<View>>,
    /// Whether an `INTERRUPT` has been reported.
    pub was_interrupted: bool,
}

impl Outbox {
    pub fn add(&mut self, view: &View, now: Duration, wire: &dyn Wire) {
        self.was_interrupted |= matches!(view, View::Report(report) if report.number == INTERRUPT);
        if let Some(collected) = &mut self.collected {
            collected.extend(
                (collected.len() < MOST_COLLECTED || view.is_message()).then(|| view.clone()),
            );
            return;
        }
        // A drawing that has been replaced before it was sent is not missed.
        if let View::Figure(new) = view
            && new.name().is_some()
        {
            self.held.retain(|old| !matches!(old, View::Figure(old) if old.name() == new.name()));
        }
        self.held.push_back(view.clone());
        if self.held.len() > if self.bytes < FREE_BYTES { HELD_VIEWS } else { 2 } {
            self.held.pop_front();
            self.left_out += 1;
        }
        if self.views < FREE_VIEWS && self.bytes < FREE_BYTES || now > self.last_sent + INTERVAL {
            self.send_held(wire);
            self.last_sent = now;
        }
    }

    pub fn send_held(&mut self, wire: &dyn Wire) {
        if self.left_out > 0 {
            let text =
                format!("… {} results are left out here. ]log FILE writes them.", self.left_out);
            wire.send(&json!({"event": "show", "kind": "message", "text": text}));
        }
        self.left_out = 0;
        while let Some(view) = self.held.pop_front() {
            let mut event = self.event(&view);
            event["event"] = json!("show");
            self.views += 1;
            self.bytes += event["text"].as_str().or(event["html"].as_str()).map_or(0, str::len);
            wire.send(&event);
        }
    }

    /// Sends all that is left of a line's views, and starts afresh.
    pub fn finish(&mut self, wire: &dyn Wire) {
        self.send_held(wire);
        (self.views, self.bytes, self.grid_bytes) = (0, 0, 0);
    }

    fn event(&mut self, view: &View) -> Json {
        match view {
            View::Array(shown) => {
                let value = shown.value();
                let lengths: Vec<String> = value.shape().iter().map(usize::to_string).collect();
                let shape = if lengths.is_empty() {
                    "scalar".into()
                } else {
                    format!("shape {}", lengths.join(" "))
                };
                let is_simple_scalar =
                    lengths.is_empty() && value.items().all(|it| it.shape().is_empty());
                let grid =
                    (!is_simple_scalar && self.grid_bytes < FREE_BYTES).then(|| shown.to_grid());
                self.grid_bytes += grid.as_ref().map_or(0, String::len);
                let text = if is_large(shown) { shown.to_corners() } else { view.to_text() };
                json!({"kind": "array", "text": cut_short(text), "shape": shape, "grid": grid})
            }
            View::Output(_) => json!({"kind": "output", "text": cut_short(view.to_text())}),
            View::Page(page) if page.is_lesson() => {
                json!({"kind": "course", "html": view.to_html()})
            }
            View::Figure(figure) => {
                let time = figure.frame_time().as_millis() as u64;
                json!({"kind": "figure", "html": view.to_html(), "name": figure.name(), "frameTime": time})
            }
            View::Report(_) => json!({"kind": "report", "html": view.to_html()}),
            _ => json!({"kind": "other", "html": view.to_html()}),
        }
    }
}

/// Whether an array has so many items that it is only ever shown by its corners.
pub fn is_large(shown: &Shown) -> bool {
    shown.value().shape().iter().fold(1_usize, |all, &it| all.saturating_mul(it)) > 100_000
}

fn cut_short(text: String) -> String {
    if text.len() <= LONGEST {
        return text;
    }
    format!("{}\n… the rest is left out\n", &text[..text.floor_char_boundary(LONGEST)])
}
