//! `]print` and `]log`: listings and transcripts, to hand in.

use super::edit::text_of;
use crate::base::error::{Error, Kind, Result};
use crate::runtime::{Binding, Context, Path};
use crate::session::Session;
use crate::session::keeping::plain_path;
use crate::store::{failure, find};
use crate::syntax::command_words;
use crate::system::listing_as;
use crate::tools::hints::{did_you_mean, nearest};
use crate::view::document;

#[derive(Default)]
struct Request<'a> {
    words: Vec<&'a str>,
    file: Option<&'a str>,
    force: bool,
}

impl Request<'_> {
    /// The argument has had a blank put after any `-file=`, so that a name in quotes is one word.
    fn read(argument: &str) -> Result<Request<'_>> {
        let (mut request, mut words) = (Request::default(), command_words(argument).into_iter());
        while let Some(word) = words.next() {
            match word.to_lowercase().as_str() {
                "-force" => request.force = true,
                "-file" | "-file=" => {
                    let missing = || Error::syntax("-file needs a name, as in -file=listing.txt");
                    request.file = Some(words.next().ok_or_else(missing)?);
                }
                _ if word.starts_with('-') => {
                    return Err(Error::syntax(format!(
                        "this takes -file=NAME and -force, but not {word}"
                    )));
                }
                _ => request.words.push(word),
            }
        }
        Ok(request)
    }
}

fn with_file_apart(argument: &str) -> String {
    let end = argument.to_ascii_lowercase().find("-file=").map_or(0, |at| at + "-file=".len());
    format!("{} {}", &argument[..end], &argument[end..]).trim_start().into()
}

/// With no names, it lists all the user's own functions.
pub fn print(session: &mut Session, argument: &str) -> Result<()> {
    let argument = with_file_apart(argument);
    let Request { mut words, file, force } = Request::read(&argument)?;
    if words.is_empty() {
        let members = Session::with_own_work(&mut session.vm, |vm| vm.space().members()).0;
        let functions = members.iter().filter(|member| matches!(member.1, Binding::Operation(_)));
        words = functions.map(|member| member.0.as_str()).collect();
    }
    if words.is_empty() {
        return Err(Error::value("there are no functions to list"));
    }
    let listings = words.iter().map(|name| listing(session, name)).collect::<Result<Vec<_>>>()?;
    match file {
        Some(file) => write(session, file, force, &words.join(" "), &listings),
        None => session.vm.write(&listings.join("\n")),
    }
}

fn listing(session: &mut Session, path: &str) -> Result<String> {
    let vm = &mut session.vm;
    let place = Path::follow(vm, None, path.trim_matches(',')).place(path)?;
    let space = place.owner(vm);
    let text = match &space.get(place.name) {
        Binding::Operation(function) if let Some(closure) = function.closure() => {
            listing_as(closure, Some(place.name)).join("\n")
        }
        Binding::Unset => {
            let members = space.members();
            let near = nearest(place.name.as_str(), members.iter().map(|it| it.0.as_str()));
            let hint = if near.is_empty() {
                ")fns lists the functions.".into()
            } else {
                did_you_mean(&near)
            };
            return Err(Error::value(format!("there is no {path} to list")).with_hint(hint));
        }
        _ => text_of(&space, place.name)?
            .lines()
            .map(|line| format!("      {line}"))
            .collect::<Vec<_>>()
            .join("\n"),
    };
    Ok(text + "\n")
}

pub fn log(session: &mut Session, argument: &str) -> Result<()> {
    let argument = with_file_apart(argument);
    let Request { words, file, force } = Request::read(&argument)?;
    let file = file.map_or(words.join(" "), String::from);
    if file.is_empty() {
        return Err(Error::syntax("]log needs the name of a file, as in ]log session.txt"));
    }
    let text = session.vm.log.text();
    write(session, &file, force, "APL session", &[text])
}

/// Writes blocks of text as a page, if the file's name asks for one, or else as they are.
fn write(
    session: &mut Session,
    path: &str,
    force: bool,
    title: &str,
    blocks: &[String],
) -> Result<()> {
    let text = match find::stem_and_extension(path).1.as_str() {
        "html" | "htm" => document(title, blocks),
        _ => blocks.join("\n"),
    };
    write_file(session, path, force, &text)
}

pub fn write_file(session: &mut Session, path: &str, force: bool, text: &str) -> Result<()> {
    let (host, printed) = (&mut session.vm.host, &mut session.store.printed);
    // Only what this run has written, and nobody has changed since, is replaced unasked.
    if !force && host.file_exists(path).map_err(|why| failure("write", path, &why))? {
        let bytes = host.read_file(path).map_err(|why| failure("write", path, &why))?;
        if !bytes.is_empty() && printed.get(plain_path(path)) != Some(&find::checksum(&bytes)) {
            return Err(Error::new(Kind::FileAccess, format!("not written, since {path} exists"))
                .with_hint("Add -force to replace it, or use another name."));
        }
    }
    host.write_file(path, text.as_bytes()).map_err(|why| failure("write", path, &why))?;
    printed.insert(plain_path(path).into(), find::checksum(text.as_bytes()));
    session.vm.say(&format!("{path} written"));
    Ok(())
}
