//! Help and lessons as HTML.

use super::markup::{Html, text};
use crate::display::{Boxes, Style};
use crate::view::Shown;
use crate::view::page::{Block, Inline, words_of};

pub fn blocks(blocks: &[Block]) -> Html {
    blocks.iter().map(draw).collect()
}

fn draw(block: &Block) -> Html {
    let code = |lines: &[String]| text(&lines.join("\n")).within("pre");
    match block {
        Block::Gap => Html::default(),
        Block::Heading { level: 1, words } | Block::Title(words) => prose(words).within("h2"),
        Block::Heading { words, .. } => prose(words).within("h3"),
        Block::Paragraph(words) => prose(words).within("p"),
        Block::Code { lines, .. } => code(lines),
        Block::Beside([python, apl]) => {
            let side =
                |title: &str, lines| (text(title).within("p.faint") + code(lines)).within("div");
            (side("Python", python) + side("APL", apl)).within("div.beside")
        }
        Block::List { first, items } => {
            let items: Html = items.iter().map(|item| blocks(item).within("li")).collect();
            match first {
                Some(first) => items.within_with("ol", &[("start", &first.to_string())]),
                None => items.within("ul"),
            }
        }
        Block::Terms(rows) => {
            let row = |(cells, meaning): &(Vec<String>, Vec<Inline>)| {
                let cells: Html = cells.iter().map(|cell| text(cell).within("td.term")).collect();
                (cells + prose(meaning).within("td")).within("tr")
            };
            rows.iter().map(row).collect::<Html>().within("table.terms")
        }
        Block::Table(rows) => {
            let row = |(i, row): (usize, &Vec<Vec<Inline>>)| {
                let cells =
                    row.iter().map(|cell| prose(cell).within(if i == 0 { "th" } else { "td" }));
                cells.collect::<Html>().within("tr")
            };
            rows.iter().enumerate().map(row).collect::<Html>().within("table")
        }
        Block::Quote(inside) => blocks(inside).within("blockquote"),
        Block::Rule => Html::default().within("hr"),
        Block::Indented(_, block) => draw(block),
        Block::Array(value) => super::array(&Shown::new(
            value.clone(),
            Style { boxes: Boxes::Min, ..Style::default() },
            None,
        )),
        Block::Report(report) => super::report(report),
    }
}

fn prose(prose: &[Inline]) -> Html {
    prose.iter().map(inline).collect()
}

fn inline(inline: &Inline) -> Html {
    match inline {
        Inline::Text(words) => text(words),
        Inline::Code(code) => text(code).within("code"),
        Inline::Strong(words) => prose(words).within("strong"),
        Inline::Emphasis(_, words) => prose(words).within("em"),
        Inline::Link { words, address } | Inline::Image { words, address }
            if !is_harmless(address) =>
        {
            prose(words) + text(&format!(" ({address})"))
        }
        Inline::Link { words, address } => prose(words).within_with("a", &[("href", address)]),
        Inline::Image { words, address } => {
            Html::default().within_with("img", &[("src", address), ("alt", &words_of(words))])
        }
        Inline::Break => Html::default().within("br"),
    }
}

/// Whether following an address can only fetch something. `javascript:` and `data:` could run it.
fn is_harmless(address: &str) -> bool {
    let start = address.split(['/', '?', '#']).next().unwrap_or_default();
    start.split_once(':').is_none_or(|(scheme, _)| {
        ["http", "https", "mailto"].contains(&&*scheme.to_ascii_lowercase())
    })
}
