//! The table of primitive operators. They call functions, so `runtime/operator` defines them.

use super::Picture;
use crate::array::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperatorKind {
    Reduce,
    ReduceFirst,
    Scan,
    ScanFirst,
    Each,
    Commute,
    Key,
    Outer,
    Inner,
    Jot,
    Behind,
    Rank,
    Over,
    Power,
    At,
    Stencil,
    Variant,
    Spawn,
    IBeam,
}

pub struct Operator {
    pub kind: OperatorKind,
    pub glyph: &'static str,
    /// What it does, or the two things that it does.
    pub name: &'static str,
    /// Its other names, with commas between them.
    pub nicknames: &'static str,
    /// The key that gives it after the prefix key, unless it is on the keyboard already.
    pub key: Option<char>,
    pub operands: usize,
}

const fn operator(
    kind: OperatorKind,
    glyph: &'static str,
    key: char,
    operands: usize,
    name: &'static str,
) -> Operator {
    Operator {
        kind,
        glyph,
        name,
        nicknames: "",
        key: if key == ' ' { None } else { Some(key) },
        operands,
    }
}

pub static OPERATORS: [Operator; 19] = {
    use OperatorKind::*;
    [
        operator(Reduce, "/", ' ', 1, "reduce"),
        operator(ReduceFirst, "⌿", '/', 1, "reduce first"),
        operator(Scan, "\\", ' ', 1, "scan"),
        operator(ScanFirst, "⍀", '.', 1, "scan first"),
        operator(Each, "¨", '1', 1, "each").also("diaeresis"),
        operator(Commute, "⍨", 'T', 1, "commute, constant").also("tilde diaeresis, selfie"),
        operator(Key, "⌸", 'K', 1, "key").also("quad equal"),
        operator(Outer, "∘.", ' ', 2, "outer product"),
        operator(Inner, ".", ' ', 2, "inner product"),
        operator(Jot, "∘", 'j', 2, "beside, bind").also("jot, compose"),
        operator(Behind, "⍛", 'F', 2, "behind").also("jot underbar"),
        operator(Rank, "⍤", 'J', 2, "atop, rank").also("jot diaeresis"),
        operator(Over, "⍥", 'O', 2, "over").also("circle diaeresis"),
        operator(Power, "⍣", 'P', 2, "power").also("star diaeresis, power operator"),
        operator(At, "@", ' ', 2, "at"),
        operator(Stencil, "⌺", '~', 2, "stencil").also("quad diamond"),
        operator(Variant, "⍠", '?', 2, "variant").also("quad colon"),
        operator(Spawn, "&", ' ', 1, "spawn"),
        operator(IBeam, "⌶", '!', 1, "I-beam"),
    ]
};

/// The operands of a call, for [`Operator::words`].
pub struct Operands<'a> {
    /// What to call the left one, as it is applied to the call's own arguments.
    pub f: &'a str,
    /// The same, where it is always given two.
    pub dyadic_f: &'a str,
    pub dyadic_g: &'a str,
    /// Those that are arrays, left and right.
    pub arrays: [Option<&'a Value>; 2],
}

impl Operator {
    const fn also(self, nicknames: &'static str) -> Operator {
        Operator { nicknames, ..self }
    }

    /// The name of what a call does, and a gloss, which may be empty.
    pub fn words(&self, dyadic: bool, operands: Operands) -> (&'static str, String) {
        use OperatorKind::*;
        let Operands { f, dyadic_f: between, dyadic_g: g, arrays } = operands;
        let name = self.name;
        match (self.kind, arrays) {
            (Reduce | ReduceFirst, _) if dyadic => {
                ("windowed reduce", format!("{between} between the items of each window"))
            }
            (Reduce | ReduceFirst, _) => (name, format!("{between} between the items")),
            (Scan | ScanFirst, _) => (name, format!("{between} between the items so far")),
            (Outer, _) => (name, format!("{g} on every pair")),
            (Inner, _) => (name, format!("{g} on each row and column, then {between} between")),
            (Each, _) if dyadic => (name, format!("{f} on each pair of items")),
            (Each, _) => (name, format!("{f} on each item")),
            (Key, _) if dyadic => (name, format!("{between} on each key and its items")),
            (Key, _) => (name, format!("{between} on each value and its places")),
            (Stencil, _) => (name, format!("{between} on each neighbourhood")),
            (Rank, [_, Some(ranks)]) => match ranks.to_integer("") {
                Ok(0) => ("rank", format!("{f} on each scalar")),
                Ok(1) => ("rank", format!("{f} on each row")),
                Ok(2) => ("rank", format!("{f} on each matrix")),
                _ => ("rank", format!("{f} on each cell")),
            },
            (Rank, _) => ("atop", "the right function feeds the left one".into()),
            (Power, [_, Some(times)]) => match times.to_integer("") {
                Ok(n) if n < 0 => (name, format!("the inverse of {f}")),
                Ok(1) => (name, format!("{f} once")),
                _ => (name, format!("{f} {} times", times.first().describe())),
            },
            (Power, _) => (name, format!("{f} until {g} holds")),
            (At, _) => (name, "changes only the chosen items".into()),
            (Commute, [Some(_), _]) => ("constant", "the same whatever the arguments".into()),
            (Commute, _) if dyadic => ("swap (commute)", "the arguments change sides".into()),
            (Commute, _) => ("self (commute)", "the argument goes on both sides".into()),
            (Jot, [None, None]) => {
                ("beside (after)", "the right function prepares the right argument".into())
            }
            (Jot, _) => ("bind", "one argument is fixed".into()),
            (Behind, _) => {
                ("behind (before)", "the left function prepares the left argument".into())
            }
            (Over, _) => (name, "the right function prepares each argument".into()),
            (Variant | Spawn | IBeam, _) => (name, String::new()),
        }
    }

    pub fn find(glyph: char) -> Option<&'static Operator> {
        OPERATORS.iter().find(|operator| operator.glyph.chars().eq([glyph]))
    }

    /// How `]explain` draws a call of the function that it makes.
    pub fn picture(&self) -> Option<Picture> {
        match self.kind {
            OperatorKind::Reduce | OperatorKind::ReduceFirst => Some(Picture::Between),
            OperatorKind::Scan | OperatorKind::ScanFirst => Some(Picture::Running),
            OperatorKind::Outer => Some(Picture::Table),
            OperatorKind::Inner => Some(Picture::Pairings),
            OperatorKind::Key => Some(Picture::Groups),
            OperatorKind::Stencil => Some(Picture::Neighbours),
            _ => None,
        }
    }

    pub fn of(kind: OperatorKind) -> &'static Operator {
        &OPERATORS[kind as usize]
    }
}
