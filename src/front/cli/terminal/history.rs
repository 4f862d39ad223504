//! The lines that have been typed, in this run and in earlier ones.

use std::path::Path;

use rustyline::history::{FileHistory, History, SearchDirection, SearchResult};
use rustyline::{Config, Result};

use aplomb::Keyboard;

/// Rustyline's history, but for one thing. Its search takes only plain keys, so the prefixed keys
/// in a search are turned into glyphs here.
pub struct GlyphHistory {
    lines: FileHistory,
    pub keyboard: Keyboard,
}

impl GlyphHistory {
    pub fn new(config: &Config) -> GlyphHistory {
        GlyphHistory { lines: FileHistory::with_config(config), keyboard: Keyboard::default() }
    }

    pub fn latest(&self) -> Option<String> {
        self.lines.iter().next_back().cloned()
    }
}

type Found<'a> = Result<Option<SearchResult<'a>>>;

impl History for GlyphHistory {
    fn search(&self, term: &str, start: usize, direction: SearchDirection) -> Found<'_> {
        let term = self.keyboard.as_typed(term);
        self.lines.search(term.trim_end_matches(self.keyboard.prefix()), start, direction)
    }

    fn starts_with(&self, term: &str, start: usize, direction: SearchDirection) -> Found<'_> {
        self.lines.starts_with(term, start, direction)
    }

    fn get(&self, index: usize, direction: SearchDirection) -> Found<'_> {
        self.lines.get(index, direction)
    }

    fn add(&mut self, line: &str) -> Result<bool> {
        self.lines.add(line)
    }

    fn add_owned(&mut self, line: String) -> Result<bool> {
        self.lines.add_owned(line)
    }

    fn len(&self) -> usize {
        self.lines.len()
    }

    fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    fn set_max_len(&mut self, count: usize) -> Result<()> {
        self.lines.set_max_len(count)
    }

    fn ignore_dups(&mut self, yes: bool) -> Result<()> {
        self.lines.ignore_dups(yes)
    }

    fn ignore_space(&mut self, yes: bool) {
        self.lines.ignore_space(yes)
    }

    fn save(&mut self, path: &Path) -> Result<()> {
        self.lines.save(path)
    }

    fn append(&mut self, path: &Path) -> Result<()> {
        self.lines.append(path)
    }

    fn load(&mut self, path: &Path) -> Result<()> {
        self.lines.load(path)
    }

    fn clear(&mut self) -> Result<()> {
        self.lines.clear()
    }
}
