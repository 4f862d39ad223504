//! Help and lessons: headings, prose, lists, tables and code.

use super::Report;
use crate::array::Value;

/// A page of help, or what the course has to say.
#[derive(Clone)]
pub struct Page {
    pub(crate) blocks: Vec<Block>,
    pub(crate) columns: usize,
    pub(crate) is_lesson: bool,
}

impl Page {
    pub(crate) fn new(blocks: Vec<Block>, columns: usize) -> Page {
        Page { blocks, columns, is_lesson: false }
    }

    /// Whether `]learn` has shown it, rather than `]help` or the check of a new answer.
    pub fn is_lesson(&self) -> bool {
        self.is_lesson
    }
}

#[derive(Clone)]
pub enum Block {
    /// A blank line, in text. Without one, blocks follow each other closely.
    Gap,
    /// The heading of a lesson, or at a deeper level, of a part of one.
    Heading {
        level: usize,
        words: Vec<Inline>,
    },
    /// The heading of a topic of help.
    Title(Vec<Inline>),
    Paragraph(Vec<Inline>),
    Code {
        language: String,
        lines: Vec<String>,
    },
    /// A loop in Python, and the same in APL.
    Beside([Vec<String>; 2]),
    /// A numbered list has the number of its first item.
    List {
        first: Option<u64>,
        items: Vec<Vec<Block>>,
    },
    /// Rows that each have some code, such as `X⍴Y`, and what that means.
    Terms(Vec<(Vec<String>, Vec<Inline>)>),
    /// Rows of cells. The first row has the headings.
    Table(Vec<Vec<Vec<Inline>>>),
    Quote(Vec<Block>),
    Rule,
    /// A block that is set in by this many columns.
    Indented(usize, Box<Block>),
    Array(Value),
    Report(Box<Report>),
}

/// A piece of prose.
#[derive(Clone)]
pub enum Inline {
    Text(String),
    Code(String),
    Strong(Vec<Inline>),
    /// Plain text keeps the mark that it was written with, since `2*3*4` may be meant as APL.
    Emphasis(char, Vec<Inline>),
    Link {
        words: Vec<Inline>,
        address: String,
    },
    Image {
        words: Vec<Inline>,
        address: String,
    },
    Break,
}

impl Block {
    pub fn code(lines: impl IntoIterator<Item = impl Into<String>>) -> Block {
        Block::Code { language: String::new(), lines: lines.into_iter().map(Into::into).collect() }
    }

    /// A paragraph of just these characters.
    pub fn text(text: impl Into<String>) -> Block {
        Block::Paragraph(vec![Inline::Text(text.into())])
    }

    /// The prose in a paragraph or a list, with a line for each paragraph.
    pub fn words(&self) -> String {
        match self {
            Block::Paragraph(prose) => words_of(prose) + "\n",
            Block::List { items, .. } => items.iter().flatten().map(Block::words).collect(),
            _ => String::new(),
        }
    }

    pub fn indented(self, columns: usize) -> Block {
        Block::Indented(columns, Box::new(self))
    }
}

/// The characters of some prose, without its marks and its addresses.
pub fn words_of(prose: &[Inline]) -> String {
    let words = |inline: &Inline| match inline {
        Inline::Text(text) | Inline::Code(text) => text.clone(),
        Inline::Strong(words) => words_of(words),
        Inline::Emphasis(mark, words) => format!("{mark}{}{mark}", words_of(words)),
        Inline::Link { words, .. } | Inline::Image { words, .. } => words_of(words),
        Inline::Break => " ".into(),
    };
    prose.iter().map(words).collect()
}
