//! From a table to CSV.

use super::Dialect;
use super::writer::Writer;
use crate::array::{Growing, Value};
use crate::base::error::{Error, Result, excerpt};
use crate::base::limits::{List, Text};
use crate::runtime::Context;
use crate::runtime::Reply;
use crate::store::encoding::Encoding;
use crate::system::data::files::{self, IfExists};
use crate::system::data::options::Variant;
use crate::system::data::text::{self, BYTE_ORDER_MARK, ends_line};

pub fn export(
    context: &mut dyn Context,
    left: &Value,
    right: &Value,
    dialect: &Dialect,
    variant: &Variant,
) -> Result<Reply> {
    let (name, description) = destination(right)?;
    let (data, header) = data_and_header(left);
    let table = Table::new(data, header)?;
    let mut writer = writer_for(&table, dialect, variant)?;
    if !name.is_empty() {
        let replace = variant.word("IfExists", &["Error", "Replace"])? == "Replace";
        let if_exists = match replace || variant.flag("Overwrite", false)? {
            true => IfExists::Replace,
            false => IfExists::Fail("Use ⎕CSV⍠'IfExists' 'Replace' to replace the file."),
        };
        let encoding = Encoding::from_value(&description)?.unwrap_or_default();
        return files::write(context, &name, &table.to_text(writer)?, encoding, if_exists);
    }
    Ok(Reply::Value(match &*description.to_working_text("the form of the result")? {
        "" | "S" => Value::text(&table.to_text(writer)?)?,
        "N" => table.to_lines(&mut writer)?,
        form => {
            let form = excerpt(form);
            return Err(Error::domain(format!("the result can be 'S' or 'N', but not '{form}'")));
        }
    }))
}

fn writer_for<'a>(table: &Table, dialect: &'a Dialect, variant: &Variant) -> Result<Writer<'a>> {
    let newline = match variant.get("LineEnding") {
        Some(codes) => text::newline_from(codes, "the option LineEnding")?,
        None => "\n",
    };
    let is_lost = |c: char| ends_line(c) || c == BYTE_ORDER_MARK;
    let separator = dialect.separator.filter(|_| table.width > 1);
    if [separator, dialect.quote, dialect.escape].into_iter().flatten().any(is_lost) {
        let options = "Separator, QuoteChar and EscapeChar";
        return Err(Error::domain(format!("{options} cannot be line endings or byte order marks")));
    }
    let is_fixed = !dialect.widths.is_empty();
    let force = if is_fixed { List::new() } else { variant.counts("ForceQuotes", 0..=2)? };
    table.require_width("ForceQuotes", force.len(), 1)?;
    table.require_width("Widths", dialect.widths.len(), 0)?;
    Ok(Writer { out: Text::default(), dialect, newline, force })
}

/// The name of the file, which is empty for a result, and its description.
fn destination(right: &Value) -> Result<(Text, Value)> {
    let (name, description) = match right.len() {
        _ if right.is_text() || right.is_empty() => (right.clone(), Value::zilde()),
        _ if right.first().as_real().is_some() => return Err(Error::nonce("tied files")),
        1 => (right.first(), Value::zilde()),
        2 => (right.first(), right.get(1)),
        len => {
            let message = format!("⎕CSV takes a file name and an encoding, but has {len} items");
            return Err(Error::length(message));
        }
    };
    Ok((name.to_working_text("the file name")?, description))
}

/// Two items are the data and its header, unless they can only be two columns.
fn data_and_header(left: &Value) -> (Value, Option<Value>) {
    let first = left.first();
    let is_data = match first.rank() {
        2 => !first.ty().is_char() || left.len() == 2 && first.tally() != left.get(1).tally(),
        1 => first.items().any(|column| !column.is_simple_scalar() && !column.is_text()),
        _ => false,
    };
    match left.shape() {
        [] | [1] if is_data && !first.ty().is_char() => (first, None),
        [2] if is_data => (first, Some(left.get(1)).filter(|header| !header.is_empty())),
        _ => (left.clone(), None),
    }
}

struct Table {
    /// A matrix, or a vector of columns.
    data: Value,
    header: Option<Value>,
    /// Counting the header.
    rows: usize,
    width: usize,
}

impl Table {
    fn new(data: Value, header: Option<Value>) -> Result<Table> {
        let is_column = |c: Value| c.rank() == 1 || c.rank() == 2 && c.ty().is_char();
        let (rows, width) = match *data.shape() {
            [rows, width] => (rows, width),
            [0] => (0, 0),
            [width] if data.items().all(is_column) => (data.first().tally(), width),
            _ => {
                let given = data.describe();
                let message = format!("⎕CSV writes a matrix or a vector of columns, not {given}");
                return Err(Error::domain(message));
            }
        };
        if data.rank() == 1
            && let Some(other) = data.items().map(|column| column.tally()).find(|&len| len != rows)
        {
            return Err(Error::length(format!("one column has {rows} items, and another {other}")));
        }
        let names = header.as_ref().map_or(0, Value::len);
        let table = Table { rows: rows + header.is_some() as usize, width, data, header };
        table.require_width("the header", names, 0)?;
        Ok(table)
    }

    /// Fails unless something has an item for each column, or no more than `exempt` items.
    fn require_width(&self, what: &str, len: usize, exempt: usize) -> Result<()> {
        if len == self.width || len <= exempt {
            return Ok(());
        }
        Err(Error::length(format!("{what} is for {len} columns, but there are {}", self.width)))
    }

    fn to_text(&self, mut writer: Writer) -> Result<Text> {
        for row in 0..self.rows {
            self.write_row(row, &mut writer)?;
            writer.out.push(writer.newline)?;
        }
        writer.out.shrink();
        Ok(writer.out)
    }

    fn to_lines(&self, writer: &mut Writer) -> Result<Value> {
        if self.rows == 0 {
            return Value::texts([""; 0]);
        }
        let mut lines = Growing::new(self.rows)?;
        for row in 0..self.rows {
            writer.out.truncate(0);
            self.write_row(row, writer)?;
            // An escaped return at the end would join up with the line feed that an import adds.
            if writer.out.ends_with('\r') {
                writer.out.push("\n")?;
            }
            lines.push(Value::text(&writer.out)?)?;
        }
        lines.finish_vector()
    }

    fn write_row(&self, row: usize, writer: &mut Writer) -> Result<()> {
        (0..self.width).try_for_each(|column| writer.field(row, column, &self.item(row, column)?))
    }

    fn item(&self, row: usize, column: usize) -> Result<Value> {
        let row = match (&self.header, row) {
            (Some(header), 0) => return Ok(header.get(column)),
            (header, _) => row - header.is_some() as usize,
        };
        if self.data.rank() == 2 {
            return Ok(self.data.get(row * self.width + column));
        }
        let column = self.data.get(column).into_array();
        if column.rank() == 2 {
            column.cell(row, &column.shape()[1..])
        } else {
            Ok(column.get(row))
        }
    }
}
