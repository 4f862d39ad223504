//! Binds the smallest parts of an expression: names, literals, parentheses and dotted chains.

use super::emitter::{Binder, Held, Item, Scope};
use crate::array::{Array, Value};
use crate::base::error::{Cause, Error, Result};
use crate::base::limits;
use crate::base::source::{Span, Symbol};
use crate::prim::{Operator, OperatorKind, Primitive, exact};
use crate::runtime::{
    Binding, Class, Instruction, Namespace, Operation, Place, Program, Role, Space, SystemName,
};
use crate::syntax::{Lexeme, SyntaxTree, Token, TokenKind};

/// The evaluated slots of `[…;…]`, from the last to the first.
pub struct Brackets {
    pub items: Vec<Item>,
    pub slots: u8,
    pub given: u16,
    pub span: Span,
}

/// The value of tokens that are all literals, and how many items it has if it is a strand.
pub fn literal(tokens: &[Token]) -> Result<(Value, Option<usize>)> {
    let count = |token: &Token| match &token.kind {
        TokenKind::Numbers(numbers) => numbers.len(),
        _ => 1,
    };
    let count = tokens.iter().map(count).sum();
    if let [Token { kind: TokenKind::Numbers(numbers), .. }] = tokens {
        return Ok((numbers.clone(), Some(count)));
    }
    let mut items = limits::vec_for(count)?;
    for token in tokens {
        match &token.kind {
            TokenKind::Literal(value) => items.push(value.clone()),
            TokenKind::Numbers(numbers) => items.extend(numbers.items()),
            TokenKind::Group(tokens) => items.push(literal(tokens)?.0),
            _ => {}
        }
    }
    match count {
        1 => Ok((items.remove(0), None)),
        _ => Ok((Array::from_values(&[count], items).finish(), Some(count))),
    }
}

pub fn is_literal(token: &Token) -> bool {
    match &token.kind {
        TokenKind::Group(tokens) => tokens.iter().all(is_literal),
        kind => matches!(kind, TokenKind::Literal(_) | TokenKind::Numbers(_)),
    }
}

/// The namespace that an array refers to first.
pub fn space_in(binding: &Binding) -> Option<Space> {
    let Binding::Array(value) = binding else { return None };
    Namespace::of(&value.first())
}

impl Binder<'_> {
    /// Binds one token other than brackets. A chain such as `+.×` gives several items, in order.
    pub fn atom(&mut self, token: &Token) -> Result<Vec<Item>> {
        self.check_room(1)?;
        let span = token.span;
        let mut item = match &token.kind {
            TokenKind::Chain(parts) => {
                let items = self.chain(parts)?;
                let [item] = &items[..] else { return Ok(items) };
                item.clone()
            }
            TokenKind::Literal(value) | TokenKind::Numbers(value) => {
                self.push_value(value.clone(), span)
            }
            TokenKind::Name(name) => self.load(self.place(*name), span),
            TokenKind::Argument(name) => self.load(self.own_place(*name), span),
            TokenKind::System(name) => self.system(*name, span)?,
            TokenKind::Glyph(glyph) => Item::constant(self.glyph(*glyph, span)?, span),
            TokenKind::Root => self.push(Instruction::Root, Class::Array, span),
            TokenKind::Parent => self.push(Instruction::Parent, Class::Array, span),
            TokenKind::Del if self.definition().is_dfn() => {
                Item::new(Class::Function, Held::Itself, span)
            }
            TokenKind::Del if self.subject.program.inside_dfn => {
                self.push(Instruction::Itself, Class::Function, span)
            }
            TokenKind::DelDel if self.definition().is_dfn() && self.definition().operands() > 0 => {
                self.push(
                    Instruction::ItsOperator,
                    Class::for_operands(self.definition().operands()),
                    span,
                )
            }
            TokenKind::Group(tokens) => self.group(tokens, span)?,
            TokenKind::List(items) => self.listed(items, Instruction::List, span)?,
            TokenKind::Block(cells) => self.listed(cells, Instruction::Block, span)?,
            TokenKind::Namespace(members) => self.namespace(members, span)?,
            TokenKind::Dfn(dfn) => {
                self.code.programs.push(match self.scope {
                    Scope::Member(_) => Program::new(dfn.clone(), false),
                    _ => self.subject.program.inner(dfn.clone()),
                });
                let load = Instruction::Dfn(self.code.programs.len() as u32 - 1);
                self.push(load, Class::for_operands(dfn.operands()), span)
            }
            _ => return Err(self.misplaced(token)),
        };
        if let Some((_, deep)) =
            self.mirror.take_if(|(target, _)| *target == span && item.is_array())
        {
            self.take([&item]);
            self.emit(Instruction::Mirror { deep }, span);
            self.mirrored = vec![self.pushed(Class::Array, span), self.pushed(Class::Array, span)];
            item = self.pushed(Class::Array, span);
        }
        Ok(vec![item])
    }

    /// Under `⎕FR←1287`, a whole number must not lose digits by being read.
    pub fn check_numerals(&self, span: Span) -> Result<()> {
        if !self.subject.names.is_decimal() {
            return Ok(());
        }
        let site = self.site(span);
        let tree = SyntaxTree::new(site.text());
        let mut numerals = tree.all(Lexeme::Number).flat_map(|at| tree.word(at).split_whitespace());
        numerals.try_for_each(exact::check_numeral).map_err(|error| error.at(site.clone()))
    }

    fn misplaced(&self, token: &Token) -> Error {
        let message = match token.kind {
            TokenKind::Del => "∇ stands for a dfn inside its own braces, or starts a definition",
            TokenKind::DelDel => "∇∇ stands for an operator inside its own braces",
            TokenKind::Branch if self.definition().is_dfn() => {
                "a dfn has guards, and cannot branch"
            }
            TokenKind::Branch => "→ must come first in its statement",
            TokenKind::Dot => "a dot needs something on each side",
            TokenKind::Semicolon => "; separates the indices inside square brackets",
            _ => "a colon follows a label or the condition of a guard",
        };
        self.error(message, token.span)
    }

    /// What a place probably holds.
    pub fn guess(&self, place: Place) -> Binding {
        match (place, &self.scope) {
            (Place::Member(name), Scope::Member(space) | Scope::With(space)) => {
                space.as_ref().map(|space| space.get(name)).unwrap_or_default()
            }
            _ => self.subject.names.peek(place),
        }
    }

    pub fn load(&mut self, place: Place, span: Span) -> Item {
        let guess = self.guess(place);
        let class = self.check(guess.class());
        let load = match (class, place) {
            (Class::Array, Place::Local(slot)) => Instruction::Local(slot),
            (Class::Array, Place::Global(link)) => Instruction::Global(link),
            (Class::Array, _) => Instruction::Load(place),
            _ => Instruction::LoadOperation(place, class),
        };
        let item = self.push(load, class, span);
        Item { space: space_in(&guess), ..self.called_if_niladic(item) }
    }

    fn called_if_niladic(&mut self, item: Item) -> Item {
        if item.class != Class::Niladic {
            return item;
        }
        self.take([&item]);
        let class = self.check(Class::Array);
        let call = self.address();
        self.emit(Instruction::CallNiladic, item.span);
        if class != Class::Array {
            self.emit(Instruction::Executed { class, call }, item.span);
        }
        self.pushed(class, item.span)
    }

    pub fn system_name(&self, name: Symbol, span: Span) -> Result<&'static SystemName> {
        match self.subject.names.system(name) {
            Some(SystemName { role: Role::Absent(feature), .. }) => {
                Err(Error::nonce(&format!("{feature} ({name})")).at(self.site(span)))
            }
            Some(system) => Ok(system),
            None => {
                let error = self.error(format!("there is no system name {name}"), span);
                Err(error.because(Cause::Undefined(name.as_str())))
            }
        }
    }

    fn system(&mut self, name: Symbol, span: Span) -> Result<Item> {
        let system = self.system_name(name, span)?;
        Ok(match system.role {
            Role::Niladic(_) | Role::Variable(..) => {
                self.push(Instruction::System(system), Class::Array, span)
            }
            _ => Item::constant(Operation::system(system), span),
        })
    }

    fn glyph(&self, glyph: char, span: Span) -> Result<Operation> {
        let function = Primitive::find(glyph).map(Operation::primitive);
        function.or_else(|| Operator::find(glyph).map(Operation::operator)).ok_or_else(|| {
            let shown = if glyph.is_control() { String::new() } else { format!("{glyph} ") };
            let error = self
                .error(format!("{shown}(U+{:04X}) has no meaning here", glyph as u32), span)
                .because(Cause::Stray);
            match glyph {
                '¯' => error
                    .with_hint("¯ is part of a number, as in ¯3. To negate anything else, use -."),
                '"' | '“' | '”' => error.with_hint("Text goes in single quotes: 'like this'."),
                _ => error,
            }
        })
    }

    fn group(&mut self, tokens: &[Token], span: Span) -> Result<Item> {
        let item = self.expression(tokens, span, true)?;
        if let Some(
            Instruction::Call { .. }
            | Instruction::CallConstant { .. }
            | Instruction::CallItself { .. }
            | Instruction::CallNiladic,
        ) = self.code.instructions[self.bound.start as usize..].last()
            && Token::extent(self.definition().steps[self.step].action.tokens()) == Some(span)
        {
            self.emit(Instruction::Reveal, span);
        }
        Ok(Item { span, assigned: false, run: None, ..item })
    }

    /// Array notation, whose items are evaluated from the first to the last.
    fn listed(
        &mut self,
        parts: &[Vec<Token>],
        make: fn(u32) -> Instruction,
        span: Span,
    ) -> Result<Item> {
        let items =
            parts.iter().map(|tokens| self.array(tokens, span)).collect::<Result<Vec<_>>>()?;
        self.take(&items);
        Ok(self.push(make(items.len() as u32), Class::Array, span))
    }

    fn namespace(&mut self, members: &[(Symbol, Vec<Token>)], span: Span) -> Result<Item> {
        let mut space = self.push(Instruction::Namespace, Class::Array, span);
        for (name, tokens) in members {
            let value = self.array(tokens, span)?;
            self.take([&space, &value]);
            space = self.push(Instruction::SetMember(*name), Class::Array, span);
        }
        Ok(space)
    }

    pub fn brackets(&mut self, slots: &[Vec<Token>], span: Span) -> Result<Brackets> {
        if slots.len() > limits::MAX_RANK {
            return Err(Error::rank("no array has this many axes").at(self.site(span)));
        }
        let mut brackets = Brackets { items: Vec::new(), slots: slots.len() as u8, given: 0, span };
        for (i, tokens) in slots.iter().enumerate().rev().filter(|(_, tokens)| !tokens.is_empty()) {
            brackets.items.push(self.array(tokens, span)?);
            brackets.given |= 1 << i;
        }
        Ok(brackets)
    }

    /// Indexes an array, or gives a function an axis.
    pub fn apply_brackets(&mut self, subject: Item, brackets: Brackets) -> Result<Item> {
        let Brackets { items, slots, given, span } = brackets;
        let instruction = match subject.class {
            Class::Array => Instruction::Index { slots, given },
            _ if subject.is_function() && (slots, given) == (1, 1) => Instruction::Axis,
            _ => return Err(self.error("an axis is one value in brackets, after a function", span)),
        };
        self.take(items.iter().chain([&subject]));
        self.emit_for(instruction, span, subject.span.join(span));
        Ok(Item { space: subject.space, ..self.pushed(subject.class, subject.span.join(span)) })
    }

    /// Binds a chain from the left, since what a dot means depends on what comes before it.
    pub fn chain(&mut self, parts: &[Token]) -> Result<Vec<Item>> {
        let mut items = self.atom(&parts[0])?;
        for (before, token) in parts.iter().zip(&parts[1..]) {
            let Some(left) = items.pop() else { break };
            match &token.kind {
                TokenKind::Dot => items.push(left),
                TokenKind::Brackets(slots) => {
                    let brackets = self.brackets(slots, token.span)?;
                    items.push(self.apply_brackets(left, brackets)?);
                }
                _ if left.is_array() => items.push(self.member(left, token)?),
                _ => {
                    let is_jot = self.site(left.span).text() == "∘";
                    let kind = if is_jot { OperatorKind::Outer } else { OperatorKind::Inner };
                    let span = if is_jot { left.span.join(before.span) } else { before.span };
                    items.extend((!is_jot).then_some(left));
                    items.push(Item::constant(Operation::operator(Operator::of(kind)), span));
                    items.append(&mut self.atom(token)?);
                }
            }
        }
        Ok(items)
    }

    /// `references.token`
    fn member(&mut self, references: Item, token: &Token) -> Result<Item> {
        let span = references.span.join(token.span);
        self.take([&references]);
        if let Some(name) = token.name() {
            let guess = references.space.map(|space| space.get(name)).unwrap_or_default();
            let class = self.check(guess.class());
            self.emit_for(Instruction::Member(name, class), token.span, span);
            let item = self.pushed(class, span);
            return Ok(Item { space: space_in(&guess), ..self.called_if_niladic(item) });
        }
        let (outside, start) = self.visit(&references, 0);
        let inner = match &token.kind {
            TokenKind::Group(tokens) => self.expression(tokens, token.span, true)?,
            _ => self.expression(std::slice::from_ref(token), token.span, true)?,
        };
        self.take([&inner]);
        self.revisit(outside, start, Some(inner.class), span);
        Ok(Item {
            assigned: inner.assigned,
            executes: inner.glyph() == Some('⍎'),
            ..self.pushed(inner.class, span)
        })
    }

    /// Starts code that runs in each of the namespaces, which have been taken with `arrays` more.
    pub fn visit(&mut self, references: &Item, arrays: usize) -> (Scope, u32) {
        self.emit(Instruction::Visit(arrays as u8), references.span);
        (
            std::mem::replace(&mut self.scope, Scope::Member(references.space.clone())),
            self.address(),
        )
    }

    pub fn revisit(&mut self, outside: Scope, start: u32, gives: Option<Class>, span: Span) {
        self.scope = outside;
        self.emit(Instruction::Revisit { start, gives }, span);
    }
}
