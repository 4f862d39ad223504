//! A text that an editor has open. The editor counts lines and UTF-16 units, and aplomb counts bytes.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use aplomb::Document;
use serde_json::{Value as Json, json};

use super::super::lines::Lines;

pub struct OpenFile {
    name: String,
    text: String,
    lines: Lines,
    pub version: Json,
    /// It is made when it is first wanted, since many changes may come at once.
    document: OnceCell<Document>,
    /// The last one that was made, until then.
    outdated: Cell<Option<Document>>,
}

impl OpenFile {
    pub fn new(uri: &str, text: &str) -> OpenFile {
        let (name, lines) = (uri.rsplit('/').next().unwrap_or(uri).into(), Lines::of(text));
        let (version, document, outdated) = Default::default();
        OpenFile { name, text: text.into(), lines, version, document, outdated }
    }

    pub fn document(&self) -> &Document {
        self.document.get_or_init(|| match self.outdated.take() {
            Some(outdated) => outdated.revised(&self.text),
            None => Document::new(&self.name, &self.text),
        })
    }

    pub fn change(&mut self, range: &Json, text: &str) {
        self.text.replace_range(self.bytes_in(range), text);
        self.lines = Lines::of(&self.text);
        self.outdated.set(self.document.take().or(self.outdated.take()));
    }

    /// With no range, that is all of them.
    pub fn bytes_in(&self, range: &Json) -> Range<usize> {
        if range.is_null() {
            return 0..self.text.len();
        }
        let (start, end) = (self.byte_at(&range["start"]), self.byte_at(&range["end"]));
        start..end.max(start)
    }

    /// A position past the end of its line stands for that end.
    pub fn byte_at(&self, position: &Json) -> usize {
        let number = |key| position[key].as_u64().unwrap_or(0) as usize;
        let Some(start) = self.lines.start(number("line")) else { return self.text.len() };
        let mut units = 0;
        let is_reached = |c: char| {
            units += c.len_utf16();
            units > number("character") || c == '\n' || c == '\r'
        };
        self.text[start..].find(is_reached).map_or(self.text.len(), |at| start + at)
    }

    /// The line and the column of a byte.
    pub fn place_of(&self, byte: usize) -> (usize, usize) {
        self.lines.place_of(&self.text, byte, char::len_utf16)
    }

    pub fn range_of(&self, bytes: &Range<usize>) -> Json {
        let position = |(line, character)| json!({"line": line, "character": character});
        let [start, end] = [bytes.start, bytes.end].map(|byte| position(self.place_of(byte)));
        // `json!` would copy them, and a long file has many.
        Json::from_iter([("start", start), ("end", end)])
    }
}
