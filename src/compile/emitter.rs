//! Emits instructions, and keeps a model of the stacks that they will work on.

use super::Subject;
use crate::array::Value;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::source::{Site, Span, Symbol};
use crate::runtime::{Bound, Class, Code, Instruction, Operation, Place, Space, Spans};
use crate::syntax::{Definition, Sort};

/// Something that part of a statement evaluates to.
#[derive(Clone)]
pub struct Item {
    pub class: Class,
    pub held: Held,
    pub span: Span,
    /// Whether it is the value of an assignment, which is not shown.
    pub assigned: bool,
    /// If it is a run of literals, how many items it gives to a strand.
    pub run: Option<usize>,
    /// Its value, if it is written out.
    pub literal: Option<Value>,
    /// The namespace that it will probably refer to.
    pub space: Option<Space>,
    /// The primitive that gave it, if one did.
    pub made_by: Option<char>,
    /// Whether [`Binder::call_to_select`] gave it.
    pub is_selected: bool,
    /// Whether it is `⍎` in another namespace.
    pub executes: bool,
}

#[derive(Clone)]
pub enum Held {
    /// On its stack, where the model knows it by this number.
    Stack(usize),
    /// An operation that is known now, and is loaded only if it must be.
    Constant(Operation),
    /// `∇`, likewise.
    Itself,
    /// Assigned, and not wanted after that.
    Dropped,
}

impl Item {
    pub fn new(class: Class, held: Held, span: Span) -> Item {
        Item {
            class,
            held,
            span,
            assigned: false,
            run: None,
            literal: None,
            space: None,
            made_by: None,
            is_selected: false,
            executes: false,
        }
    }

    pub fn constant(operation: Operation, span: Span) -> Item {
        Item::new(operation.class(), Held::Constant(operation), span)
    }

    pub fn is_array(&self) -> bool {
        self.class == Class::Array
    }

    pub fn is_function(&self) -> bool {
        matches!(self.class, Class::Function | Class::Hybrid)
    }

    /// The glyph, if this is a primitive function. `⎕` stands for `⎕SIGNAL`.
    pub fn glyph(&self) -> Option<char> {
        let Held::Constant(operation) = &self.held else { return None };
        match operation.form() {
            crate::runtime::Form::System(system) if system.name == "⎕SIGNAL" => Some('⎕'),
            _ => operation.as_primitive().map(|primitive| primitive.glyph),
        }
    }
}

/// Where unqualified names are looked up.
#[derive(Clone)]
pub enum Scope {
    Own,
    /// After a dot, in a namespace that is probably this one.
    Member(Option<Space>),
    /// Inside `:With`, where the function's own locals are still seen.
    With(Option<Space>),
}

pub struct Binder<'a> {
    pub subject: Subject<'a>,
    pub code: &'a mut Code,
    pub step: usize,
    pub scope: Scope,
    /// The name to mirror for a selective assignment, and whether to do so at every depth.
    pub mirror: Option<(Span, bool)>,
    /// That name's value and its mirror, once they are loaded.
    pub mirrored: Vec<Item>,
    /// Whether the latest function in that selection ends with a pick, if only a run can tell.
    pub is_pick: Option<Item>,
    pub bound: Bound,
    /// The classes that the first checks must have.
    replay: Vec<Class>,
    /// The items on the stack of arrays, and on that of operations.
    stacks: [Vec<usize>; 2],
    items: usize,
}

impl<'a> Binder<'a> {
    pub fn new(
        subject: Subject<'a>,
        code: &'a mut Code,
        step: usize,
        replay: Vec<Class>,
    ) -> Binder<'a> {
        let bound = Bound { start: code.instructions.len() as u32, checks: Vec::new() };
        let (mirror, mirrored, stacks) = Default::default();
        Binder {
            subject,
            code,
            step,
            scope: Scope::Own,
            mirror,
            mirrored,
            is_pick: None,
            bound,
            replay,
            stacks,
            items: 0,
        }
    }

    pub fn definition(&self) -> &'a Definition {
        &self.subject.program.definition
    }

    pub fn site(&self, span: Span) -> Site {
        Site::new(&self.definition().source, span)
    }

    pub fn error(&self, message: impl Into<String>, span: Span) -> Error {
        Error::syntax(message).at(self.site(span))
    }

    pub fn address(&self) -> u32 {
        self.code.instructions.len() as u32
    }

    pub fn emit(&mut self, instruction: Instruction, span: Span) {
        self.emit_for(instruction, span, span);
    }

    pub fn emit_for(&mut self, instruction: Instruction, caret: Span, phrase: Span) {
        self.code.instructions.push(instruction);
        self.code.spans.push(Spans { caret, phrase, step: self.step as u32 });
    }

    /// The class that the next instruction will check for: the `guess`, unless it is replayed.
    pub fn check(&mut self, guess: Class) -> Class {
        let class = self.replay.get(self.bound.checks.len()).copied().unwrap_or(guess);
        self.bound.checks.push((self.address(), class));
        class
    }

    /// Notes that an instruction has pushed an item.
    pub fn pushed(&mut self, class: Class, span: Span) -> Item {
        self.items += 1;
        self.stacks[(class != Class::Array) as usize].push(self.items);
        Item::new(class, Held::Stack(self.items), span)
    }

    pub fn push(&mut self, instruction: Instruction, class: Class, span: Span) -> Item {
        self.emit(instruction, span);
        self.pushed(class, span)
    }

    pub fn push_value(&mut self, value: Value, span: Span) -> Item {
        let instruction = value.as_real().map(Instruction::Number).unwrap_or_else(|| {
            self.code.constants.push(value.clone());
            Instruction::Constant(self.code.constants.len() as u32 - 1)
        });
        Item { literal: Some(value), ..self.push(instruction, Class::Array, span) }
    }

    pub fn add_operation(&mut self, operation: Operation) -> u32 {
        self.code.operations.push(operation);
        self.code.operations.len() as u32 - 1
    }

    /// Brings items to the tops of their stacks, the last uppermost, for the next instruction to
    /// take. They are usually there already; what lies above them is what was read ahead.
    pub fn take<'i>(&mut self, items: impl IntoIterator<Item = &'i Item>) {
        let mut wanted = [Vec::new(), Vec::new()];
        for item in items {
            let loaded = match &item.held {
                Held::Constant(operation) => {
                    let load =
                        Instruction::ConstantOperation(self.add_operation(operation.clone()));
                    &self.push(load, item.class, item.span)
                }
                Held::Itself => &self.push(Instruction::Itself, item.class, item.span),
                _ => item,
            };
            if let Held::Stack(number) = loaded.held {
                wanted[!item.is_array() as usize].push((number, item.span));
            }
        }
        for (kind, raise) in
            [Instruction::Raise, Instruction::RaiseOperation].into_iter().enumerate()
        {
            let (stack, wanted) = (&self.stacks[kind], &wanted[kind]);
            let below = stack.len() - wanted.len();
            let in_place = stack[below..].iter().eq(wanted.iter().map(|(number, _)| number));
            for &(number, span) in wanted.iter().filter(|_| !in_place) {
                let stack = &mut self.stacks[kind];
                let depth = stack.iter().rev().take_while(|&&other| other != number).count();
                if depth > 0 {
                    let at = stack.len() - 1 - depth;
                    stack[at..].rotate_left(1);
                    self.emit(raise(depth as u32), span);
                }
            }
            self.stacks[kind].truncate(below);
        }
    }

    /// Brings an item to the top of its stack, and leaves it there.
    pub fn raise(&mut self, item: &Item) {
        if let Held::Stack(number) = item.held {
            self.take([item]);
            self.stacks[!item.is_array() as usize].push(number);
        }
    }

    /// A second copy of an item.
    pub fn duplicate(&mut self, item: &Item) -> Item {
        let Held::Stack(_) = item.held else { return item.clone() };
        self.raise(item);
        let copy =
            if item.is_array() { Instruction::Duplicate } else { Instruction::DuplicateOperation };
        self.push(copy, item.class, item.span)
    }

    pub fn discard(&mut self, item: &Item) {
        if let Held::Stack(_) = item.held {
            self.take([item]);
            self.emit(
                if item.is_array() { Instruction::Pop } else { Instruction::PopOperation },
                item.span,
            );
        }
    }

    /// Fails unless there is room to work on this many more items of a long statement.
    pub fn check_room(&self, more: usize) -> Result<()> {
        let items = self.stacks[0].len() + self.stacks[1].len() + more;
        if items < 1024 {
            return Ok(());
        }
        limits::poll()?;
        limits::check_room(items * 2 * size_of::<Item>())
    }

    /// Replaces an array by `count` of its items, which are returned from the last to the first.
    pub fn unpack(&mut self, array: &Item, count: usize, span: Span) -> Result<Vec<Item>> {
        self.check_room(count)?;
        self.take([array]);
        self.emit(Instruction::Unpack(count as u32), span);
        Ok((0..count).map(|_| self.pushed(Class::Array, span)).collect())
    }

    /// Where a name is kept, seen from the scope in hand.
    pub fn place(&self, name: Symbol) -> Place {
        let is_local =
            || self.definition().header().is_some_and(|h| h.localised().any(|n| n == name));
        // `⎕CS` takes the locals along, where `:With` leaves them at home.
        let are_at_home =
            || self.definition().steps[self.step].with != self.definition().space_slot;
        match self.scope {
            Scope::Own => self.own_place(name),
            Scope::With(_) if is_local() && are_at_home() => match self.own_place(name) {
                Place::Global(link) => Place::LocalInWith(link),
                place => place,
            },
            _ => Place::Member(name),
        }
    }

    pub fn own_place(&self, name: Symbol) -> Place {
        let (program, definition) = (self.subject.program, self.definition());
        let mut outer = program.outer.iter().zip(1..);
        if let Some(slot) = definition.slot_of(name) {
            Place::Local(slot as u32)
        } else if let Some(place) =
            outer.find_map(|(dfn, depth)| Some(Place::Outer(depth, dfn.slot_of(name)? as u32)))
        {
            place
        } else if program.inside_dfn && !matches!(definition.sort, Sort::Tradfn(_)) {
            Place::Dynamic(name)
        } else {
            let link = definition.link_of(name);
            link.map_or(Place::Member(name), |link| Place::Global(link as u32))
        }
    }
}
