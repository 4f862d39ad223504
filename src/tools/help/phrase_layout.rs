//! Makes the blocks that show phrases, or list them.

use super::phrase_book::{CHAPTERS, Chapter, Phrase};
use super::phrases::Found;
use super::reference::Topic;
use crate::view::markdown;
use crate::view::page::{Block, Inline};
use crate::view::text::page::lines;

/// The word that asks for the list of chapters.
pub const LIST: &str = "phrases";

/// A screen has 24 lines, and the question and the next prompt take one each.
const SCREEN: usize = 22;

/// The most phrases that are shown whole, and the most that are named after those.
const WHOLE: usize = 3;
const NAMED: usize = 5;

/// The share of the best score that a phrase needs to be shown whole, and to be named.
const AS_GOOD: f64 = 0.85;
const WORTH_NAMING: f64 = 0.5;

/// The best phrases whole and the titles of the next best, in one screen. The last line has the
/// topics of the reference that mention what was asked.
pub fn screen(found: &[Found], mentions: &[&Topic], columns: usize) -> Vec<Block> {
    let best = found.first().map_or(0.0, |best| best.score);
    let reaching = |share: f64| found.iter().take_while(|one| one.score >= share * best).count();
    let found = &found[..reaching(WORTH_NAMING)];
    let showing = |count: usize| {
        let (shown, others) = found.split_at(count.min(found.len()));
        let mut parts: Vec<Vec<Block>> = shown.iter().map(|one| whole(one.phrase)).collect();
        if !others.is_empty() {
            let others = titles(others.iter().take(NAMED).map(|one| one.phrase));
            parts.push(vec![Block::text("Type ]help and one of these for more:"), others]);
        }
        if (1..=NAMED).contains(&mentions.len()) {
            let asks: Vec<String> =
                mentions.iter().map(|topic| format!("]help {}", topic.spellings[0])).collect();
            parts.push(vec![Block::text(format!("See also {}", asks.join("  ")))]);
        }
        parts.join(&Block::Gap)
    };
    let mut screens = (2..=reaching(AS_GOOD).min(WHOLE)).rev().map(showing);
    screens.find(|blocks| lines(blocks, columns).len() <= SCREEN).unwrap_or_else(|| showing(1))
}

fn whole(phrase: &Phrase) -> Vec<Block> {
    vec![
        Block::Title(vec![Inline::Text(phrase.title.clone())]),
        markdown::paragraph(phrase.sentences).indented(2),
        Block::Code { language: "apl".into(), lines: phrase.example.clone() },
    ]
}

fn titles<'a>(phrases: impl Iterator<Item = &'a Phrase>) -> Block {
    let item = |phrase: &Phrase| vec![Block::text(&phrase.title)];
    Block::List { first: None, items: phrases.map(item).collect() }
}

/// What follows the help on a name, if there are phrases about it too.
pub fn pointer(found: &[Found], asked: &str) -> Vec<Block> {
    let Some(best) = found.first().filter(|best| best.is_named && !best.is_respelt) else {
        return Vec::new();
    };
    let (title, asked) = (&best.phrase.title, asked.to_lowercase());
    vec![
        Block::Gap,
        Block::text(format!("See also ]help {LIST} for {asked}, such as \"{title}\".")),
    ]
}

/// The answer to `]help phrases`, alone or with the start of a chapter's name.
pub fn list(asked: &str) -> Option<Vec<Block>> {
    let (first, name) = asked.split_once(' ').unwrap_or((asked, ""));
    if !first.eq_ignore_ascii_case(LIST) && !first.eq_ignore_ascii_case("phrase") {
        return None;
    }
    if name.is_empty() {
        return Some(chapters());
    }
    let name = name.trim().to_lowercase();
    let chapter = CHAPTERS.iter().find(|chapter| chapter.name.starts_with(&name))?;
    Some(vec![
        Block::text(format!("{}. Type ]help and one of these:", chapter.title)),
        titles(chapter.phrases.iter()),
    ])
}

fn chapters() -> Vec<Block> {
    let row = |chapter: &Chapter| {
        let about = format!("{} ({})", chapter.title, chapter.phrases.len());
        (vec![chapter.name.to_string()], vec![Inline::Text(about)])
    };
    vec![
        Block::text("Say what you want to do, as in ]help how do I remove duplicates"),
        Block::text("Or list the phrases of a topic, as in ]help phrases sorting"),
        Block::Gap,
        Block::Terms(CHAPTERS.iter().map(row).collect()).indented(2),
    ]
}
