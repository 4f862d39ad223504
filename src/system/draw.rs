//! `⎕DRAW`: shows a table of shapes, each of which is a row such as this one.
//!
//! ```text
//! 'rect'  (0 0 80 30)  'navy'  'Deal'  'DEAL 5'
//!  kind    place        colour  text    the line that a click enters
//! ```

use super::answer;
use crate::array::{Value, counted};
use crate::base::error::{Error, Result, excerpt};
use crate::base::limits;
use crate::runtime::{Arguments, Context, Reply};
use crate::view::Figure;
use crate::view::figure::{CELL, Content, Geometry, Paint, Point, Shape, legible};
use crate::view::measure::width;

/// The most shapes in a drawing, and the most numbers and characters in all their places and texts.
const MOST_SHAPES: usize = 100_000;
const MOST_ITEMS: u64 = 1_000_000;

/// No position or size may be more than this.
const FARTHEST: f64 = 1e6;

/// How many shapes back a text looks for what it is written on.
const LOOK_BACK: usize = 200;

const EXAMPLE: &str = "A row is like 'circle' (50 50 40) 'red'. ]help ⎕DRAW has more.";

pub fn draw(context: &mut dyn Context, Arguments { left, right }: Arguments) -> Result<Reply> {
    let is_shown = context.shows_drawings();
    if left.is_none() && right.rank() == 1 {
        if right.is_empty() {
            return answer(is_shown);
        } else if right.len() == 6 && right.to_text("").is_ok_and(|text| text == "clicks") {
            return answer(is_shown && context.host().takes_clicks());
        }
    }
    let mut figure = drawing(&right)?;
    figure.name = left.map(|name| name.to_text("the name on the left of ⎕DRAW")).transpose()?;
    context.draw(figure)?;
    Ok(Reply::Shy(is_shown.into()))
}

/// The table is a matrix, a vector of rows, or one row alone.
pub fn drawing(table: &Value) -> Result<Figure> {
    let is_one_row = table.rank() == 1 && !table.is_empty() && table.first().ty().is_char();
    let count = if is_one_row { 1 } else { table.tally() };
    if table.rank() > 2 || table.is_simple() && !table.is_empty() {
        let message = format!(
            "a drawing is a table with a row for each shape, but this is {}",
            table.describe()
        );
        return Err(Error::shape(table.rank() > 2, message).with_hint(EXAMPLE));
    }
    let too_much = || {
        Error::limit(format!(
            "a drawing can have {MOST_SHAPES} shapes, with {MOST_ITEMS} numbers and characters"
        ))
    };
    if count > MOST_SHAPES {
        return Err(too_much());
    }
    let (mut shapes, mut items) = (Vec::new(), 0);
    for i in 0..count {
        limits::poll_at(i)?;
        let row = match (table, table.shape()) {
            (Value::Array(matrix), &[_, columns]) => matrix.cell(i, &[columns])?,
            _ if is_one_row => table.clone(),
            _ => table.get(i),
        };
        let in_row = |mut error: Error| {
            error.message = format!("shape {} of {count}: {}", i + 1, error.message);
            error
        };
        if row.rank() != 1 || row.is_simple() || !(2..=5).contains(&row.len()) {
            let message = format!(
                "it needs a kind, a place, and at most three more items, but is {}",
                row.describe()
            );
            return Err(in_row(Error::length(message).with_hint(EXAMPLE)));
        }
        items += row.items().map(|item| size(&item)).sum::<u64>();
        if items > MOST_ITEMS {
            return Err(too_much());
        }
        add(&mut shapes, &row).map_err(in_row)?;
        // Each line of a text is a shape too.
        if shapes.len() > 2 * MOST_SHAPES {
            return Err(too_much());
        }
    }
    Ok(Figure::new(Content::Shapes(shapes)))
}

/// How many numbers or characters an item of a row has. A line of text counts even if it is empty.
fn size(item: &Value) -> u64 {
    match item.is_simple() {
        true => item.len().max(item.tally()) as u64,
        false => item.items().map(|part| 1 + part.len() as u64).sum(),
    }
}

/// An item that is left out, is empty, or is only the fill that `↑` has put in, says nothing.
fn given(row: &Value, column: usize) -> Option<Value> {
    let item = (column < row.len()).then(|| row.get(column))?;
    let is_blank = item.items().all(|it| it.as_char() == Some(' '));
    (!is_blank).then_some(item)
}

fn add(shapes: &mut Vec<Shape>, row: &Value) -> Result<()> {
    let kind = row.get(0).to_text("its kind").map_err(|error| error.with_hint(EXAMPLE))?;
    let geometry = geometry(&kind.trim().to_lowercase(), &place(&row.get(1))?)?;
    let [paint, edge, ink] = given(row, 2).map_or(Ok([None; 3]), |it| paints(&it))?;
    let lines = given(row, 3).map_or(Ok(Vec::new()), |it| text(&it))?;
    let line = given(row, 4).map(|it| it.to_text("its line of APL")).transpose()?;
    if line.as_ref().is_some_and(|line| legible(line) != *line) {
        return Err(Error::domain("its APL must be one line, with no control characters"));
    }
    let start = shapes.len();
    if let Geometry::Text { corner: [x, y], height, .. } = geometry {
        let paint = paint
            .unwrap_or_else(|| ground(shapes, [x + height / 4.0, y + height / 2.0]).contrast());
        let one = |(i, words): (usize, &String)| {
            Shape::text(words, [x, y + i as f64 * height], [0.0; 2], height, paint)
        };
        shapes.extend(lines.iter().enumerate().map(one));
    } else {
        let is_line = matches!(geometry, Geometry::Line(_));
        // With no colour at all, a rectangle or a circle is an outline.
        let outline = if paint.is_none() && !is_line { Paint::Ink } else { Paint::None };
        let paint = paint.unwrap_or(if is_line { Paint::Ink } else { Paint::None });
        shapes.push(Shape { geometry, paint, edge: edge.unwrap_or(outline), line: None });
        let [low, high] = shapes[start].bounds();
        let [x, y] = [0, 1].map(|axis| (low[axis] + high[axis]) / 2.0);
        let inside = if is_line || paint == Paint::None { ground(shapes, [x, y]) } else { paint };
        let widest = lines.iter().map(|words| width(words)).max().unwrap_or(0) as f64;
        let fitting =
            (1.8 * (high[0] - low[0]) / widest).min((high[1] - low[1]) / lines.len() as f64);
        let height = if is_line { CELL[1] } else { fitting.clamp(CELL[1] / 2.0, CELL[1]) };
        let top = y - height * lines.len() as f64 / 2.0;
        let ink = ink.unwrap_or(inside.contrast());
        let one = |(i, words): (usize, &String)| {
            Shape::text(words, [x, top + i as f64 * height], [0.5, 0.0], height, ink)
        };
        shapes.extend(lines.iter().enumerate().map(one));
    }
    let line = line.map(std::rc::Rc::from);
    shapes[start..].iter_mut().for_each(|shape| shape.line = line.clone());
    Ok(())
}

/// The paint of the topmost rectangle or circle at a point.
fn ground(shapes: &[Shape], point: Point) -> Paint {
    let covers = |shape: &&Shape| match shape.geometry {
        _ if shape.paint == Paint::None => false,
        Geometry::Circle { centre, radius } => {
            (point[0] - centre[0]).hypot(point[1] - centre[1]) <= radius
        }
        Geometry::Rectangle { corner, size, .. } => {
            [0, 1].iter().all(|&axis| (0.0..=size[axis]).contains(&(point[axis] - corner[axis])))
        }
        _ => false,
    };
    shapes.iter().rev().take(LOOK_BACK).find(covers).map_or(Paint::None, |shape| shape.paint)
}

fn place(numbers: &Value) -> Result<Vec<f64>> {
    let number = |item: Value| match item.as_real() {
        Some(x) if x.abs() <= FARTHEST => Ok(x),
        _ => Err(Error::domain(format!(
            "its place must be numbers from ¯1E6 to 1E6, but has {}",
            item.describe()
        ))),
    };
    numbers.items().map(number).collect()
}

fn geometry(kind: &str, place: &[f64]) -> Result<Geometry> {
    let needs = match (kind, place) {
        ("rect" | "rectangle" | "circle" | "text", [_, _, sizes @ ..])
            if sizes.iter().any(|&it| it < 0.0) =>
        {
            return Err(Error::domain("its size cannot be negative"));
        }
        ("rect" | "rectangle", &[x, y, width, height, ref rest @ ..]) if rest.len() < 2 => {
            let rounding = rest.first().copied().unwrap_or(0.0);
            return Ok(Geometry::Rectangle { corner: [x, y], size: [width, height], rounding });
        }
        ("circle", &[x, y, radius]) => return Ok(Geometry::Circle { centre: [x, y], radius }),
        ("line", [_, _, _, _, ..]) if place.len().is_multiple_of(2) => {
            return Ok(Geometry::Line(place.as_chunks().0.to_vec()));
        }
        ("text", &[x, y, ref rest @ ..]) if rest.len() < 2 => {
            let height = rest.first().copied().unwrap_or(CELL[1]);
            return Ok(Geometry::Text { corner: [x, y], height, hold: 0.0, text: String::new() });
        }
        ("rect" | "rectangle", _) => "x y width height, and perhaps a radius for its corners",
        ("circle", _) => "x y radius",
        ("line", _) => "x y for each of two or more points",
        ("text", _) => "x y, and perhaps a height",
        _ => {
            let message =
                format!("its kind must be rect, circle, line or text, but is '{}'", excerpt(kind));
            return Err(Error::domain(message));
        }
    };
    Err(Error::length(format!(
        "the place of a {kind} is {needs}, but this has {}",
        counted(place.len(), "number")
    )))
}

/// The colours of the inside, the edge and the label, as far as they are given.
fn paints(colours: &Value) -> Result<[Option<Paint>; 3]> {
    if colours.is_simple() {
        return Ok([Some(paint(colours)?), None, None]);
    }
    if colours.len() > 3 {
        let message = format!(
            "it can have three colours, for its inside, edge and text, but has {}",
            colours.len()
        );
        return Err(Error::length(message));
    }
    let [inside, edge, label] =
        [0, 1, 2].map(|i| given(colours, i).map(|it| paint(&it)).transpose());
    Ok([inside?, edge?, label?])
}

fn paint(colour: &Value) -> Result<Paint> {
    let refusal = |what: String| {
        Error::domain(format!("{what} is not a colour")).with_hint(
            "A colour is a name such as 'navy', a code such as '#ff8800', or red, green and blue from 0 to 255.",
        )
    };
    if colour.len() > 100 || colour.rank() > 1 {
        return Err(refusal(colour.describe()));
    }
    if let Ok(name) = colour.to_text("") {
        if name.trim() == "none" {
            return Ok(Paint::None);
        }
        let unknown = |_| refusal(format!("'{}'", excerpt(&name)));
        let parts = csscolorparser::parse(&name).map_err(unknown)?.to_rgba8();
        return Ok(if parts[3] == 0 { Paint::None } else { Paint::Colour(parts) });
    }
    let part =
        |item: Value| item.as_real().filter(|x| (0.0..=255.0).contains(x)).map(|x| x.round() as u8);
    match colour.items().map(part).collect::<Option<Vec<u8>>>().as_deref() {
        Some(&[r, g, b]) => Ok(Paint::Colour([r, g, b, u8::MAX])),
        _ => Err(refusal(colour.describe())),
    }
}

/// The lines of a text. Numbers are formatted as usual.
fn text(text: &Value) -> Result<Vec<String>> {
    if text.ty().is_number() {
        return crate::display::lines(text, Default::default());
    }
    let lines = text.to_lines("its text")?;
    Ok(lines.iter().flat_map(|line| line.split('\n')).map(|line| line.trim_end().into()).collect())
}
