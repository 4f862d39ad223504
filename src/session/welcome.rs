//! What a built-in workspace has to say to a person: how to begin, and its description.

use super::Session;
use crate::base::source::Symbol;
use crate::runtime::{Binding, Context};
use crate::store::builtin::WORKSPACES;

/// By a custom of APL, the function that says what a workspace is for.
const DESCRIBE: &str = "DESCRIBE";

impl Session {
    /// One line on how to begin, if the workspace that was loaded last is a built-in one.
    pub fn how_to_begin(&self) -> Option<&str> {
        self.store.how_to_begin
    }

    /// Whether a line only asks a built-in workspace to describe itself. What it prints is then
    /// text to be read, like help, although it comes as a program's output.
    pub fn is_description(&self, line: &str) -> bool {
        if line.trim() != DESCRIBE {
            return false;
        }
        let name = Symbol::new(DESCRIBE);
        let Binding::Operation(function) = self.vm.space().get(name) else { return false };
        // The text is what counts, since a student's saved copy has the same function.
        let text = function.closure().map(|closure| closure.program.definition.text());
        text.is_some_and(|text| WORKSPACES.iter().any(|(_, source)| source.contains(text)))
    }
}
