//! Puts the terminal's modes right after a signal from outside, which the line editor never sees.

use std::io::stdin;
use std::sync::Mutex;
use std::time::Duration;

use nix::sys::termios::{SetArg, SpecialCharacterIndices, Termios, tcgetattr, tcsetattr};

use super::super::output;
use super::keys::Keys;
use super::screen;

/// Ask the terminal to mark pasted text, and to stop doing so.
const MARK_PASTES: &str = "\x1b[?2004h";
const PLAIN_PASTES: &str = "\x1b[?2004l";

struct Modes {
    /// As they were before the line editor started on this line.
    cooked: Option<Termios>,
    /// As the line editor has them.
    raw: Option<Termios>,
    /// What has the editor of `)ed`, if that is open.
    editing: Option<Keys>,
}

static MODES: Mutex<Modes> = Mutex::new(Modes { cooked: None, raw: None, editing: None });

/// To be called before the line editor starts.
pub fn note_cooked(keys: &Keys) {
    let editing = keys.state().editor.is_some().then(|| keys.clone());
    if let Ok(mut modes) = MODES.lock() {
        *modes = Modes { cooked: tcgetattr(stdin()).ok(), raw: None, editing };
    }
}

/// To be called once it has.
pub fn note_raw() {
    if let Ok(mut modes) = MODES.lock()
        && modes.raw.is_none()
    {
        modes.raw = tcgetattr(stdin()).ok();
    }
}

/// Chooses how long the line editor waits for a key, if not for ever. If none comes, its read ends.
pub fn wait_for_keys(patience: Option<Duration>) {
    if let Ok(mut modes) = tcgetattr(stdin()) {
        modes.control_chars[SpecialCharacterIndices::VMIN as usize] = patience.is_none().into();
        let tenths = patience.unwrap_or_default().as_millis() / 100;
        modes.control_chars[SpecialCharacterIndices::VTIME as usize] = tenths as u8;
        let _ = tcsetattr(stdin(), SetArg::TCSANOW, &modes);
    }
}

/// After a stop and `fg`, in which the shell has put in its own modes.
pub fn resume() {
    let Ok((Some(raw), editing)) = MODES.lock().map(|it| (it.raw.clone(), it.editing.clone()))
    else {
        return;
    };
    let _ = tcsetattr(stdin(), SetArg::TCSANOW, &raw);
    output::show(MARK_PASTES);
    if let Some(keys) = editing
        && let Some(editor) = &mut keys.state().editor
    {
        editor.redraw();
    }
}

/// Before the process dies in the middle of a line.
pub fn restore() {
    if let Ok(Modes { cooked: Some(cooked), editing, .. }) = MODES.lock().as_deref() {
        let _ = tcsetattr(stdin(), SetArg::TCSANOW, cooked);
        output::show(PLAIN_PASTES);
        if editing.is_some() { screen::leave() } else { output::show("\n") }
    }
}
