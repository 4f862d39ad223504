//! From the bytes of a file to text, and back.

use super::scheme::{SCHEMES, Scheme, guess_unicode};
use crate::base::error::{Error, Kind, Result};
use crate::base::limits::{Charge, List, Text};

/// The text of a script, in any Unicode encoding, with `\n` for each line ending.
pub fn decode(bytes: &[u8], name: &str) -> Result<String> {
    let (text, _) = decode_exactly(bytes, name)?;
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

/// The same with its own line endings, and its encoding, so that it can be written back.
pub fn decode_exactly(bytes: &[u8], name: &str) -> Result<(String, Encoding)> {
    let unmarked = || Encoding { scheme: guess_unicode(bytes), mark: false };
    let encoding = Encoding::marked(bytes).unwrap_or_else(unmarked);
    let text = encoding.decode(bytes, name)?;
    if let Some(at) = text.find('\0') {
        return Err(undecodable(name, &text[..at], "a null character shows that this is not text"));
    }
    Ok((text.into_string(), encoding))
}

/// The text of a data file, and its encoding. A byte order mark overrules what was `asked` for,
/// and a file that is in no Unicode encoding is taken to be in Windows-1252.
pub fn decode_data(
    mut bytes: Vec<u8>,
    name: &str,
    asked: Option<Encoding>,
) -> Result<(Text, Encoding)> {
    bytes.shrink_to_fit();
    let _charge = Charge::ask(bytes.len())?;
    let asked = asked.map(|asked| Encoding { mark: false, ..asked });
    let encoding = Encoding::marked(&bytes).or(asked).unwrap_or_else(|| {
        let scheme = match guess_unicode(&bytes) {
            Scheme::Utf8 if str::from_utf8(&bytes).is_err() => Scheme::Windows,
            scheme => scheme,
        };
        Encoding { scheme, mark: false }
    });
    let mut text = encoding.decode(&bytes, name)?;
    text.shrink();
    Ok((text, encoding))
}

/// The default is UTF-8 without a mark.
#[derive(Clone, Default)]
pub struct Encoding {
    pub scheme: Scheme,
    /// Whether the file starts with a byte order mark.
    pub mark: bool,
}

impl Encoding {
    fn marked(bytes: &[u8]) -> Option<Encoding> {
        let mut unicode = SCHEMES.into_iter().map(|named| named.1).filter(Scheme::is_unicode);
        let scheme = unicode.find(|scheme| bytes.starts_with(scheme.mark()))?;
        Some(Encoding { scheme, mark: true })
    }

    fn decode(&self, bytes: &[u8], name: &str) -> Result<Text> {
        let mut text = Text::default();
        match self.scheme.read(&bytes[self.start().len()..], &mut text)? {
            None => Ok(text),
            Some(fault) => {
                let cause = format!("{fault} is not valid in {}", self.scheme.name());
                Err(undecodable(name, &text, &cause))
            }
        }
    }

    pub fn encode(&self, text: &str) -> Result<List<u8>> {
        self.scheme.write(self.start(), text)
    }

    /// Whether a text's own bytes are what a file should hold.
    pub fn is_plain_utf8(&self) -> bool {
        self.scheme == Scheme::Utf8 && !self.mark
    }

    /// The bytes that come before the text.
    fn start(&self) -> &'static [u8] {
        if self.mark { self.scheme.mark() } else { &[] }
    }
}

fn undecodable(name: &str, before: &str, cause: &str) -> Error {
    let line = 1 + before.matches(['\r', '\n']).count() - before.matches("\r\n").count();
    Error::new(Kind::Translation, format!("{name}:{line}: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_reads_the_same_in_every_unicode_encoding() {
        for (name, scheme) in SCHEMES.into_iter().filter(|named| named.1.is_unicode()) {
            for mark in [false, true] {
                let encoding = Encoding { scheme: scheme.clone(), mark };
                let bytes = encoding.encode("a←⍳3\r\n'🂡'\r⍴⍵\n").unwrap();
                assert_eq!(decode(&bytes, "f").unwrap(), "a←⍳3\n'🂡'\n⍴⍵\n", "{name} {mark}");
            }
        }
    }

    #[test]
    fn an_undecodable_script_names_the_file_the_line_and_the_cause() {
        let message = |bytes| decode(bytes, "f.apl").unwrap_err().message.clone();
        assert_eq!(message(b"1\r\n2\r3\xd74"), "f.apl:3: the byte 215 is not valid in UTF-8");
        assert_eq!(
            message(b"\xff\xfe1\0\n\0\0\xd8"),
            "f.apl:2: the code 55296 is not valid in UTF-16LE"
        );
        assert_eq!(
            message(b"\xfe\xff\x001\0"),
            "f.apl:1: a last character that is cut short is not valid in UTF-16BE"
        );
        assert_eq!(message(&[0; 8]), "f.apl:1: a null character shows that this is not text");
    }
}
