//! Gathers what a cell shows into a few outputs, and publishes them no faster than they can be shown.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};

use super::message::Message;
use super::sockets::Publisher;

/// The most that one cell shows, in bytes. A notebook with much more cannot be opened again.
const MOST: usize = 10 << 20;

/// What an output counts for besides its text.
const OVERHEAD: usize = 2000;

/// How long text or a drawing is held back, in case more follows. Steps can wait longer.
const WAIT: Duration = Duration::from_millis(100);
const WAIT_FOR_STEPS: Duration = Duration::from_secs(2);

/// One thing in the two forms that a notebook keeps.
#[derive(Default)]
pub struct Both {
    pub text: String,
    pub html: String,
}

// Jupyter has no place for a kernel's style sheet, so each output brings as much as it needs.
const TEXT_STYLE: &str = include_str!("text.css");
const LAYOUT_STYLE: &str = include_str!("layout.css");

impl Both {
    pub fn data(&self) -> Json {
        self.styled(&[aplomb::STYLE_SHEET, TEXT_STYLE, LAYOUT_STYLE].concat())
    }

    fn styled(&self, style: &str) -> Json {
        let text = self.text.strip_suffix('\n').unwrap_or(&self.text);
        json!({"text/plain": text, "text/html": format!("<style>{style}</style>{}", self.html)})
    }
}

pub enum Output {
    /// Text for `stdout` or `stderr`.
    Stream(&'static str, String),
    /// The value of a statement.
    Result(Both),
    Display(Both),
    /// Steps of an explanation or a trace.
    Steps(Both),
    /// A drawing, which takes the place of the last one of its name.
    Drawing(String, Both),
}

pub struct Outbox {
    publisher: Publisher,
    request: Message,
    /// The cell's number.
    count: usize,
    held: Option<(Output, Instant)>,
    bytes: usize,
    outputs: usize,
    /// What Jupyter calls each of this cell's drawings.
    drawings: HashMap<String, String>,
}

impl Outbox {
    pub fn new(publisher: Publisher, request: Message, count: usize) -> Outbox {
        Outbox {
            publisher,
            request,
            count,
            held: None,
            bytes: 0,
            outputs: 0,
            drawings: HashMap::new(),
        }
    }

    pub fn request(&self) -> &Message {
        &self.request
    }

    /// Whether there is any use in drawing more.
    pub fn has_room(&self) -> bool {
        self.bytes <= MOST && self.request.content["silent"] != true
    }

    pub fn add(&mut self, mut output: Output) {
        if !self.has_room() {
            return;
        }
        self.bytes += match &output {
            Output::Stream(_, text) => text.len(),
            Output::Drawing(name, _) if self.has_drawn(name) => 0,
            Output::Result(it)
            | Output::Display(it)
            | Output::Steps(it)
            | Output::Drawing(_, it) => it.text.len() + it.html.len(),
        };
        if !self.has_room() {
            let words =
                format!("\nThe rest is left out, since a cell shows at most {} MiB.\n", MOST >> 20);
            output = Output::Stream("stderr", words);
        }
        match (self.held.as_mut().map(|held| &mut held.0), output) {
            (Some(Output::Stream(old, text)), Output::Stream(new, more)) if *old == new => {
                *text += &more
            }
            (Some(Output::Steps(steps)), Output::Steps(more)) => {
                steps.text += &more.text;
                steps.html += &more.html;
            }
            (Some(Output::Drawing(old, frame)), Output::Drawing(new, next)) if *old == new => {
                *frame = next
            }
            (_, output) => {
                self.flush();
                self.held = Some((output, Instant::now()));
            }
        }
    }

    fn has_drawn(&self, name: &str) -> bool {
        self.drawings.contains_key(name)
            || matches!(&self.held, Some((Output::Drawing(held, _), _)) if held == name)
    }

    /// Takes back the last line that was written, to be a prompt. Unless it may be `closed`, it must
    /// be one that `⍞←` has left open.
    pub fn take_prompt(&mut self, closed: bool) -> String {
        let Some((Output::Stream("stdout", text), _)) = &mut self.held else {
            return String::new();
        };
        let lines = text.strip_suffix('\n').filter(|_| closed).unwrap_or(text);
        text.split_off(lines.rfind('\n').map_or(0, |at| at + 1)).replace('\n', " ")
    }

    /// Publishes what has been held back for long enough.
    pub fn tick(&mut self) {
        let wait =
            |output: &Output| if let Output::Steps(_) = output { WAIT_FOR_STEPS } else { WAIT };
        if self.held.as_ref().is_some_and(|(output, since)| since.elapsed() >= wait(output)) {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        let display = |both: Both| json!({"data": both.data(), "metadata": {}});
        let (kind, content) = match self.held.take().map(|held| held.0) {
            None => return,
            Some(Output::Stream(_, text)) if text.is_empty() => return,
            Some(Output::Stream(name, text)) => ("stream", json!({"name": name, "text": text})),
            Some(Output::Result(both)) => (
                "execute_result",
                json!({"data": both.styled(TEXT_STYLE), "metadata": {}, "execution_count": self.count}),
            ),
            Some(Output::Display(both) | Output::Steps(both)) => ("display_data", display(both)),
            Some(Output::Drawing(name, both)) => return self.draw(name, display(both)),
        };
        self.publish_output(kind, &content);
    }

    fn draw(&mut self, name: String, mut content: Json) {
        let is_new = !self.drawings.contains_key(&name);
        let id = self.drawings.entry(name).or_insert_with(|| self.publisher.signer.new_id());
        content["transient"] = json!({"display_id": id});
        if is_new {
            self.publish_output("display_data", &content);
        } else if self.outputs == 1 {
            // The drawing is all that the cell has shown, and not every front end can update one.
            self.publish("clear_output", &json!({"wait": true}));
            self.publish("display_data", &content);
        } else {
            self.publish("update_display_data", &content);
        }
    }

    fn publish_output(&mut self, kind: &str, content: &Json) {
        self.outputs += 1;
        self.bytes = (self.bytes + OVERHEAD).min(self.bytes.max(MOST));
        self.publish(kind, content);
    }

    pub fn publish(&self, kind: &str, content: &Json) {
        if self.request.content["silent"] != true {
            self.publisher.send(&self.request, kind, content);
        }
    }
}
