//! The ways in which characters are stored as bytes. `encoding_rs` reads those that it has. UTF-32,
//! tables, and the guess at a file with no mark are what `⎕NGET` asks for beyond those.

use encoding_rs::{DecoderResult, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::base::error::{Error, Kind, Result};
use crate::base::limits::{List, Size, Text};

#[derive(Clone, Default, PartialEq)]
pub enum Scheme {
    #[default]
    Utf8,
    /// UTF-16 or UTF-32, by the bytes in a unit.
    Wide(usize, Order),
    Ascii,
    Windows,
    /// The code point of each byte, or ¯1.
    Table(Vec<i64>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Little,
    Big,
}

/// UTF-32 comes first, because its little-endian mark starts with that of UTF-16.
pub const SCHEMES: [(&str, Scheme); 10] = [
    ("UTF-32LE", Scheme::Wide(4, Order::Little)),
    ("UTF-32BE", Scheme::Wide(4, Order::Big)),
    ("UTF-16LE", Scheme::Wide(2, Order::Little)),
    ("UTF-16BE", Scheme::Wide(2, Order::Big)),
    ("UTF-8", Scheme::Utf8),
    ("UTF-16", Scheme::Wide(2, Order::Little)),
    ("UTF-32", Scheme::Wide(4, Order::Little)),
    ("ASCII", Scheme::Ascii),
    ("Windows-1252", Scheme::Windows),
    ("ANSI", Scheme::Windows),
];

impl Scheme {
    pub fn name(&self) -> &'static str {
        SCHEMES.iter().find(|named| named.1 == *self).map_or("the given table", |named| named.0)
    }

    pub fn is_unicode(&self) -> bool {
        matches!(self, Scheme::Utf8 | Scheme::Wide(..))
    }

    /// The byte order mark, which only a Unicode encoding has.
    pub fn mark(&self) -> &'static [u8] {
        match self {
            Scheme::Utf8 => b"\xef\xbb\xbf",
            Scheme::Wide(2, Order::Little) => b"\xff\xfe",
            Scheme::Wide(2, Order::Big) => b"\xfe\xff",
            Scheme::Wide(_, Order::Little) => b"\xff\xfe\0\0",
            Scheme::Wide(_, Order::Big) => b"\0\0\xfe\xff",
            _ => b"",
        }
    }

    /// The character that a byte stands for, in an encoding of single bytes.
    fn character(&self, byte: u8) -> Option<char> {
        match (self, byte) {
            (Scheme::Table(codes), _) => char::from_u32(codes[byte as usize].try_into().ok()?),
            (Scheme::Windows, _) => {
                WINDOWS_1252.decode_without_bom_handling(&[byte]).0.chars().next()
            }
            (_, 128..) => None,
            _ => Some(byte.into()),
        }
    }

    /// Adds to `text` as far as it can, and says what stopped it if anything did.
    pub fn read(&self, bytes: &[u8], text: &mut Text) -> Result<Option<String>> {
        let known = match *self {
            Scheme::Utf8 => UTF_8,
            Scheme::Wide(2, Order::Little) => UTF_16LE,
            Scheme::Wide(2, Order::Big) => UTF_16BE,
            Scheme::Windows => WINDOWS_1252,
            _ => return self.read_units(bytes, text),
        };
        let (mut decoder, mut done) = (known.new_decoder_without_bom_handling(), 0);
        // A piece at a time, so that the text is charged for as it grows.
        let mut piece = String::with_capacity(1 << 14);
        text.reserve(bytes.len() / self.unit())?;
        loop {
            piece.clear();
            let (result, read) =
                decoder.decode_to_string_without_replacement(&bytes[done..], &mut piece, true);
            done += read;
            text.push(&piece)?;
            match result {
                DecoderResult::InputEmpty => return Ok(None),
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(bad, since) => {
                    return Ok(Some(self.fault(&bytes[done - usize::from(bad + since)..])));
                }
            }
        }
    }

    /// The same where each character is one unit.
    fn read_units(&self, bytes: &[u8], text: &mut Text) -> Result<Option<String>> {
        text.reserve(bytes.len() / self.unit())?;
        for unit in bytes.chunks(self.unit()) {
            let character = match *self {
                Scheme::Wide(width, order) => {
                    char::from_u32(order.read(unit)).filter(|_| unit.len() == width)
                }
                _ => self.character(unit[0]),
            };
            let Some(character) = character else { return Ok(Some(self.fault(unit))) };
            text.push_char(character)?;
        }
        Ok(None)
    }

    fn unit(&self) -> usize {
        if let Scheme::Wide(width, _) = *self { width } else { 1 }
    }

    /// What is wrong at the start of some bytes.
    fn fault(&self, bytes: &[u8]) -> String {
        match *self {
            Scheme::Wide(width, _) if bytes.len() < width => {
                "a last character that is cut short".into()
            }
            Scheme::Wide(width, order) => format!("the code {}", order.read(&bytes[..width])),
            _ => format!("the byte {}", bytes[0]),
        }
    }

    /// The bytes of a text, after those of `start`.
    pub fn write(&self, start: &[u8], text: &str) -> Result<List<u8>> {
        let size = match *self {
            Scheme::Utf8 => text.len().into(),
            Scheme::Wide(2, _) => Size::of::<u16>(text.encode_utf16().count()),
            Scheme::Wide(..) => Size::of::<u32>(text.chars().count()),
            _ => text.chars().count().into(),
        };
        let mut bytes = List::with_capacity(size + start.len())?;
        let mut put = |some: &[u8]| some.iter().try_for_each(|&byte| bytes.push(byte));
        put(start)?;
        match *self {
            Scheme::Utf8 => put(text.as_bytes())?,
            Scheme::Wide(2, order) => {
                text.encode_utf16().try_for_each(|unit| order.write(unit.into(), 2, &mut put))?
            }
            Scheme::Wide(_, order) => {
                text.chars().try_for_each(|c| order.write(c.into(), 4, &mut put))?
            }
            _ => {
                let pairs = (0..=255).filter_map(|byte| Some((self.character(byte)?, byte)));
                let codes: hashbrown::HashMap<char, u8> = pairs.collect();
                for c in text.chars() {
                    put(&[*codes.get(&c).ok_or_else(|| self.lacks(c))?])?;
                }
            }
        }
        Ok(bytes)
    }

    fn lacks(&self, c: char) -> Error {
        Error::new(Kind::Translation, format!("the character '{c}' is not in {}", self.name()))
    }
}

impl Order {
    fn read(self, unit: &[u8]) -> u32 {
        let append = |n: u32, &byte: &u8| n << 8 | byte as u32;
        match self {
            Order::Little => unit.iter().rfold(0, append),
            Order::Big => unit.iter().fold(0, append),
        }
    }

    fn write(
        self,
        unit: u32,
        width: usize,
        mut put: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        match self {
            Order::Little => put(&unit.to_le_bytes()[..width]),
            Order::Big => put(&unit.to_be_bytes()[4 - width..]),
        }
    }
}

/// Text in UTF-8 has no zero bytes, but the wider encodings have some for each ASCII character.
pub fn guess_unicode(bytes: &[u8]) -> Scheme {
    let sample = &bytes[..bytes.len().min(4096)];
    let zeros = sample.iter().filter(|&&byte| byte == 0).count();
    if zeros * 16 <= sample.len() {
        return Scheme::Utf8;
    }
    let units = |width, order: Order| sample.chunks_exact(width).map(move |unit| order.read(unit));
    let is_character = |unit| unit != 0 && char::from_u32(unit).is_some();
    for order in [Order::Little, Order::Big] {
        if sample.len() >= 4 && units(4, order).all(is_character) {
            return Scheme::Wide(4, order);
        }
    }
    let ascii = |order| units(2, order).filter(|unit| matches!(unit, 9..127)).count();
    let order = if ascii(Order::Big) > ascii(Order::Little) { Order::Big } else { Order::Little };
    if ascii(order) * 2 > zeros { Scheme::Wide(2, order) } else { Scheme::Utf8 }
}
