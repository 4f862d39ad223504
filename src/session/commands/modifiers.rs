//! Parts a command's expression from the modifiers before or after it.
//!
//! ```text
//! ]plot a -b -type=bar -title=Net wins
//!       ──── ───────── ───────────────
//! ```
//!
//! `-b` could be a modifier too, so a word that names something in the workspace is left as APL.

use crate::base::error::{Error, Result};
use crate::base::source::Symbol;
use crate::runtime::Space;
use crate::syntax::{Lexeme, SyntaxTree};
use crate::view::measure::listed;

/// What follows a modifier's name.
#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    Nothing,
    Word,
    /// After the expression, this goes on to the next modifier even without quotes.
    Words,
}

pub struct Modified<'a> {
    pub expression: &'a str,
    values: Vec<(&'static str, String)>,
}

type Known<'a> = &'a [(&'static str, Takes)];

/// The name in a text that starts with `-name`, and what comes after it.
fn split_name(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('-')?;
    let (name, rest) =
        text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
    (!name.is_empty() && (rest.is_empty() || rest.starts_with(['=', ' ']))).then_some((name, rest))
}

impl<'a> Modified<'a> {
    pub fn read(argument: &'a str, known: Known, space: &Space) -> Result<Modified<'a>> {
        let is_modifier = |text: &str| {
            let Some((name, rest)) = split_name(text) else { return false };
            let is_whole = known.iter().any(|it| it.0.eq_ignore_ascii_case(name));
            let has_value = rest.starts_with('=');
            is_whole && has_value
                || (is_whole || has_value) && !space.get(Symbol::new(name)).is_set()
        };
        let mut modified = Modified { expression: "", values: Vec::new() };
        let mut rest = argument.trim();
        while !rest.is_empty() && !rest.starts_with('⍝') {
            rest = if is_modifier(rest) {
                modified.take_modifier(rest, known, is_modifier)?
            } else if modified.expression.is_empty() {
                let tree = SyntaxTree::new(rest);
                let start = |at: isize| tree.get(at).map_or(rest.len(), |word| word.span.start as usize);
                let ends = |&at: &isize| {
                    tree.get(at).is_none()
                        || tree.lexeme(at) == Lexeme::Comment
                        || !tree.is_joined(at) && is_modifier(&rest[start(at)..])
                };
                let end = tree.onward(0).find(ends).map_or(rest.len(), start);
                modified.expression = rest[..end].trim_end();
                &rest[end..]
            } else {
                return Err(Error::syntax(format!("{rest} is not part of any modifier"))
                    .with_hint("Put the modifiers after the whole expression, and quotes round a value with blanks."));
            }
            .trim_start();
        }
        Ok(modified)
    }

    /// Reads the modifier that a text starts with, and gives the rest of the text.
    fn take_modifier(
        &mut self,
        text: &'a str,
        known: Known,
        is_modifier: impl Fn(&str) -> bool,
    ) -> Result<&'a str> {
        let (word, rest) = split_name(text).unwrap_or_default();
        // A start that fits several names means the first, so that -t= is -type=.
        let Some(&(name, takes)) =
            known.iter().find(|it| it.0.starts_with(&word.to_ascii_lowercase()))
        else {
            let names: Vec<String> = known.iter().map(|it| format!("-{}", it.0)).collect();
            let names = listed(&names.iter().map(|it| &it[..]).collect::<Vec<_>>(), "and");
            return Err(Error::syntax(format!("there is no modifier -{word}"))
                .with_hint(format!("This command has {names}.")));
        };
        let (value, rest) = match (takes, rest.strip_prefix('=').unwrap_or(rest).trim_start()) {
            (Takes::Nothing, _) => (String::new(), rest),
            (_, rest) if rest.starts_with(['\'', '"']) => quoted(rest, name)?,
            (_, rest) => {
                let is_greedy = takes == Takes::Words && !self.expression.is_empty();
                let ends = |&(at, c): &(usize, char)| {
                    c == '⍝'
                        || at == 0 && is_modifier(rest)
                        || c == ' ' && (!is_greedy || is_modifier(&rest[at + 1..]))
                };
                let (value, rest) =
                    rest.split_at(rest.char_indices().find(ends).map_or(rest.len(), |it| it.0));
                (value.trim_end().into(), rest)
            }
        };
        if takes == Takes::Word && value.is_empty() {
            return Err(Error::syntax(format!("-{name} needs a value after =")));
        }
        self.values.push((name, value));
        Ok(rest)
    }

    /// The last value that a modifier was given.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.iter().rfind(|it| it.0 == name).map(|it| &it.1[..])
    }
}

/// What is inside the quotes that a text starts with, where two stand for one, and the rest.
fn quoted<'a>(text: &'a str, name: &str) -> Result<(String, &'a str)> {
    let (quote, mut rest) = text.split_at(1);
    let mut value = String::new();
    loop {
        let unclosed = || Error::syntax(format!("the quote after -{name} is not closed"));
        let (piece, after) = rest.split_once(quote).ok_or_else(unclosed)?;
        value += piece;
        let Some(more) = after.strip_prefix(quote) else { return Ok((value, after)) };
        (value, rest) = (value + quote, more);
    }
}
