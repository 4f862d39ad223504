//! Draws an image in as coarse a way as fits, since that is the easiest to read.
//!
//! ```text
//! · ██·      ▄█    ⣰     two columns for each cell, or two cells to a character,
//! ██████     ▀▀          or, for Booleans, eight
//! ```

use super::letters::{DOTS, Letter, braille};
use crate::view::figure::{Image, Items, Paint};
use crate::view::measure::{clip, width, wrapped};

/// With no colours, these stand for the tones.
const SHADES: [char; 5] = ['·', '░', '▒', '▓', '█'];
const MORE_SHADES: [char; 12] = ['·', ':', '-', '=', '+', '*', '#', '%', '░', '▒', '▓', '█'];

/// `room` is columns and rows.
pub fn rows(image: &Image, frame: usize, room: [usize; 2], is_plain: bool) -> Vec<Vec<Letter>> {
    let mut rows = Vec::new();
    if !image.title.is_empty() {
        rows.push(words(&clip(&image.title, room[0])));
    }
    let legend = legend(image, room[0], is_plain);
    // The frame takes two rows and two columns, and the caption a row.
    let inside = [room[1].saturating_sub(rows.len() + legend.len() + 3).max(2), room[0] - 2];
    let fits = |[down, across]: [usize; 2]| {
        image.grid[0] <= down * inside[0] && image.grid[1] <= across * inside[1]
    };
    let (picture, caption) = if image.grid[0] <= inside[0] && 2 * image.grid[1] <= inside[1] {
        let pair = |&tone: &u8| swatch(image, usize::from(tone), is_plain);
        let rows = image.frame(frame).chunks(image.grid[1]);
        (
            rows.map(|row| row.iter().flat_map(pair).collect()).collect(),
            image.caption(frame, image.block),
        )
    } else {
        let packing = match image.items {
            Items::Booleans if !fits([2, 1]) => [4, 2],
            Items::Booleans => [2, 1],
            _ if is_plain => [1, 1],
            _ => [2, 1],
        };
        packed(image, frame, inside, packing)
    };
    let faint = |glyph| Letter::new(glyph, Paint::Faint);
    let across = vec![faint('─'); picture.first().map_or(0, Vec::len)];
    let framed =
        |left, inside: &[Letter], right| [&[faint(left)], inside, &[faint(right)]].concat();
    rows.push(framed('┌', &across, '┐'));
    rows.extend(picture.iter().map(|row| framed('│', row, '│')));
    rows.push(framed('└', &across, '┘'));
    rows.extend(legend);
    rows.extend(wrapped("", 0, &caption, room[0]).iter().map(|line| words(line)));
    rows
}

/// Puts several cells in each character: `packing` is how many down and across. If they still do
/// not fit, blocks of them are merged first. It gives the caption too, which says so.
fn packed(
    image: &Image,
    frame: usize,
    room: [usize; 2],
    packing: [usize; 2],
) -> (Vec<Vec<Letter>>, String) {
    let needed = [0, 1].map(|axis| image.grid[axis].div_ceil(room[axis] * packing[axis]));
    // A character is twice as high as it is wide.
    let block = image.block_for(needed, 2 * packing[1] / packing[0]);
    let old = image.frame(frame);
    let (cells, [rows, columns]) = image.shrink(block, |i| Ok(old[i])).unwrap_or_default();
    let tone = |row: usize, column: usize| {
        (row < rows && column < columns).then(|| usize::from(cells[row * columns + column]))
    };
    let paint = |row, column| match tone(row, column).map(|tone| image.tones[tone].paint) {
        None | Some(Paint::Faint) => Paint::None,
        Some(paint) => paint,
    };
    let letter = |row: usize, column: usize| match packing {
        [1, 1] => swatch(image, tone(row, column).unwrap_or(0), true)[0],
        [2, 1] => Letter::halves(paint(row, column), paint(row + 1, column)),
        _ => {
            let is_on = |&k: &usize| tone(row + k / 2, column + k % 2) == Some(1);
            let dots = (0..8).filter(is_on).map(|k| DOTS[k / 2][k % 2]).sum();
            Letter::new(braille(dots), image.tones[1].paint)
        }
    };
    let line = |row| (0..columns).step_by(packing[1]).map(|column| letter(row, column)).collect();
    let block = [0, 1].map(|axis| block[axis] * image.block[axis]);
    ((0..rows).step_by(packing[0]).map(line).collect(), image.caption(frame, block))
}

fn words(text: &str) -> Vec<Letter> {
    text.chars().map(|glyph| Letter::new(glyph, Paint::Ink)).collect()
}

/// A cell of one tone, which is two characters so that it is square.
fn swatch(image: &Image, tone: usize, is_plain: bool) -> [Letter; 2] {
    let (paint, count) = (image.tones[tone].paint, image.tones.len());
    let spread = |shades: &[char]| shades[tone * (shades.len() - 1) / (count - 1).max(1)];
    let glyph = match image.items {
        _ if paint == Paint::Faint => return [Letter::new('·', paint), Letter::new(' ', paint)],
        _ if !is_plain => return [Letter::halves(paint, paint); 2],
        Items::Numbers => SHADES[tone * SHADES.len() / count],
        _ if count <= SHADES.len() => spread(&SHADES),
        _ => spread(&MORE_SHADES),
    };
    [Letter::new(glyph, paint); 2]
}

fn legend(image: &Image, room: usize, is_plain: bool) -> Vec<Vec<Letter>> {
    let tones = &image.tones;
    if image.items == Items::Numbers {
        let (low, high) = (&tones[0].meaning, &tones[tones.len() - 1].meaning);
        let length = room.saturating_sub(width(low) + width(high) + 2).clamp(5, 20);
        let scale =
            (0..length).map(|i| swatch(image, i * (tones.len() - 1) / (length - 1), is_plain)[0]);
        return vec![
            [words(&format!("{low} ")), scale.collect(), words(&format!(" {high}"))].concat(),
        ];
    }
    let mut rows: Vec<Vec<Letter>> = Vec::new();
    for (i, tone) in tones.iter().enumerate() {
        let entry =
            [&swatch(image, i, is_plain)[..], &words(&format!(" {}  ", tone.meaning))].concat();
        match rows.last_mut() {
            Some(row) if row.len() + entry.len() <= room => row.extend(entry),
            _ => rows.push(entry),
        }
    }
    rows
}
