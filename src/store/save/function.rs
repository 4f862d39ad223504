//! Writes tacit functions as expressions, naming the parts that are too big to write in place.

use std::rc::Rc;

use hashbrown::{HashMap, HashSet};

use super::Writer;
use super::array::Layout;
use crate::array::{Reference, Referent, Type, Value, walk};
use crate::base::error::Result;
use crate::display::{self, Tree};
use crate::runtime::{Derived, Form, Namespace, Operand, Operation, Space};

/// The most parts in one expression. It bounds both the brackets and the repeating of shared parts.
const MAX_PARTS: usize = 50;

/// A function that has been written.
#[derive(Clone)]
struct Phrase {
    tree: Tree,
    size: usize,
    /// Whether it is all primitives and simple arrays, and so reads the same in any namespace.
    is_closed: bool,
}

/// Stands in a [`Tree`] for an array whose expression is already written.
struct Written(String);

impl crate::base::circles::Holder for Written {}

impl Referent for Written {
    fn display_form(&self) -> String {
        self.0.clone()
    }
}

fn text_of(tree: &Tree) -> Result<String> {
    display::function_source(tree, &mut display::display_form)
}

/// A name or a dfn, in parentheses if it has a dot that could join it to its neighbours.
fn guarded(text: String) -> Tree {
    let has_dot = !text.starts_with('{') && text.contains('.');
    Tree::Text(if has_dot { format!("({text})") } else { text })
}

/// The text of a function that stands alone, and so needs no guard.
fn whole_text(tree: &Tree) -> Result<String> {
    match tree {
        Tree::Text(text) if text.starts_with('(') => Ok(text[1..text.len() - 1].into()),
        _ => text_of(tree),
    }
}

/// The namespaces in `(a b).f`, each only once, with their functions.
fn shares(references: &Value, functions: &[Operation]) -> Result<Vec<(Space, Operation)>> {
    let (mut spaces, mut seen) = (Vec::new(), HashSet::new());
    walk::leaves(references, |leaf| {
        spaces.extend(Namespace::of(leaf));
        Ok(())
    })?;
    let pairs = spaces.into_iter().zip(functions.iter().cloned());
    Ok(pairs.filter(|(space, _)| seen.insert(Rc::as_ptr(space))).collect())
}

fn inner_functions(function: &Operation) -> Result<Vec<Operation>> {
    let mut inner = Vec::new();
    match function.form() {
        Form::Distributed(spaces, all) => {
            inner.extend(shares(spaces, all)?.into_iter().map(|it| it.1))
        }
        form => form.each_part(|part| inner.push(part.clone())),
    }
    Ok(inner)
}

impl Writer {
    /// An expression for a function that is to be assigned to a name in `owner`.
    pub(super) fn function(&mut self, function: &Operation, owner: &Space) -> Result<String> {
        let root = if Rc::ptr_eq(owner, &self.root) { "" } else { "#." };
        let mut named = HashMap::<*const Form, Phrase>::new();
        // Each function is met twice. The second time, its parts are written, from `start` on.
        let (mut waiting, mut done) = (vec![(function.clone(), None)], Vec::new());
        while let Some((function, start)) = waiting.pop() {
            let key = std::ptr::from_ref(function.form());
            match (start, named.get(&key)) {
                (None, Some(name)) => done.push(name.clone()),
                (None, None) => {
                    let inner = inner_functions(&function)?;
                    waiting.push((function, Some(done.len())));
                    waiting.extend(inner.into_iter().rev().map(|part| (part, None)));
                }
                (Some(start), _) => {
                    let mut part = self.part(&function, done.split_off(start), root)?;
                    if part.size > MAX_PARTS && !waiting.is_empty() {
                        let tree = Tree::Text(self.set_aside(&whole_text(&part.tree)?)?);
                        part = Phrase { tree, size: 1, is_closed: false };
                        named.insert(key, part.clone());
                    }
                    done.push(part);
                }
            }
        }
        whole_text(&done[0].tree)
    }

    /// Puts a function together from its `inner` ones.
    fn part(&mut self, function: &Operation, inner: Vec<Phrase>, root: &str) -> Result<Phrase> {
        let mut size = 1 + inner.iter().map(|part| part.size).sum::<usize>();
        let mut is_closed = inner.iter().all(|part| part.is_closed);
        let mut inner = inner.into_iter().map(|part| part.tree);
        let mut next = || inner.next().expect("every part has been written");
        let mut operand = |operand: &Operand, next: &mut dyn FnMut() -> Tree| match operand {
            Operand::Function(_) => Ok(next()),
            Operand::Array(value) => self.array_part(value, &mut is_closed).map(Tree::Array),
        };
        let tree = match function.form() {
            Form::Primitive(_) | Form::Operator(_) | Form::System(_) => function.tree(),
            Form::Derived(Derived { left, right, .. }) => {
                let operator = text_of(&next())?;
                let mut side =
                    |it: &Option<_>| it.as_ref().map(|it| operand(it, &mut next).map(Box::new));
                let (left, right) = (side(left).transpose()?, side(right).transpose()?);
                Tree::Derived { operator, left, right }
            }
            Form::Atop(..) => Tree::Train(vec![next(), next()]),
            Form::Fork(left, ..) => Tree::Train(vec![operand(left, &mut next)?, next(), next()]),
            Form::Axis(_, axis) => {
                Tree::Axis(next().into(), self.array_part(axis, &mut is_closed)?)
            }
            Form::Defined(closure) => guarded(self.mention(closure, root)?),
            Form::Qualified(space, _) if is_closed => {
                guarded(format!("{}.({})", self.reference(space)?, text_of(&next())?))
            }
            Form::Qualified(space, _) => {
                size = usize::MAX;
                let name = self.lodge(std::slice::from_ref(space), next)?;
                guarded(format!("{}.{name}", self.reference(space)?))
            }
            Form::Distributed(references, functions) => {
                size = usize::MAX;
                let spaces: Vec<_> =
                    shares(references, functions)?.into_iter().map(|it| it.0).collect();
                let name = self.lodge(&spaces, next)?;
                guarded(format!("({}).{name}", self.array(references, Layout::Inline)?))
            }
        };
        is_closed &= !matches!(
            function.form(),
            Form::Defined(_) | Form::Qualified(..) | Form::Distributed(..)
        );
        Ok(Phrase { tree, size, is_closed })
    }

    fn array_part(&mut self, value: &Value, is_closed: &mut bool) -> Result<Value> {
        if value.ty() != Type::Nested {
            return Ok(value.clone());
        }
        *is_closed = false;
        Ok(Value::Ref(Reference::new(Rc::new(Written(self.array(value, Layout::Inline)?)))))
    }

    /// Puts a function in each namespace under one temporary name, from where a dot can take it.
    /// What is made in this way counts as too big to repeat.
    fn lodge(&mut self, spaces: &[Space], mut next: impl FnMut() -> Tree) -> Result<String> {
        let name = self.free_name(spaces);
        for space in spaces {
            let target = self.prefix(space)? + &name;
            self.write(format!("{target}←{}", whole_text(&next())?))?;
            self.temporaries.push(target);
        }
        Ok(name)
    }
}
