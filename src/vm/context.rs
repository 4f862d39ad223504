//! Output, and the rest of what `⎕` names may ask of the evaluator.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Change, Vm};
use crate::array::Value;
use crate::base::error::{Pending, Result};
use crate::base::limits;
use crate::base::source::Symbol;
use crate::display::{self, Style};
use crate::host::Host;
use crate::runtime::{Binding, Caller, Context, Operation, Space, Trial, Workspace};
use crate::view::page::Block;
use crate::view::{Figure, Message, Page, Shown, Terminal, View};

impl Vm {
    /// How output looks now.
    pub fn style(&self) -> Style {
        let width = self.workspace.root.common.print_width.get().or_else(|| self.host.width());
        Style { precision: self.space.settings.precision.get(), width, ..self.workspace.style }
    }

    /// Shows a statement's value. At a terminal, a huge one is cut down to fit.
    pub fn show_result(&mut self, value: &Value) -> Result<()> {
        let screen = if self.captures.is_empty() { self.host.terminal() } else { None };
        let mut shown = self.shown(value, screen);
        shown.is_result = !self.frames.iter().any(super::Frame::is_users_function);
        self.show_view(&View::Array(shown))
    }

    fn shown(&self, value: &Value, screen: Option<Terminal>) -> Shown {
        let mut shown = Shown::new(value.clone(), self.style(), screen);
        if !shown.style.boxes_in_functions
            && self.frames.iter().any(super::Frame::is_users_function)
        {
            shown.style.boxes = display::Boxes::Off;
        }
        shown.origin = self.space.settings.io() as usize;
        shown
    }

    /// Shows something that is not a message. It goes to the host, unless it is being captured.
    pub fn show_view(&mut self, view: &View) -> Result<()> {
        let open_line = &mut self.workspace.open_line;
        match view {
            View::Output(text) => match text.rsplit_once('\n') {
                Some((_, rest)) => rest.clone_into(open_line),
                None if open_line.len() < 1 << 16 => open_line.push_str(text),
                None => {}
            },
            _ => open_line.clear(),
        }
        match self.captures.last() {
            Some(capture) => view.render(&mut |text| {
                limits::check_room(limits::Size::from(capture.borrow().len() + text.len()) * 4)?;
                capture.borrow_mut().push_str(text);
                Ok(())
            })?,
            None => {
                self.host.show(view).map_err(|unshown| unshown.0)?;
                self.log.add(view);
            }
        }
        self.interrupt.poll()
    }

    /// Keeps a picture for `]draw -file`, and perhaps shows it.
    pub fn show_figure(&mut self, mut figure: Figure, is_shown: bool) -> Result<()> {
        figure.screen = self.host.terminal().unwrap_or(figure.screen);
        self.last_figure = Some(figure.clone());
        if !is_shown {
            return Ok(());
        }
        if !self.workspace.open_line.is_empty() {
            self.write("\n")?;
        }
        self.show_view(&View::Figure(figure))
    }

    /// Shows a confirmation or a note, which is not a result.
    pub fn say(&mut self, text: &str) {
        self.tell(&View::Message(Message::new(text, self.host.width())));
    }

    /// Shows a message or a report. If that fails, there is nowhere to say so.
    pub fn tell(&mut self, view: &View) {
        let _ = self.host.show(view);
        self.log.add(view);
    }

    pub fn show_operation(&mut self, operation: &Operation) -> Result<()> {
        match operation.closure() {
            Some(closure) if !closure.program.definition.is_dfn() => {
                self.write_lines(&crate::system::listing(closure))
            }
            _ => self.write_lines(&display::function(&operation.tree(), self.style())?),
        }
    }

    /// Shows blocks whose prose is wrapped only if the host has a width.
    pub fn show_blocks(&mut self, blocks: Vec<Block>) -> Result<()> {
        let columns = self.host.width().unwrap_or(u16::MAX.into());
        self.show_view(&View::Page(Page::new(blocks, columns)))
    }

    pub fn write_lines(&mut self, lines: &[String]) -> Result<()> {
        let text: String = lines.iter().flat_map(|line| [line, "\n"]).collect();
        if text.is_empty() { Ok(()) } else { self.show_view(&View::Output(text)) }
    }

    /// Ends what [`Context::capture`] began, where no task's end will do so, and gives the text.
    pub fn end_capture(&mut self) -> String {
        self.captures.pop().map(|text| text.take()).unwrap_or_default()
    }

    /// Collects all the output of `work`.
    pub fn capturing<T>(&mut self, work: impl FnOnce(&mut Vm) -> T) -> (T, String) {
        self.capture();
        let result = work(self);
        (result, self.end_capture())
    }
}

impl Context for Vm {
    fn host(&mut self) -> &mut dyn Host {
        &mut *self.host
    }

    fn workspace(&mut self) -> &mut Workspace {
        &mut self.workspace
    }

    fn space(&self) -> &Space {
        &self.space
    }

    fn caller(&self) -> Caller {
        Caller { mailbox: self.mailbox.clone(), space: self.space.clone() }
    }

    fn lookup(&self, name: Symbol) -> Binding {
        self.lookup_name(name)
    }

    fn rebind(&mut self, name: Symbol, binding: Binding) {
        self.exchange(&self.find_name(name), binding);
    }

    fn dfn_locals(&self) -> Vec<Symbol> {
        self.visible_locals()
    }

    fn is_label(&self, name: Symbol) -> bool {
        let headers = self
            .frames
            .iter()
            .rev()
            .filter_map(|frame| frame.closure()?.program.definition.header());
        let owner = headers.take(64).find(|header| header.localised().any(|local| local == name));
        owner.is_some_and(|header| header.labels.iter().any(|label| label.0 == name))
    }

    fn shadow(&mut self, name: Symbol) -> Result<()> {
        let is_tradfn = |frame: &super::Frame| {
            frame.closure().is_some_and(|f| f.program.definition.header().is_some())
        };
        let Some(frame) = self.frames.iter().rposition(is_tradfn) else { return Ok(()) };
        if name.as_str().starts_with('⎕') {
            self.localise_system_in(frame, name.as_str());
            return Ok(());
        }
        let cell = self.space.cell(name);
        if !self
            .changes_of(frame)
            .iter()
            .any(|change| matches!(change, Change::Shadow(own, _) if Rc::ptr_eq(own, &cell)))
        {
            self.add_change(frame, Change::Shadow(cell.clone(), cell.take()));
        }
        Ok(())
    }

    fn pending(&self) -> Vec<Pending> {
        let is_function = |&i: &usize| {
            self.frames[i]
                .closure()
                .is_some_and(|f| !matches!(f.program.definition.sort, crate::syntax::Sort::Line))
        };
        (0..self.frames.len())
            .rev()
            .filter(is_function)
            .filter_map(|i| self.frames[i].pending())
            .collect()
    }

    fn calling_spaces(&self) -> Vec<Space> {
        self.spaces_called_from()
    }

    fn is_called_monadically(&self) -> bool {
        let has_header = |frame: &&super::Frame| {
            frame.closure().is_some_and(|it| it.program.definition.header().is_some())
        };
        self.frames.iter().rfind(has_header).is_some_and(|frame| frame.is_monadic)
    }

    fn change_current_space(&mut self, target: &Value, lent: &[Symbol]) -> Result<()> {
        self.go_on_in(target, lent)
    }

    fn write(&mut self, text: &str) -> Result<()> {
        self.show_view(&View::Output(text.into()))
    }

    fn show(&mut self, value: &Value) -> Result<()> {
        self.show_view(&View::Array(self.shown(value, None)))
    }

    fn shows_drawings(&self) -> bool {
        self.captures.is_empty() && self.host.shows_drawings()
    }

    fn draw(&mut self, figure: Figure) -> Result<()> {
        self.show_figure(figure, self.shows_drawings())
    }

    fn read_line(&mut self, prompt: &str) -> Option<String> {
        let line = self.host.read_line(prompt)?;
        self.log.add_input(prompt, &line);
        Some(line)
    }

    fn try_line(&mut self, line: &str, keeps_steps: bool) -> Result<Trial> {
        self.try_apart(line, keeps_steps)
    }

    fn tried_root(&self) -> Space {
        self.work.as_ref().map_or(self, |work| &work.vm).workspace.root.clone()
    }

    fn capture(&mut self) -> Rc<RefCell<String>> {
        self.captures.push(Rc::default());
        self.captures[self.captures.len() - 1].clone()
    }
}
