//! Pauses guided text, such as help or an explanation, at each screenful.
//!
//! The key at a pause is read through rustyline like any other. So keys stay in their order, and
//! Ctrl-Z and a hang-up leave the terminal as they do at a prompt.

use std::io;
use std::time::{Duration, Instant};

use crossterm::cursor::MoveToPreviousLine;
use rustyline::{Cmd, KeyCode, KeyEvent, Modifiers};
use unicode_width::UnicodeWidthStr;

use super::super::{output, signals};
use super::colour::{BAR, paint};
use super::keys::LineState;
use super::{Console, Reply, size};
use aplomb::View;

const MORE: &str = "-- More --  Space: next screen   Enter: next line   q: skip the rest";

/// A screen with fewer rows has no room for both text and a pause.
const FEWEST_ROWS: usize = 3;

/// Keys that come this soon after a pause are more of the same, as when Space is held down.
const MOMENT: Duration = Duration::from_secs(1);

/// How far the text of one command has got.
#[derive(Default)]
pub struct Pager {
    /// Whether the command's ordinary output is guided text too.
    is_description: bool,
    flow: Flow,
    /// The rows that have been filled since the text began, or since its last pause.
    rows: Option<usize>,
    answered: Option<Instant>,
    /// The last result in the text that was skipped.
    result: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Flow {
    #[default]
    Pausing,
    /// The next command is being typed, so the rest is shown at once.
    Running,
    Skipping,
    Interrupted,
}

/// What was pressed or pasted at a pause.
pub enum Heard {
    Key(KeyEvent),
    Paste(String),
}

/// Takes the keys at a pause, until it has heard one key or a whole paste.
#[derive(Default)]
pub struct Listener {
    /// How long it waits for a key, if not for ever.
    #[cfg_attr(not(unix), allow(dead_code))]
    pub patience: Option<Duration>,
    heard: Option<Heard>,
}

impl Listener {
    pub fn take(&mut self, key: KeyEvent) -> Option<Cmd> {
        use KeyCode::*;
        #[cfg(unix)]
        if self.patience.take().is_some() {
            // The rest of a paste may still be on its way.
            super::modes::wait_for_keys(None);
        }
        match (key, &mut self.heard) {
            (KeyEvent(Char('Z'), Modifiers::CTRL), None) => return None,
            (KeyEvent(BracketedPasteStart, _), _) => self.heard = Some(Heard::Paste(String::new())),
            (KeyEvent(BracketedPasteEnd, _), _) => return Some(Cmd::AcceptLine),
            (KeyEvent(Char('C'), Modifiers::CTRL), _) | (_, None) => {
                self.heard = Some(Heard::Key(key));
                return Some(Cmd::AcceptLine);
            }
            (_, Some(Heard::Paste(text))) => text.extend(super::editor::pasted_char(key)),
            _ => {}
        }
        Some(Cmd::Noop)
    }
}

impl Pager {
    /// Output of any kind pushes guided text up the screen.
    pub fn count(&mut self, text: &str) {
        if let Some(rows) = &mut self.rows {
            *rows += text.matches('\n').count();
        }
    }

    /// Someone who has answered a question has seen the screen.
    pub fn note_seen(&mut self) {
        self.rows = None;
    }
}

impl Console {
    /// Starts on a command that was typed at the REPL. Nothing else is ever paused.
    pub fn begin_paging(&mut self, is_description: bool) {
        self.pager = self.reader.is_some().then(|| Pager { is_description, ..Pager::default() });
    }

    /// Shows the result of an explanation whose end was skipped.
    pub fn end_paging(&mut self) {
        if let Some(result) = self.pager.take().and_then(|pager| pager.result) {
            self.close_line();
            output::show(&format!("… and the last step gives:\n{result}"));
        }
    }

    /// Shows a view if it is guided text, and tells whether it was.
    pub fn page(&mut self, view: &View) -> io::Result<bool> {
        let Some(pager) = &mut self.pager else { return Ok(false) };
        match view {
            View::Page(_) | View::Working(_) => {}
            View::Output(_) | View::Array(_) if pager.is_description => {}
            View::Report(_) => {
                // After an error, the last step's result is not the line's.
                pager.result = None;
                return Ok(false);
            }
            _ => return Ok(false),
        }
        let text = view.to_text();
        for line in text.split_inclusive('\n') {
            self.page_line(line)?;
        }
        if let (View::Working(piece), Some(pager)) = (view, &mut self.pager)
            && piece.is_result()
            && pager.flow == Flow::Skipping
        {
            pager.result = Some(text);
        }
        Ok(true)
    }

    fn page_line(&mut self, line: &str) -> io::Result<()> {
        let Some(mut pager) = self.pager.take() else { return Ok(()) };
        let screen = size();
        let height = line.trim_end_matches('\n').width().div_ceil(screen.columns.max(1)).max(1);
        let filled = *pager.rows.get_or_insert(0);
        let is_full = filled > 0 && filled + height >= screen.rows && screen.rows >= FEWEST_ROWS;
        if is_full && pager.flow == Flow::Pausing {
            self.pause(&mut pager);
        }
        let is_shown = matches!(pager.flow, Flow::Pausing | Flow::Running);
        // `note_output` counts the line itself, but not the rows that it wraps onto.
        pager.rows = pager.rows.map(|rows| rows + height - 1);
        self.pager = Some(pager);
        if is_shown {
            self.note_output(line);
            output::write(line)?;
        }
        output::flush()
    }

    fn pause(&mut self, pager: &mut Pager) {
        use KeyCode::*;
        self.close_line();
        if self.has_pasted_lines() {
            pager.flow = Flow::Running;
            return;
        }
        // What was typed before the pause could be seen is not an answer to it.
        let is_paging = pager.answered.is_some_and(|then| then.elapsed() < MOMENT);
        let mut is_ahead = cfg!(unix) && !is_paging;
        pager.flow = loop {
            if self.interrupt.is_raised() {
                break Flow::Interrupted;
            }
            let heard = if is_ahead { self.typed_ahead() } else { self.ask_for_more() };
            let key = match heard {
                Some(Heard::Key(key)) if key == KeyEvent::ctrl('C') => {
                    self.interrupt.raise();
                    continue;
                }
                None if std::mem::take(&mut is_ahead) => continue,
                None => break Flow::Skipping,
                Some(Heard::Key(key)) if !is_ahead => key,
                Some(heard) => break self.keep(heard),
            };
            match key {
                KeyEvent(Char(' ') | PageDown, Modifiers::NONE) => pager.rows = Some(0),
                KeyEvent(Enter | Down, _) | KeyEvent(Char('J'), Modifiers::CTRL) => {}
                KeyEvent(Char('q' | 'Q') | Esc, Modifiers::NONE)
                | KeyEvent(Char('D'), Modifiers::CTRL) => break Flow::Skipping,
                KeyEvent(Char(_), Modifiers::NONE) => break self.keep(Heard::Key(key)),
                _ => continue,
            }
            break Flow::Pausing;
        };
        pager.answered = Some(Instant::now());
    }

    /// Keeps the start of the next command for the next prompt.
    fn keep(&mut self, heard: Heard) -> Flow {
        self.kept = Some(heard);
        Flow::Running
    }

    /// The first key that is waiting. Only rustyline knows of those that it has read ahead.
    fn typed_ahead(&mut self) -> Option<Heard> {
        // Rustyline ends with a new line. This prompt goes up one, so that nothing scrolls.
        self.listen("", &MoveToPreviousLine(1).to_string(), Some(Duration::ZERO))
    }

    fn ask_for_more(&mut self) -> Option<Heard> {
        let more = &MORE[..MORE.len().min(size().columns.saturating_sub(1))];
        let heard = self.listen(more, &paint(more, BAR), None);
        super::wipe(more);
        heard
    }

    pub(super) fn listen(
        &mut self,
        prompt: &str,
        painted: &str,
        patience: Option<Duration>,
    ) -> Option<Heard> {
        let mut state = self.keys.state();
        state.listener = Some(Listener { patience, heard: None });
        state.line = LineState::default();
        drop(state);
        let reply = self.read_keys(&(prompt, painted), ("", ""));
        let mut state = self.keys.state();
        let heard = match (reply, state.listener.take()) {
            (Reply::Line(_), Some(listener)) => listener.heard,
            (Reply::Cancelled, _) => Some(Heard::Key(KeyEvent::ctrl('C'))),
            _ => None,
        };
        state.line.is_cancelled =
            matches!(heard, Some(Heard::Key(key)) if key == KeyEvent::ctrl('C'));
        heard.filter(|_| signals::ending().is_none())
    }
}
