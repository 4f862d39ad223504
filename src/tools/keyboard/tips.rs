//! Help and lessons are written for backtick on a US keyboard. This retells them for the user's.

use super::{BACKTICK, Keyboard};
use crate::view::page::{Block, Inline, words_of};

impl Keyboard {
    /// Text in which each backtick, and the key after it, is what this keyboard has instead.
    pub(crate) fn in_own_keys(self, text: &str) -> String {
        let mut pieces = text.split(BACKTICK);
        let mut retold = pieces.next().unwrap_or_default().to_string();
        for piece in pieces {
            let mut rest = piece.chars();
            let glyph = rest.next().and_then(|key| Keyboard::default().glyph(key));
            retold.push(self.prefix);
            match glyph.and_then(|glyph| self.key_of(glyph)) {
                Some(key) => retold.extend([key].into_iter().chain(rest)),
                None => retold.push_str(piece),
            }
        }
        retold
    }

    /// A part of a lesson, with its tips on typing made to fit this keyboard.
    pub(crate) fn retold(self, passage: &[Block]) -> Vec<Block> {
        let retell = |block: &Block| match glyphs_in_tip(block) {
            glyphs if glyphs.is_empty() || self == Keyboard::default() => block.clone(),
            glyphs => self.tip(&glyphs),
        };
        passage.iter().map(retell).collect()
    }

    fn tip(self, glyphs: &[char]) -> Block {
        let (text, code) =
            (|text: &str| Inline::Text(text.into()), |c: char| Inline::Code(c.into()));
        let keys: Vec<_> = glyphs.iter().filter_map(|&it| Some((self.key_of(it)?, it))).collect();
        let mut words = vec![Inline::Strong(vec![text("To type:")]), text(" "), code(self.prefix)];
        for (i, &(key, glyph)) in keys.iter().enumerate() {
            let before = text(if i == 0 { ", then " } else { ", " });
            words.extend([before, code(key), text(" for "), code(glyph)]);
        }
        let advice = self.dead_key_advice(|dead| keys.iter().any(|it| it.0 == dead));
        words.extend(advice.map(|advice| text(&format!(". {advice}"))));
        Block::Paragraph(words)
    }

    /// How to get past those of the layout's dead keys that matter.
    pub(super) fn dead_key_advice(self, matters: impl Fn(char) -> bool) -> Option<String> {
        let keys = self.layout.dead_keys.chars().filter(|&key| matters(key));
        let keys: Vec<String> = keys.map(String::from).collect();
        (!keys.is_empty()).then(|| format!("Press a blank after a dead key: {}", keys.join(" ")))
    }
}

/// The glyphs that a block tells how to type. A tip starts in bold, and speaks of backtick.
fn glyphs_in_tip(block: &Block) -> Vec<char> {
    let Block::Paragraph(words) = block else { return Vec::new() };
    if !matches!(words[..], [Inline::Strong(_), ..]) || !words_of(words).contains("backtick") {
        return Vec::new();
    }
    let us = Keyboard::default();
    let glyph = |inline: &Inline| match inline {
        Inline::Code(code) => code.parse().ok(),
        _ => None,
    };
    let is_glyph = |&glyph: &char| !glyph.is_ascii() && us.key_of(glyph).is_some();
    words.iter().filter_map(glyph).filter(is_glyph).collect()
}
