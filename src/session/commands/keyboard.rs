//! `]keyboard`, which draws the map of glyphs, or changes the layout or the prefix key.

use crate::base::error::{Error, Result};
use crate::session::Session;
use crate::tools::keyboard::{Keyboard, LAYOUTS, Layout};

pub fn keyboard(session: &mut Session, argument: &str) -> Result<()> {
    if argument.is_empty() {
        return session.vm.show_blocks(session.keyboard.map());
    }
    let (word, rest) = argument.split_once(' ').unwrap_or((argument, ""));
    let (old, layout) = (session.keyboard, Layout::named(word));
    let new = match (layout, rest.trim()) {
        (Some(layout), "") => old.moved_to(layout),
        (Some(layout), rest) => with_prefix(old.moved_to(layout), rest)?,
        (None, _) if is_reset(argument) => Keyboard::default(),
        (None, _) => with_prefix(old, argument)?,
    };
    session.keyboard = new;
    let lasting = if new.keep(&mut *session.vm.host) { ", in later runs too" } else { "" };
    let (key, name) = (new.prefix(), new.layout());
    session.vm.say(&match layout.is_some() || name != old.layout() {
        true => {
            format!("The layout is now {name}{lasting}. Its prefix key is {key}: {key}r gives ⍴.")
        }
        false => format!("The prefix key is now {key}{lasting}: {key}r gives ⍴."),
    });
    if let Some(other) = new.easier_prefix() {
        session.vm.say(&format!(
            "{key} and a blank is {key} itself. If that is awkward, try ]keyboard -prefix={other}"
        ));
    }
    Ok(())
}

fn is_reset(word: &str) -> bool {
    word.trim_start_matches('-').eq_ignore_ascii_case("reset")
}

/// The keyboard for `-prefix=§`, `prefix §`, `§` or `-prefix=reset`.
fn with_prefix(keyboard: Keyboard, argument: &str) -> Result<Keyboard> {
    let key = match argument.trim_start_matches('-').split_at_checked("prefix".len()) {
        Some((word, rest)) if word.eq_ignore_ascii_case("prefix") => {
            rest.strip_prefix('=').unwrap_or(rest).trim()
        }
        _ if argument.len() > 1 && argument.bytes().all(|c| c.is_ascii_alphabetic()) => {
            return Err(no_layout(argument));
        }
        _ => argument,
    };
    if is_reset(key) {
        return Ok(keyboard.with_usual_prefix());
    }
    let unquoted = key.strip_prefix('\'').and_then(|key| key.strip_suffix('\''));
    let chosen = unquoted.unwrap_or(key).parse().ok().and_then(|key| keyboard.with_prefix(key));
    chosen.ok_or_else(|| {
        Error::domain(format!("{argument} cannot be the prefix key")).with_hint(
            "Choose one key that is not a letter, a digit, ' or ], as in ]keyboard -prefix=§",
        )
    })
}

fn no_layout(name: &str) -> Error {
    let names = LAYOUTS.map(|layout| layout.name).join(", ");
    Error::domain(format!("there is no layout {name}"))
        .with_hint(format!("The layouts are {names}. For a prefix key, write ]keyboard -prefix=§"))
}
