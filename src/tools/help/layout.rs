//! Makes the blocks of a page of help, or of a list of topics.

use super::reference::Topic;
use crate::tools::keyboard::Keyboard;
use crate::view::measure::TIE;
use crate::view::page::{Block, Inline};

/// The whole of a topic.
pub fn page(topic: &Topic, keyboard: Keyboard) -> Vec<Block> {
    let title = format!("{TIE} {}", topic.title);
    let mut blocks =
        vec![Block::Title(vec![Inline::Code(topic.spellings.join(" ")), Inline::Text(title)])];
    blocks.extend(typing(topic, keyboard).into_iter().map(Block::text));
    for block in &topic.body {
        blocks.push(Block::Gap);
        blocks.push(match block {
            Block::Paragraph(prose) => Block::Paragraph(with_paths(prose)),
            Block::List { items, .. } => {
                Block::Terms(items.iter().map(|item| term(item)).collect()).indented(2)
            }
            other => other.clone(),
        });
    }
    blocks
}

/// An item of a list, which starts with a form in code, such as `X⍴Y`.
fn term(item: &[Block]) -> (Vec<String>, Vec<Inline>) {
    let prose = if let [Block::Paragraph(prose), ..] = item { &prose[..] } else { &[] };
    match prose {
        [Inline::Code(form), meaning @ ..] => (vec![form.clone()], with_paths(meaning)),
        _ => (vec!["-".into()], with_paths(prose)),
    }
}

/// Prose in which each link has the path of its page from the top of the project.
fn with_paths(prose: &[Inline]) -> Vec<Inline> {
    let mut prose = prose.to_vec();
    for inline in &mut prose {
        if let Inline::Link { address, .. } = inline {
            let page = address.split('#').next().unwrap_or_default();
            *address = page
                .strip_prefix("../")
                .map_or(format!("docs/reference/{page}"), |page| format!("docs/{page}"));
        }
    }
    prose
}

/// The glyphs of a topic that have a key, each with the two keys that give it.
fn keys(topic: &Topic, keyboard: Keyboard) -> Vec<(char, String)> {
    let is_glyph = |spelling: &&String| !spelling.contains(|c: char| c.is_ascii_alphabetic());
    let glyphs =
        topic.spellings.iter().filter(is_glyph).filter_map(|spelling| spelling.chars().next());
    let mut keys: Vec<_> = glyphs.filter_map(|glyph| with_keys(glyph, keyboard)).collect();
    keys.dedup();
    keys
}

fn with_keys(glyph: char, keyboard: Keyboard) -> Option<(char, String)> {
    Some((glyph, format!("{}{}", keyboard.prefix(), keyboard.key_of(glyph)?)))
}

fn typing(topic: &Topic, keyboard: Keyboard) -> Vec<String> {
    let how = |(glyph, keys): (char, String)| match keyboard.pair_for(glyph) {
        Some(pair) => format!("Type {glyph} as {keys} or as {pair} and Tab."),
        None if glyph.is_ascii() => format!("Type {glyph} as itself, or as {keys}"),
        None => format!("Type {glyph} as {keys}"),
    };
    let mut keys = keys(topic, keyboard);
    if keys.is_empty() && topic.spellings[0].starts_with('⎕') {
        keys.extend(with_keys('⎕', keyboard));
    }
    keys.into_iter().map(how).collect()
}

/// A row for each topic: its first spelling, its key, and its names.
pub fn index(topics: &[&Topic], keyboard: Keyboard) -> Block {
    let row = |topic: &&Topic| {
        let spelling = topic.spellings[0].clone();
        let key = match keys(topic, keyboard).into_iter().next() {
            Some((glyph, keys)) if spelling.starts_with(glyph) && !glyph.is_ascii() => keys,
            _ => String::new(),
        };
        (vec![spelling, key], vec![Inline::Text(topic.title.clone())])
    };
    Block::Terms(topics.iter().map(row).collect())
}
