//! Editing, for a front end whose editor stays open beside the prompt.

use super::Session;
use super::commands::edit::{self, Draft};
use crate::base::error::Result;
use crate::runtime::Path;

/// What an editor shows of a name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Editable {
    /// The name, with any namespaces before it.
    pub name: String,
    /// A definition, an assignment or a script. For a new name, it is just that name.
    pub text: String,
    /// The lines that have breakpoints.
    pub stops: Vec<usize>,
}

/// Why a name cannot be edited, or a text cannot be fixed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Refusal {
    /// The line at fault, counted from 0.
    pub line: usize,
    /// The report.
    pub reason: String,
}

impl Session {
    /// The text that `)ed` would start with.
    pub fn editable(&mut self, name: &str) -> Result<Editable, Refusal> {
        self.vm.interrupt.clear();
        let draft = self.draft_for(name, "")?;
        let text = edit::text_of(&draft.space, draft.name).map_err(|it| self.refusal(&it))?;
        let stops = &mut self.vm.workspace.stops;
        stops.follow_edits(true);
        Ok(Editable {
            name: name.into(),
            text,
            stops: stops.lines(&draft.space, draft.name).into(),
        })
    }

    /// Fixes the text of a name, as closing `)ed` does. Its header may give it another name.
    pub fn fix(&mut self, name: &str, text: &str) -> Result<Editable, Refusal> {
        self.vm.interrupt.clear();
        let draft = self.draft_for(name, &self.keyboard.translate(text.trim_end()))?;
        let fixed = edit::fix(self, &draft).map_err(|error| {
            let (line, reason) = edit::fault_in(self, &draft, &error, false);
            Refusal { line, reason }
        })?;
        edit::confirm(self, &draft, fixed);
        let noticed = self.take_stock("", false);
        self.conclude(noticed);
        let spaces = name.rfind('.').map_or("", |dot| &name[..=dot]);
        self.editable(&format!("{spaces}{fixed}"))
    }

    fn draft_for(&mut self, name: &str, text: &str) -> Result<Draft, Refusal> {
        let place =
            Path::follow(&mut self.vm, None, name).place(name).map_err(|it| self.refusal(&it))?;
        Ok(Draft { space: place.owner(&self.vm), name: place.name, text: text.into() })
    }

    fn refusal(&self, error: &crate::base::error::Error) -> Refusal {
        Refusal { line: 0, reason: self.public_error(error).to_string() }
    }
}
