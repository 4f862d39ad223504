//! Goes through the words of one piece, and notes each name that it mentions or defines.

use std::ops::Range;

use super::assignments;
use super::names::{MEMBERS, Mention, NameKind, Names, Owner, Sort};
use super::pieces::Piece;
use crate::base::limits::MAX_NESTING;
use crate::base::source::Symbol;
use crate::runtime::Class;
use crate::syntax::{Definition, Lexeme, Mark, SyntaxTree};
use crate::tools::commands::Command;

/// With any of these, a file may have names that its text does not show.
const MAKES_NAMES: [&str; 12] =
    ["⍎", "⎕CY", "⎕FX", "⎕FIX", "⎕NS", "⎕CS", "⎕LOAD", "⎕SHADOW", "⎕VSET", "⎕SE", "⎕PATH", "With"];

pub struct Reader<'a> {
    pub names: &'a mut Names,
    pub tree: &'a SyntaxTree<'a>,
    pub piece: &'a Piece,
    /// The scope of the word in hand.
    pub scope: usize,
    /// The place after a bracket that follows a dot, as in `⎕DMX.(EN Message)`, while in there.
    pub elsewhere_until: isize,
}

/// A bracket that has been opened and not closed.
struct Open {
    bracket: char,
    /// The scope outside it.
    outer: usize,
    /// For a dfn that is all of an assignment's value, the mention of its name.
    name: Option<usize>,
    operands: usize,
}

impl Reader<'_> {
    /// The first line of a script. It gives the scope of the rest.
    pub fn script(&mut self) -> usize {
        let inside = self.names.open(Sort::Space, Some(self.scope), self.piece.whole.clone());
        if self.tree.lexeme(2) == Lexeme::Name {
            let mention = self.mention(2);
            if let Some(defined) = self.names.define(mention, self.scope, Class::Array, false) {
                (defined.kind, defined.whole) = (NameKind::Namespace, self.piece.whole.clone());
                defined.inside = Some(inside);
            }
        }
        inside
    }

    pub fn function(&mut self) {
        let tree = self.tree;
        let parsed = Definition::of_header(tree.header());
        let Some(header) = parsed.as_ref().and_then(|definition| definition.header()) else {
            return self.statements(0);
        };
        let space = self.scope;
        self.scope = self.names.open(Sort::Tradfn, Some(space), self.piece.whole.clone());
        let arguments = [&header.left, &header.right].into_iter().flatten().flat_map(|it| it.all());
        let arguments: hashbrown::HashSet<&Symbol> = arguments.collect();
        let body = tree.all(Lexeme::Newline).next().unwrap_or(tree.places().end);
        for at in (0..body).filter(|&at| tree.lexeme(at) == Lexeme::Name) {
            let mention = self.mention(at);
            let name = self.names.mentions[mention].name;
            if name == header.name && tree.lexeme(at - 1) != Lexeme::Semicolon {
                let class = match header.right {
                    Some(_) => Class::for_operands(header.operands.len()),
                    None => Class::Niladic,
                };
                self.name_function(mention, space, class, self.piece.whole.clone());
            } else if header.operands.contains(&name) {
                self.localise(mention, NameKind::Argument, Class::Function);
            } else if arguments.contains(&name) {
                self.localise(mention, NameKind::Argument, Class::Array);
            } else {
                self.localise(mention, NameKind::Variable, Class::Array);
            }
        }
        self.statements(body);
    }

    /// Defines the function that the scope in hand is the inside of.
    fn name_function(&mut self, mention: usize, home: usize, class: Class, whole: Range<usize>) {
        let defined = match self.names.scopes[self.scope].sort {
            Sort::Dfn => self.names.assign(mention, class),
            _ => self.names.define(mention, home, class, false),
        };
        if let Some(defined) = defined {
            (defined.whole, defined.inside, defined.is_certain) = (whole, Some(self.scope), true);
        }
        let owner = self.names.find(self.names.mentions[mention].name, home);
        (self.names.scopes[self.scope].owner, self.names.mentions[mention].meaning) =
            (owner, owner);
    }

    fn localise(&mut self, mention: usize, kind: NameKind, class: Class) {
        if let Some(defined) = self.names.define(mention, self.scope, class, false) {
            defined.kind = kind;
            let name = defined.name;
            self.names.localised.entry(name).or_insert(self.names.defined.len() - 1);
        }
    }

    pub fn statements(&mut self, start: isize) {
        let tree = self.tree;
        let mut open: Vec<Open> = Vec::new();
        let (mut next_dfn, mut is_in_for, mut is_in_title) = (None, false, false);
        for at in start..tree.places().end {
            match tree.lexeme(at) {
                Lexeme::Newline | Lexeme::Diamond => (is_in_for, is_in_title) = (false, false),
                _ if is_in_title => {}
                Lexeme::SystemName | Lexeme::Glyph('⍎') => self.check_reach(at),
                Lexeme::Name if self.is_keyword(at) => {
                    self.check_reach(at);
                    is_in_for = tree.word(at).eq_ignore_ascii_case("for");
                    let titled = ["section", "endsection", "require"];
                    is_in_title = titled.iter().any(|it| tree.word(at).eq_ignore_ascii_case(it));
                }
                Lexeme::Name => self.name(at, open.last().map(|it| it.bracket), is_in_for),
                Lexeme::Assign => next_dfn = self.assignment(at),

                Lexeme::Open(bracket) => {
                    if self.owner(at) != Owner::None {
                        self.elsewhere_until = self.elsewhere_until.max(tree.after(at));
                    }
                    let outer = self.scope;
                    if bracket == '{' && open.len() < MAX_NESTING {
                        let bytes = self.bytes(at..tree.after(at));
                        self.scope = self.names.open(Sort::Dfn, Some(outer), bytes);
                    }
                    open.push(Open { bracket, outer, name: next_dfn.take(), operands: 0 });
                }
                Lexeme::Close(_) if let Some(bracket) = open.pop() => self.close(bracket),
                // It means nothing there, which a warning will say.
                Lexeme::Argument if self.names.scopes[self.scope].sort != Sort::Dfn => {
                    _ = self.mention(at)
                }
                Lexeme::Argument if tree.word(at).chars().count() == 2 => {
                    let mut around = open.iter_mut().rev().take(MAX_NESTING);
                    if let Some(dfn) = around.find(|it| it.bracket == '{') {
                        dfn.operands =
                            dfn.operands.max(if tree.word(at) == "⍺⍺" { 1 } else { 2 });
                    }
                }
                _ => {}
            }
        }
        open.into_iter().rev().for_each(|it| self.close(it));
    }

    pub fn command(&mut self) {
        self.names.may_be_others |= self.tree.lexeme(2) == Lexeme::Assign
            || Command::in_line(self.tree.text).is_some_and(Command::brings_names);
        self.statements(0);
    }

    fn check_reach(&mut self, at: isize) {
        let word = self.tree.word(at);
        // With no left argument, `⎕NS` makes no name.
        let is_harmless =
            word.eq_ignore_ascii_case("⎕NS") && self.tree.lexeme(at - 1) == Lexeme::Assign;
        self.names.may_be_others |=
            !is_harmless && MAKES_NAMES.iter().any(|it| it.eq_ignore_ascii_case(word));
    }

    fn is_keyword(&self, at: isize) -> bool {
        let is_outermost = self.tree.words[at as usize].depth == 0;
        matches!(self.tree.mark(at), Mark::Keyword | Mark::Command)
            || is_outermost && self.tree.lexeme(at - 1) == Lexeme::DoubleColon
    }

    fn name(&mut self, at: isize, bracket: Option<char>, is_in_for: bool) {
        let (tree, mention) = (self.tree, self.mention(at));
        let is_in_tradfn = self.names.scopes[self.scope].sort == Sort::Tradfn;
        let has_colon = matches!(tree.lexeme(at + 1), Lexeme::Colon | Lexeme::DoubleColon);
        match bracket {
            // This is a member of the namespace `(name:value)`.
            Some('(') if has_colon => self.member(mention),
            _ if tree.lexeme(at - 1) == Lexeme::Dot && tree.lexeme(at + 1) == Lexeme::Assign => {
                self.member(mention)
            }
            None if is_in_tradfn && has_colon && tree.starts_statement(at) => {
                self.localise(mention, NameKind::Label, Class::Array)
            }
            None if is_in_tradfn && tree.lexeme(at - 1) == Lexeme::Semicolon => {
                self.localise(mention, NameKind::Variable, Class::Array)
            }
            _ if is_in_for => _ = self.names.assign(mention, Class::Array),
            _ => {}
        }
    }

    fn member(&mut self, mention: usize) {
        let owner = &mut self.names.mentions[mention].owner;
        if *owner == Owner::None {
            *owner = Owner::Unknown;
        }
        self.names.define(mention, MEMBERS, Class::Array, false);
    }

    /// Defines the names before an arrow. If a dfn is all that follows, its class is not known until
    /// it ends, so this gives the mention instead.
    fn assignment(&mut self, arrow: isize) -> Option<usize> {
        let tree = self.tree;
        let targets = assignments::targets(tree, arrow);
        let targets = targets.into_iter().take_while(|&at| !self.is_keyword(at));
        // They are the last names to have been mentioned.
        let targets: Vec<(usize, isize)> =
            (0..self.names.mentions.len()).rev().zip(targets).collect();
        if tree.is_glyph(arrow - 1, "∘") {
            // This never makes a local.
            for (mention, _) in targets {
                let found = self.names.find(self.names.mentions[mention].name, self.scope);
                let home = found
                    .map_or(self.names.space_of(self.scope), |it| self.names.defined[it].scope);
                self.names.define(mention, home, Class::Array, true);
            }
            return None;
        }
        let [(mention, at)] = targets[..] else {
            for (mention, at) in targets {
                if tree.words[at as usize].depth > tree.words[arrow as usize].depth {
                    self.names.assign(mention, Class::Array);
                } else {
                    self.names.doubtful.push(mention);
                }
            }
            return None;
        };
        let after_dfn = tree.lexeme(tree.after(arrow + 1));
        let ends = [Lexeme::Newline, Lexeme::Diamond, Lexeme::Comment, Lexeme::Close('}')];
        if tree.lexeme(arrow + 1) == Lexeme::Open('{') && ends.contains(&after_dfn) {
            return Some(mention);
        }
        let (class, is_certain) = assignments::value(tree, arrow, |at| {
            let name = Symbol::existing(tree.word(at));
            let found = name.and_then(|name| self.names.find(name, self.scope));
            found.map_or(Class::Array, |it| self.names.defined[it].class)
        });
        if let Some(defined) = self.names.assign(mention, class) {
            defined.is_certain = is_certain;
            if tree.starts_statement(at) {
                let end = tree.words[tree.expression_end(arrow) as usize - 1].span.end;
                defined.whole.end = self.piece.code.start + end as usize;
            }
        }
        None
    }

    fn close(&mut self, Open { outer, name, operands, .. }: Open) {
        if let Some(mention) = name.filter(|_| self.scope != outer) {
            let start = self.names.mentions[mention].bytes.start;
            let whole = start..self.names.scopes[self.scope].bytes.end;
            self.name_function(mention, outer, Class::for_operands(operands), whole);
        }
        self.scope = outer;
    }

    fn owner(&self, at: isize) -> Owner {
        let tree = self.tree;
        match tree.lexeme(at - 2) {
            _ if at < self.elsewhere_until => Owner::Unknown,
            _ if tree.lexeme(at - 1) != Lexeme::Dot => Owner::None,
            Lexeme::Glyph(_) | Lexeme::Close('}') => Owner::None,
            Lexeme::Name if !self.is_keyword(at - 2) => Owner::Named,
            Lexeme::Space if tree.word(at - 2) == "#" => Owner::Root,
            Lexeme::Space if tree.lexeme(at - 3) != Lexeme::Dot => Owner::Parent,
            _ => Owner::Unknown,
        }
    }

    fn mention(&mut self, at: isize) -> usize {
        let (tree, owner) = (self.tree, self.owner(at));
        let (name, bytes) = (Symbol::new(tree.word(at)), self.bytes(at..at + 1));
        self.names.mentions.push(Mention { name, bytes, scope: self.scope, owner, meaning: None });
        self.names.mentions.len() - 1
    }

    /// The bytes of the file that some words take up.
    fn bytes(&self, places: Range<isize>) -> Range<usize> {
        let [first, last] =
            [places.start, places.end - 1].map(|at| self.tree.words[at as usize].span);
        self.piece.code.start + first.start as usize..self.piece.code.start + last.end as usize
    }
}
