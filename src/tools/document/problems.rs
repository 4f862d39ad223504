//! Finds what is wrong with a file, in the words that a run would use.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;
use std::rc::Rc;

use hashbrown::{HashMap, HashSet};

use super::Document;
use super::names::{MEMBERS, Mention, NameKind, Owner, Sort};
use super::pieces::Piece;
use crate::array::Value;
use crate::base::error::{Cause, Error, Result};
use crate::base::source::{Origin, Site, Source, Span, Symbol};
use crate::compile::{self, Subject};
use crate::prim::{Operator, OperatorKind, PRIMITIVES, Settings};
use crate::runtime::{Binding, Class, Namespace, Operation, Place, Program, Space, SystemName};
use crate::store::{folder, load};
use crate::syntax::{ChunkKind, CommandLine, Definition, Lexeme, SyntaxTree};

use crate::tools::hints;
use crate::tools::keyboard::Keyboard;
use crate::view::Report;
use crate::{quick, system};

/// A hint may compare a name with every other, so only the first problems get one: as many as this,
/// or fewer if there are thousands of names.
const HINTED: usize = 100;

/// Something that is wrong at a place in a [`Document`], or probably so.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Problem {
    /// Where it is.
    pub bytes: Range<usize>,
    /// How sure it is to matter.
    pub severity: Severity,
    /// What is wrong. An error's starts with its name, such as `SYNTAX ERROR`.
    pub message: String,
    /// What was probably meant.
    pub hint: Option<String>,
    /// Whether the text around it cannot be trusted to mean what it seems to.
    pub(super) spoils_layout: bool,
}

/// How sure a [`Problem`] is to matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// It fails whenever it is reached.
    Error,
    /// It fails unless something outside the file defines a name.
    Warning,
    /// It runs, but probably not as it was meant to.
    Note,
}

impl Document {
    /// Its errors, the names that it uses and never defines, and the notes on likely slips, in order.
    /// A hint says how a glyph is typed on this `keyboard`.
    pub fn problems(&self, keyboard: Keyboard) -> Vec<Problem> {
        Checker::new(self, keyboard).check(true)
    }

    pub(super) fn errors(&self, keyboard: Keyboard) -> Vec<Problem> {
        Checker::new(self, keyboard).check(false)
    }

    /// Whether all the names that it can use are in its text.
    fn stands_alone(&self) -> bool {
        let is_part = folder::rank(&self.name).is_some();
        !is_part && !self.names.may_be_others
    }
}

struct Checker<'a> {
    document: &'a Document,
    keyboard: Keyboard,
    stands_alone: bool,
    /// For each scope that is a namespace, one with a stand-in for each of its names.
    spaces: HashMap<usize, Space>,
    undefined: HashSet<Symbol>,
    hinted: usize,
    problems: Vec<Problem>,
}

impl<'a> Checker<'a> {
    fn new(document: &'a Document, keyboard: Keyboard) -> Checker<'a> {
        let (spaces, undefined, hinted, problems) = Default::default();
        let stands_alone = document.stands_alone();
        Checker { document, keyboard, stands_alone, spaces, undefined, hinted, problems }
    }

    fn check(mut self, wants_all: bool) -> Vec<Problem> {
        if let Some(error) = &self.document.refusal {
            self.add(error, 0..0, Severity::Error);
            self.problems[0].spoils_layout = true;
        }
        let (document, was_quick) = (self.document, quick::is_on());
        quick::switch(false);
        let mut sound = HashSet::new();
        for piece in document.pieces.iter().filter(|piece| !piece.is_ending) {
            let fingerprint = self.fingerprint(piece);
            if document.sound.borrow().contains(&fingerprint) || self.check_piece(piece, wants_all)
            {
                sound.insert(fingerprint);
            }
        }
        if wants_all {
            document.sound.replace(sound);
        }
        quick::switch(was_quick);
        self.problems.sort_by_key(|problem| problem.bytes.start);
        self.problems
    }

    /// All that the problems of a piece depend on: its text, and what is known of its names.
    fn fingerprint(&self, piece: &Piece) -> u64 {
        let Document { names, code, .. } = self.document;
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        (
            &code[piece.code.clone()],
            piece.kind as u8,
            piece.is_closed,
            piece.depth,
            self.stands_alone,
        )
            .hash(&mut hasher);
        for mention in names.mentions_among(piece.code.clone()) {
            let defined =
                mention.meaning.map(|it| (names.defined[it].class, names.defined[it].kind as u8));
            (defined, names.is_certain(mention), names.find(mention.name, MEMBERS).is_some())
                .hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Tells whether the piece is sound.
    fn check_piece(&mut self, piece: &Piece, wants_all: bool) -> bool {
        let source = Source::new(&self.document.code[piece.code.clone()], Origin::Session);
        let (before, parsed) = (self.problems.len(), parse(piece, &source));
        match &parsed {
            Ok(None) => return true,
            Ok(Some(definition)) => self.bind(piece, &Program::new(definition.clone(), false)),
            Err(error) => {
                self.add_error(piece, error);
                self.problems[before].spoils_layout = piece.kind != ChunkKind::Command;
            }
        }
        if !wants_all || parsed.is_err() && piece.kind != ChunkKind::Function {
            return false;
        }
        // A line with an error needs no guesses too.
        let lines = &self.document.code[piece.code.clone()];
        let starts: Vec<usize> =
            lines.match_indices('\n').map(|(at, _)| piece.code.start + at).collect();
        let line_of = |byte: usize| starts.partition_point(|&start| start < byte);
        let failed: HashSet<usize> =
            self.problems[before..].iter().map(|it| line_of(it.bytes.start)).collect();
        let is_clear = |byte: usize| !failed.contains(&line_of(byte));
        let has_undefined = parsed.is_ok() && self.find_undefined(piece, &source, &is_clear);
        self.find_notes(piece, &is_clear);
        !has_undefined && self.problems.len() == before
    }

    fn bind(&mut self, piece: &Piece, program: &Rc<Program>) {
        let (names, definition) = (&self.document.names, &program.definition);
        let start = piece.code.start;
        let first = definition.steps[0].span.start.max(definition.span.start) as usize;
        let guesses =
            Guesses { document: self.document, program, scope: names.scope_at(start + first) };
        let is_certain = |span: Span| match names.mention_at(start + span.start as usize + 1) {
            Some(mention) => self.stands_alone && names.is_certain(mention),
            // `⍵` is always an array, and so in practice is the result of a call.
            None => !matches!(&definition.source.text[span.range()], "⍺" | "⍺⍺" | "⍵⍵" | "⍎"),
        };
        let subject = Subject { program, names: &guesses, traced: false };
        for error in compile::certain_errors(subject, &is_certain) {
            self.add_error(piece, &error);
        }
        for inner in &definition.inner {
            self.bind(piece, &program.inner(inner.clone()));
        }
    }

    /// Each name is reported only once, so this also tells whether there are any.
    fn find_undefined(
        &mut self,
        piece: &Piece,
        source: &Rc<Source>,
        is_clear: &dyn Fn(usize) -> bool,
    ) -> bool {
        let names = &self.document.names;
        let is_undefined = |it: &&Mention| {
            it.meaning.is_none()
                && it.owner == Owner::None
                && names.find(it.name, MEMBERS).is_none()
                && self.stands_alone
        };
        let undefined: Vec<&Mention> =
            names.mentions_among(piece.code.clone()).iter().filter(is_undefined).collect();
        for Mention { name, bytes, .. } in &undefined {
            if is_clear(bytes.start) && self.undefined.insert(*name) {
                let span = Span::new(bytes.start - piece.code.start, bytes.end - piece.code.start);
                let error = Error::value(format!("{name} is not defined in this file"))
                    .because(Cause::Undefined(name.as_str()));
                self.add(&error.at(Site::new(source, span)), bytes.clone(), Severity::Warning);
            }
        }
        !undefined.is_empty()
    }

    fn find_notes(&mut self, piece: &Piece, is_clear: &dyn Fn(usize) -> bool) {
        let (names, start) = (&self.document.names, piece.code.start);
        let mentions = names.mentions_among(piece.code.clone()).iter();
        let defined = mentions.filter_map(|it| Some(&names.defined[it.meaning?]));
        let variables =
            defined.filter(|it| it.kind == NameKind::Variable).map(|it| it.name.as_str());
        let (space, text) = (self.space_at(start), &self.document.code[piece.code.clone()]);
        let is_function = piece.kind == ChunkKind::Function;
        let notes =
            hints::notes_on(text, is_function, &space, Some(variables.collect()), self.keyboard);
        for note in notes.into_iter().filter(|note| is_clear(start + note.bytes.start)) {
            self.problems.push(Problem {
                bytes: start + note.bytes.start..start + note.bytes.end,
                severity: Severity::Note,
                message: note.words,
                hint: None,
                spoils_layout: false,
            });
        }
    }

    fn add_error(&mut self, piece: &Piece, error: &Error) {
        let code = &self.document.code[piece.code.clone()];
        let span = error.site.as_ref().map_or(0..0, |site| site.span.range());
        // Only the first line of it is marked. With no span, that is the first line of the piece.
        let marked =
            code.get(span.clone()).filter(|it| !it.is_empty()).unwrap_or(code.trim_start());
        let start = if span.is_empty() {
            piece.code.end - marked.len()
        } else {
            piece.code.start + span.start
        };
        let length = marked.lines().next().unwrap_or_default().trim_end().len();
        self.add(error, start..start + length, Severity::Error);
    }

    fn add(&mut self, error: &Error, bytes: Range<usize>, severity: Severity) {
        let Report { name, message, .. } = Report::brief(error, None);
        let message =
            if severity == Severity::Error { format!("{name}: {message}") } else { message };
        let hint = self.hint(error, bytes.start).or_else(|| error.hint.clone());
        // A `⍝` between two `"`s may not be meant as a comment.
        let spoils_layout = error.cause == Cause::Stray;
        self.problems.push(Problem { bytes, severity, message, hint, spoils_layout });
    }

    fn hint(&mut self, error: &Error, byte: usize) -> Option<String> {
        let names = &self.document.names;
        if self.hinted >= HINTED {
            return None;
        }
        self.hinted += 1 + names.defined.len() / 300;
        let scopes = names.outward(names.scope_at(byte)).map(|scope| &names.scopes[scope]);
        let functions: Vec<_> = scopes.filter(|scope| scope.sort != Sort::Space).collect();
        let defined = functions.iter().flat_map(|it| &it.members).map(|&it| &names.defined[it]);
        let mut locals: Vec<_> = defined.map(|it| (it.name, stand_in(it.class))).collect();
        if functions.iter().any(|scope| scope.sort == Sort::Dfn) {
            locals.push((Symbol::new("⍵"), stand_in(Class::Array)));
        }
        hints::for_unrun(&self.space_at(byte), &locals, functions.is_empty(), self.keyboard, error)
    }

    fn space_at(&mut self, byte: usize) -> Space {
        let names = &self.document.names;
        let scope = names.space_of(names.scope_at(byte));
        let make = || {
            let space = Namespace::root(Settings::new(0));
            for defined in names.scopes[scope].members.iter().map(|&it| &names.defined[it]) {
                space.set(defined.name, stand_in(defined.class));
            }
            space
        };
        self.spaces.entry(scope).or_insert_with(make).clone()
    }
}

/// What there is to bind in a piece, or the error that a script would stop with.
fn parse(piece: &Piece, source: &Rc<Source>) -> Result<Option<Rc<Definition>>> {
    match piece.kind {
        ChunkKind::Function if !piece.is_closed => Err(load::unclosed_function()),
        ChunkKind::Function => Ok(Some(Definition::function(source)?.1)),
        ChunkKind::Script => {
            load::script_name(&source.text, piece.is_closed, piece.depth).map(|_| None)
        }
        ChunkKind::Command if piece.depth > 0 => Err(load::misplaced_command()),
        ChunkKind::Command
            if let Some(line) = CommandLine::of(&source.text).filter(|it| !it.word.is_empty()) =>
        {
            // `]dir←cd` has a name where the command would be.
            let is_assignment = SyntaxTree::new(&source.text).lexeme(2) == Lexeme::Assign;
            if is_assignment { Ok(None) } else { hints::known_command(&line).map(|_| None) }
        }
        _ => Ok(Some(Rc::new(Definition::line(source)?))),
    }
}

/// Something of a class, for rules that look a name up to learn no more than that.
fn stand_in(class: Class) -> Binding {
    Binding::Operation(match class {
        Class::Array | Class::Niladic => return Binding::Array(Value::default()),
        Class::Function | Class::Hybrid => Operation::primitive(&PRIMITIVES[0]),
        Class::MonadicOperator => Operation::operator(Operator::of(OperatorKind::Each)),
        Class::DyadicOperator => Operation::operator(Operator::of(OperatorKind::Over)),
    })
}

/// The classes that the names in one function seem to have.
struct Guesses<'a> {
    document: &'a Document,
    program: &'a Program,
    scope: usize,
}

impl compile::Names for Guesses<'_> {
    fn peek(&self, place: Place) -> Binding {
        let (names, name) = (&self.document.names, self.program.name_at(place));
        stand_in(match name.and_then(|name| names.find(name, self.scope)) {
            Some(found) => names.defined[found].class,
            None if name.is_some_and(|it| matches!(it.as_str(), "⍺⍺" | "⍵⍵")) => {
                Class::Function
            }
            None => Class::Array,
        })
    }

    fn system(&self, name: Symbol) -> Option<&'static SystemName> {
        system::find(name)
    }
}
