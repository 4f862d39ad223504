//! Binds one step: its expression, and what is done with the value.

use super::assignment::How;
use super::atom::space_in;
use super::emitter::{Binder, Item, Scope};
use crate::base::error::{Kind, Result};
use crate::base::source::Span;
use crate::runtime::{Class, Instruction, Place, Target};
use crate::syntax::Action;

impl Binder<'_> {
    /// A syntax error becomes an instruction, since a name may yet change class before it is met.
    /// If there is no room for the step, or no time, the code is left as it was.
    pub fn bind(mut self) -> Result<()> {
        let step = &self.definition().steps[self.step];
        if self.subject.traced || self.subject.program.is_watched() {
            self.emit(Instruction::Arrive, step.span);
        }
        if let Some(slot) = step.with {
            self.emit(Instruction::Enter(slot as u32), step.span);
            self.scope = Scope::With(space_in(&self.subject.names.peek(Place::Local(slot as u32))));
        }
        match self.action(&step.action, step.span) {
            Ok(Some(next)) => {
                self.leave_with(step.span);
                self.emit(Instruction::Jump(self.target(next)), step.span);
            }
            Ok(None) => {}
            Err(error) if error.kind == Kind::WsFull || !error.kind.can_be_trapped() => {
                self.code.instructions.truncate(self.bound.start as usize);
                self.code.spans.truncate(self.bound.start as usize);
                return Err(error.at(self.site(step.span)));
            }
            Err(error) => {
                self.code.errors.push(error);
                self.emit(Instruction::Fail(self.code.errors.len() as u32 - 1), step.span);
            }
        }
        self.add_formulas();
        self.code.bound.push(self.bound);
        Ok(())
    }

    fn leave_with(&mut self, span: Span) {
        if let Scope::With(_) = std::mem::replace(&mut self.scope, Scope::Own) {
            self.emit(Instruction::Leave, span);
        }
    }

    fn target(&self, step: usize) -> Target {
        self.code.entries[step].map_or(Target::Step(step as u32), Target::Address)
    }

    /// Returns the step to go on with, if the code does not always leave by itself.
    fn action(&mut self, action: &Action, span: Span) -> Result<Option<usize>> {
        let (tokens, next) = (action.tokens(), self.step + 1);
        let instruction = match *action {
            Action::Show(_) | Action::ResultOrAssign(_) | Action::Default(_) => {
                if let Action::Default(_) = action {
                    self.emit(Instruction::JumpIfGiven(self.target(next)), span);
                }
                let item = self.expression(tokens, span, false)?;
                match action {
                    _ if item.assigned => self.discard(&item),
                    // `⎕SIGNAL` of nothing does nothing, so it need not be the result.
                    _ if item.is_array() && item.made_by == Some('⎕') => {
                        self.take([&item]);
                        self.emit(Instruction::Show, span);
                    }
                    Action::Show(_) => {
                        self.take([&item]);
                        self.emit(
                            if item.is_array() {
                                Instruction::Show
                            } else {
                                Instruction::ShowOperation
                            },
                            span,
                        );
                    }
                    _ => return self.result(item, span).map(|()| None),
                }
                return Ok(Some(next));
            }
            Action::Result(_) => {
                let item = self.expression(tokens, span, true)?;
                return self.result(item, span).map(|()| None);
            }
            Action::Jump(to) => return Ok(Some(to)),
            Action::Exit => return Ok(self.end(Instruction::Exit, span)),
            Action::Branch(_) if tokens.is_empty() => return Ok(self.end(Instruction::Abort, span)),
            Action::Next { slot, to, .. } => {
                let scope = self.scope.clone();
                self.leave_with(span);
                let item =
                    self.push(Instruction::Next(slot as u32, self.target(to)), Class::Array, span);
                if let Some(with) = self.definition().steps[self.step].with {
                    self.emit(Instruction::Enter(with as u32), span);
                    self.scope = scope;
                }
                return self.store_strand(tokens, item, How::Set).map(|()| Some(next));
            }
            Action::Branch(_) => Instruction::Branch,
            Action::Test { when, to, .. } => Instruction::JumpIf(when, self.target(to)),
            Action::ErrorGuard(_) => Instruction::Guard(next as u32),
            Action::Keep { slot, .. } => Instruction::Keep(slot as u32),
            Action::For { slot, each, .. } => Instruction::For { slot: slot as u32, each },
            Action::Case { slot, list, .. } => Instruction::Case { slot: slot as u32, list },
        };
        let value = self.array(tokens, span)?;
        self.take([&value]);
        if !matches!(instruction, Instruction::Keep(_)) {
            self.leave_with(span);
        }
        self.emit(instruction, value.span);
        if let Action::Case { to, .. } = *action {
            self.emit(Instruction::JumpIf(false, self.target(to)), span);
        }
        // The step after an error guard is its handler, which runs only if there is an error.
        Ok(Some(if let Action::ErrorGuard(_) = action { next + 1 } else { next }))
    }

    fn end(&mut self, instruction: Instruction, span: Span) -> Option<usize> {
        self.leave_with(span);
        self.emit(instruction, span);
        None
    }

    fn result(&mut self, item: Item, span: Span) -> Result<()> {
        let is_dfn = self.definition().is_dfn();
        let instruction = match (item.is_array(), item.assigned) {
            (true, true) => Instruction::ReturnShy,
            (true, false) => Instruction::Return,
            (false, true) if is_dfn => Instruction::Exit,
            (false, false) if is_dfn => return Err(self.no_argument(&item)),
            (false, shy) => Instruction::ReturnOperation { shy },
        };
        self.take([&item]);
        let last = self.code.instructions[self.bound.start as usize..].last_mut();
        if let Some(Instruction::Call { tail, .. } | Instruction::CallItself { tail, .. }) = last {
            *tail = is_dfn && !item.assigned && !self.subject.traced;
        }
        self.emit(instruction, span);
        Ok(())
    }
}
