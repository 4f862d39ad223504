//! Instructions that put arrays and functions together.

use super::Vm;
use crate::array::Value;
use crate::base::error::Result;
use crate::base::source::Symbol;
use crate::prim::structure::{self, mix};
use crate::runtime::{Binding, Form, Namespace, Operand, Operation, Train};

impl Vm {
    #[inline(never)]
    pub(super) fn strand(&mut self, count: usize, first_on_top: bool) -> Result<()> {
        let start = self.arrays.len() - count;
        if first_on_top {
            self.arrays[start..].reverse();
        }
        let vector = Value::take_items(&mut self.arrays[start..])?;
        self.arrays.truncate(start);
        self.arrays.push(vector);
        self.trace_array(|written, vector| super::Event::Strand(written, vector))
    }

    /// `[a ⋄ b]`, in which a scalar counts as a vector.
    pub(super) fn block(&mut self, count: usize) -> Result<()> {
        let cells = self.arrays.split_off(self.arrays.len() - count).into_iter();
        let cells =
            cells.map(|cell| if cell.rank() == 0 { structure::ravel(cell) } else { Ok(cell) });
        let cells = Value::vector(cells.collect::<Result<Vec<_>>>()?)?;
        self.arrays.push(mix::mix(cells)?);
        Ok(())
    }

    /// `array[…]`
    #[inline(never)]
    pub(super) fn index(&mut self, count: u8, given: u16) -> Result<()> {
        if let ((1, 1), false) = ((count, given), self.mailbox.tracing.get()) {
            let (array, index) = (self.pop(), self.pop());
            let result = structure::index::index(&self.space.settings, array, &[Some(index)])?;
            self.push(result);
            return Ok(());
        }
        let (array, slots) = (self.pop(), self.pop_slots(count, given));
        if self.mailbox.tracing.get() {
            return self.trace_index(array, &slots);
        }
        let result = structure::index::index(&self.space.settings, array, &slots)?;
        self.push(result);
        Ok(())
    }

    pub(super) fn set_member(&mut self, name: Symbol) {
        let value = self.pop();
        if let Some(space) = self.arrays.last().and_then(Namespace::of) {
            space.set(name, Binding::Array(value));
        }
    }

    fn pop_operand(&mut self, is_array: bool) -> Operand {
        if is_array { Operand::Array(self.pop()) } else { Operand::Function(self.pop_operation()) }
    }

    pub(super) fn derive(&mut self, left: Option<bool>, right: Option<bool>) -> Result<()> {
        let operator = self.pop_operation();
        let left = left.map(|is_array| self.pop_operand(is_array));
        let right = right.map(|is_array| self.pop_operand(is_array));
        self.operations.push(operator.derive(left, right)?);
        Ok(())
    }

    pub(super) fn axis(&mut self) -> Result<()> {
        let form = Form::Axis(self.pop_operation(), self.pop());
        self.operations.push(Operation::compound(form)?);
        Ok(())
    }

    pub(super) fn train(&mut self, train: Train) -> Result<()> {
        let form = match train {
            Train::Atop => Form::Atop(self.pop_operation(), self.pop_operation()),
            _ => Form::Fork(
                self.pop_operand(matches!(train, Train::ArrayFork)),
                self.pop_operation(),
                self.pop_operation(),
            ),
        };
        self.operations.push(Operation::compound(form)?);
        Ok(())
    }
}
