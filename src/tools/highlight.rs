//! Says what each word of some APL is, so that a front end can colour it.

use std::ops::Range;

use super::document::NameKind;
use crate::prim::{Operator, Primitive};
use crate::syntax::{Lexeme, Mark, SyntaxTree, Word};

/// What a word is to be shown as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Highlight {
    /// A number, or `⍬`.
    Number,
    /// Characters in quotes.
    Text,
    /// From `⍝` to the end of the line.
    Comment,
    /// A command, the word in `:If`, a `⎕` name, `⍵` and the like.
    Keyword,
    /// A primitive function.
    Function,
    /// A primitive operator.
    Operator,
    /// A character that APL has no use for, or a bracket with nothing to close.
    Wrong,
    /// The bracket at the cursor, and the one that goes with it.
    Paired,
    /// A name that a [`Document`](crate::Document) defines.
    Name(NameKind),
}

/// The words that are not plain, in order, each with its bytes. The text need not be whole or right.
pub fn highlight(text: &str, cursor: Option<usize>) -> Vec<(Range<usize>, Highlight)> {
    let tree = SyntaxTree::new(text);
    // The bracket under the cursor counts before the one that has just been typed.
    let near = cursor.into_iter().flat_map(|cursor| [cursor, cursor.wrapping_sub(1)]);
    let paired = near.filter_map(|byte| pair_at(&tree, byte)).next();
    let shown = |(at, word): (isize, &Word)| match paired {
        Some(pair) if pair.contains(&at) => Some((word.span.range(), Highlight::Paired)),
        _ => Some((word.span.range(), of_word(word)?)),
    };
    tree.places().zip(&tree.words).filter_map(shown).collect()
}

/// The places of the bracket at a byte, and of its partner.
fn pair_at(tree: &SyntaxTree, byte: usize) -> Option<[isize; 2]> {
    let at = tree.place_of(byte);
    let partner = tree.get(at).filter(|word| word.span.start as usize == byte)?.partner? as isize;
    (tree.mark(at.max(partner)) != Mark::Unpaired).then_some([at, partner])
}

fn of_word(word: &Word) -> Option<Highlight> {
    Some(match word.lexeme {
        _ if word.mark == Mark::Unpaired => Highlight::Wrong,
        _ if matches!(word.mark, Mark::Command | Mark::Keyword) => Highlight::Keyword,
        Lexeme::Number | Lexeme::Zilde => Highlight::Number,
        Lexeme::Text | Lexeme::OpenText => Highlight::Text,
        Lexeme::Comment => Highlight::Comment,
        Lexeme::SystemName | Lexeme::Argument | Lexeme::Del | Lexeme::Space => Highlight::Keyword,
        Lexeme::Glyph(glyph) if Operator::find(glyph).is_some() => Highlight::Operator,
        Lexeme::Glyph(glyph) if Primitive::find(glyph).is_some() => Highlight::Function,
        Lexeme::Glyph(_) => Highlight::Wrong,
        _ => return None,
    })
}
