//! The one reading of source text, which keeps everything and never fails.
//!
//! It is a tree of brackets, stored flat: the words are in the order of the text, and each bracket
//! knows its partner. Between two words there are only blanks.
//!
//! A word is known by its place in that list. A place outside it holds a line break, so that a
//! pattern can look to either side without checking.

use std::ops::Range;

use super::lexer::{Lexeme, lex};
use crate::base::error::Result;
use crate::base::limits::{self, Charge};
use crate::base::source::Span;

/// After this many numbers in a row, the rest are one word, so that a large array is cheap to read.
const SEPARATE_NUMBERS: usize = 64;

#[derive(Clone, Copy)]
pub struct Word {
    pub lexeme: Lexeme,
    pub span: Span,
    pub mark: Mark,
    /// How many brackets are around it. A bracket is not inside itself.
    pub depth: u32,
    /// For a bracket, the place of the one that it goes with.
    pub partner: Option<u32>,
}

/// What a word's neighbours make of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Plain,
    /// The `)` or the name in `)load`.
    Command,
    /// The name in `:If`.
    Keyword,
    /// The name or the colon in `top:`.
    Label,
    /// A closing bracket with nothing to close, or of the wrong kind.
    Unpaired,
}

pub struct SyntaxTree<'a> {
    pub text: &'a str,
    pub words: Vec<Word>,
    charge: Charge,
}

pub(super) fn closer(opener: char) -> char {
    match opener {
        '(' => ')',
        '[' => ']',
        _ => '}',
    }
}

impl<'a> SyntaxTree<'a> {
    pub fn new(text: &'a str) -> SyntaxTree<'a> {
        let mut tree = SyntaxTree::unread(text);
        tree.read().for_each(drop);
        tree
    }

    /// The same for text of any length, which may not fit the memory budget.
    pub(super) fn within_budget(text: &'a str) -> Result<SyntaxTree<'a>> {
        let mut tree = SyntaxTree::unread(text);
        let mut charge = Charge::default();
        for words in tree.read().skip(1023).step_by(1024) {
            charge.set(2 * words * size_of::<Word>());
            limits::poll()?;
        }
        tree.charge = charge;
        Ok(tree)
    }

    fn unread(text: &'a str) -> SyntaxTree<'a> {
        // That is room for the words of most lines.
        let words = Vec::with_capacity(text.len().min(32));
        SyntaxTree { text, words, charge: Charge::default() }
    }

    /// One line, without any comment at its end.
    pub fn of_code(line: &'a str) -> SyntaxTree<'a> {
        let mut tree = SyntaxTree::new(line);
        tree.words.pop_if(|word| word.lexeme == Lexeme::Comment);
        tree
    }

    /// Adds the words one at a time, and gives how many there are after each.
    fn read(&mut self) -> impl Iterator<Item = usize> {
        let (mut open, mut numbers) = (Vec::new(), 0);
        lex(self.text).map(move |(lexeme, span)| {
            numbers = if lexeme == Lexeme::Number { numbers + 1 } else { 0 };
            match self.words.last_mut() {
                Some(last) if numbers > SEPARATE_NUMBERS => last.span.end = span.end,
                _ => self.add(lexeme, span, &mut open),
            }
            self.words.len()
        })
    }

    /// `open` has the places of the brackets that are not closed yet.
    fn add(&mut self, lexeme: Lexeme, span: Span, open: &mut Vec<u32>) {
        let (here, last) = (self.words.len() as u32, self.places().end - 1);
        let mut word =
            Word { lexeme, span, mark: Mark::Plain, depth: open.len() as u32, partner: None };
        match (self.lexeme(last), lexeme) {
            (_, Lexeme::Open(_)) => open.push(here),
            (_, Lexeme::Close(bracket)) if let Some(start) = open.pop() => {
                let opener = &mut self.words[start as usize];
                (opener.partner, word.partner, word.depth) =
                    (Some(here), Some(start), opener.depth);
                if !matches!(opener.lexeme, Lexeme::Open(opener) if closer(opener) == bracket) {
                    word.mark = Mark::Unpaired;
                }
            }
            (Lexeme::Newline, Lexeme::Close(')' | ']')) => word.mark = Mark::Command,
            (_, Lexeme::Close(_)) => word.mark = Mark::Unpaired,
            _ if !open.is_empty() => {}
            (Lexeme::Close(_), Lexeme::Name) if self.mark(last) == Mark::Command => {
                word.mark = Mark::Command
            }
            (Lexeme::Colon, Lexeme::Name) if self.mark(last) != Mark::Label => {
                word.mark = Mark::Keyword
            }
            (Lexeme::Name, Lexeme::Colon) if self.lexeme(last - 1) == Lexeme::Newline => {
                (self.words[last as usize].mark, word.mark) = (Mark::Label, Mark::Label);
            }
            _ => {}
        }
        self.words.push(word);
    }

    pub fn places(&self) -> Range<isize> {
        0..self.words.len() as isize
    }

    /// The place of the word that holds a byte, or else of the next word.
    pub fn place_of(&self, byte: usize) -> isize {
        self.words.partition_point(|word| word.span.end as usize <= byte) as isize
    }

    pub fn get(&self, at: isize) -> Option<&Word> {
        self.words.get(usize::try_from(at).ok()?)
    }

    pub fn lexeme(&self, at: isize) -> Lexeme {
        self.get(at).map_or(Lexeme::Newline, |word| word.lexeme)
    }

    pub fn mark(&self, at: isize) -> Mark {
        self.get(at).map_or(Mark::Plain, |word| word.mark)
    }

    pub fn word(&self, at: isize) -> &'a str {
        self.slice(at..at + 1)
    }

    /// Some words as they were written.
    pub fn slice(&self, places: Range<isize>) -> &'a str {
        match (self.get(places.start), self.get(places.end - 1)) {
            (Some(first), Some(last)) if !places.is_empty() => {
                &self.text[first.span.join(last.span).range()]
            }
            _ => "",
        }
    }

    /// The places of the words of one kind.
    pub fn all(&self, lexeme: Lexeme) -> impl Iterator<Item = isize> {
        self.places().filter(move |&at| self.lexeme(at) == lexeme)
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.places().any(|at| self.word(at) == name)
    }

    /// Whether there is anything but comments and line breaks.
    pub fn has_code(&self) -> bool {
        self.words.iter().any(|word| !matches!(word.lexeme, Lexeme::Comment | Lexeme::Newline))
    }

    /// The text before any comment at its end, and that comment with the blanks before it.
    pub fn split_comment(&self) -> (&'a str, &'a str) {
        match self.words.last().filter(|word| word.lexeme == Lexeme::Comment) {
            Some(comment) => {
                self.text.split_at(self.text[..comment.span.start as usize].trim_end().len())
            }
            None => (self.text, ""),
        }
    }

    /// Where the name that the text ends with starts, which is its end if there is none. The letters
    /// of `⎕IO` count as a name, and so does a word in a comment or in open quotes.
    pub fn last_name_start(&self) -> usize {
        let start = match self.words.last() {
            Some(Word {
                lexeme: Lexeme::SystemName | Lexeme::Comment | Lexeme::OpenText, ..
            }) => self.text.trim_end_matches(|c: char| !"'⍝⎕⍞".contains(c)).len(),
            last => last.map_or(0, |word| word.span.start as usize),
        };
        match lex(&self.text[start..]).last() {
            Some((Lexeme::Name, at)) if start + at.end as usize == self.text.len() => {
                start + at.start as usize
            }
            _ => self.text.len(),
        }
    }

    /// The first line of a `∇` function, without its locals and its comment.
    pub fn header(&self) -> &'a str {
        use Lexeme::*;
        let ends = |&at: &isize| matches!(self.lexeme(at), Semicolon | Comment | Newline);
        self.slice(0..(0..).find(ends).unwrap_or(0))
    }

    /// Whether no blank comes between a word and the one before it.
    pub fn is_joined(&self, at: isize) -> bool {
        self.get(at - 1)
            .zip(self.get(at))
            .is_some_and(|(left, right)| left.span.end == right.span.start)
    }

    pub fn is_glyph(&self, at: isize, glyphs: &str) -> bool {
        matches!(self.lexeme(at), Lexeme::Glyph(glyph) if glyphs.chars().any(|it| it == glyph))
    }

    pub fn starts_statement(&self, at: isize) -> bool {
        matches!(self.lexeme(at - 1), Lexeme::Newline | Lexeme::Diamond | Lexeme::Open('{'))
    }

    /// The place after a word, or after all that an opening bracket holds.
    pub fn after(&self, at: isize) -> isize {
        match self.get(at) {
            Some(Word { lexeme: Lexeme::Open(_), partner, .. }) => {
                partner.map_or(self.places().end, |end| end as isize + 1)
            }
            _ => at + 1,
        }
    }

    /// The place before a word, or before all that a closing bracket holds.
    pub fn before(&self, at: isize) -> isize {
        match self.get(at) {
            Some(Word { lexeme: Lexeme::Close(_), partner, .. }) => {
                partner.map_or(-1, |start| start as isize - 1)
            }
            _ => at - 1,
        }
    }

    /// The places from `at` on, passing over what is in brackets.
    pub fn onward(&self, at: isize) -> impl Iterator<Item = isize> {
        std::iter::successors(Some(at), |&at| Some(self.after(at)))
    }

    /// The place after the expression that starts at `at`.
    pub fn expression_end(&self, at: isize) -> isize {
        use Lexeme::*;
        let ends = |&at: &isize| {
            matches!(self.lexeme(at), Newline | Diamond | Close(_) | Colon | Semicolon)
        };
        self.onward(at).find(ends).unwrap_or(at)
    }
}
