//! `--lint` and `--format`, which read files of APL and run nothing.

use std::io;
use std::path::{Path, PathBuf};

use aplomb::{Document, Keyboard, Problem, Severity};
use walkdir::{DirEntry, WalkDir};

use super::super::lines::Lines;
use super::{BAD_CALL, files, output, replace};

#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Lint,
    Format,
    /// Says which files `Format` would change.
    Check,
}

/// Gives the exit status. Trouble with one file does not keep the others from being done.
pub fn run(task: Task, paths: &[PathBuf], keyboard: Keyboard) -> u8 {
    let files = paths.iter().flat_map(|path| sources_at(path));
    let status = files.map(|file| one(task, &file, keyboard)).max().unwrap_or(0);
    let _ = output::flush();
    status
}

/// A folder stands for the APL in it. With none there, it stays, to be reported.
fn sources_at(path: &Path) -> Vec<PathBuf> {
    let is_shown =
        |it: &DirEntry| it.depth() == 0 || !it.file_name().to_string_lossy().starts_with('.');
    let is_source = |it: &DirEntry| {
        it.path().is_file() && Document::is_source(&it.file_name().to_string_lossy())
    };
    let entries =
        WalkDir::new(path).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_shown);
    let found: Vec<PathBuf> =
        entries.flatten().filter(is_source).map(DirEntry::into_path).collect();
    if found.is_empty() { vec![path.into()] } else { found }
}

fn one(task: Task, path: &Path, keyboard: Keyboard) -> u8 {
    let name = path.display().to_string();
    let bytes = match files::read_argument(path) {
        Ok(bytes) => bytes,
        Err(_) if path.is_dir() => {
            output::message(&format!("aplomb: there are no APL files in {name}\n"));
            return BAD_CALL;
        }
        Err(why) => {
            output::message(&format!("aplomb: cannot read {name}: {why}\n"));
            return BAD_CALL;
        }
    };
    let done = aplomb::text_of(&bytes, &name).and_then(|text| match task {
        Task::Lint => Ok(lint(&name, &text, keyboard)),
        _ => format(task, path, &bytes, keyboard),
    });
    done.unwrap_or_else(|error| {
        output::message(&format!("{error}\n"));
        1
    })
}

fn lint(name: &str, text: &str, keyboard: Keyboard) -> u8 {
    let (problems, lines) = (Document::new(name, text).problems(keyboard), Lines::of(text));
    for problem in &problems {
        let _ = output::write(&described(name, text, &lines, problem));
    }
    problems.iter().any(|problem| problem.severity == Severity::Error).into()
}

/// One line, in the form that compilers use and editors read.
fn described(name: &str, text: &str, lines: &Lines, problem: &Problem) -> String {
    let (line, column) = lines.place_of(text, problem.bytes.start, |_| 1);
    let severity = match problem.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        _ => "note",
    };
    let hint = problem.hint.as_ref().map(|hint| format!(". Hint: {hint}")).unwrap_or_default();
    let words = format!("{}{hint}", problem.message).replace(char::is_control, " ");
    format!("{name}:{}:{}: {severity}: {words}\n", line + 1, column + 1)
}

fn format(task: Task, path: &Path, bytes: &[u8], keyboard: Keyboard) -> Result<u8, aplomb::Error> {
    let (name, mut status) = (path.display().to_string(), 0);
    let formatted = aplomb::rewritten(bytes, &name, |text| {
        Document::new(&name, text).formatted(keyboard).unwrap_or_else(|problem| {
            output::message(&described(&name, text, &Lines::of(text), &problem));
            output::message(&format!("aplomb: {name} does not parse, so it is left as it is\n"));
            status = 1;
            text.into()
        })
    })?;
    let written = match task {
        Task::Format if name == "-" => io::Write::write_all(&mut io::stdout(), &formatted),
        _ if formatted == bytes => Ok(()),
        Task::Format => replace::replace(path, &formatted),
        _ => {
            status = 1;
            output::write(&format!("{name} is not formatted\n"))
        }
    };
    if let Err(why) = written {
        output::message(&format!("aplomb: cannot write {name}: {why}\n"));
        return Ok(BAD_CALL);
    }
    Ok(status)
}
