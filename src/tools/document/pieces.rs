//! Cuts a file into the pieces that a script would run one at a time.
//!
//! A session drops what is not code, such as the `∇`s and the `[1]` of a listing. Here blanks take
//! its place, so that a byte of a piece is still the same byte of the file:
//!
//! ```text
//! ∇r←twice n          r←twice n
//! [1] r←2×n     →         r←2×n
//! ∇
//! ```

use std::ops::Range;

use crate::store::load::MAX_DEPTH;
use crate::syntax::{
    Chunk, ChunkKind, Collector, Lexeme, LineEditor, Opening, SyntaxTree, Word, without_dinput,
};
use crate::tools::commands::Command;

/// What is never closed takes in the rest of the file, which must then be read again. After this
/// many of them, it keeps the rest.
const MOST_UNCLOSED: usize = 10;

pub struct Piece {
    pub kind: ChunkKind,
    /// Its lines. Of a function, that is all but a closing `∇`, and of a script, only the first.
    pub code: Range<usize>,
    /// The same with all its lines.
    pub whole: Range<usize>,
    pub is_closed: bool,
    /// Whether it is just the `:EndNamespace` of a script.
    pub is_ending: bool,
    /// How many scripts are around it.
    pub depth: usize,
}

impl Piece {
    /// Its lines, without those of the pieces inside it.
    pub fn own_lines(&self) -> &Range<usize> {
        if self.kind == ChunkKind::Script { &self.code } else { &self.whole }
    }

    /// The `∇`s around a function, which only the file's own text has.
    pub fn dels<'a>(&self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let is_function = self.kind == ChunkKind::Function;
        let lines = [self.code.clone(), self.code.end..self.whole.end];
        lines.into_iter().filter(move |_| is_function).filter_map(|line| {
            let rest = text[line.clone()].trim_start_matches(is_blank).trim_start();
            rest.starts_with('∇')
                .then(|| line.end - rest.len()..line.end - rest.len() + '∇'.len_utf8())
        })
    }
}

pub fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\u{a0}' | '\u{feff}')
}

/// `script` is the `code` as it would be run. That differs in a file of one function, which gets `∇`s.
pub fn cut(code: &mut String, script: &str) -> Vec<Piece> {
    let mut start = 0;
    let place = |line: &str| {
        start += line.len() + 1;
        start - line.len() - 1..start - 1
    };
    let mut cutter = Cutter {
        places: code.split('\n').map(place).collect(),
        lines: script.split('\n').collect(),
        code,
        pieces: Vec::new(),
        unclosed: 0,
    };
    if script.starts_with("#!") {
        cutter.keep_only(0, "");
    }
    cutter.cut(0..cutter.lines.len(), 0);
    cutter.pieces
}

struct Cutter<'a> {
    code: &'a mut String,
    /// The bytes of each line of the code.
    places: Vec<Range<usize>>,
    lines: Vec<&'a str>,
    pieces: Vec<Piece>,
    unclosed: usize,
}

impl<'a> Cutter<'a> {
    fn cut(&mut self, mut rows: Range<usize>, depth: usize) {
        while rows.start < rows.end.min(self.places.len()) {
            let first = rows.start;
            if depth == 0 {
                self.keep_only(first, without_dinput(self.lines[first]));
            }
            if let Some(end) = self.line_editing(rows.clone()) {
                rows.start = end;
                continue;
            }
            let (chunk, end) = self.gather(rows.clone());
            rows.start = end;
            self.add(&chunk, first..end, depth);
        }
    }

    /// `∇DEAL[2] text∇` changes a function in a way that only a run can tell. This gives the row
    /// after such an edit.
    fn line_editing(&self, mut rows: Range<usize>) -> Option<usize> {
        let opening = Opening::of(self.lines[rows.next()?]).filter(|it| !it.rest.is_empty())?;
        let mut editor = LineEditor::new(opening.header);
        if !editor.take(opening.rest) {
            rows.find(|&row| editor.take(self.lines[row]));
        }
        Some(rows.start)
    }

    /// The chunk that starts these rows, and the row after it.
    fn gather(&mut self, rows: Range<usize>) -> (Chunk, usize) {
        let (mut chunk, mut end) = self.collect(rows.clone());
        if self.unclosed < MOST_UNCLOSED
            && let Some(likely) = self.likely_end(&chunk, rows.start..end)
        {
            self.unclosed += 1;
            (chunk, end) = self.collect(rows.start..likely);
        }
        (chunk, end)
    }

    fn collect(&self, rows: Range<usize>) -> (Chunk, usize) {
        let mut collector = Collector::default();
        let whole = rows.clone().find_map(|row| Some((collector.push(self.lines[row])?, row + 1)));
        whole.unwrap_or_else(|| (collector.finish().unwrap_or_default(), rows.end))
    }

    /// Where a chunk was meant to end, if it has run on past that.
    fn likely_end(&self, chunk: &Chunk, rows: Range<usize>) -> Option<usize> {
        let mut later = rows.start + 1..rows.end;
        match chunk.kind {
            ChunkKind::Function if chunk.text.contains('∇') => {
                let tree = SyntaxTree::new(&chunk.text);
                let starts = tree.all(Lexeme::Newline).map(|at| at + 1);
                let is_header = |at| tree.word(at) == "∇" && tree.words[at as usize].depth == 0;
                later.zip(starts).find(|&(_, at)| is_header(at)).map(|(row, _)| row)
            }
            ChunkKind::Statement if rows.len() > 1 && has_run_on(chunk) => {
                let mut first = Collector::default();
                first.push(self.lines[rows.start]);
                let margin = indent(self.lines[rows.start]);
                later.find(|&row| {
                    let (line, before) = (self.lines[row], self.lines[row - 1]);
                    let starts_afresh = first.looks_like_a_slip()
                        || before.trim().is_empty()
                        || starts_definition(line);
                    starts_afresh && indent(line) <= margin && !line.trim().is_empty()
                })
            }
            _ => None,
        }
    }

    fn add(&mut self, chunk: &Chunk, rows: Range<usize>, depth: usize) {
        let (kind, is_closed) = (chunk.kind, chunk.is_whole);
        let mut code = rows.clone();
        match kind {
            ChunkKind::Statement if chunk.text.trim().is_empty() => return,
            ChunkKind::Script => code.end = code.start + 1,
            ChunkKind::Function => {
                code.end -= usize::from(is_closed);
                for (row, kept) in code.clone().zip(chunk.text.split('\n')) {
                    self.keep_only(row, &self.lines[row][self.lines[row].len() - kept.len()..]);
                }
            }
            _ => {}
        }
        let (code, whole) = (self.bytes(code), self.bytes(rows.clone()));
        self.pieces.push(Piece { kind, code, whole, is_closed, is_ending: false, depth });
        if kind == ChunkKind::Script && depth < MAX_DEPTH {
            let end = rows.end - usize::from(is_closed);
            self.cut(rows.start + 1..end, depth + 1);
            if is_closed {
                let (code, whole) = (self.bytes(end..rows.end), self.bytes(end..rows.end));
                self.pieces.push(Piece { kind, code, whole, is_closed, is_ending: true, depth });
            }
        }
    }

    /// A script may have a row more than its file, for a closing `∇`.
    fn bytes(&self, rows: Range<usize>) -> Range<usize> {
        self.places[rows.start].start..self.places[rows.end.min(self.places.len()) - 1].end
    }

    /// Blanks all of a row that comes before what is `kept` of it.
    fn keep_only(&mut self, row: usize, kept: &'a str) {
        let Some(place) = self.places.get(row).cloned() else { return };
        let line = &self.code[place.clone()];
        if let Some(dropped) = line.strip_suffix(kept).map(str::len).filter(|&it| it > 0) {
            self.code.replace_range(place.start..place.start + dropped, &" ".repeat(dropped));
        }
        self.lines[row] = kept;
    }
}

/// Whether something in a statement is never closed, or is closed only by the `)` of a command.
fn has_run_on(chunk: &Chunk) -> bool {
    let is_unclosed =
        |word: &Word| matches!(word.lexeme, Lexeme::Open(_)) && word.partner.is_none();
    !chunk.is_whole
        || chunk.text.lines().any(|line| Command::in_line(line).is_some())
        || SyntaxTree::new(&chunk.text).words.iter().any(is_unclosed)
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn starts_definition(line: &str) -> bool {
    let tree = SyntaxTree::new(line);
    Opening::of(line).is_some()
        || [0, 1, 2].map(|at| tree.lexeme(at)) == [Lexeme::Name, Lexeme::Assign, Lexeme::Open('{')]
}
