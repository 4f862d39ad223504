//! What an exercise asks of an answer besides the right results.

use std::collections::BTreeSet;

use super::answer::{has_header, source_of};
use super::bench::function_in;
use super::check::Judge;
use super::origin::Counting;
use crate::base::error::Result;
use crate::runtime::{Binding, Space};
use crate::syntax::{Lexeme, SyntaxTree};
use crate::view::measure::listed;

#[derive(Clone, Copy)]
pub enum Need {
    /// It is a `∇` function.
    Header,
    /// A call leaves every global name, and `⎕IO`, as it was.
    Locals,
    /// It is right whatever its caller's `⎕IO` is.
    Origin,
}

impl Need {
    pub fn named(word: &str) -> Option<Need> {
        match word {
            "header" => Some(Need::Header),
            "locals" => Some(Need::Locals),
            "origin" => Some(Need::Origin),
            _ => None,
        }
    }
}

impl Judge<'_> {
    /// Why the answer in `own` will not do, although its results are right.
    pub fn objection(&mut self, own: &Space) -> Result<Option<String>> {
        match self.unmet(&self.exercise.needs, own)? {
            None => self.unmet_wording(own),
            words => Ok(words),
        }
    }

    /// What would make a right answer better.
    pub fn advice(&mut self, own: &Space) -> Result<Option<String>> {
        let written = self.written(own)?;
        let tree = SyntaxTree::new(&written);
        let applies = |words: &[String]| words.iter().any(|word| tree.has_name(word));
        if let Some((_, advice)) = self.exercise.advice.iter().find(|(words, _)| applies(words)) {
            return Ok(Some(advice.clone()));
        }
        let unmet = self.unmet(&self.exercise.prefers, own)?;
        Ok(unmet.map(|words| format!("That counts as done. {words}")))
    }

    fn written(&self, own: &Space) -> Result<String> {
        function_in(own, &self.exercise.name).map_or(Ok(String::new()), |it| source_of(&it))
    }

    /// What to say if the answer has a glyph that it may not, or lacks a word that it must have.
    pub fn unmet_wording(&self, own: &Space) -> Result<Option<String>> {
        let (exercise, written) = (self.exercise, self.written(own)?);
        let (name, tree) = (&exercise.name, SyntaxTree::new(&written));
        let code = tree.places().filter(|&at| tree.lexeme(at) != Lexeme::Comment);
        let code: String = code.map(|at| tree.word(at)).collect();
        if let Some(glyph) = exercise.without.chars().find(|&glyph| code.contains(glyph)) {
            return Ok(Some(format!("Now write `{name}` without `{glyph}`.")));
        }
        // Letter case does not matter in a system name such as `⎕NC`.
        let has = |word: &str| tree.places().any(|at| tree.word(at).eq_ignore_ascii_case(word));
        let lacking = exercise.with.iter().find(|word| !has(word));
        Ok(lacking.map(|word| format!("Now write `{name}` with `{word}`.")))
    }

    /// What to say of the first of the needs that the answer in `own` does not meet.
    pub fn unmet(&mut self, needs: &[Need], own: &Space) -> Result<Option<String>> {
        for need in needs {
            let words = match need {
                Need::Header => self.missing_header(own),
                Need::Locals => self.leaks(own)?,
                Need::Origin => self.reliance_on_origin(own)?,
            };
            if words.is_some() {
                return Ok(words);
            }
        }
        Ok(None)
    }

    fn missing_header(&self, own: &Space) -> Option<String> {
        let name = &self.exercise.name;
        if has_header(&function_in(own, name)?) {
            return None;
        }
        let with_left = self.cases.iter().filter(|case| case.arguments.0.is_some()).count();
        let left = match with_left {
            0 => "",
            all if all == self.cases.len() => "A ",
            _ => "{A} ",
        };
        Some(format!(
            "Now write it as a `∇` function: a header such as `∇R←{left}{name} B`, its lines, and `∇`."
        ))
    }

    fn leaks(&mut self, own: &Space) -> Result<Option<String>> {
        let mut leaked = BTreeSet::new();
        // A trial in the session may have left the very value that a call assigns, so the calls
        // are also made without the variables. Both origins are tried for the same reason.
        for (origin, has_variables) in [(1, true), (1, false), (0, true), (0, false)] {
            let space = Counting::from(origin).copy_of(own, &mut self.bench)?;
            let Some(function) = function_in(&space, &self.exercise.name) else { continue };
            for (name, binding) in space.members() {
                if !has_variables && matches!(binding, Binding::Array(_)) {
                    space.set(name, Binding::Unset);
                }
            }
            let before = space.members();
            for case in &self.cases {
                let run = self.bench.call(&space, &function, &case.arguments)?;
                for (name, now) in space.members() {
                    if !before.iter().any(|(old, was)| *old == name && was.is_identical(&now)) {
                        leaked.insert(name.to_string());
                    }
                }
                if space.settings.io() != origin {
                    leaked.insert("⎕IO".into());
                }
                if run.result.is_err() {
                    break;
                }
            }
        }
        let names: Vec<&str> = leaked.iter().map(String::as_str).collect();
        Ok((!names.is_empty()).then(|| {
            format!(
                "But a call changes {} in the workspace. To keep that local, end the header with `;{}`.",
                listed(&names, "and"),
                names.join(";")
            )
        }))
    }

    fn reliance_on_origin(&mut self, own: &Space) -> Result<Option<String>> {
        for origin in [0, 1] {
            if let Some(failure) = self.attempt(own, &Counting::from(origin))? {
                return Ok(Some(format!(
                    "But if the caller has set `⎕IO←{origin}`, then `{}` goes wrong. \
                     End the header with `;⎕IO`, and make `⎕IO←{}` the first line.",
                    self.cases[failure.case].text,
                    1 - origin
                )));
            }
        }
        Ok(None)
    }
}
