//! Replaces what a file holds, without ever leaving only half of it.
//!
//! The new bytes go to a temporary file, which is renamed once it is safely on the disk. But a
//! rename makes it another file, so it will not do for one with other links or another owner, nor
//! where the folder is read-only. Such a file is written in place, with a whole copy beside it until
//! that is done.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::NamedTempFile;

use super::files;

/// The longest chain of symbolic links that is followed.
const MAX_LINKS: usize = 40;

/// How the name of a temporary file starts and ends.
const PREFIX: &str = ".aplomb-";
const SUFFIX: &str = ".tmp";

pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let Ok(old) = fs::metadata(path) else {
        return rename_over(temporary_beside(path)?, path, bytes);
    };
    // A rename would get round a read-only file, and would do away with a device or a pipe.
    if old.is_file() && old.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    let open = || files::open(path, File::options().write(true));
    let mut file = open()?;
    if !old.is_file() {
        return file.write_all(bytes);
    }
    match temporary_beside(path) {
        Ok(temporary) if can_stand_in(&temporary.as_file().metadata()?, &old) => {
            // Some file systems have no permissions to keep.
            let _ = temporary.as_file().set_permissions(old.permissions());
            // Windows renames nothing over a file that is open, here or in another program.
            drop(file);
            match rename_over(temporary, path, bytes) {
                Err(why) if why.kind() == ErrorKind::PermissionDenied => {
                    write_in_place(open()?, path, bytes)
                }
                renamed => renamed,
            }
        }
        Err(why) if why.kind() != ErrorKind::PermissionDenied => Err(why),
        _ => write_in_place(file, path, bytes),
    }
}

/// Whether nobody could tell a new file from the old one, once it has taken its name.
#[cfg(unix)]
fn can_stand_in(new: &Metadata, old: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    (new.uid(), new.gid(), new.dev(), 1) == (old.uid(), old.gid(), old.dev(), old.nlink())
}

#[cfg(not(unix))]
fn can_stand_in(_: &Metadata, _: &Metadata) -> bool {
    true
}

fn rename_over(mut temporary: NamedTempFile, path: &Path, bytes: &[u8]) -> io::Result<()> {
    temporary.write_all(bytes)?;
    temporary.as_file().sync_all()?;
    let path = follow_links(path)?;
    temporary.persist(&path)?;
    // This makes the rename last too, where a folder can be synced.
    let _ = File::open(folder_of(&path)).and_then(|folder| folder.sync_all());
    Ok(())
}

fn write_in_place(mut file: File, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let name = format!("{}.", path.file_name().unwrap_or_default().to_string_lossy());
    let mut builder = tempfile::Builder::new();
    builder.prefix(&name).suffix(".saving");
    let mut copy = builder.tempfile_in(folder_of(path)).or_else(|_| builder.tempfile())?;
    copy.write_all(bytes)?;
    copy.as_file().sync_all()?;
    // The end goes first, so that if the disk is full the old bytes are still untouched.
    let old_len = file.seek(SeekFrom::End(0))?;
    let (start, end) = bytes.split_at(bytes.len().min(old_len as usize));
    if let Err(why) = file.write_all(end).and_then(|()| file.sync_all()) {
        let _ = file.set_len(old_len);
        return Err(why);
    }
    let written = (file.rewind().and_then(|()| file.write_all(start)))
        .and_then(|()| file.set_len(bytes.len() as u64))
        .and_then(|()| file.sync_all());
    written.map_err(|why| {
        copy.disable_cleanup(true);
        io::Error::other(format!("{}; all of it is in {}", why.kind(), copy.path().display()))
    })
}

/// A new file in the folder that a path leads to. It is locked, to show that it is in use.
fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let path = follow_links(path)?;
    clear_leftovers(&path);
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    loop {
        let mut builder = tempfile::Builder::new();
        let temporary = builder.prefix(PREFIX).suffix(SUFFIX).make_in(folder_of(&path), create)?;
        let _ = temporary.as_file().lock();
        // Another run may have cleared it away before it was locked.
        if temporary.path().exists() {
            return Ok(temporary);
        }
    }
}

/// Removes the temporary files of runs that were killed while they wrote beside this path.
fn clear_leftovers(path: &Path) {
    // A program that writes many files in one folder should not read through it for each.
    static LAST_CLEARED: Mutex<Option<PathBuf>> = Mutex::new(None);
    let folder = folder_of(path);
    let last = LAST_CLEARED.lock().ok().and_then(|mut last| last.replace(folder.into()));
    if last.as_deref() == Some(folder) && path.extension() != Some("apl".as_ref()) {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_ours =
            name.to_str().is_some_and(|it| it.starts_with(PREFIX) && it.ends_with(SUFFIX));
        if is_ours
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::open(entry.path())
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| folder != &Path::new("")).unwrap_or(Path::new("."))
}

/// Where a path leads, even if there is nothing there yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_path_buf();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}
