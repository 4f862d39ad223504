//! Runs the editor that `$VISUAL` or `$EDITOR` names, for `]edit`.

use std::io::{self, ErrorKind, IsTerminal};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::{files, signals};

/// Edits text in a temporary file. If the run has to end meanwhile, it is as it was last written.
pub fn edit(name: &str, text: &str) -> io::Result<String> {
    let named = |variable| std::env::var(variable).ok().filter(|editor| !editor.trim().is_empty());
    let editor = named("VISUAL").or_else(|| named("EDITOR")).ok_or(ErrorKind::Unsupported)?;
    let folder = tempfile::Builder::new().prefix("aplomb-").tempdir()?;
    // Windows takes some names, such as `aux.apl` and `con.apl`, for devices.
    let start = if cfg!(windows) { "edit-" } else { "" };
    let file = folder.path().join(format!("{start}{name}.apl"));
    std::fs::write(&file, text)?;
    // Piped input is APL, and not for the editor.
    let input = if io::stdin().is_terminal() { Stdio::inherit() } else { Stdio::null() };
    let mut child = command(&editor, &file).stdin(input).spawn()?;
    let status = loop {
        match child.try_wait()? {
            None if signals::ending().is_none() => std::thread::sleep(Duration::from_millis(10)),
            status => break status,
        }
    };
    match status {
        Some(status) if !status.success() && signals::ending().is_none() => {
            return Err(io::Error::other(format!("{editor} failed ({status})")));
        }
        Some(_) => {}
        None => drop(child.kill()),
    }
    let bytes = files::read(&file)?;
    // One bad character is no reason to lose the rest.
    Ok(aplomb::text_of(&bytes, name)
        .unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into_owned()))
}

/// The setting may have arguments and quotes in it, which are for a shell to read.
#[cfg(unix)]
fn command(editor: &str, file: &Path) -> Command {
    let mut command = Command::new("/bin/sh");
    let is_program = Path::new(editor).is_file();
    let line = if is_program { "exec \"$0\" \"$1\"".into() } else { format!("{editor} \"$1\"") };
    command.args(["-c", &line, editor]).arg(file);
    command
}

/// Only `cmd` finds a program such as `code.cmd` by its bare name.
#[cfg(windows)]
fn command(editor: &str, file: &Path) -> Command {
    use std::os::windows::process::CommandExt;
    let editor = if Path::new(editor).is_file() { &format!("\"{editor}\"") } else { editor };
    let mut command = Command::new("cmd.exe");
    // `/s` takes off just the outer quotes. The path is in a variable, so a `%` in it is left alone.
    command.raw_arg(format!("/d /s /c \"{editor} \"%APLOMB_FILE%\"\"")).env("APLOMB_FILE", file);
    command
}
