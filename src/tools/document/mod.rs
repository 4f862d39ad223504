//! What can be told of a file of APL without running any of it, for an editor.
//!
//! ```text
//! pieces.rs     cuts the text where a script would be cut, so that a mistake spoils only its piece
//! reader.rs     finds the definitions in a piece, and `names.rs` which one each name means
//! problems.rs   parses and binds each piece, and asks `hints` what was meant
//! format.rs     sets the lines in, and lines the comments up
//! cursor.rs     answers for one place: what is here, and what could be typed here
//! ```

mod assignments;
mod cursor;
mod format;
mod names;
mod pieces;
mod problems;
mod reader;

use std::cell::RefCell;
use std::ops::Range;

use hashbrown::HashSet;

pub use format::Edit;
pub use names::{Declaration, NameKind};
pub use problems::{Problem, Severity};

use super::highlight::{Highlight, highlight};
use crate::base::error::{Error, Result};
use crate::store::find;
use crate::syntax::SyntaxTree;
use names::Names;
use pieces::Piece;

/// The most bytes that are read. A longer text is data, and no one edits it.
const LONGEST: usize = 16 << 20;

/// A file of APL as it stands in an editor, which need not be whole or right. Nothing in it is
/// run. Every place is a byte of the text that it was made from, whatever its line endings.
///
/// ```
/// let document = aplomb::Document::new("mean.apl", "mean←{\n(+/⍵÷≢⍵\n}");
/// assert_eq!(document.outline()[0].name, "mean");
/// assert_eq!(document.problems(Default::default())[0].message, "SYNTAX ERROR: Unpaired parenthesis");
/// ```
pub struct Document {
    name: String,
    text: String,
    /// The text with blanks in place of what is no part of any piece, such as a function's `∇`s.
    code: String,
    pieces: Vec<Piece>,
    names: Names,
    /// Why none of it could be read.
    refusal: Option<Error>,
    /// The fingerprints of the pieces that had no problems when it was last checked.
    sound: RefCell<HashSet<u64>>,
}

impl Document {
    /// If the `name` ends in `.aplf` or `.aplo`, the text may be one function without its `∇`s.
    pub fn new(name: &str, text: &str) -> Document {
        let (code, pieces, refusal) = match cut(name, text) {
            Ok((code, pieces)) => (code, pieces, None),
            Err(error) => (String::new(), Vec::new(), Some(error)),
        };
        let names = Names::of(&code, &pieces);
        Document {
            name: name.into(),
            text: text.into(),
            code,
            pieces,
            names,
            refusal,
            sound: RefCell::default(),
        }
    }

    /// The same file with another text. Only what has changed will have to be checked again.
    pub fn revised(self, text: &str) -> Document {
        Document { sound: self.sound, ..Document::new(&self.name, text) }
    }

    /// Whether a file of this name is APL, going by its extension.
    pub fn is_source(name: &str) -> bool {
        let (stem, extension) = find::stem_and_extension(name);
        // Link keeps plain text in such files as `names.vec.apla`.
        let is_array = extension == "apla" && find::stem_and_extension(stem).1.is_empty();
        is_array || find::has_workspace_extension(name)
    }

    /// The text that it was made from.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether a bracket, a control structure or a definition is never closed.
    pub(crate) fn is_open(&self) -> bool {
        self.pieces.iter().any(|piece| !piece.is_closed)
    }

    /// The functions, operators, variables and namespaces that it defines, in order.
    pub fn outline(&self) -> Vec<Declaration> {
        self.names.outline(&self.code)
    }

    /// The words in and around some bytes that are not plain, in order. A name is there if the file
    /// defines it.
    pub fn highlights(&self, bytes: Range<usize>) -> Vec<(Range<usize>, Highlight)> {
        let mut all = Vec::new();
        let is_wanted = |it: &&Piece| it.whole.start <= bytes.end && bytes.start <= it.whole.end;
        for piece in self.pieces.iter().filter(is_wanted) {
            let start = piece.code.start;
            for (word, kind) in highlight(&self.code[piece.code.clone()], None) {
                let length = self.code[start + word.start..start + word.end].trim_end().len();
                if length > 0 {
                    all.push((start + word.start..start + word.start + length, kind));
                }
            }
            all.extend(piece.dels(&self.text).map(|del| (del, Highlight::Keyword)));
            let named = self.names.defined_among(piece.code.clone());
            all.extend(named.map(|(bytes, kind)| (bytes, Highlight::Name(kind))));
        }
        all.sort_by_key(|word| word.0.start);
        all
    }

    fn tree_of(&self, piece: &Piece) -> SyntaxTree<'_> {
        SyntaxTree::new(&self.code[piece.code.clone()])
    }
}

fn cut(name: &str, text: &str) -> Result<(String, Vec<Piece>)> {
    if text.len() > LONGEST {
        return Err(Error::limit(format!("only files of up to {} MiB are checked", LONGEST >> 20)));
    }
    // Each line ends in a line feed, and no byte moves.
    let mut code = text.replace("\r\n", " \n").replace('\r', "\n");
    if code.ends_with('\u{1a}') {
        code = code.replace('\u{1a}', " ");
    }
    let script = find::as_script(&code, name)?.into_owned();
    let pieces = pieces::cut(&mut code, &script);
    Ok((code, pieces))
}
