//! How glyphs are typed: the prefix key, the pairs that Tab joins, and the glyphs' names.

mod layout;
mod map;
mod tips;

pub use layout::{LAYOUTS, Layout};

use crate::host::Host;
use crate::prim::{OPERATORS, Operator, PRIMITIVES, Primitive};
use crate::syntax::{Lexeme, Quoting, lone_word};

const BACKTICK: char = '`';

/// The glyphs that are not primitives, each with its US key and its names.
const SYMBOLS: [(char, char, &str); 16] = [
    ('⋄', '`', "diamond"),
    ('¯', '2', "high minus, negative"),
    ('⍵', 'w', "omega"),
    ('⍺', 'a', "alpha"),
    ('←', '[', "left arrow, assign, gets"),
    ('→', ']', "right arrow, branch"),
    ('_', 'f', "underscore"),
    ('∇', 'g', "del"),
    ('∆', 'h', "delta"),
    ('⍙', '>', "delta underbar"),
    ('\'', 'k', "quote"),
    ('⎕', 'l', "quad"),
    ('⍞', '{', "quote quad"),
    ('⍝', ',', "lamp, comment"),
    ('⍬', '}', "zilde"),
    ('⍫', '@', "del tilde"),
];

/// Each glyph, followed by the pairs that Tab turns into it.
const PAIRS: &str = r#"
    ⋄ <> ^v   ¨ :: ""   ¯ --   ≤ <= <_   ≥ >= >_   ≠ =/ L-
    ∨ vv   ∧ ^^   × xx /\   ÷ :-   ⍵ ww   ∊ ee
    ⍴ rr pp   ↑ ^|   ↓ v|   ⍳ ii   ○ OO   ← <-
    → ->   ⊢ |-   ⍺ aa   ⌈ 77 FF   ⌊ ll LL   ∇ VV v-
    ∆ AA ^-   ∘ oo   ⎕ []   ⍎ *_ o⊥ ∘⊥ ⍛|   ⍕ oT o- o⊤ ∘⊤   ⊂ (( cc
    ⊃ ))   ∩ nn   ∪ uu UU   ⊥ |_   ⊤ TT   ⍝ on o∩ ∘n
    ⍀ \-   ⌿ /-   ⌺ [< >] [⋄ ⋄] ⎕⋄   ⌶ T_ II ⊥⊤   ⍫ V~ ∇~   ⍒ V| ∇|
    ⍋ A| ∆|   ⌽ O| ○|   ⍉ O\ ○\   ⊖ O- ○-   ⍟ *O ○*   ⍱ v~ ∨~
    ⍲ ^~ ∧~   ⌹ [- -] ⎕÷ [÷ ]÷   ⍷ e_ ∊_   ⍨ ~: ~" ~¨   ⍸ i_ ⍳_   ⍥ O: O" ○¨ ○" O¨
    ⍣ *: *" *¨   ⍞ [' '] ⎕'   ⍬ 0~   ⊣ -|   ⍛ o_ ∘_   ⍤ o: o" ∘¨ ∘" o¨
    ⌸ [= =] ⎕=   ⌷ [| |]   ≡ == =_   ≢ 7= Z- ≠_   ⊆ (_ c_ ⊂_   ⍪ ,-
    ⍙ A_ ∆_ ^=   ⍠ [: :] ⎕:"#;

/// Each glyph that has a key, with that key on a US keyboard.
fn us_keys() -> impl Iterator<Item = (char, char)> {
    let functions = PRIMITIVES.iter().filter_map(|p| Some((p.glyph, p.key?)));
    let operators = OPERATORS.iter().filter_map(|o| Some((o.glyph.parse().ok()?, o.key?)));
    functions.chain(operators).chain(SYMBOLS.into_iter().map(|(glyph, key, _)| (glyph, key)))
}

/// Each pair that Tab turns into a glyph, with that glyph.
pub fn pairs() -> impl Iterator<Item = (&'static str, char)> {
    let mut glyph = ' ';
    PAIRS.split_whitespace().filter_map(move |word| {
        let alone = word.parse().ok();
        glyph = alone.unwrap_or(glyph);
        alone.is_none().then_some((word, glyph))
    })
}

/// Each name of a glyph or of what it does, with that glyph. If a name comes twice, the first counts.
pub fn names() -> impl Iterator<Item = (&'static str, char)> {
    let functions = PRIMITIVES.iter().flat_map(|p| {
        let names = [Some(p.name), p.valence_name(false), p.valence_name(true)];
        names.into_iter().flatten().map(|name| (p.glyph, name))
    });
    let operators = OPERATORS.iter().filter_map(|o| Some((o.glyph.parse().ok()?, o.name)));
    let symbols = SYMBOLS.into_iter().map(|(glyph, _, names)| (glyph, names));
    let nicknames = (PRIMITIVES.iter().map(|p| (p.glyph, p.nicknames)))
        .chain(OPERATORS.iter().filter_map(|o| Some((o.glyph.parse().ok()?, o.nicknames))));
    let all = functions.chain(operators).chain(symbols).chain(nicknames);
    all.flat_map(|(glyph, names)| names.split_terminator(", ").map(move |name| (name, glyph)))
}

/// A glyph, as a language bar or a list of glyphs would show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Glyph {
    /// The glyph itself, such as `⍴`.
    pub glyph: char,
    /// What it is called, such as `rho`.
    pub name: &'static str,
    /// The key that gives it after the prefix key. One that is on every keyboard may have none.
    pub key: Option<char>,
}

/// How a session's glyphs are typed: a prefix key, and then another key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keyboard {
    layout: &'static Layout,
    prefix: char,
}

impl Default for Keyboard {
    fn default() -> Keyboard {
        Keyboard::with_layout(&layout::US)
    }
}

impl Keyboard {
    fn with_layout(layout: &'static Layout) -> Keyboard {
        Keyboard { layout, prefix: layout.prefix }
    }

    /// The keyboard with another layout. A prefix key that the user has chosen stays.
    pub(crate) fn moved_to(self, layout: &'static Layout) -> Keyboard {
        let is_chosen = self.prefix != self.layout.prefix;
        if is_chosen { Keyboard { layout, ..self } } else { Keyboard::with_layout(layout) }
    }

    /// The keyboard with another prefix, if that key can be given up.
    pub(crate) fn with_prefix(self, prefix: char) -> Option<Keyboard> {
        let is_needed =
            prefix.is_ascii_alphanumeric() || prefix.is_whitespace() || "]'".contains(prefix);
        (!is_needed && !prefix.is_control()).then_some(Keyboard { prefix, ..self })
    }

    pub(crate) fn with_usual_prefix(self) -> Keyboard {
        Keyboard::with_layout(self.layout)
    }

    /// A prefix key to offer in place of this one, if this one gets in the way.
    pub(crate) fn easier_prefix(self) -> Option<char> {
        // Those are the layouts on which Dyalog's prefix is a function or an accent.
        let is_awkward = !self.layout.dead_keys.is_empty() && self.prefix == self.layout.prefix;
        is_awkward.then_some(self.layout.other_prefix)
    }

    /// The name of the layout: `US`, `UK`, `DE` or `FR`.
    pub fn layout(self) -> &'static str {
        self.layout.name
    }

    /// The key that makes the next key a glyph.
    pub fn prefix(self) -> char {
        self.prefix
    }

    /// Each glyph with a key that gives it. If a glyph or a key comes twice, the first counts.
    fn keys(self) -> impl Iterator<Item = (char, char)> {
        let Keyboard { layout, prefix } = self;
        let own = move || {
            let placed =
                us_keys().filter_map(|(glyph, key)| Some((glyph, layout.key(glyph, key)?)));
            placed.chain(layout.extras.iter().copied())
        };
        // A prefix that the user has chosen changes places with ⋄, so that no glyph loses its key.
        let diamond = layout.key('⋄', BACKTICK).filter(|_| prefix != layout.prefix);
        let swapped = own().map(move |(glyph, key)| match diamond {
            Some(_) if glyph == '⋄' => (glyph, prefix),
            Some(diamond) if key == prefix => (glyph, diamond),
            _ => (glyph, key),
        });
        swapped.chain(own()).chain([('⋄', prefix)])
    }

    /// What a key gives after the prefix key. A blank gives the prefix itself.
    pub fn glyph(self, key: char) -> Option<char> {
        self.keys().chain([(self.prefix, ' ')]).find(|entry| entry.1 == key).map(|entry| entry.0)
    }

    /// If a line ends with the prefix and a key, this gives the byte of the prefix, and the glyph.
    pub fn glyph_at_end(self, line: &str) -> Option<(usize, char)> {
        let (at, key) = line.char_indices().next_back().filter(|last| last.1 != ' ')?;
        Some((line[..at].strip_suffix(self.prefix)?.len(), self.glyph(key)?))
    }

    /// The key that gives a glyph after the prefix key.
    pub fn key_of(self, glyph: char) -> Option<char> {
        self.keys().find(|entry| entry.0 == glyph).map(|entry| entry.1)
    }

    /// Every glyph, once: the functions, then the operators, and then the rest.
    pub fn glyphs(self) -> Vec<Glyph> {
        let mut glyphs: Vec<Glyph> = Vec::new();
        for (name, glyph) in names() {
            if glyphs.iter().all(|listed| listed.glyph != glyph) {
                glyphs.push(Glyph { glyph, name, key: self.key_of(glyph) });
            }
        }
        glyphs
    }

    /// A pair that Tab turns into a glyph. One with the prefix key in it cannot simply be typed.
    pub(crate) fn pair_for(self, glyph: char) -> Option<&'static str> {
        pairs().find(|pair| pair.1 == glyph && !pair.0.contains(self.prefix)).map(|pair| pair.0)
    }

    /// Text as it would be if it had been typed key by key.
    pub fn as_typed(self, text: &str) -> String {
        self.translated(text, true)
    }

    /// Turns the prefixed keys in text that was not typed here, such as a paste, into glyphs. A prefix
    /// may be meant as it is in quotes and comments, or anywhere if APL has a use for it, so those stay.
    pub fn translate(self, text: &str) -> String {
        let is_spare = matches!(lone_word(&self.prefix.to_string()), Some(Lexeme::Glyph(meant))
            if Primitive::find(meant).is_none() && Operator::find(meant).is_none());
        if is_spare { self.translated(text, false) } else { text.into() }
    }

    fn translated(self, text: &str, everywhere: bool) -> String {
        let (mut result, mut rest) = (String::with_capacity(text.len()), text.chars().peekable());
        let mut quoting = Quoting::Code;
        while let Some(mut c) = rest.next() {
            if c == self.prefix
                && (everywhere || quoting == Quoting::Code)
                && let Some(glyph) = rest.peek().and_then(|&key| self.glyph(key))
            {
                rest.next();
                c = glyph;
            }
            quoting = quoting.after(c);
            result.push(c);
        }
        result
    }

    /// The one that an earlier run chose. The layout and the prefix have a file each.
    pub(crate) fn recall(host: &mut dyn Host) -> Option<Keyboard> {
        let folder = host.state_folder()?;
        let mut read =
            |name| String::from_utf8(host.read_file(&format!("{folder}/{name}")).ok()?).ok();
        let layout = read("layout").and_then(|name| Layout::named(name.trim()));
        let usual = layout.map(Keyboard::with_layout);
        let prefix = read("prefix").and_then(|key| key.trim().parse().ok());
        prefix.and_then(|prefix| usual.unwrap_or_default().with_prefix(prefix)).or(usual)
    }

    /// Keeps it for later runs, and tells whether that could be done.
    pub(crate) fn keep(self, host: &mut dyn Host) -> bool {
        let Some(folder) = host.state_folder() else { return false };
        let mut write = |name, setting: &str| {
            host.write_file(&format!("{folder}/{name}"), format!("{setting}\n").as_bytes()).is_ok()
        };
        write("layout", self.layout.name) && write("prefix", &self.prefix.to_string())
    }
}
