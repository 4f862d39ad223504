//! What an editor's menu offers as a word is typed. Tab, in `complete.rs`, must settle on one choice.
//! A menu can show them all.

use super::commands::COMMANDS;
use super::complete::squeezed;
use super::document::NameKind;
use super::highlight::Highlight;
use super::keyboard::{self, Keyboard};
use crate::runtime::Role;
use crate::syntax::{Lexeme, Mark, SyntaxTree, keywords};
use crate::system;

/// One entry of a menu.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Suggestion {
    /// How many of the bytes before the cursor it replaces.
    pub typed: usize,
    /// What it puts in their place.
    pub text: String,
    /// For a glyph, its name and its keys. Otherwise it is empty.
    pub detail: String,
    /// What sort of word it is. A glyph counts as a function.
    pub kind: Highlight,
}

/// The likeliest come first. `line` is given up to the cursor, and `names` are those in reach there.
pub fn suggestions<'a>(
    line: &str,
    keyboard: Keyboard,
    names: impl Iterator<Item = (&'a str, NameKind)>,
) -> Vec<Suggestion> {
    let tree = SyntaxTree::new(line);
    let (before, word) = line.split_at(tree.last_name_start());
    if let Some(glyphs) = after_prefix(line, word, keyboard) {
        return glyphs;
    }
    let last = tree.places().end - 1;
    if matches!(tree.lexeme(last), Lexeme::Comment | Lexeme::OpenText) {
        return Vec::new();
    }
    let with_sign = |sign: char| &line[before.len() - sign.len_utf8()..];
    let keyword = |text| (text, Highlight::Keyword);
    match before.chars().next_back() {
        Some('⎕') => {
            let present = system::all().filter(|it| !matches!(it.role, Role::Absent(_)));
            starting(with_sign('⎕'), present.map(|it| keyword(it.name)))
        }
        Some(sign @ (')' | ']')) if before.trim().len() == 1 => {
            starting(with_sign(sign), COMMANDS.iter().map(|it| keyword(it.1[0])))
        }
        Some(':') if tree.words[last as usize].depth == 0 && tree.mark(last) != Mark::Label => {
            starting(with_sign(':'), keywords().map(keyword))
        }
        _ => {
            let mut all = starting(word, names.map(|(name, kind)| (name, Highlight::Name(kind))));
            if word.len() > 1 {
                all.extend(named(word, word.len(), keyboard));
            }
            all
        }
    }
}

/// The glyphs for `` ` ``, `` `i `` or `` `iota ``, if the line ends with one of those.
fn after_prefix(line: &str, word: &str, keyboard: Keyboard) -> Option<Vec<Suggestion>> {
    let prefix = keyboard.prefix();
    let by_key = keyboard.glyph_at_end(line);
    let by_key = by_key.map(|(start, glyph)| of_glyph(glyph, None, line.len() - start, keyboard));
    let before = &line[..line.len() - word.len()];
    // Dyalog's editors take two prefixes before a name.
    let typed = line.len() - before.trim_end_matches(prefix).len();
    if typed == word.len() {
        return by_key.map(|glyph| vec![glyph]);
    }
    let mut all: Vec<Suggestion> = by_key.into_iter().collect();
    if word.is_empty() {
        let glyphs = keyboard.glyphs().into_iter().filter(|it| it.key.is_some());
        all.extend(glyphs.map(|it| of_glyph(it.glyph, Some(it.name), typed, keyboard)));
    } else {
        all.extend(named(word, typed, keyboard));
    }
    let mut seen = hashbrown::HashSet::new();
    all.retain(|it| seen.insert(it.text.clone()));
    Some(all)
}

/// The glyphs with a name that starts with `word`, the shortest names first.
fn named(word: &str, typed: usize, keyboard: Keyboard) -> Vec<Suggestion> {
    let word = squeezed(word);
    let mut found: Vec<_> =
        keyboard::names().filter(|it| squeezed(it.0).starts_with(&word)).collect();
    found.sort_by_key(|it| it.0.len());
    let mut seen = hashbrown::HashSet::new();
    found.retain(|it| seen.insert(it.1));
    found.into_iter().map(|(name, glyph)| of_glyph(glyph, Some(name), typed, keyboard)).collect()
}

fn of_glyph(glyph: char, name: Option<&str>, typed: usize, keyboard: Keyboard) -> Suggestion {
    let name = name.or_else(|| Some(keyboard::names().find(|it| it.1 == glyph)?.0));
    let keys = keyboard.key_of(glyph).map(|key| format!("  {}{key}", keyboard.prefix()));
    let detail = format!("{}{}", name.unwrap_or_default(), keys.unwrap_or_default());
    Suggestion { typed, text: glyph.into(), detail, kind: Highlight::Function }
}

/// The words that start with what is `typed`, in any case. Those in its own case come first.
fn starting<'a>(typed: &str, words: impl Iterator<Item = (&'a str, Highlight)>) -> Vec<Suggestion> {
    let starts =
        |word: &str| word.get(..typed.len()).is_some_and(|it| it.eq_ignore_ascii_case(typed));
    let mut found: Vec<_> = words.filter(|word| starts(word.0)).collect();
    found.sort_by_key(|word| (!word.0.starts_with(typed), word.0));
    found.dedup_by_key(|word| word.0);
    let suggestion = |(text, kind): (&str, Highlight)| Suggestion {
        typed: typed.len(),
        text: text.into(),
        detail: String::new(),
        kind,
    };
    found.into_iter().map(suggestion).collect()
}
