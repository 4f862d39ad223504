//! The `aplomb` command.

use std::process::ExitCode;

/// Nested arrays make many small allocations, and this makes them much sooner.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[cfg(not(windows))]
fn main() -> ExitCode {
    aplomb::command_line()
}

/// Windows gives the first thread a stack of 1 MiB, which the deepest nesting can fill. So the work
/// is done on a thread that has as much as Linux and macOS give.
#[cfg(windows)]
fn main() -> ExitCode {
    match std::thread::Builder::new().stack_size(8 << 20).spawn(aplomb::command_line) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(_) => aplomb::command_line(),
    }
}
