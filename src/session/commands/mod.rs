//! Carries out the `)` and `]` commands. `tools/commands.rs` has their names.

mod boxing;
pub mod debug;
pub mod edit;
mod folders;
mod keyboard;
mod learn;
mod modifiers;
mod pictures;
mod print;
mod workspace;

use std::rc::Rc;

use super::Session;
use crate::base::error::{Error, Result};
use crate::base::source::{Origin, Source};
use crate::display::Boxes;
use crate::syntax::{Action, CommandLine, Definition, command_words, is_name};
use crate::tools::commands::Command;
use crate::tools::debug::{breakpoints, locals};
use crate::tools::{bytecode, help, hints, inventory, runtime, time, trace};
use crate::vm::{Pace, Resume};
use workspace::Sort;

pub fn run(session: &mut Session, source: &Rc<Source>) -> Result<()> {
    // `]dir←cd` keeps the result of a command.
    if let Some((name, command)) =
        source.text.trim().strip_prefix(']').and_then(|it| it.split_once('←'))
        && is_name(name.trim_end())
        && CommandLine::of(&format!("]{command}"))
            .is_some_and(|it| Command::named(&it.name).is_some())
    {
        let line = format!("{name}←⎕SE.UCMD'{}'", command.replace('\'', "''"));
        return session.run_source(&Source::new(line, Origin::Session)).map(drop);
    }
    let Some(line) = CommandLine::of(&source.text).filter(|line| !line.word.is_empty()) else {
        return session.run_source(source).map(drop);
    };
    carry_out(session, hints::known_command(&line)?, line.argument)
}

/// `rest` is the rest of the line, trimmed.
fn carry_out(session: &mut Session, command: Command, rest: &str) -> Result<()> {
    let Session { vm, keyboard, .. } = session;
    match command {
        Command::Help => help::show(vm, *keyboard, rest),
        // This is how Dyalog's user commands are asked for help.
        _ if matches!(rest, "-?" | "-??") && command != Command::Learn => {
            help::show(vm, *keyboard, command.name())
        }
        Command::Explain => {
            if command_words(rest).is_empty() && debug::explain_last(session)? {
                return Ok(());
            }
            debug::explain(session, expression(rest, "]explain +/⍳4")?)
        }
        Command::Trace => {
            let stopped = trace::begin(vm, expression(rest, "]trace {x←⍳⍵ ⋄ +/x}4")?);
            let outcome = session.see_through(stopped)?;
            session.show(outcome)
        }
        Command::Debug => debug::debug(session, rest),
        Command::Up => debug::change_frame(session, rest, 1),
        Command::Down => debug::change_frame(session, rest, -1),
        Command::GoOn => debug::resume(session, rest, Resume::Continue),
        Command::Step => debug::resume(session, rest, Resume::Step(Pace::Into)),
        Command::Next => debug::resume(session, rest, Resume::Step(Pace::Over)),
        Command::Out => debug::resume(session, rest, Resume::Step(Pace::Out)),
        Command::Break => breakpoints::command(vm, rest),
        Command::Print => print::print(session, rest),
        Command::Log => print::log(session, rest),
        Command::Bytecode => {
            let quick =
                rest.strip_prefix("-quick").filter(|rest| rest.is_empty() || rest.starts_with(' '));
            bytecode::show(
                vm,
                expression(quick.unwrap_or(rest), "]bytecode +/⍳4")?,
                quick.is_some(),
            )
        }
        Command::Time => time::race(vm, rest),
        Command::Runtime => runtime::runtime(vm, rest),
        Command::Definitions => inventory::definitions(vm, rest),
        Command::Map => inventory::map(vm, rest),
        Command::Represent => boxing::represent(session, rest),
        Command::ChangeFolder => folders::change_folder(session, rest),
        Command::LinkImport | Command::LinkCreate => folders::link(session, command.name(), rest),
        Command::Learn => learn::learn(session, rest),
        Command::Check => session.checker.check(vm, *keyboard, rest),
        Command::StateIndicator => locals::state_indicator(vm),
        Command::Locals => locals::show(vm, rest),
        Command::Reset => {
            debug::reset(session);
            Ok(())
        }
        Command::Boxing => boxing::boxing(session, rest),
        Command::Rows => boxing::rows(session, rest),
        Command::Display => boxing::draw(session, rest, Boxes::Max),
        Command::Disp => boxing::draw(session, rest, Boxes::Disp),
        Command::Plot => pictures::plot(session, rest),
        Command::View => pictures::view(session, rest),
        Command::Draw => pictures::draw(session, rest),
        Command::Demo => session.demo_command(rest),
        Command::Edit => edit::edit(session, rest, false),
        Command::EditOutside => edit::edit(session, rest, true),
        Command::Keyboard => keyboard::keyboard(session, rest),
        Command::Load => workspace::load(session, rest, true),
        Command::LoadOnly => workspace::load(session, rest, false),
        Command::Save => workspace::save(session, rest),
        Command::Copy => workspace::copy(session, rest, false),
        Command::ProtectedCopy => workspace::copy(session, rest, true),
        Command::Clear => workspace::clear(session),
        Command::Identify => workspace::identify(session, rest),
        Command::Library => workspace::library(session, rest),
        Command::Functions => workspace::list(session, rest, Sort::Function),
        Command::Operators => workspace::list(session, rest, Sort::Operator),
        Command::Variables => workspace::list(session, rest, Sort::Variable),
        Command::Objects => workspace::list(session, rest, Sort::Namespace),
        Command::Erase => workspace::erase(session, rest),
        Command::MakeSpace => workspace::make_space(session, rest),
        Command::ChangeSpace => workspace::change_space(session, rest),
        Command::Drop => workspace::drop_file(session, rest),
        Command::Continue => workspace::save_and_leave(session),
        Command::Off => workspace::off(session),
    }
}

fn expression(text: &str, example: &str) -> Result<Rc<Definition>> {
    let line = Definition::line(&Source::new(text, Origin::Session))?;
    if matches!(&line.steps[..], [only] if matches!(only.action, Action::Exit)) {
        let error = Error::syntax("this command needs an expression after it");
        return Err(error.with_hint(format!("Try {example}")));
    }
    Ok(Rc::new(line))
}
