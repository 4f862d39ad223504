//! What a front end needs in order to keep a prompt in front of a person.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Error, Session};
use crate::base::limits::{self, Interrupt};
use crate::syntax::ChunkKind;
use crate::tools::complete::Vocabulary;
use crate::tools::debug;
use crate::tools::keyboard::Keyboard;

/// What the next line is wanted for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Awaiting {
    /// Nothing is open.
    Anything,
    /// A `∇` function is open. This is the prompt for its next line, such as `[3]`.
    FunctionLine(String),
    /// A brace, a control structure, a script or array notation is open.
    More,
    /// All that is open is a bracket that was probably meant to close, as in `(1+2`.
    Bracket,
}

impl Session {
    /// What the lines that have been entered are waiting for.
    pub fn awaiting(&self) -> Awaiting {
        match &self.typed.definition {
            Some(open) => Awaiting::FunctionLine(open.editor.prompt()),
            None if self.typed.collector.looks_like_a_slip() => Awaiting::Bracket,
            None if self.typed.is_waiting() => Awaiting::More,
            None => Awaiting::Anything,
        }
    }

    /// The place of the paused call that a line would run in, such as `SCORE[7]`, if there is one.
    pub fn paused_at(&self) -> Option<String> {
        self.vm.in_view().map(|view| debug::label(&view.call))
    }

    /// What a terminal shows before the next line: six blanks, `[3]` in a definition, or `SCORE[7]>`.
    pub fn prompt(&self) -> String {
        match self.awaiting() {
            Awaiting::Anything => self.paused_at().map_or(" ".repeat(6), |place| place + "> "),
            Awaiting::FunctionLine(prompt) => prompt,
            Awaiting::More | Awaiting::Bracket => "·     ".into(),
        }
    }

    /// Whether entering this line would leave nothing open.
    pub fn is_completed_by(&self, line: &str) -> bool {
        self.typed.is_completed_by(line)
    }

    /// Forgets the lines that are waiting. Those of a `∇` function are kept for `)ed`.
    pub fn cancel(&mut self) {
        if let Some(chunk) = self.typed.finish().filter(|chunk| chunk.kind == ChunkKind::Function) {
            self.keep_definition(&chunk.text);
        }
    }

    /// How glyphs are typed now. `]keyboard` can change that.
    pub fn keyboard(&self) -> Keyboard {
        self.keyboard
    }

    /// Takes up the layout and the prefix key that an earlier run chose.
    pub fn recall_keyboard(&mut self) {
        self.keyboard = Keyboard::recall(&mut *self.vm.host).unwrap_or(self.keyboard);
    }

    /// The words that Tab can complete now.
    pub fn vocabulary(&mut self) -> Vocabulary {
        Vocabulary::of(&mut self.vm)
    }

    /// Goes back to the top level after a panic, with the workspace as it was then.
    pub fn recover(&mut self) {
        // Unwinding the calls could run into the same bug.
        let _ = catch_unwind(AssertUnwindSafe(|| self.vm.reset()));
        self.has_failed = true;
        self.vm
            .say("This is not your mistake. The workspace is still here, and )save will keep it.");
    }

    /// For a session that has to end now: gives `keep` the text of a workspace with any unsaved
    /// work in it. If text was being edited, `keep` is called again, with that included. The
    /// session then has no limits, and the old [`Interrupt`] no longer reaches it.
    pub fn rescue(&mut self, mut keep: impl FnMut(Result<String, Error>)) {
        self.vm.interrupt = Interrupt::default();
        self.vm.interrupt.watch();
        limits::set_memory_budget(usize::MAX / 2);
        let mut give = |session: &mut Session, remarks: &str| match session.workspace_source() {
            Ok((source, _)) => keep(Ok(source + remarks)),
            Err(error) => keep(Err(session.public_error(&error))),
        };
        // The workspace goes first, since fixing a draft can run APL.
        if self.is_unsaved() {
            give(self, "");
        }
        if let Some(remarks) = self.settle_drafts() {
            give(self, &remarks);
        }
    }
}
