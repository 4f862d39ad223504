//! Characters with colours, and the escape sequences that a terminal wants for them.

use anstyle::{AnsiColor, Color, RgbColor, Style};

use crate::view::figure::Paint;

/// How many colours a terminal has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Colours {
    /// Shades and marks take their place.
    None,
    /// The 256 that nearly every terminal has.
    Indexed,
    /// Any red, green and blue.
    Any,
}

#[derive(Clone, Copy)]
pub struct Letter {
    pub glyph: char,
    pub ink: Paint,
    pub paper: Paint,
}

impl Letter {
    pub fn new(glyph: char, ink: Paint) -> Letter {
        Letter { glyph, ink, paper: Paint::None }
    }

    /// A cell whose halves have two paints, either of which may be none.
    pub fn halves(top: Paint, bottom: Paint) -> Letter {
        match (top, bottom) {
            (Paint::None, Paint::None) => Letter::new(' ', Paint::Ink),
            // The paper too, since some fonts leave gaps between their blocks.
            (Paint::Colour(_), _) if top == bottom => Letter { glyph: '█', ink: top, paper: top },
            _ if top == bottom => Letter::new('█', top),
            (Paint::None | Paint::Colour(_), Paint::Ink) | (Paint::None, _) => {
                Letter { glyph: '▄', ink: bottom, paper: top }
            }
            _ => Letter { glyph: '▀', ink: top, paper: bottom },
        }
    }
}

/// The bit of a braille character for each of its dots, by row and column.
pub const DOTS: [[u8; 2]; 4] = [[1, 8], [2, 16], [4, 32], [64, 128]];

pub fn braille(dots: u8) -> char {
    char::from_u32(0x2800 + u32::from(dots)).filter(|_| dots != 0).unwrap_or(' ')
}

pub fn line(row: &[Letter], colours: Colours) -> String {
    let style = |letter: &Letter| match colours {
        Colours::None => Style::new(),
        _ if letter.glyph == ' ' && letter.paper == Paint::None => Style::new(),
        _ => style(letter, colours),
    };
    let mut line = String::new();
    for run in row.chunk_by(|a, b| style(a) == style(b)) {
        let (text, style) = (run.iter().map(|it| it.glyph).collect::<String>(), style(&run[0]));
        line += &format!("{style}{text}{style:#}");
    }
    line.trim_end().into()
}

fn style(letter: &Letter, colours: Colours) -> Style {
    let colour = |paint| {
        let Paint::Colour([r, g, b, _]) = paint else { return None };
        Some(match colours {
            Colours::Any => Color::Rgb(RgbColor(r, g, b)),
            _ => Color::Ansi256(anstyle_lossy::rgb_to_xterm(RgbColor(r, g, b))),
        })
    };
    match (letter.ink, letter.paper) {
        (Paint::Faint, Paint::None) => Style::new().dimmed(),
        // A terminal's own red suits its background.
        (Paint::Colour([255, 0, 0, _]), Paint::None) => AnsiColor::Red.on_default(),
        (ink, paper) => Style::new().fg_color(colour(ink)).bg_color(colour(paper)),
    }
}
