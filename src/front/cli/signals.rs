//! Ctrl-C and the other signals.

#[cfg(windows)]
mod windows;

use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Duration;

#[cfg(unix)]
use super::terminal::modes;
use aplomb::Interrupt;
#[cfg(windows)]
pub use windows::catch_interrupts;

/// The exit status after a hang-up, as a shell would report it.
pub const HUNG_UP: u8 = 129;

/// How often a session that has to end is told so.
pub const NUDGE: Duration = Duration::from_millis(25);

/// How long it has to keep its work, after a signal.
const TIME_TO_SAVE: Duration = Duration::from_secs(60);

static ENDING: AtomicU8 = AtomicU8::new(0);
static IS_TYPING: AtomicBool = AtomicBool::new(false);
static IS_BLOCKED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// The way to stop a session that has work to keep before it ends.
static KEEPER: OnceLock<Interrupt> = OnceLock::new();

/// Whether whoever started the run has asked for a signal to be ignored, as `nohup` does, and as a
/// shell does with Ctrl-C for a command in the background.
#[cfg(unix)]
#[allow(unsafe_code, reason = "no crate that is used here can read how a signal is handled")]
fn is_ignored(signal: i32) -> bool {
    use nix::libc::{SIG_IGN, sigaction};
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: sigaction = std::mem::zeroed();
        sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == SIG_IGN
    }
}

/// Makes Ctrl-C stop the computation rather than the process.
#[cfg(unix)]
pub fn catch_interrupts(interrupt: &Interrupt) {
    use signal_hook::consts::{SIGINT, SIGXFSZ};
    use signal_hook::flag;
    let (flag, raised) = interrupt.flag();
    // If a signal cannot be caught, it keeps its usual meaning.
    if !is_ignored(SIGINT) || super::terminal::is_present() {
        let _ = flag::register_usize(SIGINT, flag, raised);
        let _ = flag::register_conditional_default(SIGINT, IS_BLOCKED.clone());
    }
    // A file that outgrows its quota should be an error from the write, and not the end.
    let _ = flag::register(SIGXFSZ, Arc::default());
}

/// Ends the process as Ctrl-C would have, so that a shell's loop round it stops too.
pub fn die_of_interrupt() -> ! {
    #[cfg(unix)]
    let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT);
    std::process::exit(130)
}

/// Waits for piped input. There is no computation to stop meanwhile, so Ctrl-C ends the process.
pub fn while_blocked<T>(wait: impl FnOnce() -> T) -> T {
    IS_BLOCKED.store(true, Ordering::SeqCst);
    let result = wait();
    IS_BLOCKED.store(false, Ordering::SeqCst);
    result
}

/// Does a read at the terminal, unless the run is ending. [`wake_typist`] can cut it short.
pub fn while_typing<T>(read: impl FnOnce() -> T) -> Option<T> {
    IS_TYPING.store(true, Ordering::SeqCst);
    let result = ending().is_none().then(read);
    IS_TYPING.store(false, Ordering::SeqCst);
    result
}

/// Ends a read at the terminal, so that the terminal is left as it was found.
pub fn wake_typist() {
    if IS_TYPING.load(Ordering::SeqCst) {
        #[cfg(unix)]
        let _ = nix::sys::signal::kill(nix::unistd::Pid::this(), nix::sys::signal::SIGINT);
        #[cfg(windows)]
        windows::cancel_read();
    }
}

/// The exit status, if the run has to end whatever the user wants.
pub fn ending() -> Option<u8> {
    Some(ENDING.load(Ordering::SeqCst)).filter(|&status| status != 0)
}

/// The first reason to end is the one that counts.
pub fn begin_ending(status: u8) {
    let _ = ENDING.compare_exchange(0, status, Ordering::SeqCst, Ordering::SeqCst);
}

/// Makes a hang-up or a request to terminate stop the session rather than the process, so that
/// there is time to keep unsaved work.
pub fn catch_endings(interrupt: Interrupt) {
    KEEPER.get_or_init(|| interrupt);
    listen();
}

/// Starts the thread that takes those signals. Until there is something to tidy, none is needed.
pub fn listen() {
    #[cfg(windows)]
    windows::listen();
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGCONT, SIGHUP, SIGQUIT, SIGTERM};
        static STARTED: std::sync::Once = std::sync::Once::new();
        STARTED.call_once(|| {
            let wanted = [SIGHUP, SIGTERM, SIGQUIT].into_iter().filter(|&it| !is_ignored(it));
            let signals = signal_hook::iterator::Signals::new(wanted.chain([SIGCONT]));
            let Ok(mut signals) = signals else { return };
            let _ = std::thread::Builder::new().spawn(move || {
                for signal in signals.forever() {
                    match (signal, KEEPER.get()) {
                        (SIGCONT, _) if IS_TYPING.load(Ordering::SeqCst) => modes::resume(),
                        (SIGCONT, _) => {}
                        (_, Some(interrupt)) => end_session(128 + signal as u8, interrupt),
                        (_, None) => tidy_and_die(signal),
                    }
                }
            });
        });
    }
}

fn end_session(status: u8, interrupt: &Interrupt) {
    begin_ending(status);
    // The session forgets an interrupt at each line, and may be about to start a read.
    for _ in 0..TIME_TO_SAVE.as_millis() / NUDGE.as_millis() {
        interrupt.raise();
        wake_typist();
        std::thread::sleep(NUDGE);
    }
    std::process::exit(status.into())
}

/// Writes out what has been printed, and leaves the terminal as it was found.
#[cfg(unix)]
fn tidy_and_die(signal: i32) {
    let die = move || drop(signal_hook::low_level::emulate_default_handler(signal));
    // Writing blocks for ever if nobody is reading.
    let _ = std::thread::Builder::new().spawn(move || {
        std::thread::sleep(10 * NUDGE);
        die();
    });
    let _ = super::output::flush();
    if IS_TYPING.load(Ordering::SeqCst) {
        modes::restore();
    }
    die();
}
