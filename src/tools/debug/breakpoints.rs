//! `]break`: sets a breakpoint, clears it, or lists them all.

use crate::array::Referent;
use crate::base::error::{Error, Result};
use crate::runtime::Binding;
use crate::runtime::stops::{last_line, statement_at};
use crate::syntax::command_words;
use crate::system::defined_function;
use crate::view::measure::listed;
use crate::vm::Vm;

const USAGE: &str = "Write ]break SCORE 7 to set one, and the same again to clear it.";

pub fn command(vm: &mut Vm, argument: &str) -> Result<()> {
    let are_calls_pending = vm.is_paused();
    vm.workspace.stops.follow_edits(are_calls_pending);
    let argument = argument.replace(['[', ']'], " ");
    let words = command_words(&argument);
    let is_off = |word: &str| ["off", "-off", "clear", "-clear"].contains(&&*word.to_lowercase());
    match words[..] {
        [] => list(vm),
        [word] if is_off(word) && defined_function(vm, word).is_err() => {
            vm.workspace.stops.functions.clear();
            vm.say("All breakpoints are cleared.");
            Ok(())
        }
        [name, word] if is_off(word) => {
            let (space, symbol) = defined_function(vm, name)?;
            vm.workspace.stops.clear(&space, symbol);
            vm.say(&format!("{name} has no breakpoints now."));
            Ok(())
        }
        [name, ref lines @ ..] => toggle(vm, name, lines),
    }
}

fn list(vm: &mut Vm) -> Result<()> {
    let mut lines = Vec::new();
    for stopping in &vm.workspace.stops.functions {
        let Some(definition) = stopping.function.closure().map(|it| &it.program.definition) else {
            continue;
        };
        let path = format!("{}.{}", stopping.home.display_form(), stopping.name);
        let texts: Vec<&str> = definition.text().lines().collect();
        for &line in &stopping.lines {
            let is_exit = line == 0 && !definition.is_dfn();
            let text = if is_exit { "as it returns" } else { texts[line].trim() };
            lines.push(format!("{}[{line}] {text}", path.trim_start_matches("#.")));
        }
    }
    if lines.is_empty() {
        vm.say(&format!("There are no breakpoints. {USAGE}"));
    }
    vm.write_lines(&lines)
}

/// With no line, it is the function's first.
fn toggle(vm: &mut Vm, name: &str, words: &[&str]) -> Result<()> {
    let (space, symbol) = defined_function(vm, name)?;
    let Binding::Operation(function) = space.get(symbol) else { return Ok(()) };
    let Some(definition) = function.closure().map(|it| &it.program.definition) else {
        return Ok(());
    };
    let (first, last) = (!definition.is_dfn() as usize, last_line(definition));
    let number = |word: &&str| match word.parse::<usize>() {
        Ok(line) if line <= last => Ok(line),
        Ok(_) if last == 0 => Err(Error::domain(format!("{name} has only a line 0"))),
        Ok(_) => Err(Error::domain(format!("{name} has no line {word}: its last is {last}"))),
        Err(_) => Err(Error::syntax(format!("{word} is not a line's number")).with_hint(USAGE)),
    };
    let mut wanted = words.iter().map(number).collect::<Result<Vec<_>>>()?;
    if wanted.is_empty() {
        wanted.push(first);
    }
    let mut lines = vm.workspace.stops.lines(&space, symbol).to_vec();
    let (mut set, mut cleared) = (Vec::new(), Vec::new());
    for mut line in wanted {
        // A comment never runs, so the breakpoint goes on the statement after it.
        if line >= first && !lines.contains(&line) {
            let statement = statement_at(definition, line).0;
            line = if statement <= last {
                statement
            } else if first == 1 {
                0
            } else {
                line
            };
        }
        if lines.contains(&line) {
            lines.retain(|&other| other != line);
            cleared.push(format!("{name}[{line}]"));
        } else {
            lines.push(line);
            set.push(format!("{name}[{line}]"));
        }
    }
    vm.workspace.stops.set(&space, symbol, lines);
    for (places, what) in [(set, "set"), (cleared, "cleared")] {
        if !places.is_empty() {
            let places: Vec<&str> = places.iter().map(String::as_str).collect();
            vm.say(&format!("Breakpoint {what} at {}.", listed(&places, "and")));
        }
    }
    Ok(())
}
