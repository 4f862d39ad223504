//! `⎕NGET` and `⎕NPUT`: whole text files.

use std::io;

use super::options::{Variant, within};
use super::text::{self, NEWLINES};
use crate::array::Value;
use crate::base::error::{Error, Result};
use crate::base::limits::Text;
use crate::host::Host;
use crate::runtime::{Arguments, Context, Options, Reply};
use crate::store::encoding::{Encoding, decode_data};
use crate::store::failure;

/// More bytes than any system allows in a path.
const MAX_NAME: usize = 1 << 17;

/// `⎕NGET`
pub fn get(context: &mut dyn Context, Arguments { left, right }: Arguments) -> Result<Reply> {
    let (name, flags) = name_and_flags(&right, "⎕NGET")?;
    let asked = left.map_or(Ok(None), |left| Encoding::from_value(&left))?;
    let (text, encoding) = read(context.host(), &name, asked)?;
    let lines = || text::lines(&text).map(|(line, _)| line);
    let content = match flags {
        0 => with_line_feeds(&text)?,
        1 => text::vector_of_texts(lines())?,
        _ => Value::text_rows(lines)?,
    };
    let newline = text::lines(&text).map(|(_, ending)| ending).find(|end| NEWLINES.contains(end));
    let newline = Value::vector(newline.unwrap_or("").chars().map(|c| c as i32))?;
    Value::vector([content, encoding.to_value()?, newline]).map(Reply::Value)
}

/// The text as a vector, with a line feed for each of its line endings.
fn with_line_feeds(text: &str) -> Result<Value> {
    if !text.contains(|c| c != '\n' && text::ends_line(c)) {
        return Value::text(text);
    }
    let mut out = Text::default();
    out.reserve(text.len())?;
    for (line, ending) in text::lines(text) {
        out.push(line)?;
        out.push(if ending.is_empty() { "" } else { "\n" })?;
    }
    Value::text(&out)
}

/// `⎕NPUT`
pub fn put(context: &mut dyn Context, arguments: Arguments, options: Options) -> Result<Reply> {
    let normalise = Variant::new("⎕NPUT", &["NEOL"], options)?.integer("NEOL", -1..=2, 1)?;
    let left = arguments.left.ok_or_else(|| Error::syntax("⎕NPUT needs text on its left"))?;
    let (name, flags) = name_and_flags(&arguments.right, "⎕NPUT")?;
    let (content, encoding, newline) = what_to_put(left)?;
    let encoding = encoding.map_or(Ok(None), |encoding| Encoding::from_value(&encoding))?;
    // ⎕NGET gives ⍬ for a file with no line ending, which should be written back as it was.
    let (newline, end_last) = match newline {
        Some(codes) if codes.is_empty() => ("\n", false),
        Some(codes) => (text::newline_from(&codes, "the newline for ⎕NPUT")?, normalise >= 0),
        None => ("\n", normalise >= 0),
    };
    let what = "what ⎕NPUT writes";
    let places = text::line_places(&content, what)?;
    let count = places.len();
    let end_last = end_last && !(content.is_empty() && content.rank() == 1);
    let (mut out, mut text) = (Text::default(), Text::default());
    for (i, place) in places.enumerate() {
        let (array, items) = place?;
        text.truncate(0);
        array.append_text(items, &mut text, what)?;
        let text = if content.rank() == 2 { text.trim_end_matches(' ') } else { &text };
        out.reserve(text.len() + newline.len())?;
        for (line, ending) in text::lines(text) {
            let replaced = normalise == 1 && ending == "\n" || normalise == 2 && !ending.is_empty();
            out.push(line)?;
            out.push(if replaced { newline } else { ending })?;
        }
        if !text.ends_with(text::ends_line) && (end_last || i + 1 < count) {
            out.push(newline)?;
        }
    }
    drop(text);
    let if_exists = match flags {
        0 => {
            IfExists::Fail("Use the name followed by 1 to replace the file, or by 2 to add to it.")
        }
        1 => IfExists::Replace,
        _ => IfExists::Append,
    };
    write(context, &name, &out, encoding.unwrap_or_default(), if_exists)
}

/// The content, the encoding and the newline in the left argument of `⎕NPUT`.
fn what_to_put(left: Value) -> Result<(Value, Option<Value>, Option<Value>)> {
    if left.is_simple() {
        return Ok((left, None, None));
    }
    left.require_vector("a nested left argument of ⎕NPUT")?;
    let is_lines = left.items().all(|item| item.is_text())
        && !(left.len() == 2 && Encoding::is_meant_by(&left.get(1)));
    if is_lines && left.len() > 1 || !(1..=3).contains(&left.len()) {
        return Ok((left, None, None));
    }
    Ok((left.first(), left.items().nth(1), left.items().nth(2)))
}

fn name_and_flags(right: &Value, function: &str) -> Result<(Text, i64)> {
    right.require_vector(&format!("the right argument of {function}"))?;
    let (name, flags) = match right.len() {
        _ if right.is_text() || right.is_empty() => (right.clone(), 0),
        1 => (right.first(), 0),
        2 => {
            let what = format!("the number after the file name of {function}");
            (right.first(), within(right.get(1).to_integer(&what)?, 0..=2, &what)?)
        }
        _ => {
            let given = right.describe();
            let message = format!("{function} takes a file name and a number, but has {given}");
            return Err(Error::length(message));
        }
    };
    Ok((name.to_working_text("the file name")?, flags))
}

/// The text of a file, with its line endings as they are.
pub fn read(host: &mut dyn Host, name: &str, asked: Option<Encoding>) -> Result<(Text, Encoding)> {
    check_name("read", name)?;
    let bytes = host.read_file(name).map_err(|error| failure("read", name, &error))?;
    decode_data(bytes, name, asked)
}

/// Spares the host from making copies of a huge text that was given as a name.
fn check_name(verb: &str, name: &str) -> Result<()> {
    if name.len() > MAX_NAME {
        return Err(failure(verb, name, &io::ErrorKind::InvalidFilename.into()));
    }
    Ok(())
}

pub enum IfExists {
    /// With this hint.
    Fail(&'static str),
    Replace,
    Append,
}

/// Writes a file, and shyly gives the number of bytes.
pub fn write(
    context: &mut dyn Context,
    name: &str,
    text: &str,
    mut encoding: Encoding,
    if_exists: IfExists,
) -> Result<Reply> {
    check_name("write", name)?;
    let (is_rehearsal, host) = (context.workspace().is_rehearsal, context.host());
    let failed = |error| failure("write", name, &error);
    match if_exists {
        IfExists::Fail(hint) if host.file_exists(name).map_err(failed)? => {
            return Err(failed(io::ErrorKind::AlreadyExists.into()).with_hint(hint));
        }
        IfExists::Append if encoding.mark => {
            encoding.mark = match host.read_file(name) {
                Ok(bytes) => bytes.is_empty(),
                Err(error) => error.kind() != io::ErrorKind::OutOfMemory,
            };
        }
        _ => {}
    }
    let encoded = if encoding.is_plain_utf8() { None } else { Some(encoding.encode(text)?) };
    let bytes = encoded.as_deref().unwrap_or(text.as_bytes());
    match if_exists {
        _ if is_rehearsal => {}
        IfExists::Append => host.append_file(name, bytes).map_err(failed)?,
        _ => host.write_file(name, bytes).map_err(failed)?,
    }
    Ok(Reply::Shy(bytes.len().into()))
}
