//! `)ed` and `]edit`. The host has the editors; this finds the text, and fixes what comes back.

use std::collections::BTreeMap;
use std::io;

use crate::array::Referent;
use crate::base::error::{Error, Kind, Result};
use crate::base::source::{Origin, Source, Symbol};
use crate::display;
use crate::runtime::Path;
use crate::runtime::{Binding, Namespace, Operation, Space};
use crate::session::Session;
use crate::session::input::kept_for_editor;
use crate::store::save::comment_after;
use crate::syntax::{ChunkKind, Definition, Lexeme, SyntaxTree, Word, command_words, split_script};
use crate::tools::debug;

/// Starts each line of the reason that is added to a file which goes back to an outside editor.
const REASON: &str = "⍝ Not fixed: ";

/// How often an outside editor is reopened. It may be a program that never gets it right.
const MAX_ROUNDS: usize = 20;

/// Text that has been edited, but not yet fixed.
pub struct Draft {
    pub space: Space,
    pub name: Symbol,
    pub text: String,
}

impl Draft {
    fn full_name(&self) -> String {
        format!("{}.{}", self.space.display_form(), self.name)
    }
}

/// The drafts that have been left. They outlast the workspace, but not the session.
#[derive(Default)]
pub struct Drafts {
    /// Each text, by the full name that it is for.
    texts: BTreeMap<String, String>,
    /// The one that was being edited when the session was told to stop.
    cut_short: Option<Draft>,
}

impl Drafts {
    pub fn keep(&mut self, draft: &Draft) {
        self.texts.insert(draft.full_name(), draft.text.clone());
    }
}

/// The line that is wrong, and the report.
type Fault = (usize, String);

pub fn edit(session: &mut Session, argument: &str, mut is_outside: bool) -> Result<()> {
    let (discards, argument) = match argument.strip_prefix("-discard") {
        Some(rest) => (true, rest.trim_start()),
        None => (false, argument),
    };
    let (space, name, line) = subject(session, argument)?;
    let argument = &debug::path_to(&session.vm, &space, name);
    let original = text_of(&space, name)?;
    let mut draft = Draft { space, name, text: original.clone() };
    let (mut fault, mut rounds) = (None, 0);
    session.drafts.cut_short = None;
    if let Some(left) = session.drafts.texts.remove(&draft.full_name()).filter(|_| !discards) {
        let note = format!("This is the text that you left. )ed -discard {argument} starts again.");
        (draft.text, fault) = (left, Some((0, note)));
    }
    if session.vm.host.open_editor(argument, &draft.text, line.unwrap_or(0)) {
        return Ok(());
    }
    loop {
        let edited = match open(session, &draft, fault.as_ref(), line, &mut is_outside) {
            Ok(Some(edited)) => session.keyboard.translate(edited.trim_end()),
            left => {
                draft.text = session.vm.host.abandoned_text().unwrap_or(draft.text);
                let is_kept = draft.text.trim_end() != original && !draft.text.trim().is_empty();
                if is_kept {
                    session.drafts.keep(&draft);
                }
                left.map_err(|why| cannot_edit(name, &why))?;
                if is_kept {
                    session.vm.say(&kept_for_editor(argument));
                }
                break;
            }
        };
        if edited.is_empty() || edited == original {
            break;
        }
        rounds += 1;
        let is_stuck =
            is_outside && fault.is_some() && (edited == draft.text || rounds > MAX_ROUNDS);
        draft.text = edited;
        match session.vm.interrupt.poll().and_then(|()| fix(session, &draft)) {
            Ok(fixed) => {
                confirm(session, &draft, fixed);
                return Ok(());
            }
            Err(error) if is_stuck || !error.kind.can_be_trapped() => {
                session.drafts.keep(&draft);
                session.drafts.cut_short = (!is_stuck).then_some(draft);
                return Err(error.with_hint(kept_for_editor(argument)));
            }
            Err(error) => fault = Some(fault_in(session, &draft, &error, is_outside)),
        }
    }
    session.vm.say(&format!("{name} is unchanged"));
    Ok(())
}

pub fn confirm(session: &mut Session, draft: &Draft, fixed: Symbol) {
    let Session { noted, vm, keyboard, .. } = session;
    vm.say(&format!("{fixed} fixed"));
    noted.remark_on_edit(vm, *keyboard, &draft.space, &draft.text);
}

/// The name that is to be edited, and the line to start at: `SCORE`, `SCORE[7]`, or with no
/// argument, wherever the call that is being debugged has got to.
fn subject(session: &mut Session, argument: &str) -> Result<(Space, Symbol, Option<usize>)> {
    let argument = command_words(argument).join(" ");
    let argument = argument.trim_start_matches('∇').trim();
    let hint = "Name one function, new or old, as in )ed DEAL or )ed DEAL[3].";
    if argument.is_empty() {
        let found = debug::line_to_edit(&mut session.vm);
        let missing = || Error::syntax("the name is missing").with_hint(hint);
        return found.map(|(space, name, line)| (space, name, Some(line))).ok_or_else(missing);
    }
    let numbered = argument.strip_suffix(']').and_then(|rest| rest.split_once('['));
    let numbered = numbered.and_then(|(path, line)| Some((path, Some(line.trim().parse().ok()?))));
    let (path, line) = numbered.unwrap_or((argument, None));
    let place = Path::follow(&mut session.vm, None, path).place(path);
    let place = place.map_err(|error| error.with_hint(hint))?;
    Ok((place.owner(&session.vm), place.name, line))
}

fn open(
    session: &mut Session,
    draft: &Draft,
    fault: Option<&Fault>,
    line: Option<usize>,
    is_outside: &mut bool,
) -> io::Result<Option<String>> {
    let (host, name) = (&mut session.vm.host, draft.name.as_str());
    if *is_outside {
        let reason = fault.iter().flat_map(|fault| fault.1.lines());
        let reason: String = reason.map(|line| format!("{REASON}{line}\n")).collect();
        let without_reason = |text: String| {
            text.lines().filter(|line| !line.starts_with(REASON)).collect::<Vec<_>>().join("\n")
        };
        match host.edit_externally(name, &format!("{}\n{reason}", draft.text)) {
            Err(why) if why.kind() == io::ErrorKind::Unsupported => *is_outside = false,
            edited => return Ok(edited?.map(without_reason)),
        }
    }
    let fault = fault.map(|(line, reason)| (*line, reason.as_str()));
    host.edit(name, &draft.text, fault.or(line.map(|line| (line, ""))))
}

fn cannot_edit(name: Symbol, why: &io::Error) -> Error {
    let error = Error::new(Kind::FileAccess, format!("cannot edit {name}: {why}"));
    error
        .with_hint(format!("A function can also be typed in: ∇ R←{name} N, its lines, and then ∇."))
}

pub fn fault_in(session: &mut Session, draft: &Draft, error: &Error, is_outside: bool) -> Fault {
    let site = error.site.as_ref().filter(|_| error.calls.is_empty());
    let line = site.map_or(0, |site| site.source.line_of(site.span.start));
    let report = format!("{}[{line}]: {}", draft.name, session.public_error(error));
    // An outside editor may be a window of its own, or may hide the end of the file.
    if is_outside {
        session.vm.say(&format!("{report}\n{} goes back to the editor.", draft.name));
    }
    (line, report)
}

/// What an editor starts with: a definition, an assignment, a script, or just a new name.
pub fn text_of(space: &Space, name: Symbol) -> Result<String> {
    let mut refuse = |_: &_| Err(Error::domain(format!("{name} has a namespace, and no script")));
    let expression = match space.get(name) {
        Binding::Operation(operation) => match operation.closure().map(|f| &f.program.definition) {
            Some(definition) if definition.is_dfn() => {
                [definition.text(), comment_after(definition)].concat()
            }
            Some(definition) => return Ok(definition.text().trim_end().into()),
            None => display::function_source(&operation.tree(), &mut refuse)?,
        },
        Binding::Array(value) => {
            match Namespace::of(&value).and_then(|n| n.script.borrow().clone()) {
                Some(script) => return Ok(script.trim_end().into()),
                None => display::source(&value, &mut refuse)?,
            }
        }
        _ => return Ok(name.as_str().into()),
    };
    Ok(format!("{name}←{expression}"))
}

/// Makes the definition that a draft spells, and gives its name, which may be a new one.
pub fn fix(session: &mut Session, draft: &Draft) -> Result<Symbol> {
    let Draft { space, name, text } = draft;
    let text = text.trim_start_matches('\n');
    let chunks = split_script(text.lines());
    let tree = SyntaxTree::new(text);
    let is_assigned =
        tree.word(0) == name.as_str() && tree.lexeme(1) == Lexeme::Assign && tree.words.len() > 2;
    let source = match &chunks[..] {
        [chunk] if chunk.kind == ChunkKind::Function => Source::new(&*chunk.text, Origin::Session),
        _ => Source::new(text, Origin::Session),
    };
    let is_tradfn = |definition: &Definition| !definition.is_dfn();
    let function = Definition::function(&source);
    let is_statement = is_assigned && function.as_ref().map_or(true, |(_, found)| is_tradfn(found));
    match &chunks[..] {
        // `mean←+/÷≢` and `x←1 2 3` are not definitions, so they are evaluated.
        [chunk] if is_statement || chunk.kind == ChunkKind::Script => {
            let outer = session.vm.change_space(space.clone());
            let outcome = session.run_chunk(chunk.clone(), &Origin::Session);
            session.vm.change_space(outer);
            outcome.map(|_| *name)
        }
        _ => {
            let (fixed, definition) = function?;
            if fixed != *name && matches!(space.get(fixed), Binding::Array(_)) {
                return Err(Error::defn(format!("{fixed} is the name of a variable")));
            }
            if definition.is_dfn() {
                refuse_outer_comments(&definition)?;
            }
            space.set(fixed, Binding::Operation(Operation::fixed(fixed, definition, space)));
            Ok(fixed)
        }
    }
}

/// A dfn keeps only the comments within its braces and beside the last one.
fn refuse_outer_comments(dfn: &Definition) -> Result<()> {
    let (text, inside) = (&dfn.source.text, dfn.span.range());
    let kept = inside.start..inside.end + comment_after(dfn).len();
    let is_lost =
        |word: &Word| word.lexeme == Lexeme::Comment && !kept.contains(&word.span.range().start);
    if SyntaxTree::new(text).words.iter().any(is_lost) {
        return Err(Error::defn(
            "a comment above or below the braces would be lost: put it inside",
        ));
    }
    Ok(())
}

impl Session {
    /// Fixes the text of an edit that was cut short, if it can be fixed. The result is comments
    /// that keep what the workspace then lacks: any text that is not fixed, or that was replaced.
    pub(crate) fn settle_drafts(&mut self) -> Option<String> {
        let mut kept = Vec::new();
        if let Some(typed) = self.typed.finish().filter(|typed| !typed.text.is_empty()) {
            match self.draft_of(&typed.text).filter(|_| typed.kind == ChunkKind::Function) {
                Some(draft) => self.drafts.cut_short = Some(draft),
                None => kept.push(("Lines that were being typed".into(), typed.text)),
            }
        }
        let mut is_changed = false;
        if let Some(draft) = self.drafts.cut_short.take() {
            self.drafts.keep(&draft);
            let before = text_of(&draft.space, draft.name).unwrap_or_default();
            is_changed = fix(self, &draft).is_ok();
            if is_changed {
                self.drafts.texts.remove(&draft.full_name());
            }
            if is_changed && before != draft.name.as_str() {
                kept.push((format!("{}, before an edit that was cut short", draft.name), before));
            }
        }
        for (name, text) in std::mem::take(&mut self.drafts.texts) {
            kept.push((format!("{}, as it stood in an edit", name.trim_start_matches("#.")), text));
        }
        let as_comments = |(what, text): &(String, String)| {
            let lines: String = text.lines().map(|line| format!("⍝ {line}\n")).collect();
            format!("\n⍝ {what}:\n{lines}")
        };
        (is_changed || !kept.is_empty()).then(|| kept.iter().map(as_comments).collect())
    }
}
