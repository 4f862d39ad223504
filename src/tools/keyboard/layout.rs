//! The physical keyboards, and where Dyalog puts the glyphs on each.
//!
//! A glyph is declared with its key on a US keyboard. On another, it is on the key in the same
//! place, unless the layout says that it has moved.

use super::BACKTICK;

#[derive(Debug, PartialEq, Eq)]
pub struct Layout {
    pub name: &'static str,
    /// The prefix key, until the user chooses another.
    pub prefix: char,
    /// A prefix key to suggest in its place.
    pub other_prefix: char,
    /// How far each row is indented, and its keys with and without Shift.
    pub rows: [(usize, &'static str, &'static str); 4],
    /// The glyphs that are not in their US place, each with its key.
    moved: &'static [(char, char)],
    /// What some other keys give, each with its key.
    pub extras: &'static [(char, char)],
    /// The keys that type nothing until another follows, since they are accents.
    pub dead_keys: &'static str,
}

pub static LAYOUTS: [&Layout; 4] = [&US, &UK, &DE, &FR];

pub static US: Layout = Layout {
    name: "US",
    prefix: BACKTICK,
    other_prefix: '§',
    rows: [
        (0, "~!@#$%^&*()_+", "`1234567890-="),
        (3, "QWERTYUIOP{}|", "qwertyuiop[]\\"),
        (5, "ASDFGHJKL:\"", "asdfghjkl;'"),
        (7, "ZXCVBNM<>?", "zxcvbnm,./"),
    ],
    moved: &[],
    extras: &[],
    dead_keys: "",
};

static UK: Layout = Layout {
    name: "UK",
    prefix: BACKTICK,
    other_prefix: '¬',
    rows: [
        (0, "¬!\"£$%^&*()_+", "`1234567890-="),
        (3, "QWERTYUIOP{}", "qwertyuiop[]"),
        (5, "ASDFGHJKL:@~", "asdfghjkl;'#"),
        (2, "|ZXCVBNM<>?", "\\zxcvbnm,./"),
    ],
    moved: &[('⊢', '\\'), ('⊣', '|')],
    extras: &[],
    dead_keys: "",
};

static DE: Layout = Layout {
    name: "DE",
    prefix: '<',
    other_prefix: '°',
    rows: [
        (0, "°!\"§$%&/()=?`", "^1234567890ß´"),
        (3, "QWERTZUIOPÜ*", "qwertzuiopü+"),
        (5, "ASDFGHJKLÖÄ'", "asdfghjklöä#"),
        (2, ">YXCVBNM;:_", "<yxcvbnm,.-"),
    ],
    moved: &[('⊢', '<'), ('⊣', '>')],
    // On Linux, ´ and a blank type a quote.
    extras: &[('#', '#'), ('÷', '\'')],
    dead_keys: "^´`",
};

static FR: Layout = Layout {
    name: "FR",
    prefix: BACKTICK,
    other_prefix: '²',
    rows: [
        // Dyalog has ⌺ on Shift and ², which types ~ on Linux and nothing on Windows.
        (0, "~1234567890°+", "²&é\"'(-è_çà)="),
        (3, "AZERTYUIOP¨£", "azertyuiop^$"),
        (5, "QSDFGHJKLM%µ", "qsdfghjklmù*"),
        (2, ">WXCVBN?./§", "<wxcvbn,;:!"),
    ],
    moved: &[
        ('÷', ')'),
        ('×', '='),
        ('⍬', '°'),
        ('⍺', 'a'),
        ('⍙', '£'),
        ('?', 'q'),
        ('|', 'm'),
        ('⍎', '%'),
        ('⍕', 'µ'),
        ('⊢', '<'),
        ('⊣', '>'),
        ('≡', ','),
        ('≢', ';'),
        ('⍪', '?'),
        ('⍝', '.'),
        ('⌿', '/'),
        ('⍀', '!'),
        ('⍠', '§'),
        // Dyalog gives ! no key here, and leaves this key free.
        ('!', ':'),
    ],
    // The last two are ways round the dead keys.
    extras: &[('[', 'ù'), (']', '*'), ('←', '['), ('⍞', '{')],
    dead_keys: "^¨",
};

impl Layout {
    pub fn named(name: &str) -> Option<&'static Layout> {
        let name = if name.eq_ignore_ascii_case("GB") { UK.name } else { name };
        LAYOUTS.into_iter().find(|layout| layout.name.eq_ignore_ascii_case(name))
    }

    /// The key of a glyph, given its key on a US keyboard.
    pub fn key(&self, glyph: char, us_key: char) -> Option<char> {
        let moved = self.moved.iter().find(|moved| moved.0 == glyph);
        moved.map(|moved| moved.1).or_else(|| self.key_in_place_of(us_key))
    }

    fn key_in_place_of(&self, us_key: char) -> Option<char> {
        let [top, upper, home, bottom] = [0, 1, 2, 3].map(|row| (US.rows[row], self.rows[row]));
        let from_left = [top, upper, home].into_iter().flat_map(|(us, own)| {
            us.1.chars().zip(own.1.chars()).chain(us.2.chars().zip(own.2.chars()))
        });
        // A European keyboard has one more key at the left of its bottom row.
        let (us, own) = bottom;
        let from_right = [(us.1, own.1), (us.2, own.2)]
            .into_iter()
            .flat_map(|(us, own)| us.chars().rev().zip(own.chars().rev()));
        from_left.chain(from_right).find(|pair| pair.0 == us_key).map(|pair| pair.1)
    }
}
