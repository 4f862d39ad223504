//! Lowers a syntax tree to tokens: comments go, literals become values, and a mistake is an error.

use std::rc::Rc;

use super::definition::TOKEN_FOOTPRINT;
use super::lexer::{self, Lexeme, lex};
use super::token::{Token, TokenKind, split, statements};
use super::tree::{Mark, SyntaxTree, Word, closer};
use crate::array::Value;
use crate::base::error::{Cause, Error, Result};
use crate::base::limits::{self, Charge, MAX_NESTING, MAX_SOURCE};
use crate::base::source::{Site, Source, Span, Symbol};

/// A source being parsed.
pub struct Parser<'a> {
    pub source: &'a Rc<Source>,
    line_starts: Vec<u32>,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a Rc<Source>) -> Parser<'a> {
        let line_starts = source.text.match_indices('\n').map(|(at, _)| at as u32 + 1).collect();
        Parser { source, line_starts }
    }

    /// The line that a span starts on, counted from 0.
    pub fn line(&self, span: Span) -> usize {
        self.line_starts.partition_point(|&start| start <= span.start)
    }

    pub fn place(&self, error: Error, span: Span) -> Error {
        error.at(Site::new(self.source, span))
    }

    pub fn error(&self, message: impl Into<String>, span: Span) -> Error {
        self.place(Error::syntax(message), span)
    }

    fn text(&self, span: Span) -> &'a str {
        &self.source.text[span.range()]
    }

    pub fn tokens(&self) -> Result<Vec<Token>> {
        if self.source.text.len() > MAX_SOURCE {
            return Err(Error::limit("this line or definition is too long"));
        }
        let tree = SyntaxTree::within_budget(&self.source.text)?;
        let mut words = tree.words.iter().filter(|word| word.lexeme != Lexeme::Comment).peekable();
        // Each open bracket, with the tokens before it and how many were loose then.
        let mut open: Vec<(char, Span, Vec<Token>, usize)> = Vec::new();
        let mut tokens = Vec::new();
        // Loose tokens are those that no definition has been charged for yet.
        let (mut loose, mut charge, mut turn) = (0, Charge::default(), 0);
        while let Some(&Word { lexeme, mut span, mark, .. }) = words.next() {
            // A separator is not kept, but the list that it starts costs more than a token does.
            loose += 1 + usize::from(matches!(lexeme, Lexeme::Diamond | Lexeme::Semicolon));
            turn += 1;
            if turn % 1024 == 0 {
                charge.set(loose * TOKEN_FOOTPRINT);
                limits::poll()?;
            }
            let kind = match lexeme {
                Lexeme::Open(_) if open.len() == MAX_NESTING => {
                    let message = format!("brackets can nest only {MAX_NESTING} deep");
                    return Err(self.place(Error::limit(message), span));
                }
                Lexeme::Open(bracket) => {
                    open.push((bracket, span, std::mem::take(&mut tokens), loose));
                    continue;
                }
                Lexeme::Close(bracket) => match open.pop() {
                    Some((opener, start, outer, loose_before)) if mark != Mark::Unpaired => {
                        loose = if opener == '{' { loose_before } else { loose - 1 };
                        charge.set(loose * TOKEN_FOOTPRINT);
                        span = start.join(span);
                        let inside = join_chains(std::mem::replace(&mut tokens, outer));
                        self.bracketed(opener, inside, span)?
                    }
                    Some((opener, start, ..)) => {
                        return Err(self.mismatched(&tree, (opener, start), (bracket, span)));
                    }
                    None => return Err(self.unpaired(bracket, span)),
                },
                Lexeme::Number
                    if words.peek().is_some_and(|next| next.lexeme == Lexeme::Number) =>
                {
                    while let Some(next) = words.next_if(|next| next.lexeme == Lexeme::Number) {
                        span = span.join(next.span);
                    }
                    TokenKind::Numbers(self.numbers(span)?)
                }
                _ => self.simple(lexeme, span)?,
            };
            tokens.push(Token { kind, span });
        }
        match open.pop() {
            Some((opener, span, ..)) => Err(self.unpaired(opener, span)),
            None => Ok(join_chains(tokens)),
        }
    }

    /// The vector of numbers that stand side by side.
    fn numbers(&self, all: Span) -> Result<Value> {
        let count = lex(self.text(all)).count();
        let mut spans = lex(self.text(all)).map(|(_, span)| span);
        let shift = |span: Span| Span { start: all.start + span.start, end: all.start + span.end };
        Value::from_fn(&[count], |_| self.number(shift(spans.next().unwrap_or_default())))
    }

    fn number(&self, span: Span) -> Result<Value> {
        let too_big = || self.place(Error::domain("the largest number is about 1.8E308"), span);
        lexer::number(self.text(span)).ok_or_else(too_big)
    }

    fn simple(&self, lexeme: Lexeme, span: Span) -> Result<TokenKind> {
        let text = self.text(span);
        Ok(match lexeme {
            Lexeme::Number => TokenKind::Literal(self.number(span)?),
            Lexeme::Text => {
                let text = Value::text(&lexer::unquote(text))?;
                TokenKind::Literal(if text.len() == 1 { text.first() } else { text })
            }
            Lexeme::OpenText => {
                let hint = "Close the text with a quote. A quote inside text is doubled: 'isn''t'.";
                let error = self.error("Unpaired quote", span).because(Cause::Unpaired);
                return Err(error.with_hint(hint));
            }
            Lexeme::Zilde => TokenKind::Literal(Value::zilde()),
            Lexeme::Name => TokenKind::Name(Symbol::new(text)),
            Lexeme::Argument => TokenKind::Argument(Symbol::new(text)),
            Lexeme::SystemName if text.eq_ignore_ascii_case("⎕OPT") => TokenKind::Glyph('⍠'),
            Lexeme::SystemName => TokenKind::System(Symbol::new(&text.to_ascii_uppercase())),
            Lexeme::Space if text == "#" => TokenKind::Root,
            Lexeme::Space => TokenKind::Parent,
            Lexeme::Del if text == "∇" => TokenKind::Del,
            Lexeme::Del => TokenKind::DelDel,
            Lexeme::Assign => TokenKind::Assign,
            Lexeme::Branch => TokenKind::Branch,
            Lexeme::Dot => TokenKind::Dot,
            Lexeme::Colon => TokenKind::Colon,
            Lexeme::DoubleColon => TokenKind::DoubleColon,
            Lexeme::Semicolon => TokenKind::Semicolon,
            Lexeme::Diamond | Lexeme::Newline | Lexeme::Comment => TokenKind::Separator,
            Lexeme::Glyph(c) | Lexeme::Open(c) | Lexeme::Close(c) => TokenKind::Glyph(c),
        })
    }

    fn unpaired(&self, bracket: char, span: Span) -> Error {
        let name = match bracket {
            '(' | ')' => "parenthesis",
            '[' | ']' => "bracket",
            _ => "brace",
        };
        let hint = match bracket {
            '(' | '[' | '{' => format!("This {bracket} has no {} to close it.", closer(bracket)),
            _ => format!("This {bracket} has nothing to close."),
        };
        self.error(format!("Unpaired {name}"), span).because(Cause::Unpaired).with_hint(hint)
    }

    /// A closing bracket has met an opening one of another kind. Counting shows which is at fault.
    fn mismatched(&self, tree: &SyntaxTree, open: (char, Span), close: (char, Span)) -> Error {
        let ((opener, start), (bracket, span)) = (open, close);
        let own = "([{".chars().find(|&own| closer(own) == bracket).unwrap_or(opener);
        let count = |lexeme, end| tree.all(lexeme).take_while(|&at| at < end).count();
        let (here, end) = (tree.place_of(span.start as usize), tree.places().end);
        let is_stray = count(Lexeme::Open(own), here) <= count(Lexeme::Close(bracket), here)
            || count(Lexeme::Open(own), end) < count(Lexeme::Close(bracket), end);
        let needed = closer(opener);
        let is_unclosed = count(Lexeme::Open(opener), end) > count(Lexeme::Close(needed), end);
        let hint = match (is_stray, is_unclosed) {
            (false, true) => return self.unpaired(opener, start),
            (false, false) => format!("This {bracket} is too early: close the {opener} first."),
            // A dfn's brace may be on a line that has not been typed yet.
            (true, true) if opener != '{' => {
                format!("This {bracket} cannot close the {opener} before it, which needs {needed}.")
            }
            (true, _) => return self.unpaired(bracket, span),
        };
        self.unpaired(bracket, span).with_hint(hint)
    }

    fn bracketed(&self, opener: char, inside: Vec<Token>, span: Span) -> Result<TokenKind> {
        if opener == '{' {
            return Ok(TokenKind::Dfn(Rc::new(self.dfn(inside, span)?)));
        }
        let is_broken = inside.iter().any(Token::is_separator);
        let is_colon = |token: &Token| matches!(token.kind, TokenKind::Colon);
        if opener == '[' && !is_broken {
            let slots = split(inside, |token| matches!(token.kind, TokenKind::Semicolon));
            return Ok(TokenKind::Brackets(slots));
        }
        if opener == '(' && (inside.iter().any(is_colon) || inside.iter().all(Token::is_separator))
        {
            let members = statements(inside).into_iter().map(|pair| self.member(pair));
            return Ok(TokenKind::Namespace(members.collect::<Result<_>>()?));
        }
        if !is_broken {
            return Ok(TokenKind::Group(inside));
        }
        match statements(inside) {
            items if items.is_empty() => Err(self.error("these brackets hold no values", span)),
            items if opener == '(' => Ok(TokenKind::List(items)),
            cells => Ok(TokenKind::Block(cells)),
        }
    }

    fn member(&self, mut pair: Vec<Token>) -> Result<(Symbol, Vec<Token>)> {
        match (pair[0].name(), pair.get(1).map(|token| &token.kind)) {
            (Some(name), Some(TokenKind::Colon)) if pair.len() > 2 => Ok((name, pair.split_off(2))),
            _ => Err(self.error("a member of a namespace is written name:value", pair[0].span)),
        }
    }
}

/// Gathers the tokens on both sides of each dot into a [`TokenKind::Chain`].
fn join_chains(tokens: Vec<Token>) -> Vec<Token> {
    use TokenKind::*;
    let joins = |token: &Token| {
        !matches!(token.kind, Assign | Branch | Dot | Colon | DoubleColon | Semicolon | Separator)
    };
    let mut joined: Vec<Token> = Vec::with_capacity(tokens.len());
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let left = matches!(token.kind, Dot)
            .then(|| joined.iter().rposition(|token| !matches!(token.kind, Brackets(_))))
            .flatten()
            .filter(|&left| joins(&joined[left]));
        let is_atom = |next: &Token| joins(next) && !matches!(next.kind, Brackets(_));
        let Some((left, right)) = left.and_then(|left| Some((left, tokens.next_if(is_atom)?)))
        else {
            joined.push(token);
            continue;
        };
        let mut parts = joined.drain(left..);
        let first = parts.next().expect("the left side was found");
        let span = first.span.join(right.span);
        let mut chain = match first.kind {
            Chain(chain) => chain,
            _ => vec![first],
        };
        chain.extend(parts.chain([token, right]));
        joined.push(Token { kind: Chain(chain), span });
    }
    joined
}
