//! What Tab does: it joins a pair into a glyph, or completes a name, a command or a workspace.

use super::commands::{self, COMMANDS, Command};
use super::keyboard;
use crate::runtime::path::space_in;
use crate::runtime::{Context, Role, Space};
use crate::store::find;
use crate::syntax::SyntaxTree;
use crate::system;
use crate::vm::Vm;

/// The most words in the name of a glyph.
const MAX_WORDS: usize = 4;

/// The words that a session knew when it was asked. It can go to another thread.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    /// Those of the workspace, and `space.name` for those of its namespaces.
    names: Vec<String>,
    workspaces: Vec<String>,
}

/// One way to go on with a line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Choice {
    /// What replaces the text from the start of the completion to the cursor.
    pub text: String,
    /// How it appears in a list.
    pub label: String,
}

/// Where the text to be replaced starts, and what could replace it.
type Completion = (usize, Vec<Choice>);

impl Vocabulary {
    pub(crate) fn of(vm: &mut Vm) -> Vocabulary {
        let (mut names, mut seen) = (Vec::new(), hashbrown::HashSet::new());
        for (name, binding) in vm.space().members() {
            names.push(name.to_string());
            if let Some(space) = space_in(&binding)
                && seen.insert(Space::as_ptr(&space))
            {
                names.extend(space.members().iter().map(|member| format!("{name}.{}", member.0)));
            }
        }
        Vocabulary { names, workspaces: find::names(&mut *vm.host) }
    }

    pub(crate) fn with_names(mut self, more: impl Iterator<Item = String>) -> Vocabulary {
        self.names.extend(more);
        self
    }

    /// Completes a line, which is given up to the cursor. The result is the byte at which the text
    /// to be replaced starts, and what could replace it.
    pub fn complete(&self, line: &str) -> (usize, Vec<Choice>) {
        if line.is_empty() || line.ends_with(' ') && self.workspace(line).is_none() {
            return (line.len(), vec![choice("  ")]);
        }
        let word = &line[name_start(line)..];
        let is_defined = self.names.iter().any(|name| name == word);
        // A whole word that is a pair, like `xx`, is meant as one. The end of a longer word may not be.
        let is_short = word.chars().count() <= 2;
        command(line)
            .or_else(|| self.workspace(line))
            .or_else(|| system_name(line))
            .or_else(|| pair(line).filter(|_| is_short))
            .or_else(|| named_glyph(line).filter(|_| !is_defined))
            .or_else(|| self.name(line))
            .or_else(|| started_glyph(line))
            .or_else(|| pair(line))
            .unwrap_or_default()
    }

    fn workspace(&self, line: &str) -> Option<Completion> {
        let (command, rest) = line.trim_start().split_once(' ')?;
        Command::in_line(command).filter(|command| command.takes_workspace())?;
        among(line, rest.trim_start(), self.workspaces.iter().map(String::as_str))
    }

    fn name(&self, line: &str) -> Option<Completion> {
        let start = name_start(line);
        let owner = line[..start].strip_suffix('.').map(name_start).filter(|&at| at + 1 < start);
        let find = |typed: &str| {
            let is_as_deep = |name: &&str| name.contains('.') == typed.contains('.');
            among(line, typed, self.names.iter().map(String::as_str).filter(is_as_deep))
        };
        let plain = Some(start).filter(|&start| start < line.len());
        owner.into_iter().chain(plain).find_map(|start| find(&line[start..]))
    }
}

fn choice(text: impl ToString) -> Choice {
    Choice { text: text.to_string(), label: text.to_string() }
}

fn name_start(line: &str) -> usize {
    SyntaxTree::new(line).last_name_start()
}

/// The words that start with what the line ends with, or failing that, do so in another case.
fn among<'a>(line: &str, typed: &str, words: impl Iterator<Item = &'a str>) -> Option<Completion> {
    let starts =
        |word: &&str| word.get(..typed.len()).is_some_and(|s| s.eq_ignore_ascii_case(typed));
    let next_letter = |word: &str| word[typed.len()..].chars().next();
    let mut found: Vec<&str> = words.filter(starts).collect();
    if found.iter().any(|word| word.starts_with(typed)) {
        found.retain(|word| word.starts_with(typed));
    } else if let [first, _, ..] = found[..]
        && let Some(mended) = first.get(..typed.len())
        && found.iter().all(|word| word.starts_with(mended))
        && found.iter().any(|word| next_letter(word) != next_letter(first))
    {
        // There is nothing to add, but the case can be put right.
        found = vec![mended];
    }
    found.sort_unstable();
    found.dedup();
    (!found.is_empty()).then(|| (line.len() - typed.len(), found.into_iter().map(choice).collect()))
}

fn command(line: &str) -> Option<Completion> {
    let typed = line.trim_start();
    among(line, typed, COMMANDS.iter().map(|command| command.1[0]))
        .or_else(|| among(line, typed, commands::names()))
}

fn system_name(line: &str) -> Option<Completion> {
    let quad = line[..name_start(line)].strip_suffix('⎕')?.len();
    let present = system::all().filter(|entry| !matches!(entry.role, Role::Absent(_)));
    let names = present.map(|entry| entry.name).filter(|&name| name != "⎕");
    among(line, &line[quad..].to_ascii_uppercase(), names)
}

fn pair(line: &str) -> Option<Completion> {
    let (pair, glyph) = keyboard::pairs().find(|(pair, _)| line.ends_with(pair))?;
    Some((line.len() - pair.len(), vec![choice(glyph)]))
}

/// A glyph's name as one word, since `grade up` may be typed as `gradeup` or `grade_up`.
pub(super) fn squeezed(name: &str) -> String {
    name.replace([' ', '-', '_'], "").to_ascii_lowercase()
}

/// The glyph whose name the line ends with. The longest name counts.
fn named_glyph(line: &str) -> Option<Completion> {
    let word_before = |&start: &usize| Some(name_start(line[..start].strip_suffix(' ')?));
    let starts: Vec<_> =
        std::iter::successors(Some(name_start(line)), word_before).take(MAX_WORDS).collect();
    starts.into_iter().rev().find_map(|start| {
        let typed = Some(&line[start..]).filter(|s| !s.starts_with(' ') && !s.ends_with('_'))?;
        // In capitals it is more likely the start of a name in the workspace.
        let typed = Some(squeezed(typed)).filter(|_| typed.contains(char::is_lowercase))?;
        let (_, glyph) = keyboard::names().find(|(name, _)| squeezed(name) == typed)?;
        Some((start, vec![choice(glyph)]))
    })
}

/// The glyphs with a name that starts with the line's last word.
fn started_glyph(line: &str) -> Option<Completion> {
    let start = Some(name_start(line)).filter(|&start| start < line.len())?;
    let typed = line[start..].to_ascii_lowercase();
    let names = keyboard::names().map(|(name, glyph)| (squeezed(name), glyph));
    let mut found: Vec<_> = names.filter(|(name, _)| name.starts_with(&typed)).collect();
    found.sort_by(|a, b| a.0.cmp(&b.0));
    found.dedup_by(|a, b| a.0 == b.0);
    let (first, glyph) = found.first()?.clone();
    // `iot` is `iota`, though there is an `iota underbar` too.
    if found.iter().all(|other| other.1 == glyph || other.0.starts_with(&first)) {
        return Some((start, vec![choice(glyph)]));
    }
    let listed = |(text, glyph)| Choice { label: format!("{glyph} {text}"), text };
    Some((start, found.into_iter().map(listed).collect()))
}
