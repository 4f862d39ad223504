//! `]demo`: runs a script a step at a time, for a lecture.
//!
//! A step is one statement, definition or command, with the comments above it. An empty line takes
//! the next step, and any other line runs as usual, so that a question can be answered on the way.

use super::input::Lines;
use super::{Session, Status};
use crate::base::error::{Error, Kind, Result};
use crate::store::find;
use crate::syntax::{Chunk, SyntaxTree, command_words};
use crate::view::View;
use crate::view::figure::legible;

pub struct Demo {
    file: String,
    lines: Vec<String>,
    /// The line that the next step starts at, counted from 0.
    next: usize,
    /// The same for each step that has been taken.
    taken: Vec<usize>,
}

impl Demo {
    fn place(&self) -> String {
        let line = self.next
            + self.lines[self.next..].iter().take_while(|it| it.trim().is_empty()).count();
        format!(
            "{}: Enter shows and runs line {} of {}. ]demo stop ends it.",
            self.file,
            line + 1,
            self.lines.len()
        )
    }
}

impl Session {
    /// Whether an empty line would take the next step of a `]demo`.
    pub fn is_demo_waiting(&self) -> bool {
        self.demo.is_some() && !self.typed.is_waiting() && !self.vm.is_paused_in_trace()
    }

    pub(super) fn demo_command(&mut self, argument: &str) -> Result<()> {
        let argument = command_words(argument).join(" ");
        match (&argument[..], &mut self.demo) {
            ("" | "stop" | "back", None) => {
                return Err(Error::value("no demo is running").with_hint("]demo FILE starts one."));
            }
            ("", Some(_)) => {}
            ("stop", Some(_)) => self.demo = None,
            ("back", Some(demo)) => demo.next = demo.taken.pop().unwrap_or(demo.next),
            (name, _) => self.demo = Some(self.open_demo(name)?),
        }
        self.vm.say(&self.demo.as_ref().map_or("The demo is stopped.".into(), Demo::place));
        Ok(())
    }

    fn open_demo(&mut self, name: &str) -> Result<Demo> {
        let found = find::find(&mut *self.vm.host, name).map_err(|error| match error.kind {
            Kind::FileName => Error::new(Kind::FileName, format!("there is no script {name}")),
            _ => error,
        })?;
        let text = find::as_script(&found.text, &found.file)?;
        let mut lines: Vec<String> = text.trim_end().lines().map(Into::into).collect();
        lines.iter_mut().take(1).filter(|first| first.starts_with("#!")).for_each(String::clear);
        if lines.iter().all(|line| line.trim().is_empty()) {
            return Err(Error::domain(format!("{} has no lines to show", found.file)));
        }
        Ok(Demo { file: found.file, lines, next: 0, taken: Vec::new() })
    }

    pub(super) fn take_demo_step(&mut self) -> Status {
        let Some(mut demo) = self.demo.take() else { return Status::Done };
        let start = demo.next;
        let gathered = self.gather_step(&mut demo);
        let shown = self.vm.show_view(&View::Input(unindented(&demo.lines[start..demo.next])));
        let gathered = shown.and(gathered);
        let ending =
            (demo.next == demo.lines.len()).then(|| format!("That is the end of {}.", demo.file));
        // The step may itself be a `]demo`.
        self.demo = ending.is_none().then_some(demo);
        let status = match gathered {
            Ok(Some(chunk)) => self.run_typed(chunk),
            other => self.conclude(other.map(drop)),
        };
        if let Some(ending) =
            ending.filter(|_| self.demo.is_none() && !matches!(status, Status::Off(_)))
        {
            self.vm.say(&ending);
        }
        status
    }

    /// Moves on by a step, and gives what its lines make.
    fn gather_step(&mut self, demo: &mut Demo) -> Result<Option<Chunk>> {
        demo.taken.push(demo.next);
        let mut lines = Lines::default();
        while let Some(line) = demo.lines.get(demo.next) {
            demo.next += 1;
            if (lines.is_waiting() || SyntaxTree::new(lines.code(line)).has_code())
                && let Some(chunk) = self.gather(&mut lines, line, false)?
            {
                return Ok(Some(chunk));
            }
        }
        Ok(lines.finish())
    }
}

/// Lines without the blank ones before them, or the blanks that they all start with.
fn unindented(lines: &[String]) -> String {
    let lines: Vec<String> = lines.iter().map(|line| legible(line)).collect();
    textwrap::dedent(&lines.join("\n")).trim_matches('\n').into()
}
