//! Finds the file that a workspace's name stands for, and reads it as a script.

use std::borrow::Cow;
use std::io::ErrorKind;

use super::builtin::{FIRST_RELEASED, LIBRARIES, PREFIX, TOOLS, WORKSPACES, split_off_advice};
use super::encoding::decode;
use super::folder::{self, Item};
use super::save::{FORMAT, format_of};
use super::{failure, split_folder};
use crate::base::error::{Error, Kind, Result};
use crate::base::source::{Origin, Source};
use crate::host::Host;
use crate::syntax::{CommandLine, Definition, SyntaxTree, is_name};

/// In the order in which they are tried.
const EXTENSIONS: [&str; 6] = ["apl", "apls", "aplf", "aplo", "apln", "dyalog"];

/// Every binary file of Dyalog's starts with this byte, and no Unicode text does.
const DYALOG_MARK: u8 = 0xAA;

/// The source of a workspace.
pub struct Found {
    /// Its `⎕WSID`.
    pub name: String,
    /// Its name in reports.
    pub file: String,
    pub text: Cow<'static, str>,
    /// The checksum of its file. A built-in workspace has none.
    pub checksum: Option<u64>,
    /// What a built-in workspace says to a person who loads it.
    pub how_to_begin: Option<&'static str>,
    /// If it is a folder of source, its files. It then has no text.
    pub items: Vec<Item>,
}

impl Found {
    pub fn is_built_in(&self) -> bool {
        self.checksum.is_none() && self.items.is_empty()
    }

    pub fn is_tool(&self) -> bool {
        self.is_built_in() && TOOLS.contains(&self.name.as_str())
    }
}

pub fn has_workspace_extension(path: &str) -> bool {
    EXTENSIONS.contains(&stem_and_extension(path).1.as_str())
}

pub fn checksum(bytes: &[u8]) -> u64 {
    std::hash::BuildHasher::hash_one(&foldhash::quality::FixedState::default(), bytes)
}

/// A path without its extension, and that in lower case. The `2` of `draft.2` is not one.
pub fn stem_and_extension(path: &str) -> (&str, String) {
    let is_word = |text: &str| !text.is_empty() && text.chars().all(|c| c.is_ascii_alphabetic());
    match path.rsplit_once('.').filter(|(_, extension)| is_word(extension)) {
        Some((stem, extension)) => (stem, extension.to_ascii_lowercase()),
        None => (path, String::new()),
    }
}

/// The name of the workspace in a file.
pub fn workspace_name(path: &str) -> &str {
    path.strip_suffix(".apl").filter(|stem| stem_and_extension(stem).1.is_empty()).unwrap_or(path)
}

/// The names of the workspaces in a folder.
pub fn list(host: &mut dyn Host, folder: &str) -> Result<Vec<String>> {
    let mut files = host.list_folder(folder).map_err(|why| failure("list", folder, &why))?;
    files.retain(|file| has_workspace_extension(file));
    let mut names: Vec<String> = files.iter().map(|file| workspace_name(file).into()).collect();
    names.sort();
    Ok(names)
}

/// What `)load` can find without a folder's name: the files here and the built-ins.
pub fn names(host: &mut dyn Host) -> Vec<String> {
    let mut names = list(host, ".").unwrap_or_default();
    names.extend(WORKSPACES.iter().map(|(name, _)| name.to_string()));
    names.sort();
    names.dedup();
    names
}

/// Looks for a path, `NAME.apl`, a built-in, and then other extensions and other letter cases.
pub fn find(host: &mut dyn Host, name: &str) -> Result<Found> {
    let found = search(host, name)?;
    if found.is_built_in() && host.withholds(&found.name) {
        let message = format!("{} is part of the marking, so your work cannot use it", found.name);
        return Err(Error::new(Kind::FileAccess, message));
    }
    Ok(found)
}

fn search(host: &mut dyn Host, name: &str) -> Result<Found> {
    if let Some(found) = built_in(|known| name.strip_prefix(PREFIX) == Some(known)) {
        return Ok(found);
    }
    let is_early = |known: &str| WORKSPACES[..FIRST_RELEASED].iter().any(|it| it.0 == known);
    let early = || built_in(|known| known == name && is_early(known));
    let mut search = Search { host, obstacle: None };
    let mut paths = vec![name.to_string()];
    paths.extend(EXTENSIONS.map(|extension| format!("{name}.{extension}")));
    if let Some(found) = search.first(&paths[..2])?.or_else(early) {
        return Ok(found);
    }
    if let Some(found) = search.first(&paths[2..])? {
        return Ok(found);
    }
    let others = search.other_cases(&paths);
    let found = search.first(&others)?;
    if let Some(found) = found.or_else(|| built_in(|known| known.eq_ignore_ascii_case(name))) {
        return Ok(found);
    }
    // A program may name one of Dyalog's libraries by its file, in Dyalog's own folder.
    let (stem, extension) = stem_and_extension(name.rsplit(['/', '\\']).next().unwrap_or(name));
    let is_library = |known: &str| LIBRARIES.contains(&known) && known.eq_ignore_ascii_case(stem);
    if let Some(found) = built_in(is_library).filter(|_| matches!(&*extension, "" | "dws")) {
        return Ok(found);
    }
    if let Some(found) = source_folder(search.host, name)? {
        return Ok(found);
    }
    let binary = search.other_cases(&[format!("{name}.dws")]);
    if let Some(found) = search.first(&binary)? {
        return Ok(found);
    }
    Err(search.obstacle.unwrap_or_else(|| no_workspace(name)))
}

fn source_folder(host: &mut dyn Host, path: &str) -> Result<Option<Found>> {
    if !host.file_facts(path, true).is_ok_and(|facts| facts.is_folder) {
        return Ok(None);
    }
    let items = folder::read(host, path)?;
    if items.is_empty() {
        let message = format!("{path} is a folder, and has no source in Link's format");
        return Err(Error::new(Kind::FileName, message)
            .with_hint("Such files end in .aplf, .aplo, .apln, .apla or .dyalog."));
    }
    let name = path.trim_end_matches(std::path::is_separator).to_string();
    Ok(Some(Found {
        file: name.clone(),
        name,
        text: "".into(),
        checksum: None,
        how_to_begin: None,
        items,
    }))
}

pub fn no_workspace(name: &str) -> Error {
    Error::new(Kind::FileName, format!("there is no workspace {name}"))
        .with_hint(")lib lists the workspaces.")
}

pub fn built_in(is_wanted: impl Fn(&str) -> bool) -> Option<Found> {
    let &(name, text) = WORKSPACES.iter().find(|(name, _)| is_wanted(name))?;
    let (text, how_to_begin) = split_off_advice(text);
    Some(Found {
        name: name.into(),
        file: format!("{name}.apl"),
        text: text.into(),
        checksum: None,
        how_to_begin,
        items: Vec::new(),
    })
}

struct Search<'a> {
    host: &'a mut dyn Host,
    /// What to say if nothing is found: that the name is a folder, or that files are out of reach.
    obstacle: Option<Error>,
}

impl Search<'_> {
    /// The first of these files that exists. One that cannot be read is not passed over.
    fn first(&mut self, paths: &[String]) -> Result<Option<Found>> {
        for path in paths {
            let why = match self.host.read_file(path) {
                Ok(bytes) => {
                    let (name, text) = (workspace_name(path).into(), text_of(&bytes, path)?.into());
                    let checksum = Some(checksum(&bytes));
                    return Ok(Some(Found {
                        name,
                        file: path.clone(),
                        text,
                        checksum,
                        how_to_begin: None,
                        items: Vec::new(),
                    }));
                }
                Err(why) if why.kind() == ErrorKind::NotFound => continue,
                Err(why) => why,
            };
            let error = failure("read", path, &why);
            // Windows refuses to read a folder just as it refuses a private file.
            let is_folder = why.kind() == ErrorKind::IsADirectory
                || self.host.file_facts(path, true).is_ok_and(|facts| facts.is_folder);
            if !is_folder && self.host.file_exists(path).unwrap_or(false) {
                return Err(error);
            }
            self.obstacle.get_or_insert(error);
        }
        Ok(None)
    }

    /// The files that these paths, which are all in one folder, name if letter case is ignored.
    fn other_cases(&mut self, paths: &[String]) -> Vec<String> {
        let folder = split_folder(&paths[0]).0;
        let listed = if folder.is_empty() { "." } else { &folder[..(folder.len() - 1).max(1)] };
        let mut files = self.host.list_folder(listed).unwrap_or_default();
        files.sort();
        let mut matches = Vec::new();
        for wanted in paths.iter().map(|path| split_folder(path).1.to_lowercase()) {
            let same = files.iter().filter(|file| file.to_lowercase() == wanted);
            matches.extend(same.map(|file| format!("{folder}{file}")));
        }
        matches
    }
}

/// The text of a script or a workspace, in any Unicode encoding.
pub fn text_of(bytes: &[u8], path: &str) -> Result<String> {
    let text = decode(bytes, path);
    let is_ours = text.as_ref().is_ok_and(|text| format_of(text).is_some());
    if bytes.first() == Some(&DYALOG_MARK) || stem_and_extension(path).1 == "dws" && !is_ours {
        let message = format!("{path} is a binary Dyalog workspace, which aplomb cannot read");
        return Err(Error::new(Kind::FileAccess, message).with_hint(
            "Export it as text: )load it in Dyalog and type ]Link.Export # folder -arrays, \
             then )load the folder here.",
        ));
    }
    text
}

/// The text of a file as lines that could be typed, each still on the line that it was on.
pub fn as_script<'a>(text: &'a str, path: &str) -> Result<Cow<'a, str>> {
    // Old editors end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    if text.contains('\r') {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        return Ok(as_script(&text, path)?.into_owned().into());
    }
    match format_of(text) {
        Some(format) if format > FORMAT => {
            let message = format!(
                "{path}:1 says that it is in format {format}, but this aplomb reads only up to \
                 format {FORMAT}"
            );
            Err(Error::new(Kind::FileAccess, message).with_hint("Load it with a newer aplomb."))
        }
        Some(_) => Ok(text.into()),
        None => Ok(lone_function(text, path).map_or(text.into(), Cow::from)),
    }
}

/// Adds what a file of one function leaves out: the `∇`s, or the name of a dfn.
fn lone_function(text: &str, path: &str) -> Option<String> {
    let (stem, extension) = stem_and_extension(split_folder(path).1);
    if !matches!(extension.as_str(), "aplf" | "aplo" | "dyalog") {
        return None;
    }
    let is_code = |line: &&str| !line.starts_with("#!") && SyntaxTree::new(line).has_code();
    let lines: Vec<&str> = text.trim_end().lines().collect();
    let (above, rest) = lines.split_at(lines.iter().position(is_code)?);
    let end = rest.iter().rposition(|line| is_code(line) && !is_off(line))? + 1;
    let (header, body) = (rest[0].trim_start().trim_start_matches("[0]"), &rest[1..end]);
    let parse = |text: &str| Definition::function(&Source::new(text, Origin::Session)).ok();
    let (first, close) = match parse(header) {
        // A .dyalog file is as likely to be a script, unless it is named for its function.
        Some((name, _)) if extension == "dyalog" && name.as_str() != stem => return None,
        Some((_, definition)) if !definition.is_dfn() => {
            let is_closed = body.last().is_some_and(|line| line.trim() == "∇");
            (format!("∇{header}"), if is_closed { "" } else { "∇" })
        }
        _ if header.starts_with('{') && is_name(stem) => {
            parse(&format!("{stem}←{}", rest[..end].join("\n")))?;
            (format!("{stem}←{header}"), "")
        }
        _ => return None,
    };
    let end = if close.is_empty() { end } else { rest.iter().rposition(|l| !is_off(l))? + 1 };
    Some([above, &[&first], &rest[1..end], &[close], &rest[end..]].concat().join("\n"))
}

pub fn is_off(line: &str) -> bool {
    CommandLine::of(line).is_some_and(|command| command.name == ")off")
}
