//! A course: the built-in lessons, or a teacher's own.

use std::collections::BTreeSet;

use super::lesson::{Exercise, Lesson, sets_exercise};
use super::pieces::flaw;
use crate::base::error::{Error, Kind, Result};
use crate::host::Host;
use crate::store;
use crate::syntax::SyntaxTree;

macro_rules! pages {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../../docs/learn/", $name)))),*]
    };
}

/// Each file's name starts with its lesson's number, which never changes.
static PAGES: &[(&str, &str)] = &pages![
    "01-right-to-left.md",
    "02-shape.md",
    "03-masks.md",
    "04-compress.md",
    "05-indexing.md",
    "06-grade.md",
    "07-reduce.md",
    "08-windows.md",
    "09-outer-product.md",
    "10-find.md",
    "11-format.md",
    "12-rank.md",
    "13-nesting.md",
    "14-trains.md",
    "14a-functions.md",
    "14b-editing.md",
    "14c-debugging.md",
    "15-deal.md",
    "16-score.md",
    "17-odds.md",
    "18-life.md",
];

/// An exercise, by its lesson and its position there. Both count from 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub lesson: usize,
    pub exercise: usize,
}

pub struct Course {
    /// Where a teacher's lessons were read from.
    pub path: Option<String>,
    /// There is at least one, and each has an exercise.
    pub lessons: Vec<Lesson>,
}

impl Course {
    pub fn built_in() -> Result<Course> {
        let lessons = PAGES.iter().map(|(file, text)| {
            let number = file.trim_start_matches('0').split('-').next().unwrap_or_default().into();
            Ok(Lesson { number, ..Lesson::parse(file, text)? })
        });
        Ok(Course { path: None, lessons: lessons.collect::<Result<_>>()? })
    }

    /// A file is one lesson. A folder has one in each Markdown file that sets an exercise.
    pub fn read(host: &mut dyn Host, path: &str) -> Result<Course> {
        let folder = path.trim_end_matches(['/', '\\']);
        let mut files = host.list_folder(folder).unwrap_or_default();
        files.retain(|name| name.to_lowercase().ends_with(".md"));
        files.sort();
        let mut lessons = Vec::new();
        for file in files.iter().map(|name| format!("{folder}/{name}")) {
            let text = text_of(host, &file)?;
            if sets_exercise(&text) {
                lessons.push(Lesson::parse(&file, &text)?);
            }
        }
        if files.is_empty() {
            lessons.push(Lesson::parse(path, &text_of(host, path)?)?);
        }
        lessons.retain(|lesson| !lesson.exercises.is_empty());
        if lessons.is_empty() && !files.is_empty() {
            return Err(Error::domain(format!("no .md file in {path} sets an exercise")));
        }
        if lessons.is_empty() {
            return Err(flaw(path, 1, "there is no heading such as ### Exercise: Total"));
        }
        for (number, lesson) in (1..).zip(&mut lessons) {
            lesson.number = format!("{number}");
        }
        let course = Course { path: Some(path.into()), lessons };
        let mut seen = hashbrown::HashSet::new();
        let repeat = course.places().map(|place| &course[place]).find(|e| !seen.insert(&e.name));
        if let Some(Exercise { name, file, line, .. }) = repeat {
            return Err(flaw(file, *line, &format!("there is an exercise {name} already")));
        }
        drop(seen);
        Ok(course)
    }

    pub fn places(&self) -> impl Iterator<Item = Position> {
        (0..self.lessons.len()).flat_map(|lesson| self.places_in(lesson))
    }

    pub fn places_in(&self, lesson: usize) -> impl Iterator<Item = Position> + use<> {
        let count = self.lessons.get(lesson).map_or(0, |lesson| lesson.exercises.len());
        (0..count).map(move |exercise| Position { lesson, exercise })
    }

    /// What an exercise is opened by, such as `3.2`.
    pub fn number(&self, place: Position) -> String {
        format!("{}.{}", self.lessons[place.lesson].number, self[place].number)
    }

    /// The exercise that `3.2` means. `3` means the start of the lesson.
    pub fn numbered(&self, number: &str) -> Result<Position> {
        let is = |own: &str, typed: &str| own.eq_ignore_ascii_case(typed.trim_start_matches('0'));
        let (typed, exercise) =
            number.split_once('.').map_or((number, None), |(l, e)| (l, Some(e)));
        let Some(lesson) = self.lessons.iter().position(|lesson| is(&lesson.number, typed)) else {
            let last = self.lessons.last().map_or("", |lesson| &lesson.number);
            return Err(Error::domain(format!(
                "there is no lesson {typed}: they go from 1 to {last}"
            )));
        };
        let is_meant = |&place: &Position| exercise.is_none_or(|it| is(&self[place].number, it));
        self.places_in(lesson).find(is_meant).ok_or_else(|| {
            let numbers: Vec<String> = self.places_in(lesson).map(|it| self.number(it)).collect();
            let numbers = numbers.join(", ");
            Error::domain(format!("there is no exercise {number}: lesson {typed} has {numbers}"))
        })
    }

    /// What progress in an exercise is kept under. It outlasts renumbering, and moving a file.
    pub fn key(&self, place: Position) -> String {
        match self.path {
            None => self[place].name.clone(),
            Some(_) => format!("{} in {}", self[place].name, self.lessons[place.lesson].title),
        }
    }

    /// The exercises before `place` whose functions some APL mentions.
    pub fn called_by(&self, apl: &str, place: Position) -> Vec<Position> {
        let tree = SyntaxTree::new(apl);
        self.places().filter(|&other| other < place && tree.has_name(&self[other].name)).collect()
    }

    /// Some exercises, and the earlier ones that their solutions build on at any remove, in order.
    pub fn with_foundations(&self, places: &[Position]) -> BTreeSet<Position> {
        let (mut needed, mut waiting) = (BTreeSet::new(), places.to_vec());
        while let Some(place) = waiting.pop() {
            if needed.insert(place) {
                waiting.extend(self.called_by(&self[place].solution.text, place));
            }
        }
        needed
    }
}

impl std::ops::Index<Position> for Course {
    type Output = Exercise;

    fn index(&self, place: Position) -> &Exercise {
        &self.lessons[place.lesson].exercises[place.exercise]
    }
}

fn text_of(host: &mut dyn Host, file: &str) -> Result<String> {
    let bytes = host.read_file(file).map_err(|error| {
        Error::new(Kind::FileName, format!("cannot read a lesson from {file}: {error}"))
    })?;
    store::find::text_of(&bytes, file)
}
