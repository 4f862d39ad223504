//! Just enough English for the search: words, their stems, filler and synonyms.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::view::markdown;
use crate::view::page::{Block, words_of};

/// Plurals that no rule gives.
const IRREGULAR: [(&str, &str); 5] = [
    ("indices", "index"),
    ("matrices", "matrix"),
    ("maxima", "maximum"),
    ("minima", "minimum"),
    ("parentheses", "parenthesis"),
];

/// Words that would lose their meaning with their ending: a `heading` is not a `head`.
const WHOLE: [&str; 6] = ["string", "running", "moving", "leading", "heading", "nothing"];

/// What the index of the phrase book says about words.
#[derive(Default)]
pub struct Glossary {
    pub filler: HashSet<String>,
    /// Each is what a person might say, and then what the book says.
    pub synonyms: Vec<(String, String)>,
}

pub static GLOSSARY: LazyLock<Glossary> = LazyLock::new(|| {
    let mut glossary = Glossary::default();
    for (_, block) in markdown::blocks(include_str!("../../../docs/phrases/README.md")) {
        // The filler is the last block of code, and the synonyms are the last table.
        match block {
            Block::Code { lines, .. } => glossary.filler = words(&lines.join(" ")).collect(),
            Block::Table(rows) => {
                glossary.synonyms.clear();
                for row in rows.iter().skip(1) {
                    let [book, others] = &row[..] else { continue };
                    let pair = |other: &str| (other.to_string(), words_of(book));
                    glossary.synonyms.extend(words_of(others).split(',').map(pair));
                }
            }
            _ => {}
        }
    }
    glossary
});

/// Whether a text has only words and the punctuation of a sentence, and so is not an expression.
pub fn is_prose(text: &str) -> bool {
    let is_word = |word: &str| {
        let word = word.trim_start_matches(['"', '\'']);
        let word = word.trim_end_matches(['"', '\'', ',', '.', '?', '!', '…']);
        let mut parts = word.split(['-', '\'', '’', '_', '.']);
        parts.all(|part| !part.is_empty() && part.chars().all(char::is_alphanumeric))
    };
    // A question may have a blank before its question mark.
    let text = text.trim_end_matches(['?', '.', '…', ' ']);
    text.starts_with(char::is_alphabetic) && text.split_whitespace().all(is_word)
}

/// The words of a text, in lower case.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// The stems of the words that are not filler.
pub fn terms(text: &str) -> Vec<String> {
    words(text).filter(|word| !GLOSSARY.filler.contains(word)).map(|word| stem(&word)).collect()
}

/// What is left of a word without its ending. It need not be a word, so long as `remove`,
/// `removes`, `removed` and `removing` all leave the same.
pub fn stem(word: &str) -> String {
    let word = IRREGULAR.iter().find(|pair| pair.0 == word).map_or(word, |pair| pair.1);
    let mut stem = without(word, "s").filter(|rest| !rest.ends_with(['s', 'u'])).unwrap_or(word);
    if !WHOLE.contains(&stem) {
        stem = without(stem, "ing").or_else(|| without(stem, "ed")).unwrap_or(stem);
    }
    let mut stem = without(stem, "e").unwrap_or(stem).to_string();
    // An ending can double the last letter, as in `swapped`, or turn a y to an i, as in `copies`.
    match *stem.as_bytes() {
        [_, _, .., before, last] if before == last && last.is_ascii_alphabetic() => {
            stem.pop();
        }
        [_, _, .., b'y'] => stem.replace_range(stem.len() - 1.., "i"),
        _ => {}
    }
    stem
}

/// A word without an ending, if enough of it is left to mean something.
fn without<'a>(word: &'a str, ending: &str) -> Option<&'a str> {
    word.strip_suffix(ending).filter(|rest| rest.len() >= 3)
}

/// The known word that this is a small slip for. Short words are so alike that only two letters
/// swapped is a slip in them, and people get the first letter right.
pub fn respelt<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = if word.len() < 9 { 1 } else { 2 };
    let slips = |other: &'a str| {
        let is_close = word.len().abs_diff(other.len()) <= allowed
            && word.chars().next() == other.chars().next();
        let slips = is_close.then(|| strsim::osa_distance(word, other))?;
        let is_swap = || word.len() == 4 && strsim::levenshtein(word, other) > slips;
        (slips <= allowed && (word.len() > 4 || is_swap())).then_some((slips, other))
    };
    known.filter_map(slips).min().map(|best| best.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forms_of_a_word_share_a_stem() {
        for forms in [
            "remove removes removed removing",
            "swap swaps swapped swapping",
            "copy copies copied copying",
            "add adds added adding",
            "match matches matched",
            "class classes",
            "matrix matrices",
            "string strings",
        ] {
            let stems: HashSet<String> = words(forms).map(|word| stem(&word)).collect();
            assert_eq!(stems.len(), 1, "{stems:?}");
        }
    }

    #[test]
    fn an_expression_is_not_prose() {
        for text in ["how do I sort?", "what's a z-score, please ?", "round to 0.5", "np.cumsum"] {
            assert!(is_prose(text), "{text}");
        }
        for text in ["", "?", "3?52", "rows,columns", "sum - count", "+/v", "⎕IO", ")save", "v⍳x"]
        {
            assert!(!is_prose(text), "{text}");
        }
    }
}
