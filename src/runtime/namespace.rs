//! Namespaces, and the cells that hold what names stand for.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use hashbrown::HashMap;

use super::{Class, Operand, Operation};
use crate::array::{Reference, Referent, Value, dispose};
use crate::base::circles::{self, Holder};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::source::Symbol;
use crate::prim::Settings;

/// What a name stands for.
#[derive(Clone, Default)]
pub enum Binding {
    #[default]
    Unset,
    Array(Value),
    Operation(Operation),
}

impl Binding {
    /// An unset name parses as an array, and is an error only when its value is needed.
    #[inline]
    pub fn class(&self) -> Class {
        match self {
            Binding::Operation(operation) => operation.class(),
            _ => Class::Array,
        }
    }

    #[inline]
    pub fn is_set(&self) -> bool {
        !matches!(self, Binding::Unset)
    }

    /// Whether both are the very same object.
    pub fn is_identical(&self, other: &Binding) -> bool {
        match (self, other) {
            (Binding::Array(a), Binding::Array(b)) => a.is_identical(b),
            (Binding::Operation(a), Binding::Operation(b)) => a.is_identical(b),
            _ => !self.is_set() && !other.is_set(),
        }
    }
}

impl From<Operand> for Binding {
    fn from(operand: Operand) -> Binding {
        match operand {
            Operand::Array(value) => Binding::Array(value),
            Operand::Function(function) => Binding::Operation(function),
        }
    }
}

/// A name's place in a namespace. It never moves, so code can hold it instead of looking it up.
pub type NameCell = Rc<RefCell<Binding>>;

pub type Space = Rc<Namespace>;

thread_local! {
    /// The namespaces that exist. Errors know one only by its number.
    static NUMBERED: RefCell<HashMap<u64, Weak<Namespace>>> = RefCell::default();
    static LAST_NUMBER: Cell<u64> = const { Cell::new(0) };
}

pub struct Namespace {
    pub number: u64,
    /// `None` for the root, and for one that was made without a name.
    pub name: Option<Symbol>,
    pub parent: Option<Space>,
    pub settings: Settings,
    /// What it displays as in place of its name, or for an unnamed one in place of `[Namespace]`.
    pub label: RefCell<Option<String>>,
    /// The text of its `:Namespace` script, if it came from one.
    pub script: RefCell<Option<String>>,
    cells: RefCell<HashMap<Symbol, NameCell>>,
    pub common: Rc<Common>,
}

/// The system variables that all the namespaces of a workspace have in common, apart from `⎕RL`.
#[derive(Default)]
pub struct Common {
    /// `⎕LX`
    pub latent: RefCell<String>,
    /// `⎕PW`, if the user has set it.
    pub print_width: Cell<Option<usize>>,
}

/// About what a namespace costs, and each name in it.
const FOOTPRINT: usize = 360;
const CELL_FOOTPRINT: usize = 80;

impl Namespace {
    pub fn root(settings: Settings) -> Space {
        Namespace::new(None, None, settings)
    }

    /// A new namespace inside this one. It is not yet assigned to any name.
    pub fn child(self: &Space, name: Option<Symbol>) -> Space {
        Namespace::new(name, Some(self.clone()), self.settings.clone())
    }

    fn new(name: Option<Symbol>, parent: Option<Space>, settings: Settings) -> Space {
        limits::charge(FOOTPRINT);
        let common = parent.as_ref().map(|parent| parent.common.clone()).unwrap_or_default();
        let (label, script, cells) = Default::default();
        let number = LAST_NUMBER.get() + 1;
        LAST_NUMBER.set(number);
        let space =
            Rc::new(Namespace { number, name, parent, settings, label, script, cells, common });
        NUMBERED.with_borrow_mut(|all| all.insert(number, Rc::downgrade(&space)));
        circles::watch(Rc::<Namespace>::downgrade(&space));
        space
    }

    /// The namespace that a value refers to.
    pub fn of(value: &Value) -> Option<Space> {
        let Value::Ref(reference) = value else { return None };
        (reference.target().clone() as Rc<dyn Any>).downcast().ok()
    }

    /// The same, for a look at it.
    #[inline]
    pub fn behind(value: &Value) -> Option<&Namespace> {
        let Value::Ref(reference) = value else { return None };
        (&**reference.target() as &dyn Any).downcast_ref()
    }

    /// Lets `work` read or change the array that a name stands for, if it stands for one.
    #[inline]
    pub fn with_array<T>(
        &self,
        name: Symbol,
        work: impl FnOnce(&mut Value) -> Option<T>,
    ) -> Option<T> {
        match &mut *self.cells.borrow().get(&name)?.try_borrow_mut().ok()? {
            Binding::Array(value) => work(value),
            _ => None,
        }
    }

    pub fn numbered(number: u64) -> Option<Space> {
        NUMBERED.with_borrow(|all| all.get(&number)?.upgrade())
    }

    /// Every namespace on this thread.
    pub fn all() -> Vec<Space> {
        NUMBERED.with_borrow(|all| all.values().filter_map(Weak::upgrade).collect())
    }

    pub fn reference(self: &Space) -> Value {
        Value::Ref(Reference::new(self.clone()))
    }

    /// `##`. The root is its own parent.
    pub fn parent(self: &Space) -> Space {
        self.parent.as_ref().unwrap_or(self).clone()
    }

    pub fn cell(&self, name: Symbol) -> NameCell {
        let new = || {
            limits::charge(CELL_FOOTPRINT);
            NameCell::default()
        };
        self.cells.borrow_mut().entry(name).or_insert_with(new).clone()
    }

    pub fn get(&self, name: Symbol) -> Binding {
        self.cells.borrow().get(&name).map_or(Binding::Unset, |cell| cell.borrow().clone())
    }

    pub fn set(&self, name: Symbol, binding: Binding) {
        self.cell(name).replace(binding);
    }

    /// The names that are set, in alphabetical order, with what they stand for.
    pub fn members(&self) -> Vec<(Symbol, Binding)> {
        let cells = self.cells.borrow();
        let members = cells.iter().map(|(&name, cell)| (name, cell.borrow().clone()));
        let mut members: Vec<_> = members.filter(|(_, binding)| binding.is_set()).collect();
        members.sort_by_cached_key(|(name, _)| name.as_str());
        members
    }

    /// The namespace that was made under this name in `parent`, if the name still stands for it.
    pub fn child_at(parent: &Space, name: Symbol) -> Option<Space> {
        let Binding::Array(value) = parent.get(name) else { return None };
        let is_child =
            |child: &Space| child.parent.as_ref().is_some_and(|it| Rc::ptr_eq(it, parent));
        Namespace::of(&value).filter(|child| child.name == Some(name) && is_child(child))
    }

    /// The namespace called `name` in this one, which is made if the name is free.
    pub fn named_child(self: &Space, name: Symbol) -> Result<Space> {
        let existing = match self.get(name) {
            Binding::Unset => {
                let child = self.child(Some(name));
                self.set(name, Binding::Array(child.reference()));
                Some(child)
            }
            Binding::Array(value) => Namespace::of(&value),
            Binding::Operation(_) => None,
        };
        existing.ok_or_else(|| Error::domain(format!("{name} is in use, and is not a namespace")))
    }
}

impl Referent for Namespace {
    fn display_form(&self) -> String {
        let mut parts = Vec::new();
        for space in std::iter::successors(Some(self), |space| space.parent.as_deref()) {
            let label = space.label.borrow().clone();
            match (label, space.name) {
                (Some(label), None) if label.starts_with('[') => parts.push(label),
                (Some(label), _) => {
                    parts.push(label);
                    break;
                }
                (None, Some(name)) => parts.push(name.to_string()),
                (None, None) if space.parent.is_none() => parts.push("#".into()),
                (None, None) => parts.push("[Namespace]".into()),
            }
        }
        parts.reverse();
        parts.join(".")
    }
}

impl Holder for Namespace {
    fn each_held(&self, visit: &mut dyn FnMut(Rc<dyn Holder>)) {
        if let Some(parent) = &self.parent {
            visit(parent.clone());
        }
        // What is being changed just now cannot be read.
        let Ok(cells) = self.cells.try_borrow() else { return };
        for binding in cells.values().filter_map(|cell| cell.try_borrow().ok()) {
            match &*binding {
                Binding::Array(value) => value.holder().into_iter().for_each(&mut *visit),
                Binding::Operation(operation) => visit(operation.holder()),
                Binding::Unset => {}
            }
        }
    }

    fn empty(&self) {
        let cells = self.cells.take();
        limits::release(cells.len() * CELL_FOOTPRINT);
        // A program may still be linked to the cells, so it is not enough to drop them.
        dispose(cells.values().map(|cell| cell.take()).collect::<Vec<_>>());
    }
}

impl Drop for Namespace {
    fn drop(&mut self) {
        limits::release(FOOTPRINT);
        // The list may go first, as the thread ends.
        let _ = NUMBERED.try_with(|all| all.borrow_mut().remove(&self.number));
        self.empty();
        dispose(self.parent.take());
    }
}
