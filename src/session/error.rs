//! An error, as a program that embeds the interpreter sees it.

use std::fmt;

use crate::base::error::{self, Kind};
use crate::store::encoding::decode_exactly;
use crate::store::find;
use crate::view::Report;

/// An APL error that nothing trapped. It displays as the report that a user would see.
#[derive(Clone)]
pub struct Error {
    pub(super) kind: Kind,
    pub(super) report: Box<Report>,
}

impl Error {
    /// An error of a front end's own, with an event number such as 11 for `DOMAIN ERROR`.
    pub fn new(number: u32, message: &str) -> Error {
        Error::outside_session(error::Error::new(Kind::from_number(number), message))
    }

    pub(super) fn outside_session(error: error::Error) -> Error {
        let report = Report { hint: error.hint.clone(), ..Report::brief(&error, None) };
        Error { kind: error.kind, report: Box::new(report) }
    }

    /// The first words of the report, such as `LENGTH ERROR`.
    pub fn name(&self) -> String {
        self.report.name.clone()
    }

    /// The event number, as `⎕EN` gives it.
    pub fn number(&self) -> u32 {
        self.report.number
    }

    /// What was wrong, in terms of the values.
    pub fn message(&self) -> &str {
        &self.report.message
    }

    /// All that is known of it: its cause, its line, the calls that led there, and a hint.
    pub fn report(&self) -> &Report {
        &self.report
    }
}

/// The text of a script, in any Unicode encoding and with any line endings. An error uses `name`.
pub fn text_of(bytes: &[u8], name: &str) -> Result<String, Error> {
    find::text_of(bytes, name).map_err(Error::outside_session)
}

/// The bytes of a script after a `change` to its text. It is given the text with its own line
/// endings, and the result is in the encoding that the script had.
pub fn rewritten(
    bytes: &[u8],
    name: &str,
    change: impl FnOnce(&str) -> String,
) -> Result<Vec<u8>, Error> {
    let (text, encoding) = decode_exactly(bytes, name).map_err(Error::outside_session)?;
    Ok(encoding.encode(&change(&text)).map_err(Error::outside_session)?.to_vec())
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.report.fmt(f)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
