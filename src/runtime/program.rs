//! A definition together with the code that has been bound for it so far.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::{Code, NameCell, Namespace, Place, Space};
use crate::base::source::Symbol;
use crate::syntax::{Definition, Sort};

/// The cells of a definition's names, in the order of [`Definition::names`].
pub type Links = Rc<[NameCell]>;

pub struct Program {
    pub definition: Rc<Definition>,
    /// The dfns that this one is written in, innermost first.
    pub outer: Vec<Rc<Definition>>,
    /// Whether it came from a `⍎` inside a dfn, and so cannot know where its free names are.
    pub inside_dfn: bool,
    /// If not, it can be called after the dfn around it has returned.
    pub uses_outer_locals: bool,
    /// The code for ordinary runs, and the code for traced ones.
    code: [RefCell<Code>; 2],
    /// Whether its ordinary code says when each step begins, so that it can pause there.
    is_watched: Cell<bool>,
    pub whole_frame: WholeFrame,
    /// The links for the namespace that it was last defined in.
    linked: RefCell<Option<(Weak<Namespace>, Links)>>,
}

/// What `quick/frame/` keeps for a dfn.
#[derive(Default)]
pub struct WholeFrame {
    pub code: RefCell<Code>,
    /// How many attempts in a row have failed, and how many chances to pass over before the next.
    pub failures: Cell<u32>,
    pub rest: Cell<u32>,
}

impl Program {
    pub fn new(definition: Rc<Definition>, inside_dfn: bool) -> Rc<Program> {
        Program::nested(definition, Vec::new(), inside_dfn)
    }

    /// The program for a dfn that is written in this one.
    pub fn inner(&self, definition: Rc<Definition>) -> Rc<Program> {
        let this = self.definition.is_dfn().then(|| self.definition.clone());
        let outer = this.into_iter().chain(self.outer.iter().cloned()).collect();
        Program::nested(definition, outer, self.inside_dfn)
    }

    fn nested(
        definition: Rc<Definition>,
        outer: Vec<Rc<Definition>>,
        inside_dfn: bool,
    ) -> Rc<Self> {
        let mut uses_outer_locals = inside_dfn;
        if !outer.is_empty() {
            definition.each_within(&mut |inner| {
                let is_outer = |&name| outer.iter().any(|dfn| dfn.slot_of(name).is_some());
                uses_outer_locals |= inner.executes || inner.names.iter().any(is_outer);
            });
        }
        let (code, is_watched, whole_frame, linked) = Default::default();
        Rc::new(Program {
            definition,
            outer,
            inside_dfn,
            uses_outer_locals,
            code,
            is_watched,
            whole_frame,
            linked,
        })
    }

    #[inline]
    pub fn code(&self, traced: bool) -> &RefCell<Code> {
        &self.code[traced as usize]
    }

    /// The name that is kept at a place, unless that is a hidden slot or a system variable.
    pub fn name_at(&self, place: Place) -> Option<Symbol> {
        match place {
            Place::Local(slot) => self.definition.locals.get(slot as usize).copied(),
            Place::Global(link) | Place::LocalInWith(link) => {
                Some(self.definition.names[link as usize])
            }
            Place::Outer(levels, slot) => {
                Some(self.outer[usize::from(levels) - 1].locals[slot as usize])
            }
            Place::Member(name) | Place::Dynamic(name) => Some(name),
            Place::System(_) => None,
        }
    }

    pub fn is_watched(&self) -> bool {
        self.is_watched.get()
    }

    /// Starts or stops watching it, and tells whether that was a change. Code that is being carried
    /// out at this moment cannot change.
    pub fn watch(&self, on: bool) -> bool {
        let Ok(mut code) = self.code[0].try_borrow_mut() else { return false };
        let is_change = self.is_watched.replace(on) != on;
        if is_change {
            code.unbind();
        }
        is_change
    }

    pub fn links(&self, home: &Space) -> Links {
        let mut linked = self.linked.borrow_mut();
        if let Some((space, links)) = &*linked
            && space.as_ptr() == Rc::as_ptr(home)
        {
            return links.clone();
        }
        let is_linked = !self.inside_dfn || !matches!(self.definition.sort, Sort::Line);
        let names = self.definition.names.iter().filter(|_| is_linked);
        let links: Links = names.map(|&name| home.cell(name)).collect();
        *linked = Some((Rc::downgrade(home), links.clone()));
        links
    }
}
