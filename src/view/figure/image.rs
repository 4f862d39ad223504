//! An array as a grid of colours. Each plane of a rank-3 array is a frame of an animation.

use super::Paint;
use crate::array::describe_shape;
use crate::base::error::Result;

#[derive(Clone)]
pub struct Image {
    pub title: String,
    /// The array's own shape.
    pub shape: Vec<usize>,
    pub items: Items,
    /// `⎕IO`, which frames are numbered from.
    pub origin: usize,
    /// The colours, from that of the lowest number to that of the highest.
    pub tones: Vec<Tone>,
    /// How many rows and columns of cells a frame has.
    pub grid: [usize; 2],
    /// How many rows and columns of the array each cell stands for.
    pub block: [usize; 2],
    /// Which of the tones each cell has, in ravel order.
    pub cells: Vec<u8>,
    /// The items themselves, if they are few enough to be written in their cells.
    pub labels: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Items {
    Booleans,
    /// A few whole numbers, each with a tone of its own.
    Wholes,
    /// Numbers on a scale.
    Numbers,
    Characters,
}

#[derive(Clone)]
pub struct Tone {
    pub paint: Paint,
    /// What it stands for.
    pub meaning: String,
}

impl Image {
    pub fn frames(&self) -> usize {
        if self.shape.len() == 3 { self.shape[0] } else { 1 }
    }

    pub fn frame(&self, frame: usize) -> &[u8] {
        let size = self.grid[0] * self.grid[1];
        &self.cells[frame * size..][..size]
    }

    /// Such as "shape 9 900 900, frame 2; each cell is 2×2 items", for cells that stand for a `block`.
    pub fn caption(&self, frame: usize, block: [usize; 2]) -> String {
        let mut caption = format!("shape {}", describe_shape(&self.shape));
        if self.shape.len() == 3 {
            caption += &format!(", frame {}", frame + self.origin);
        }
        if block != [1, 1] {
            caption +=
                &format!("; each cell is {} items", describe_shape(&block).replace(' ', "×"));
        }
        caption
    }

    /// A block that is no smaller than is `needed`, and is `tall` times as high as it is wide so
    /// that squares stay square. But a long thin array keeps a few cells across it.
    pub fn block_for(&self, needed: [usize; 2], tall: usize) -> [usize; 2] {
        let side = needed[0].div_ceil(tall).max(needed[1]);
        [(0, tall * side), (1, side)]
            .map(|(axis, block)| block.min(self.grid[axis] / 8).max(needed[axis]))
    }

    /// The cells of one frame with a `block` of them made into one, and how many there are then.
    /// `tone` gives the tone of each of the old cells.
    pub fn shrink(
        &self,
        block: [usize; 2],
        mut tone: impl FnMut(usize) -> Result<u8>,
    ) -> Result<(Vec<u8>, [usize; 2])> {
        let [rows, columns] = self.grid;
        let grid = [rows.div_ceil(block[0]), columns.div_ceil(block[1])];
        let mut blocks = vec![Block::default(); grid[0] * grid[1]];
        for row in 0..rows {
            for (k, one) in blocks[row / block[0] * grid[1]..][..grid[1]].iter_mut().enumerate() {
                for column in k * block[1]..columns.min((k + 1) * block[1]) {
                    one.last = tone(row * columns + column)?;
                    one.sum += u64::from(one.last);
                    one.count += 1;
                }
            }
        }
        let overall = blocks.iter().map(|it| it.sum).sum::<u64>() as f64 / (rows * columns) as f64;
        let merged = |it: &Block| {
            let mean = it.sum as f64 / it.count as f64;
            match self.items {
                // So a few 1s among 0s can still be seen, and so can a few 0s among 1s.
                Items::Booleans => u8::from(mean > 0.0 && mean >= overall),
                Items::Characters => it.last,
                _ => mean.round() as u8,
            }
        };
        Ok((blocks.iter().map(merged).collect(), grid))
    }
}

#[derive(Clone, Default)]
struct Block {
    sum: u64,
    count: u64,
    last: u8,
}
