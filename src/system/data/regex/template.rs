//! Transformation patterns: text with places for parts of the match.

use super::scanner::Match;
use crate::base::error::{Error, Result, excerpt};
use crate::base::limits::{self, Charge, List, Size, Text};
use crate::system::data::characters::Case;

pub struct Template {
    pieces: List<(Piece, Option<Case>)>,
    /// For the texts that the pieces hold.
    _charge: Charge,
}

enum Piece {
    Literal(String),
    /// `%`
    Block,
    /// `&` is group 0.
    Group(usize),
    Named(String),
}

impl Template {
    pub fn new(source: &str, has_escapes: bool) -> Result<Template> {
        let (mut chars, mut pieces) = (source.chars(), List::new());
        let _charge = Charge::ask(source.len())?;
        loop {
            let rest = chars.as_str();
            let plain = if has_escapes { rest.find(['%', '&', '\\']) } else { None };
            let piece = match chars.next() {
                None => return Ok(Template { pieces, _charge }),
                _ if plain != Some(0) => {
                    let (text, rest) = rest.split_at(plain.unwrap_or(rest.len()));
                    chars = rest.chars();
                    (Piece::Literal(text.into()), None)
                }
                Some('%') => (Piece::Block, None),
                Some('&') => (Piece::Group(0), None),
                _ => escape(&mut chars).ok_or_else(|| {
                    let escape = excerpt(&rest[..rest.len() - chars.as_str().len()]);
                    let source = excerpt(source);
                    Error::domain(format!(
                        "{escape} means nothing in the transformation '{source}'"
                    ))
                    .with_hint("Write \\\\ for a backslash.")
                })?,
            };
            pieces.push(piece)?;
        }
    }

    pub fn write(&self, block: &str, matched: &Match, out: &mut Text) -> Result<()> {
        let group = |number: usize| block.get(matched.group(number)?);
        for (piece, case) in self.pieces.iter() {
            let text = match piece {
                Piece::Literal(text) => text,
                Piece::Block => block,
                Piece::Group(number) => group(*number).unwrap_or(""),
                // Of groups that share a name, it is the first that took part.
                Piece::Named(name) => {
                    limits::poll()?;
                    let groups = &matched.pattern.tree.groups;
                    let named = (1..groups.len()).filter(|&i| groups[i].name == *name);
                    named.filter_map(group).next().unwrap_or("")
                }
            };
            match case {
                Some(case) if !text.is_empty() => {
                    text.chars().try_for_each(|c| out.push_char(case.apply(c)))?;
                }
                _ => out.push(text)?,
            }
        }
        Ok(())
    }
}

/// Reads what follows a backslash.
fn escape(chars: &mut std::str::Chars) -> Option<(Piece, Option<Case>)> {
    let (case, c) = match chars.next()? {
        'u' => (Some(Case::Upper), chars.next()?),
        'l' => (Some(Case::Lower), chars.next()?),
        'f' => (Some(Case::Folded), chars.next()?),
        c => (None, c),
    };
    let mut until = |end| {
        let (inside, rest) = chars.as_str().split_once(end)?;
        *chars = rest.chars();
        Some(inside)
    };
    let piece = match c {
        '%' if case.is_some() => Piece::Block,
        '&' if case.is_some() => Piece::Group(0),
        '\\' | '%' | '&' => Piece::Literal(c.into()),
        'n' => Piece::Literal("\n".into()),
        'r' => Piece::Literal("\r".into()),
        '0'..='9' => Piece::Group(c as usize - '0' as usize),
        '(' => Piece::Group(Size(until(')')?.parse().ok()?).clamped()),
        '<' => Piece::Named(until('>')?.into()),
        'x' => {
            let code = u32::from_str_radix(until('}')?.strip_prefix('{')?, 16).ok()?;
            Piece::Literal(char::from_u32(code)?.into())
        }
        _ => return None,
    };
    Some((piece, case))
}
