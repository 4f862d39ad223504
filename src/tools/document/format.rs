//! Sets each line in, and lines up the comments of each paragraph.
//!
//! ```text
//! mean←{                    mean←{
//! sum←+/⍵ ⍝ all       →         sum←+/⍵  ⍝ all
//!   sum÷≢⍵    ⍝ each            sum÷≢⍵   ⍝ each
//!  }                        }
//! ```
//!
//! An edit only ever replaces the blanks at the start of a line or before a comment.

use std::ops::Range;

use super::pieces::{Piece, is_blank};
use super::{Document, Problem};

use crate::syntax::{ChunkKind, INDENT, Lexeme, SyntaxTree, indents};
use crate::tools::keyboard::Keyboard;
use crate::view::measure::width;

/// The blanks between the longest code of a paragraph and its comment.
const GAP: usize = 2;

/// Code that reaches past this column would push its neighbours' comments out of sight.
const WIDE: usize = 80;

/// A change to a text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// What is replaced.
    pub bytes: Range<usize>,
    /// What takes its place.
    pub text: String,
}

struct Row {
    /// The blanks that it starts with, and how many it should.
    margin: Range<usize>,
    indent: usize,
    /// The blanks between its code and its comment, if it has both.
    gap: Option<Range<usize>>,
    /// The column of its comment now, if it has one.
    comment: Option<usize>,
    starts_paragraph: bool,
}

impl Document {
    /// The edits that lay it out, in order. If it does not parse, this gives the first reason.
    pub fn format(&self, keyboard: Keyboard) -> Result<Vec<Edit>, Problem> {
        if let Some(problem) = self.errors(keyboard).into_iter().find(|it| it.spoils_layout) {
            return Err(problem);
        }
        let (mut rows, mut edits) = (Vec::new(), Vec::new());
        let (mut end, mut was_block) = (0, false);
        for piece in &self.pieces {
            self.clear_blank_lines(end..piece.code.start, &mut edits);
            let first = rows.len();
            self.add_rows(piece, &mut rows);
            // Lines that follow each other closely are a paragraph, but a definition stands apart.
            let is_block = rows.len() > first + 1 || piece.kind == ChunkKind::Script;
            if let Some(row) = rows.get_mut(first) {
                row.starts_paragraph = is_block || was_block || piece.code.start > end + 1;
            }
            (end, was_block) = (piece.own_lines().end, is_block);
        }
        self.clear_blank_lines(end..self.text.len(), &mut edits);
        for paragraph in rows.chunk_by(|_, next| !next.starts_paragraph) {
            self.lay_out(paragraph, &mut edits);
        }
        edits.sort_by_key(|edit| edit.bytes.start);
        Ok(edits)
    }

    /// Its text with those edits made.
    pub fn formatted(&self, keyboard: Keyboard) -> Result<String, Problem> {
        let (mut text, mut end) = (String::new(), 0);
        for edit in self.format(keyboard)? {
            text.extend([&self.text[end..edit.bytes.start], &edit.text]);
            end = edit.bytes.end;
        }
        Ok(text + &self.text[end..])
    }

    fn clear_blank_lines(&self, between: Range<usize>, edits: &mut Vec<Edit>) {
        let mut start = between.start;
        for line in self.text[between].split(['\n', '\r']) {
            if !line.is_empty() && line.trim_matches([' ', '\t']).is_empty() {
                edits.push(Edit { bytes: start..start + line.len(), text: String::new() });
            }
            start += line.len() + 1;
        }
    }

    fn add_rows(&self, piece: &Piece, rows: &mut Vec<Row>) {
        let lines = piece.own_lines();
        let tree = SyntaxTree::new(&self.code[lines.clone()]);
        let words = tree.words.split(|word| word.lexeme == Lexeme::Newline);
        let (mut start, mut starts_paragraph) = (lines.start, false);
        for ((line, words), indent) in tree.text.split('\n').zip(words).zip(indents(&tree)) {
            // The file's own line has the `∇`, and may start with a byte order mark.
            let whole = self.text[start..start + line.len()].trim_end_matches('\r');
            let written = whole.trim_start_matches('\u{feff}');
            let margin_start = start + whole.len() - written.len();
            let content = written.trim_start_matches(is_blank);
            let margin = margin_start..start + whole.len() - content.len();
            start += line.len() + 1;
            // The lines of a listing, such as `[1]  r←n`, stay as they are.
            let is_listed =
                content.starts_with(['[', ']']) && self.code[margin.end..].starts_with(' ');
            let comment = words.last().filter(|word| word.lexeme == Lexeme::Comment);
            let comment = comment.filter(|_| piece.kind != ChunkKind::Command);
            let comment = comment.map(|word| lines.start + word.span.start as usize);
            let code = comment.map(|at| self.text[margin.end..at].trim_end_matches(is_blank).len());
            let indent = if content.is_empty() { 0 } else { INDENT * piece.depth + indent };
            rows.push(Row {
                indent: if is_listed { margin.len() } else { indent },
                gap: code
                    .zip(comment)
                    .filter(|it| it.0 > 0)
                    .map(|(code, at)| margin.end + code..at),
                comment: comment.map(|at| width(&self.text[margin.start..at])),
                margin,
                starts_paragraph,
            });
            starts_paragraph = content.is_empty();
        }
    }

    fn lay_out(&self, rows: &[Row], edits: &mut Vec<Edit>) {
        let code_end = |row: &Row| {
            Some(row.indent + width(&self.text[row.margin.end..row.gap.as_ref()?.start]))
        };
        let longest = rows.iter().filter_map(code_end).filter(|&end| end <= WIDE).max();
        let mut fill = |bytes: &Range<usize>, blanks: usize| {
            let text = " ".repeat(blanks);
            if self.text[bytes.clone()] != text {
                edits.push(Edit { bytes: bytes.clone(), text });
            }
        };
        // Where the comment after the code of the line before was, and where it has gone.
        let mut above: Option<(Option<usize>, usize)> = None;
        for row in rows {
            if let Some((gap, end)) = row.gap.as_ref().zip(code_end(row)) {
                let column = longest.unwrap_or(end).max(end) + GAP;
                fill(&row.margin, row.indent);
                fill(gap, column - end);
                above = Some((row.comment, column));
            } else {
                // A comment that stands right under that one goes on with it.
                above = above.filter(|&(was, _)| was == row.comment);
                fill(&row.margin, above.map_or(row.indent, |(_, column)| column));
            }
        }
    }
}
