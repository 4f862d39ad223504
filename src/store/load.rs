//! Runs source: its functions, its statements and the namespaces in it. Every way to load comes here.

use std::rc::Rc;

use crate::base::error::{Error, Result};
use crate::base::source::{Origin, Site, Source, Span, Symbol};
use crate::runtime::{Binding, Caller, Operation, Space};
use crate::syntax::{Chunk, ChunkKind, Definition, is_name, namespace_name, split_script};

/// How deep `:Namespace` scripts can nest.
pub const MAX_DEPTH: usize = 100;

/// Defines a function from its source, which is a header and a body, or `name←{…}`.
fn fix_function(source: Rc<Source>, space: &Space) -> Result<Symbol> {
    let (name, definition) =
        Definition::function(&source).map_err(|error| error.at(start_of(&source)))?;
    if let Binding::Array(_) = space.get(name) {
        let error = Error::defn(format!("{name} is a variable, so it cannot name a function"));
        return Err(error.at(start_of(&source)));
    }
    space.set(name, Binding::Operation(Operation::fixed(name, definition, space)));
    Ok(name)
}

/// Runs chunks in order. `origin` is that of the text that they were cut from.
pub async fn run(caller: Caller, chunks: Vec<Chunk>, origin: Origin, space: Space) -> Result<()> {
    run_nested(&caller, chunks, &origin, &space, 0).await
}

/// Makes the function or the namespace in a chunk.
pub async fn define(
    caller: &Caller,
    chunk: Chunk,
    origin: &Origin,
    space: &Space,
    depth: usize,
) -> Result<()> {
    if chunk.kind == ChunkKind::Script {
        return Box::pin(fix_nested(caller, chunk, origin, space, true, depth)).await.map(drop);
    }
    // `∇NAME` and `∇` opens a function and closes it again.
    let name = chunk.text.trim();
    if chunk.is_whole
        && is_name(name)
        && matches!(space.get(Symbol::new(name)), Binding::Operation(_))
    {
        return Ok(());
    }
    fix_function(function_source(chunk, origin)?, space).map(drop)
}

/// Defines the one function or named namespace in a chunk, and gives its name.
pub async fn fix_object(caller: &Caller, chunk: Chunk, origin: &Origin) -> Result<Symbol> {
    if chunk.kind == ChunkKind::Script {
        let space = fix_nested(caller, chunk, origin, &caller.space, true, 0).await?;
        return space.name.ok_or_else(|| Error::domain("this :Namespace needs a name"));
    }
    fix_function(function_source(chunk, origin)?, &caller.space)
}

fn function_source(chunk: Chunk, origin: &Origin) -> Result<Rc<Source>> {
    let source = Source::new(chunk.text, origin.lines_on(chunk.line));
    match chunk.is_whole {
        true => Ok(source),
        false => Err(unclosed_function().at(start_of(&source))),
    }
}

async fn run_nested(
    caller: &Caller,
    chunks: Vec<Chunk>,
    origin: &Origin,
    space: &Space,
    depth: usize,
) -> Result<()> {
    for chunk in chunks {
        crate::base::limits::poll()?;
        match chunk.kind {
            ChunkKind::Script | ChunkKind::Function => {
                define(caller, chunk, origin, space, depth).await?
            }
            _ if chunk.text.starts_with("#!") || chunk.text.trim().is_empty() => {}
            kind => {
                let source = Source::new(chunk.text, origin.lines_on(chunk.line));
                if kind == ChunkKind::Command {
                    return Err(misplaced_command().at(start_of(&source)));
                }
                // The last statement of a line is its result, which a script has no use for.
                caller.run(Rc::new(Definition::line(&source)?), space).await;
            }
        }
    }
    Ok(())
}

pub async fn fix_nested(
    caller: &Caller,
    chunk: Chunk,
    origin: &Origin,
    parent: &Space,
    is_named: bool,
    depth: usize,
) -> Result<Space> {
    let source = Source::new(chunk.text, origin.lines_on(chunk.line));
    let placed = |error: Error| error.at(start_of(&source));
    let lines: Vec<&str> = source.text.split('\n').collect();
    let name = script_name(&source.text, chunk.is_whole, depth).map_err(placed)?;
    let space = match name.filter(|_| is_named) {
        Some(name) => renewed(parent, name).map_err(placed)?,
        None => parent.child(name),
    };
    // A statement may use a function that is written further down.
    let mut chunks = split_script(lines[1..lines.len() - 1].iter().copied());
    chunks.sort_by_key(|chunk| chunk.kind != ChunkKind::Function);
    run_nested(caller, chunks, &source.origin.lines_on(1), &space, depth + 1).await?;
    space.script.replace(Some(source.text.clone()));
    if let Some(name) = name.filter(|_| is_named) {
        parent.set(name, Binding::Array(space.reference()));
    }
    Ok(space)
}

/// The name, if any, of a script that is inside `depth` others. It fails if that cannot be fixed.
pub fn script_name(script: &str, is_whole: bool, depth: usize) -> Result<Option<Symbol>> {
    let name = namespace_name(script)?;
    if !is_whole {
        return Err(Error::domain("this :Namespace has no :EndNamespace"));
    }
    if depth == MAX_DEPTH {
        return Err(Error::limit(format!("scripts can nest only {MAX_DEPTH} deep")));
    }
    Ok(name)
}

pub fn unclosed_function() -> Error {
    Error::defn("this definition has no closing ∇")
}

pub fn misplaced_command() -> Error {
    Error::syntax("a command can only be given to the session")
}

/// An empty namespace called `name`. An older one is reused, so that references to it stay good.
fn renewed(parent: &Space, name: Symbol) -> Result<Space> {
    let space = parent.named_child(name)?;
    let is_own = space.name == Some(name) && Rc::ptr_eq(&space.parent(), parent);
    if !is_own {
        return Ok(parent.child(Some(name)));
    }
    space.members().into_iter().for_each(|(member, _)| space.set(member, Binding::Unset));
    Ok(space)
}

fn start_of(source: &Rc<Source>) -> Site {
    let indent = source.text.len() - source.text.trim_start().len();
    Site::new(source, Span::new(indent, indent))
}
