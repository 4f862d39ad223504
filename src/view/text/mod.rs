//! Draws views as plain text, for a terminal or a pipe.

pub(super) mod figure;
pub mod page;
pub(super) mod pictures;
pub mod report;
pub mod tree;
pub(super) mod working;

use super::measure::{width, wrapped};
use super::{Shown, Terminal, View};
use crate::base::error::Result;
use crate::display::{self, Style};

/// A result is cut down at a terminal only when it would fill more screens than this.
const SCREENS: usize = 4;

/// On a page, an array with more rows or columns than this is cut down to its corners.
const PAGE: usize = 400;

impl View {
    /// The view as a terminal shows it. An array that there is no room to draw is described.
    pub fn to_text(&self) -> String {
        let mut text = String::new();
        let drawn = self.render(&mut |piece| {
            text += piece;
            if self.is_message() { Ok(()) } else { crate::base::limits::check_room(text.len()) }
        });
        match (drawn, self) {
            (Err(_), View::Array(shown)) => shown.value.describe() + "\n",
            _ => text,
        }
    }

    /// Passes the text to `out`, perhaps in several pieces.
    pub(crate) fn render(&self, out: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
        let lines = match self {
            View::Output(text) => return out(text),
            View::Array(shown) => return shown.render(out),
            View::Message(message) => prose(&message.text, message.columns),
            View::Report(report) => report::lines(report),
            View::Working(working) => working::lines(working),
            View::Page(page) => page::lines(&page.blocks, page.columns),
            View::Figure(figure) => return figure.render(out),
            View::Input(text) => text.lines().map(|line| format!("      {line}")).collect(),
        };
        if lines.is_empty() { Ok(()) } else { out(&(lines.join("\n") + "\n")) }
    }
}

impl Shown {
    fn render(&self, out: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
        self.copy.borrow_mut().clear();
        let mut out = |text: &str| {
            self.copy(text);
            out(text)
        };
        match self.cut_down()? {
            Some(lines) => out(&(lines.join("\n") + "\n")),
            None => display::show(&self.value, self.style, &mut out),
        }
    }

    /// The text of just its corners, as a terminal shows a huge result.
    pub fn to_corners(&self) -> String {
        let screen = Terminal { columns: self.style.width.unwrap_or(80), rows: 24 };
        let text = View::Array(Shown::new(self.value.clone(), self.style, Some(screen))).to_text();
        self.copy.replace(text.clone());
        text
    }

    /// As much of its text as a page shows.
    pub(super) fn corners(&self) -> String {
        if self.value.is_empty() {
            return View::Array(self.clone()).to_text();
        }
        let lines = display::elided(&self.value, Style { width: None, ..self.style }, PAGE, PAGE);
        lines.unwrap_or_else(|_| vec![self.value.describe()]).join("\n") + "\n"
    }

    /// The corners of the array, if it is too large for the terminal.
    fn cut_down(&self) -> Result<Option<Vec<String>>> {
        let Shown { value, style, screen: Some(screen), .. } = self else { return Ok(None) };
        let (columns, rows) =
            (screen.columns.max(style.width.unwrap_or(0)), screen.rows.saturating_sub(3).max(8));
        match display::lines_within(value, *style, columns, SCREENS * rows)? {
            Some(_) => Ok(None),
            None => display::elided(value, *style, screen.columns, rows).map(Some),
        }
    }
}

/// Lines of words. One that is too long breaks between words, and the rest of it is set in.
fn prose(text: &str, columns: Option<usize>) -> Vec<String> {
    let fit = |line: &str| match columns {
        Some(columns) if width(line) > columns => wrapped("", 2, line, columns),
        _ => vec![line.into()],
    };
    text.split('\n').flat_map(fit).collect()
}
