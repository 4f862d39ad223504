//! `⎕CSV`

mod export;
mod import;
mod records;
mod table;
mod writer;

use super::options::Variant;
use crate::base::error::{Error, Result};
use crate::base::limits::{List, MAX_ITEMS};
use crate::runtime::{Arguments, Context, Options, Reply};

const OPTIONS: [&str; 16] = [
    "Invert",
    "Decimal",
    "DoubleQuote",
    "EscapeChar",
    "Fill",
    "ForceQuotes",
    "IfExists",
    "LineEnding",
    "Overwrite",
    "QuoteChar",
    "Ragged",
    "Records",
    "Separator",
    "Thousands",
    "Trim",
    "Widths",
];

pub fn convert(context: &mut dyn Context, arguments: Arguments, options: Options) -> Result<Reply> {
    let variant = Variant::new("⎕CSV", &OPTIONS, options)?;
    let dialect = Dialect::new(&variant, arguments.left.is_none())?;
    arguments.right.require_vector("the right argument of ⎕CSV")?;
    match arguments.left {
        Some(data) => export::export(context, &data, &arguments.right, &dialect, &variant),
        None => import::import(context.host(), &arguments.right, &dialect, &variant),
    }
}

/// The options that say how the text is laid out.
struct Dialect {
    /// Fields of fixed widths have none of these three.
    separator: Option<char>,
    quote: Option<char>,
    escape: Option<char>,
    double_quote: bool,
    trim: bool,
    ragged: bool,
    decimal: char,
    thousands: Option<char>,
    /// The widths of the fields, if they are fixed.
    widths: List<usize>,
}

impl Dialect {
    /// An option that does not apply is not even looked at.
    fn new(variant: &Variant, is_import: bool) -> Result<Dialect> {
        let widths = variant.counts("Widths", 1..=MAX_ITEMS as i64)?;
        let [separator, quote, escape] =
            if widths.is_empty() { metacharacters(variant)? } else { [None; 3] };
        let decimal = if variant.word("Decimal", &[".", ","])? == "." { '.' } else { ',' };
        let thousands = variant.character("Thousands", None)?;
        if thousands == Some(decimal) {
            return Err(Error::domain(format!("Decimal and Thousands cannot both be '{decimal}'")));
        }
        if let Some(c @ ('0'..='9' | '-' | '¯' | 'e' | 'E')) = thousands {
            return Err(Error::domain(format!(
                "Thousands cannot be '{c}', which is part of numbers"
            )));
        }
        Ok(Dialect {
            separator,
            quote,
            escape,
            double_quote: widths.is_empty() && variant.flag("DoubleQuote", true)?,
            trim: variant.flag("Trim", true)?,
            ragged: is_import && variant.flag("Ragged", false)?,
            decimal,
            thousands,
            widths,
        })
    }

    fn metacharacters(&self) -> [Option<char>; 3] {
        [self.separator, self.quote, self.escape]
    }

    fn trimmed<'a>(&self, field: &'a str) -> &'a str {
        if self.trim { field.trim_matches(is_blank) } else { field }
    }
}

fn metacharacters(variant: &Variant) -> Result<[Option<char>; 3]> {
    let separator = variant.character("Separator", Some(','))?;
    let quote = variant.character("QuoteChar", Some('"'))?;
    let escape = variant.character("EscapeChar", None)?;
    if separator.is_none() {
        return Err(Error::domain("Separator cannot be empty"));
    }
    if quote == separator || escape == separator || quote.is_some() && quote == escape {
        return Err(Error::domain("Separator, QuoteChar and EscapeChar must be different"));
    }
    Ok([separator, quote, escape])
}

fn is_blank(c: char) -> bool {
    c == ' ' || c == '\t'
}
