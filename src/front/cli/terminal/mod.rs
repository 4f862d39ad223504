//! Reads what a person types, with glyphs, completion, colour and history.

mod buffer;
mod colour;
mod dumb;
mod editor;
mod figures;
mod help;
mod history;
mod keys;
#[cfg(unix)]
pub mod modes;
mod pager;
mod screen;

use std::collections::VecDeque;
use std::io::{self, ErrorKind, IsTerminal};
use std::path::PathBuf;

use crossterm::cursor::MoveToPreviousLine;
use crossterm::execute;
use crossterm::terminal::{Clear, ClearType};
use rustyline::error::ReadlineError;
use rustyline::{ColorMode, CompletionType, Config, Event, EventHandler, Prompt};
use rustyline::{KeyCode, KeyEvent, Modifiers};
use unicode_width::UnicodeWidthStr;

use editor::Editor;
use help::Help;
use history::GlyphHistory;
use keys::{Keys, LineState};
use pager::{Heard, Pager};

use super::{output, signals};
use aplomb::{Interrupt, Keyboard, Message, Terminal, View, Vocabulary};

const HISTORY_LINES: usize = 5000;

/// How long an Escape waits, in milliseconds, in case it is the start of an arrow key.
const ESCAPE_DELAY: u16 = 60;

pub enum Reply {
    Line(String),
    /// Ctrl-C.
    Cancelled,
    /// Ctrl-D, or there is no terminal any more.
    End,
}

pub struct Console {
    /// `None` at a dumb terminal.
    reader: Option<rustyline::Editor<Keys, GlyphHistory>>,
    keys: Keys,
    history_file: Option<PathBuf>,
    /// The rest of the lines that were pasted together.
    pasted: VecDeque<String>,
    /// There is one while a command that was typed at the REPL runs.
    pager: Option<Pager>,
    /// The start of the next command, if it came while guided text was being shown.
    kept: Option<Heard>,
    latest: Option<figures::Latest>,
    /// The output since the last line ending.
    open_line: String,
    /// The text that was in the editor when it was last abandoned.
    pub abandoned: Option<String>,
    pub interrupt: Interrupt,
}

/// Whether someone is both typing the input and reading the output.
pub fn is_present() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

pub fn size() -> Terminal {
    let size = terminal_size::terminal_size().map(|(columns, rows)| (columns.0, rows.0));
    let (columns, rows) = size.unwrap_or((80, 24));
    Terminal { columns: columns.into(), rows: rows.into() }
}

/// Prose in lines that fit the terminal.
pub fn wrapped(text: &str) -> String {
    View::Message(Message::new(text, Some(size().columns))).to_text()
}

/// Takes text off the screen, when the cursor is on the row under it.
fn wipe(text: &str) {
    let columns = size().columns.max(1);
    let rows: usize = text.split('\n').map(|line| line.width().div_ceil(columns).max(1)).sum();
    let up = MoveToPreviousLine(rows.try_into().unwrap_or(u16::MAX));
    let _ = execute!(io::stdout(), up, Clear(ClearType::FromCursorDown));
}

fn reader(keys: &Keys) -> rustyline::Result<rustyline::Editor<Keys, GlyphHistory>> {
    let config = Config::builder()
        .max_history_size(HISTORY_LINES)?
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
        .keyseq_timeout(Some(ESCAPE_DELAY))
        // `NO_COLOR` is honoured where the colours are chosen.
        .color_mode(ColorMode::Forced)
        .build();
    let history = GlyphHistory::new(&config);
    let mut reader = rustyline::Editor::with_history(config, history)?;
    reader.set_helper(Some(keys.clone()));
    reader.bind_sequence(Event::Any, EventHandler::Conditional(Box::new(keys.clone())));
    Ok(reader)
}

impl Console {
    pub fn new() -> Console {
        let keys = Keys::default();
        Console {
            reader: if dumb::is_in_use() { None } else { reader(&keys).ok() },
            keys,
            history_file: None,
            pasted: VecDeque::new(),
            pager: None,
            kept: None,
            latest: None,
            open_line: String::new(),
            abandoned: None,
            interrupt: Interrupt::default(),
        }
    }

    pub fn set_keyboard(&mut self, keyboard: Keyboard) {
        self.keys.state().keyboard = keyboard;
        self.reader.iter_mut().for_each(|reader| reader.history_mut().keyboard = keyboard);
    }

    pub fn set_vocabulary(&mut self, vocabulary: Vocabulary) {
        self.keys.state().vocabulary = vocabulary;
    }

    /// Takes up the history in a file, and adds to it from now on.
    pub fn keep_history_in(&mut self, file: PathBuf) {
        let loaded = self.reader.as_mut().map(|reader| reader.load_history(&file));
        // A damaged file could never be added to.
        if matches!(loaded, Some(Err(ReadlineError::Io(why))) if why.kind() == ErrorKind::InvalidData)
        {
            let _ = std::fs::rename(&file, file.with_extension("damaged"));
        }
        self.history_file = Some(file);
    }

    pub fn remember(&mut self, entry: &str) {
        let Some(reader) = self.reader.as_mut().filter(|_| !entry.trim().is_empty()) else {
            return;
        };
        if let (Ok(true), Some(file)) = (reader.add_history_entry(entry), &self.history_file) {
            // History is not worth an error message on every line.
            let _ = reader.append_history(file);
        }
    }

    /// Follows the output, so that a prompt can go on from where it stops.
    pub fn note_output(&mut self, text: &str) {
        self.pager.iter_mut().for_each(|pager| pager.count(text));
        self.latest = None;
        match text.rsplit_once('\n') {
            Some((_, rest)) => rest.clone_into(&mut self.open_line),
            None if self.open_line.len() < 1 << 12 => self.open_line.push_str(text),
            None => {}
        }
    }

    /// Shows a message, on a line of its own.
    pub fn say(&mut self, text: &str) {
        self.close_line();
        self.latest = None;
        output::message(text);
    }

    /// Shows lines as if they had been typed.
    pub fn show_input(&mut self, text: &str) {
        self.close_line();
        self.latest = None;
        let painted = colour::paint_each(text, &colour::colours(text, None));
        output::show(if self.reader.is_some() { &painted } else { text });
    }

    /// Moves to a fresh line, unless the cursor is on one.
    pub fn close_line(&mut self) {
        if !std::mem::take(&mut self.open_line).is_empty() {
            output::show("\n");
        }
    }

    /// Whether Ctrl-C ended the last read.
    pub fn was_cancelled(&self) -> bool {
        self.keys.state().line.is_cancelled
    }

    pub fn has_pasted_lines(&self) -> bool {
        !self.pasted.is_empty()
    }

    pub fn drop_pasted_lines(&mut self) {
        self.pasted.clear();
    }

    /// Reads a line of APL, showing `advice` until something is typed.
    pub fn read_code(&mut self, prompt: &str, advice: &'static str) -> Reply {
        self.close_line();
        self.read(prompt, LineState { advice, is_code: true, ..LineState::default() })
    }

    /// Reads an answer. Ctrl-C interrupts whatever has asked for it.
    pub fn read_answer(&mut self, prompt: &str) -> Option<String> {
        // Pasted lines may be meant for `⎕` or `⍞`, but cannot have foreseen a question.
        let held = (!prompt.trim().is_empty()).then(|| std::mem::take(&mut self.pasted));
        self.pager.iter_mut().for_each(Pager::note_seen);
        let is_redrawn = self.reader.is_some();
        let is_awkward =
            |line: &str| line.contains(char::is_control) || line.width() >= size().columns;
        if self.has_pasted_lines() || is_redrawn && is_awkward(&self.open_line) {
            self.close_line();
        }
        // Rustyline wipes the line that it starts on, so what was there becomes part of the prompt.
        let open_line = Some(std::mem::take(&mut self.open_line)).filter(|_| is_redrawn);
        let reply = self.read(&(open_line.unwrap_or_default() + prompt), LineState::default());
        self.pasted.extend(held.into_iter().flatten());
        match reply {
            Reply::Line(line) => return Some(line),
            Reply::Cancelled => self.interrupt.raise(),
            Reply::End => {}
        }
        None
    }

    fn read(&mut self, prompt: &str, state: LineState) -> Reply {
        if let Some(line) = self.pasted.pop_front() {
            return Reply::Line(line);
        }
        let is_code = state.is_code;
        self.keys.state().line = state;
        let mut text = match self.read_with_help(prompt) {
            Reply::Line(text) if self.reader.is_some() => text,
            other => return other,
        };
        let state = self.keys.state();
        if state.line.is_cancelled {
            return Reply::Cancelled;
        }
        text.extend(state.line.is_prefixed.then_some(state.keyboard.prefix()));
        // A paste goes round the keys.
        let text = if is_code { state.keyboard.translate(&text) } else { text };
        self.pasted = text.lines().map(Into::into).collect();
        Reply::Line(self.pasted.pop_front().unwrap_or_default())
    }

    /// Reads a line, which starts with what the pager has kept, and outlasts F1.
    fn read_with_help(&mut self, prompt: &str) -> Reply {
        let mut text = match self.kept.take().map(|heard| self.take_up(heard)) {
            Some(Ok(text)) => text,
            Some(Err(reply)) => return reply,
            None => String::new(),
        };
        let mut cursor = text.len();
        loop {
            let reply =
                self.read_keys(prompt, text.split_at_checked(cursor).unwrap_or((&text, "")));
            let help_at = self.keys.state().line.help_at.take();
            (text, cursor) = match (reply, help_at) {
                (Reply::Line(text), Some(cursor)) => (text, cursor),
                (reply, _) => return reply,
            };
            let mut state = self.keys.state();
            let (keyboard, line) = (state.keyboard, std::mem::take(&mut state.line));
            drop(state);
            let pasted = self.edit_on_screen(Editor::showing(Help::at(&text, cursor, keyboard)));
            self.keys.state().line = line;
            wipe(&format!("{prompt}{text}"));
            let pasted = pasted.unwrap_or_default().0;
            text.insert_str(cursor, &pasted);
            cursor += pasted.len();
        }
    }

    /// Does what a key would have done on an empty line: starts the text, or ends the read.
    fn take_up(&mut self, heard: Heard) -> Result<String, Reply> {
        let mut state = self.keys.state();
        Ok(match heard {
            Heard::Paste(text) => editor::with_plain_endings(&text),
            Heard::Key(KeyEvent(KeyCode::Char(key), Modifiers::NONE)) => {
                state.line.is_prefixed = key == state.keyboard.prefix();
                if state.line.is_prefixed { String::new() } else { key.into() }
            }
            Heard::Key(KeyEvent(KeyCode::Up, _)) => {
                self.reader.as_ref().and_then(|it| it.history().latest()).unwrap_or_default()
            }
            Heard::Key(key) if key == KeyEvent::ctrl('D') => return Err(Reply::End),
            Heard::Key(key) if key == KeyEvent::ctrl('J') || key.0 == KeyCode::Enter => {
                return Err(Reply::Line(String::new()));
            }
            Heard::Key(_) => String::new(),
        })
    }

    /// `start` is the text to begin with, before the cursor and after it.
    fn read_keys(&mut self, prompt: &(impl Prompt + ?Sized), start: (&str, &str)) -> Reply {
        let keyboard = self.keys.state().keyboard;
        self.latest = None;
        #[cfg(unix)]
        if self.reader.is_some() {
            modes::note_cooked(&self.keys);
            signals::listen();
        }
        let reply = signals::while_typing(|| match &mut self.reader {
            None => dumb::read(prompt.raw(), keyboard, &self.interrupt),
            Some(reader) => loop {
                match reader.readline_with_initial(prompt, start) {
                    Ok(text) => break Reply::Line(text),
                    Err(ReadlineError::Interrupted) => break Reply::Cancelled,
                    Err(ReadlineError::Io(why)) if why.kind() == ErrorKind::InvalidData => {
                        output::message("That was not UTF-8. Set the terminal to use UTF-8.\n");
                    }
                    Err(_) => break Reply::End,
                }
            },
        });
        // Ctrl-D leaves the terminal there.
        if !is_present() {
            signals::begin_ending(signals::HUNG_UP);
        }
        if signals::ending().is_some() {
            self.interrupt.raise();
            return Reply::End;
        }
        reply.unwrap_or(Reply::End)
    }

    /// Edits text until it is to be fixed, or is abandoned. If the terminal goes, it is as it stood.
    pub fn edit(&mut self, name: &str, text: &str, fault: Option<(usize, &str)>) -> Option<String> {
        self.close_line();
        let (keyboard, reason) = (self.keys.state().keyboard, fault.map(|fault| fault.1));
        let (text, is_abandoned) = match self.reader {
            None => dumb::edit(text, reason, keyboard, |prompt| self.read_keys(prompt, ("", ""))),
            Some(_) => self.edit_on_screen(Editor::new(name, text, fault))?,
        };
        if is_abandoned {
            self.abandoned = Some(text);
            return None;
        }
        Some(text)
    }

    /// The text as it was left, and whether it was abandoned.
    fn edit_on_screen(&mut self, mut editor: Editor) -> Option<(String, bool)> {
        // Rustyline starts by wiping the cursor's row and writing a prompt there.
        let prompt = editor.prompt();
        let mut state = self.keys.state();
        (state.editor, state.line) = (Some(editor), LineState::default());
        drop(state);
        screen::enter();
        self.read_keys(&prompt, ("", ""));
        screen::leave();
        self.keys.state().editor.take().map(Editor::finish)
    }
}
