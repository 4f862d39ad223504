//! Finds where each name in a file is defined, by APL's rules of scope.
//!
//! ```text
//! n←3                  the file's own n
//! f←{n←⍵ ⋄ {n+⍵}1}     a dfn's n, which the dfn inside it sees too
//! ∇g;n                 the header's n, which a function that g calls would see
//! ```

use std::ops::Range;

use hashbrown::{HashMap, HashSet};

use super::pieces::Piece;
use super::reader::Reader;
use crate::base::source::Symbol;
use crate::runtime::Class;
use crate::syntax::{ChunkKind, SyntaxTree};

/// The scope of whatever is assigned after a dot, as in `game.score←0`. Only a run can tell which
/// namespace that is in.
pub const MEMBERS: usize = 1;

/// What a name has been defined as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NameKind {
    /// An array, or a local of which no more is known.
    Variable,
    /// An argument or an operand in a header.
    Argument,
    /// A dfn, a train or a `∇` function.
    Function,
    /// A dop or a `∇` operator.
    Operator,
    /// A `:Namespace` script.
    Namespace,
    /// A line that `→` can go to.
    Label,
}

/// An entry in the outline of a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Declaration {
    /// The name itself.
    pub name: &'static str,
    /// What it names.
    pub kind: NameKind,
    /// The bytes of the name.
    pub bytes: Range<usize>,
    /// The bytes of the whole definition.
    pub whole: Range<usize>,
    /// The header of a `∇` function, and otherwise nothing.
    pub header: String,
    /// What is defined inside it.
    pub members: Vec<Declaration>,
}

pub struct Defined {
    pub name: Symbol,
    pub kind: NameKind,
    /// A guess, unless it `is_certain`.
    pub class: Class,
    pub is_certain: bool,
    pub bytes: Range<usize>,
    pub whole: Range<usize>,
    pub scope: usize,
    /// The scope that its own text makes, if it is a function or a script.
    pub inside: Option<usize>,
    /// Whether it is a global that only a function assigns.
    is_side_effect: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Space,
    Tradfn,
    Dfn,
}

pub struct Scope {
    pub sort: Sort,
    pub parent: Option<usize>,
    pub bytes: Range<usize>,
    /// Its names, as places in [`Names::defined`].
    pub members: Vec<usize>,
    /// The function or the script that it is the inside of.
    pub owner: Option<usize>,
}

/// What comes before a name's dot.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    /// There is no dot.
    None,
    /// The mention before this one.
    Named,
    Root,
    Parent,
    Unknown,
}

pub struct Mention {
    pub name: Symbol,
    pub bytes: Range<usize>,
    pub scope: usize,
    pub owner: Owner,
    /// A place in [`Names::defined`].
    pub meaning: Option<usize>,
}

#[derive(Default)]
pub struct Names {
    /// In the order of their starts. The first is the whole file.
    pub scopes: Vec<Scope>,
    pub defined: Vec<Defined>,
    /// In the order of the text.
    pub mentions: Vec<Mention>,
    in_scope: HashMap<(usize, Symbol), usize>,
    /// The first definition of each name, in any scope.
    anywhere: HashMap<Symbol, usize>,
    /// The names that are defined or assigned more than once.
    repeated: HashSet<Symbol>,
    /// The first header that makes each name local.
    pub localised: HashMap<Symbol, usize>,
    /// The mentions in `a b←…`, of which either may be a function that is defined further on.
    pub doubtful: Vec<usize>,
    /// Whether a run could make or reach other names, as `⍎` and `)copy` can.
    pub may_be_others: bool,
}

impl Names {
    pub fn of(code: &str, pieces: &[Piece]) -> Names {
        let mut names = Names::default();
        let mut spaces = vec![names.open(Sort::Space, None, 0..code.len())];
        names.open(Sort::Space, Some(0), 0..0);
        for piece in pieces.iter().filter(|piece| !piece.is_ending) {
            spaces.truncate(piece.depth + 1);
            let (tree, space) = (SyntaxTree::new(&code[piece.code.clone()]), spaces[piece.depth]);
            let mut reader =
                Reader { names: &mut names, tree: &tree, piece, scope: space, elsewhere_until: 0 };
            match piece.kind {
                ChunkKind::Script => spaces.push(reader.script()),
                ChunkKind::Function => reader.function(),
                ChunkKind::Command => reader.command(),
                ChunkKind::Statement => reader.statements(0),
            }
        }
        names.settle_doubts();
        for at in 0..names.mentions.len() {
            names.resolve(at);
        }
        names
    }

    pub fn open(&mut self, sort: Sort, parent: Option<usize>, bytes: Range<usize>) -> usize {
        self.scopes.push(Scope { sort, parent, bytes, members: Vec::new(), owner: None });
        self.scopes.len() - 1
    }

    /// A scope and those around it, as far as its namespace.
    pub fn outward(&self, scope: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(scope), |&scope| {
            self.scopes[scope].parent.filter(|_| self.scopes[scope].sort != Sort::Space)
        })
    }

    pub fn space_of(&self, scope: usize) -> usize {
        self.outward(scope).last().unwrap_or(scope)
    }

    /// The innermost scope around a byte.
    pub fn scope_at(&self, byte: usize) -> usize {
        let last = self.scopes.partition_point(|scope| scope.bytes.start <= byte).saturating_sub(1);
        let mut around = std::iter::successors(Some(last), |&scope| self.scopes[scope].parent);
        around.find(|&scope| scope != MEMBERS && byte <= self.scopes[scope].bytes.end).unwrap_or(0)
    }

    /// What a name stands for in a scope.
    pub fn find(&self, name: Symbol, scope: usize) -> Option<usize> {
        self.outward(scope).find_map(|scope| self.in_scope.get(&(scope, name)).copied())
    }

    pub fn find_anywhere(&self, name: Symbol) -> Option<usize> {
        self.anywhere.get(&name).copied()
    }

    /// Whether a name is of one class wherever it is used.
    pub fn is_certain(&self, mention: &Mention) -> bool {
        mention.meaning.is_some_and(|it| self.defined[it].is_certain)
            && !self.repeated.contains(&mention.name)
    }

    /// The name that a byte is in, or comes straight after.
    pub fn mention_at(&self, byte: usize) -> Option<&Mention> {
        let next = self.mentions.partition_point(|mention| mention.bytes.end < byte);
        self.mentions.get(next).filter(|mention| mention.bytes.start <= byte)
    }

    pub fn mentions_among(&self, bytes: Range<usize>) -> &[Mention] {
        let before = |byte| self.mentions.partition_point(|mention| mention.bytes.start < byte);
        &self.mentions[before(bytes.start)..before(bytes.end)]
    }

    pub fn defined_among(
        &self,
        bytes: Range<usize>,
    ) -> impl Iterator<Item = (Range<usize>, NameKind)> {
        let mentions = self.mentions_among(bytes).iter();
        mentions.filter_map(|it| Some((it.bytes.clone(), self.defined[it.meaning?].kind)))
    }

    pub fn outline(&self, code: &str) -> Vec<Declaration> {
        self.outline_of(code, 0)
    }

    fn outline_of(&self, code: &str, scope: usize) -> Vec<Declaration> {
        let Scope { sort, members, .. } = &self.scopes[scope];
        let is_listed = |it: &&Defined| match sort {
            Sort::Space => !it.is_side_effect,
            _ => it.inside.is_some(),
        };
        let declaration = |it: &Defined| Declaration {
            name: it.name.as_str(),
            kind: it.kind,
            bytes: it.bytes.clone(),
            whole: it.whole.clone(),
            header: self.header_of(code, it).unwrap_or_default().into(),
            members: it.inside.map(|inside| self.outline_of(code, inside)).unwrap_or_default(),
        };
        let listed = members.iter().map(|&it| &self.defined[it]).filter(is_listed);
        let mut outline: Vec<Declaration> = listed.map(declaration).collect();
        outline.sort_by_key(|it| it.bytes.start);
        outline
    }

    /// The header of a `∇` function, without its locals.
    pub fn header_of<'a>(&self, code: &'a str, defined: &Defined) -> Option<&'a str> {
        defined.inside.filter(|&inside| self.scopes[inside].sort == Sort::Tradfn)?;
        Some(SyntaxTree::new(code[defined.whole.clone()].lines().next()?).header())
    }

    /// The function that a scope is the inside of.
    pub fn owner_of(&self, scope: usize) -> Option<&Defined> {
        Some(&self.defined[self.scopes[scope].owner?])
    }

    /// Notes that the name of a mention is given a value, in the scope that an assignment there
    /// would reach. It gives the definition, unless an earlier one stays in force.
    pub fn assign(&mut self, mention: usize, class: Class) -> Option<&mut Defined> {
        let Mention { name, scope, .. } = self.mentions[mention];
        let is_global =
            self.scopes[scope].sort == Sort::Tradfn && !self.in_scope.contains_key(&(scope, name));
        let home = if is_global { self.space_of(scope) } else { scope };
        self.define(mention, home, class, is_global)
    }

    pub fn define(
        &mut self,
        mention: usize,
        scope: usize,
        class: Class,
        is_side_effect: bool,
    ) -> Option<&mut Defined> {
        let (name, bytes) = (self.mentions[mention].name, self.mentions[mention].bytes.clone());
        let (kind, whole) = (kind_of(class), bytes.clone());
        let new = Defined {
            name,
            kind,
            class,
            is_certain: false,
            bytes,
            whole,
            scope,
            inside: None,
            is_side_effect,
        };
        let place = *self.in_scope.entry((scope, name)).or_insert(self.defined.len());
        if *self.anywhere.entry(name).or_insert(place) != self.defined.len() {
            self.repeated.insert(name);
        }
        match self.defined.get_mut(place) {
            None => {
                self.scopes[scope].members.push(place);
                self.defined.push(new);
            }
            Some(old) if old.is_side_effect && !is_side_effect => *old = new,
            // A local of a header gets its class from what is assigned to it.
            Some(old) if old.class == Class::Array && old.kind == NameKind::Variable => {
                (old.class, old.kind) = (class, kind);
                return None;
            }
            Some(_) => return None,
        }
        Some(&mut self.defined[place])
    }

    fn settle_doubts(&mut self) {
        for mention in std::mem::take(&mut self.doubtful) {
            let Mention { name, scope, ref bytes, .. } = self.mentions[mention];
            let bytes = bytes.clone();
            if self.find(name, scope).is_some_and(|it| self.defined[it].class != Class::Array) {
                self.repeated.insert(name);
                continue;
            }
            self.assign(mention, Class::Array);
            // It may have come before the assignment that was taken for the first.
            if let Some(old) = self.find(name, scope).map(|it| &mut self.defined[it])
                && self.scopes[old.scope].sort == Sort::Dfn
                && bytes.start < old.bytes.start
            {
                (old.bytes, old.whole) = (bytes.clone(), bytes);
            }
        }
    }

    fn resolve(&mut self, at: usize) {
        let Mention { name, scope, owner, .. } = self.mentions[at];
        let before = at.checked_sub(1).and_then(|at| self.mentions[at].meaning);
        let space = match (owner, before.map(|it| &self.defined[it])) {
            (Owner::Named, Some(it)) if it.kind == NameKind::Namespace => it.inside,
            // The dot is then an inner product.
            (Owner::Named, Some(it)) if it.kind == NameKind::Function => Some(scope),
            (Owner::None, _) => Some(scope),
            (Owner::Root, _) => Some(0),
            (Owner::Parent, _) => self.scopes[self.space_of(scope)].parent.or(Some(0)),
            _ => None,
        };
        let found = space.and_then(|space| self.find(name, space));
        let local = self.localised.get(&name).copied().filter(|_| owner == Owner::None);
        self.mentions[at].meaning = self.mentions[at].meaning.or(found).or(local);
    }
}

fn kind_of(class: Class) -> NameKind {
    match class {
        Class::Array => NameKind::Variable,
        Class::MonadicOperator | Class::DyadicOperator => NameKind::Operator,
        _ => NameKind::Function,
    }
}
