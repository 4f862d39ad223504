//! What Windows has in the place of signals: events from the console, each on a new thread.

use std::os::windows::io::AsRawHandle;
use std::sync::atomic::Ordering;
use std::sync::{Once, OnceLock};

use windows_sys::Win32::Foundation::{FALSE, TRUE};
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::Win32::System::IO::CancelIoEx;
use windows_sys::core::BOOL;

use super::{HUNG_UP, IS_BLOCKED, KEEPER, die_of_interrupt, end_session};
use aplomb::Interrupt;

/// What Ctrl-C raises.
static CTRL_C: OnceLock<Interrupt> = OnceLock::new();

/// Makes Ctrl-C stop the computation rather than the process.
pub fn catch_interrupts(interrupt: &Interrupt) {
    CTRL_C.get_or_init(|| interrupt.clone());
    listen();
}

/// Starts to take the console's events. If that fails, they keep their usual meaning.
#[allow(unsafe_code, reason = "the ctrlc crate lets a closing console end the process at once")]
pub fn listen() {
    static STARTED: Once = Once::new();
    // SAFETY: `handle` lasts as long as the process, and is safe to call on any thread.
    STARTED.call_once(|| _ = unsafe { SetConsoleCtrlHandler(Some(handle), TRUE) });
}

/// Tells whether the event has been dealt with. If not, Windows ends the process.
extern "system" fn handle(event: u32) -> BOOL {
    if event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT {
        match CTRL_C.get() {
            Some(interrupt) if !IS_BLOCKED.load(Ordering::SeqCst) => interrupt.raise(),
            _ => die_of_interrupt(),
        }
        return TRUE;
    }
    // The console is closing. The process lives until this returns, for about five seconds at
    // most, so this waits here while the session keeps its work.
    if let Some(interrupt) = KEEPER.get() {
        end_session(HUNG_UP, interrupt);
    }
    FALSE
}

/// Makes another thread's wait for a key fail.
#[allow(unsafe_code, reason = "no crate that is used here can cut a read short")]
pub fn cancel_read() {
    // SAFETY: standard input is never closed, and a null pointer stands for any read of it.
    unsafe { CancelIoEx(std::io::stdin().as_raw_handle(), std::ptr::null()) };
}
