//! Commands that work on the whole workspace, or on the names in it.

use crate::array::{Referent, Value};
use crate::base::error::{Error, Kind, Result};
use crate::base::source::Symbol;
use crate::runtime::path::{self, Path};
use crate::runtime::{Binding, Class, Context};
use crate::session::Session;
use crate::session::workspace::CONTINUE;
use crate::store::builtin::WORKSPACES;
use crate::store::{failure, find};
use crate::syntax::command_words as words;
use crate::system::copy::{self, Manner};
use crate::view::measure::{TIE, wrapped};

/// The one name that a command takes, which needs no quotes even if it has blanks.
fn name_in(words: &[&str]) -> Option<String> {
    Some(words.join(" ")).filter(|name| !name.is_empty())
}

fn needs(command: &str, what: &str, example: &str) -> Error {
    Error::syntax(format!("{command} needs {what}, as in {command} {example}"))
}

/// Says what a command has done, unless it is in a file that is being copied from.
fn confirm(session: &mut Session, text: &str) -> Result<()> {
    if !session.is_copying() {
        session.vm.say(text);
    }
    Ok(())
}

fn complain(session: &mut Session, complaint: &str, names: &[&str]) -> Result<()> {
    match names {
        [] => Ok(()),
        _ => confirm(session, &format!("{complaint} {}", names.join(" "))),
    }
}

/// Shows words as a result, in lines that fit.
fn show_words(session: &mut Session, words: &[impl AsRef<str>]) -> Result<()> {
    let width = session.vm.style().width.unwrap_or(usize::MAX);
    if words.is_empty() {
        return Ok(());
    }
    let tied: Vec<_> =
        words.iter().map(|word| word.as_ref().replace(' ', &TIE.to_string())).collect();
    session.vm.write_lines(&wrapped("", 0, &tied.join(" "), width))
}

pub fn load(session: &mut Session, rest: &str, runs_latent: bool) -> Result<()> {
    let name = name_in(&words(rest)).ok_or_else(|| needs(")load", "a workspace", "p2"))?;
    // There is no need to ask if it cannot be found. It is read again, as the answer may save it.
    if session.must_ask() {
        find::find(&mut *session.vm.host, &name)?;
        if !session.may_discard() {
            return Ok(());
        }
    }
    let found = find::find(&mut *session.vm.host, &name)?;
    session.load_found(&found)?;
    confirm(session, &format!("{} loaded", source_name(&found)))?;
    let is_typed = session.store.running.get() == 0 && session.vm.host.is_interactive();
    if let Some(advice) = found.how_to_begin.filter(|_| is_typed) {
        session.vm.say(advice);
    }
    if runs_latent { session.run_latent() } else { Ok(()) }
}

fn source_name(found: &find::Found) -> &str {
    if found.checksum.is_some() { &found.file } else { &found.name }
}

pub fn save(session: &mut Session, rest: &str) -> Result<()> {
    let (options, name): (Vec<_>, Vec<_>) =
        words(rest).into_iter().partition(|word| word.starts_with('-'));
    match options.iter().find(|option| !option.eq_ignore_ascii_case("-force")) {
        Some(option) => Err(Error::syntax(format!(")save takes -force, but not {option}"))),
        None => session.save(name_in(&name).as_deref(), !options.is_empty()),
    }
}

pub fn copy(session: &mut Session, rest: &str, protect: bool) -> Result<()> {
    let words = words(rest);
    let (name, wanted) = words.split_first().ok_or_else(|| needs(")copy", "a workspace", "p2"))?;
    let found = find::find(&mut *session.vm.host, name)?;
    let source = session.build_to_copy(&found)?;
    let names: Vec<Symbol> = wanted.iter().map(|name| Symbol::new(name)).collect();
    let names = Some(&names[..]).filter(|names| !names.is_empty());
    let left_out = session.vm.among_globals(|vm| {
        let manner = match (protect, found.is_tool()) {
            (true, _) => Manner::Protect,
            (_, true) => Manner::Borrow(&vm.workspace.borrowed),
            _ => Manner::Replace,
        };
        copy::copy(&source.root, vm.space(), names, manner)
    })?;
    confirm(session, &format!("{} copied", source_name(&found)))?;
    let spelled = |names: Vec<Symbol>| names.into_iter().map(Symbol::as_str).collect::<Vec<_>>();
    complain(session, "not found", &spelled(left_out.missing))?;
    complain(session, "not copied", &spelled(left_out.protected))
}

pub fn drop_file(session: &mut Session, rest: &str) -> Result<()> {
    let name = name_in(&words(rest)).ok_or_else(|| needs(")drop", "a workspace", "old"))?;
    // Nothing but a workspace's file is ever deleted.
    let path = if find::has_workspace_extension(&name) { name } else { format!("{name}.apl") };
    session.vm.host.remove_file(&path).map_err(|why| failure("drop", &path, &why))?;
    session.forget_file(&path);
    confirm(session, &format!("{path} dropped"))
}

pub fn save_and_leave(session: &mut Session) -> Result<()> {
    session.save(Some(CONTINUE), true)?;
    Err(Error::new(Kind::Off(session.has_failed.into()), ""))
}

pub fn clear(session: &mut Session) -> Result<()> {
    if !session.may_discard() {
        return Ok(());
    }
    session.clear_active();
    confirm(session, "clear ws")
}

pub fn off(session: &mut Session) -> Result<()> {
    match session.may_discard() {
        true => Err(Error::new(Kind::Off(session.has_failed.into()), "")),
        false => Ok(()),
    }
}

pub fn identify(session: &mut Session, rest: &str) -> Result<()> {
    let name = &session.vm.workspace.name;
    let old = if name.is_empty() { "CLEAR WS".into() } else { name.clone() };
    let Some(new) = name_in(&words(rest)) else { return show_words(session, &["is", &old]) };
    session.vm.workspace.name = new;
    confirm(session, &format!("was {old}"))
}

pub fn library(session: &mut Session, rest: &str) -> Result<()> {
    if let Some(folder) = name_in(&words(rest)) {
        let names = find::list(&mut *session.vm.host, &folder)?;
        return show_words(session, &names);
    }
    let here = find::list(&mut *session.vm.host, ".").unwrap_or_default();
    if !here.is_empty() {
        show_words(session, &[vec!["here:".into()], here].concat())?;
    }
    let built_in = WORKSPACES.iter().map(|(name, _)| *name);
    show_words(session, &["built in:"].into_iter().chain(built_in).collect::<Vec<_>>())
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Variable,
    Namespace,
    Function,
    Operator,
}

fn sort_of(binding: &Binding) -> Sort {
    match (binding, binding.class()) {
        (Binding::Array(Value::Ref(_)), _) => Sort::Namespace,
        (_, Class::Array) => Sort::Variable,
        (_, Class::MonadicOperator | Class::DyadicOperator) => Sort::Operator,
        _ => Sort::Function,
    }
}

/// Lists the names of one sort, from a given one on.
pub fn list(session: &mut Session, rest: &str, sort: Sort) -> Result<()> {
    let start = name_in(&words(rest)).unwrap_or_default();
    let members = session.vm.space().members();
    let chosen = members.iter().filter(|(_, binding)| sort_of(binding) == sort);
    let names = chosen.map(|(name, _)| name.as_str()).filter(|name| **name >= *start);
    show_words(session, &names.collect::<Vec<_>>())
}

pub fn erase(session: &mut Session, rest: &str) -> Result<()> {
    let mut names = words(rest);
    if names.is_empty() {
        return Err(needs(")erase", "names", "X Y"));
    }
    names.retain(|path| {
        let place = Path::follow(&mut session.vm, None, path).place(path).ok();
        let Some(place) = place.filter(|place| place.get(&session.vm).is_set()) else {
            return true;
        };
        place.set(&mut session.vm, Binding::Unset);
        false
    });
    complain(session, "not found", &names)
}

pub fn make_space(session: &mut Session, rest: &str) -> Result<()> {
    let path = name_in(&words(rest)).unwrap_or_default();
    let space = path::make_space(&mut session.vm, &path, false)
        .map_err(|_| Error::domain(format!("{path} is in use, or is not a name")))?
        .0;
    confirm(session, &space.display_form())
}

pub fn change_space(session: &mut Session, rest: &str) -> Result<()> {
    let path = name_in(&words(rest)).unwrap_or("#".into());
    let space = Path::follow(&mut session.vm, None, &path)
        .space(&session.vm)
        .ok_or_else(|| Error::value(format!("there is no namespace {path}")))?;
    session.vm.change_space(space.clone());
    confirm(session, &space.display_form())
}
