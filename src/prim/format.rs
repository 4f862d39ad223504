//! Dyadic `⍕`: numbers in fields of a given width and precision.

use super::structure::axis;
use crate::array::{Array, Type, Value};
use crate::base::error::{Error, Result};
use crate::base::limits::{self, Size};
use crate::display::{Decimal, HIGH_MINUS, round_scaled};

/// How one column is written.
#[derive(Clone, Copy)]
struct Field {
    width: Size,
    /// Places after the point, or if `is_scaled` the digits of the mantissa.
    precision: usize,
    is_scaled: bool,
    /// The room kept after an `E`, so that the `E`s of a column line up.
    exponent: usize,
}

/// `⍺⍕⍵`
pub fn by_specification(left: &Value, right: &Value) -> Result<Value> {
    if !right.ty().is_real() && !right.is_empty() {
        let is_odd = |item: &Value| item.as_real().is_none();
        let found = right.items().find(is_odd).unwrap_or_default().describe();
        return Err(Error::domain(format!("dyadic ⍕ formats real numbers, not {found}")));
    }
    let columns = right.shape().last().copied().unwrap_or(1);
    let mut fields = fields(left, columns)?;
    if fields.iter().any(|field| field.width == Size(0) || field.is_scaled) {
        fields = fitted(&fields, columns, right)?;
    }
    let once: Size = fields.iter().map(|field| field.width).sum();
    let width = once * (columns / fields.len().max(1));
    // A row is shown at four bytes a character, so one that never could be is refused at once.
    limits::check_room(if right.is_empty() { Size(0) } else { width * 4 })?;
    let shape = axis::with_size(right.shape(), right.rank().saturating_sub(1), width)?;
    let mut out = Array::blank(Type::C8, &shape)?;
    let mut rest = out.slice_mut::<u8>();
    each_number(right, fields.len(), |x, column| {
        let field = &fields[column];
        let text;
        (text, rest) = std::mem::take(&mut rest).split_at_mut(field.width.clamped());
        field.write(x, text);
    })?;
    Ok(out.finish())
}

/// The fields, which repeat along the columns a whole number of times.
fn fields(left: &Value, columns: usize) -> Result<Vec<Field>> {
    let field = |width: i64, precision: i64| {
        let Ok(width) = u64::try_from(width).map(Size) else {
            let width = width.unsigned_abs();
            return Err(Error::domain(format!("a field of ⍕ cannot be ¯{width} wide")));
        };
        let digits = precision.unsigned_abs().min(limits::MAX_ITEMS as u64) as usize;
        Ok(Field { width, precision: digits, is_scaled: precision < 0, exponent: 0 })
    };
    let is_repeated = |numbers: usize| {
        numbers.is_multiple_of(2)
            && (1..columns).contains(&(numbers / 2))
            && columns.is_multiple_of(numbers / 2)
    };
    match left.to_integers("the left argument of ⍕")?[..] {
        [precision] => Ok(vec![field(0, precision)?]),
        [width, precision] => Ok(vec![field(width, precision)?]),
        ref pairs if pairs.len() == 2 * columns || is_repeated(pairs.len()) => {
            pairs.chunks(2).map(|pair| field(pair[0], pair[1])).collect()
        }
        ref other => Err(Error::length(format!(
            "⍕ takes a precision, a width and a precision, or such a pair for each of the \
             {columns} columns, but the left argument has {} numbers",
            other.len()
        ))),
    }
}

/// A field for each column, with the widths that depend on its numbers worked out.
fn fitted(given: &[Field], columns: usize, numbers: &Value) -> Result<Vec<Field>> {
    let mut fields: Vec<Field> = limits::vec_for(columns)?;
    let mut unfitted = given.iter().cycle().map(|field| Field { width: Size(0), ..*field });
    limits::in_chunks(columns, 1, |part| {
        fields.extend(unfitted.by_ref().take(part.len()));
        Ok(())
    })?;
    each_number(numbers, columns, |x, column| {
        let field = &mut fields[column];
        let (number, places, power) = field.parts(x);
        field.width = field.width.max(number.width(places).into());
        field.exponent = field.exponent.max(power.map_or(0, |power| power.whole_width()));
    })?;
    for (field, given) in fields.iter_mut().zip(given.iter().cycle()) {
        let needed = field.width + usize::from(field.is_scaled) + field.exponent;
        field.width = if given.width == Size(0) { needed + 1 } else { given.width };
        if given.width > needed {
            field.exponent = field.exponent.max(2);
        }
    }
    Ok(fields)
}

/// Visits the numbers in ravel order, each with its place in a row of `columns`.
#[inline]
fn each_number(numbers: &Value, columns: usize, mut visit: impl FnMut(f64, usize)) -> Result<()> {
    let array = numbers.clone().into_array();
    let mut block = [0.0; 128];
    let mut column = 0;
    for start in (0..array.len()).step_by(block.len()) {
        if start > 0 {
            limits::poll()?;
        }
        let block = &mut block[..(array.len() - start).min(128)];
        array.read(start, block);
        for &x in &*block {
            visit(x, column);
            column = if column + 1 == columns { 0 } else { column + 1 };
        }
    }
    Ok(())
}

impl Field {
    /// What goes before any `E`, its places after the point, and what goes after the `E`.
    fn parts(&self, x: f64) -> (Decimal, usize, Option<Decimal>) {
        if !self.is_scaled {
            return (Decimal::fixed(x, 0, self.precision), self.precision, None);
        }
        let (mantissa, power) = Decimal::scaled(x, 0, self.precision).split();
        (mantissa, self.precision - 1, Some(power))
    }

    #[inline]
    fn write(&self, x: f64, text: &mut [u8]) {
        let quick = round_scaled(x, self.precision as i64)
            .filter(|_| !self.is_scaled)
            .and_then(|n| write_fixed(n, x < 0.0, self.precision, text));
        if quick.or_else(|| self.write_any(x, text)).is_none() {
            text.fill(b'*');
        }
    }

    fn write_any(&self, x: f64, text: &mut [u8]) -> Option<()> {
        text.fill(b' ');
        let (number, places, power) = self.parts(x);
        let exponent = power.map_or(0, |power| 1 + power.whole_width());
        let spare = text.len().checked_sub(number.width(places) + exponent)?;
        let after = power.map_or(0, |power| self.exponent - power.whole_width());
        let (digits, rest) = text[spare.saturating_sub(after)..].split_at_mut(number.width(places));
        number.write(places, digits, Decimal::sure_digit);
        if let Some(power) = power {
            rest[0] = b'E';
            power.write(0, &mut rest[1..exponent], Decimal::digit);
        }
        Some(())
    }
}

/// Writes `n÷10*places` if it fits the field and has at most eight digits on each side of the
/// point, as most numbers do. Eight characters are put together in a word, the last one lowest.
#[inline]
fn write_fixed(n: u64, is_negative: bool, places: usize, text: &mut [u8]) -> Option<()> {
    const BLANKS: u64 = u64::from_ne_bytes([b' '; 8]);
    const ZEROS: u64 = u64::from_ne_bytes([b'0'; 8]);
    let low = eight_digits(n % 100_000_000);
    let high = if n < 100_000_000 { 0 } else { eight_digits(n / 100_000_000) };
    if places > 7 || high >> (8 * places) != 0 {
        return None;
    }
    let whole = low >> (8 * places) | high << 8 << (56 - 8 * places);
    let unused = (whole | 1).leading_zeros() / 8;
    let sign = usize::from(is_negative && n > 0);
    let end = text.len().checked_sub(places + usize::from(places > 0))?;
    let start = end.checked_sub(8 - unused as usize + sign)?;
    if places > 0 {
        write_end(text, low + ZEROS);
        text[end] = b'.';
    }
    write_end(&mut text[..end], whole + BLANKS + ((ZEROS - BLANKS) >> (8 * unused)));
    if end > 8 {
        text[..end - 8].fill(b' ');
    }
    text[start] = if sign > 0 { HIGH_MINUS } else { text[start] };
    Some(())
}

/// Ends `text` with as many of a word's characters as fit. Copies of a fixed size are the fastest.
#[inline]
fn write_end(text: &mut [u8], word: u64) {
    match text.len() {
        len @ 8.. => text[len - 8..].copy_from_slice(&word.to_be_bytes()),
        len @ 4.. => {
            text[..4].copy_from_slice(&((word >> (8 * (len - 4))) as u32).to_be_bytes());
            text[len - 4..].copy_from_slice(&(word as u32).to_be_bytes());
        }
        _ => text.iter_mut().rev().zip(word.to_le_bytes()).for_each(|(out, byte)| *out = byte),
    }
}

/// The digits of a number below 1E8, one to a byte.
#[inline]
fn eight_digits(n: u64) -> u64 {
    static FOUR_DIGITS: [u32; 10_000] = {
        let mut table = [0; 10_000];
        let mut n = 1;
        while n < table.len() {
            table[n] = table[n / 10] << 8 | (n % 10) as u32;
            n += 1;
        }
        table
    };
    let four = |n: u32| u64::from(FOUR_DIGITS[n as usize]);
    four(n as u32 / 10_000) << 32 | four(n as u32 % 10_000)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_path_writes_what_the_general_one_does() {
        for (width, precision) in [(1, 0), (4, 1), (10, 2), (7, 3), (16, 0), (16, 14), (24, 7)] {
            let field = Field { width: width.into(), precision, is_scaled: false, exponent: 0 };
            for i in 0..4000 {
                let x = (-1.013_f64).powi(i) * 1e-6;
                let (mut quick, mut general) = (vec![0; width], vec![0; width]);
                field.write(x, &mut quick);
                if field.write_any(x, &mut general).is_none() {
                    general.fill(b'*');
                }
                assert_eq!(quick, general, "{width} {precision}⍕{x}");
            }
        }
    }
}
