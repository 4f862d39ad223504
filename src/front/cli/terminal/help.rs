//! What F1 shows: the key map, and the help for what is at the cursor.

use rustyline::{KeyCode, KeyEvent};

use aplomb::Keyboard;

pub struct Help {
    keyboard: Keyboard,
    topic: Option<String>,
    /// The first row that is in view. Drawing brings it back within the text.
    pub top: usize,
}

impl Help {
    pub fn at(text: &str, cursor: usize, keyboard: Keyboard) -> Help {
        Help::on(aplomb::topic_at(text, cursor), keyboard)
    }

    pub fn on(topic: Option<String>, keyboard: Keyboard) -> Help {
        Help { keyboard, topic, top: 0 }
    }

    pub fn text(&self, columns: usize) -> String {
        let page = |topic: &String| match aplomb::help_on(topic, self.keyboard, columns) {
            Some(page) => page.to_text(),
            None => format!("There is no help on {topic}\n"),
        };
        let advice =
            || "For help on a glyph or a ⎕ name, put the cursor on it and press F1.\n".into();
        let page = self.topic.as_ref().map_or_else(advice, page);
        format!("{}\n{page}", self.keyboard.chart(columns).to_text())
    }

    /// Scrolls, if that is what the key is for. `page` is how many rows are in view.
    pub fn scroll(&mut self, KeyEvent(code, _): KeyEvent, page: usize) -> bool {
        self.top = match code {
            KeyCode::Up => self.top.saturating_sub(1),
            KeyCode::Down => self.top + 1,
            KeyCode::PageUp => self.top.saturating_sub(page),
            KeyCode::PageDown | KeyCode::Char(' ') => self.top + page,
            _ => return false,
        };
        true
    }
}
