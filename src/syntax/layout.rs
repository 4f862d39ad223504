//! Lays out the text of a definition as Dyalog lists it: indented, and without spare blanks.

use super::keywords::{Effect, keyword};
use super::{Lexeme, Mark, SyntaxTree, Word};

pub const INDENT: usize = 4;

/// The lines of a definition. Each starts with a blank, unless it is a comment or has a label.
pub fn canonical(text: &str) -> Vec<String> {
    let (tree, mut layout) =
        (SyntaxTree::new(text), Layout { text, structures: 0, after_until: false });
    tree.words.split(|word| word.lexeme == Lexeme::Newline).map(|line| layout.line(line)).collect()
}

/// How many steps each line of a file is set in by. Brackets that open on one line make one step.
pub fn line_depths(tree: &SyntaxTree) -> Vec<usize> {
    let mut layout = Layout { text: tree.text, structures: 0, after_until: false };
    // For each open bracket, the depth of the line that it is on.
    let mut open: Vec<usize> = Vec::new();
    let line = |words: &[Word]| {
        let mut depth = match (open.last(), words.first().map(|first| first.lexeme)) {
            (Some(&opener), Some(Lexeme::Close(_))) => opener,
            (Some(&opener), _) => opener + 1,
            (None, _) => layout.structures,
        };
        // A line that closes a bracket and opens another goes on at the first one's depth.
        let mut outer = depth;
        for (i, word) in words.iter().enumerate() {
            let before = i.checked_sub(1).map(|i| words[i].lexeme);
            let follows_label = (before, word.depth) == (Some(Lexeme::DoubleColon), 0);
            match word.lexeme {
                Lexeme::Open(_) => open.push(outer),
                Lexeme::Close(_) => outer = open.pop().unwrap_or(outer),
                Lexeme::Name if word.mark == Mark::Keyword || follows_label => {
                    let keyword = keyword(&tree.text[word.span.range()]);
                    if keyword.is_some_and(|(it, effect)| layout.follow(it, effect)) && i == 1 {
                        depth = depth.saturating_sub(1);
                        outer = depth;
                    }
                }
                _ => {}
            }
        }
        let has_label = words.first().is_some_and(|first| first.mark == Mark::Label);
        if has_label { 0 } else { depth }
    };
    tree.words.split(|word| word.lexeme == Lexeme::Newline).map(line).collect()
}

struct Layout<'a> {
    text: &'a str,
    /// How many control structures are open.
    structures: usize,
    /// Whether the last keyword was `:Until`, whose `:AndIf` is outside the loop too.
    after_until: bool,
}

impl Layout<'_> {
    fn line(&mut self, words: &[Word]) -> String {
        let Some(first) = words.first() else { return String::new() };
        let mut depth = first.depth as usize + self.structures;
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
                    if self.follow(spelling, effect) && i == 1 {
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

    /// Takes note of a keyword, and tells whether it stands outside the lines before it.
    fn follow(&mut self, keyword: &str, effect: Effect) -> bool {
        let continues_until = self.after_until && matches!(keyword, "AndIf" | "OrIf");
        self.after_until = keyword == "Until" || continues_until;
        match effect {
            Effect::Opens => self.structures += 1,
            Effect::Closes => self.structures = self.structures.saturating_sub(1),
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
