//! The session at a terminal: the banner, and the loop that reads and runs.

use std::cell::RefCell;
use std::path::Path;

use super::options::Options;
use super::terminal::{Console, Reply};
use super::{files, guard, output, recovery, signals};
use aplomb::{Awaiting, Session, Status};

pub fn run(session: &mut Session, console: &RefCell<Console>, options: &Options) -> Status {
    signals::catch_endings(session.interrupt());
    let folder = if options.sandbox { None } else { files::state_folder() };
    if let Some(folder) = &folder {
        console.borrow_mut().keep_history_in(folder.join("history"));
    }
    output::show(&super::terminal::wrapped(banner(session, options).trim_end()));
    output::show(&folder.as_deref().map(recovery::news).unwrap_or_default());
    loop {
        let status = guard::run(session, |session| turn(session, console));
        // Output fails when the terminal has gone, perhaps before the signal has come.
        if matches!(status, Status::Off(_)) && !super::terminal::is_present() {
            signals::begin_ending(signals::HUNG_UP);
        }
        if let Some(code) = signals::ending() {
            guard::run(session, |session| recovery::save(session, folder.as_deref()));
            return Status::Off(code);
        }
        if let Status::Off(_) = status {
            console.borrow_mut().close_line();
            return status;
        }
    }
}

fn banner(session: &Session, options: &Options) -> String {
    let has_p2 = options.wants_p2();
    let advice = session.how_to_begin().unwrap_or_default();
    let workspace = match session.workspace_name() {
        _ if has_p2 => format!("the built-in p2 is loaded. {advice}"),
        "" => "clear ws".into(),
        name => format!("{name} is loaded.\n{advice}").trim_end().into(),
    };
    let mut banner = format!("aplomb {}: {workspace}\n", env!("CARGO_PKG_VERSION"));
    let prefix = session.keyboard().prefix();
    banner +=
        &format!("]help explains, ]keyboard shows the glyphs ({prefix}i is ⍳), and )off leaves.\n");
    banner += "New to APL? ]learn is a course, and ]explain shows the steps of any line.\n";
    if has_p2 && !options.sandbox && Path::new("p2.apl").exists() {
        banner += "There is a p2.apl in this folder: )load p2 loads it.\n";
    }
    banner
}

/// Reads one statement, definition or command, and runs it.
fn turn(session: &mut Session, console: &RefCell<Console>) -> Status {
    if session.interrupt().is_raised() {
        console.borrow_mut().drop_pasted_lines();
    }
    session.interrupt().clear();
    console.borrow_mut().set_keyboard(session.keyboard());
    if !console.borrow().has_pasted_lines() {
        // If this were to panic, there must still be a prompt to type `)save` at.
        guard::run(session, |session| {
            let vocabulary = session.vocabulary();
            console.borrow_mut().set_vocabulary(vocabulary);
            Status::Done
        });
    }
    let mut lines = Vec::new();
    loop {
        let advice = match session.awaiting() {
            _ if session.is_demo_waiting() => "Enter goes on with the demo",
            Awaiting::Anything => "",
            Awaiting::FunctionLine(_) => "∇ ends the function; Ctrl-C cancels",
            _ => "something is still open; Ctrl-C cancels",
        };
        let reply = console.borrow_mut().read_code(&session.prompt(), advice);
        let Reply::Line(line) = reply else {
            console.borrow_mut().remember(&lines.join("\n"));
            return give_up(session, reply);
        };
        let is_whole = session.is_completed_by(&line);
        lines.push(line);
        if is_whole {
            console.borrow_mut().remember(&lines.join("\n"));
        }
        let line = &lines[lines.len() - 1];
        console.borrow_mut().begin_paging(session.is_description(line));
        let status = session.enter(line);
        console.borrow_mut().end_paging();
        if status != Status::Waiting {
            return status;
        }
        if session.awaiting() == Awaiting::Bracket && !console.borrow().has_pasted_lines() {
            console.borrow_mut().remember(&lines.join("\n"));
            return session.finish();
        }
    }
}

/// What follows Ctrl-C, Ctrl-D or a hang-up at the prompt.
fn give_up(session: &mut Session, reply: Reply) -> Status {
    match reply {
        // Any lines that are waiting go into the recovery file.
        _ if signals::ending().is_some() => Status::Done,
        Reply::Cancelled => {
            session.cancel();
            output::show(match session.paused_at() {
                Some(_) => "Cancelled. To leave the paused call, type →\n",
                None => "Cancelled. To leave, type )off\n",
            });
            Status::Done
        }
        _ if session.awaiting() == Awaiting::Anything && session.paused_at().is_some() => {
            session.enter("→")
        }
        _ if session.awaiting() == Awaiting::Anything && session.may_discard() => {
            Status::Off(session.has_failed().into())
        }
        _ => session.finish(),
    }
}
