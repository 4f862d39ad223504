//! `]plot`, `]view` and `]draw`, which show a figure or write it as SVG.

use std::rc::Rc;

use super::modifiers::{Modified, Takes};
use super::{expression, print};
use crate::array::Value;
use crate::base::error::{Error, Result};
use crate::runtime::{Context, Outcome};
use crate::session::Session;
use crate::store::find::stem_and_extension;
use crate::system::draw::drawing;
use crate::tools::pictures::image::image;
use crate::tools::pictures::plot::{self, TYPES, Type, Wishes};
use crate::view::Figure;
use crate::view::figure::Content;

const TITLE: (&str, Takes) = ("title", Takes::Words);
const FILE: (&str, Takes) = ("file", Takes::Word);
const FORCE: (&str, Takes) = ("force", Takes::Nothing);

const MOST_BINS: usize = 1000;

pub fn plot(session: &mut Session, argument: &str) -> Result<()> {
    let known = [
        ("type", Takes::Word),
        TITLE,
        ("xlabel", Takes::Words),
        ("ylabel", Takes::Words),
        ("legend", Takes::Words),
        ("bins", Takes::Word),
        FILE,
        FORCE,
    ];
    let request = Request::read(session, argument, &known)?;
    let get = |name| request.modified.get(name);
    let bins = get("bins").map(|text| {
        let count = text.parse().ok().filter(|count| (1..=MOST_BINS).contains(count));
        count.ok_or_else(|| {
            Error::domain(format!("-bins must be from 1 to {MOST_BINS}, but is {text}"))
        })
    });
    let word = get("type").unwrap_or(if bins.is_some() { "histogram" } else { "line" });
    let Some(&(_, kind)) = TYPES.iter().find(|it| it.0.starts_with(&word.to_lowercase())) else {
        return Err(Error::domain(format!(
            "-type must be line, bar, scatter or histogram, but is {word}"
        )));
    };
    if bins.is_some() && kind != Type::Histogram {
        return Err(Error::domain("-bins is only for -type=histogram"));
    }
    let wishes = Wishes {
        kind,
        title: get("title").unwrap_or_default(),
        labels: [get("xlabel"), get("ylabel")],
        legend: get("legend"),
        bins: bins.transpose()?,
    };
    let Some(value) = request.value(session, "]plot (⍳10)*2")? else { return Ok(()) };
    let plot = plot::plot(&value, request.modified.expression, &wishes, origin(session))?;
    request.deliver(session, Figure::new(Content::Plot(plot)))
}

pub fn view(session: &mut Session, argument: &str) -> Result<()> {
    let request = Request::read(session, argument, &[TITLE, FILE, FORCE])?;
    let Some(value) = request.value(session, "]view ∘.×⍨⍳9")? else { return Ok(()) };
    let image = image(&value, request.modified.get("title").unwrap_or_default(), origin(session))?;
    request.deliver(session, Figure::new(Content::Image(image)))
}

/// Draws a table of shapes. With no table it takes the latest picture, which may be one that the
/// expression has just drawn.
pub fn draw(session: &mut Session, argument: &str) -> Result<()> {
    let request = Request::read(session, argument, &[FILE, FORCE])?;
    let latest = |session: &Session| session.vm.last_figure.clone();
    let before = latest(session);
    if request.modified.expression.is_empty() {
        let none = || {
            Error::value("there has been no picture yet")
                .with_hint("Try ]draw 'circle' (50 50 40) 'red'")
        };
        return request.deliver(session, before.ok_or_else(none)?);
    }
    let Some(outcome) = request.run(session, "")? else { return Ok(()) };
    let is_new = |figure: &Figure| {
        before.as_ref().is_none_or(|old| !Rc::ptr_eq(&old.content, &figure.content))
    };
    match (outcome, latest(session).filter(is_new)) {
        (Outcome::Value(table), _) | (Outcome::Shy(table), None) => {
            request.deliver(session, drawing(&table)?)
        }
        (_, Some(figure)) if session.vm.shows_drawings() => request.save(session, &figure),
        (_, Some(figure)) => request.deliver(session, figure),
        (Outcome::Nothing, None) => Err(request.no_result()),
    }
}

fn origin(session: &Session) -> usize {
    session.vm.space().settings.io() as usize
}

struct Request<'a> {
    modified: Modified<'a>,
    file: Option<String>,
}

impl<'a> Request<'a> {
    fn read(
        session: &Session,
        argument: &'a str,
        known: &[(&'static str, Takes)],
    ) -> Result<Request<'a>> {
        let modified = Modified::read(argument, known, session.vm.space())?;
        let file = modified.get("file").map(|path| match stem_and_extension(path) {
            (_, extension) if extension == "svg" => Ok(path.into()),
            (_, extension) if extension.is_empty() => Ok(format!("{path}.svg")),
            (stem, _) => {
                Err(Error::domain(format!("a picture is saved only as SVG, and not as {path}"))
                    .with_hint(format!("Write -file={stem}.svg")))
            }
        });
        Ok(Request { file: file.transpose()?, modified })
    }

    /// What the expression gives, unless it has paused at a breakpoint.
    fn run(&self, session: &mut Session, example: &str) -> Result<Option<Outcome>> {
        let line = expression(self.modified.expression, example)?;
        let stopped = session.begin_line(line);
        let has_paused = matches!(stopped, Ok(crate::vm::Stopped::Paused));
        Ok(Some(session.see_through(stopped)?).filter(|_| !has_paused))
    }

    fn value(&self, session: &mut Session, example: &str) -> Result<Option<Value>> {
        match self.run(session, example)? {
            Some(Outcome::Value(value) | Outcome::Shy(value)) => Ok(Some(value)),
            Some(Outcome::Nothing) => Err(self.no_result()),
            None => Ok(None),
        }
    }

    fn no_result(&self) -> Error {
        Error::value(format!("{} gives no array to make a picture of", self.modified.expression))
    }

    /// A picture that goes to a file is shown as well only if someone is there to see it.
    fn deliver(&self, session: &mut Session, mut figure: Figure) -> Result<()> {
        self.save(session, &figure)?;
        figure.name = None;
        let is_shown = self.file.is_none() || session.vm.host.is_interactive();
        session.vm.show_figure(figure, is_shown)
    }

    fn save(&self, session: &mut Session, figure: &Figure) -> Result<()> {
        let Some(path) = &self.file else { return Ok(()) };
        print::write_file(session, path, self.modified.get("force").is_some(), &figure.to_svg())
    }
}
