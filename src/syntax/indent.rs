//! How far each line of a file is set in.
//!
//! ```text
//! f←{({              brackets that open on one line make one step
//!     ⍵
//! }⍵)}
//! m←[1 2             rows go under a first row that follows its bracket
//!    3 4]
//! t←[
//!       5 'five'     numbers that were lined up on the right stay so
//!     100 'many'
//! ]
//! ```

use super::keywords::keyword;
use super::layout::{INDENT, Structures};
use super::{Lexeme, Mark, SyntaxTree, Word};

/// A bracket that is open.
struct Open {
    /// The column of a line that starts by closing it.
    margin: usize,
    /// The column of the lines inside it, once its own line has ended.
    inside: Option<usize>,
    /// Its place among the words of its line.
    at: usize,
    /// Each line that starts inside it, with its first word.
    rows: Vec<(usize, Word)>,
}

/// The number of blanks for each line.
pub fn indents(tree: &SyntaxTree) -> Vec<usize> {
    let (mut structures, mut open) = (Structures::default(), Vec::<Open>::new());
    let mut indents = Vec::new();
    for words in tree.words.split(|word| word.lexeme == Lexeme::Newline) {
        let mut indent = match (open.last_mut(), words.first()) {
            (Some(bracket), Some(Word { lexeme: Lexeme::Close(_), .. })) => bracket.margin,
            (Some(bracket), first) => {
                bracket.rows.extend(first.map(|&first| (indents.len(), first)));
                bracket.inside.unwrap_or(bracket.margin + INDENT)
            }
            (None, Some(Word { mark: Mark::Label, .. })) => 0,
            (None, _) => INDENT * structures.open,
        };
        // A line that closes a bracket and opens another goes on at the first one's margin.
        let mut margin = if open.is_empty() { INDENT * structures.open } else { indent };
        let line = indents.len();
        indents.push(indent);
        for (at, word) in words.iter().enumerate() {
            let follows_label =
                at > 0 && words[at - 1].lexeme == Lexeme::DoubleColon && word.depth == 0;
            match word.lexeme {
                Lexeme::Open(_) => open.push(Open { margin, inside: None, at, rows: Vec::new() }),
                Lexeme::Close(_) if let Some(bracket) = open.pop() => {
                    margin = bracket.margin;
                    keep_right_aligned(tree, &bracket.rows, &mut indents);
                }
                Lexeme::Name if word.mark == Mark::Keyword || follows_label => {
                    let keyword = keyword(&tree.text[word.span.range()]);
                    if keyword.is_some_and(|(it, effect)| structures.follow(it, effect)) && at == 1
                    {
                        indent = indent.saturating_sub(INDENT);
                        margin = indent;
                        indents[line] = indent;
                    }
                }
                _ => {}
            }
        }
        if let Some(bracket) = open.last_mut().filter(|it| it.inside.is_none()) {
            let is_array = words[bracket.at].lexeme != Lexeme::Open('{');
            let first_row =
                words.get(bracket.at + 1).filter(|it| is_array && it.lexeme != Lexeme::Comment);
            let column = |row: &Word| indent + columns(tree, words[0].span.start, row.span.start);
            bracket.inside = Some(first_row.map_or(bracket.margin + INDENT, column));
        }
        // Those further out have had only another bracket after them.
        for bracket in open.iter_mut().rev().skip(1).take_while(|it| it.inside.is_none()) {
            bracket.inside = Some(bracket.margin + INDENT);
        }
    }
    indents
}

fn columns(tree: &SyntaxTree, start: u32, end: u32) -> usize {
    tree.text[start as usize..end as usize].chars().count()
}

/// If the rows start with numbers that all end in one column, the shorter ones are set in further.
fn keep_right_aligned(tree: &SyntaxTree, rows: &[(usize, Word)], indents: &mut [usize]) {
    let end = |word: &Word| {
        let line = tree.text[..word.span.start as usize].rfind('\n').map_or(0, |at| at + 1);
        (word.lexeme == Lexeme::Number).then(|| columns(tree, line as u32, word.span.end))
    };
    let width = |word: &Word| columns(tree, word.span.start, word.span.end);
    let Some(first) = rows.first().and_then(|row| end(&row.1)) else { return };
    if rows.iter().all(|row| end(&row.1) == Some(first)) {
        let widest = rows.iter().map(|row| width(&row.1)).max().unwrap_or(0);
        rows.iter().for_each(|(line, word)| indents[*line] += widest - width(word));
    }
}
