//! Reads files within the memory budget, lists them, and adds to them.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use aplomb::FileFacts;

/// Opens a file. A folder is refused as a folder, where Windows says only that access is denied.
pub fn open(path: &Path, options: &OpenOptions) -> io::Result<File> {
    options.open(path).map_err(|why| match why.kind() {
        ErrorKind::PermissionDenied if path.is_dir() => ErrorKind::IsADirectory.into(),
        _ => why,
    })
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let file = open(path, File::options().read(true))?;
    // Asking for the room frees what is out of reach, if that is needed.
    aplomb::free_memory(file.metadata().map_or(0, |it| it.len() as usize + 1));
    read_all(file)
}

/// A file that is named on the command line, where `-` is standard input.
pub fn read_argument(path: &Path) -> io::Result<Vec<u8>> {
    if path.as_os_str() == "-" { read_all(io::stdin()) } else { read(path) }
}

/// Everything up to the end, unless that would not fit, as with a device that has no end.
pub fn read_all(reader: impl Read) -> io::Result<Vec<u8>> {
    // However small the budget for arrays is, a script can be read.
    let room = aplomb::free_memory(0).max(1 << 24) as u64;
    let mut bytes = Vec::with_capacity(1 << 13);
    if reader.take(room).read_to_end(&mut bytes)? as u64 == room {
        return Err(io::Error::new(ErrorKind::OutOfMemory, "it is larger than the free memory"));
    }
    Ok(bytes)
}

pub fn read_part(path: &Path, start: u64, count: u64) -> io::Result<Vec<u8>> {
    let mut file = open(path, File::options().read(true))?;
    // A pipe cannot seek, but can be read from where it is.
    if start > 0 && file.metadata()?.is_file() {
        file.seek(SeekFrom::Start(start))?;
    }
    read_all(file.take(count))
}

pub fn facts(path: &Path, follows: bool) -> io::Result<FileFacts> {
    let metadata = if follows { fs::metadata(path) } else { fs::symlink_metadata(path) }?;
    let mut facts = FileFacts::of_file(metadata.len());
    facts.is_folder = metadata.is_dir();
    facts.changed = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    if metadata.is_symlink() {
        facts.link = Some(fs::read_link(path)?.to_string_lossy().into());
    }
    Ok(facts)
}

pub fn append(path: &Path, bytes: &[u8]) -> io::Result<()> {
    open(path, File::options().append(true).create(true))?.write_all(bytes)
}

/// The names of the folders in a folder, or else of all the rest, in order.
pub fn list(path: &str, wants_folders: bool) -> io::Result<Vec<String>> {
    let entries = fs::read_dir(if path.is_empty() { "." } else { path })?.flatten();
    let wanted = entries.filter(|entry| entry.path().is_dir() == wants_folders);
    let mut names: Vec<_> = wanted.filter_map(|it| it.file_name().into_string().ok()).collect();
    names.sort();
    Ok(names)
}

/// The folder for history, recovered work and a learner's progress, which is made if need be.
pub fn state_folder() -> Option<PathBuf> {
    use etcetera::BaseStrategy;
    let folders = etcetera::choose_base_strategy().ok()?;
    let folder = folders.state_dir().unwrap_or_else(|| folders.data_dir()).join("aplomb");
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&folder).ok()?;
    // It may have been made by a release that left it open to others.
    make_private(&folder);
    Some(folder)
}

/// Keeps a file or a folder from other users, where the system can.
pub fn make_private(path: &Path) {
    #[cfg(unix)]
    if let Ok(metadata) = fs::metadata(path) {
        use std::os::unix::fs::PermissionsExt;
        let own = metadata.permissions().mode() & 0o700;
        let _ = fs::set_permissions(path, fs::Permissions::from_mode(own));
    }
    #[cfg(not(unix))]
    let _ = path;
}
