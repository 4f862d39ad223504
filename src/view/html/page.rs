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
        Block::Code { language, lines } if language == "apl" || language == "example" => {
            transcript(lines)
        }
        Block::Code { lines, .. } => code(lines),
        Block::Beside([python, apl]) => {
            let side =
                |title: &str, code: Html| (text(title).within("p.faint") + code).within("div");
            (side("Python", code(python)) + side("APL", transcript(apl))).within("div.beside")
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

/// Lines of a session. Each run of lines that are typed is marked, so that a page can run it.
fn transcript(lines: &[String]) -> Html {
    let is_typed = |at: usize| {
        let line = &lines[at];
        let is_paused = line.split_once("]> ").is_some_and(|(place, _)| !place.contains(' '));
        // A report repeats its line over a caret, and output is seldom set in just as far.
        let is_marked = |at: usize| lines.get(at).is_some_and(|line| line.trim() == "∧");
        let is_set_in = line.strip_prefix("      ").is_some_and(|rest| !rest.starts_with(' '));
        is_paused || is_set_in && !is_marked(at) && !is_marked(at + 1)
    };
    let (mut html, mut start) = (Html::default(), 0);
    while start < lines.len() {
        // The lines of a definition may be set in further.
        let goes_on = |at: usize| {
            is_typed(at)
                || lines[at].starts_with("       ")
                    && lines.get(at + 1).is_some_and(|next| next.starts_with("      "))
        };
        let typed =
            is_typed(start).then(|| (start..lines.len()).take_while(|&at| goes_on(at)).count());
        let end = start + typed.unwrap_or(1);
        let part = text(&(lines[start..end].join("\n") + "\n"));
        html = html + if typed.is_some() { part.within("span.typed") } else { part };
        start = end;
    }
    html.within("pre")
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
