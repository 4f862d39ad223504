//! What the course says between answers. It always ends with what to type next.

use super::answer::is_built_in;
use super::bench::{Bench, function_in};
use super::course::Position;
use super::lesson::PROMPT;
use super::{Attempt, Learner, Page};
use crate::base::error::Result;
use crate::base::source::Symbol;
use crate::runtime::Context;
use crate::system::copy::{Manner, copy};
use crate::view::measure::listed;
use crate::view::page::Block;
use crate::vm::Vm;

pub const USAGE: [&str; 11] = [
    "]learn            list the lessons and your progress",
    "]learn next       go on to the next exercise",
    "]learn 3          go to lesson 3, or with 3.2 to its second exercise",
    "]learn again      show the exercise again",
    "]learn hint       get a hint",
    "]learn solution   see the solution",
    "]learn check      check your function again, or with check {…} another",
    "]learn fetch      define the earlier functions that the exercise builds on",
    "]learn stop       leave the course",
    "]learn PATH       open a teacher's lesson, or a folder of them",
    "]learn verify     test the lessons themselves, for their author",
];

impl Learner {
    pub(super) fn is_done(&self, place: Position) -> bool {
        self.progress.has(&self.course.key(place))
    }

    /// The first exercise still to do after the one that was done last, or else the first of all.
    pub(super) fn resume_place(&self) -> Option<Position> {
        let course = &self.course;
        let place_of = |key: &String| course.places().find(|&place| course.key(place) == *key);
        let latest = self.progress.done.iter().rev().find_map(place_of);
        let to_do = || course.places().filter(|&place| !self.is_done(place));
        to_do().find(|&place| Some(place) > latest).or_else(|| to_do().next())
    }

    pub(super) fn list(&mut self, page: &mut Page) {
        let course = self.course.clone();
        page.heading(1, course.path.as_deref().unwrap_or("Array thinking, with a deck of cards"));
        let here = self.attempt.as_ref().map(|attempt| attempt.place).or(self.resume_place());
        let titles = course.lessons.iter().map(|lesson| lesson.title.chars().count());
        let width = titles.max().unwrap_or(0).min(page.width);
        let mut rows = Vec::new();
        for (number, lesson) in course.lessons.iter().enumerate() {
            let done = course.places_in(number).filter(|&place| self.is_done(place)).count();
            let mark = if here.is_some_and(|here| here.lesson == number) { '>' } else { ' ' };
            let (title, count) = (&lesson.title, lesson.exercises.len());
            let end = if done == count { "done" } else { "" };
            let row = format!("{mark} {:2}  {title:width$}  {done}/{count}  {end}", number + 1);
            rows.push(row.trim_end().to_string());
        }
        page.blocks.push(Block::code(rows));
        page.gap();
        let done = course.places().filter(|&place| self.is_done(place)).count();
        page.text(&format!("You have done {done} of {} exercises.", course.places().count()));
        self.has_warned = false;
        self.note_trouble(page);
        page.text(match course.path {
            None => "`]learn 3` opens lesson 3, and `]learn help` lists the other commands.",
            Some(_) => {
                "`]learn 1` opens lesson 1, and `]learn stop` goes back to the built-in ones."
            }
        });
        page.text(&match here {
            Some(place) if self.attempt.is_some() && !self.is_done(place) => {
                format!("You are on exercise {place}. Type `]learn again` to see it.")
            }
            _ if self.resume_place().is_none() => "That is all of them. Well done!".into(),
            _ if done == 0 => "Type `]learn next` to begin.".into(),
            _ => "Type `]learn next` to go on.".into(),
        });
    }

    /// Shows an exercise with the teaching that leads up to it, and waits for its answer.
    pub(super) fn present(&mut self, vm: &mut Vm, page: &mut Page, place: Position) {
        let course = self.course.clone();
        let (lesson, exercise) = (&course.lessons[place.lesson], &course[place]);
        let name = &exercise.name;
        if self.attempt.as_ref().is_none_or(|attempt| attempt.place != place) {
            if place.exercise == 0
                || self.attempt.as_ref().is_none_or(|a| a.place.lesson != place.lesson)
            {
                page.heading(1, &format!("Lesson {}: {}", place.lesson + 1, lesson.title));
            }
            let seen = vm.space().get(Symbol::new(name));
            self.attempt = Some(Attempt { place, seen, hints_given: 0, is_held_back: false });
        }
        page.passage(&self.keyboard.retold(&exercise.lead));
        let (teaching, has_warned) = (page.blocks.len(), self.has_warned);
        self.set_task(vm, page, place);
        // The start must not scroll away before it is read.
        let is_too_tall = vm.host.terminal().is_some_and(|t| page.height() >= t.rows);
        let is_held_back = is_too_tall && !exercise.lead.is_empty();
        if is_held_back {
            page.blocks.truncate(teaching);
            page.text("Try it out, and then type `]learn next` for the exercise.");
            self.has_warned = has_warned;
        }
        self.attempt.iter_mut().for_each(|attempt| attempt.is_held_back = is_held_back);
    }

    pub(super) fn set_task(&mut self, vm: &Vm, page: &mut Page, place: Position) {
        let course = self.course.clone();
        let (lesson, exercise) = (&course.lessons[place.lesson], &course[place]);
        let name = &exercise.name;
        let done = if self.is_done(place) { ", done before" } else { "" };
        let (number, count) = (place.exercise + 1, lesson.exercises.len());
        page.heading(2, &format!("Exercise {place}: {name} ({number} of {count}{done})"));
        page.passage(&self.keyboard.retold(&exercise.task));
        self.offer_foundations(vm, page, place);
        self.note_origin(vm, page);
        self.note_trouble(page);
        let own = function_in(vm.space(), name);
        page.text(&if own.is_some_and(|function| !is_built_in(&function)) {
            format!("You have a `{name}` already: `]learn check` checks it. Defining `{name}` replaces it.")
        } else {
            format!("Define `{name}` to have it checked. Stuck? `]learn hint`. To skip, `]learn next`.")
        });
    }

    pub(super) fn hint(&mut self, page: &mut Page, place: Position) {
        let (hints, name) = (&self.course[place].hints, &self.course[place].name);
        let given = self.attempt.as_mut().map_or(0, |attempt| {
            attempt.hints_given = hints.len().min(attempt.hints_given + 1);
            attempt.hints_given
        });
        match given.checked_sub(1) {
            Some(latest) => page.passage(&hints[latest]),
            None => page.text("This exercise has no hint."),
        }
        let more =
            if given < hints.len() { "`]learn hint` for another" } else { "`]learn solution`" };
        page.text(&format!("Define `{name}`, or type {more}."));
    }

    pub(super) fn solution(&self, vm: &mut Vm, page: &mut Page, place: Position) {
        let exercise = &self.course[place];
        page.set_in(PROMPT.len(), Block::code(exercise.solution.text.lines()));
        page.passage(&exercise.remarks);
        self.offer_foundations(vm, page, place);
        page.text("Type it in yourself to have it count, or go on with `]learn next`.");
    }

    pub(super) fn congratulate(&mut self, page: &mut Page, place: Position) {
        let course = self.course.clone();
        let lesson = &course.lessons[place.lesson];
        if place.exercise + 1 == lesson.exercises.len() {
            page.passage(&lesson.closing);
        }
        if course.places_in(place.lesson).all(|place| self.is_done(place)) {
            page.text(&format!("Lesson {} is done.", place.lesson + 1));
        }
        self.note_trouble(page);
        page.text(match self.resume_place() {
            None => "You have done every exercise. Well done! `]learn` lists the lessons.",
            Some(_) => "Type `]learn next` to go on.",
        });
    }

    /// The earlier exercises that this one builds on, and that the workspace has no name for.
    fn missing(&self, vm: &Vm, place: Position) -> Vec<Position> {
        let mut places = self.course.foundations(place);
        places.retain(|&p| !vm.space().get(Symbol::new(&self.course[p].name)).is_set());
        places
    }

    fn names(&self, places: &[Position]) -> String {
        listed(&places.iter().map(|&p| self.course[p].name.as_str()).collect::<Vec<_>>(), "and")
    }

    pub(super) fn offer_foundations(&self, vm: &Vm, page: &mut Page, place: Position) {
        let mut missing = self.missing(vm, place);
        if missing.iter().any(|&other| self.course.calls(place, other)) {
            missing.retain(|&other| self.course.calls(place, other));
        }
        if !missing.is_empty() {
            let names = self.names(&missing);
            page.text(&format!(
                "This builds on {names}: type `]learn fetch` to get what you lack."
            ));
        }
    }

    /// Defines what is missing. It is the only way in which the course touches the workspace.
    pub(super) fn fetch(&self, vm: &mut Vm, page: &mut Page, place: Position) -> Result<()> {
        let missing = self.missing(vm, place);
        let (own, mut bench) = (vm.space().clone(), Bench::new(vm, self.keyboard));
        // By way of a scratch workspace, so that nothing else that a solution defines replaces a name.
        let scratch = bench.clear_space();
        for exercise in self.course.foundations(place).into_iter().map(|p| &self.course[p]) {
            exercise.solve_in(&mut bench, &scratch)?;
        }
        copy(&scratch, &own, None, Manner::Protect)?;
        page.text(&match missing.is_empty() {
            true => "You have every name that this exercise builds on.".into(),
            false => format!("Defined {}. Type a name to read it.", self.names(&missing)),
        });
        page.text(&format!(
            "Now define `{}`, or `]learn check` it again.",
            self.course[place].name
        ));
        Ok(())
    }

    pub(super) fn note_origin(&self, vm: &Vm, page: &mut Page) {
        if vm.space().settings.io() != 1 {
            page.text("Your `⎕IO` is 0, but the lessons and their checks count from 1: `⎕IO←1`.");
        }
    }

    fn note_trouble(&mut self, page: &mut Page) {
        if let Some(trouble) = &self.progress.trouble
            && !std::mem::replace(&mut self.has_warned, true)
        {
            page.blocks.push(Block::text(format!("Progress is not kept: {trouble}.")));
        }
    }
}
