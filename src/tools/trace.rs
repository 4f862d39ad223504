//! `]trace`: defined functions line by line, with what each line assigns.

use std::rc::Rc;

use super::explain::sheet::Sheet;
use super::explain::{anatomy, lines, words};
use crate::array::Value;
use crate::base::error::Result;
use crate::base::source::{Origin, Symbol};
use crate::runtime::{Binding, Closure, Form, Outcome};
use crate::syntax::{Definition, Statement, SyntaxTree};
use crate::view::working::{Inside, Margin, Piece};
use crate::vm::{Application, Event, Follow, Reach, Stopped, Tracer, Vm, Written};

/// How many of one operator's calls are followed, and how many calls within each other.
const OPERAND_CALLS: usize = 100;
const DEEPEST: usize = 1000;
/// Calls within each other that get a bar in the margin.
const BARS: usize = 8;

const KEYS: &str = "Enter or s: step, o: step over, c: continue, q: quit, or type any APL";

/// At a terminal, the run pauses before each line, and the debugger takes it on from there.
pub fn begin(vm: &mut Vm, line: Rc<Definition>) -> Result<Stopped> {
    let (sheet, pauses) = (Sheet::new(vm), vm.host.steps_through_traces());
    let follower = Follower { sheet, levels: Vec::new(), pauses, has_entered: false };
    vm.begin_traced(line, Box::new(follower), Reach::MayPause, pauses)
}

/// The line that a key stands for, while a trace is paused.
pub fn short_form(typed: &str) -> Option<&'static str> {
    Some(match typed.trim() {
        "" | "s" | "step" => "]step",
        "o" | "over" => "]next",
        "c" | "continue" => "]continue",
        "q" | "quit" => "→",
        "?" => "]help ]trace",
        _ => return None,
    })
}

/// A call that has not returned yet.
#[derive(Default)]
struct Level {
    depth: usize,
    /// What its lines are labelled with, if it has lines. An operator or a train has none.
    name: Option<String>,
    /// The line of the source that is its line 0.
    first_line: Option<usize>,
    /// The calls that it has made of its operands, and those that it will have.
    calls: usize,
    all_calls: Option<usize>,
    previous: Option<usize>,
    assigned: Option<(Symbol, Value)>,
}

struct Follower {
    sheet: Sheet,
    levels: Vec<Level>,
    /// Whether the run waits before each line.
    pauses: bool,
    has_entered: bool,
}

impl Tracer for Follower {
    fn call(
        &mut self,
        vm: &mut Vm,
        depth: usize,
        call: &Application,
        written: Option<Written>,
    ) -> Result<Follow> {
        self.cut_back(depth);
        if let Some(parent) = self.levels.last_mut() {
            parent.calls += written.is_none() as usize;
            if parent.calls > OPERAND_CALLS && written.is_none() {
                self.sheet.remark(vm, &words::more_calls(parent.all_calls))?;
                return Ok(Follow::NoFurther);
            } else if vm.is_stepping_over(depth) {
                return Ok(Follow::Over);
            }
        }
        let closure = anatomy::defined(&call.function);
        let is_internal =
            |f: &Closure| matches!(f.program.definition.source.origin, Origin::Internal);
        if !anatomy::has_code(&call.function) || closure.is_some_and(is_internal) {
            return Ok(Follow::Over);
        } else if self.levels.len() >= DEEPEST {
            self.sheet.remark(vm, "… calls deeper than this are left out")?;
            return Ok(Follow::Over);
        }
        let mut level = Level { depth, all_calls: anatomy::count_calls(call), ..Level::default() };
        match (call.function.form(), closure) {
            (Form::Qualified(..), _) => self.levels.push(level),
            (_, Some(closure)) => self.enter(vm, level, closure, call)?,
            _ if anatomy::is_execute(&call.function) => {
                self.sheet.remark(vm, "┌ ⍎")?;
                (level.name, self.has_entered) = (Some("⍎".into()), true);
                self.levels.push(level);
            }
            _ => self.levels.push(level),
        }
        Ok(Follow::Into)
    }

    fn event(&mut self, vm: &mut Vm, depth: usize, event: Event) -> Result<()> {
        if let Event::Return(outcome) = event {
            self.cut_back(depth + 1);
            let level = self.levels.pop_if(|level| level.depth == depth);
            self.cut_back(depth);
            return level.map_or(Ok(()), |level| self.leave(vm, level, outcome));
        }
        self.cut_back(depth);
        match event {
            Event::Step { definition, step } => self.step(vm, definition, step),
            Event::Trapped(error) => {
                self.levels.last_mut().map(|level| level.previous.take());
                self.under_line(vm, |sheet, vm| sheet.note(vm, &words::trapped(error)))
            }
            Event::Assigned { name, now, .. } => {
                if let (Some(level), Binding::Array(value)) = (self.levels.last_mut(), now) {
                    // Holding a large array would make the next change to it copy it.
                    level.assigned = (value.len() < 1 << 16).then(|| (name, value.clone()));
                }
                self.under_line(vm, |sheet, vm| sheet.binding(vm, &format!("{name} is"), now))
            }
            Event::End(outcome) => {
                if outcome.is_ok() && !self.has_entered {
                    let note = "No defined function ran. ]explain shows the steps within a line.";
                    self.sheet.note(vm, note)?;
                }
                self.sheet.finish(vm);
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

impl Follower {
    /// Forgets the calls that have ended, and sets the margin for those that have not.
    fn cut_back(&mut self, depth: usize) {
        self.levels.truncate(self.levels.partition_point(|level| level.depth < depth));
        let open = self.levels.iter().filter(|level| level.name.is_some()).count();
        let bars = BARS.min(self.sheet.columns / 10);
        self.sheet.margin = Margin(vec![Inside::Call; open.min(bars)]);
        if open > bars {
            self.sheet.margin.0.push(Inside::Calls(open));
        }
    }

    /// Shows something that a function's line has done, set in under it.
    fn under_line(
        &mut self,
        vm: &mut Vm,
        show: impl FnOnce(&mut Sheet, &mut Vm) -> Result<()>,
    ) -> Result<()> {
        self.sheet.margin.0.push(Inside::Indent(if self.levels.is_empty() { 0 } else { 4 }));
        let shown = show(&mut self.sheet, vm);
        self.sheet.margin.0.pop();
        shown
    }

    /// Shows a function's header and its arguments.
    fn enter(
        &mut self,
        vm: &mut Vm,
        level: Level,
        closure: &Closure,
        call: &Application,
    ) -> Result<()> {
        if !std::mem::replace(&mut self.has_entered, true) && self.pauses {
            self.sheet.note(vm, KEYS)?;
        }
        let definition = &closure.program.definition;
        let (header, name) = (definition.header(), closure.name.get());
        let first_line = definition.text().lines().next().unwrap_or_default();
        let title = match (header, name) {
            (Some(_), _) => SyntaxTree::new(first_line).header(),
            (_, Some(name)) => name.as_str(),
            _ => first_line,
        };
        self.sheet.remark(vm, &format!("┌ {title}"))?;
        let name = Some(name.map_or("dfn".into(), |name| name.to_string()));
        let (depth, first_line) = (level.depth, definition.source.line_of(definition.span.start));
        self.levels.push(Level { name, first_line: Some(first_line), ..level });
        self.cut_back(depth + 1);
        for comment in Statement::of(definition, 0).above {
            self.sheet.show(vm, Piece::Comment(comment.into()))?;
        }
        for (name, value) in lines::arguments(definition, call) {
            self.under_line(vm, |sheet, vm| sheet.array(vm, &format!("{name} is"), value))?;
        }
        Ok(())
    }

    fn leave(&mut self, vm: &mut Vm, level: Level, outcome: &Outcome) -> Result<()> {
        let Some(name) = level.name else { return Ok(()) };
        match (outcome, level.assigned) {
            (Outcome::Nothing, _) => {
                self.sheet.remark(vm, &format!("└ {name} ends, with no result"))
            }
            (Outcome::Value(result), Some((held, value)))
                if result.len() > 1 && value.is_identical(result) =>
            {
                self.sheet.remark(vm, &format!("└ {name} returns {held}"))
            }
            (Outcome::Value(result) | Outcome::Shy(result), _) => {
                self.sheet.array(vm, &format!("└ {name} returns"), result)
            }
        }
    }

    fn step(&mut self, vm: &mut Vm, definition: &Definition, index: usize) -> Result<()> {
        let Some(level) = self.levels.last_mut() else { return Ok(()) };
        let Some(name) = level.name.clone() else { return Ok(()) };
        level.calls = 0;
        let (step, previous) = (&definition.steps[index], level.previous.replace(index));
        let label = match level.first_line {
            Some(_) => format!("{name}[{}]", step.line),
            None => name,
        };
        if let Some(note) =
            previous.and_then(|previous| lines::decision(definition, previous, index))
        {
            self.under_line(vm, |sheet, vm| sheet.remark(vm, &note))?;
        }
        if !lines::is_new_statement(definition, previous, index) {
            return Ok(());
        }
        let Statement { above, code, comment } = Statement::of(definition, index);
        // What comes before the first step has been shown with the header.
        for comment in above.into_iter().filter(|_| index > 0) {
            self.sheet.show(vm, Piece::Comment(comment.into()))?;
        }
        self.sheet.show(vm, Piece::Statement { label, code, comment: comment.into() })
    }
}
