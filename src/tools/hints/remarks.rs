//! Gives the notes on what a person has just typed or edited, and says where each slip is.

use std::rc::Rc;

use hashbrown::HashSet;

use super::locals::Locals;
use super::notes::NOTES;
use super::{LONGEST_TYPED, Line, dfns};

use crate::runtime::{Context, Space};
use crate::syntax::{ChunkKind, Definition, Lexeme, SyntaxTree};
use crate::tools::keyboard::Keyboard;
use crate::view::{Message, View};
use crate::vm::Vm;

/// A longer text than this was made by a program.
const LONGEST_TEXT: usize = 1 << 20;

/// The notes that have been given: the number of each, and the function that it was about.
#[derive(Default)]
pub struct Noted(HashSet<(usize, String)>);

/// A likely slip.
pub struct Note<'a> {
    /// Which of the notes it is.
    kind: usize,
    function: &'a str,
    /// The number of its line in that function.
    number: usize,
    pub bytes: std::ops::Range<usize>,
    pub words: String,
}

/// One line of a text, and where it stands.
struct Row<'a> {
    text: &'a str,
    /// The byte that it starts at.
    start: usize,
    /// The name of the function that it is in, or else nothing.
    function: &'a str,
    /// Its number in that function.
    number: usize,
    /// What it declares, if it is a header.
    header: Option<Rc<Definition>>,
}

impl Noted {
    /// Remarks on a line that has just run or a function that has just been defined.
    pub fn remark_on(&mut self, vm: &mut Vm, keyboard: Keyboard, kind: ChunkKind, text: &str) {
        if kind != ChunkKind::Command {
            let space = vm.space().clone();
            self.remark(vm, keyboard, &space, text, kind == ChunkKind::Function);
        }
    }

    /// Remarks on text that has come back from an editor, and has been fixed in `space`.
    pub fn remark_on_edit(&mut self, vm: &mut Vm, keyboard: Keyboard, space: &Space, text: &str) {
        self.remark(vm, keyboard, space, text.trim_start_matches('\n'), true);
    }

    /// It speaks only if a person is there. A note is given once, and once more for each function.
    fn remark(
        &mut self,
        vm: &mut Vm,
        keyboard: Keyboard,
        space: &Space,
        text: &str,
        may_start_with_header: bool,
    ) {
        if !vm.host.is_interactive() || text.len() > LONGEST_TEXT {
            return;
        }
        for note in notes_on(text, may_start_with_header, space, None, keyboard) {
            if !self.0.insert((note.kind, note.function.into())) {
                continue;
            }
            let text = match text.contains('\n') && !note.function.is_empty() {
                true => format!("Note: {}[{}]: {}", note.function, note.number, note.words),
                false => format!("Note: {}", note.words),
            };
            vm.tell(&View::Message(Message { text, columns: vm.host.width(), is_note: true }));
        }
    }
}

/// The notes on a text, with at most one of a kind for each line. If the text has not been run,
/// `variables` has the names outside it that will be arrays.
pub fn notes_on<'a>(
    text: &'a str,
    may_start_with_header: bool,
    space: &'a Space,
    variables: Option<Vec<&'a str>>,
    keyboard: Keyboard,
) -> Vec<Note<'a>> {
    let tree = SyntaxTree::new(text);
    let rows = rows(&tree, may_start_with_header);
    let is_code = |row: &&Row| row.header.is_none() && row.text.len() <= LONGEST_TYPED;
    let lines: Vec<_> =
        rows.iter().filter(is_code).map(|row| (row, Line::new(row.text, space))).collect();

    // What a lone line assigns outside its braces has been assigned by now, and can be looked up.
    let has_run = rows.len() == 1 && variables.is_none();
    let mut locals = Locals::default();
    for (_, line) in &lines {
        locals.read_line(line, if has_run { 1 } else { 0 });
    }
    for header in rows.iter().filter_map(|row| row.header.as_ref()?.header()) {
        locals.read_header(header);
    }
    locals.add_variables(variables.unwrap_or_default());

    let mut notes = Vec::new();
    let mut add = |kind, row: &Row<'a>, bytes, words| {
        notes.push(Note { kind, function: row.function, number: row.number, bytes, words })
    };
    for (row, mut line) in lines {
        line.later = (!has_run || row.text.contains('{')).then_some(&locals);
        for (kind, (note, glyphs)) in NOTES.iter().enumerate() {
            let may_start = |&at: &isize| match line.lexeme(at) {
                Lexeme::Glyph(glyph) if glyphs.contains(&glyph) => true,
                _ => glyphs.is_empty(),
            };
            let found = line
                .places()
                .filter(may_start)
                .find_map(|at| Some((at, note(&line, at, keyboard)?)));
            if let Some((at, words)) = found {
                let word = line.words[at as usize].span.range();
                add(kind, row, row.start + word.start..row.start + word.end, words);
            }
        }
    }
    for (at, words) in dfns::unreached_statements(&tree) {
        let word = tree.words[at as usize].span.range();
        add(
            NOTES.len(),
            &rows[rows.partition_point(|row| row.start <= word.start) - 1],
            word,
            words,
        );
    }
    notes
}

/// The lines of a text, which may be a script with several functions in it.
fn rows<'a>(tree: &SyntaxTree<'a>, may_start_with_header: bool) -> Vec<Row<'a>> {
    let mut rows: Vec<Row> = Vec::new();
    let starts = [0].into_iter().chain(tree.all(Lexeme::Newline).map(|at| at + 1));
    let mut is_in_tradfn = false;
    for (text, start) in tree.text.split('\n').zip(starts) {
        // The line break before a line is as deep in brackets as the line is.
        let is_outermost = tree.get(start - 1).is_none_or(|word| word.depth == 0);
        let has_del = is_outermost && tree.word(start) == "∇";
        let may_be_header = has_del || start == 0 && may_start_with_header;
        let header = may_be_header.then(|| header_in(text)).flatten();
        if may_be_header {
            is_in_tradfn = header.is_some();
        }
        let is_dfn =
            tree.lexeme(start + 1) == Lexeme::Assign && tree.lexeme(start + 2) == Lexeme::Open('{');
        let (function, number) = match (header.as_ref().and_then(|it| it.header()), rows.last()) {
            (Some(header), _) => (header.name.as_str(), 0),
            (_, Some(last)) if is_in_tradfn || !is_outermost => (last.function, last.number + 1),
            _ if is_dfn => (tree.word(start), 0),
            _ => ("", 0),
        };
        let start = rows.last().map_or(0, |last| last.start + last.text.len() + 1);
        rows.push(Row { text, start, function, number, header });
    }
    rows
}

/// The function that a line declares, if it is a header, with or without its `∇`.
fn header_in(line: &str) -> Option<Rc<Definition>> {
    Definition::of_header(line.trim_start().trim_start_matches('∇'))
}
