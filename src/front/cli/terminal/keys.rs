//! The hooks into rustyline: it shows every key to [`Keys`], which also colours and completes.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustyline::completion::{Completer, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::Validator;
use rustyline::{Cmd, ConditionalEventHandler, Context, Event, EventContext, Helper};
use rustyline::{KeyCode, KeyEvent, Modifiers, RepeatCount};

use super::colour::{self, FAINT};
use super::editor::{Editor, Stroke};
use super::pager::Listener;
use aplomb::{Keyboard, Vocabulary};

/// From this many bytes on, a line is not drawn afresh for each key that adds to it.
const LONG_LINE: usize = 500;

#[derive(Clone, Default)]
pub struct Keys(Arc<Mutex<State>>);

#[derive(Default)]
pub struct State {
    pub keyboard: Keyboard,
    pub vocabulary: Vocabulary,
    /// The editor of `)ed`, which takes all the keys while it is open.
    pub editor: Option<Editor>,
    /// What takes them while guided text is paused.
    pub listener: Option<Listener>,
    pub line: LineState,
}

/// What starts afresh with each line.
#[derive(Default)]
pub struct LineState {
    /// Shown faintly while the line is empty.
    pub advice: &'static str,
    /// Whether the line is APL, rather than an answer to a question.
    pub is_code: bool,
    /// Whether the last key was the prefix.
    pub is_prefixed: bool,
    pub is_cancelled: bool,
    pub is_searching: bool,
    /// Where the cursor was, if F1 ended the read.
    pub help_at: Option<usize>,
    /// Whether the line is being drawn for the last time.
    pub is_done: bool,
}

impl Keys {
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    /// Joins the prefix to the key after it.
    fn stroke(&mut self, key: KeyEvent) -> Stroke {
        let was_prefixed = std::mem::take(&mut self.line.is_prefixed);
        match (key, was_prefixed) {
            (KeyEvent(KeyCode::Char(key), Modifiers::NONE), true) => {
                let as_they_are = || format!("{}{key}", self.keyboard.prefix());
                Stroke::Text(self.keyboard.glyph(key).map_or_else(as_they_are, String::from))
            }
            (KeyEvent(KeyCode::Char(key), Modifiers::NONE), false)
                if key == self.keyboard.prefix() =>
            {
                self.line.is_prefixed = true;
                Stroke::Nothing
            }
            (KeyEvent(KeyCode::Backspace, _), true) => Stroke::Nothing,
            _ => Stroke::Key(key),
        }
    }

    /// What a key does at a prompt, unless it does the usual thing.
    fn command(&mut self, key: KeyEvent, cursor: usize, is_at_end: bool) -> Option<Cmd> {
        let line = &mut self.line;
        line.is_searching = match key {
            KeyEvent(KeyCode::Char('R'), Modifiers::CTRL) => true,
            KeyEvent(KeyCode::Char('S' | 'H'), Modifiers::CTRL)
            | KeyEvent(KeyCode::Char(_) | KeyCode::Backspace, Modifiers::NONE) => line.is_searching,
            _ => false,
        };
        if line.is_searching {
            return None;
        }
        let was_prefixed = line.is_prefixed;
        match self.stroke(key) {
            Stroke::Nothing => Some(Cmd::Repaint),
            Stroke::Text(text) => Some(Cmd::Insert(1, text)),
            // Accepting the line keeps the keys that were typed ahead, which an interrupt would lose.
            Stroke::Key(KeyEvent(KeyCode::Char('C'), Modifiers::CTRL)) => {
                self.line.is_cancelled = true;
                Some(Cmd::AcceptLine)
            }
            Stroke::Key(KeyEvent(KeyCode::F(1), _)) if self.line.is_code => {
                self.line.help_at = Some(cursor);
                Some(Cmd::AcceptLine)
            }
            // A prefix that ends a line stands for itself.
            Stroke::Key(
                KeyEvent(KeyCode::Enter, _) | KeyEvent(KeyCode::Char('J'), Modifiers::CTRL),
            ) => {
                self.line.is_prefixed = was_prefixed && is_at_end;
                None
            }
            Stroke::Key(_) => None,
        }
    }
}

impl ConditionalEventHandler for Keys {
    fn handle(&self, event: &Event, _: RepeatCount, _: bool, line: &EventContext) -> Option<Cmd> {
        let (state, &key) = (&mut *self.state(), event.get(0)?);
        if let Some(listener) = &mut state.listener {
            return listener.take(key);
        }
        let Some(mut editor) = state.editor.take() else {
            return state.command(key, line.pos(), line.pos() == line.line().len());
        };
        let stroke = if editor.is_typing() { state.stroke(key) } else { Stroke::Key(key) };
        let is_open = editor.take(stroke, &state.vocabulary, state.keyboard);
        state.editor = Some(editor);
        Some(if is_open { Cmd::Noop } else { Cmd::AcceptLine })
    }
}

impl Helper for Keys {}

impl Validator for Keys {}

impl Completer for Keys {
    type Candidate = Pair;

    fn complete(
        &self,
        text: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let line = text[..at].rfind('\n').map_or(0, |end| end + 1);
        let (start, choices) = completions(&self.state().vocabulary, &text[line..at]);
        Ok((line + start, choices))
    }
}

/// Completes a line, in the form that rustyline wants.
pub fn completions(vocabulary: &Vocabulary, line: &str) -> (usize, Vec<Pair>) {
    let (start, choices) = vocabulary.complete(line);
    (
        start,
        choices.into_iter().map(|it| Pair { display: it.label, replacement: it.text }).collect(),
    )
}

pub struct Advice(&'static str);

impl Hint for Advice {
    fn display(&self) -> &str {
        self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Keys {
    type Hint = Advice;

    fn hint(&self, text: &str, _: usize, _: &Context) -> Option<Advice> {
        // This is the first that is heard from the line editor once it has set the terminal up.
        #[cfg(unix)]
        super::modes::note_raw();
        #[cfg(unix)]
        if let Some(patience) = self.state().listener.as_ref().and_then(|it| it.patience) {
            super::modes::wait_for_keys(Some(patience));
        }
        // Any sooner, and a key pressed at the sight of the editor would go to the terminal.
        if let Some(editor) = &mut self.state().editor {
            editor.draw();
        }
        text.is_empty().then(|| Advice(self.state().line.advice))
    }
}

impl Highlighter for Keys {
    fn highlight<'l>(&self, text: &'l str, cursor: usize) -> Cow<'l, str> {
        let line = &self.state().line;
        if !line.is_code {
            return text.into();
        }
        let colours = colour::colours(text, (!line.is_done).then_some(cursor));
        colour::paint_each(text, &colours).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        colour::paint(hint, FAINT).into()
    }

    fn highlight_char(&self, text: &str, _: usize, kind: CmdKind) -> bool {
        let line = &mut self.state().line;
        line.is_done = kind == CmdKind::ForcedRefresh;
        let is_cheap = text.len() < LONG_LINE || kind == CmdKind::MoveCursor;
        is_cheap && line.is_code && !line.is_done && colour::is_wanted()
    }
}
