//! Gives the notes on what a person has just typed or edited, and says where each slip is.

use std::rc::Rc;

use hashbrown::HashSet;

use super::locals::Locals;
use super::notes::NOTES;
use super::{LONGEST_TYPED, Line, dfns};
use crate::base::source::{Origin, Source};
use crate::runtime::{Context, Space};
use crate::syntax::{ChunkKind, Definition, Lexeme, SyntaxTree};
use crate::tools::keyboard::Keyboard;
use crate::vm::Vm;

/// A longer text than this was made by a program.
const LONGEST_TEXT: usize = 1 << 20;

/// The notes that have been given: the number of each, and the function that it was about.
#[derive(Default)]
pub struct Noted(HashSet<(usize, String)>);

/// One line of a text, and where it stands.
struct Row<'a> {
    text: &'a str,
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
        let tree = SyntaxTree::new(text);
        let rows = rows(&tree, may_start_with_header);
        let has_lines = rows.len() > 1;
        let is_code = |row: &&Row| row.header.is_none() && row.text.len() <= LONGEST_TYPED;

        // What a lone line assigns outside its braces has been assigned by now, and can be looked up.
        let mut locals = Locals::default();
        for row in rows.iter().filter(is_code) {
            locals.read_line(&Line::new(row.text, space), if has_lines { 0 } else { 1 });
        }
        for header in rows.iter().filter_map(|row| row.header.as_ref()?.header()) {
            locals.read_header(header);
        }

        let mut found = Vec::new();
        for row in rows.iter().filter(is_code) {
            let mut line = Line::new(row.text, space);
            line.later = (has_lines || row.text.contains('{')).then_some(&locals);
            for (kind, note) in NOTES.iter().enumerate() {
                let note = line.places().find_map(|at| note(&line, at, keyboard));
                found.extend(note.map(|note| (kind, row, note)));
            }
        }
        for (number, note) in dfns::unreached_statements(&tree) {
            found.push((NOTES.len(), &rows[number], note));
        }

        for (kind, row, note) in found {
            if !self.0.insert((kind, row.function.into())) {
                continue;
            }
            if has_lines && !row.function.is_empty() {
                vm.say(&format!("Note: {}[{}]: {note}", row.function, row.number));
            } else {
                vm.say(&format!("Note: {note}"));
            }
        }
    }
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
        rows.push(Row { text, function, number, header });
    }
    rows
}

/// The function that a line declares, if it is a header, with or without its `∇`.
fn header_in(line: &str) -> Option<Rc<Definition>> {
    let source = Source::new(line.trim_start().trim_start_matches('∇'), Origin::Session);
    let (_, definition) = Definition::function(&source).ok()?;
    (!definition.is_dfn()).then_some(definition)
}
