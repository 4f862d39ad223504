//! Lays out the text of a definition as Dyalog lists it: indented, and without spare blanks.

use super::keywords::{Effect, keyword};
use super::{Lexeme, Mark, SyntaxTree, Word};

pub const INDENT: usize = 4;

/// The lines of a definition. Each starts with a blank, unless it is a comment or has a label.
pub fn canonical(text: &str) -> Vec<String> {
    let (tree, mut layout) =
        (SyntaxTree::new(text), Layout { text, structures: Structures::default() });
    tree.words.split(|word| word.lexeme == Lexeme::Newline).map(|line| layout.line(line)).collect()
}

/// Follows the keywords of a text.
#[derive(Default)]
pub(super) struct Structures {
    /// How many control structures are open.
    pub open: usize,
    /// Whether the last keyword was `:Until`, whose `:AndIf` is outside the loop too.
    after_until: bool,
}

struct Layout<'a> {
    text: &'a str,
    structures: Structures,
}

impl Layout<'_> {
    fn line(&mut self, words: &[Word]) -> String {
        let Some(first) = words.first() else { return String::new() };
        let mut depth = first.depth as usize + self.structures.open;
        let (mut out, mut before, mut after_keyword) = (String::new(), None::<&Word>, false);
        for (i, word) in words.iter().enumerate() {
            let text = &self.text[word.span.range()];
            let keyword = keyword(text).filter(|_| word.mark == Mark::Keyword);
            if let Some(before) = before {
                let gap = &self.text[before.span.end as usize..word.span.start as usize];
                let starts_keyword =
                    (word.lexeme, word.mark, word.depth) == (Lexeme::Colon, Mark::Plain, 0);
                out += match [before.lexeme, word.lexeme] {
                    [_, Lexeme::Comment] => gap,
                    [Lexeme::Diamond, _] | [_, Lexeme::Diamond] => " ",
                    _ if after_keyword || starts_keyword => " ",
                    [a, b] if !gap.is_empty() && needs_blank(a, b) => " ",
                    _ => "",
                };
            }
            match (word.lexeme, keyword) {
                (Lexeme::SystemName, _) => out += &text.to_uppercase(),
                (Lexeme::Number, _) => {
                    out += &text.split_whitespace().collect::<Vec<_>>().join(" ")
                }
                (_, None) => out += text,
                (_, Some((spelling, effect))) => {
                    out += spelling;
                    if self.structures.follow(spelling, effect) && i == 1 {
                        depth = depth.saturating_sub(1);
                    }
                }
            }
            (before, after_keyword) = (Some(word), keyword.is_some());
        }
        let has_no_margin =
            first.mark == Mark::Label || first.lexeme == Lexeme::Comment && depth == 0;
        " ".repeat(if has_no_margin { 0 } else { 1 + INDENT * depth }) + out.trim_end()
    }
}

impl Structures {
    /// Takes note of a keyword, and tells whether it stands outside the lines before it.
    pub fn follow(&mut self, keyword: &str, effect: Effect) -> bool {
        let continues_until = self.after_until && matches!(keyword, "AndIf" | "OrIf");
        self.after_until = keyword == "Until" || continues_until;
        match effect {
            Effect::Opens => self.open += 1,
            Effect::Closes => self.open = self.open.saturating_sub(1),
            Effect::Divides | Effect::None => {}
        }
        matches!(effect, Effect::Divides | Effect::Closes) && !continues_until
    }
}

/// Whether two lexemes would be misread, or be hard to read, with no blank between them.
fn needs_blank(before: Lexeme, after: Lexeme) -> bool {
    use Lexeme::*;
    let is_word = |it| matches!(it, Name | Number | Argument | SystemName | Space | Del | Zilde);
    let is_literal = |it| matches!(it, Number | Text);
    is_word(before) && is_word(after)
        || is_literal(before) && is_literal(after)
        || matches!((before, after), (Number, Dot) | (Dot, Number) | (Colon, Colon | DoubleColon))
}
