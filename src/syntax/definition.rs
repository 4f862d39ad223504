//! A parsed function or line: a flat list of steps, with control flow as jumps between them.

use std::cell::OnceCell;
use std::rc::Rc;

use hashbrown::{HashMap, HashSet};

use super::header::Header;
use super::parser::Parser;
use super::token::{Token, TokenKind, each_list};
use crate::base::error::{Error, Result};
use crate::base::limits::Charge;
use crate::base::source::{Origin, Source, Span, Symbol};

pub type Expression = Vec<Token>;

/// What a step does. Unless it jumps, the next step follows. A `slot` is a hidden local.
pub enum Action {
    /// Shows the value, unless it is shy.
    Show(Expression),
    /// A statement of a dfn, which is its result unless it is an assignment.
    ResultOrAssign(Expression),
    /// The result, which is shy if it is an assignment.
    Result(Expression),
    /// `⍺←…`, skipped if there is a left argument.
    Default(Expression),
    /// Jumps if the condition is equal to `when`.
    Test {
        condition: Expression,
        when: bool,
        to: usize,
    },
    /// `codes::…`. The next step is the handler, which is skipped for now.
    ErrorGuard(Expression),
    Jump(usize),
    /// `→…`, or with nothing after it, abort.
    Branch(Expression),
    /// Leaves the function.
    Exit,
    /// Keeps a value for `:Select`, `:With` or `:Trap`.
    Keep {
        value: Expression,
        slot: usize,
    },
    /// Keeps the items of a `:For` in `slot`, and a count in the slot after it.
    For {
        items: Expression,
        each: bool,
        slot: usize,
    },
    /// Assigns the next item to the names, or jumps if there is none.
    Next {
        names: Expression,
        slot: usize,
        to: usize,
    },
    /// Jumps unless the kept value matches this one, or with `list`, one of its items.
    Case {
        value: Expression,
        list: bool,
        slot: usize,
        to: usize,
    },
}

/// A `:Trap`. Its slot holds the codes, and then the number of the error that it caught.
#[derive(Clone)]
pub struct Trap {
    pub slot: usize,
    /// The steps that it protects. The handler is the step after them.
    pub steps: std::ops::Range<usize>,
}

pub struct Step {
    pub action: Action,
    pub span: Span,
    /// The line within the definition, counted from 0.
    pub line: usize,
    /// The slot of the innermost `:With` that the step is in.
    pub with: Option<usize>,
}

pub enum Sort {
    /// A line from the session or a script, or the argument of `⍎`.
    Line,
    /// A dfn, or with operands a dop.
    Dfn {
        operands: usize,
    },
    Tradfn(Box<Header>),
}

pub struct Definition {
    pub sort: Sort,
    pub source: Rc<Source>,
    pub span: Span,
    /// Never empty. The last step leaves the function.
    pub steps: Vec<Step>,
    /// Inner ones come first.
    pub traps: Vec<Trap>,
    /// The step that sets a dfn's first error guard.
    pub first_guard: Option<usize>,
    /// The names of a dfn's slots: `⍵`, `⍺`, any operands, then whatever it may assign.
    pub locals: Vec<Symbol>,
    /// How many slots a call needs.
    pub slots: usize,
    /// If it mentions `⎕CS`, the slot of the namespace that it has changed to.
    pub space_slot: Option<usize>,
    /// The names that the steps mention, apart from those in inner dfns.
    pub names: Vec<Symbol>,
    /// How many of the first `names` a `∇` function makes local.
    pub shadowed: usize,
    /// The dfns written directly in this definition.
    pub inner: Vec<Rc<Definition>>,
    /// Whether it has a `⍎`, which can reach any name.
    pub executes: bool,
    /// Whether it mentions `⍺`.
    pub uses_left: bool,
    /// Whether it has a `∇`, a `⍎`, a `?`, or a `⎕` or `⍞` for input or output.
    pub is_unpredictable: bool,
    /// The places in `locals` and in `names`, made only if one of those is too long to search.
    tables: OnceCell<Box<[HashMap<Symbol, usize>; 2]>>,
    _charge: Charge,
}

/// About what a token costs, with the code that is bound for it.
pub(super) const TOKEN_FOOTPRINT: usize = 160;

impl Definition {
    /// Parses statements for immediate execution. The last one gives the result.
    pub fn line(source: &Rc<Source>) -> Result<Definition> {
        let parser = Parser::new(source);
        parser.procedure(Sort::Line, parser.tokens()?)
    }

    /// Parses a function as `⎕FX` takes it: a header and a body, or `name←{…}`.
    pub fn function(source: &Rc<Source>) -> Result<(Symbol, Rc<Definition>)> {
        let parser = Parser::new(source);
        let tokens = parser.tokens()?;
        let code: Vec<&Token> = tokens.iter().filter(|token| !token.is_separator()).collect();
        if let [name, assign, Token { kind: TokenKind::Dfn(dfn), .. }] = code[..]
            && let (Some(name), true) = (name.name(), assign.is_assign())
        {
            return Ok((name, dfn.clone()));
        }
        if code.first().is_none_or(|first| parser.line(first.span) > 0) {
            return Err(parser.place(Error::defn("the header is missing"), Span::default()));
        }
        let (header, body) = parser.header(tokens)?;
        Ok((header.name, Rc::new(parser.procedure(Sort::Tradfn(Box::new(header)), body)?)))
    }

    /// The `∇` function that a line declares, if that line is a header.
    pub fn of_header(line: &str) -> Option<Rc<Definition>> {
        let (_, definition) = Definition::function(&Source::new(line, Origin::Session)).ok()?;
        (!definition.is_dfn()).then_some(definition)
    }

    pub(super) fn new(sort: Sort, source: &Rc<Source>, span: Span, steps: Vec<Step>) -> Definition {
        let (mut names, mut inner, mut executes) = (Vec::new(), Vec::new(), false);
        let (mut seen, mut uses_left, mut is_unpredictable) = (HashSet::new(), false, false);
        if let Sort::Tradfn(header) = &sort {
            names.extend(header.localised().filter(|&name| seen.insert(name)));
        }
        let shadowed = names.len();
        // The definition itself costs about as much as eight tokens, and a step as one.
        let mut size = 8 + steps.len();
        let mut note = |tokens: &[Token]| {
            size += tokens.len();
            for token in tokens {
                match &token.kind {
                    TokenKind::Name(name) if seen.insert(*name) => names.push(*name),
                    TokenKind::Dfn(dfn) => inner.push(dfn.clone()),
                    TokenKind::Argument(name) => uses_left |= name.as_str() == "⍺",
                    TokenKind::System(name) => {
                        is_unpredictable |= matches!(name.as_str(), "⎕" | "⍞")
                    }
                    TokenKind::Del | TokenKind::Glyph('?') => is_unpredictable = true,
                    _ => executes |= token.is_glyph('⍎'),
                }
            }
        };
        steps.iter().for_each(|step| each_list(step.action.tokens(), &mut note));
        let (source, traps, locals) = (source.clone(), Vec::new(), Vec::new());
        Definition {
            sort,
            source,
            span,
            first_guard: steps.iter().position(|step| matches!(step.action, Action::ErrorGuard(_))),
            steps,
            traps,
            locals,
            slots: 0,
            space_slot: None,
            names,
            shadowed,
            inner,
            executes,
            uses_left,
            is_unpredictable: is_unpredictable || executes,
            tables: OnceCell::new(),
            _charge: Charge::new(size * TOKEN_FOOTPRINT),
        }
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.span.range()]
    }

    /// The line that a byte of the source is on, if it is in this definition.
    pub fn line_at(&self, source: &Rc<Source>, at: u32) -> Option<usize> {
        let is_inside =
            Rc::ptr_eq(source, &self.source) && self.span.range().contains(&(at as usize));
        is_inside.then(|| source.text[self.span.start as usize..at as usize].matches('\n').count())
    }

    pub fn header(&self) -> Option<&Header> {
        match &self.sort {
            Sort::Tradfn(header) => Some(header),
            _ => None,
        }
    }

    #[inline]
    pub fn is_dfn(&self) -> bool {
        matches!(self.sort, Sort::Dfn { .. })
    }

    /// How many operands it takes, which is 0 for a function.
    #[inline]
    pub fn operands(&self) -> usize {
        match &self.sort {
            Sort::Line => 0,
            Sort::Dfn { operands } => *operands,
            Sort::Tradfn(header) => header.operands.len(),
        }
    }

    pub fn slot_of(&self, name: Symbol) -> Option<usize> {
        self.place_among(&self.locals, 0, name)
    }

    /// The place of a name in [`Definition::names`].
    pub fn link_of(&self, name: Symbol) -> Option<usize> {
        self.place_among(&self.names, 1, name)
    }

    fn place_among(&self, list: &[Symbol], table: usize, name: Symbol) -> Option<usize> {
        if list.len() < 64 {
            return list.iter().position(|&other| other == name);
        }
        let table_of = |list: &Vec<Symbol>| list.iter().copied().zip(0..).collect();
        let tables =
            self.tables.get_or_init(|| Box::new([&self.locals, &self.names].map(table_of)));
        tables[table].get(&name).copied()
    }

    /// The step that `→line` goes to. A line that is not there leaves the function.
    pub fn step_at_line(&self, line: i64) -> usize {
        let last = self.steps.len() - 1;
        match usize::try_from(line) {
            Ok(line @ 1..) => self.steps[..last].partition_point(|step| step.line < line),
            _ => last,
        }
    }

    /// Calls `visit` on this definition and on all the dfns within it.
    pub fn each_within(&self, visit: &mut impl FnMut(&Definition)) {
        visit(self);
        self.inner.iter().for_each(|inner| inner.each_within(visit));
    }
}

impl Action {
    pub fn tokens(&self) -> &[Token] {
        match self {
            Action::Show(tokens)
            | Action::ResultOrAssign(tokens)
            | Action::Result(tokens)
            | Action::Default(tokens)
            | Action::ErrorGuard(tokens)
            | Action::Branch(tokens)
            | Action::Test { condition: tokens, .. }
            | Action::Keep { value: tokens, .. }
            | Action::For { items: tokens, .. }
            | Action::Next { names: tokens, .. }
            | Action::Case { value: tokens, .. } => tokens,
            Action::Jump(_) | Action::Exit => &[],
        }
    }
}
