//! The interpreter's only way to the world outside it.

use std::io;
use std::time::Duration;

use crate::view::{Terminal, Unshown, View};

/// Output, input, files, clocks and entropy.
///
/// Only the two output methods are required. The defaults describe a world with no input, no
/// files and a clock that stands still. A method that is added later will have a default too.
pub trait Host {
    /// Shows results. An error ends the session quietly, as when a pipe is closed.
    fn write_output(&mut self, text: &str) -> io::Result<()>;

    /// Shows error reports and confirmations, in order with the results.
    fn write_message(&mut self, text: &str);

    /// Shows a result, a report or a page. The default writes its text through the two methods
    /// above. A host that can do better, as with [`View::to_html`], gets everything here.
    fn show(&mut self, view: &View) -> Result<(), Unshown> {
        view.write_to(self)
    }

    /// Reads a line, without its ending, for `⎕`, `⍞` or a question. `None` is the end of input.
    /// The prompt has not been shown; a host without a terminal may leave it out.
    fn read_line(&mut self, _prompt: &str) -> Option<String> {
        None
    }

    /// The terminal, if there is one. A result that would fill several screens of it is cut down.
    fn terminal(&self) -> Option<Terminal> {
        None
    }

    /// How many characters fit in a line, if long lines are to be folded.
    fn width(&self) -> Option<usize> {
        Some(self.terminal()?.columns)
    }

    /// Whether a person is there, to read notes and to answer questions.
    fn is_interactive(&self) -> bool {
        self.terminal().is_some()
    }

    /// Whether `]trace` waits for a key before each line.
    fn steps_through_traces(&self) -> bool {
        self.is_interactive()
    }

    /// Whether what `⎕DRAW` draws is to be shown. If not, this host is never given it.
    fn shows_drawings(&self) -> bool {
        false
    }

    /// Whether a click on a shape enters its line, which HTML has as the attribute `data-line`.
    fn takes_clicks(&self) -> bool {
        false
    }

    /// Lets a person edit the text of `name`, for `)ed`. `None` means that they abandoned it.
    /// If the text was refused last time, `fault` has the line, counted from 0, and the reason.
    /// With an empty reason, it only says which line to start at.
    fn edit(
        &mut self,
        _name: &str,
        _text: &str,
        _fault: Option<(usize, &str)>,
    ) -> io::Result<Option<String>> {
        Err(no_editor())
    }

    /// The same in an editor of the person's own choice, for `]edit`. An error of the kind
    /// `Unsupported` means that they have chosen none, and [`Host::edit`] is tried instead.
    fn edit_externally(&mut self, _name: &str, _text: &str) -> io::Result<Option<String>> {
        Err(no_editor())
    }

    /// The text as it stood when the last [`Host::edit`] was abandoned, so that it can be offered
    /// again.
    fn abandoned_text(&mut self) -> Option<String> {
        None
    }

    /// Opens an editor that stays beside the prompt, at a line counted from 0, and tells whether it
    /// has one. `)ed` then does not wait, and the text comes back through
    /// [`Session::fix`](crate::Session::fix).
    fn open_editor(&mut self, _name: &str, _text: &str, _line: usize) -> bool {
        false
    }

    /// Unsaved work is about to be given up. A host that can keep a copy of it does so, and says
    /// true. The user is then not asked.
    fn keep_unsaved_work(&mut self) -> bool {
        false
    }

    /// The contents of a file.
    fn read_file(&mut self, _path: &str) -> io::Result<Vec<u8>> {
        Err(no_files())
    }

    /// Creates or replaces a file. If this fails, the old file must be left whole.
    fn write_file(&mut self, _path: &str, _bytes: &[u8]) -> io::Result<()> {
        Err(no_files())
    }

    /// Adds to the end of a file, which need not exist.
    fn append_file(&mut self, _path: &str, _bytes: &[u8]) -> io::Result<()> {
        Err(no_files())
    }

    /// Deletes a file, for `)drop`.
    fn remove_file(&mut self, _path: &str) -> io::Result<()> {
        Err(no_files())
    }

    /// Whether there is a file, a folder or a link at this path.
    fn file_exists(&mut self, _path: &str) -> io::Result<bool> {
        Err(no_files())
    }

    /// The names of the files in a folder.
    fn list_folder(&mut self, _path: &str) -> io::Result<Vec<String>> {
        Err(no_files())
    }

    /// The names of the folders in a folder.
    fn list_subfolders(&mut self, _path: &str) -> io::Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// At most `count` bytes of a file, from the byte `start` on.
    fn read_part(&mut self, path: &str, start: u64, count: u64) -> io::Result<Vec<u8>> {
        self.read_file(path).map(|bytes| part_of(&bytes, start, count).to_vec())
    }

    /// What is at a path. A link there is looked through if it `follows` links.
    fn file_facts(&mut self, path: &str, _follows: bool) -> io::Result<FileFacts> {
        self.read_file(path).map(|bytes| FileFacts::of_file(bytes.len() as u64))
    }

    /// Makes one folder, which must not exist, in one that must.
    fn make_folder(&mut self, _path: &str) -> io::Result<()> {
        Err(no_files())
    }

    /// Removes a folder that is empty.
    fn remove_folder(&mut self, _path: &str) -> io::Result<()> {
        Err(no_files())
    }

    /// The whole path of the folder that other paths start from.
    fn current_folder(&mut self) -> io::Result<String> {
        Err(no_files())
    }

    /// Changes that folder, for `]cd`.
    fn change_folder(&mut self, _path: &str) -> io::Result<()> {
        Err(no_files())
    }

    /// The user's login name, for `⎕AN`.
    fn user_name(&mut self) -> String {
        String::new()
    }

    /// How many seconds the local time is ahead of UTC.
    fn utc_offset(&mut self) -> i32 {
        0
    }

    /// Whether a built-in workspace is out of reach, as a model answer is while work is marked.
    fn withholds(&self, _workspace: &str) -> bool {
        false
    }

    /// A folder for what lasts between runs, such as a learner's progress.
    fn state_folder(&mut self) -> Option<String> {
        None
    }

    /// The local time as `⎕TS` gives it: year, month, day, hour, minute, second, millisecond.
    fn timestamp(&mut self) -> [i32; 7] {
        [1970, 1, 1, 0, 0, 0, 0]
    }

    /// The time since the host started.
    fn elapsed(&mut self) -> Duration {
        Duration::ZERO
    }

    /// How much of that time has gone on computing rather than waiting, if the host can tell.
    fn processor_time(&mut self) -> Duration {
        self.elapsed()
    }

    /// Waits for a short while. Long delays come as many calls, so that they can be interrupted.
    fn sleep(&mut self, _time: Duration) {}

    /// A seed for `?`, which should differ from run to run.
    fn entropy(&mut self) -> u64 {
        0
    }
}

/// What a host knows of a file, a folder or a link.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FileFacts {
    /// Whether it is a folder.
    pub is_folder: bool,
    /// Its bytes.
    pub size: u64,
    /// When it was last changed, counted from the start of 1970 in UTC.
    pub changed: Option<Duration>,
    /// Where it leads, if it is a link.
    pub link: Option<String>,
}

impl FileFacts {
    /// A file of which only the size is known.
    pub fn of_file(size: u64) -> FileFacts {
        FileFacts { size, ..FileFacts::default() }
    }

    /// A folder of which nothing else is known.
    pub fn of_folder() -> FileFacts {
        FileFacts { is_folder: true, ..FileFacts::default() }
    }
}

fn part_of(bytes: &[u8], start: u64, count: u64) -> &[u8] {
    let rest = &bytes[start.min(bytes.len() as u64) as usize..];
    &rest[..count.min(rest.len() as u64) as usize]
}

impl View {
    /// Gives a host the text of this view, as [`Host::show`] does by default. A large array goes in
    /// pieces, and can be interrupted.
    pub fn write_to(&self, host: &mut (impl Host + ?Sized)) -> Result<(), Unshown> {
        if self.is_message() {
            host.write_message(&self.to_text());
            return Ok(());
        }
        self.render(&mut |text| Ok(host.write_output(text)?)).map_err(Unshown)
    }
}

fn no_files() -> io::Error {
    io::Error::new(io::ErrorKind::PermissionDenied, "this session has no access to files")
}

fn no_editor() -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, "this session has no editor")
}
