//! Draws the editor: numbered lines, the reason if the text was refused, and the keys to use.

use std::io::{self, stdout};
use std::ops::Range;

use crossterm::cursor::MoveTo;
use crossterm::style::Print;
use crossterm::terminal::{Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{execute, queue};
use textwrap::core::{Word, break_words, display_width};
use textwrap::wrap_algorithms::wrap_first_fit;

use super::super::output;
use super::buffer::Buffer;
use super::colour::{self, BAR, FAINT, PLAIN, WRONG, paint};
use super::help::Help;

/// Switches to the terminal's second screen, so that the session's lines come through whole.
pub fn enter() {
    let _ = output::flush().and_then(|()| execute!(stdout(), EnterAlternateScreen));
}

pub fn leave() {
    let _ = execute!(stdout(), LeaveAlternateScreen);
}

/// The columns for a line's number.
const MARGIN: usize = 6;

pub struct Screen {
    name: String,
    reason: String,
    /// The completions on offer.
    pub choices: String,
    /// What F1 has put in front of the text.
    pub help: Option<Help>,
    /// The first row of the text that is in view, and how many are.
    top: usize,
    height: usize,
    /// What is on the screen now, and how wide that was.
    shown: Vec<String>,
    columns: usize,
}

/// As much of a line as fits across the screen.
struct Row {
    /// The line's number, if the row is its first.
    number: Option<usize>,
    bytes: Range<usize>,
}

pub struct Layout {
    /// Each row of the screen, in its colours.
    pub lines: Vec<String>,
    columns: usize,
    /// Where the cursor is.
    pub row: usize,
    pub column: usize,
}

impl Screen {
    pub fn new(name: &str, reason: &str) -> Screen {
        let (name, reason, choices) = (name.into(), reason.into(), String::new());
        Screen {
            name,
            reason,
            choices,
            help: None,
            top: 0,
            height: 1,
            shown: Vec::new(),
            columns: 0,
        }
    }

    /// How many lines Page Down moves by.
    pub fn page(&self) -> usize {
        self.height
    }

    /// Makes the next drawing start from a blank screen.
    pub fn forget(&mut self) {
        self.shown.clear();
    }

    /// Brings the screen up to date.
    pub fn draw(&mut self, buffer: &Buffer) {
        let layout = self.lay_out(buffer);
        // If the terminal has gone, the next read finds that out.
        let _ = self.change_to(&layout);
        self.shown = layout.lines;
    }

    /// Scrolls to the cursor, and works out what is then in view.
    pub fn lay_out(&mut self, buffer: &Buffer) -> Layout {
        let size = super::size();
        let (columns, height) = (size.columns.max(MARGIN + 3), size.rows.max(2));
        if let Some(help) = &mut self.help {
            self.height = height - 1;
            return lay_out_help(help, columns, self.height);
        }
        let footer = self.footer(columns, height / 2);
        // A blank takes the place of each control character, byte for byte.
        let text = buffer.text.replace(|c: char| c.is_ascii_control() && c != '\n', " ");
        let rows = fold(&text, columns - MARGIN - 1);
        let here = rows.partition_point(|row| row.bytes.start <= buffer.cursor) - 1;
        self.height = height - footer.len();
        self.top = self.top.min(rows.len().saturating_sub(self.height));
        self.top = self.top.clamp((here + 1).saturating_sub(self.height), here);

        let colours = colour::colours(&text, Some(buffer.cursor));
        let painted = |Row { number, bytes }: &Row| {
            let number = number.map(|number| format!("[{number}]")).unwrap_or_default();
            let line = colour::paint_each(&text[bytes.clone()], &colours[bytes.clone()]);
            paint(&format!("{number:MARGIN$}"), FAINT) + &line
        };
        let mut lines: Vec<_> = rows[self.top..].iter().take(self.height).map(painted).collect();
        lines.resize(self.height, String::new());
        lines.extend(footer);

        let column = MARGIN + display_width(&text[rows[here].bytes.start..buffer.cursor]);
        Layout { lines, columns, row: here - self.top, column }
    }

    /// Redraws only the lines that differ.
    fn change_to(&mut self, layout: &Layout) -> io::Result<()> {
        let (lines, columns) = (&layout.lines, layout.columns);
        let mut out = io::BufWriter::new(stdout());
        if (self.shown.len(), self.columns) != (lines.len(), columns) {
            (self.shown, self.columns) = (vec![String::new(); lines.len()], columns);
            queue!(out, Clear(ClearType::All))?;
        }
        for (row, line) in lines.iter().enumerate().filter(|&(row, line)| self.shown[row] != *line)
        {
            queue!(out, MoveTo(0, row as u16), Clear(ClearType::UntilNewLine), Print(line))?;
        }
        execute!(out, MoveTo(layout.column as u16, layout.row as u16))
    }

    fn footer(&self, columns: usize, most: usize) -> Vec<String> {
        let folded = |text: &str, colour| -> Vec<String> {
            let rows = fold(text, columns - 1).into_iter().filter(|row| !row.bytes.is_empty());
            rows.map(|row| paint(&text[row.bytes], colour)).collect()
        };
        let keys =
            format!("Esc fixes, F1 helps, Ctrl-C abandons, Ctrl-Z undoes.  Editing {}", self.name);
        let mut lines = match self.choices.is_empty() {
            true => folded(&self.reason, WRONG),
            false => folded(&self.choices, PLAIN),
        };
        lines.truncate(most - 1);
        lines.push(bar(&keys, columns));
        lines
    }
}

/// The bottom line, with as many of its words as fit.
fn bar(words: &str, columns: usize) -> String {
    let words = &words[..row_lengths(words, columns - 1)[0]];
    paint(&format!("{words:0$}", columns - 1), BAR)
}

/// So many rows of the help, and the bottom line under them.
fn lay_out_help(help: &mut Help, columns: usize, height: usize) -> Layout {
    let text = help.text(columns - 1);
    let rows = fold(text.trim_end(), columns - 1);
    let last_top = rows.len().saturating_sub(height);
    help.top = help.top.min(last_top);
    let in_view = rows[help.top..].iter().take(height);
    let mut lines: Vec<String> = in_view.map(|row| text[row.bytes.clone()].into()).collect();
    lines.resize(height, String::new());
    let keys = match last_top {
        0 => "Esc goes back.",
        _ if help.top < last_top => "Esc goes back. Down or Space shows more, and Up scrolls back.",
        _ => "Esc goes back. This is the end, and Up scrolls back.",
    };
    lines.push(bar(keys, columns));
    Layout { lines, columns, row: height, column: 0 }
}

fn fold(text: &str, columns: usize) -> Vec<Row> {
    let (mut rows, mut start) = (Vec::new(), 0);
    for (number, line) in text.split('\n').enumerate() {
        let mut number = Some(number);
        for length in row_lengths(line, columns) {
            rows.push(Row { number: number.take(), bytes: start..start + length });
            start += length;
        }
        start += 1;
    }
    rows
}

/// How many bytes of a line go in each row. A blank counts as part of the word before it, since
/// the cursor must be able to stand on it.
fn row_lengths(line: &str, columns: usize) -> Vec<usize> {
    let word = |word| Word { word, whitespace: "", penalty: "", width: display_width(word) };
    let words = break_words(line.split_inclusive([' ', ';']).map(word), columns);
    let rows = wrap_first_fit(&words, &[columns as f64]);
    rows.iter().map(|row| row.iter().map(|word| word.len()).sum()).collect()
}
