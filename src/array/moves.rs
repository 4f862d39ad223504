//! Carries out the plans of structural functions: fill, copy rows, gather, repeat.
//!
//! Each move has a version for bits, one for values and one for each width of flat item.

use std::rc::Rc;

use bytemuck::{cast_slice, cast_slice_mut};

use super::storage::Data;
use super::{Along, Array, Buffer, Draft, Shape, Type, Value, by_width, cell_size, count_items};
use crate::base::error::Result;
use crate::base::limits;
use crate::kernel::copy::{self, Rows};
use crate::kernel::{bits, shuffle};

impl Array {
    /// Sets every item to `item`, which this array's type must be able to hold.
    pub fn fill(&mut self, item: &Value) -> Result<()> {
        match self.ty {
            Type::Nested => {
                for (i, part) in self.stored_mut().chunks_mut(1024).enumerate() {
                    limits::poll_at(i)?;
                    part.fill(item.clone());
                }
            }
            _ if self.is_empty() => {}
            Type::Bit => {
                let len = self.len;
                bits::fill(self.words_mut(), 0, len, item.as_real() != Some(0.0));
            }
            Type::I8 | Type::I16 | Type::I32 | Type::F64 if item.as_real() == Some(0.0) => {
                self.bytes_mut().fill(0)
            }
            ty => {
                self.set(0, item.clone());
                by_width!(ty, T => {
                    let items = self.slice_mut::<T>();
                    let first = items[0];
                    items.fill(first);
                })
            }
        }
        Ok(())
    }

    /// Copies runs of items from an array of the same type.
    #[inline]
    pub fn copy_rows(&mut self, source: &Array, rows: Rows) {
        debug_assert_eq!(self.ty, source.ty);
        match self.ty {
            _ if rows.len == 0 => {}
            Type::Bit if rows.count == 1 => {
                bits::copy(self.words_mut(), rows.to, source.words(), rows.from, rows.len)
            }
            Type::Bit => copy::bit_rows(source.words(), self.words_mut(), rows),
            Type::Nested => rows.starts().for_each(|(from, to)| {
                let run = &source.stored()[from..from + rows.len];
                self.stored_mut()[to..to + rows.len].clone_from_slice(run);
            }),
            ty => copy::byte_rows(source.bytes(), self.bytes_mut(), rows.scaled(ty.width())),
        }
    }

    /// Copies runs of `len` items, each given by where it starts in `source` and in this array.
    pub fn copy_runs(
        &mut self,
        source: &Array,
        len: usize,
        starts: impl Iterator<Item = (usize, usize)>,
    ) {
        match self.ty.width() {
            _ if self.ty == Type::Nested || self.ty == Type::Bit => {
                starts.for_each(|(from, to)| self.copy_from(source, from, to, len))
            }
            width => {
                let starts = starts.map(|(from, to)| (from * width, to * width));
                copy::runs(source.bytes(), self.bytes_mut(), len * width, starts);
            }
        }
    }

    /// The items from `start` on, in the given shape.
    #[inline]
    pub fn section(&self, start: usize, shape: &[usize]) -> Result<Value> {
        if let Some(short) = self.short_section(start, shape) {
            return Ok(short);
        }
        let mut out = self.blank_like(shape)?;
        let len = out.len;
        out.copy_from(self, start, 0, len);
        Ok(out.finish())
    }

    /// A vector that fits an inline buffer is one move of the whole buffer, whatever its length.
    #[inline]
    fn short_section(&self, start: usize, shape: &[usize]) -> Option<Value> {
        let (&[len], width) = (shape, self.ty.width()) else { return None };
        let bytes = self.bytes().get(start * width..)?.first_chunk::<{ 8 * Buffer::INLINE }>()?;
        ((1..=8).contains(&width) && len * width <= bytes.len()).then(|| {
            let mut out = Draft::default();
            let array = &mut *out;
            array.shape.push(len);
            (array.len, array.ty) = (len, self.ty);
            if let Data::Flat(Buffer::Inline(words)) = &mut array.data {
                *words = bytemuck::cast(*bytes);
            }
            out.finish()
        })
    }

    /// The `i`th cell of the given shape, counting through the whole array.
    #[inline]
    pub fn cell(self: &Rc<Array>, i: usize, shape: &[usize]) -> Result<Value> {
        match shape {
            [] => Ok(self.get(i).enclose()),
            _ => self.part(i * cell_size(shape), shape),
        }
    }

    /// The same items in another shape with as many, in place if nothing else holds them.
    pub fn reshaped(mut self: Rc<Array>, shape: &[usize]) -> Result<Value> {
        if self.shape() == shape {
            return Ok(self.into());
        }
        count_items(shape)?;
        match Rc::get_mut(&mut self) {
            Some(array) => array.set_shape(shape),
            None => return self.part(0, shape),
        }
        Ok(self.into())
    }

    /// An array of the given shape, made by repeating these items, of which there must be some.
    pub fn cycled(&self, shape: &[usize]) -> Result<Draft> {
        let mut out = self.blank_like(shape)?;
        let (period, len) = (self.len.min(out.len), out.len);
        out.copy_from(self, 0, 0, period);
        match out.ty {
            _ if period == len => {}
            Type::Bit => bits::cycle(out.words_mut(), period, len),
            Type::Nested => {
                for (i, run) in out.stored_mut()[period..].chunks_mut(period).enumerate() {
                    limits::poll_at(i)?;
                    run.clone_from_slice(&self.stored()[..run.len()]);
                }
            }
            ty => copy::cycle(out.bytes_mut(), period * ty.width()),
        }
        Ok(out)
    }

    /// From each block, the cells at `places`. The result has the given shape.
    pub fn gather(&self, along: Along, places: &[i32], shape: &[usize]) -> Result<Draft> {
        let mut out = self.blank_like(shape)?;
        let Along { outer, len, inner } = along;
        if out.is_empty() {
            return Ok(out);
        }
        if let Some(cell) = self.short_cell(inner, len.max(places.len())).filter(|_| outer >= 32) {
            shuffle::in_rows(self.bytes(), cell, len, places, out.bytes_mut());
        } else if let (&[place], 1, 1..=8) = (places, inner, self.ty.width()) {
            by_width!(self.ty, T => copy::every::<T>(&self.slice()[place as usize..], len, out.slice_mut()));
        } else if is_run(places) {
            let (from, run) = (places[0] as usize * inner, places.len() * inner);
            let from_step = along.block();
            out.copy_rows(
                self,
                Rows { count: outer, len: run, from, from_step, to: 0, to_step: run },
            );
        } else if let (2.., Some(whole)) = (inner, self.type_for_cells(inner)) {
            // A short cell moves as one wide item.
            by_width!(whole, T => copy::gather::<T>(cast_slice(self.bytes()), len, places, cast_slice_mut(out.bytes_mut())));
        } else if self.ty == Type::Bit && (2..=64).contains(&inner) {
            let (words, mut writer) = (self.words(), bits::Writer::new(out.words_mut()));
            for block in 0..outer {
                for &place in places {
                    writer.push(
                        bits::read(words, (block * len + place as usize) * inner)
                            & bits::mask(inner),
                        inner,
                    );
                }
            }
            writer.finish();
        } else if inner > 1 && outer == 1 {
            out.copy_runs(
                self,
                inner,
                places.iter().enumerate().map(|(to, &i)| (i as usize * inner, to * inner)),
            );
        } else if inner > 1 {
            let cells = (0..outer).flat_map(|o| places.iter().map(move |&i| o * len + i as usize));
            out.copy_runs(self, inner, cells.enumerate().map(|(to, i)| (i * inner, to * inner)));
        } else if self.ty == Type::Bit
            && outer > 1
            && self.len <= 1 << 24
            && places.len() * 8 >= len
        {
            // Bytes are quicker to pick from, by enough to pay for two conversions.
            return self.to_type(Type::I8)?.gather(along, places, shape)?.to_type(Type::Bit);
        } else if self.ty == Type::Bit {
            let (words, mut writer) = (self.words(), bits::Writer::new(out.words_mut()));
            for (row, some) in (0..outer).flat_map(|o| places.chunks(64).map(move |c| (o, c))) {
                let bit = |i: &i32| bits::get(words, row * len + *i as usize) as u64;
                writer.push(some.iter().rev().fold(0, |word, i| word << 1 | bit(i)), some.len());
            }
            writer.finish();
        } else if self.ty == Type::Nested {
            copy::gather(self.stored(), len, places, out.stored_mut());
        } else if outer > 1 {
            by_width!(self.ty, T => copy::gather(self.slice::<T>(), len, places, out.slice_mut()));
        } else {
            limits::in_chunks(places.len(), 1, |part| {
                by_width!(self.ty, T => {
                    let to = &mut out.slice_mut::<T>()[part.clone()];
                    copy::gather(self.slice(), len, &places[part], to)
                });
                Ok(())
            })?;
        }
        Ok(out)
    }

    /// The bytes in a cell of flat items, if `count` such cells can be shuffled in one step.
    #[inline]
    fn short_cell(&self, items: usize, count: usize) -> Option<usize> {
        let cell = items * self.ty.width();
        (self.ty != Type::Nested && (1..=shuffle::WIDTH).contains(&cell.saturating_mul(count)))
            .then_some(cell)
    }

    /// The major cells at `places`.
    pub fn major_cells(&self, places: &[i32]) -> Result<Value> {
        let mut shape = Shape::from_slice(self.shape().get(1..).unwrap_or_default());
        shape.insert(0, places.len());
        Ok(self.gather(Along::new(self.shape(), 0), places, &shape)?.finish())
    }

    /// Each cell of `cell` items, `times` times over. The result has the given shape.
    pub fn repeat_cells(&self, cell: usize, times: usize, shape: &[usize]) -> Result<Draft> {
        let mut out = self.blank_like(shape)?;
        match self.ty {
            _ if out.is_empty() => {}
            _ if cell == self.len => return self.cycled(shape),
            _ if let Some(cell) = self
                .short_cell(cell, times)
                .filter(|&bytes| bytes <= 2 || !matches!(times, 2 | 4))
                && self.len >= 128 =>
            {
                shuffle::in_rows(
                    self.bytes(),
                    cell,
                    1,
                    &[0; shuffle::WIDTH][..times],
                    out.bytes_mut(),
                )
            }
            _ if let Some(whole) = self.type_for_cells(cell) => {
                limits::in_chunks(self.len / cell, times, |part| {
                    by_width!(whole, T => {
                        let to = &mut cast_slice_mut(out.bytes_mut())[part.start * times..part.end * times];
                        copy::repeat_each::<T>(&cast_slice(self.bytes())[part], times, to)
                    });
                    Ok(())
                })?
            }
            _ if cell > 1 && times >= 8 => {
                for from in (0..self.len).step_by(cell) {
                    let first = Rows::one(from, from * times, cell);
                    out.copy_rows(self, Rows { count: times, to_step: cell, ..first });
                }
            }
            _ if cell > 1 => {
                let cells = (0..self.len / cell).flat_map(|i| std::iter::repeat_n(i, times));
                out.copy_runs(self, cell, cells.enumerate().map(|(to, i)| (i * cell, to * cell)));
            }
            Type::Bit if times <= 32 => {
                let len = out.len;
                copy::repeat_bits(self.words(), times, out.words_mut(), len)
            }
            Type::Bit => {
                let words = out.words_mut();
                words.fill(0);
                for (turn, i) in bits::ones(self.words()).enumerate() {
                    limits::poll_at(turn)?;
                    bits::fill(words, i * times, times, true);
                }
            }
            _ => copy::repeat_each(self.stored(), times, out.stored_mut()),
        }
        Ok(out)
    }
}

/// Whether each place is one more than the last.
fn is_run(places: &[i32]) -> bool {
    places.windows(2).all(|pair| pair[0] + 1 == pair[1])
}
