//! Help that needs no session, for a front end whose session is busy, as it is during `)ed`.

use super::{WIDTH, absence, called, layout, reference};
use crate::syntax::{Lexeme, Mark, SyntaxTree};
use crate::tools::keyboard::Keyboard;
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
    Some(View::Page(Page { blocks, columns: columns.min(WIDTH - 1) }))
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

fn topic_of(tree: &SyntaxTree, at: isize) -> Option<String> {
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
