//! Dfns that are recognised by their tokens.

use std::cell::Cell;

use crate::prim::{Primitive, ScalarDyad};
use crate::runtime::{Operation, Space};
use crate::syntax::{Action, Token, TokenKind};

/// No idiom has more characters.
const LONGEST: usize = 8;

type Spelling = smallvec::SmallVec<[char; 2 * LONGEST]>;

/// Adds the characters of some tokens, unless they could be no part of an idiom.
fn spell(tokens: &[Token], glyphs: &mut Spelling) -> Option<()> {
    for token in tokens {
        match &token.kind {
            _ if glyphs.len() > LONGEST => return None,
            TokenKind::Glyph(glyph) => glyphs.push(*glyph),
            TokenKind::Argument(name) => glyphs.extend(name.as_str().chars()),
            TokenKind::Dot => glyphs.push('.'),
            TokenKind::Chain(parts) => spell(parts, glyphs)?,
            TokenKind::Group(inside) => {
                glyphs.push('(');
                spell(inside, glyphs)?;
                glyphs.push(')');
            }
            TokenKind::Brackets(slots) if slots.len() == 1 => {
                glyphs.push('[');
                spell(&slots[0], glyphs)?;
                glyphs.push(']');
            }
            _ => return None,
        }
    }
    Some(())
}

/// A small dfn that an operator can apply to all its cells at once.
#[derive(Clone, Copy)]
pub enum DfnIdiom {
    /// `{⍵[⍋⍵]}` or `{(⊂⍋⍵)⌷⍵}`
    Sort { down: bool },
    /// `{≢⍵}` and the like.
    Monad(&'static Primitive),
    /// `{+/⍵}` or `{+⌿⍵}` and the like.
    Reduce { function: ScalarDyad, first_axis: bool },
    /// `{+/,⍵}` and the like.
    ReduceAll(ScalarDyad),
    /// `{⍺,≢⍵}`
    KeyAndCount,
    /// `{⍺∘.×⍵}` and the like, or `{⍵∘.×⍵}`, which has `⍵` on both sides.
    Outer { function: ScalarDyad, is_self: bool },
}

thread_local! {
    static IS_EVERY_DFN_CALLED: Cell<bool> = const { Cell::new(false) };
}

/// Turns the idioms off or on. The debugger cannot pause in a dfn that is never called.
pub fn call_every_dfn(on: bool) {
    IS_EVERY_DFN_CALLED.set(on);
}

impl DfnIdiom {
    /// A dfn from another namespace has none, since it has that one's `⎕IO` and `⎕CT`.
    pub fn of(function: &Operation, space: &Space) -> Option<DfnIdiom> {
        let closure = function.closure().filter(|dfn| Space::ptr_eq(&dfn.home, space))?;
        if IS_EVERY_DFN_CALLED.get() {
            return None;
        }
        let dfn = &closure.program.definition;
        let ([body, _], true) = (&dfn.steps[..], dfn.is_dfn()) else { return None };
        let Action::Result(tokens) = &body.action else { return None };
        let mut glyphs = Spelling::new();
        spell(tokens, &mut glyphs)?;
        Some(match glyphs[..] {
            ['⍵', '[', grade @ ('⍋' | '⍒'), '⍵', ']']
            | ['(', '⊂', grade @ ('⍋' | '⍒'), '⍵', ')', '⌷', '⍵'] => {
                DfnIdiom::Sort { down: grade == '⍒' }
            }
            ['⍺', ',', '≢', '⍵'] => DfnIdiom::KeyAndCount,
            [glyph, '⍵'] => {
                DfnIdiom::Monad(Primitive::find(glyph).filter(|primitive| primitive.is_pure())?)
            }
            [glyph, slash @ ('/' | '⌿'), '⍵'] => DfnIdiom::Reduce {
                function: Primitive::find(glyph)?.scalar_dyad()?,
                first_axis: slash == '⌿',
            },
            [glyph, '/' | '⌿', ',' | '∊', '⍵'] => {
                DfnIdiom::ReduceAll(Primitive::find(glyph)?.scalar_dyad()?)
            }
            [left @ ('⍺' | '⍵'), '∘', '.', glyph, '⍵'] => DfnIdiom::Outer {
                function: Primitive::find(glyph)?.scalar_dyad()?,
                is_self: left == '⍵',
            },
            _ => return None,
        })
    }
}
