//! Gathers what the course has to say into a page.

use crate::view::page::{Block, Inline};
use crate::view::{self, View, markdown};

/// Prose is harder to read in longer lines than this.
const WIDEST: usize = 78;

pub struct Page {
    pub blocks: Vec<Block>,
    pub width: usize,
}

impl Page {
    pub fn new(columns: Option<usize>) -> Page {
        let width = columns.map_or(WIDEST, |columns| columns.saturating_sub(1).clamp(20, WIDEST));
        Page { blocks: Vec::new(), width }
    }

    pub fn into_view(self, is_lesson: bool) -> View {
        View::Page(view::Page { blocks: self.blocks, columns: self.width, is_lesson })
    }

    /// How many lines of a terminal it takes.
    pub fn height(&self) -> usize {
        view::text::page::lines(&self.blocks, self.width).len()
    }

    pub fn gap(&mut self) {
        self.blocks.push(Block::Gap);
    }

    /// The title of a lesson is at level 1.
    pub fn heading(&mut self, level: usize, title: &str) {
        self.add_heading(level, vec![Inline::Text(title.into())]);
    }

    fn add_heading(&mut self, level: usize, words: Vec<Inline>) {
        if !matches!(self.blocks.last(), Some(Block::Heading { level: 1, .. })) {
            self.gap();
        }
        self.blocks.push(Block::Heading { level, words });
    }

    /// A paragraph of Markdown.
    pub fn text(&mut self, text: &str) {
        self.blocks.push(markdown::paragraph(text));
    }

    /// A block that is set in by some columns.
    pub fn set_in(&mut self, columns: usize, block: Block) {
        self.blocks.push(block.indented(columns));
    }

    /// Part of a lesson.
    pub fn passage(&mut self, mut blocks: &[Block]) {
        while let [block, rest @ ..] = blocks {
            blocks = rest;
            match (block, rest) {
                (Block::Heading { level, words }, _) => {
                    self.add_heading((*level).max(2), words.clone())
                }
                // Said so that the example is not taken for something to type at once.
                (Block::Paragraph(words), [Block::Code { language, .. }, ..])
                    if language == "example" =>
                {
                    let more = Inline::Text(" It should do this:".into());
                    self.blocks.push(Block::Paragraph([&words[..], &[more]].concat()))
                }
                (
                    Block::Code { language: first, lines: python },
                    [Block::Code { language: second, lines: apl }, rest @ ..],
                ) if first == "python" && second == "apl" => {
                    self.blocks.push(Block::Beside([python.clone(), apl.clone()]));
                    blocks = rest;
                }
                _ => self.blocks.push(block.clone()),
            }
            let runs_on = matches!(
                (block, blocks),
                (Block::Heading { .. }, _)
                    | (Block::Paragraph(_) | Block::List { .. }, [Block::Code { .. }, ..])
            );
            if !runs_on {
                self.gap();
            }
        }
    }
}
