//! Shows pictures: in colour, in the place of an earlier one, or as an animation.

use std::io;

use crossterm::cursor::MoveToPreviousLine;
use crossterm::terminal::{Clear, ClearType};
use rustyline::{KeyCode, KeyEvent, Modifiers};

use super::super::{output, signals};
use super::colour::{BAR, paint};
use super::pager::Heard;
use super::{Console, dumb, size};
use aplomb::{Colours, Figure};

const PLAYING: &str = "Space: pause   ← →: step   q: leave";
const PAUSED: &str = "Space: play   ← →: step   q: leave";

/// The picture that is just above the cursor.
pub struct Latest {
    name: Option<String>,
    rows: usize,
    columns: usize,
}

fn colours() -> Colours {
    match std::env::var("COLORTERM").as_deref() {
        _ if !super::colour::is_wanted() || dumb::is_in_use() => Colours::None,
        Ok("truecolor" | "24bit") => Colours::Any,
        _ => Colours::Indexed,
    }
}

impl Console {
    pub fn show_figure(&mut self, figure: &Figure) -> io::Result<()> {
        self.close_line();
        let old = self
            .latest
            .take()
            .filter(|old| old.name.is_some() && old.name.as_deref() == figure.name());
        if self.reader.is_none() {
            return (0..figure.frames()).try_for_each(|frame| self.draw(figure, frame, None));
        }
        self.draw(figure, 0, old)?;
        if figure.frames() > 1 { self.play(figure) } else { Ok(()) }
    }

    /// Draws over an old picture, if all of that is still on the screen. It goes line by line,
    /// since to wipe it first would flicker.
    fn draw(&mut self, figure: &Figure, frame: usize, old: Option<Latest>) -> io::Result<()> {
        let screen = size();
        let mut text = figure.to_terminal(frame, screen, colours());
        let rows = text.lines().count();
        if let Some(old) =
            old.filter(|old| (1..screen.rows).contains(&old.rows) && old.columns == screen.columns)
        {
            let wiped = text.replace('\n', &format!("\n{}", Clear(ClearType::CurrentLine)));
            let (up, rest) =
                (MoveToPreviousLine(old.rows as u16), Clear(ClearType::FromCursorDown));
            text = format!("{up}{}{wiped}{rest}", Clear(ClearType::CurrentLine));
        } else {
            self.note_output(&text);
        }
        self.latest =
            Some(Latest { name: figure.name().map(Into::into), rows, columns: screen.columns });
        output::write(&text).and_then(|()| output::flush())
    }

    /// At the REPL it goes round until it is left. If more is waiting to run, it plays only once.
    fn play(&mut self, figure: &Figure) -> io::Result<()> {
        use KeyCode::*;
        let (count, is_once) = (figure.frames(), self.pager.is_none() || self.has_pasted_lines());
        // Only on Unix can a wait for a key be given up.
        let (mut frame, mut is_playing) = (0, cfg!(unix));
        while !self.interrupt.is_raised() && signals::ending().is_none() {
            let keys: String = if is_playing { PLAYING } else { PAUSED }
                .chars()
                .take(size().columns.saturating_sub(1))
                .collect();
            let old = self.latest.take();
            let heard =
                self.listen(&keys, &paint(&keys, BAR), is_playing.then(|| figure.frame_time()));
            self.latest = old;
            super::wipe(&keys);
            let key = match heard {
                None if !is_playing || is_once && frame + 1 == count => break,
                None => Right,
                Some(Heard::Key(key)) if key == KeyEvent::ctrl('C') && is_once => {
                    self.interrupt.raise();
                    break;
                }
                Some(Heard::Key(
                    KeyEvent(Char('q' | 'Q') | Esc | Enter, _) | KeyEvent(Char(_), Modifiers::CTRL),
                )) => break,
                Some(Heard::Key(KeyEvent(Char(' '), _))) => {
                    is_playing = !is_playing && cfg!(unix);
                    continue;
                }
                // This is the start of the next line.
                Some(heard @ (Heard::Paste(_) | Heard::Key(KeyEvent(Char(_), _)))) => {
                    self.kept = Some(heard);
                    break;
                }
                Some(Heard::Key(key)) => {
                    is_playing = false;
                    key.0
                }
            };
            frame = match key {
                Right | Down => (frame + 1) % count,
                Left | Up => (frame + count - 1) % count,
                Home => 0,
                End => count - 1,
                _ => frame,
            };
            let old = self.latest.take();
            self.draw(figure, frame, old)?;
        }
        Ok(())
    }
}
