//! Guesses what was meant by a line that failed, from its look and from the workspace.
//!
//! A primitive sees only values, and gives the hints that those suggest. The ones here can also see
//! the text and the names, so they come first.

mod dfns;
mod dinput;
mod habits;
mod indices;
mod languages;
mod line;
mod locals;
mod names;
mod notes;
mod operands;
mod remarks;
mod rewrites;
mod spelling;
mod tacit;
mod windows;
mod workspaces;

use std::rc::Rc;

pub use dinput::Dinput;
pub use line::Line;
pub use remarks::{Noted, notes_on};
pub use spelling::{did_you_mean, nearest};

use super::commands::{self, ABSENT, Command};
use super::keyboard::Keyboard;
use crate::base::error::{Cause, Error, Kind, Result};
use crate::base::source::{Origin, Site, Symbol};
use crate::runtime::{Binding, Context, Namespace, Space};
use crate::syntax::{CommandLine, Mark};
use crate::vm::{FailedCall, Vm};

/// A longer line than this was made by a program, and so has no slips of the pen.
pub const LONGEST_LINE: usize = 1 << 16;

/// No one types a longer line by hand. A rule that looks around from every word stops at this.
const LONGEST_TYPED: usize = 1000;

/// A line that failed, and all that is known about it.
struct Mistake<'a> {
    error: &'a Error,
    line: Line<'a>,
    /// The place in the line of the word over the caret.
    caret: isize,
    /// Whether the line is in no function and no `⍎`, so that it might have been a command.
    is_top_level: bool,
    is_paused: bool,
    /// The namespace that it ran in.
    space: &'a Space,
    /// The calls that `)si` shows, which may be those of an earlier error.
    failed: &'a [FailedCall],
    keyboard: Keyboard,
}

/// Each recognises one kind of mistake. The first to do so gives the hint.
const RULES: &[fn(&Mistake) -> Option<String>] = &[
    dinput::bare_header,
    languages::foreign_definition,
    habits::false_jot,
    habits::bare_command,
    habits::stray_character,
    habits::foreign_symbol,
    habits::equals_for_assignment,
    unpaired,
    languages::slice_behind_error,
    names::undefined,
    names::system_name,
    names::keyword,
    operands::swallowed_behind_error,
    tacit::unbracketed_test,
    tacit::slash_behind_error,
    rewrites::right_to_left,
    rewrites::nested_shape,
    windows::short_by_windows,
    indices::sorted_matrix,
    indices::missing_slots,
    indices::mask_as_index,
    indices::path_for_index,
    indices::axes_from_zero,
    indices::commuted_selection,
    dfns::method_behind_error,
    notes::behind_error,
];

pub fn for_error(vm: &Vm, keyboard: Keyboard, error: &Error) -> Option<String> {
    use Kind::*;
    let is_a_slip = matches!(error.kind, Syntax | Value | Domain | Index | Rank | Length | Nonce);
    let site = error.site.as_ref().filter(|_| is_a_slip && !error.signalled);
    site.and_then(|site| recognise(vm, keyboard, error, site)).or_else(|| error.hint.clone())
}

fn recognise(vm: &Vm, keyboard: Keyboard, error: &Error, site: &Site) -> Option<String> {
    let (text, at) = site.line();
    if text.len() > LONGEST_LINE {
        return None;
    }
    let home = error.calls.first().and_then(|call| Namespace::numbered(call.home));
    let space = home.unwrap_or_else(|| vm.space().clone());
    let failed = &vm.failed().list[..];
    let mut line = Line::new(text, &space);
    if line.mark(0) == Mark::Command {
        return None;
    }
    if failed.first().is_some_and(|first| Rc::ptr_eq(&first.call.site.source, &site.source)) {
        line.locals = failed.iter().flat_map(|call| &call.locals).collect();
    }
    let is_top_level = error.calls.len() <= 1 && !matches!(site.source.origin, Origin::Execute);
    let caret = line.place_of(at);
    let mistake = Mistake {
        error,
        line,
        caret,
        is_top_level,
        is_paused: vm.is_paused(),
        space: &space,
        failed,
        keyboard,
    };
    RULES.iter().find_map(|rule| rule(&mistake))
}

/// The same for an error that has been found by reading. The names have stand-ins for their values.
pub fn for_unrun(
    space: &Space,
    locals: &[(Symbol, Binding)],
    is_top_level: bool,
    keyboard: Keyboard,
    error: &Error,
) -> Option<String> {
    let (text, at) = error.site.as_ref()?.line();
    let mut line = Line::new(Some(text).filter(|it| it.len() <= LONGEST_TYPED)?, space);
    line.locals = locals.iter().collect();
    let (caret, is_paused, failed) = (line.place_of(at), false, &[]);
    let mistake = Mistake { error, line, caret, is_top_level, is_paused, space, failed, keyboard };
    RULES.iter().find_map(|rule| rule(&mistake))
}

/// Until its brackets pair up, a line has no shape for the later rules to go by.
fn unpaired(Mistake { error, .. }: &Mistake) -> Option<String> {
    error.hint.clone().filter(|_| error.cause == Cause::Unpaired)
}

/// A glyph, and how to type it unless it is on every keyboard.
fn with_key(glyph: char, keyboard: Keyboard) -> String {
    match keyboard.key_of(glyph).filter(|_| !glyph.is_ascii()) {
        Some(key) => format!("{glyph} (type {}{key})", keyboard.prefix()),
        None => glyph.into(),
    }
}

/// The command that a line names. If there is none, the error says what was probably meant.
pub fn known_command(CommandLine { word, name, .. }: &CommandLine) -> Result<Command> {
    Command::named(name).ok_or_else(|| match ABSENT.iter().find(|absent| absent.0 == name) {
        Some((_, feature)) => Error::nonce(&format!("{feature}, so it has no {name}")),
        None => Error::syntax(format!("there is no command {}{word}", &name[..1]))
            .with_hint(for_command(name)),
    })
}

/// The hint for a command that does not exist. Its name is in lower case, with its bracket.
fn for_command(name: &str) -> String {
    let word = name.trim_start_matches([')', ']']);
    let words = nearest(word, commands::names().map(|known| &known[1..]));
    let mut near: Vec<&str> =
        commands::names().filter(|known| words.contains(&&known[1..])).collect();
    let has_same_bracket = |known: &&str| name.starts_with(&known[..1]);
    if near.iter().any(has_same_bracket) {
        near.retain(has_same_bracket);
    }
    match habits::command_called(word).map_or(near, |command| vec![command]) {
        meant if meant.is_empty() => "]help commands lists the commands.".into(),
        meant => did_you_mean(&meant),
    }
}
