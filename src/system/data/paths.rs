//! `⎕NPARTS` and `⎕NEXISTS`: the names of files.

use std::io::ErrorKind;
use std::path::is_separator;

use super::options::Variant;
use super::text::lines_of;
use crate::array::Value;
use crate::base::error::{Error, Result};
use crate::host::Host;
use crate::runtime::{Arguments, Context, Options, Reply};
use crate::store::{failure, split_folder};

/// `⎕NPARTS`
pub fn parts(_: &mut dyn Context, Arguments { left, right }: Arguments) -> Result<Reply> {
    let tidy = left.map_or(Ok(false), |left| left.to_boolean("the left argument of ⎕NPARTS"))?;
    for_each_name(&right, Value::texts([""; 3])?, |name| {
        let name = if tidy { &normalised(name) } else { name };
        let (folder, file) = split_folder(name);
        let dot = file.rfind('.').filter(|_| file != "." && file != "..");
        let (base, extension) = file.split_at(dot.unwrap_or(file.len()));
        Value::texts([folder, base, extension])
    })
}

/// `⎕NEXISTS`
pub fn exists(context: &mut dyn Context, arguments: Arguments, options: Options) -> Result<Reply> {
    let wildcard = Variant::new("⎕NEXISTS", &["Wildcard"], options)?.flag("Wildcard", false)?;
    if arguments.left.is_some() {
        return Err(Error::syntax("⎕NEXISTS takes no left argument"));
    }
    let host = context.host();
    for_each_name(&arguments.right, false.into(), |name| {
        match if wildcard && is_pattern(name) {
            any_match(host, name)
        } else {
            host.file_exists(name)
        } {
            Ok(found) => Ok(found.into()),
            Err(error) => match error.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory => Ok(false.into()),
                _ => Err(failure("look for", name, &error)),
            },
        }
    })
}

/// The answer for one name, or the answers for a vector of them, which are like `typical`.
pub fn for_each_name(
    names: &Value,
    typical: Value,
    mut answer: impl FnMut(&str) -> Result<Value>,
) -> Result<Reply> {
    names.require_vector("the file name")?;
    let texts = lines_of(names, "a file name")?;
    Ok(Reply::Value(match &texts[..] {
        [] => Value::empty(&[0], typical)?,
        [name] if names.is_simple() => answer(name)?,
        _ => Value::from_fn(names.shape(), |i| answer(&texts[i]))?,
    }))
}

/// The name without needless separators and dots. A relative one starts with `./`.
fn normalised(name: &str) -> String {
    let path = std::path::Path::new(name);
    let start = match name.starts_with(is_separator) {
        // On Windows, `//server/share` is on another machine.
        true if cfg!(windows) && name[1..].starts_with(is_separator) => "//",
        true => "/",
        false if path.is_absolute() => "",
        false => "./",
    };
    let (folder, file) = split_folder(name);
    let steps = folder.split(is_separator).filter(|step| !matches!(*step, "" | "."));
    let folder: String = steps.flat_map(|step| [step, "/"]).collect();
    format!("{start}{folder}{}", if file == "." { "" } else { file })
}

pub fn is_pattern(name: &str) -> bool {
    name.contains(['*', '?'])
}

/// The files and the folders in a folder, in order.
pub fn names_in(host: &mut dyn Host, folder: &str) -> std::io::Result<Vec<String>> {
    let folder = if folder.is_empty() { "." } else { folder };
    let mut names = [host.list_folder(folder)?, host.list_subfolders(folder)?].concat();
    names.sort();
    Ok(names)
}

fn any_match(host: &mut dyn Host, pattern: &str) -> std::io::Result<bool> {
    let (folder, pattern) = split_folder(pattern);
    Ok(names_in(host, folder)?.iter().any(|name| fits(pattern, name)))
}

/// Whether a name fits a pattern in which `?` is any character and `*` any run of them.
pub fn fits(pattern: &str, name: &str) -> bool {
    let name: Vec<char> = name.chars().collect();
    // Whether the pattern so far can match each prefix of the name.
    let mut reached: Vec<bool> = (0..=name.len()).map(|len| len == 0).collect();
    for wanted in pattern.chars() {
        if wanted == '*' {
            (0..name.len()).for_each(|i| reached[i + 1] |= reached[i]);
        } else {
            for (i, &c) in name.iter().enumerate().rev() {
                reached[i + 1] = reached[i] && (wanted == '?' || wanted == c);
            }
            reached[0] = false;
        }
    }
    reached[name.len()]
}
