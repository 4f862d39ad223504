//! Help that needs no session, for a front end whose session is busy, as it is during `)ed`.

use super::{WIDTH, absence, called, layout, reference};
use crate::syntax::{Lexeme, Mark, SyntaxTree};
use crate::tools::keyboard::{Glyph, Keyboard};
use crate::view::page::Block;
use crate::view::{Page, View};

/// The reference page that `]help` gives for a glyph, a `⎕` name or a command, in lines of at most
/// so many columns.
pub fn help_on(topic: &str, keyboard: Keyboard, columns: usize) -> Option<View> {
    let topics = reference::topics();
    let blocks = match called(&topics, topic).first() {
        Some(topic) => layout::page(topic, keyboard),
        None => vec![Block::text(absence(topic)?)],
    };
    Some(View::Page(Page::new(blocks, columns.min(WIDTH - 1))))
}

/// A glyph, with the gist of its help.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tip {
    /// The glyph, its name and its key.
    pub glyph: Glyph,
    /// The first sentence about each way to use it.
    pub meanings: Vec<String>,
    /// The first few lines of its example.
    pub example: String,
}

/// A tip for each glyph, for a language bar.
pub fn tips(keyboard: Keyboard) -> Vec<Tip> {
    const LINES: usize = 7;
    let topics = reference::topics();
    let tip = |glyph: Glyph| {
        let topic = called(&topics, &glyph.glyph.to_string()).first().copied();
        let prose = topic.map(|topic| topic.prose()).unwrap_or_default();
        let uses =
            prose.lines().filter(|line| line.split(' ').take(3).any(|it| it.contains(glyph.glyph)));
        let meanings = uses
            .take(2)
            .map(|line| line.split_inclusive(". ").next().unwrap_or(line).trim().into());
        let mut lines = topic
            .into_iter()
            .flat_map(|topic| &topic.body)
            .find_map(|block| match block {
                Block::Code { lines, .. } => Some(&lines[..]),
                _ => None,
            })
            .unwrap_or_default();
        // It is cut where a new input starts, so that no result is shown in part.
        let starts = |&at: &usize| lines.get(at).is_none_or(|line| line.starts_with("      "));
        lines = &lines[..(2..=LINES).rfind(starts).unwrap_or(LINES).min(lines.len())];
        Tip { glyph, meanings: meanings.collect(), example: lines.join("\n") }
    };
    keyboard.glyphs().into_iter().map(tip).collect()
}

/// The glyph, `⎕` name, keyword or command at a byte of some text, or else the last one before it
/// on its line. It is a topic for [`help_on`].
pub fn topic_at(text: &str, cursor: usize) -> Option<String> {
    let tree = SyntaxTree::new(text);
    let is_reached = |&at: &isize| tree.get(at).is_some_and(|it| it.span.start as usize <= cursor);
    // A cursor on a line's ending is still on that line.
    let here = tree.place_of(cursor);
    let last = if tree.lexeme(here) == Lexeme::Newline { here - 1 } else { here };
    let places = (0..=last).rev().filter(is_reached);
    let mut on_line = places.take_while(|&at| tree.lexeme(at) != Lexeme::Newline);
    on_line.find_map(|at| topic_of(&tree, at))
}

pub fn topic_of(tree: &SyntaxTree, at: isize) -> Option<String> {
    let is_marked = |at| matches!(tree.mark(at), Mark::Keyword | Mark::Command);
    let is_name = |at| tree.lexeme(at) == Lexeme::Name;
    let is_outer = |at| tree.is_glyph(at, "∘") && tree.lexeme(at + 1) == Lexeme::Dot;
    let topic = match tree.lexeme(at) {
        Lexeme::Name if is_marked(at) => tree.slice(at - 1..at + 1),
        _ if is_name(at + 1) && is_marked(at + 1) => tree.slice(at..at + 2),
        _ if is_outer(at) || is_outer(at - 1) => "∘.",
        Lexeme::Number if tree.word(at).contains('¯') => "¯",
        Lexeme::Name | Lexeme::Number => return None,
        Lexeme::Text | Lexeme::OpenText => "'",
        Lexeme::Comment => "⍝",
        _ => tree.word(at),
    };
    Some(topic.into())
}
