//! Answers for one place in a file: what is there, and what could be typed there.

use std::ops::Range;

use super::Document;
use super::names::{Defined, MEMBERS, Mention, NameKind, Owner, Sort};
use crate::base::error::start_of;
use crate::base::source::Symbol;
use crate::syntax::{Lexeme, SyntaxTree};
use crate::tools::help::{help_on, topic_of};
use crate::tools::keyboard::Keyboard;
use crate::tools::suggest::{self, Suggestion};
use crate::view::View;

/// The columns that help is laid out in, which fit an editor's pop-up.
const COLUMNS: usize = 72;

/// How many lines of a definition's comments are shown, and how many characters of each.
const LINES: usize = 30;
const CHARACTERS: usize = 200;

impl Document {
    /// The name at a byte, with any names and dots before it, as in `table.Shuffle`.
    pub fn name_at(&self, byte: usize) -> Option<&str> {
        let end = self.names.mention_at(byte)?.bytes.end;
        let first =
            self.names.mentions_among(0..end).iter().rfind(|it| it.owner != Owner::Named)?;
        Some(&self.text[first.bytes.start..end])
    }

    /// The bytes of the name where the name at a byte is defined.
    pub fn definition_at(&self, byte: usize) -> Option<Range<usize>> {
        Some(self.meaning(self.names.mention_at(byte)?)?.bytes.clone())
    }

    /// The word at a byte, and help on it. For a glyph, a `⎕` name, a keyword or a command, that is
    /// its page of the reference. For a name, it is the start of its definition, with its comments.
    pub fn help_at(&self, byte: usize, keyboard: Keyboard) -> Option<(Range<usize>, View)> {
        let after = self.pieces.partition_point(|piece| piece.code.start <= byte);
        let piece = &self.pieces[after.checked_sub(1)?];
        if let Some(del) = piece.dels(&self.text).find(|del| del.contains(&byte)) {
            return Some((del, help_on("∇", keyboard, COLUMNS)?));
        }
        let (tree, start) = (self.tree_of(piece), piece.code.start);
        let at = tree.place_of(byte - start);
        let word =
            tree.get(at).map(|it| start + it.span.start as usize..start + it.span.end as usize);
        let is_prose = matches!(tree.lexeme(at), Lexeme::Comment | Lexeme::Text | Lexeme::OpenText);
        let word = word.filter(|word| word.start == byte || word.start < byte && !is_prose);
        let is_path = self.names.mention_at(byte + 1).is_some_and(|it| it.owner != Owner::None)
            && tree.lexeme(at) == Lexeme::Dot;
        if let Some((word, topic)) = word.zip(topic_of(&tree, at)).filter(|_| !is_path)
            && let Some(help) = help_on(&topic, keyboard, COLUMNS)
        {
            return Some((word, help));
        }
        let mention = self.names.mention_at(byte)?;
        Some((mention.bytes.clone(), View::Output(self.describe(self.meaning(mention)?))))
    }

    /// What could be typed at a byte, in place of what has been started there.
    pub fn suggestions(&self, byte: usize, keyboard: Keyboard) -> Vec<Suggestion> {
        let Some(before) = self.text.get(..byte).filter(|_| self.refusal.is_none()) else {
            return Vec::new();
        };
        let line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        let start = SyntaxTree::new(line).last_name_start();
        let scopes: Vec<usize> = match line[..start].strip_suffix('.') {
            Some(path) if let Some(space) = self.space_before(path, byte) => vec![space],
            Some(path) if path.ends_with(|c: char| c.is_alphanumeric() || "⍺⍵]".contains(c)) => {
                vec![MEMBERS]
            }
            _ => self.names.outward(self.names.scope_at(byte)).collect(),
        };
        let members = scopes.iter().flat_map(|&scope| &self.names.scopes[scope].members);
        // A name is not offered on the strength of being typed.
        let others = members.map(|&it| &self.names.defined[it]).filter(|it| it.bytes.end != byte);
        suggest::suggestions(line, keyboard, others.map(|it| (it.name.as_str(), it.kind)))
    }

    /// The scope of the namespace that a path ends with, if that is a script of this file.
    fn space_before(&self, path: &str, byte: usize) -> Option<usize> {
        if path.ends_with('#') {
            return Some(0);
        }
        let name = Symbol::existing(&path[SyntaxTree::new(path).last_name_start()..])?;
        let found =
            self.names.find(name, self.names.scope_at(byte)).or(self.names.find_anywhere(name));
        let defined = &self.names.defined[found?];
        defined.inside.filter(|_| defined.kind == NameKind::Namespace)
    }

    /// Only a run can tell what the `a` of `a.b` is, so any `b` of the file is the best guess.
    fn meaning(&self, mention: &Mention) -> Option<&Defined> {
        let anywhere =
            self.names.find_anywhere(mention.name).filter(|_| mention.owner != Owner::None);
        let guess = self.names.find(mention.name, MEMBERS).or(anywhere);
        Some(&self.names.defined[mention.meaning.or(guess)?])
    }

    fn describe(&self, defined: &Defined) -> String {
        let (code, name) = (&self.code, defined.name);
        let start = code[..defined.bytes.start].rfind('\n').map_or(0, |at| at + 1);
        let mut rest = code[start..].lines().map(str::trim);
        let first = rest.next().unwrap_or_default();
        let first = match self.names.header_of(code, defined) {
            Some(header) => format!("{header}{}", SyntaxTree::new(first).split_comment().1),
            None => first.into(),
        };
        let is_comment = |line: &&str| line.starts_with('⍝');
        let mut lines: Vec<&str> = Vec::new();
        let function = self.names.owner_of(defined.scope).map(|it| it.name);
        let remark = match (function, self.names.scopes[defined.scope].sort, defined.kind) {
            (Some(function), _, NameKind::Argument) => {
                format!("⍝ {name} is an argument of {function}.")
            }
            (Some(function), _, NameKind::Label) => format!("⍝ {name} is a label in {function}."),
            (Some(function), Sort::Tradfn, _) => format!("⍝ {name} is local to {function}."),
            _ => String::new(),
        };
        if remark.is_empty() {
            lines.extend(
                code[..start].lines().rev().map(str::trim).take_while(is_comment).take(LINES),
            );
            lines.reverse();
        } else {
            lines.push(&remark);
        }
        lines.push(&first);
        if defined.inside.is_some() && code[defined.whole.clone()].contains('\n') {
            lines.extend(rest.take_while(is_comment).take(LINES));
        }
        lines.iter().map(|line| start_of(line, CHARACTERS) + "\n").collect()
    }
}
