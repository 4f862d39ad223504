//! A line's syntax tree together with what its names stand for, for recognising the look of a mistake.

use std::ops::{Deref, Range};

use super::locals::{Local, Locals};
use crate::array::Value;
use crate::base::source::Symbol;
use crate::prim::{Operator, Primitive};
use crate::runtime::path::space_in;
use crate::runtime::{Binding, Class, Role, Space};
use crate::syntax::{Lexeme, SyntaxTree};
use crate::system;

/// Text longer than this is not repeated in advice.
const QUOTED: usize = 40;

/// A line is shown whole, with a correction in it, if it is no longer than this.
const REWRITTEN: usize = 60;

pub struct Line<'a> {
    tree: SyntaxTree<'a>,
    space: &'a Space,
    /// The locals of the calls that the line ran in, innermost first.
    pub locals: Vec<&'a (Symbol, Binding)>,
    /// The names that will be local when the line runs, if it is in a function that has not yet.
    pub later: Option<&'a Locals<'a>>,
}

impl<'a> Deref for Line<'a> {
    type Target = SyntaxTree<'a>;

    fn deref(&self) -> &SyntaxTree<'a> {
        &self.tree
    }
}

impl<'a> Line<'a> {
    pub fn new(text: &'a str, space: &'a Space) -> Line<'a> {
        Line { tree: SyntaxTree::of_code(text), space, locals: Vec::new(), later: None }
    }

    /// Like [`SyntaxTree::slice`], for text that is to be shown.
    pub fn quote(&self, places: Range<isize>) -> &'a str {
        let text = self.slice(places);
        if text.chars().count() <= QUOTED { text } else { "…" }
    }

    /// The line with other text in place of some words. Of a long line, it is just that text.
    pub fn with(&self, places: Range<isize>, text: &str) -> String {
        let code = self.slice(self.places());
        let (Some(first), Some(last)) = (self.get(places.start), self.get(places.end - 1)) else {
            return text.into();
        };
        if code.chars().count() > REWRITTEN {
            return text.into();
        }
        let code_end = self.words[self.words.len() - 1].span.end as usize;
        let before = self.text[..first.span.start as usize].trim_start();
        format!("{before}{text}{}", &self.text[last.span.end as usize..code_end])
    }

    /// What is known of a name that will be local.
    pub fn local(&self, at: isize) -> Option<Local> {
        self.later.filter(|_| !self.is_member(at))?.get(self.word(at))
    }

    /// Whether a word follows the dot after a namespace, and not the dot of an inner product.
    pub fn is_member(&self, at: isize) -> bool {
        self.lexeme(at - 1) == Lexeme::Dot
            && match self.lexeme(at - 2) {
                Lexeme::Name => self.lookup(self.word(at - 2)).class() == Class::Array,
                Lexeme::Space | Lexeme::Argument | Lexeme::Close(']') => true,
                _ => false,
            }
    }

    pub fn lookup(&self, name: &str) -> Binding {
        if self.later.is_some_and(|later| later.get(name).is_some()) {
            return Binding::Unset;
        }
        let Some(name) = Symbol::existing(name) else { return Binding::Unset };
        let local = self.locals.iter().find(|local| local.0 == name);
        local.map_or_else(|| self.space.get(name), |local| local.1.clone())
    }

    /// What a name stands for. Other words stand for nothing, and nor does a namespace's member.
    pub fn binding(&self, at: isize) -> Binding {
        match self.lexeme(at) {
            Lexeme::Name | Lexeme::Argument if !self.is_member(at) => self.lookup(self.word(at)),
            _ => Binding::Unset,
        }
    }

    /// What a name stands for, or names with dots between them.
    pub fn binding_of_path(&self, path: Range<isize>) -> Binding {
        let mut binding = self.binding(path.start);
        for dot in (path.start + 1..path.end).step_by(2) {
            let name = Symbol::existing(self.word(dot + 1));
            binding = match (space_in(&binding), self.lexeme(dot), name) {
                (Some(space), Lexeme::Dot, Some(name)) => space.get(name),
                _ => return Binding::Unset,
            };
        }
        binding
    }

    /// Whether a word is a name that has no value.
    pub fn is_unset(&self, at: isize) -> bool {
        self.lexeme(at) == Lexeme::Name && !self.is_member(at) && !self.binding(at).is_set()
    }

    pub fn value(&self, at: isize) -> Option<Value> {
        let Binding::Array(value) = self.binding(at) else { return None };
        Some(value)
    }

    /// The part that a word plays, if it plays one alone. A name without a value is an array.
    pub fn class(&self, at: isize) -> Option<Class> {
        Some(match self.lexeme(at) {
            Lexeme::Number | Lexeme::Text | Lexeme::Zilde | Lexeme::Space => Class::Array,
            Lexeme::Name if self.local(at) == Some(Local::Function) => Class::Function,
            Lexeme::Name | Lexeme::Argument => self.binding(at).class(),
            Lexeme::Del => Class::Function,
            Lexeme::SystemName => match system::spelt(self.word(at))?.role {
                Role::Niladic(_) | Role::Variable(..) => Class::Array,
                Role::Operator(_) => Class::DyadicOperator,
                _ => Class::Function,
            },
            Lexeme::Glyph(glyph) => match Primitive::find(glyph) {
                Some(primitive) if primitive.is_hybrid() => Class::Hybrid,
                Some(_) => Class::Function,
                None => Class::for_operands(Operator::find(glyph)?.operands),
            },
            _ => return None,
        })
    }

    fn is_array(&self, at: isize) -> bool {
        matches!(self.class(at), Some(Class::Array | Class::Niladic))
    }

    pub fn starts_array(&self, at: isize) -> bool {
        self.is_array(at) || self.lexeme(at) == Lexeme::Open('(')
    }

    pub fn ends_array(&self, at: isize) -> bool {
        self.is_array(at) || matches!(self.lexeme(at), Lexeme::Close(')' | ']'))
    }

    pub fn starts_function(&self, at: isize) -> bool {
        self.class(at) == Some(Class::Function) || self.lexeme(at) == Lexeme::Open('{')
    }

    pub fn ends_function(&self, at: isize) -> bool {
        use Class::*;
        matches!(self.class(at), Some(Function | Hybrid | MonadicOperator))
            || self.lexeme(at) == Lexeme::Close('}')
    }

    /// Whether a statement, or the condition of a guard, is over when this place is reached.
    pub fn ends_statement(&self, at: isize) -> bool {
        use Lexeme::*;
        matches!(self.lexeme(at), Newline | Diamond | Colon | Close('}'))
    }

    /// The place where the expression that holds a word starts.
    pub fn expression_start(&self, mut at: isize) -> isize {
        use Lexeme::*;
        while !matches!(self.lexeme(at - 1), Newline | Diamond | Open(_) | Colon | Semicolon) {
            at = self.before(at - 1) + 1;
        }
        at
    }

    /// The first place of the arrays that stand side by side before `end`.
    pub fn strand_start(&self, end: isize) -> isize {
        let mut start = end;
        while self.ends_array(start - 1) || start < end && self.is_member(start) {
            start = self.before(start - 1) + 1;
        }
        start
    }

    /// The arrays that stand side by side from `start` on, each with its indices and members.
    pub fn strand(&self, start: isize) -> Vec<Range<isize>> {
        let (mut items, mut at) = (Vec::new(), start);
        while self.starts_array(at) {
            let mut end = self.after(at);
            loop {
                match self.lexeme(end) {
                    Lexeme::Open('[') => end = self.after(end),
                    Lexeme::Dot => end = self.after(end + 1),
                    _ => break,
                }
            }
            items.push(at..end);
            at = end;
        }
        items
    }

    /// The place after the arrays that stand side by side from `at` on.
    pub fn strand_end(&self, at: isize) -> isize {
        let goes_on = |at| self.starts_array(at) || self.lexeme(at) == Lexeme::Open('[');
        self.onward(at).find(|&at| !goes_on(at)).unwrap_or(at)
    }
}
