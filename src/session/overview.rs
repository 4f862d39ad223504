//! What a front end can keep in view beside the prompt. Asking for it changes no variable.

use super::commands::debug::explain_last;
use super::{Error, Session, Status};
use crate::array::{Value, describe_shape};
use crate::base::source::Symbol;
use crate::runtime::{Binding, Class, Context};
use crate::tools::learn::{Learner, Outline};
use crate::tools::{debug, help};
use crate::view::inline::inline;
use crate::view::measure::clip;
use crate::view::{Excerpt, View};

/// How many characters a summary has.
const SUMMARY: usize = 70;

/// A name, as a list of them shows it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Member {
    /// The name itself.
    pub name: &'static str,
    /// `variable`, `namespace`, `function` or `operator`.
    pub kind: &'static str,
    /// For a variable, `scalar` or such as `shape 2 3`.
    pub shape: String,
    /// The start of a value, or a function's first comment or its definition.
    pub summary: String,
}

/// A pending call.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PausedCall {
    /// Such as `SCORE[7]`.
    pub label: String,
    /// The line that it has reached.
    pub code: String,
    /// Whether it is the one whose locals a typed line sees.
    pub is_in_view: bool,
}

/// A run that has paused.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Paused {
    /// Innermost first. The middle of a long list is left out.
    pub calls: Vec<PausedCall>,
    /// Those of the call in view.
    pub locals: Vec<Member>,
    /// The function to edit in order to change the line in view, and that line's number.
    pub place: Option<(String, usize)>,
}

impl Session {
    /// The first of the global names in the current namespace, and how many there are in all.
    pub fn members(&mut self, most: usize) -> (Vec<Member>, usize) {
        let all = self.vm.among_globals(|vm| vm.space().members());
        (all.iter().take(most).map(|member| self.member(member)).collect(), all.len())
    }

    fn member(&self, (name, binding): &(Symbol, Binding)) -> Member {
        let (kind, shape, summary) = match binding {
            Binding::Array(Value::Ref(_)) | Binding::Unset => {
                ("namespace", String::new(), String::new())
            }
            Binding::Array(value) => {
                let shape = format!("shape {}", describe_shape(value.shape()));
                let shape = if value.rank() == 0 { "scalar".into() } else { shape };
                ("variable", shape, inline(value, self.vm.style(), SUMMARY))
            }
            Binding::Operation(function) => {
                let is_operator =
                    matches!(function.class(), Class::MonadicOperator | Class::DyadicOperator);
                let definition = function.closure().map(|it| &it.program.definition);
                let first = definition
                    .and_then(|it| it.opening_comments().next().or(it.text().lines().next()));
                let summary = first.map_or_else(
                    || function.outline(),
                    |line| line.trim_start_matches('⍝').trim().into(),
                );
                (if is_operator { "operator" } else { "function" }, String::new(), summary)
            }
        };
        Member { name: name.as_str(), kind, shape, summary: clip(&summary, SUMMARY) }
    }

    /// The paused run, if there is one.
    pub fn pause(&mut self) -> Option<Paused> {
        self.vm.in_view()?;
        let (visible, all) = (self.vm.calls_in_view(), self.vm.paused_calls());
        let above =
            (all.list.len() + all.omitted).saturating_sub(visible.list.len() + visible.omitted);
        let calls =
            all.list.iter().enumerate().filter(|(_, it)| it.is_function()).map(|(i, it)| {
                PausedCall {
                    label: debug::label(&it.call),
                    code: Excerpt::new(&it.call.site).text,
                    is_in_view: i == above,
                }
            });
        let place = debug::line_among(&visible.list);
        Some(Paused {
            calls: calls.collect(),
            locals: visible.list.first()?.locals.iter().map(|local| self.member(local)).collect(),
            place: place.map(|(space, name, line)| (debug::path_to(&self.vm, &space, name), line)),
        })
    }

    /// Whether `]debug` has a failed call to enter.
    pub fn has_failed_call(&self) -> bool {
        self.vm.has_kept_call()
    }

    /// Shows the steps of a line, and then undoes what it did. With no line, it is as `]explain` alone.
    pub fn explain(&mut self, line: &str) -> Status {
        self.vm.interrupt.clear();
        let explained = match line.trim() {
            "" => explain_last(self).map(drop),
            line => debug::rehearse(&mut self.vm, line, None),
        };
        self.conclude(explained)
    }

    /// What `]help` would show.
    pub fn help(&mut self, question: &str) -> Result<View, Error> {
        help::page(&self.vm, self.keyboard, question).map_err(|error| self.public_error(&error))
    }

    /// The lessons of the course that is open, with the learner's progress.
    pub fn course(&mut self) -> Result<Outline, Error> {
        let mut learner = match self.learner.take() {
            Some(learner) => learner,
            None => Learner::new().map_err(|error| self.public_error(&error))?,
        };
        let outline = learner.outline(&mut *self.vm.host);
        self.learner = Some(learner);
        Ok(outline)
    }
}
