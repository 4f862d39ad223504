//! The pages of `docs/phrases`, cut into phrases. Nothing is read until help is asked for.

use std::sync::LazyLock;

use crate::view::markdown;
use crate::view::page::{Block, words_of};

/// Each page's name and text.
const PAGES: [(&str, &str); 12] = [
    ("sorting", include_str!("../../../docs/phrases/sorting.md")),
    ("searching", include_str!("../../../docs/phrases/searching.md")),
    ("statistics", include_str!("../../../docs/phrases/statistics.md")),
    ("numbers", include_str!("../../../docs/phrases/numbers.md")),
    ("selecting", include_str!("../../../docs/phrases/selecting.md")),
    ("matrices", include_str!("../../../docs/phrases/matrices.md")),
    ("nested", include_str!("../../../docs/phrases/nested.md")),
    ("text", include_str!("../../../docs/phrases/text.md")),
    ("random", include_str!("../../../docs/phrases/random.md")),
    ("cards", include_str!("../../../docs/phrases/cards.md")),
    ("files", include_str!("../../../docs/phrases/files.md")),
    ("functions", include_str!("../../../docs/phrases/functions.md")),
];

/// A page of the book.
pub struct Chapter {
    pub name: &'static str,
    pub title: String,
    pub phrases: Vec<Phrase>,
}

/// A way to do one job.
#[derive(Default)]
pub struct Phrase {
    /// What it does, in plain words.
    pub title: String,
    /// Other ways to say that, which are searched but not shown.
    pub other_titles: Vec<&'static str>,
    /// How it works, as a paragraph of Markdown.
    pub sentences: &'static str,
    /// The lines of a session: each input, and then its output.
    pub example: Vec<String>,
}

pub static CHAPTERS: LazyLock<Vec<Chapter>> =
    LazyLock::new(|| PAGES.iter().map(|(name, text)| chapter(name, text)).collect());

fn chapter(name: &'static str, text: &'static str) -> Chapter {
    let mut chapter = Chapter { name, title: String::new(), phrases: Vec::new() };
    for (bytes, block) in markdown::blocks(text) {
        match (block, chapter.phrases.last_mut()) {
            (Block::Heading { level: 1, words }, _) => chapter.title = words_of(&words),
            (Block::Heading { words, .. }, _) => {
                chapter.phrases.push(Phrase { title: words_of(&words), ..Phrase::default() });
            }
            (Block::Paragraph(_), Some(phrase)) => {
                let written = text[bytes].trim();
                match written.strip_prefix("<!--").and_then(|rest| rest.strip_suffix("-->")) {
                    Some(comment) => {
                        phrase.other_titles = comment.split(';').map(str::trim).collect()
                    }
                    None => phrase.sentences = written,
                }
            }
            (Block::Code { lines, .. }, Some(phrase)) => phrase.example = lines,
            _ => {}
        }
    }
    chapter
}
