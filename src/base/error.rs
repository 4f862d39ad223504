//! APL errors, as data.

use std::ops::{Deref, DerefMut};

use crate::base::source::{Site, Symbol};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, or why evaluation must stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    WsFull,
    Syntax,
    Index,
    Rank,
    Length,
    Value,
    Format,
    Limit,
    Domain,
    Nonce,
    FileAccess,
    FileName,
    Translation,
    Defn,
    /// `⎕SIGNAL` with a number that has no name of its own.
    Signal(u32),
    Interrupt,
    Timeout,
    /// No error: the run is to pause where it is.
    Stop,
    /// A bare `→`, which abandons every pending call without a report.
    Abort,
    /// `⎕OFF`, with the exit status.
    Off(u8),
}

/// Dyalog's event numbers and names.
const EVENTS: [(Kind, u32, &str); 16] = [
    (Kind::WsFull, 1, "WS FULL"),
    (Kind::Syntax, 2, "SYNTAX ERROR"),
    (Kind::Index, 3, "INDEX ERROR"),
    (Kind::Rank, 4, "RANK ERROR"),
    (Kind::Length, 5, "LENGTH ERROR"),
    (Kind::Value, 6, "VALUE ERROR"),
    (Kind::Format, 7, "FORMAT ERROR"),
    (Kind::Limit, 10, "LIMIT ERROR"),
    (Kind::Domain, 11, "DOMAIN ERROR"),
    (Kind::Nonce, 16, "NONCE ERROR"),
    (Kind::FileAccess, 19, "FILE ACCESS ERROR"),
    (Kind::FileName, 22, "FILE NAME ERROR"),
    (Kind::Translation, 92, "TRANSLATION ERROR"),
    (Kind::Defn, 0, "DEFN ERROR"),
    (Kind::Interrupt, 1003, "INTERRUPT"),
    (Kind::Timeout, 1006, "TIMEOUT"),
];

impl Kind {
    /// The kind that `⎕SIGNAL` raises for an event number. It can always be trapped.
    pub fn from_number(number: u32) -> Kind {
        let named = EVENTS.iter().find(|event| event.1 == number && event.0.can_be_trapped());
        named.map_or(Kind::Signal(number), |event| event.0)
    }

    /// The value of `⎕EN`.
    pub fn number(self) -> u32 {
        match self {
            Kind::Signal(number) => number,
            Kind::Defn => Kind::Syntax.number(),
            _ => EVENTS.iter().find(|event| event.0 == self).map_or(0, |event| event.1),
        }
    }

    pub fn name(self) -> String {
        let named = EVENTS.iter().find(|event| event.0 == self);
        named.map_or_else(|| format!("ERROR {}", self.number()), |event| event.2.into())
    }

    pub fn can_be_trapped(self) -> bool {
        !matches!(self, Kind::Interrupt | Kind::Timeout | Kind::Stop | Kind::Abort | Kind::Off(_))
    }
}

/// A call of a defined function that was pending when an error happened.
#[derive(Clone, Debug)]
pub struct Pending {
    /// The function's name, or `None` for a line that is in no named function.
    pub name: Option<Symbol>,
    /// The line within the function, where the header is line 0.
    pub line: usize,
    /// The number of the namespace that the function belongs to.
    pub home: u64,
    pub site: Site,
}

/// The facts behind an error's message, for code that would otherwise have to read its words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// There is no more to know than the kind of error.
    #[default]
    Other,
    /// This name has no value.
    Undefined(&'static str),
    /// Two lengths differ that should be the same.
    Lengths(usize, usize),
    /// A mask of the first length was given for an axis of the second.
    MaskLength(usize, usize),
    /// An argument holds something that the function cannot take.
    #[non_exhaustive]
    Item {
        /// As a message shows it, such as `¯2`.
        shown: String,
        /// Whether it is a vector, where a single number was needed.
        is_vector: bool,
    },
    /// A bracket or a quote has no partner.
    Unpaired,
    /// Axes are out of range, but would be right if `⎕IO` were 0.
    ZeroOrigin,
    /// The left argument of `⊃` is a path of several steps, but would be right as one index.
    PathForIndex,
    /// The line came after `]dinput`, and has the form of a function's header.
    BareHeader,
    /// APL has no use for a character.
    Stray,
}

#[derive(Clone, Debug)]
pub struct Details {
    pub kind: Kind,
    /// What `⎕SIGNAL` gave in place of the kind's name.
    pub title: Option<String>,
    /// What was wrong, in terms of the values.
    pub message: String,
    /// What the user probably meant.
    pub hint: Option<String>,
    pub cause: Cause,
    /// The primitive that failed, if it was part of a larger function such as a train.
    pub glyph: Option<char>,
    /// Whether `⎕SIGNAL` raised it, so that it belongs to the line that made the call.
    pub signalled: bool,
    /// Where the caret goes.
    pub site: Option<Site>,
    /// The calls that led here, innermost first. The middle of a long list is left out.
    pub calls: Vec<Pending>,
    /// How many calls were left out, after the first half of `calls`.
    pub calls_omitted: usize,
}

/// An APL error. It is boxed so that a `Result` stays as small as its value.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

macro_rules! constructors {
    ($($name:ident $kind:ident),*) => {$(
        #[cold]
        pub fn $name(message: impl Into<String>) -> Error {
            Error::new(Kind::$kind, message)
        }
    )*};
}

impl Error {
    #[cold]
    pub fn new(kind: Kind, message: impl Into<String>) -> Error {
        Error(Box::new(Details {
            kind,
            title: None,
            message: message.into(),
            hint: None,
            cause: Cause::Other,
            glyph: None,
            signalled: false,
            site: None,
            calls: Vec::new(),
            calls_omitted: 0,
        }))
    }

    constructors!(syntax Syntax, index Index, rank Rank, length Length, value Value);
    constructors!(limit Limit, domain Domain, ws_full WsFull, defn Defn);

    /// A feature of Dyalog that aplomb leaves out.
    #[cold]
    pub fn nonce(feature: &str) -> Error {
        Error::new(Kind::Nonce, format!("aplomb does not have {feature}"))
    }

    #[cold]
    pub fn undefined_name(name: Symbol) -> Error {
        Error::value(format!("Undefined name: {}", excerpt(name.as_str())))
            .because(Cause::Undefined(name.as_str()))
    }

    /// A `RANK ERROR` if even the number of axes is wrong, and otherwise a `LENGTH ERROR`.
    #[cold]
    pub fn shape(is_rank_wrong: bool, message: impl Into<String>) -> Error {
        Error::new(if is_rank_wrong { Kind::Rank } else { Kind::Length }, message)
    }

    pub fn because(mut self, cause: Cause) -> Error {
        self.cause = cause;
        self
    }

    pub fn with_hint(mut self, hint: impl Into<String>) -> Error {
        self.hint = Some(hint.into());
        self
    }

    /// Says which primitive failed.
    #[cold]
    pub fn in_primitive(mut self, glyph: char) -> Error {
        self.glyph.get_or_insert(glyph);
        self
    }

    /// Places the caret, unless it has a place already.
    pub fn at(mut self, site: Site) -> Error {
        self.site.get_or_insert(site);
        self
    }

    /// The first words of the report, such as `LENGTH ERROR`.
    pub fn name(&self) -> String {
        self.title.clone().unwrap_or_else(|| self.kind.name())
    }
}

impl Deref for Error {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Error {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

/// A failure of the host to show something, which ends the run. A closed pipe ends it quietly.
impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        match error.kind() {
            std::io::ErrorKind::BrokenPipe => Error::new(Kind::Off(0), ""),
            _ => Error::new(Kind::Off(1), format!("cannot write the output: {error}")),
        }
    }
}

/// As much of a text as a message should quote.
pub fn excerpt(text: &str) -> String {
    start_of(text, 200)
}

/// The first characters of a text, with an ellipsis if there are more.
pub fn start_of(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
