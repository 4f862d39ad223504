//! A terminal that cannot move its cursor: whole lines come in, and `)ed` goes by line numbers.

use super::super::output;
use super::Reply;
use super::help::Help;
use aplomb::Interrupt;
use aplomb::Keyboard;

const INSTRUCTIONS: &str = "\
Type a line to add it at the end. [2] TEXT replaces line 2, [2.5] TEXT goes in after it, \
and [2] alone removes it. ∇ or Escape, then Enter, fixes the text. Ctrl-C abandons it. \
F1, then Enter, shows the key map, and ]help ⍴ adds the help for a glyph.";

/// What terminals send for F1.
const F1: [&str; 3] = ["\x1bOP", "\x1b[11~", "\x1b[[A"];

/// The terminals that rustyline does not drive.
pub fn is_in_use() -> bool {
    // A console shows escape sequences as text until it is asked to obey them, as this does. Git
    // Bash's window may not be a console at all, and then it has no size.
    #[cfg(windows)]
    if !crossterm::ansi_support::supports_ansi() || terminal_size::terminal_size().is_none() {
        return true;
    }
    let name = std::env::var("TERM").unwrap_or_default().to_ascii_lowercase();
    ["dumb", "emacs", "cons25"].contains(&name.as_str())
}

pub fn read(prompt: &str, keyboard: Keyboard, interrupt: &Interrupt) -> Reply {
    output::show(prompt);
    let mut line = Vec::new();
    loop {
        match next_byte(interrupt) {
            Ok(b'\n') => break,
            Ok(byte) => line.push(byte),
            Err(Reply::End) if !line.is_empty() => break,
            Err(reply) => {
                output::show("\n");
                return reply;
            }
        }
    }
    Reply::Line(keyboard.as_typed(String::from_utf8_lossy(&line).trim_end_matches('\r')))
}

/// A signal does not end a read, so this reads only once there is something there.
#[cfg(unix)]
fn next_byte(interrupt: &Interrupt) -> Result<u8, Reply> {
    use nix::poll::{PollFd, PollFlags, poll};
    use std::os::fd::AsFd;
    let (stdin, mut byte) = (std::io::stdin(), [0]);
    while !interrupt.is_raised() {
        match poll(&mut [PollFd::new(stdin.as_fd(), PollFlags::POLLIN)], 50_u8) {
            Ok(0) | Err(nix::Error::EINTR) => {}
            Ok(_) if nix::unistd::read(&stdin, &mut byte) == Ok(1) => return Ok(byte[0]),
            _ => return Err(Reply::End),
        }
    }
    Err(Reply::Cancelled)
}

#[cfg(not(unix))]
fn next_byte(interrupt: &Interrupt) -> Result<u8, Reply> {
    let mut byte = [0];
    match std::io::Read::read(&mut std::io::stdin(), &mut byte) {
        _ if interrupt.is_raised() => Err(Reply::Cancelled),
        Ok(1) => Ok(byte[0]),
        _ => Err(Reply::End),
    }
}

/// Edits text with the lines that `read` gives. Also tells whether it was abandoned.
pub fn edit(
    text: &str,
    reason: Option<&str>,
    keyboard: Keyboard,
    mut read: impl FnMut(&str) -> Reply,
) -> (String, bool) {
    let mut lines: Vec<(f64, String)> =
        (0..).map(f64::from).zip(text.lines().map(Into::into)).collect();
    output::show(&reason.map(|reason| format!("{reason}\n")).unwrap_or_default());
    output::show(&super::wrapped(INSTRUCTIONS));
    let label = |number: f64| format!("{:6}", format!("[{number}]"));
    lines.iter().for_each(|(number, line)| output::show(&format!("{}{line}\n", label(*number))));
    loop {
        let next = lines.last().map_or(0.0, |last| last.0.floor() + 1.0);
        let typed = match read(&label(next)) {
            Reply::Line(typed) if !["∇", "\x1b"].contains(&typed.trim()) => typed,
            reply => {
                let lines: Vec<_> = lines.into_iter().map(|line| line.1).collect();
                return (lines.join("\n"), matches!(reply, Reply::Cancelled));
            }
        };
        if let Some(help) = help_asked(&typed, keyboard) {
            output::show(&help.text(super::size().columns.saturating_sub(1)));
            continue;
        }
        let (number, line) = numbered(&typed).unwrap_or((next, &typed));
        lines.retain(|old| old.0 != number);
        if !line.is_empty() {
            lines.insert(lines.partition_point(|old| old.0 < number), (number, line.into()));
        }
    }
}

/// The help that a line asks for, with `]help`, with `]keyboard`, or with F1 after a glyph.
fn help_asked(line: &str, keyboard: Keyboard) -> Option<Help> {
    if let Some((before, _)) = F1.iter().find_map(|key| line.split_once(key)) {
        return Some(Help::at(before, before.len(), keyboard));
    }
    let (command, topic) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
    let topic = Some(topic.trim().to_string()).filter(|topic| !topic.is_empty());
    let is_asking = ["]help", "]keyboard"].iter().any(|it| it.eq_ignore_ascii_case(command));
    is_asking.then(|| Help::on(topic, keyboard))
}

fn numbered(line: &str) -> Option<(f64, &str)> {
    let (number, rest) = line.trim_start().strip_prefix('[')?.split_once(']')?;
    Some((number.parse().ok().filter(|number: &f64| number.is_finite())?, rest.trim()))
}
