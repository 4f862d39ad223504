//! What can be told of a function's names from its text, before it has ever run.

use hashbrown::{HashMap, HashSet};

use super::Line;
use crate::runtime::Class;
use crate::syntax::{Header, Lexeme, Names};

#[derive(Clone, Copy, PartialEq)]
pub enum Local {
    Argument,
    Variable,
    Function,
    Unknown,
}

/// The names that hide those of the workspace.
#[derive(Default)]
pub struct Locals<'a> {
    kinds: HashMap<&'a str, Local>,
    /// The names that stand somewhere as if they were functions.
    applied: HashSet<&'a str>,
}

impl<'a> Locals<'a> {
    pub fn get(&self, name: &str) -> Option<Local> {
        self.kinds.get(name).copied()
    }

    pub fn is_applied(&self, name: &str) -> bool {
        self.applied.contains(name)
    }

    /// Headers are read last, since an argument stays one when it is assigned to.
    pub fn read_header(&mut self, header: &Header) {
        for name in header.localised() {
            self.kinds.entry(name.as_str()).or_insert(Local::Unknown);
        }
        for name in [&header.left, &header.right].into_iter().flatten().flat_map(Names::all) {
            self.kinds.insert(name.as_str(), Local::Argument);
        }
    }

    /// Notes that some names from further out are arrays, unless more is known of them.
    pub fn add_variables(&mut self, names: Vec<&'a str>) {
        for name in names {
            self.kinds.entry(name).or_insert(Local::Variable);
        }
    }

    /// Reads the words of a line that are at least so deep in brackets.
    pub fn read_line(&mut self, line: &Line<'a>, depth: u32) {
        for at in line.places().filter(|&at| line.words[at as usize].depth >= depth) {
            match line.lexeme(at) {
                Lexeme::Assign => self.read_assignment(line, at),
                Lexeme::Name if is_given_something(line, at) => {
                    self.applied.insert(line.word(at));
                }
                _ => {}
            }
        }
    }

    fn read_assignment(&mut self, line: &Line<'a>, arrow: isize) {
        let last = line.expression_end(arrow) - 1;
        let kind = match line.lexeme(last) {
            // This is an operator if it has an `⍺⍺`, and may go on in later lines.
            _ if line.lexeme(arrow + 1) == Lexeme::Open('{') && line.after(arrow + 1) > last => {
                Local::Unknown
            }
            _ if line.ends_function(last) => Local::Function,
            Lexeme::Close(')') if line.ends_function(last - 1) => Local::Function,
            _ => Local::Variable,
        };
        let is_target = |&at: &isize| {
            matches!(line.lexeme(at), Lexeme::Name | Lexeme::Open('(') | Lexeme::Close(')'))
        };
        for at in (0..arrow).rev().take_while(is_target) {
            if line.lexeme(at) == Lexeme::Name && !line.is_member(at) {
                let known = self.kinds.entry(line.word(at)).or_insert(kind);
                *known = if *known == kind { kind } else { Local::Unknown };
            }
        }
    }
}

/// Whether an argument or an operator follows a name, or an operator comes before it.
fn is_given_something(line: &Line, at: isize) -> bool {
    use Class::*;
    let is_monadic =
        line.starts_function(at + 1) && !line.is_joined(at + 1) && line.is_joined(at + 2);
    line.starts_array(at + 1)
        || is_monadic
        || line.is_glyph(at + 1, "⍳⊢")
        || matches!(line.class(at + 1), Some(MonadicOperator | DyadicOperator))
        || line.class(at - 1) == Some(DyadicOperator)
}
