//! Draws figures as SVG. It has no script and no style sheet, so it is the same in a file.

use std::fmt::Write;

use super::markup::{Html, text};
use crate::view::Figure;
use crate::view::figure::{
    Content, Geometry, Image, Items, Paint, Point, Shape, box_round, extent, legible,
};
use crate::view::measure::{clip, width};

const PLOT_SIZE: Point = [680.0, 400.0];

/// The most room for the cells of an image, and the most for one of them.
const IMAGE_SIZE: Point = [640.0, 440.0];
const LARGEST_CELL: f64 = 40.0;

/// The height of the letters round an image.
const SMALL: f64 = 16.0;

/// Room all round, for edges that are half outside their shapes.
const MARGIN: f64 = 4.0;

/// Shapes that are no farther apart than this count as touching.
const NEAR: f64 = 5.0;

impl Figure {
    /// The figure as an SVG file, on white. An animation plays by itself.
    pub fn to_svg(&self) -> String {
        element(self, true).into_string() + "\n"
    }
}

pub fn element(figure: &Figure, is_file: bool) -> Html {
    let (body, [low, high], name) = match &*figure.content {
        Content::Plot(plot) => {
            let name =
                format!("{} A plot of {} against {}", plot.title, plot.y.label, plot.x.label);
            (shapes(&plot.lay_out(PLOT_SIZE, false)), [[0.0; 2], PLOT_SIZE], name)
        }
        Content::Image(it) => {
            let (body, size) = image(it, figure);
            (
                body,
                [[0.0; 2], size],
                format!("{} An array in colours, {}", it.title, it.caption(0, it.block)),
            )
        }
        Content::Shapes(all) => (shapes(all), extent(all), "A drawing".into()),
    };
    let corner = low.map(|at| at - MARGIN);
    let size = [0, 1].map(|axis| high[axis] + MARGIN - corner[axis]);
    let paper = Shape::rectangle(corner, size, Paint::Colour([255; 4]));
    let paper = if is_file { shape(&paper) } else { Html::default() };
    let has_buttons =
        matches!(&*figure.content, Content::Shapes(all) if all.iter().any(|it| it.line.is_some()));
    (paper + body).within_with(
        "svg",
        &[
            ("xmlns", "http://www.w3.org/2000/svg"),
            ("viewBox", &[corner, size].map(|pair| pair.map(short).join(" ")).join(" ")),
            ("width", &short(size[0])),
            ("height", &short(size[1])),
            ("role", if has_buttons { "group" } else { "img" }),
            ("aria-label", legible(&name).trim()),
            ("font-family", "DejaVu Sans Mono, monospace"),
            ("color", if is_file { "#222" } else { "inherit" }),
        ],
    )
}

/// A number to two places, which is as fine as anyone can see.
fn short(x: f64) -> String {
    ((x * 100.0).round() / 100.0 + 0.0).to_string()
}

fn colour(paint: Paint) -> String {
    match paint {
        Paint::None => "none".into(),
        Paint::Ink => "currentColor".into(),
        // This grey shows faintly on both light and dark.
        Paint::Faint => "rgba(128,128,128,0.2)".into(),
        Paint::Colour([r, g, b, u8::MAX]) => format!("#{r:02x}{g:02x}{b:02x}"),
        Paint::Colour([r, g, b, a]) => format!("rgba({r},{g},{b},{})", short(f64::from(a) / 255.0)),
    }
}

fn empty(element: &'static str, attributes: &[(&'static str, &str)]) -> Html {
    Html::default().within_with(element, attributes)
}

/// Shapes that come together, touch, and carry the same line are one button.
fn shapes(all: &[Shape]) -> Html {
    let group = |group: &[Shape]| {
        let is_line = |it: &Shape| matches!(it.geometry, Geometry::Line(_));
        let alike = group.chunk_by(|a, b| is_line(a) && is_line(b) && a.paint == b.paint);
        let drawn: Html =
            alike.map(|run| if is_line(&run[0]) { lines(run) } else { shape(&run[0]) }).collect();
        let Some(line) = &group[0].line else { return drawn };
        (drawn + text(line).within("title")).within_with("g", &[("data-line", line)])
    };
    let mut so_far: Option<[Point; 2]> = None;
    let is_same_button = |a: &Shape, b: &Shape| {
        let (old, new) = (so_far.take().unwrap_or_else(|| a.bounds()), b.bounds());
        let is_near = |axis: usize| {
            new[0][axis] <= old[1][axis] + NEAR && old[0][axis] <= new[1][axis] + NEAR
        };
        let is_same = a.line == b.line && (a.line.is_none() || is_near(0) && is_near(1));
        so_far = is_same.then(|| box_round([old, new].into_iter().flatten()));
        is_same
    };
    all.chunk_by(is_same_button).map(group).collect()
}

/// Lines of one colour are one path, since a dense plot has thousands.
fn lines(run: &[Shape]) -> Html {
    let mut path = String::new();
    for one in run {
        let Geometry::Line(points) = &one.geometry else { continue };
        for (i, &[x, y]) in points.iter().enumerate() {
            _ = write!(path, "{}{} {}", if i == 0 { 'M' } else { ' ' }, short(x), short(y));
        }
    }
    empty(
        "path",
        &[
            ("d", &path),
            ("fill", "none"),
            ("stroke", &colour(run[0].paint)),
            ("stroke-width", "2"),
            ("stroke-linecap", "round"),
            ("stroke-linejoin", "round"),
        ],
    )
}

fn shape(shape: &Shape) -> Html {
    let paint = colour(shape.paint);
    let (tag, numbers, inside) = match &shape.geometry {
        &Geometry::Rectangle { corner: [x, y], size: [width, height], rounding } => {
            let place =
                vec![("x", x), ("y", y), ("width", width), ("height", height), ("rx", rounding)];
            ("rect", place, "")
        }
        &Geometry::Circle { centre: [x, y], radius } => {
            ("circle", vec![("cx", x), ("cy", y), ("r", radius)], "")
        }
        Geometry::Text { corner: [x, y], height, text, .. } => {
            // In this font a character is 0.6 of the size across, and the line 1.2 of it down.
            let place = vec![("x", *x), ("y", y + 0.79 * height), ("font-size", height / 1.204)];
            ("text", place, &text[..])
        }
        Geometry::Rule(from, to) => {
            let [from, to] = [from, to].map(|end| end.map(short).join(" "));
            return empty("path", &[("d", &format!("M{from} {to}")), ("stroke", &paint)]);
        }
        Geometry::Line(_) => return lines(std::slice::from_ref(shape)),
    };
    let mut attributes: Vec<_> = numbers.into_iter().map(|(name, x)| (name, short(x))).collect();
    attributes.push(("fill", paint));
    if shape.edge != Paint::None {
        attributes.extend([("stroke", colour(shape.edge)), ("stroke-width", "1.5".into())]);
    }
    if shape.is_text() {
        attributes.push(("xml:space", "preserve".into()));
    }
    let attributes: Vec<_> = attributes.iter().map(|(name, value)| (*name, &value[..])).collect();
    text(inside).within_with(tag, &attributes)
}

fn words(words: &str, corner: Point) -> Shape {
    Shape::text(words, corner, [0.0; 2], SMALL, Paint::Ink)
}

/// The title, the frames, the legend and the caption, from top to bottom, and their size.
fn image(image: &Image, figure: &Figure) -> (Html, Point) {
    let counts = [image.grid[1] as f64, image.grid[0] as f64];
    let side = (IMAGE_SIZE[0] / counts[0]).min(IMAGE_SIZE[1] / counts[1]).min(LARGEST_CELL);
    // Whole pixels keep the cells even, and a long thin array is stretched so that it can be seen.
    let side = if side > 2.0 { side.floor() } else { side };
    let cell = counts.map(|count| side.max(24.0 / count));
    let top = if image.title.is_empty() { 0.0 } else { 28.0 };
    let [right, bottom] = [cell[0] * counts[0], top + cell[1] * counts[1]];

    let mut around = legend(image, bottom + 10.0);
    around.push(Shape::text(&clip(&image.title, 64), [0.0; 2], [0.0; 2], 20.0, Paint::Ink));
    if side >= 10.0 {
        let rule = |from, to| Shape::new(Geometry::Rule(from, to), Paint::Faint);
        let places = |axis: usize| (0..=counts[axis] as usize).map(move |i| i as f64 * cell[axis]);
        around.extend(places(0).map(|x| rule([x, top], [x, bottom])));
        around.extend(places(1).map(|y| rule([0.0, top + y], [right, top + y])));
    }
    let caption = |frame| words(&image.caption(frame, image.block), [0.0, bottom + 34.0]);
    let frame = |frame: usize| {
        // A run of cells is a line through their middles, which is shorter to write than a box.
        let scale = format!("matrix({} 0 0 {} 0 {})", cell[0], cell[1], top + cell[1] / 2.0);
        let drawn = cells(image, frame)
            .within_with("g", &[("transform", &scale), ("shape-rendering", "crispEdges")]);
        let mut over = labels(image, frame, cell, top);
        over.push(caption(frame));
        shown_in_turn(drawn + shapes(&over), frame, figure)
    };
    let frames: Html = (0..image.frames()).map(frame).collect();
    let size = [extent(&around)[1], caption(image.frames() - 1).bounds()[1]];
    (frames + shapes(&around), [right.max(size[0][0]).max(size[1][0]), size[1][1]])
}

/// A path for each tone. The first is the background, so its cells need not be listed.
fn cells(image: &Image, frame: usize) -> Html {
    let [rows, columns] = image.grid;
    let mut paths = vec![String::new(); image.tones.len()];
    for (y, row) in image.frame(frame).chunks(columns).enumerate() {
        let mut x = 0;
        for run in row.chunk_by(PartialEq::eq) {
            if run[0] > 0 {
                _ = write!(paths[usize::from(run[0])], "M{x} {y}h{}", run.len());
            }
            x += run.len();
        }
    }
    let ground = Shape::rectangle([0.0, -0.5], [columns as f64, rows as f64], image.tones[0].paint);
    let used = paths.iter().zip(&image.tones).filter(|(path, _)| !path.is_empty());
    shape(&ground)
        + used
            .map(|(path, tone)| empty("path", &[("d", path), ("stroke", &colour(tone.paint))]))
            .collect()
}

/// The items of a frame, each in its cell, if they all fit.
fn labels(image: &Image, frame: usize, cell: Point, top: f64) -> Vec<Shape> {
    let widest = image.labels.iter().map(|label| width(label)).max().unwrap_or(usize::MAX);
    let height = (1.8 * cell[0] / widest as f64).min(SMALL).min(cell[1]);
    if height < 12.0 {
        return Vec::new();
    }
    let (tones, columns) = (image.frame(frame), image.grid[1]);
    let label = |(i, &tone): (usize, &u8)| {
        let [x, y] = [i % columns, i / columns].map(|place| place as f64 + 0.5);
        let paint = image.tones[usize::from(tone)].paint.contrast();
        let words = &image.labels[frame * tones.len() + i];
        Shape::text(words, [x * cell[0], top + y * cell[1]], [0.5; 2], height, paint)
    };
    tones.iter().enumerate().map(label).collect()
}

fn legend(image: &Image, top: f64) -> Vec<Shape> {
    let (mut shapes, mut x) = (Vec::new(), 0.0);
    let mut add = |shape: &dyn Fn(Point) -> Shape, gap: f64| {
        shapes.push(shape([x, top]));
        x = shapes[shapes.len() - 1].bounds()[1][0] + gap;
    };
    let last = image.tones.len() - 1;
    for (i, tone) in image.tones.iter().enumerate() {
        if image.items != Items::Numbers {
            add(&|at| Shape::rectangle(at, [SMALL; 2], tone.paint), 4.0);
            add(&|at| words(&tone.meaning, at), 12.0);
            continue;
        }
        if i == 0 {
            add(&|at| words(&tone.meaning, at), 6.0);
        }
        // The strips overlap, so that no seams show.
        add(
            &|at| Shape::rectangle(at, [4.0, SMALL], tone.paint),
            if i == last { 6.0 } else { -1.0 },
        );
        if i == last {
            add(&|at| words(&tone.meaning, at), 0.0);
        }
    }
    shapes
}

/// Has a frame shown during its own part of each round. A viewer that cannot animate shows the first.
fn shown_in_turn(drawn: Html, frame: usize, figure: &Figure) -> Html {
    let count = figure.frames() as f64;
    if count == 1.0 {
        return drawn;
    }
    let timing = empty(
        "animate",
        &[
            ("attributeName", "display"),
            ("values", "none;inline;none"),
            (
                "keyTimes",
                &format!("0;{:.6};{:.6}", frame as f64 / count, (frame + 1) as f64 / count),
            ),
            ("dur", &format!("{}ms", count * figure.frame_time().as_millis() as f64)),
            ("calcMode", "discrete"),
            ("repeatCount", "indefinite"),
        ],
    );
    (timing + drawn)
        .within_with("g.frame", &[("display", if frame == 0 { "inline" } else { "none" })])
}
