//! The text of a session so far, for `]log`.

use std::collections::VecDeque;

use super::{Shown, View};

/// The most bytes that are kept in all, and of one result.
const WHOLE: usize = 8 << 20;
const ONE: usize = 1 << 20;

#[derive(Default)]
pub struct Log {
    bytes: VecDeque<u8>,
    has_lost_start: bool,
}

impl Shown {
    /// Keeps text that a host is being given, so that the log need not lay the array out again.
    pub(super) fn copy(&self, text: &str) {
        let mut copy = self.copy.borrow_mut();
        if copy.len() < ONE {
            let end = text.floor_char_boundary(ONE - copy.len());
            copy.push_str(&text[..end]);
            if end < text.len() || copy.len() == ONE {
                copy.push_str("\n… the rest of this result is not in the log\n");
            }
        }
    }
}

impl Log {
    /// Adds a view that a host has just shown.
    pub fn add(&mut self, view: &View) {
        match view {
            View::Output(text) => self.write(text),
            View::Array(shown) if !shown.copy.borrow().is_empty() => self.write(&shown.copy.take()),
            View::Array(shown) => self.write(&shown.corners()),
            _ => self.write(&view.to_text()),
        }
    }

    /// Adds a line that has been typed. An answer to `⍞` has no prompt, and follows the question.
    pub fn add_input(&mut self, prompt: &str, line: &str) {
        if !prompt.is_empty() && self.bytes.back().is_some_and(|&last| last != b'\n') {
            self.write("\n");
        }
        [prompt, line, "\n"].into_iter().for_each(|text| self.write(text));
    }

    fn write(&mut self, text: &str) {
        let kept = &text.as_bytes()[text.len().saturating_sub(WHOLE)..];
        let excess = (self.bytes.len() + kept.len()).saturating_sub(WHOLE);
        self.has_lost_start |= excess > 0 || kept.len() < text.len();
        self.bytes.drain(..excess);
        self.bytes.extend(kept);
    }

    pub fn text(&mut self) -> String {
        let text = String::from_utf8_lossy(self.bytes.make_contiguous());
        if !self.has_lost_start {
            return text.into();
        }
        let whole_lines = text.split_once('\n').map_or("", |(_, rest)| rest);
        format!("… the start of the session is not in the log\n{whole_lines}")
    }
}
