//! The `aplomb` command: a REPL, a script, expressions or piped lines.

mod files;
mod guard;
mod mark;
mod native;
mod notebook;
mod options;
mod output;
mod outside;
mod pipe;
mod recovery;
mod repl;
mod replace;
mod signals;
mod sources;
mod terminal;
mod watchdog;
mod web;

use std::cell::RefCell;
use std::io::ErrorKind;
use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;

use native::{Input, Native};
use options::Options;
use pipe::Pipe;
use terminal::Console;

use aplomb::{Awaiting, Error, Keyboard, Session, Status};

const BAD_CALL: u8 = 2;

/// The event numbers that matter here, as `⎕EN` gives them.
mod event {
    pub const LIMIT: u32 = 10;
    pub const FILE_ACCESS: u32 = 19;
    pub const FILE_NAME: u32 = 22;
    pub const TRANSLATION: u32 = 92;
    pub const INTERRUPT: u32 = 1003;
    pub const TIMEOUT: u32 = 1006;
}

/// Runs the `aplomb` command.
pub fn main() -> ExitCode {
    let options = Options::parse();
    guard::reword_panics();
    if options.web {
        return web::run(&options).into();
    } else if let Some(request) = &options.teaching {
        return mark::run(request).into();
    } else if options.is_worker {
        return mark::serve().map_or(BAD_CALL, |()| 0).into();
    } else if let Some(request) = &options.notebook {
        return notebook::run(request, &options).into();
    } else if let Some((task, paths)) = &options.sources {
        return sources::run(*task, paths, users_keyboard(&options)).into();
    } else if options.lsp {
        let Err(why) = super::lsp::serve(users_keyboard(&options)) else {
            return ExitCode::SUCCESS;
        };
        output::message(&format!("aplomb: {why}\n"));
        return ExitCode::FAILURE;
    }
    let input = match terminal::is_present() {
        true => Input::Typed(Rc::new(RefCell::new(Console::new()))),
        false => Input::Piped(Rc::new(RefCell::new(Pipe::new()))),
    };
    let mut session = Session::new(Native::new(&options, input.clone()));
    set_up(&mut session, &options);
    if let Input::Typed(console) = &input {
        session.recall_keyboard();
        console.borrow_mut().set_keyboard(session.keyboard());
        console.borrow_mut().interrupt = session.interrupt();
    }
    signals::catch_interrupts(&session.interrupt());
    let mut code = match guard::run(&mut session, |session| run(session, &options, &input)) {
        Status::Off(code) => code,
        _ => session.has_failed().into(),
    };
    match output::flush() {
        Err(why) if code == 0 && why.kind() != ErrorKind::BrokenPipe => {
            output::message(&format!("aplomb: cannot write the output: {why}\n"));
            code = 1;
        }
        _ => {}
    }
    if watchdog::is_overdue() {
        watchdog::report();
        code = 1;
    }
    let is_repl = matches!(input, Input::Typed(_)) && !options.has_program();
    if session.interrupt().is_raised() && !is_repl && !watchdog::is_overdue() {
        signals::die_of_interrupt();
    }
    // The system takes the workspace back faster than it can be taken apart.
    std::mem::forget(session);
    code.into()
}

/// The one that `]keyboard` last chose.
fn users_keyboard(options: &Options) -> Keyboard {
    let mut session = Session::new(Native::without_terminal(options));
    session.recall_keyboard();
    session.keyboard()
}

fn set_up(session: &mut Session, options: &Options) {
    session.set_arguments(options.arguments.clone());
    let is_on = |variable| std::env::var_os(variable).is_none_or(|setting| setting != "0");
    session.set_vector_code(is_on("APLOMB_VECTOR"));
    session.set_shortcuts(is_on("APLOMB_QUICK"));
    if let Some(limit) = options.time {
        watchdog::start(limit, session.interrupt());
    }
}

fn run(session: &mut Session, options: &Options, input: &Input) -> Status {
    let script = match options.script.as_deref().map(|path| read_script(session, path)) {
        Some(Err(status)) => return status,
        Some(Ok(script)) => Some(script),
        None => None,
    };
    let loaded = match load_first_workspace(session, options) {
        Ok(()) => Status::Done,
        Err(error) if is_missing(&error) => {
            session.report(error);
            Status::Off(BAD_CALL)
        }
        Err(error) => session.report(error),
    };
    match loaded {
        Status::Done => {}
        // Status 0 would say that the work had been done, and a marker would believe it.
        Status::Off(0) if options.has_program() => {
            let reason = "the workspace's ⎕LX ended the run before the rest of the command line";
            output::message(&format!("aplomb: {reason}\n"));
            return Status::Off(1);
        }
        stopped => return stopped,
    }
    if let Some((name, text)) = script {
        session.run_script(&name, &text)
    } else if options.expressions.is_empty() {
        match input {
            Input::Piped(pipe) => run_piped(session, pipe),
            Input::Typed(console) => repl::run(session, console, options),
        }
    } else {
        let mut statuses = options.expressions.iter().map(|e| session.run(e));
        statuses.find(|&status| status != Status::Done).unwrap_or(Status::Done)
    }
}

/// The name and the text of a script, or how the run ends for want of them.
fn read_script(session: &mut Session, path: &Path) -> Result<(String, String), Status> {
    let name = path.display().to_string();
    let read = || files::read_argument(path);
    let bytes = signals::while_blocked(read).map_err(|why| {
        output::message(&format!("aplomb: cannot read {name}: {why}\n"));
        Status::Off(BAD_CALL)
    })?;
    let text = aplomb::text_of(&bytes, &name).map_err(|error| session.report(error))?;
    Ok((name, text))
}

fn load_first_workspace(session: &mut Session, options: &Options) -> Result<(), Error> {
    // The built-in workspace loads however small the limit is.
    let mut loaded = if options.wants_p2() { session.load_built_in("p2") } else { Ok(()) };
    if let Some(bytes) = options.memory {
        session.set_memory_limit(bytes);
    }
    if let Some(name) = &options.load {
        loaded = session.load(name);
    }
    loaded
}

/// An error that has no place in a workspace's text is the caller's.
fn is_missing(error: &Error) -> bool {
    matches!(error.number(), event::FILE_NAME | event::FILE_ACCESS) && error.report().line.is_none()
}

fn run_piped(session: &mut Session, input: &RefCell<Pipe>) -> Status {
    let mut was_interrupted = false;
    loop {
        was_interrupted |= session.interrupt().is_raised();
        let Some(line) = input.borrow_mut().line() else {
            let status = session.finish();
            // The run has gone on, as it does after an error, but it ends as an interrupted one.
            if was_interrupted {
                session.interrupt().raise();
            }
            return status;
        };
        if let Some(fault) = line.fault {
            session.report(fault);
            // A spoilt line is not run, but a definition that it is part of keeps its shape.
            if session.awaiting() == Awaiting::Anything && session.is_completed_by(&line.text) {
                continue;
            }
        }
        if let off @ Status::Off(_) = guard::run(session, |session| session.enter(&line.text)) {
            return off;
        }
    }
}
