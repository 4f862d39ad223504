//! Saves the active workspace without costing any other work, and asks before any is given up.

use std::io::ErrorKind;

use super::Session;
use crate::base::error::{Error, Kind, Result};
use crate::base::source::Symbol;
use crate::store::failure;
use crate::store::find::{self, Found};
use crate::store::save::{self, fingerprint, format_of};
use crate::view::View;
use crate::view::measure::{listed, wrapped};
use crate::vm::Vm;

/// A file that this run has loaded or saved.
#[derive(Clone, Copy)]
pub struct KnownFile {
    pub checksum: u64,
    /// Whether it holds something that a save would lose, such as statements that print.
    pub has_more: bool,
}

/// A saved workspace with more bytes than this would be slow to write out just for a comparison.
const LONGEST_COMPARED: usize = 1 << 20;

/// One spelling for `p2.apl` and `./p2.apl`.
pub fn plain_path(mut path: &str) -> &str {
    while let Some(rest) =
        path.strip_prefix('.').and_then(|it| it.strip_prefix(std::path::is_separator))
    {
        path = rest;
    }
    path
}

impl Session {
    /// Does `work` on what is the user's own: global names, without those borrowed from a tool.
    /// Also gives the names that were borrowed.
    pub(super) fn with_own_work<T>(
        vm: &mut Vm,
        work: impl FnOnce(&mut Vm) -> T,
    ) -> (T, Vec<Symbol>) {
        vm.interrupt.watch();
        vm.among_globals(|vm| {
            let root = vm.workspace.root.clone();
            let borrowed = vm.workspace.borrowed.set_aside(&root);
            let result = work(vm);
            borrowed.iter().for_each(|(name, binding)| root.set(*name, binding.clone()));
            (result, borrowed.into_iter().map(|(name, _)| name).collect())
        })
    }

    /// The text that `)save` writes, and the borrowed names that it leaves out.
    pub(super) fn workspace_source(&mut self) -> Result<(String, Vec<Symbol>)> {
        let write = |vm: &mut Vm| save::source(&vm.workspace, &self.store.notes);
        let (text, borrowed) = Session::with_own_work(&mut self.vm, write);
        Ok((text?, borrowed))
    }

    /// Whether saving the workspace that has just been loaded would give back its file.
    pub(super) fn is_all_in_workspace(&mut self, found: &Found) -> bool {
        if format_of(&found.text).is_none() {
            return false;
        } else if found.text.len() > LONGEST_COMPARED {
            return !self.store.notes.has_foreign_statement;
        }
        let is_same = |(saved, _): (String, _)| saved.lines().eq(found.text.lines());
        self.workspace_source().is_ok_and(is_same)
    }

    /// The file that a workspace is saved in: under a new name, or else under its own.
    pub(super) fn path_for(&self, name: Option<&str>) -> String {
        let path = name.unwrap_or(&self.vm.workspace.name);
        let (stem, extension) = find::stem_and_extension(path);
        match extension.as_str() {
            // These files are for one object each.
            "aplf" | "aplo" | "apln" if name.is_none() => format!("{stem}.apl"),
            "" if !self.store.files.contains_key(plain_path(path)) => format!("{path}.apl"),
            _ => path.into(),
        }
    }

    pub(super) fn save(&mut self, name: Option<&str>, force: bool) -> Result<()> {
        if name.is_none() && self.vm.workspace.name.is_empty() {
            return Err(Error::new(Kind::FileName, "not saved, since this workspace has no name")
                .with_hint("Give it one, as in )save mywork"));
        }
        let path = self.path_for(name);
        let to_keep = self.what_is_in_the_way(&path, force)?;
        let (text, borrowed) = self.workspace_source()?;
        if let Some(bytes) = to_keep {
            self.keep_copy(&path, &bytes)?;
        }
        let bytes = text.as_bytes();
        self.vm.host.write_file(&path, bytes).map_err(|why| failure("write", &path, &why))?;
        let known = KnownFile { checksum: find::checksum(bytes), has_more: false };
        self.store.files.insert(plain_path(&path).into(), known);
        self.vm.workspace.name = find::workspace_name(&path).into();
        self.mark_saved();
        self.vm.say(&format!("{path} saved"));
        if !borrowed.is_empty() {
            let names: Vec<&str> = borrowed.iter().map(|name| name.as_str()).collect();
            self.vm.say(&format!(
                "It has your own work, without the copied {}.",
                listed(&names, "and")
            ));
        }
        Ok(())
    }

    /// Fails unless a file may be replaced. Gives its bytes if `)save` did not write them.
    fn what_is_in_the_way(&mut self, path: &str, force: bool) -> Result<Option<Vec<u8>>> {
        let bytes = match self.vm.host.read_file(path) {
            Ok(bytes) => bytes,
            Err(why) if force || why.kind() == ErrorKind::NotFound => return Ok(None),
            Err(why) => return Err(failure("write", path, &why)),
        };
        let known = self.store.files.get(plain_path(path)).copied();
        let unchanged = known.filter(|known| known.checksum == find::checksum(&bytes));
        let own_name = &self.vm.workspace.name;
        let own_paths = [self.path_for(None), own_name.clone()];
        let is_own = own_paths.iter().any(|own| plain_path(own) == plain_path(path));
        let reason = match (known, unchanged) {
            (None, _) => "exists and was not loaded in this run".into(),
            (_, None) => "has changed since it was loaded or saved".into(),
            _ if own_name.is_empty() => "exists, and this workspace is CLEAR WS".into(),
            _ => format!("exists, and this workspace is {own_name}"),
        };
        let may_replace = force || is_own && unchanged.is_some();
        if !may_replace {
            let name = find::workspace_name(path);
            return Err(Error::new(Kind::FileAccess, format!("not saved, since {path} {reason}"))
                .with_hint(format!(")save -force {name} will replace it. Or use another name.")));
        }
        let has_more = match unchanged {
            Some(known) => known.has_more,
            None => !find::text_of(&bytes, path).is_ok_and(|text| format_of(&text).is_some()),
        };
        Ok((has_more && !bytes.is_empty()).then_some(bytes))
    }

    /// Writes a file's bytes under the first free name of `NAME.bak`, `NAME.2.bak` and so on.
    fn keep_copy(&mut self, path: &str, bytes: &[u8]) -> Result<()> {
        let (host, mut copy, mut number) = (&mut self.vm.host, format!("{path}.bak"), 1);
        while host.file_exists(&copy).unwrap_or(false) {
            number += 1;
            copy = format!("{path}.{number}.bak");
        }
        host.write_file(&copy, bytes).map_err(|why| {
            failure("write", &copy, &why).with_hint(format!(
                "{path} was not written by )save, so it must be kept. Save under another name."
            ))
        })?;
        self.vm.say(&format!("{path} was not written by )save, so it is kept as {copy}"));
        Ok(())
    }

    /// Takes note that a file is gone. If it was the active workspace's, that is now unsaved.
    pub(super) fn forget_file(&mut self, path: &str) {
        if plain_path(&self.path_for(None)) == plain_path(path) {
            self.store.saved = None;
        }
        self.store.files.remove(plain_path(path));
    }

    pub(super) fn own_fingerprint(&mut self) -> Option<u64> {
        Session::with_own_work(&mut self.vm, |vm| fingerprint(&vm.workspace)).0.ok()
    }

    pub(super) fn mark_saved(&mut self) {
        self.store.saved = self.own_fingerprint();
    }

    /// Whether names or system variables differ from the last load, save or clear.
    pub(super) fn is_unsaved(&mut self) -> bool {
        // An interrupt that has already stopped its computation must not stop this one.
        self.vm.interrupt.clear();
        self.store.saved.is_none() || self.own_fingerprint() != self.store.saved
    }

    /// Whether there is unsaved work, and someone to ask about it. A script is never asked.
    pub(super) fn must_ask(&mut self) -> bool {
        self.store.running.get() == 0 && self.vm.host.is_interactive() && self.is_unsaved()
    }

    /// Offers to save unsaved work, and tells whether the workspace may now be given up.
    pub fn may_discard(&mut self) -> bool {
        if !self.must_ask() || self.vm.host.keep_unsaved_work() {
            return true;
        }
        let place = match self.vm.workspace.name.is_empty() {
            true => "first".into(),
            false => format!("in {}", self.path_for(None)),
        };
        let question =
            format!("There is unsaved work. Save it {place}? (y/n, or Ctrl-C to go back)");
        // The answer goes after it, and needs some room.
        let room = self.vm.host.width().map_or(usize::MAX, |columns| columns.saturating_sub(4));
        let question = wrapped("", 0, &question, room).join("\n") + " ";
        loop {
            let Some(answer) = self.vm.host.read_line(&question) else { return false };
            match answer.trim().to_lowercase().as_str() {
                "y" | "yes" => return self.save_when_asked(),
                "n" | "no" => return true,
                _ => {}
            }
        }
    }

    fn save_when_asked(&mut self) -> bool {
        let mut name = None;
        if self.vm.workspace.name.is_empty() {
            name = self.vm.host.read_line("Save it as: ").filter(|name| !name.trim().is_empty());
            if name.is_none() {
                return false;
            }
        }
        let saved = self.save(name.as_deref().map(str::trim), false);
        if let Err(error) = &saved {
            self.vm.tell(&View::Report(*self.public_error(error).report));
        }
        saved.is_ok()
    }
}
