//! Runs lines as they come: statements, definitions, namespace scripts and commands.

use std::rc::Rc;

use super::definition::OpenDefinition;
use super::{Session, Status, commands};
use crate::base::error::{Error, Kind, Result};
use crate::base::source::{Origin, Site, Source, Span};
use crate::runtime::{Context, Order, Outcome};
use crate::store::find;
use crate::syntax::{Chunk, ChunkKind, Collector, Definition, Opening, without_dinput};
use crate::system::copy;
use crate::tools::commands::Command;
use crate::tools::{debug, hints};
use crate::vm::{Resume, Run, Stopped};

/// Gathers lines into chunks.
#[derive(Clone, Default)]
pub struct Lines {
    pub collector: Collector,
    pub definition: Option<OpenDefinition>,
    pub dinput: hints::Dinput,
}

impl Lines {
    pub fn is_waiting(&self) -> bool {
        self.definition.is_some() || self.collector.waiting_for().is_some()
    }

    /// A line without any `]dinput` that starts a chunk.
    pub fn code<'a>(&self, line: &'a str) -> &'a str {
        if self.is_waiting() { line } else { without_dinput(line) }
    }

    /// Whether this line would leave nothing open.
    pub fn is_completed_by(&self, line: &str) -> bool {
        let line = self.code(line);
        match (&self.definition, Opening::of(line)) {
            (Some(open), _) => open.editor.closes_at(line).is_some(),
            (_, Some(opening)) if !self.is_waiting() => opening.is_closed(),
            _ => self.collector.clone().push(line).is_some(),
        }
    }

    /// Gives up waiting, and returns what has been gathered.
    pub fn finish(&mut self) -> Option<Chunk> {
        let definition =
            self.definition.take().map(|open| Chunk { is_whole: false, ..open.chunk() });
        definition.or_else(|| self.collector.finish())
    }
}

/// What these show is their result, when they are called through `⎕SE.UCMD`.
const WITH_RESULTS: [Command; 7] = [
    Command::ChangeFolder,
    Command::Definitions,
    Command::Disp,
    Command::Display,
    Command::Map,
    Command::Represent,
    Command::Runtime,
];

/// The commands that give up the calls that are waiting for input to `⎕`.
const ENDING_COMMANDS: [Command; 6] = [
    Command::Clear,
    Command::Continue,
    Command::Load,
    Command::LoadOnly,
    Command::Off,
    Command::Reset,
];

/// The commands that matter in a file that is being copied from.
const BUILDING_COMMANDS: [Command; 10] = [
    Command::LinkImport,
    Command::LinkCreate,
    Command::Clear,
    Command::Copy,
    Command::ProtectedCopy,
    Command::Load,
    Command::LoadOnly,
    Command::Erase,
    Command::MakeSpace,
    Command::ChangeSpace,
];

fn is_among(line: &str, commands: &[Command]) -> bool {
    Command::in_line(line).is_some_and(|command| commands.contains(&command))
}

/// Why a text is being run.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Show,
    /// The last outcome is returned rather than shown.
    Evaluate,
    /// It is a workspace: its comments are kept, and `)off` ends only the text.
    Load,
}

/// Counts how deep something is, and stays right even if a panic unwinds it.
#[derive(Default)]
pub struct Depth(Rc<()>);

impl Depth {
    pub fn get(&self) -> usize {
        Rc::strong_count(&self.0) - 1
    }

    /// Adds one, until the result is dropped.
    pub fn deeper(&self) -> Depth {
        Depth(self.0.clone())
    }
}

impl Session {
    /// Runs every chunk of a text until one fails.
    pub(super) fn run_lines(
        &mut self,
        text: &str,
        origin: &Origin,
        purpose: Purpose,
    ) -> Result<Outcome> {
        copy::check_file_depth(self.store.running.get())?;
        let _running = self.store.running.deeper();
        let mut lines = Lines::default();
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let mut rest = text.trim_end().lines().enumerate().peekable();
        while let Some((number, line)) = rest.next() {
            let line = if number == 0 && line.starts_with("#!") { "" } else { line };
            let is_last = rest.peek().is_none();
            let gathered = self.gather(&mut lines, line, false)?;
            let Some(chunk) = gathered.or_else(|| is_last.then(|| lines.finish())?) else {
                continue;
            };
            if purpose == Purpose::Load {
                self.store.notes.read(&chunk, line);
                if find::is_off(&chunk.text) {
                    break;
                }
            }
            match self.run_chunk(chunk, origin).map_err(|error| lines.dinput.blame(error))? {
                outcome if is_last && purpose == Purpose::Evaluate => return Ok(outcome),
                _ if self.is_copying() => {}
                outcome => self.show(outcome)?,
            }
        }
        Ok(Outcome::Nothing)
    }

    /// Adds a line to those that are waiting, and returns the chunk that it completes. `∇NAME`
    /// reopens a function only if it `is_typed`, since a script may well define one afresh.
    pub(super) fn gather(
        &mut self,
        lines: &mut Lines,
        line: &str,
        is_typed: bool,
    ) -> Result<Option<Chunk>> {
        lines.dinput.follow(line, lines.code(line));
        let mut line = lines.code(line);
        let opening = Opening::of(line).filter(|it| is_typed || !it.rest.is_empty());
        if let Some(opening) = opening.filter(|_| !lines.is_waiting()) {
            lines.definition = Some(self.open_definition(&opening)?);
            line = opening.rest;
            if line.is_empty() {
                lines.collector.skip_line();
                return Ok(None);
            }
        }
        let Some(open) = &mut lines.definition else { return Ok(lines.collector.push(line)) };
        lines.collector.skip_line();
        let closed = self.edit_line(open, line)?;
        if closed.is_some() {
            lines.definition = None;
        }
        Ok(closed)
    }

    pub(super) fn run_typed(&mut self, chunk: Chunk) -> Status {
        self.run_entered(chunk, true)
    }

    /// If it `was_typed`, nothing else has its text, so a definition that fails is kept for `)ed`.
    pub(super) fn run_entered(&mut self, chunk: Chunk, was_typed: bool) -> Status {
        let (kind, text) = (chunk.kind, chunk.text.clone());
        if kind == ChunkKind::Function
            && was_typed
            && chunk.is_whole
            && let Err(error) = self.refuse_emptying(&text)
        {
            return self.conclude(Err(error));
        }
        let failures = self.vm.debugger.failures;
        let outcome =
            self.run_chunk(chunk, &Origin::Session).and_then(|outcome| self.show(outcome));
        let has_call_failed = self.vm.debugger.failures > failures;
        match &outcome {
            _ if has_call_failed => self.note_slip(None),
            Err(error) if kind == ChunkKind::Statement => {
                self.note_slip(error.kind.can_be_trapped().then(|| (text.clone(), error.clone())))
            }
            _ => {}
        }
        if outcome.is_ok() {
            self.noted.remark_on(&mut self.vm, self.keyboard, kind, &text);
        }
        let status = self.conclude(outcome.map_err(|error| self.typed.dinput.blame(error)));
        if (kind, status) == (ChunkKind::Function, Status::Failed)
            && was_typed
            && self.vm.host.is_interactive()
        {
            self.keep_definition(&text);
        }
        if !matches!(status, Status::Off(_))
            && let Err(error) = self.take_stock(&text, has_call_failed)
        {
            return self.conclude(Err(error));
        }
        status
    }

    /// Lets the debugger and the course see what a typed line or an edit has changed.
    pub(super) fn take_stock(&mut self, line: &str, has_call_failed: bool) -> Result<()> {
        // A Ctrl-C that has stopped the line must not stop this too, but a script is to hear of it.
        let was_interrupted = self.vm.interrupt.is_raised();
        self.vm.interrupt.clear();
        self.follow_up(has_call_failed)?;
        match &mut self.learner {
            Some(learner) => learner.notice(&mut self.vm, self.keyboard, line)?,
            None if was_interrupted => self.vm.interrupt.raise(),
            None => {}
        }
        Ok(())
    }

    /// An unpaired bracket costs only its own line: the lines that it swallowed are run after all.
    pub(super) fn finish_typed(&mut self) -> Status {
        let mut status = Status::Done;
        while let Some(mut chunk) = self.typed.finish() {
            let first_line = chunk.text.find('\n').filter(|_| chunk.kind == ChunkKind::Statement);
            let swallowed = first_line.map(|end| chunk.text.split_off(end)).unwrap_or_default();
            status = self.run_typed(chunk);
            for line in swallowed.lines().skip(1) {
                if let off @ Status::Off(_) = self.enter(line) {
                    return off;
                }
            }
        }
        status
    }

    pub(super) fn show(&mut self, outcome: Outcome) -> Result<()> {
        match outcome {
            Outcome::Value(value) => self.vm.show_result(&value),
            _ => Ok(()),
        }
    }

    pub(super) fn run_chunk(&mut self, chunk: Chunk, whole: &Origin) -> Result<Outcome> {
        self.vm.interrupt.watch();
        self.vm.interrupt.poll()?;
        match chunk.kind {
            ChunkKind::Command => self.run_command(chunk, whole).map(|()| Outcome::Nothing),
            _ if self.is_copying() => self.vm.capturing(|vm| vm.run_chunk(chunk, whole)).0,
            ChunkKind::Statement => {
                self.run_source(&Source::new(chunk.text, whole.lines_on(chunk.line)))
            }
            _ => self.vm.run_chunk(chunk, whole),
        }
    }

    fn run_command(&mut self, chunk: Chunk, whole: &Origin) -> Result<()> {
        if self.is_copying() && !is_among(&chunk.text, &BUILDING_COMMANDS) {
            return Ok(());
        }
        let source = Source::new(chunk.text.as_str(), whole.lines_on(chunk.line));
        commands::run(self, &source).map_err(|error| error.at(Site::new(&source, Span::new(0, 0))))
    }

    pub(super) fn run_source(&mut self, source: &Rc<Source>) -> Result<Outcome> {
        self.vm.interrupt.watch();
        let stopped = self.begin_line(Rc::new(Definition::line(source)?));
        self.see_through(stopped)
    }

    /// Takes a run on from where it has stopped, until it ends or pauses.
    pub(super) fn see_through(&mut self, mut stopped: Result<Stopped>) -> Result<Outcome> {
        loop {
            let branch = self.vm.take_branch();
            debug::show_sightings(&mut self.vm)?;
            stopped = match (stopped?, branch) {
                (Stopped::Ended(_), Some(line)) => self.vm.resume_run(Resume::At(line)),
                (Stopped::Ended(outcome), None) => return Ok(outcome),
                (Stopped::Paused, _) => return self.show_pause().map(|()| Outcome::Nothing),
                (Stopped::ForCommand(run, order), _) => self.run_order(*run, order),
            };
        }
    }

    /// Carries out a command for `⎕` or `⎕SE.UCMD`, and goes on with the run that is waiting.
    fn run_order(&mut self, run: Run, Order { line: text, result }: Order) -> Result<Stopped> {
        let (ends, has_result) =
            (is_among(&text, &ENDING_COMMANDS), is_among(&text, &WITH_RESULTS));
        let command = Chunk { kind: ChunkKind::Command, text, line: 0, is_whole: true };
        if ends {
            let abort = || Error::new(Kind::Abort, "");
            drop(self.vm.go_on(run, Err(abort())));
            self.run_command(command, &Origin::Session)?;
            return Err(abort());
        }
        // After a command that has failed, `⎕` still asks again.
        let progress = copy::check_file_depth(self.store.running.get()).and_then(|()| {
            let _running = self.store.running.deeper();
            let wanted = result.as_ref().filter(|_| has_result);
            if wanted.is_some() {
                self.vm.capture();
            }
            let done = self.run_command(command, &Origin::Session);
            if let Some(result) = wanted {
                result.set(Some(self.vm.end_capture()));
            }
            // Nothing can stay paused on top of a run that is to go on.
            while self.vm.is_paused() {
                self.vm.leave_pause();
            }
            match done {
                Err(error) if error.kind.can_be_trapped() && result.is_none() => {
                    _ = self.conclude(Err(error))
                }
                other => return other,
            }
            Ok(())
        });
        self.vm.go_on(run, progress)
    }
}

pub fn kept_for_editor(name: impl std::fmt::Display) -> String {
    format!("Your text is kept: )ed {name} opens it.")
}
