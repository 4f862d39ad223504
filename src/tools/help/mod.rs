//! Answers `]help` from the reference pages and the phrase book.

mod context;
mod english;
mod layout;
mod phrase_book;
mod phrase_layout;
pub mod phrases;
mod reference;

pub use context::{Tip, help_on, tips, topic_at, topic_of};
use phrases::Found;
use reference::Topic;

use super::hints::{did_you_mean, nearest};
use super::keyboard::{self, Keyboard};
use crate::base::error::{Error, Result};
use crate::prim::OPERATORS;
use crate::runtime::{Binding, Context, Path, Role};
use crate::syntax::{CommandLine, Lexeme, SyntaxTree, lone_word};
use crate::system;
use crate::view::page::Block;
use crate::view::{Page, View};
use crate::vm::Vm;

/// The words that ask for a list, each with the pages that it lists.
const LISTS: [(&str, &[&str]); 6] = [
    ("glyphs", &["scalar", "arrays", "operators", "syntax"]),
    ("functions", &["scalar", "arrays"]),
    ("operators", &["operators"]),
    ("syntax", &["syntax"]),
    ("system", &["system"]),
    ("commands", &["commands"]),
];

/// If a name fits more topics than this, they are listed and not shown.
const SHOWN: usize = 2;

/// Prose is no easier to read in longer lines.
const WIDTH: usize = 80;

pub fn show(vm: &mut Vm, keyboard: Keyboard, asked: &str) -> Result<()> {
    vm.show_view(&page(vm, keyboard, asked)?)
}

pub fn page(vm: &Vm, keyboard: Keyboard, asked: &str) -> Result<View> {
    let asked = keyboard.translate(asked);
    let unquoted = |quote| asked.strip_prefix(quote)?.strip_suffix(quote);
    let asked = unquoted('\'').or_else(|| unquoted('"')).unwrap_or(&asked).trim();
    let columns = vm.style().width.unwrap_or(WIDTH).min(WIDTH).saturating_sub(1);
    let blocks = answer(vm, keyboard, asked, columns)?;
    Ok(View::Page(Page::new(blocks, columns)))
}

fn answer(vm: &Vm, keyboard: Keyboard, asked: &str, columns: usize) -> Result<Vec<Block>> {
    if asked.is_empty() {
        let lines = reference::overview().into_iter();
        return Ok(vec![Block::code(lines.map(|line| keyboard.in_own_keys(&line)))]);
    }
    let topics = reference::topics();
    if let Some((_, pages)) = LISTS.iter().find(|list| list.0.eq_ignore_ascii_case(asked)) {
        // Reduce and scan are on the page of the functions that share their glyphs.
        let is_operator = |topic: &Topic| OPERATORS.iter().any(|f| topic.is_spelt(f.glyph));
        let is_listed = |topic: &&Topic| {
            pages.contains(&topic.page) || *pages == ["operators"] && is_operator(topic)
        };
        let listed: Vec<&Topic> = topics.iter().filter(is_listed).collect();
        return Ok(vec![layout::index(&listed, keyboard)]);
    }
    if let Some(list) = phrase_layout::list(asked) {
        return Ok(list);
    }
    let phrases = if english::is_prose(asked) { phrases::search(asked) } else { Vec::new() };
    if let Some(mut blocks) = by_name(vm, &topics, keyboard, asked) {
        if !asked.contains('.') {
            blocks.extend(phrase_layout::pointer(&phrases, asked));
        }
        return Ok(blocks);
    }
    let mentions = mentioning(&topics, asked, Topic::prose);
    // A word that is spelt wrongly may as well be a name in the reference, which a hint will offer.
    let is_doubtful = |best: &Found| {
        best.is_respelt && !(mentions.is_empty() && near_names(&topics, asked).is_empty())
    };
    if phrases.first().is_some_and(|best| !is_doubtful(best)) {
        return Ok(phrase_layout::screen(&phrases, &mentions, columns));
    }
    // Two words, such as `x-y` or `f 3`, can be APL too. In more, a question mark is not the glyph.
    let is_short = english::words(asked).nth(2).is_none();
    let used = if is_short { used_in(&topics, asked) } else { Vec::new() };
    let listed = if used.is_empty() { mentions } else { used };
    if listed.is_empty() {
        return Err(unknown(&topics, asked));
    }
    Ok(vec![layout::index(&listed, keyboard)])
}

/// The answer for a name in the workspace, all or part of a name in the reference, or an expression.
fn by_name(vm: &Vm, topics: &[Topic], keyboard: Keyboard, asked: &str) -> Option<Vec<Block>> {
    let mut found = called(topics, asked);
    if let Some(own) = about_own_name(vm, asked) {
        let others: Vec<&str> = found.iter().map(|topic| topic.spellings[0].as_str()).collect();
        let see = (!others.is_empty())
            .then(|| Block::text(format!("See also ]help {}", others.join(" "))));
        return Some([own].into_iter().chain(see).collect());
    }
    if (1..=SHOWN).contains(&found.len()) {
        let pages: Vec<_> = found.iter().map(|topic| layout::page(topic, keyboard)).collect();
        return Some(pages.join(&Block::Gap));
    }
    if found.is_empty() {
        if let Some(absence) = absence(asked) {
            return Some(vec![Block::text(absence)]);
        }
        if !english::is_prose(asked) {
            found = used_in(topics, asked);
        }
    }
    if found.is_empty() {
        found = mentioning(topics, asked, |topic| topic.title.clone());
    }
    (!found.is_empty()).then(|| vec![layout::index(&found, keyboard)])
}

pub fn is_own_name(vm: &Vm, name: &str) -> bool {
    about_own_name(vm, name).is_some()
}

/// What a name in the workspace is: for a function, its first line and the comments after that.
fn about_own_name(vm: &Vm, name: &str) -> Option<Block> {
    let (space, last) = Path::locate(vm.space(), name)?;
    let operation = match space.get(last) {
        Binding::Unset => return None,
        Binding::Array(value) => {
            return Some(Block::text(format!("{name} is a variable: {}.", value.describe())));
        }
        Binding::Operation(operation) => operation,
    };
    let Some(definition) = operation.closure().map(|f| &f.program.definition) else {
        return Some(Block::text(format!(
            "{name} is tacit. Type its name to see it, or ]explain {name}"
        )));
    };
    let first = definition.text().lines().next().unwrap_or_default().trim();
    let tree = SyntaxTree::new(first);
    let first = match tree.all(Lexeme::Semicolon).next() {
        _ if definition.is_dfn() => format!("{name}←{first}"),
        Some(locals) => tree.slice(0..locals).into(),
        None => first.into(),
    };
    let comments = definition.opening_comments().map(|comment| format!("  {comment}"));
    Some(Block::code([first].into_iter().chain(comments)))
}

/// A name without what varies in the writing of it.
fn key(name: &str) -> String {
    name.to_lowercase().replace([' ', '-', '_'], "")
}

/// The topics that are spelt this way, or else those with this name.
fn called<'a>(topics: &'a [Topic], asked: &str) -> Vec<&'a Topic> {
    // The lexer knows the look-alikes of glyphs.
    let spelling = match lone_word(asked) {
        Some(Lexeme::Glyph(glyph)) => glyph.to_string(),
        Some(Lexeme::Diamond) => '⋄'.to_string(),
        _ => asked.into(),
    };
    if let Some(topic) = topics.iter().find(|topic| topic.is_spelt(&spelling)) {
        return vec![topic];
    }
    let is_command = CommandLine::of(asked).is_some();
    let name = key(asked.trim_start_matches([')', ']']));
    let glyphs: Vec<String> = keyboard::names()
        .filter(|known| key(known.0) == name)
        .map(|known| known.1.into())
        .collect();
    let is_it = |topic: &Topic| {
        let mut words = topic
            .spellings
            .iter()
            .filter_map(|spelling| spelling.strip_prefix([')', ']', '⎕', ':']));
        words.any(|word| key(word) == name)
            || topic.names().any(|other| key(other) == name)
            || glyphs.iter().any(|glyph| topic.is_spelt(glyph))
    };
    topics
        .iter()
        .filter(|topic| {
            !name.is_empty() && (!is_command || topic.page == "commands") && is_it(topic)
        })
        .collect()
}

/// What to say of one of Dyalog's system names that aplomb leaves out.
fn absence(asked: &str) -> Option<String> {
    let known = system::spelt(asked)?;
    let Role::Absent(feature) = known.role else { return None };
    Some(format!("{} is absent. aplomb does not have {feature}.", known.name))
}

/// The topic of each glyph and system name in an expression.
fn used_in<'a>(topics: &'a [Topic], expression: &str) -> Vec<&'a Topic> {
    let (tree, mut used) = (SyntaxTree::new(expression), Vec::<&Topic>::new());
    if CommandLine::of(expression).is_some() {
        return used;
    }
    let is_outer = |at| tree.is_glyph(at, "∘") && tree.lexeme(at + 1) == Lexeme::Dot;
    for at in tree.places().filter(|&at| tree.lexeme(at) != Lexeme::Name && !is_outer(at - 1)) {
        let word = if is_outer(at) { "∘." } else { tree.word(at) };
        if !used.iter().any(|topic| topic.is_spelt(word)) {
            used.extend(topics.iter().find(|topic| topic.is_spelt(word)));
        }
    }
    used
}

/// The topics that have a word in some part of them, such as the title.
fn mentioning<'a>(topics: &'a [Topic], asked: &str, part: fn(&Topic) -> String) -> Vec<&'a Topic> {
    let asked = asked.to_lowercase();
    let has_it = |topic: &&Topic| {
        let text = part(topic).to_lowercase();
        (3..=text.len()).contains(&asked.len())
            && text.match_indices(&asked).any(|(at, _)| !text[..at].ends_with(char::is_alphabetic))
    };
    topics.iter().filter(has_it).collect()
}

/// The names and spellings that a word may be a slip for.
fn near_names<'a>(topics: &'a [Topic], asked: &str) -> Vec<&'a str> {
    let known = topics
        .iter()
        .flat_map(|topic| topic.names().chain(topic.spellings.iter().map(String::as_str)));
    nearest(asked, known.chain(LISTS.map(|list| list.0)).chain([phrase_layout::LIST]))
}

fn unknown(topics: &[Topic], asked: &str) -> Error {
    let hint = match near_names(topics, asked) {
        near if near.is_empty() => {
            "]help glyphs, ]help system and ]help commands list the topics.".into()
        }
        near => did_you_mean(&near),
    };
    Error::value(format!("there is no help on {asked}")).with_hint(hint)
}
