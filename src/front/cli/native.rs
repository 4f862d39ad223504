//! The host for an ordinary process.

use std::cell::{RefCell, RefMut};
use std::io::{self, IsTerminal};
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use chrono::{Datelike, Timelike};

use super::options::Options;
use super::pipe::Pipe;
use super::terminal::{self, Console};
use super::{event, files, output, outside, replace, signals, watchdog};
use aplomb::{FileFacts, Host, Terminal, Unshown, View};

/// Where lines come from. The host and the loop that runs the session both read from it.
#[derive(Clone)]
pub enum Input {
    Piped(Rc<RefCell<Pipe>>),
    Typed(Rc<RefCell<Console>>),
}

pub struct Native {
    input: Input,
    /// Whether results are shown at once, because someone is watching.
    is_watched: bool,
    /// In a sandbox, the paths that `--load` may mean, until one of them has been read.
    sandbox: Option<Vec<String>>,
    started: Instant,
    /// When the system was last asked for it, and what it said.
    #[cfg_attr(not(unix), allow(dead_code))]
    processor_time: Option<(Duration, Duration)>,
}

impl Native {
    pub fn new(options: &Options, input: Input) -> Native {
        let named = options.load.iter().flat_map(|name| [name.clone(), format!("{name}.apl")]);
        let sandbox = options.sandbox.then(|| named.filter(|p| Path::new(p).is_file()).collect());
        Native {
            processor_time: None,
            input,
            is_watched: io::stdout().is_terminal(),
            sandbox,
            started: Instant::now(),
        }
    }

    /// For a front end that wants only the files and the clock.
    pub fn without_terminal(options: &Options) -> Native {
        Native::new(options, Input::Piped(Rc::new(RefCell::new(Pipe::new()))))
    }

    /// Fails in a sandbox.
    fn check_access(&self) -> io::Result<()> {
        let why = "--sandbox denies access to files and editors";
        match self.sandbox {
            Some(_) => Err(io::Error::new(io::ErrorKind::PermissionDenied, why)),
            None => Ok(()),
        }
    }

    fn console(&self) -> Option<RefMut<'_, Console>> {
        match &self.input {
            Input::Typed(console) => Some(console.borrow_mut()),
            Input::Piped(_) => None,
        }
    }

    fn is_named(&self, path: &str) -> bool {
        self.sandbox.iter().flatten().any(|named| named == path)
    }
}

impl Host for Native {
    fn write_output(&mut self, text: &str) -> io::Result<()> {
        if let Some(mut console) = self.console() {
            console.note_output(text);
        }
        output::write(text)?;
        if self.is_watched {
            return output::flush();
        }
        output::flush_soon();
        Ok(())
    }

    fn write_message(&mut self, text: &str) {
        match self.console() {
            Some(mut console) => console.say(text),
            None => output::message(text),
        }
    }

    fn show(&mut self, view: &View) -> Result<(), Unshown> {
        if let Some(mut console) = self.console()
            && console.page(view)?
        {
            return Ok(());
        }
        match (view, self.console()) {
            (View::Figure(figure), Some(mut console)) => return Ok(console.show_figure(figure)?),
            (View::Input(_), Some(mut console)) => {
                console.show_input(&view.to_text());
                return Ok(());
            }
            (View::Report(report), _) if report.number == event::TIMEOUT => {
                watchdog::note_reported()
            }
            // The terminal has echoed the Ctrl-C that stopped a computation.
            (View::Report(report), Some(mut console))
                if report.number == event::INTERRUPT && !console.was_cancelled() =>
            {
                console.note_output("^C")
            }
            _ => {}
        }
        view.write_to(self)
    }

    fn read_line(&mut self, prompt: &str) -> Option<String> {
        let line = match &self.input {
            Input::Typed(console) => return console.borrow_mut().read_answer(prompt),
            Input::Piped(pipe) => pipe.borrow_mut().line()?,
        };
        if let Some(fault) = line.fault {
            output::message(&format!("{fault}\n"));
        }
        Some(line.text)
    }

    fn terminal(&self) -> Option<Terminal> {
        matches!(self.input, Input::Typed(_)).then(terminal::size)
    }

    fn shows_drawings(&self) -> bool {
        self.is_interactive()
    }

    fn edit(
        &mut self,
        name: &str,
        text: &str,
        fault: Option<(usize, &str)>,
    ) -> io::Result<Option<String>> {
        self.check_access()?;
        let why = ")ed needs a terminal, and ]edit needs $VISUAL or $EDITOR to be set";
        Ok(self.console().ok_or_else(|| io::Error::other(why))?.edit(name, text, fault))
    }

    fn abandoned_text(&mut self) -> Option<String> {
        self.console()?.abandoned.take()
    }

    fn edit_externally(&mut self, name: &str, text: &str) -> io::Result<Option<String>> {
        self.check_access()?;
        let _ = output::flush();
        let edited = outside::edit(name, text);
        // A Ctrl-C meanwhile was meant for the editor.
        if let Some(console) = self.console() {
            match signals::ending() {
                Some(_) => console.interrupt.raise(),
                None => console.interrupt.clear(),
            }
        }
        edited.map(Some)
    }

    fn read_file(&mut self, path: &str) -> io::Result<Vec<u8>> {
        if self.is_named(path) {
            self.sandbox = Some(Vec::new());
        } else {
            self.check_access()?;
        }
        files::read(path.as_ref())
    }

    fn write_file(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.check_access()?;
        output::write_if_named(path.as_ref(), bytes)
            .unwrap_or_else(|| replace::replace(path.as_ref(), bytes))
    }

    fn append_file(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.check_access()?;
        output::write_if_named(path.as_ref(), bytes)
            .unwrap_or_else(|| files::append(path.as_ref(), bytes))
    }

    fn remove_file(&mut self, path: &str) -> io::Result<()> {
        self.check_access()?;
        std::fs::remove_file(path)
    }

    fn file_exists(&mut self, path: &str) -> io::Result<bool> {
        if !self.is_named(path) {
            self.check_access()?;
        }
        Ok(Path::new(path).symlink_metadata().is_ok())
    }

    fn list_folder(&mut self, path: &str) -> io::Result<Vec<String>> {
        self.check_access()?;
        files::list(path, false)
    }

    fn list_subfolders(&mut self, path: &str) -> io::Result<Vec<String>> {
        self.check_access()?;
        files::list(path, true)
    }

    fn read_part(&mut self, path: &str, start: u64, count: u64) -> io::Result<Vec<u8>> {
        self.check_access()?;
        files::read_part(path.as_ref(), start, count)
    }

    fn file_facts(&mut self, path: &str, follows: bool) -> io::Result<FileFacts> {
        self.check_access()?;
        files::facts(path.as_ref(), follows)
    }

    fn make_folder(&mut self, path: &str) -> io::Result<()> {
        self.check_access()?;
        std::fs::create_dir(path)
    }

    fn remove_folder(&mut self, path: &str) -> io::Result<()> {
        self.check_access()?;
        std::fs::remove_dir(path)
    }

    fn current_folder(&mut self) -> io::Result<String> {
        self.check_access()?;
        Ok(std::env::current_dir()?.to_string_lossy().into())
    }

    fn change_folder(&mut self, path: &str) -> io::Result<()> {
        self.check_access()?;
        std::env::set_current_dir(path)
    }

    #[cfg(unix)]
    fn user_name(&mut self) -> String {
        let user = nix::unistd::User::from_uid(nix::unistd::getuid());
        user.ok().flatten().map(|user| user.name).unwrap_or_default()
    }

    #[cfg(not(unix))]
    fn user_name(&mut self) -> String {
        std::env::var("USERNAME").unwrap_or_default()
    }

    fn utc_offset(&mut self) -> i32 {
        chrono::Local::now().offset().local_minus_utc()
    }

    fn state_folder(&mut self) -> Option<String> {
        self.check_access().ok()?;
        files::state_folder()?.into_os_string().into_string().ok()
    }

    fn timestamp(&mut self) -> [i32; 7] {
        let now = chrono::Local::now();
        let millisecond = now.timestamp_subsec_millis().min(999);
        let rest = [now.month(), now.day(), now.hour(), now.minute(), now.second(), millisecond];
        std::array::from_fn(|i| if i == 0 { now.year() } else { rest[i - 1] as i32 })
    }

    fn elapsed(&mut self) -> Duration {
        self.started.elapsed()
    }

    #[cfg(unix)]
    fn processor_time(&mut self) -> Duration {
        // Asking the system takes longer than many an expression that ⎕AI is used to time.
        let now = self.elapsed();
        if self.processor_time.is_none_or(|(asked, _)| now - asked >= Duration::from_millis(1)) {
            let used = nix::time::ClockId::CLOCK_PROCESS_CPUTIME_ID.now();
            self.processor_time = Some((now, used.map_or(now, Duration::from)));
        }
        self.processor_time.unwrap_or_default().1
    }

    fn sleep(&mut self, time: Duration) {
        let _ = output::flush();
        std::thread::sleep(time);
    }

    fn entropy(&mut self) -> u64 {
        std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0)
    }
}
