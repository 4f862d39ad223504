//! `]view`: gives each item of an array a colour.

use super::Numbers;
use crate::array::Value;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::display::number;
use crate::view::figure::{Image, Items, Paint, Plot, Tone, legible};

const MOST_FRAMES: usize = 1000;

/// The most rows and columns of cells in a frame. A larger array has a block of items in each.
const LARGEST: [usize; 2] = [440, 640];

/// The most cells in all the frames, and the most runs of one tone, which is what SVG has to list.
const MOST_CELLS: usize = 16_000_000;
const MOST_RUNS: usize = 250_000;

const MOST_LABELS: usize = 2000;

/// How many tones a scale has, and how many whole numbers can each have a place in the legend.
const SCALE: usize = 64;
const FEW: usize = 10;

const TRUE: Paint = Paint::Colour([31, 132, 204, 255]);

/// Gives the tone of an array's `i`th item.
type Chooser = Box<dyn Fn(usize) -> u8>;

pub fn image(array: &Value, title: &str, origin: usize) -> Result<Image> {
    let (frames, grid) = match *array.shape() {
        _ if array.is_empty() => {
            return Err(Error::domain(format!("there is nothing to see in {}", array.describe())));
        }
        [] | [_] => (1, [1, array.len()]),
        [rows, columns] => (1, [rows, columns]),
        [frames @ ..=MOST_FRAMES, rows, columns] => (frames, [rows, columns]),
        [frames, _, _] => {
            let message =
                format!("an animation can have {MOST_FRAMES} frames, but this has {frames}");
            return Err(Error::limit(message).with_hint("The first axis counts the frames."));
        }
        _ => {
            let message = format!("]view shows up to three axes, but this is {}", array.describe());
            return Err(Error::rank(message).with_hint(",[1 2] makes one axis of the first two."));
        }
    };
    let (items, tones, tone) =
        if array.ty().is_char() { characters(array)? } else { numbers(array)? };
    let is_labelled = array.len() <= MOST_LABELS && items != Items::Booleans;
    let labels =
        if is_labelled { array.items().map(|item| label(&item, 3)).collect() } else { Vec::new() };
    let (title, shape) = (legible(title), array.shape().to_vec());
    let mut image = Image {
        title,
        shape,
        items,
        origin,
        tones,
        grid,
        block: [1, 1],
        cells: Vec::new(),
        labels,
    };

    let side = (array.len().div_ceil(MOST_CELLS) as f64).sqrt().ceil() as usize;
    let block = image.block_for(
        [0, 1].map(|axis| grid[axis].div_ceil(LARGEST[axis]).max(side.min(grid[axis]))),
        1,
    );
    merge(&mut image, frames, block, tone)?;
    while image
        .cells
        .chunks(image.grid[1])
        .map(|row| row.chunk_by(PartialEq::eq).count())
        .sum::<usize>()
        > MOST_RUNS
    {
        let (cells, block) = (std::mem::take(&mut image.cells), image.grid.map(|len| len.min(2)));
        merge(&mut image, frames, block, |i| cells[i])?;
    }
    Ok(image)
}

/// Makes each `block` of every frame into one cell.
fn merge(
    image: &mut Image,
    frames: usize,
    block: [usize; 2],
    tone: impl Fn(usize) -> u8,
) -> Result<()> {
    let (size, mut grid) = (image.grid[0] * image.grid[1], image.grid);
    for start in (0..frames).map(|frame| frame * size) {
        let cells;
        (cells, grid) =
            image.shrink(block, |i| limits::poll_at(start + i).map(|()| tone(start + i)))?;
        image.cells.extend(cells);
    }
    (image.grid, image.block) = (grid, [0, 1].map(|axis| image.block[axis] * block[axis]));
    if block != [1, 1] {
        image.labels.clear();
    }
    Ok(())
}

/// A whole number is given in full, and a fraction to so many digits.
fn label(item: &Value, digits: usize) -> String {
    match item.as_real() {
        Some(x) => number(x, if x == x.floor() || x.abs() >= 1000.0 { 10 } else { digits }),
        None => legible(&String::from_iter(item.as_char())),
    }
}

fn numbers(array: &Value) -> Result<(Items, Vec<Tone>, Chooser)> {
    let all = Numbers::all(array, "an array to view")?;
    let Numbers { low, high, are_whole, .. } = all;
    let meaning = |x: f64| label(&x.into(), 4);
    if are_whole && low >= 0.0 && high <= 1.0 {
        let tones = [(Paint::Faint, "0"), (TRUE, "1")]
            .map(|(paint, it)| Tone { paint, meaning: it.into() });
        return Ok((Items::Booleans, tones.into(), Box::new(move |i| all.get(i) as u8)));
    }
    // Halves cannot overflow.
    let half_range = high / 2.0 - low / 2.0;
    let (items, count) = match half_range {
        0.0 => (Items::Wholes, 1),
        _ if are_whole && high - low < FEW as f64 => (Items::Wholes, (high - low) as usize + 1),
        _ => (Items::Numbers, SCALE),
    };
    let last = (count - 1) as f64;
    let tone = |i: usize| Tone {
        paint: Paint::of(colorous::VIRIDIS.eval_continuous(i as f64 / last.max(1.0))),
        // A scale's legend shows only its ends.
        meaning: meaning(if i == count - 1 { high } else { low + i as f64 }),
    };
    let tones = (0..count).map(tone).collect();
    let chooser = move |i| ((all.get(i) / 2.0 - low / 2.0) / half_range * last).round() as u8;
    Ok((items, tones, Box::new(chooser)))
}

fn characters(array: &Value) -> Result<(Items, Vec<Tone>, Chooser)> {
    let mut all: Vec<Option<char>> = Vec::new();
    for (i, character) in array.items().map(|item| item.as_char()).enumerate() {
        limits::poll_at(i)?;
        if let Err(place) = all.binary_search(&character) {
            all.insert(place, character);
        }
        if all.len() > FEW {
            let message =
                format!("]view can tell {FEW} different characters apart, but this has more");
            return Err(Error::limit(message).with_hint("⎕UCS gives their numbers."));
        }
    }
    let tone = |(&character, colour)| Tone {
        paint: if character == Some(' ') { Paint::Faint } else { Paint::of(colour) },
        meaning: legible(&format!("'{}'", String::from_iter(character))),
    };
    let (tones, array) = (all.iter().zip(Plot::COLOURS).map(tone).collect(), array.clone());
    let chooser = move |i| all.binary_search(&array.get(i).as_char()).unwrap_or(0) as u8;
    Ok((Items::Characters, tones, Box::new(chooser)))
}
