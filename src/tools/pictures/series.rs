//! Reads the argument of `]plot`: one series of numbers or several, and perhaps where they go.
//!
//! ```text
//! y      one series        a b c    three series      y x        y against x
//! m      one for each row  (a b)    two series        (a b) x    both against x
//! ```

use super::Numbers;
use crate::array::{Value, counted};
use crate::base::error::{Error, Result};
use crate::syntax::{Lexeme, SyntaxTree};
use crate::view::figure::{Plot, legible};

const MOST_NAMES: usize = 100_000;

pub struct Data {
    pub series: Vec<Numbers>,
    /// The series as they were written, or else their numbers.
    pub names: Vec<String>,
    pub x: Places,
    /// X and Y as they were written, as far as that can be told.
    pub labels: [String; 2],
}

/// Where the items of each series go.
pub enum Places {
    /// At their indices, from this origin.
    Indices(usize),
    Numbers(Numbers),
    Names(Vec<String>),
}

/// The items of a strand such as `a (b+1) 'c'`, without their parentheses. Anything else has none.
fn strand(text: &str) -> Vec<&str> {
    let tree = SyntaxTree::new(text);
    let item = |at: isize| match tree.lexeme(at) {
        Lexeme::Name | Lexeme::Text => Some(tree.word(at)),
        Lexeme::Open('(') => Some(tree.slice(at + 1..tree.after(at) - 1)),
        _ => None,
    };
    let items = tree.onward(0).take_while(|at| tree.places().contains(at));
    items.map(item).collect::<Option<_>>().unwrap_or_default()
}

impl Data {
    /// `text` is the expression that gave the value.
    pub fn read(value: &Value, text: &str, takes_x: bool, origin: usize) -> Result<Data> {
        let parts = strand(text);
        let inside = parts.first().filter(|_| parts.len() == 1 && text.starts_with('('));
        let is_pair = takes_x && value.shape() == [2] && !value.is_simple() && inside.is_none();
        let (y, x) =
            if is_pair { (value.get(0), Some(value.get(1))) } else { (value.clone(), None) };
        let [y_text, x_text] = match parts[..] {
            [y, x] if is_pair => [y, x],
            _ if is_pair => ["Y", "X"],
            _ => [inside.copied().unwrap_or(text), "index"],
        };
        let x = x.map_or(Ok(Places::Indices(origin)), |x| Places::read(&x))?;
        let series = read_series(&y, x.count(), takes_x)?;
        let odd = series.iter().find(|it| x.count().is_some_and(|count| count != it.len));
        if let (Some(odd), Some(count)) = (odd, x.count()) {
            let message = format!("Y has {}, but X has {count}", counted(odd.len, "item"));
            return Err(Error::length(message).with_hint(TWO_SERIES));
        }
        let written = strand(y_text);
        let are_named = written.len() == series.len() && series.len() > 1 && y.rank() == 1;
        let name = |i: usize| if are_named { written[i].into() } else { (origin + i).to_string() };
        let names = (0..series.len()).map(name).collect();
        let x_text =
            if matches!(x, Places::Names(_)) && x_text.starts_with('\'') { "" } else { x_text };
        let labels = [x_text, if are_named { "" } else { y_text }].map(String::from);
        Ok(Data { series, names, x, labels })
    }
}

const TWO_SERIES: &str = "]plot Y X plots Y against X. For two series, write ]plot (A B).";

fn read_series(y: &Value, places: Option<usize>, takes_x: bool) -> Result<Vec<Numbers>> {
    let what = if takes_x { "Y" } else { "the data" };
    let most = Plot::COLOURS.len();
    let check_count = |count: usize| match count > most {
        true => Err(Error::limit(format!("a plot can have {most} series, but this has {count}"))
            .with_hint("]view shows a matrix as colours, and , or ∊ makes one series of it all.")),
        false => Ok(()),
    };
    let series = match *y.shape() {
        _ if y.is_empty() => {
            return Err(Error::domain(format!("there is nothing to plot in {}", y.describe())));
        }
        _ if y.ty().is_char() => {
            return Err(Error::domain(format!(
                "{what} must hold numbers, but is {}",
                y.describe()
            ))
            .with_hint("Names go second, as in ]plot (3 5 2) 'ABC' -type=bar"));
        }
        [] | [_] if y.is_simple() => vec![Numbers::all(y, what)?],
        [] | [_] => {
            check_count(y.len())?;
            let one = |item: Value| match item.shape() {
                [0] => Err(Error::domain("one of the series is empty")),
                [] | [_] => Numbers::all(&item, what),
                _ => Err(Error::rank(format!(
                    "a series must be a vector, but one is {}",
                    item.describe()
                ))),
            };
            y.items().map(one).collect::<Result<_>>()?
        }
        [rows, columns] => {
            // A table of observations has a column for each series.
            let is_table =
                places.map_or(rows > most || columns == 1, |it| it == rows && it != columns);
            check_count(if is_table { columns } else { rows })?;
            match is_table {
                true => (0..columns)
                    .map(|i| Numbers::new(y, i, columns, rows, what))
                    .collect::<Result<_>>()?,
                false => (0..rows)
                    .map(|i| Numbers::new(y, i * columns, 1, columns, what))
                    .collect::<Result<_>>()?,
            }
        }
        _ => {
            let message = format!("{what} must be a vector or a matrix, but is {}", y.describe());
            return Err(
                Error::rank(message).with_hint("]view shows a rank-3 array as an animation.")
            );
        }
    };
    Ok(series)
}

impl Places {
    fn read(x: &Value) -> Result<Places> {
        let is_text = |item: Value| item.ty().is_char() && item.rank() < 2;
        if x.tally() > MOST_NAMES && !x.ty().is_number() {
            let message = format!("X can have {MOST_NAMES} names, but is {}", x.describe());
            return Err(Error::limit(message));
        }
        let names = match x.rank() {
            0 | 1 if x.ty().is_char() => x.items().map(|item| item.to_text("X")).collect(),
            2 if x.ty().is_char() => x.to_lines("X"),
            1 if !x.is_simple() && x.items().any(is_text) => x.to_lines("each name in X"),
            0 | 1 if x.is_simple() => return Ok(Places::Numbers(Numbers::all(x, "X")?)),
            _ => {
                let message =
                    format!("X must be a vector of numbers or of names, but is {}", x.describe());
                return Err(Error::rank(message).with_hint(TWO_SERIES));
            }
        };
        Ok(Places::Names(names?.iter().map(|name: &String| legible(name.trim())).collect()))
    }

    fn count(&self) -> Option<usize> {
        match self {
            Places::Indices(_) => None,
            Places::Numbers(numbers) => Some(numbers.len),
            Places::Names(names) => Some(names.len()),
        }
    }

    pub fn get(&self, i: usize) -> f64 {
        match self {
            Places::Indices(origin) => (origin + i) as f64,
            Places::Numbers(numbers) => numbers.get(i),
            Places::Names(_) => i as f64,
        }
    }
}
