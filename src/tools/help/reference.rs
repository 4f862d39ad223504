//! The pages of `docs/reference`, cut into topics. Nothing is read until help is asked for.

use crate::view::markdown;
use crate::view::page::{Block, Inline, words_of};

/// Each page's name and text.
pub const PAGES: [(&str, &str); 6] = [
    ("scalar", include_str!("../../../docs/reference/scalar.md")),
    ("arrays", include_str!("../../../docs/reference/arrays.md")),
    ("operators", include_str!("../../../docs/reference/operators.md")),
    ("syntax", include_str!("../../../docs/reference/syntax.md")),
    ("system", include_str!("../../../docs/reference/system.md")),
    ("commands", include_str!("../../../docs/reference/commands.md")),
];

/// What `]help` alone shows: the first block of code in the index.
pub fn overview() -> Vec<String> {
    let mut blocks =
        markdown::blocks(include_str!("../../../docs/reference/README.md")).into_iter();
    let code = |(_, block)| if let Block::Code { lines, .. } = block { Some(lines) } else { None };
    blocks.find_map(code).unwrap_or_default()
}

/// A section of a page. Its heading is its spellings as code, and then its title.
pub struct Topic {
    pub page: &'static str,
    pub spellings: Vec<String>,
    /// The topic's names, separated by a colon or by commas.
    pub title: String,
    pub body: Vec<Block>,
}

impl Topic {
    fn new(page: &'static str, mut heading: &[Inline]) -> Topic {
        let mut spellings = Vec::new();
        loop {
            match heading {
                [Inline::Code(spelling), ..] => spellings.push(spelling.clone()),
                [Inline::Text(blank), ..] if blank == " " => {}
                _ => break,
            }
            heading = &heading[1..];
        }
        Topic { page, spellings, title: words_of(heading).trim().into(), body: Vec::new() }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.title.split([':', ',']).map(str::trim).filter(|name| !name.is_empty())
    }

    pub fn is_spelt(&self, text: &str) -> bool {
        self.spellings.iter().any(|spelling| spelling.eq_ignore_ascii_case(text))
    }

    /// Its words, up to its first example.
    pub fn prose(&self) -> String {
        let before = self.body.iter().take_while(|block| !matches!(block, Block::Code { .. }));
        before.map(Block::words).collect()
    }
}

pub fn topics() -> Vec<Topic> {
    let mut topics: Vec<Topic> = Vec::new();
    for (page, text) in PAGES {
        for (_, block) in markdown::blocks(text) {
            match (block, topics.last_mut()) {
                (Block::Heading { level: 2, words }, _) => topics.push(Topic::new(page, &words)),
                (block, Some(topic)) if topic.page == page => topic.body.push(block),
                _ => {}
            }
        }
    }
    topics
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prim::{OPERATORS, PRIMITIVES};
    use crate::runtime::Role;
    use crate::system;
    use crate::tools::commands;
    use crate::tools::keyboard::Keyboard;

    fn section(spelling: &str) -> Topic {
        let mut found: Vec<Topic> =
            topics().into_iter().filter(|topic| topic.is_spelt(spelling)).collect();
        assert_eq!(found.len(), 1, "{spelling} should have one section in docs/reference");
        found.remove(0)
    }

    #[test]
    fn every_primitive_has_a_section_with_its_names_and_valences() {
        for primitive in PRIMITIVES {
            let (glyph, topic) = (primitive.glyph, section(&primitive.glyph.to_string()));
            assert_eq!(topic.names().next(), Some(primitive.name));
            for (is_dyadic, left) in [(false, ""), (true, "X")] {
                let (prose, form) = (topic.prose(), format!("{left}{glyph}Y "));
                let item = prose.lines().find_map(|line| line.strip_prefix(&form));
                let name = item.and_then(|item| item.split(':').next()).map(str::to_lowercase);
                assert_eq!(name.as_deref(), primitive.valence_name(is_dyadic), "{left}{glyph}Y");
            }
        }
        for operator in &OPERATORS {
            let topic = section(operator.glyph);
            assert!(operator.name.split(", ").all(|name| topic.names().any(|given| given == name)));
        }
    }

    #[test]
    fn every_key_system_name_and_command_has_a_section() {
        let glyphs = ('!'..='~').filter_map(|key| Keyboard::default().glyph(key));
        let present = system::all().filter(|known| !matches!(known.role, Role::Absent(_)));
        let names = present.map(|known| known.name).chain(commands::names()).map(String::from);
        for spelling in glyphs.map(String::from).chain(names) {
            section(&spelling);
        }
    }

    #[test]
    fn every_section_has_an_example() {
        for topic in topics() {
            assert!(
                !topic.spellings.is_empty()
                    && topic.body.iter().any(|block| matches!(block, Block::Code { .. })),
                "{}",
                topic.title
            );
        }
    }

    #[test]
    fn a_page_reads_the_same_with_windows_line_endings() {
        let read = |text: &str| -> Vec<String> {
            markdown::blocks(text).iter().map(|(_, block)| block.words()).collect()
        };
        for (page, text) in PAGES {
            let windows: String = text.lines().flat_map(|line| [line, "\r\n"]).collect();
            for (block, expected) in read(&windows).iter().zip(read(text)) {
                assert_eq!(*block, expected, "{page}");
            }
        }
    }

    #[test]
    fn the_overview_is_one_screen() {
        assert!((10..=22).contains(&overview().len()));
        assert!(overview().iter().all(|line| line.chars().count() < 80));
    }
}
