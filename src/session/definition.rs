//! A `∇` definition that is being typed, new or reopened.

use super::Session;
use super::commands::edit::Draft;
use super::input::kept_for_editor;
use super::keeping::plain_path;
use crate::base::error::{Error, Result};
use crate::base::source::{Origin, Source, Symbol};
use crate::runtime::{Binding, Context};
use crate::syntax::{Chunk, ChunkKind, Definition, LineEditor, Opening};

#[derive(Clone)]
pub struct OpenDefinition {
    pub editor: LineEditor,
    /// The text that it had, if it has been reopened.
    before: Option<String>,
}

impl Session {
    /// Opens the editor for a line that starts with `∇`.
    pub(super) fn open_definition(&mut self, opening: &Opening) -> Result<OpenDefinition> {
        let before = match opening.name {
            Some(name) => self.text_to_reopen(Symbol::new(name), !opening.rest.is_empty())?,
            None => None,
        };
        if let (Some(name), None, true) = (opening.name, &before, opening.rest.starts_with('[')) {
            return Err(Error::defn(format!("there is no function {name}"))
                .with_hint(")fns lists the functions."));
        }
        Ok(OpenDefinition {
            editor: LineEditor::new(before.as_deref().unwrap_or(opening.header)),
            before,
        })
    }

    /// The text of the function that `∇NAME` reopens, if there is one.
    fn text_to_reopen(&self, name: Symbol, is_directed: bool) -> Result<Option<String>> {
        let Binding::Operation(function) = self.vm.space().get(name) else { return Ok(None) };
        let Some(definition) = function.closure().map(|it| &it.program.definition) else {
            return Err(Error::defn(format!("{name} is a tacit function, which has no lines"))
                .with_hint(format!(")ed {name} edits it, and )erase {name} frees the name.")));
        };
        // Piped input starts with `p2` loaded, and may have a `∇DESCRIBE` of its own.
        let is_built_in = matches!(&definition.source.origin, Origin::File(file, _)
            if **file == *"p2.apl" && !self.store.files.contains_key(plain_path(file)));
        let is_whole_header = definition.text().lines().next() == Some(name.as_str());
        if is_built_in && is_whole_header && !is_directed && !self.vm.host.is_interactive() {
            return Ok(None);
        }
        Ok(Some(match definition.is_dfn() {
            true => format!("{name}←{}", definition.text()),
            false => definition.text().into(),
        }))
    }

    /// Gives the editor a line. Once that is closed, it gives what is to be defined.
    pub(super) fn edit_line(
        &mut self,
        open: &mut OpenDefinition,
        line: &str,
    ) -> Result<Option<Chunk>> {
        let is_closed = open.editor.take(line);
        self.vm.write_lines(&std::mem::take(&mut open.editor.listed))?;
        Ok(is_closed.then(|| open.chunk()))
    }

    /// Fails if a header alone would take the place of a function that has lines.
    pub(super) fn refuse_emptying(&self, text: &str) -> Result<()> {
        let header = Some(text.trim_end()).filter(|text| !text.contains('\n'));
        let new = header.and_then(Definition::of_header);
        let Some(name) = new.and_then(|it| Some(it.header()?.name)) else { return Ok(()) };
        let Binding::Operation(old) = self.vm.space().get(name) else { return Ok(()) };
        if old.closure().is_some_and(|old| old.program.definition.steps.len() == 1) {
            return Ok(());
        }
        Err(Error::defn(format!("this would leave {name} with no lines, so it is unchanged"))
            .with_hint(format!("∇{name} or )ed {name} opens it, and )erase {name} removes it.")))
    }

    /// Keeps a definition that has not been made, and says that `)ed` will offer it.
    pub(super) fn keep_definition(&mut self, text: &str) {
        if let Some(draft) = self.draft_of(text) {
            self.drafts.keep(&draft);
            self.vm.say(&kept_for_editor(draft.name));
        }
    }

    pub(super) fn draft_of(&self, text: &str) -> Option<Draft> {
        let (header, _) = text.split_once('\n')?;
        let (name, _) = Definition::function(&Source::new(header, Origin::Session)).ok()?;
        Some(Draft { space: self.vm.space().clone(), name, text: text.into() })
    }
}

impl OpenDefinition {
    pub fn is_changed(&self) -> bool {
        self.before != Some(self.editor.text())
    }

    /// What is to be run for it, which is nothing if it has only been looked at.
    pub fn chunk(&self) -> Chunk {
        let (kind, text) = match self.is_changed() {
            true => (ChunkKind::Function, self.editor.text()),
            false => (ChunkKind::Statement, String::new()),
        };
        Chunk { kind, text, line: 0, is_whole: true }
    }
}
