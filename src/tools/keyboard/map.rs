//! Draws the keys, each with its glyph.

use super::Keyboard;
use crate::view::measure::{TIE, width};
use crate::view::page::Block;
use crate::view::{Page, View};

impl Keyboard {
    /// A drawing of the keys, for `]keyboard`.
    pub(crate) fn map(self) -> Vec<Block> {
        let (prefix, mut lines) = (self.prefix, Vec::new());
        for (indent, shifted, plain) in self.layout.rows {
            let rule = |left, middle, right| {
                let edges = vec!["────"; plain.chars().count()];
                format!("{:indent$}{left}{}{right}", "", edges.join(middle))
            };
            let [shifted, plain] = [shifted, plain].map(|keys| self.caps(indent, keys));
            lines.extend([rule('┌', "┬", '┐'), shifted, plain, rule('└', "┴", '┘')]);
        }
        let pair = if self.pair_for('←').is_some() { "<- is ←" } else { ":- is ÷" };
        let other = self.layout.other_prefix;
        let advice = [
            self.in_own_keys(
                "Type ` and then a key for the glyph beside it: `r is ⍴, `i is ⍳, `[ is ←.",
            ),
            format!("Tab turns a pair or a name into a glyph: xx is ×, {pair}, iota is ⍳."),
            format!(
                "{prefix} and a blank is {prefix} itself. For another prefix key: ]keyboard -prefix={other}"
            ),
        ];
        let layouts = format!(
            "This is the {} layout. ]keyboard US, UK, DE or FR chooses one.",
            self.layout.name
        );
        let advice = advice.into_iter().chain(self.dead_key_advice(|_| true)).chain([layouts]);
        [Block::code(lines)].into_iter().chain(advice.map(Block::text)).collect()
    }

    /// A key map that is small enough to share the screen. If the keys do not fit in so many
    /// columns, it is a list.
    pub fn chart(self, columns: usize) -> View {
        let rows = self.layout.rows.into_iter();
        let rows = rows.flat_map(|(indent, shifted, plain)| [(indent, shifted), (indent, plain)]);
        let lines: Vec<_> = rows.map(|(indent, keys)| self.caps(indent, keys)).collect();
        let keys = if lines.iter().all(|line| width(line) <= columns) {
            Block::code(lines)
        } else {
            let glyphs = self.glyphs().into_iter().filter(|it| !it.glyph.is_ascii());
            let entries =
                glyphs.filter_map(|it| Some(format!("{}{TIE}{}{TIE}", it.key?, it.glyph)));
            Block::text(entries.collect::<Vec<_>>().join(" "))
        };
        let how = format!("Type {} and then a key for the glyph beside it.", self.prefix);
        View::Page(Page::new(vec![Block::text(how), keys], columns))
    }

    fn caps(self, indent: usize, keys: &str) -> String {
        let cap = |key| format!("{key} {} │", self.glyph(key).unwrap_or(' '));
        format!("{:indent$}│{}", "", keys.chars().map(cap).collect::<String>())
    }
}
