//! The full-screen editor of `)ed`: what each key does.
//!
//! Rustyline reads its keys, but cannot show its text, which may be taller than the screen.

use std::ops::Range;

use rustyline::completion::longest_common_prefix;
use rustyline::{KeyCode, KeyEvent, Modifiers};

use super::buffer::Buffer;
use super::help::Help;
use super::keys::completions;
use super::screen::Screen;
use aplomb::{Keyboard, Vocabulary};

/// A key, or what the prefix key has made of one.
pub enum Stroke {
    Key(KeyEvent),
    Text(String),
    Nothing,
}

pub struct Editor {
    buffer: Buffer,
    screen: Screen,
    /// What Ctrl-Y puts back, and whether the last key added to it.
    cut: (String, bool),
    /// The column that a run of moves up and down keeps to.
    column: Option<usize>,
    /// What has arrived of a paste, until its end does.
    paste: Option<String>,
    is_abandoned: bool,
    /// Whether it is only there to show help, for F1 at a prompt.
    closes_with_help: bool,
}

impl Editor {
    pub fn new(name: &str, text: &str, fault: Option<(usize, &str)>) -> Editor {
        Editor {
            buffer: Buffer::new(text, fault.map_or(0, |fault| fault.0)),
            screen: Screen::new(name, fault.map_or("", |fault| fault.1)),
            cut: Default::default(),
            column: None,
            paste: None,
            is_abandoned: false,
            closes_with_help: false,
        }
    }

    /// An editor that shows help, and closes when that is put away.
    pub fn showing(help: Help) -> Editor {
        let mut editor = Editor::new("", "", None);
        (editor.screen.help, editor.closes_with_help) = (Some(help), true);
        editor
    }

    pub fn draw(&mut self) {
        self.screen.draw(&self.buffer)
    }

    /// Draws it all, whatever is thought to be on the screen.
    #[cfg(unix)]
    pub fn redraw(&mut self) {
        self.screen.forget();
        self.draw();
    }

    /// A prompt that leaves the cursor's row as it is: what to measure, and what to write.
    pub fn prompt(&mut self) -> (String, String) {
        let mut layout = self.screen.lay_out(&self.buffer);
        (" ".repeat(layout.column), layout.lines.swap_remove(layout.row))
    }

    /// Whether keys are being typed into the text, so that the prefix key counts.
    pub fn is_typing(&self) -> bool {
        !self.is_pasting() && self.screen.help.is_none()
    }

    fn is_pasting(&self) -> bool {
        self.paste.is_some()
    }

    /// The text, and whether it was abandoned.
    pub fn finish(self) -> (String, bool) {
        (self.buffer.text, self.is_abandoned)
    }

    /// Acts on a key, and tells whether the editor is still open.
    pub fn take(&mut self, stroke: Stroke, vocabulary: &Vocabulary, keyboard: Keyboard) -> bool {
        self.screen.choices.clear();
        match stroke {
            Stroke::Key(key) if self.screen.help.is_some() => self.press_in_help(key),
            Stroke::Key(key) if self.is_pasting() && key != KeyEvent::ctrl('C') => self.pasted(key),
            Stroke::Key(
                KeyEvent(KeyCode::Esc, _) | KeyEvent(KeyCode::Char('S'), Modifiers::CTRL),
            ) => return false,
            // Escape with Enter hard on its heels.
            Stroke::Key(
                KeyEvent(KeyCode::Enter, Modifiers::ALT)
                | KeyEvent(KeyCode::Char('J' | 'M'), Modifiers::CTRL_ALT),
            ) => return false,
            Stroke::Key(KeyEvent(KeyCode::Char('C'), Modifiers::CTRL)) => self.is_abandoned = true,
            Stroke::Key(KeyEvent(KeyCode::F(1), _)) => {
                self.screen.help = Some(Help::at(&self.buffer.text, self.buffer.cursor, keyboard))
            }
            Stroke::Key(KeyEvent(KeyCode::Tab, _)) => self.complete(vocabulary),
            Stroke::Key(key) => self.press(key),
            Stroke::Text(text) => self.buffer.insert(&text),
            Stroke::Nothing => {}
        }
        if self.closes_with_help && self.is_typing() {
            return false;
        }
        if !self.is_pasting() {
            self.draw();
        }
        !self.is_abandoned
    }

    /// A key that does not scroll the help only puts it away, but a paste is not to be lost.
    fn press_in_help(&mut self, key: KeyEvent) {
        let page = self.screen.page();
        self.screen.help.take_if(|help| !help.scroll(key, page));
        if key.0 == KeyCode::BracketedPasteStart {
            self.press(key);
        }
    }

    fn pasted(&mut self, key: KeyEvent) {
        let paste = self.paste.get_or_insert_default();
        paste.extend(pasted_char(key));
        if key.0 == KeyCode::BracketedPasteEnd {
            self.buffer.end_run();
            self.buffer.insert(&with_plain_endings(paste));
            self.paste = None;
        }
    }

    fn complete(&mut self, vocabulary: &Vocabulary) {
        let (line, cursor) = (self.buffer.line().start, self.buffer.cursor);
        let (start, choices) = completions(vocabulary, &self.buffer.text[line..cursor]);
        let is_no_loss =
            |common: &&str| choices.len() == 1 || line + start + common.len() >= cursor;
        if let Some(common) = longest_common_prefix(&choices).filter(is_no_loss) {
            self.buffer.replace(line + start..cursor, common);
        }
        if choices.len() > 1 {
            self.screen.choices =
                choices.iter().map(|choice| format!("{}  ", choice.display)).collect();
        }
    }

    fn press(&mut self, KeyEvent(code, modifiers): KeyEvent) {
        use KeyCode::*;
        const CTRL: Modifiers = Modifiers::CTRL;
        const ALT: Modifiers = Modifiers::ALT;
        let (column, was_cutting) = (self.column.take(), std::mem::take(&mut self.cut.1));
        let page = self.screen.page() as isize;
        let buffer = &mut self.buffer;
        let (cursor, Range { start, end }) = (buffer.cursor, buffer.line());
        let mut move_by = |buffer: &mut Buffer, lines| {
            buffer.move_by(lines, *self.column.insert(column.unwrap_or(buffer.column())));
        };
        let mut cut = |buffer: &mut Buffer, range: Range<usize>| {
            let before = if was_cutting { self.cut.0.as_str() } else { "" };
            let (is_backward, text) = (range.start < cursor, buffer.replace(range, ""));
            self.cut = (if is_backward { text + before } else { format!("{before}{text}") }, true);
        };
        match (code, modifiers) {
            (Char(c), Modifiers::NONE) => buffer.insert(c.encode_utf8(&mut [0; 4])),
            (Enter, _) | (Char('J'), CTRL) => {
                buffer.end_run();
                buffer.insert("\n");
            }
            (Left, CTRL | ALT) | (Char('b'), ALT) => buffer.cursor = buffer.word_left(),
            (Right, CTRL | ALT) | (Char('f'), ALT) => buffer.cursor = buffer.word_right(),
            (Left, _) | (Char('B'), CTRL) => buffer.cursor = buffer.left(),
            (Right, _) | (Char('F'), CTRL) => buffer.cursor = buffer.right(),
            (Home, CTRL) | (Char('<'), ALT) => buffer.cursor = 0,
            (End, CTRL) | (Char('>'), ALT) => buffer.cursor = buffer.text.len(),
            (Home, _) | (Char('A'), CTRL) => buffer.cursor = start,
            (End, _) | (Char('E'), CTRL) => buffer.cursor = end,
            (Up, _) | (Char('P'), CTRL) => move_by(buffer, -1),
            (Down, _) | (Char('N'), CTRL) => move_by(buffer, 1),
            (PageUp, _) => move_by(buffer, -page),
            (PageDown, _) => move_by(buffer, page),
            (Backspace, ALT) | (Char('W'), CTRL) => cut(buffer, buffer.word_left()..cursor),
            (Backspace, _) | (Char('H'), CTRL) => drop(buffer.replace(buffer.left()..cursor, "")),
            (Delete, _) | (Char('D'), CTRL) => drop(buffer.replace(cursor..buffer.right(), "")),
            // With nothing else to cut on their side, these join two lines.
            (Char('K'), CTRL) => cut(buffer, cursor..end.max(buffer.right())),
            (Char('U'), CTRL) => cut(buffer, start.min(buffer.left())..cursor),
            (Char('Y'), CTRL) => buffer.insert(&self.cut.0),
            (Char('Z' | '_'), CTRL) => buffer.undo(),
            (Char('L'), CTRL) => self.screen.forget(),
            (BracketedPasteStart, _) => self.paste = Some(String::new()),
            _ => {}
        }
    }
}

/// The character of a paste that rustyline has taken for a key.
pub fn pasted_char(key: KeyEvent) -> Option<char> {
    match key {
        KeyEvent(KeyCode::Char(c), Modifiers::NONE) => Some(c),
        KeyEvent(KeyCode::Char('J'), Modifiers::CTRL) => Some('\n'),
        KeyEvent(KeyCode::Enter, _) => Some('\r'),
        KeyEvent(KeyCode::Tab, _) => Some('\t'),
        _ => None,
    }
}

pub fn with_plain_endings(paste: &str) -> String {
    paste.replace("\r\n", "\n").replace('\r', "\n")
}
