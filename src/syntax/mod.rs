//! From text to definitions. No name has a class yet: that waits until a statement runs.
//!
//! Text is read once, into a [`SyntaxTree`], which keeps every comment and survives any mistake.
//! Tools read that. The evaluator needs less, so the parser lowers it to a [`Definition`]:
//!
//! ```text
//! text          {⍵>0:⍵ ⋄ -⍵} ⍝ size
//! syntax tree   {  ⍵  >  0  :  ⍵  ⋄  -  ⍵  }  ⍝ size       the braces know each other
//! definition    0 Test ⍵>0, else go to 2    1 Result ⍵    2 Result -⍵    3 Exit
//! ```
//!
//! A [`Collector`] comes before all that. It gathers typed lines until they make something whole.

mod collector;
mod command;
mod control;
mod definition;
mod dfn;
mod header;
mod indent;
mod keywords;
mod layout;
mod lexer;
mod line_editor;
pub mod loops;
mod parser;
mod revision;
mod statement;
mod token;
mod tree;

pub use collector::{Chunk, ChunkKind, Collector, namespace_name, split_script};
pub use command::{CommandLine, command_words, without_dinput};
pub use definition::{Action, Definition, Sort, Step};
pub use header::{Header, Names};
pub use indent::indents;
pub use keywords::keywords;
pub use layout::{INDENT, canonical};
pub use lexer::{Lexeme, Quoting, is_name, lone_word, parse_number};
pub use line_editor::{LineEditor, Opening};
pub use revision::{first_change, line_in};
pub use statement::Statement;
pub use token::{Token, TokenKind, each_list};
pub use tree::{Mark, SyntaxTree, Word};
